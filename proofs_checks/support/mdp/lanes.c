#include "proofs_checks/support/mdp/experiments.h"

#include <math.h>

#include "mc/action_values.h"

enum { POSITIVE, LARGE, LIKE_NEXT, LIKE_FIRST, COINS };

/* A full block, and a partial one beside it. */
enum { PARTIAL_BLOCK = 11, LANES = MCSA_BLOCK + PARTIAL_BLOCK, CELLS = COINS * LANES };

static void count_coins(size_t lanes, const double *reward, uint64_t *counts)
{
    for (size_t p = 0; p < lanes; p++, counts += COINS) {
        bool positive = reward[p] > 0;
        size_t first_other = p == 0 ? lanes / 2 : 0;
        counts[POSITIVE] += positive;
        counts[LARGE] += fabs(reward[p]) > NORMAL_QUARTILE;
        counts[LIKE_NEXT] += positive == (reward[p + 1 < lanes ? p + 1 : 0] > 0);
        counts[LIKE_FIRST] += positive == (reward[first_other] > 0);
    }
}

static mcsa_status watch_block(const mcsa_policy_sampler *follower, mcsa_source source,
                               uint64_t index, size_t lanes, period steps, uint64_t *counts)
{
    MCSA_SCRATCH(scratch);
    mcsa_block block = {index, index * MCSA_BLOCK, lanes, .arena = &scratch};
    static const size_t start[MCSA_BLOCK] = {0};
    mcsa_rollouts *rollouts;
    MCSA_TRY(mcsa_rollouts_open(follower, source, &block, start, &rollouts));
    _Alignas(64) double reward[MCSA_BLOCK];
    for (uint64_t t = 0; t <= steps.last && mcsa_rollouts_step(rollouts, reward); t++)
        if (t >= steps.first)
            count_coins(lanes, reward, counts);
    return mcsa_ok();
}

static mcsa_status watch_blocks(const mcsa_policy_sampler *follower, mcsa_source source,
                                uint64_t trial, period full, period partial, uint64_t *counts)
{
    MCSA_TRY(watch_block(follower, source, 2 * trial, MCSA_BLOCK, full, counts));
    return watch_block(follower, source, 2 * trial + 1, PARTIAL_BLOCK, partial,
                       counts + (size_t)COINS * MCSA_BLOCK);
}

static uint64_t count_first_steps(mcsa_check *check, const void *plan, uint64_t trials,
                                  uint64_t *counts)
{
    const mcsa_policy_sampler *follower = follower_of(check, plan);
    mcsa_source source = case_source(check, plan, 0);
    const period first = {0, 0};
    for (uint64_t trial = 0; trial < trials; trial++)
        mcsa_must(check, watch_blocks(follower, source, trial, first, first, counts));
    return trials;
}

event lane_coins_at_first_step(const mdp_case *c)
{
    return (event){"share of heads for a coin of one lane, at t = 0", CELLS, count_first_steps, c};
}

/* A narrow block is cheap to follow, so it is followed further. */
enum { LATE = 20000, LATER_STILL = 1000000 };

static uint64_t count_late_steps(mcsa_check *check, const void *plan, uint64_t trials,
                                 uint64_t *counts)
{
    period full = {LATE, LATE + trials - 1}, partial = {LATER_STILL, LATER_STILL + trials - 1};
    mcsa_must(check, watch_blocks(follower_of(check, plan), case_source(check, plan, 1), 0, full,
                                  partial, counts));
    return trials;
}

event lane_coins_at_late_steps(const mdp_case *c)
{
    return (event){"share of heads for a coin of one lane, late in an episode", CELLS,
                   count_late_steps, c};
}

values returns_of_last_survivor(mcsa_check *check, const mdp_case *c, size_t longer, size_t shorter,
                                uint64_t horizon)
{
    const mcsa_policy_sampler *follower = follower_of(check, c);
    mcsa_episode_plan plan = {c->mdp->gamma, horizon, 1};
    values by_lane = zeros(check, LANES);
    for (size_t lane = 0; lane < LANES; lane++) {
        size_t start[LANES];
        mcsa_moments returns[LANES];
        for (size_t p = 0; p < LANES; p++)
            start[p] = p == lane ? longer : shorter;
        mcsa_must(check, mcsa_estimate_from(follower, plan, case_source(check, c, lane), LANES,
                                            start, returns));
        by_lane.at[lane] = returns[lane].mean;
    }
    return by_lane;
}

void judge_fresh_episodes(mcsa_check *check, const mdp_case *c)
{
    mcsa_episode_plan plan = {c->mdp->gamma, 0, MCSA_BLOCK};
    mcsa_moments *returns = MCSA_ARRAY(check, mcsa_moments, MANY_BLOCKS);
    mcsa_must(check,
              mcsa_estimate_from(follower_of(check, c), plan, case_source(check, c, 2), MANY_BLOCKS,
                                 MCSA_ARRAY(check, size_t, MANY_BLOCKS), returns));
    fingerprint *prints = MCSA_ARRAY(check, fingerprint, MANY_BLOCKS);
    for (size_t block = 0; block < MANY_BLOCKS; block++)
        prints[block] = (fingerprint){{returns[block].mean, returns[block].squares}};
    expect_no_repeats(check, "blocks of episodes that repeat another", MANY_BLOCKS, prints);
}
