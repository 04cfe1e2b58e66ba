#include "sa/robbins_monro.h"

MCSA_KERNEL static void step_across(size_t count, double *restrict w, double alpha, const double *g,
                                    const double *eta)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        w[i] = mcsa_rm_step(w[i], alpha, g[i], eta[i]);
}

static void step(const void *recursion, const mcsa_paths *paths)
{
    const mcsa_robbins_monro *problem = recursion;
    size_t entries = paths->dimension * paths->count;
    double *g = paths->work;
    problem->g.evaluate(problem->g.context, paths, g);
    const double *eta = mcsa_field_or(problem->eta, paths, g + entries, paths->noise);
    if (entries == 1)
        *paths->w = mcsa_rm_step(*paths->w, paths->alpha, *g, *eta);
    else
        step_across(entries, paths->w, paths->alpha, g, eta);
}

mcsa_process mcsa_robbins_monro_process(const mcsa_robbins_monro *problem)
{
    return (mcsa_process){.dimension = problem->dimension,
                          .start = problem->start,
                          .steps = problem->steps,
                          .noise = problem->noise,
                          .sample = problem->sample,
                          .memory_rows = problem->memory_rows,
                          .work_rows = 2 * mcsa_max(1, problem->dimension),
                          .step = step,
                          .recursion = problem};
}
