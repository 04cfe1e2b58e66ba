/* Equation 2.13: stochastic gradient descent as a case of Robbins-Monro. */
#include <math.h>

#include "formula/formula.h"
#include "proofs_checks/support/sa/experiments.h"
#include "sa/robbins_monro.h"

static const double DISTANCE = LONG_RUN_DISTANCE;

/* A convex loss f, with g = E grad f and eta = grad f - g in closed form. */
typedef struct {
    const char *loss, *g, *eta;
    mcsa_law sample;
} problem;

enum { WAVY_BOWL, REGRESSION, SKEWED_MEAN, PROBLEMS };
static const problem FAMILY[PROBLEMS] = {
    {"(w - 1)^2 - cos(w - 1) + w*x", "2*(w - 1) + sin(w - 1)", "x", {MCSA_NORMAL, 0, 1, 0}},
    {"(w*x - 1)^2 / 2", "4*w/3 - 1", "(x^2 - 4/3)*w - (x - 1)", {MCSA_UNIFORM, 1, 1, 0}},
    {"(w - x)^2", "2*(w - 1)", "2*(1 - x)", {MCSA_EXPONENTIAL, 0, 1, 0}},
};

/* No curvature is above 4, so these steps magnify nothing. */
static void judge_against_robbins_monro(mcsa_check *check, problem p)
{
    const mcsa_steps steps = mcsa_power_steps(1, 3, 1);
    const double start = ROOT + DISTANCE;
    mcsa_robbins_monro search = {.start = &start,
                                 .steps = steps,
                                 .g = typed_function(check, p.g),
                                 .sample = p.sample,
                                 .eta = typed_function(check, p.eta),
                                 .g_at = mcsa_formula_at};
    judge_same_paths(check, mcsa_format(mcsa_check_arena(check), "an iterate for %s", p.loss),
                     sgd_on(check, p.loss, p.sample, steps, start),
                     mcsa_robbins_monro_process(&search));
}

/* A step of 1 from ROOT + d leaves w[2] = ROOT + d - g - eta. */
static reading first_step(mcsa_check *check, double bias)
{
    return value_at(sgd_on(check, FAMILY[WAVY_BOWL].loss, mcsa_normal(bias, 1),
                           mcsa_harmonic_steps(), ROOT + DISTANCE),
                    2);
}

static void sgd_is_rm(mcsa_check *check)
{
    mcsa_support(check, "same-path", "on the same samples, the two algorithms take the same path");
    for (size_t i = 0; i < PROBLEMS; i++)
        judge_against_robbins_monro(check, FAMILY[i]);

    mcsa_support(check, "centred-noise", "a step is the true gradient's, plus noise of mean 0");
    const normal_law centred = {ROOT + DISTANCE - (2 * DISTANCE + sin(DISTANCE)), 1};
    test_law(check, first_step(check, 0), centred);

    mcsa_control(check, "biased-sampler", "the samples come from a law that is shifted by 0.1");
    const double bias = 0.1;
    reject_law(check, first_step(check, bias), centred, (normal_law){centred.mean - bias, 1});

    mcsa_control(check, "noise-negated", "the noise is taken as g minus the sampled gradient");
    problem negated = FAMILY[WAVY_BOWL];
    negated.eta = "-x";
    judge_against_robbins_monro(check, negated);
}

/* The loss (w x - y)^2 / 2, where y = ROOT x + e, and x and e are standard normal. */
static void least_squares_gradient(const void *context, const mcsa_paths *paths, double *out)
{
    (void)context;
    const double *x = paths->sample, *e = paths->noise;
    for (size_t p = 0; p < paths->count; p++)
        out[p] = x[p] * (x[p] * (paths->w[p] - ROOT) - e[p]);
}

static const mcsa_field LEAST_SQUARES = {least_squares_gradient, NULL};

/* With d = w - ROOT, E[d'^2 | past] = (1 - 2a + 3a^2) d^2 + a^2. That is the bound for a slope of
 * 1 and a Lipschitz constant of sqrt 3. */
static long_run least_squares(mcsa_check *check)
{
    const double start = ROOT + DISTANCE;
    mcsa_steps steps = mcsa_power_steps(1, 2, 1);
    mcsa_process fitting = descending(check, (mcsa_descent){.start = &start,
                                                            .steps = steps,
                                                            .gradient = LEAST_SQUARES,
                                                            .sample = mcsa_normal(0, 1)});
    fitting.noise = mcsa_normal(0, 1);
    envelope known = {DISTANCE, 1, 1, steps, .kick = steps, .lipschitz = sqrt(3)};
    return (long_run){fitting,           &ROOT, known, .tails = FINITE_VARIANCE, .depth = DEEPEST,
                      .paths = FEW_PATHS};
}

