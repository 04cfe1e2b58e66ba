/* Figure 2.2: steps 1/k settle on the mean, and a constant step wanders about it. */
#include <math.h>

#include "base/elementary.h"
#include "proofs_checks/support/sa/experiments.h"

/* The figure's numbers: N(1, 1) samples, from 5, for 400 steps. */
static const double DISTANCE = 4, SMALL_STEP = 0.1, LARGE_STEP = 0.3;
enum { LAST_K = 401 };

/* With steps 1/k, k (w[k+1] - ROOT) is the sum S[k] of the samples' deviations. */
MCSA_KERNEL static void over_the_wall(const void *wall, const mcsa_paths *paths, double *over)
{
    uint64_t k = paths->k - 1;
    double radius = ((const double *)wall)[k] / (double)k;
    for (size_t p = 0, count = paths->count; p < count; p++)
        over[p] = fabs(paths->w[p] - ROOT) < radius ? 0 : 1;
}

static reading crossing(mcsa_check *check, mcsa_law deviation, const double *wall, uint64_t steps)
{
    return (reading){
        "outside the funnel", mean_estimation(check, deviation, mcsa_harmonic_steps(), DISTANCE),
        .window = {.first_k = 2, .last_k = steps + 1}, .quantity = {over_the_wall, wall}};
}

static void at_depth(mcsa_check *check)
{
    convergence claimed = claim_convergence(
        check, long_mean(check, noise_family[GAUSSIAN], mcsa_harmonic_steps(), DEEPEST));
    mcsa_support(check, "million-steps",
                 "the paths close in on the mean, with exactly the right law");
    test_on_every_lane(check, &claimed);
    judge_leaps(check, &claimed);
    reject_near_misses(check, &claimed, "mean");
    reject_nearest_limit(check, &claimed);
}

static void running_mean_settles(mcsa_check *check)
{
    enum { SHORT = LAST_K - 1, LONG = 10000 };
    const double rho = 10, delta = 0.05, pointwise_95 = 1.96;
    mcsa_arena *arena = mcsa_check_arena(check);

    /* Robbins's boundary: sub-Gaussian sums ever cross it with chance at most delta. */
    double *funnel = MCSA_ARRAY(check, double, LONG + 1);
    double *pointwise = MCSA_ARRAY(check, double, LAST_K);
    for (size_t k = 1; k <= LONG; k++)
        funnel[k] = sqrt(((double)k + rho) * mcsa_log(((double)k + rho) / (rho * delta * delta)));
    for (size_t k = 1; k <= SHORT; k++)
        pointwise[k] = pointwise_95 * sqrt((double)k);
    chance_claim exact = {MCSA_EQUAL, .chance = crossing_chance(arena, SHORT, funnel)};

    at_depth(check);

    mcsa_support(check, "normal-samples",
                 "at least 95% of paths never once leave a funnel that closes on the mean");
    test_share(check, crossing(check, mcsa_normal(0, 1), funnel, LONG),
               (chance_claim){MCSA_AT_MOST, .chance = delta});

    mcsa_support(check, "fair-signs", "with samples of 0 or 2, the share that leaves is exact");
    test_share(check, crossing(check, sign_noise.law, funnel, SHORT), exact);

    mcsa_control(check, "pointwise-interval",
                 "a 95% interval for each k on its own is left far more often by whole paths");
    reject_share(check, crossing(check, sign_noise.law, pointwise, SHORT), exact,
                 crossing_chance(arena, SHORT, pointwise));
}

static double band_width(double alpha)
{
    return sqrt(alpha / (2 - alpha));
}

static normal_law stationary_law(double alpha)
{
    return (normal_law){ROOT, pow(band_width(alpha), 2)};
}

/* From the mean itself, the variance falls short of its limit by a share (1 - alpha)^(2k), which
 * after 12/alpha steps is below 1e-10. */
static reading settled_in(mcsa_check *check, double alpha)
{
    return value_at(mean_estimation(check, mcsa_normal(0, 1), mcsa_constant_steps(alpha), 0),
                    (uint64_t)lround(12 / alpha) + 1);
}

