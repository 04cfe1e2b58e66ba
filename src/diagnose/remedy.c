#include "diagnose/diagnose.h"

#include <float.h>

enum { SCREENING_PATHS = 128, USUAL_STEPS = 1000, MOST_STEPS = 1000000 };

/* In steps of one path: for all the screening runs, and for a run that confirms one. */
static const double SCREENING_BUDGET = 2e8, CONFIRMING_BUDGET = 1e9;

typedef struct {
    mcsa_problem problem; /* a copy, with the changes that are being tried */
    mcsa_study study;
    double budget;
    mcsa_remedy *remedy;
} trial;

/* Screens the settings on a few paths, and then runs them just as they will be printed. */
static mcsa_status try_settings(trial *job, mcsa_run_settings settings)
{
    double path_cost = (double)settings.steps * (double)settings.batch;
    double cost = SCREENING_PATHS * (path_cost + mcsa_population_cost(&job->problem.population));
    if (job->remedy->found || cost > job->budget)
        return mcsa_ok();
    job->budget -= cost;
    if ((double)settings.paths * path_cost > CONFIRMING_BUDGET)
        settings.paths = mcsa_min(settings.paths, MCSA_PATHS_KEPT);
    mcsa_outcome outcome;
    mcsa_plan screening = {.settings = settings};
    screening.settings.paths = SCREENING_PATHS;
    mcsa_status screened = mcsa_run_plan(&job->study, &screening, false, &outcome);
    /* The user's own step may turn negative when it is run for longer. */
    if (screened.code != MCSA_OK)
        return screened.code == MCSA_BAD_INPUT ? mcsa_ok() : screened;
    if (outcome.status != MCSA_NEAR_ROOT)
        return mcsa_ok();
    MCSA_TRY(mcsa_run_plan(&job->study, &(mcsa_plan){.settings = settings}, false, &outcome));
    job->remedy->found = outcome.status == MCSA_NEAR_ROOT;
    job->remedy->settings = settings;
    return mcsa_ok();
}

/* The gentler of g's average slope and its slope at the root, unless it is flat there. */
static double weakest_slope(const mcsa_study *study)
{
    double average = mcsa_study_average_slope(study), last = study->root.slopes[0];
    bool flat = !study->root.rises || last < 1e-9 * average;
    double slope = fmin(average > 0 ? average : NAN, flat ? NAN : last);
    return isnormal(slope) && slope > 0 ? slope : 1;
}

/* Where g has slope s, steps c/(k+k0) need c s > 1/2, and a first step below 2/s. */
static mcsa_status try_steps(trial *job)
{
    static const double gains[] = {2, 20}, offset_factors[] = {1, 10, 100};
    mcsa_study *study = &job->study;
    mcsa_run_settings own = job->problem.spec.settings, settings = own;
    double slope = weakest_slope(study);
    settings.steps = own.steps > MOST_STEPS / 100 ? USUAL_STEPS : mcsa_max(own.steps, USUAL_STEPS);
    for (; settings.steps <= MOST_STEPS; settings.steps *= 10) {
        settings.step = own.step;
        settings.alpha = own.alpha;
        if (settings.steps > own.steps || job->remedy->formula || job->remedy->start)
            MCSA_TRY(try_settings(job, settings));
        for (size_t g = 0; g < MCSA_COUNT(gains); g++)
            for (size_t o = 0; o < MCSA_COUNT(offset_factors); o++) {
                double c = mcsa_to_digits(gains[g] / slope, 2);
                double safe = mcsa_safe_offset(study, c);
                double k0 = o == 0 ? safe : (safe + 1) * offset_factors[o];
                mcsa_set_steps(job->problem.arena, c, k0, &settings);
                if (k0 < (double)settings.steps)
                    MCSA_TRY(try_settings(job, settings));
            }
    }
    return mcsa_ok();
}

