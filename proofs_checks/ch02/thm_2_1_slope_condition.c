/* Reading condition 1 of Theorem 2.1: what the floor and the cap on the slope of g each do. */
#include <math.h>

#include "proofs_checks/support/sa/experiments.h"
#include "stats/tails.h"

static const double *quiet_path(mcsa_check *check, curve g, double distance, size_t steps)
{
    return only_path(check, root_finding(check, g, no_noise, mcsa_harmonic_steps(), distance),
                     steps);
}

/* The middle of cell i, when the errors from -reach to reach are cut into so many cells. */
static double grid_point(uint64_t i, uint64_t cells, double reach)
{
    return reach * ((double)(2 * i + 1) / (double)cells - 1);
}

static void judge_one_root(mcsa_check *check, curve g)
{
    const double distance = 10;
    const size_t steps = 1000;
    mcsa_worst hidden = {.relation = MCSA_AT_MOST}, left = hidden;
    for (uint64_t i = 0, cells = mcsa_samples(check, 100); i < cells; i++) {
        double d = grid_point(i, cells, distance);
        mcsa_worst_offer(&hidden, fabs(d), fabs(curve_value(&g, d)) / LEAST_SLOPE,
                         mcsa_rounding(8, d));
    }
    mcsa_expect_worst(check, "distance from the root against |g|/c1", hidden);

    envelope known = family_envelope(distance, mcsa_harmonic_steps());
    known.kick.scale = 0;
    for (int side = -1; side <= 1; side += 2)
        mcsa_worst_offer(
            &left, fabs(quiet_path(check, g, side * distance, steps)[steps + 1] - ROOT),
            sqrt(mean_square_bound(known, steps + 1)), mcsa_rounding(4 * (double)steps, distance));
    mcsa_expect_worst(check, "distance left after 1000 steps from either side", left);
}

static void c1_unique_root(mcsa_check *check)
{
    for (const curve *g = curve_family; g < curve_family + CURVES; g++) {
        mcsa_support(
            check, g->name,
            mcsa_format(mcsa_check_arena(check), "g = %s is small only near d = 0", g->formula));
        judge_one_root(check, *g);
    }
    mcsa_control(check, "dead-zone", "a g that is flat for a while has a whole interval of roots");
    judge_one_root(check, dead_zone);

    mcsa_control(check, "exponential", "exp(d) - 1 rises, but with no floor: far left it is small");
    judge_one_root(check, exponential_curve);
}

/* A start so near the root that the noise often outweighs g. */
static const double NEARBY = 0.25;

MCSA_KERNEL static void moved_outward(const void *context, const mcsa_paths *paths, double *out)
{
    (void)context;
    for (size_t p = 0, count = paths->count; p < count; p++)
        out[p] = paths->w[p] > ROOT + NEARBY;
}

static mcsa_process one_update(mcsa_check *check, curve g, noise_model noise, double alpha)
{
    return root_finding(check, g, noise, mcsa_constant_steps(alpha), NEARBY);
}

static reading wrong_way(mcsa_process update)
{
    return quantity_at("that moved the wrong way", (mcsa_field){moved_outward, NULL}, update, 2);
}

static void update_points_to_root(mcsa_check *check)
{
    const chance_claim never = {MCSA_AT_MOST, .chance = 0};
    const double alpha = 0.1;
    const curve g = curve_family[WAVY];
    double value = curve_value(&g, NEARBY), outweighed = mcsa_normal_tails(value).at_least;
    mcsa_process noisy = one_update(check, g, noise_family[GAUSSIAN], alpha);

    mcsa_repair(check, "on-average", "the mean update is -alpha g(w), which points to the root");
    test_law(check, value_at(noisy, 2), (normal_law){ROOT + NEARBY - alpha * value, alpha * alpha});

    mcsa_support(check, "no-noise", "without noise, no update goes the wrong way");
    test_share(check, wrong_way(one_update(check, g, no_noise, alpha)), never);

    mcsa_support(check, "how-often", "with noise, one does whenever the noise outweighs g");
    test_share(check, wrong_way(noisy), (chance_claim){MCSA_EQUAL, .chance = outweighed});

    mcsa_without_condition(check, "every-update", "read as a promise about each noisy update");
    reject_share(check, wrong_way(noisy), never, outweighed);

    mcsa_control(check, "decreasing-g", "if g falls, every update goes the wrong way");
    reject_share(check, wrong_way(one_update(check, straight_line(-1), no_noise, alpha)), never, 1);
}

