/* How far values can be from the truth at discount 1.
 *
 * The true value less v is the expected sum of the advantages along the way. With a discount that
 * is at most the residual over 1 - gamma. Without one, it is bounded by solving a second model,
 * which pays the advantages as rewards, and by checking that solution in turn. */
#include "solver/workspace.h"

#include <math.h>

typedef struct {
    const mcsa_solver *solver;
    double *low, *high; /* by pair */
    double *drift;      /* by pair: at least the advantage that is to be summed */
} certificate;

/* Gives each free loop one value, not below 0, so that its pairs have no advantage at all. */
static void level(const mcsa_solver *solver, double *v)
{
    size_t states = solver->mdp->shape.states;
    if (!solver->loops.inside)
        return;
    mcsa_free_loops_level(solver->loops, states, v);
    for (size_t s = 0; s < states; s++)
        v[s] = mcsa_resting_pair(solver, s) == MCSA_REST ? v[s] : fmax(v[s], 0);
}

static bool has_no_drift(const mcsa_solver *solver, const mcsa_question *question, size_t state,
                         size_t pair)
{
    if (!question->policy && solver->loops.inside)
        return solver->loops.inside[pair] > 0;
    return solver->linear.chain.first[state] == solver->linear.chain.first[state + 1];
}

/* Bounds the expected total drift, under the question's policy or the one that makes it largest.
 * Values whose residual is within `spare`, in a model that pays that much more than the drift, lie
 * above those of the model that pays the drift alone. */
static mcsa_status total_drift(const certificate *c, mcsa_question question, double spare,
                               double *total)
{
    MCSA_SCRATCH(scratch);
    mcsa_mdp paying = *c->solver->mdp;
    const mcsa_shape *shape = &paying.shape;
    paying.reward = NULL;
    paying.mean_reward = c->drift;
    for (size_t s = 0; s < shape->states; s++)
        for (size_t i = shape->first_pair[s]; i < shape->first_pair[s + 1]; i++)
            c->drift[i] = has_no_drift(c->solver, &question, s, i) ? 0 : c->drift[i] + spare;

    mcsa_solver second = {&paying, question, question.policy ? spare / 4 : 0,
                          .effort = c->solver->linear.effort};
    mcsa_status status = mcsa_modified_policy_iteration(&scratch, &second);
    *total = INFINITY;
    if (status.code != MCSA_OK)
        return status.code == MCSA_NO_MEMORY ? status : mcsa_ok();
    level(&second, second.v);
    if (mcsa_bracket_advantages(&paying, &question, second.v, c->low, c->high) <= spare)
        *total = mcsa_max_norm(shape->states, second.v);
    return mcsa_ok();
}

/* The values are this close to those of the policy that the solver followed. */
static mcsa_status bound_followed(const certificate *c, double *bound)
{
    const mcsa_mdp *mdp = c->solver->mdp;
    mcsa_policy followed = {&mdp->shape, c->solver->pi};
    mcsa_question question = {&followed, .workers = c->solver->question.workers};
    double residual = mcsa_bracket_advantages(mdp, &question, c->solver->v, c->low, c->high);
    for (size_t i = 0; i < mdp->shape.pairs; i++)
        c->drift[i] = residual;
    return total_drift(c, question, residual / 4, bound);
}

/* Under epsilon, large drifts cancel in each state's backup, and their rounding would swamp the
 * small sum. So the gaps between a state's drifts are capped, and its backup is set to `residual`.
 * That lowers the softened drift of no action. */
static void cap_gaps(const certificate *c, double residual)
{
    const mcsa_shape *shape = &c->solver->mdp->shape;
    for (size_t s = 0; s < shape->states; s++) {
        double best = mcsa_backup(shape, &(mcsa_question){0}, s, c->drift);
        for (size_t i = shape->first_pair[s]; i < shape->first_pair[s + 1]; i++)
            c->drift[i] = fmax(c->drift[i] - best, -0x1p36 * residual);
        double shortfall = residual - mcsa_backup(shape, &c->solver->question, s, c->drift);
        for (size_t i = shape->first_pair[s]; i < shape->first_pair[s + 1]; i++)
            c->drift[i] += shortfall;
    }
}

