/* The recursions that the checks and figures run, and their ingredients. */
#ifndef PROOFS_CHECKS_SUPPORT_SA_PROCESSES_H
#define PROOFS_CHECKS_SUPPORT_SA_PROCESSES_H

#include "proofs_checks/support/judging.h"
#include "sa/descent.h"
#include "sa/dvoretzky.h"

/* curves.c: Functions g to run Robbins-Monro on. Each is written in terms of the error d = w -
 * ROOT:
 *
 *     g = linear * d + weight * bend(d)
 */

/* The root of every curve, and the mean of the samples in mean estimation. */
static const double ROOT = 1;

typedef struct {
    const char *name, *formula;
    double linear, weight;
    void (*bend)(size_t count, const double *d, double *out); /* optional */
    double (*bend_slope)(double d);
} curve;

/* Nonlinear curves that meet condition 1 of Theorem 2.1 with these c1 and c2. */
enum { WAVY, S_SHAPED, LOPSIDED, CURVES };
extern const curve curve_family[CURVES];
static const double LEAST_SLOPE = 1, MOST_SLOPE = 3;

/* Its chords have slope 2 below the root and 3 above, so they differ however near the root. */
extern const curve kinked_curve;

/* Curves that break condition 1. */
static const double DEAD_ZONE_REACH = 10;
extern const curve dead_zone;         /* 0 within that reach of the root, then slope 1 */
extern const curve tanh_curve;        /* no slope floor */
extern const curve steep_curve;       /* d + d^3: no slope cap */
extern const curve cubic_curve;       /* neither */
extern const curve exponential_curve; /* exp(d) - 1: neither */

curve straight_line(double slope);

/* The curve must outlive its field, which is for scalar w. */
mcsa_field curve_field(const curve *g);

double curve_value(const curve *g, double d);
void curve_values(const curve *g, size_t count, const double *d, double *out);
double curve_slope(const curve *g, double d);

/* g/d: the slope of the chord from the root, which turns a step into the effective step. */
double curve_chord(const curve *g, double d);
void curve_chords(const curve *g, size_t count, const double *d, double *chord);

/* noises.c: Kinds of noise eta[k], for Robbins-Monro and for Dvoretzky's process. */

/* `eta`, if present, makes the noise from draws of the law. It may use one row of memory for
 * each coordinate. */
typedef struct {
    const char *name;
    mcsa_law law;
    mcsa_field eta;
} noise_model;

/* Given the past, each has mean 0 and variance at most 1. Those before HISTORY_DEPENDENT are
 * independent draws with variance exactly 1. */
enum { GAUSSIAN, BOUNDED, SKEWED, HEAVY_TAILED, HISTORY_DEPENDENT, NOISES };
extern const noise_model noise_family[NOISES];

extern const noise_model no_noise;
extern const noise_model sign_noise; /* -1 or 1, evenly */

/* Plus or minus 1/alpha[k] with total chance alpha[k]^2, else 0. For steps of at most 1 it has
 * variance 1, yet each spike moves the path by exactly 1. */
extern const noise_model spike_noise;

/* Normal, with variance k and with variance sqrt(k). */
extern const noise_model growing_noise, slowly_growing_noise;

/* Dvoretzky's beta[k]: the rule's step if a coin is positive, else 0. The coin is the sample, or,
 * for a step that peeks, the very noise that beta[k] multiplies. */
mcsa_field kick_on_heads(bool peeks);

static inline noise_model independent_noise(mcsa_law law)
{
    return (noise_model){.name = "independent", .law = law};
}

/* vector_fields.c: Functions g on R^m with their root at the origin, to run vector Robbins-Monro
 * on. */

/* For the bowl and the spiral, v . (Jacobian v) / |v|^2 lies between these everywhere. */
static const double LEAST_FORM = 0.5, MOST_FORM = 1.5;

/* In any dimension: the gradient of a convex function that couples all the coordinates, so its
 * Jacobian is symmetric. */
extern const mcsa_field bowl_field;

/* In the plane: w + ln(1 + |w|^2)/2 times w turned by a right angle. The turn is invisible to the
 * quadratic form, and grows without bound. */
extern const mcsa_field spiral_field;

/* In the plane: a matrix, given by rows, times w. The matrix must outlive the field. */
mcsa_field matrix_field(const double matrix[4]);

