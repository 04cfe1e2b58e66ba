/* A gamma variate as a function of one uniform draw, so that its shape may vary from path to path.
 * The draw's bits seed a sequence for Marsaglia and Tsang's rejection method. */
#include "formula/graph.h"

static double next_uniform(uint64_t *seed)
{
    return mcsa_word_to_uniform(mcsa_splitmix(seed));
}

/* By Box and Muller's method. */
static double next_normal(uint64_t *seed)
{
    double radius = sqrt(-2 * mcsa_log(next_uniform(seed)));
    return radius * mcsa_apply(MCSA_COS, M_PI * next_uniform(seed));
}

/* A small shape gives variates that would underflow, hence the logarithm. */
double mcsa_log_gamma_variate(double shape, double uniform)
{
    uint64_t seed;
    memcpy(&seed, &uniform, sizeof seed);
    if (!(shape > 0 && isfinite(shape)))
        return NAN;
    /* Gamma(a) has the law of Gamma(a + 1) U^(1/a). */
    double shrinkage = shape < 1 ? mcsa_log(next_uniform(&seed)) / shape : 0;
    double d = (shape < 1 ? shape + 1 : shape) - 1.0 / 3, c = 1 / sqrt(9 * d);
    for (;;) {
        double z = next_normal(&seed), root = 1 + c * z, v = root * root * root;
        if (v > 0 && mcsa_log(next_uniform(&seed)) < z * z / 2 + d * (1 - v + mcsa_log(v)))
            return mcsa_log(d * v) + shrinkage;
    }
}
