#include "proofs_checks/support/mdp/experiments.h"

#include <inttypes.h>
#include <math.h>

double epsilon_in(const epsilon_schedule *epsilon, uint64_t k)
{
    if (epsilon->stop && k > epsilon->stop)
        return 0;
    return fmax(epsilon->floor, epsilon->scale / pow((double)k, epsilon->power));
}

static void fill_epsilons(const void *context, uint64_t first_k, size_t count, double *filled)
{
    const epsilon_schedule *epsilon = context;
    mcsa_fill_steps(mcsa_power_steps(epsilon->scale, 0, epsilon->power), first_k, count, filled);
    for (size_t i = 0; i < count; i++) {
        bool stopped = epsilon->stop && first_k + i > epsilon->stop;
        filled[i] = stopped ? 0 : fmax(epsilon->floor, filled[i]);
    }
}

learner from_one_start(mcsa_check *check, const mcsa_mdp *mdp, uint64_t horizon,
                       epsilon_schedule epsilon)
{
    mcsa_control_plan plan = {.horizon = horizon, .start = MCSA_START_ONE_STATE};
    return (learner){case_of(check, mdp), plan, epsilon, .prejudiced = true};
}

/* All that is needed to start a learner on any thread. */
typedef struct {
    learner who;
    values first_impression; /* q, under the policy of first actions */
} prepared_learner;

static const prepared_learner *prepare(mcsa_check *check, learner who)
{
    const mcsa_mdp *mdp = who.c->mdp;
    prepared_learner *ready = MCSA_ARRAY(check, prepared_learner, 1);
    ready->who = who;
    ready->who.plan.gamma = mdp->gamma;
    ready->who.plan.epsilon = (mcsa_steps){.fill = fill_epsilons, .context = &ready->who.epsilon};
    if (who.prejudiced)
        ready->first_impression = oracle_q(check, mdp, numbered_policy(check, &mdp->shape, 0, 0));
    return ready;
}

static mcsa_status start(mcsa_arena *arena, const prepared_learner *ready, mcsa_source source,
                         mcsa_control *control)
{
    const learner *who = &ready->who;
    const mcsa_shape *shape = &who->c->mdp->shape;
    MCSA_TRY(mcsa_control_open(arena, who->c->sampler, who->plan, source, control));
    for (size_t s = 0; who->prejudiced && s < shape->states; s++)
        if (mcsa_action_count(shape, s) > 0)
            tell(control, shape->first_pair[s], ready->first_impression.at[shape->first_pair[s]]);
    return mcsa_ok();
}

mcsa_control *after_episodes(mcsa_check *check, learner who, uint64_t episodes)
{
    mcsa_control *control = MCSA_ARRAY(check, mcsa_control, 1);
    mcsa_source source = mcsa_source_named(case_source(check, who.c, episodes), "learner");
    mcsa_must(check, start(mcsa_check_arena(check), prepare(check, who), source, control));
    play(check, control, episodes);
    return control;
}

void tell(mcsa_control *control, size_t pair, double seen)
{
    mcsa_returns_add(&control->returns, &(mcsa_visit){pair, seen}, 1, 1);
}

void play(mcsa_check *check, mcsa_control *control, uint64_t episodes)
{
    mcsa_must(check, mcsa_control_run(control, episodes));
}

values learned_q(const mcsa_control *control)
{
    return (values){control->returns.shape->pairs, control->returns.q};
}

values returns_seen(mcsa_check *check, const mcsa_control *control)
{
    values seen = zeros(check, control->returns.shape->pairs);
    for (size_t pair = 0; pair < seen.count; pair++)
        seen.at[pair] = (double)control->returns.visits[pair];
    return seen;
}

mcsa_policy learned_policy(mcsa_check *check, const mcsa_control *control)
{
    mcsa_policy policy = {control->returns.shape, zeros(check, control->returns.shape->pairs).at};
    mcsa_must(check, mcsa_returns_greedy(&control->returns, &policy));
    return policy;
}

/* The event that a new learner takes the pair from `least` to `most` times in these episodes. */
typedef struct {
    const prepared_learner *ready;
    size_t pair;
    period episodes;
    uint64_t least, most;
} visit_watch;

typedef struct {
    const visit_watch *watch;
    mcsa_source source;
    uint64_t count;
} learner_job;

/* A learner runs for long, so a few of them make a block. */
enum { LEARNERS_IN_A_BLOCK = 32 };

