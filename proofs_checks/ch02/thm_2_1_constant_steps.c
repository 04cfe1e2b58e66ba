/* A constant step breaks condition 2: it never settles, and so it can follow a moving target. */
#include <math.h>

#include "proofs_checks/support/sa/experiments.h"

/* By step LATE the start has been halved so often that it is below rounding. */
static const double ALPHA = 0.5, DISTANCE = 4, DRIFT = 0.05, STEEP = 3;
enum { LATE = 51, LAG = 2 };

static double stationary_variance(void)
{
    return ALPHA / (2 - ALPHA);
}

MCSA_KERNEL static void remember_late_estimate(const void *context, const mcsa_paths *paths,
                                               double *x)
{
    (void)context;
    memcpy(x, paths->sample, paths->count * sizeof *x);
    if (paths->k == LATE)
        memcpy(paths->memory, paths->w, paths->count * sizeof *x);
}

MCSA_KERNEL static void change_since(const void *context, const mcsa_paths *paths, double *change)
{
    (void)context;
    for (size_t p = 0, count = paths->count; p < count; p++)
        change[p] = paths->w[p] - paths->memory[p];
}

static reading late_estimate(mcsa_check *check, double sd, mcsa_steps steps)
{
    return value_at(mean_estimation(check, mcsa_normal(0, sd), steps, DISTANCE), LATE);
}

static reading on_steep_line(mcsa_check *check, double alpha)
{
    return value_at(root_finding(check, straight_line(STEEP), noise_family[GAUSSIAN],
                                 mcsa_constant_steps(alpha), DISTANCE),
                    LATE);
}

static reading further_than(reading estimate, double radius)
{
    return leaving(estimate.process, (mcsa_tube){LATE, LATE, &ROOT, radius});
}

/* The text's conclusion has two halves: the estimate does not settle, and it stays about the truth.
 */
static void with_and_without_conditions(mcsa_check *check)
{
    const double settled = 1e-3, lost = 50;
    const chance_claim nearly_always = {MCSA_AT_LEAST, .chance = 0.95},
                       hardly_ever = {MCSA_AT_MOST, .chance = 0.05};
    mcsa_steps constant = mcsa_constant_steps(ALPHA), unstable = mcsa_constant_steps(2.1);

    mcsa_repair(check, "little-noise", "samples with an sd of only 0.1 keep it from settling");
    test_share(check, further_than(late_estimate(check, 0.1, constant), settled), nearly_always);

    mcsa_without_condition(check, "no-noise", "if the samples do not vary, the estimate settles");
    reject_share(check, further_than(late_estimate(check, 0, constant), settled), nearly_always, 0);

    mcsa_repair(check, "step-below-2", "step 1.9 fluctuates widely, but around the truth");
    reading stable = late_estimate(check, 1, mcsa_constant_steps(1.9));
    test_share(check, further_than(stable, lost), hardly_ever);

    mcsa_without_condition(check, "step-above-2", "step 2.1 does not fluctuate: it explodes");
    reading exploding = further_than(late_estimate(check, 1, unstable), lost);
    reject_share(check, exploding, hardly_ever,
                 chance_outside(estimate_law(DISTANCE, unstable, LATE), exploding.window));

    mcsa_repair(check, "steep-and-small", "for a slope of 3, step 0.6 fluctuates around the root");
    test_share(check, further_than(on_steep_line(check, 0.6), lost), hardly_ever);
    test_share(check, further_than(on_steep_line(check, 0.6), settled), nearly_always);

    mcsa_without_condition(check, "steep-and-large", "but step 1 doubles the error each time");
    exploding = further_than(on_steep_line(check, 1), lost);
    normal_law doubled =
        error_law(DISTANCE, mcsa_constant_steps(STEEP), mcsa_constant_steps(1), LATE);
    doubled.mean += ROOT;
    reject_share(check, exploding, hardly_ever, chance_outside(doubled, exploding.window));
}

