/* Intervals contain every value, and are no wider than they need be. */
#include <float.h>

#include "tests/algebra/operations.h"

static void interval_contains(void *context)
{
    example *e = context;
    operation o = any_operation(e);
    mcsa_interval a = any_range(e), b = any_range(e);
    mcsa_interval y = mcsa_interval_operate(o.op, o.which, a, b);
    for (int i = 0; i < 12 && !y.undefined; i++, e->checked++) {
        double s = any_within(e, a), t = any_within(e, b);
        const mcsa_real *value = result_of(e, o, s, t);
        if (!mcsa_real_is_finite(value) || surely_outside(e, value, y))
            fail_msg("operation %d, %u of [%g, %g] and [%g, %g] is [%g, %g], but see %g and %g",
                     o.op, o.which, a.low, a.high, b.low, b.high, y.low, y.high, s, t);
    }
    a.undefined = true;
    assert_true(mcsa_interval_operate(o.op, o.which, a, b).undefined);
    a.undefined = false;
    b.undefined = true;
    assert_true(mcsa_interval_operate(o.op, o.which, a, b).undefined || o.op >= OP_WHEN);
    if (o.op >= OP_ABS)
        assert_int_equal(mcsa_interval_operate(o.op, o.which, a, b).undefined, y.undefined);
}

TEST(an_interval_contains_every_value_and_its_flags_are_honest)
{
    assert_often(interval_contains, 5000, 40000);
}

static mcsa_interval interval_of(example *e, formula f, mcsa_box box)
{
    mcsa_interval *ranges = MCSA_NEW(e->arena, mcsa_interval, f.top + 1);
    for (node_id id = 0; id <= f.top; id++) {
        size_t name = name_of(f.graph->nodes[id]);
        ranges[id] = name < NAMES ? box.ranges[mcsa_atom_number(e->names[name])]
                                  : mcsa_node_interval(f.graph, id, ranges);
    }
    return ranges[f.top];
}

static void formula_stays_inside(void *context)
{
    example *e = context;
    formula f = parsed(e, generated(e, whole_language(), 2));
    mcsa_box box = any_box(e);
    mcsa_interval y = interval_of(e, f, box);
    for (int i = 0; i < 8 && !y.undefined; i++) {
        const mcsa_real *point = any_point_in(e, box);
        const mcsa_real *value = value_of(e, f, point, MCSA_PRECISION);
        if (mcsa_real_is_finite(value) && surely_outside(e, value, y))
            fail_msg("%s leaves [%g, %g] at%s", f.text, y.low, y.high, point_text(e, point));
        e->checked += mcsa_real_is_finite(value);
    }
}

TEST(a_formula_stays_inside_its_interval)
{
    assert_often(formula_stays_inside, 1500, 6000);
}

/* For x above 0, and any y. */
static const struct {
    const char *text;
    mcsa_interval range;
} SHARP[] = {{"1/x", {0, INFINITY, true, false}},
             {"-3/(x + 1)", {-3, 0, true, false}},
             {"x/(-k)", {-INFINITY, 0, true, false}},
             {"y*y", {0, INFINITY, false, false}},
             {"x + y^4", {0, INFINITY, true, false}},
             {"x^3*sqrt(x)", {0, INFINITY, true, false}},
             {"k^-0.5", {0, 1, true, false}},
             {"abs(y)^0.5", {0, INFINITY, false, false}},
             {"exp(y)", {0, INFINITY, true, false}},
             {"log(k)", {0, INFINITY, false, false}},
             {"log1p(x)", {0, INFINITY, true, false}},
             {"tanh(x)", {0, 1, true, false}},
             {"cosh(y)", {1, INFINITY, true, false}},
             {"sigmoid(y)", {0, 1, true, false}},
             {"sin(y)", {-1, 1, false, false}},
             {"sin(2*tanh(x))", {0, 1, false, false}},
             {"cos(3 + tanh(x)/2)", {-1, -0.9364566872907963, true, false}},
             {"tan(tanh(x))", {0, 1.5574077246549023, false, false}},
             {"max(x, y)", {0, INFINITY, true, false}},
             {"min(x, 2)", {0, 2, true, false}},
             {"x > 0", {1, 1, true, false}},
             {"k < 1", {0, 0, false, false}},
             {"k >= 1", {1, 1, true, false}},
             {"x == 0", {0, 0, false, false}},
             {"if(y > 0, 2, 3)", {2, 3, true, false}},
             {"if(x > 0, 2, log(y))", {2, 2, true, false}}};

