#include "learn/learn.h"

#include <math.h>

#include "mdp/simulator.h"
#include "solver/evaluation.h"
#include "solver/solve.h"

enum { REWARDS_PER_TRANSITION = 16, SMALL_MODEL = 2000 };

static const double negligible = 0x1p-26;
/* The rewards after which a trial is given up: a second or two. */
static const double patience = 2e9;

mcsa_status mcsa_loss_curve_open(mcsa_arena *arena, const mcsa_mdp *mdp, mcsa_workers workers,
                                 mcsa_loss_curve *curve)
{
    mcsa_solution best;
    mcsa_status status = mcsa_solve(arena, mdp, (mcsa_question){.workers = workers}, &best);
    bool unbounded = status.code == MCSA_BAD_INPUT && mdp->gamma == 1;
    if (!unbounded)
        MCSA_TRY(status);
    *curve = (mcsa_loss_curve){
        .mdp = mdp,
        .workers = workers,
        .optimal = best.v,
        .v = MCSA_NEW(arena, double, mdp->shape.states),
        .error_bound = best.error_bound,
        .least_reward = INFINITY,
        .recorded = MCSA_NEW(arena, double, mdp->shape.pairs),
    };
    for (size_t s = 0; unbounded && s < mdp->shape.states; s++)
        best.v[s] = NAN;
    for (size_t t = 0; t < mdp->first_transition[mdp->shape.pairs]; t++)
        if (mdp->reward[t] != 0)
            curve->least_reward = fmin(curve->least_reward, fabs(mdp->reward[t]));
    return mcsa_arena_status(arena);
}

/* Whether a point is due. They are spread evenly on a log scale, and far enough apart that the
 * sampling between two of them costs more than an evaluation. */
static bool is_due(const mcsa_loss_curve *curve, uint64_t rewards)
{
    size_t transitions = curve->mdp->first_transition[curve->mdp->shape.pairs];
    double before = curve->count ? curve->rewards[curve->count - 1] : 0;
    double cost = transitions > SMALL_MODEL ? REWARDS_PER_TRANSITION * (double)transitions : 0;
    return curve->count < MCSA_MOST_LOSSES - 1 &&
           (double)rewards >= before + fmax(before / 8, cost);
}

/* The error bound covers all states at once, so a huge value in one could hide real losses in the
 * others. A loss is put down to rounding only if it is also tiny beside its own state's value. */
static double loss_in(const mcsa_loss_curve *curve, size_t state)
{
    double loss = curve->optimal[state] - curve->v[state];
    double scale = fmax(fabs(curve->optimal[state]), curve->least_reward);
    return loss <= fmin(2 * curve->error_bound, negligible * scale) ? 0 : loss;
}

static mcsa_status record(mcsa_loss_curve *curve, const mcsa_policy *policy, uint64_t episodes,
                          uint64_t rewards)
{
    const mcsa_shape *shape = policy->shape;
    size_t bytes = shape->pairs * sizeof *curve->recorded, i = curve->count++;
    if (memcmp(curve->recorded, policy->probability, bytes) != 0)
        MCSA_TRY(mcsa_evaluate_where_finite(curve->workers, curve->mdp, policy, curve->v));
    memcpy(curve->recorded, policy->probability, bytes);
    double total = 0, worst = 0, deciding = 0;
    for (size_t s = 0; s < shape->states; s++) {
        double loss = loss_in(curve, s);
        total += loss;
        worst = fmax(worst, loss);
        deciding += mcsa_action_count(shape, s) > 0;
    }
    curve->episodes[i] = (double)episodes;
    curve->rewards[i] = (double)rewards;
    curve->mean[i] = total / deciding;
    curve->worst[i] = isnan(total) ? NAN : worst;
    return mcsa_ok();
}

mcsa_status mcsa_learn_and_score(mcsa_learner *learner, mcsa_loss_curve *curve)
{
    while (!learner->finished) {
        MCSA_TRY(mcsa_learner_advance(learner));
        if (learner->finished || is_due(curve, learner->rewards)) {
            MCSA_TRY(mcsa_learner_conclude(learner));
            MCSA_TRY(record(curve, &learner->greedy, learner->episodes, learner->rewards));
        }
        if (curve->workers.progress)
            curve->workers.progress(learner->progress);
    }
    return mcsa_ok();
}

mcsa_optimality mcsa_loss_verdict(const mcsa_loss_curve *curve)
{
    if (isnan(curve->optimal[0]))
        return MCSA_NO_OPTIMUM;
    return curve->worst[curve->count - 1] == 0 ? MCSA_OPTIMAL : MCSA_NOT_OPTIMAL;
}

mcsa_status mcsa_try_plan(const mcsa_loss_curve *curve, mcsa_learning_plan plan, mcsa_source source,
                          uint64_t *rewards)
{
    MCSA_SCRATCH(scratch);
    const mcsa_mdp *mdp = curve->mdp;
    double length = (double)plan.control.horizon + 1;
    *rewards = 0;
    if ((double)plan.episodes * (double)mdp->shape.pairs * length > patience)
        return mcsa_ok();
    const mcsa_sampler *sampler;
    mcsa_learner learner;
    MCSA_TRY(mcsa_sampler_open_on(&scratch, source.workers, mdp, &sampler));
    MCSA_TRY(mcsa_learner_open(&scratch, sampler, plan, source, &learner));
    while (!learner.finished && (double)learner.rewards < patience)
        MCSA_TRY(mcsa_learner_advance(&learner));
    mcsa_loss_curve trial = *curve;
    trial.count = 0;
    trial.v = MCSA_NEW(&scratch, double, mdp->shape.states);
    trial.recorded = MCSA_NEW(&scratch, double, mdp->shape.pairs);
    MCSA_TRY(mcsa_arena_status(&scratch));
    MCSA_TRY(record(&trial, &learner.greedy, learner.episodes, learner.rewards));
    if (learner.finished && mcsa_loss_verdict(&trial) == MCSA_OPTIMAL)
        *rewards = learner.rewards;
    return mcsa_ok();
}
