/* Theorem 2.2: an error that is shrunk enough, and kicked little enough, tends to 0. */
#include <math.h>

#include "proofs_checks/support/sa/experiments.h"

static const double START = LONG_RUN_DISTANCE;

/* Steps that read the past: alpha and beta are 3/k and 1/k above 0, and 2/k and 1/2k below. */
MCSA_KERNEL static void alpha_from_past(const void *context, const mcsa_paths *paths, double *alpha)
{
    (void)context;
    const double above = 3 * paths->alpha, below = 2 * paths->alpha, *delta = paths->w;
    for (size_t p = 0, count = paths->count; p < count; p++)
        alpha[p] = delta[p] > 0 ? above : below;
}

MCSA_KERNEL static void beta_from_past(const void *context, const mcsa_paths *paths, double *beta)
{
    (void)context;
    const double above = paths->alpha, below = paths->alpha / 2, *delta = paths->w;
    for (size_t p = 0, count = paths->count; p < count; p++)
        beta[p] = delta[p] > 0 ? above : below;
}

static long_run reading_the_past(mcsa_check *check, noise_model noise, uint64_t depth)
{
    mcsa_steps harmonic = mcsa_harmonic_steps();
    long_run run = long_error(check, kinked_curve, noise, harmonic, depth);
    run.process =
        random_step_error(check, noise,
                          (mcsa_dvoretzky){START, harmonic, .alpha = {.evaluate = alpha_from_past},
                                           .beta = {.evaluate = beta_from_past}});
    run.plain.half_kick_below = true;
    return run;
}

static double plain_step(const mcsa_paths *before, size_t j, size_t p)
{
    (void)j;
    double delta = before->w[p], pull = delta > 0 ? 3 : 2, kick = delta > 0 ? 1 : 0.5;
    return delta + before->alpha * (kick * before->sample[p] - pull * delta);
}

static void with_predictable_steps(mcsa_check *check)
{
    mcsa_repair(check, "steps-from-the-past",
                "when the history fixes both steps, the error closes in, under six kinds of noise");
    convergence claimed = claim_convergence(check, reading_the_past(check, sign_noise, DEEPEST));
    test_on_every_lane(check, &claimed);
    judge_leaps(check, &claimed);
    for (const noise_model *eta = noise_family; eta < noise_family + NOISES; eta++)
        test_under_noise(check, reading_the_past(check, *eta, DEEP), eta);
    noise_model from_a_field = {"sample", .eta = typed_function(check, "x")};
    judge_any_step(check, reading_the_past(check, from_a_field, DEEP).process, plain_step);

    mcsa_repair(check, "nonlinear-pull", "so it does when the pull varies smoothly with the error");
    claimed =
        claim_convergence(check, long_error(check, curve_family[LOPSIDED], noise_family[GAUSSIAN],
                                            mcsa_harmonic_steps(), DEEPEST));
    test_convergence(check, &claimed);
    reject_near_misses(check, &claimed, "nonlinear-pull");
}

static mcsa_process coin_kicks(mcsa_check *check, bool peeks)
{
    return random_step_error(check, sign_noise,
                             (mcsa_dvoretzky){START, mcsa_harmonic_steps(),
                                              .beta = kick_on_heads(peeks),
                                              .sample = sign_noise.law});
}

static void with_and_without_peeking(mcsa_check *check)
{
    const bool peeking = true, blind = false;
    long_run run = long_error(check, straight_line(1), sign_noise, mcsa_harmonic_steps(), DEEP);
    convergence claimed = claim_convergence(check, with_process(run, coin_kicks(check, blind)));

    mcsa_repair(check, "independent-coin", "kicks chosen by a coin that ignores the noise cancel");
    test_convergence(check, &claimed);
    mcsa_note_number(check, "blind-limit",
                     take_reading(check, value_at(coin_kicks(check, blind), DEEP), 1).mean);

    /* The error is then the share of heads so far, and Hoeffding's inequality puts it near 1/2. */
    mcsa_counterexample(check, "step-sees-noise",
                        "kicking only when the noise is positive meets every printed hypothesis, "
                        "and the error tends to 1/2");
    double tosses = DEEP - 1, margin = 0.5 - tube_around(&claimed, DEEP, DEEP).radius;
    reject_convergence(check, &claimed, coin_kicks(check, peeking), DEEP,
                       1 - exp(-2 * tosses * margin * margin));
    mcsa_note_number(check, "peeking-limit",
                     take_reading(check, value_at(coin_kicks(check, peeking), DEEP), 1).mean);
}

