/* Equation 2.9: the incremental mean with steps other than 1/k. */
#include <math.h>

#include "check/exact.h"
#include "check/statistical.h"
#include "sa/mean.h"
#include "sa/measure.h"

static const double MU = 1, SIGMA = 1, START = 5;
enum { STEPS = 100 };

typedef struct {
    double mean, variance;
} normal_law;

/* With normal samples w[k] is exactly normal: its bias shrinks by 1 - alpha at each step. */
static normal_law law_after_steps(double power)
{
    double bias = START - MU, variance = 0;
    for (int k = 1; k <= STEPS; k++) {
        double alpha = pow(k + 1, -power);
        bias *= 1 - alpha;
        variance = (1 - alpha) * (1 - alpha) * variance + alpha * alpha * SIGMA * SIGMA;
    }
    return (normal_law){MU + bias, variance};
}

static mcsa_moments observe(mcsa_check *check, mcsa_steps steps, uint64_t paths)
{
    mcsa_mean mean = {.start = START, .steps = steps, .sample = mcsa_normal(MU, SIGMA)};
    mcsa_ensemble ensemble = {mcsa_mean_process(&mean), mcsa_arm_source(check), paths};
    mcsa_moments last;
    mcsa_must(check, mcsa_moments_at(ensemble, 1, (uint64_t[]){STEPS + 1}, &last));
    return last;
}

static void judge(mcsa_check *check, mcsa_moments last, normal_law law)
{
    mcsa_test_normal_mean(check, "mean of the last estimate", last, law.mean, law.variance);
    mcsa_test_normal_variance(check, "its variance", last, law.mean, law.variance);
}

static void general_step_mean(mcsa_check *check)
{
    const double power = 0.75, constant = 0.3;
    normal_law law = law_after_steps(power);

    mcsa_support(check, "power-steps", "steps (k+1)^-0.75 give the predicted normal law");
    uint64_t paths = mcsa_samples_for_mean(check, MCSA_FINE_MEAN);
    judge(check, observe(check, mcsa_power_steps(1, 1, power), paths), law);

    mcsa_control(check, "constant-step", "a constant step keeps a variance that does not shrink");
    double lasting = constant * SIGMA * SIGMA / (2 - constant);
    mcsa_departs(check, MCSA_VARIANCE, lasting / law.variance - 1);
    paths = mcsa_samples_for_variance(check, 0.5);
    judge(check, observe(check, mcsa_constant_steps(constant), paths), law);
}

static const mcsa_claim claims[] = {
    {
        .id = "general-step-mean",
        .summary = "Steps other than 1/k also lead to the mean",
        .experiment = "Many paths of Equation 2.9 on normal samples, stopped after 100 steps.",
        .oracle = "The exact normal law, from recursions for its bias and its variance.",
        .modules = "src/sa/mean.h src/sa/step_size.c",
        .recorded = MCSA_HOLDS,
        .check = general_step_mean,
        .reconstructed = "Equation 2.9",
    },
};

const mcsa_claim_table ch02_eq_2_9_general_steps =
    MCSA_CLAIM_TABLE("2.3", "Equation 2.9", 93, claims);
