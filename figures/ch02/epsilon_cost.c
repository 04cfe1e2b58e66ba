/* What epsilon costs in value, and what it buys in visits, on a grid world. */
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>

#include "figures/figure.h"
#include "mc/action_values.h"
#include "mdp/bellman.h"
#include "mdp/policy_iteration.h"
#include "mdp/truncation.h"
#include "solver/evaluation.h"

enum { POINTS = 40, POINTS_PER_DOT = 8 };

static double mean_value(const double *v)
{
    return gsl_stats_mean(v, 1, GRID_STATES);
}

static mcsa_status softened_optimum(figure_run *run, const grid_world *world, double epsilon,
                                    mcsa_policy *policy)
{
    MCSA_TRY(mcsa_policy_uniform(run->arena, &world->mdp->shape, policy));
    memcpy(policy->probability, world->optimal.probability, GRID_PAIRS * sizeof(double));
    mcsa_policy_soften(policy, epsilon);
    return mcsa_ok();
}

/* Equation 2.7, cut off where 1e-4 of the largest possible value is left. */
static mcsa_status add_estimate(figure_run *run, const grid_world *world, const mcsa_policy *policy,
                                mcsa_source source)
{
    double gamma = world->grid.gamma, q[GRID_PAIRS], v[GRID_STATES];
    mcsa_episode_plan plan = {gamma, mcsa_horizon_for(gamma, 1e-4), figure_count(run, "N")};
    mcsa_moments returns[GRID_PAIRS];
    MCSA_TRY(mcsa_estimate_q(world->sampler, policy, plan, source, returns));
    for (size_t pair = 0; pair < GRID_PAIRS; pair++)
        q[pair] = returns[pair].mean;
    mcsa_policy_average(policy, q, v);
    figure_add(run, "estimate", mcsa_sum(GRID_STATES, v) / GRID_STATES);
    return mcsa_ok();
}

static mcsa_status add_values(figure_run *run, const grid_world *world)
{
    double best[GRID_STATES], softened[GRID_STATES];
    for (unsigned i = 0; i <= POINTS; i++) {
        double epsilon = figure_number(run, "epsilon_max") * i / POINTS;
        mcsa_policy policy;
        MCSA_TRY(softened_optimum(run, world, epsilon, &policy));
        MCSA_TRY(mcsa_evaluate(world->mdp, &policy, softened));
        MCSA_TRY(softened_optimum(run, world, 0, &policy));
        MCSA_TRY(mcsa_policy_iteration(world->mdp, epsilon, &policy, best));
        figure_add(run, "epsilon", epsilon);
        figure_add(run, "exact_softened", mean_value(softened));
        figure_add(run, "exact_best", mean_value(best));
        if (i % POINTS_PER_DOT == 0) {
            mcsa_policy_soften(&policy, epsilon);
            figure_add(run, "estimate_epsilon", epsilon);
            MCSA_TRY(add_estimate(run, world, &policy, mcsa_source_numbered(run->source, i)));
        }
    }
    for (size_t pair = 0; pair < GRID_PAIRS; pair++)
        if (world->optimal.probability[pair] == 1)
            figure_add(run, "exact_optimal_action", (double)(pair % MCSA_GRID_ACTIONS));
    figure_result(run, "optimal", mean_value(world->v));
    figure_result(run, "end_best", mean_value(best));
    figure_result(run, "end_softened", mean_value(softened));
    return mcsa_ok();
}

