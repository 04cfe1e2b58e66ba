#include "sa/measure.h"

#include <math.h>

enum { STEPS_BETWEEN_REPORTS = 1 << 16, LONG_RUN = 10000, SMALLEST_PART = 32 };
enum { MOST_VALUES_REPLAYED = 1 << 22 };

typedef struct {
    mcsa_ensemble ensemble;
    mcsa_observer observer;
} observation;

static size_t block_size_of(mcsa_ensemble ensemble)
{
    return ensemble.process.block_size ? ensemble.process.block_size : MCSA_BLOCK;
}

static mcsa_status watch_block(const void *context, const mcsa_block *block)
{
    const observation *job = context;
    mcsa_source source = job->ensemble.source;
    size_t size = block_size_of(job->ensemble);
    source.first_path = block->first % size;
    mcsa_simulation *simulation;
    MCSA_TRY(mcsa_simulation_open(block->arena, &job->ensemble.process, source, block->first / size,
                                  block->count, &simulation));
    job->observer.watch(job->observer.context, simulation, block);
    return mcsa_ok();
}

static void merge_block(void *context, const mcsa_block *block)
{
    const observation *job = context;
    job->observer.merge(job->observer.context, block);
}

/* The size of a part must divide MCSA_BLOCK. */
static mcsa_status observe_in_parts(mcsa_ensemble ensemble, mcsa_observer observer, size_t part)
{
    observation job = {ensemble, observer};
    return mcsa_run_blocks(ensemble.source.workers,
                           (mcsa_job){.items = ensemble.paths,
                                      .block_size = part,
                                      .tally_size = observer.tally_size,
                                      .run = watch_block,
                                      .merge = observer.merge ? merge_block : NULL,
                                      .context = &job});
}

mcsa_status mcsa_observe(mcsa_ensemble ensemble, mcsa_observer observer)
{
    return observe_in_parts(ensemble, observer, block_size_of(ensemble));
}

/* Halves the blocks of a long run until none is over one and a half times a thread's share. */
static size_t part_size(mcsa_ensemble ensemble, uint64_t last_k)
{
    size_t part = block_size_of(ensemble);
    if (ensemble.process.open || ensemble.source.rng || last_k < LONG_RUN)
        return part;
    size_t threads = (size_t)mcsa_thread_count(ensemble.source.workers);
    while (part > SMALLEST_PART &&
           2 * threads * mcsa_min(part, ensemble.paths) / 3 > ensemble.paths)
        part /= 2;
    return part;
}

const mcsa_paths *mcsa_advance_block(mcsa_simulation *simulation, const mcsa_block *block,
                                     uint64_t k, uint64_t last_k)
{
    const mcsa_paths *paths = mcsa_advance_to(simulation, 0);
    while (paths->k < k) {
        uint64_t report_at = (paths->k / STEPS_BETWEEN_REPORTS + 1) * STEPS_BETWEEN_REPORTS;
        mcsa_advance_to(simulation, mcsa_min(k, report_at));
        if (paths->k == report_at)
            mcsa_block_progress(block, (double)report_at / (double)last_k);
    }
    return paths;
}

static size_t dimension_of(mcsa_ensemble ensemble)
{
    return mcsa_max(1, ensemble.process.dimension);
}

static uint64_t last_time(mcsa_snapshots snapshots)
{
    return snapshots.times ? snapshots.k[snapshots.times - 1] : 0;
}

static void take_snapshots(const void *context, mcsa_simulation *simulation,
                           const mcsa_block *block)
{
    const mcsa_snapshots *job = context;
    for (size_t t = 0; t < job->times; t++)
        job->look(job->context, mcsa_advance_block(simulation, block, job->k[t], last_time(*job)),
                  block, t);
}

static void merge_snapshots(void *context, const mcsa_block *block)
{
    const mcsa_snapshots *job = context;
    if (job->merge)
        job->merge(job->context, block);
}

/* Every path's values, in the order of mcsa_values_at. */
typedef struct {
    uint64_t paths;
    double *values;
} recording;

static double *recorded_row(recording kept, size_t row, const mcsa_block *block)
{
    return kept.values + row * kept.paths + block->first;
}

static void record(const void *context, const mcsa_paths *paths, const mcsa_block *block, size_t t)
{
    for (size_t j = 0; j < paths->dimension; j++)
        memcpy(recorded_row(*(const recording *)context, t * paths->dimension + j, block),
               paths->w + j * paths->count, paths->count * sizeof *paths->w);
}

mcsa_status mcsa_values_at(mcsa_ensemble ensemble, size_t times, const uint64_t *k, double *values)
{
    mcsa_snapshots job = {times, k, .look = record,
                          .context = &(recording){ensemble.paths, values}};
    mcsa_observer observer = {.watch = take_snapshots, .context = &job};
    return observe_in_parts(ensemble, observer, part_size(ensemble, last_time(job)));
}

typedef struct {
    mcsa_snapshots snapshots; /* first, for merge_snapshots */
    recording kept;
    size_t dimension;
} replay;

static mcsa_status replay_block(const void *context, const mcsa_block *block)
{
    const replay *job = context;
    mcsa_paths paths = {.count = block->count,
                        .dimension = job->dimension,
                        .w = MCSA_NEW(block->arena, double, job->dimension * block->count)};
    if (!paths.w)
        return mcsa_no_memory();
    for (size_t t = 0; t < job->snapshots.times; t++) {
        for (size_t j = 0; j < paths.dimension; j++)
            memcpy(paths.w + j * paths.count,
                   recorded_row(job->kept, t * paths.dimension + j, block),
                   paths.count * sizeof *paths.w);
        job->snapshots.look(job->snapshots.context, &paths, block, t);
    }
    return mcsa_ok();
}

