#include "proofs_checks/support/mdp/experiments.h"

#include <math.h>

/* States are counted by their remainder modulo this. */
enum { STATE_CLASSES = 16 };

/* A set has room for one more than the pairs: the "pair" of an episode that has ended. */
static bool *no_pairs(mcsa_check *check, const mcsa_shape *shape)
{
    return MCSA_ARRAY(check, bool, shape->pairs + 1);
}

const bool *only_pair(mcsa_check *check, const mdp_case *c, size_t pair)
{
    bool *marked = no_pairs(check, &c->mdp->shape);
    marked[pair] = true;
    return marked;
}

const bool *pairs_left_out(mcsa_check *check, mcsa_policy policy)
{
    bool *marked = no_pairs(check, policy.shape);
    for (size_t pair = 0; pair < policy.shape->pairs; pair++)
        marked[pair] = policy.probability[pair] == 0;
    return marked;
}

typedef struct {
    const mdp_case *c;
    const bool *watched;
    period steps;
} episode_watch;

static const bool *watched_from(mcsa_check *check, const episode_watch *watch, size_t start)
{
    return watch->watched ? watch->watched : only_pair(check, watch->c, start);
}

typedef struct {
    uint64_t avoided, ended_in[STATE_CLASSES];
} episode_counts;

typedef struct {
    const mcsa_policy_sampler *follower;
    mcsa_source source;
    size_t start;
    const bool *watched;
    period steps;
    episode_counts total;
} episode_job;

static mcsa_status run_block(const void *context, const mcsa_block *block)
{
    const episode_job *job = context;
    size_t start[MCSA_BLOCK];
    for (size_t p = 0; p < block->count; p++)
        start[p] = job->start;
    mcsa_rollouts *rollouts;
    MCSA_TRY(mcsa_rollouts_open(job->follower, job->source, block, start, &rollouts));
    _Alignas(64) double reward[MCSA_BLOCK];
    bool seen[MCSA_BLOCK] = {0};
    for (uint64_t t = 0; t <= job->steps.last && mcsa_rollouts_step(rollouts, reward); t++)
        for (size_t p = 0; t >= job->steps.first && p < block->count; p++)
            seen[p] = seen[p] || job->watched[mcsa_rollouts_pair(rollouts, p)];
    episode_counts *counts = block->tally;
    for (size_t p = 0; p < block->count; p++) {
        counts->avoided += !seen[p];
        counts->ended_in[mcsa_rollouts_state(rollouts, p) % STATE_CLASSES]++;
    }
    return mcsa_ok();
}

static void add_counts(void *context, const mcsa_block *block)
{
    episode_counts *total = &((episode_job *)context)->total;
    const episode_counts *counts = block->tally;
    total->avoided += counts->avoided;
    for (size_t i = 0; i < STATE_CLASSES; i++)
        total->ended_in[i] += counts->ended_in[i];
}

/* The counts of so many episodes from each probe. */
static const episode_counts *run_episodes(mcsa_check *check, const episode_watch *watch,
                                          uint64_t episodes)
{
    const mdp_case *c = watch->c;
    const mcsa_policy_sampler *follower = follower_of(check, c);
    episode_counts *counts = MCSA_ARRAY(check, episode_counts, c->probes);
    for (size_t i = 0; i < c->probes; i++) {
        size_t start = c->probe[i];
        episode_job job = {follower, case_source(check, c, start), start,
                           watched_from(check, watch, start), .steps = watch->steps};
        mcsa_must(check,
                  mcsa_run_blocks(job.source.workers, (mcsa_job){.items = episodes,
                                                                 .tally_size = sizeof job.total,
                                                                 .run = run_block,
                                                                 .merge = add_counts,
                                                                 .context = &job}));
        counts[i] = job.total;
    }
    return counts;
}

static uint64_t count_avoiding(mcsa_check *check, const void *plan, uint64_t trials,
                               uint64_t *counts)
{
    const episode_watch *watch = plan;
    const episode_counts *seen = run_episodes(check, watch, trials);
    for (size_t i = 0; i < watch->c->probes; i++)
        counts[i] += seen[i].avoided;
    return trials;
}

event avoiding(mcsa_check *check, const char *label, const mdp_case *c, const bool *watched,
               period steps)
{
    episode_watch watch = {c, watched, steps};
    return (event){label, c->probes, count_avoiding, KEEP(check, watch)};
}

