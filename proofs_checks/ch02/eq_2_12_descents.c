/* Equation 2.12 and Table 2.3: the gradient of an expectation, and three ways to descend it. */
#include <math.h>

#include "proofs_checks/support/sa/experiments.h"

enum { BATCH = 8, LAST = 4 };
static const double MU = 1, START = 5, ALPHA = 0.1;
static const char *const LOSS = "(w - x)^2 / 2";
static const char *const PLANE_LOSS = "(w1 - x)^2 / 2 + 3*(w2 - x)^2 / 2";
static const double CURVATURE[] = {1, 3};

static reading after_batches(mcsa_check *check, const char *loss, size_t batch)
{
    mcsa_descent descent = {.start = &START,
                            .steps = mcsa_constant_steps(ALPHA),
                            .gradient = typed_gradient(check, loss),
                            .sample = mcsa_normal(MU, 1),
                            .batch = batch};
    return value_at(descending(check, descent), LAST);
}

/* A gradient averaged over n samples is w - mu plus normal noise of variance 1 / n. */
static normal_law law_with_batches(double step, double batch)
{
    normal_law law = error_law(START - MU, mcsa_constant_steps(step),
                               mcsa_constant_steps(step / sqrt(batch)), LAST);
    law.mean += MU;
    return law;
}

/* Each coordinate of the error shrinks by 1 - alpha times its curvature. */
static void judge_exact_descent(mcsa_check *check, size_t batch)
{
    const double start[] = {START, -START};
    mcsa_descent descent = {.dimension = 2,
                            .start = start,
                            .steps = mcsa_constant_steps(ALPHA),
                            .gradient = typed_gradient(check, PLANE_LOSS),
                            .sample = mcsa_law_of(MCSA_CONSTANT, MU, 0),
                            .batch = batch};
    double w[2], expected[2];
    mcsa_ensemble one_path = {mcsa_descent_process(&descent), mcsa_arm_source(check), 1};
    mcsa_must(check, mcsa_values_at(one_path, 1, (uint64_t[]){LAST}, w));
    for (size_t j = 0; j < 2; j++)
        expected[j] = MU + pow(1 - ALPHA * CURVATURE[j], LAST - 1) * (start[j] - MU);
    mcsa_expect_all(
        check,
        mcsa_format(mcsa_check_arena(check), "w after three steps, in batches of %zu", batch), 2, w,
        MCSA_EQUAL, expected, mcsa_rounding(LAST * (8 + BATCH), START));
}

static double plain_batch_step(const mcsa_paths *before, size_t j, size_t p)
{
    double w = before->w[j * before->count + p], gradient = 0;
    for (size_t b = 0; b < BATCH; b++)
        gradient += CURVATURE[j] * (w - before->sample[b * before->count + p]) / BATCH;
    return w - before->alpha * gradient;
}

static void three_descents(mcsa_check *check)
{
    mcsa_support(check, "stochastic", "one sample a step follows the exact path on average");
    test_law(check, after_batches(check, LOSS, 1), law_with_batches(ALPHA, 1));

    mcsa_support(check, "batch", "eight samples a step do too, with an eighth of the variance");
    test_law(check, after_batches(check, LOSS, BATCH), law_with_batches(ALPHA, BATCH));
    mcsa_descent in_the_plane = {.dimension = 2,
                                 .steps = mcsa_harmonic_steps(),
                                 .gradient = typed_gradient(check, PLANE_LOSS),
                                 .batch = BATCH};
    judge_any_step(check, mcsa_descent_process(&in_the_plane), plain_batch_step);

    mcsa_support(check, "exact", "with no noise in the gradient, that average is the path itself");
    judge_exact_descent(check, 1);
    judge_exact_descent(check, BATCH);

    mcsa_control(check, "batch-summed", "the eight gradients are added up, not averaged");
    reject_law(check, after_batches(check, "8 * (w - x)^2 / 2", BATCH),
               law_with_batches(ALPHA, BATCH), law_with_batches(BATCH * ALPHA, BATCH));
}

/* `slope` is the derivative of E f(w, X), in closed form, for X uniform on (0, 1) or normal. */
static void judge_interchange(mcsa_check *check, const char *f, gauss_rule law, const char *slope)
{
    mcsa_field gradient = typed_gradient(check, f), expected = typed_function(check, slope);
    mcsa_worst worst = {.relation = MCSA_EQUAL};
    for (int i = 1; i < 10; i++) {
        double w = i / 10.0, mean = 0, size = 1;
        for (size_t p = 0; p < GAUSS_POINTS; p++) {
            double value = scalar_at(gradient, w, law.point[p]);
            mean += law.weight[p] * value;
            size += fabs(value);
        }
        mcsa_worst_offer(&worst, mean, scalar_at(expected, w, 0), mcsa_rounding(16, size));
    }
    mcsa_expect_worst(check, mcsa_format(mcsa_check_arena(check), "mean gradient of %s", f), worst);
}

static void grad_interchange(mcsa_check *check)
{
    mcsa_support(check, "smooth",
                 "for smooth losses, the mean gradient is the gradient of the mean");
    judge_interchange(check, "(w - x)^4", uniform_rule(), "w^4 - (w - 1)^4");
    judge_interchange(check, "(w*x - 1)^4", normal_rule(), "12*w^3 + 12*w");
    judge_interchange(check, "exp(w*x)", (gauss_rule){{-1, 0, 2}, {0.5, 0.25, 0.25}},
                      "(exp(2*w) - exp(-w)) / 2");

    mcsa_control(check, "jump",
                 "a loss that jumps has gradient 0 almost everywhere, although its mean rises");
    judge_interchange(check, "x < w", uniform_rule(), "1");
}

static const mcsa_claim claims[] = {
    {
        .id = "three-descents",
        .summary = "Exact, batch and stochastic descent agree on average",
        .experiment = "Three steps down a quadratic, with exact gradients, batches of eight and "
                      "single samples.",
        .oracle = "The exact normal law of the iterate: one mean, and variances in the ratio "
                  "0 : 1/8 : 1.",
        .modules = "src/sa/descent.h src/sa/descent.c",
        .recorded = MCSA_HOLDS,
        .check = three_descents,
        .reconstructed = "Table 2.3 and Equation 2.13",
        .figure = "three-descents",
    },
    {
        .id = "grad-interchange",
        .summary = "For a dominated loss, gradient and mean commute",
        .experiment = "Gradients of three losses are averaged exactly, over a uniform, a normal "
                      "and a three-point law.",
        .oracle = "The derivative of each mean loss, in closed form.",
        .modules = "src/formula/derive.c",
        .recorded = MCSA_HOLDS,
        .check = grad_interchange,
    },
};

const mcsa_claim_table ch02_eq_2_12_descents = MCSA_CLAIMS("2.3", "Equation 2.12", claims);
