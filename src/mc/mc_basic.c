#include "mc/mc_basic.h"

#include <math.h>

/* Estimates that differ only by the rounding of their sums are tied. */
static double rounding_in(size_t pairs, const double *q)
{
    double largest = 0;
    for (size_t pair = 0; pair < pairs; pair++)
        largest = fmax(largest, fabs(q[pair]));
    return 0x1p-48 * largest;
}

/* [mc-basic] */
static mcsa_status average_returns(const void *context, const mcsa_policy *policy, uint64_t k,
                                   double *q)
{
    const mcsa_sampling *sampling = context;
    MCSA_SCRATCH(scratch);
    mcsa_moments *returns = MCSA_NEW(&scratch, mcsa_moments, policy->shape->pairs);
    MCSA_TRY(mcsa_arena_status(&scratch));
    mcsa_source fresh = mcsa_source_numbered(sampling->source, k);
    MCSA_TRY(mcsa_estimate_q(sampling->sampler, policy, sampling->plan, fresh, returns));
    for (size_t pair = 0; pair < policy->shape->pairs; pair++)
        q[pair] = returns[pair].mean;
    return mcsa_ok();
}

mcsa_status mcsa_mc_basic_step(mcsa_evaluator evaluator, uint64_t k, mcsa_policy *policy, double *q,
                               bool *changed)
{
    MCSA_TRY(evaluator.evaluate(evaluator.context, policy, k, q));
    *changed = mcsa_policy_improve(policy, q, rounding_in(policy->shape->pairs, q));
    return mcsa_ok();
}
/* [/mc-basic] */

mcsa_evaluator mcsa_sampling_evaluator(const mcsa_sampling *sampling)
{
    return (mcsa_evaluator){average_returns, sampling};
}
