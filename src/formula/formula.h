/* Typed formulas, such as w + 0.5*sin(w) - 1, evaluated for a block of paths at a time.
 *
 * The text becomes a graph in which equal subexpressions are one node (formula/parse.c, graph.c).
 * Derivatives are more nodes of that graph (derive.c). The graph becomes a few passes over the
 * block (plan.c, compile.c, passes.c). A path's value has the same bits whatever the size of its
 * block. */
#ifndef MCSA_FORMULA_FORMULA_H
#define MCSA_FORMULA_FORMULA_H

#include "sa/process.h"

MCSA_BEGIN_DECLS

enum {
    MCSA_FORMULA_MOST_BYTES = 10000,
    MCSA_FORMULA_MOST_NESTING = 100,
    MCSA_FORMULA_MOST_UNKNOWNS = 64,
    MCSA_FORMULA_MOST_COLUMNS = 128
};

typedef struct mcsa_formula mcsa_formula;

/* The names that a formula may use besides k. */
typedef struct {
    const char *label; /* optional: starts every message, as in "--step" */
    bool unknowns;     /* w, or w1, w2, ... */
    size_t column_count;
    const char *const *columns;
} mcsa_vocabulary;

mcsa_status mcsa_formula_parse(mcsa_arena *arena, const char *text, mcsa_vocabulary vocabulary,
                               mcsa_formula **formula);

/* What the text turned out to use. */
typedef struct {
    bool k;
    size_t unknown_count, column_count;
    const char *const *unknowns; /* the coordinates of w, in numerical order */
    const size_t *columns;       /* places in the vocabulary */
} mcsa_formula_uses;

mcsa_formula_uses mcsa_formula_used(const mcsa_formula *formula);

/* A typed formula has one output, and its derivative has one for each unknown. */
size_t mcsa_formula_outputs(const mcsa_formula *formula);

/* Output i * unknown_count + j is the derivative of output i in coordinate j. At a kink it is a
 * one-sided slope (0 for abs), and at a jump it is 0. */
mcsa_status mcsa_formula_derivative(mcsa_arena *arena, const mcsa_formula *formula,
                                    mcsa_formula **derivative);

/* From now on a sample is a row number, for the formula and its derivatives. The c-th column used
 * is at cells[row * column_count + c]. There may be up to 2^31 cells. Until then, the samples are
 * the columns themselves. */
void mcsa_formula_attach(mcsa_formula *formula, const double *cells);

/* Writes a row of `out` for each output. Any number of threads may share it. */
mcsa_field mcsa_formula_field(const mcsa_formula *formula);

/* The value of a formula with one output, for a lone path whose first coordinate is w. */
double mcsa_formula_at(const void *formula, const mcsa_paths *path, double w);

/* A formula in k alone, as a sequence. */
mcsa_steps mcsa_formula_steps(const mcsa_formula *formula);

/* Both in one, for text such as "1/(k+10)". */
mcsa_status mcsa_steps_parse(mcsa_arena *arena, const char *text, const char *label,
                             mcsa_steps *steps);

MCSA_END_DECLS

#endif
