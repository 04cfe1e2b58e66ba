/* A user's own problem: find the root of a typed g by Robbins-Monro, or minimise a typed loss by
 * stochastic gradient descent, whose g is the gradient.
 *
 * This folder, in the order of its use:
 *
 *     problem.h      the formula and the data, ready to evaluate
 *     expectation.h  means without sampling
 *     roots.h        the roots of g
 *     minimum.h      the minimiser of a loss
 *     study.h        all that is known before any path is run
 *     run.h          the paths, whether they arrived, Theorem 2.1's conditions, the default descent
 *     diagnose.h     all of those in turn, and a change of options that was seen to work
 */
#ifndef MCSA_DIAGNOSE_PROBLEM_H
#define MCSA_DIAGNOSE_PROBLEM_H

#include "diagnose/expectation.h"
#include "formula/formula.h"
#include "io/table.h"

/* linear.c: in a formula, `linear` stands for w0 + w1*a + w2*b + ..., over the columns of numbers
 * that the formula does not name itself. */

#define MCSA_LINEAR_NAME "linear"

typedef struct {
    const char *formula;  /* with the sum written out; NULL if the name was not used */
    const char *sum;      /* what the name stands for */
    const char *left_out; /* the columns that hold no numbers, or only number the rows; or NULL */
    size_t first;         /* the coordinate of the intercept, which the weights follow */
    size_t count;
    const char *columns[MCSA_FORMULA_MOST_UNKNOWNS]; /* that of each weight */
} mcsa_linear;

/* `named[c]` says whether the formula names column c. Its own unknowns keep their numbers, and the
 * new ones follow them. */
mcsa_status mcsa_linear_expand(mcsa_arena *arena, const char *formula, mcsa_formula_uses uses,
                               const mcsa_table *table, const bool *named, mcsa_linear *linear);

/* The column that coordinate j multiplies, "intercept", or NULL if it is not in the sum. */
static inline const char *mcsa_linear_term(const mcsa_linear *linear, size_t j)
{
    if (!linear->formula || j < linear->first)
        return NULL;
    return j == linear->first ? "intercept" : linear->columns[j - linear->first - 1];
}

enum { MCSA_LARGEST_BATCH = 1 << 14 };

/* How the paths are run. */
typedef struct {
    const char *step; /* a formula in k; for a loss, NULL asks for the default descent */
    mcsa_steps alpha; /* its values; mcsa_problem_open fills them in */
    uint64_t batch, steps, paths;
    bool may_change_batch, may_change_steps, may_change_paths; /* in the default descent */
} mcsa_run_settings;

typedef struct {
    const char *label, *formula; /* the label starts each message about the formula */
    bool is_loss;
    const char *data;       /* a table whose rows are drawn with replacement; or NULL */
    size_t skip, most_rows; /* lines to pass over at its top; rows to read, or 0 for all */
    const char *missing;    /* one more mark for a missing value; or NULL */
    mcsa_law sample;        /* of x if there is no table: normal, or zeroed for none */
    mcsa_law noise;         /* added to g, but not to a gradient */
    size_t start_count;
    const double *start;   /* one number for all the unknowns, or one for each */
    bool may_change_start; /* in the default descent */
    mcsa_run_settings settings;
    mcsa_source source;
    bool history; /* keep bands all along the paths, and not just at their end */
} mcsa_problem_spec;

/* What was read from the table. */
typedef struct {
    size_t rows, skipped, first_line, last_line;
    const char **columns; /* the names of those in use */
    const char *summary;
    const double *cells;
    double largest; /* no sample is larger in size; infinite if there is no table */
} mcsa_data;

/* Of all a formula's outputs, for every w, k and sample. A flag that is set says that the trouble
 * was not ruled out. */
typedef struct {
    double low, high;    /* bounds, which need not be tight */
    double degree;       /* as a polynomial in w; infinite if it is not one */
    uint64_t columns;    /* bit c for each column used, with the last bit for any more */
    bool undefined;      /* somewhere */
    bool kinks, jumps;   /* as w varies; a jump is a kink too */
    bool explosive;      /* it grows faster than any polynomial */
    bool transcendental; /* in w: it is not made of polynomial pieces */
} mcsa_traits;

typedef struct {
    mcsa_problem_spec spec;
    mcsa_arena *arena;
    mcsa_vocabulary vocabulary;
    mcsa_linear linear;
    mcsa_data data;
    mcsa_formula_uses uses;
    mcsa_formula *loss, *g, *slope; /* for one sample; the loss may be NULL */
    mcsa_traits typed_shape, g_shape, slope_shape;
    mcsa_population population;
    mcsa_point start;
} mcsa_problem;

/* Reads the formula and the data, and checks that they make sense together. */
mcsa_status mcsa_problem_open(mcsa_arena *arena, mcsa_problem_spec spec, mcsa_problem *problem);

/* shape.c: fills in the three shapes. */
mcsa_status mcsa_find_shapes(mcsa_problem *problem);

/* The same root problem, with -g for g. */
mcsa_status mcsa_problem_negate(mcsa_problem *problem);

#endif
