/* Orders of growth: how they compare, which have finite sums, and how they are written. */
#include "tests/algebra/expansions.h"

/* From the smallest, each written as the algebra should write it. An order that is beyond every
 * power of k has no exponent. */
static const struct {
    const char *text, *exponent;
} LADDER[] = {{"exp(-k^2)", NULL},
              {"exp(-k*log(k))", NULL},
              {"0.5^k", NULL},
              {"0.5^k*k^9", NULL},
              {"exp(-k^0.5)", NULL},
              {"exp(-log(k)^2)", NULL},
              {"1/k^2", "-2"},
              {"log(k)^-1.01/k", "-1"},
              {"1/k/log(k)/log(log(k))", "-1"},
              {"1/k", "-1"},
              {"k^-0.5", "-0.5"},
              {"exp(-log(k)^0.5)", "0"},
              {"1/log(log(log(k)))", "0"},
              {"1", "0"},
              {"log(log(log(k)))", "0"},
              {"log(k)^9", "0"},
              {"k^(1/3)", "1/3"},
              {"k*log(k)", "1"},
              {"2^k/k", NULL},
              {"exp(k*log(k))", NULL}};

static void has_its_place(void *context)
{
    example *e = context;
    mcsa_order a = order_of(e, LADDER[e->number].text), one = mcsa_order_one(e->algebra);
    assert_string_equal(mcsa_order_text(e->algebra->one, a), LADDER[e->number].text);
    mcsa_expr exponent = mcsa_order_exponent(a);
    assert_string_equal(exponent ? mcsa_text_of(exponent) : "none",
                        LADDER[e->number].exponent ? LADDER[e->number].exponent : "none");
    for (size_t i = 0; i < MCSA_COUNT(LADDER); i++) {
        mcsa_order b = order_of(e, LADDER[i].text), ratio = mcsa_order_over(a, b);
        int expected = (e->number > i) - (e->number < i);
        assert_int_equal(mcsa_order_compare(a, b), expected);
        assert_int_equal(mcsa_order_trend(ratio), expected);
        assert_int_equal(mcsa_order_compare(mcsa_order_times(ratio, b), a), 0);
        assert_ptr_equal(mcsa_larger_order(a, b), expected >= 0 ? a : b);
        mcsa_order little_o = mcsa_order_times(a, mcsa_order_vanishing(e->algebra));
        assert_int_equal(mcsa_order_compare(little_o, b), expected > 0 ? 1 : -1);
    }
    assert_int_equal(mcsa_order_compare(a, NULL), 1);
    assert_int_equal(mcsa_order_trend(NULL), -1);
    assert_string_equal(mcsa_order_text(e->algebra->one, mcsa_order_raised(a, e->algebra->zero)),
                        "1");
    assert_int_equal(mcsa_order_compare(mcsa_order_raised(one, e->names[C]), one), 0);
    e->checked++;
}

TEST(orders_are_ranked_and_written_as_they_were_typed)
{
    assert_each(has_its_place, LADDER);
}

#define SLOWEST "1/(k*log(k)*log(log(k)))"

static const struct {
    const char *text, *sum;
} SUMS[] = {{"0", "finite"},
            {"-k^9*0.5^k", "finite"},
            {"k^-1.001", "finite"},
            {"1/(k*log(k)^1.01)", "finite"},
            {"1/(k*log(k))", "infinite"},
            {SLOWEST, "infinite"},
            {SLOWEST "/log(log(k))^0.0001", "finite"},
            {SLOWEST "/log(log(log(k)))", "infinite"},
            {SLOWEST "/log(log(log(k)))^1.001", "finite"},
            {SLOWEST "/log(log(log(k)))^1.0009", "a sum is too near the boundary of convergence"}};

static const char *sum_of_row(example *e)
{
    return mcsa_is_summable(order_of(e, SUMS[e->number].text)) ? "finite" : "infinite";
}

static void sums_as_stated(void *context)
{
    example *e = context;
    expect_answer(e, sum_of_row, SUMS[e->number].sum);
}

TEST(the_integral_test_follows_bertrand_s_series)
{
    assert_each(sums_as_stated, SUMS);
}

/* The order, times a power of something that vanishes. */
static const struct {
    const char *text, *power, *bound;
} BOUNDS[] = {{"1", "0", "O(1)"},
              {"log(log(log(k)))", "0", "O(log(log(log(k))))"},
              {"1", "1", "o(1)"},
              {"1", "2", "o(1)"},
              {"log(k)/k", "0.5", "o(log(k)/k)"}};

static void is_bounded_as_stated(void *context)
{
    example *e = context;
    mcsa_order factor =
        mcsa_order_raised(mcsa_order_vanishing(e->algebra), expression(e, BOUNDS[e->number].power));
    assert_string_equal(
        mcsa_bound_text(mcsa_order_times(order_of(e, BOUNDS[e->number].text), factor)),
        BOUNDS[e->number].bound);
    e->checked++;
}

TEST(any_power_of_a_vanishing_factor_makes_one_little_o)
{
    assert_each(is_bounded_as_stated, BOUNDS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {UNIT(orders_are_ranked_and_written_as_they_were_typed),
                                       UNIT(the_integral_test_follows_bertrand_s_series),
                                       UNIT(any_power_of_a_vanishing_factor_makes_one_little_o)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