values chance_of_avoiding(mcsa_check *check, const mdp_case *c, const bool *watched, period steps)
{
    const episode_watch watch = {c, watched, steps};
    values chance = zeros(check, c->probes);
    for (size_t i = 0; i < c->probes; i++) {
        values law = oracle_next_state(check, c->mdp, c->probe[i]);
        oracle_advance(check, c->mdp, c->policy, NULL, steps.first - 1, law);
        oracle_advance(check, c->mdp, c->policy, watched_from(check, &watch, c->probe[i]),
                       steps.last - steps.first + 1, law);
        chance.at[i] = fmin(1, sum_of(law));
    }
    return chance;
}

static uint64_t count_states(mcsa_check *check, const void *plan, uint64_t trials, uint64_t *counts)
{
    const episode_watch *watch = plan;
    const episode_counts *seen = run_episodes(check, watch, trials);
    for (size_t i = 0; i < watch->c->probes * STATE_CLASSES; i++)
        counts[i] += seen[i / STATE_CLASSES].ended_in[i % STATE_CLASSES];
    return trials;
}

/* Each way of holding the actions gets an equal share of the trials. */
static uint64_t count_states_holding_actions(mcsa_check *check, const void *plan, uint64_t trials,
                                             uint64_t *counts)
{
    episode_watch held = *(const episode_watch *)plan;
    const mcsa_shape *shape = &held.c->mdp->shape;
    uint64_t policies = (uint64_t)policy_count(shape), made = 0;
    for (size_t number = 0; number < policies; number++) {
        held.c = under_policy(check, held.c, numbered_policy(check, shape, number, 0));
        made += count_states(check, &held, trials / policies + 1, counts);
    }
    return made;
}

event state_after(mcsa_check *check, const mdp_case *c, uint64_t steps)
{
    episode_watch unwatched = {c, no_pairs(check, &c->mdp->shape), {steps + 1, steps}};
    return (event){on_case(check, c, "share of episodes in a state at the end"),
                   c->probes * STATE_CLASSES, count_states, KEEP(check, unwatched)};
}

event state_after_holding_actions(mcsa_check *check, const mdp_case *c, uint64_t steps)
{
    event held = state_after(check, c, steps);
    held.count = count_states_holding_actions;
    return held;
}

static void add_to_classes(values law, size_t probe, values cells)
{
    double *classes = cells.at + probe * STATE_CLASSES;
    for (size_t s = 0; s < law.count; s++)
        classes[s % STATE_CLASSES] = fmin(1, classes[s % STATE_CLASSES] + law.at[s]);
}

values chance_of_state_after(mcsa_check *check, const mdp_case *c, uint64_t steps)
{
    values cells = zeros(check, c->probes * STATE_CLASSES);
    for (size_t i = 0; i < c->probes; i++) {
        values law = oracle_next_state(check, c->mdp, c->probe[i]);
        oracle_advance(check, c->mdp, c->policy, NULL, steps, law);
        add_to_classes(law, i, cells);
    }
    return cells;
}

/* By inversion. */
static size_t draw_pair(mcsa_policy policy, size_t state, mcsa_stream *stream)
{
    size_t pair = policy.shape->first_pair[state], last = policy.shape->first_pair[state + 1] - 1;
    double u = mcsa_next_uniform(stream);
    for (; pair < last && u > policy.probability[pair]; pair++)
        u -= policy.probability[pair];
    return pair;
}

static uint64_t count_moves(mcsa_check *check, const void *plan, uint64_t trials, uint64_t *counts)
{
    const mdp_case *c = plan;
    mcsa_stream *stream = mcsa_stream_open(mcsa_check_arena(check), case_source(check, c, 0), 0, 1);
    if (!stream)
        mcsa_abandon(check, mcsa_no_memory());
    for (size_t i = 0; i < c->probes; i++) {
        size_t state = probe_state(c, i);
        for (uint64_t trial = 0; trial < trials; trial++) {
            size_t pair = draw_pair(c->policy, state, stream);
            size_t next = mcsa_sampler_move(c->sampler, pair, stream).next;
            counts[i * STATE_CLASSES + next % STATE_CLASSES]++;
        }
    }
    return trials;
}

event next_state(mcsa_check *check, const mdp_case *c)
{
    return (event){on_case(check, c, "share of moves to a state"), c->probes * STATE_CLASSES,
                   count_moves, c};
}

values averaged_chance_of_next_state(mcsa_check *check, const mdp_case *c)
{
    values cells = zeros(check, c->probes * STATE_CLASSES);
    for (size_t i = 0; i < c->probes; i++) {
        size_t state = probe_state(c, i);
        add_to_classes(averaged_transitions(check, c->mdp, c->policy, state), i, cells);
    }
    return cells;
}
