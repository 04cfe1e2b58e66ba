/* Means in closed form, against quadrature. */
#include <gsl/gsl_integration.h>

#include "tests/algebra/examples.h"
#include "typed/exact/recursion.h"

static mcsa_exact_draw draw_of(example *e, size_t j, mcsa_noise noise)
{
    bool is_student = noise.law.family == MCSA_STUDENT;
    return (mcsa_exact_draw){mcsa_draw_symbol(e->algebra, j, noise), .noise = noise,
                             .degrees =
                                 is_student ? mcsa_literal(e->algebra, noise.law.shape) : NULL};
}

static mcsa_expr mean_of(example *e, mcsa_noise noise, formula f)
{
    mcsa_exact_draw draw = draw_of(e, 0, noise);
    e->names[Z] = draw.symbol;
    mcsa_recursion r = {e->algebra, .draw_count = 1, .draws = &draw};
    return mcsa_mean_over_draws(&r, expression_of(e, f));
}

/* Gauss and Legendre's rule on each eighth, as every kink and jump is at a whole number of those.
 * Past the ends, the integrands here are below 1e-12. */
static double by_quadrature(mcsa_family family, formula f, double x, double *size)
{
    enum { CELLS = 8, NODES = 6 };
    int low = family == MCSA_NORMAL ? -14 : 0, high = family == MCSA_EXPONENTIAL ? 100 : 1;
    if (family == MCSA_NORMAL)
        high = -low;
    gsl_integration_glfixed_table *rule = gsl_integration_glfixed_table_alloc(NODES);
    double sum = 0, point[NAMES] = {[X] = x}, z, weight;
    *size = 0;
    for (int cell = low * CELLS; cell < high * CELLS; cell++)
        for (size_t i = 0; i < NODES; i++) {
            gsl_integration_glfixed_point((double)cell / CELLS, (cell + 1.0) / CELLS, i, &z,
                                          &weight, rule);
            if (family != MCSA_UNIFORM)
                weight *= family == MCSA_NORMAL ? exp(-z * z / 2) / sqrt(2 * M_PI) : exp(-z);
            point[Z] = z;
            double term = weight * rounded_value(f, point);
            sum += term;
            *size += fabs(term);
        }
    gsl_integration_glfixed_table_free(rule);
    return sum;
}

static void integrates(void *context)
{
    static const char *const forms[] = {"#*#", "#*#*#", "#+#*#", "#*#-#"};
    static const char *const leaves[] = {"z",
                                         "z^2",
                                         "(z - x)^3",
                                         "exp(z/8)",
                                         "exp(1 - z)",
                                         "exp(x*z/16)",
                                         "sin(z)",
                                         "cos(2*z + 1)",
                                         "sin(x - z/2)",
                                         "cos(z)^2",
                                         "abs(z)",
                                         "abs(2*z - 1)",
                                         "max(z, x)",
                                         "min(1 - z, 0.5)",
                                         "z > 0.25",
                                         "z <= x",
                                         "sign(x - z)",
                                         "abs(z) < 0.75",
                                         "z == 0.5",
                                         "z > -3",
                                         "x",
                                         "max(abs(z - x), 0.5)",
                                         "if(z > 0.5, z, -1)"};
    static const mcsa_family families[] = {MCSA_NORMAL, MCSA_UNIFORM, MCSA_EXPONENTIAL};
    example *e = context;
    mcsa_family family = families[e->number % MCSA_COUNT(families)];
    formula f = parsed(e, generated(e, GRAMMAR(forms, leaves), 1));
    mcsa_expr mean = mean_of(e, (mcsa_noise){.law = mcsa_law_of(family, 0, 1)}, f);
    double x = whole_between(e, -6, 6) / 4.0, size, expected = by_quadrature(family, f, x, &size);
    double found =
        mcsa_real_midpoint(algebraic_value(e, mean, exactly(e, NAMES, (double[NAMES]){[X] = x})));
    if (!(fabs(found - expected) <= 1e-10 * (1 + size)))
        fail_msg("for law %d and x = %g, the mean of %s is %.12g, not %.12g", family, x, f.text,
                 expected, found);
    e->checked++;
}

TEST(a_closed_form_agrees_with_quadrature)
{
    assert_often(integrates, 360, 220);
}

#define LAW(family, shape)                                                                         \
    {                                                                                              \
        .law = { family, 0, 1, shape }                                                             \
    }
