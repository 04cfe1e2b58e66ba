/* Theorem 2.1: under three conditions, Robbins-Monro converges almost surely.
 *
 * The end of a path cannot tell that from convergence in mean square, so every test here asks
 * whether the path strays at any time in a window. */
#include <math.h>

#include "proofs_checks/support/sa/experiments.h"

static const double DISTANCE = LONG_RUN_DISTANCE;

/* With g = d, steps 1/k and fair signs, w[k+1] - ROOT is a sum of k signs over k. It takes values
 * 1/k apart, so shrinking the radius by a hair decides the ties and nothing else. */
static const mcsa_tube LATTICE_TAIL = {101, 1001, &ROOT, 0.2 - 1e-9};

static double lattice_chance(mcsa_check *check, double noise_size)
{
    size_t steps = LATTICE_TAIL.last_k - 1;
    double *wall = MCSA_ARRAY(check, double, steps + 1);
    for (size_t k = 1; k <= steps; k++)
        wall[k] =
            k + 1 < LATTICE_TAIL.first_k ? INFINITY : LATTICE_TAIL.radius * (double)k / noise_size;
    return crossing_chance(mcsa_check_arena(check), steps, wall);
}

static reading lattice_exits(mcsa_check *check, double noise_size)
{
    noise_model signs = independent_noise(mcsa_law_of(MCSA_SIGN, 0, noise_size));
    return leaving(root_finding(check, straight_line(1), signs, mcsa_harmonic_steps(), DISTANCE),
                   LATTICE_TAIL);
}

static void against_exact_chances(mcsa_check *check)
{
    const double louder = 1.2;
    chance_claim lattice = {MCSA_EQUAL, .chance = lattice_chance(check, 1)};

    mcsa_support(check, "exact-tail", "g = w - 1 with fair signs strays as often as it should");
    test_share(check, lattice_exits(check, 1), lattice);

    mcsa_control(check, "louder-noise", "the exact test notices noise that is a fifth too large");
    reject_share(check, lattice_exits(check, louder), lattice, lattice_chance(check, louder));

    mcsa_support(check, "every-path",
                 "three nonlinear g stray as they should in their first 12 steps");
    const mcsa_tube early = {8, 13, &ROOT, 0.27};
    mcsa_steps steps = mcsa_harmonic_steps();
    for (const curve *g = curve_family; g < curve_family + CURVES; g++) {
        reading exits = leaving(root_finding(check, *g, sign_noise, steps, DISTANCE), early);
        exits.label = mcsa_format(mcsa_check_arena(check), "astray for g = %s", g->formula);
        test_share(
            check, exits,
            (chance_claim){MCSA_EQUAL, .chance = enumerated_chance(g, DISTANCE, steps, early)});
    }
}

static convergence to_the_root(mcsa_check *check, curve g)
{
    return claim_convergence(
        check, long_root_finding(check, g, noise_family[GAUSSIAN], mcsa_harmonic_steps(), DEEPEST));
}

static void on_a_curve(mcsa_check *check, const curve *g)
{
    convergence claimed = to_the_root(check, *g);
    mcsa_support(check, g->name,
                 mcsa_format(mcsa_check_arena(check),
                             "g = %s, with d = w - 1, closes in under five kinds of noise",
                             g->formula));
    test_convergence(check, &claimed);
    for (const noise_model *eta = noise_family + BOUNDED; eta < noise_family + NOISES; eta++)
        test_under_noise(check, long_root_finding(check, *g, *eta, mcsa_harmonic_steps(), DEEP),
                         eta);
    reject_near_misses(check, &claimed, g->name);
}

/* Each control breaks one hypothesis and keeps the rest. */
static void drop_each_hypothesis(mcsa_check *check, const convergence *claimed)
{
    const curve line = straight_line(1);
    mcsa_steps harmonic = mcsa_harmonic_steps(), slow = mcsa_power_steps(1, 0, 0.5);
    mcsa_tube last = tube_around(claimed, SHALLOW, SHALLOW);

    mcsa_control(check, "mean-square-only",
                 "with steps 1/sqrt(k), whose squares have no finite sum, and rare spikes of "
                 "noise, the mean square error tends to 0 but every path jumps for ever");
    reject_convergence(check, claimed, root_finding(check, line, spike_noise, slow, DISTANCE),
                       SHALLOW, spike_chance(slow, tube_around(claimed, SHALLOW / 2, SHALLOW)));

    mcsa_control(check, "no-slope-floor", "where g is flat, nothing pulls the path in");
    reject_convergence(check, claimed,
                       root_finding(check, dead_zone, noise_family[GAUSSIAN], harmonic, DISTANCE),
                       SHALLOW, stranded_chance(DISTANCE, 1, last));

    mcsa_control(check, "growing-noise", "noise with variance k outruns the shrinking steps");
    normal_law shaken = {ROOT, error_law(DISTANCE, harmonic, slow, SHALLOW).variance};
    reject_convergence(check, claimed, root_finding(check, line, growing_noise, harmonic, DISTANCE),
                       SHALLOW, chance_outside(shaken, last));
}

/* A steep g overflows within ten steps, so it is watched before that. While d^2 >= 4k, a step with
 * noise of size 1 at least doubles |d|, which keeps it so. */
static void drop_the_slope_cap(mcsa_check *check)
{
    const mcsa_tube early = {3, 5, &ROOT, 30};
    mcsa_steps steps = mcsa_harmonic_steps();
    chance_claim stays_near = settles(family_envelope(DISTANCE, steps), early);

    mcsa_support(check, "slope-cap", "with slopes up to 3, the first overshoots are bounded");
    test_share(check,
               leaving(root_finding(check, curve_family[WAVY], sign_noise, steps, DISTANCE), early),
               stays_near);

    mcsa_control(check, "no-slope-cap", "g = d + d^3 overshoots further at every step");
    reject_share(check,
                 leaving(root_finding(check, steep_curve, sign_noise, steps, DISTANCE), early),
                 stays_near, 1);
}

static void rm_theorem(mcsa_check *check)
{
    convergence straight = to_the_root(check, straight_line(1));
    mcsa_support(check, "straight", "g = w - 1 closes in on the root, with exactly the right law");
    mcsa_note_number(check, "largest-late-error", test_on_every_lane(check, &straight));
    judge_leaps(check, &straight);
    reject_near_misses(check, &straight, "straight");
    reject_nearest_limit(check, &straight);

    for (const curve *g = curve_family; g < curve_family + CURVES; g++)
        on_a_curve(check, g);
    drop_each_hypothesis(check, &straight);
    drop_the_slope_cap(check);
    against_exact_chances(check);
}

static const mcsa_claim claims[] = {
    {
        .id = "rm-theorem",
        .summary = "Under three conditions, almost every path finds the root",
        .experiment =
            "Follow paths for a million steps, for four functions g, and count those that leave a "
            "closing funnel in each decade. Do the same for three near misses of each, and drop "
            "each hypothesis in turn. Four other kinds of noise are followed for 100,000 steps.",
        .oracle = "A funnel from the sub-Gaussian tail bound, or from Ville's inequality for "
                  "heavier noise. For a straight g, the exact normal law. For fair signs, the "
                  "exact chance of straying, on the lattice or by following every possible path.",
        .modules = "src/sa/robbins_monro.h src/sa/robbins_monro.c src/sa/measure.c",
        .recorded = MCSA_HOLDS,
        .check = rm_theorem,
        .reconstructed = "Equation 2.10",
        .figure = "largest-error",
    },
};

const mcsa_claim_table ch02_thm_2_1_robbins_monro = MCSA_CLAIMS("2.3", "Theorem 2.1", claims);
