/* Lines split into cells, and what a cell means: a number, a missing value or a name. */
#ifndef MCSA_IO_ROW_H
#define MCSA_IO_ROW_H

#include "io/lines.h"

MCSA_BEGIN_DECLS

typedef struct {
    char mark;             /* '.' or ',', once a number has had one */
    bool is_clear;         /* it cannot be a separator of thousands */
    size_t ambiguous_line; /* where it might first have been one */
} mcsa_decimal_marks;

typedef struct {
    mcsa_lines lines;
    char separator;     /* ' ' stands for any run of spaces and tabs */
    size_t width;       /* the number of cells */
    size_t count;       /* the same, up to the last one that is not empty */
    const char **cells; /* without quotes or padding; empty from `count` to MCSA_MOST_COLUMNS */
    /* Private. */
    struct mcsa_unquoter *unquoter;
    char *room; /* for the cells of the next row; it has MCSA_LINE_ROOM bytes at first */
    mcsa_decimal_marks decimals;
} mcsa_row;

mcsa_status mcsa_row_start(mcsa_arena *arena, mcsa_lines lines, char separator, mcsa_row *row);

/* Splits the current line, and any more that a quoted cell runs over. */
bool mcsa_row_split(mcsa_row *row);

/* Moves to the next row that is neither blank nor a comment. */
bool mcsa_row_next(mcsa_row *row);

/* For a reader that stops early: fails if the decimal mark is still ambiguous. Returns false. */
bool mcsa_row_end(mcsa_row *row);

/* Reads a cell such as 0.25, 0,25, 1/4 or 25%, or fails, calling it `what`. */
bool mcsa_row_number(mcsa_row *row, size_t cell, const char *what, double *value);

/* Whether a line starts with '#' and a space, or is a rule, a Markdown fence or Excel's "sep=;". */
bool mcsa_is_comment(const char *line);

/* Whether a cell is empty, or holds a mark such as NA. */
bool mcsa_cell_is_missing(const char *cell);

/* Whether a cell is meant as a number, even one that we do not read: $10, 10 kg, 1,200.50, Inf. */
bool mcsa_cell_is_amount(const char *cell);

/* Whether it is TRUE or FALSE, in any case. */
bool mcsa_cell_is_logical(const char *cell);

/* Whether it is that, 1 or 0, yes or no, or a cross written x. */
bool mcsa_read_flag(const char *cell, bool *flag);

/* Whether it is neither missing nor an amount. */
bool mcsa_cell_is_word(const char *cell);

/* Whether two names differ only in case, spaces and punctuation. */
bool mcsa_names_match(const char *a, const char *b);
bool mcsa_name_is_among(const char *name, const char *const *list_ending_in_null);

MCSA_END_DECLS

#endif
