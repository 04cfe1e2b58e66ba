#include "sa/mean.h"

#include "stats/moments.h"

/* [batch-mean] */
double mcsa_batch_mean(size_t count, const double *x)
{
    return mcsa_sum(count, x) / (double)count;
}
/* [/batch-mean] */

double mcsa_mean_along(double w, mcsa_steps steps, uint64_t first_k, size_t count, const double *x,
                       double *path)
{
    double alpha[MCSA_BLOCK];
    for (size_t done = 0; done < count; done += MCSA_BLOCK) {
        size_t chunk = mcsa_min(MCSA_BLOCK, count - done);
        mcsa_fill_steps(steps, first_k + done, chunk, alpha);
        for (size_t i = 0; i < chunk; i++) {
            w = mcsa_mean_step(w, alpha[i], x[done + i]);
            if (path)
                path[done + i] = w;
        }
    }
    return w;
}

MCSA_KERNEL static void step_across(size_t count, double *restrict w, double alpha, const double *x)
{
    MCSA_UNROLLED
    for (size_t p = 0; p < count; p++)
        w[p] = mcsa_mean_step(w[p], alpha, x[p]);
}

static void step(const void *recursion, const mcsa_paths *paths)
{
    const mcsa_mean *mean = recursion;
    const double *x = mcsa_field_or(mean->x, paths, paths->work, paths->sample);
    step_across(paths->count, paths->w, paths->alpha, x);
}

/* Each step of a lone path waits for the one before, so w stays in a register. */
static void along(const void *recursion, mcsa_paths *path, mcsa_stretch stretch)
{
    const mcsa_mean *mean = recursion;
    double w = *path->w;
    for (size_t i = 0; i < stretch.count; i++, path->k++) {
        mcsa_load_step(path, stretch, i);
        w = mcsa_mean_step(w, path->alpha, *mcsa_field_or(mean->x, path, path->work, path->sample));
        *path->w = w;
    }
}

mcsa_process mcsa_mean_process(const mcsa_mean *mean)
{
    return (mcsa_process){.start = &mean->start,
                          .steps = mean->steps,
                          .sample = mean->sample,
                          .memory_rows = mean->memory_rows,
                          .work_rows = 1,
                          .step = step,
                          .recursion = mean,
                          .along = along};
}