/* A step from error d lands at most (alpha c2 - 1) |d| beyond the root. */
static void judge_overshoot(mcsa_check *check, const curve *curves, size_t count, size_t steps)
{
    const double reach = 3;
    uint64_t starts = mcsa_samples(check, 20);
    mcsa_worst worst = {.relation = MCSA_AT_MOST};
    for (const curve *g = curves; g < curves + count; g++)
        for (uint64_t i = 0; i < starts; i++) {
            const double *w = quiet_path(check, *g, grid_point(i, starts, reach), steps);
            for (size_t k = 1; k <= steps; k++) {
                double d = w[k] - ROOT, beyond = -copysign(1, d) * (w[k + 1] - ROOT);
                mcsa_worst_offer(&worst, beyond, (MOST_SLOPE / (double)k - 1) * fabs(d),
                                 mcsa_rounding(16, ROOT + MOST_SLOPE * fabs(d)));
            }
        }
    mcsa_expect_worst(check, "how far past the root one step lands", worst);
}

static void c2_overshoot(mcsa_check *check)
{
    enum { STEEP = 21 };
    mcsa_support(check, "each-step",
                 "with slopes up to 3, no step overshoots by more than its cap");
    judge_overshoot(check, curve_family, CURVES, 50);

    mcsa_support(check, "compounding", "for g = 21 d the overshoots multiply up to C(20, 10)");
    const double *w = quiet_path(check, straight_line(STEEP), 1, STEEP - 1);
    mcsa_worst worst = {.relation = MCSA_EQUAL};
    double binomial = 1, peak = 0;
    for (int k = 1; k < STEEP; k++) {
        binomial = binomial * (STEEP - k) / k;
        mcsa_worst_offer(&worst, w[k + 1] - ROOT, k % 2 ? -binomial : binomial,
                         mcsa_rounding(8.0 * k * STEEP, binomial));
        peak = fmax(peak, fabs(w[k + 1] - ROOT));
    }
    mcsa_expect_worst(check, "the error against (-1)^k C(20, k)", worst);
    mcsa_note_number(check, "amplification", peak);

    mcsa_control(check, "cubic", "g = d^3 has no cap, and each overshoot dwarfs the last");
    judge_overshoot(check, &cubic_curve, 1, 3);
    mcsa_note_number(check, "cubic-after-4-steps", quiet_path(check, cubic_curve, 2, 4)[5] - ROOT);
}

static const mcsa_claim claims[] = {
    {
        .id = "c1-unique-root",
        .summary = "A floor under the slope leaves g just one root",
        .experiment = "Evaluate g on a grid of errors d = w - 1, and run Robbins-Monro without "
                      "noise from both sides of the root.",
        .oracle =
            "A slope of at least c1 gives |d| <= |g|/c1, and a bound on the error that is left.",
        .modules = "src/sa/robbins_monro.h",
        .recorded = MCSA_HOLDS,
        .check = c1_unique_root,
    },
    {
        .id = "update-points-to-root",
        .summary = "Every update points toward the root",
        .experiment = "Take one step from just above the root, many times, and count the steps "
                      "that go further up.",
        .oracle = "A step goes the wrong way exactly when the normal noise is below -g(w).",
        .modules = "src/sa/robbins_monro.h",
        .recorded = MCSA_QUALIFIED,
        .check = update_points_to_root,
    },
    {
        .id = "c2-overshoot",
        .summary = "A cap on the slope limits how far a step overshoots",
        .experiment = "Run Robbins-Monro with steps 1/k and no noise, and measure each overshoot.",
        .oracle = "A step from error d lands at most (alpha c2 - 1)|d| past the root. For a line "
                  "of whole-number slope, the errors are binomial coefficients.",
        .modules = "src/sa/robbins_monro.h",
        .recorded = MCSA_HOLDS,
        .check = c2_overshoot,
        .figure = "robbins-monro-hypotheses",
    },
};

const mcsa_claim_table ch02_thm_2_1_slope_condition =
    MCSA_CLAIMS("2.3", "Conditions of Theorem 2.1", claims);
