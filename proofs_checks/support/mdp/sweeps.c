#include "proofs_checks/support/mdp/experiments.h"

#include <inttypes.h>

#include "solver/evaluation.h"

mcsa_evaluator by_episodes(mcsa_check *check, const mdp_case *c, uint64_t horizon,
                           uint64_t episodes)
{
    mcsa_sampling sampling = {
        c->sampler, {c->mdp->gamma, horizon, episodes}, case_source(check, c, 0)};
    return mcsa_sampling_evaluator(KEEP(check, sampling));
}

static mcsa_status solve(const void *c, const mcsa_policy *policy, uint64_t k, double *q)
{
    (void)k;
    return mcsa_evaluate_q(((const mdp_case *)c)->mdp, policy, q);
}

mcsa_evaluator by_solving(mcsa_check *check, const mdp_case *c)
{
    (void)check;
    return (mcsa_evaluator){solve, c};
}

static mcsa_status solve_first_policy(const void *c, const mcsa_policy *policy, uint64_t k,
                                      double *q)
{
    (void)policy;
    return solve(c, &((const mdp_case *)c)->policy, k, q);
}

mcsa_evaluator by_solving_first_policy(mcsa_check *check, const mdp_case *c)
{
    (void)check;
    return (mcsa_evaluator){solve_first_policy, c};
}

typedef struct {
    mcsa_evaluator fresh;
    mcsa_policy policy; /* of the last sweep */
    values q;
} last_sweep;

static const last_sweep *no_sweep_yet(mcsa_check *check, const mdp_case *c, mcsa_evaluator fresh)
{
    const mcsa_shape *shape = &c->mdp->shape;
    last_sweep last = {fresh, {shape, zeros(check, shape->pairs).at}, zeros(check, shape->pairs)};
    return KEEP(check, last);
}

static mcsa_status use_cache(const void *context, const mcsa_policy *policy, uint64_t k, double *q)
{
    const last_sweep *last = context;
    size_t size = last->q.count * sizeof *q;
    if (!same_policy(*policy, last->policy))
        MCSA_TRY(last->fresh.evaluate(last->fresh.context, policy, k, last->q.at));
    memcpy(last->policy.probability, policy->probability, size);
    memcpy(q, last->q.at, size);
    return mcsa_ok();
}

mcsa_evaluator with_cache(mcsa_check *check, const mdp_case *c, mcsa_evaluator fresh)
{
    return (mcsa_evaluator){use_cache, no_sweep_yet(check, c, fresh)};
}

static mcsa_status use_memory(const void *context, const mcsa_policy *policy, uint64_t k, double *q)
{
    const last_sweep *last = context;
    MCSA_TRY(last->fresh.evaluate(last->fresh.context, policy, k, q));
    for (size_t pair = 0; pair < last->q.count; pair++) {
        if (k % 2 == 0)
            q[pair] = (q[pair] + last->q.at[pair]) / 2;
        last->q.at[pair] = q[pair];
    }
    return mcsa_ok();
}

mcsa_evaluator with_memory(mcsa_check *check, const mdp_case *c, mcsa_evaluator fresh)
{
    return (mcsa_evaluator){use_memory, no_sweep_yet(check, c, fresh)};
}

mc_basic_sweep sweep(mcsa_check *check, mcsa_evaluator evaluator, uint64_t k, mcsa_policy policy)
{
    mc_basic_sweep done = {zeros(check, policy.shape->pairs),
                           .next = copy_of_policy(check, policy)};
    mcsa_must(check, mcsa_mc_basic_step(evaluator, k, &done.next, done.q.at, &done.changed));
    return done;
}

mcsa_policy after_sweeps(mcsa_check *check, const mdp_case *c, mcsa_evaluator evaluator,
                         uint64_t sweeps)
{
    mcsa_policy policy = c->policy;
    for (uint64_t k = 1; k <= sweeps; k++)
        policy = sweep(check, evaluator, k, policy).next;
    return policy;
}

/* One run on many copies of a model is many independent runs on the model. */
enum { MOST_COPIES = 512 };

