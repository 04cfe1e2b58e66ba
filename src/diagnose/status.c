/* Whether the paths have arrived. That asks two things of them. The root must lie among them, so
 * that they are not still on their way. And they must have gathered there, so that the root is not
 * among them merely because they are everywhere. */
#include <gsl/gsl_sort_double.h>
#include <inttypes.h>

#include "diagnose/run.h"

/* Fewer paths than this say little about their own spread, so it is predicted. */
enum { FEW_PATHS = 100 };
static const double PREDICTED_SDS = 3.5;

/* Shares of the problem's scale: for the median error, and for the 1% and 99% points. Near a
 * minimum the excess loss is a squared error. */
static const double MEDIAN_ERROR = 0.05, OUTER_ERROR = 0.4;
static const double MEDIAN_EXCESS = 0.01, OUTER_EXCESS = 0.16;
/* However far the start, the scale of a loss is at most so many of its own units. */
static const double MOST_UNITS = 5;

/* The final loss costs a pass over the data for each path, so it takes only as many as this buys.
 */
enum { LOSS_BUDGET = 1 << 17, FEWEST_LOSSES = 101 };

typedef struct {
    mcsa_study *study;
    const mcsa_schedule *schedule;
    mcsa_outcome *outcome;
    mcsa_arena *arena;
    mcsa_point median;
    size_t loss_count;
    double losses[MCSA_PATHS_KEPT]; /* rising */
} evidence;

/* From the slopes of g at the root. It is zero if there are enough paths to go by. */
static double predicted_sd(const evidence *seen, size_t j)
{
    const mcsa_plan *plan = &seen->outcome->plan;
    if (plan->settings.paths >= FEW_PATHS)
        return 0;
    if (plan->coordinates.stages)
        return plan->pilot_sd[j];
    const mcsa_study_point *root = &seen->study->root;
    size_t d = seen->study->dimension;
    mcsa_law law = seen->study->problem->spec.noise;
    double added = fmin(sqrt(mcsa_law_variance(law)), 10 * law.scale), sd = 0;
    for (size_t i = 0; i < d; i++) {
        const double *direction = root->directions + i * d;
        double noise = added;
        for (size_t n = 0; n < d; n++)
            noise += fabs(direction[n]) * root->sd[n] / sqrt((double)plan->settings.batch);
        double variance = mcsa_schedule_variance(seen->schedule, root->slopes[i]);
        sd += fabs(direction[j]) * noise * sqrt(variance);
    }
    return sd;
}

/* These give the reason why the paths have not arrived, or NULL. */

static const char *root_outside(const evidence *seen, size_t j, double low_error, double high_error)
{
    const mcsa_study *study = seen->study;
    double margin = PREDICTED_SDS * predicted_sd(seen, j) + mcsa_close_enough(study, j);
    if (low_error <= margin && high_error >= -margin)
        return NULL;
    return mcsa_format(seen->arena, "%s ended near %s, and %s lies outside the spread of the paths",
                       study->problem->uses.unknowns[j], BRIEF(seen->median[j]),
                       BRIEF(study->root.w[j]));
}

/* Paths may settle at different roots, so each is measured from the one nearest to it. */
static void sorted_errors(const evidence *seen, double *errors)
{
    const mcsa_bands *bands = &seen->outcome->bands;
    const mcsa_roots *roots = &seen->study->roots;
    for (size_t p = 0; p < bands->kept; p++) {
        double w = bands->last[p];
        errors[p] = INFINITY;
        for (size_t r = 0; r < mcsa_max(1, roots->rising); r++) {
            double error = w - mcsa_root_nearest(roots->roots[r], w);
            errors[p] = fabs(error) < fabs(errors[p]) ? error : errors[p];
        }
    }
    gsl_sort(errors, 1, bands->kept);
}

