/* Mean estimation is Robbins-Monro for g(w) = w - E X, so Theorem 2.1 covers it. */
#include "formula/formula.h"
#include "proofs_checks/support/sa/experiments.h"
#include "sa/mean.h"
#include "sa/robbins_monro.h"

static const double DISTANCE = LONG_RUN_DISTANCE;

/* The noise is a formula in the sample x, whose mean is 1. */
static void judge_against_mean(mcsa_check *check, mcsa_steps rule, const char *eta)
{
    mcsa_process mean = mean_estimation(check, mcsa_normal(0, 1), rule, DISTANCE);
    noise_model from_samples = {"sample", .eta = typed_function(check, eta)};
    mcsa_process search = root_finding(check, straight_line(1), from_samples, rule, DISTANCE);
    search.sample = mean.sample;
    judge_same_paths(check, "the Robbins-Monro iterate against Equation 2.9", search, mean);
}

static double plain_mean_step(const mcsa_paths *before, size_t j, size_t p)
{
    (void)j;
    return before->w[p] - before->alpha * (before->w[p] - before->sample[p]);
}

/* Both take their noise from a field here, which the long runs cannot compare. */
static void judge_late_steps(mcsa_check *check)
{
    mcsa_mean mean = {.steps = mcsa_harmonic_steps(), .x = typed_function(check, "x")};
    mcsa_robbins_monro search = {.steps = mcsa_harmonic_steps(),
                                 .g = typed_function(check, "w - 1"),
                                 .eta = typed_function(check, "1 - x"),
                                 .g_at = mcsa_formula_at};
    judge_any_step(check, mcsa_mean_process(&mean), plain_mean_step);
    judge_any_step(check, mcsa_robbins_monro_process(&search), plain_mean_step);
}

static void mean_is_rm(mcsa_check *check)
{
    mcsa_support(check, "same-path", "the two paths agree for steps 1/k, (k+1)^-0.75 and 0.3");
    judge_against_mean(check, mcsa_harmonic_steps(), "1 - x");
    judge_against_mean(check, mcsa_power_steps(1, 1, 0.75), "1 - x");
    judge_against_mean(check, mcsa_constant_steps(0.3), "1 - x");

    mcsa_support(check, "any-step", "however late, both take the step that the text prints");
    judge_late_steps(check);

    mcsa_control(check, "noise-flipped", "eta = x - E X has the same law, but gives another path");
    judge_against_mean(check, mcsa_harmonic_steps(), "x - 1");
}

static void repeat_first_draw(const void *context, const mcsa_paths *paths, double *x)
{
    (void)context;
    if (paths->k == 1)
        memcpy(paths->memory, paths->sample, paths->count * sizeof *x);
    memcpy(x, paths->memory, paths->count * sizeof *x);
}

static void only_condition_2(mcsa_check *check)
{
    mcsa_steps harmonic = mcsa_harmonic_steps(), constant = mcsa_constant_steps(0.3);
    convergence claimed =
        claim_convergence(check, long_mean(check, noise_family[GAUSSIAN], harmonic, DEEP));
    mcsa_tube last = tube_around(&claimed, SHALLOW, SHALLOW);

    mcsa_support(check, "independent", "independent normal samples close in on their mean");
    test_convergence(check, &claimed);
    reject_nearest_limit(check, &claimed);

    mcsa_support(check, "any-law", "whatever their law, so long as its variance is finite");
    for (const noise_model *x = noise_family + BOUNDED; x < noise_family + HISTORY_DEPENDENT; x++)
        test_under_noise(check, long_mean(check, *x, harmonic, DEEP), x);

    mcsa_control(check, "one-draw-repeated",
                 "the samples must be independent, as the text says: one draw, used again and "
                 "again, has the right mean and a finite variance, and the error never shrinks");
    mcsa_process stuck =
        altered_mean_estimation(check, (mcsa_field){repeat_first_draw, NULL}, harmonic, DISTANCE);
    reject_convergence(check, &claimed, stuck, SHALLOW,
                       chance_outside((normal_law){ROOT, 1}, last));

    mcsa_control(check, "constant-step", "condition 2 does bite: a constant step breaks it");
    reject_convergence(check, &claimed,
                       mean_estimation(check, mcsa_normal(0, 1), constant, DISTANCE), SHALLOW,
                       chance_outside(estimate_law(DISTANCE, constant, SHALLOW), last));
}

static const mcsa_claim claims[] = {
    {
        .id = "mean-is-rm",
        .summary = "Mean estimation is Robbins-Monro for g = w - E X",
        .experiment = "Run Robbins-Monro on g = w - E X with the noise E X - x.",
        .oracle = "Equation 2.9 on the same samples, which has an update of its own.",
        .modules = "src/sa/robbins_monro.h src/sa/mean.h",
        .recorded = MCSA_HOLDS,
        .check = mean_is_rm,
    },
    {
        .id = "only-condition-2",
        .summary = "In mean estimation only the steps need care",
        .experiment = "Run Equation 2.9 with steps 1/k on independent samples of four laws, and on "
                      "one sample repeated.",
        .oracle =
            "The exact law for normal samples; for any law, a closing funnel for whole paths.",
        .modules = "src/sa/mean.h src/sa/mean.c",
        .recorded = MCSA_HOLDS,
        .check = only_condition_2,
    },
};

const mcsa_claim_table ch02_eq_2_9_as_root_finding = MCSA_CLAIMS("2.3", "Equation 2.9", claims);
