/* The advantage q(s,a) - v(s) of a pair under any values v. Averaged or maximised over a state's
 * actions it is the Bellman residual, on which every error bound rests. */
#include "solver/workspace.h"

#include <float.h>
#include <math.h>

typedef struct {
    const mcsa_mdp *mdp;
    const mcsa_question *question;
    const double *v;
    double *low, *high;
} bracketing;

/* The most that rounding can have moved an advantage. A discount below 1 was itself rounded when it
 * was read. */
static double slack(const mcsa_mdp *mdp, const double *v, size_t state, size_t pair)
{
    size_t first = mdp->first_transition[pair], end = mdp->first_transition[pair + 1];
    double terms = (1 - mdp->gamma) * fabs(v[state]), rises = 0;
    for (size_t t = first; t < end; t++) {
        terms += mdp->probability[t] * fabs(mdp->reward ? mdp->reward[t] : mdp->mean_reward[pair]);
        rises += mdp->probability[t] * fabs(v[mdp->next[t]] - v[state]);
    }
    double discounted = mdp->gamma < 1 ? mdp->gamma * (fabs(v[state]) + rises) : 0;
    return DBL_EPSILON / 2 * (mcsa_roundings(mdp, state, pair) * (terms + rises) + discounted);
}

static double bracket_states(const void *context, size_t first, size_t end)
{
    const bracketing *job = context;
    const mcsa_shape *shape = &job->mdp->shape;
    double residual = 0;
    for (size_t s = first; s < end; s++) {
        for (size_t i = shape->first_pair[s]; i < shape->first_pair[s + 1]; i++) {
            double advantage = mcsa_advantage(job->mdp, job->v, s, i);
            double rounding = slack(job->mdp, job->v, s, i);
            job->low[i] = advantage - rounding;
            job->high[i] = advantage + rounding;
        }
        residual = mcsa_larger(residual, mcsa_backup(shape, job->question, s, job->high));
        residual = mcsa_larger(residual, -mcsa_backup(shape, job->question, s, job->low));
    }
    return residual;
}

double mcsa_bracket_advantages(const mcsa_mdp *mdp, const mcsa_question *question, const double *v,
                               double *low, double *high)
{
    return mcsa_for_states(question->workers, mdp->shape.states,
                           mdp->first_transition[mdp->shape.pairs], bracket_states,
                           &(bracketing){mdp, question, v, low, high});
}
