/* Tail probabilities, accurate far into the tail and for samples of any size that we use.
 *
 * GSL's binomial and chi-square functions fail silently past about a million, so these two add up
 * their terms directly, from the point asked for outwards. */
#ifndef MCSA_STATS_TAILS_H
#define MCSA_STATS_TAILS_H

#include "base/api.h"

MCSA_BEGIN_DECLS

/* P(X <= x) and P(X >= x). The smaller one has full relative accuracy. */
typedef struct {
    double at_most, at_least;
} mcsa_tails;

mcsa_tails mcsa_normal_tails(double z);
mcsa_tails mcsa_binomial_tails(uint64_t successes, uint64_t trials, double p);
mcsa_tails mcsa_chi_square_tails(double x, uint64_t degrees);

/* The points with the given probability above them. */
double mcsa_normal_point(double above);
double mcsa_chi_square_point(double above, uint64_t degrees);

/* The p at which P(X >= successes) is `above`: an end of Clopper and Pearson's interval. */
double mcsa_binomial_rate(double above, uint64_t successes, uint64_t trials);

/* Twice the smaller tail, at most 1; 0 for NaN, so that NaN is always rejected. */
double mcsa_two_sided(mcsa_tails tails);

MCSA_END_DECLS

#endif
