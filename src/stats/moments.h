/* Count, mean and spread of a sample, in a form that merges (Chan, Golub and LeVeque). */
#ifndef MCSA_STATS_MOMENTS_H
#define MCSA_STATS_MOMENTS_H

#include "base/api.h"

MCSA_BEGIN_DECLS

typedef struct {
    uint64_t count;
    double mean;
    double squares; /* the sum of squared deviations from the mean */
} mcsa_moments;

/* The sum in a fixed order, the same at every vector width. */
double mcsa_sum(size_t count, const double *x);

mcsa_moments mcsa_moments_of(size_t count, const double *x);
void mcsa_moments_merge(mcsa_moments *into, mcsa_moments more);

/* With divisor n - 1; NaN for fewer than two values. */
double mcsa_variance(mcsa_moments sample);
double mcsa_standard_error(mcsa_moments sample);

/* The average of (x - centre)^2. */
double mcsa_mean_square_about(mcsa_moments sample, double centre);

MCSA_END_DECLS

#endif
