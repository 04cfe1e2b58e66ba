#include "diagnose/diagnose.h"

#include <gsl/gsl_statistics_double.h>

/* Many curves are undefined at 0, as is w1 exp(-x / w2), or have a saddle there. */
static const double other_starts[] = {1, 0.1, 10, 0.01, 100, 0.001, 1000};
enum { STARTS = MCSA_COUNT(other_starts), MILD_STARTS = 2, MOST_STARTS_RUN = 3 };

static mcsa_status study_from(double start, mcsa_problem *problem, mcsa_study *study)
{
    for (size_t j = 0; j < problem->uses.unknown_count; j++)
        problem->start[j] = start;
    return mcsa_study_begin(problem, study);
}

static bool leads_to_minimum(const mcsa_study *study)
{
    bool stranded = mcsa_study_is_stuck(study) && mcsa_study_excess(study) > 0;
    return mcsa_study_has_root(study) && !stranded;
}

/* The loss at each of the other starts, or infinity if it does not lead to the lowest minimum. */
static mcsa_status compare_starts(mcsa_problem *problem, mcsa_study *study, double *losses)
{
    double minima[STARTS];
    for (size_t i = 0; i < STARTS; i++) {
        losses[i] = minima[i] = INFINITY;
        /* A large start gives floor(w x) hundreds of jumps. */
        if (mcsa_jumps_are_costly(&problem->population) && i >= MILD_STARTS)
            continue;
        mcsa_status status = study_from(other_starts[i], problem, study);
        if (status.code != MCSA_BAD_INPUT)
            MCSA_TRY(status);
        if (status.code == MCSA_OK && leads_to_minimum(study)) {
            losses[i] = study->start.loss;
            minima[i] = study->root.loss;
        }
    }
    double lowest = gsl_stats_min(minima, 1, STARTS);
    double rounding = 1e-6 * (gsl_stats_min(losses, 1, STARTS) - lowest) + 1e-9 * fabs(lowest);
    for (size_t i = 0; i < STARTS; i++)
        if (minima[i] > lowest + rounding)
            losses[i] = INFINITY;
    return mcsa_ok();
}

/* From the lowest of the other starts, and then the next, until the paths arrive. If none of them
 * leads to a minimum, the usual start stands. */
static mcsa_status descend_from_elsewhere(mcsa_problem *problem, mcsa_study *study,
                                          mcsa_outcome *outcome)
{
    double usual = problem->start[0], losses[STARTS];
    MCSA_TRY(compare_starts(problem, study, losses));
    for (int runs = 0; runs < MOST_STARTS_RUN; runs++) {
        size_t lowest = gsl_stats_min_index(losses, 1, STARTS);
        double start = isinf(losses[lowest]) ? usual : other_starts[lowest];
        MCSA_TRY(study_from(start, problem, study));
        MCSA_TRY(mcsa_run_default_descent(study, outcome));
        losses[lowest] = INFINITY;
        if (outcome->status == MCSA_NEAR_ROOT || isinf(gsl_stats_min(losses, 1, STARTS)))
            break;
    }
    return mcsa_ok();
}

static bool needs_another_start(const mcsa_study *study)
{
    /* The usual losses of a linear model are convex, so another start would find no more. */
    bool regression = study->problem->linear.formula && !mcsa_study_is_stuck(study);
    return !leads_to_minimum(study) && !regression && !study->no_mean;
}

static mcsa_status run_paths(mcsa_problem *problem, mcsa_study *study, mcsa_outcome *outcome)
{
    mcsa_plan plan = {.settings = problem->spec.settings};
    bool literal = plan.settings.step != NULL;
    mcsa_status begun = mcsa_study_begin(problem, study);
    bool poor_start =
        begun.code == MCSA_OK ? needs_another_start(study) : begun.code == MCSA_BAD_INPUT;
    if (poor_start && !literal && problem->spec.may_change_start)
        return descend_from_elsewhere(problem, study, outcome);
    MCSA_TRY(begun);
    return literal ? mcsa_run_plan(study, &plan, problem->spec.history, outcome)
                   : mcsa_run_default_descent(study, outcome);
}

mcsa_status mcsa_diagnose(mcsa_problem *problem, mcsa_study *study, mcsa_outcome *outcome)
{
    MCSA_TRY(run_paths(problem, study, outcome));
    MCSA_TRY(mcsa_check_conditions(study, outcome->plan.settings.step, outcome->conditions));
    MCSA_TRY(problem->population.status);
    return mcsa_arena_status(problem->arena);
}
