#include "mc/action_values.h"
#include "mdp/truncation.h"
#include "tests/mdp/models.h"

enum { STATES = 6, PAIRS = 2 * STATES };

TEST(a_return_has_the_rewards_up_to_the_horizon_and_each_is_counted)
{
    mcsa_mdp *mdp = MODEL(1, 0.5, {0, 0, 0, 1, 1}, {0, 1, 0, 1, 4});
    mcsa_policy policy = uniform_policy(arena, mdp);
    mcsa_policy_choose(&policy, 0, 0);
    const uint64_t counts[] = {1, 3, 255, 256, 700};
    for (size_t i = 0; i < MCSA_COUNT(counts); i++) {
        const mcsa_sampler *sampler = sampler_of(arena, mdp);
        mcsa_moments returns[2];
        assert_ok(mcsa_estimate_q(sampler, &policy, (mcsa_episode_plan){0.5, 2, counts[i]},
                                  test_source("q"), returns));
        assert_close(returns[0].mean, 1.75, 1e-15);
        assert_close(returns[1].mean, 4.75, 1e-15);
        assert_int_equal(returns[1].count, counts[i]);
        assert_int_equal(mcsa_rewards_drawn(sampler), 6 * counts[i]);
    }
}

TEST(estimates_match_the_exact_moments_on_any_number_of_threads)
{
    mcsa_episode_plan plan = {0.5, 6, 100000};
    mcsa_mdp *mdp = random_model(arena, 0, STATES, 2, 3, plan.gamma);
    mcsa_policy policy = random_policy(arena, mdp);
    mcsa_moments returns[2][PAIRS];
    mcsa_source source = test_source("q");
    for (int run = 0; run < 2; run++) {
        source.workers.threads = 1 + 2 * run;
        assert_ok(mcsa_estimate_q(sampler_of(arena, mdp), &policy, plan, source, returns[run]));
    }
    assert_memory_equal(returns[0], returns[1], sizeof returns[0]);
    double mean[PAIRS], variance[PAIRS], n = (double)plan.episodes;
    assert_ok(mcsa_truncated_return(mdp, &policy, plan.horizon, mean, variance));
    for (size_t pair = 0; pair < PAIRS; pair++) {
        assert_close(returns[0][pair].mean, mean[pair], hoeffding(4, n));
        assert_close(mcsa_mean_square_about(returns[0][pair], 0),
                     variance[pair] + mean[pair] * mean[pair], hoeffding(4, n));
    }
}

TEST(a_pair_listed_twice_gets_fresh_episodes)
{
    mcsa_mdp *mdp = random_model(arena, 0, STATES, 2, 3, 0.9);
    mcsa_policy policy = uniform_policy(arena, mdp);
    const mcsa_policy_sampler *follower;
    mcsa_moments returns[2];
    mcsa_episode_plan plan = {0.9, 20, 256}, none = {0.9, 20, 0};
    assert_ok(mcsa_policy_sampler_open(arena, sampler_of(arena, mdp), &policy, &follower));
    assert_ok(mcsa_estimate_from(follower, plan, test_source("q"), 2, (size_t[]){3, 3}, returns));
    assert_true(returns[0].mean != returns[1].mean);
    assert_refused(mcsa_estimate_from(follower, none, test_source("q"), 2, NULL, returns),
                   "at least 1");
    plan.episodes = UINT64_C(1) << 62;
    assert_refused(mcsa_estimate_from(follower, plan, test_source("q"), 2, NULL, returns), "2^63");
}

TEST(no_reward_gives_a_return_of_exactly_zero)
{
    mcsa_mdp *mdp = MODEL(1, 1, {0, 0, 0, 1, 0});
    mcsa_policy policy = uniform_policy(arena, mdp);
    mcsa_moments returns;
    assert_ok(mcsa_estimate_q(sampler_of(arena, mdp), &policy, (mcsa_episode_plan){1, 2, 3},
                              test_source("q"), &returns));
    assert_close(returns.mean, 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_return_has_the_rewards_up_to_the_horizon_and_each_is_counted),
        UNIT(estimates_match_the_exact_moments_on_any_number_of_threads),
        UNIT(a_pair_listed_twice_gets_fresh_episodes),
        UNIT(no_reward_gives_a_return_of_exactly_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