/* The half-width is in units of the caption's formula. */
static reading outside_band(mcsa_check *check, double alpha, double half_width)
{
    reading last = settled_in(check, alpha);
    last.window.centre = &ROOT;
    last.window.radius = half_width * band_width(alpha);
    last.label = "outside the band";
    return last;
}

static void reject_band(mcsa_check *check, chance_claim claimed, double half_width)
{
    reading outside = outside_band(check, LARGE_STEP, half_width);
    reject_share(check, outside, claimed,
                 chance_outside(stationary_law(LARGE_STEP), outside.window));
}

static void stationary_band(mcsa_check *check)
{
    const chance_claim one_sd = {MCSA_EQUAL, .chance = erfc(M_SQRT1_2)},
                       stays_inside = {MCSA_AT_MOST, .chance = 0.05};

    mcsa_repair(check, "large-step", "at step 0.3 the band is one standard deviation each way");
    mcsa_note_number(check, "share-outside",
                     test_share(check, outside_band(check, LARGE_STEP, 1), one_sd));

    mcsa_repair(check, "small-step", "and so it is at step 0.1");
    test_share(check, outside_band(check, SMALL_STEP, 1), one_sd);

    mcsa_repair(check, "twice-the-band",
                "it takes twice the band to hold the path 95% of the time");
    test_share(check, outside_band(check, LARGE_STEP, 2), stays_inside);

    mcsa_without_condition(check, "stays-inside",
                           "read as a band that holds the path, even just 95% of the time");
    reject_band(check, stays_inside, 1);

    mcsa_control(check, "square-root-band", "sqrt(alpha) is too wide for one standard deviation");
    reject_band(check, one_sd, sqrt(LARGE_STEP) / band_width(LARGE_STEP));

    mcsa_control(check, "half-the-band", "the formula is the half-width, not the whole width");
    reject_band(check, one_sd, 0.5);
}

static void band_grows(mcsa_check *check)
{
    mcsa_support(check, "small-step", "step 0.1 wanders by the formula's 0.229");
    test_law(check, settled_in(check, SMALL_STEP), stationary_law(SMALL_STEP));

    mcsa_support(check, "large-step", "step 0.3 wanders further, by the formula's 0.420");
    test_law(check, settled_in(check, LARGE_STEP), stationary_law(LARGE_STEP));

    mcsa_control(check, "steps-swapped", "the small step does not fill the large step's band");
    reject_law(check, settled_in(check, SMALL_STEP), stationary_law(LARGE_STEP),
               stationary_law(SMALL_STEP));
}

static const mcsa_claim claims[] = {
    {
        .id = "running-mean-settles",
        .summary = "With steps 1/k the whole path settles on the mean",
        .experiment =
            "Follow the figure's running mean for up to a million steps, and count the paths that "
            "are ever outside a funnel whose width tends to 0. Do the same for three near misses.",
        .oracle = "The exact normal law and the funnel that it gives. Also Robbins's boundary, "
                  "which holds for all time at once, and for two-valued samples the exact chance "
                  "of crossing it.",
        .modules = "src/sa/mean.h src/sa/mean.c",
        .recorded = MCSA_HOLDS,
        .check = running_mean_settles,
        .figure = "fig-2-2",
    },
    {
        .id = "stationary-band",
        .summary = "A constant step keeps the path in the shaded band",
        .experiment = "Run many paths until they are stationary, and count those that are then "
                      "outside the band.",
        .oracle = "A normal value is more than one standard deviation from its mean with chance "
                  "0.3173.",
        .modules = "src/sa/mean.h src/sa/mean.c",
        .recorded = MCSA_QUALIFIED,
        .check = stationary_band,
        .figure = "fig-2-2",
    },
    {
        .id = "band-grows",
        .summary = "A larger constant step gives a wider band",
        .experiment = "Measure the spread of many stationary paths at steps 0.1 and 0.3.",
        .oracle = "The normal law with the caption's variance, alpha/(2 - alpha).",
        .modules = "src/sa/mean.h src/sa/mean.c",
        .recorded = MCSA_HOLDS,
        .check = band_grows,
        .figure = "fig-2-2",
    },
};

const mcsa_claim_table ch02_fig_2_2_step_rules = MCSA_CLAIMS("2.3", "Figure 2.2", claims);
