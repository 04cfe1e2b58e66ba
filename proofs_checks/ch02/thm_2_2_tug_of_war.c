/* Reading Theorem 2.2: the pull against the kicks, and why the steps must be allowed to be random.
 */
#include <math.h>

#include "proofs_checks/support/sa/experiments.h"

static const double START = LONG_RUN_DISTANCE;

static mcsa_process kicked(mcsa_check *check, mcsa_steps alpha, mcsa_steps beta)
{
    return fixed_step_error(check, noise_family[GAUSSIAN], alpha, beta, START);
}

static convergence pull_wins(mcsa_check *check, mcsa_steps alpha, mcsa_steps beta, uint64_t depth)
{
    long_run run = long_error(check, straight_line(1), noise_family[GAUSSIAN], alpha, depth);
    run.process = kicked(check, alpha, beta);
    run.known.kick = beta;
    return claim_convergence(check, run);
}

static void reject_steps(mcsa_check *check, const convergence *claimed, mcsa_steps alpha,
                         mcsa_steps beta)
{
    mcsa_tube last = tube_around(claimed, SHALLOW, SHALLOW);
    reject_convergence(check, claimed, kicked(check, alpha, beta), SHALLOW,
                       chance_outside(error_law(START, alpha, beta, SHALLOW), last));
}

static void tug_of_war(mcsa_check *check)
{
    const uint64_t k = 31;
    mcsa_steps harmonic = mcsa_harmonic_steps(), none = mcsa_constant_steps(0);
    convergence claimed = pull_wins(check, mcsa_power_steps(2, 1, 1), harmonic, DEEP);

    mcsa_support(check, "both-sums", "with alpha = 2/(k+1) and beta = 1/k, the pull wins");
    test_convergence(check, &claimed);

    mcsa_support(check, "kicks-alone",
                 "with no pull at all, the kicks add up to the sum of beta^2");
    test_law(check, value_at(kicked(check, none, harmonic), k),
             error_law(START, none, harmonic, k));

    mcsa_support(check, "steady-pull", "alpha = 1/2 has no finite square sum, and still wins");
    convergence steady = pull_wins(check, mcsa_constant_steps(0.5), harmonic, SHALLOW);
    test_convergence(check, &steady);

    mcsa_control(check, "lasting-kicks", "beta = 1 has no finite square sum, and the kicks win");
    reject_steps(check, &claimed, harmonic, mcsa_constant_steps(1));

    mcsa_control(check, "wild-pull", "what alpha's square sum rules out: 2.1 overshoots for ever");
    reject_steps(check, &claimed, mcsa_constant_steps(2.1), harmonic);
    reject_nearest_limit(check, &claimed);
}

/* For g = 2d + sin d the chord's slope is 2 + sin(d)/d, which is above 2 + sin 1 just when
 * |d| < 1. One step from the root, d is standard normal. */
static void steep_chord(const void *g, const mcsa_paths *paths, double *out)
{
    double threshold = curve_chord(&curve_family[WAVY], 1);
    curve_chords(g, paths->count, paths->w, out);
    for (size_t p = 0; p < paths->count; p++)
        out[p] = out[p] > threshold;
}

static reading large_second_step(mcsa_check *check, const curve *g)
{
    return quantity_at("with an effective step above 2.84 alpha", (mcsa_field){steep_chord, g},
                       proof_error(check, *g, noise_family[GAUSSIAN], mcsa_harmonic_steps(), 0), 2);
}

static void random_steps(mcsa_check *check)
{
    const curve *wavy = &curve_family[WAVY], line = straight_line(2);
    const chance_claim some_paths_only = {MCSA_EQUAL, .chance = erf(M_SQRT1_2)};

    mcsa_support(check, "varies",
                 "for a nonlinear g, the effective step differs from path to path");
    test_share(check, large_second_step(check, wavy), some_paths_only);

    mcsa_support(check, "still-settles", "with those random steps, Equation 2.11 still closes in");
    convergence claimed = claim_convergence(
        check, long_error(check, *wavy, noise_family[GAUSSIAN], mcsa_harmonic_steps(), DEEP));
    test_convergence(check, &claimed);
    reject_nearest_limit(check, &claimed);

    mcsa_control(check, "linear-g", "for a straight line, every path has the same effective step");
    reject_share(check, large_second_step(check, &line), some_paths_only, 0);
}

static const mcsa_claim claims[] = {
    {
        .id = "tug-of-war",
        .summary = "With both square sums finite, the pull beats the kicks",
        .experiment = "Run Equation 2.11 with both square sums finite, and then with each made "
                      "infinite in turn.",
        .oracle = "The exact normal law of the error, and a closing funnel for whole paths.",
        .modules = "src/sa/dvoretzky.h src/sa/dvoretzky.c",
        .recorded = MCSA_HOLDS,
        .check = tug_of_war,
    },
    {
        .id = "random-steps",
        .summary = "The steps may depend on the past, and in the proof do",
        .experiment = "Run Equation 2.11 with the proof's effective step, alpha g(d)/d, and see "
                      "whether that step is the same on every path.",
        .oracle = "For g = 2d + sin d, the second step is above 2.84 alpha exactly when a normal "
                  "draw is within 1 of zero. A closing funnel covers whole paths.",
        .modules = "src/sa/dvoretzky.h src/sa/dvoretzky.c",
        .recorded = MCSA_HOLDS,
        .check = random_steps,
    },
};

const mcsa_claim_table ch02_thm_2_2_tug_of_war = MCSA_CLAIMS("2.3", "Theorem 2.2", claims);
