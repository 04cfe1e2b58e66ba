/* The proof of Theorem 2.1, first half: the error obeys Equation 2.11, with steps that inherit
 * condition 2. Each line of the argument is checked at every step of real paths. */
#include <math.h>

#include "proofs_checks/support/sa/experiments.h"
#include "sa/dvoretzky.h"

static double slope_excess(proof_step at, double t)
{
    return curve_slope(at.g, t * at.error) - at.effective / at.alpha;
}

/* Looks between the root (t = 0) and w[k] (t = 1) for a point where the tangent is parallel to the
 * chord: first for a flatter point and a steeper one, then between them. The two ends
 * supply those, unless the slope oscillates; then one period of it does. */
static double mean_value_point(proof_step at)
{
    double flat = 0, steep = 0;
    for (int distance = 1; distance <= 8; distance++) {
        double t = distance < 8 ? fmin(1, distance / fabs(at.error)) : 1;
        flat = slope_excess(at, t) < slope_excess(at, flat) ? t : flat;
        steep = slope_excess(at, t) > slope_excess(at, steep) ? t : steep;
    }
    for (int halvings = 0; halvings < 52; halvings++) {
        double middle = (flat + steep) / 2;
        *(slope_excess(at, middle) < 0 ? &flat : &steep) = middle;
    }
    return flat;
}

static void compare_tangent(mcsa_worst *worst, proof_step at, double t)
{
    mcsa_worst_offer(worst, curve_slope(at.g, t * at.error), at.effective / at.alpha,
                     mcsa_rounding(16, MOST_SLOPE + fabs(at.error)));
}

static void at_found_point(mcsa_worst *worst, proof_step at)
{
    compare_tangent(worst, at, mean_value_point(at));
}

static void at_midpoint(mcsa_worst *worst, proof_step at)
{
    compare_tangent(worst, at, 0.5);
}

static void proof_mean_value(mcsa_check *check)
{
    const char *label = "the slope at the point against the slope of the chord";
    const proof_paths over_a_corner = {&dead_zone, 1, 1.5 * DEAD_ZONE_REACH, 1};

    mcsa_support(check, "point-exists",
                 "at every step, some point in between has the chord's slope");
    expect_at_every_step(check, label, FAMILY_PATHS, MCSA_EQUAL, at_found_point);

    mcsa_control(check, "midpoint", "it is not simply the midpoint");
    expect_at_every_step(check, label, FAMILY_PATHS, MCSA_EQUAL, at_midpoint);

    mcsa_control(check, "corner", "if g has a corner, there may be no such point");
    expect_at_every_step(check, label, over_a_corner, MCSA_EQUAL, at_found_point);
}

static void compare_errors(mcsa_worst *worst, proof_step at, double effective, double noise)
{
    mcsa_worst_offer(worst, at.next_error,
                     mcsa_dvoretzky_step(at.error, effective, at.alpha, noise),
                     mcsa_rounding(16, ROOT + MOST_SLOPE * fabs(at.error) + fabs(at.eta)));
}

static void as_in_the_proof(mcsa_worst *worst, proof_step at)
{
    compare_errors(worst, at, at.effective, -at.eta);
}

static void with_slope_at_iterate(mcsa_worst *worst, proof_step at)
{
    compare_errors(worst, at, at.alpha * curve_slope(at.g, at.error), -at.eta);
}

static void with_noise_not_negated(mcsa_worst *worst, proof_step at)
{
    compare_errors(worst, at, at.effective, at.eta);
}

static void proof_error_recursion(mcsa_check *check)
{
    const char *label = "the next error against one step of Equation 2.11";

    mcsa_support(check, "identity", "each Robbins-Monro step is a step of Equation 2.11");
    expect_at_every_step(check, label, FAMILY_PATHS, MCSA_EQUAL, as_in_the_proof);

    mcsa_control(check, "slope-at-iterate",
                 "the slope at w[k] will not do for the slope in between");
    expect_at_every_step(check, label, FAMILY_PATHS, MCSA_EQUAL, with_slope_at_iterate);

    mcsa_control(check, "noise-not-negated", "the kick is -eta, not eta");
    expect_at_every_step(check, label, FAMILY_PATHS, MCSA_EQUAL, with_noise_not_negated);
}

