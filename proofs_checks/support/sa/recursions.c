#include "proofs_checks/support/sa/processes.h"

#include <math.h>

#include "sa/mean.h"
#include "sa/robbins_monro.h"

mcsa_process root_finding(mcsa_check *check, curve g, noise_model noise, mcsa_steps steps,
                          double distance)
{
    return vector_root_finding(check, curve_field(KEEP(check, g)), 1, noise, steps,
                               ROOT + distance);
}

mcsa_process vector_root_finding(mcsa_check *check, mcsa_field g, size_t dimension,
                                 noise_model noise, mcsa_steps steps, double distance)
{
    double *start = MCSA_ARRAY(check, double, dimension);
    start[0] = distance;
    mcsa_robbins_monro problem = {
        dimension, start, steps, g, noise.law, .eta = noise.eta, .memory_rows = dimension};
    return mcsa_robbins_monro_process(KEEP(check, problem));
}

mcsa_process mean_estimation(mcsa_check *check, mcsa_law deviation, mcsa_steps steps,
                             double distance)
{
    mcsa_mean mean = {ROOT + distance, steps, .sample = deviation};
    mean.sample.location += ROOT;
    return mcsa_mean_process(KEEP(check, mean));
}

mcsa_process altered_mean_estimation(mcsa_check *check, mcsa_field x, mcsa_steps steps,
                                     double distance)
{
    mcsa_mean mean = {ROOT + distance, steps, mcsa_normal(ROOT, 1), x, .memory_rows = 1};
    return mcsa_mean_process(KEEP(check, mean));
}

mcsa_process descending(mcsa_check *check, mcsa_descent descent)
{
    descent.start = KEEP(check, *descent.start);
    return mcsa_descent_process(KEEP(check, descent));
}

mcsa_process sgd_on(mcsa_check *check, const char *loss, mcsa_law sample, mcsa_steps steps,
                    double start)
{
    return descending(check, (mcsa_descent){.start = &start,
                                            .steps = steps,
                                            .gradient = typed_gradient(check, loss),
                                            .sample = sample});
}

MCSA_KERNEL static void follow_rule(const void *rule, const mcsa_paths *paths, double *out)
{
    double step = mcsa_step_at(*(const mcsa_steps *)rule, paths->k);
    for (size_t p = 0, count = paths->count; p < count; p++)
        out[p] = step;
}

mcsa_process fixed_step_error(mcsa_check *check, noise_model noise, mcsa_steps alpha,
                              mcsa_steps beta, double start)
{
    return random_step_error(
        check, noise, (mcsa_dvoretzky){start, alpha, .beta = {follow_rule, KEEP(check, beta)}});
}

mcsa_process random_step_error(mcsa_check *check, noise_model noise, mcsa_dvoretzky error)
{
    error.noise = noise.law;
    error.eta = noise.eta;
    error.memory_rows = mcsa_max(1, error.memory_rows);
    return mcsa_dvoretzky_process(KEEP(check, error));
}

MCSA_KERNEL static void effective_step(const void *g, const mcsa_paths *paths, double *alpha)
{
    double step = paths->alpha;
    curve_chords(g, paths->count, paths->w, alpha);
    for (size_t p = 0, count = paths->count; p < count; p++)
        alpha[p] *= step;
}

mcsa_process proof_error(mcsa_check *check, curve g, noise_model noise, mcsa_steps steps,
                         double start)
{
    return random_step_error(
        check, noise, (mcsa_dvoretzky){start, steps, .alpha = {effective_step, KEEP(check, g)}});
}

MCSA_KERNEL static void one_in_k(const void *context, const mcsa_paths *paths, double *out)
{
    (void)context;
    double chance = 1 / (double)paths->k;
    for (size_t p = 0, count = paths->count; p < count; p++)
        out[p] = fabs(paths->noise[p]) < chance;
}

mcsa_process rare_ones(mcsa_check *check)
{
    noise_model ones = {"rare", mcsa_law_of(MCSA_UNIFORM, 0, 1), {.evaluate = one_in_k}};
    return random_step_error(check, ones, (mcsa_dvoretzky){.steps = mcsa_constant_steps(1)});
}
