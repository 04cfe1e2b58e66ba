#include "mdp/bellman.h"

void mcsa_action_values(const mcsa_mdp *mdp, const double *v, double *q)
{
    for (size_t pair = 0; pair < mdp->shape.pairs; pair++)
        q[pair] = mcsa_look_ahead(mdp, v, pair);
}

/* [policy-averaging] */
void mcsa_policy_average(const mcsa_policy *policy, const double *by_pair, double *by_state)
{
    const size_t *first_pair = policy->shape->first_pair;
    for (size_t s = 0; s < policy->shape->states; s++) {
        double average = 0;
        for (size_t pair = first_pair[s]; pair < first_pair[s + 1]; pair++)
            average += policy->probability[pair] * by_pair[pair];
        by_state[s] = average;
    }
}

void mcsa_policy_transition(const mcsa_mdp *mdp, const mcsa_policy *policy, size_t state,
                            double *row)
{
    const size_t *first_pair = mdp->shape.first_pair;
    memset(row, 0, mdp->shape.states * sizeof *row);
    for (size_t pair = first_pair[state]; pair < first_pair[state + 1]; pair++)
        for (size_t t = mdp->first_transition[pair]; t < mdp->first_transition[pair + 1]; t++)
            row[mdp->next[t]] += policy->probability[pair] * mdp->probability[t];
}
/* [/policy-averaging] */
