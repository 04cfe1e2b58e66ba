/* Interval arithmetic with ends that may be infinite, which a ball's cannot be. Arb works out each
 * finite end, and it is rounded outward. */
#ifndef MCSA_ALGEBRA_INTERVAL_H
#define MCSA_ALGEBRA_INTERVAL_H

#include "algebra/real.h"

typedef struct {
    double low, high;
    bool nonzero;   /* 0 is left out, even if it is an end */
    bool undefined; /* somewhere, perhaps */
} mcsa_interval;

static inline mcsa_interval mcsa_between(double low, double high)
{
    return (mcsa_interval){low, high, .nonzero = low > 0 || high < 0};
}

static inline bool mcsa_is_bounded(mcsa_interval x)
{
    return !x.undefined && isfinite(x.low) && isfinite(x.high);
}

/* A bound on |x|. */
static inline double mcsa_magnitude(mcsa_interval x)
{
    return x.undefined ? INFINITY : fmax(-x.low, x.high);
}

static inline bool mcsa_is_above_zero(mcsa_interval x, bool strictly)
{
    return !x.undefined && x.low >= 0 && (x.nonzero || !strictly);
}

mcsa_interval mcsa_real_interval(const mcsa_real *x);
mcsa_interval mcsa_hull(mcsa_interval a, mcsa_interval b);
mcsa_interval mcsa_widened(mcsa_interval x, double radius);
mcsa_interval mcsa_interval_operate(formula_op op, uint32_t which, mcsa_interval a,
                                    mcsa_interval b);
mcsa_interval mcsa_interval_power(mcsa_interval a, int n);

/* The interval of a node that is not a name, from those of the nodes before it. */
mcsa_interval mcsa_node_interval(const formula_graph *graph, node_id id,
                                 const mcsa_interval *earlier);

#endif
