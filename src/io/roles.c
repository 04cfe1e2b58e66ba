#include "io/readers.h"

#include <string.h>

#include "io/text.h"

typedef struct {
    const char *role, *heading;
} assignment;

/* The list ends with one that has no role. */
static mcsa_status read_choices(mcsa_arena *arena, const char *text, assignment **list)
{
    assignment *next = *list = MCSA_NEW(arena, assignment, strlen(text) + 1);
    for (; next && *(text += strspn(text, ", ")); next++) {
        int length = (int)strcspn(text, ","), sign = (int)strcspn(text, "=");
        if (sign == 0 || sign >= length - 1)
            return mcsa_bad_input("--columns needs role=heading, as in state=stage, not '%.*s'",
                                  length, text);
        next->role = mcsa_format(arena, "%.*s", sign, text);
        next->heading = mcsa_format(arena, "%.*s", length - sign - 1, text + sign + 1);
        text += length;
    }
    return mcsa_arena_status(arena);
}

static mcsa_status start_table(mcsa_arena *arena, mcsa_lines lines, size_t count,
                               mcsa_headings *roles, const assignment *choices, mcsa_table *table)
{
    size_t chosen = 0;
    while (choices[chosen].role)
        chosen++;
    const char **expected = MCSA_NEW(arena, const char *, chosen + count * MCSA_MOST_HEADINGS);
    MCSA_TRY(mcsa_arena_status(arena));
    const char **next = expected;
    for (size_t i = 0; i < chosen; i++)
        *next++ = choices[i].heading;
    for (size_t role = 0; role < count; role++)
        for (const char *const *heading = roles[role]; *heading; heading++)
            *next++ = *heading;
    return mcsa_table_start(arena, lines, expected, table);
}

static mcsa_status name_role(size_t count, mcsa_headings *roles, const char *name, size_t column,
                             mcsa_roles *found)
{
    MCSA_SCRATCH(scratch);
    const char *names = "";
    for (size_t role = 0; role < count; role++) {
        names = mcsa_format(&scratch, "%s%s, ", names, roles[role][0]);
        for (const char *const *heading = roles[role]; *heading; heading++) {
            if (!mcsa_names_match(*heading, name))
                continue;
            if (found->read_as[role])
                return mcsa_bad_input("--columns gives the role '%s' twice", roles[role][0]);
            found->column[role] = column;
            found->read_as[role] = *heading;
            return mcsa_ok();
        }
    }
    return mcsa_bad_input("--columns: there is no role '%s'; choose from %signore", name, names);
}

typedef enum { UNKNOWN, SET_ASIDE, IN_USE } column_use;

static mcsa_status find_by_heading(const mcsa_table *table, const char *const *headings,
                                   size_t role, column_use *uses, mcsa_roles *found)
{
    for (size_t column; *headings && !found->read_as[role]; headings++) {
        if (!mcsa_table_has(table, *headings))
            continue;
        MCSA_TRY(mcsa_table_find(table, *headings, &column));
        if (uses[column] == UNKNOWN) {
            uses[column] = IN_USE;
            found->column[role] = column;
            found->read_as[role] = *headings;
        }
    }
    return mcsa_ok();
}

mcsa_status mcsa_roles_find(mcsa_arena *arena, mcsa_lines lines, size_t count, mcsa_headings *roles,
                            const char *chosen, mcsa_table *table, mcsa_roles *found)
{
    assignment *choices;
    *found = (mcsa_roles){.unknown_count = 0};
    MCSA_TRY(read_choices(arena, chosen ? chosen : "", &choices));
    MCSA_TRY(start_table(arena, lines, count, roles, choices, table));
    column_use *uses = MCSA_NEW(arena, column_use, table->columns);
    const char **ignored = found->ignored = MCSA_NEW(arena, const char *, table->columns + 1);
    found->unknown = MCSA_NEW(arena, size_t, table->columns);
    MCSA_TRY(mcsa_arena_status(arena));
    for (size_t role = 0; role < count; role++)
        found->column[role] = MCSA_NO_COLUMN;
    for (size_t c = 0; c < table->columns; c++)
        if (!*table->names[c] && (c == 0 || table->figures[c] || table->logical[c]))
            table->names[c] = mcsa_format(arena, "column %zu", c + 1);
    for (size_t column; choices->role; choices++) {
        MCSA_TRY(mcsa_table_find(table, choices->heading, &column));
        if (uses[column] != UNKNOWN)
            return mcsa_bad_input("--columns names the heading '%s' twice", choices->heading);
        uses[column] = mcsa_names_match(choices->role, "ignore") ? SET_ASIDE : IN_USE;
        if (uses[column] == IN_USE)
            MCSA_TRY(name_role(count, roles, choices->role, column, found));
    }
    for (size_t role = 0; role < count; role++)
        MCSA_TRY(find_by_heading(table, roles[role], role, uses, found));
    for (size_t c = 0; c < table->columns; c++) {
        if (uses[c] != IN_USE && *table->names[c])
            *ignored++ = mcsa_plain(arena, table->names[c], strlen(table->names[c]));
        if (uses[c] == UNKNOWN && *table->names[c])
            found->unknown[found->unknown_count++] = c;
        if (uses[c] == UNKNOWN && mcsa_names_match(table->names[c], "cost"))
            return mcsa_bad_input(
                "%s: there is both a reward and a cost; keep one, as with --columns ignore=cost",
                lines.name);
    }
    return mcsa_arena_status(arena);
}

void mcsa_blame_ignored(mcsa_lines *lines, const char *const *ignored)
{
    for (size_t i = 0; ignored && ignored[i] && lines->status.code == MCSA_BAD_INPUT; i++)
        lines->status = mcsa_bad_input("%s%s%s", lines->status.message,
                                       i ? ", " : ". Columns that were ignored: ", ignored[i]);
}

void mcsa_refuse_column(mcsa_table *table, size_t column, const char *what, const char *role)
{
    const char *name = table->names[column];
    table->row.lines.number = 0;
    if (mcsa_lines_check_text(&table->row.lines, name))
        mcsa_lines_fail(&table->row.lines,
                        "the column '%.60s' could %s, which would change the result. If it "
                        "does, add --columns %s='%.60s'; if not, add --columns ignore='%.60s'",
                        name, what, role, name, name);
}
