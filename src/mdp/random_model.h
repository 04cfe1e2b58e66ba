/* Random models and policies, for testing a claim on a whole family. */
#ifndef MCSA_MDP_RANDOM_MODEL_H
#define MCSA_MDP_RANDOM_MODEL_H

#include "mdp/model.h"

MCSA_BEGIN_DECLS

/* A model whose pairs each lead to `successors` random states, with random probabilities and
 * rewards uniform on (-1, 1). */
mcsa_status mcsa_mdp_random(mcsa_arena *arena, mcsa_source source, uint32_t states,
                            uint32_t actions, uint32_t successors, double gamma, mcsa_mdp **mdp);

/* A policy that gives every action some probability. */
mcsa_status mcsa_policy_random(mcsa_arena *arena, mcsa_source source, const mcsa_shape *shape,
                               mcsa_policy *policy);

MCSA_END_DECLS

#endif
