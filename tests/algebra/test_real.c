/* Fractions, balls and intervals, one operation at a time and then on whole formulas. */
#include "tests/algebra/examples.h"

typedef struct {
    formula_op op;
    uint32_t which;
} operation;

static operation any_operation(example *e)
{
    static const formula_op ops[] = {OP_ADD,     OP_MULTIPLY, OP_DIVIDE,  OP_POWER, OP_MIN,
                                     OP_MAX,     OP_LESS,     OP_AT_MOST, OP_EQUAL, OP_WHEN,
                                     OP_UNLESS,  OP_ABS,      OP_SIGN,    OP_FLOOR, OP_SQRT,
                                     OP_SIGMOID, OP_SOFTPLUS};
    if (whole_between(e, 0, 2) == 0)
        return (operation){OP_FUNCTION, (uint32_t)whole_between(e, MCSA_SIN, MCSA_ERFC)};
    return (operation){ANY_OF(e, ops), 0};
}

static const mcsa_real *result_of(example *e, operation o, double a, double b)
{
    mcsa_real *x = exactly(e, 2, (double[]){a, b});
    mcsa_real_operate(x, o.op, o.which, &x[0], &x[1], MCSA_PRECISION);
    return x;
}

static void operates_as_floating_point(void *context)
{
    example *e = context;
    operation o = any_operation(e);
    double a = any_within(e, mcsa_between(-4, 4)), b = any_within(e, mcsa_between(-4, 4));
    double expected = mcsa_operate(o.op, o.which, a, b);
    mcsa_real *x = exactly(e, 3, (double[]){a, b, 7});
    x[0].is_rational = whole_between(e, 0, 1);
    x[1].is_rational = whole_between(e, 0, 1);
    bool stays_rational = x[0].is_rational && x[1].is_rational && o.op != OP_POWER &&
                          o.op < OP_SQRT && isfinite(expected);
    mcsa_real *out = &x[whole_between(e, 0, 2)];
    mcsa_real_operate(out, o.op, o.which, &x[0], &x[1], MCSA_PRECISION);
    double found = mcsa_real_midpoint(out);
    if (isfinite(expected) ? !(fabs(found - expected) <= 1e-14 * fabs(expected)) : isfinite(found))
        fail_msg("operation %d, %u of %g and %g is %g, not %g", o.op, o.which, a, b, found,
                 expected);
    assert_true(out->is_rational || !stays_rational);
    e->checked++;
}

TEST(an_operation_agrees_with_floating_point)
{
    assert_often(operates_as_floating_point, 4000, 4000);
}

static void wide_balls_contain(void *context)
{
    example *e = context;
    operation o = any_operation(e);
    double middle[] = {whole_between(e, -8, 8) / 4.0, whole_between(e, -8, 8) / 4.0}, inside[2];
    mcsa_real *x = exactly(e, 3, (double[]){middle[0], middle[1], 0});
    for (size_t i = 0; i < 2; i++) {
        double radius = whole_between(e, 0, 2) / 4.0;
        x[i].is_rational = radius == 0;
        mag_set_d(arb_radref(x[i].ball), radius);
        inside[i] = middle[i] + radius * whole_between(e, -2, 2) / 2;
    }
    mcsa_real_operate(&x[2], o.op, o.which, &x[0], &x[1], MCSA_PRECISION);
    const mcsa_real *sharp = result_of(e, o, inside[0], inside[1]);
    if (mcsa_real_is_finite(&x[2]) && (!mcsa_real_is_finite(sharp) || surely_differ(&x[2], sharp)))
        fail_msg("operation %d, %u misses its value at %g and %g", o.op, o.which, inside[0],
                 inside[1]);
    e->checked += mcsa_real_is_finite(&x[2]);
}

TEST(a_ball_contains_the_result_for_every_point_of_its_operands)
{
    assert_often(wide_balls_contain, 4000, 3000);
}

static const struct {
    const char *text, *fraction; /* NULL if it is not to be one */
} FRACTIONS[] = {{"0.1 + 0.2", "3/10"},
                 {"-1.25e-7", "-1/8000000"},
                 {"1e22/7", "10000000000000000000000/7"},
                 {"0.30000000000000004", "7500000000000001/25000000000000000"},
                 {"(8/27)^(-2/3)", "9/4"},
                 {"sqrt(49/9)", "7/3"},
                 {"floor(-7/2)", "-4"},
                 {"max(1/3, sin(0.1))", "1/3"},
                 {"if(sin(1) > 0, 1/3, log(-1))", "1/3"},
                 {"sqrt(2)", NULL},
                 {"(2/3)^200", NULL}};

static void is_the_fraction(void *context)
{
    example *e = context;
    const mcsa_real *x =
        value_of(e, parsed(e, FRACTIONS[e->number].text), any_point(e), MCSA_PRECISION);
    char digits[100];
    assert_true(is_sharp(x));
    assert_int_equal(x->is_rational, FRACTIONS[e->number].fraction != NULL);
    if (x->is_rational)
        assert_string_equal(fmpq_get_str(digits, 10, x->fraction), FRACTIONS[e->number].fraction);
    e->checked++;
}

TEST(fractions_stay_exact_while_they_are_small)
{
    assert_each(is_the_fraction, FRACTIONS);
}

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(an_operation_agrees_with_floating_point),
        UNIT(a_ball_contains_the_result_for_every_point_of_its_operands),
        UNIT(fractions_stay_exact_while_they_are_small),
        UNIT(an_interval_contains_every_value_and_its_flags_are_honest),
        UNIT(a_formula_stays_inside_its_interval),
        UNIT(intervals_are_no_wider_than_they_need_be)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
