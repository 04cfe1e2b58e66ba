/* Tables as spreadsheets, R and pandas save them, read a row at a time in bounded memory.
 *
 *     MCSA_TRY(mcsa_table_open(arena, path, NULL, &table));
 *     MCSA_TRY(mcsa_table_find(&table, "student", &column));
 *     while (mcsa_table_next(&table))
 *         if (!use(table.row.cells[column]))
 *             mcsa_lines_fail(&table.row.lines, "the cause");
 *     return table.row.lines.status;
 *
 * For columns of numbers, see io/columns.h. */
#ifndef MCSA_IO_TABLE_H
#define MCSA_IO_TABLE_H

#include "io/row.h"

MCSA_BEGIN_DECLS

#define MCSA_NO_COLUMN SIZE_MAX

typedef struct {
    mcsa_row row;
    size_t most_rows;             /* set this to stop after so many; 0, as at the start, for all */
    const char *missing;          /* set this to one more mark for a missing number */
    size_t rows;                  /* read so far */
    size_t skipped;               /* those of them that were left out for a missing value */
    size_t first_line, last_line; /* of those rows */
    size_t columns;
    const char **names; /* with no header: "x" for a single column, else "x1", "x2", ... */
    bool *numeric;      /* whether a column has a number in the first rows */
    bool *amounts;      /* the same, or it is mostly cells such as $10 and NA */
    bool *logical;      /* whether it has TRUE or FALSE there, and no other word or number */
    size_t header_line; /* 0 if there is none */
    /* Private. */
    mcsa_arena *arena;
    mcsa_lines top;       /* a preview, which lasts until the first row is read */
    size_t lines_to_skip; /* a suggestion for --skip */
    /* For io/columns.h. */
    bool *figures; /* as `amounts`, or it is mostly text with digits, such as "about 5" */
    bool first_is_whole, first_counts; /* the first column: no decimals; rising from 0 or 1 */
    bool unrivalled, below_second_heading;
    struct mcsa_screen *screen;
} mcsa_table;

/* Finds the separator and the header. The header is the line with most of the `expected` names (a
 * list that ends with NULL), if any has one. With no list, it is the line above the numbers that
 * heads most of them.
 * A path of NULL or "-" is standard input. */
mcsa_status mcsa_table_open(mcsa_arena *arena, const char *path, const char *const *expected,
                            mcsa_table *table);

/* The same, but for the first `skip` lines of the file. */
mcsa_status mcsa_table_open_after(mcsa_arena *arena, const char *path, size_t skip,
                                  const char *const *expected, mcsa_table *table);

/* The same, for a file that is open and unread. */
mcsa_status mcsa_table_start(mcsa_arena *arena, mcsa_lines lines, const char *const *expected,
                             mcsa_table *table);

/* Case, spaces and punctuation in a name count only where they tell two columns apart. */
bool mcsa_table_has(const mcsa_table *table, const char *name);
mcsa_status mcsa_table_find(const mcsa_table *table, const char *name, size_t *column);

/* Reads a row such as "discount,0.9" from above the header, before the first row is read. The
 * value is untouched if there is none. */
bool mcsa_table_setting(mcsa_table *table, const char *const *names, double *value);

/* Moves to the next row that is not blank. False at the end, or after a failure. */
bool mcsa_table_next(mcsa_table *table);

/* Reads a cell of the current row, or fails with the line, the column and the cause. */
static inline bool mcsa_table_number(mcsa_table *table, size_t column, double *value)
{
    return mcsa_row_number(&table->row, column, table->names[column], value);
}

/* The same for a flag, such as TRUE or 0. */
bool mcsa_table_flag(mcsa_table *table, size_t column, bool *flag);

/* What has been read, as in "rain: 3 rows on lines 2 to 8 of weather.csv". */
const char *mcsa_table_summary(mcsa_arena *arena, const mcsa_table *table, size_t count,
                               const size_t *columns);

MCSA_END_DECLS

#endif
