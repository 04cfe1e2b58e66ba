#include "mc/learner.h"
#include "solver/evaluation.h"
#include "solver/solve.h"
#include "stats/tails.h"
#include "tests/mdp/models.h"

static mcsa_learner raced(mcsa_arena *arena, const mcsa_mdp *mdp, uint64_t horizon)
{
    mcsa_learner learner;
    mcsa_learning_plan plan = mcsa_usual_plan(MCSA_RACING, mdp->gamma, horizon);
    assert_ok(
        mcsa_learner_open(arena, sampler_of(arena, mdp), plan, test_source("race"), &learner));
    while (!learner.finished)
        assert_ok(mcsa_learner_advance(&learner));
    assert_ok(mcsa_learner_conclude(&learner));
    return learner;
}

/* The budget gives a close pair a million episodes or more, so a gap of 0.01 is ten standard
 * errors, and can cost twice that over time. */
TEST(random_models_are_solved)
{
    for (uint64_t i = 0; i < 3; i++) {
        mcsa_mdp *mdp = random_model(arena, i, 6, 3, 3, 0.5);
        mcsa_learner learner = raced(arena, mdp, 12);
        mcsa_solution best;
        double v[6];
        assert_ok(mcsa_solve(arena, mdp, (mcsa_question){0}, &best));
        assert_ok(mcsa_evaluate(mdp, &learner.greedy, v));
        for (size_t s = 0; s < 6; s++)
            assert_close(v[s], best.v[s], 0.02);
    }
}

/* The gap is 3 standard errors after the 2^20 episodes that every pair gets, and 16 at the most
 * that one may get. It takes 4 to win. */
TEST(close_actions_get_the_episodes)
{
    mcsa_mdp *mdp = MODEL(2, 1, {0, 0, 1, 0.5, 1}, {0, 0, 1, 0.5, -1}, {0, 1, 1, 0.5, 1.004},
                          {0, 1, 1, 0.5, -0.996}, {0, 2, 1, 1, -1});
    mcsa_learner learner = raced(arena, mdp, 0);
    assert_int_equal(mcsa_policy_action(&learner.greedy, 0), 1);
    assert_false(learner.tied[0]);
    assert_int_equal(learner.returns.visits[2], 1 << 20);
}

TEST(a_rare_prize_is_found_and_kept)
{
    mcsa_mdp *mdp = MODEL(2, 1, {0, 0, 1, 1, 1}, {0, 1, 1, 0.999, 0}, {0, 1, 1, 0.001, 5000});
    mcsa_learner learner = raced(arena, mdp, 0);
    assert_int_equal(mcsa_policy_action(&learner.greedy, 0), 1);
    assert_true(learner.iterations < 20);
}

/* If two rounds shared their episodes, these errors would not be independent
 * standard normals. Twin actions with noisy rewards keep the race going to its budget. */
TEST(every_round_draws_new_episodes)
{
    enum { RACES = 150 };
    mcsa_mdp *mdp = MODEL(1, 0, {0, 0, 0, 1, 0}, {0, 1, 0, 1, 0});
    mdp->reward_noise = mcsa_normal(0, 1);
    const mcsa_sampler *sampler = sampler_of(arena, mdp);
    mcsa_policy policy = uniform_policy(arena, mdp);
    double squares = 0;
    for (uint64_t i = 0; i < RACES; i++) {
        mcsa_race race;
        bool settled;
        mcsa_source source = mcsa_source_numbered(test_source("rounds"), i);
        assert_ok(mcsa_race_open(arena, sampler, (mcsa_episode_plan){0, 99, 2}, source, &race));
        assert_ok(mcsa_race_step(&race, 0, &policy, &settled));
        mcsa_moments_merge(&race.returns[0], race.returns[1]);
        squares += pow(race.returns[0].mean, 2) * (double)race.returns[0].count;
    }
    assert_true(mcsa_two_sided(mcsa_chi_square_tails(squares, RACES)) > 1e-9);
}