static const char *short_of_root(const evidence *seen)
{
    const mcsa_study *study = seen->study;
    size_t count = seen->outcome->bands.kept;
    double errors[MCSA_PATHS_KEPT], root = study->root.w[0];
    sorted_errors(seen, errors);
    double low = mcsa_quantile(count, errors, 0.01), high = mcsa_quantile(count, errors, 0.99);
    const char *outside = root_outside(seen, 0, low, high);
    if (outside)
        return outside;

    double spread = seen->outcome->free_spread;
    double scale = fabs(study->start.w[0] - root) + fmin(spread, fmax(1, fabs(root)));
    double margin = mcsa_close_enough(study, 0);
    const char *name = study->problem->uses.unknowns[0];
    const double *final = mcsa_final_band(&seen->outcome->bands, 0)->quantile;
    if (fmax(-low, high) > OUTER_ERROR * scale + margin)
        return mcsa_format(seen->arena, "the paths have not gathered at %s: %s ended from %s to %s",
                           BRIEF(root), name, BRIEF(final[MCSA_Q01]), BRIEF(final[MCSA_Q99]));
    /* About five standard errors of the median. */
    double median_margin = fmax(high - low, 4 * predicted_sd(seen, 0)) * 1.4 / sqrt((double)count);
    if (fabs(mcsa_quantile(count, errors, 0.5)) > MEDIAN_ERROR * scale + median_margin + margin)
        return mcsa_format(seen->arena, "%s ended near %s, and is still on its way to %s", name,
                           BRIEF(seen->median[0]), BRIEF(root));
    return NULL;
}

static const char *short_of_minimum(const evidence *seen)
{
    const mcsa_study *study = seen->study;
    const mcsa_plan *plan = &seen->outcome->plan;
    double minimum = study->root.loss, rounding = 1e-9 * fabs(minimum);
    double median = mcsa_quantile(seen->loss_count, seen->losses, 0.5);
    double outer = mcsa_quantile(seen->loss_count, seen->losses, 0.99);
    /* Where a whole region is lowest, the paths need not be at the point that is reported. */
    bool on_plateau = study->objective.has_plateaus && fabs(median - minimum) <= rounding;
    for (size_t j = 0; j < study->dimension && !on_plateau; j++) {
        const double *final = mcsa_final_band(&seen->outcome->bands, j)->quantile;
        double root = study->root.w[j];
        const char *outside = root_outside(seen, j, final[MCSA_Q01] - root, final[MCSA_Q99] - root);
        if (outside)
            return outside;
    }
    double squared_steps = seen->schedule->sum_of_squares / (double)plan->settings.batch;
    double scale =
        mcsa_study_excess(study) +
        mcsa_study_loss_noise(study, plan->coordinates.stages ? INFINITY : squared_steps);
    scale = fmin(scale, MOST_UNITS * mcsa_study_loss_unit(study));
    if (!(fabs(median - minimum) <= MEDIAN_EXCESS * scale + rounding))
        return mcsa_format(seen->arena,
                           "the paths have not gathered: their median loss is %s %s the minimum",
                           BRIEF(fabs(median - minimum)), median > minimum ? "above" : "below");
    if (!(outer - minimum <= OUTER_EXCESS * scale + rounding))
        return mcsa_format(seen->arena,
                           "some paths have not arrived: 1 in 100 has a loss of %s or more",
                           BRIEF(outer));
    return NULL;
}

static const char *none_found(const evidence *seen)
{
    const mcsa_study *study = seen->study;
    const char *name = study->problem->uses.unknowns[0];
    if (study->problem->loss)
        return study->no_mean ? "no minimum was found: the gradient has no mean"
                              : "no minimum was found";
    if (study->no_mean)
        return "no root was found: g has no mean";
    if (!isnan(study->roots.jump))
        return mcsa_format(seen->arena, "no root was found: g jumps across zero at %s = %s", name,
                           BRIEF(study->roots.jump));
    if (!isnan(study->roots.pole))
        return mcsa_format(seen->arena, "no root was found: g changes sign at a pole, %s = %s",
                           name, BRIEF(study->roots.pole));
    return "no root was found: g was not seen to change sign";
}

