/* Fractions and balls, one operation at a time. */
#include "tests/algebra/leaks.h"
#include "tests/algebra/operations.h"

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
                 {"max(0.5, 2^200/2^201)", "1/2"},
                 {"floor(1e30 + 0.5)", "1000000000000000000000000000000"},
                 {"(-2/3)^3", "-8/27"},
                 {"2^127", "170141183460469231731687303715884105728"},
                 {"2^200/2^137", "9223372036854775808"},
                 {"2^200/2^136", NULL},
                 {"2^128", NULL},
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

static const char *fraction_text(example *e, const mcsa_real *x)
{
    char digits[100];
    return x->is_rational ? mcsa_format(e->arena, "%s", fmpq_get_str(digits, 10, x->fraction))
                          : "a ball";
}

static void reads_a_decimal(void *context)
{
    example *e = context;
    mcsa_real *x = mcsa_reals(e->arena, 2);
    assert_string_equal(fraction_text(e, &x[1]), "0");
    int digits = whole_between(e, -999, 999);
    mcsa_real_set_literal(&x[0], digits / 100.0, MCSA_PRECISION);
    mcsa_real_set_ratio(&x[1], digits, 100);
    assert_string_equal(fraction_text(e, &x[0]), fraction_text(e, &x[1]));

    double any = ldexp(mcsa_next_uniform(e->stream), whole_between(e, -999, 999));
    mcsa_real_set_literal(x, any, MCSA_PRECISION);
    assert_true(x->is_rational && mcsa_real_midpoint(x) == any);
    mcsa_real_set_literal(x, INFINITY, MCSA_PRECISION);
    assert_false(mcsa_real_is_finite(x));
    e->checked++;
}

TEST(a_literal_is_the_shortest_decimal_that_rounds_to_it)
{
    assert_often(reads_a_decimal, 400, 400);
}

static void keeps_undefined(void *context)
{
    example *e = context;
    operation o = any_operation(e);
    mcsa_real *x = exactly(e, 3, (double[]){whole_between(e, -1, 1), 0, 0});
    x[0].is_rational = whole_between(e, 0, 1);
    bool is_zero = arb_is_zero(x[0].ball);
    mcsa_real_set_literal(&x[1], NAN, MCSA_PRECISION);
    mcsa_real_operate(&x[2], o.op, o.which, &x[1], &x[0], MCSA_PRECISION);
    assert_false(mcsa_real_is_finite(&x[2]));
    mcsa_real_operate(&x[2], o.op, o.which, &x[0], &x[1], MCSA_PRECISION);
    if (o.op == (is_zero ? OP_WHEN : OP_UNLESS))
        assert_string_equal(fraction_text(e, &x[2]), "0");
    else if (o.op < OP_ABS)
        assert_false(mcsa_real_is_finite(&x[2]));
    e->checked++;
}

TEST(what_is_undefined_stays_so_unless_it_is_the_side_not_taken)
{
    assert_often(keeps_undefined, 1000, 1000);
}

static void ignores_the_second(void *context)
{
    example *e = context;
    mcsa_real *x = exactly(e, 3, (double[]){0, 7, 7});
    mcsa_ball_operate(x[1].ball, OP_FUNCTION, MCSA_CBRT, x[0].ball, x[2].ball, MCSA_PRECISION);
    assert_true(arb_is_zero(x[1].ball));
    mcsa_real_set_ratio(&x[0], -1, 3);
    x[1].is_rational = false;
    mcsa_real_operate(&x[2], OP_ABS, 0, &x[0], &x[1], MCSA_PRECISION);
    assert_string_equal(fraction_text(e, &x[2]), "1/3");
    e->checked++;
}

TEST(an_operation_on_one_number_depends_on_no_other)
{
    assert_often(ignores_the_second, 1, 1);
}

/* (2^doublings)^(above / below), at a precision that has room for it. */
static const struct {
    ulong doublings;
    slong above;
    ulong below;
    bool is_fraction;
} POWERS[] = {{1, -65535, 1, true},
              {1, -65536, 1, false},
              {65535, -1, 65535, true},
              {65536, -1, 65536, false}};

