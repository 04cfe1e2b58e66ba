/* Stochastic policies, and the only part of a model that a learner may see: which actions each
 * state offers. */
#ifndef MCSA_MDP_POLICY_H
#define MCSA_MDP_POLICY_H

#include "base/arena.h"

MCSA_BEGIN_DECLS

/* State-action pairs are numbered state by state: those of s run from first_pair[s] up to
 * first_pair[s + 1]. A state with no actions is terminal. */
typedef struct {
    size_t states, pairs;
    const size_t *first_pair;
} mcsa_shape;

static inline size_t mcsa_action_count(const mcsa_shape *shape, size_t state)
{
    return shape->first_pair[state + 1] - shape->first_pair[state];
}

size_t mcsa_state_of_pair(const mcsa_shape *shape, size_t pair);

typedef struct {
    const mcsa_shape *shape;
    double *probability; /* pi(a|s), by pair */
} mcsa_policy;

/* A new policy, uniform in every state. */
mcsa_status mcsa_policy_uniform(mcsa_arena *arena, const mcsa_shape *shape, mcsa_policy *policy);

/* A new policy: (1 - epsilon) times the one given, plus epsilon times the uniform one. */
mcsa_status mcsa_policy_softened(mcsa_arena *arena, const mcsa_policy *policy, double epsilon,
                                 mcsa_policy *soft);

/* Puts all of a state's probability on its action number `action`. */
void mcsa_policy_choose(mcsa_policy *policy, size_t state, size_t action);

/* The first of a non-terminal state's most probable actions. */
size_t mcsa_policy_action(const mcsa_policy *policy, size_t state);

/* pi becomes (1 - epsilon) pi + epsilon * uniform. */
void mcsa_policy_soften(mcsa_policy *policy, double epsilon);

/* Makes the policy deterministic and greedy for q, and says whether that changed it. Values within
 * `tie` of the best count as tied. A tie goes to the current action, or else to the first, so
 * that iteration cannot flip between equal policies. */
bool mcsa_policy_improve(mcsa_policy *policy, const double *q, double tie);

MCSA_END_DECLS

#endif
