/* An expression means what its formula does, however it is rewritten. */
#include "tests/algebra/examples.h"

enum { POINTS = 6 };

/* Algebra cancels x / x, so nothing is asked of it where the formula is undefined. */
static void expect_equal(example *e, const char *text, mcsa_expr x, const mcsa_real *point,
                         const mcsa_real *expected)
{
    const mcsa_real *found = algebraic_value(e, x, point);
    if (!is_sharp(expected) || !mcsa_real_is_finite(found))
        return;
    if (surely_differ(found, expected))
        fail_msg("%s became %s, which is %.17g and not %.17g at%s", text, mcsa_text_of(x),
                 mcsa_real_midpoint(found), mcsa_real_midpoint(expected), point_text(e, point));
    e->checked += is_sharp(found);
}

static void expect_formula(example *e, formula f, mcsa_expr x, const mcsa_real *point)
{
    expect_equal(e, f.text, x, point, value_of(e, f, point, MCSA_PRECISION));
}

static formula any_formula(example *e)
{
    return parsed(e, generated(e, whole_language(), whole_between(e, 1, 3)));
}

static void keeps_its_value(void *context)
{
    example *e = context;
    formula f = any_formula(e);
    mcsa_expr x = expression_of(e, f);
    for (int i = 0; i < POINTS; i++)
        expect_formula(e, f, x, any_point(e));
}

TEST(an_expression_has_the_value_of_its_formula)
{
    assert_often(keeps_its_value, 2000, 7000);
}

static void substitutes(void *context)
{
    static const char *const images[] = {"0", "-1/2", "2", "y", "1 - x", "x*y", "k + 1", "abs(y)"};
    example *e = context;
    formula f = any_formula(e), image = parsed(e, ANY_OF(e, images));
    mcsa_expr x = mcsa_at(expression_of(e, f), e->names[X], expression_of(e, image));
    for (int i = 0; i < POINTS; i++) {
        mcsa_real *point = any_point(e), *moved = mcsa_reals(e->arena, NAMES);
        for (size_t n = 0; n < NAMES; n++)
            mcsa_real_set(&moved[n],
                          n == X ? value_of(e, image, point, MCSA_PRECISION) : &point[n]);
        expect_equal(e, mcsa_format(e->arena, "%s at x = %s", f.text, image.text), x, point,
                     value_of(e, f, moved, MCSA_PRECISION));
    }
}

static void leaves_the_other_side_alone(void *context)
{
    example *e = context;
    mcsa_expr x = expression(e, "if(k > 1, 1/log(k), 7)");
    e->checked += mcsa_same(mcsa_at(x, e->names[K], e->algebra->one), expression(e, "7"));
}

TEST(substitution_is_composition)
{
    assert_often(leaves_the_other_side_alone, 1, 1);
    assert_often(substitutes, 800, 2500);
}

static void collects(void *context)
{
    example *e = context;
    formula f = any_formula(e);
    mcsa_expr x = expression_of(e, f), sum = e->algebra->zero, name = e->names[X];
    bool by_name = whole_between(e, 0, 1);
    mcsa_collection parts = by_name ? mcsa_collect_in(x, name) : mcsa_collect(x, ON_UNKNOWNS);
    for (size_t i = 0; i < parts.count; i++) {
        mcsa_expr c = parts.coefficients[i];
        assert_false(by_name ? mcsa_involves(c, name) : c->depends & ON_UNKNOWNS);
        for (size_t j = 0; j < i; j++)
            assert_false(mcsa_same(parts.factors[i], parts.factors[j]));
        sum = mcsa_plus(sum, mcsa_times(c, parts.factors[i]));
    }
    expect_formula(e, f, sum, any_point(e));
    mcsa_expr slope = mcsa_linear_slope(x, name);
    if (slope) {
        assert_false(mcsa_involves(slope, name));
        assert_false(mcsa_involves(mcsa_minus(x, mcsa_times(slope, name)), name));
    }
}

TEST(collected_terms_add_up)
{
    assert_often(collects, 800, 350);
}

