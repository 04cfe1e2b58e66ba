/* The normal form of a ratio of polynomials, and the limits on its size. */
#include "tests/algebra/examples.h"

static const char *const IDENTITIES[][2] = {
    {"(x^2 - y^2)/(x - y)", "x + y"},
    {"0.1 + 0.2", "0.3"},
    {"x/(2*y + 2)", "0.5*x/(y + 1)"},
    {"sin(x)^2 + cos(-x)^2", "1"},
    {"sqrt(k)^3", "k^1.5"},
    {"(k + sqrt(x))*(k - sqrt(x))", "k^2 - x"},
    {"(k*sqrt(x) + 1)*(sqrt(x) + 1)", "k*x + (k + 1)*sqrt(x) + 1"},
    {"1/sqrt(k)/sqrt(k)", "1/k"},
    {"1/(k + sqrt(x))/(k - sqrt(x))", "1/(k^2 - x)"},
    {"k^-0.7*k^0.7", "1"},
    {"exp(x)*exp(y)", "exp(x + y)"},
    {"exp(x)*exp(k)*exp(y)", "exp(x + y + k)"},
    {"(exp(x) + 1)^2", "exp(2*x) + 2*exp(x) + 1"},
    {"y/exp(x)", "y*exp(-x)"},
    {"1/(k*exp(x))", "exp(-x)/k"},
    {"1/(1/(1 + exp(x)))", "1 + exp(x)"}};

static void is_recognised(void *context)
{
    example *e = context;
    expect_same(e, expression(e, IDENTITIES[e->number][0]), IDENTITIES[e->number][1]);
    e->checked++;
}

TEST(equal_ratios_have_one_form)
{
    assert_each(is_recognised, IDENTITIES);
}

static const char *const SIZES[][2] = {{"x^100*x^100", ""},
                                       {"x^100*x^101", "its polynomials have too high a degree"},
                                       {"(2^127)^129", ""},
                                       {"(2^127)^129*2", "its numbers have too many digits"},
                                       {"(2^127)^129*(x + 2)", "its numbers have too many digits"}};

static void meets_its_limit(void *context)
{
    example *e = context;
    assert_string_equal(refusal_of(e, SIZES[e->number][0]), SIZES[e->number][1]);
    e->checked++;
}

TEST(a_degree_may_reach_200_and_a_number_16384_bits)
{
    assert_each(meets_its_limit, SIZES);
}

static void add_names_for_ever(void *context)
{
    for (example *e = context;; e->checked++)
        mcsa_name(e->algebra, OP_UNKNOWN, 0, "u", mcsa_between(0, 1));
}

static void square_for_ever(void *context)
{
    example *e = context;
    for (mcsa_expr x = expression(e, "x + y + z + k + 1");; e->checked++)
        x = mcsa_times(x, x);
}

/* An example has one name to spare. */
TEST(it_gives_up_when_the_room_or_the_budget_runs_out)
{
    assert_int_equal(checks_of(add_names_for_ever, 1, false), 1 + 112);
    assert_in_range(checks_of(square_for_ever, 1, false), 2, 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {UNIT(equal_ratios_have_one_form),
                                       UNIT(a_degree_may_reach_200_and_a_number_16384_bits),
                                       UNIT(it_gives_up_when_the_room_or_the_budget_runs_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
