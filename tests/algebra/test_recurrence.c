/* Solved recurrences, against the iteration and against known solutions. */
#include <float.h>

#include "tests/algebra/expansions.h"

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
        B[i] = series_of(e, r.B[i]);
    for (size_t i = 0; i < r.n; i++)
        f[i] = series_of(e, r.f[i]);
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
    if (n > MOST_UNKNOWNS)
        abort();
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

static const char NO_LIMIT[] = "a coefficient has no limit",
                  NOT_STABLE[] = "the matrix of the moments is not stable",
                  NOT_APART[] = "the time scales do not separate";

/* Each unknown, and then the range of each constant that was made. */
static const char *solution_text(example *e, recurrence r, const mcsa_interval *signs)
{
    const mcsa_asymptotic *x = solution_of(e, r, signs);
    const char *text = whole_text(*x);
    for (size_t i = 1; i < r.n; i++)
        text = mcsa_format(e->arena, "%s; %s", text, whole_text(x[i]));
    for (size_t i = 0; i < e->algebra->atom_count; i++) {
        const mcsa_atom *atom = &e->algebra->atoms[i];
        if (atom->op == OP_CONSTANT)
            text = mcsa_format(e->arena, "%s, C in [%g, %g]%s", text, atom->range.low,
                               atom->range.high, atom->range.nonzero ? " but not 0" : "");
    }
    return text;
}

/* Where x is known to lie. */
typedef enum { ANYWHERE, ABOVE, NOT_BELOW, BELOW } side;

static const struct {
    const char *b, *f;
    side side;
    const char *solution;
} SCALARS[] = {
    /* The cases of Chung's lemma. */
    {"-2*k^-0.7", "k^-1.4", ABOVE, "0.5*k^-0.7 + 0.175/k + 0.0875*k^-1.3 + O(k^-1.6)"},
    {"-2/k", "3/k^2", ABOVE, "3/k - 3*log(k)/k^2 + C/k^2 + O(log(k)/k^3), C in [-inf, inf]"},
    {"-1/k", "3/k^2", ABOVE, "3*log(k)/k + C/k + O(log(k)/k^2), C in [-inf, inf]"},
    {"-0.5/k", "3/k^2", ABOVE,
     "C*k^-0.5 - 6/k + 0.375*C*k^-1.5 + O(1/k^2), C in [0, inf] but not 0"},

    /* The start's part stays off 0 only if f pushes x away from 0, or leaves it be. */
    {"-0.5/k", "-3/k^2", ABOVE, "C*k^-0.5 + 6/k + 0.375*C*k^-1.5 + O(1/k^2), C in [0, inf]"},
    {"-0.5/k", "-3/k^2", BELOW,
     "-C*k^-0.5 + 6/k - 0.375*C*k^-1.5 + O(1/k^2), C in [-inf, 0] but not 0"},
    {"-0.5/k", "3/k^2", ANYWHERE, "C*k^-0.5 - 6/k + 0.375*C*k^-1.5 + O(1/k^2), C in [-inf, inf]"},
    {"-0.5/k", "0", ABOVE, "C*k^-0.5 + 0.375*C*k^-1.5 + O(k^-2.5), C in [0, inf] but not 0"},
    {"-0.5/k", "0", NOT_BELOW, "C*k^-0.5 + 0.375*C*k^-1.5 + O(k^-2.5), C in [0, inf]"},
    {"-1/(k*log(k)^2)", "1/(k*log(k)^2)", ABOVE,
     "C + 1 + C/log(k) + 0.5*C/log(k)^2 + O(1/log(k)^3), C in [-inf, inf]"},

    /* Sums and products. */
    {"0", "1/k", ABOVE, "log(k) + C - 0.5/k + O(1/k^2), C in [-inf, inf]"},
    {"0", "1/(k*log(k))", ABOVE,
     "log(log(k)) + C - 0.5/k/log(k) + O(1/k/log(k)^2), C in [-inf, inf]"},
    {"0", "0.5^k", ANYWHERE, "C - 2*0.5^k, C in [-inf, inf]"},
    {"-1/(k*log(k))", "0", ABOVE,
     "C/log(k) + 0.5*C/k/log(k)^2 + O(1/k/log(k)^3), C in [0, inf] but not 0"},
    {"-1/k^2", "1/k^2", ANYWHERE, "C + (C - 1)/k + (C - 1)/k^2 + O(1/k^3), C in [-inf, inf]"},
    {"-1/(k*log(k)^2)", "sin(k)/(k*log(k)^2)", ANYWHERE, "O(1)"},
    {"-0.1", "0", ABOVE, "C*0.9^k + O(0.9^k/k^2), C in [0, inf] but not 0"},
    {"-1/sqrt(k)", "2^k", ABOVE, "2^k - 2^k*k^-0.5 + 2^k/k + O(2^k*k^-1.5)"},
    {"-2/k + 4/k^2", "1/k", ABOVE, "0.5 + 2/k + 6*log(k)/k^2 + O(1/k^2), C in [-inf, inf]"},
    {"c/sqrt(k) - 1/k", "1 + sin(k)/k", ABOVE, "0.5*k + O(1)"},

    /* Factors that are negative, 0, or known only roughly. */
    {"-1.5", "3", ANYWHERE, "2 + O(0.5^k)"},
    {"-2 + 1/k", "sin(k)/k", ANYWHERE, "O(1)"},
    {"-1", "1/k", ANYWHERE, "1/k + 1/k^2 + 1/k^3 + O(1/k^4)"},
    {"-1 + sin(k)/k", "0", ANYWHERE, "O(0.5^k)"},
    {"-0.5 + sin(k)/k", "0", ABOVE, "O(0.707107^k)"},
    {"-1 + sin(k)", "0", ANYWHERE, NO_LIMIT},
    {"sin(k)/k", "1/k", ANYWHERE, "a term is lost in a remainder"}};