static mcsa_status run_learners(const void *context, const mcsa_block *block)
{
    const learner_job *job = context;
    const visit_watch *watch = job->watch;
    for (uint64_t run = block->first; run < block->first + block->count; run++) {
        MCSA_SCRATCH(scratch);
        mcsa_control control;
        MCSA_TRY(start(&scratch, watch->ready, mcsa_source_numbered(job->source, run), &control));
        MCSA_TRY(mcsa_control_run(&control, watch->episodes.first - 1));
        uint64_t before = control.returns.visits[watch->pair];
        MCSA_TRY(mcsa_control_run(&control, watch->episodes.last - watch->episodes.first + 1));
        uint64_t visits = control.returns.visits[watch->pair] - before;
        *(uint64_t *)block->tally += visits >= watch->least && visits <= watch->most;
    }
    return mcsa_ok();
}

static void add_count(void *context, const mcsa_block *block)
{
    ((learner_job *)context)->count += *(const uint64_t *)block->tally;
}

static uint64_t count_learners(mcsa_check *check, const void *plan, uint64_t trials,
                               uint64_t *counts)
{
    learner_job job = {plan, .source = mcsa_arm_source(check)};
    mcsa_must(check,
              mcsa_run_blocks(job.source.workers, (mcsa_job){.items = trials,
                                                             .block_size = LEARNERS_IN_A_BLOCK,
                                                             .tally_size = sizeof job.count,
                                                             .run = run_learners,
                                                             .merge = add_count,
                                                             .context = &job}));
    *counts += job.count;
    return trials;
}

event never_trying(mcsa_check *check, learner who, size_t pair, uint64_t episodes)
{
    const char *label = mcsa_format(
        mcsa_check_arena(check),
        "share of learners that miss the best action for %" PRIu64 " episodes", episodes);
    visit_watch watch = {prepare(check, who), pair, {1, episodes}, 0, 0};
    return (event){label, 1, count_learners, KEEP(check, watch)};
}

event taking_more_than(mcsa_check *check, learner who, size_t pair, double share, period episodes)
{
    uint64_t allowed = (uint64_t)(share * (double)(episodes.last - episodes.first + 1));
    const char *label =
        mcsa_format(mcsa_check_arena(check),
                    "share of learners that err in over %g%% of episodes %" PRIu64 " to %" PRIu64,
                    100 * share, episodes.first, episodes.last);
    visit_watch watch = {prepare(check, who), pair, episodes, allowed + 1, UINT64_MAX};
    return (event){label, 1, count_learners, KEEP(check, watch)};
}

double chance_of_never_exploring(epsilon_schedule epsilon, int depth, uint64_t episodes)
{
    double chance = 1;
    for (uint64_t k = 1; k <= episodes; k++)
        chance *= 1 - pow(epsilon_in(&epsilon, k) / 2, depth);
    return chance;
}

static const char *const CHOICES = "share of choices that go to a pair";

static void count_next_episodes(mcsa_check *check, mcsa_control *control, uint64_t episodes,
                                uint64_t *counts)
{
    values before = returns_seen(check, control);
    play(check, control, episodes);
    for (size_t pair = 0; pair < before.count; pair++)
        counts[pair] += control->returns.visits[pair] - (uint64_t)before.at[pair];
}

static uint64_t count_by_episode(mcsa_check *check, const void *plan, uint64_t trials,
                                 uint64_t *counts)
{
    mcsa_control control = *(const mcsa_control *)plan;
    count_next_episodes(check, &control, trials, counts);
    return trials;
}

event choices_by_episode(mcsa_check *check, learner who, uint64_t experience)
{
    who.plan.horizon = 0;
    return (event){CHOICES, who.c->mdp->shape.pairs, count_by_episode,
                   after_episodes(check, who, experience)};
}

typedef struct {
    learner who;
    values q;
} informed_learner;

static uint64_t count_in_one_episode(mcsa_check *check, const void *plan, uint64_t trials,
                                     uint64_t *counts)
{
    enum { LONG_EPISODE = 1000000 };
    trials = mcsa_max(trials, LONG_EPISODE);
    informed_learner informed = *(const informed_learner *)plan;
    informed.who.plan.horizon = trials - 1;
    informed.who.plan.visit = MCSA_EVERY_VISIT;
    mcsa_control *control = after_episodes(check, informed.who, 0);
    for (size_t pair = 0; pair < informed.q.count; pair++)
        tell(control, pair, informed.q.at[pair]);
    count_next_episodes(check, control, 1, counts);
    return trials;
}

event choices_in_one_episode(mcsa_check *check, learner who, values q)
{
    informed_learner informed = {who, q};
    return (event){CHOICES, q.count, count_in_one_episode, KEEP(check, informed)};
}