static double quotient_of_differences(example *e, formula f, const mcsa_real *point, double step)
{
    enum { BITS = 4 * MCSA_PRECISION };
    mcsa_real *moved = mcsa_reals(e->arena, NAMES), *h = exactly(e, 2, (double[]){step, -1});
    for (size_t n = 0; n < NAMES; n++)
        mcsa_real_set(&moved[n], &point[n]);
    mcsa_real_operate(&moved[X], OP_ADD, 0, &moved[X], &h[0], BITS);
    MCSA_REAL(change);
    mcsa_real_set(&change, value_of(e, f, moved, BITS));
    mcsa_real_add_product(&change, &h[1], value_of(e, f, point, BITS), BITS);
    mcsa_real_operate(&change, OP_DIVIDE, 0, &change, &h[0], BITS);
    return is_sharp(&change) ? mcsa_real_midpoint(&change) : NAN;
}

/* The point is not round, as a derivative is promised only away from kinks and jumps. */
static void differentiates(void *context)
{
    example *e = context;
    formula f = any_formula(e);
    mcsa_expr slope = mcsa_derivative(expression_of(e, f), e->names[X]);
    for (int i = 0; i < POINTS / 2; i++) {
        mcsa_real *point = any_point(e);
        mcsa_real_set_ratio(&point[X], 2 * whole_between(e, -1000, 1000) + 1, 2018);
        double expected = quotient_of_differences(e, f, point, 0x1p-150);
        const mcsa_real *found = algebraic_value(e, slope, point);
        if (!(fabs(expected) < 1e9) || !is_sharp(found))
            continue;
        if (fabs(mcsa_real_midpoint(found) - expected) > 1e-10 * (1 + fabs(expected)))
            fail_msg("the slope of %s is %g, not %s, at%s", f.text, expected, mcsa_text_of(slope),
                     point_text(e, point));
        e->checked += expected != 0;
    }
}

TEST(a_derivative_is_the_limit_of_differences)
{
    assert_often(differentiates, 1000, 600);
}

static void encloses(void *context)
{
    example *e = context;
    formula f = parsed(e, generated(e, whole_language(), 2));
    mcsa_expr x = expression_of(e, f);
    mcsa_box box = any_box(e);
    const mcsa_interval ranges[] = {mcsa_enclose(x, box), mcsa_bounds(x, e->names[X], box)};
    mcsa_expr simpler = mcsa_within(x, box);
    for (int i = 0; i < POINTS; i++) {
        const mcsa_real *point = any_point_in(e, box);
        const mcsa_real *value = value_of(e, f, point, MCSA_PRECISION);
        for (size_t r = 0; r < MCSA_COUNT(ranges) && is_sharp(value); r++)
            if (!ranges[r].undefined && surely_outside(e, value, ranges[r]))
                fail_msg("%s leaves [%g, %g] at%s", f.text, ranges[r].low, ranges[r].high,
                         point_text(e, point));
        expect_formula(e, f, simpler, point);
    }
}

TEST(bounds_and_simpler_forms_hold_throughout_a_box)
{
    assert_often(encloses, 500, 1500);
}

/* The step, a sequence of steps, and a state. */
static void translate_a_bare_name(void *context)
{
    example *e = context;
    formula_graph *graph = mcsa_graph_open(e->arena);
    const node_id names[] = {mcsa_node_name(graph, OP_K, 0), mcsa_node_name(graph, OP_K, 1),
                             mcsa_node_name(graph, OP_UNKNOWN, 0)};
    mcsa_expr x = mcsa_translated(mcsa_translation_open(e->algebra, graph), names[e->number]);
    assert_ptr_equal(x, e->names[K]);
    e->checked++;
}

TEST(only_k_has_a_meaning_of_its_own)
{
    assert_int_equal(checks_of(translate_a_bare_name, 3, false), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {UNIT(an_expression_has_the_value_of_its_formula),
                                       UNIT(substitution_is_composition),
                                       UNIT(collected_terms_add_up),
                                       UNIT(a_derivative_is_the_limit_of_differences),
                                       UNIT(bounds_and_simpler_forms_hold_throughout_a_box),
                                       UNIT(only_k_has_a_meaning_of_its_own)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
