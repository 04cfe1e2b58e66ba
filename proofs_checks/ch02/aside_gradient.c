/* The gradient, and minimising as the search for a root of it. */
#include <math.h>

#include "proofs_checks/support/sa/experiments.h"
#include "sa/robbins_monro.h"

enum { DIMENSION = 3, STEPS = 400 };

typedef struct {
    const char *formula;
    double (*value)(const double *w);
    double third_derivative; /* a bound on its size, along any one coordinate */
} objective;

static double bowl(const double *w)
{
    return w[0] * w[0] + 3 * w[0] * w[1] - 2 * w[2] * w[2] + 5 * w[1];
}

static double ripple(const double *w)
{
    return sin(w[0] + 2 * w[1]) + w[0] * w[2] * w[2] * w[2];
}

static const objective OBJECTIVES[] = {
    {"w1^2 + 3*w1*w2 - 2*w3^2 + 5*w2", bowl, 0},
    {"sin(w1 + 2*w2) + w1*w3^3", ripple, 8},
};

/* Entry j of the gradient is set against the partial derivative in coordinate j + `turn`. A central
 * difference errs by at most h^2 / 6 times the third derivative. */
static void judge_gradients(mcsa_check *check, size_t turn)
{
    const double h = 0x1p-14, largest_value = 11; /* on the cube from -1 to 1 */
    for (const objective *j = OBJECTIVES; j < OBJECTIVES + MCSA_COUNT(OBJECTIVES); j++) {
        mcsa_field field = typed_gradient(check, j->formula);
        mcsa_worst worst = {.relation = MCSA_EQUAL};
        for (int point = 1; point <= 50; point++) {
            double w[DIMENSION] = {sin(point), sin(2 * point), cos(3 * point)}, gradient[DIMENSION];
            evaluate_at(field, DIMENSION, w, 0, gradient);
            for (size_t i = 0; i < DIMENSION; i++) {
                double up[] = {w[0], w[1], w[2]}, down[] = {w[0], w[1], w[2]};
                up[(i + turn) % DIMENSION] += h;
                down[(i + turn) % DIMENSION] -= h;
                mcsa_worst_offer(&worst, gradient[i], (j->value(up) - j->value(down)) / (2 * h),
                                 h * h / 6 * j->third_derivative +
                                     mcsa_rounding(8, largest_value) / h);
            }
        }
        mcsa_expect_worst(
            check, mcsa_format(mcsa_check_arena(check), "an entry for %s", j->formula), worst);
    }
}

static void gradient_def(mcsa_check *check)
{
    mcsa_support(check, "two-functions", "entry j is the slope along coordinate j");
    judge_gradients(check, 0);

    mcsa_control(check, "permuted", "the entries are stacked in the wrong order");
    judge_gradients(check, 1);
}

/* Runs Equation 2.10 on g without noise. Every curvature here is between 1 and 4 on the way, so a
 * step of 1/4 shrinks the error by a quarter or more, and 400 steps leave only rounding. */
static void judge_minimum(mcsa_check *check, const char *formula, mcsa_field g, double start,
                          double least)
{
    mcsa_robbins_monro search = {.start = &start, .steps = mcsa_constant_steps(0.25), .g = g};
    double end = only_path(check, mcsa_robbins_monro_process(&search), STEPS)[STEPS + 1];
    mcsa_expect(check, mcsa_format(mcsa_check_arena(check), "%s at the root found", formula),
                scalar_at(typed_function(check, formula), end, 0), MCSA_EQUAL, least,
                mcsa_rounding(16, 1 + end * end));
}

static void optimisation_as_root(mcsa_check *check)
{
    static const char *const parabola = "(w - 2)^2 - 1", *const skewed = "exp(w) - 2*w";
    static const char *const double_well = "w^4/4 - w^2/2";
    mcsa_support(check, "convex",
                 "for a convex objective, the root of the gradient is the minimum");
    judge_minimum(check, parabola, typed_gradient(check, parabola), 2.5, -1);
    judge_minimum(check, skewed, typed_gradient(check, skewed), 0, 2 - 2 * log(2));

    mcsa_support(check, "double-well",
                 "with two wells each minimum is still a root, though so is the maximum at 0");
    judge_minimum(check, double_well, typed_gradient(check, double_well), 1.2, -0.25);

    mcsa_control(check, "any-root", "the converse: the root at 0 is taken for a minimum");
    judge_minimum(check, double_well, typed_gradient(check, double_well), 0, -0.25);

    mcsa_control(check, "root-of-j", "a root of the objective is sought, not of its gradient");
    judge_minimum(check, parabola, typed_function(check, parabola), 2.5, -1);
}

static const mcsa_claim claims[] = {
    {
        .id = "gradient-def",
        .summary = "The gradient stacks the partial derivatives",
        .experiment = "Two functions of three variables are differentiated at 50 points.",
        .oracle = "Central differences, which are exact for a quadratic and otherwise within "
                  "Taylor's bound.",
        .modules = "src/formula/derive.c",
        .recorded = MCSA_HOLDS,
        .check = gradient_def,
    },
    {
        .id = "optimisation-as-root",
        .summary = "Minimising is finding a root of the gradient",
        .experiment = "Robbins-Monro without noise on the gradients of three objectives.",
        .oracle = "The least value of each, in closed form.",
        .modules = "src/sa/robbins_monro.h src/formula/derive.c",
        .recorded = MCSA_HOLDS,
        .check = optimisation_as_root,
    },
};

const mcsa_claim_table ch02_aside_gradient = MCSA_CLAIMS("2.3", "Note on the gradient", claims);