static const char *failure_reason(const evidence *seen)
{
    if (!mcsa_study_has_root(seen->study))
        return none_found(seen);
    if (seen->study->problem->g_shape.jumps)
        mcsa_study_slope_by_chord(seen->study, seen->median);
    return seen->study->problem->loss ? short_of_minimum(seen) : short_of_root(seen);
}

static const char *success_reason(const evidence *seen, double lowest_loss)
{
    const mcsa_study *study = seen->study;
    if (!study->problem->loss)
        return study->roots.roots[0].at_jump
                   ? "the paths have gathered where the mean of g steps across zero"
                   : "the paths have gathered at the root";
    if (study->root.loss - lowest_loss > 1e-6 * (fabs(lowest_loss) + mcsa_study_excess(study)))
        return mcsa_format(seen->arena,
                           "the paths have gathered at a local minimum, and the loss "
                           "is %s at a lower one",
                           BRIEF(lowest_loss));
    return "the paths have gathered at the minimum";
}

static const char *divergence_reason(const evidence *seen)
{
    const mcsa_study *study = seen->study;
    const mcsa_bands *bands = &seen->outcome->bands;
    const char *lost =
        mcsa_format(seen->arena,
                    "of %" PRIu64 " paths, %" PRIu64 " overflowed or became undefined, and %" PRIu64
                    " ran away",
                    seen->outcome->plan.settings.paths, bands->not_finite, bands->ran_away);
    if (!mcsa_study_has_root(study))
        return mcsa_format(seen->arena, "%s; %s", lost, none_found(seen));
    bool repels = !study->problem->loss && study->roots.rising == 0 && study->roots.falls;
    return repels
               ? mcsa_format(seen->arena, "%s; g falls through its root, which repels them", lost)
               : lost;
}

static void measure_losses(evidence *seen)
{
    const mcsa_bands *bands = &seen->outcome->bands;
    const mcsa_objective *objective = &seen->study->objective;
    size_t affordable = (size_t)(LOSS_BUDGET / mcsa_population_cost(objective->population));
    seen->loss_count = mcsa_min(bands->kept, mcsa_max(FEWEST_LOSSES, affordable));
    mcsa_sorted_losses(objective, bands->kept, bands->last, seen->loss_count, seen->losses);
    seen->outcome->loss.final = mcsa_quantile(seen->loss_count, seen->losses, 0.5);
}

mcsa_status mcsa_judge(mcsa_study *study, const mcsa_schedule *schedule, mcsa_outcome *outcome)
{
    const mcsa_problem *problem = study->problem;
    evidence seen = {study, schedule, outcome, .arena = problem->arena};
    for (size_t j = 0; j < study->dimension; j++)
        seen.median[j] = mcsa_final_band(&outcome->bands, j)->quantile[MCSA_MEDIAN];
    if (problem->loss)
        measure_losses(&seen);
    if (outcome->bands.not_finite + outcome->bands.ran_away > 0) {
        outcome->status = MCSA_DIVERGED;
        outcome->reason = divergence_reason(&seen);
        return mcsa_ok();
    }
    /* There may be another root, nearer to the paths. */
    double lowest_loss = study->root.loss;
    bool only_root = problem->g_shape.degree <= 1 && study->start.rises;
    if (!only_root && (study->dimension == 1 || failure_reason(&seen)))
        MCSA_TRY(mcsa_study_root_near(study, seen.median));
    outcome->reason = failure_reason(&seen);
    outcome->status = outcome->reason ? MCSA_NOT_YET : MCSA_NEAR_ROOT;
    if (!outcome->reason)
        outcome->reason = success_reason(&seen, lowest_loss);
    else if (problem->loss && mcsa_study_is_stuck(study))
        outcome->reason = mcsa_format(
            seen.arena, "%s; the gradient is zero at the start, so no path moves", outcome->reason);
    return mcsa_ok();
}
