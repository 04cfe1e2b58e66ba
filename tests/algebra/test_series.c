/* Expansions against values at huge k, and solved recurrences against the iteration.
 *
 * A remainder has no stated constant. So the test is that the error, in units of the remainder,
 * does not grow from an early k to a much later one. */
#include <float.h>

#include "algebra/series.h"
#include "tests/algebra/examples.h"

static void constant_ball(arb_t out, mcsa_expr x, slong bits)
{
    mcsa_real_get_ball(out, mcsa_value_at(x, 0, NULL, NULL, bits), bits);
}

/* From the definition: the exponential of a sum of products of powers of k, log k, ... */
static void order_at(arb_t out, mcsa_order order, const arb_t k, slong bits)
{
    MCSA_BALL(product);
    MCSA_BALL(logarithm);
    MCSA_BALL(power);
    arb_zero(out);
    for (size_t i = 0; order && i < order->count; i++) {
        constant_ball(product, order->scales[i].coefficient, bits);
        arb_set(logarithm, k);
        for (size_t level = 0; level < MCSA_LEVELS - 1; level++) {
            constant_ball(power, order->scales[i].powers[level], bits);
            arb_pow(power, logarithm, power, bits);
            arb_mul(product, product, power, bits);
            arb_log(logarithm, logarithm, bits);
        }
        arb_add(out, out, product, bits);
    }
    arb_exp(out, out, bits);
    arb_mul_si(out, out, order != NULL, bits);
}

/* At least how many remainders the value is from the sum of the terms. */
static double error_in_remainders(mcsa_asymptotic series, const arb_t value, const arb_t k,
                                  slong bits)
{
    MCSA_BALL(error);
    MCSA_BALL(size);
    MCSA_BALL(coefficient);
    arb_set(error, value);
    for (size_t i = 0; i < series.count; i++) {
        constant_ball(coefficient, series.terms[i].coefficient, bits);
        order_at(size, series.terms[i].order, k, bits);
        arb_submul(error, coefficient, size, bits);
    }
    if (!series.remainder)
        return arb_is_nonzero(error) ? INFINITY : 0;
    order_at(size, series.remainder, k, bits);
    arb_div(error, error, size, bits);
    arb_get_abs_lbound_arf(arb_midref(size), error, bits);
    return arb_is_finite(error) ? arf_get_d(arb_midref(size), ARF_RND_DOWN) : 0;
}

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
    bool summable;
} SERIES[] = {{"(1 + 1/k)^k", "2.71828 - 1.35914/k + O(1/k^2)", false},
              {"sqrt(k + 1) - sqrt(k)", "0.5*k^-0.5 + O(k^-1.5)", false},
              {"1/k - sin(1/k)", "(1/6)/k^3 + O(1/k^5)", true},
              {"log(k + 1) - log(k)", "1/k + O(1/k^2)", false},
              {"1/(k*log(k))", "1/k/log(k)", false},
              {"1/(k*log(k)^1.01)", "log(k)^-1.01/k", true},
              {"1/(k*log(k)*log(log(k)))", "1/k/log(k)/log(log(k))", false},
              {"k^-1.001", "k^-1.001", true},
              {"-k^9*0.5^k", "-0.5^k*k^9", true},
              {"exp(-sqrt(k))", "exp(-k^0.5)", true},
              {"3 + sin(k)/k", "3 + O(1/k)", false},
              {"max(1/k, 1e-9)", "1e-09", false},
              {"floor(k/2)", "0.5*k + O(1)", false},
              {"atan(log(k) - k)", "-1.5708 + 1/k + O(log(k)/k^2)", false},
              {"erfc(log(k) - k)", "2 + O(0.367879^k*k)", false},
              {"exp(sin(k) - 2*log(k) + floor(log(k)))", "O(1/k)", false},
              {"exp(k*sin(k) - k^2)", "O(exp(-0.5*k^2))", true},
              {"k < 1e30", "0", true}};

static void is_as_stated(void *context)
{
    example *e = context;
    mcsa_asymptotic series = mcsa_expansion(expression(e, SERIES[e->number].text));
    assert_string_equal(mcsa_series_text(series), SERIES[e->number].series);
    assert_int_equal(mcsa_is_summable(mcsa_size_of(series)), SERIES[e->number].summable);
    e->checked++;
}

TEST(these_expansions_and_sums_are_found)
{
    assert_each(is_as_stated, SERIES);
}

enum { MOST_UNKNOWNS = 3, FIRST_EARLY = 32, LAST_EARLY = 256, LATE = 1 << 14 };

/* x(k + 1) - x(k) = B x + f */
typedef struct {
    size_t n;
    const char *B[MOST_UNKNOWNS * MOST_UNKNOWNS], *f[MOST_UNKNOWNS];
} recurrence;