static mcsa_status try_default_descent(trial *job, bool with_own_sizes)
{
    mcsa_run_settings *settings = &job->problem.spec.settings, own = *settings;
    if (job->remedy->found ||
        (with_own_sizes && (double)own.steps * (double)own.batch > MOST_STEPS))
        return mcsa_ok();
    settings->step = NULL;
    if (!with_own_sizes)
        *settings = (mcsa_run_settings){.batch = 1,
                                        .steps = USUAL_STEPS,
                                        .paths = own.paths,
                                        .may_change_batch = true,
                                        .may_change_steps = true,
                                        .may_change_paths = own.may_change_paths};
    if (settings->paths > 10 * (uint64_t)MCSA_PATHS_KEPT)
        settings->paths = MCSA_PATHS_KEPT;
    mcsa_outcome outcome;
    MCSA_TRY(mcsa_diagnose(&job->problem, &job->study, &outcome));
    job->remedy->found = outcome.status == MCSA_NEAR_ROOT;
    job->remedy->settings = *settings;
    *settings = own;
    return mcsa_ok();
}

/* The changes of settings, for the problem as it now stands. */
static mcsa_status try_all_settings(trial *job)
{
    mcsa_run_settings own = job->problem.spec.settings;
    job->budget = SCREENING_BUDGET;
    if (!mcsa_study_has_root(&job->study))
        return mcsa_ok();
    if (own.step && job->study.dimension == 1)
        MCSA_TRY(try_steps(job));
    if (job->problem.loss && (own.step || job->remedy->start))
        MCSA_TRY(try_default_descent(job, true));
    if (job->problem.loss && !(own.may_change_batch && own.may_change_steps))
        MCSA_TRY(try_default_descent(job, false));
    return mcsa_ok();
}

/* A changed problem that is refused is simply no remedy. */
static mcsa_status try_changed_problem(trial *job, mcsa_status changed)
{
    if (changed.code == MCSA_OK)
        changed = mcsa_study_begin(&job->problem, &job->study);
    if (changed.code == MCSA_OK)
        return try_all_settings(job);
    return changed.code == MCSA_BAD_INPUT ? mcsa_ok() : changed;
}

/* Two, or in a narrow valley as many as it takes to come near the bottom. */
static int digits_for_start(const mcsa_study *study, const mcsa_outcome *missed)
{
    const double share_left = 0.1;
    double low = missed->loss.minimum + share_left * (missed->loss.start - missed->loss.minimum);
    int digits = 2;
    for (; study->problem->loss && digits < DBL_DIG; digits++) {
        mcsa_point rounded;
        for (size_t j = 0; j < study->dimension; j++)
            rounded[j] = mcsa_to_digits(missed->root[j], digits);
        if (mcsa_loss_at(&study->objective, rounded) <= low)
            break;
    }
    return digits;
}

static mcsa_status try_start(trial *job, const double *start, int digits)
{
    mcsa_problem *problem = &job->problem;
    const char *list = "";
    bool moved = false;
    for (size_t j = 0; j < problem->uses.unknown_count; j++) {
        double rounded = mcsa_to_digits(start[j], digits);
        moved |= rounded != problem->start[j];
        problem->start[j] = rounded;
        list = mcsa_format(problem->arena, "%s%s%s", list, j ? "," : "",
                           mcsa_rounded(rounded, 15).text);
    }
    job->remedy->start = list;
    problem->spec.may_change_start = false;
    return moved ? try_changed_problem(job, mcsa_ok()) : mcsa_ok();
}

mcsa_status mcsa_remedy_find(const mcsa_study *study, const mcsa_outcome *missed,
                             mcsa_remedy *remedy)
{
    trial job = {.problem = *study->problem, .remedy = remedy};
    job.problem.spec.history = false;
    job.problem.spec.source.workers.progress = NULL;
    *remedy = (mcsa_remedy){.found = false};
    if (missed->status == MCSA_NEAR_ROOT || isnan(missed->root[0]))
        return mcsa_ok();
    bool is_root = !job.problem.loss;
    double start = study->start.w[0];
    bool negate = is_root && study->roots.rising == 0 && study->roots.falls;
    bool pushed_away = start <= study->roots.escape_below || start >= study->roots.escape_above;
    if (negate) {
        mcsa_status negated = mcsa_problem_negate(&job.problem);
        remedy->formula = job.problem.spec.formula;
        MCSA_TRY(try_changed_problem(&job, negated));
    } else if (!pushed_away) {
        job.study = *study;
        job.study.problem = &job.problem;
        MCSA_TRY(try_all_settings(&job));
    }
    if (!remedy->found)
        MCSA_TRY(try_start(&job, missed->root, digits_for_start(study, missed)));
    return mcsa_arena_status(job.problem.arena);
}
