#include "tests/mdp/models.h"

#include "mc/action_values.h"
#include "mdp/sampler_tables.h"

enum { STATES = 5, PAIRS = 2 * STATES };

TEST(single_moves_follow_the_model_and_keep_their_own_rewards)
{
    enum { MOVES = 200000 };
    const double chance[] = {0.1, 0.6, 0.3};
    const mcsa_sampler *sampler =
        sampler_of(arena, MODEL(2, 0.5, {0, 0, 0, 0.1, 0}, {0, 0, 1, 0.6, 1}, {0, 0, 1, 0.3, 2}));
    mcsa_stream *stream = test_stream(arena, "moves");
    double seen[3] = {0};
    for (int i = 0; i < MOVES; i++) {
        mcsa_move move = mcsa_sampler_move(sampler, 0, stream);
        assert_int_equal(move.next, move.reward > 0);
        seen[(size_t)move.reward]++;
    }
    for (size_t i = 0; i < 3; i++)
        assert_close(seen[i] / MOVES, chance[i], hoeffding(1, MOVES));
}

/* A full block of episodes from pair 0. */
static mcsa_rollouts *walk_from_the_first_pair(mcsa_arena *arena,
                                               const mcsa_policy_sampler *follower, uint64_t index)
{
    static const size_t start[MCSA_BLOCK];
    mcsa_rollouts *rollouts;
    mcsa_block block = {.index = index, .count = MCSA_BLOCK, .arena = arena};
    assert_ok(mcsa_rollouts_open(follower, test_source("walk"), &block, start, &rollouts));
    return rollouts;
}

TEST(walks_take_their_first_pair_and_then_follow_the_policy)
{
    enum { BLOCKS = 400, EPISODES = BLOCKS * MCSA_BLOCK };
    mcsa_mdp *mdp = random_model(arena, 0, STATES, 2, 3, 0.5);
    mcsa_policy policy = random_policy(arena, mdp);
    const mcsa_policy_sampler *follower;
    assert_ok(mcsa_policy_sampler_open(arena, sampler_of(arena, mdp), &policy, &follower));
    double seen[PAIRS] = {0}, reach[STATES] = {0};
    _Alignas(64) double reward[MCSA_BLOCK];
    for (uint64_t b = 0; b < BLOCKS; b++) {
        MCSA_SCRATCH(scratch);
        mcsa_rollouts *rollouts = walk_from_the_first_pair(&scratch, follower, b);
        assert_true(mcsa_rollouts_step(rollouts, reward));
        assert_int_equal(mcsa_rollouts_pair(rollouts, 9), 0);
        size_t state = mcsa_rollouts_state(rollouts, 9);
        assert_true(mcsa_rollouts_step(rollouts, reward));
        assert_int_equal(mcsa_rollouts_pair(rollouts, 9) / 2, state);
        for (size_t p = 0; p < MCSA_BLOCK; p++)
            seen[mcsa_rollouts_pair(rollouts, p)]++;
    }
    for (size_t t = 0; t < mdp->first_transition[1]; t++)
        reach[mdp->next[t]] += mdp->probability[t];
    for (size_t pair = 0; pair < PAIRS; pair++)
        assert_close(seen[pair] / EPISODES, reach[pair / 2] * policy.probability[pair],
                     hoeffding(1, EPISODES));
}

TEST(an_ended_episode_gets_no_reward_and_no_noise)
{
    mcsa_transition rows[] = {{0, 0, 0, 0.5, 5}, {0, 0, 1, 0.5, 5}};
    mcsa_mdp *mdp;
    assert_ok(mcsa_mdp_build(
        arena, (mcsa_mdp_spec){2, 2, rows, 1, .reward_noise = mcsa_law_of(MCSA_SIGN, 0, 1)}, &mdp));
    mcsa_policy policy = uniform_policy(arena, mdp);
    const mcsa_policy_sampler *follower;
    assert_ok(mcsa_policy_sampler_open(arena, sampler_of(arena, mdp), &policy, &follower));
    mcsa_rollouts *rollouts = walk_from_the_first_pair(arena, follower, 0);
    _Alignas(64) double reward[MCSA_BLOCK];
    bool ended[MCSA_BLOCK] = {false};
    for (int t = 0; t < 3; t++) {
        assert_true(mcsa_rollouts_step(rollouts, reward));
        for (size_t p = 0; p < MCSA_BLOCK; p++) {
            assert_true(ended[p] ? reward[p] == 0 : fabs(reward[p] - 5) == 1);
            assert_int_equal(mcsa_rollouts_pair(rollouts, p), ended[p]);
            ended[p] = mcsa_rollouts_state(rollouts, p) == 1;
        }
    }
}

