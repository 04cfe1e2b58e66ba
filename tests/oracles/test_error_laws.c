/* The moment recursion, against closed forms. Rounded figures are met to their last digit. */
#include <float.h>
#include <math.h>

#include "proofs_checks/support/sa/oracles.h"
#include "tests/support/testing.h"

TEST(harmonic_steps_give_the_law_of_an_average)
{
    for (uint64_t k = 1; k <= 100; k++) {
        normal_law law = estimate_law(99, mcsa_harmonic_steps(), k + 1);
        assert_close(law.mean, ROOT, 0);
        assert_close(law.variance, 1 / (double)k, 8 * DBL_EPSILON);
    }
}

TEST(a_constant_step_gives_a_geometric_series)
{
    mcsa_stream *random = test_stream(arena, "constant");
    for (int trial = 0; trial < 200; trial++) {
        double alpha = 0.05 + 1.9 * mcsa_next_uniform(random), beta = mcsa_next_uniform(random);
        size_t steps = mcsa_next_index(random, 100);
        double kept = pow(1 - alpha, (double)steps), limit = beta * beta / (alpha * (2 - alpha));
        double rounding = 8 * (double)(steps + 1) * DBL_EPSILON;
        normal_law law =
            error_law(3, mcsa_constant_steps(alpha), mcsa_constant_steps(beta), steps + 1);
        assert_close(law.mean, 3 * kept, 3 * rounding);
        assert_close(law.variance, limit * (1 - kept * kept), limit * rounding);
    }
}

TEST(summable_steps_freeze_the_law)
{
    const uint64_t late = 200000;
    normal_law erased = estimate_law(1, mcsa_power_steps(1, 0, 2), late);
    normal_law halved = estimate_law(1, mcsa_power_steps(1, 1, 2), late);
    assert_close(erased.mean, ROOT, 0);
    assert_close(erased.variance, 0.2899, 0.5e-4);
    assert_close(halved.mean, ROOT + 0.5, 1.0 / (double)late);
    assert_close(halved.variance, 0.03987, 0.5e-5);
}

TEST(slow_steps_and_growing_noise_leave_the_known_variances)
{
    mcsa_steps harmonic = mcsa_harmonic_steps(), slow = mcsa_power_steps(1, 0, 0.5);
    assert_close(estimate_law(0, slow, 10000).variance, 0.00504, 0.5e-5);
    assert_close(error_law(0, harmonic, slow, 1001).variance, 0.5005, 4000 * DBL_EPSILON);
    assert_close(error_law(0, harmonic, mcsa_power_steps(1, 0, 0.75), 1001).variance, 0.0211,
                 0.5e-4);

    normal_law shallow = error_law(1, mcsa_power_steps(0.1, 0, 1), harmonic, 100001);
    assert_close(shallow.mean * shallow.mean + shallow.variance, 0.286, 0.5e-3);
}

TEST(the_chance_outside_counts_both_sides_of_the_centre)
{
    const double centre = 7;
    assert_close(chance_outside((normal_law){0, 4}, (mcsa_tube){.radius = 2}), 0.3173, 0.5e-4);
    assert_close(chance_outside((normal_law){8, 1}, (mcsa_tube){.centre = &centre, .radius = 1}),
                 0.5 + 0.02275, 0.5e-5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(harmonic_steps_give_the_law_of_an_average),
        UNIT(a_constant_step_gives_a_geometric_series),
        UNIT(summable_steps_freeze_the_law),
        UNIT(slow_steps_and_growing_noise_leave_the_known_variances),
        UNIT(the_chance_outside_counts_both_sides_of_the_centre),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
