#include <float.h>
#include <math.h>

#include "base/elementary.h"
#include "tests/support/testing.h"

enum { COUNT = 1003 };

static void assert_within_ulps(double actual, long double exact, double ulps)
{
    double spacing = ldexp(DBL_EPSILON, ilogb((double)exact));
    assert_close((double)(actual - exact), 0, ulps * spacing);
}

TEST(sine_and_cosine_are_within_three_and_a_half_units_in_the_last_place)
{
    mcsa_stream *cases = test_stream(arena, "angles");
    for (int power = -30; power < 40; power++) {
        double x[COUNT], sine[COUNT], cosine[COUNT];
        for (size_t i = 0; i < COUNT; i++) {
            x[i] = ldexp(3 * mcsa_next_uniform(cases) - 1.5, power);
            /* The hardest arguments are those next to a zero. */
            if (i % 4 == 0 && power > 0)
                x[i] = ceil(fabs(x[i])) * M_PI_2;
        }
        mcsa_apply_all(MCSA_SIN, COUNT, x, sine);
        mcsa_apply_all(MCSA_COS, COUNT, x, cosine);
        for (size_t i = 0; i < COUNT; i++) {
            assert_within_ulps(sine[i], sinl(x[i]), 3.5);
            assert_within_ulps(cosine[i], cosl(x[i]), 3.5);
        }
    }
    assert_true(isnan(mcsa_apply(MCSA_SIN, INFINITY)) && isnan(mcsa_apply(MCSA_COS, NAN)));
    assert_close(mcsa_apply(MCSA_COS, 0), 1, 0);
}

static void assert_same_bits(double in_block, double alone)
{
    if (in_block == alone || (isnan(in_block) && isnan(alone)))
        return;
#ifdef MCSA_NO_CINZ
    /* Without that promise, each is still within 3.5 units of the truth. */
    assert_within_ulps(in_block, alone, 7);
#else
    fail_msg("%a in a block, and %a alone", in_block, alone);
#endif
}

TEST(a_value_has_the_same_bits_alone_as_in_a_block)
{
    mcsa_stream *cases = test_stream(arena, "blocks");
    double x[COUNT], y[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        x[i] = ldexp(mcsa_next_uniform(cases), (int)mcsa_next_index(cases, 24) - 3);
    for (mcsa_function f = MCSA_SIN; f <= MCSA_TANH; f++) {
        memcpy(y, x, sizeof x);
        mcsa_apply_all(f, COUNT, y, y);
        for (size_t i = 0; i < COUNT; i++)
            assert_same_bits(y[i], mcsa_apply(f, x[i]));
    }
    mcsa_pow_all(COUNT - 1, x, x + 1, y);
    for (size_t i = 0; i + 1 < COUNT; i++)
        assert_same_bits(y[i], mcsa_pow(x[i], x[i + 1]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(sine_and_cosine_are_within_three_and_a_half_units_in_the_last_place),
        UNIT(a_value_has_the_same_bits_alone_as_in_a_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
