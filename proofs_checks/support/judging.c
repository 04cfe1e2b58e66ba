#include "proofs_checks/support/judging.h"

#include <math.h>

#include "stats/power.h"

/* A sample that finds half a departure with probability MCSA_POWER is sure to find all of it. */
static const double SURE_SHARE = 0.5;

/* What a test against a bound must detect. Bounds are loose, so more trials would add little. */
static const double COARSE_RATE = 0.1;

double test_chance(mcsa_check *check, event seen, chance_claim claimed)
{
    if (claimed.resolution == 0)
        claimed.resolution = claimed.relation == MCSA_EQUAL ? MCSA_FINE_RATE : COARSE_RATE;
    uint64_t count = 0, needed = mcsa_samples_for_rates(check, claimed.resolution, 1);
    uint64_t trials = seen.count(check, seen.plan, needed, &count);
    mcsa_test_rate(check, seen.label, count, trials, claimed.relation, claimed.chance);
    return (double)count / (double)trials;
}

double reject_chance(mcsa_check *check, event seen, chance_claim claimed, double actual)
{
    double departure = fabs(actual - claimed.chance), enough = SURE_SHARE * departure;
    bool on_wrong_side = actual > claimed.chance ? claimed.relation != MCSA_AT_LEAST
                                                 : claimed.relation != MCSA_AT_MOST;
    if (!(departure > 0 && on_wrong_side))
        mcsa_abandon(check, mcsa_bad_input("a chance of %g does not contradict the claimed %g",
                                           actual, claimed.chance));
    mcsa_departs(check, MCSA_RATE, departure);
    claimed.resolution =
        claimed.resolution > 0 ? fmax(enough, claimed.resolution) : fmin(enough, COARSE_RATE);
    return test_chance(check, seen, claimed);
}

double least_chance_rejected(mcsa_check *check, chance_claim claimed)
{
    double trials = (double)mcsa_samples_for_rates(check, claimed.resolution, 1);
    return fmin(1, claimed.chance + mcsa_rate_surely_detected(trials, MCSA_LEVEL, MCSA_LEVEL));
}

void test_chances(mcsa_check *check, event seen, values claimed, double resolution)
{
    uint64_t *counts = MCSA_ARRAY(check, uint64_t, seen.cells);
    uint64_t needed = mcsa_samples_for_rates(check, resolution, seen.cells);
    uint64_t trials = seen.count(check, seen.plan, needed, counts);
    mcsa_test_rates(check, seen.label, seen.cells, counts, trials, claimed.at);
}

void reject_chances(mcsa_check *check, event seen, values claimed, double departure)
{
    mcsa_departs(check, MCSA_RATE, departure);
    test_chances(check, seen, claimed, SURE_SHARE * departure);
}

static void judge_moments(mcsa_check *check, variable seen, normal_law law, uint64_t size)
{
    mcsa_moments sample = seen.sample(check, seen.plan, size);
    if (seen.mean_label)
        mcsa_test_normal_mean(check, seen.mean_label, sample, law.mean, law.variance);
    if (seen.variance_label)
        mcsa_test_normal_variance(check, seen.variance_label, sample, law.mean, law.variance);
}

void test_normal_law(mcsa_check *check, variable seen, normal_law claimed, double resolution)
{
    judge_moments(check, seen, claimed,
                  seen.mean_label ? mcsa_samples_for_mean(check, resolution)
                                  : mcsa_samples_for_variance(check, resolution));
}

/* A shift only adds to the mean square, so it cannot hide a wider law; it can hide a narrower one.
 * Half of a ratio is its square root. */
void reject_normal_law(mcsa_check *check, variable seen, normal_law claimed, normal_law actual,
                       double coarsest)
{
    const double rounding = 1e-9, plenty = 100;
    double shift = fabs(actual.mean - claimed.mean) / sqrt(claimed.variance);
    double ratio = actual.variance / claimed.variance;
    if (ratio <= 1 + rounding && shift > rounding) {
        mcsa_departs(check, MCSA_MEAN, shift);
        test_normal_law(check, seen, claimed, SURE_SHARE * fmin(shift, 1));
        return;
    }
    ratio = fmin(fmax(ratio, 1 / ratio), plenty);
    mcsa_departs(check, MCSA_VARIANCE, ratio - 1);
    judge_moments(check, seen, claimed,
                  mcsa_samples_for_variance(check, fmin(sqrt(ratio) - 1, coarsest)));
}

void note_limit_resolution(mcsa_check *check, double error)
{
    mcsa_note_number(check, "limit_resolution", error);
}

void open_nearest_limit(mcsa_check *check, double error)
{
    note_limit_resolution(check, error);
    mcsa_control(
        check, "nearest-limit",
        mcsa_format(mcsa_check_arena(check), "a small bias moves the limit by %.2g", error));
}

void *keep(mcsa_check *check, const void *value, size_t size)
{
    return memcpy(mcsa_check_alloc(check, 1, size), value, size);
}
