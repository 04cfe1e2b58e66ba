#include "proofs_checks/support/mdp/experiments.h"

#include <math.h>

#include "mc/action_values.h"
#include "stats/power.h"

enum { REPEATS_AT_ONCE = 1 << 14 };

values estimated_q(mcsa_check *check, const mdp_case *c, uint64_t horizon, uint64_t episodes)
{
    values q = zeros(check, c->mdp->shape.pairs);
    mcsa_moments *returns = MCSA_ARRAY(check, mcsa_moments, q.count);
    mcsa_episode_plan plan = {c->mdp->gamma, horizon, episodes};
    mcsa_must(check,
              mcsa_estimate_q(c->sampler, &c->policy, plan, mcsa_arm_source(check), returns));
    for (size_t pair = 0; pair < q.count; pair++)
        q.at[pair] = returns[pair].mean;
    return q;
}

/* It starts from each pair in turn, acts at random, and gives a return to the first pair alone. */
static learner evaluating_learner(const mdp_case *c, uint64_t horizon)
{
    mcsa_control_plan plan = {.horizon = horizon, .tail = horizon, .start = MCSA_START_EVERY_PAIR};
    return (learner){c, plan, .epsilon = {.scale = 1}};
}

values estimated_online(mcsa_check *check, const mdp_case *c, uint64_t horizon, uint64_t episodes)
{
    learner who = evaluating_learner(c, horizon);
    return learned_q(after_episodes(check, who, episodes * c->mdp->shape.pairs));
}

/* By pair. */
static const mcsa_bounded_law *return_laws(mcsa_check *check, const mdp_case *c, uint64_t horizon)
{
    values mean = oracle_return(check, c->mdp, c->policy, horizon);
    values variance = oracle_return_variance(check, c->mdp, c->policy, horizon);
    double reach = return_reach(c->mdp, horizon), rounding = return_tolerance(c->mdp, horizon);
    mcsa_bounded_law *laws = MCSA_ARRAY(check, mcsa_bounded_law, mean.count);
    for (size_t pair = 0; pair < mean.count; pair++)
        laws[pair] = return_law(mean.at[pair], variance.at[pair], reach + rounding);
    return laws;
}

void test_averages(mcsa_check *check, const char *label, const mdp_case *c, uint64_t horizon,
                   uint64_t episodes, values q)
{
    mcsa_moments *seen = MCSA_ARRAY(check, mcsa_moments, q.count);
    for (size_t pair = 0; pair < q.count; pair++)
        seen[pair] = (mcsa_moments){episodes, .mean = q.at[pair]};
    mcsa_test_bounded_means(check, label, q.count, seen, return_laws(check, c, horizon));
}

void test_probe_averages(mcsa_check *check, const mdp_case *c, uint64_t horizon, double resolution)
{
    const mcsa_bounded_law *by_pair = return_laws(check, c, horizon);
    mcsa_bounded_law laws[MOST_PROBES];
    double reach_in_sds = 0;
    for (size_t i = 0; i < c->probes; i++) {
        laws[i] = by_pair[c->probe[i]];
        reach_in_sds = fmax(reach_in_sds, laws[i].reach / sqrt(laws[i].variance));
    }
    uint64_t episodes = mcsa_samples_for_bounded_means(check, resolution, reach_in_sds, c->probes);
    mcsa_episode_plan plan = {c->mdp->gamma, horizon, episodes};
    mcsa_moments returns[MOST_PROBES];
    mcsa_must(check, mcsa_estimate_from(follower_of(check, c), plan, case_source(check, c, 0),
                                        c->probes, c->probe, returns));
    mcsa_test_bounded_means(check, on_case(check, c, "average return"), c->probes, returns, laws);
}

q_estimate loop_estimate(mcsa_check *check, mcsa_law reward, double gamma, uint64_t horizon,
                         uint64_t episodes)
{
    const mdp_case *c = case_of(check, reward_loop(check, reward, gamma));
    return (q_estimate){c, 0, horizon, episodes, IN_A_BATCH};
}

normal_law exact_moments(mcsa_check *check, q_estimate estimate)
{
    const mdp_case *c = estimate.c;
    values mean = oracle_return(check, c->mdp, c->policy, estimate.horizon);
    values variance = oracle_return_variance(check, c->mdp, c->policy, estimate.horizon);
    return (normal_law){mean.at[estimate.pair],
                        variance.at[estimate.pair] / (double)estimate.episodes};
}

