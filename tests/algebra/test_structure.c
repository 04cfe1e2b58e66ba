/* Taking expressions apart. */
#include "tests/algebra/examples.h"

static const struct {
    const char *text;
    size_t depth, depth_in_states;
    bool continuous_in_states;
    const char *slope; /* in x, if it is a line */
} SHAPES[] = {{"3", 0, 0, true, "0"},
              {"k*x/y + 1", 0, 0, true, "k/y"},
              {"x^2", 0, 0, true, NULL},
              {"1/x", 0, 0, true, NULL},
              {"x*floor(sin(k)) + (k > 2)", 2, 0, true, "floor(sin(k))"},
              {"x + sin(y) + exp(k)", 1, 1, true, "1"},
              {"sin(x) + floor(x)", 1, 1, false, NULL},
              {"tanh(y) > sin(cos(k))", 3, 2, false, "0"},
              {"max(x, sin(sin(y))) + atan(y)", 3, 3, true, NULL}};

static void has_its_shape(void *context)
{
    example *e = context;
    expression(e, "floor(sin(floor(x*y)))"); /* atoms that are no part of it */
    mcsa_expr x = expression(e, SHAPES[e->number].text), slope = mcsa_linear_slope(x, e->names[X]);
    assert_int_equal(mcsa_nesting_of(x, 0), SHAPES[e->number].depth);
    assert_int_equal(mcsa_nesting_of(x, ON_UNKNOWNS), SHAPES[e->number].depth_in_states);
    assert_int_equal(mcsa_is_continuous(x, ON_UNKNOWNS), SHAPES[e->number].continuous_in_states);
    assert_int_equal(!slope, !SHAPES[e->number].slope);
    if (slope)
        expect_same(e, slope, SHAPES[e->number].slope);
    e->checked++;
}

/* Written out, it would have 2^50 terms. */
static void measure_a_tower(void *context)
{
    example *e = context;
    mcsa_expr x = e->names[X];
    for (int i = 0; i < 50; i++)
        x = mcsa_plus(mcsa_function_of(MCSA_SIN, x), mcsa_function_of(MCSA_TANH, x));
    assert_int_equal(mcsa_nesting_of(x, 0), 50);
}

TEST(depth_continuity_and_slope_are_read_off)
{
    assert_each(has_its_shape, SHAPES);
    assert_once(measure_a_tower);
}

/* A formula, the name, and the derivative in it. */
static const char *const DERIVATIVES[][3] = {
    {"erfc(2*x)", "x", "-4*exp(-4*x^2)/sqrt(pi)"},
    {"floor(x) + (x > 0)", "x", "0"},
    {"sqrt(x) + x^0.3 + log(x)", "x", "0.5/sqrt(x) + 0.3*x^0.3/x + 1/x"},
    {"cos(x) + tanh(x) + atan(x)", "x", "1 - sin(x) - tanh(x)^2 + 1/(1 + x^2)"},
    {"if(k > 2, log(k - 2), 0)", "k", "if(k > 2, 1/(k - 2), 0)"}};

static void is_differentiated(void *context)
{
    example *e = context;
    const char *const *row = DERIVATIVES[e->number];
    expect_same(e, mcsa_derivative(expression(e, row[0]), expression(e, row[1])), row[2]);
    e->checked++;
}

TEST(these_are_derivatives)
{
    assert_each(is_differentiated, DERIVATIVES);
}

static void collect_in_x(void *context)
{
    example *e = context;
    mcsa_collect_in(expression(e, "1/(x + y)"), e->names[X]);
}

static void collect(void *context)
{
    example *e = context;
    assert_int_equal(mcsa_collect(e->algebra->zero, ON_K).count, 0);
    mcsa_collection parts =
        mcsa_collect_in(expression(e, "(4*k - 2*k*x + 3)/(y*k + 2*y)"), e->names[K]);
    assert_int_equal(parts.count, 2);
    expect_same(e, parts.factors[0], "k/(k + 2)");
    expect_same(e, parts.coefficients[0], "(4 - 2*x)/y");
    expect_same(e, parts.factors[1], "1/(k + 2)");
    expect_same(e, parts.coefficients[1], "3/y");
    expect_same(e, *mcsa_collect(expression(e, "4*k - 2*k*x"), ON_K).coefficients, "4 - 2*x");
    assert_false(mcsa_attempt(e->algebra, collect_in_x, e));
    assert_string_equal(e->algebra->reason, "it divides by x + y");
}

TEST(a_denominator_is_collected_only_if_it_is_a_product)
{
    assert_once(collect);
}

static void copy_a_substitution(void *context)
{
    example *e = context;
    mcsa_expr x = expression(e, "k + sin(x + y)");
    mcsa_substitution first = mcsa_substitution_copy(e->algebra, (mcsa_substitution){NULL});
    mcsa_let(first, e->names[K], expression(e, "2"));
    mcsa_let(first, e->names[X], expression(e, "3"));
    expect_same(e, mcsa_substituted(first, x), "2 + sin(3 + y)");
    mcsa_substitution second = mcsa_substitution_copy(e->algebra, first);
    mcsa_let(second, e->names[Y], expression(e, "4"));
    expect_same(e, mcsa_substituted(second, x), "2 + sin(7)");
    assert_ptr_equal(mcsa_substituted((mcsa_substitution){NULL}, x), x);
    assert_ptr_equal(mcsa_at(x, e->names[Z], e->algebra->one), x);
}

TEST(a_copy_of_a_substitution_may_be_added_to)
{
    assert_once(copy_a_substitution);
}

static void use_the_last_atom(void *context)
{
    mcsa_algebra *algebra = context;
    mcsa_expr last = NULL;
    while (algebra->atom_count < algebra->atom_room)
        last = mcsa_name(algebra, OP_UNKNOWN, 0, "u", mcsa_between(1, 2));
    mcsa_expr x = mcsa_times(algebra->k, last);
    assert_true(mcsa_same(*mcsa_collect(x, ON_K).coefficients, last));
    mcsa_substitution first = mcsa_substitution_open(algebra);
    mcsa_let(first, last, algebra->one);
    assert_true(mcsa_same(mcsa_substituted(mcsa_substitution_copy(algebra, first), x), algebra->k));
}

TEST(the_room_for_atoms_may_be_full)
{
    mcsa_algebra *algebra = mcsa_algebra_open(arena, 1, INFINITY);
    assert_true(mcsa_attempt(algebra, use_the_last_atom, algebra));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(depth_continuity_and_slope_are_read_off), UNIT(these_are_derivatives),
        UNIT(a_denominator_is_collected_only_if_it_is_a_product),
        UNIT(a_copy_of_a_substitution_may_be_added_to), UNIT(the_room_for_atoms_may_be_full)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
