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

/* One row of a matrix, whose entries are `across` apart, and the rows of paths that it multiplies.
 */
typedef struct {
    const double *entries, *in;
    size_t across, count;
} product;

/* Sums a few of the terms in one pass over the paths, from term `first` on. */
MCSA_INLINE void add_terms(product of, size_t first, size_t terms, bool starts,
                           double *restrict out)
{
    for (size_t p = 0; p < of.count; p++) {
        double sum = starts ? 0 : out[p];
        for (size_t j = 0; j < terms; j++)
            sum += of.entries[(first + j) * of.across] * of.in[(first + j) * of.count + p];
        out[p] = sum;
    }
}

/* out = M in, for each path. Entry (i, j) of M is matrix[i * down + j * across]. */
MCSA_INLINE void multiply(const double *matrix, size_t down, size_t across, const mcsa_paths *paths,
                          const double *in, double *restrict out)
{
    size_t dimension = paths->dimension, opening = 1 + (dimension - 1) % 3;
    for (size_t i = 0; i < dimension; i++, out += paths->count) {
        product row = {matrix + i * down, in, across, paths->count};
        if (opening == 1)
            add_terms(row, 0, 1, true, out);
        else if (opening == 2)
            add_terms(row, 0, 2, true, out);
        else
            add_terms(row, 0, 3, true, out);
        for (size_t j = opening; j < dimension; j += 3)
            add_terms(row, j, 3, false, out);
    }
}

MCSA_INLINE const double *matrix_now(mcsa_change change, const mcsa_paths *paths)
{
    size_t stage = change.stages - 1;
    while (stage > 0 && paths->k < change.first_k[stage - 1])
        stage--;
    return change.matrices + stage * paths->dimension * paths->dimension;
}

MCSA_KERNEL static void step(const void *recursion, const mcsa_paths *paths)
{
    size_t entries = paths->dimension * paths->count;
    double *w = paths->w, *gradient = paths->work, alpha = paths->alpha;
    const mcsa_descent *descent = recursion;
    average_gradient(descent, paths, gradient, gradient + entries);
    if (descent->change.stages > 0) {
        const double *matrix = matrix_now(descent->change, paths);
        double *in_u = gradient + entries;
        multiply(matrix, paths->dimension, 1, paths, gradient, in_u);
        multiply(matrix, 1, paths->dimension, paths, in_u, gradient);
    }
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
