#include "solver/solve.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "solver/evaluation.h"
#include "solver/termination.h"
#include "solver/workspace.h"

static const double next_to_no_discount = 1 - 0x1p-20;

/* Brackets on the advantages under some values, which may themselves be off by `noise`. */
typedef struct {
    const mcsa_shape *shape;
    const double *v;
    double *low, *high, noise;
    mcsa_solution *solution;
} ranking;

/* Marks the pairs that may be their state's best, and chooses the first. */
static double rank_states(const void *context, size_t first, size_t end)
{
    const ranking *job = context;
    const size_t *first_pair = job->shape->first_pair;
    for (size_t s = first; s < end; s++) {
        double enough = mcsa_backup(job->shape, &(mcsa_question){0}, s, job->low) -
                        8 * (job->noise + DBL_EPSILON * fabs(job->v[s]));
        bool chosen = false;
        for (size_t pair = first_pair[s]; pair < first_pair[s + 1]; pair++) {
            bool tied = job->high[pair] >= enough;
            job->solution->tied[pair] = tied;
            job->solution->greedy.probability[pair] = tied && !chosen;
            chosen |= tied;
        }
    }
    return 0;
}

/* Returns the residual of v. */
static double rank_actions(const mcsa_mdp *mdp, const mcsa_question *question, ranking job)
{
    double residual = mcsa_bracket_advantages(mdp, question, job.v, job.low, job.high);
    if (!question->policy)
        mcsa_for_states(question->workers, mdp->shape.states, mdp->shape.pairs, rank_states, &job);
    return residual;
}

/* Gives the solver's own choices to the states that are not to keep theirs. A free loop rests as a
 * whole. */
static mcsa_status take_solvers_choices(const mcsa_solver *solver, const bool *keeps,
                                        mcsa_solution *solution)
{
    MCSA_SCRATCH(scratch);
    const mcsa_shape *shape = &solver->mdp->shape;
    const uint32_t *loop = solver->loops.loop;
    bool *rests = MCSA_NEW(&scratch, bool, shape->states);
    MCSA_TRY(mcsa_arena_status(&scratch));
    for (size_t s = 0; loop && s < shape->states; s++)
        rests[loop[s]] |= solver->choice[s] == MCSA_REST;
    for (size_t s = 0; s < shape->states; s++) {
        if (mcsa_action_count(shape, s) == 0)
            continue;
        size_t pair = loop && rests[loop[s]] ? mcsa_resting_pair(solver, s) : solver->choice[s];
        solution->tied[pair] = true;
        if (!keeps || !keeps[s])
            mcsa_policy_choose(&solution->greedy, s, pair - shape->first_pair[s]);
    }
    return mcsa_ok();
}

/* Whether the greedy policy is worth the solution's values, as far as rounding can tell. */
static mcsa_status attains_values(const mcsa_solver *solver, const mcsa_solution *solution,
                                  bool *attains)
{
    MCSA_SCRATCH(scratch);
    const mcsa_mdp *mdp = solver->mdp;
    double *v = MCSA_NEW(&scratch, double, mdp->shape.states);
    mcsa_policy followed;
    MCSA_TRY(
        mcsa_policy_softened(&scratch, &solution->greedy, solver->question.epsilon, &followed));
    MCSA_TRY(mcsa_arena_status(&scratch));
    MCSA_TRY(mcsa_evaluate_where_finite(solver->question.workers, mdp, &followed, v));
    double bound = isfinite(solution->error_bound) ? solution->error_bound : 0;
    *attains = true;
    for (size_t s = 0; s < mdp->shape.states; s++)
        *attains &= v[s] >= solution->v[s] - mcsa_larger(bound, mcsa_margin(solver, s));
    return mcsa_ok();
}

static bool follows_solver(const mcsa_solver *solver, const mcsa_policy *greedy)
{
    for (size_t s = 0; s < greedy->shape->states; s++) {
        size_t pair = solver->choice[s];
        if (mcsa_action_count(greedy->shape, s) > 0 &&
            (pair == MCSA_REST || greedy->probability[pair] == 0))
            return false;
    }
    return true;
}

/* With next to no discount, waiting ties with making progress. The first of the tied actions may
 * wait for ever, or so long that rounding adds up to a loss. The solver's own choices do neither.
 */
static mcsa_status ensure_progress(const mcsa_solver *solver, mcsa_solution *solution)
{
    if (follows_solver(solver, &solution->greedy))
        return mcsa_ok();
    MCSA_SCRATCH(scratch);
    bool *ends = MCSA_NEW(&scratch, bool, solver->mdp->shape.states), attains;
    MCSA_TRY(mcsa_arena_status(&scratch));
    MCSA_TRY(mcsa_states_that_can_end(solver->mdp, &solution->greedy, ends));
    MCSA_TRY(take_solvers_choices(solver, ends, solution));
    MCSA_TRY(attains_values(solver, solution, &attains));
    return attains ? mcsa_ok() : take_solvers_choices(solver, NULL, solution);
}

