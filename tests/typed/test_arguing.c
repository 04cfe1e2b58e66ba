/* The parts that arguments share: sentences, attempts, orders as formulas, and rounding. */
#include "tests/support/testing.h"
#include "typed/theorems/chains.h"

static mcsa_proof proof_in(mcsa_arena *arena)
{
    return (mcsa_proof){mcsa_algebra_open(arena, 0, INFINITY), .argument = "", .theorems = ""};
}

static void argue_and_give_up(mcsa_proof *p, void *context)
{
    mcsa_argue(p, "a lemma", "So it is near.");
    p->resolution = 2;
    mcsa_give_up(p->algebra, "%s", (const char *)context);
}

TEST(an_attempt_that_gives_up_leaves_nothing_behind)
{
    mcsa_proof p = proof_in(arena);
    mcsa_argue(&p, "a theorem", "It is bounded.");
    p.resolution = 1;
    assert_false(mcsa_try(&p, argue_and_give_up, "it is not known"));
    assert_string_equal(p.argument, "It is bounded.");
    assert_string_equal(p.theorems, "a theorem");
    assert_close(p.resolution, 1, 0);
}

TEST(a_long_sentence_leaves_room_for_the_conclusion)
{
    mcsa_proof p = proof_in(arena);
    mcsa_argue(&p, NULL, "%02000d", 0);
    mcsa_argue(&p, NULL, "So it holds.");
    assert_string_equal(p.argument + 599, " So it holds.");
}

/* k^(1/7) log(k)^(2/7) ..., and then exp(k^(1/3)/2). */
static void write_powers_of_logarithms(mcsa_proof *p, void *context)
{
    (void)context;
    mcsa_expr level = p->algebra->k, expected = p->algebra->one;
    mcsa_order order = mcsa_order_one(p->algebra);
    for (size_t i = 0; i + 1 < MCSA_LEVELS; i++) {
        mcsa_expr power = mcsa_ratio(p->algebra, (slong)i + 1, 7);
        order = mcsa_order_times(order, mcsa_order_power(i, power));
        expected = mcsa_times(expected, mcsa_applied(OP_POWER, 0, level, power));
        level = mcsa_function_of(MCSA_LOG, level);
        assert_true(mcsa_same(mcsa_order_formula(order), expected));
    }
    mcsa_expr half = mcsa_ratio(p->algebra, 1, 2);
    order = mcsa_order_exponential(half, mcsa_order_power(0, mcsa_ratio(p->algebra, 1, 3)));
    expected = mcsa_applied(OP_POWER, 0, p->algebra->k, mcsa_ratio(p->algebra, 1, 3));
    assert_true(mcsa_same(mcsa_order_formula(order),
                          mcsa_function_of(MCSA_EXP, mcsa_times(half, expected))));
}

static void write_what_vanishes(mcsa_proof *p, void *context)
{
    (void)context;
    mcsa_order_formula(mcsa_order_vanishing(p->algebra));
}

static void write_an_unknown_constant(mcsa_proof *p, void *context)
{
    (void)context;
    mcsa_terms_formula(mcsa_series_constant(mcsa_enclosed(p->algebra, NULL, mcsa_between(1, 2))));
}

TEST(an_order_has_a_formula_if_all_of_it_is_known)
{
    mcsa_proof p = proof_in(arena);
    assert_true(mcsa_try(&p, write_powers_of_logarithms, NULL));
    assert_false(mcsa_try(&p, write_what_vanishes, NULL));
    assert_false(mcsa_try(&p, write_an_unknown_constant, NULL));
}

static void find_the_second_state(mcsa_proof *p, void *context)
{
    (void)context;
    mcsa_exact_state states[3] = {{0}};
    for (size_t i = 0; i < MCSA_COUNT(states); i++)
        states[i].symbol = mcsa_name(p->algebra, OP_UNKNOWN, i, "x", mcsa_between(0, 1));
    mcsa_recursion r = {p->algebra, MCSA_COUNT(states), .states = states};
    assert_int_equal(mcsa_only_state(&r, mcsa_times(p->algebra->k, states[1].symbol)), 1);
}

