#include "sa/step_size.h"

#include <math.h>

#include "base/elementary.h"
#include "base/kernel.h"

/* Raises in place. The usual powers are exactly rounded, and far cheaper than pow. */
MCSA_KERNEL static void raise_to(double power, int count, double *x)
{
    double exponent[MCSA_BLOCK];
    if (power == 0 || power == 0.5 || power == 2) {
        for (int i = 0; i < count; i++)
            x[i] = power == 0 ? 1 : power == 2 ? x[i] * x[i] : sqrt(x[i]);
    } else if (power != 1) {
        for (int i = 0; i < MCSA_BLOCK; i++)
            exponent[i] = power;
        mcsa_pow_all((size_t)count, x, exponent, x);
    }
}

/* [power-steps] */
MCSA_KERNEL static void power_rule(mcsa_steps steps, double first_k, int count, double *alpha)
{
    for (int i = 0; i < count; i++)
        alpha[i] = (first_k + i) + steps.offset;
    raise_to(steps.power, count, alpha);
    for (int i = 0; i < count; i++)
        alpha[i] = steps.scale / alpha[i];
}
/* [/power-steps] */

void mcsa_fill_steps(mcsa_steps steps, uint64_t first_k, size_t count, double *alpha)
{
    for (size_t done = 0; done < count; done += MCSA_BLOCK) {
        size_t chunk = mcsa_min(MCSA_BLOCK, count - done);
        if (steps.fill)
            steps.fill(steps.context, first_k + done, chunk, alpha + done);
        else
            power_rule(steps, (double)(first_k + done), (int)chunk, alpha + done);
    }
}

double mcsa_step_at(mcsa_steps steps, uint64_t k)
{
    double alpha;
    mcsa_fill_steps(steps, k, 1, &alpha);
    return alpha;
}
