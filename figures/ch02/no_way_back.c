/* The paragraph after Definition 2.2: that every state can be reached does not make one long
 * epsilon-greedy episode return to them all. */
#include "figures/figure.h"
#include "mdp/simulator.h"

enum { HOME, AWAY, STATES };
enum { STAY, GO, ACTIONS };

/* "Go" leads away from home. From there it leads to `after_away`, which may be a way back. */
static mcsa_status open_walker(figure_run *run, uint32_t after_away,
                               const mcsa_policy_sampler **walker)
{
    const mcsa_transition moves[] = {
        {.state = HOME, .action = STAY, .next = HOME, .probability = 1},
        {.state = HOME, .action = GO, .next = AWAY, .probability = 1},
        {.state = AWAY, .action = STAY, .next = AWAY, .probability = 1},
        {.state = AWAY, .action = GO, .next = after_away, .probability = 1},
    };
    mcsa_mdp_spec spec = {
        .states = STATES, .transition_count = MCSA_COUNT(moves), .transitions = moves};
    mcsa_mdp *mdp;
    const mcsa_sampler *sampler;
    mcsa_policy policy;
    MCSA_TRY(mcsa_mdp_build(run->arena, spec, &mdp));
    MCSA_TRY(mcsa_policy_uniform(run->arena, &mdp->shape, &policy));
    for (size_t state = 0; state < STATES; state++)
        mcsa_policy_choose(&policy, state, STAY);
    mcsa_policy_soften(&policy, figure_number(run, "epsilon"));
    MCSA_TRY(mcsa_sampler_open(run->arena, mdp, &sampler));
    return mcsa_policy_sampler_open(run->arena, sampler, &policy, walker);
}

/* Each episode's steps at home so far. Both worlds have the same source, and so the same coins. */
static mcsa_status add_episodes(figure_run *run, const char *world, uint32_t after_away,
                                const figure_times *times)
{
    const mcsa_policy_sampler *walker;
    mcsa_rollouts *rollouts;
    mcsa_block episodes = {.count = figure_count(run, "shown"), .arena = run->arena};
    const size_t start[MCSA_BLOCK] = {HOME};
    MCSA_TRY(open_walker(run, after_away, &walker));
    MCSA_TRY(mcsa_rollouts_open(walker, run->source, &episodes, start, &rollouts));

    double at_home[MCSA_BLOCK] = {0}, reward[MCSA_BLOCK];
    for (uint64_t t = 0, steps = 0; t < times->count; t++) {
        for (; steps < times->k[t] && mcsa_rollouts_step(rollouts, reward); steps++)
            for (size_t p = 0; p < episodes.count; p++)
                at_home[p] += mcsa_rollouts_pair(rollouts, p) < ACTIONS;
        for (size_t p = 0; p < episodes.count; p++)
            figure_add(run, mcsa_format(run->arena, "%s_%zu", world, p + 1), at_home[p]);
    }
    figure_result(run, figure_name(run, "end", world),
                  mcsa_sum(episodes.count, at_home) / (double)episodes.count);
    return mcsa_ok();
}

static mcsa_status make(figure_run *run)
{
    figure_times times = figure_add_times(run, "steps", figure_count(run, "K"), 120);
    figure_result(run, "expected", ACTIONS / figure_number(run, "epsilon"));
    MCSA_TRY(add_episodes(run, "trap", AWAY, &times));
    return add_episodes(run, "loop", HOME, &times);
}

static const figure_key keys[] = {
    {"epsilon", FIGURE_REAL, 0.1, 0.001, 1, "the chance of a random action"},
    {"K", FIGURE_WHOLE, 100000, 10, 1e7, "the length of an episode"},
    {"shown", FIGURE_WHOLE, 8, 1, 40, "the episodes drawn for each world"},
    {0},
};

const figure ch02_no_way_back = {
    .name = "no-way-back",
    .title = "Reachable is not enough: an episode needs a way back",
    .source = __FILE__,
    .caption =
        "Two states, in which the greedy action stays put, under the policy of Definition 2.2 "
        "with $\\varepsilon = [[epsilon]]$. The other action leads out of the first state, so "
        "both can be reached. If it also leads back, the visits to the first state never "
        "stop: after $[[K]]$ steps, our $[[shown]]$ episodes average $[[end_loop]]$. If the "
        "second state is a trap, they stop for good, after $2/\\varepsilon = [[expected]]$ "
        "on average (dashed); ours average $[[end_trap]]$.",
    .alt = "Two bundles of counts on logarithmic axes. With a way back, visits to the first state "
           "keep climbing with the length of the episode. With a trap, each count goes flat for "
           "ever, near [[expected]].",
    .height = 3.2,
    .stacked_height = 3,
    .smallest = {4, 2.2},
    .keys = keys,
    .make = make,
};
