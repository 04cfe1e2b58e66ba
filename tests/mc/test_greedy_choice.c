#include "mc/greedy_choice.h"
#include "stats/tails.h"
#include "tests/mdp/models.h"

static mcsa_greedy_choice opened(mcsa_arena *arena, const mcsa_shape *shape, double untried,
                                 const mcsa_policy *initial)
{
    mcsa_greedy_choice choice = {.untried = untried, .initial = initial};
    assert_ok(mcsa_returns_open(arena, shape, 1, MCSA_FIRST_VISIT, &choice.returns));
    assert_ok(mcsa_greedy_open(arena, &choice));
    mcsa_greedy_refresh(&choice);
    return choice;
}

static double worth(const mcsa_greedy_choice *choice, size_t state, size_t pair)
{
    const size_t *first = choice->returns.shape->first_pair + state;
    for (size_t other = first[0]; choice->initial && other < first[1]; other++)
        if (choice->returns.visits[other] == 0)
            return choice->initial->probability[pair];
    return choice->returns.visits[pair] ? choice->returns.q[pair] : choice->untried;
}

static void assert_agrees_with_a_scan(const mcsa_greedy_choice *choice, size_t state,
                                      mcsa_stream *stream)
{
    const size_t *first = choice->returns.shape->first_pair + state;
    size_t best = MCSA_NO_PAIR;
    double most = -INFINITY;
    for (size_t pair = first[0]; pair < first[1]; pair++) {
        double value = worth(choice, state, pair);
        if (value >= most)
            best = value > most || pair == first[0] ? pair : MCSA_TIED;
        most = fmax(most, value);
    }
    assert_int_equal(choice->best[state], best);
    if (best == MCSA_TIED)
        assert_true(worth(choice, state, mcsa_greedy_break_tie(choice, state, stream)) == most);
}

/* The values are whole numbers, so that many tie, and may all be negative or all positive. */
TEST(the_choice_is_that_of_a_scan_after_every_change)
{
    static const size_t first_pair[] = {0, 1, 3, 3, 6, 22, 39, 109};
    const mcsa_shape shape = {MCSA_COUNT(first_pair) - 1, 109, first_pair};
    const double untried[] = {INFINITY, -INFINITY, 0, -3};
    mcsa_stream *stream = test_stream(arena, "changes");
    mcsa_policy initial;
    assert_ok(mcsa_policy_random(arena, test_source("initial"), &shape, &initial));
    for (size_t trial = 0; trial < 24; trial++) {
        mcsa_greedy_choice choice =
            opened(arena, &shape, untried[trial % 4], trial % 8 < 4 ? NULL : &initial);
        double lowest = 50 * (double)(trial % 3) - 70;
        for (size_t change = 0; change < 1000; change++) {
            size_t pair = mcsa_next_index(stream, change % 2 ? 6 : shape.pairs);
            choice.returns.visits[pair]++;
            choice.returns.q[pair] = lowest + (double)mcsa_next_index(stream, trial < 12 ? 4 : 40);
            if (trial % 5 == 4 && change % 2)
                mcsa_greedy_refresh(&choice);
            else
                mcsa_greedy_update(&choice, 1, &pair);
            assert_agrees_with_a_scan(&choice, mcsa_state_of_pair(&shape, pair), stream);
        }
        assert_agrees_with_a_scan(&choice, 2, stream);
    }
}

TEST(any_number_of_tied_actions_are_taken_equally)
{
    enum { MOST = 200, DRAWS_EACH = 100 };
    mcsa_stream *stream = test_stream(arena, "ties");
    for (size_t tied = 2; tied < MOST; tied += 1 + tied / 3) {
        const size_t first_pair[] = {0, 3, 3 + tied};
        const mcsa_shape shape = {2, 3 + tied, first_pair};
        mcsa_greedy_choice choice = opened(arena, &shape, -1, NULL);
        uint64_t taken[MOST] = {0}, draws = DRAWS_EACH * tied;
        for (uint64_t i = 0; i < draws; i++) {
            size_t action = mcsa_greedy_break_tie(&choice, 1, stream) - 3;
            assert_true(action < tied);
            taken[action]++;
        }
        for (size_t a = 0; a < tied; a++)
            assert_true(mcsa_two_sided(mcsa_binomial_tails(taken[a], draws, 1 / (double)tied)) >
                        1e-12);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(the_choice_is_that_of_a_scan_after_every_change),
        UNIT(any_number_of_tied_actions_are_taken_equally),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