static mcsa_status repeat_in_batches(const mcsa_policy_sampler *follower, q_estimate estimate,
                                     mcsa_source source, values repeats)
{
    MCSA_SCRATCH(scratch);
    size_t stride = estimate.made == BESIDE_OTHER_PAIRS ? estimate.c->mdp->shape.pairs : 1;
    size_t count = repeats.count * stride, *start = MCSA_NEW(&scratch, size_t, count);
    mcsa_moments *returns = MCSA_NEW(&scratch, mcsa_moments, count);
    MCSA_TRY(mcsa_arena_status(&scratch));
    for (size_t i = 0; i < count; i++)
        start[i] = (estimate.pair + i % stride) % estimate.c->mdp->shape.pairs;
    mcsa_episode_plan plan = {estimate.c->mdp->gamma, estimate.horizon, estimate.episodes};
    MCSA_TRY(mcsa_estimate_from(follower, plan, source, count, start, returns));
    for (size_t i = 0; i < repeats.count; i++)
        repeats.at[i] = returns[i * stride].mean;
    return mcsa_ok();
}

/* A running average times its count is a sum, so the average of a stretch is a difference. */
static mcsa_status repeat_online(mcsa_control *control, q_estimate estimate, values repeats)
{
    const double *q = &control->returns.q[estimate.pair];
    const uint64_t *visits = &control->returns.visits[estimate.pair];
    for (size_t i = 0; i < repeats.count; i++) {
        double before = *q * (double)*visits;
        MCSA_TRY(mcsa_control_run(control, estimate.episodes * estimate.c->mdp->shape.pairs));
        repeats.at[i] = (*q * (double)*visits - before) / (double)estimate.episodes;
    }
    return mcsa_ok();
}

replicates replicate(mcsa_check *check, q_estimate estimate, uint64_t repeats, double centre)
{
    const mdp_case *c = estimate.c;
    const mcsa_policy_sampler *follower = follower_of(check, c);
    mcsa_source source = case_source(check, c, estimate.episodes);
    mcsa_control *online = NULL;
    if (estimate.made == ONLINE)
        online = after_episodes(check, evaluating_learner(c, estimate.horizon), 0);
    values x = zeros(check, mcsa_min(repeats, REPEATS_AT_ONCE));
    replicates all = {0};
    for (uint64_t done = 0; done < repeats; done += x.count) {
        x.count = mcsa_min(x.count, repeats - done);
        mcsa_must(check, online ? repeat_online(online, estimate, x)
                                : repeat_in_batches(follower, estimate,
                                                    mcsa_source_numbered(source, done), x));
        mcsa_moments_merge(&all.estimates, mcsa_moments_of(x.count, x.at));
        for (size_t i = 0; i < x.count; i++)
            x.at[i] = (x.at[i] - centre) * (x.at[i] - centre);
        mcsa_moments_merge(&all.squared_errors, mcsa_moments_of(x.count, x.at));
    }
    return all;
}

static mcsa_moments sample_estimates(mcsa_check *check, const void *estimate, uint64_t repeats)
{
    return replicate(check, *(const q_estimate *)estimate, repeats, 0).estimates;
}

static const char *const CENTRE = "mean of the estimates";

void test_normal(mcsa_check *check, q_estimate estimate, double resolution)
{
    test_normal_law(check, (variable){CENTRE, "their variance", sample_estimates, &estimate},
                    exact_moments(check, estimate), resolution);
}

void test_centre(mcsa_check *check, q_estimate estimate, normal_law claimed, double resolution)
{
    test_normal_law(check, (variable){CENTRE, NULL, sample_estimates, &estimate}, claimed,
                    resolution);
}

void test_spread(mcsa_check *check, const char *label, q_estimate estimate, normal_law claimed,
                 double resolution)
{
    test_normal_law(check, (variable){NULL, label, sample_estimates, &estimate}, claimed,
                    resolution);
}

void reject_spread(mcsa_check *check, const char *label, q_estimate estimate, normal_law claimed,
                   double actual_variance)
{
    reject_normal_law(check, (variable){NULL, label, sample_estimates, &estimate}, claimed,
                      (normal_law){claimed.mean, actual_variance}, M_SQRT2 - 1);
}

double least_bias_rejected(mcsa_check *check, normal_law claimed, double resolution)
{
    double repeats = (double)mcsa_samples_for_mean(check, resolution);
    return sqrt(claimed.variance) * mcsa_mean_detected(repeats, MCSA_LEVEL, MCSA_LEVEL);
}

double least_variance_rejected(mcsa_check *check, normal_law claimed, double resolution)
{
    uint64_t repeats = mcsa_samples_for_variance(check, resolution);
    return claimed.variance * mcsa_variance_detected(repeats, MCSA_LEVEL, MCSA_LEVEL);
}