/* gradients.c: Functions written as formulas in w (or w1, w2, ...) and a sample x, their
 * derivatives as the library takes them, and exact expectations over x. Results last until the
 * check ends. */

mcsa_field typed_function(mcsa_check *check, const char *formula);
mcsa_field typed_gradient(mcsa_check *check, const char *formula);

/* A field at one point, and the same for a scalar w. */
void evaluate_at(mcsa_field field, size_t dimension, const double *w, double x, double *out);
double scalar_at(mcsa_field field, double w, double x);

/* Three points whose weighted sum gives the exact expectation of any polynomial up to degree 5:
 * Gauss's rules for the uniform law on (0, 1), and for the standard normal law. */
enum { GAUSS_POINTS = 3 };
typedef struct {
    double point[GAUSS_POINTS], weight[GAUSS_POINTS];
} gauss_rule;

gauss_rule uniform_rule(void);
gauss_rule normal_rule(void);

/* recursions.c: The processes that the checks run, in one call each. They last until the check
 * ends. */

/* Robbins-Monro from w[1] = ROOT + distance. */
mcsa_process root_finding(mcsa_check *check, curve g, noise_model noise, mcsa_steps steps,
                          double distance);

/* Robbins-Monro in R^dimension, from `distance` along the first axis. */
mcsa_process vector_root_finding(mcsa_check *check, mcsa_field g, size_t dimension,
                                 noise_model noise, mcsa_steps steps, double distance);

/* Equation 2.9 from w[1] = ROOT + distance, on samples ROOT + a draw of `deviation`. */
mcsa_process mean_estimation(mcsa_check *check, mcsa_law deviation, mcsa_steps steps,
                             double distance);

/* The same, where a field with one row of memory makes the samples from N(ROOT, 1) draws. */
mcsa_process altered_mean_estimation(mcsa_check *check, mcsa_field x, mcsa_steps steps,
                                     double distance);

/* Any of Table 2.3's descents, in a scalar w. */
mcsa_process descending(mcsa_check *check, mcsa_descent descent);

/* Equation 2.13, on a loss that is written as a formula in w and x. */
mcsa_process sgd_on(mcsa_check *check, const char *loss, mcsa_law sample, mcsa_steps steps,
                    double start);

/* Equation 2.11 with steps alpha and beta that follow fixed rules. */
mcsa_process fixed_step_error(mcsa_check *check, noise_model noise, mcsa_steps alpha,
                              mcsa_steps beta, double start);

/* Equation 2.11 with whichever random steps `error` gives. */
mcsa_process random_step_error(mcsa_check *check, noise_model noise, mcsa_dvoretzky error);

/* Equation 2.11 as the proof of Theorem 2.1 has it: beta is the rule's step, and alpha is that
 * step times the slope of g's chord from the root. */
mcsa_process proof_error(mcsa_check *check, curve g, noise_model noise, mcsa_steps steps,
                         double start);

/* Independent values: w[k+1] is 1 with chance 1/k, else 0. Its mean square is 1/k, like the
 * running mean's, yet it returns to 1 for ever. */
mcsa_process rare_ones(mcsa_check *check);

/* near_misses.c: Small changes that rob any process of its limit, and that only a long run can see.
 */

/* The same draws and step sizes, under another update. */
static inline mcsa_process with_update(mcsa_process process,
                                       void (*step)(const void *, const mcsa_paths *),
                                       const void *recursion)
{
    process.step = step;
    process.recursion = recursion;
    process.along = NULL;
    return process;
}

/* From step `first_k` on, the first coordinate also moves by alpha[k] * bias. In every recursion
 * of the chapter, that is what noise with a mean of this size does. The limit moves to where
 * g = bias. */
typedef struct {
    mcsa_process unbiased;
    double bias;
    uint64_t first_k;
} biased_process;

/* The description must outlive the process. */
mcsa_process with_bias(const biased_process *biased);

/* The larger of the rule's step and the floor. */
typedef struct {
    mcsa_steps rule;
    double floor;
} floored_steps;

/* The description must outlive the steps. */
mcsa_steps with_floor(const floored_steps *floored);

/* The three near misses that each theorem's check rejects. The bias is for noise of sd 1. */
#define LATE_BIAS 0.05
#define STEP_FLOOR 1e-4
enum { LATE_BIAS_BEGINS = 20000 };
static const mcsa_steps SUMMABLE_STEPS = {.scale = 10, .offset = 3, .power = 2};

#endif
