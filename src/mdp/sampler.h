/* A model seen from outside: it can be acted in, but not read. Model-free code gets only this. */
#ifndef MCSA_MDP_SAMPLER_H
#define MCSA_MDP_SAMPLER_H

#include "mdp/policy.h"
#include "random/stream.h"

MCSA_BEGIN_DECLS

typedef struct mcsa_sampler mcsa_sampler;

const mcsa_shape *mcsa_sampler_shape(const mcsa_sampler *sampler);

/* How many rewards the blocks of episodes that have ended so far were given. */
uint64_t mcsa_rewards_drawn(const mcsa_sampler *sampler);

/* One move, for a learner that chooses each action itself. The stream has one path. */
typedef struct {
    double reward;
    size_t next;
} mcsa_move;

mcsa_move mcsa_sampler_move(const mcsa_sampler *sampler, size_t pair, mcsa_stream *stream);

/* A move for each of up to MCSA_BLOCK learners, made from its own uniform draw. The next states are
 * given as doubles. No noise is added to the rewards. */
void mcsa_sampler_moves(const mcsa_sampler *sampler, size_t count, const uint32_t *pairs,
                        const double *uniforms, double *rewards, double *next);

/* A sampler with a policy fixed, so that one draw gives both the action and its outcome. */
typedef struct mcsa_policy_sampler mcsa_policy_sampler;

mcsa_status mcsa_policy_sampler_open(mcsa_arena *arena, const mcsa_sampler *sampler,
                                     const mcsa_policy *policy,
                                     const mcsa_policy_sampler **follower);

/* The same in less memory, for episodes that will be asked only for their rewards. */
mcsa_status mcsa_reward_sampler_open(mcsa_arena *arena, const mcsa_sampler *sampler,
                                     const mcsa_policy *policy,
                                     const mcsa_policy_sampler **follower);

/* A block of episodes, advancing together. Episode p begins with the pair start[p], and then
 * follows the policy. */
typedef struct mcsa_rollouts mcsa_rollouts;

mcsa_status mcsa_rollouts_open(const mcsa_policy_sampler *follower, mcsa_source source,
                               const mcsa_block *block, const size_t *start,
                               mcsa_rollouts **rollouts);

/* Takes a step, and fills in each episode's reward: 0 once it has reached a terminal state.
 * May return false, and take no step, once every episode has ended. */
bool mcsa_rollouts_step(mcsa_rollouts *rollouts, double *reward);

/* Where episode p is after the latest step. */
size_t mcsa_rollouts_state(const mcsa_rollouts *rollouts, size_t p);

/* The pair that episode p took in the latest step; shape->pairs if it had ended. */
size_t mcsa_rollouts_pair(const mcsa_rollouts *rollouts, size_t p);

MCSA_END_DECLS

#endif
