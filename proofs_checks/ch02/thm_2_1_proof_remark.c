/* The remark after the proof: what goes wrong where g is too flat or too steep. */
#include <math.h>

#include "proofs_checks/support/sa/experiments.h"

static const double DISTANCE = 2, NOISE_SIZE = 0.5;

static long_run from_nearby(mcsa_check *check, curve g)
{
    noise_model signs = independent_noise(mcsa_law_of(MCSA_SIGN, 0, NOISE_SIZE));
    long_run run = long_root_finding(check, g, signs, mcsa_harmonic_steps(), DEEP);
    run.process = root_finding(check, g, signs, mcsa_harmonic_steps(), DISTANCE);
    run.known.start = DISTANCE;
    return run;
}

static void slope_bounds_precise(mcsa_check *check)
{
    const mcsa_tube early = {3, 5, &ROOT, 30}; /* before a steep g can overflow */
    convergence claimed = claim_convergence(check, from_nearby(check, curve_family[WAVY]));
    chance_claim stays_near = settles(claimed.run.known, early);

    mcsa_support(check, "within-bounds", "a g that meets condition 1 neither jumps nor stalls");
    test_share(check, leaving(claimed.run.process, early), stays_near);
    test_convergence(check, &claimed);
    reject_nearest_limit(check, &claimed);

    /* Beyond |d| = 0.55, tanh outweighs this noise, so no path gets further out than its start.
     * Within that range the chords of tanh do have a floor. */
    mcsa_support(check, "tanh-settles", "tanh has no floor under its slope, and settles anyway");
    long_run saturating = from_nearby(check, tanh_curve);
    saturating.known.c1 = tanh(DISTANCE) / DISTANCE;
    saturating.known.c2 = 1;
    test_long_run(check, saturating);

    mcsa_control(check, "too-flat", "a g with a dead zone strands the paths that start in it");
    reject_convergence(check, &claimed, from_nearby(check, dead_zone).process, SHALLOW,
                       stranded_chance(DISTANCE, NOISE_SIZE * NOISE_SIZE,
                                       tube_around(&claimed, SHALLOW, SHALLOW)));

    mcsa_control(check, "too-steep", "g = d^3 throws paths from d = 2 further out at every step");
    reject_share(check, leaving(from_nearby(check, cubic_curve).process, early), stays_near, 1);
}

static const mcsa_claim claims[] = {
    {
        .id = "slope-bounds-precise",
        .summary = "The bounds on the slope keep g from stalling or jumping",
        .experiment = "Run Robbins-Monro on a function of d = w - 1 that meets condition 1 and on "
                      "three that break it, and count the paths that stray from the root.",
        .oracle = "A closing funnel; for tanh, from the slopes on the interval that its paths "
                  "cannot leave. Kolmogorov's inequality for paths stranded where g is flat.",
        .modules = "src/sa/robbins_monro.h src/sa/measure.c",
        .recorded = MCSA_HOLDS,
        .check = slope_bounds_precise,
        .figure = "robbins-monro-hypotheses",
    },
};

const mcsa_claim_table ch02_thm_2_1_proof_remark =
    MCSA_CLAIMS("2.3", "Proof of Theorem 2.1", claims);