#define NORMAL LAW(MCSA_NORMAL, 0)
#define UNIFORM LAW(MCSA_UNIFORM, 0)
#define EXPONENTIAL LAW(MCSA_EXPONENTIAL, 0)
#define STUDENT(degrees) LAW(MCSA_STUDENT, degrees)
#define ANY_NOISE                                                                                  \
    {                                                                                              \
        .law = {MCSA_NORMAL, 0, 1, 0}, .is_any = true                                              \
    }

static const struct {
    mcsa_noise z;
    const char *text, *mean; /* NULL if there is none, or no one closed form */
} MEANS[] = {{STUDENT(5), "z^4 + z^3 + z^2", "25 + 5/3"},
             {STUDENT(5), "z^5", NULL},
             {STUDENT(2.5), "z^2", "5"},
             {STUDENT(2), "z^2", NULL},
             {STUDENT(1), "z", NULL},
             {STUDENT(9), "exp(z)", NULL},
             {STUDENT(9), "cos(z)", NULL},
             {STUDENT(9), "abs(z)", NULL},
             {ANY_NOISE, "3 + x*z", "3"},
             {ANY_NOISE, "z^2", NULL},
             {ANY_NOISE, "cos(z)", NULL},
             {ANY_NOISE, "z > 0", NULL},
             {EXPONENTIAL, "z*exp(0.9*z)", "100"},
             {EXPONENTIAL, "exp(z)", NULL},
             {EXPONENTIAL, "sin(z)*exp(2*z)", NULL},
             {EXPONENTIAL, "exp(x*z)", NULL},
             {UNIFORM, "1/z", NULL},
             {UNIFORM, "exp(x*z)", NULL}, /* (exp(x) - 1)/x, but not at 0 */
             {UNIFORM, "z < 2*exp(x^2)", "1"},
             {UNIFORM, "x^2*z < 1", NULL},
             {UNIFORM, "x^2*z > 1", NULL},
             {NORMAL, "1/z", NULL},
             {NORMAL, "exp(z^2)", NULL},
             {NORMAL, "abs(z)*cos(z)", NULL},
             {LAW(MCSA_SIGN, 0), "max(3*z, 1)^2 + atan(z) + z^7*x", "5"},
             {LAW(MCSA_INDEX, 3), "1/(z + 1)", "11/18"}};

static void check_mean(example *e, const char *text, mcsa_expr mean, const char *expected)
{
    if (!expected || !mcsa_same(mean, expression(e, expected)))
        fail_msg("the mean of %s is not %s", text, mcsa_text_of(mean));
    e->checked++;
}

static void has_its_mean(void *context)
{
    example *e = context;
    const char *text = MEANS[e->number].text, *expected = MEANS[e->number].mean;
    e->checked += !expected;
    check_mean(e, text, mean_of(e, MEANS[e->number].z, parsed(e, text)), expected);
}

TEST(a_mean_is_given_only_where_it_exists)
{
    assert_each(has_its_mean, MEANS);
}

/* Here y is a draw too. The mean over z is taken first, and is often 0 whatever y is. */
static const struct {
    mcsa_noise y, z;
    const char *text, *mean;
} JOINT_MEANS[] = {{STUDENT(1), NORMAL, "y*z", NULL},
                   {STUDENT(1), NORMAL, "tanh(y)*z", "0"},
                   {STUDENT(3), STUDENT(4), "y^2*z^2", "6"},
                   {NORMAL, NORMAL, "z/y", NULL},
                   {NORMAL, NORMAL, "z*y/abs(y)", "0"},
                   {NORMAL, NORMAL, "(z - y)*exp(y*z)", NULL},
                   {NORMAL, NORMAL, "exp(z) + z*floor(y)", "exp(1/2)"},
                   {NORMAL, NORMAL, "exp(y + z)", "exp(1)"},
                   {NORMAL, STUDENT(5), "z/(1 + (y > 0))", "0"},
                   {LAW(MCSA_SIGN, 0), NORMAL, "exp(y*z)", "exp(1/2)"},
                   {LAW(MCSA_INDEX, 3), STUDENT(5), "z^2/(y + 1)", "55/54"}};

static void has_its_joint_mean(void *context)
{
    example *e = context;
    const char *text = JOINT_MEANS[e->number].text, *expected = JOINT_MEANS[e->number].mean;
    mcsa_exact_draw draws[] = {draw_of(e, 0, JOINT_MEANS[e->number].y),
                               draw_of(e, 1, JOINT_MEANS[e->number].z)};
    mcsa_recursion r = {e->algebra, .draw_count = MCSA_COUNT(draws), .draws = draws};
    e->names[Y] = draws[0].symbol;
    e->names[Z] = draws[1].symbol;
    e->checked += !expected;
    check_mean(e, text, mcsa_mean_over_draws(&r, expression(e, text)), expected);
}

