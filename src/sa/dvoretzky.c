#include "sa/dvoretzky.h"

MCSA_KERNEL static void step(const void *recursion, const mcsa_paths *paths)
{
    const mcsa_dvoretzky *error = recursion;
    size_t count = paths->count;
    double *shared = paths->work, *delta = paths->w, shared_step = paths->alpha;
    for (size_t p = 0; p < count; p++)
        shared[p] = shared_step;
    const double *alpha = mcsa_field_or(error->alpha, paths, shared + count, shared);
    const double *beta = mcsa_field_or(error->beta, paths, shared + 2 * count, shared);
    const double *eta = mcsa_field_or(error->eta, paths, shared + 3 * count, paths->noise);
#pragma omp simd
    for (size_t p = 0; p < count; p++)
        delta[p] = mcsa_dvoretzky_step(delta[p], alpha[p], beta[p], eta[p]);
}

mcsa_process mcsa_dvoretzky_process(const mcsa_dvoretzky *error)
{
    return (mcsa_process){.start = &error->start,
                          .steps = error->steps,
                          .noise = error->noise,
                          .sample = error->sample,
                          .memory_rows = error->memory_rows,
                          .work_rows = 4,
                          .step = step,
                          .recursion = error};
}
