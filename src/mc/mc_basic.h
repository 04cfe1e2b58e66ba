/* MC Basic: policy iteration in which the action values are estimated from fresh episodes, so that
 * the model is never read. */
#ifndef MCSA_MC_MC_BASIC_H
#define MCSA_MC_MC_BASIC_H

#include "mc/action_values.h"

MCSA_BEGIN_DECLS

/* Any way of getting a policy's action values at iteration k. */
typedef struct {
    mcsa_status (*evaluate)(const void *context, const mcsa_policy *policy, uint64_t k, double *q);
    const void *context;
} mcsa_evaluator;

/* MC Basic's way: N episodes from every pair, new ones at each iteration. */
typedef struct {
    const mcsa_sampler *sampler;
    mcsa_episode_plan plan;
    mcsa_source source;
} mcsa_sampling;

mcsa_evaluator mcsa_sampling_evaluator(const mcsa_sampling *sampling);

/* Iteration k. On return q holds the values of the policy that came in, and the policy is greedy
 * for them. */
mcsa_status mcsa_mc_basic_step(mcsa_evaluator evaluator, uint64_t k, mcsa_policy *policy, double *q,
                               bool *changed);

MCSA_END_DECLS

#endif