/* One long episode from the top left. The counts are sorted, most visited first. */
static mcsa_status add_visits(figure_run *run, const grid_world *world, const char *key)
{
    mcsa_policy policy;
    const mcsa_policy_sampler *follower;
    mcsa_rollouts *rollouts;
    size_t start = 0;
    mcsa_block one = {.count = 1, .arena = run->arena};
    MCSA_TRY(softened_optimum(run, world, figure_number(run, key), &policy));
    MCSA_TRY(mcsa_policy_sampler_open(run->arena, world->sampler, &policy, &follower));
    MCSA_TRY(
        mcsa_rollouts_open(follower, mcsa_source_named(run->source, key), &one, &start, &rollouts));

    double visits[GRID_PAIRS] = {0}, reward[MCSA_BLOCK], unvisited = 0;
    for (size_t left = figure_count(run, "steps"); left > 0 && mcsa_rollouts_step(rollouts, reward);
         left--)
        visits[mcsa_rollouts_pair(rollouts, 0)]++;
    gsl_sort(visits, 1, GRID_PAIRS);
    for (size_t i = GRID_PAIRS; i-- > 0;) {
        figure_add(run, figure_name(run, "visits", key), visits[i]);
        unvisited += visits[i] == 0;
    }
    figure_result(run, figure_name(run, "unvisited", key), unvisited);
    figure_result(run, figure_name(run, "fewest", key), visits[0]);
    return mcsa_ok();
}

static mcsa_status make(figure_run *run)
{
    grid_world world;
    MCSA_TRY(grid_world_open(run, &world));
    MCSA_TRY(add_values(run, &world));
    for (int rank = 1; rank <= GRID_PAIRS; rank++)
        figure_add(run, "rank", rank);
    MCSA_TRY(add_visits(run, &world, "epsilon1"));
    MCSA_TRY(add_visits(run, &world, "epsilon2"));
    return add_visits(run, &world, "epsilon3");
}

static const figure_key keys[] = {
    {"gamma", FIGURE_REAL, 0.9, 0.01, 0.99, "the discount"},
    {"forbidden", FIGURE_REAL, -10, -100, 0, "the reward for ending a move on a forbidden cell"},
    {"epsilon_max", FIGURE_REAL, 0.5, 0.01, 1, "where the first panel ends"},
    {"N", FIGURE_WHOLE, 100, 1, 10000, "the episodes from each pair behind each dot"},
    {"epsilon1", FIGURE_REAL, 1, 0, 1, "the first long episode's epsilon"},
    {"epsilon2", FIGURE_REAL, 0.5, 0, 1, "the second's"},
    {"epsilon3", FIGURE_REAL, 0.1, 0, 1, "the third's"},
    {"steps", FIGURE_WHOLE, 1000000, 10, 1e8, "the length of those episodes"},
    {0},
};

const figure ch02_epsilon_cost = {
    .name = "epsilon-cost",
    .title = "What epsilon costs, and the visits that it buys",
    .source = __FILE__,
    .caption =
        "Exploration on Zhao's grid, with $\\gamma = [[gamma]]$ and reward $[[forbidden]]$ "
        "on forbidden cells. First panel: the value, averaged over the cells, of the best "
        "$\\varepsilon$-greedy policy (exact line; dots estimated from $[[N]]$ episodes a "
        "pair) and of one optimal policy, softened by the same $\\varepsilon$. From "
        "$[[optimal]]$, they fall to $[[end_best]]$ and $[[end_softened]]$ at "
        "$\\varepsilon = [[epsilon_max]]$. Second panel: how often one episode of $[[steps]]$ "
        "steps under the softened policy takes each of the 125 state-action pairs. At "
        "$\\varepsilon = [[epsilon3]]$ it misses $[[unvisited_epsilon3]]$ of them, and its curve "
        "stops short. Here every cell "
        "leads to every other, so an endless episode with a positive $\\varepsilon$ would miss "
        "none.",
    .alt = "In the first panel, average value falls from [[optimal]] as epsilon grows, and the "
           "softened optimal policy falls below the best epsilon-greedy policy. In the second, "
           "sorted visit "
           "counts fall more steeply the smaller epsilon is; at epsilon [[epsilon3]], "
           "[[unvisited_epsilon3]] of 125 pairs are never visited.",
    .panels = 2,
    .height = 3.2,
    .stacked_height = 5,
    .smallest = {6, 2.4},
    .keys = keys,
    .make = make,
};
