#include "proofs_checks/support/sa/processes.h"

#include <math.h>

#include "base/elementary.h"

static void sine(size_t count, const double *d, double *out)
{
    mcsa_apply_all(MCSA_SIN, count, d, out);
}

static void saturating(size_t count, const double *d, double *out)
{
    mcsa_apply_all(MCSA_TANH, count, d, out);
}

static double saturating_slope(double d)
{
    return 1 - tanh(d) * tanh(d);
}

/* sqrt(1 + d^2) - 1, in a form that does not cancel near 0. */
MCSA_KERNEL static void hyperbola(size_t count, const double *d, double *out)
{
    for (size_t i = 0; i < count; i++)
        out[i] = d[i] * d[i] / (1 + sqrt(1 + d[i] * d[i]));
}

static double hyperbola_slope(double d)
{
    return d / sqrt(1 + d * d);
}

MCSA_KERNEL static void beyond_zone(size_t count, const double *d, double *out)
{
    for (size_t i = 0; i < count; i++)
        out[i] = fabs(d[i]) > DEAD_ZONE_REACH ? d[i] - copysign(DEAD_ZONE_REACH, d[i]) : 0;
}

static double beyond_zone_slope(double d)
{
    return fabs(d) > DEAD_ZONE_REACH;
}

MCSA_KERNEL static void cube(size_t count, const double *d, double *out)
{
    for (size_t i = 0; i < count; i++)
        out[i] = d[i] * d[i] * d[i];
}

static double cube_slope(double d)
{
    return 3 * d * d;
}

static void exponential(size_t count, const double *d, double *out)
{
    mcsa_apply_all(MCSA_EXPM1, count, d, out);
}

MCSA_KERNEL static void fold(size_t count, const double *d, double *out)
{
    for (size_t i = 0; i < count; i++)
        out[i] = fabs(d[i]);
}

static double fold_slope(double d)
{
    return copysign(1, d);
}

const curve curve_family[CURVES] = {
    [WAVY] = {"wavy", "2d + sin d", 2, 1, sine, cos},
    [S_SHAPED] = {"s-shaped", "d + 2 tanh d", 1, 2, saturating, saturating_slope},
    [LOPSIDED] = {"lopsided", "2d + sqrt(1 + d^2) - 1", 2, 1, hyperbola, hyperbola_slope},
};
const curve kinked_curve = {"kinked", "2.5d + |d|/2", 2.5, 0.5, fold, fold_slope};
const curve dead_zone = {"dead-zone", "0 near the root", 0, 1, beyond_zone, beyond_zone_slope};
const curve tanh_curve = {"tanh", "tanh d", 0, 1, saturating, saturating_slope};
const curve steep_curve = {"steep", "d + d^3", 1, 1, cube, cube_slope};
const curve cubic_curve = {"cubic", "d^3", 0, 1, cube, cube_slope};
const curve exponential_curve = {"exponential", "exp(d) - 1", 0, 1, exponential, exp};

curve straight_line(double slope)
{
    return (curve){.name = "straight", .formula = "a multiple of d", .linear = slope};
}

MCSA_INLINE void curve_at(const curve *g, size_t count, const double *d, double *restrict out)
{
    double linear = g->linear, weight = g->weight;
    if (!g->bend) {
        for (size_t i = 0; i < count; i++)
            out[i] = linear * d[i];
        return;
    }
    g->bend(count, d, out);
    for (size_t i = 0; i < count; i++)
        out[i] = linear * d[i] + weight * out[i];
}

MCSA_KERNEL static void evaluate(const void *g, const mcsa_paths *paths, double *out)
{
    _Alignas(64) double d[MCSA_BLOCK];
    size_t p = 0;
    do /* a block is never empty */
        d[p] = paths->w[p] - ROOT;
    while (++p < paths->count);
    curve_at(g, p, d, out);
}

mcsa_field curve_field(const curve *g)
{
    return (mcsa_field){evaluate, g};
}

MCSA_KERNEL static void values_across(const curve *g, size_t count, const double *d, double *out)
{
    curve_at(g, count, d, out);
}

void curve_values(const curve *g, size_t count, const double *d, double *out)
{
    values_across(g, count, d, out);
}

double curve_value(const curve *g, double d)
{
    double value;
    curve_at(g, 1, &d, &value);
    return value;
}

double curve_slope(const curve *g, double d)
{
    return g->linear + (g->bend ? g->weight * g->bend_slope(d) : 0);
}

MCSA_KERNEL static void chords(const curve *g, size_t count, const double *d, double *chord)
{
    double at_root = curve_slope(g, 0);
    curve_at(g, count, d, chord);
    for (size_t i = 0; i < count; i++) {
        double ratio = chord[i] / d[i];
        chord[i] = d[i] == 0 ? at_root : ratio;
    }
}

void curve_chords(const curve *g, size_t count, const double *d, double *chord)
{
    chords(g, count, d, chord);
}

double curve_chord(const curve *g, double d)
{
    double chord;
    curve_chords(g, 1, &d, &chord);
    return chord;
}
