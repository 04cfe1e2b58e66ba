/* The proof of Theorem 2.1, second half: its noise meets condition 2 of Theorem 2.2. */
#include <math.h>

#include "proofs_checks/support/sa/experiments.h"
#include "sa/robbins_monro.h"

static const double DISTANCE = LONG_RUN_DISTANCE;

/* Theorem 2.1's history holds only the iterates, and Theorem 2.2's holds the noise too. They say
 * the same if the noise can be read back from the iterates. */
static void judge_recovered_noise(mcsa_check *check, const curve *g, mcsa_process search)
{
    mcsa_worst worst = {.relation = MCSA_EQUAL};
    for (single_path path = some_paths(check, search, 100); next_path(&path);)
        for (size_t k = 1; k <= path.steps; k++) {
            double w = path.w[k], next = path.w[k + 1], value = curve_value(g, w - ROOT);
            mcsa_worst_offer(&worst, (w - next) * (double)k - value, path.noise[k],
                             mcsa_rounding(8, (fabs(w) + fabs(next)) * (double)k + fabs(value)));
        }
    mcsa_expect_worst(check, "the noise read back from the path against the noise drawn", worst);
}

/* Each step is the rule's step times a sample that the iterates do not reveal. */
static void hidden_step(const void *g, const mcsa_paths *paths)
{
    for (size_t p = 0; p < paths->count; p++)
        paths->w[p] = mcsa_rm_step(paths->w[p], paths->alpha * paths->sample[p],
                                   curve_value(g, paths->w[p] - ROOT), paths->noise[p]);
}

static void proof_history(mcsa_check *check)
{
    const curve *g = &curve_family[WAVY];
    mcsa_process search =
        root_finding(check, *g, noise_family[SKEWED], mcsa_harmonic_steps(), DISTANCE);

    mcsa_support(check, "known-steps", "with known steps, the iterates reveal all the past noise");
    judge_recovered_noise(check, g, search);

    mcsa_control(check, "hidden-steps", "with random steps that are not recorded, they do not");
    search.sample = mcsa_law_of(MCSA_UNIFORM, 1, 0.5);
    judge_recovered_noise(check, g, with_update(search, hidden_step, g));
}

enum { STEPS = 40 };

static reading last_iterate(mcsa_check *check, noise_model noise)
{
    return value_at(root_finding(check, straight_line(1), noise, mcsa_harmonic_steps(), DISTANCE),
                    STEPS + 1);
}

/* The error is minus the average noise. If eta[j] has variance j^growth, this is its law. */
static normal_law average_noise_law(double growth)
{
    double sum = 0;
    for (int j = 1; j <= STEPS; j++)
        sum += pow(j, growth);
    return (normal_law){ROOT, sum / STEPS / STEPS};
}

static void uniform_variance(mcsa_check *check)
{
    normal_law bounded = average_noise_law(0), growing = average_noise_law(1);

    mcsa_support(check, "variance-k",
                 "variance k is finite at every step, yet leaves a variance of 1/2");
    test_law(check, last_iterate(check, growing_noise), growing);

    mcsa_support(check, "variance-1", "a common bound leaves a variance of 1/k");
    test_law(check, last_iterate(check, noise_family[GAUSSIAN]), bounded);

    mcsa_support(check, "variance-root-k",
                 "slow growth is harmless: sqrt(k) leaves about 2/(3 sqrt(k))");
    test_law(check, last_iterate(check, slowly_growing_noise), average_noise_law(0.5));

    mcsa_control(check, "finite-is-enough", "variance k does not behave like a bounded variance");
    reject_law(check, last_iterate(check, growing_noise), bounded, growing);
}

MCSA_KERNEL static void negate(const void *context, const mcsa_paths *paths, double *eta)
{
    (void)context;
    for (size_t p = 0, count = paths->count; p < count; p++)
        eta[p] = -paths->noise[p];
}

MCSA_KERNEL static void sign_dropped(const void *context, const mcsa_paths *paths, double *eta)
{
    (void)context;
    for (size_t p = 0, count = paths->count; p < count; p++)
        eta[p] = fabs(paths->noise[p]);
}

static mcsa_process with_changed_noise(mcsa_check *check, mcsa_law law, mcsa_field change)
{
    mcsa_steps steps = mcsa_harmonic_steps();
    return fixed_step_error(check, (noise_model){"changed", law, change}, steps, steps, DISTANCE);
}

static convergence negated_settles(mcsa_check *check, noise_model noise)
{
    long_run run = long_error(check, straight_line(1), noise, mcsa_harmonic_steps(), DEEP);
    run.process = with_changed_noise(check, noise.law, (mcsa_field){negate, NULL});
    run.plain.gain = -run.plain.gain;
    return claim_convergence(check, run);
}

static void noise_sign_free(mcsa_check *check)
{
    convergence skewed = negated_settles(check, noise_family[SKEWED]);
    convergence signs = negated_settles(check, sign_noise);

    mcsa_support(check, "negated", "skewed noise turned upside down has another law, and settles");
    test_convergence(check, &skewed);

    mcsa_support(check, "negated-signs", "and so do fair signs");
    test_convergence(check, &signs);
    reject_nearest_limit(check, &signs);

    mcsa_control(check, "sign-dropped", "|eta| keeps the second moment but not the mean");
    reject_convergence(check, &signs,
                       with_changed_noise(check, sign_noise.law, (mcsa_field){sign_dropped, NULL}),
                       SHALLOW, 1);
}

static const mcsa_claim claims[] = {
    {
        .id = "proof-history",
        .summary = "The noise condition carries over to Dvoretzky's history",
        .experiment = "Record paths of Robbins-Monro, and work out each noise term from two "
                      "successive iterates.",
        .oracle = "The noise that was really drawn.",
        .modules = "src/sa/robbins_monro.h src/sa/process.c",
        .recorded = MCSA_HOLDS,
        .check = proof_history,
    },
    {
        .id = "uniform-variance",
        .summary = "A finite variance at each step would not be enough",
        .experiment = "Run Robbins-Monro on g = w - 1 with steps 1/k, and normal noise whose "
                      "variance is 1, sqrt(k) or k.",
        .oracle = "After k steps the error is normal, and its variance is the sum of the noise "
                  "variances over k^2.",
        .modules = "src/sa/robbins_monro.h src/sa/robbins_monro.c",
        .recorded = MCSA_HOLDS,
        .check = uniform_variance,
        .figure = "robbins-monro-hypotheses",
    },
    {
        .id = "noise-sign-free",
        .summary = "Negating the noise keeps its mean and its variance bound",
        .experiment = "Run Equation 2.11 on minus a skewed noise, as the proof does.",
        .oracle = "The same closing funnel as for the noise itself.",
        .modules = "src/sa/dvoretzky.h src/sa/dvoretzky.c",
        .recorded = MCSA_HOLDS,
        .check = noise_sign_free,
    },
};

const mcsa_claim_table ch02_thm_2_1_proof_noise =
    MCSA_CLAIMS("2.3", "Proof of Theorem 2.1", claims);