/* A tally must come from a whole block, to round the same on any number of threads. So paths that
 * are run in parts are recorded first, and looked at afterwards. */
mcsa_status mcsa_observe_at(mcsa_ensemble ensemble, mcsa_snapshots snapshots)
{
    MCSA_SCRATCH(scratch);
    size_t rows = snapshots.times * dimension_of(ensemble);
    if (part_size(ensemble, last_time(snapshots)) == block_size_of(ensemble) ||
        rows * ensemble.paths > MOST_VALUES_REPLAYED)
        return mcsa_observe(ensemble, (mcsa_observer){snapshots.tally_size, take_snapshots,
                                                      merge_snapshots, &snapshots});
    recording kept = {ensemble.paths, MCSA_NEW(&scratch, double, rows *ensemble.paths)};
    MCSA_TRY(mcsa_arena_status(&scratch));
    MCSA_TRY(mcsa_values_at(ensemble, snapshots.times, snapshots.k, kept.values));
    replay job = {snapshots, kept, dimension_of(ensemble)};
    return mcsa_run_blocks((mcsa_workers){.threads = 1},
                           (mcsa_job){ensemble.paths, MCSA_BLOCK, snapshots.tally_size,
                                      replay_block, merge_snapshots, &job});
}

typedef struct {
    size_t count;
    mcsa_moments *moments;
} totals;

static void find_moments(const void *unused, const mcsa_paths *paths, const mcsa_block *block,
                         size_t t)
{
    (void)unused;
    mcsa_moments *tally = block->tally;
    for (size_t j = 0; j < paths->dimension; j++)
        tally[t * paths->dimension + j] =
            mcsa_moments_of(paths->count, paths->w + j * paths->count);
}

static void merge_moments(void *context, const mcsa_block *block)
{
    const totals *all = context;
    const mcsa_moments *tally = block->tally;
    for (size_t i = 0; i < all->count; i++)
        mcsa_moments_merge(&all->moments[i], tally[i]);
}

mcsa_status mcsa_moments_at(mcsa_ensemble ensemble, size_t times, const uint64_t *k,
                            mcsa_moments *moments)
{
    totals all = {times * dimension_of(ensemble), moments};
    size_t bytes = all.count * sizeof *moments;
    memset(moments, 0, bytes);
    return mcsa_observe_at(ensemble,
                           (mcsa_snapshots){times, k, bytes, find_moments, merge_moments, &all});
}

typedef struct {
    mcsa_tube tube;
    uint64_t count;
} leavers;

/* [tail-supremum] */
MCSA_INLINE void keep_largest_in(size_t dimension, const mcsa_paths *paths, const double *centre,
                                 double *restrict largest)
{
    double square[MCSA_BLOCK];
    size_t count = paths->count;
    for (size_t j = 0; j < dimension; j++) {
        const double *w = paths->w + j * count, target = centre ? centre[j] : 0;
        for (size_t p = 0; p < count; p++) {
            square[p] = (j ? square[p] : 0) + (w[p] - target) * (w[p] - target);
            double seen = square[p] < INFINITY ? square[p] : INFINITY; /* NaN too */
            largest[p] = seen > largest[p] ? seen : largest[p];
        }
    }
}
/* [/tail-supremum] */

MCSA_KERNEL static void keep_largest(const mcsa_paths *paths, const double *centre, double *largest)
{
    if (paths->dimension == 1) /* as a constant, so that no square is stored */
        keep_largest_in(1, paths, centre, largest);
    else
        keep_largest_in(paths->dimension, paths, centre, largest);
}

void mcsa_keep_largest_square(const mcsa_paths *paths, const double *centre, double *largest)
{
    keep_largest(paths, centre, largest);
}

static void watch_tube(const void *context, mcsa_simulation *simulation, const mcsa_block *block)
{
    mcsa_tube tube = ((const leavers *)context)->tube;
    _Alignas(64) double largest[MCSA_BLOCK] = {0};
    for (uint64_t k = tube.first_k; k <= tube.last_k; k++)
        keep_largest(mcsa_advance_block(simulation, block, k, tube.last_k), tube.centre, largest);
    for (size_t p = 0; p < block->count; p++)
        *(uint64_t *)block->tally += largest[p] >= tube.radius * tube.radius;
}

static void merge_count(void *context, const mcsa_block *block)
{
    ((leavers *)context)->count += *(const uint64_t *)block->tally;
}

mcsa_status mcsa_count_leaving(mcsa_ensemble ensemble, mcsa_tube tube, uint64_t *count)
{
    leavers job = {tube, 0};
    MCSA_TRY(mcsa_observe(ensemble, (mcsa_observer){sizeof *count, watch_tube, merge_count, &job}));
    *count = job.count;
    return mcsa_ok();
}

typedef struct {
    const double *centre;
    size_t decades;
    uint64_t paths;
    double *largest;
} decade_errors;

static void watch_decades(const void *context, mcsa_simulation *simulation, const mcsa_block *block)
{
    const decade_errors *job = context;
    uint64_t k = 2, decade_end = 10;
    for (size_t d = 0; d < job->decades; d++, decade_end *= 10) {
        _Alignas(64) double square[MCSA_BLOCK] = {0};
        for (; k <= decade_end; k++)
            keep_largest(mcsa_advance_to(simulation, k), job->centre, square);
        for (size_t p = 0; p < block->count; p++)
            job->largest[d * job->paths + block->first + p] = sqrt(square[p]);
    }
}

mcsa_status mcsa_largest_error_by_decade(mcsa_ensemble ensemble, const double *centre,
                                         size_t decades, double *largest)
{
    decade_errors job = {centre, decades, ensemble.paths, largest};
    return mcsa_observe(ensemble, (mcsa_observer){.watch = watch_decades, .context = &job});
}
