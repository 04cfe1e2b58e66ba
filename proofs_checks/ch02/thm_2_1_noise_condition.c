/* Reading condition 3 of Theorem 2.1: centred noise cancels, and a bias moves the limit. */
#include "proofs_checks/support/sa/experiments.h"

static const double DISTANCE = LONG_RUN_DISTANCE;

static void unbiased_noise(mcsa_check *check)
{
    const uint64_t k = 51;
    const double shift = -1;
    const curve g = curve_family[WAVY], line = straight_line(1);
    const noise_model normal = noise_family[GAUSSIAN];
    mcsa_steps harmonic = mcsa_harmonic_steps();
    convergence claimed =
        claim_convergence(check, long_root_finding(check, line, normal, harmonic, DEEP));

    mcsa_support(check, "centred", "centred noise with a bounded variance leaves no drift");
    test_convergence(check, &claimed);
    test_law(check, value_at(claimed.run.process, k), (normal_law){ROOT, 1 / (double)(k - 1)});

    /* This is centred noise on g + b, whose chords from its own root keep the same bounds. */
    mcsa_support(check, "moved-limit", "with bias b, a nonlinear g settles where g = -b instead");
    const double limit = ROOT + shift;
    noise_model biased = independent_noise(mcsa_normal(-curve_value(&g, shift), 1));
    test_long_run(check, (long_run){root_finding(check, g, biased, harmonic, DISTANCE), &limit,
                                    family_envelope(DISTANCE - shift, harmonic),
                                    .tails = SUB_GAUSSIAN, .depth = DEEP, .paths = FEW_PATHS});
    reject_nearest_limit(check, &claimed);

    mcsa_control(check, "merely-finite-variance",
                 "centred noise with variance k is finite at each step, and never cancels");
    normal_law shaken = {ROOT, 0.5 * SHALLOW / (SHALLOW - 1)};
    reject_convergence(check, &claimed,
                       root_finding(check, line, growing_noise, harmonic, DISTANCE), SHALLOW,
                       chance_outside(shaken, tube_around(&claimed, SHALLOW, SHALLOW)));
}

static const mcsa_claim claims[] = {
    {
        .id = "unbiased-noise",
        .summary = "Noise with mean zero cancels and leaves no drift",
        .experiment = "Run Robbins-Monro with steps 1/k and normal noise, with and without a bias.",
        .oracle = "For g = w - 1, the error is minus the average noise. For any g, a bias b is the "
                  "same as centred noise on g + b, so the funnel closes on that root.",
        .modules = "src/sa/robbins_monro.h",
        .recorded = MCSA_HOLDS,
        .check = unbiased_noise,
        .figure = "robbins-monro-hypotheses",
    },
};

const mcsa_claim_table ch02_thm_2_1_noise_condition =
    MCSA_CLAIMS("2.3", "Conditions of Theorem 2.1", claims);
