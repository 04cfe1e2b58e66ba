/* Judging what is random. Every test has an exact null law or a finite-sample bound: none relies
 * on a normal approximation at the level MCSA_LEVEL.
 *
 * A check first says what departure it must detect, and gets its sample size in return. A test of
 * several cells shares one level among them (Bonferroni) and records the worst. */
#ifndef MCSA_CHECK_STATISTICAL_H
#define MCSA_CHECK_STATISTICAL_H

#include "check/check.h"
#include "stats/moments.h"

MCSA_BEGIN_DECLS

/* What a check detects when its oracle is exact and its paths are short. */
#define MCSA_FINE_RATE 0.01
#define MCSA_FINE_MEAN 0.01
#define MCSA_FINE_VARIANCE 0.03

/* Counts of independent events are binomial. */
uint64_t mcsa_samples_for_rates(mcsa_check *check, double departure, size_t cells);
void mcsa_test_rate(mcsa_check *check, const char *label, uint64_t count, uint64_t trials,
                    mcsa_relation relation, double expected);
void mcsa_test_rates(mcsa_check *check, const char *label, size_t cells, const uint64_t *counts,
                     uint64_t trials, const double *expected);

/* For observations that are exactly normal under the claim. The variance is taken about the
 * claimed mean, so that it is exactly chi-square. */
uint64_t mcsa_samples_for_mean(mcsa_check *check, double departure);
uint64_t mcsa_samples_for_variance(mcsa_check *check, double departure);
void mcsa_test_normal_mean(mcsa_check *check, const char *label, mcsa_moments sample, double mean,
                           double variance);
void mcsa_test_normal_variance(mcsa_check *check, const char *label, mcsa_moments sample,
                               double mean, double variance);

/* Bernstein's inequality, for observations of any law with at most this variance that stay within
 * `reach` of their mean. Sizing takes reach / sd. The variance must be positive. */
typedef struct {
    double mean, variance, reach;
} mcsa_bounded_law;

uint64_t mcsa_samples_for_bounded_means(mcsa_check *check, double departure, double reach_in_sds,
                                        size_t cells);
void mcsa_test_bounded_means(mcsa_check *check, const char *label, size_t cells,
                             const mcsa_moments *samples, const mcsa_bounded_law *laws);

/* rare_events.c: Judging an event that the claim makes rare, on few trials. A long path is costly,
 * but a wrong limit moves nearly every one, so a handful can be enough. The null law and the power
 * are both exactly binomial. */

/* The claim is that each of the independent trials has the event with at most this chance. */
void mcsa_test_rare_event(mcsa_check *check, const char *label, uint64_t count, uint64_t trials,
                          double chance);

/* The least true chance at which that test misses with probability at most `miss`; 1 if no count
 * is enough to reject. */
double mcsa_rare_event_detected(uint64_t trials, double chance, double miss);

MCSA_END_DECLS

#endif
