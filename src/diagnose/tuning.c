#include "diagnose/run.h"

enum { TRIAL_PATHS = 32, FEWEST_PATHS = 125, LARGEST_CHOSEN_BATCH = 4096 };
enum { MOST_RUNS = 4, MOST_MOVES = 12, MOST_SHRINKS = 10, EFFORT_FACTOR = 4 };

/* Shares of the scale: what a run may leave, and what a trial may, to have room to spare. */
static const double MOST_LEFT = 0.01, AIM = 0.005;
/* The worst trial path may leave this many times as much. */
static const double WORST_PATH = 16;
/* A start this near, in units of one sample's excess loss, is as good as any descent could do. */
static const double ALREADY_THERE = 1e-4;
/* In evaluations of one partial derivative: for the trials, and for a run with its usual paths. */
static const double TRIAL_BUDGET = 1e9, RUN_BUDGET = 1e9;

/* Steps gain / (k + k0), of which the first is about `first`. */
typedef struct {
    mcsa_coordinates coordinates;
    double gain, first;
    double score;      /* lower is better */
    bool good, biased; /* it is biased if the paths lag more than they scatter */
    mcsa_point sd;
} choice;

typedef struct {
    const mcsa_study *study;
    mcsa_run_settings settings;
    bool noisy;
    bool strict;   /* the paths must surround the very minimiser that was found */
    double excess; /* at the start */
    double scale;  /* of which a share may be left: that, or the loss's own unit if it is less */
    double budget; /* what is left of it */
    int increases; /* of the batch or the steps, so far */
    size_t kinds;  /* of coordinates, made so far */
    choice choices[MCSA_KINDS_OF_COORDINATES], *best;
} tuner;

static mcsa_steps steps_of(const choice *option)
{
    double gain = mcsa_to_digits(option->gain, 2);
    double first_denominator = round(mcsa_to_digits(gain / option->first, 2));
    return mcsa_power_steps(gain, fmax(0, first_denominator - 1), 1);
}

static double path_cost(const tuner *job)
{
    double d = (double)job->study->dimension;
    return (double)job->settings.steps * ((double)job->settings.batch * (d + 3) + d * d / 4);
}

static double trial_cost(const tuner *job)
{
    double pass = mcsa_population_cost(job->study->objective.population);
    return TRIAL_PATHS * (path_cost(job) + pass * (double)job->study->dimension);
}

/* A gradient does not see a jump, so paths may settle beside the minimiser however long they run.
 */
static double trial_budget(const tuner *job)
{
    return mcsa_jumps_are_costly(job->study->objective.population) ? TRIAL_BUDGET / 16
                                                                   : TRIAL_BUDGET;
}

/* Whether the minimiser is well inside the spread of the paths. */
static bool surrounds_minimiser(const mcsa_study *study, size_t paths, const double *ends)
{
    for (size_t j = 0; j < study->dimension; j++) {
        double margin = mcsa_close_enough(study, j) / 4;
        size_t below = 0, above = 0;
        for (size_t p = 0; p < paths; p++) {
            below += ends[j * paths + p] <= study->root.w[j] + margin;
            above += ends[j * paths + p] >= study->root.w[j] - margin;
        }
        if (mcsa_min(below, above) < 1 + paths / 10)
            return false;
    }
    return true;
}

/* Scores the choice by the loss of the median path, and a little by that of the worst. */
static mcsa_status run_trial(tuner *job, choice *option)
{
    const mcsa_study *study = job->study;
    mcsa_source source = mcsa_source_named(study->problem->spec.source, "trial");
    source.workers.progress = NULL;
    uint64_t first_k[MCSA_MOST_STAGES];
    mcsa_descent descent = mcsa_descent_of(study, steps_of(option), job->settings.batch);
    descent.change =
        mcsa_coordinates_change(option->coordinates, descent.steps, job->settings.steps, first_k);
    size_t paths = job->noisy ? TRIAL_PATHS : 1;
    uint64_t last_k = job->settings.steps + 1;
    double ends[TRIAL_PATHS * MCSA_FORMULA_MOST_UNKNOWNS], losses[TRIAL_PATHS];
    MCSA_TRY(mcsa_values_at((mcsa_ensemble){mcsa_descent_process(&descent), source, paths}, 1,
                            &last_k, ends));
    job->budget -= trial_cost(job);
    mcsa_sorted_losses(&study->objective, paths, ends, paths, losses);
    double median = losses[paths / 2] - study->root.loss;
    double worst = losses[paths - 1] - study->root.loss;
    option->score = 0.9 * median + 0.1 * worst;
    mcsa_point mean;
    for (size_t j = 0; j < study->dimension; j++) {
        mcsa_moments moments = mcsa_moments_of(paths, ends + j * paths);
        mean[j] = moments.mean;
        option->sd[j] = paths > 1 ? sqrt(mcsa_variance(moments)) : 0;
    }
    /* The paths may have gathered at another point that is as low. */
    double lag = mcsa_loss_at(&study->objective, mean) - study->root.loss;
    bool centred =
        surrounds_minimiser(study, paths, ends) || (!job->strict && lag <= fmax(0, median) / 10);
    option->biased = lag > median / 2;
    option->good = centred && median <= AIM * job->scale && worst <= WORST_PATH * AIM * job->scale;
    return mcsa_ok();
}