TEST(actions_that_differ_only_by_rounding_tie_and_get_no_more_episodes)
{
    mcsa_mdp *mdp =
        MODEL(2, 1, {0, 0, 1, 1, -1}, {0, 1, 1, 1, -1 + 0x1.8p-44}, {0, 2, 1, 1, -1 - 0x1.8p-43});
    mcsa_learner learner = raced(arena, mdp, 0);
    assert_int_equal(mcsa_policy_action(&learner.greedy, 0), 0);
    assert_memory_equal(learner.tied, ((bool[]){true, true, false}), 3 * sizeof(bool));
    assert_int_equal(learner.returns.visits[1], learner.returns.visits[2]);
}

static mcsa_race one_iteration(mcsa_arena *arena, mcsa_mdp *mdp, uint64_t horizon, uint64_t k,
                               mcsa_policy *policy, bool *settled)
{
    mcsa_race race;
    mcsa_episode_plan plan = {0, horizon, 2};
    assert_ok(mcsa_race_open(arena, sampler_of(arena, mdp), plan, test_source("budget"), &race));
    assert_ok(mcsa_race_step(&race, k, policy, settled));
    return race;
}

/* Each state has two actions with the same fair sign as their reward. */
static mcsa_mdp *twins(mcsa_arena *arena, uint32_t states)
{
    mcsa_transition *rows = MCSA_NEW(arena, mcsa_transition, 4 * (size_t)states);
    for (uint32_t i = 0; i < 4 * states; i++)
        rows[i] = (mcsa_transition){i / 4, i / 2 % 2, i / 4, 0.5, i % 2 ? 1 : -1};
    return model_from(arena, states, 0, 4 * (size_t)states, rows);
}

/* The budgets are 1, 4, 16 and 64 million rewards, and the third needs 64 episodes. To put off the
 * end, most of the 20 races would have to be won by chance, each with probability below 1e-3. */
TEST(a_race_that_cannot_be_won_ends_at_the_first_doubling_that_reaches_its_budget)
{
    const struct {
        uint64_t k, rewards_an_episode, episodes;
    } races[] = {{0, 36, 1024}, {1, 144, 1024}, {2, 576, 1024}, {3, 2304, 1024}, {2, 8000, 64}};
    for (size_t i = 0; i < MCSA_COUNT(races); i++) {
        mcsa_mdp *mdp = twins(arena, 20);
        mcsa_policy policy = uniform_policy(arena, mdp);
        bool settled;
        mcsa_race race = one_iteration(arena, mdp, races[i].rewards_an_episode - 1, races[i].k,
                                       &policy, &settled);
        uint64_t most = 0;
        for (size_t pair = 0; pair < mdp->shape.pairs; pair++)
            most = mcsa_max(most, race.returns[pair].count);
        assert_int_equal(most, races[i].episodes);
        assert_false(settled);
    }
}

TEST(only_a_late_iteration_that_changes_nothing_has_settled)
{
    mcsa_mdp *mdp = MODEL(2, 0, {0, 0, 1, 1, 0}, {0, 1, 1, 0.5, 1}, {0, 1, 1, 0.5, 2});
    for (uint64_t k = 4; k <= 5; k++)
        for (size_t action = 0; action < 2; action++) {
            mcsa_policy policy = uniform_policy(arena, mdp);
            mcsa_policy_choose(&policy, 0, action);
            bool settled;
            mcsa_race race = one_iteration(arena, mdp, 0, k, &policy, &settled);
            assert_int_equal(settled, k == 5 && action == 1);
            assert_int_equal(mcsa_policy_action(&policy, 0), 1);
            assert_int_equal(race.episodes, 2 << 20);
        }
}

static bool is_clearly_better(mcsa_moments a, mcsa_moments b, double z)
{
    double variance = mcsa_variance(a) / (double)a.count + mcsa_variance(b) / (double)b.count;
    return a.mean - b.mean > z * sqrt(variance) + 1e-12;
}