/* Exact: the gradient is a polynomial of degree 2 in two standard normals. */
static double noise_variance(mcsa_field gradient, double distance)
{
    gauss_rule rule = normal_rule();
    double w = ROOT + distance, mean = 0, square = 0, value;
    for (size_t i = 0; i < GAUSS_POINTS; i++)
        for (size_t j = 0; j < GAUSS_POINTS; j++) {
            mcsa_paths at = {1, 1, 1, .w = &w, .noise = &rule.point[i], .sample = &rule.point[j]};
            gradient.evaluate(gradient.context, &at, &value);
            mean += rule.weight[i] * rule.weight[j] * value;
            square += rule.weight[i] * rule.weight[j] * value * value;
        }
    return square - mean * mean;
}

/* A variance that is quadratic in w is bounded only if it is constant. */
static void judge_bounded_noise(mcsa_check *check, mcsa_field gradient)
{
    const double far = 100;
    mcsa_expect(check, "the noise variance 100 from the root, against that at the root",
                noise_variance(gradient, far), MCSA_EQUAL, noise_variance(gradient, 0),
                mcsa_rounding(64, 9 * far * far));
}

static convergence to_the_minimum(mcsa_check *check, const char *loss, curve g)
{
    return claim_convergence(check, long_descent(check, loss, g, noise_family[GAUSSIAN],
                                                 mcsa_harmonic_steps(), DEEPEST));
}

static void sgd_conditions(mcsa_check *check)
{
    const char *wavy_loss = FAMILY[WAVY_BOWL].loss;
    convergence wavy = to_the_minimum(check, wavy_loss, curve_family[WAVY]);
    convergence parabola = to_the_minimum(check, "(w - 1)^2 / 2 + w*x", straight_line(1));

    mcsa_support(check, "all-conditions-met",
                 "with curvature from 1 to 3 and steady noise, it closes in on the minimum");
    test_convergence(check, &wavy);
    judge_bounded_noise(check, typed_gradient(check, wavy_loss));
    reject_near_misses(check, &wavy, "wavy");

    mcsa_support(check, "parabola", "on a parabola it does so with exactly the right law");
    test_on_every_lane(check, &parabola);
    judge_leaps(check, &parabola);
    reject_near_misses(check, &parabola, "parabola");
    reject_nearest_limit(check, &parabola);

    mcsa_without_condition(check, "least-squares",
                           "in least squares the noise grows with the error, against condition 3");
    judge_bounded_noise(check, LEAST_SQUARES);
    mcsa_note_number(check, "noise-variance-near", noise_variance(LEAST_SQUARES, 0));
    mcsa_note_number(check, "noise-variance-far", noise_variance(LEAST_SQUARES, 100));

    mcsa_repair(check, "growing-noise", "it settles all the same, by a bound that allows for this");
    test_long_run(check, least_squares(check));

    mcsa_control(check, "constant-step", "a constant step breaks condition 2, and never settles");
    mcsa_process restless = parabola.run.process;
    restless.steps = mcsa_constant_steps(0.5);
    reject_convergence(check, &parabola, restless, SHALLOW,
                       chance_outside(estimate_law(DISTANCE, restless.steps, SHALLOW),
                                      tube_around(&parabola, SHALLOW, SHALLOW)));
}

static const mcsa_claim claims[] = {
    {
        .id = "sgd-is-rm",
        .summary = "SGD is Robbins-Monro on the gradient",
        .experiment = "SGD on three losses, with normal, uniform and exponential samples.",
        .oracle = "Robbins-Monro on the true gradient and its noise, both in closed form; and the "
                  "exact normal law of one step.",
        .modules = "src/sa/descent.h src/sa/robbins_monro.h",
        .recorded = MCSA_HOLDS,
        .check = sgd_is_rm,
        .reconstructed = "Equations 2.10 and 2.13",
        .figure = "three-descents",
    },
    {
        .id = "sgd-conditions",
        .summary = "Theorem 2.1 explains why SGD converges",
        .experiment = "SGD is followed for a million steps on three losses, and on three near "
                      "misses of two of them. The variance of the gradient's noise is computed "
                      "near the root and far from it.",
        .oracle = "A closing funnel, from the sub-Gaussian tail bound or, for least squares, from "
                  "Ville's inequality. On a parabola, the exact normal law.",
        .modules = "src/sa/descent.h src/sa/descent.c",
        .recorded = MCSA_QUALIFIED,
        .check = sgd_conditions,
        .reconstructed = "Equation 2.13",
    },
};

const mcsa_claim_table ch02_eq_2_13_sgd = MCSA_CLAIMS("2.3", "Equation 2.13", claims);