/* Clearly less of the loss is left, or clearly more of it has gone. */
static bool is_better(const tuner *job, const choice *a, const choice *b)
{
    const double clearly = 0.8;
    double gone_a = job->excess - a->score, gone_b = job->excess - b->score;
    return a->good || a->score < clearly * b->score || (gone_a > 0 && gone_b < clearly * gone_a);
}

/* Moves to a better neighbour for as long as there is one. */
static mcsa_status hill_climb(tuner *job, choice *option)
{
    static const double factors[][2] = {{1, 0.3}, {3, 1}, {3, 3}, {1, 3}, {0.5, 1}, {0.3, 0.3}};
    MCSA_TRY(run_trial(job, option));
    /* Among steps that throw paths far out, one is no better than another. */
    for (int n = 0; n < MOST_SHRINKS && !(option->score <= 2 * job->excess) && job->budget > 0;
         n++) {
        option->first /= 4;
        MCSA_TRY(run_trial(job, option));
    }
    size_t next = 0, failures = 0;
    for (int moves = 0; moves < MOST_MOVES && failures < MCSA_COUNT(factors);) {
        if (option->good || job->budget <= 0)
            break;
        choice neighbour = *option;
        neighbour.gain *= factors[next][0];
        neighbour.first = fmin(neighbour.gain, option->first * factors[next][1]);
        MCSA_TRY(run_trial(job, &neighbour));
        if (is_better(job, &neighbour, option)) {
            *option = neighbour;
            failures = 0;
            moves++;
        } else {
            failures++;
            next = (next + 1) % MCSA_COUNT(factors);
        }
    }
    return mcsa_ok();
}

/* Where the Hessian is the identity, steps c/k leave an excess loss of c^2 / (2c - 1) times
 * trace(cov g) / 2n after n samples. */
static void choose_batch(tuner *job, const choice *option)
{
    const mcsa_study *study = job->study;
    size_t d = study->dimension;
    mcsa_matrix products;
    mcsa_gradient_products_at(&study->objective, study->root.w, products);
    const double *last = option->coordinates.matrices + (option->coordinates.stages - 1) * d * d;
    double trace = 0;
    for (size_t i = 0; i < d; i++) {
        const double *column = last + i * d;
        for (size_t j = 0; j < d; j++)
            trace += column[j] * mcsa_dot(d, products + j * d, column);
    }
    double c = option->gain, samples = c * c / (2 * c - 1) * trace / (2 * AIM * job->scale);
    while (job->settings.batch < LARGEST_CHOSEN_BATCH &&
           (double)job->settings.batch * (double)job->settings.steps < samples)
        job->settings.batch *= 2;
}

/* If every sample has the same constant Hessian, 1/k is best. Otherwise a sample's own curvature
 * is about d times the mean one, and the first steps must be short. Steps c/(k+k0) then shrink the
 * start's excess by (k0/K)^2c, and k0/K is about 1/30. So a far start needs a gain above 2. */
static mcsa_status add_choice(tuner *job)
{
    const mcsa_problem *problem = job->study->problem;
    choice *option = &job->choices[job->kinds];
    MCSA_TRY(mcsa_coordinates_make(job->study, job->kinds++, &option->coordinates));
    bool constant = problem->g_shape.degree <= 1 && !problem->slope_shape.columns;
    double needed = ceil(log(job->excess / (AIM * job->scale)) / (2 * log(30)));
    option->gain = constant ? 1 : fmax(2, needed);
    if (option->coordinates.stages == 0)
        return mcsa_ok();
    if (!job->best && job->noisy && job->settings.may_change_batch)
        choose_batch(job, option);
    if (!job->best)
        job->budget = trial_budget(job) + 4 * trial_cost(job);
    double d = (double)job->study->dimension;
    option->first = constant ? 1 : 1 / (2 + 3 * d / (double)job->settings.batch);
    return mcsa_ok();
}

/* With k0 = K/4 the steps add up to c log 5, which gets through the stages with some to spare. */
static void set_staged_steps(const tuner *job, choice *option)
{
    option->gain = 4 + MCSA_STAGE_LENGTH * (double)option->coordinates.stages;
    option->first = 4 * option->gain / (double)job->settings.steps;
}

/* A larger batch tames noise, but only more steps help a slow descent. */
static bool increase_effort(tuner *job)
{
    mcsa_run_settings *settings = &job->settings;
    bool batch_helps = job->noisy && settings->may_change_batch &&
                       settings->batch * EFFORT_FACTOR <= LARGEST_CHOSEN_BATCH;
    if (job->budget < EFFORT_FACTOR * trial_cost(job))
        return false;
    if (batch_helps && (!job->best->biased || !settings->may_change_steps))
        settings->batch *= EFFORT_FACTOR;
    else if (settings->may_change_steps)
        settings->steps *= EFFORT_FACTOR;
    else
        return false;
    job->increases++;
    return true;
}

