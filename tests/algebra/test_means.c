/* Means in closed form, against quadrature. */
#include <gsl/gsl_integration.h>

#include "tests/algebra/examples.h"
#include "typed/exact/recursion.h"

static mcsa_expr mean_of(example *e, mcsa_law law, formula f)
{
    mcsa_noise noise = {.law = law};
    mcsa_exact_draw draw = {mcsa_draw_symbol(e->algebra, 0, noise), .noise = noise};
    draw.degrees = law.family == MCSA_STUDENT ? mcsa_literal(e->algebra, law.shape) : NULL;
    e->names[Z] = draw.symbol;
    mcsa_recursion r = {e->algebra, .draw_count = 1, .draws = &draw};
    return mcsa_mean_over_draws(&r, expression_of(e, f));
}

/* Gauss and Legendre's rule on each eighth, as every kink and jump is at a whole number of those.
 * Past the ends, the integrands here are below 1e-12. */
static double by_quadrature(mcsa_family family, formula f, double x, double *size)
{
    enum { CELLS = 8, NODES = 6 };
    static const int ends[][2] = {
        [MCSA_NORMAL] = {-14, 14}, [MCSA_UNIFORM] = {0, 1}, [MCSA_EXPONENTIAL] = {0, 100}};
    gsl_integration_glfixed_table *rule = gsl_integration_glfixed_table_alloc(NODES);
    double sum = 0, point[NAMES] = {[X] = x}, z, weight;
    *size = 0;
    for (int cell = ends[family][0] * CELLS; cell < ends[family][1] * CELLS; cell++)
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
    mcsa_expr mean = mean_of(e, mcsa_law_of(family, 0, 1), f);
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

static const struct {
    mcsa_law law;
    const char *text, *mean; /* NULL if there is none */
} MEANS[] = {{{MCSA_STUDENT, 0, 1, 5}, "z^4 + z^3 + z^2", "25 + 5/3"},
             {{MCSA_STUDENT, 0, 1, 5}, "z^5", NULL},
             {{MCSA_STUDENT, 0, 1, 2.5}, "z^2", "5"},
             {{MCSA_STUDENT, 0, 1, 2}, "z^2", NULL},
             {{MCSA_STUDENT, 0, 1, 1}, "z", NULL},
             {{MCSA_STUDENT, 0, 1, 9}, "exp(z)", NULL},
             {{MCSA_EXPONENTIAL, 0, 1, 0}, "z*exp(0.9*z)", "100"},
             {{MCSA_EXPONENTIAL, 0, 1, 0}, "exp(z)", NULL},
             {{MCSA_EXPONENTIAL, 0, 1, 0}, "sin(z)*exp(2*z)", NULL},
             {{MCSA_EXPONENTIAL, 0, 1, 0}, "exp(x*z)", NULL},
             {{MCSA_UNIFORM, 0, 1, 0}, "1/z", NULL},
             {{MCSA_NORMAL, 0, 1, 0}, "1/z", NULL},
             {{MCSA_NORMAL, 0, 1, 0}, "exp(z^2)", NULL},
             {{MCSA_SIGN, 0, 1, 0}, "max(3*z, 1)^2 + atan(z) + z^7*x", "5"},
             {{MCSA_INDEX, 0, 1, 3}, "1/(z + 1)", "11/18"}};

static void has_its_mean(void *context)
{
    example *e = context;
    const char *text = MEANS[e->number].text, *expected = MEANS[e->number].mean;
    e->checked += !expected;
    mcsa_expr mean = mean_of(e, MEANS[e->number].law, parsed(e, text));
    if (!expected || !mcsa_same(mean, expression(e, expected)))
        fail_msg("the mean of %s is not %s", text, mcsa_text_of(mean));
    e->checked++;
}

TEST(a_mean_is_given_only_where_it_exists)
{
    assert_each(has_its_mean, MEANS);
}

static const struct {
    const char *text;
    bool has_every_moment; /* in a normal z, for each x */
} TAILS[] = {{"z^9*abs(z - 1)", true}, {"exp(x^2)*z/x", true},  {"tanh(z)/(1 + z^2)", true},
             {"exp(z^2)", false},      {"1/z", false},          {"max(1/z, 0)", false},
             {"max(z, 1/z)", false},   {"log(abs(z))/z", false}};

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

int main(void)
{
    const struct CMUnitTest tests[] = {UNIT(a_closed_form_agrees_with_quadrature),
                                       UNIT(a_mean_is_given_only_where_it_exists),
                                       UNIT(poles_and_fast_growth_are_not_taken_to_have_moments)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