static void step_floor(mcsa_worst *worst, proof_step at)
{
    mcsa_worst_offer(worst, at.effective, LEAST_SLOPE * at.alpha, mcsa_rounding(16, at.alpha));
}

static void step_cap(mcsa_worst *worst, proof_step at)
{
    mcsa_worst_offer(worst, at.effective, MOST_SLOPE * at.alpha, mcsa_rounding(16, at.alpha));
}

static void sum_floor(mcsa_worst *worst, proof_step at)
{
    mcsa_worst_offer(worst, at.sum, LEAST_SLOPE * log(at.k + 1), mcsa_rounding(16 + at.k, at.sum));
}

static void square_sum_cap(mcsa_worst *worst, proof_step at)
{
    double cap = MOST_SLOPE * MOST_SLOPE * M_PI * M_PI / 6;
    mcsa_worst_offer(worst, at.square_sum, cap, mcsa_rounding(32 + at.k, cap));
}

static void judge_sandwich(mcsa_check *check, proof_paths paths)
{
    expect_at_every_step(check, "effective step against c1 alpha", paths, MCSA_AT_LEAST,
                         step_floor);
    expect_at_every_step(check, "effective step against c2 alpha", paths, MCSA_AT_MOST, step_cap);
    expect_at_every_step(check, "their sum against c1 ln(k + 1)", paths, MCSA_AT_LEAST, sum_floor);
    expect_at_every_step(check, "their square sum against c2^2 pi^2/6", paths, MCSA_AT_MOST,
                         square_sum_cap);
}

static void proof_sandwich(mcsa_check *check)
{
    mcsa_support(check, "sandwich",
                 "the effective steps stay between the bounds, and so do their sums");
    judge_sandwich(check, FAMILY_PATHS);

    mcsa_control(check, "too-flat", "tanh falls through the floor, and its sum falls behind");
    judge_sandwich(check, (proof_paths){&tanh_curve, 1, 4, 100});

    mcsa_control(check, "too-steep", "d + d^3 breaks the cap, and its square sum explodes");
    judge_sandwich(check, (proof_paths){&steep_curve, 1, 2, 2});
}

static const mcsa_claim claims[] = {
    {
        .id = "proof-mean-value",
        .summary = "Some point between w and the root has the chord's slope",
        .experiment =
            "At every step of paths for three nonlinear g and four kinds of noise, search "
            "between the iterate and the root by bisection.",
        .oracle = "The derivative of g, in closed form, against g(w)/(w - w*).",
        .modules = "src/sa/robbins_monro.h",
        .recorded = MCSA_HOLDS,
        .check = proof_mean_value,
    },
    {
        .id = "proof-error-recursion",
        .summary = "The Robbins-Monro error obeys Equation 2.11",
        .experiment = "Record paths for three nonlinear g and four kinds of noise.",
        .oracle =
            "Dvoretzky's step, given the effective step alpha g(w)/(w - w*) and minus the noise.",
        .modules = "src/sa/robbins_monro.h src/sa/dvoretzky.h",
        .recorded = MCSA_HOLDS,
        .check = proof_error_recursion,
    },
    {
        .id = "proof-sandwich",
        .summary = "The effective steps are sandwiched, so the sums transfer",
        .experiment =
            "Work out the effective step, its sum and its square sum along recorded paths.",
        .oracle =
            "The bounds c1 = 1 and c2 = 3 on the slope, applied to the steps 1/k and their sums.",
        .modules = "src/sa/robbins_monro.h",
        .recorded = MCSA_HOLDS,
        .check = proof_sandwich,
    },
};

const mcsa_claim_table ch02_thm_2_1_proof_recursion =
    MCSA_CLAIMS("2.3", "Proof of Theorem 2.1", claims);
