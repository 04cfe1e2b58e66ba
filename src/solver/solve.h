/* The exact answer for a model of any size, with a bound on its error.
 *
 * At discount 1 a value is the expected total reward. Circling for ever without reward is allowed,
 * and worth 0; a model whose values are not all finite is refused.
 *
 * The method is modified policy iteration. BiCGSTAB with iterative refinement evaluates a policy,
 * and elimination preconditions it when it stalls. When improvement stalls, prioritized sweeps
 * carry gains back through the model. The bound is the Bellman residual over 1 - gamma, or at
 * discount 1 the value of a second model that pays the residuals as rewards. */
#ifndef MCSA_SOLVER_SOLVE_H
#define MCSA_SOLVER_SOLVE_H

#include "mdp/model.h"

MCSA_BEGIN_DECLS

/* A zeroed question asks for the optimal values over an infinite horizon, down to rounding. */
typedef struct {
    const mcsa_policy *policy; /* to be evaluated; NULL for the best */
    double epsilon;            /* softens the policy, given or best */
    bool finite;               /* whether only the rewards at t = 0, ..., horizon count */
    uint64_t horizon;
    double tolerance; /* an error that is small enough to stop at */
    mcsa_workers workers;
} mcsa_question;

typedef struct {
    double *v;
    /* No value is further than this from the truth, for any model whose numbers round to ours.
     * Infinite if no bound could be established, which happens only at discount 1. */
    double error_bound;
    /* The rest is filled in only when the best policy was asked for. Over a finite horizon it
     * describes the first decision. */
    mcsa_policy greedy; /* deterministic, and not softened */
    bool *tied;         /* by pair: as good as the greedy action, as far as rounding can tell */
} mcsa_solution;

mcsa_status mcsa_solve(mcsa_arena *arena, const mcsa_mdp *mdp, mcsa_question question,
                       mcsa_solution *solution);

/* The limit on stages times the number of states and pairs. */
enum { MCSA_MOST_STAGE_ENTRIES = 10000000 };

/* For a finite horizon T: (*stages)[t] has the decision at t = 0, ..., T, and the values of the
 * rewards from then on. */
mcsa_status mcsa_solve_stages(mcsa_arena *arena, const mcsa_mdp *mdp, mcsa_question question,
                              mcsa_solution **stages);

MCSA_END_DECLS

#endif
