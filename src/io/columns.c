#include "io/columns.h"

#include <math.h>
#include <string.h>

#include "io/number.h"
#include "io/readers.h"
#include "io/text.h"

enum { MOST_CHOICES_SHOWN = 10, LONGEST_MARK = 16 };

bool mcsa_column_is_index(const mcsa_table *table, size_t column)
{
    static const char *const names[] = {"Unnamed: 0", "index", "id", "row", NULL};
    const char *name = table->names[column];
    if (column > 0 || !*name)
        return !*name;
    /* Rows keep their numbers when they are sorted, but k is as often a quantity. */
    return table->first_is_whole && (mcsa_name_is_among(name, names) ||
                                     (mcsa_names_match(name, "k") && table->first_counts));
}

mcsa_status mcsa_column_obvious(const mcsa_table *table, size_t *column)
{
    static const char *const calendar[] = {"year", "month", "week", "day", "date", NULL};
    MCSA_SCRATCH(scratch);
    const char *name = table->row.lines.name, *choices = "";
    size_t filled = 0, found = 0;
    *column = 0;
    for (size_t c = 0; c < table->columns; c++) {
        filled += table->header_line ? *table->names[c] != '\0' : table->amounts[c] || c == 0;
        if (table->figures[c] && !mcsa_column_is_index(table, c) && found++ < MOST_CHOICES_SHOWN) {
            *column = c;
            choices =
                mcsa_format(&scratch, "%s%s%.30s", choices, *choices ? ", " : "", table->names[c]);
        }
    }
    /* With no header to count the columns, a comma may be inside a number. */
    if (!table->header_line && filled > 1 && (found != 1 || table->row.separator == ','))
        return mcsa_bad_input("%s: there are %zu columns and no header; choose one, as in --column "
                              "2, or put one number on each line, with a decimal point",
                              name, table->columns);
    if (found > 1)
        return mcsa_bad_input("%s: several columns hold numbers; with --column, choose one of %s",
                              name, choices);
    if (found == 1 && filled > 1 && mcsa_name_is_among(table->names[*column], calendar))
        return mcsa_bad_input("%s: only '%s' holds plain numbers, and it may just date the rows; "
                              "to use it, add --column %s",
                              name, choices, choices);
    if (found == 1)
        return mcsa_ok();
    /* Reading a lone column will say what is wrong with it. */
    while (*column + 1 < table->columns && !*table->names[*column])
        ++*column;
    return filled > 1 ? mcsa_bad_input("%s: no column holds plain numbers", name) : mcsa_ok();
}

static mcsa_status find_by_position(const mcsa_table *table, double position, size_t *column)
{
    if (position < 1 || position > (double)table->columns || position != floor(position))
        return mcsa_bad_input("%s: no column is called '%g', and positions run from 1 to %zu",
                              table->row.lines.name, position, table->columns);
    *column = (size_t)position - 1;
    return mcsa_ok();
}

mcsa_status mcsa_column_open(mcsa_arena *arena, const char *path, size_t skip, const char *name,
                             mcsa_table *table, size_t *column)
{
    const char *const expected[] = {name, NULL};
    /* A number would be found among the data, so only a year is looked for. */
    double number = 0;
    bool numeral = name && mcsa_read_number(name, &number);
    bool sought = name && (!numeral || mcsa_is_year(number));
    MCSA_TRY(mcsa_table_open_after(arena, path, skip, sought ? expected : NULL, table));
    /* The header that there is may have a name like it. */
    if (sought && !table->header_line)
        MCSA_TRY(mcsa_table_start(arena, table->row.lines, NULL, table));
    if (!name)
        MCSA_TRY(mcsa_column_obvious(table, column));
    else if (numeral && !mcsa_table_has(table, name))
        MCSA_TRY(find_by_position(table, number, column));
    else
        MCSA_TRY(mcsa_table_find(table, name, column));
    table->unrivalled = !name && table->columns > 1;
    const char **heading = &table->names[*column];
    if (!mcsa_is_utf8(*heading, strlen(*heading)))
        *heading = mcsa_plain(arena, *heading, strlen(*heading));
    return mcsa_arena_status(arena);
}

typedef struct {
    size_t count;
    const size_t *columns;
} selection;

/* Above the first number, a row with words in several columns of numbers is more of the header,
 * such as units. pandas then names its index on a row of its own. */
static bool continues_header(mcsa_table *table)
{
    size_t words = 0;
    for (size_t c = 0; c < table->row.count; c++) {
        const char *cell = table->row.cells[c];
        if (table->numeric[c] && *cell && !mcsa_cell_is_word(cell))
            return false;
        words += table->numeric[c] && *cell && !mcsa_column_is_index(table, c);
    }
    bool continues = words > 1 || (table->below_second_heading && table->row.count == 1);
    table->below_second_heading = words > 1;
    return continues;
}

static bool read_cell(mcsa_table *table, size_t column, double *value)
{
    const char *cell = table->row.cells[column];
    /* Among numbers, TRUE is a fault; and as a heading it is a first row that would be lost. */
    if (table->numeric[column] || !mcsa_cell_is_logical(cell) ||
        mcsa_cell_is_logical(table->names[column]))
        return mcsa_table_number(table, column, value);
    *value = strcasecmp(cell, "true") == 0;
    return true;
}

