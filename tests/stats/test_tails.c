#include <math.h>

#include "stats/tails.h"
#include "tests/support/testing.h"

/* The leading term comes from log-gammas near n log n, whose rounding limits its accuracy. */
static void assert_tails(mcsa_tails tails, double n, double at_most, double at_least)
{
    double relative = 1e-11 + 4 * 0x1p-52 * n * log(n + 1);
    assert_close(tails.at_most, at_most, relative * at_most);
    assert_close(tails.at_least, at_least, relative * at_least);
}

/* The expected values in the next two tests are SciPy's. */
TEST(binomial_tails_hold_from_ten_trials_to_a_billion)
{
    static const struct {
        uint64_t successes, trials;
        double p, at_most, at_least;
    } cases[] = {
        {0, 10, 0.3, 0.0282475249, 1},
        {10, 10, 0.3, 1, 5.9049e-06},
        {409, 5000, 0.088209, 0.0566451384451, 0.948931868194},
        {560, 5000, 0.088209, 0.999999995407, 6.03598003306e-09},
        {3, 1000000000, 1e-08, 0.0103360498917, 0.997230604514},
        {950000, 1900000, 0.5, 0.500289423112, 0.500289423112},
        {2991300, 10000000, 0.3, 9.57602451088e-10, 0.999999999046},
        {500095000, 1000000000, 0.5, 0.999999999063, 9.37416906681e-10},
    };
    for (size_t i = 0; i < MCSA_COUNT(cases); i++)
        assert_tails(mcsa_binomial_tails(cases[i].successes, cases[i].trials, cases[i].p),
                     (double)cases[i].trials, cases[i].at_most, cases[i].at_least);
}

TEST(chi_square_tails_hold_from_one_degree_to_a_million)
{
    static const struct {
        double x;
        uint64_t degrees;
        double at_most, at_least;
    } cases[] = {
        {1e-06, 1, 0.000797884427822, 0.999202115572},
        {40, 1, 0.999999999746, 2.53962858947e-10},
        {3, 2, 0.776869839852, 0.223130160148},
        {70, 7, 0.999999999999, 1.47742949328e-12},
        {100878, 100000, 0.974945991417, 0.0250540085832},
        {97300, 100000, 5.60694032569e-10, 0.999999999439},
        {1e+06, 1000000, 0.500188063197, 0.499811936803},
        {1.0085e+06, 1000001, 0.999999998971, 1.02858653003e-09},
    };
    for (size_t i = 0; i < MCSA_COUNT(cases); i++)
        assert_tails(mcsa_chi_square_tails(cases[i].x, cases[i].degrees), (double)cases[i].degrees,
                     cases[i].at_most, cases[i].at_least);
}

TEST(points_invert_their_tails)
{
    mcsa_stream *cases = test_stream(arena, "points");
    for (int trial = 0; trial < 100; trial++) {
        double above = pow(10, -1 - 9 * mcsa_next_uniform(cases));
        uint64_t n = (uint64_t)pow(10, 6 * mcsa_next_uniform(cases));
        uint64_t count = 1 + mcsa_next_index(cases, n);
        double x = mcsa_chi_square_point(above, n), p = mcsa_binomial_rate(above, count, n);
        assert_close(mcsa_normal_tails(mcsa_normal_point(above)).at_least, above, 1e-9 * above);
        assert_close(mcsa_chi_square_tails(x, n).at_least, above, 1e-6 * above);
        assert_close(mcsa_binomial_tails(count, n, p).at_least, above,
                     1e-6 * above + (double)n * 0x1p-50);
    }
}

TEST(nonsense_gets_a_p_value_of_zero)
{
    assert_close(mcsa_two_sided(mcsa_normal_tails(NAN)), 0, 0);
    assert_close(mcsa_two_sided(mcsa_chi_square_tails(NAN, 5)), 0, 0);
    assert_close(mcsa_two_sided(mcsa_binomial_tails(1, 10, 1.5)), 0, 0);
    assert_close(mcsa_two_sided(mcsa_binomial_tails(1, 10, 0)), 0, 0);
}

TEST(the_ends_of_each_range_have_certain_or_undefined_tails)
{
    const mcsa_tails found[] = {mcsa_chi_square_tails(0, 3),  mcsa_chi_square_tails(INFINITY, 3),
                                mcsa_binomial_tails(0, 2, 0), mcsa_binomial_tails(1, 2, 0),
                                mcsa_binomial_tails(2, 2, 1), mcsa_binomial_tails(1, 2, 1)};
    const mcsa_tails certain[] = {{0, 1}, {1, 0}, {1, 1}, {1, 0}, {1, 1}, {0, 1}};
    assert_memory_equal(found, certain, sizeof found);
    const mcsa_tails undefined[] = {mcsa_binomial_tails(3, 2, 0.5), mcsa_binomial_tails(1, 2, 1.5),
                                    mcsa_binomial_tails(1, 2, -0.5), mcsa_chi_square_tails(1, 0),
                                    mcsa_chi_square_tails(-1, 2)};
    for (size_t i = 0; i < MCSA_COUNT(undefined); i++)
        assert_true(isnan(undefined[i].at_most) && isnan(undefined[i].at_least));
    assert_close(mcsa_binomial_rate(0.1, 0, 5), 0, 0);
    assert_close(mcsa_binomial_rate(0.1, 6, 5), 1, 0);
    assert_close(mcsa_binomial_rate(0.1, 0, 0), 0, 0);
    assert_close(mcsa_binomial_rate(0, 500, 1000), 0, 1e-15);
    assert_close(mcsa_chi_square_point(1, 100), 0, 1e-12);
    assert_close(mcsa_binomial_tails(0, 10, 1e-320).at_least, 1, 0);
    assert_close(mcsa_two_sided(mcsa_binomial_tails(1, 2, 0.5)), 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(binomial_tails_hold_from_ten_trials_to_a_billion),
        UNIT(chi_square_tails_hold_from_one_degree_to_a_million),
        UNIT(points_invert_their_tails),
        UNIT(nonsense_gets_a_p_value_of_zero),
        UNIT(the_ends_of_each_range_have_certain_or_undefined_tails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
