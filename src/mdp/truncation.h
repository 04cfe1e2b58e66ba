/* The exact mean and variance of a return that is cut off after the reward at t = T:
 *
 *     G = r[0] + gamma r[1] + ... + gamma^T r[T].
 *
 * Its mean q_T is what Equation 2.7 really estimates. */
#ifndef MCSA_MDP_TRUNCATION_H
#define MCSA_MDP_TRUNCATION_H

#include "mdp/model.h"

MCSA_BEGIN_DECLS

/* Both results are by pair; `variance` may be NULL. */
mcsa_status mcsa_truncated_return(const mcsa_mdp *mdp, const mcsa_policy *policy, uint64_t horizon,
                                  double *mean, double *variance);

/* |q - q_T| <= gamma^(T+1) max |r(s,a)| / (1 - gamma), for every policy. Infinite at discount 1. */
double mcsa_truncation_bound(const mcsa_mdp *mdp, uint64_t horizon);

MCSA_END_DECLS

#endif
