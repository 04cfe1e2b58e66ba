/* Example 2.1: mean estimation is SGD on the squared distance to a sample. */
#include "proofs_checks/support/sa/experiments.h"
#include "sa/mean.h"

static const double START = 5;
static const char *const SQUARED = "(w - x)^2 / 2", *const ABSOLUTE = "abs(w - x)";

static void judge_against_mean(mcsa_check *check, const char *label, const char *loss,
                               mcsa_law sample, mcsa_steps steps)
{
    mcsa_mean mean = {.start = START, .steps = steps, .sample = sample};
    judge_same_paths(check, label, sgd_on(check, loss, sample, steps, START),
                     mcsa_mean_process(&mean));
}

/* For X normal with variance 1, the mean loss is ((w - mu)^2 + 1) / 2. */
static void judge_objective(mcsa_check *check)
{
    mcsa_field loss = typed_function(check, SQUARED);
    gauss_rule rule = normal_rule();
    mcsa_worst worst = {.relation = MCSA_EQUAL};
    for (int distance = -4; distance <= 4; distance++) {
        double mean = 0, expected = (distance * distance + 1) / 2.0;
        for (size_t p = 0; p < GAUSS_POINTS; p++)
            mean += rule.weight[p] * scalar_at(loss, ROOT + distance, ROOT + rule.point[p]);
        mcsa_worst_offer(&worst, mean, expected, mcsa_rounding(32, expected));
    }
    mcsa_expect_worst(check, "the mean loss", worst);
}

static void mean_is_sgd(mcsa_check *check)
{
    const mcsa_law normal = mcsa_normal(ROOT, 1), skewed = mcsa_law_of(MCSA_EXPONENTIAL, 0, 1);
    const mcsa_steps harmonic = mcsa_harmonic_steps();
    mcsa_support(check, "same-path", "on the same samples, SGD takes the path of Equation 2.9");
    judge_against_mean(check, "an iterate, with steps 1/k", SQUARED, skewed, harmonic);
    judge_against_mean(check, "with steps of 0.3", SQUARED, normal, mcsa_constant_steps(0.3));

    mcsa_support(check, "least-at-the-mean", "the mean loss is a parabola about E X");
    judge_objective(check);

    mcsa_control(check, "absolute-loss", "the loss |w - x| heads for the median, not the mean");
    judge_against_mean(check, "an iterate, with steps 1/k", ABSOLUTE, skewed, harmonic);
    reading late =
        value_at(sgd_on(check, ABSOLUTE, skewed, mcsa_power_steps(2, 0, 1), START), 2000);
    mcsa_note_number(check, "absolute-loss-limit",
                     take_reading(check, late, mcsa_samples(check, 256)).mean);
}

static const mcsa_claim claims[] = {
    {
        .id = "mean-is-sgd",
        .summary = "Mean estimation is SGD on a squared loss",
        .experiment = "SGD on the loss (w - x)^2 / 2, with exponential and normal samples.",
        .oracle = "The incremental mean on the same samples, which has its own code; and the mean "
                  "loss in closed form.",
        .modules = "src/sa/descent.h src/sa/mean.h",
        .recorded = MCSA_HOLDS,
        .check = mean_is_sgd,
        .reconstructed = "Equations 2.9 and 2.13",
    },
};

const mcsa_claim_table ch02_ex_2_1_mean_is_sgd = MCSA_CLAIMS("2.3", "Example 2.1", claims);
