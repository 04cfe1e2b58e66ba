#include "proofs_checks/support/sa/processes.h"

MCSA_KERNEL static void biased_step(const void *recursion, const mcsa_paths *paths)
{
    const biased_process *biased = recursion;
    biased->unbiased.step(biased->unbiased.recursion, paths);
    double *w = paths->w, drift = paths->k >= biased->first_k ? paths->alpha * biased->bias : 0;
    for (size_t p = 0, count = paths->count; p < count; p++)
        w[p] += drift;
}

mcsa_process with_bias(const biased_process *biased)
{
    return with_update(biased->unbiased, biased_step, biased);
}

static void fill_floored(const void *context, uint64_t first_k, size_t count, double *alpha)
{
    const floored_steps *floored = context;
    mcsa_fill_steps(floored->rule, first_k, count, alpha);
    for (size_t i = 0; i < count; i++)
        alpha[i] = alpha[i] > floored->floor ? alpha[i] : floored->floor;
}

mcsa_steps with_floor(const floored_steps *floored)
{
    return (mcsa_steps){.fill = fill_floored, .context = floored};
}
