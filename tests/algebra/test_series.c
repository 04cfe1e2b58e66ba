/* What is read from a series, and what is not to be. */
#include "tests/algebra/expansions.h"

static const char LOST[] = "a term is lost in a remainder";

/* The coefficient is that of 1/k. */
static const struct {
    const char *formula, *text, *limit, *coefficient;
} READINGS[] = {{"0", "0", "0", "0"},
                {"3 + 2/k + 5/k^2", "3 + 2/k + O(1/k^2)", "3", "2"},
                {"sqrt(4*k^2 + 4)", "2*k + O(1/k)", "none", "1"},
                {"k - 1/k^2", "k + O(1/k^2)", "none", "0"},
                {"3 + c/k", "3 + c/k", "3", "c"},
                {"c*k + 3 - 2/k", "c*k + O(1)", "3", "-2"},
                {"3 + sin(k)", "O(1)", "none", LOST},
                {"3 + sin(k)/k", "3 + O(1/k)", "3", LOST},
                {"3 + sin(k)/k^2", "3 + O(1/k^2)", "3", "0"},
                {"-k^9*0.5^k", "-0.5^k*k^9", "0", "0"},
                {"1/k^2/6", "(1/6)/k^2", "0", "0"}};

static const char *coefficient_in_row(example *e)
{
    return mcsa_text_of(
        mcsa_coefficient_of(series_of(e, READINGS[e->number].formula), order_of(e, "1/k")));
}

static void reads_as_stated(void *context)
{
    example *e = context;
    put_c_at_zero(e);
    mcsa_asymptotic a = series_of(e, READINGS[e->number].formula);
    assert_string_equal(mcsa_series_text(a), READINGS[e->number].text);
    mcsa_expr limit = mcsa_series_limit(a);
    assert_string_equal(limit ? mcsa_text_of(limit) : "none", READINGS[e->number].limit);
    expect_answer(e, coefficient_in_row, READINGS[e->number].coefficient);
}

TEST(a_series_gives_its_text_its_limit_and_its_coefficients)
{
    assert_each(reads_as_stated, READINGS);
}

/* x(k + 1) / x(k) - 1, to two terms. */
static const struct {
    const char *x, *change;
} CHANGES[] = {
    {"1", "0"},
    {"k^3", "3/k + O(1/k^2)"},
    {"log(k)", "1/k/log(k) + O(1/k^2/log(k))"},
    {"log(log(k))", "1/k/log(k)/log(log(k)) + O(1/k^2/log(k)/log(log(k)))"},
    {"0.5^k", "-0.5"},
    {"2^k*k", "1 + 2/k + O(1/k^2)"},
    {"exp(k^2)", "2.71828*7.38906^k - 1"},
    {"exp(k^2.5)", "exp(2.5*k^1.5)*exp(1.875*k^0.5) + O(exp(2.5*k^1.5)*exp(1.875*k^0.5)*k^-0.5)"},
    {"exp(k^3)", "O(exp(3*k^2)*20.0855^k)"},
    {"exp(k^2)*2^k*k", "5.43656*7.38906^k + O(7.38906^k*log(k)/k)"},
    {"exp(-k^5)", "-1 + O(exp(-2.5*k^4))"}};

static const char *change_in_row(example *e)
{
    mcsa_order x = order_of(e, CHANGES[e->number].x);
    e->algebra->series_terms = 2;
    return whole_text(mcsa_relative_change(x));
}

static void changes_as_stated(void *context)
{
    example *e = context;
    expect_answer(e, change_in_row, CHANGES[e->number].change);
}

TEST(an_order_has_its_relative_change)
{
    assert_each(changes_as_stated, CHANGES);
}

static double work_of(example *e, mcsa_asymptotic (*operate)(mcsa_asymptotic, mcsa_asymptotic),
                      const char *left, const char *right)
{
    mcsa_asymptotic a = series_of(e, left), b = series_of(e, right);
    double before = e->algebra->work_left = 1e6;
    operate(a, b);
    return before - e->algebra->work_left;
}

static void spares_the_budget(void *context)
{
    example *e = context;
    const char *rough = "1 + sin(k)/k";
    assert_close(work_of(e, mcsa_series_plus, rough, "0"), 0, 0);
    assert_close(work_of(e, mcsa_series_times, "1 + 1/k + 1/k^2 + 1/k^3", rough),
                 work_of(e, mcsa_series_times, "1 + 1/k^2", rough), 0);
    e->checked++;
}

TEST(no_work_is_spent_on_zeros_or_on_terms_that_a_remainder_hides)
{
    assert_often(spares_the_budget, 1, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_series_gives_its_text_its_limit_and_its_coefficients),
        UNIT(an_order_has_its_relative_change),
        UNIT(no_work_is_spent_on_zeros_or_on_terms_that_a_remainder_hides)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