TEST(draws_are_averaged_in_turn_only_if_every_term_has_a_mean)
{
    assert_each(has_its_joint_mean, JOINT_MEANS);
}

static void integrates_waves(void *context)
{
    example *e = context;
    const char *text = e->number == 0 ? "sin(pi*z)^12" : "sin(pi*z)^13";
    e->algebra->work_left = INFINITY;
    e->checked += e->number;
    check_mean(e, text, mean_of(e, (mcsa_noise)UNIFORM, parsed(e, text)),
               e->number == 0 ? "231/1024" : NULL);
}

TEST(a_product_may_have_twelve_waves)
{
    assert_int_equal(checks_of(integrates_waves, 2, true), 2);
}

enum { MOST_COINS = 40 };

/* Of the mean of a sum of so many terms: 1, 2 b[1], 3 b[2] and so on, among so many fair coins. */
static double work_of_sum(example *e, size_t terms, size_t coins)
{
    mcsa_exact_draw draws[MOST_COINS];
    size_t atoms = e->algebra->atom_count;
    mcsa_expr sum = e->algebra->one;
    slong twice_mean = 2;
    for (size_t j = 0; j < coins; j++)
        draws[j] = draw_of(e, j, (mcsa_noise)LAW(MCSA_INDEX, 2));
    for (size_t j = 0; j + 1 < terms; j++) {
        sum = mcsa_plus(sum, mcsa_scaled(draws[j].symbol, (slong)j + 2, 1));
        twice_mean += (slong)j + 2;
    }
    mcsa_recursion r = {e->algebra, .draw_count = coins, .draws = draws};
    double before = e->algebra->work_left;
    assert_true(mcsa_same(mcsa_mean_over_draws(&r, sum), mcsa_ratio(e->algebra, twice_mean, 2)));
    mcsa_forget_atoms(e->algebra, atoms);
    return before - e->algebra->work_left;
}

static void saves_work(void *context)
{
    example *e = context;
    double by_terms = work_of_sum(e, 17, 17);
    assert_true(2 * by_terms < work_of_sum(e, 16, 17));
    assert_true(2 * by_terms < work_of_sum(e, 17, 16));
    assert_true(work_of_sum(e, 1, MOST_COINS) < 10);
    assert_true(work_of_sum(e, 2, MOST_COINS) < work_of_sum(e, 2, 1) + 1);
    e->checked++;
}

TEST(a_long_sum_is_taken_term_by_term_and_an_absent_draw_costs_nothing)
{
    assert_int_equal(checks_of(saves_work, 1, true), 1);
}

static const struct {
    const char *text;
    bool has_every_moment; /* in a normal z, for each x */
} TAILS[] = {{"z^9*abs(z - 1)", true}, {"exp(x^2)*z/x", true},   {"tanh(z)/(1 + z^2)", true},
             {"exp(z^2)", false},      {"1/z", false},           {"max(1/z, 0)", false},
             {"max(z, 1/z)", false},   {"log(abs(z))/z", false}, {"max(z, x)^2", true},
             {"z/(2 + sin(z))", true}};

static void has_its_tails(void *context)
{
    example *e = context;
    mcsa_exact_draw draw = {e->names[Z], .noise = {.law = mcsa_normal(0, 1)}};
    mcsa_recursion r = {e->algebra, .draw_count = 1, .draws = &draw};
    expression(e, "exp(z^4)"); /* an atom that it does not have is no concern */
    mcsa_expr x = expression(e, TAILS[e->number].text);
    e->checked += mcsa_has_every_moment(&r, x, ON_COLUMNS) == TAILS[e->number].has_every_moment;
}

TEST(poles_and_fast_growth_are_not_taken_to_have_moments)
{
    assert_each(has_its_tails, TAILS);
}

TEST(any_noise_has_a_variance_and_nothing_more)
{
    assert_true(mcsa_moments_below((mcsa_noise)ANY_NOISE) > 2);
    assert_true(mcsa_moments_below((mcsa_noise)ANY_NOISE) < 2 + 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_closed_form_agrees_with_quadrature),
        UNIT(a_mean_is_given_only_where_it_exists),
        UNIT(draws_are_averaged_in_turn_only_if_every_term_has_a_mean),
        UNIT(a_product_may_have_twelve_waves),
        UNIT(a_long_sum_is_taken_term_by_term_and_an_absent_draw_costs_nothing),
        UNIT(any_noise_has_a_variance_and_nothing_more),
        UNIT(poles_and_fast_growth_are_not_taken_to_have_moments)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
