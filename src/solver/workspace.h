/* What the solver knows so far: a policy, its values, and what they suggest. */
#ifndef MCSA_SOLVER_WORKSPACE_H
#define MCSA_SOLVER_WORKSPACE_H

#include <float.h>
#include <math.h>

#include "mdp/epsilon_greedy.h"
#include "mdp/max_norm.h"
#include "mdp/state_loop.h"
#include "solver/chain.h"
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

/* Written with differences, which stay small when a discount near 1 makes the values large. */
static inline double mcsa_advantage(const mcsa_mdp *mdp, const double *v, size_t state, size_t pair)
{
    double rise = 0;
    for (size_t t = mdp->first_transition[pair]; t < mdp->first_transition[pair + 1]; t++)
        rise += mdp->probability[t] * (v[mdp->next[t]] - v[state]);
    return mdp->mean_reward[pair] + mdp->gamma * rise - (1 - mdp->gamma) * v[state];
}

/* What a state makes of its pairs' numbers: their average under the question's policy, or else the
 * largest, in either case softened by epsilon. 0 in a terminal state. */
static inline double mcsa_backup(const mcsa_shape *shape, const mcsa_question *question,
                                 size_t state, const double *by_pair)
{
    size_t first = shape->first_pair[state], end = shape->first_pair[state + 1];
    if (first == end)
        return 0;
    double chosen = question->policy ? 0 : by_pair[first], sum = 0;
    for (size_t i = first; i < end; i++) {
        chosen = question->policy ? chosen + question->policy->probability[i] * by_pair[i]
                                  : mcsa_larger(by_pair[i], chosen);
        sum += by_pair[i];
    }
    double epsilon = question->epsilon;
    return epsilon > 0 ? mcsa_epsilon_mixture(epsilon, chosen, sum, end - first) : chosen;
}

/* The most roundings that a term of a backup passes through: for each transition, one in rescaling
 * the probabilities and one in the sum; one for each action; and a few besides. */
static inline double mcsa_roundings(const mcsa_mdp *mdp, size_t state, size_t pair)
{
    size_t transitions = mdp->first_transition[pair + 1] - mdp->first_transition[pair];
    return (double)(2 * transitions + mcsa_action_count(&mdp->shape, state) + 8);
}

/* Brackets every pair's true advantage between low and high. Returns a bound on the size of the
 * true residual. */
double mcsa_bracket_advantages(const mcsa_mdp *mdp, const mcsa_question *question, const double *v,
                               double *low, double *high);

/* Finds v, and pi as followed, for a question with an infinite horizon. */
mcsa_status mcsa_modified_policy_iteration(mcsa_arena *arena, mcsa_solver *solver);

/* Chooses a first policy, in which every state that can reach an end does so. */
mcsa_status mcsa_opening_sweep(mcsa_solver *solver);

/* Improves the choices further, given the advantages under a policy's values v. Raises v. */
mcsa_status mcsa_improving_sweep(mcsa_solver *solver);

/* The bound is infinite if the check fails. */
mcsa_status mcsa_certify_undiscounted(const mcsa_solver *solver, double *error_bound);

/* Refuses a model in which some loop gains on average, however small its rewards are beside the
 * others. A finite bound has already ruled that out. Overwrites the solver's chain. */
mcsa_status mcsa_refuse_gaining_loops(mcsa_solver *solver);

/* Fills in the solution's values and error bound. Its values must start as those after the horizon.
 * `after` receives the values that follow the first decision. */
mcsa_status mcsa_induct(const mcsa_mdp *mdp, const mcsa_question *question, double *after,
                        mcsa_solution *solution);

#endif