static bool is_missing(const mcsa_table *table, const char *cell)
{
    double value, code;
    return mcsa_cell_is_missing(cell) ||
           (table->missing && (strcmp(cell, table->missing) == 0 ||
                               (mcsa_read_quantity(table->missing, &code) &&
                                mcsa_read_quantity(cell, &value) && value == code)));
}

/* False if a cell is missing, or after a failure. */
static bool read_cells(mcsa_table *table, selection chosen, double *values)
{
    mcsa_row *row = &table->row;
    if (row->separator == ' ' && row->count < table->columns)
        return mcsa_lines_fail(&row->lines,
                               "there are %zu cells for %zu columns, and spaces do not show which "
                               "is missing; write NA there",
                               row->count, table->columns);
    bool whole = true;
    for (size_t i = 0; i < chosen.count; i++)
        if (is_missing(table, row->cells[chosen.columns[i]]))
            whole = false;
        else if (!read_cell(table, chosen.columns[i], &values[i]))
            return false;
    table->skipped += !whole;
    return whole;
}

/* A row that cannot be read may be more of the header, a footer, or a mark that we do not know. */
static bool add_remedy(mcsa_table *table, size_t column)
{
    MCSA_SCRATCH(scratch);
    mcsa_lines *lines = &table->row.lines;
    const char *cell = table->row.cells[column], *remedy;
    if (lines->status.code != MCSA_BAD_INPUT || lines->number != table->last_line ||
        !table->numeric[column])
        return false;
    bool word = mcsa_cell_is_word(cell) && !strpbrk(cell, "0123456789 '");
    if (table->rows == table->skipped + 1)
        remedy = mcsa_format(&scratch, "If the data start lower, add --skip %zu --column %zu",
                             lines->number, column + 1);
    else
        remedy = mcsa_format(
            &scratch, "If the table ends above this line, add --rows %zu%s", table->rows - 1,
            word ? mcsa_format(&scratch, "; if it starts here, --skip %zu", lines->number - 1)
                 : "");
    if (word && mcsa_is_utf8(cell, strlen(cell)) && strlen(cell) <= LONGEST_MARK)
        remedy = mcsa_format(&scratch, "%s; if this marks a missing value, --missing '%s'", remedy,
                             cell);
    lines->status = mcsa_bad_input("%s. %s", lines->status.message, remedy);
    return false;
}

/* Quicker than reading it, on a date or a word. */
static bool is_decimal(const char *cell)
{
    const char *end = cell + (*cell == '-');
    while ((*end >= '0' && *end <= '9') || *end == '.' || *end == ',')
        end++;
    double value;
    return end > cell && (!*end || *end == 'e' || *end == 'E') && mcsa_read_quantity(cell, &value);
}

/* A column was chosen as the only one with numbers in the first rows; another may start later. */
static bool is_still_obvious(mcsa_table *table, size_t column)
{
    for (size_t c = 0; c < table->row.count; c++)
        if (c != column && !table->figures[c] && is_decimal(table->row.cells[c]) &&
            !mcsa_column_is_index(table, c))
            return mcsa_lines_fail(
                &table->row.lines,
                "several columns hold numbers; with --column, choose %.30s or %.30s",
                table->names[column], table->names[c]);
    return true;
}

static bool next_sample(mcsa_table *table, selection chosen, double *values)
{
    mcsa_lines *lines = &table->row.lines;
    size_t column = chosen.count ? chosen.columns[0] : 0;
    if (!table->screen && !(table->screen = mcsa_screen_new(table->arena, chosen.count, column)))
        return mcsa_lines_check(lines, mcsa_no_memory());
    if (lines->status.code != MCSA_OK)
        return false;
    while (mcsa_table_next(table)) {
        if (table->rows == 1 && !mcsa_screen_first_row(table))
            return false;
        if (table->rows == 1 && table->header_line && continues_header(table)) {
            table->rows = 0;
            continue;
        }
        if (table->unrivalled && !is_still_obvious(table, column))
            return false;
        if (read_cells(table, chosen, values))
            return mcsa_screen_sample(table, values);
        if (lines->status.code == MCSA_OK && !mcsa_screen_gap(table))
            return false;
    }
    if (lines->status.code != MCSA_OK)
        return add_remedy(table, column);
    mcsa_screen_end(table);
    return false;
}

mcsa_status mcsa_column_read(mcsa_table *table, size_t column, size_t most, double *values,
                             size_t *count)
{
    for (*count = 0; *count < most && next_sample(table, (selection){1, &column}, values + *count);)
        ++*count;
    return table->row.lines.status;
}

mcsa_status mcsa_columns_load(mcsa_arena *arena, mcsa_table *table, size_t count,
                              const size_t *columns, double **values, size_t *rows)
{
    size_t capacity = 0;
    double *sample = MCSA_NEW(arena, double, count + 1);
    if (!sample)
        return mcsa_no_memory();
    for (*rows = 0; next_sample(table, (selection){count, columns}, sample); ++*rows) {
        if ((*rows + 1) * count > MCSA_MOST_LOADED)
            mcsa_lines_fail(&table->row.lines, "at most %d numbers can be loaded",
                            MCSA_MOST_LOADED);
        if (*rows == capacity) {
            capacity = 2 * capacity + 64;
            for (size_t i = 0; i < count; i++)
                if (!(values[i] =
                          mcsa_resize(arena, *rows ? values[i] : NULL, capacity, sizeof(double))))
                    return mcsa_no_memory();
        }
        for (size_t i = 0; i < count; i++)
            values[i][*rows] = sample[i];
    }
    return table->row.lines.status;
}
