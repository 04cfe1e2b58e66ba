/* Prioritized sweeping. A sweep settles each state once, the most valuable first, as Dijkstra's
 * algorithm does. What a state gains is passed at once to the pairs that lead to it.
 *
 * An improving sweep is a Gauss-Seidel sweep in that order, so it cannot make a policy worse. The
 * opening sweep starts from v = 0 and guesses, after McMahan and Gordon (2005), that a move to an
 * unsettled state is as good as staying put. */
#include "solver/workspace.h"

#include <math.h>

typedef struct {
    mcsa_solver *solver;
    mcsa_heap queue;
    bool *settled;
    double *escape; /* by pair, when opening: 1 - gamma P(the next state is not settled) */
} sweep;

static double gain_of(const sweep *w, size_t pair)
{
    double advantage = w->solver->advantage[pair];
    return !w->escape ? advantage : w->escape[pair] > 0 ? advantage / w->escape[pair] : -INFINITY;
}

static void offer(sweep *w, size_t state, size_t pair)
{
    double gain = gain_of(w, pair);
    if (gain > (w->escape ? -INFINITY : mcsa_margin(w->solver, state)))
        mcsa_heap_raise(&w->queue, state, w->solver->v[state] + gain);
}

/* Makes the state's choice, and returns what it gains. */
static double settle(sweep *w, size_t state)
{
    mcsa_solver *solver = w->solver;
    const mcsa_shape *shape = &solver->mdp->shape;
    size_t *choice = solver->choice + state;
    double held = *choice != MCSA_REST ? gain_of(w, *choice) : w->escape ? -INFINITY : 0;
    for (size_t pair = shape->first_pair[state]; pair < shape->first_pair[state + 1]; pair++)
        if (gain_of(w, pair) > held + mcsa_margin(solver, state)) {
            held = gain_of(w, pair);
            *choice = pair;
        }
    w->settled[state] = true;
    if (*choice == MCSA_REST)
        return 0;
    return w->escape || solver->question.epsilon == 0
               ? held
               : mcsa_backup(shape, &solver->question, state, solver->advantage);
}

static void spread(sweep *w)
{
    mcsa_solver *solver = w->solver;
    while (w->queue.count > 0) {
        size_t state = mcsa_heap_pop(&w->queue);
        double gain = settle(w, state);
        solver->v[state] += gain;
        for (size_t k = solver->into.first[state]; k < solver->into.first[state + 1]; k++) {
            mcsa_edge edge = solver->into.edges[k];
            if (w->settled[edge.state])
                continue;
            solver->advantage[edge.pair] += solver->mdp->gamma * edge.probability * gain;
            if (w->escape)
                w->escape[edge.pair] += solver->mdp->gamma * edge.probability;
            offer(w, edge.state, edge.pair);
        }
    }
}

static mcsa_status run(mcsa_solver *solver, double *escape)
{
    MCSA_SCRATCH(scratch);
    const mcsa_shape *shape = &solver->mdp->shape;
    sweep w = {solver, mcsa_heap_open(&scratch, shape->states),
               MCSA_NEW(&scratch, bool, shape->states), escape};
    MCSA_TRY(mcsa_arena_status(&scratch));
    for (size_t s = 0; s < shape->states; s++) {
        /* Ends go first, and free loops last: only if there is no other way to end. */
        if (escape && mcsa_action_count(shape, s) == 0)
            mcsa_heap_raise(&w.queue, s, INFINITY);
        else if (escape && mcsa_resting_pair(solver, s) != MCSA_REST)
            mcsa_heap_raise(&w.queue, s, -INFINITY);
        for (size_t pair = shape->first_pair[s]; pair < shape->first_pair[s + 1]; pair++)
            offer(&w, s, pair);
    }
    spread(&w);
    /* A state that cannot end takes any action, and evaluation tells what comes of it. */
    for (size_t s = 0; escape && s < shape->states; s++)
        if (!w.settled[s])
            solver->choice[s] = shape->first_pair[s];
    return mcsa_ok();
}

mcsa_status mcsa_opening_sweep(mcsa_solver *solver)
{
    MCSA_SCRATCH(scratch);
    const mcsa_mdp *mdp = solver->mdp;
    double *escape = MCSA_NEW(&scratch, double, mdp->shape.pairs);
    MCSA_TRY(mcsa_arena_status(&scratch));
    for (size_t pair = 0; pair < mdp->shape.pairs; pair++) {
        solver->advantage[pair] = mdp->mean_reward[pair];
        escape[pair] = 1 - mdp->gamma;
    }
    for (size_t s = 0; s < mdp->shape.states; s++) {
        solver->choice[s] = MCSA_REST;
        solver->v[s] = 0;
    }
    solver->margin = 0;
    return run(solver, escape);
}

mcsa_status mcsa_improving_sweep(mcsa_solver *solver)
{
    return run(solver, NULL);
}
