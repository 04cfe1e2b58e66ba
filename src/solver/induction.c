/* Backward induction, for a finite horizon: one Bellman backup for each reward. */
#include "solver/workspace.h"

#include <float.h>
#include <math.h>

#include "mdp/bellman.h"
#include "mdp/truncation.h"

typedef struct {
    const mcsa_mdp *mdp;
    const mcsa_question *question;
    double *after, *q, *v;
} stage;

static double back_up_states(const void *context, size_t first, size_t end)
{
    const stage *job = context;
    const mcsa_shape *shape = &job->mdp->shape;
    for (size_t s = first; s < end; s++) {
        for (size_t pair = shape->first_pair[s]; pair < shape->first_pair[s + 1]; pair++)
            job->q[pair] = mcsa_look_ahead(job->mdp, job->after, pair);
        job->v[s] = mcsa_backup(shape, job->question, s, job->q);
    }
    return 0;
}

static double most_roundings(const mcsa_mdp *mdp)
{
    double most = 0;
    for (size_t s = 0; s < mdp->shape.states; s++)
        for (size_t pair = mdp->shape.first_pair[s]; pair < mdp->shape.first_pair[s + 1]; pair++)
            most = mcsa_larger(most, mcsa_roundings(mdp, s, pair));
    return most;
}

mcsa_status mcsa_induct(const mcsa_mdp *mdp, const mcsa_question *question, double *after,
                        mcsa_solution *solution)
{
    MCSA_SCRATCH(scratch);
    size_t states = mdp->shape.states, transitions = mdp->first_transition[mdp->shape.pairs];
    stage job = {mdp, question, after, MCSA_NEW(&scratch, double, mdp->shape.pairs), solution->v};
    uint64_t last;
    MCSA_TRY(mcsa_arena_status(&scratch));
    MCSA_TRY(mcsa_last_step_needed(mdp, question->horizon, &last));
    double rounding = DBL_EPSILON / 2 * most_roundings(mdp), error = 0;
    double rewards = mcsa_max_norm(transitions, mdp->reward);
    for (uint64_t t = 0; t <= last; t++) {
        memcpy(after, job.v, states * sizeof *after);
        mcsa_for_states(question->workers, states, transitions, back_up_states, &job);
        double step_error = rounding * (rewards + mcsa_max_norm(states, after));
        error = mdp->gamma * error + step_error;
        if (memcmp(after, job.v, states * sizeof *after) == 0) { /* every later step is the same */
            error += step_error * fmin((double)(last - t), 1 / (1 - mdp->gamma));
            break;
        }
        if (question->workers.progress && t % 16 == 0)
            question->workers.progress((double)t / ((double)last + 1));
    }
    solution->error_bound =
        error + (last < question->horizon ? mcsa_truncation_bound(mdp, last) : 0);
    return isfinite(error + mcsa_max_norm(states, job.v))
               ? mcsa_ok()
               : mcsa_bad_input("the rewards are too large to add up in double precision");
}
