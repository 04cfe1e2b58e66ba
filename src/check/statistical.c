#include "check/statistical.h"

#include <math.h>

#include "stats/power.h"
#include "stats/tails.h"

static const double MISS = 1 - MCSA_POWER, OUTSIDE = (1 - MCSA_COVERAGE) / 2;

static double level_of_each(size_t cells)
{
    return MCSA_LEVEL / (double)cells;
}

static void record_test(mcsa_check *check, mcsa_evidence evidence)
{
    evidence.rejected = !(evidence.p_value > MCSA_LEVEL);
    mcsa_record(check, evidence);
}

uint64_t mcsa_samples_for_rates(mcsa_check *check, double departure, size_t cells)
{
    return mcsa_samples(check, mcsa_samples_to_detect_rate(departure, level_of_each(cells), MISS));
}

static mcsa_evidence rate_evidence(const char *label, uint64_t count, uint64_t trials,
                                   double expected, size_t cells)
{
    double observed = (double)count / (double)trials, level = level_of_each(cells);
    double p_value = mcsa_two_sided(mcsa_binomial_tails(count, trials, expected));
    return (mcsa_evidence){
        .label = label,
        .statistic = MCSA_RATE,
        .observed = observed,
        .expected = expected,
        .samples = trials,
        .p_value = fmin(1, p_value * (double)cells),
        .departure = fabs(observed - expected),
        .detects = mcsa_rate_detected((double)trials, level, MISS),
        .surely_detects = mcsa_rate_surely_detected((double)trials, level, MCSA_LEVEL),
    };
}

void mcsa_test_rate(mcsa_check *check, const char *label, uint64_t count, uint64_t trials,
                    mcsa_relation relation, double expected)
{
    if (relation == MCSA_AT_MOST ? expected >= 1 : relation == MCSA_AT_LEAST && expected <= 0)
        mcsa_abandon(check, mcsa_bad_input("the bound in '%s' cannot fail", label));
    mcsa_evidence evidence = rate_evidence(label, count, trials, expected, 1);
    mcsa_tails tails = mcsa_binomial_tails(count, trials, expected);
    evidence.relation = relation;
    if (relation == MCSA_EQUAL) {
        evidence.exact_null = evidence.has_interval = true;
        evidence.below = 1 - tails.at_least;
        evidence.at_most = tails.at_most;
        evidence.low = mcsa_binomial_rate(OUTSIDE, count, trials);
        evidence.high = mcsa_binomial_rate(1 - OUTSIDE, count + 1, trials);
    } else {
        bool upper = relation == MCSA_AT_MOST;
        evidence.p_value = upper ? tails.at_least : tails.at_most;
        evidence.departure = fmax(0, (upper ? 1 : -1) * (evidence.observed - expected));
    }
    record_test(check, evidence);
}

/* The least likely cell speaks for all, with the largest departure and the weakest power of any. */
static void keep_worst(mcsa_evidence *worst, mcsa_evidence cell, bool first)
{
    mcsa_evidence before = first ? cell : *worst;
    bool worse = cell.p_value < before.p_value ||
                 (cell.p_value == before.p_value && cell.departure > before.departure);
    *worst = worse ? cell : before;
    worst->departure = fmax(before.departure, cell.departure);
    worst->detects = fmax(before.detects, cell.detects);
    worst->surely_detects = fmax(before.surely_detects, cell.surely_detects);
}

void mcsa_test_rates(mcsa_check *check, const char *label, size_t cells, const uint64_t *counts,
                     uint64_t trials, const double *expected)
{
    mcsa_evidence worst = {.label = label};
    for (size_t i = 0; i < cells; i++)
        keep_worst(&worst, rate_evidence(label, counts[i], trials, expected[i], cells), i == 0);
    record_test(check, worst);
}

uint64_t mcsa_samples_for_mean(mcsa_check *check, double departure)
{
    return mcsa_samples(check, pow(mcsa_mean_detected(1, MCSA_LEVEL, MISS) / departure, 2));
}

