/* Epsilon-greedy policies (Definition 2.2). Of m actions, each gets epsilon / m, and the best one
 * gets the remaining 1 - epsilon as well.
 *
 * The definition assumes that one action is best. If several tie, they share the 1 - epsilon. */
#ifndef MCSA_MC_EPSILON_GREEDY_H
#define MCSA_MC_EPSILON_GREEDY_H

#include "mdp/policy.h"

MCSA_BEGIN_DECLS

/* [epsilon-greedy] */
/* Fills in one state's probabilities pi from its action values q. */
static inline void mcsa_epsilon_greedy(size_t actions, const double *q, double epsilon, double *pi)
{
    double best = q[0], tied = 0;
    for (size_t a = 1; a < actions; a++)
        best = q[a] > best ? q[a] : best;
    for (size_t a = 0; a < actions; a++)
        tied += q[a] == best;
    for (size_t a = 0; a < actions; a++)
        pi[a] = epsilon / (double)actions + (q[a] == best) * ((1 - epsilon) / tied);
}
/* [/epsilon-greedy] */

/* The same in every state. */
void mcsa_policy_epsilon_greedy(mcsa_policy *policy, const double *q, double epsilon);

MCSA_END_DECLS

#endif