/* Tries every kind of coordinates at the first two levels of effort, and then only the best and the
 * staged one, which gains most from more steps. */
static mcsa_status search(tuner *job)
{
    do {
        choice *leader = job->best;
        for (size_t kind = 0; kind < MCSA_KINDS_OF_COORDINATES; kind++) {
            choice *option = &job->choices[kind];
            bool candidate =
                job->increases < 2 || option == leader || option->coordinates.stages > 1;
            if (job->best && (job->budget <= 0 || !candidate))
                continue;
            if (kind == job->kinds)
                MCSA_TRY(add_choice(job));
            if (option->coordinates.stages == 0)
                continue;
            if (option->coordinates.stages > 1)
                set_staged_steps(job, option);
            MCSA_TRY(hill_climb(job, option));
            if (!job->best || option->good || option->score < job->best->score)
                job->best = option;
            if (option->good)
                return mcsa_ok();
        }
    } while (job->best && increase_effort(job));
    return mcsa_ok();
}

static mcsa_plan plan_of(const tuner *job)
{
    const choice *best = job->best;
    mcsa_steps steps = steps_of(best);
    mcsa_plan plan = {job->settings, .coordinates = best->coordinates};
    mcsa_set_steps(job->study->problem->arena, steps.scale, steps.offset, &plan.settings);
    memcpy(plan.pilot_sd, best->sd, sizeof plan.pilot_sd);
    while (plan.settings.may_change_paths && plan.settings.paths / 2 >= FEWEST_PATHS &&
           (double)plan.settings.paths * path_cost(job) > RUN_BUDGET)
        plan.settings.paths /= 2;
    return plan;
}

/* With no minimum to aim at, the descent is the literal one, with steps that are stable. */
static mcsa_status run_untuned(const mcsa_study *study, mcsa_outcome *outcome)
{
    const mcsa_problem *problem = study->problem;
    mcsa_plan plan = {.settings = problem->spec.settings};
    mcsa_set_steps(problem->arena, 1, mcsa_safe_offset(study, 1), &plan.settings);
    return mcsa_run_plan(study, &plan, problem->spec.history, outcome);
}

static mcsa_status run_tuned(const mcsa_study *study, mcsa_outcome *outcome)
{
    tuner job = {study, study->problem->spec.settings, .excess = mcsa_study_excess(study)};
    job.noisy = study->problem->population.sample.family != MCSA_CONSTANT;
    double noise = mcsa_study_loss_noise(study, INFINITY);
    if (job.excess < ALREADY_THERE * noise)
        job.excess = noise;
    job.scale = fmin(job.excess, mcsa_study_loss_unit(study));
    MCSA_TRY(search(&job));
    if (!job.best)
        return run_untuned(study, outcome);
    /* A few trial paths can miss a rare row, which one of a thousand then meets. */
    for (int runs = 1;; runs++) {
        mcsa_plan plan = plan_of(&job);
        MCSA_TRY(mcsa_run_plan(study, &plan, study->problem->spec.history, outcome));
        bool succeeded = outcome->status == MCSA_NEAR_ROOT &&
                         outcome->loss.final - study->root.loss <= MOST_LEFT * job.scale;
        if (succeeded || !job.best->good || runs == MOST_RUNS)
            return mcsa_ok();
        job.budget = trial_budget(&job) + 2 * EFFORT_FACTOR * trial_cost(&job);
        bool lost_paths = outcome->status == MCSA_DIVERGED;
        if (!increase_effort(&job) && !lost_paths)
            return mcsa_ok();
        if (lost_paths)
            job.best->first /= 3;
        job.strict = outcome->status == MCSA_NOT_YET;
        MCSA_TRY(hill_climb(&job, job.best));
        if (!job.best->good)
            MCSA_TRY(search(&job));
    }
}

mcsa_status mcsa_run_default_descent(const mcsa_study *study, mcsa_outcome *outcome)
{
    if (mcsa_study_is_stuck(study) || study->no_mean)
        return run_untuned(study, outcome);
    MCSA_TRY(mcsa_study_has_root(study) ? run_tuned(study, outcome) : run_untuned(study, outcome));
    /* The paths may lead to a minimum, or a lower one, that the search from the start did not. */
    double gain = study->root.loss - outcome->loss.minimum;
    if (isnan(outcome->loss.minimum) || gain <= 1e-6 * mcsa_study_excess(study))
        return mcsa_ok();
    mcsa_study informed = *study;
    MCSA_TRY(mcsa_study_root_near(&informed, outcome->root));
    return mcsa_study_has_root(&informed) ? run_tuned(&informed, outcome) : mcsa_ok();
}
