/* MC Basic on a grid world, with episodes of six lengths. */
#include "mc/mc_basic.h"

#include <math.h>

#include "figures/figure.h"
#include "mdp/bellman.h"
#include "mdp/policy_iteration.h"

enum { MOST_ITERATIONS = 200 };

/* The actions that tie for best in one state, as flags, and their value. */
static unsigned best_actions(const grid_world *world, const double *q, size_t state, double *best)
{
    const double *here = q + state * MCSA_GRID_ACTIONS, tie = mcsa_tie_width(world->mdp, q);
    unsigned flags = 0;
    *best = here[0];
    for (size_t a = 1; a < MCSA_GRID_ACTIONS; a++)
        *best = fmax(*best, here[a]);
    for (unsigned a = 0; a < MCSA_GRID_ACTIONS; a++)
        flags |= (unsigned)(here[a] >= *best - tie) << a;
    return flags;
}

/* The moves and the policies are deterministic, so one episode from each pair is enough. */
static mcsa_status learn(figure_run *run, const grid_world *world, uint64_t horizon, double *q)
{
    mcsa_policy policy;
    MCSA_TRY(mcsa_policy_uniform(run->arena, &world->mdp->shape, &policy));
    for (size_t s = 0; s < GRID_STATES; s++)
        mcsa_policy_choose(&policy, s, MCSA_STAY);
    mcsa_sampling sampling = {world->sampler, {world->grid.gamma, horizon, 1}, run->source};
    bool changed = true;
    for (uint64_t k = 0; changed; k++) {
        /* Returns that are cut short do not promise that each policy improves on the last. */
        if (k == MOST_ITERATIONS)
            return mcsa_failure("MC Basic has not settled after %d iterations", MOST_ITERATIONS);
        MCSA_TRY(mcsa_mc_basic_step(mcsa_sampling_evaluator(&sampling), k, &policy, q, &changed));
    }
    return mcsa_ok();
}

static mcsa_status make(figure_run *run)
{
    grid_world world;
    double q[GRID_PAIRS], optimal_q[GRID_PAIRS], value;
    unsigned optimal[GRID_STATES] = {0};
    MCSA_TRY(grid_world_open(run, &world));
    mcsa_action_values(world.mdp, world.v, optimal_q);
    for (size_t row = 1, s = 0; row <= world.grid.rows; row++)
        for (size_t column = 1; column <= world.grid.columns; column++, s++) {
            char cell = world.grid.cells[s];
            figure_add(run, "row", (double)row);
            figure_add(run, "column", (double)column);
            figure_add(run, "kind", (cell == '#') + 2 * (cell == 'T'));
            figure_add(run, "exact_optimal_value", world.v[s]);
            optimal[s] = best_actions(&world, optimal_q, s, &value);
            figure_add(run, "exact_optimal_arrows", optimal[s]);
        }
    figure_result(run, "cells", GRID_STATES);
    static const char *const horizons[] = {"T1", "T2", "T3", "T4", "T5", "T6"};
    for (size_t panel = 0; panel < MCSA_COUNT(horizons); panel++) {
        const char *key = horizons[panel];
        MCSA_TRY(learn(run, &world, figure_count(run, key), q));
        double correct = 0;
        for (size_t s = 0; s < GRID_STATES; s++) {
            unsigned chosen = best_actions(&world, q, s, &value);
            correct += (chosen & ~optimal[s]) == 0;
            figure_add(run, figure_name(run, "value", key), value);
            figure_add(run, figure_name(run, "arrows", key), chosen);
        }
        figure_result(run, figure_name(run, "correct", key), correct);
    }
    return mcsa_ok();
}

static const figure_key keys[] = {
    {"gamma", FIGURE_REAL, 0.9, 0, 0.98, "the discount"},
    {"forbidden", FIGURE_REAL, -10, -50, 0, "the reward for ending a move on a forbidden cell"},
    {"T1", FIGURE_WHOLE, 0, 0, 9999, "the first panel's episodes collect rewards t = 0, ..., T1"},
    {"T2", FIGURE_WHOLE, 3, 0, 9999, "the second panel's horizon"},
    {"T3", FIGURE_WHOLE, 8, 0, 9999, "the third's"},
    {"T4", FIGURE_WHOLE, 13, 0, 9999, "the fourth's"},
    {"T5", FIGURE_WHOLE, 14, 0, 9999, "the fifth's"},
    {"T6", FIGURE_WHOLE, 99, 0, 9999, "the sixth's"},
    {0},
};

const figure ch02_mc_basic_grid = {
    .name = "mc-basic-grid",
    .title = "MC Basic on a grid, by episode length",
    .source = __FILE__,
    .caption = "What MC Basic learns on Zhao's grid from episodes of $T + 1$ rewards, with "
               "$\\gamma = [[gamma]]$. A move pays 1 if it ends on the target (row 4, column 3), "
               "$[[forbidden]]$ on a forbidden cell (the other shaded ones), and $-1$ if it hits "
               "the wall. Each cell shows its best estimated action value and every action that "
               "attains it; a "
               "circle means stay, and grey a tie. A cross marks a cell where any of those "
               "actions is not optimal. "
               "At $T = [[T3]]$, $[[correct_T3]]$ of the [[cells]] cells have no cross. Cells from "
               "which an episode is "
               "too short to gain by reaching the target have value 0, and no number of episodes "
               "would help them.",
    .alt = "Six five-by-five grids of arrows and values. As the horizon grows from [[T1]] to "
           "[[T6]], the cells with a positive value spread out from the target, and the count of "
           "cells with only optimal arrows goes from [[correct_T1]] to [[correct_T6]] of 25.",
    .panels = 6,
    .height = 5,
    .stacked_height = 6.9,
    .smallest = {6.2, 4.7},
    .keys = keys,
    .make = make,
};