static mcsa_asymptotic *solution_of(example *e, recurrence r, const mcsa_interval *signs)
{
    mcsa_asymptotic B[MCSA_COUNT(r.B)], f[MCSA_COUNT(r.f)];
    for (size_t i = 0; i < r.n * r.n; i++)
        B[i] = mcsa_expansion(expression(e, r.B[i]));
    for (size_t i = 0; i < r.n; i++)
        f[i] = mcsa_expansion(expression(e, r.f[i]));
    return mcsa_solve_recurrence(r.n, B, f, signs);
}

/* The terms before the first that depends on the start. A matrix's remainder may end in a factor
 * exp(-sqrt(log k)), which is earned only far beyond these steps, so that is left off. */
static mcsa_asymptotic known_part(mcsa_asymptotic series)
{
    for (size_t i = 0; i < series.count; i++)
        if (series.terms[i].coefficient->depends & ON_BOUNDS)
            return (mcsa_asymptotic){series.algebra, i, series.terms, series.terms[i].order};
    mcsa_order rest = series.remainder;
    if (rest && rest->count > 0 && !mcsa_is_integer(rest->scales[rest->count - 1].powers[1])) {
        struct mcsa_growth_order *shorter = MCSA_TAKE(rest->algebra, struct mcsa_growth_order, 1);
        *shorter = (struct mcsa_growth_order){rest->algebra, rest->count - 1, rest->scales};
        series.remainder = shorter;
    }
    return series;
}

/* Each step may have rounded. */
static double error_of_iterate(mcsa_asymptotic series, double x, double largest, double step)
{
    MCSA_BALL(value);
    MCSA_BALL(k);
    arb_set_d(value, x);
    mag_set_d(arb_radref(value), step * DBL_EPSILON * largest + DBL_MIN);
    arb_set_d(k, step);
    return error_in_remainders(series, value, k, MCSA_PRECISION);
}

static void take_step(size_t n, const formula *B, const formula *f, double k, double *x)
{
    double point[NAMES] = {k}, change[MOST_UNKNOWNS];
    for (size_t i = 0; i < n; i++) {
        change[i] = rounded_value(f[i], point);
        for (size_t j = 0; j < n; j++)
            change[i] += rounded_value(B[i * n + j], point) * x[j];
    }
    for (size_t i = 0; i < n; i++)
        x[i] += change[i];
}

/* Powers go by halves, so a wrong term would grow eightfold or more from the early steps. */
static void expect_iteration(example *e, recurrence r)
{
    mcsa_asymptotic *solution = solution_of(e, r, NULL);
    formula B[MCSA_COUNT(r.B)], f[MCSA_COUNT(r.f)];
    double x[MOST_UNKNOWNS] = {1, -2, 0.5}, early[MOST_UNKNOWNS] = {1, 1, 1};
    const char *text = "";
    for (size_t i = 0; i < r.n * r.n; i++) {
        B[i] = parsed(e, r.B[i]);
        f[i % r.n] = parsed(e, r.f[i % r.n]);
        text = mcsa_format(e->arena, "%s B %s, f %s;", text, r.B[i], r.f[i / r.n]);
    }
    for (int k = 8; k <= LATE; take_step(r.n, B, f, k++, x))
        for (size_t i = 0; i < r.n && k % FIRST_EARLY == 0 && (k <= LAST_EARLY || k == LATE); i++) {
            double largest = 0;
            for (size_t j = 0; j < r.n; j++)
                largest = fmax(largest, fabs(x[j]));
            double error = error_of_iterate(known_part(solution[i]), x[i], largest, k);
            if (k < LATE)
                early[i] = fmax(early[i], error);
            else if (error > 5 * early[i] || isinf(error))
                fail_msg("%s x%zu is not %s: the error grows from %g to %g remainders", text, i,
                         mcsa_series_text(solution[i]), early[i], error);
        }
    e->checked += known_part(*solution).count > 0;
}

static const char *const FORCINGS[] = {
    "1", "1/k", "-2/k^2", "k^-1.5", "1/(k + 1)^2", "log(k)/k^2", "3/sqrt(k) - 1/k", "1/k^3", "0"};

static void solves_scalar(void *context)
{
    static const char *const rates[] = {
        "-0.5/k",     "-1/k",          "-2/(k + 1)", "-3/k + 2/k^2", "1/k",
        "-1/sqrt(k)", "-0.5",          "-1.5 + 1/k", "-1",           "-1 + 1/k",
        "-2 + 1/k",   "-1 + sin(k)/k", "0",          "1/k^2",        "-2/sqrt(k) + 1/k"};
    example *e = context;
    e->algebra->series_terms = whole_between(e, 2, 4);
    expect_iteration(e, (recurrence){1, {ANY_OF(e, rates)}, {ANY_OF(e, FORCINGS)}});
}

TEST(a_scalar_solution_follows_the_iteration)
{
    assert_often(solves_scalar, 120, 60);
}

