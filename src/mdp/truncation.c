#include "mdp/truncation.h"

#include <inttypes.h>
#include <math.h>

#include "base/elementary.h"
#include "mdp/max_norm.h"
#include "mdp/state_loop.h"

/* Transitions. Below this, every step is cheap enough to take. */
enum { LARGE_MODEL = 1 << 16 };

typedef struct {
    double mean, variance;
} return_law;

typedef struct {
    const mcsa_mdp *mdp;
    const mcsa_policy *policy;
    double noise;            /* the variance that is added to each reward */
    return_law *after, *now; /* by state */
    double *mean, *variance; /* by pair */
    bool last;
} recursion;

/* [truncated-return] */
/* One more reward in front of a return, by the law of total variance. The variance is a sum of
 * squares, so nothing cancels. */
static inline return_law one_step_longer(const recursion *job, size_t pair)
{
    const mcsa_mdp *mdp = job->mdp;
    size_t first = mdp->first_transition[pair], end = mdp->first_transition[pair + 1];
    double future = 0, variance = job->noise, gamma = mdp->gamma;
    for (size_t t = first; t < end; t++)
        future += mdp->probability[t] * job->after[mdp->next[t]].mean;
    double q = mdp->mean_reward[pair] + gamma * future;
    for (size_t t = first; job->variance && t < end; t++) {
        return_law rest = job->after[mdp->next[t]];
        double deviation = mdp->reward[t] + gamma * rest.mean - q;
        variance += mdp->probability[t] * (deviation * deviation + gamma * gamma * rest.variance);
    }
    return (return_law){q, variance};
}
/* [/truncated-return] */

/* The same law over the choice of action. Pairs off the policy matter only at the last step.
 * Returns 1 if anything has changed. */
static double lengthen_states(const void *context, size_t first, size_t end)
{
    const recursion *job = context;
    const size_t *first_pair = job->mdp->shape.first_pair;
    const double *pi = job->policy->probability;
    bool changed = false;
    for (size_t s = first; s < end; s++) {
        return_law state = {0, 0};
        for (size_t i = first_pair[s]; i < first_pair[s + 1]; i++)
            if (pi[i] > 0 || job->last) {
                return_law pair = one_step_longer(job, i);
                job->mean[i] = pair.mean;
                state.mean += pi[i] * pair.mean;
                if (job->variance)
                    job->variance[i] = pair.variance;
            }
        for (size_t i = first_pair[s]; job->variance && i < first_pair[s + 1]; i++) {
            double deviation = job->mean[i] - state.mean;
            state.variance += pi[i] > 0 ? pi[i] * (job->variance[i] + deviation * deviation) : 0;
        }
        job->now[s] = state;
        changed |= state.mean != job->after[s].mean || state.variance != job->after[s].variance;
    }
    return changed;
}

/* Whether the latest step added the same mean and variance in every state, up to rounding, as it
 * does once the chain has forgotten its start. */
static bool has_mixed(const recursion *job, return_law gain)
{
    const double rounding = 0x1p-46;
    for (size_t s = 0; s < job->mdp->shape.states; s++) {
        return_law now = job->now[s], before = job->after[s];
        double size = fabs(now.mean) + sqrt(now.variance);
        if (!(fabs(now.mean - before.mean - gain.mean) <= rounding * size &&
              fabs(now.variance - before.variance - gain.variance) <= rounding * now.variance))
            return false;
    }
    return true;
}

/* From then on no deviation changes, so each step adds gamma times the last one's mean, and gamma^2
 * times its variance. Takes that many steps at once, if it can. */
static bool skip_steps(const recursion *job, uint64_t steps)
{
    double gamma = job->mdp->gamma;
    return_law gain = {job->now->mean - job->after->mean,
                       job->now->variance - job->after->variance};
    return_law total = {0, 0};
    if (!has_mixed(job, gain))
        return false;
    for (uint64_t k = 0; k < steps; k++) {
        gain = (return_law){gamma * gain.mean, gain.variance * gamma * gamma};
        total = (return_law){total.mean + gain.mean, total.variance + gain.variance};
    }
    for (size_t s = 0; s < job->mdp->shape.states; s++) {
        job->now[s].mean += total.mean;
        job->now[s].variance += total.variance;
    }
    return true;
}

mcsa_status mcsa_truncated_return_on(mcsa_workers workers, const mcsa_mdp *mdp,
                                     const mcsa_policy *policy, uint64_t horizon, double *mean,
                                     double *variance)
{
    MCSA_SCRATCH(scratch);
    size_t states = mdp->shape.states, transitions = mdp->first_transition[mdp->shape.pairs];
    return_law *laws = MCSA_NEW(&scratch, return_law, 2 * states);
    uint64_t last;
    MCSA_TRY(mcsa_arena_status(&scratch));
    MCSA_TRY(mcsa_last_step_needed(mdp, horizon, &last));
    recursion job = {mdp, policy, mcsa_law_variance(mdp->reward_noise), .mean = mean,
                     .variance = variance};
    for (uint64_t t = 0; t <= last; t++) {
        job.after = laws + t % 2 * states;
        job.now = laws + (t + 1) % 2 * states;
        job.last = t == last;
        bool changed = mcsa_for_states(workers, states, transitions, lengthen_states, &job) > 0;
        bool may_skip = transitions >= LARGE_MODEL && t + 1 < last;
        if (!changed || (may_skip && skip_steps(&job, last - t - 1)))
            last = mcsa_min(last, t + 1);
    }
    return mcsa_ok();
}

mcsa_status mcsa_truncated_return(const mcsa_mdp *mdp, const mcsa_policy *policy, uint64_t horizon,
                                  double *mean, double *variance)
{
    return mcsa_truncated_return_on((mcsa_workers){0}, mdp, policy, horizon, mean, variance);
}

/* [truncation-bound] */
double mcsa_truncation_bound(const mcsa_mdp *mdp, uint64_t horizon)
{
    double largest = 0;
    for (size_t pair = 0; pair < mdp->shape.pairs; pair++)
        largest = fmax(largest, fabs(mdp->mean_reward[pair]));
    if (mdp->gamma >= 1)
        return INFINITY;
    return mcsa_pow(mdp->gamma, (double)horizon + 1) * largest / (1 - mdp->gamma);
}
/* [/truncation-bound] */

uint64_t mcsa_horizon_for(double gamma, double share)
{
    if (gamma >= 1)
        return UINT64_MAX;
    return (uint64_t)fmin(fmax(ceil(mcsa_log(share) / mcsa_log(gamma)) - 1, 0), 0x1p63);
}

mcsa_status mcsa_last_step_needed(const mcsa_mdp *mdp, uint64_t horizon, uint64_t *last)
{
    enum { COST_OF_A_STEP = 100 };
    *last = mcsa_min(horizon, mcsa_horizon_for(mdp->gamma, 0x1p-100));
    size_t work = mdp->first_transition[mdp->shape.pairs] + mdp->shape.states + COST_OF_A_STEP;
    double longest = MCSA_MOST_BACKUPS / (double)work;
    if ((double)*last > longest)
        return mcsa_bad_input("a horizon of %" PRIu64
                              " is too long: for this model the limit is %.0f",
                              horizon, floor(longest));
    return mcsa_ok();
}
