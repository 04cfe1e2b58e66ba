/* Values at a point, and how close the bounds over a box are. */
#include "tests/algebra/examples.h"

static void evaluate(void *context)
{
    example *e = context;
    const mcsa_real *two = exactly(e, 1, (double[]){2});
    mcsa_expr x = expression(e, "(x + 1)/(x^2 + k)");
    assert_false(mcsa_real_is_finite(mcsa_value_at(x, 1, &e->names[X], two, MCSA_PRECISION)));
    assert_false(mcsa_real_is_finite(mcsa_value_at(x, 1, &e->names[K], two, MCSA_PRECISION)));
    x = mcsa_at(x, e->names[K], e->algebra->one);
    assert_close(mcsa_real_midpoint(mcsa_value_at(x, 1, &e->names[X], two, MCSA_PRECISION)), 0.6,
                 0);
    e->algebra->arena->failed = true;
    mcsa_value(x);
    assert_true(e->algebra->arena->failed);
}

TEST(a_value_needs_every_name_and_forgets_no_lack_of_memory)
{
    assert_once(evaluate);
}

static const struct {
    const char *text;
    double from, to; /* of x */
    mcsa_interval range;
} RANGES[] = {{"x/(x + 1)", 1, INFINITY, {0.5, 1, .nonzero = true}},
              {"x/(x - 1)", -INFINITY, -1, {0.5, 1, .nonzero = true}},
              {"x/(x + 1)", 0.5, INFINITY, {0, INFINITY, .nonzero = true}},
              {"x/(x - 1)", -INFINITY, -0.5, {0, INFINITY, .nonzero = true}},
              {"x/(x^2 + 1)", 1, INFINITY, {0, 1, .nonzero = true}},
              {"x^2 - x", 2, INFINITY, {2, INFINITY, .nonzero = true}},
              {"1/(x^2 - x)", 2, INFINITY, {0, 0.5, .nonzero = true}},
              {"x^2 - 2*x + 2", 1, 2, {-1, 4, .nonzero = false}},
              {"x/(x + 1)", -2, -1, {-INFINITY, INFINITY, .undefined = true}}};

static void is_enclosed(void *context)
{
    example *e = context;
    mcsa_box box = mcsa_box_with(MCSA_EVERYWHERE, e->names[X],
                                 mcsa_between(RANGES[e->number].from, RANGES[e->number].to));
    mcsa_interval found = mcsa_enclose(expression(e, RANGES[e->number].text), box),
                  expected = RANGES[e->number].range;
    if (found.low != expected.low || found.high != expected.high ||
        found.nonzero != expected.nonzero || found.undefined != expected.undefined)
        fail_msg("example %zu is in [%g, %g]", e->number, found.low, found.high);
    e->checked++;
}

TEST(large_names_are_divided_out_for_closer_bounds)
{
    assert_each(is_enclosed, RANGES);
}

static void enclose_newer_atoms(void *context)
{
    example *e = context;
    mcsa_box box = mcsa_box_with(MCSA_EVERYWHERE, e->names[X], mcsa_between(1, 2));
    mcsa_expr name = mcsa_name(e->algebra, OP_UNKNOWN, 2, "u", mcsa_between(10, 20));
    mcsa_expr constant = mcsa_enclosed(e->algebra, NULL, mcsa_between(100, 200));
    mcsa_interval sum = mcsa_enclose(mcsa_plus(e->names[X], mcsa_plus(name, constant)), box);
    assert_true(sum.low == 111 && sum.high == 222);
}

TEST(a_name_that_is_newer_than_a_box_has_its_own_range)
{
    assert_once(enclose_newer_atoms);
}

int main(void)
{
    const struct CMUnitTest tests[] = {UNIT(a_value_needs_every_name_and_forgets_no_lack_of_memory),
                                       UNIT(large_names_are_divided_out_for_closer_bounds),
                                       UNIT(a_name_that_is_newer_than_a_box_has_its_own_range)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
