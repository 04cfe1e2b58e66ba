/* Columns of numbers from a table. A row with a missing value in a column in use is left out, and
 * counted in the table's `skipped`. Any other cell that is no number is an error, and so is a row
 * of totals, or a table with no rows. */
#ifndef MCSA_IO_COLUMNS_H
#define MCSA_IO_COLUMNS_H

#include "io/table.h"

MCSA_BEGIN_DECLS

/* How many numbers may be loaded into memory. Streaming has no limit. */
enum { MCSA_MOST_LOADED = 100000000 };

/* Whether a column only numbers the rows: it has no name, or is a first one such as "id" that holds
 * whole numbers. */
bool mcsa_column_is_index(const mcsa_table *table, size_t column);

/* The only column of numbers, not counting an index. */
mcsa_status mcsa_column_obvious(const mcsa_table *table, size_t *column);

/* Opens a table, after `skip` lines, at the column of this name or position (from 1), or at the
 * obvious one if `name` is NULL. */
mcsa_status mcsa_column_open(mcsa_arena *arena, const char *path, size_t skip, const char *name,
                             mcsa_table *table, size_t *column);

/* Streams up to `most` more numbers, always of the same column. The count is 0 at the end. */
mcsa_status mcsa_column_read(mcsa_table *table, size_t column, size_t most, double *values,
                             size_t *count);

/* Reads the whole table: values[i] becomes the array of the numbers in column columns[i]. */
mcsa_status mcsa_columns_load(mcsa_arena *arena, mcsa_table *table, size_t count,
                              const size_t *columns, double **values, size_t *rows);

MCSA_END_DECLS

#endif
