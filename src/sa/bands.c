#include "sa/bands.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "base/elementary.h"

/* Fewer paths are kept if there would be more values than this. */
enum { MOST_VALUES_KEPT = 1 << 25 };

typedef struct {
    mcsa_bands *bands;
    const double *low, *high;
    size_t kept, kept_last;
    double *values; /* for each band in turn, those of its kept paths: NaN if the path is lost */
} measurement;

static size_t kept_at(const measurement *job, size_t t)
{
    return t + 1 == job->bands->times ? job->kept_last : job->kept;
}

static double *values_of(const measurement *job, size_t t, size_t j)
{
    return job->values + t * job->bands->dimension * job->kept + j * kept_at(job, t);
}

typedef struct {
    uint64_t ran_away;
    mcsa_moments moments[];
} tally;

size_t mcsa_times_even_in_log(uint64_t first_k, uint64_t last_k, uint64_t *k)
{
    size_t t = 0;
    for (k[0] = first_k; k[t] < last_k; t++) {
        double ratio =
            mcsa_pow((double)last_k / (double)k[t], 1 / (double)(MCSA_MOST_TIMES - 1 - t));
        k[t + 1] = t + 2 == MCSA_MOST_TIMES ? last_k
                                            : mcsa_max(k[t] + 1, (uint64_t)((double)k[t] * ratio));
    }
    return t + 1;
}

static void look(const void *context, const mcsa_paths *paths, const mcsa_block *block, size_t t)
{
    const measurement *job = context;
    tally *seen = block->tally;
    size_t count = paths->count, dimension = paths->dimension;
    bool lost[MCSA_BLOCK] = {false}, outside[MCSA_BLOCK] = {false};
    for (size_t j = 0; job->low && j < dimension; j++)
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
            lost[p] = job->low ? lost[p] : !isfinite(w[p]);
            finite[found] = w[p];
            found += !lost[p];
        }
        seen->moments[at] = mcsa_moments_of(found, finite);
        for (size_t p = 0; p < count && block->first + p < kept_at(job, t); p++)
            values_of(job, t, j)[block->first + p] = lost[p] ? NAN : w[p];
    }
    seen->ran_away = 0;
    for (size_t p = 0; p < count; p++)
        seen->ran_away += outside[p] && !lost[p];
}

static void merge(void *context, const mcsa_block *block)
{
    mcsa_bands *bands = ((measurement *)context)->bands;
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

mcsa_status mcsa_bands_at(mcsa_arena *arena, mcsa_ensemble ensemble, size_t times,
                          const uint64_t *k, const double *low, const double *high,
                          mcsa_bands *bands)
{
    MCSA_SCRATCH(scratch);
    size_t dimension = mcsa_max(1, ensemble.process.dimension), count = times * dimension;
    *bands = (mcsa_bands){times, dimension, k, MCSA_NEW(arena, mcsa_band, count),
                          .paths = ensemble.paths};
    size_t kept = mcsa_min(ensemble.paths, mcsa_min(MCSA_PATHS_KEPT, MOST_VALUES_KEPT / count));
    size_t most_last = low ? kept : mcsa_min(MCSA_FINAL_PATHS_KEPT, MOST_VALUES_KEPT / dimension);
    measurement job = {bands, low, high, kept, .kept_last = mcsa_min(ensemble.paths, most_last)};
    job.values = MCSA_NEW(&scratch, double, (count - dimension) * kept + dimension * job.kept_last);
    double *last = MCSA_NEW(arena, double, dimension *kept);
    if (!job.values || !bands->at || !last)
        return mcsa_no_memory();
    size_t tally_size = sizeof(tally) + count * sizeof(mcsa_moments);
    MCSA_TRY(mcsa_observe_at(ensemble, (mcsa_snapshots){times, k, tally_size, look, merge, &job}));
    for (size_t j = 0; j < dimension; j++)
        memcpy(last + j * kept, values_of(&job, times - 1, j), kept * sizeof *last);
    bands->kept = kept;
    bands->last = last;
    for (size_t i = 0; i < count; i++)
        mcsa_band_finish(&bands->at[i], kept_at(&job, i / dimension),
                         values_of(&job, i / dimension, i % dimension));
    bands->not_finite = ensemble.paths - mcsa_final_band(bands, 0)->moments.count;
    return mcsa_ok();
}

mcsa_status mcsa_bands_measure(mcsa_arena *arena, mcsa_ensemble ensemble, uint64_t last_k,
                               bool history, const double *low, const double *high,
                               mcsa_bands *bands)
{
    uint64_t *k = MCSA_NEW(arena, uint64_t, MCSA_MOST_TIMES);
    if (!k)
        return mcsa_no_memory();
    size_t times = mcsa_times_even_in_log(history ? 1 : last_k, last_k, k);
    return mcsa_bands_at(arena, ensemble, times, k, low, high, bands);
}
