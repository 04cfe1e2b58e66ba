/* One step of a model, read exactly: the pieces that every Bellman equation is made of.
 *
 * Definition 2.1 averages the reward and the transition over a policy:
 *
 *     r_pi(s) = sum_a pi(a|s) r(s,a),    p_pi(s'|s) = sum_a pi(a|s) p(s'|s,a).
 */
#ifndef MCSA_MDP_BELLMAN_H
#define MCSA_MDP_BELLMAN_H

#include "mdp/model.h"

MCSA_BEGIN_DECLS

/* [look-ahead] */
/* q(s,a) = r(s,a) + gamma sum_s' p(s'|s,a) v(s')    (Equation 2.5) */
static inline double mcsa_look_ahead(const mcsa_mdp *mdp, const double *v, size_t pair)
{
    double future = 0;
    for (size_t t = mdp->first_transition[pair]; t < mdp->first_transition[pair + 1]; t++)
        future += mdp->probability[t] * v[mdp->next[t]];
    return mdp->mean_reward[pair] + mdp->gamma * future;
}
/* [/look-ahead] */

/* The same for every pair. */
void mcsa_action_values(const mcsa_mdp *mdp, const double *v, double *q);

/* by_state[s] = sum_a pi(a|s) by_pair[s,a]; 0 in a terminal state. Of r(s,a), this is r_pi. */
void mcsa_policy_average(const mcsa_policy *policy, const double *by_pair, double *by_state);

/* Fills row[s'] = p_pi(s'|state); all 0 for a terminal state. */
void mcsa_policy_transition(const mcsa_mdp *mdp, const mcsa_policy *policy, size_t state,
                            double *row);

MCSA_END_DECLS

#endif
