/* Mean estimation along a stream, with its standard error.
 *
 * The estimate is a weighted sum of the start and the samples. If those are independent with
 * variance s^2, its variance is s^2 times the sum of their squared weights. */
#ifndef MCSA_SA_RUNNING_MEAN_H
#define MCSA_SA_RUNNING_MEAN_H

#include "sa/mean.h"
#include "stats/moments.h"

MCSA_BEGIN_DECLS

typedef struct {
    mcsa_steps steps;
    double estimate, start_weight, squared_weights;
    mcsa_moments samples;
} mcsa_running_mean;

static inline mcsa_running_mean mcsa_running_mean_from(double start, mcsa_steps steps)
{
    mcsa_running_mean mean = {steps, start, 1, 0, {0, 0, 0}};
    return mean;
}

/* Takes up to MCSA_BLOCK samples. If `path` is not NULL, it receives the estimate after each. */
mcsa_status mcsa_running_mean_add(mcsa_running_mean *mean, size_t count, const double *x,
                                  double *path);

double mcsa_running_mean_error(const mcsa_running_mean *mean);

/* Fills in steps, and fails at the first that is negative or not finite. */
mcsa_status mcsa_fill_valid_steps(mcsa_steps steps, uint64_t first_k, size_t count, double *alpha);

MCSA_END_DECLS

#endif
