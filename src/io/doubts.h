/* Numbers in a table that may not be samples: a heading, a total, a code for a missing value, or
 * the rows of another table. Each gives the table a second reading, so it is refused, with the
 * option that settles it. These functions return false after such a failure. */
#ifndef MCSA_IO_DOUBTS_H
#define MCSA_IO_DOUBTS_H

#include "io/table.h"

MCSA_BEGIN_DECLS

typedef struct mcsa_doubts mcsa_doubts;

/* For so many columns in use. NULL if memory runs out. */
mcsa_doubts *mcsa_doubts_new(mcsa_arena *arena, size_t count);

/* With no header, the first row may still be one: of counts and words, of years, or 0, 1, 2. */
bool mcsa_doubt_first_row(mcsa_table *table);

/* A heading may be a factor of every number, as MATLAB's "1.0e+03 *" is. */
bool mcsa_doubt_heading(mcsa_table *table, size_t column);

/* For the current row, with its `values` in the columns in use, of which `column` is the first. */
bool mcsa_doubt_sample(mcsa_table *table, size_t column, const double *values);

/* For the current row, if it is left out for a missing value. */
bool mcsa_doubt_gap(mcsa_table *table, size_t column);

bool mcsa_doubt_end(mcsa_table *table);

bool mcsa_is_year(double number);

MCSA_END_DECLS

#endif
