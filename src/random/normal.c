#include "random/normal.h"

#include <math.h>
#include <pthread.h>

#include "base/elementary.h"
#include "random/alias.h"

/* The area under exp(-x^2/2), x > 0, is cut into SLOTS equal parts. All but a few are layers. */
enum { SLOTS = 2048 };

/* Written once, before any use. */
static struct {
    double width[SLOTS];  /* of each layer, from the bottom up; 0 after the last */
    double height[SLOTS]; /* of the curve at that width */
    double unit[SLOTS];   /* width / 2^31 */
    int32_t layers;
    size_t piece_count;
    mcsa_alias_column pieces[SLOTS]; /* what the layers miss: the tail, then a box beside each */
} table;
static pthread_once_t table_built = PTHREAD_ONCE_INIT;

static double curve(double x)
{
    return mcsa_exp(-0.5 * x * x);
}

/* The larger x with x (curve(x) - floor) = area, by Newton's method from the right of it;
 * 0 if no layer of that area fits. */
static double layer_width(double x, double floor, double area)
{
    for (;;) {
        double y = curve(x), slope = y - floor - x * x * y;
        if (!(slope < 0 && x > 0))
            return 0;
        double change = (x * (y - floor) - area) / slope;
        x -= change;
        if (fabs(change) <= 1e-10 * x)
            return x;
    }
}

static void build_table(void)
{
    const double area = sqrt(M_PI / 2) / SLOTS;
    double envelope[SLOTS];
    table.width[0] = layer_width(4, 0, area);
    table.height[0] = curve(table.width[0]);
    envelope[0] = table.height[0] / table.width[0];
    size_t i = 0;
    while (table.width[i++] > 0) {
        table.width[i] = layer_width(table.width[i - 1], table.height[i - 1], area);
        table.height[i] = curve(table.width[i]);
        envelope[i] =
            (table.width[i - 1] - table.width[i]) * (table.height[i] - table.height[i - 1]);
    }
    table.layers = (int32_t)i - 1;
    table.piece_count = i;
    mcsa_alias_build(i, envelope, table.pieces);
    while (i-- > 0)
        table.unit[i] = 0x1p-31 * table.width[i];
}

/* The curve is within max |curve''| h^2 / 8 of its chord across a box of width h, and
 * |curve''(x)| = |x^2 - 1| curve(x). That settles most points without an exponential. */
static bool in_sliver(size_t i, double across, double up, double *x)
{
    double outer = table.width[i - 1], h = outer - table.width[i];
    double rise = table.height[i] - table.height[i - 1], above_chord = (across + up - 1) * rise;
    *x = table.width[i] + across * h;
    if (fabs(above_chord) > (outer * outer + 1) * table.height[i] * h * h / 8)
        return above_chord < 0;
    return table.height[i - 1] + up * rise < curve(*x);
}

/* |z| for a draw that missed the layers, by rejection from an envelope of what they leave out. */
static double outside_the_layers(uint64_t side)
{
    for (;;) {
        size_t i = mcsa_alias_pick(table.pieces, table.piece_count, mcsa_splitmix(&side));
        double across = mcsa_word_to_uniform(mcsa_splitmix(&side));
        double up = mcsa_word_to_uniform(mcsa_splitmix(&side)), x;
        if (i == 0) {
            double beyond = -mcsa_log(across) / table.width[0];
            if (up < curve(beyond))
                return table.width[0] + beyond;
        } else if (in_sliver(i, across, up, &x)) {
            return x;
        }
    }
}

enum { MOST_DRAWS = MCSA_ROWS_AHEAD * MCSA_BLOCK, GROUP = 16 };

/* The point that the top 21 bits pick within the layer. */
MCSA_INLINE double in_layer(uint32_t bits, double unit, double mean, double sd)
{
    return mean + sd * (unit * (int32_t)((bits & (uint32_t)-SLOTS) | SLOTS / 2));
}

/* A group's widths are fetched one by one, which is faster than the processor's gather. */
MCSA_INLINE void all_in_layers(size_t count, const uint32_t *bits, const int16_t *slot, double mean,
                               double sd, double *restrict out)
{
    size_t i = 0;
    for (; i + GROUP <= count; i += GROUP) {
        __asm__(""); /* vectorise within a group, not across groups */
        double unit[GROUP];
#pragma GCC unroll 16
        for (size_t j = 0; j < GROUP; j++)
            unit[j] = table.unit[slot[i + j]];
#pragma GCC unroll 16
        for (size_t j = 0; j < GROUP; j++)
            out[i + j] = in_layer(bits[i + j], unit[j], mean, sd);
    }
    for (; i < count; i++)
        out[i] = in_layer(bits[i], table.unit[slot[i]], mean, sd);
}

MCSA_KERNEL static void fill(const mcsa_stream *stream, size_t count, const uint32_t *bits,
                             double mean, double sd, double *restrict out)
{
    _Alignas(64) int16_t slot[MOST_DRAWS];
    _Alignas(64) bool missed[MOST_DRAWS];
    int16_t layers = (int16_t)table.layers;
    for (size_t i = 0; i < count; i++) {
        slot[i] = (int16_t)(bits[i] % SLOTS);
        missed[i] = slot[i] >= layers;
    }
    /* Multiplying by 1 and adding -0 compile to nothing. */
    if (mean == 0 && sd == 1)
        all_in_layers(count, bits, slot, -0.0, 1, out);
    else
        all_in_layers(count, bits, slot, mean, sd, out);
    for (const bool *miss = missed; (miss = memchr(miss, true, (size_t)(missed + count - miss)));
         miss++) {
        ptrdiff_t i = miss - missed;
        double size = outside_the_layers(mcsa_side_sequence(stream, bits + i));
        out[i] = mean + sd * copysign(size, (int32_t)bits[i]);
    }
}

void mcsa_bits_to_normal(const mcsa_stream *stream, size_t count, const uint32_t *bits, double mean,
                         double sd, double *out)
{
    pthread_once(&table_built, build_table);
    fill(stream, count, bits, mean, sd, out);
}