/* A ring in which each state pays its own number, so that every table can be checked. */
TEST(threads_build_every_table_of_a_large_model)
{
    enum { RING = 800 * MCSA_BLOCK };
    mcsa_transition *rows = MCSA_NEW(arena, mcsa_transition, RING);
    for (uint32_t s = 0; s < RING; s++)
        rows[s] = (mcsa_transition){s, 0, (s + 1) % RING, 1, s};
    mcsa_mdp *mdp = model_from(arena, RING, 0.5, RING, rows);
    mcsa_policy policy = uniform_policy(arena, mdp);
    const mcsa_sampler *sampler;
    const mcsa_policy_sampler *follower;
    assert_ok(mcsa_sampler_open_on(arena, (mcsa_workers){.threads = 3}, mdp, &sampler));
    assert_ok(mcsa_policy_sampler_open(arena, sampler, &policy, &follower));
    for (size_t first = 0; first < RING; first += MCSA_BLOCK) {
        MCSA_SCRATCH(scratch);
        size_t start[MCSA_BLOCK];
        double reward[MCSA_BLOCK];
        for (size_t p = 0; p < MCSA_BLOCK; p++)
            start[p] = first + p;
        mcsa_rollouts *rollouts;
        mcsa_block block = {.count = MCSA_BLOCK, .arena = &scratch};
        assert_ok(mcsa_rollouts_open(follower, test_source("ring"), &block, start, &rollouts));
        for (size_t t = 0; t < 2; t++) {
            assert_true(mcsa_rollouts_step(rollouts, reward));
            for (size_t p = 0; p < MCSA_BLOCK; p++)
                assert_close(reward[p], (double)((first + p + t) % RING), 0);
        }
    }
}

/* Equal chances fill every column of an alias table exactly, so that none has a second outcome. */
TEST(a_full_column_always_gives_its_own_outcome)
{
    mcsa_mdp *mdp = MODEL(1, 1, {0, 0, 0, 0.5, 0}, {0, 0, 0, 0.5, 1});
    mcsa_policy policy = uniform_policy(arena, mdp);
    mcsa_moments returns;
    mcsa_episode_plan plan = {1, 1, 10000};
    assert_ok(
        mcsa_estimate_q(sampler_of(arena, mdp), &policy, plan, test_source("full"), &returns));
    assert_close(returns.mean, 1, hoeffding(2, 10000));
}

TEST(evenly_spread_uniforms_give_each_move_its_share)
{
    enum { COUNT = 200 };
    mcsa_mdp *mdp = MODEL(3, 1, {0, 0, 0, 1, 9}, {0, 1, 1, 0.3, 10}, {0, 1, 2, 0.7, 20});
    uint32_t pairs[COUNT];
    double uniforms[COUNT], rewards[COUNT], next[COUNT], sum = 0;
    for (size_t p = 0; p < COUNT; p++) {
        pairs[p] = 1;
        uniforms[p] = ((double)p + 0.5) / COUNT;
    }
    mcsa_sampler_moves(sampler_of(arena, mdp), COUNT, pairs, uniforms, rewards, next);
    for (size_t p = 0; p < COUNT; p++) {
        assert_close(rewards[p], 10 * next[p], 0);
        sum += next[p];
    }
    assert_close(sum, 1.7 * COUNT, 0);
}

static const mcsa_policy_sampler *follower_of(mcsa_arena *arena, const mcsa_mdp *mdp)
{
    mcsa_policy policy = uniform_policy(arena, mdp);
    const mcsa_policy_sampler *follower;
    assert_ok(mcsa_policy_sampler_open(arena, sampler_of(arena, mdp), &policy, &follower));
    return follower;
}

