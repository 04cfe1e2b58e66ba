/* The note on dimension: does Theorem 2.1 carry over to R^m? */
#include <math.h>

#include "proofs_checks/support/sa/experiments.h"

static const double NEAR = 4, FAR = 55;

/* For noise of variance at most 1 in each coordinate. */
static envelope symmetric_envelope(size_t dimension, mcsa_steps steps, double distance)
{
    mcsa_steps kick = steps;
    kick.scale *= sqrt((double)dimension);
    return (envelope){distance, LEAST_FORM, MOST_FORM, steps, .kick = kick};
}

/* The averaged Jacobian takes v - u to g(v) - g(u), so its quadratic form needs no derivative. */
static void judge_quadratic_form(mcsa_check *check, mcsa_field field)
{
    mcsa_stream *stream = mcsa_stream_open(mcsa_check_arena(check), mcsa_arm_source(check), 0, 2);
    mcsa_must(check, mcsa_arena_status(mcsa_check_arena(check)));
    mcsa_worst least = {.relation = MCSA_AT_LEAST}, most = {.relation = MCSA_AT_MOST};
    for (uint64_t pairs = mcsa_samples(check, 20000); pairs > 0; pairs--) {
        double w[4], g[4]; /* two points in the plane: a row of x, then a row of y */
        double spread = pairs % 2 ? 1 : FAR;
        mcsa_draw(stream, mcsa_normal(0, spread), 2, w);
        field.evaluate(field.context, &(mcsa_paths){.count = 2, .dimension = 2, .w = w}, g);
        double dx = w[1] - w[0], dy = w[3] - w[2], apart = hypot(dx, dy);
        double form = (dx * (g[1] - g[0]) + dy * (g[3] - g[2])) / (apart * apart);
        double rounding = mcsa_rounding(16, (hypot(g[0], g[2]) + hypot(g[1], g[3])) / apart);
        mcsa_worst_offer(&least, form, LEAST_FORM, rounding);
        mcsa_worst_offer(&most, form, MOST_FORM, rounding);
    }
    mcsa_expect_worst(check, "least value of the quadratic form", least);
    mcsa_expect_worst(check, "greatest value of the quadratic form", most);
}

static void length(const void *context, const mcsa_paths *paths, double *out)
{
    (void)context;
    const double *x = paths->w, *y = x + paths->count;
    for (size_t p = 0; p < paths->count; p++)
        out[p] = sqrt(x[p] * x[p] + y[p] * y[p]);
}

static double spiral_distance(mcsa_check *check, mcsa_steps steps, uint64_t k)
{
    mcsa_process search = vector_root_finding(check, spiral_field, 2, no_noise, steps, FAR);
    return take_reading(check, quantity_at("|w|", (mcsa_field){length, NULL}, search, k), 1).mean;
}

/* The erratum's induction. While ln|w[k]| >= k + 3, step k multiplies |w| by at least
 * (k + 3)/k^0.6 > 3. That is more than e with room for noise of size 1, so it stays so. */
static void judge_induction(mcsa_check *check, mcsa_steps steps, uint64_t last_k)
{
    mcsa_worst worst = {.relation = MCSA_AT_LEAST};
    for (uint64_t k = 1; k <= last_k; k++)
        mcsa_worst_offer(&worst, log(spiral_distance(check, steps, k)), (double)k + 3, 0);
    mcsa_expect_worst(check, "without noise, ln|w[k]| against k + 3", worst);
    mcsa_note_number(check, "spiral-after-10-steps", spiral_distance(check, steps, 11));
    mcsa_note_number(check, "spiral-after-100-steps", spiral_distance(check, steps, 101));
}

static long_run to_the_origin(mcsa_process search, envelope known)
{
    return (long_run){search, .known = known, .tails = FINITE_VARIANCE, .depth = DEEP,
                      .paths = FEW_PATHS};
}

/* The spiral overflows after about 160 steps, so the window closes before that. */
static const mcsa_tube BEFORE_OVERFLOW = {20, 100, NULL, 55};

static void judge_settling_from_afar(mcsa_check *check, mcsa_field g, envelope known)
{
    mcsa_process search = vector_root_finding(check, g, 2, sign_noise, known.steps, FAR);
    test_share(check, leaving(search, BEFORE_OVERFLOW), settles(known, BEFORE_OVERFLOW));
    test_long_run(check, to_the_origin(search, known));
}

static void with_and_without_symmetry(mcsa_check *check)
{
    mcsa_steps steps = mcsa_power_steps(1, 0, 0.6);
    envelope known = symmetric_envelope(2, steps, FAR);

    mcsa_repair(check, "symmetric", "with a symmetric Jacobian, paths from (55, 0) settle");
    judge_settling_from_afar(check, bowl_field, known);
    judge_quadratic_form(check, bowl_field);

    mcsa_support(check, "spiral-meets-bound",
                 "a spiral field keeps its quadratic form in bounds, and grows as induction says");
    judge_quadratic_form(check, spiral_field);
    judge_induction(check, steps, BEFORE_OVERFLOW.last_k);

    mcsa_without_condition(check, "spiral", "so from the same start it flings paths away");
    mcsa_process spiralling = vector_root_finding(check, spiral_field, 2, sign_noise, steps, FAR);
    reject_share(check, leaving(spiralling, BEFORE_OVERFLOW), settles(known, BEFORE_OVERFLOW), 1);

    mcsa_repair(check, "lipschitz", "a field that turns, but only at a bounded rate, settles too");
    static const double turning[4] = {1, -1, 1, 1};
    known.c1 = 1;
    known.lipschitz = M_SQRT2;
    judge_settling_from_afar(check, matrix_field(turning), known);
}