static recurrence scalar_row(const example *e)
{
    return (recurrence){1, {SCALARS[e->number].b}, {SCALARS[e->number].f}};
}

static const char *scalar_solution(example *e)
{
    static const mcsa_interval ranges[] = {[ABOVE] = {0, INFINITY, .nonzero = true},
                                           [NOT_BELOW] = {0, INFINITY, .nonzero = false},
                                           [BELOW] = {-INFINITY, 0, .nonzero = true}};
    e->algebra->series_terms = 3;
    side known = SCALARS[e->number].side;
    return solution_text(e, scalar_row(e), known == ANYWHERE ? NULL : &ranges[known]);
}

static void scalar_is_as_stated(void *context)
{
    example *e = context;
    expect_answer(e, scalar_solution, SCALARS[e->number].solution);
}

TEST(these_scalar_solutions_are_found)
{
    assert_each(scalar_is_as_stated, SCALARS);
}

static const struct {
    recurrence r;
    const char *solution;
} SYSTEMS[] = {
    /* One scale. The start's rate is sought down to the eigenvalues, but by no more than 4. */
    {{2, {"-2/k", "1/k", "1/k", "-2/k"}, {"3/k", "0"}},
     "2 + O(k^-0.99609375*exp(-log(k)^0.5)); 1 + O(k^-0.99609375*exp(-log(k)^0.5))"},
    {{2, {"-9/k", "1/k", "1/k", "-9/k"}, {"0", "0"}},
     "O(k^-3.99609375*exp(-log(k)^0.5)); O(k^-3.99609375*exp(-log(k)^0.5))"},
    {{2, {"-0.5", "0.25", "0.25", "-0.5"}, {"3", "0"}},
     "8 + O(0.7509765625^k*exp(-k^0.5)); 4 + O(0.7509765625^k*exp(-k^0.5))"},
    {{2, {"-0.5", "0.25", "0.25", "-0.5"}, {"exp(-k^2)", "0"}},
     "O(0.7509765625^k*exp(-k^0.5)); O(0.7509765625^k*exp(-k^0.5))"},
    {{2, {"0", "1/k", "1/k", "0"}, {"3*k", "0"}},
     "2*k^2 + O(k^1.00390625*exp(-log(k)^0.5)); k^2 + O(k^1.00390625*exp(-log(k)^0.5))"},
    {{2, {"0", "1/k^2", "1/k^2", "0"}, {"1", "0"}}, "k + O(1); log(k) + O(1)"},
    {{2, {"-1", "1/k", "1/k", "-1"}, {"1/k^9", "0"}},
     "1/k^9 + 9/k^10 + O(1/k^11); 1/k^10 + O(1/k^11)"},
    {{2, {"-1", "1/k", "1/k", "-1"}, {"k^-0.1 + k^-0.3", "k^-0.2"}},
     "k^-0.1 + O(k^-0.3); k^-0.2 + O(k^-0.3)"},

    /* With a parameter, it is only ever the rate of a term. */
    {{2, {"-3/k", "1/k", "(c + 0.25)/k", "-3/k"}, {"1/k^2", "0"}},
     "(-2/(c - 3.75))/k + O(exp(-log(k)^0.5)/k); ((-c - 0.25)/(c - 3.75))/k + "
     "O(exp(-log(k)^0.5)/k)"},
    {{2, {"(c - 3)/k", "1/k", "(0.25 - 3*c)/k", "-3/k"}, {"0", "0"}},
     "O(exp(-log(k)^0.5)); O(exp(-log(k)^0.5))"},
    {{2, {"-3/k", "1/k", "(c + 0.25)/k", "-3/k"}, {"0.5^k/k", "0"}},
     "O(exp(-log(k)^0.5)); O(exp(-log(k)^0.5))"},

    /* Two scales, with the fast unknowns first, last, or mixed with the slow. */
    {{2, {"-1/sqrt(k)", "1/sqrt(k)", "1/k", "-4/k"}, {"0", "3/k"}}, "1 + O(1/k); 1 + O(1/k)"},
    {{2, {"-4/k", "1/k", "0.5", "-0.5"}, {"3/k", "1/k"}}, "1 + 1/k + O(1/k^2); 1 + 3/k + O(1/k^2)"},
    {{2, {"-0.5", "1/k", "1/k", "-2.5/k"}, {"0", "1"}}, "4/7 + O(1/k); (2/7)*k + 8/35 + O(1/k)"},
    {{2, {"-4/k", "1/k", "1/k", "-0.5"}, {"0", "1"}},
     "0.5 + (1/3)/k + O(1/k^2); 2 + 1/k + O(1/k^2)"},
    {{3, {"-0.5", "0", "0.5", "0", "-0.5", "0.25", "1/k", "1/k", "-9/k"}, {"0", "0", "2^k"}},
     "(1/3)*2^k + (-17/6)*2^k/k + O(2^k/k^2); (1/6)*2^k + (-17/12)*2^k/k + O(2^k/k^2); 2^k - "
     "8.5*2^k/k + O(2^k/k^2)"},
    {{2, {"-0.5", "0.5^k", "1/k", "-1/k"}, {"0", "1/k"}},
     "O(1/k^2); 1 + C/k + O(1/k^2), C in [-inf, inf]"},
    {{2, {"-0.5", "sin(k)/k", "1/k", "-3/k"}, {"1", "-2/k"}}, "2 + O(1/k^2); O(1/k^2)"},
    {{2, {"-0.5 - 1/k", "0.5", "0.5", "-0.5 - 1/k"}, {"1/k", "0"}},
     "0.5 + (C + 0.5)/k + O(1/k^2); 0.5 + (C - 0.5)/k + O(1/k^2), C in [-inf, inf]"},
    {{3,
      {"-0.5", "sin(k)/k", "sin(k)/k", "1/k", "-3/k", "1/k", "1/k", "0", "-3/k"},
      {"0", "0", "1"}},
     "O(1); 0.0625*k + O(1); 0.25*k + O(1)"},
    {{3,
      {"-0.5", "0.25", "sin(k)/k", "0", "-0.5", "sin(k)/k", "1/k", "1/k", "-3/k"},
      {"0", "0", "1"}},
     "O(1); O(1); 0.25*k + O(1)"},

    {{2, {"-1/k", "3/k", "1/k", "-1/k"}, {"1/k", "0"}}, NOT_STABLE},
    {{2, {"0", "1/sqrt(k)", "-1/sqrt(k)", "0"}, {"1/k", "0"}}, NOT_STABLE},
    {{2, {"-2.5", "0.1", "0.1", "-0.5"}, {"1", "0"}}, NOT_STABLE},
    {{2, {"1/sqrt(k)", "1/sqrt(k)", "1/k", "-3/k"}, {"1/k", "0"}}, NOT_STABLE},
    {{2, {"-2.5", "1/k", "1/k", "-3/k"}, {"1/k", "0"}}, NOT_STABLE},
    {{2, {"-1/sqrt(k)", "2/sqrt(k)", "2/k", "-1/k"}, {"1/k", "0"}},
     "2*C*k^3 + O(k^2.5); C*k^3 + O(k^2.5), C in [-inf, inf]"},
    {{2, {"-2/k", "3*sin(k)/k", "1/k", "-2/k"}, {"1/k", "0"}}, NO_LIMIT},
    {{2, {"-2*k", "k", "k", "-2*k"}, {"1", "0"}}, NO_LIMIT},
    {{2, {"-1/k", "1/k", "1/k", "-1/k"}, {"1/k", "0"}}, NOT_APART},
    {{2, {"0", "1/sqrt(k)", "-1/k", "0"}, {"1/k", "0"}}, NOT_APART},
    {{2, {"c", "c", "c", "c"}, {"1/k", "0"}}, NOT_APART},
    {{2, {"-0.5", "1/k", "1/k", "c - 2.5/k"}, {"1/k", "0"}}, "2/k + O(1/k^2); (4/3)/k + O(1/k^2)"},
    {{2, {"-0.5", "0.5", "c", "c - 1/k"}, {"1/k", "0"}}, NOT_APART}};

