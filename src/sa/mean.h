/* Mean estimation (Equations 2.8 and 2.9): move the estimate part of the way to each sample.
 *
 *     w[k+1] = w[k] - alpha[k] * (w[k] - x[k]),    k = 1, 2, ...
 *
 * With alpha[k] = 1/k, w[k+1] is the average of the first k samples, whatever w[1] was. */
#ifndef MCSA_SA_MEAN_H
#define MCSA_SA_MEAN_H

#include "sa/process.h"

MCSA_BEGIN_DECLS

/* [mean-step] */
/* As a weighted average, so that a step of 1 erases even a huge start in floating point. */
MCSA_INLINE double mcsa_mean_step(double w, double alpha, double x)
{
    return (1 - alpha) * w + alpha * x;
}
/* [/mean-step] */

double mcsa_batch_mean(size_t count, const double *x);

/* Runs from w = w[first_k] along the given samples and returns the last estimate. If `path` is
 * not NULL, path[i] receives the estimate after x[i]. */
double mcsa_mean_along(double w, mcsa_steps steps, uint64_t first_k, size_t count, const double *x,
                       double *path);

typedef struct {
    double start;
    mcsa_steps steps;
    mcsa_law sample;
    mcsa_field x; /* optional: makes x[k] from the draws, for samples that drift or repeat */
    size_t memory_rows;
} mcsa_mean;

mcsa_process mcsa_mean_process(const mcsa_mean *mean);

MCSA_END_DECLS

#endif
