/* The checks assume that each curve and noise is what its header says. */
#include <float.h>
#include <math.h>

#include "proofs_checks/support/sa/processes.h"
#include "tests/support/testing.h"

/* A central difference is off by h^2/6 times a third derivative, which here is at most 6 + e^d. */
static void assert_slope_is_derivative(const curve *g, double d)
{
    const double h = 1e-4, third = 6 + exp(d + h);
    double above = curve_value(g, d + h), below = curve_value(g, d - h);
    assert_close((above - below) / (2 * h), curve_slope(g, d),
                 h * h * third / 6 + 16 * DBL_EPSILON * (1 + fabs(above)) / h);
}

TEST(every_curve_has_its_root_and_its_stated_slope)
{
    const curve curves[] = {curve_family[WAVY],
                            curve_family[S_SHAPED],
                            curve_family[LOPSIDED],
                            dead_zone,
                            tanh_curve,
                            steep_curve,
                            cubic_curve,
                            exponential_curve,
                            straight_line(-2)};
    for (const curve *g = curves; g < curves + MCSA_COUNT(curves); g++) {
        assert_close(curve_value(g, 0), 0, 0);
        assert_close(curve_chord(g, 0), curve_slope(g, 0), 0);
        for (int i = -60; i < 60; i++)
            assert_slope_is_derivative(g, (i + 0.5) / 4);
    }
}

TEST(the_family_meets_condition_one)
{
    mcsa_stream *random = test_stream(arena, "slopes");
    for (int trial = 0; trial < 3000; trial++) {
        double d = mcsa_next(random, mcsa_law_of(MCSA_CAUCHY, 0, 1));
        double slope = curve_slope(&curve_family[trial % CURVES], d);
        assert_true(LEAST_SLOPE <= slope && slope <= MOST_SLOPE);
    }
}

TEST(a_curves_field_is_centred_on_the_root)
{
    double w[] = {ROOT, ROOT + 2, ROOT - 1}, g[3];
    mcsa_field field = curve_field(&steep_curve);
    field.evaluate(field.context, &(mcsa_paths){.count = 3, .dimension = 1, .w = w}, g);
    assert_memory_equal(g, ((double[]){0, 10, -2}), sizeof g);
}

TEST(the_family_of_noises_is_drawn_with_mean_0_and_variance_1)
{
    for (const noise_model *noise = noise_family; noise < noise_family + NOISES; noise++) {
        assert_close(mcsa_law_mean(noise->law), 0, 0);
        assert_close(mcsa_law_variance(noise->law), 1, 4 * DBL_EPSILON);
    }
}

static double eta_from(noise_model noise, double draw, double *memory)
{
    double eta;
    mcsa_paths paths = {.k = 16, .count = 1, .dimension = 1, .alpha = 0.25, .noise = &draw};
    paths.memory = memory;
    noise.eta.evaluate(noise.eta.context, &paths, &eta);
    return eta;
}

TEST(spikes_have_mean_0_and_variance_1)
{
    const int cells = 1024;
    double sum = 0, squares = 0;
    for (int i = 0; i < cells; i++) {
        double eta = eta_from(spike_noise, (2.0 * i + 1) / cells - 1, NULL);
        sum += eta;
        squares += eta * eta;
        assert_true(eta == 0 || fabs(eta) == 4);
    }
    assert_close(sum, 0, 0);
    assert_close(squares, cells, 0);
}

TEST(other_noises_scale_the_draw_by_what_is_already_known)
{
    double last = 0;
    assert_close(eta_from(noise_family[HISTORY_DEPENDENT], 3, &last), 3, 0);
    assert_close(eta_from(noise_family[HISTORY_DEPENDENT], -1, &last), 0.5, 0);
    assert_close(eta_from(noise_family[HISTORY_DEPENDENT], -1, &last), -1, 0);
    assert_close(eta_from(growing_noise, 3, NULL), 12, 0);
    assert_close(eta_from(slowly_growing_noise, 3, NULL), 6, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(every_curve_has_its_root_and_its_stated_slope),
        UNIT(the_family_meets_condition_one),
        UNIT(a_curves_field_is_centred_on_the_root),
        UNIT(the_family_of_noises_is_drawn_with_mean_0_and_variance_1),
        UNIT(spikes_have_mean_0_and_variance_1),
        UNIT(other_noises_scale_the_draw_by_what_is_already_known),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
