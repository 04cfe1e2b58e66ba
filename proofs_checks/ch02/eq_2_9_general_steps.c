/* Equation 2.9: the incremental mean with steps other than 1/k. */
#include "proofs_checks/support/sa/experiments.h"

static const double DISTANCE = LONG_RUN_DISTANCE;
enum { EARLY = 4, LATE = 101 };

static mcsa_process estimates(mcsa_check *check, mcsa_steps steps)
{
    return mean_estimation(check, mcsa_normal(0, 1), steps, DISTANCE);
}

static void general_step_mean(mcsa_check *check)
{
    mcsa_steps slow = mcsa_power_steps(1, 1, 0.75), doubled = mcsa_power_steps(2, 3, 1);
    normal_law law = estimate_law(DISTANCE, slow, LATE);

    mcsa_support(check, "power-steps", "steps (k+1)^-0.75 give the predicted law, late and early");
    test_law(check, value_at(estimates(check, slow), LATE), law);
    test_law(check, value_at(estimates(check, slow), EARLY), estimate_law(DISTANCE, slow, EARLY));

    mcsa_support(check, "whole-tail", "with steps 2/(k+3), whole paths close in on the mean");
    convergence claimed =
        claim_convergence(check, long_mean(check, noise_family[GAUSSIAN], doubled, DEEP));
    test_convergence(check, &claimed);
    reject_nearest_limit(check, &claimed);

    mcsa_control(check, "constant-step", "a constant step keeps a variance that does not shrink");
    mcsa_steps constant = mcsa_constant_steps(0.3);
    reject_law(check, value_at(estimates(check, constant), LATE), law,
               estimate_law(DISTANCE, constant, LATE));

    mcsa_control(check, "summable-steps", "steps 1/(k+1)^2 run out half way to the mean");
    mcsa_steps summable = mcsa_power_steps(1, 1, 2);
    reject_law(check, value_at(estimates(check, summable), LATE), law,
               estimate_law(DISTANCE, summable, LATE));
}

static const mcsa_claim claims[] = {
    {
        .id = "general-step-mean",
        .summary = "Steps other than 1/k also lead to the mean",
        .experiment = "Many paths of Equation 2.9 on N(1, 1) samples, starting from 5.",
        .oracle = "The exact normal law, from recursions for its bias and its variance; and a "
                  "closing funnel for whole paths.",
        .modules = "src/sa/mean.h src/sa/step_size.c",
        .recorded = MCSA_HOLDS,
        .check = general_step_mean,
        .reconstructed = "Equation 2.9",
    },
};

const mcsa_claim_table ch02_eq_2_9_general_steps = MCSA_CLAIMS("2.3", "Equation 2.9", claims);
