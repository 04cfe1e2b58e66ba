/* Zhao's grid world, for the figures that use it. They need the keys gamma and forbidden. */
#ifndef FIGURES_GRID_WORLD_H
#define FIGURES_GRID_WORLD_H

#include "figures/figure.h"
#include "mdp/grid.h"
#include "mdp/sampler.h"

enum { GRID_STATES = 25, GRID_PAIRS = GRID_STATES * MCSA_GRID_ACTIONS };

typedef struct {
    mcsa_grid grid;
    mcsa_mdp *mdp;
    const mcsa_sampler *sampler;
    mcsa_policy optimal;
    double v[GRID_STATES]; /* optimal */
} grid_world;

mcsa_status grid_world_open(figure_run *run, grid_world *world);

#endif
