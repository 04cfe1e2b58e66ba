/* Applies the update of a recursion, from mcsa_compile_update, again and again to a block of paths.
 */
#ifndef MCSA_FORMULA_ITERATION_H
#define MCSA_FORMULA_ITERATION_H

#include "formula/code.h"

/* With a multiple of this many paths, no loop has a remainder. */
enum { MCSA_PATH_MULTIPLE = 32 };

typedef struct {
    const struct formula_code *code;
    size_t paths;
    uint64_t k;
    double *w; /* w[k]: a row for each output */
    double *next, *work;
    formula_pass *passes; /* a copy, to hold this step's coefficients */
    double *sequences;    /* the coefficients from step `sequences_from` on */
    uint64_t sequences_from;
    formula_caller caller; /* needed only if there are calls */
} mcsa_iteration;

/* Starts at k = 1, with w = 0. Each column will be given for `column_rows` steps at a time. */
mcsa_status mcsa_iteration_open(mcsa_arena *arena, const mcsa_formula *update, size_t paths,
                                size_t column_rows, mcsa_iteration *iteration);

/* In the j-th step, column c is the row at columns[(c * column_rows + j) * paths]. */
void mcsa_iterate(mcsa_iteration *iteration, size_t steps, const double *columns);

#endif
