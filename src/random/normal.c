#include "random/normal.h"

#include <math.h>
#include <pthread.h>

#include "base/elementary.h"
#include "random/alias.h"
#include "random/stream.h"

/* The area under exp(-x^2/2), x > 0, is cut into SLOTS equal parts. All but a few are layers. */
enum { SLOTS = 2048 };

/* Written once, before any use. */
static struct {
    double width[SLOTS];  /* of each layer, from the bottom up; 0 after the last */
    double height[SLOTS]; /* of the curve at that width */
    size_t layers;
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
    for (int iteration = 0; iteration < 100; iteration++) {
        double y = curve(x), slope = y - floor - x * x * y;
        if (!(slope < 0 && x > 0))
            return 0;
        double change = (x * (y - floor) - area) / slope;
        x -= change;
        if (fabs(change) <= 1e-10 * x)
            return x;
    }
    return 0;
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
    table.layers = i - 1;
    mcsa_alias_build(table.layers + 1, envelope, table.pieces);
}

/* Rejection from an envelope of what the layers miss. Its uniforms come from a side sequence that
 * the word itself seeds, so the path's own stream never slips. */
static double outside_the_layers(uint64_t word)
{
    double sign = mcsa_word_to_signed(word);
    for (uint64_t side = word;;) {
        size_t i = mcsa_alias_pick(table.pieces, table.layers + 1, mcsa_splitmix(&side));
        double across = mcsa_word_to_uniform(mcsa_splitmix(&side));
        double up = mcsa_word_to_uniform(mcsa_splitmix(&side));
        if (i == 0) {
            double beyond = -mcsa_log(across) / table.width[0];
            if (up < curve(beyond))
                return copysign(table.width[0] + beyond, sign);
        } else {
            double x = table.width[i] + across * (table.width[i - 1] - table.width[i]);
            if (table.height[i - 1] + up * (table.height[i] - table.height[i - 1]) < curve(x))
                return copysign(x, sign);
        }
    }
}

MCSA_KERNEL static void fill(size_t count, const uint64_t *restrict words, double mean, double sd,
                             double *restrict out)
{
    int64_t layers = (int64_t)table.layers, misses = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t slot = (int64_t)(words[i] % SLOTS);
        out[i] = mean + sd * (mcsa_word_to_signed(words[i]) * table.width[slot]);
        misses += slot >= layers;
    }
    for (size_t i = 0; misses > 0; i++)
        if ((int64_t)(words[i] % SLOTS) >= layers) {
            out[i] = mean + sd * outside_the_layers(words[i]);
            misses--;
        }
}

void mcsa_words_to_normal(size_t count, const uint64_t *words, double mean, double sd, double *out)
{
    pthread_once(&table_built, build_table);
    fill(count, words, mean, sd, out);
}