static void interval_is_sharp(void *context)
{
    example *e = context;
    mcsa_box box =
        mcsa_box_with(MCSA_EVERYWHERE, e->names[X], (mcsa_interval){0, INFINITY, .nonzero = true});
    mcsa_interval y = interval_of(e, parsed(e, SHARP[e->number].text), box),
                  expected = SHARP[e->number].range;
    if (y.undefined || (expected.nonzero && !y.nonzero) || y.low < expected.low - 1e-15 ||
        y.high > expected.high + 1e-15)
        fail_msg("%s is in [%g, %g]", SHARP[e->number].text, y.low, y.high);
    e->checked++;
}

TEST(intervals_are_no_wider_than_they_need_be)
{
    assert_each(interval_is_sharp, SHARP);
}

#define CLOSED(low, high)                                                                          \
    {                                                                                              \
        low, high, .nonzero = false                                                                \
    }
#define NONZERO(low, high)                                                                         \
    {                                                                                              \
        low, high, .nonzero = true                                                                 \
    }
#define UNDEFINED                                                                                  \
    {                                                                                              \
        -INFINITY, INFINITY, .undefined = true                                                     \
    }

/* Each end is the very double, and each flag is as stated. */
static const struct {
    const char *text;
    mcsa_interval x, range;
} EXACT[] = {
    {"abs(x)", CLOSED(-3, 2), CLOSED(0, 3)},

    {"1/x", NONZERO(-2, 0), NONZERO(-INFINITY, -0.5)},
    {"1/x", NONZERO(-2, 1), NONZERO(-INFINITY, INFINITY)},
    {"x*(1 + y^2)", CLOSED(0, 0), CLOSED(0, 0)},
    {"x == 0", CLOSED(0, 0), NONZERO(1, 1)},
    {"x == 0", CLOSED(-1, 0), CLOSED(0, 1)},
    {"if(x, 2, 3)", CLOSED(0, 0), NONZERO(3, 3)},
    {"if(x, 2, 3)", {0, 1, false, true}, {2, 3, true, true}},
    {"if(x, 2, sqrt(y))", CLOSED(0, 1), UNDEFINED},

    {"x^-2", NONZERO(-4, -2), NONZERO(0.0625, 0.25)},
    {"x^(0*y)", CLOSED(-1, 1), NONZERO(1, 1)},
    {"x^32767", CLOSED(-1, 1), CLOSED(-1, 1)},
    {"x^-1e10", NONZERO(1, 2), NONZERO(0, 1)},
    {"x^(tanh(y^2) - 1)", NONZERO(-0.0, 1), NONZERO(1, INFINITY)},
    {"x^(tanh(y^2) - 1)", CLOSED(0, 1), UNDEFINED},
    {"x^tanh(y^2)", CLOSED(0, 1), UNDEFINED},

    {"log(x)", CLOSED(0, 1), UNDEFINED},
    {"log2(x)", CLOSED(0, 1), UNDEFINED},
    {"log10(x)", CLOSED(0, 1), UNDEFINED},
    {"log1p(x)", CLOSED(-1, 1), UNDEFINED},

    /* The ends are rounded outward, but never out of the function's range. */
    {"exp(x)", NONZERO(1, 1), NONZERO(2.718281828459045, 2.7182818284590455)},
    {"atan(x)", CLOSED(-INFINITY, INFINITY), CLOSED(-1.5707963267948968, 1.5707963267948968)},
    {"tanh(x)", CLOSED(-100, 100), CLOSED(-1, 1)},
    {"cos(x)", NONZERO(DBL_TRUE_MIN, DBL_TRUE_MIN), NONZERO(1 - DBL_EPSILON / 2, 1)},
    {"cos(x)", NONZERO(-DBL_TRUE_MIN, -DBL_TRUE_MIN), NONZERO(1 - DBL_EPSILON / 2, 1)},
    {"sin(x)", CLOSED(0, 3), CLOSED(0, 1)},
    {"cos(x)", CLOSED(-0.25, 3.25), CLOSED(-1, 1)},
    {"cos(x)", CLOSED(0, 0), NONZERO(1, 1)},

    /* Past the largest double, and below the least. */
    {"exp(x)", CLOSED(-1e100, 1e100), NONZERO(0, INFINITY)},
    {"exp(x)", NONZERO(1e100, 1e101), NONZERO(DBL_MAX, INFINITY)},
    {"sinh(x)", NONZERO(-1e101, -1e100), NONZERO(-INFINITY, -DBL_MAX)},
    {"log(2 + exp(x)) > 1e200", NONZERO(1e100, 1e101), CLOSED(0, 1)},
    {"sigmoid(x)", NONZERO(-1e101, -1e100), NONZERO(0, DBL_TRUE_MIN)}};