typedef struct {
    const mcsa_mdp *mdp;
    uint64_t horizon;
    batch_size *batch;
    period sweeps;
} run_watch;

/* By pair: whether no optimal policy takes it. */
static const bool *worse_pairs(mcsa_check *check, const mcsa_mdp *mdp)
{
    values v = oracle_best(check, mdp, 0), q = oracle_look_ahead(check, mdp, v);
    values best = for_each_pair(check, &mdp->shape, v);
    bool *worse = MCSA_ARRAY(check, bool, q.count);
    for (size_t pair = 0; pair < q.count; pair++)
        worse[pair] = q.at[pair] < best.at[pair] - value_tolerance(mdp);
    return worse;
}

static uint64_t copies_that_err(mcsa_check *check, const run_watch *watch, const mdp_case *many,
                                const bool *worse, mcsa_source source)
{
    size_t pairs = watch->mdp->shape.pairs, copies = many->mdp->shape.pairs / pairs;
    mcsa_policy policy = copy_of_policy(check, many->policy);
    values q = zeros(check, copies * pairs), erred = zeros(check, copies);
    for (uint64_t k = 1; k <= watch->sweeps.last; k++) {
        mcsa_episode_plan plan = {many->mdp->gamma, watch->horizon, watch->batch(k)};
        mcsa_sampling sampling = {many->sampler, plan, source};
        bool changed;
        mcsa_must(check, mcsa_mc_basic_step(mcsa_sampling_evaluator(&sampling), k, &policy, q.at,
                                            &changed));
        for (size_t pair = 0; k >= watch->sweeps.first && pair < q.count; pair++)
            if (worse[pair % pairs] && policy.probability[pair] > 0)
                erred.at[pair / pairs] = 1;
    }
    return (uint64_t)sum_of(erred);
}

static uint64_t count_erring(mcsa_check *check, const void *plan, uint64_t trials, uint64_t *counts)
{
    const run_watch *watch = plan;
    const bool *worse = worse_pairs(check, watch->mdp);
    uint64_t copies = mcsa_min(trials, MOST_COPIES), runs = 0;
    const mdp_case *many = case_of(check, copies_of(check, watch->mdp, copies));
    for (; runs < trials; runs += copies)
        *counts += copies_that_err(check, watch, many, worse, case_source(check, many, runs));
    return runs;
}

event erring(mcsa_check *check, const mcsa_mdp *mdp, uint64_t horizon, batch_size *batch,
             period sweeps)
{
    run_watch watch = {mdp, horizon, batch, sweeps};
    const char *label =
        mcsa_format(mcsa_check_arena(check),
                    "share of runs that choose wrongly in sweeps %" PRIu64 " to %" PRIu64,
                    sweeps.first, sweeps.last);
    return (event){label, 1, count_erring, KEEP(check, watch)};
}

mcsa_moments changes_between_sweeps(mcsa_check *check, const mdp_case *c, mcsa_evaluator evaluator,
                                    uint64_t count)
{
    mcsa_moments changes = {0};
    for (uint64_t k = 1; changes.count < count; k += 2) {
        mc_basic_sweep first = sweep(check, evaluator, k, c->policy);
        values change = difference(check, sweep(check, evaluator, k + 1, first.next).q, first.q);
        mcsa_moments_merge(&changes, mcsa_moments_of(change.count, change.at));
    }
    return changes;
}

uint64_t repeated_sweeps(mcsa_check *check, const mdp_case *c, mcsa_evaluator evaluator,
                         uint64_t sweeps)
{
    values *q = MCSA_ARRAY(check, values, sweeps);
    uint64_t repeated = 0;
    for (uint64_t k = 0; k < sweeps; k++) {
        q[k] = sweep(check, evaluator, k + 1, c->policy).q;
        bool seen = false;
        for (uint64_t earlier = 0; earlier < k && !seen; earlier++)
            seen = same_values(q[earlier], q[k]);
        repeated += seen;
    }
    return repeated;
}
