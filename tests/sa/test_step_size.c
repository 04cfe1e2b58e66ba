#include <float.h>
#include <math.h>

#include "sa/step_size.h"
#include "tests/support/testing.h"

TEST(the_named_rules_count_from_one)
{
    for (uint64_t k = 1; k <= 1000; k++) {
        assert_close(mcsa_step_at(mcsa_harmonic_steps(), k), 1 / (double)k, 0);
        assert_close(mcsa_step_at(mcsa_constant_steps(0.3), k), 0.3, 0);
    }
}

/* The powers 0, 1/2, 1 and 2 have shortcuts of their own. */
TEST(any_power_rule_matches_its_formula)
{
    static const double shortcuts[] = {0, 0.5, 1, 2};
    mcsa_stream *random = test_stream(arena, "rules");
    double alpha[700];
    for (size_t trial = 0; trial < 100; trial++) {
        double power = trial % 2 ? shortcuts[trial / 2 % 4] : 2 * mcsa_next_uniform(random);
        double scale = 10 * mcsa_next_uniform(random), offset = 100 * mcsa_next_uniform(random);
        uint64_t first = 1 + mcsa_next_index(random, (size_t)1 << (trial % 40));
        size_t count = 1 + mcsa_next_index(random, MCSA_COUNT(alpha));
        mcsa_steps steps = mcsa_power_steps(scale, offset, power);
        mcsa_fill_steps(steps, first, count, alpha);
        for (size_t i = 0; i < count; i++) {
            double expected = scale / pow((double)(first + i) + offset, power);
            assert_close(alpha[i], expected, 4 * DBL_EPSILON * expected);
            assert_close(alpha[i], mcsa_step_at(steps, first + i), 0);
        }
    }
}

static void multiples(const void *unit, uint64_t first_k, size_t count, double *alpha)
{
    assert_true(count >= 1 && count <= MCSA_BLOCK);
    for (size_t i = 0; i < count; i++)
        alpha[i] = *(const double *)unit * (double)(first_k + i);
}

TEST(a_rule_of_ones_own_is_asked_a_block_at_a_time)
{
    const double unit = 0.5;
    double alpha[601] = {0};
    mcsa_fill_steps((mcsa_steps){.fill = multiples, .context = &unit}, 7, 600, alpha);
    for (size_t i = 0; i < 600; i++)
        assert_close(alpha[i], unit * (double)(7 + i), 0);
    assert_close(alpha[600], 0, 0);
}

TEST(square_roots_and_squares_are_exactly_rounded)
{
    for (uint64_t k = 1; k < 3000; k++) {
        double x = (double)k + 0.1;
        assert_close(mcsa_step_at(mcsa_power_steps(1, 0.1, 0.5), k), 1 / sqrt(x), 0);
        assert_close(mcsa_step_at(mcsa_power_steps(1, 0.1, 2), k), 1 / (x * x), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(the_named_rules_count_from_one),
        UNIT(any_power_rule_matches_its_formula),
        UNIT(a_rule_of_ones_own_is_asked_a_block_at_a_time),
        UNIT(square_roots_and_squares_are_exactly_rounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