static mcsa_status solve_infinite(const mcsa_mdp *mdp, mcsa_question question,
                                  mcsa_solution *solution)
{
    MCSA_SCRATCH(scratch);
    mcsa_solver solver = {mdp, question, .goal = question.tolerance * (1 - mdp->gamma) / 4};
    MCSA_TRY(mcsa_modified_policy_iteration(&scratch, &solver));
    memcpy(solution->v, solver.v, mdp->shape.states * sizeof *solver.v);
    if (mdp->gamma == 1)
        MCSA_TRY(mcsa_certify_undiscounted(&solver, &solution->error_bound));
    if (isinf(solution->error_bound) && !question.policy && question.epsilon == 0)
        MCSA_TRY(mcsa_refuse_gaining_loops(&solver));
    /* The iteration is over, so its arrays can hold the brackets. */
    double residual = rank_actions(mdp, &question,
                                   (ranking){&mdp->shape, solver.v, solver.pi, solver.advantage,
                                             solver.linear.noise, solution});
    if (mdp->gamma < 1)
        solution->error_bound = fabs(residual) / (1 - mdp->gamma - DBL_EPSILON / 4);
    bool may_wait = !question.policy && mdp->gamma > next_to_no_discount;
    return may_wait ? ensure_progress(&solver, solution) : mcsa_ok();
}

static mcsa_status solve_finite(const mcsa_mdp *mdp, mcsa_question question,
                                mcsa_solution *solution)
{
    MCSA_SCRATCH(scratch);
    double *after = MCSA_NEW(&scratch, double, mdp->shape.states);
    double *low = MCSA_NEW(&scratch, double, mdp->shape.pairs);
    double *high = MCSA_NEW(&scratch, double, mdp->shape.pairs);
    MCSA_TRY(mcsa_arena_status(&scratch));
    MCSA_TRY(mcsa_induct(mdp, &question, after, solution));
    rank_actions(mdp, &question, (ranking){&mdp->shape, after, low, high, 0, solution});
    return mcsa_ok();
}

static mcsa_status validate(mcsa_question question)
{
    if (!(question.epsilon >= 0 && question.epsilon <= 1))
        return mcsa_bad_input("epsilon must lie between 0 and 1, not %g", question.epsilon);
    return question.tolerance >= 0 ? mcsa_ok() : mcsa_bad_input("the tolerance cannot be negative");
}

/* Makes room for `count` solutions, with each kind of array in one piece. */
static mcsa_status open_solutions(mcsa_arena *arena, const mcsa_shape *shape,
                                  mcsa_question question, size_t count, mcsa_solution *solutions)
{
    size_t pairs = question.policy ? 0 : shape->pairs;
    double *v = MCSA_NEW(arena, double, (count * shape->states));
    double *pi = MCSA_NEW(arena, double, (count * pairs));
    bool *tied = MCSA_NEW(arena, bool, (count * pairs));
    MCSA_TRY(mcsa_arena_status(arena));
    for (size_t i = 0; i < count; i++) {
        solutions[i] = (mcsa_solution){.v = v + i * shape->states};
        if (!question.policy) {
            solutions[i].greedy = (mcsa_policy){shape, pi + i * pairs};
            solutions[i].tied = tied + i * pairs;
        }
    }
    return mcsa_ok();
}

mcsa_status mcsa_solve(mcsa_arena *arena, const mcsa_mdp *mdp, mcsa_question question,
                       mcsa_solution *solution)
{
    MCSA_TRY(validate(question));
    MCSA_TRY(open_solutions(arena, &mdp->shape, question, 1, solution));
    return question.finite ? solve_finite(mdp, question, solution)
                           : solve_infinite(mdp, question, solution);
}

mcsa_status mcsa_solve_stages(mcsa_arena *arena, const mcsa_mdp *mdp, mcsa_question question,
                              mcsa_solution **stages)
{
    MCSA_TRY(validate(question));
    size_t most = MCSA_MOST_STAGE_ENTRIES / (mdp->shape.states + mdp->shape.pairs);
    if (question.horizon >= most)
        return mcsa_bad_input(
            "a horizon of %" PRIu64
            " has too many stages to list: for this model the limit is %zu stages",
            question.horizon, most);
    size_t count = question.horizon + 1;
    mcsa_solution *stage = MCSA_NEW(arena, mcsa_solution, count);
    MCSA_TRY(open_solutions(arena, &mdp->shape, question, count, stage));
    *stages = stage;
    question.horizon = 0;
    question.workers.progress = NULL;
    MCSA_TRY(solve_finite(mdp, question, &stage[count - 1]));
    for (size_t t = count - 1; t-- > 0;) {
        memcpy(stage[t].v, stage[t + 1].v, mdp->shape.states * sizeof *stage->v);
        MCSA_TRY(solve_finite(mdp, question, &stage[t]));
        stage[t].error_bound += mdp->gamma * stage[t + 1].error_bound;
    }
    return mcsa_ok();
}
