/* What the solver knows so far: a policy, its values, and what they suggest. */
#ifndef MCSA_SOLVER_WORKSPACE_H
#define MCSA_SOLVER_WORKSPACE_H

#include <float.h>
#include <math.h>

#include "solver/graph.h"
#include "solver/linear.h"
#include "solver/solve.h"

/* The choice of a terminal state, and of one that stays in its free loop for ever. */
#define MCSA_REST SIZE_MAX

typedef struct {
    const mcsa_mdp *mdp;
    mcsa_question question;
    double goal;   /* a residual that is small enough */
    size_t effort; /* for the linear solver to begin with */
    /* The solver fills in the rest, which starts at 0. */
    mcsa_linear_solver linear;
    mcsa_predecessors into;    /* found when first needed */
    mcsa_end_components loops; /* only at discount 1, and without epsilon */
    double margin;             /* by which an action must win to replace the chosen one */
    size_t *choice;            /* by state: a pair */
    double *v;
    double *pi, *advantage; /* by pair */
    /* A state need not be looked at again until the values have moved apart by more than the lead
     * of its choice. `span` is max - min of v - before. */
    double *lead, *before, span;
} mcsa_solver;

/* An outlying value has a margin of its own. */
static inline double mcsa_margin(const mcsa_solver *solver, size_t state)
{
    return mcsa_larger(solver->margin, 8 * DBL_EPSILON * fabs(solver->v[state]));
}

/* The first of a state's pairs that is inside a free loop; MCSA_REST if there is none. */
static inline size_t mcsa_resting_pair(const mcsa_solver *solver, size_t state)
{
    const size_t *first = solver->mdp->shape.first_pair + state;
    for (size_t pair = first[0]; solver->loops.inside && pair < first[1]; pair++)
        if (solver->loops.inside[pair] > 0)
            return pair;
    return MCSA_REST;
}

#endif