/* The gaps run from none to twice what can be resolved. The last state has a single action. */
TEST(an_action_is_replaced_by_any_better_one_at_first_and_later_only_by_a_clearly_better_one)
{
    enum { STATES = 400, PAIRS = 2 * STATES - 1, ROWS = 2 * PAIRS };
    double z = sqrt(2 * log(1000 * PAIRS));
    for (uint64_t k = 0; k <= 5; k += 5) {
        mcsa_transition rows[ROWS];
        for (uint32_t i = 0; i < ROWS; i++) {
            uint32_t state = i / 4, action = i / 2 % 2;
            double gap = (k == 0 ? 0.5 : 0.08) * state / STATES;
            rows[i] = (mcsa_transition){state, action, 0, 0.5, (i % 2 ? 1 : -1) + action * gap};
        }
        mcsa_mdp *mdp = model_from(arena, STATES, 0, ROWS, rows);
        mcsa_policy policy = uniform_policy(arena, mdp);
        for (size_t s = 0; s < STATES; s += 2)
            mcsa_policy_choose(&policy, s, 0);
        bool settled;
        mcsa_race race = one_iteration(arena, mdp, 0, k, &policy, &settled);
        assert_true(race.tied[PAIRS - 1]);
        assert_true(k == 0 || race.episodes < 4 * 16000000 / 2);
        for (size_t s = 0; s + 1 < STATES; s++) {
            const mcsa_moments *returns = race.returns + 2 * s;
            size_t best = is_clearly_better(returns[1], returns[0], k == 0 || s % 2 ? 0 : z);
            assert_int_equal(mcsa_policy_action(&policy, s), best);
            assert_int_equal(race.tied[2 * s + 1 - best],
                             !is_clearly_better(returns[best], returns[1 - best], z));
        }
    }
}

TEST(each_iteration_starts_afresh_and_a_change_in_any_state_unsettles_it)
{
    mcsa_mdp *mdp = MODEL(2, 0, {0, 0, 0, 1, 0}, {0, 1, 0, 1, 1}, {1, 0, 1, 1, 0});
    mcsa_policy policy = uniform_policy(arena, mdp);
    bool settled;
    mcsa_race race = one_iteration(arena, mdp, 0, 0, &policy, &settled);
    uint64_t first = race.returns->count;
    assert_ok(mcsa_race_step(&race, 0, &policy, &settled));
    assert_int_equal(race.returns->count, first);
    mcsa_policy_choose(&policy, 0, 0);
    assert_ok(mcsa_race_step(&race, 5, &policy, &settled));
    assert_false(settled);
}

/* The third action is better than the second by about two standard errors. */
TEST(a_late_iteration_takes_the_best_of_the_clear_winners)
{
    mcsa_mdp *mdp = MODEL(2, 1, {0, 0, 1, 1, 0}, {0, 1, 1, 1, 10}, {0, 2, 1, 0.5, 9.002},
                          {0, 2, 1, 0.5, 11.002});
    mcsa_policy policy = uniform_policy(arena, mdp);
    mcsa_policy_choose(&policy, 0, 0);
    bool settled;
    mcsa_race race = one_iteration(arena, mdp, 0, 5, &policy, &settled);
    assert_int_equal(mcsa_policy_action(&policy, 0),
                     race.returns[2].mean > race.returns[1].mean ? 2 : 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(random_models_are_solved),
        UNIT(close_actions_get_the_episodes),
        UNIT(a_rare_prize_is_found_and_kept),
        UNIT(every_round_draws_new_episodes),
        UNIT(actions_that_differ_only_by_rounding_tie_and_get_no_more_episodes),
        UNIT(a_race_that_cannot_be_won_ends_at_the_first_doubling_that_reaches_its_budget),
        UNIT(only_a_late_iteration_that_changes_nothing_has_settled),
        UNIT(
            an_action_is_replaced_by_any_better_one_at_first_and_later_only_by_a_clearly_better_one),
        UNIT(each_iteration_starts_afresh_and_a_change_in_any_state_unsettles_it),
        UNIT(a_late_iteration_takes_the_best_of_the_clear_winners),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
