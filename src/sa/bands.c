#include "sa/bands.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "base/elementary.h"

enum { MOST_TIMES = 200 };

typedef struct {
    mcsa_bands *bands;
    const double *low, *high;
    size_t kept;
    double *values; /* [(t * dimension + j) * kept + p], NaN once path p is lost */
} survey;

typedef struct {
    uint64_t ran_away;
    mcsa_moments moments[];
} tally;

/* Evenly spaced on a logarithmic axis, and never less than one step apart. */
static size_t choose_times(uint64_t last_k, uint64_t *k)
{
    size_t t = 0;
    for (k[0] = 1; k[t] < last_k; t++) {
        double ratio = mcsa_pow((double)last_k / (double)k[t], 1 / (double)(MOST_TIMES - 1 - t));
        k[t + 1] =
            t + 2 == MOST_TIMES ? last_k : mcsa_max(k[t] + 1, (uint64_t)((double)k[t] * ratio));
    }
    return t + 1;
}

static void look(const void *context, const mcsa_paths *paths, const mcsa_block *block, size_t t)
{
    const survey *job = context;
    tally *seen = block->tally;
    size_t count = paths->count, dimension = paths->dimension;
    bool lost[MCSA_BLOCK] = {false}, outside[MCSA_BLOCK] = {false};
    for (size_t j = 0; j < dimension; j++)
        for (size_t p = 0; p < count; p++) {
            double w = paths->w[j * count + p];
            lost[p] |= !isfinite(w);
            outside[p] |= (w < job->low[j]) | (w > job->high[j]);
        }
    for (size_t j = 0; j < dimension; j++) {
        const double *w = paths->w + j * count;
        double finite[MCSA_BLOCK];
        size_t at = t * dimension + j, found = 0;
        for (size_t p = 0; p < count; p++) {
            finite[found] = w[p];
            found += !lost[p];
        }
        seen->moments[at] = mcsa_moments_of(found, finite);
        for (size_t p = 0; p < count && block->first + p < job->kept; p++)
            job->values[at * job->kept + block->first + p] = lost[p] ? NAN : w[p];
    }
    seen->ran_away = 0;
    for (size_t p = 0; p < count; p++)
        seen->ran_away += outside[p] && !lost[p];
}

static void merge(void *context, const mcsa_block *block)
{
    mcsa_bands *bands = ((survey *)context)->bands;
    const tally *seen = block->tally;
    bands->ran_away += seen->ran_away;
    for (size_t i = 0; i < bands->times * bands->dimension; i++)
        mcsa_moments_merge(&bands->at[i].moments, seen->moments[i]);
}

/* GSL's quantile rounds this differently from one processor to another. */
static double interpolated(double place, double below, double above)
{
    double share = place - floor(place);
    double value = below == above ? below : (1 - share) * below + share * above;
    return value + 0.0; /* 0 and -0 tie, so either might have come first */
}

double mcsa_quantile(size_t count, const double *sorted, double level)
{
    double place = level * (double)(count - 1);
    return interpolated(place, sorted[(size_t)place], sorted[(size_t)ceil(place)]);
}

/* The same for rising levels, without sorting. Quickselect leaves the values that are above the one
 * it finds after it, so each search starts where the last one ended. */
static void select_quantiles(size_t count, double *values, const double *levels, double *quantiles)
{
    for (size_t q = 0, start = 0; q < MCSA_QUANTILES; q++) {
        double place = levels[q] * (double)(count - 1);
        size_t rank = (size_t)place, next = (size_t)ceil(place);
        double below = gsl_stats_select(values + start, 1, count - start, rank - start);
        quantiles[q] = interpolated(place, below, gsl_stats_min(values + next, 1, count - next));
        start = rank;
    }
}

void mcsa_band_finish(mcsa_band *band, size_t count, double *values)
{
    static const double levels[MCSA_QUANTILES] = {0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99};
    size_t found = 0;
    for (size_t p = 0; p < MCSA_PATHS_SHOWN; p++)
        band->path[p] = p < count ? values[p] : NAN;
    for (size_t p = 0; p < count; p++)
        if (!isnan(values[p]))
            values[found++] = values[p];
    for (size_t q = 0; q < MCSA_QUANTILES; q++)
        band->quantile[q] = NAN;
    if (found > 0)
        select_quantiles(found, values, levels, band->quantile);
    if (band->moments.count == 0)
        band->moments.mean = NAN;
}

mcsa_status mcsa_bands_measure(mcsa_arena *arena, mcsa_ensemble ensemble, uint64_t last_k,
                               bool history, const double *low, const double *high,
                               mcsa_bands *bands)
{
    MCSA_SCRATCH(scratch);
    uint64_t *k = MCSA_NEW(arena, uint64_t, MOST_TIMES);
    if (!k)
        return mcsa_no_memory();
    k[0] = last_k;
    *bands = (mcsa_bands){history ? choose_times(last_k, k) : 1,
                          mcsa_max(1, ensemble.process.dimension), .k = k};
    size_t count = bands->times * bands->dimension;
    survey job = {bands, low, high, .kept = mcsa_min(ensemble.paths, MCSA_PATHS_KEPT)};
    job.values = MCSA_NEW(&scratch, double, count *job.kept);
    bands->at = MCSA_NEW(arena, mcsa_band, count);
    size_t ends = bands->dimension * job.kept;
    double *last = MCSA_NEW(arena, double, ends);
    if (!job.values || !bands->at || !last)
        return mcsa_no_memory();
    size_t tally_size = sizeof(tally) + count * sizeof(mcsa_moments);
    MCSA_TRY(mcsa_observe_at(ensemble,
                             (mcsa_snapshots){bands->times, k, tally_size, look, merge, &job}));
    bands->kept = job.kept;
    bands->last = memcpy(last, job.values + (bands->times - 1) * ends, ends * sizeof *last);
    for (size_t i = 0; i < count; i++)
        mcsa_band_finish(&bands->at[i], job.kept, job.values + i * job.kept);
    bands->not_finite = ensemble.paths - mcsa_final_band(bands, 0)->moments.count;
    return mcsa_ok();
}
