/* Funnels, and the chances of leaving them, against closed forms. */
#include <math.h>

#include "proofs_checks/support/sa/oracles.h"
#include "tests/support/testing.h"

enum { DEPTH = 1000000 };

/* sqrt(2 ln(2 DEPTH / 1e-12)) */
static const double Z = 9.180379;

static funnel running_mean_funnel(mcsa_arena *arena)
{
    mcsa_steps harmonic = mcsa_harmonic_steps();
    return sub_gaussian_funnel(arena, (envelope){4, 1, 1, harmonic, .kick = harmonic}, NULL, DEPTH);
}

TEST(segments_cover_every_step_and_end_at_each_decade)
{
    funnel walls = running_mean_funnel(arena);
    uint64_t k = 1, decade_end = 10;
    for (size_t i = 0; i < walls.count; i++) {
        assert_int_equal(walls.segments[i].first_k, k);
        assert_int_equal(isinf(walls.segments[i].radius) != 0, k < FUNNEL_OPENS);
        k = walls.segments[i].last_k;
        assert_true(k <= decade_end);
        decade_end *= k == decade_end ? 10 : 1;
    }
    assert_int_equal(k, DEPTH);
}

/* The running mean w[k+1] has sd 1/sqrt(k). */
TEST(the_running_means_funnel_is_valid_and_tight)
{
    funnel walls = running_mean_funnel(arena);
    for (const segment *steps = walls.segments; steps < walls.segments + walls.count; steps++)
        if (steps->first_k >= FUNNEL_OPENS)
            assert_close(steps->radius * sqrt((double)steps->first_k), Z, 1e-5);
}

/* With slope c at the root, the variance tends to 1/((2c - 1) k). */
TEST(a_curves_funnel_narrows_to_its_slope_at_the_root)
{
    envelope known = family_envelope(4, mcsa_harmonic_steps());
    for (const curve *g = curve_family; g < curve_family + CURVES; g++) {
        funnel walls = sub_gaussian_funnel(arena, known, g, DEPTH);
        double sd = 1 / sqrt((2 * curve_slope(g, 0) - 1) * DEPTH);
        assert_close(widest_radius(&walls, DEPTH, DEPTH) / (Z * sd), 1.005, 0.005);
        for (const segment *steps = walls.segments + 1; steps < walls.segments + walls.count;
             steps++)
            for (int i = -10; i <= 10; i++) {
                double chord = curve_chord(g, fmin(steps[-1].radius, 20) * i / 10);
                assert_true(chord >= steps->c1 - 1e-12 && chord <= steps->c2 + 1e-12);
            }
    }
}

/* The mean square is 1/n at n, and as much again is still to come. */
TEST(villes_funnel_narrows_once_in_each_decade)
{
    mcsa_steps harmonic = mcsa_harmonic_steps();
    funnel walls =
        finite_variance_funnel(arena, (envelope){4, 1, 1, harmonic, .kick = harmonic}, DEPTH);
    for (uint64_t n = FUNNEL_OPENS; n < DEPTH; n *= 10) {
        double radius = sqrt(2 / (double)n / walls.chance);
        assert_close(widest_radius(&walls, n + 1, 10 * n), radius, 1e-9);
        assert_close(widest_radius(&walls, 10 * n, 10 * n), radius, 1e-9);
    }
}

/* The bias is in all but the first n - 1 of the DEPTH - 1 samples. */
TEST(a_late_bias_moves_the_running_mean_by_its_share)
{
    const double samples = DEPTH - 1;
    funnel walls = running_mean_funnel(arena);
    drift effect = drift_through(&walls, LATE_BIAS_BEGINS);
    double radius = widest_radius(&walls, DEPTH, DEPTH);
    assert_close(effect.gain, 1 - (LATE_BIAS_BEGINS - 1) / samples, 1e-9);
    assert_close(effect.variance * samples, 1, 1e-3);
    assert_close(effect.room, radius + 1e-4, 1e-5);
    assert_close(chance_drifting_out(effect, radius), 0, 0);
    double bias = (effect.room + 2 * sqrt(effect.variance)) / effect.gain;
    assert_close(chance_drifting_out(effect, -bias), 1 - exp(-2), 1e-9);
    assert_close(bias_that_drifts_out(effect, 1 - exp(-2)), bias, 1e-12);
}

TEST(only_other_steps_spread_out_of_the_funnel)
{
    funnel walls = running_mean_funnel(arena);
    mcsa_steps harmonic = mcsa_harmonic_steps();
    assert_true(chance_spreading_out(&walls, (floored_steps){harmonic, 0}) <= walls.chance);
    assert_true(chance_spreading_out(&walls, (floored_steps){harmonic, 2e-6}) < 1e-9);
    assert_true(chance_spreading_out(&walls, (floored_steps){harmonic, STEP_FLOOR}) > 0.99);
    normal_law frozen = error_law(0, SUMMABLE_STEPS, SUMMABLE_STEPS, DEPTH);
    mcsa_tube last = {.radius = widest_radius(&walls, DEPTH, DEPTH)};
    assert_close(chance_spreading_out(&walls, (floored_steps){SUMMABLE_STEPS, 0}),
                 chance_outside(frozen, last), 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(segments_cover_every_step_and_end_at_each_decade),
        UNIT(the_running_means_funnel_is_valid_and_tight),
        UNIT(a_curves_funnel_narrows_to_its_slope_at_the_root),
        UNIT(villes_funnel_narrows_once_in_each_decade),
        UNIT(a_late_bias_moves_the_running_mean_by_its_share),
        UNIT(only_other_steps_spread_out_of_the_funnel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
