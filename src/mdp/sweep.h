/* One pass over the states of a model, shared among threads. */
#ifndef MCSA_MDP_SWEEP_H
#define MCSA_MDP_SWEEP_H

#include "base/parallel.h"

MCSA_BEGIN_DECLS

/* Works on the states from `first` up to `end`, and returns the largest of some size that it met
 * there, or 0. It may write only to those states' results. */
typedef double mcsa_sweeper(const void *context, size_t first, size_t end);

/* The largest over all states. `transitions` says how much work there is to share. */
double mcsa_sweep(mcsa_workers workers, size_t states, size_t transitions, mcsa_sweeper *sweeper,
                  const void *context);

/* Unlike fmax, this is one instruction. */
static inline double mcsa_larger(double a, double b)
{
    return a > b ? a : b;
}

/* max |x[i]|; infinite if one is not a number. */
double mcsa_largest_size(size_t count, const double *x);

MCSA_END_DECLS

#endif
