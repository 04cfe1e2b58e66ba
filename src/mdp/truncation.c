#include "mdp/truncation.h"

#include <math.h>

#include "base/elementary.h"
#include "mdp/bellman.h"

/* The law of total variance over the first transition. Every term is a square, so nothing cancels.
 */
static double pair_variance(const mcsa_mdp *mdp, size_t pair, double q, const double *v,
                            const double *v_variance)
{
    double variance = 0, gamma = mdp->gamma;
    for (size_t t = mdp->first_transition[pair]; t < mdp->first_transition[pair + 1]; t++) {
        double surprise = mdp->reward[t] + gamma * v[mdp->next[t]] - q;
        variance +=
            mdp->probability[t] * (surprise * surprise + gamma * gamma * v_variance[mdp->next[t]]);
    }
    return variance;
}

/* The same law over the choice of action. */
static void state_variances(const mcsa_policy *policy, const double *q, const double *q_variance,
                            const double *v, double *v_variance)
{
    const size_t *first_pair = policy->shape->first_pair;
    for (size_t s = 0; s < policy->shape->states; s++) {
        v_variance[s] = 0;
        for (size_t i = first_pair[s]; i < first_pair[s + 1]; i++)
            if (policy->probability[i] > 0)
                v_variance[s] +=
                    policy->probability[i] * (q_variance[i] + (q[i] - v[s]) * (q[i] - v[s]));
    }
}

/* [truncated-return] */
mcsa_status mcsa_truncated_return(const mcsa_mdp *mdp, const mcsa_policy *policy, uint64_t horizon,
                                  double *mean, double *variance)
{
    MCSA_SCRATCH(scratch);
    double *v = MCSA_NEW(&scratch, double, mdp->shape.states);
    double *v_variance = MCSA_NEW(&scratch, double, mdp->shape.states);
    MCSA_TRY(mcsa_arena_status(&scratch));
    double noise = mcsa_law_variance(mdp->reward_noise);
    for (uint64_t t = 0; t <= horizon; t++) {
        mcsa_action_values(mdp, v, mean);
        for (size_t pair = 0; variance && pair < mdp->shape.pairs; pair++)
            variance[pair] = noise + pair_variance(mdp, pair, mean[pair], v, v_variance);
        mcsa_policy_average(policy, mean, v);
        if (variance)
            state_variances(policy, mean, variance, v, v_variance);
    }
    return mcsa_ok();
}
/* [/truncated-return] */

/* [truncation-bound] */
double mcsa_truncation_bound(const mcsa_mdp *mdp, uint64_t horizon)
{
    double largest = 0;
    for (size_t pair = 0; pair < mdp->shape.pairs; pair++)
        largest = fmax(largest, fabs(mdp->mean_reward[pair]));
    if (mdp->gamma >= 1)
        return INFINITY;
    return mcsa_pow(mdp->gamma, (double)horizon + 1) * largest / (1 - mdp->gamma);
}
/* [/truncation-bound] */
