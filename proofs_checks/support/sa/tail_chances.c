#include "proofs_checks/support/sa/oracles.h"

#include <math.h>

envelope family_envelope(double distance, mcsa_steps steps)
{
    return (envelope){distance, LEAST_SLOPE, MOST_SLOPE, steps, .kick = steps};
}

double mean_square_bound(envelope known, uint64_t k)
{
    double bound = known.start * known.start;
    for (uint64_t j = 1; j < k; j++)
        bound = contraction(known, j) * bound + pow(exact_step(known.kick, j), 2);
    return bound;
}

/* The sum of kick[j]^2 over j >= k is below the integral from k - 1. */
static double kicks_to_come(mcsa_steps kick, uint64_t k)
{
    double excess = 2 * kick.power - 1, from = (double)k - 1 + kick.offset;
    return excess > 0 ? kick.scale * kick.scale * pow(from, -excess) / excess : INFINITY;
}

/* [ville-bound] */
/* Once no step can expand the error, |d[k]|^2 plus the kicks still to come is a non-negative
 * supermartingale. Ville's inequality bounds the chance that it ever reaches radius^2. */
double ville_bound(envelope known, mcsa_tube tube)
{
    uint64_t n = tube.first_k;
    if (contraction(known, n) > 1)
        return INFINITY;
    return (mean_square_bound(known, n) + kicks_to_come(known.kick, n)) / pow(tube.radius, 2);
}
/* [/ville-bound] */

double union_bound(double distance, mcsa_steps steps, mcsa_tube tube)
{
    normal_law law = estimate_law(distance, steps, tube.first_k);
    double sum = 0;
    for (uint64_t k = tube.first_k; k <= tube.last_k; k++) {
        sum += chance_outside(law, tube);
        double alpha = exact_step(steps, k);
        law.mean -= alpha * (law.mean - ROOT);
        law.variance = pow(1 - alpha, 2) * law.variance + alpha * alpha;
    }
    return sum;
}

/* A jump of 1 from inside the tube lands outside it, so only paths with no spike can stay. */
double spike_chance(mcsa_steps steps, mcsa_tube tube)
{
    double no_spike = 1;
    for (uint64_t k = tube.first_k; k < tube.last_k; k++)
        no_spike *= 1 - pow(exact_step(steps, k), 2);
    return 1 - no_spike;
}

/* In the zone only the noise moves the path, and Kolmogorov's inequality says how far. */
double stranded_chance(double distance, double variance, mcsa_tube tube)
{
    double room = fmin(distance - tube.radius, DEAD_ZONE_REACH - distance);
    return 1 - variance * (M_PI * M_PI / 6) / (room * room);
}

/* [lattice-recursion] */
double crossing_chance(mcsa_arena *arena, size_t steps, const double *wall)
{
    /* inside[h] is the chance of h plus signs so far, and no crossing. */
    double *inside = MCSA_NEW(arena, double, steps + 1), crossed = 0;
    if (!inside)
        return NAN;
    inside[0] = 1;
    for (size_t k = 1; k <= steps; k++)
        for (size_t h = k + 1; h-- > 0;) {
            inside[h] = (inside[h] + (h ? inside[h - 1] : 0)) / 2;
            if (fabs(2 * (double)h - (double)k) >= wall[k]) {
                crossed += inside[h];
                inside[h] = 0;
            }
        }
    return crossed;
}
/* [/lattice-recursion] */

static double chance_from(const curve *g, double d, uint64_t k, mcsa_steps steps, mcsa_tube tube)
{
    if (k >= tube.first_k && fabs(d) >= tube.radius)
        return 1;
    if (k == tube.last_k)
        return 0;
    double alpha = exact_step(steps, k), middle = d - alpha * curve_value(g, d);
    return (chance_from(g, middle - alpha, k + 1, steps, tube) +
            chance_from(g, middle + alpha, k + 1, steps, tube)) /
           2;
}

double enumerated_chance(const curve *g, double distance, mcsa_steps steps, mcsa_tube tube)
{
    return chance_from(g, distance, 1, steps, tube);
}