static void expect_interval(const char *text, mcsa_interval y, mcsa_interval expected)
{
    if (y.low != expected.low || y.high != expected.high || y.nonzero != expected.nonzero ||
        y.undefined != expected.undefined)
        fail_msg("%s is in [%.17g, %.17g], nonzero %d, undefined %d", text, y.low, y.high,
                 y.nonzero, y.undefined);
}

static void interval_is_exact(void *context)
{
    example *e = context;
    mcsa_box box = mcsa_box_with(MCSA_EVERYWHERE, e->names[X], EXACT[e->number].x);
    expect_interval(EXACT[e->number].text, interval_of(e, parsed(e, EXACT[e->number].text), box),
                    EXACT[e->number].range);
    e->checked++;
}

TEST(these_intervals_are_found_to_the_last_bit)
{
    assert_each(interval_is_exact, EXACT);
}

/* Here doubles are 2 apart, so there is none between the ends. */
TEST(a_wave_far_out_has_its_peaks)
{
    for (int i = 0; i < 100; i++) {
        double low = 0x1p53 + 2 * i;
        mcsa_interval x = mcsa_between(low, low + 2),
                      y = mcsa_interval_operate(OP_FUNCTION, MCSA_SIN, x, x);
        assert_int_equal(y.high == 1, cos(x.low) > 0 && cos(x.high) < 0);
        assert_int_equal(y.low == -1, cos(x.low) < 0 && cos(x.high) > 0);
    }
}

TEST(an_interval_tells_its_side_and_its_size)
{
    assert_true(mcsa_between(0.5, 2).nonzero && mcsa_between(-2, -0.5).nonzero);
    assert_false(mcsa_between(0, 2).nonzero || mcsa_between(-2, 0).nonzero ||
                 mcsa_between(-2, 0.5).nonzero);
    assert_true(mcsa_is_above_zero(mcsa_between(0, 1), false));
    assert_true(mcsa_is_above_zero(mcsa_between(0.5, 1), true));
    assert_false(mcsa_is_above_zero(mcsa_between(0, 1), true));
    assert_false(mcsa_is_above_zero(mcsa_between(-1, 1), false));
    assert_true(mcsa_is_bounded(mcsa_between(-1, 1)));
    assert_false(mcsa_is_bounded(mcsa_between(-INFINITY, 1)));
    assert_false(mcsa_is_bounded(mcsa_between(1, INFINITY)));
    mcsa_interval doubtful = {1, 2, .nonzero = true, .undefined = true};
    assert_false(mcsa_is_bounded(doubtful) || mcsa_is_above_zero(doubtful, false));
    assert_close(mcsa_magnitude(mcsa_between(-3, 2)), 3, 0);
    assert_close(mcsa_magnitude(mcsa_between(-2, 3)), 3, 0);
}

TEST(a_whole_power_keeps_what_is_undefined)
{
    mcsa_interval doubtful = {2, 2, .nonzero = true, .undefined = true};
    for (int n = -2; n <= 2; n++)
        expect_interval("2^n", mcsa_interval_power(doubtful, n),
                        (mcsa_interval){ldexp(1, n), ldexp(1, n), true, true});
    assert_true(mcsa_interval_power(mcsa_between(-1, 1), -1).undefined);
}

TEST(a_gamma_variate_needs_a_shape_above_zero)
{
    mcsa_interval unit = mcsa_between(0, 1);
    expect_interval("shape 1", mcsa_interval_operate(OP_GAMMA, 0, mcsa_between(1, 1), unit),
                    mcsa_between(-INFINITY, INFINITY));
    assert_true(mcsa_interval_operate(OP_GAMMA, 0, unit, unit).undefined);
}

TEST(a_constant_is_its_decimal_only_in_an_exact_graph)
{
    formula_graph *graph = mcsa_graph_open(arena);
    node_id tenth = mcsa_node_constant(graph, 0.1), infinite = mcsa_node_constant(graph, INFINITY);
    expect_interval("0.1", mcsa_node_interval(graph, tenth, NULL), mcsa_between(0.1, 0.1));
    assert_true(mcsa_node_interval(graph, infinite, NULL).undefined);
    graph->exact = true;
    expect_interval("1/10", mcsa_node_interval(graph, tenth, NULL),
                    mcsa_between(nextafter(0.1, 0), 0.1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(an_interval_contains_every_value_and_its_flags_are_honest),
        UNIT(a_formula_stays_inside_its_interval),
        UNIT(intervals_are_no_wider_than_they_need_be),
        UNIT(these_intervals_are_found_to_the_last_bit),
        UNIT(a_wave_far_out_has_its_peaks),
        UNIT(an_interval_tells_its_side_and_its_size),
        UNIT(a_whole_power_keeps_what_is_undefined),
        UNIT(a_gamma_variate_needs_a_shape_above_zero),
        UNIT(a_constant_is_its_decimal_only_in_an_exact_graph)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
