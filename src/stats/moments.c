#include "stats/moments.h"

#include <math.h>

#include "base/kernel.h"

/* Lane j adds up every term whose index is j modulo MCSA_LANES. */
MCSA_INLINE double sum_in_lanes(size_t count, const double *x, double centre, bool squared)
{
    double lanes[MCSA_LANES] = {0}, total = 0;
    size_t i = 0;
    for (; i + MCSA_LANES <= count; i += MCSA_LANES)
#pragma omp simd
        for (size_t j = 0; j < MCSA_LANES; j++)
            lanes[j] += (x[i + j] - centre) * (squared ? x[i + j] - centre : 1);
    for (size_t j = 0; i + j < count; j++)
        lanes[j] += (x[i + j] - centre) * (squared ? x[i + j] - centre : 1);
    for (size_t j = 0; j < MCSA_LANES; j++)
        total += lanes[j];
    return total;
}

MCSA_KERNEL static double deviations(size_t count, const double *x, double centre)
{
    return sum_in_lanes(count, x, centre, false);
}

MCSA_KERNEL static double squared_deviations(size_t count, const double *x, double centre)
{
    return sum_in_lanes(count, x, centre, true);
}

double mcsa_sum(size_t count, const double *x)
{
    return deviations(count, x, 0);
}

/* Measuring from the first value gives a constant sample exactly no spread. */
mcsa_moments mcsa_moments_of(size_t count, const double *x)
{
    if (count == 0)
        return (mcsa_moments){0};
    double mean = x[0] + deviations(count, x, x[0]) / (double)count;
    return (mcsa_moments){count, mean, squared_deviations(count, x, mean)};
}

void mcsa_moments_merge(mcsa_moments *into, mcsa_moments more)
{
    if (into->count == 0 || more.count == 0) {
        *into = into->count ? *into : more;
        return;
    }
    double share = (double)more.count / (double)(into->count + more.count);
    double gap = more.mean - into->mean;
    into->squares += more.squares + gap * gap * (double)into->count * share;
    into->mean += gap * share;
    into->count += more.count;
}

double mcsa_variance(mcsa_moments sample)
{
    return sample.count > 1 ? sample.squares / (double)(sample.count - 1) : NAN;
}

double mcsa_standard_error(mcsa_moments sample)
{
    return sqrt(mcsa_variance(sample) / (double)sample.count);
}

double mcsa_mean_square_about(mcsa_moments sample, double centre)
{
    return sample.squares / (double)sample.count + (sample.mean - centre) * (sample.mean - centre);
}
