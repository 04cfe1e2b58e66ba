/* The Markov reward process that a policy makes of a model (Definition 2.1), kept sparse. Its
 * values solve A v = r_pi, where A = I - gamma P_pi. */
#ifndef MCSA_SOLVER_CHAIN_H
#define MCSA_SOLVER_CHAIN_H

#include "base/arena.h"
#include "mdp/max_norm.h"
#include "mdp/model.h"
#include "mdp/state_loop.h"

typedef struct {
    const mcsa_mdp *mdp;
    mcsa_workers workers;
    size_t states;
    /* By state. One with no transitions has ended, and is worth 0. */
    uint32_t *first;
    double *reward;
    bool *endless; /* at discount 1: it can reach a loop whose rewards go on for ever */
    /* By transition. */
    uint32_t *next;
    double *probability;
} mcsa_chain;

/* Makes room for any policy's chain. The arena's status tells whether it worked. */
mcsa_chain mcsa_chain_open(mcsa_arena *arena, const mcsa_mdp *mdp, mcsa_workers workers);

/* pi is by pair. A state where it is all 0 has ended. */
void mcsa_chain_fill(mcsa_chain *chain, const double *pi);

/* The chance that the discounted process stops at this state: the row sum of A. */
static inline double mcsa_chain_leak(const mcsa_chain *chain, size_t state)
{
    return chain->first[state] == chain->first[state + 1] ? 1 : 1 - chain->mdp->gamma;
}

/* out = A x */
void mcsa_chain_apply(const mcsa_chain *chain, const double *x, double *out);

/* step = x + shift, and out = A step. The shift must be 0 if any state has ended. The time goes in
 * reading x at random, and in single precision twice as much of it stays in the cache. */
void mcsa_chain_apply_short(const mcsa_chain *chain, const float *x, double shift, double *step,
                            double *out);

/* Tarjan's search. States have the same `component`, which is one of them, when each can
 * reach the other. `order` lists the states as the search finished them: each comes after those
 * that it leads to, cycles permitting. */
mcsa_status mcsa_chain_components(const mcsa_chain *chain, uint32_t *component, uint32_t *order);

/* Fills the chain. At discount 1 it then ends every state that circles for ever or is endless, so
 * that A is not singular. */
mcsa_status mcsa_chain_follow(mcsa_chain *chain, const double *pi);

/* Refuses a chain that has an endless state. */
mcsa_status mcsa_chain_require_finite(const mcsa_chain *chain);

/* order[i] is the state that goes i-th, and position is its inverse. */
mcsa_status mcsa_elimination_order(const mcsa_chain *chain, uint32_t *order, uint32_t *position);

enum { MCSA_LEAST_EFFORT = 4, MCSA_MOST_EFFORT = 256 };

typedef struct mcsa_factors mcsa_factors;

/* Time and memory are about `effort` times the size of the chain. */
mcsa_status mcsa_factorise(mcsa_arena *arena, const mcsa_chain *chain, size_t effort,
                           const mcsa_factors **factors);

/* x = (L U)^-1 b */
void mcsa_factors_solve(const mcsa_factors *factors, const double *b, double *x);

enum { MCSA_LINEAR_VECTORS = 7 };

typedef struct {
    mcsa_chain chain;
    size_t effort;   /* of the elimination, 0 for none; kept from one policy to the next */
    double noise;    /* the residual that the latest solution left, its own rounding aside */
    double rounding; /* of its largest value, outliers aside */
    bool one_scale;  /* no value is an outlier; set once large ones are seen to cancel into small */
    double median_reward; /* in size, over the whole model */
    double *vectors[MCSA_LINEAR_VECTORS];
    float *rounded;
} mcsa_linear_solver;

mcsa_status mcsa_linear_open(mcsa_arena *arena, const mcsa_mdp *mdp, mcsa_workers workers,
                             mcsa_linear_solver *linear);

/* Turns the guess v into the chain's values, to a residual within `target` or down to rounding. */
mcsa_status mcsa_linear_solve(mcsa_linear_solver *linear, double target, double *v);

typedef struct {
    uint32_t state, pair;
    double probability;
} mcsa_edge;

/* The edges into state s run from first[s] up to first[s + 1]. */
typedef struct {
    uint32_t *first;
    mcsa_edge *edges;
} mcsa_predecessors;

mcsa_status mcsa_predecessors_find(mcsa_arena *arena, const mcsa_mdp *mdp, mcsa_predecessors *into);

/* An end component is a largest set of states among which an agent can move at will, for ever. A
 * free loop is one whose actions pay nothing. At discount 1 the states of a free loop all have the
 * same optimal value, at least 0. */
typedef struct {
    double *inside; /* by pair: 1 if it belongs to its state's component, else 0 */
    uint32_t *loop; /* by state: the state that stands for its component, or else itself */
} mcsa_end_components;

/* Overwrites the chain. */
mcsa_status mcsa_end_components_find(mcsa_arena *arena, mcsa_chain *chain, mcsa_predecessors into,
                                     bool free_only, mcsa_end_components *loops);

/* Raises each v[s] to the largest in its loop. */
void mcsa_free_loops_level(mcsa_end_components loops, size_t states, double *v);

typedef struct {
    size_t count;
    struct mcsa_heap_entry *entries; /* from 1 */
    uint32_t *place;                 /* by item; 0 while it is not queued */
} mcsa_heap;

/* The arena's status tells whether it worked. */
mcsa_heap mcsa_heap_open(mcsa_arena *arena, size_t limit);

/* Queues an item, or raises its key. A lower key changes nothing. */
void mcsa_heap_raise(mcsa_heap *heap, size_t item, double key);

size_t mcsa_heap_pop(mcsa_heap *heap);

#endif
