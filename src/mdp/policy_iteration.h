/* Howard's policy iteration (Equation 2.3): evaluate the policy exactly, act greedily on the
 * result, and repeat until nothing changes.
 *
 * With epsilon > 0 the greedy policy is softened before it is evaluated, and the iteration ends at
 * the best epsilon-greedy policy.
 *
 * This is the textbook's form, for a discount below 1. solve.h is faster, and covers the rest. */
#ifndef MCSA_MDP_POLICY_ITERATION_H
#define MCSA_MDP_POLICY_ITERATION_H

#include "mdp/model.h"

MCSA_BEGIN_DECLS

/* Action values closer than this are tied: it is above the rounding error of an evaluation. */
double mcsa_tie_width(const mcsa_mdp *mdp, const double *q);

/* One round. On return v is the value of the softened policy that came in, and `greedy` is the
 * next policy. */
mcsa_status mcsa_howard_step(const mcsa_mdp *mdp, double epsilon, mcsa_policy *greedy, double *v,
                             bool *changed);

/* Rounds until the policy is stable. */
mcsa_status mcsa_policy_iteration(const mcsa_mdp *mdp, double epsilon, mcsa_policy *greedy,
                                  double *v);

MCSA_END_DECLS

#endif