static void constant_step_unsettled(mcsa_check *check)
{
    mcsa_steps constant = mcsa_constant_steps(ALPHA);
    normal_law wandering = {ROOT, stationary_variance()};

    mcsa_support(check, "spread", "step 1/2 leaves a variance of 1/3 about the mean");
    test_law(check, late_estimate(check, 1, constant), wandering);

    mcsa_support(check, "keeps-moving", "each path goes on moving: it does not freeze off target");
    mcsa_process remembering = altered_mean_estimation(
        check, (mcsa_field){remember_late_estimate, NULL}, constant, DISTANCE);
    double correlation = pow(1 - ALPHA, LAG);
    test_law(check,
             quantity_at("the change over two steps", (mcsa_field){change_since, NULL}, remembering,
                         LATE + LAG),
             (normal_law){0, 2 * wandering.variance * (1 - correlation)});

    with_and_without_conditions(check);

    mcsa_control(check, "harmonic-steps", "steps 1/k do settle");
    reject_law(check, late_estimate(check, 1, mcsa_harmonic_steps()), wandering,
               estimate_law(DISTANCE, mcsa_harmonic_steps(), LATE));
    reject_shifted_law(check, late_estimate(check, 1, constant), wandering, 1);
}

/* Sample k has mean ROOT + DRIFT * k. */
MCSA_KERNEL static void drifting(const void *context, const mcsa_paths *paths, double *x)
{
    (void)context;
    double moved = DRIFT * (double)paths->k;
    for (size_t p = 0, count = paths->count; p < count; p++)
        x[p] = paths->sample[p] + moved;
}

static reading pursuit(mcsa_check *check, mcsa_steps steps)
{
    return value_at(altered_mean_estimation(check, (mcsa_field){drifting, NULL}, steps, DISTANCE),
                    LATE);
}

static void constant_step_tracks(mcsa_check *check)
{
    const double target = ROOT + DRIFT * LATE;
    normal_law trailing = {target - DRIFT / ALPHA, stationary_variance()};
    normal_law left_behind = {target - DRIFT * LATE / 2, 1.0 / (LATE - 1)};

    mcsa_support(check, "constant-step", "step 1/2 trails a drift of 0.05 a step by a fixed 0.1");
    test_law(check, pursuit(check, mcsa_constant_steps(ALPHA)), trailing);

    mcsa_control(check, "harmonic-steps",
                 "steps 1/k lag by half the distance the target has moved");
    reject_law(check, pursuit(check, mcsa_harmonic_steps()), trailing, left_behind);
    reject_shifted_law(check, pursuit(check, mcsa_constant_steps(ALPHA)), trailing, 1);
}

static const mcsa_claim claims[] = {
    {
        .id = "constant-step-unsettled",
        .summary = "A constant step fluctuates around the truth for ever",
        .experiment = "Run Equation 2.9 until its start is forgotten. Measure the spread of the "
                      "paths, and how far each moves in two more steps.",
        .oracle = "The stationary normal law, with variance alpha/(2 - alpha) and correlation "
                  "(1 - alpha)^h between estimates h steps apart.",
        .modules = "src/sa/mean.h src/sa/mean.c",
        .recorded = MCSA_QUALIFIED,
        .check = constant_step_unsettled,
        .figure = "fig-2-2",
    },
    {
        .id = "constant-step-tracks",
        .summary = "A constant step follows a target that moves",
        .experiment = "Run Equation 2.9 on samples whose mean rises by 0.05 at every step.",
        .oracle = "The lag settles at the drift divided by the step, with the stationary variance.",
        .modules = "src/sa/mean.h src/sa/mean.c",
        .recorded = MCSA_HOLDS,
        .check = constant_step_tracks,
    },
};

const mcsa_claim_table ch02_thm_2_1_constant_steps =
    MCSA_CLAIMS("2.3", "Conditions of Theorem 2.1", claims);
