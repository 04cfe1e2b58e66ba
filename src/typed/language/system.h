/* A random recursion in symbols: each state's start and next value, as nodes of one formula graph.
 * State i is the graph's unknown i, and draw j is its column j.
 *
 * Whatever a judge wants to watch, such as the largest distance so far, it adds as one more state.
 * So one simulator serves for every kind of claim. */
#ifndef MCSA_TYPED_SYSTEM_H
#define MCSA_TYPED_SYSTEM_H

#include "formula/value.h"

/* A text may have MOST_TYPED states and as many draws. The rest is room for the judges. */
enum { MCSA_MOST_TYPED = 200, MCSA_SYSTEM_ROOM = 640 };

typedef struct {
    const char *name; /* NULL for one that a judge added */
    node_id start, next;
    formula_layout layout; /* a scalar or a table; each entry of a vector is a state of its own */
    bool is_record;        /* of a table: it need only be right when the paths stop */
} mcsa_state;

typedef struct {
    mcsa_law law;
    bool is_event; /* 1 with probability `chance`, and else 0; the law is then uniform on (0, 1) */
    node_id chance;
    node_id degrees; /* of Student's t, in an exact graph: the law's shape is this, rounded */
    bool is_any; /* only its mean of 0 and its variance of at most 1 are known; `law` is one such */
    bool at_start; /* drawn once, for a start */
} mcsa_noise;

typedef struct mcsa_typed_model mcsa_typed_model;

typedef struct {
    mcsa_typed_model *model; /* NULL unless the graph may have the nodes of table.h */
    formula_graph *graph;    /* `full` once it, or the system, has run out of room */
    size_t state_count, draw_count;
    mcsa_state states[MCSA_SYSTEM_ROOM];
    mcsa_noise draws[MCSA_SYSTEM_ROOM];
} mcsa_system;

mcsa_status mcsa_system_open(mcsa_arena *arena, mcsa_system **system);

/* Adds a state that keeps its value until it is given a `next`, and returns its number. */
size_t mcsa_add_state(mcsa_system *system, node_id start);
node_id mcsa_add_draw(mcsa_system *system, mcsa_noise draw);

/* Adds a state that holds, after step k, what `value` was at that step. */
size_t mcsa_add_record(mcsa_system *system, node_id value);

/* The same for a number or a table. A table's record costs nothing until the paths stop. */
size_t mcsa_add_any_record(mcsa_system *system, formula_value value);

static inline node_id mcsa_state_node(const mcsa_system *system, size_t state)
{
    return mcsa_node_name(system->graph, OP_UNKNOWN, state);
}

/* Adds an independent copy of as much of `from` as the nodes depend on. They become their copies.
 */
mcsa_status mcsa_system_append(mcsa_system *system, const mcsa_system *from, size_t count,
                               node_id *nodes);

/* The same, into a new system. */
mcsa_status mcsa_system_extract(mcsa_arena *arena, const mcsa_system *from, size_t count,
                                node_id *nodes, mcsa_system **part);

/* A new system in which the mean of *f is the variance of the old *f: half the squared difference
 * of two independent copies. */
mcsa_status mcsa_system_for_variance(mcsa_arena *arena, const mcsa_system *from, node_id *f,
                                     mcsa_system **pair);

/* (x - x') (y - y') / 2. If the primes are an independent copy, its mean is the covariance. */
node_id mcsa_node_covariance(formula_graph *graph, node_id x, node_id other_x, node_id y,
                             node_id other_y);

/* How many values a draw can take; 0 if no finite list is known, which does not give it a density.
 */
size_t mcsa_draw_values(mcsa_noise draw);

/* Only then may a single value be ignored, as having no chance. */
static inline bool mcsa_has_density(mcsa_noise draw)
{
    return !draw.is_any && !mcsa_draw_values(draw);
}

bool mcsa_system_is_discrete(const mcsa_system *system);

#endif
