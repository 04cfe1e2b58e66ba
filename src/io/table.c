#include "io/table.h"

#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "base/nearest.h"
#include "io/number.h"
#include "io/readers.h"
#include "io/sheet.h"

/* Some programs put headings in single quotes, which are no part of the name. */
static const char *heading(mcsa_arena *arena, const char *cell)
{
    size_t length = strlen(cell);
    if (length > 2 && cell[0] == '\'' && cell[length - 1] == '\'')
        return mcsa_format(arena, "%.*s", (int)length - 2, cell + 1);
    return mcsa_format(arena, "%s", mcsa_cell_unguarded(cell));
}

static void name_columns(mcsa_arena *arena, mcsa_table *table, mcsa_dialect dialect)
{
    mcsa_row *row = &table->row;
    size_t shift = dialect.row_names;
    table->columns = mcsa_min(row->width + shift, MCSA_MOST_COLUMNS);
    for (size_t c = 0; c < table->columns; c++)
        if (dialect.header_line)
            table->names[c] = c < shift ? "" : heading(arena, row->cells[c - shift]);
        else
            table->names[c] = row->count == 1 && c == 0 ? "x" : mcsa_format(arena, "x%zu", c + 1);
}

#define MONTH "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"

/* Text with digits that is no amount. */
static const char label_pattern[] =
    "^[a-z][a-z0-9_-]*(\\.[a-z]+)?$"                            /* S1, run2.csv */
    "|[0-9][-/][0-9]+[-/][0-9]|[0-9]\\.[0-9]{1,2}\\.[0-9]"      /* 2024-01-31 */
    "|^[12][0-9]{3}([-/ ]?[hmqw][0-9]|[-/][0-9]{2}$)|^q[1-4] "  /* 2024Q1 */
    "|" MONTH "[a-z]*[ .,-]*[0-9]|[0-9][ -]" MONTH "$"          /* 3 Jan 2024 */
    "|^[0-9]{1,2}:[0-9]{2}(:[0-9]{2}(\\.[0-9]+)?)?( ?[ap]m)?$"; /* 9:30 */

/* The kinds of cell in a column. */
typedef struct {
    size_t amounts, marks, words, logicals;
    size_t figures; /* the words that may be amounts too */
    long last;      /* the number in the last of those */
    bool skips;     /* they do not count up, as "Week 1" and "Week 2" do */
} census;

static void count_cell(census *seen, const char *cell, const regex_t *label)
{
    if (mcsa_cell_is_missing(cell)) {
        seen->marks += *cell != '\0';
    } else if (mcsa_cell_is_amount(cell)) {
        seen->amounts++;
    } else {
        const char *digit = strpbrk(cell, "0123456789");
        seen->words++;
        seen->logicals += mcsa_cell_is_logical(cell);
        if (!digit || regexec(label, cell, 0, NULL, 0) == 0)
            return;
        char *end;
        long number = strtol(digit, &end, 10);
        seen->skips |= *end || (seen->figures > 0 ? number - 1 != seen->last : number > 1);
        seen->figures++;
        seen->last = number;
    }
}

/* `before` is the number in the row above, or NaN. */
static void inspect_first_cell(mcsa_table *table, double *before)
{
    double value;
    if (!mcsa_read_quantity(table->row.cells[0], &value))
        return;
    table->first_is_whole &= value == floor(value);
    table->first_counts &= isnan(*before) ? value == 0 || value == 1 : value > *before;
    *before = value;
}

