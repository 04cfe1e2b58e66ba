#include "proofs_checks/support/mdp/models.h"

#include "io/builtin_grid.h"
#include "mdp/random_model.h"

static const double GAMMA = 0.9;

static mcsa_mdp *mdp_of_rows(mcsa_check *check, size_t states, size_t count,
                             const mcsa_transition *rows, double gamma)
{
    mcsa_mdp *mdp;
    mcsa_mdp_spec spec = {states, count, rows, .gamma = gamma};
    mcsa_must(check, mcsa_mdp_build(mcsa_check_arena(check), spec, &mdp));
    return mdp;
}

/* From an array of {state, action, next, probability, reward}. */
#define SMALL_MDP(check, states, rows) mdp_of_rows(check, states, MCSA_COUNT(rows), rows, GAMMA)

mcsa_mdp *with_noise(mcsa_mdp *mdp, mcsa_law noise)
{
    mdp->reward_noise = noise;
    return mdp;
}

mcsa_mdp *copies_of(mcsa_check *check, const mcsa_mdp *mdp, size_t copies)
{
    size_t states = mdp->shape.states, count = 0;
    mcsa_transition *rows = MCSA_ARRAY(check, mcsa_transition, copies * transition_count(mdp));
    for (size_t copy = 0; copy < copies; copy++)
        for (size_t pair = 0; pair < mdp->shape.pairs; pair++) {
            uint32_t offset = (uint32_t)(copy * states);
            uint32_t state = offset + (uint32_t)mcsa_state_of_pair(&mdp->shape, pair);
            for (size_t t = mdp->first_transition[pair]; t < mdp->first_transition[pair + 1]; t++)
                rows[count++] = (mcsa_transition){state, mdp->action[pair], offset + mdp->next[t],
                                                  mdp->probability[t], mdp->reward[t]};
        }
    mcsa_mdp *many = mdp_of_rows(check, copies * states, count, rows, mdp->gamma);
    return with_noise(many, mdp->reward_noise);
}

mcsa_mdp *reward_loop(mcsa_check *check, mcsa_law reward, double gamma)
{
    mcsa_mdp *mdp = bandit(check, VALUES(reward.location), gamma);
    return with_noise(mdp, mcsa_law_of(reward.family, 0, reward.scale));
}

mcsa_mdp *bandit(mcsa_check *check, values rewards, double gamma)
{
    mcsa_transition *rows = MCSA_ARRAY(check, mcsa_transition, rewards.count);
    for (uint32_t a = 0; a < rewards.count; a++)
        rows[a] = (mcsa_transition){0, a, 0, 1, rewards.at[a]};
    return mdp_of_rows(check, 1, rewards.count, rows, gamma);
}

mcsa_mdp *two_arms(mcsa_check *check, double first, double second, double gamma)
{
    return bandit(check, VALUES(first, second), gamma);
}

mcsa_mdp *lottery(mcsa_check *check, values prizes, values weights)
{
    mcsa_transition *rows = MCSA_ARRAY(check, mcsa_transition, prizes.count);
    for (size_t i = 0; i < prizes.count; i++)
        rows[i] = (mcsa_transition){0, 0, 0, weights.at[i] / sum_of(weights), prizes.at[i]};
    return mdp_of_rows(check, 1, prizes.count, rows, GAMMA);
}

mcsa_mdp *better_by_a_hair(mcsa_check *check)
{
    const mcsa_transition rows[] = {{0, 0, 1, 1, 1}, {0, 1, 1, 1, 1 + HAIR}};
    return SMALL_MDP(check, 2, rows);
}

mcsa_mdp *ring(mcsa_check *check, uint32_t states, uint32_t stride, values rewards, double gamma)
{
    mcsa_transition *rows = MCSA_ARRAY(check, mcsa_transition, states);
    for (uint32_t s = 0; s < states; s++)
        rows[s] = (mcsa_transition){s, 0, (s + stride) % states, 1, rewards.at[s % rewards.count]};
    return mdp_of_rows(check, states, states, rows, gamma);
}

mcsa_mdp *stay_or_switch(mcsa_check *check)
{
    static const mcsa_transition rows[] = {
        {0, 0, 0, 1, 0}, {0, 1, 1, 1, 0}, {1, 0, 1, 1, 1}, {1, 1, 0, 1, 0}};
    return SMALL_MDP(check, 2, rows);
}