/* The matrix {a, b, b, a} has the eigenvector (1, sign), with the eigenvalue a + sign b. Along it
 * the error is a scalar recursion. */
MCSA_KERNEL static void along_diagonal(const void *sign, const mcsa_paths *paths, double *out)
{
    const double *x = paths->w, *y = x + paths->count, side = *(const double *)sign;
    for (size_t p = 0, count = paths->count; p < count; p++)
        out[p] = (x[p] + side * y[p]) * M_SQRT1_2;
}

static normal_law diagonal_law(const double *matrix, double sign, mcsa_steps steps, uint64_t k)
{
    mcsa_steps pull = steps;
    pull.scale *= matrix[0] + sign * matrix[1];
    return error_law(NEAR * M_SQRT1_2, pull, steps, k);
}

static const double VALLEY[4] = {1, 0.5, 0.5, 1};

static double plain_valley_step(const mcsa_paths *before, size_t j, size_t p)
{
    size_t own = j * before->count + p, other = (1 - j) * before->count + p;
    return before->w[own] -
           before->alpha * (before->w[own] + before->w[other] / 2 + before->noise[own]);
}

static void rm_vector(mcsa_check *check)
{
    static const double saddle[4] = {0.5, 1, 1, 0.5};
    static const double signs[] = {1, -1};
    const size_t dimension = 4, k = 11;
    const noise_model normal = noise_family[GAUSSIAN];
    mcsa_steps steps = mcsa_power_steps(2, 2, 1);
    envelope known = symmetric_envelope(dimension, steps, NEAR);

    mcsa_support(check, "four-dimensions",
                 "the gradient of a convex function on R^4 settles, under five kinds of noise");
    for (const noise_model *eta = noise_family; eta < noise_family + NOISES; eta++) {
        long_run run = to_the_origin(
            vector_root_finding(check, bowl_field, dimension, *eta, steps, NEAR), known);
        run.depth = eta == &noise_family[GAUSSIAN] ? DEEP : DEEP / 10;
        test_under_noise(check, run, eta);
    }

    mcsa_support(check, "eigenvectors", "for a symmetric matrix, each direction has its exact law");
    mcsa_process linear = vector_root_finding(check, matrix_field(VALLEY), 2, normal, steps, NEAR);
    for (size_t i = 0; i < MCSA_COUNT(signs); i++)
        test_law(check,
                 quantity_at(i ? "the shallow direction" : "the steep direction",
                             (mcsa_field){along_diagonal, &signs[i]}, linear, k),
                 diagonal_law(VALLEY, signs[i], steps, k));
    judge_any_step(check, linear, plain_valley_step);

    mcsa_support(check, "distance", "for g = w in the plane, the distance has Rayleigh's law");
    static const double identity[4] = {1, 0, 0, 1};
    const mcsa_tube circle = {k, k, NULL, 0.4};
    linear =
        vector_root_finding(check, matrix_field(identity), 2, normal, mcsa_harmonic_steps(), NEAR);
    test_share(check, leaving(linear, circle),
               (chance_claim){MCSA_EQUAL,
                              .chance = exp(-(double)(k - 1) * circle.radius * circle.radius / 2)});
    test_law(check, value_at(linear, k), (normal_law){0, 1 / (double)(k - 1)});
    reject_shifted_law(check, value_at(linear, k), (normal_law){0, 1 / (double)(k - 1)}, 1);

    with_and_without_symmetry(check);

    mcsa_control(check, "saddle", "one negative eigenvalue is enough to push paths away");
    linear = vector_root_finding(check, matrix_field(saddle), 2, normal, steps, NEAR);
    convergence claimed = claim_convergence(check, to_the_origin(linear, known));
    reject_convergence(check, &claimed, linear, SHALLOW,
                       chance_outside(diagonal_law(saddle, -1, steps, SHALLOW),
                                      tube_around(&claimed, SHALLOW, SHALLOW)));
}

static const mcsa_claim claims[] = {
    {
        .id = "rm-vector",
        .summary = "Two substitutions carry Theorem 2.1 to vectors",
        .experiment = "Run Robbins-Monro in two and four dimensions, on fields whose Jacobian is "
                      "symmetric, turns at a bounded rate, or turns ever faster.",
        .oracle = "Ville's bound on the chance of straying in each decade, from the norm of one "
                  "step; for a matrix, the exact normal law along each eigenvector.",
        .modules = "src/sa/robbins_monro.h src/sa/robbins_monro.c src/sa/measure.c",
        .recorded = MCSA_QUALIFIED,
        .check = rm_vector,
    },
};

const mcsa_claim_table ch02_thm_2_1_vector_remark = MCSA_CLAIMS("2.3", "Note on dimension", claims);
