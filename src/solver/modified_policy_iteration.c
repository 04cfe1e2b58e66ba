/* Modified policy iteration, for large models.
 *
 * Early policies are evaluated only roughly, which is all that a quickly mixing model needs. Where
 * that stalls, Howard's step is the cause: it carries news of a reward back by one state a round.
 * So it is followed by a prioritized sweep, which carries the news all the way. */
#include "solver/workspace.h"

#include <float.h>
#include <math.h>

enum { MANY_ROUNDS = 200, MOST_ROUNDS = 10000 };

/* Howard's step. Returns the most that a state gains by a change of choice. */
static double improve_states(const void *context, size_t first, size_t end)
{
    const mcsa_solver *solver = context;
    const size_t *first_pair = solver->mdp->shape.first_pair;
    double largest = 0, *advantage = solver->advantage;
    for (size_t s = first; s < end; s++) {
        solver->lead[s] -= solver->span;
        if (solver->lead[s] > 0)
            continue;
        size_t best = MCSA_REST, held = solver->choice[s];
        double most = mcsa_resting_pair(solver, s) == MCSA_REST ? -INFINITY : -solver->v[s];
        double second = -INFINITY;
        for (size_t pair = first_pair[s]; pair < first_pair[s + 1]; pair++) {
            double value = mcsa_advantage(solver->mdp, solver->v, s, pair);
            advantage[pair] = value;
            best = value > most ? pair : best;
            second = mcsa_larger(second, value < most ? value : most);
            most = mcsa_larger(value, most);
        }
        double gain = most - (held == MCSA_REST ? -solver->v[s] : advantage[held]);
        bool wins = gain > mcsa_margin(solver, s);
        solver->choice[s] = wins ? best : held;
        solver->lead[s] = solver->choice[s] == best ? most - second : 0;
        largest = mcsa_larger(largest, wins ? gain : 0);
    }
    return largest;
}

static double follow_choices(const void *context, size_t first, size_t end)
{
    const mcsa_solver *solver = context;
    const mcsa_shape *shape = &solver->mdp->shape;
    const mcsa_policy *given = solver->question.policy;
    double epsilon = solver->question.epsilon, *pi = solver->pi;
    size_t first_pair = shape->first_pair[first], pairs = shape->first_pair[end] - first_pair;
    if (given)
        memcpy(pi + first_pair, given->probability + first_pair, pairs * sizeof *pi);
    else
        memset(pi + first_pair, 0, pairs * sizeof *pi);
    for (size_t s = first; !given && s < end; s++)
        if (solver->choice[s] != MCSA_REST)
            pi[solver->choice[s]] = 1;
    if (epsilon > 0)
        mcsa_policy_soften(
            &(mcsa_policy){&(mcsa_shape){end - first, pairs, shape->first_pair + first}, pi},
            epsilon);
    return 0;
}

static mcsa_status follow(mcsa_solver *solver)
{
    const mcsa_shape *shape = &solver->mdp->shape;
    mcsa_for_states(solver->question.workers, shape->states, shape->pairs, follow_choices, solver);
    MCSA_TRY(mcsa_chain_follow(&solver->linear.chain, solver->pi));
    return mcsa_chain_require_finite(&solver->linear.chain);
}

static double improve(mcsa_solver *solver)
{
    const mcsa_mdp *mdp = solver->mdp;
    double rise = -INFINITY, fall = -INFINITY;
    for (size_t s = 0; s < mdp->shape.states; s++) {
        rise = mcsa_larger(rise, solver->v[s] - solver->before[s]);
        fall = mcsa_larger(fall, solver->before[s] - solver->v[s]);
        solver->before[s] = solver->v[s];
    }
    /* A sweep needs every advantage to be up to date. */
    solver->span = solver->into.first ? INFINITY : rise + fall;
    return mcsa_for_states(solver->question.workers, mdp->shape.states,
                           mdp->first_transition[mdp->shape.pairs], improve_states, solver);
}

static mcsa_status start_sweeps(mcsa_arena *arena, mcsa_solver *solver)
{
    MCSA_TRY(mcsa_predecessors_find(arena, solver->mdp, &solver->into));
    if (solver->mdp->gamma == 1 && solver->question.epsilon == 0)
        MCSA_TRY(mcsa_end_components_find(arena, &solver->linear.chain, solver->into, true,
                                          &solver->loops));
    return mcsa_opening_sweep(solver);
}

/* A policy is evaluated to a fraction of what its predecessor had left to gain. At discount 1 it is
 * evaluated in full, since a false gain could lead into a loop that never ends. */
static mcsa_status iterate(mcsa_arena *arena, mcsa_solver *solver)
{
    const mcsa_mdp *mdp = solver->mdp;
    mcsa_policy rewards = {&mdp->shape, mdp->mean_reward};
    for (size_t s = 0; s < mdp->shape.states; s++) /* the best reward comes first */
        solver->choice[s] = mcsa_action_count(&mdp->shape, s)
                                ? mdp->shape.first_pair[s] + mcsa_policy_action(&rewards, s)
                                : MCSA_REST;
    double gain = mcsa_max_norm(mdp->shape.pairs, mdp->mean_reward), expected_gain = INFINITY;
    double target = mdp->gamma < 1 ? INFINITY : 0;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        bool slow = mdp->gamma == 1 || solver->linear.effort > 0 || gain > expected_gain;
        if (gain > 0 || round == 0) {
            if (solver->into.first || slow)
                MCSA_TRY(solver->into.first ? mcsa_improving_sweep(solver)
                                            : start_sweeps(arena, solver));
            MCSA_TRY(follow(solver));
        }
        solver->linear.one_scale |= round > MANY_ROUNDS;
        target = fmax(fmin(target / 4, gain / 64), solver->goal);
        MCSA_TRY(mcsa_linear_solve(&solver->linear, target, solver->v));
        double rounding = solver->linear.rounding;
        solver->margin = fmax(8 * rounding, 2 * solver->goal);
        gain = improve(solver);
        expected_gain = round == 0 ? 16 * gain : expected_gain / 2;
        if (solver->question.workers.progress && gain > 0) /* in bits of the values settled */
            solver->question.workers.progress(
                fmax(0, 1 - log2(gain / solver->margin) / DBL_MANT_DIG));
        if (gain == 0 && target <= fmax(rounding, solver->goal))
            return mcsa_ok();
    }
    return mcsa_failure("policy iteration did not settle in %d rounds", MOST_ROUNDS);
}

mcsa_status mcsa_modified_policy_iteration(mcsa_arena *arena, mcsa_solver *solver)
{
    const mcsa_shape *shape = &solver->mdp->shape;
    solver->choice = MCSA_NEW(arena, size_t, shape->states);
    solver->v = MCSA_NEW(arena, double, shape->states);
    solver->before = MCSA_NEW(arena, double, shape->states);
    solver->lead = MCSA_NEW(arena, double, shape->states);
    solver->pi = MCSA_NEW(arena, double, shape->pairs);
    solver->advantage = MCSA_NEW(arena, double, shape->pairs);
    MCSA_TRY(mcsa_linear_open(arena, solver->mdp, solver->question.workers, &solver->linear));
    solver->linear.effort = mcsa_max(solver->linear.effort, solver->effort);
    if (!solver->question.policy)
        return iterate(arena, solver);
    MCSA_TRY(follow(solver));
    return mcsa_linear_solve(&solver->linear, solver->goal, solver->v);
}