/* Takes the names from the header, or their number from the first row, and looks for numbers. */
static mcsa_status inspect_columns(mcsa_arena *arena, mcsa_table *table, mcsa_dialect dialect)
{
    MCSA_SCRATCH(scratch);
    mcsa_row *row = &table->row;
    census *seen = MCSA_NEW(&scratch, census, MCSA_MOST_COLUMNS);
    regex_t label;
    if (!seen || regcomp(&label, label_pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0)
        return mcsa_no_memory();
    row->lines = table->top;
    row->separator = dialect.separator;
    table->first_is_whole = table->first_counts = true;
    double first_cell = NAN;
    for (bool comment; mcsa_dialect_peek(row, table->top, &comment);) {
        bool data = !comment && row->lines.number > dialect.header_line;
        if (row->lines.number == dialect.header_line || (data && !table->columns))
            name_columns(arena, table, dialect);
        if (data)
            inspect_first_cell(table, &first_cell);
        for (size_t c = 0; data && c < row->count; c++) {
            double value;
            table->numeric[c] = table->numeric[c] || mcsa_read_quantity(row->cells[c], &value);
            if (!table->numeric[c])
                count_cell(&seen[c], row->cells[c], &label);
        }
    }
    regfree(&label);
    for (size_t c = 0; c < table->columns; c++) {
        table->amounts[c] = table->numeric[c] || seen[c].amounts > seen[c].words ||
                            (seen[c].marks > 0 && seen[c].words == 0);
        table->logical[c] =
            !table->amounts[c] && seen[c].words > 0 && seen[c].logicals == seen[c].words;
        bool worded = (seen[c].skips || seen[c].amounts > 0) &&
                      2 * seen[c].figures + seen[c].amounts >= seen[c].words;
        table->figures[c] = table->amounts[c] || worded;
    }
    return mcsa_arena_status(arena);
}

mcsa_status mcsa_table_start(mcsa_arena *arena, mcsa_lines lines, const char *const *expected,
                             mcsa_table *table)
{
    *table = (mcsa_table){.names = MCSA_NEW(arena, const char *, MCSA_MOST_COLUMNS),
                          .numeric = MCSA_NEW(arena, bool, MCSA_MOST_COLUMNS),
                          .amounts = MCSA_NEW(arena, bool, MCSA_MOST_COLUMNS),
                          .logical = MCSA_NEW(arena, bool, MCSA_MOST_COLUMNS),
                          .figures = MCSA_NEW(arena, bool, MCSA_MOST_COLUMNS),
                          .arena = arena,
                          .top = mcsa_lines_preview(&lines)};
    mcsa_row *row = &table->row;
    MCSA_TRY(mcsa_row_start(arena, lines, ',', row));
    mcsa_dialect dialect;
    MCSA_TRY(mcsa_dialect_find(row, table->top, expected, &dialect));
    table->header_line = dialect.header_line;
    table->lines_to_skip = dialect.lines_to_skip;
    MCSA_TRY(inspect_columns(arena, table, dialect));
    row->lines = lines;
    while (row->lines.number < dialect.header_line && mcsa_lines_next(&row->lines))
        continue;
    if (table->columns == 0) {
        mcsa_row_next(row); /* which may fail with a better reason */
        mcsa_lines_fail(&row->lines, "no table starts in the first lines");
    }
    return row->lines.status;
}

mcsa_status mcsa_table_open_after(mcsa_arena *arena, const char *path, size_t skip,
                                  const char *const *expected, mcsa_table *table)
{
    mcsa_lines lines;
    MCSA_TRY(mcsa_lines_open(arena, path, &lines));
    MCSA_TRY(mcsa_lines_pass(&lines, skip));
    return mcsa_table_start(arena, lines, expected, table);
}

mcsa_status mcsa_table_open(mcsa_arena *arena, const char *path, const char *const *expected,
                            mcsa_table *table)
{
    return mcsa_table_open_after(arena, path, 0, expected, table);
}

/* How many columns have the name: exactly if any does, or else loosely. */
static size_t count_named(const mcsa_table *table, const char *name, size_t *column)
{
    size_t found = 0;
    for (int loosely = 0; loosely < 2 && !found; loosely++)
        for (size_t c = 0; c < table->columns; c++)
            if (loosely ? mcsa_names_match(table->names[c], name)
                        : !strcmp(table->names[c], name)) {
                *column = c;
                found++;
            }
    return found;
}

bool mcsa_table_has(const mcsa_table *table, const char *name)
{
    size_t column;
    return count_named(table, name, &column) > 0;
}

mcsa_status mcsa_table_find(const mcsa_table *table, const char *name, size_t *column)
{
    size_t found = count_named(table, name, column);
    if (found == 1)
        return mcsa_ok();
    mcsa_lines header = table->top;
    header.number = table->header_line;
    if (found > 1)
        mcsa_lines_fail(&header, "%zu columns are called '%s'", found, name);
    if (!table->header_line)
        mcsa_lines_fail(&header, "no header names a column '%s'", name);
    mcsa_nearest nearest = {.typed = name};
    for (size_t c = 0; c < table->columns; c++)
        mcsa_nearest_offer(&nearest, table->names[c]);
    if (mcsa_lines_check_text(&header, nearest.best))
        mcsa_lines_fail(&header, "no column is called '%s'; the nearest is '%s'", name,
                        nearest.best);
    return mcsa_with_code(MCSA_BAD_INPUT, header.status);
}

bool mcsa_table_setting(mcsa_table *table, const char *const *names, double *value)
{
    mcsa_row *row = &table->row;
    mcsa_lines body = row->lines;
    row->lines = table->top;
    for (bool comment;
         mcsa_dialect_peek(row, table->top, &comment) && row->lines.number < table->header_line;)
        if (!comment && mcsa_name_is_among(row->cells[0], names)) {
            if (row->count > 2)
                mcsa_lines_fail(&row->lines, "one number should follow '%s'", row->cells[0]);
            mcsa_row_number(row, 1, names[0], value);
        }
    body.status = row->lines.status;
    row->lines = body;
    return body.status.code == MCSA_OK;
}

bool mcsa_table_next(mcsa_table *table)
{
    mcsa_row *row = &table->row;
    if (table->most_rows && table->rows == table->most_rows)
        return mcsa_row_end(row);
    if (!mcsa_row_next(row))
        return false;
    table->last_line = row->lines.number;
    if (table->rows++ == 0)
        table->first_line = table->last_line;
    return row->count <= table->columns ||
           mcsa_lines_fail(&row->lines, "there are %zu cells, but the table starts with %zu%s",
                           row->count, table->columns,
                           row->separator == ',' ? "; is a comma inside a number or a label?" : "");
}

bool mcsa_table_flag(mcsa_table *table, size_t column, bool *flag)
{
    const char *cell = table->row.cells[column];
    return mcsa_read_flag(cell, flag) ||
           mcsa_lines_fail(&table->row.lines, "%s is '%.40s'; write true or false, or 1 or 0",
                           table->names[column], cell);
}

const char *mcsa_table_summary(mcsa_arena *arena, const mcsa_table *table, size_t count,
                               const size_t *columns)
{
    const char *text = "";
    for (size_t i = 0; i < count; i++)
        text = mcsa_format(arena, "%s%s%s", text, i ? ", " : "", table->names[columns[i]]);
    size_t used = table->rows - table->skipped;
    text = mcsa_format(arena, "%s: %zu row%s on lines %zu to %zu of %s", text, used,
                       used == 1 ? "" : "s", table->first_line, table->last_line,
                       table->row.lines.name);
    return table->skipped ? mcsa_format(arena, "%s; %zu more skipped for a missing value", text,
                                        table->skipped)
                          : text;
}
