/* The function that a recursion only ever sees through noise: g(w) = E G(w, X), worked out with
 * no sampling. A data set is averaged row by row, and a normal X is integrated (quadrature.c). */
#ifndef MCSA_DIAGNOSE_EXPECTATION_H
#define MCSA_DIAGNOSE_EXPECTATION_H

#include "formula/formula.h"

MCSA_BEGIN_DECLS

typedef double mcsa_point[MCSA_FORMULA_MOST_UNKNOWNS];

typedef struct {
    mcsa_law sample; /* constant, normal, or an index from 0 */
    size_t dimension;
    uint64_t k; /* the step at which fields are evaluated */
    int threads;
    const mcsa_formula *switches; /* optional: for a normal X, from mcsa_formula_switches */
    bool loss_jumps;              /* as w varies, so that a large w may bring countless jumps */
    bool no_mean;                 /* the last mean that was asked for does not exist */
    mcsa_status status;           /* the first failure; results are NaN after it */
} mcsa_population;

/* The mean and, if it is not NULL, the variance of each of the field's outputs at w. A mean is NaN
 * if the field is undefined for some samples, or if its integral does not converge. */
void mcsa_population_mean(mcsa_population *population, mcsa_field field, size_t outputs,
                          const double *w, double *mean, double *variance);

/* About how many evaluations of the field one mean takes. */
double mcsa_population_cost(const mcsa_population *population);

/* Each jump is one more piece to integrate, and the gradient, which sees none, is a poor guide. */
static inline bool mcsa_jumps_are_costly(const mcsa_population *population)
{
    return population->loss_jumps && population->sample.family == MCSA_NORMAL;
}

/* The field for `count` samples x. Each coordinate of w has a row of `count` entries. */
static inline void mcsa_population_evaluate(const mcsa_population *population, mcsa_field field,
                                            size_t count, const double *w, const double *x,
                                            double *out)
{
    mcsa_paths paths = {.k = population->k,
                        .count = count,
                        .dimension = population->dimension,
                        .w = (double *)w,
                        .sample = x};
    field.evaluate(field.context, &paths, out);
}

/* A formula whose outputs change sign wherever this one may jump, bend, peak or have a pole as its
 * columns vary. NULL if there is no such place. */
mcsa_status mcsa_formula_switches(mcsa_arena *arena, const mcsa_formula *formula,
                                  mcsa_formula **switches);

/* mcsa_population_mean, for a normal X. */
mcsa_status mcsa_normal_mean(mcsa_population *population, mcsa_field field, size_t outputs,
                             const double *w, double *mean, double *variance);

MCSA_END_DECLS

#endif
