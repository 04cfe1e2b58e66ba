#include "proofs_checks/support/sa/processes.h"

#include <math.h>

#include "base/elementary.h"

/* Half the sum of three maps: the identity, and two whose Jacobians have eigenvalues in [0, 1]. */
MCSA_KERNEL static void bowl(const void *context, const mcsa_paths *paths, double *g)
{
    (void)context;
    _Alignas(64) double average[MCSA_BLOCK] = {0};
    size_t count = paths->count, dimension = paths->dimension;
    double share = 1 / (double)dimension;
    const double *w = paths->w;
    for (size_t j = 0; j < dimension; j++)
        for (size_t p = 0; p < count; p++)
            average[p] += share * w[j * count + p];
    for (size_t j = 0; j < dimension; j++, w += count, g += count)
        for (size_t p = 0; p < count; p++)
            g[p] = (w[p] + w[p] / (1 + fabs(w[p])) + average[p]) / 2;
}

/* [spiral] */
MCSA_KERNEL static void spiral(const void *context, const mcsa_paths *paths, double *g)
{
    (void)context;
    size_t count = paths->count;
    const double *x = paths->w, *y = x + count;
    for (size_t p = 0; p < count; p++)
        g[p] = x[p] * x[p] + y[p] * y[p];
    mcsa_apply_all(MCSA_LOG1P, count, g, g);
    for (size_t p = 0; p < count; p++) {
        double turn = g[p] / 2;
        g[p] = x[p] - turn * y[p];
        g[count + p] = y[p] + turn * x[p];
    }
}
/* [/spiral] */

MCSA_KERNEL static void multiply(const void *matrix, const mcsa_paths *paths, double *restrict g)
{
    size_t count = paths->count;
    const double *a = matrix, *x = paths->w, *y = x + count;
    for (size_t p = 0; p < count; p++) {
        g[p] = a[0] * x[p] + a[1] * y[p];
        g[count + p] = a[2] * x[p] + a[3] * y[p];
    }
}

const mcsa_field bowl_field = {.evaluate = bowl}, spiral_field = {.evaluate = spiral};

mcsa_field matrix_field(const double matrix[4])
{
    return (mcsa_field){multiply, matrix};
}