TEST(a_chance_below_the_grain_of_one_draw_is_kept_in_the_finer_threshold)
{
    mcsa_mdp *mdp = MODEL(1, 1, {0, 0, 0, 0x1p-40, 1}, {0, 0, 0, 1 - 0x1p-40, 0});
    policy_column rare = *follower_of(arena, mdp)->columns;
    assert_int_equal(rare.threshold, 0);
    assert_close(rare.finer_threshold * 0x1p-64, 0x1p-40, 0);
}

/* The threshold is put on the very draw that is to come, which happens once in 2^31 steps. */
TEST(a_draw_that_equals_the_threshold_is_settled_by_32_more_bits)
{
    enum { TRIALS = 3000, LANES = 3 };
    const mcsa_policy_sampler *follower =
        follower_of(arena, MODEL(1, 1, {0, 0, 0, 0.5, 0}, {0, 0, 0, 0.5, 0}));
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        MCSA_SCRATCH(scratch);
        mcsa_stream *same = mcsa_stream_open(&scratch, test_source("tie"), trial, LANES);
        mcsa_draw_words(same, 1, (uint64_t[MCSA_BLOCK]){0});
        const uint32_t *draw = mcsa_take_bits(same, &(size_t){1}) + trial % LANES;
        uint64_t more = mcsa_side_sequence(same, draw);
        follower->columns[*draw % 2] = (policy_column){*draw, 1u << 30, {1, 1}, {0, 1}};
        mcsa_rollouts *rollouts;
        _Alignas(64) double reward[MCSA_BLOCK];
        mcsa_block block = {.index = trial, .count = LANES, .arena = &scratch};
        assert_ok(mcsa_rollouts_open(follower, test_source("tie"), &block, (size_t[LANES]){0},
                                     &rollouts));
        assert_true(mcsa_rollouts_step(rollouts, reward) && mcsa_rollouts_step(rollouts, reward));
        assert_close(reward[trial % LANES], mcsa_splitmix(&more) >= UINT64_C(1) << 62, 0);
    }
}

TEST(a_block_stops_when_its_last_episode_has_ended)
{
    const mcsa_policy_sampler *follower =
        follower_of(arena, MODEL(3, 1, {0, 0, 1, 1, 0}, {1, 0, 2, 1, 0}));
    mcsa_rollouts *rollouts = walk_from_the_first_pair(arena, follower, 0);
    _Alignas(64) double reward[MCSA_BLOCK];
    for (int t = 0; t < 3; t++)
        assert_int_equal(mcsa_rollouts_step(rollouts, reward), t < 2);
}

TEST(noise_is_added_to_the_reward_of_a_move_and_of_a_walk)
{
    mcsa_mdp *mdp = MODEL(1, 1, {0, 0, 0, 1, 5});
    mdp->reward_noise = mcsa_normal(0, 1);
    mcsa_stream *same = test_stream(arena, "move");
    mcsa_next_word(same);
    assert_close(mcsa_sampler_move(sampler_of(arena, mdp), 0, test_stream(arena, "move")).reward,
                 5 + mcsa_next(same, mdp->reward_noise), 0);

    _Alignas(64) double reward[MCSA_BLOCK], noise[MCSA_BLOCK];
    same = mcsa_stream_open(arena, mcsa_source_named(test_source("walk"), "noise"), 0, MCSA_BLOCK);
    mcsa_draw(same, mdp->reward_noise, 1, noise);
    mcsa_rollouts_step(walk_from_the_first_pair(arena, follower_of(arena, mdp), 0), reward);
    for (size_t p = 0; p < MCSA_BLOCK; p++)
        assert_close(reward[p], 5 + noise[p], 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(single_moves_follow_the_model_and_keep_their_own_rewards),
        UNIT(walks_take_their_first_pair_and_then_follow_the_policy),
        UNIT(an_ended_episode_gets_no_reward_and_no_noise),
        UNIT(threads_build_every_table_of_a_large_model),
        UNIT(a_full_column_always_gives_its_own_outcome),
        UNIT(evenly_spread_uniforms_give_each_move_its_share),
        UNIT(a_chance_below_the_grain_of_one_draw_is_kept_in_the_finer_threshold),
        UNIT(a_draw_that_equals_the_threshold_is_settled_by_32_more_bits),
        UNIT(a_block_stops_when_its_last_episode_has_ended),
        UNIT(noise_is_added_to_the_reward_of_a_move_and_of_a_walk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
