#include "sa/descent.h"

/* [batch-gradient] */
MCSA_INLINE void average_gradient(const mcsa_descent *descent, const mcsa_paths *paths,
                                  double *restrict average, double *restrict one)
{
    size_t entries = paths->dimension * paths->count;
    descent->gradient.evaluate(descent->gradient.context, paths, average);
    if (descent->batch <= 1)
        return;
    mcsa_paths next = *paths;
    for (size_t b = 1; b < descent->batch; b++) {
        next.sample += paths->count;
        descent->gradient.evaluate(descent->gradient.context, &next, one);
        for (size_t i = 0; i < entries; i++)
            average[i] += one[i];
    }
    for (size_t i = 0; i < entries; i++)
        average[i] /= (double)descent->batch;
}
/* [/batch-gradient] */

MCSA_KERNEL static void step(const void *recursion, const mcsa_paths *paths)
{
    size_t entries = paths->dimension * paths->count;
    double *w = paths->w, *gradient = paths->work, alpha = paths->alpha;
    average_gradient(recursion, paths, gradient, gradient + entries);
#pragma omp simd
    for (size_t i = 0; i < entries; i++)
        w[i] = mcsa_descent_step(w[i], alpha, gradient[i]);
}

mcsa_process mcsa_descent_process(const mcsa_descent *descent)
{
    return (mcsa_process){.dimension = descent->dimension,
                          .start = descent->start,
                          .steps = descent->steps,
                          .sample = descent->sample,
                          .batch = descent->batch,
                          .memory_rows = descent->memory_rows,
                          .work_rows = 2 * mcsa_max(1, descent->dimension),
                          .step = step,
                          .recursion = descent};
}
