#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "random/law.h"
#include "stats/moments.h"
#include "tests/support/testing.h"

TEST(merged_pieces_match_the_whole_even_far_from_zero)
{
    enum { MOST = 700 };
    mcsa_stream *cases = test_stream(arena, "pieces");
    for (int trial = 0; trial < 200; trial++) {
        double x[MOST], centre = pow(10, trial % 9);
        size_t count = 2 + mcsa_next_index(cases, MOST - 1), cut = mcsa_next_index(cases, count);
        mcsa_draw(cases, mcsa_normal(centre, 1), count, x);
        mcsa_moments merged = mcsa_moments_of(cut, x);
        mcsa_moments_merge(&merged, mcsa_moments_of(count - cut, x + cut));
        double rounding = 64 * 0x1p-52 * (centre + 10);
        assert_int_equal(merged.count, count);
        assert_close(merged.mean, gsl_stats_mean(x, 1, count), rounding);
        assert_close(mcsa_variance(merged), gsl_stats_variance(x, 1, count), rounding);
    }
}

TEST(a_constant_has_no_spread_and_one_value_has_no_variance)
{
    assert_close(mcsa_variance(mcsa_moments_of(3, (double[]){0.1, 0.1, 0.1})), 0, 0);
    assert_true(isnan(mcsa_variance(mcsa_moments_of(1, (double[]){0.1}))));
}

TEST(an_empty_sample_changes_nothing_even_if_its_mean_is_undefined)
{
    mcsa_moments sample = mcsa_moments_of(2, (double[]){1, 7});
    mcsa_moments_merge(&sample, (mcsa_moments){.mean = NAN});
    assert_close(mcsa_standard_error(sample), 3, 0);
    assert_close(mcsa_mean_square_about(sample, 1), 18, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(merged_pieces_match_the_whole_even_far_from_zero),
        UNIT(a_constant_has_no_spread_and_one_value_has_no_variance),
        UNIT(an_empty_sample_changes_nothing_even_if_its_mean_is_undefined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
