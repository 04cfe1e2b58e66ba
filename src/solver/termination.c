#include "solver/termination.h"

#include <math.h>

#include "base/elementary.h"
#include "solver/workspace.h"

/* Survival is followed until it is this unlikely, or for this many steps or visits to a transition.
 */
static const double unlikely = 0x1p-10, most_steps = 1e7, most_backups = 1e10;

/* A search back from the terminal states. A state is reached once one of the policy's pairs leads
 * to a reached state; for every policy, once all of its pairs do. */
mcsa_status mcsa_states_that_can_end(const mcsa_mdp *mdp, const mcsa_policy *policy, bool *ends)
{
    MCSA_SCRATCH(scratch);
    const mcsa_shape *shape = &mdp->shape;
    size_t *needed = MCSA_NEW(&scratch, size_t, shape->states);
    size_t *stack = MCSA_NEW(&scratch, size_t, shape->states), stacked = 0;
    bool *counted = MCSA_NEW(&scratch, bool, shape->pairs);
    mcsa_predecessors into;
    MCSA_TRY(mcsa_predecessors_find(&scratch, mdp, &into));
    for (size_t s = 0; s < shape->states; s++) {
        needed[s] = policy ? 1 : mcsa_action_count(shape, s);
        ends[s] = mcsa_action_count(shape, s) == 0;
        if (ends[s])
            stack[stacked++] = s;
    }
    while (stacked > 0) {
        size_t s = stack[--stacked];
        for (size_t k = into.first[s]; k < into.first[s + 1]; k++) {
            mcsa_edge edge = into.edges[k];
            if (ends[edge.state] || counted[edge.pair] ||
                (policy && policy->probability[edge.pair] == 0))
                continue;
            counted[edge.pair] = true;
            ends[edge.state] = --needed[edge.state] == 0;
            if (ends[edge.state])
                stack[stacked++] = edge.state;
        }
    }
    return mcsa_ok();
}

/* The chances of lasting t steps, and one step more. */
typedef struct {
    const mcsa_mdp *mdp;
    mcsa_question question;
    double *before, *by_pair, *now;
} survival;

static double survive_one_more(const void *context, size_t first, size_t end)
{
    const survival *job = context;
    const mcsa_mdp *mdp = job->mdp;
    double largest = 0;
    for (size_t s = first; s < end; s++) {
        for (size_t pair = mdp->shape.first_pair[s]; pair < mdp->shape.first_pair[s + 1]; pair++) {
            job->by_pair[pair] = 0;
            for (size_t t = mdp->first_transition[pair]; t < mdp->first_transition[pair + 1]; t++)
                job->by_pair[pair] += mdp->probability[t] * job->before[mdp->next[t]];
        }
        job->now[s] = mcsa_backup(&mdp->shape, &job->question, s, job->by_pair);
        largest = mcsa_larger(largest, job->now[s]);
    }
    return largest;
}

mcsa_status mcsa_ending_horizon(mcsa_workers workers, const mcsa_mdp *mdp,
                                const mcsa_policy *policy, double chance, uint64_t *horizon)
{
    MCSA_SCRATCH(scratch);
    size_t states = mdp->shape.states, transitions = mdp->first_transition[mdp->shape.pairs];
    bool *ends = MCSA_NEW(&scratch, bool, states);
    survival job = {mdp,
                    {.policy = policy},
                    MCSA_NEW(&scratch, double, states),
                    MCSA_NEW(&scratch, double, mdp->shape.pairs),
                    MCSA_NEW(&scratch, double, states)};
    MCSA_TRY(mcsa_arena_status(&scratch));
    MCSA_TRY(mcsa_states_that_can_end(mdp, policy, ends));
    *horizon = MCSA_NO_HORIZON;
    if (memchr(ends, false, states))
        return mcsa_ok();

    for (size_t s = 0; s < states; s++)
        job.now[s] = mcsa_action_count(&mdp->shape, s) > 0;
    uint64_t longest = (uint64_t)fmin(most_steps, most_backups / (double)(transitions + states));
    for (uint64_t t = 1; t <= longest; t++) {
        memcpy(job.before, job.now, states * sizeof *job.now);
        double lasting = mcsa_for_states(workers, states, transitions, survive_one_more, &job);
        if (lasting <= unlikely) {
            *horizon =
                lasting > chance ? t * (uint64_t)ceil(mcsa_log(chance) / mcsa_log(lasting)) : t;
            break;
        }
    }
    return mcsa_ok();
}
