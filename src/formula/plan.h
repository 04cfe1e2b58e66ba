/* Decides which nodes of a graph get a pass, and what arithmetic merges into each. */
#ifndef MCSA_FORMULA_PLAN_H
#define MCSA_FORMULA_PLAN_H

#include "formula/code.h"

/* number * sequence, which is the same on every path. The sequence, in k, may be missing. */
typedef struct {
    double number;
    node_id sequence;
} formula_scalar;

typedef struct {
    formula_pass pass;
    node_id operands[3];
    formula_scalar scalars[NUMBERS];
    node_id last_reader; /* ZERO unless a pass reads this node */
    bool placed;
    formula_place place;
} node_plan;

typedef struct {
    const formula_graph *graph;
    const uint32_t *uses;
    node_plan *plans; /* by node; those of the outputs are placed already */
    bool hoists;      /* what depends on k alone counts as a number */
} formula_planner;

static inline bool mcsa_is_hoisted(const formula_planner *planner, node_id id)
{
    return planner->hoists && planner->graph->nodes[id].depends == ON_K;
}

static inline bool mcsa_is_computed(const formula_planner *planner, node_id id)
{
    return planner->graph->nodes[id].op >= OP_ADD || mcsa_is_hoisted(planner, id);
}

static inline bool mcsa_needs_pass(const formula_planner *planner, node_id id)
{
    return mcsa_is_computed(planner, id) &&
           (planner->plans[id].placed || planner->plans[id].last_reader);
}

/* Fills in the plans of the nodes below `end`, but for their places. */
void mcsa_plan_passes(const formula_planner *planner, node_id end);

#endif
