#include "proofs_checks/support/sa/oracles.h"

#include <math.h>

/* The first is so small that one stray path in a full block is a rejection. */
static const double SUB_GAUSSIAN_CHANCE = 1e-12, FINITE_VARIANCE_CHANCE = 0.1;

enum { SEGMENTS_PER_DOUBLING = 32, LONGEST_SEGMENT = 1000 };

static uint64_t decade_end(uint64_t k)
{
    uint64_t end = 10;
    while (end <= k)
        end *= 10;
    return end;
}

static uint64_t segment_end(uint64_t k)
{
    uint64_t length = mcsa_min(mcsa_max(1, k / SEGMENTS_PER_DOUBLING), LONGEST_SEGMENT);
    return mcsa_min(k + length, decade_end(k));
}

static funnel cut_into_segments(mcsa_arena *arena, envelope known, double chance, uint64_t depth)
{
    funnel walls = {.known = known, .chance = chance};
    size_t count = 0;
    for (uint64_t k = 1; k < depth; k = segment_end(k))
        count++;
    walls.segments = MCSA_NEW(arena, segment, count);
    for (uint64_t k = 1; walls.segments && k < depth; k = segment_end(k))
        walls.segments[walls.count++] = (segment){k, segment_end(k), INFINITY, known.c1, known.c2};
    return walls;
}

/* [funnel] */
/* While a path has not left, E cosh(t d[k]) <= cosh(t m[k]) exp(t^2 v[k] / 2) for every t, where a
 * step shrinks m^2 and v by its contraction and adds kick^2 to v. So the path first leaves
 * m + z sqrt(v) at a given k with chance at most 2 exp(-z^2 / 2). */
typedef struct {
    double m_squared, v, radius;
} error_bound;

static error_bound bound_through(error_bound bound, envelope known, segment steps, double z)
{
    double largest_m_squared = 0, largest_v = 0;
    known.c1 = steps.c1;
    known.c2 = steps.c2;
    for (uint64_t k = steps.first_k; k < steps.last_k; k++) {
        double shrink = contraction(known, k), kick = exact_step(known.kick, k);
        bound.m_squared *= shrink;
        bound.v = shrink * bound.v + kick * kick;
        largest_m_squared =
            bound.m_squared > largest_m_squared ? bound.m_squared : largest_m_squared;
        largest_v = bound.v > largest_v ? bound.v : largest_v;
    }
    bound.radius = sqrt(largest_m_squared) + z * sqrt(largest_v);
    return bound;
}
/* [/funnel] */

static segment with_chords_within(segment steps, const curve *g, double reach)
{
    double below = curve_chord(g, -reach), at = curve_chord(g, 0), above = curve_chord(g, reach);
    steps.c1 = fmin(at, fmin(below, above));
    steps.c2 = fmax(at, fmax(below, above));
    return steps;
}

funnel sub_gaussian_funnel(mcsa_arena *arena, envelope known, const curve *g, uint64_t depth)
{
    funnel walls = cut_into_segments(arena, known, SUB_GAUSSIAN_CHANCE, depth);
    double z = sqrt(2 * log(2 * (double)depth / walls.chance)), reach = INFINITY;
    error_bound bound = {.m_squared = known.start * known.start};
    for (segment *steps = walls.segments; steps < walls.segments + walls.count; steps++) {
        segment local = g && reach <= 1 ? with_chords_within(*steps, g, reach) : *steps;
        error_bound next = bound_through(bound, known, local, z);
        if (next.radius <= reach)
            *steps = local;
        else /* the funnel widens, so those chords do not cover it */
            next = bound_through(bound, known, *steps, z);
        bound = next;
        if (steps->first_k >= FUNNEL_OPENS)
            reach = steps->radius = bound.radius;
    }
    return walls;
}

funnel finite_variance_funnel(mcsa_arena *arena, envelope known, uint64_t depth)
{
    funnel walls = cut_into_segments(arena, known, FINITE_VARIANCE_CHANCE, depth);
    double radius = INFINITY;
    uint64_t next_decade = FUNNEL_OPENS;
    for (segment *steps = walls.segments; steps < walls.segments + walls.count; steps++) {
        if (steps->first_k == next_decade) {
            mcsa_tube unit = {.first_k = next_decade + 1, .radius = 1};
            radius = sqrt(ville_bound(known, unit) / walls.chance);
            next_decade *= 10;
        }
        steps->radius = radius;
    }
    return walls;
}

double widest_radius(const funnel *walls, uint64_t first_k, uint64_t last_k)
{
    double widest = 0;
    for (const segment *steps = walls->segments; steps < walls->segments + walls->count; steps++)
        if (steps->first_k < last_k && steps->last_k >= first_k)
            widest = fmax(widest, steps->radius);
    return widest;
}

/* Inside the funnel the pull is that of the middle slope, give or take half the range of slopes
 * times the radius. So the error is a linear recursion's, give or take the sum of those. */
drift drift_through(const funnel *walls, uint64_t first_k)
{
    drift effect = {0};
    double radius = INFINITY;
    for (const segment *steps = walls->segments; steps < walls->segments + walls->count; steps++) {
        double middle = (steps->c1 + steps->c2) / 2, reach = fmax(radius, steps->radius);
        radius = steps->radius;
        if (isinf(reach)) {
            effect.room = radius; /* the comparison starts from anywhere in the mouth */
            continue;
        }
        for (uint64_t k = steps->first_k; k < steps->last_k; k++) {
            double alpha = exact_step(walls->known.steps, k), kept = 1 - alpha * middle;
            double kick = exact_step(walls->known.kick, k);
            effect.gain = kept * effect.gain + (k >= first_k ? alpha : 0);
            effect.room = fabs(kept) * effect.room + alpha * (steps->c2 - middle) * reach;
            effect.variance = kept * kept * effect.variance + kick * kick;
        }
    }
    effect.room += radius;
    return effect;
}

double chance_drifting_out(drift effect, double bias)
{
    double excess = fmax(0, fabs(bias) * effect.gain - effect.room);
    return -expm1(-excess * excess / (2 * effect.variance));
}

double bias_that_drifts_out(drift effect, double chance)
{
    return (effect.room + sqrt(-2 * effect.variance * log1p(-chance))) / effect.gain;
}

/* |x + normal noise| grows in law with |x|. So wherever a path is, its later error is at least
 * that of a path which starts there at 0 and always contracts as fast as it can. We restart that
 * comparison after each look, which makes the chances of passing the looks multiply. */
static double chance_at_looks(const funnel *walls, floored_steps rule, uint64_t steps_apart)
{
    double stays = 1, variance = 0;
    uint64_t last_look = 1;
    for (size_t i = 0; i < walls->count; i++) {
        segment steps = walls->segments[i];
        for (uint64_t k = steps.first_k; k < steps.last_k; k++) {
            double alpha = exact_step(rule.rule, k);
            alpha = alpha > rule.floor ? alpha : rule.floor;
            double kept = alpha * steps.c2 < 1 ? 1 - alpha * steps.c2 : 0;
            variance = kept * kept * variance + alpha * alpha;
        }
        if (steps.last_k - last_look >= steps_apart || i + 1 == walls->count) {
            stays *= erf(steps.radius / sqrt(2 * variance));
            variance = 0;
            last_look = steps.last_k;
        }
    }
    return 1 - stays;
}

/* A path forgets its past in about 1/floor steps. With no floor, there is one look, at the end. */
double chance_spreading_out(const funnel *walls, floored_steps steps)
{
    return chance_at_looks(walls, steps,
                           steps.floor > 0 ? (uint64_t)(1 / steps.floor) : UINT64_MAX);
}
