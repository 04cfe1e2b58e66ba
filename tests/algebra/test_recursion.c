/* New recursions from old: with the states moved, and beside a copy. */
#include "tests/algebra/examples.h"
#include "typed/exact/recursion.h"

enum { DRAWS = 3 };

/* x starts at a draw z, and moves by any steps c. */
static mcsa_recursion walk(example *e)
{
    const mcsa_law laws[DRAWS] = {mcsa_normal(0, 1), mcsa_normal(0, 1), {MCSA_STUDENT, 0, 1, 3}};
    mcsa_recursion r = {e->algebra, 1, DRAWS, MCSA_TAKE(e->algebra, mcsa_exact_state, 1),
                        .draws = MCSA_TAKE(e->algebra, mcsa_exact_draw, DRAWS)};
    for (size_t j = 0; j < DRAWS; j++) {
        r.draws[j].noise.law = laws[j];
        r.draws[j].symbol = mcsa_draw_symbol(e->algebra, j, r.draws[j].noise);
    }
    e->names[Z] = r.draws->symbol;
    e->names[C] = r.any_step = mcsa_name(e->algebra, OP_K, 1, "alpha", MCSA_ANY_STEP_RANGE);
    *r.states = (mcsa_exact_state){e->names[X], e->names[Z], expression(e, "x + c"), false};
    return r;
}

static void has_an_independent_copy(void *context)
{
    example *e = context;
    mcsa_recursion r = walk(e);
    mcsa_expr gap = e->names[X];
    mcsa_recursion pair = mcsa_with_copy(&r, &gap);
    mcsa_expr square = mcsa_raised(mcsa_at_start(&pair, gap), 2);
    assert_true(mcsa_same(mcsa_mean_over_draws(&pair, square), expression(e, "2")));
    assert_true(mcsa_same(mcsa_one_step_on(&pair, gap), gap));
    for (size_t j = 0; j < DRAWS; j++)
        assert_int_equal(mcsa_has_every_moment(&pair, pair.draws[DRAWS + j].symbol, ON_COLUMNS),
                         r.draws[j].noise.law.family == MCSA_NORMAL);
    e->checked++;
}

TEST(a_copy_has_draws_of_its_own_with_the_same_laws_and_steps)
{
    assert_int_equal(checks_of(has_an_independent_copy, 1, true), 1);
}

typedef enum { AS_GIVEN, MOVED, COPIED } variant;

static const struct {
    variant of;
    const char *text;
} UNKNOWN_STEPS[] = {{AS_GIVEN, "x + z"}, {AS_GIVEN, "c*k"}, {MOVED, "c*k"}, {COPIED, "c*k"}};

static void has_no_next_value(void *context)
{
    example *e = context;
    mcsa_recursion r = walk(e);
    mcsa_substitution change;
    mcsa_expr x = e->names[X];
    if (UNKNOWN_STEPS[e->number].of == MOVED)
        r = mcsa_recentred(&r, &e->algebra->one, &change);
    if (UNKNOWN_STEPS[e->number].of == COPIED)
        r = mcsa_with_copy(&r, &x);
    e->checked++;
    mcsa_expr next = mcsa_one_step_on(&r, expression(e, UNKNOWN_STEPS[e->number].text));
    fail_msg("%s is followed by %s", UNKNOWN_STEPS[e->number].text, mcsa_text_of(next));
}

TEST(the_next_draw_and_the_next_of_any_steps_are_not_known)
{
    assert_each(has_no_next_value, UNKNOWN_STEPS);
}

static void finds_a_varying_chance(void *context)
{
    example *e = context;
    mcsa_recursion r = walk(e);
    r.draws[DRAWS - 1].chance = expression(e, "1/k");
    assert_true(mcsa_chances_depend_on(&r, ON_K));
    assert_false(mcsa_chances_depend_on(&r, ON_PATH));
    r.draw_count--;
    assert_false(mcsa_chances_depend_on(&r, ON_K));
    e->checked++;
}

TEST(only_a_chance_of_its_own_draws_counts)
{
    assert_int_equal(checks_of(finds_a_varying_chance, 1, true), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_copy_has_draws_of_its_own_with_the_same_laws_and_steps),
        UNIT(the_next_draw_and_the_next_of_any_steps_are_not_known),
        UNIT(only_a_chance_of_its_own_draws_counts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