static void reject_steps(mcsa_check *check, const convergence *claimed, mcsa_steps alpha,
                         mcsa_steps beta)
{
    reject_convergence(check, claimed,
                       fixed_step_error(check, noise_family[GAUSSIAN], alpha, beta, START), SHALLOW,
                       chance_outside(error_law(START, alpha, beta, SHALLOW),
                                      tube_around(claimed, SHALLOW, SHALLOW)));
}

/* Each control breaks one hypothesis and keeps the rest. */
static void drop_each_hypothesis(mcsa_check *check, const convergence *claimed)
{
    mcsa_steps harmonic = mcsa_harmonic_steps(), slow = mcsa_power_steps(1, 0, 0.5);

    mcsa_control(check, "weak-pull",
                 "alpha = 1/(k+1)^2 has a finite sum, and leaves half the start");
    reject_steps(check, claimed, mcsa_power_steps(1, 1, 2), harmonic);

    mcsa_control(check, "wild-pull", "alpha = 2.1 has no finite square sum, and overshoots");
    reject_steps(check, claimed, mcsa_constant_steps(2.1), harmonic);

    mcsa_control(check, "lasting-kicks", "beta = 1/sqrt(k) has no finite square sum");
    reject_steps(check, claimed, harmonic, slow);

    mcsa_control(check, "growing-noise", "noise with variance k has no common bound C");
    reject_convergence(check, claimed,
                       fixed_step_error(check, growing_noise, harmonic, harmonic, START), SHALLOW,
                       chance_outside(error_law(START, harmonic, slow, SHALLOW),
                                      tube_around(claimed, SHALLOW, SHALLOW)));

    mcsa_control(check, "mean-square-only",
                 "rare spikes with both steps 1/sqrt(k) converge in mean square, but not pathwise");
    reject_convergence(check, claimed, fixed_step_error(check, spike_noise, slow, slow, START),
                       SHALLOW, spike_chance(slow, tube_around(claimed, SHALLOW / 2, SHALLOW)));
}

static void with_fixed_steps(mcsa_check *check)
{
    const noise_model normal = noise_family[GAUSSIAN];
    mcsa_steps harmonic = mcsa_harmonic_steps();
    long_run run = long_error(check, straight_line(1), normal, harmonic, DEEPEST);
    run.process = random_step_error(check, normal, (mcsa_dvoretzky){START, .steps = harmonic});
    convergence claimed = claim_convergence(check, run);

    mcsa_support(check, "fixed-steps",
                 "with both steps 1/k, it closes in with exactly the right law");
    test_convergence(check, &claimed);
    reject_near_misses(check, &claimed, "fixed-steps");
    reject_nearest_limit(check, &claimed);
    drop_each_hypothesis(check, &claimed);

    mcsa_support(check, "exact-law", "alpha = 1/(k+1) and beta = k^-0.75 give the predicted law");
    const uint64_t k = 31;
    mcsa_steps alpha = mcsa_power_steps(1, 1, 1), beta = mcsa_power_steps(1, 0, 0.75);
    test_law(check, value_at(fixed_step_error(check, normal, alpha, beta, START), k),
             error_law(START, alpha, beta, k));
}

static void dvoretzky(mcsa_check *check)
{
    with_and_without_peeking(check);
    with_predictable_steps(check);
    with_fixed_steps(check);
}

static const mcsa_claim claims[] = {
    {
        .id = "dvoretzky",
        .summary = "A steady pull and fading kicks take the error to 0",
        .experiment =
            "Follow Equation 2.11 for up to a million steps, and count the paths that leave a "
            "closing funnel in each decade. The steps are fixed, or read the past, or peek at the "
            "noise. Then try three near misses, and drop each hypothesis in turn.",
        .oracle = "A funnel from the sub-Gaussian tail bound, or from Ville's inequality for "
                  "heavier noise. For fixed steps, the exact normal law.",
        .modules = "src/sa/dvoretzky.h src/sa/dvoretzky.c src/sa/measure.c",
        .recorded = MCSA_REFUTED,
        .check = dvoretzky,
        .figure = "dvoretzky-counterexample",
    },
};

const mcsa_claim_table ch02_thm_2_2_dvoretzky = MCSA_CLAIMS("2.3", "Theorem 2.2", claims);