/* No policy exceeds the values by more than this. */
static mcsa_status bound_best(const certificate *c, double *bound)
{
    MCSA_SCRATCH(scratch);
    const mcsa_solver *solver = c->solver;
    size_t states = solver->mdp->shape.states;
    double *raised = MCSA_NEW(&scratch, double, states), rise = 0;
    MCSA_TRY(mcsa_arena_status(&scratch));
    memcpy(raised, solver->v, states * sizeof *raised);
    level(solver, raised);
    for (size_t s = 0; s < states; s++)
        rise = fmax(rise, raised[s] - solver->v[s]);
    double residual =
        mcsa_bracket_advantages(solver->mdp, &solver->question, raised, c->low, c->drift);
    if (solver->question.epsilon > 0)
        cap_gaps(c, residual);
    MCSA_TRY(total_drift(c, solver->question, residual / 4, bound));
    *bound += rise;
    return mcsa_ok();
}

static bool has_choices(const mcsa_shape *shape)
{
    for (size_t s = 0; s < shape->states; s++)
        if (mcsa_action_count(shape, s) > 1)
            return true;
    return false;
}

mcsa_status mcsa_certify_undiscounted(const mcsa_solver *solver, double *error_bound)
{
    MCSA_SCRATCH(scratch);
    size_t pairs = solver->mdp->shape.pairs;
    certificate c = {solver, MCSA_NEW(&scratch, double, pairs), MCSA_NEW(&scratch, double, pairs),
                     MCSA_NEW(&scratch, double, pairs)};
    MCSA_TRY(mcsa_arena_status(&scratch));
    double followed, best = 0;
    MCSA_TRY(bound_followed(&c, &followed));
    if (!solver->question.policy && has_choices(&solver->mdp->shape))
        MCSA_TRY(bound_best(&c, &best));
    *error_bound = fmax(followed, best);
    return mcsa_ok();
}

/* Solves a model that has only the end components, and a free way out of each state. Nothing
 * outside a loop, and no penalty that can be avoided, is left to set the scale of its rounding. */
mcsa_status mcsa_refuse_gaining_loops(mcsa_solver *solver)
{
    MCSA_SCRATCH(scratch);
    const mcsa_mdp *mdp = solver->mdp;
    uint32_t states = (uint32_t)mdp->shape.states, pairs = (uint32_t)mdp->shape.pairs;
    mcsa_transition *rows =
        MCSA_NEW(&scratch, mcsa_transition, mdp->first_transition[pairs] + states);
    mcsa_end_components loops;
    MCSA_TRY(
        mcsa_end_components_find(&scratch, &solver->linear.chain, solver->into, false, &loops));
    size_t count = 0;
    for (uint32_t s = 0; s < states; s++) {
        rows[count++] = (mcsa_transition){s, 0, states, 1, 0};
        for (size_t i = mdp->shape.first_pair[s]; i < mdp->shape.first_pair[s + 1]; i++)
            for (size_t t = mdp->first_transition[i];
                 loops.inside[i] > 0 && t < mdp->first_transition[i + 1]; t++)
                rows[count++] = (mcsa_transition){s, (uint32_t)i + 1, mdp->next[t],
                                                  mdp->probability[t], mdp->mean_reward[i]};
    }
    mcsa_mdp *stopping;
    mcsa_mdp_spec spec = {states + 1, count, rows, .gamma = 1, .state_names = mdp->state_names};
    MCSA_TRY(mcsa_mdp_build(&scratch, spec, &stopping));
    return mcsa_modified_policy_iteration(
        &scratch, &(mcsa_solver){stopping, .question.workers = solver->question.workers});
}
