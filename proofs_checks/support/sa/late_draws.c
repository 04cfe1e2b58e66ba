#include "proofs_checks/support/sa/experiments.h"

#include <gsl/gsl_cdf.h>

enum { DRAWS_PER_LANE = 2048, STUDENT_DEGREES = 3, INDICES = 6 };

/* The points are in increasing order, and the middle one is a median. */
enum { POINTS = 5, MEDIAN = 2 };
/* For each lane: draws below each point, then those on the same side of the median as the next
 * lane's, and as the lane's own last. */
enum { LIKE_NEXT_LANE = POINTS, LIKE_LAST_DRAW, EVENTS };

typedef struct {
    const char *name;
    mcsa_law law;
    double points[POINTS];
} sampler;

static const sampler SAMPLERS[] = {
    {"normal", {MCSA_NORMAL, .scale = 1}, {-2.5, -1, 0, 1, 2.5}},
    {"uniform", {MCSA_UNIFORM, .scale = 1}, {-0.98, -0.5, 0, 0.5, 0.98}},
    {"sign", {MCSA_SIGN, .scale = 1}, {-1.001, -0.999, 0, 0.999, 1.001}},
    {"exponential", {MCSA_EXPONENTIAL, .scale = 1}, {0.01, 0.3, M_LN2, 1.5, 4.5}},
    {"Cauchy", {MCSA_CAUCHY, .scale = 1}, {-30, -1, 0, 1, 30}},
    {"Student", {MCSA_STUDENT, .scale = 1, .shape = STUDENT_DEGREES}, {-4.5, -1, 0, 1, 4.5}},
    {"index", {MCSA_INDEX, .scale = 1, .shape = INDICES}, {0.5, 1.5, 2.5, 3.5, 4.5}},
};

static double chance_below(mcsa_family family, double x)
{
    switch (family) {
    case MCSA_NORMAL:
        return gsl_cdf_ugaussian_P(x);
    case MCSA_UNIFORM:
        return gsl_cdf_flat_P(x, -1, 1);
    case MCSA_SIGN:
        return ((x > -1) + (x > 1)) / 2.0;
    case MCSA_EXPONENTIAL:
        return gsl_cdf_exponential_P(x, 1);
    case MCSA_CAUCHY:
        return gsl_cdf_cauchy_P(x, 1);
    case MCSA_STUDENT:
        return gsl_cdf_tdist_P(x, STUDENT_DEGREES);
    default:
        return ceil(x) / INDICES;
    }
}

/* The last lane of an odd block has a generator loop of its own, and a lone path draws far ahead.
 */
enum { NARROW = 17, LANES = MCSA_BLOCK + NARROW + 1, CELLS = EVENTS * LANES };

typedef struct {
    mcsa_stream *full, *narrow, *lone;
} streams;

static void draw_on_all_lanes(streams from, mcsa_law law, double *x)
{
    mcsa_draw(from.full, law, 1, x);
    mcsa_draw(from.narrow, law, 1, x + MCSA_BLOCK);
    mcsa_draw(from.lone, law, 1, x + MCSA_BLOCK + NARROW);
}

/* counts[event * LANES + lane] */
MCSA_KERNEL static void count_events(const double *points, const double *x, const double *last,
                                     uint64_t *restrict counts)
{
    double median = points[MEDIAN];
    for (size_t i = 0; i < POINTS; i++)
        for (size_t p = 0; p < LANES; p++)
            counts[i * LANES + p] += x[p] < points[i];
    uint64_t *across = counts + (size_t)LIKE_NEXT_LANE * LANES,
             *along = counts + (size_t)LIKE_LAST_DRAW * LANES;
    for (size_t p = 0; p < LANES; p++) {
        across[p] += (x[p] < median) == (x[(p + 1) % LANES] < median);
        along[p] += (x[p] < median) == (last[p] < median);
    }
}

static void judge_sampler(mcsa_check *check, streams from, const sampler *tested)
{
    uint64_t draws = mcsa_samples(check, DRAWS_PER_LANE), counts[CELLS] = {0}, totals[POINTS] = {0};
    double rows[2][LANES], chances[EVENTS], by_lane[CELLS];
    draw_on_all_lanes(from, tested->law, rows[1]);
    for (uint64_t i = 0; i < draws; i++) {
        draw_on_all_lanes(from, tested->law, rows[i % 2]);
        count_events(tested->points, rows[i % 2], rows[(i + 1) % 2], counts);
    }
    for (size_t i = 0; i < EVENTS; i++)
        chances[i] = i < POINTS ? chance_below(tested->law.family, tested->points[i]) : 0.5;
    for (size_t cell = 0; cell < CELLS; cell++) {
        size_t event = cell / LANES;
        by_lane[cell] = chances[event];
        if (event < POINTS)
            totals[event] += counts[cell];
    }
    mcsa_arena *arena = mcsa_check_arena(check);
    const char *pooled = mcsa_format(arena, "share of %s draws below a point", tested->name);
    const char *alone = mcsa_format(
        arena, "share of one lane's %s draws below a point, or like a neighbour", tested->name);
    mcsa_test_rates(check, pooled, POINTS, totals, draws * LANES, chances);
    mcsa_test_rates(check, alone, CELLS, counts, draws, by_lane);
}

static mcsa_stream *far_along(mcsa_check *check, uint64_t block, size_t lanes)
{
    mcsa_arena *arena = mcsa_check_arena(check);
    mcsa_stream *stream = mcsa_stream_open(arena, mcsa_arm_source(check), block, lanes);
    mcsa_must(check, mcsa_arena_status(arena));
    for (size_t skipped = 0, rows; skipped < DEEPEST; skipped += rows) {
        rows = DEEPEST - skipped;
        mcsa_take_bits(stream, &rows);
    }
    return stream;
}

void judge_late_draws(mcsa_check *check)
{
    streams from = {far_along(check, 0, MCSA_BLOCK), far_along(check, 1, NARROW),
                    far_along(check, 2, 1)};
    for (size_t i = 0; i < MCSA_COUNT(SAMPLERS); i++)
        judge_sampler(check, from, &SAMPLERS[i]);
}
