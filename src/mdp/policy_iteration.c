#include "mdp/policy_iteration.h"

#include <float.h>
#include <math.h>

#include "mdp/bellman.h"
#include "mdp/evaluation.h"

enum { MOST_ROUNDS = 10000 };

/* I - gamma P has condition number at most 2 / (1 - gamma). */
double mcsa_tie_width(const mcsa_mdp *mdp, const double *q)
{
    double largest = 0;
    for (size_t pair = 0; pair < mdp->shape.pairs; pair++)
        largest = fmax(largest, fabs(q[pair]));
    return 16 * DBL_EPSILON * largest / (1 - mdp->gamma);
}

/* [howard-step] */
mcsa_status mcsa_howard_step(const mcsa_mdp *mdp, double epsilon, mcsa_policy *greedy, double *v,
                             bool *changed)
{
    MCSA_SCRATCH(scratch);
    double *q = MCSA_NEW(&scratch, double, mdp->shape.pairs);
    mcsa_policy followed;
    MCSA_TRY(mcsa_policy_uniform(&scratch, &mdp->shape, &followed));
    memcpy(followed.probability, greedy->probability, mdp->shape.pairs * sizeof *q);
    mcsa_policy_soften(&followed, epsilon);

    MCSA_TRY(mcsa_evaluate(mdp, &followed, v));
    mcsa_action_values(mdp, v, q);
    *changed = mcsa_policy_improve(greedy, q, mcsa_tie_width(mdp, q));
    return mcsa_ok();
}
/* [/howard-step] */

mcsa_status mcsa_policy_iteration(const mcsa_mdp *mdp, double epsilon, mcsa_policy *greedy,
                                  double *v)
{
    bool changed = true;
    for (int round = 0; changed && round < MOST_ROUNDS; round++)
        MCSA_TRY(mcsa_howard_step(mdp, epsilon, greedy, v, &changed));
    return changed ? mcsa_failure("policy iteration did not settle in %d rounds", MOST_ROUNDS)
                   : mcsa_ok();
}
