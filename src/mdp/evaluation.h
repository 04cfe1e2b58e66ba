/* Exact policy evaluation: the solution of v = r_pi + gamma P_pi v (Equation 2.3). */
#ifndef MCSA_MDP_EVALUATION_H
#define MCSA_MDP_EVALUATION_H

#include "mdp/model.h"

MCSA_BEGIN_DECLS

mcsa_status mcsa_evaluate(const mcsa_mdp *mdp, const mcsa_policy *policy, double *v);

/* q_pi, by pair. */
mcsa_status mcsa_evaluate_q(const mcsa_mdp *mdp, const mcsa_policy *policy, double *q);

MCSA_END_DECLS

#endif
