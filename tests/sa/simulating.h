/* What the tests of the recursions share. */
#ifndef TESTS_SA_SIMULATING_H
#define TESTS_SA_SIMULATING_H

#include "sa/process.h"
#include "tests/support/testing.h"

static inline mcsa_simulation *simulate(mcsa_arena *arena, mcsa_process process, size_t paths)
{
    mcsa_simulation *simulation = NULL;
    assert_ok(mcsa_simulation_open(arena, &process, test_source("paths"), 0, paths, &simulation));
    return simulation;
}

/* A field: *factor times w, coordinate by coordinate. */
static inline void multiple_of_w(const void *factor, const mcsa_paths *paths, double *out)
{
    for (size_t i = 0; i < paths->dimension * paths->count; i++)
        out[i] = *(const double *)factor * paths->w[i];
}

/* A field: the number of the step being taken. */
static inline void step_number(const void *context, const mcsa_paths *paths, double *out)
{
    (void)context;
    for (size_t i = 0; i < paths->dimension * paths->count; i++)
        out[i] = (double)paths->k;
}

#endif