static const char *system_solution(example *e)
{
    e->algebra->series_terms = 2;
    return solution_text(e, SYSTEMS[e->number].r, NULL);
}

static void system_is_as_stated(void *context)
{
    example *e = context;
    expect_answer(e, system_solution, SYSTEMS[e->number].solution);
}

TEST(these_systems_are_solved_and_these_are_refused)
{
    assert_each(system_is_as_stated, SYSTEMS);
}

static void row_follows_the_iteration(void *context)
{
    example *e = context;
    put_c_at_zero(e);
    expect_iteration(e, SYSTEMS[e->number].r);
}

TEST(those_solutions_follow_the_iteration)
{
    assert_often(row_follows_the_iteration, MCSA_COUNT(SYSTEMS), 10);
}

enum { MANY = 400 };

static void solve_many(void *context)
{
    mcsa_asymptotic zero = {context, .count = 0};
    mcsa_solve_recurrence(MANY, &zero, &zero, NULL);
}

/* Finding which unknowns need which takes n^3 steps, and 64 of them are a unit of work. */
TEST(a_system_past_the_budget_is_refused_before_it_is_read)
{
    mcsa_algebra *algebra = mcsa_algebra_open(arena, 1, 0);
    assert_false(mcsa_attempt(algebra, solve_many, algebra));
    assert_close(algebra->work_left, -1e6, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {UNIT(a_scalar_solution_follows_the_iteration),
                                       UNIT(a_matrix_solution_follows_the_iteration),
                                       UNIT(a_solution_on_two_scales_follows_the_iteration),
                                       UNIT(these_scalar_solutions_are_found),
                                       UNIT(these_systems_are_solved_and_these_are_refused),
                                       UNIT(those_solutions_follow_the_iteration),
                                       UNIT(a_system_past_the_budget_is_refused_before_it_is_read)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
