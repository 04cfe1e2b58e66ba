#include "proofs_checks/support/mdp/experiments.h"

#include <gsl/gsl_fit.h>
#include <inttypes.h>
#include <math.h>

#include "stats/tails.h"

enum { SIZES = 3, REPEATS_TO_TELL_A_FLAT_LINE = 200 };
static const uint64_t EPISODES[SIZES] = {1, 8, 64}, ONE_EPISODE[SIZES] = {1, 1, 1};

static double fitted_slope(mcsa_check *check, q_estimate estimate, const uint64_t *distinct,
                           uint64_t repeats)
{
    double log_n[SIZES], log_error[SIZES], intercept, slope, unused[4];
    double centre = exact_moments(check, estimate).mean;
    mdp_case apart = *estimate.c;
    estimate.c = &apart;
    for (size_t i = 0; i < SIZES; i++) {
        apart.name = mcsa_format(mcsa_check_arena(check), "batch %zu", i);
        estimate.episodes = distinct[i];
        log_n[i] = log((double)EPISODES[i]);
        log_error[i] = log(replicate(check, estimate, repeats, centre).squared_errors.mean) / 2;
    }
    gsl_fit_linear(log_n, 1, log_error, 1, SIZES, &intercept, &slope, unused, unused + 1,
                   unused + 2, unused + 3);
    return slope;
}

/* The least-squares line through three evenly spaced points has the slope of the outer two, so the
 * slope's error is ln F / span, where F is a ratio of two chi-squares with R degrees each. For even
 * R, P(F <= x) = P(Binomial(R - 1, x / (1 + x)) >= R / 2). */
static double slope_span(void)
{
    return 2 * log((double)EPISODES[SIZES - 1] / (double)EPISODES[0]);
}

static double slope_error_exceeded(double chance, uint64_t repeats)
{
    double p = mcsa_binomial_rate(chance, repeats / 2, repeats - 1);
    return log((1 - p) / p) / slope_span();
}

static mcsa_evidence judge_slope(mcsa_check *check, q_estimate estimate, const uint64_t *distinct,
                                 double claimed, double needed)
{
    uint64_t repeats = 2 * mcsa_samples(check, needed / 2);
    double slope = fitted_slope(check, estimate, distinct, repeats);
    double f = exp((slope - claimed) * slope_span());
    double below = mcsa_binomial_tails(repeats / 2, repeats - 1, f / (1 + f)).at_least;
    double above = mcsa_binomial_tails(repeats / 2, repeats - 1, 1 / (1 + f)).at_least;
    double critical = slope_error_exceeded(MCSA_LEVEL / 2, repeats);
    double margin = slope_error_exceeded((1 - MCSA_COVERAGE) / 2, repeats);
    mcsa_evidence evidence = {
        .label = "slope of log error against log N",
        .statistic = MCSA_OTHER,
        .observed = slope,
        .expected = claimed,
        .samples = repeats,
        .p_value = mcsa_two_sided((mcsa_tails){below, above}),
        .departure = fabs(slope - claimed),
        .detects = critical + slope_error_exceeded(1 - MCSA_POWER, repeats),
        .surely_detects = critical + slope_error_exceeded(MCSA_LEVEL, repeats),
        .exact_null = true,
        .below = below,
        .at_most = below,
        .has_interval = true,
        .low = slope - margin,
        .high = slope + margin,
    };
    evidence.rejected = !(evidence.p_value > MCSA_LEVEL);
    mcsa_record(check, evidence);
    return evidence;
}

mcsa_evidence test_error_slope(mcsa_check *check, q_estimate estimate, double claimed,
                               double repeats)
{
    return judge_slope(check, estimate, EPISODES, claimed, repeats);
}

void reject_error_slope_of_one_episode(mcsa_check *check, q_estimate estimate, double claimed)
{
    mcsa_departs(check, MCSA_OTHER, fabs(claimed));
    judge_slope(check, estimate, ONE_EPISODE, claimed, REPEATS_TO_TELL_A_FLAT_LINE);
}

static const double SQUARED_ERROR_RESOLUTION = 0.1, MOST_REACH_IN_SDS = 500;

/* For returns G within `reach` of their mean, E(G - q)^4 <= reach^2 s^2. That bounds the variance
 * of an average's squared error, which is E(G - q)^4 / N^3 + (2N - 3) s^4 / N^3. The bound is
 * raised where the returns are so skewed that the test would be slow. */
static mcsa_bounded_law squared_error_law(double s2, double reach, double n)
{
    double top = reach * reach, variance = (top * s2 + (2 * n - 3) * s2 * s2) / pow(n, 3);
    return (mcsa_bounded_law){s2 / n, fmax(variance, pow(top / MOST_REACH_IN_SDS, 2)), top};
}

void test_squared_error(mcsa_check *check, q_estimate estimate)
{
    normal_law exact = exact_moments(check, estimate);
    double n = (double)estimate.episodes, reach = return_reach(estimate.c->mdp, estimate.horizon);
    mcsa_bounded_law law = squared_error_law(n * exact.variance, reach, n);
    uint64_t repeats = mcsa_samples_for_bounded_means(check, SQUARED_ERROR_RESOLUTION,
                                                      law.reach / sqrt(law.variance), 1);
    mcsa_moments seen = replicate(check, estimate, repeats, exact.mean).squared_errors;
    const char *what = mcsa_format(mcsa_check_arena(check), "mean squared error at N = %" PRIu64,
                                   estimate.episodes);
    mcsa_test_bounded_means(check, on_case(check, estimate.c, what), 1, &seen, &law);
}
