#include "figures/figure.h"

#include "io/builtin_grid.h"
#include "mdp/policy_iteration.h"
#include "mdp/simulator.h"

mcsa_status grid_world_open(figure_run *run, grid_world *world)
{
    MCSA_TRY(mcsa_builtin_grid(run->arena, "zhao-grid", &world->grid));
    world->grid.gamma = figure_number(run, "gamma");
    world->grid.forbidden = figure_number(run, "forbidden");
    MCSA_TRY(mcsa_grid_build(run->arena, world->grid, &world->mdp));
    MCSA_TRY(mcsa_sampler_open(run->arena, world->mdp, &world->sampler));
    MCSA_TRY(mcsa_policy_uniform(run->arena, &world->mdp->shape, &world->optimal));
    return mcsa_policy_iteration(world->mdp, 0, &world->optimal, world->v);
}
