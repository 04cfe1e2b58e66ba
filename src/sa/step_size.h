/* Step-size rules: the sequence alpha[1], alpha[2], ... of Equations 2.9, 2.10 and 2.13. */
#ifndef MCSA_SA_STEP_SIZE_H
#define MCSA_SA_STEP_SIZE_H

#include "base/api.h"

MCSA_BEGIN_DECLS

/* alpha[k] = scale / (k + offset)^power, unless `fill` gives some other sequence. */
typedef struct {
    double scale, offset, power;
    void (*fill)(const void *context, uint64_t first_k, size_t count, double *alpha);
    const void *context;
} mcsa_steps;

static inline mcsa_steps mcsa_power_steps(double scale, double offset, double power)
{
    mcsa_steps steps = {scale, offset, power, NULL, NULL};
    return steps;
}

static inline mcsa_steps mcsa_harmonic_steps(void)
{
    return mcsa_power_steps(1, 0, 1);
}

static inline mcsa_steps mcsa_constant_steps(double alpha)
{
    return mcsa_power_steps(alpha, 0, 0);
}

/* alpha[i] is the step for k = first_k + i. */
void mcsa_fill_steps(mcsa_steps steps, uint64_t first_k, size_t count, double *alpha);
double mcsa_step_at(mcsa_steps steps, uint64_t k);

MCSA_END_DECLS

#endif