mcsa_mdp *stay_or_go(mcsa_check *check, double trap)
{
    uint32_t dead_end = trap > 0 && trap < 1 ? 2 : 1;
    const mcsa_transition rows[] = {{0, STAY, 0, 1, 1},
                                    {0, GO, 1, 1, 0},
                                    {1, 0, 0, 1 - trap, 0},
                                    {1, 0, dead_end, trap, 0},
                                    {2, 0, 2, 1, 0}};
    size_t used = dead_end == 2 ? MCSA_COUNT(rows) : MCSA_COUNT(rows) - 1;
    return mdp_of_rows(check, dead_end + 1, used, rows, GAMMA);
}

mcsa_mdp *fork_in_the_road(mcsa_check *check, uint32_t good_action)
{
    const mcsa_transition rows[] = {
        {0, good_action, 1, 1, 0}, {0, 1 - good_action, 2, 1, 0}, {1, 0, 1, 1, 1}, {2, 0, 2, 1, 0}};
    return SMALL_MDP(check, 3, rows);
}

mcsa_mdp *delayed_reward(mcsa_check *check)
{
    static const mcsa_transition rows[] = {
        {0, NOW, 3, 1, 1}, {0, LATER, 1, 1, 0}, {1, 0, 2, 1, 0}, {2, 0, 3, 1, 2}};
    return SMALL_MDP(check, 4, rows);
}

mcsa_mdp *risky_door(mcsa_check *check)
{
    static const mcsa_transition rows[] = {
        {0, 0, 2, 1, 0.5}, {0, 1, 1, 1, 0}, {1, 0, 2, 1, 1}, {1, 1, 2, 1, -9}};
    return SMALL_MDP(check, 3, rows);
}

mcsa_mdp *combination_lock(mcsa_check *check)
{
    static const mcsa_transition rows[] = {
        {0, 0, 2, 1, 1}, {0, 1, 1, 1, 0}, {1, 0, 2, 1, 0.5}, {1, 1, 2, 1, 3}};
    return SMALL_MDP(check, 3, rows);
}

mcsa_mdp *two_decisions(mcsa_check *check)
{
    enum { MOST_ACTIONS = 18, END = RIGHT + 1 };
    static const uint32_t actions[END] = {2, 3, MOST_ACTIONS, 2, 3, 2};
    static const double left_pays[] = {1, -0.5, 1}, right_pays[] = {-1, 0.25};
    mcsa_transition rows[2 * END * MOST_ACTIONS];
    size_t count = 0;
    for (uint32_t s = 0; s < END; s++)
        for (uint32_t a = 0; a < actions[s]; a++)
            if (s < LEFT) {
                rows[count++] = (mcsa_transition){s, a, LEFT, CHANCE_OF_LEFT, 0.125 * s};
                rows[count++] = (mcsa_transition){s, a, RIGHT, 1 - CHANCE_OF_LEFT, 0.125 * s};
            } else {
                rows[count++] =
                    (mcsa_transition){s, a, END, 1, s == LEFT ? left_pays[a] : right_pays[a]};
            }
    return mdp_of_rows(check, END + 1, count, rows, GAMMA);
}

mcsa_mdp *zhao_grid(mcsa_check *check)
{
    mcsa_grid map;
    mcsa_mdp *mdp;
    mcsa_must(check, mcsa_builtin_grid(mcsa_check_arena(check), "zhao-grid", &map));
    mcsa_must(check, mcsa_grid_build(mcsa_check_arena(check), map, &mdp));
    return mdp;
}

mcsa_mdp *large_random_mdp(mcsa_check *check, uint32_t states, uint32_t actions)
{
    enum { OUTCOMES = 3 };
    mcsa_mdp *mdp;
    mcsa_must(check, mcsa_mdp_random(mcsa_check_arena(check), mcsa_arm_source(check), states,
                                     actions, OUTCOMES, GAMMA, &mdp));
    return mdp;
}

mcsa_mdp *ragged_mdp(mcsa_check *check)
{
    static const mcsa_transition rows[] = {
        {0, 0, 0, 1, -0.1}, {0, 1, 2, 0.7, 0.5}, {0, 1, 1, 0.3, -1},
        {0, 2, 3, 1, 0.2},  {2, 0, 0, 0.5, 1},   {2, 0, 0, 0.4, -1},
        {2, 0, 3, 0.1, 0},  {3, 0, 2, 1, 0.3},   {3, 1, 2, 1, 0.3},
    };
    return SMALL_MDP(check, 4, rows);
}