TEST(the_only_state_of_a_formula_need_not_be_the_first)
{
    mcsa_proof p = proof_in(arena);
    assert_true(mcsa_try(&p, find_the_second_state, NULL));
}

typedef struct {
    double value[2], claimed, tolerance[2], scale;
    mcsa_verdict verdict;
    double resolution;
} comparison;

static void compare(mcsa_proof *p, void *context)
{
    const comparison *c = context;
    mcsa_decide(p,
                mcsa_agrees_to_rounding(p, mcsa_between(c->value[0], c->value[1]),
                                        mcsa_between(c->claimed, c->claimed),
                                        mcsa_between(c->tolerance[0], c->tolerance[1]), c->scale));
}

TEST(a_rounded_value_differs_from_a_claim_only_by_a_wide_margin)
{
    const double rounding = 0x1p-50, sharp = 0x1p-30;
    comparison comparisons[] = {
        /* Within the tolerance */
        {{-1, 2}, 0, {2, 3}, 1, MCSA_HOLDS, 5},
        {{-1, 2.5}, 0, {2, 3}, 1, MCSA_INCONCLUSIVE, 0},
        /* Sharp, for the scale or for the claim, and touching it */
        {{3, 3 + 4 * sharp}, 0, {2, 3}, 4, MCSA_HOLDS, 6 + 4 * sharp},
        {{3, 3 + 5 * sharp}, 0, {2, 3}, 4, MCSA_INCONCLUSIVE, 0},
        {{4, 4 + 3 * sharp}, 4, {0, 0}, 0, MCSA_HOLDS, 3 * sharp + 4 * rounding},
        {{sharp / 2, sharp}, 0, {0, 0}, 1, MCSA_INCONCLUSIVE, 0},
        /* Off by more than 64 times the width, or the rounding of 1, or that of the claim */
        {{66, 67}, 0, {1, 2}, 1, MCSA_INCONCLUSIVE, 0},
        {{66.5, 67.5}, 0, {1, 2}, 1, MCSA_REFUTED, 0},
        {{-67.5, -66.5}, 0, {1, 2}, 1, MCSA_REFUTED, 0},
        {{64 * rounding, 64 * rounding}, 0, {0, 0}, 1, MCSA_INCONCLUSIVE, 0},
        {{65 * rounding, 65 * rounding}, 0, {0, 0}, 1, MCSA_REFUTED, 0},
        {{8 + 1024 * rounding, 8 + 1024 * rounding}, 8, {0, 0}, 1, MCSA_INCONCLUSIVE, 0},
        {{8 + 1040 * rounding, 8 + 1040 * rounding}, 8, {0, 0}, 1, MCSA_REFUTED, 0},
        /* Without a bound */
        {{0, 0}, 0, {1, INFINITY}, 1, MCSA_INCONCLUSIVE, 0},
        {{0, INFINITY}, 0, {0, 0}, INFINITY, MCSA_INCONCLUSIVE, 0}};
    for (comparison *c = comparisons; c < comparisons + MCSA_COUNT(comparisons); c++) {
        mcsa_proof p = proof_in(arena);
        p.verdict = MCSA_INCONCLUSIVE;
        mcsa_try(&p, compare, c);
        assert_int_equal(p.verdict, c->verdict);
        assert_close(p.resolution, c->resolution, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(an_attempt_that_gives_up_leaves_nothing_behind),
        UNIT(a_long_sentence_leaves_room_for_the_conclusion),
        UNIT(an_order_has_a_formula_if_all_of_it_is_known),
        UNIT(the_only_state_of_a_formula_need_not_be_the_first),
        UNIT(a_rounded_value_differs_from_a_claim_only_by_a_wide_margin)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
