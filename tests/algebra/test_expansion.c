/* Expansions of formulas, against their values at huge k and against known series. */
#include "tests/algebra/expansions.h"

static double error_of_expansion(example *e, formula f, mcsa_asymptotic series, int doublings)
{
    slong bits = 6 * doublings + 2 * MCSA_PRECISION;
    mcsa_real *point =
        exactly(e, NAMES, (double[NAMES]){ldexp(whole_between(e, 99, 199), doublings)});
    MCSA_BALL(value);
    mcsa_real_get_ball(value, value_of(e, f, point, bits), bits);
    return arb_is_finite(value) ? error_in_remainders(series, value, point[K].ball, bits) : NAN;
}

/* The slowest gap between orders here is a root of a logarithm. */
static void expands(void *context)
{
    static const char *const forms[] = {"#+#",         "#-#",
                                        "#*#",         "#/#",
                                        "#-#",         "#/#",
                                        "#^2",         "sqrt#",
                                        "#^-0.25",     "log(k*#)",
                                        "exp#",        "sin#",
                                        "cos#",        "tanh#",
                                        "atan#",       "erfc#",
                                        "abs#",        "floor#",
                                        "#>#",         "max(#, #)",
                                        "(1 + #/k)^k", "if(k > 9, #, #)"};
    static const char *const leaves[] = {"k",           "k + 1",   "1/k",        "1/(k + 2)",  "-k",
                                         "k^-0.5",      "1 + 1/k", "log(k)",     "log(k + 1)", "2",
                                         "sqrt(k + 1)", "0.5^k",   "k/(1 - 2*k)"};
    example *e = context;
    e->algebra->series_terms = whole_between(e, 2, 4);
    formula f = parsed(e, generated(e, GRAMMAR(forms, leaves), 2));
    mcsa_asymptotic series = mcsa_expansion(expression_of(e, f));
    e->algebra->work_left = INFINITY;
    double late = error_of_expansion(e, f, series, 300), early = 1;
    for (int i = 0; i < 20 && late > 3 * early; i++)
        early = fmax(early, error_of_expansion(e, f, series, 20 + i));
    if (late > 3 * early || isinf(late))
        fail_msg("%s is not %s: the error grows from %g to %g remainders", f.text,
                 mcsa_series_text(series), early, late);
    for (size_t i = 0; i < series.count; i++)
        assert_int_equal(mcsa_order_compare(series.terms[i].order, i + 1 < series.count
                                                                       ? series.terms[i + 1].order
                                                                       : series.remainder),
                         1);
    e->checked += series.count > 0 && isfinite(late);
}

TEST(an_expansion_is_within_its_remainder)
{
    assert_often(expands, 500, 250);
}

static const struct {
    const char *text, *series;
} EXPANSIONS[] = {{"(1 + 1/k)^k", "2.71828 - 1.35914/k + 1.24588/k^2 + O(1/k^3)"},
                  {"sqrt(k + 1) - sqrt(k)", "0.5*k^-0.5 - 0.125*k^-1.5 + O(k^-2.5)"},
                  {"1/k - sin(1/k)", "(1/6)/k^3 + O(1/k^4)"},
                  {"log(k + 1) - log(k)", "1/k - 0.5/k^2 + O(1/k^3)"},
                  {"3 + sin(k)/k", "3 + O(1/k)"},
                  {"max(1/k, 1e-9)", "1e-09"},
                  {"floor(k/2)", "0.5*k + O(1)"},
                  {"k < 1e30", "0"},
                  {"sqrt(abs(sin(k))/k)", "O(k^-0.5)"},
                  {"exp(sin(k) - 2*log(k) + floor(log(k)))", "O(1/k)"},
                  {"exp(k*sin(k) - k^2)", "O(exp(-0.5*k^2))"},

                  /* Each of these is odd about its value at 0, so it is met with both signs. */
                  {"atan(log(k) - k)", "-1.5708 + 1/k + log(k)/k^2 + O(log(k)^2/k^3)"},
                  {"atan(k - k^1.3)", "-1.5708 + k^-1.3 + k^-1.6 + O(k^-1.9)"},
                  {"erfc(log(k) - k)", "2 + O(0.367879^k*k)"},
                  {"erfc(k - k^1.3)", "2 + O(exp(-k^1.3)*2.71828^k)"},
                  {"tanh(k - k^1.3)", "-1 + O(exp(-k^1.3)*2.71828^k)"},
                  {"tanh(k*sin(k))", "O(1)"},

                  /* A first term that is 0, or may be, does not lead. */
                  {"1/(c*k + 2)", "0.5"},
                  {"log(c*k + 2)", "0.693147"},
                  {"atan(c*k + 1)", "0.785398"},
                  {"cos(" HIDDEN_ZERO " + sin(k)/k)", "1 + O(1/k)"},
                  {"exp(c*k^2 - k + sqrt(k)*sin(k))", "O(0.606531^k)"},
                  {"exp(k^c*sin(k))", "O(1)"},
                  {"tanh(" HIDDEN_ZERO "*k)", "O(1)"},
                  {"1/(" HIDDEN_ZERO "*k + 1)", "the size of a divisor is not known"},
                  {"abs(sin(k))^c", "the size of a divisor is not known"},

                  {"log(2 + sin(k))", "the size of a logarithm's argument is not known"},
                  {"exp(k*sin(k))", "an exponent is not known closely enough"},
                  {"exp(k^2 + k*sin(k))", "an exponent is not known closely enough"},
                  {"exp(2^k)", "it has an exponential of an exponential"},
                  {"log(log(log(log(k))))", "it has too many logarithms of logarithms"},
                  {"x/k", "the growth of x is not known"}};

static const char *three_terms(example *e)
{
    e->algebra->series_terms = 3;
    return whole_text(series_of(e, EXPANSIONS[e->number].text));
}

static void is_as_stated(void *context)
{
    example *e = context;
    expect_answer(e, three_terms, EXPANSIONS[e->number].series);
}

TEST(these_expansions_are_found_and_these_are_refused)
{
    assert_each(is_as_stated, EXPANSIONS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {UNIT(an_expansion_is_within_its_remainder),
                                       UNIT(these_expansions_are_found_and_these_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
