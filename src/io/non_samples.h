/* Numbers in a table that may not be samples. Each gives the table a second reading, so it is
 * refused, with the option that settles it. There are three rules:
 *
 *     a row may lie above the data    a heading, a factor or a leading total     --skip
 *     a row may lie below the data    a summary, or the title of another table   --rows
 *     a value may not be meant        a code such as -999, or a row behind '#'   --missing
 *
 * These functions return false after such a failure. */
#ifndef MCSA_IO_NON_SAMPLES_H
#define MCSA_IO_NON_SAMPLES_H

#include "io/table.h"

/* For so many columns in use, of which `column` is the first. NULL if memory runs out. */
struct mcsa_screen *mcsa_screen_new(mcsa_arena *arena, size_t count, size_t column);

bool mcsa_screen_first_row(mcsa_table *table);

/* For the current row: with its values in the columns in use, or if it lacks one. */
bool mcsa_screen_sample(mcsa_table *table, const double *values);
bool mcsa_screen_gap(mcsa_table *table);

bool mcsa_screen_end(mcsa_table *table);

bool mcsa_is_year(double number);

#endif