uint64_t mcsa_samples_for_variance(mcsa_check *check, double departure)
{
    return mcsa_samples(check, mcsa_samples_to_detect_variance(departure, MCSA_LEVEL, MISS));
}

static void record_continuous(mcsa_check *check, mcsa_evidence evidence, mcsa_tails tails)
{
    evidence.p_value = mcsa_two_sided(tails);
    evidence.exact_null = evidence.has_interval = true;
    evidence.below = evidence.at_most = tails.at_most;
    record_test(check, evidence);
}

void mcsa_test_normal_mean(mcsa_check *check, const char *label, mcsa_moments sample, double mean,
                           double variance)
{
    double n = (double)sample.count, error = sqrt(variance / n);
    mcsa_evidence evidence = {
        .label = label,
        .statistic = MCSA_MEAN,
        .observed = sample.mean,
        .expected = mean,
        .samples = sample.count,
        .departure = fabs(sample.mean - mean) / sqrt(variance),
        .detects = mcsa_mean_detected(n, MCSA_LEVEL, MISS),
        .surely_detects = mcsa_mean_detected(n, MCSA_LEVEL, MCSA_LEVEL),
        .low = sample.mean - mcsa_normal_point(OUTSIDE) * error,
        .high = sample.mean + mcsa_normal_point(OUTSIDE) * error,
    };
    record_continuous(check, evidence, mcsa_normal_tails((sample.mean - mean) / error));
}

void mcsa_test_normal_variance(mcsa_check *check, const char *label, mcsa_moments sample,
                               double mean, double variance)
{
    double observed = mcsa_mean_square_about(sample, mean), n = (double)sample.count;
    mcsa_evidence evidence = {
        .label = label,
        .statistic = MCSA_VARIANCE,
        .observed = observed,
        .expected = variance,
        .samples = sample.count,
        .departure = fmax(observed / variance, variance / observed) - 1,
        .detects = mcsa_variance_detected(sample.count, MCSA_LEVEL, MISS),
        .surely_detects = mcsa_variance_detected(sample.count, MCSA_LEVEL, MCSA_LEVEL),
        .low = n * observed / mcsa_chi_square_point(OUTSIDE, sample.count),
        .high = n * observed / mcsa_chi_square_point(1 - OUTSIDE, sample.count),
    };
    record_continuous(check, evidence,
                      mcsa_chi_square_tails(n * observed / variance, sample.count));
}

uint64_t mcsa_samples_for_bounded_means(mcsa_check *check, double departure, double reach_in_sds,
                                        size_t cells)
{
    return mcsa_samples(
        check, mcsa_samples_to_detect_bounded(departure, reach_in_sds, level_of_each(cells), MISS));
}

void mcsa_test_bounded_means(mcsa_check *check, const char *label, size_t cells,
                             const mcsa_moments *samples, const mcsa_bounded_law *laws)
{
    mcsa_evidence worst = {.label = label};
    for (size_t i = 0; i < cells; i++) {
        double n = (double)samples[i].count, sd = sqrt(laws[i].variance);
        double shift = fabs(samples[i].mean - laws[i].mean) / sd, reach = laws[i].reach / sd;
        double p_value = (double)cells * mcsa_bernstein_bound(n, shift, reach);
        mcsa_evidence cell = {
            .label = label,
            .statistic = MCSA_MEAN,
            .observed = samples[i].mean,
            .expected = laws[i].mean,
            .samples = samples[i].count,
            .p_value = isnan(p_value) ? 0 : fmin(1, p_value),
            .departure = shift,
            .detects = mcsa_bounded_detected(n, reach, level_of_each(cells), MISS),
            .surely_detects = mcsa_bounded_detected(n, reach, level_of_each(cells), MCSA_LEVEL),
        };
        keep_worst(&worst, cell, i == 0);
    }
    record_test(check, worst);
}
