/* The oracles for returns, and their bounds, against closed forms. A bound must be tight as well as
 * valid, or a wrong answer would pass through it. */
#include <math.h>

#include "proofs_checks/support/mdp/experiments.h"
#include "tests/oracles/made_up.h"

/* A coin pays 0 or 2 at t = 0, 1 and 2, with discount 0.9. */
static void coin_returns(mcsa_check *check)
{
    const mdp_case *c = case_of(check, lottery(check, VALUES(0, 2), VALUES(1, 1)));
    assert_close(*oracle_return(check, c->mdp, c->policy, 2).at, 2.71, 1e-14);
    assert_close(*oracle_return_variance(check, c->mdp, c->policy, 2).at, 2.4661, 1e-14);
    assert_close(*oracle_q(check, c->mdp, c->policy).at, 10, 1e-13);
    assert_close(return_reach(c->mdp, 2), 2 * 2.71, 1e-14);
}

TEST(a_coins_returns_have_their_known_moments_and_range)
{
    assert_false(is_rejected(arena, coin_returns));
}

static void tolerances(mcsa_check *check)
{
    const mcsa_mdp *mdp = better_by_a_hair(check);
    assert_true(value_tolerance(mdp) > 0 && value_tolerance(mdp) < HAIR / 10);
    assert_true(return_tolerance(mdp, 200) > 0 && return_tolerance(mdp, 200) < HAIR / 10);
    assert_true(average_tolerance(mdp, 200, 1000) < HAIR / 10);
    assert_true(variance_tolerance(mdp, 9) < HAIR / 10);
}

TEST(rounding_is_far_below_the_least_gap_that_must_be_seen)
{
    assert_false(is_rejected(arena, tolerances));
}

TEST(only_a_return_that_rarely_varies_is_given_a_wider_law)
{
    assert_close(return_law(1, 0.25, 2).variance, 0.25, 0);
    assert_close(return_law(1, 0, 2).variance, 0.04 * 0.04, 1e-18);
}

/* On a circle of five states, the pair of state 3 is taken at t = 3, 8, 13 and so on. */
static void windows(mcsa_check *check)
{
    const mdp_case *c = under_first_actions(check, ring(check, 5, 1, VALUES(0), 0.9), 0);
    const bool *watched = only_pair(check, c, 3);
    for (uint64_t first = 1; first <= 9; first++)
        for (period steps = {first, first}; steps.last <= 9; steps.last++) {
            bool met = (first <= 3 && steps.last >= 3) || (first <= 8 && steps.last >= 8);
            event seen = avoiding(check, "", c, watched, steps);
            uint64_t count = 0;
            seen.count(check, seen.plan, 1, &count);
            assert_int_equal(count, !met);
            assert_close(*chance_of_avoiding(check, c, watched, steps).at, !met, 0);
        }
}

TEST(a_window_is_watched_from_its_first_step_to_its_last)
{
    assert_false(is_rejected(arena, windows));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_coins_returns_have_their_known_moments_and_range),
        UNIT(rounding_is_far_below_the_least_gap_that_must_be_seen),
        UNIT(only_a_return_that_rarely_varies_is_given_a_wider_law),
        UNIT(a_window_is_watched_from_its_first_step_to_its_last),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