static void is_a_fraction_as_stated(void *context)
{
    example *e = context;
    mcsa_real *x = exactly(e, 2, (double[]){1, 0});
    fmpq_mul_2exp(x->fraction, x->fraction, POWERS[e->number].doublings);
    mcsa_real_set_ratio(&x[1], POWERS[e->number].above, POWERS[e->number].below);
    mcsa_real_operate(x, OP_POWER, 0, &x[0], &x[1],
                      POWERS[e->number].below == 1 ? 70000 : MCSA_PRECISION);
    assert_true(is_sharp(x));
    assert_int_equal(x->is_rational, POWERS[e->number].is_fraction);
    e->checked++;
}

TEST(an_exponent_past_sixteen_bits_is_left_to_balls)
{
    assert_each(is_a_fraction_as_stated, POWERS);
}

/* A fraction may still hold the ball that it had before. */
static void adds_a_product(void *context)
{
    example *e = context;
    mcsa_real *x = exactly(e, 3, (double[]){2, 3, 5});
    for (size_t i = 0; i < 3; i++) {
        x[i].is_rational = e->number >> i & 1;
        if (x[i].is_rational)
            arb_one(x[i].ball);
    }
    mcsa_real_add_product(&x[0], &x[1], &x[2], MCSA_PRECISION);
    assert_close(mcsa_real_midpoint(x), 17, 0);
    e->checked++;
}

TEST(a_product_is_added_for_any_mixture_of_fractions_and_balls)
{
    assert_often(adds_a_product, 8, 8);
}

/* The logistic map uses each value twice, so the formula written out would have 2^60 parts. */
TEST(a_constant_with_shared_parts_is_worked_out_once)
{
    formula_graph *graph = mcsa_graph_open(arena);
    graph->exact = true;
    node_id x = mcsa_node_constant(graph, 0.1);
    double expected = 0.1;
    for (int i = 0; i < 60; i++, expected *= 1 - expected) {
        node_id negative = mcsa_node(graph, OP_MULTIPLY, mcsa_node_constant(graph, -1), x);
        x = mcsa_node(graph, OP_MULTIPLY, x,
                      mcsa_node(graph, OP_ADD, mcsa_node_constant(graph, 1), negative));
    }
    node_id varying = mcsa_node(graph, OP_ADD, x, mcsa_node_name(graph, OP_K, 0));
    const mcsa_real *values = mcsa_constant_values(arena, graph);
    assert_close(mcsa_real_midpoint(&values[x]), expected, 1e-15);
    assert_true(mcsa_real_is_zero(&values[varying]));
}

static void takes_a_large_root(void *context)
{
    example *e = context;
    mcsa_real *x = mcsa_reals(e->arena, 1);
    mcsa_real_set_literal(x, 1e60, MCSA_PRECISION);
    mcsa_real_operate(x, OP_SQRT, 0, x, x, MCSA_PRECISION);
    assert_close(mcsa_real_midpoint(x), 1e30, 0);
    mcsa_real_operate(x, OP_FUNCTION, MCSA_LOG, x, x, (slong)8 * MCSA_PRECISION);
    assert_close(mcsa_real_midpoint(x), log(1e30), 1e-13);
}

TEST(large_numbers_are_released)
{
    assert_no_leak(takes_a_large_root);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(an_operation_agrees_with_floating_point),
        UNIT(a_ball_contains_the_result_for_every_point_of_its_operands),
        UNIT(fractions_stay_exact_while_they_are_small),
        UNIT(a_literal_is_the_shortest_decimal_that_rounds_to_it),
        UNIT(what_is_undefined_stays_so_unless_it_is_the_side_not_taken),
        UNIT(an_operation_on_one_number_depends_on_no_other),
        UNIT(an_exponent_past_sixteen_bits_is_left_to_balls),
        UNIT(a_product_is_added_for_any_mixture_of_fractions_and_balls),
        UNIT(a_constant_with_shared_parts_is_worked_out_once),
        UNIT(large_numbers_are_released)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
