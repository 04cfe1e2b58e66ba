/* Named columns of results, written for a person, a spreadsheet or a program. */
#ifndef MCSA_IO_SHEET_H
#define MCSA_IO_SHEET_H

#include <stdio.h>

#include "io/json.h"

MCSA_BEGIN_DECLS

/* Holds numbers or texts. NaN and NULL are empty cells. */
typedef struct {
    const char *name;
    const double *numbers;
    const char *const *texts;
    bool counts; /* the numbers are whole, and JSON gives them as integers */
} mcsa_column;

typedef struct {
    size_t rows, column_count;
    const mcsa_column *columns;
} mcsa_sheet;

/* Aligned, and cut off after `most_rows` with a line that says so. */
void mcsa_sheet_print(FILE *out, mcsa_sheet sheet, size_t most_rows);

/* As CSV, with every digit. A text that a spreadsheet would run as a formula gets a leading
 * apostrophe. */
void mcsa_sheet_write_header(FILE *out, mcsa_sheet sheet);
void mcsa_sheet_write_rows(FILE *out, mcsa_sheet sheet);
mcsa_status mcsa_sheet_save(mcsa_sheet sheet, const char *path);

/* One cell as CSV, and otherwise as it is. */
void mcsa_cell_write(FILE *out, const char *cell);

/* A text with that apostrophe if it needs one, and without it again. */
const char *mcsa_cell_guarded(mcsa_arena *arena, const char *text);
const char *mcsa_cell_unguarded(const char *cell);

/* A list with an object for each row. */
json_t *mcsa_sheet_json(mcsa_sheet sheet);

MCSA_END_DECLS

#endif
