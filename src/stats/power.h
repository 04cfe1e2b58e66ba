/* What a two-sided test at a given level can detect with n observations, missing it with
 * probability at most `miss`; and the n that a given departure needs. */
#ifndef MCSA_STATS_POWER_H
#define MCSA_STATS_POWER_H

#include "base/api.h"

MCSA_BEGIN_DECLS

/* A difference of rates, at the worst rate, 1/2. For a miss near 0.1, where the unit tests compare
 * it with the exact binomial power. */
double mcsa_rate_detected(double n, double level, double miss);
double mcsa_samples_to_detect_rate(double departure, double level, double miss);

/* The same by Hoeffding's inequality, which holds however small the miss. */
double mcsa_rate_surely_detected(double n, double level, double miss);

/* A shift of a normal mean, in standard deviations. Exact. */
double mcsa_mean_detected(double n, double level, double miss);

/* A ratio of normal variances, less 1, in whichever direction is harder. Exact. */
double mcsa_variance_detected(uint64_t n, double level, double miss);
double mcsa_samples_to_detect_variance(double departure, double level, double miss);

/* Bernstein: P(|mean of n - its expectation| >= shift) for observations within `reach` of that
 * expectation, both in standard deviations. */
double mcsa_bernstein_bound(double n, double shift, double reach);
double mcsa_bounded_detected(double n, double reach, double level, double miss);
double mcsa_samples_to_detect_bounded(double departure, double reach, double level, double miss);

MCSA_END_DECLS

#endif
