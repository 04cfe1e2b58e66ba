#include "learn/learn.h"

#include <math.h>

#include "mdp/bellman.h"
#include "solver/solve.h"

enum { ITERATIONS = 5, MOVES_IN_ALL = 100000000, FEWEST_MOVES = 100, MOST_MOVES = 1 << 23 };

typedef struct {
    uint64_t moves;
    double rewards;
} arrivals;

typedef struct {
    mcsa_arena *arena;
    const mcsa_sampler *sampler;
    mcsa_stream *stream;
    uint64_t moves; /* from each pair */
    arrivals *at;   /* by state, from the current pair */
    size_t *reached;
    mcsa_transition *transitions;
    size_t count, room;
} move_counts;

static mcsa_status sample_pair(move_counts *job, size_t state, size_t action)
{
    size_t pair = mcsa_sampler_shape(job->sampler)->first_pair[state] + action, distinct = 0;
    for (uint64_t i = 0; i < job->moves; i++) {
        mcsa_move move = mcsa_sampler_move(job->sampler, pair, job->stream);
        if (job->at[move.next].moves == 0)
            job->reached[distinct++] = move.next;
        job->at[move.next].moves++;
        job->at[move.next].rewards += move.reward;
    }
    if (job->count + distinct > job->room) {
        job->room = 2 * (job->count + distinct);
        job->transitions =
            mcsa_resize(job->arena, job->transitions, job->room, sizeof *job->transitions);
    }
    if (!job->transitions)
        return mcsa_no_memory();
    for (size_t i = 0; i < distinct; i++) {
        arrivals *seen = &job->at[job->reached[i]];
        job->transitions[job->count++] = (mcsa_transition){
            (uint32_t)state, (uint32_t)action, (uint32_t)job->reached[i],
            (double)seen->moves / (double)job->moves, seen->rewards / (double)seen->moves};
        *seen = (arrivals){0};
    }
    return mcsa_ok();
}

static mcsa_status estimate_model(mcsa_arena *arena, const mcsa_learner *learner, uint64_t moves,
                                  mcsa_mdp **mdp)
{
    MCSA_SCRATCH(scratch);
    const mcsa_shape *shape = learner->greedy.shape;
    mcsa_source source = mcsa_source_numbered(learner->source, learner->iterations);
    move_counts job = {&scratch,
                       learner->sampler,
                       mcsa_stream_open(&scratch, source, 0, 1),
                       moves,
                       .at = MCSA_NEW(&scratch, arrivals, shape->states),
                       .reached = MCSA_NEW(&scratch, size_t, shape->states)};
    MCSA_TRY(mcsa_arena_status(&scratch));
    for (size_t s = 0; s < shape->states; s++)
        for (size_t a = 0; a < mcsa_action_count(shape, s); a++)
            MCSA_TRY(sample_pair(&job, s, a));
    mcsa_mdp_spec spec = {shape->states, job.count, job.transitions,
                          .gamma = learner->plan.control.gamma};
    return mcsa_mdp_build(arena, spec, mdp);
}

/* At discount 1 the estimated model may have no finite values. The policy then stays as it was. */
static mcsa_status adopt_best_policy(mcsa_learner *learner, const mcsa_mdp *mdp)
{
    MCSA_SCRATCH(scratch);
    mcsa_solution best;
    mcsa_status status =
        mcsa_solve(&scratch, mdp, (mcsa_question){.workers = learner->source.workers}, &best);
    bool unbounded = status.code == MCSA_BAD_INPUT && mdp->gamma == 1;
    if (unbounded) {
        best.greedy = learner->greedy;
        for (size_t pair = 0; pair < mdp->shape.pairs; pair++)
            learner->returns.q[pair] = NAN;
    } else {
        MCSA_TRY(status);
        mcsa_action_values(mdp, best.v, learner->returns.q);
        memcpy(learner->tied, best.tied, mdp->shape.pairs * sizeof *best.tied);
    }
    for (size_t s = 0; s < mdp->shape.states; s++)
        if (mcsa_action_count(&mdp->shape, s) > 0)
            mcsa_policy_choose(&learner->greedy, s, mcsa_policy_action(&best.greedy, s));
    return mcsa_ok();
}

static mcsa_status iterate(mcsa_learner *learner)
{
    MCSA_SCRATCH(scratch);
    size_t pairs = learner->greedy.shape->pairs;
    uint64_t moves = learner->plan.episodes;
    for (uint64_t k = learner->iterations + 1; k < learner->plan.iterations; k++)
        moves = (moves + 3) / 4;
    mcsa_mdp *mdp;
    MCSA_TRY(estimate_model(&scratch, learner, moves, &mdp));
    for (size_t pair = 0; pair < pairs; pair++)
        learner->returns.visits[pair] = moves;
    learner->episodes += moves * pairs;
    learner->rewards += moves * pairs;
    return adopt_best_policy(learner, mdp);
}

mcsa_learning_plan mcsa_certainty_plan(double gamma, size_t pairs)
{
    uint64_t share = MOVES_IN_ALL / mcsa_max(pairs, 1);
    return (mcsa_learning_plan){MCSA_OTHER_METHOD, .control.gamma = gamma,
                                .episodes = mcsa_min(mcsa_max(share, FEWEST_MOVES), MOST_MOVES),
                                .iterations = ITERATIONS, .iterate = iterate};
}
