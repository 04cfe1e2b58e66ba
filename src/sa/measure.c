#include "sa/measure.h"

enum { STEPS_BETWEEN_REPORTS = 1 << 16 };

typedef struct {
    mcsa_ensemble ensemble;
    mcsa_observer observer;
} observation;

static mcsa_status watch_block(const void *context, const mcsa_block *block)
{
    const observation *job = context;
    mcsa_simulation *simulation;
    MCSA_TRY(mcsa_simulation_open(block->arena, &job->ensemble.process, job->ensemble.source,
                                  block->index, block->count, &simulation));
    job->observer.watch(job->observer.context, simulation, block);
    return mcsa_ok();
}

static void merge_block(void *context, const mcsa_block *block)
{
    const observation *job = context;
    job->observer.merge(job->observer.context, block);
}

mcsa_status mcsa_observe(mcsa_ensemble ensemble, mcsa_observer observer)
{
    observation job = {ensemble, observer};
    return mcsa_run_blocks(ensemble.source.workers,
                           (mcsa_job){.items = ensemble.paths,
                                      .tally_size = observer.tally_size,
                                      .run = watch_block,
                                      .merge = observer.merge ? merge_block : NULL,
                                      .context = &job});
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

typedef struct {
    size_t times, dimension;
    const uint64_t *k;
    uint64_t paths;
    mcsa_moments *moments;
    double *values;
} snapshots;

static void take_snapshots(const void *context, mcsa_simulation *simulation,
                           const mcsa_block *block)
{
    const snapshots *job = context;
    mcsa_moments *tally = block->tally;
    for (size_t t = 0; t < job->times; t++) {
        const double *w =
            mcsa_advance_block(simulation, block, job->k[t], job->k[job->times - 1])->w;
        for (size_t j = 0; j < job->dimension; j++, w += block->count) {
            size_t at = t * job->dimension + j;
            if (job->moments)
                tally[at] = mcsa_moments_of(block->count, w);
            else
                memcpy(job->values + at * job->paths + block->first, w, block->count * sizeof *w);
        }
    }
}

static void merge_moments(void *context, const mcsa_block *block)
{
    snapshots *job = context;
    const mcsa_moments *tally = block->tally;
    for (size_t i = 0; i < job->times * job->dimension; i++)
        mcsa_moments_merge(&job->moments[i], tally[i]);
}

mcsa_status mcsa_moments_at(mcsa_ensemble ensemble, size_t times, const uint64_t *k,
                            mcsa_moments *moments)
{
    snapshots job = {times, mcsa_max(1, ensemble.process.dimension), k, .moments = moments};
    size_t bytes = times * job.dimension * sizeof *moments;
    memset(moments, 0, bytes);
    return mcsa_observe(ensemble, (mcsa_observer){bytes, take_snapshots, merge_moments, &job});
}

mcsa_status mcsa_values_at(mcsa_ensemble ensemble, size_t times, const uint64_t *k, double *values)
{
    snapshots job = {times, mcsa_max(1, ensemble.process.dimension), k, ensemble.paths,
                     .values = values};
    return mcsa_observe(ensemble, (mcsa_observer){.watch = take_snapshots, .context = &job});
}

typedef struct {
    mcsa_tube tube;
    uint64_t count;
} leavers;

/* [tail-supremum] */
MCSA_KERNEL static void mark_outside(const mcsa_paths *paths, mcsa_tube tube, double *restrict left)
{
    double square[MCSA_BLOCK];
    size_t count = paths->count;
    for (size_t j = 0; j < paths->dimension; j++) {
        const double *w = paths->w + j * count, centre = tube.centre ? tube.centre[j] : 0;
        for (size_t p = 0; p < count; p++) {
            square[p] = (j ? square[p] : 0) + (w[p] - centre) * (w[p] - centre);
            left[p] = square[p] < tube.radius * tube.radius ? left[p] : 1;
        }
    }
}
/* [/tail-supremum] */

static void watch_tube(const void *context, mcsa_simulation *simulation, const mcsa_block *block)
{
    mcsa_tube tube = ((const leavers *)context)->tube;
    _Alignas(64) double left[MCSA_BLOCK] = {0};
    for (uint64_t k = tube.first_k; k <= tube.last_k; k++)
        mark_outside(mcsa_advance_block(simulation, block, k, tube.last_k), tube, left);
    *(uint64_t *)block->tally = (uint64_t)mcsa_sum(block->count, left);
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
