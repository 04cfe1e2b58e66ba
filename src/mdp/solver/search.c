#include "mdp/solver/search.h"

#include <float.h>
#include <math.h>

#include "mdp/solver/advantage.h"

enum { MOST_ROUNDS = 10000 };

size_t mcsa_resting_pair(const mcsa_search *search, size_t state)
{
    const size_t *first = search->mdp->shape.first_pair + state;
    for (size_t pair = first[0]; search->loops.inside && pair < first[1]; pair++)
        if (search->loops.inside[pair] > 0)
            return pair;
    return MCSA_REST;
}

/* Howard's step. Returns the most that a state gains by a change of choice. */
static double improve_states(const void *context, size_t first, size_t end)
{
    const mcsa_search *search = context;
    const size_t *first_pair = search->mdp->shape.first_pair;
    double largest = 0, *advantage = search->advantage;
    for (size_t s = first; s < end; s++) {
        size_t best = MCSA_REST, held = search->choice[s];
        double most = mcsa_resting_pair(search, s) == MCSA_REST ? -INFINITY : -search->v[s];
        for (size_t pair = first_pair[s]; pair < first_pair[s + 1]; pair++) {
            advantage[pair] = mcsa_advantage(search->mdp, search->v, s, pair);
            best = advantage[pair] > most ? pair : best;
            most = mcsa_larger(advantage[pair], most);
        }
        double gain = most - (held == MCSA_REST ? -search->v[s] : advantage[held]);
        if (gain > search->margin) {
            search->choice[s] = best;
            largest = mcsa_larger(largest, gain);
        }
    }
    return largest;
}

static double follow_choices(const void *context, size_t first, size_t end)
{
    const mcsa_search *search = context;
    const mcsa_shape *shape = &search->mdp->shape;
    const mcsa_policy *given = search->question.policy;
    double epsilon = search->question.epsilon;
    for (size_t s = first; s < end; s++) {
        double share = epsilon > 0 ? epsilon / (double)mcsa_action_count(shape, s) : 0;
        for (size_t i = shape->first_pair[s]; i < shape->first_pair[s + 1]; i++)
            search->pi[i] =
                share + (1 - epsilon) * (given ? given->probability[i] : i == search->choice[s]);
    }
    return 0;
}

static mcsa_status evaluate(mcsa_search *search, double target)
{
    const mcsa_shape *shape = &search->mdp->shape;
    mcsa_sweep(search->question.workers, shape->states, shape->pairs, follow_choices, search);
    MCSA_TRY(mcsa_linear_solve(&search->linear, search->pi, target, search->v));
    return mcsa_chain_require_finite(&search->linear.chain);
}

static double improve(mcsa_search *search)
{
    const mcsa_mdp *mdp = search->mdp;
    return mcsa_sweep(search->question.workers, mdp->shape.states,
                      mdp->first_transition[mdp->shape.pairs], improve_states, search);
}

static mcsa_status start_waves(mcsa_arena *arena, mcsa_search *search)
{
    MCSA_TRY(mcsa_predecessors_find(arena, search->mdp, &search->into));
    if (search->mdp->gamma == 1 && search->question.epsilon == 0)
        MCSA_TRY(mcsa_free_loops_find(arena, &search->linear.chain, search->into, &search->loops));
    return mcsa_opening_wave(search);
}

/* A policy is evaluated to a fraction of what its predecessor had left to gain. At discount 1 it is
 * evaluated in full, since a false gain could lead into a loop that never ends. */
static mcsa_status iterate(mcsa_arena *arena, mcsa_search *search)
{
    const mcsa_mdp *mdp = search->mdp;
    for (size_t s = 0; s < mdp->shape.states; s++)
        search->choice[s] =
            mcsa_action_count(&mdp->shape, s) ? mdp->shape.first_pair[s] : MCSA_REST;
    improve(search);
    double gain = mcsa_largest_size(mdp->shape.pairs, mdp->mean_reward), on_course = 16 * gain;
    double target = mdp->gamma < 1 ? INFINITY : 0;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        if (search->into.first && gain > 0)
            MCSA_TRY(mcsa_improving_wave(search));
        else if (!search->into.first &&
                 (mdp->gamma == 1 || search->linear.effort > 0 || gain > on_course))
            MCSA_TRY(start_waves(arena, search));
        on_course /= 2;
        target = fmax(fmin(target / 4, gain / 64), search->goal);
        MCSA_TRY(evaluate(search, target));
        double rounding = DBL_EPSILON * mcsa_largest_size(mdp->shape.states, search->v);
        search->margin = fmax(8 * rounding, 2 * search->goal);
        gain = improve(search);
        if (gain == 0 && target <= fmax(rounding, search->goal))
            return mcsa_ok();
    }
    return mcsa_failure("policy iteration did not settle in %d rounds", MOST_ROUNDS);
}

mcsa_status mcsa_search_run(mcsa_arena *arena, mcsa_search *search)
{
    const mcsa_shape *shape = &search->mdp->shape;
    search->choice = MCSA_NEW(arena, size_t, shape->states);
    search->v = MCSA_NEW(arena, double, shape->states);
    search->pi = MCSA_NEW(arena, double, shape->pairs);
    search->advantage = MCSA_NEW(arena, double, shape->pairs);
    MCSA_TRY(mcsa_linear_open(arena, search->mdp, search->question.workers, &search->linear));
    search->linear.effort = mcsa_max(search->linear.effort, search->effort);
    return search->question.policy ? evaluate(search, search->goal) : iterate(arena, search);
}
