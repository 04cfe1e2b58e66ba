/* Bounds on a system's states and formulas, by interval arithmetic. */
#ifndef MCSA_TYPED_RANGES_H
#define MCSA_TYPED_RANGES_H

#include "algebra/interval.h"
#include "typed/language/system.h"

typedef struct {
    mcsa_interval k;
    const mcsa_interval *parameters; /* only an exact graph has any */
    mcsa_interval *states, *nodes;
} mcsa_domain;

#define MCSA_ANY_STEP_RANGE ((mcsa_interval){0, INFINITY, .nonzero = true})

mcsa_interval mcsa_draw_support(mcsa_noise draw);

/* Fills in the nodes, from the rest. */
void mcsa_bound_nodes(const mcsa_system *system, mcsa_domain domain);

/* Fills in the states too, with a box that holds the start and that no step leaves. */
void mcsa_bound_states(const mcsa_system *system, mcsa_domain domain);

#endif
