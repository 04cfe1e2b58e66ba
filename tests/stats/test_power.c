#include <math.h>

#include "stats/power.h"
#include "stats/tails.h"
#include "tests/support/testing.h"

static const double LEVEL = 1e-9;

/* The exact chance that a count at the rate `truth` is not rejected as too high for `claimed`. */
static double exact_miss(uint64_t n, double claimed, double truth)
{
    uint64_t accepted = (uint64_t)((double)n * claimed), rejected = n + 1;
    while (accepted + 1 < rejected) {
        uint64_t count = (accepted + rejected) / 2;
        bool passes = mcsa_binomial_tails(count, n, claimed).at_least > LEVEL / 2;
        *(passes ? &accepted : &rejected) = count;
    }
    return mcsa_binomial_tails(accepted, n, truth).at_most;
}

TEST(a_stated_rate_is_detected_at_every_claimed_rate_and_not_with_power_to_spare)
{
    for (uint64_t n = 60; n < 1000000; n = n * 3 / 2) {
        double stated = mcsa_rate_detected((double)n, LEVEL, 0.1);
        double sure = mcsa_rate_surely_detected((double)n, LEVEL, LEVEL);
        for (int percent = 0; percent < 100; percent++) {
            double p = percent / 100.0;
            assert_true(p + stated > 1 || exact_miss(n, p, p + stated) <= 0.1);
            assert_true(p + sure > 1 || exact_miss(n, p, p + sure) <= LEVEL);
        }
        assert_true(n < 1000 || exact_miss(n, 0.5, 0.5 + 0.9 * stated) > 0.1);
    }
}

TEST(a_sample_size_is_enough_for_its_departure_and_nearly_the_least_that_is)
{
    mcsa_stream *cases = test_stream(arena, "departures");
    for (int trial = 0; trial < 20; trial++) {
        double departure = 0.02 + 0.2 * mcsa_next_uniform(cases), reach = 1 + trial;
        double n = mcsa_samples_to_detect_rate(departure, LEVEL, 0.1);
        assert_close(mcsa_rate_detected(n, LEVEL, 0.1), departure, 1e-12);
        n = mcsa_samples_to_detect_bounded(departure, reach, LEVEL, 0.1);
        assert_close(mcsa_bounded_detected(n, reach, LEVEL, 0.1), departure, 1e-12);
        assert_true(mcsa_bernstein_bound(n, departure, reach) <= LEVEL);
        n = mcsa_samples_to_detect_variance(departure, LEVEL, 0.1);
        assert_true(mcsa_variance_detected((uint64_t)n, LEVEL, 0.1) <= departure);
        assert_true(mcsa_variance_detected((uint64_t)(0.9 * n), LEVEL, 0.1) > departure);
    }
}

TEST(a_stated_ratio_of_variances_is_just_detected_in_the_harder_direction)
{
    const double levels[] = {1e-9, 0.1}, misses[] = {0.1, 1e-9};
    for (size_t i = 0; i < 2; i++)
        for (uint64_t n = 3; n < 10000; n *= 5) {
            double ratio = 1 + mcsa_variance_detected(n, levels[i], misses[i]);
            double high = mcsa_chi_square_point(levels[i] / 2, n),
                   low = mcsa_chi_square_point(1 - levels[i] / 2, n);
            double miss = fmax(mcsa_chi_square_tails(high / ratio, n).at_most,
                               mcsa_chi_square_tails(low * ratio, n).at_least);
            assert_close(miss, misses[i], 1e-5 * misses[i]);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_stated_rate_is_detected_at_every_claimed_rate_and_not_with_power_to_spare),
        UNIT(a_sample_size_is_enough_for_its_departure_and_nearly_the_least_that_is),
        UNIT(a_stated_ratio_of_variances_is_just_detected_in_the_harder_direction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
