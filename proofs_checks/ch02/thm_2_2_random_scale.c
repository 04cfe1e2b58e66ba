/* Condition 1 of Theorem 2.2, for random steps. Each path draws a size B once, and is kicked with
 * beta = B/k. Its square sum is finite on every path, and is bounded uniformly if B is. */
#include <math.h>

#include "proofs_checks/support/sa/experiments.h"

MCSA_KERNEL static void sized_kick(const void *rule, const mcsa_paths *paths, double *restrict beta)
{
    size_t count = paths->count;
    double *size = paths->memory, step = mcsa_step_at(*(const mcsa_steps *)rule, paths->k);
    for (size_t p = 0; paths->k == 1 && p < count; p++)
        size[p] = fabs(paths->sample[p]);
    for (size_t p = 0; p < count; p++)
        beta[p] = size[p] * step;
}

static mcsa_process sized_error(mcsa_check *check, mcsa_law size, mcsa_steps kick)
{
    return random_step_error(check, noise_family[GAUSSIAN],
                             (mcsa_dvoretzky){LONG_RUN_DISTANCE, mcsa_harmonic_steps(),
                                              .beta = {sized_kick, KEEP(check, kick)},
                                              .sample = size});
}

static void per_size(const void *context, const mcsa_paths *paths, double *out)
{
    (void)context;
    for (size_t p = 0; p < paths->count; p++)
        out[p] = paths->w[p] / paths->memory[p];
}

static void dvoretzky_uniform(mcsa_check *check)
{
    const uint64_t steps = 16;
    const double least_size = 0.5;
    const mcsa_law bounded = mcsa_law_of(MCSA_UNIFORM, (1 + least_size) / 2, (1 - least_size) / 2);
    mcsa_steps harmonic = mcsa_harmonic_steps();
    long_run run = long_error(check, straight_line(1), noise_family[GAUSSIAN], harmonic, DEEP);
    convergence claimed =
        claim_convergence(check, with_process(run, sized_error(check, bounded, harmonic)));

    mcsa_support(check, "bounded-size", "with B between 1/2 and 1, every path closes in on 0");
    test_convergence(check, &claimed);

    mcsa_support(check, "unbounded-size",
                 "no bound is needed: for a Cauchy B, each path's error still fades as B/sqrt(k)");
    mcsa_process unbounded = sized_error(check, mcsa_law_of(MCSA_CAUCHY, 0, 1), harmonic);
    test_law(check,
             quantity_at("the error over B", (mcsa_field){per_size, NULL}, unbounded, steps + 1),
             (normal_law){0, 1 / (double)steps});

    mcsa_control(check, "constant-kicks", "the sum must still be finite: beta = B does not fade");
    normal_law narrowest = error_law(0, harmonic, mcsa_constant_steps(least_size), SHALLOW);
    reject_convergence(check, &claimed, sized_error(check, bounded, mcsa_constant_steps(1)),
                       SHALLOW, chance_outside(narrowest, tube_around(&claimed, SHALLOW, SHALLOW)));
    reject_nearest_limit(check, &claimed);
}

static const mcsa_claim claims[] = {
    {
        .id = "dvoretzky-uniform",
        .summary = "Bounds on the sums that are uniform over paths are enough",
        .experiment = "Run Equation 2.11 with alpha = 1/k and beta = B/k, where each path draws "
                      "its own B, from a bounded law and from one with no bound.",
        .oracle = "A closing funnel for a bounded B. For any B, the error over B is exactly "
                  "normal, with variance 1/k.",
        .modules = "src/sa/dvoretzky.h src/sa/dvoretzky.c",
        .recorded = MCSA_HOLDS,
        .check = dvoretzky_uniform,
    },
};

const mcsa_claim_table ch02_thm_2_2_random_scale = MCSA_CLAIMS("2.3", "Theorem 2.2", claims);
