#include "course/assignment.h"

#include <string.h>

#include "io/table.h"

enum { FUNCTION, POINTS, CRITERION, MARKED_BY, COLUMNS };
static const char *const headers[] = {"function", "points", "criterion", "marked_by", NULL};
static const char *const gradebook_columns[] = {"student", "score", "max_score",
                                                "status",  "late",  NULL};

static const course_part *part_named(const course_rubric *rubric, const char *name)
{
    for (size_t i = 0; i < rubric->count; i++)
        if (strcmp(rubric->parts[i].name, name) == 0)
            return &rubric->parts[i];
    return NULL;
}

static bool read_part(mcsa_arena *arena, mcsa_table *table, const size_t *column,
                      course_rubric *rubric)
{
    mcsa_lines *lines = &table->row.lines;
    const char *const *cells = table->row.cells;
    const char *marker = column[MARKED_BY] == MCSA_NO_COLUMN ? "" : cells[column[MARKED_BY]];
    course_part part = {mcsa_format(arena, "%s", cells[column[FUNCTION]]),
                        mcsa_format(arena, "%s", cells[column[CRITERION]]),
                        .by_teacher = mcsa_names_match(marker, "teacher")};
    if (*marker && !part.by_teacher && !mcsa_names_match(marker, "mcsa"))
        return mcsa_lines_fail(lines, "marked_by must be teacher, mcsa or empty");
    if (!*part.name || mcsa_name_is_among(part.name, gradebook_columns))
        return mcsa_lines_fail(lines, "'%s' cannot name a column of the gradebook", part.name);
    if (part_named(rubric, part.name))
        return mcsa_lines_fail(lines, "'%s' is listed twice", part.name);
    if (rubric->count == COURSE_MOST_PARTS)
        return mcsa_lines_fail(lines, "a rubric may have at most %d rows", COURSE_MOST_PARTS);
    if (!mcsa_table_number(table, column[POINTS], &part.points))
        return false;
    if (part.points < 0)
        return mcsa_lines_fail(lines, "points cannot be negative");
    rubric->parts[rubric->count++] = part;
    return mcsa_lines_check_text(lines, part.name) && mcsa_lines_check_text(lines, part.criterion);
}

static mcsa_status read_rows(mcsa_arena *arena, const char *path, course_rubric *rubric)
{
    MCSA_SCRATCH(scratch);
    mcsa_table table;
    size_t column[COLUMNS] = {[MARKED_BY] = MCSA_NO_COLUMN};
    *rubric = (course_rubric){.path = path};
    MCSA_TRY(mcsa_table_open(&scratch, path, headers, &table));
    for (size_t c = 0; c < COLUMNS; c++)
        if (c != MARKED_BY || mcsa_table_has(&table, headers[c]))
            MCSA_TRY(mcsa_table_find(&table, headers[c], &column[c]));
    while (mcsa_table_next(&table) && read_part(arena, &table, column, rubric))
        continue;
    MCSA_TRY(table.row.lines.status);
    return mcsa_arena_status(arena);
}

static void add_part(course_rubric *rubric, const course_part *part)
{
    rubric->parts[rubric->count++] = *part;
    rubric->total += part->points;
}

mcsa_status course_rubric_load(mcsa_arena *arena, course_assignment assignment, const char *path,
                               course_rubric *rubric)
{
    course_rubric own, given;
    MCSA_TRY(read_rows(arena, mcsa_format(arena, "%s/rubric.csv", assignment.folder), &own));
    MCSA_TRY(read_rows(arena, path ? path : own.path, &given));
    *rubric = (course_rubric){assignment, .path = given.path};
    for (const course_part *part = given.parts; part < given.parts + given.count; part++) {
        const course_part *known = part_named(&own, part->name);
        if (!part->by_teacher && (!known || known->by_teacher))
            return mcsa_bad_input("%s: %s has no function '%s'. For a row that you mark yourself, "
                                  "put teacher in a column marked_by",
                                  given.path, assignment.name, part->name);
    }
    for (const course_part *function = own.parts; function < own.parts + own.count; function++) {
        const course_part *part = part_named(&given, function->name);
        if (!part && !function->by_teacher)
            return mcsa_bad_input("%s has no row for '%s', which may be worth 0 points", given.path,
                                  function->name);
        if (part && !part->by_teacher)
            add_part(rubric, part);
    }
    rubric->functions = rubric->count;
    for (const course_part *part = given.parts; part < given.parts + given.count; part++)
        if (part->by_teacher)
            add_part(rubric, part);
    return rubric->functions ? mcsa_ok() : mcsa_bad_input("%s lists no function", given.path);
}

json_t *course_rubric_json(const course_rubric *rubric)
{
    json_t *parts = json_array();
    for (const course_part *part = rubric->parts; part < rubric->parts + rubric->count; part++)
        json_array_append_new(parts, json_pack("{ss sf ss sb}", "function", part->name, "points",
                                               part->points, "criterion", part->criterion,
                                               "by_teacher", part->by_teacher));
    return parts;
}
