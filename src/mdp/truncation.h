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

/* The same on a given number of threads. */
mcsa_status mcsa_truncated_return_on(mcsa_workers workers, const mcsa_mdp *mdp,
                                     const mcsa_policy *policy, uint64_t horizon, double *mean,
                                     double *variance);

/* |q - q_T| <= gamma^(T+1) max |r(s,a)| / (1 - gamma), for every policy. Infinite at discount 1. */
double mcsa_truncation_bound(const mcsa_mdp *mdp, uint64_t horizon);

/* The first T with gamma^(T+1) <= share, the share of the largest possible value that may be cut
 * off. UINT64_MAX at discount 1. */
uint64_t mcsa_horizon_for(double gamma, double share);

/* Where a recursion over time can stop: at the horizon, or once the rest is far below rounding.
 * Refuses one that would take more than MCSA_MOST_BACKUPS visits to a transition. */
#define MCSA_MOST_BACKUPS 1e12
mcsa_status mcsa_last_step_needed(const mcsa_mdp *mdp, uint64_t horizon, uint64_t *last);

MCSA_END_DECLS

#endif