/* The diagonal dominates, so the matrix is stable. Each row has its own step. */
static void solves_system(example *e, size_t n, const char *const *steps)
{
    recurrence r = {.n = n};
    e->algebra->series_terms = whole_between(e, 2, 4);
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++) {
            int entry = i == j ? -whole_between(e, 3, 4) : whole_between(e, -1, 1);
            r.B[i * n + j] = mcsa_format(e->arena, "%d*%s", entry, steps[i]);
        }
        r.f[i] = mcsa_format(e->arena, "(%s)*%s", ANY_OF(e, FORCINGS), steps[i]);
    }
    expect_iteration(e, r);
}

static void solves_one_scale(void *context)
{
    static const char *const steps[] = {"1/k", "1/(k + 1)", "0.5/sqrt(k)", "0.25"};
    example *e = context;
    const char *step = ANY_OF(e, steps);
    solves_system(e, 2 + (e->number % 4 == 0), (const char *[]){step, step, step});
}

TEST(a_matrix_solution_follows_the_iteration)
{
    assert_often(solves_one_scale, 40, 20);
}

static void solves_two_scales(void *context)
{
    static const char *const steps[][MOST_UNKNOWNS] = {
        {"0.5/sqrt(k)", "1/k", "1/k"}, {"1/k", "0.25", "0.25"}, {"0.25", "0.5/sqrt(k)", "1/k"}};
    example *e = context;
    solves_system(e, 2 + (e->number % 4 == 0), ANY_OF(e, steps));
}

TEST(a_solution_on_two_scales_follows_the_iteration)
{
    assert_often(solves_two_scales, 40, 15);
}

/* Logarithms grow too slowly for the iteration to show. All are for an x that stays above 0. */
static const struct {
    const char *b, *f, *solution;
    bool surely_so; /* the first term is not 0, whatever the start */
} SOLUTIONS[] = {{"-2/k", "3/k^2", "3/k + O(1/k^2)", true},
                 {"-1/k", "3/k^2", "3*log(k)/k + O(1/k)", true},
                 {"-0.5/k", "3/k^2", "C*k^-0.5 + O(1/k)", true},
                 {"-0.5/k", "-3/k^2", "C*k^-0.5 + O(1/k)", false},
                 {"-0.5/k", "0", "C*k^-0.5 + O(k^-1.5)", true},
                 {"-2*k^-0.7", "k^-1.4", "0.5*k^-0.7 + O(1/k)", true},
                 {"0", "1/k", "log(k) + O(1)", true},
                 {"0", "1/(k*log(k))", "log(log(k)) + O(1)", true},
                 {"-1/(k*log(k))", "0", "C/log(k) + O(1/k/log(k)^2)", true},
                 {"-0.1", "0", "C*0.9^k + O(0.9^k/k^3)", true}};

static void is_solved_as_stated(void *context)
{
    example *e = context;
    recurrence r = {1, {SOLUTIONS[e->number].b}, {SOLUTIONS[e->number].f}};
    mcsa_asymptotic x = *solution_of(e, r, &(mcsa_interval){0, INFINITY, .nonzero = true});
    const char *text = mcsa_series_text(x), *expected = SOLUTIONS[e->number].solution;
    if (strncmp(text, expected, (size_t)(strstr(expected, " + O") - expected + 1)) != 0)
        fail_msg("%s is not %s", text, expected);
    assert_int_equal(mcsa_final_sign(x), SOLUTIONS[e->number].surely_so ? 1 : MCSA_SIGN_UNKNOWN);
    e->checked++;
}

TEST(chung_s_lemma_has_its_cases)
{
    assert_each(is_solved_as_stated, SOLUTIONS);
}

static const recurrence UNSTABLE[] = {
    {2, {"-1/k", "3/k", "1/k", "-1/k"}, {"1/k", "0"}},
    {2, {"0", "1/sqrt(k)", "-1/sqrt(k)", "0"}, {"1/k", "0"}},
    {2, {"-2.5", "0.1", "0.1", "-0.5"}, {"1", "0"}},
    {2, {"1/sqrt(k)", "1/sqrt(k)", "1/k", "-3/k"}, {"1/k", "0"}},
    {2, {"-1/sqrt(k)", "2/sqrt(k)", "2/k", "-1/k"}, {"1/k", "0"}}};

static void bounds_unstable(void *context)
{
    example *e = context;
    e->checked += mcsa_order_trend(mcsa_size_of(*solution_of(e, UNSTABLE[e->number], NULL))) <= 0;
}

TEST(an_unstable_system_is_never_said_to_stay_bounded)
{
    assert_int_equal(checks_of(bounds_unstable, MCSA_COUNT(UNSTABLE), false), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {UNIT(an_expansion_is_within_its_remainder),
                                       UNIT(these_expansions_and_sums_are_found),
                                       UNIT(a_scalar_solution_follows_the_iteration),
                                       UNIT(a_matrix_solution_follows_the_iteration),
                                       UNIT(a_solution_on_two_scales_follows_the_iteration),
                                       UNIT(chung_s_lemma_has_its_cases),
                                       UNIT(an_unstable_system_is_never_said_to_stay_bounded)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
