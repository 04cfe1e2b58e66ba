#include "proofs_checks/support/sa/oracles.h"

#include <math.h>

#include "stats/tails.h"

/* [moment-recursion] */
normal_law error_law(double start, mcsa_steps pull, mcsa_steps kick, uint64_t k)
{
    normal_law law = {start, 0};
    for (uint64_t j = 1; j < k; j++) {
        double kept = 1 - exact_step(pull, j), beta = exact_step(kick, j);
        law = (normal_law){kept * law.mean, kept * kept * law.variance + beta * beta};
    }
    return law;
}
/* [/moment-recursion] */

normal_law estimate_law(double distance, mcsa_steps steps, uint64_t k)
{
    normal_law error = error_law(distance, steps, steps, k);
    return (normal_law){ROOT + error.mean, error.variance};
}

double chance_outside(normal_law law, mcsa_tube tube)
{
    double bias = law.mean - (tube.centre ? *tube.centre : 0), sd = sqrt(law.variance);
    return mcsa_normal_tails((tube.radius - bias) / sd).at_least +
           mcsa_normal_tails((tube.radius + bias) / sd).at_least;
}
