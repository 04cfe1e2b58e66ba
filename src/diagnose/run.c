#include "diagnose/run.h"

#include "sa/robbins_monro.h"

/* A path is lost once it has gone this many times the expected radius. */
static const double RUNAWAY = 1000;

static double free_spread(const mcsa_study *study, const mcsa_plan *plan,
                          const mcsa_schedule *schedule)
{
    size_t d = study->dimension;
    double sampled = fmax(mcsa_study_distance(study, study->start.sd, NULL),
                          mcsa_study_distance(study, study->root.sd, NULL));
    double noise = sqrt(mcsa_law_variance(study->problem->spec.noise)) +
                   sampled / sqrt((double)plan->settings.batch);
    /* A change of unknowns T magnifies a step by no more than the sum of its squared entries. */
    double gain = plan->coordinates.stages == 0;
    for (size_t stage = 0; stage < plan->coordinates.stages; stage++) {
        const double *matrix = plan->coordinates.matrices + stage * d * d;
        gain = fmax(gain, mcsa_dot(d * d, matrix, matrix));
    }
    return gain * noise * sqrt(schedule->sum_of_squares);
}

/* How far the drift alone could take a path: to the root, or else as far as the steps allow. */
static double drift_distance(const mcsa_study *study, const mcsa_schedule *schedule)
{
    double drift = mcsa_study_has_root(study)
                       ? mcsa_study_distance(study, study->start.w, study->root.w)
                       : mcsa_study_distance(study, study->start.g, NULL) * schedule->sum;
    double rounding = 1e-9 * mcsa_study_distance(study, study->start.w, NULL);
    return drift + rounding;
}

mcsa_descent mcsa_descent_of(const mcsa_study *study, mcsa_steps steps, size_t batch)
{
    return (mcsa_descent){.dimension = study->dimension,
                          .start = study->start.w,
                          .steps = steps,
                          .gradient = study->objective.gradient,
                          .sample = study->problem->population.sample,
                          .batch = batch};
}

static mcsa_status simulate(const mcsa_study *study, mcsa_steps steps, bool history,
                            mcsa_outcome *outcome)
{
    const mcsa_problem *problem = study->problem;
    mcsa_run_settings settings = outcome->plan.settings;
    mcsa_point low, high;
    for (size_t j = 0; j < study->dimension; j++) {
        low[j] = fmax(problem->start[j] - RUNAWAY * outcome->radius, study->roots.escape_below);
        high[j] = fmin(problem->start[j] + RUNAWAY * outcome->radius, study->roots.escape_above);
    }
    uint64_t first_k[MCSA_MOST_STAGES];
    mcsa_descent descent = mcsa_descent_of(study, steps, settings.batch);
    descent.change =
        mcsa_coordinates_change(outcome->plan.coordinates, steps, settings.steps, first_k);
    mcsa_robbins_monro search = {.start = problem->start,
                                 .steps = steps,
                                 .g = mcsa_formula_field(problem->g),
                                 .noise = problem->spec.noise,
                                 .sample = problem->population.sample,
                                 .g_at = mcsa_formula_at};
    mcsa_process process =
        problem->loss ? mcsa_descent_process(&descent) : mcsa_robbins_monro_process(&search);
    mcsa_ensemble ensemble = {process, problem->spec.source, settings.paths};
    return mcsa_bands_measure(problem->arena, ensemble, settings.steps + 1, history, low, high,
                              &outcome->bands);
}

mcsa_status mcsa_run_plan(const mcsa_study *study, const mcsa_plan *plan, bool history,
                          mcsa_outcome *outcome)
{
    mcsa_steps steps = plan->settings.alpha;
    mcsa_schedule schedule;
    MCSA_TRY(mcsa_schedule_of(steps, plan->settings.steps, &schedule));
    *outcome = (mcsa_outcome){.plan = *plan, .free_spread = free_spread(study, plan, &schedule)};
    outcome->radius = drift_distance(study, &schedule) + outcome->free_spread;
    MCSA_TRY(simulate(study, steps, history, outcome));

    mcsa_study after = *study;
    MCSA_TRY(mcsa_judge(&after, &schedule, outcome));
    memcpy(outcome->root, after.root.w, sizeof outcome->root);
    outcome->roots_seen = mcsa_study_has_root(&after) ? mcsa_max(1, after.roots.seen) : 0;
    outcome->loss.start = after.start.loss;
    outcome->loss.minimum = after.root.loss;
    return study->problem->population.status;
}
