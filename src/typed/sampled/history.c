#include "typed/sampled/history.h"

#include "typed/sampled/simulator.h"

enum { MOST_TIMES = 120 };

typedef struct {
    mcsa_bands *bands;
    uint64_t paths;
    double *kept[MOST_TIMES]; /* a row of paths for each state */
} measurement;

static size_t paths_kept(const measurement *m, size_t time)
{
    return mcsa_min(m->paths,
                    time + 1 == m->bands->times ? MCSA_FINAL_PATHS_KEPT : MCSA_PATHS_KEPT);
}

static void run_measurement(const void *context, const mcsa_block *block, mcsa_runner *runner)
{
    const measurement *m = context;
    const mcsa_bands *bands = m->bands;
    mcsa_moments *moments = block->tally;
    for (size_t t = 0; t < bands->times; t++) {
        mcsa_run_to(runner, bands->k[t]);
        for (size_t j = 0, kept = paths_kept(m, t); j < bands->dimension; j++) {
            const double *row = mcsa_state_row(runner, j);
            double finite[MCSA_BLOCK];
            size_t count = 0;
            for (size_t p = 0; p < block->count; p++) {
                if (block->first < kept)
                    m->kept[t][j * kept + block->first + p] = isfinite(row[p]) ? row[p] : NAN;
                if (isfinite(row[p]))
                    finite[count++] = row[p];
            }
            if (count > 0)
                moments[t * bands->dimension + j] = mcsa_moments_of(count, finite);
        }
        mcsa_block_progress(block, (double)bands->k[t] / (double)bands->k[bands->times - 1]);
    }
}

static void merge_measurement(void *context, const mcsa_block *block)
{
    const mcsa_bands *bands = ((measurement *)context)->bands;
    const mcsa_moments *moments = block->tally;
    for (size_t i = 0; i < bands->times * bands->dimension; i++)
        if (moments[i].count > 0)
            mcsa_moments_merge(&bands->at[i].moments, moments[i]);
}

mcsa_status mcsa_measure_states(mcsa_arena *arena, const mcsa_system *system, mcsa_source source,
                                uint64_t paths, uint64_t last_k, bool history, mcsa_bands *bands)
{
    MCSA_SCRATCH(scratch);
    uint64_t *k = MCSA_NEW(arena, uint64_t, MOST_TIMES);
    if (!k)
        return mcsa_no_memory();
    *bands = (mcsa_bands){.dimension = system->state_count, .k = k};
    for (size_t i = 0; history && i + 1 < MOST_TIMES; i++) {
        uint64_t step = (uint64_t)mcsa_pow((double)last_k, (double)i / (MOST_TIMES - 1));
        if (step < last_k && (i == 0 || step > k[bands->times - 1]))
            k[bands->times++] = step;
    }
    k[bands->times++] = last_k;
    size_t cells = bands->times * bands->dimension;
    measurement m = {bands, .paths = paths};
    bands->at = MCSA_NEW(arena, mcsa_band, cells);
    for (size_t t = 0; t < bands->times; t++)
        m.kept[t] = MCSA_NEW(&scratch, double, bands->dimension *paths_kept(&m, t));
    if (!bands->at || scratch.failed)
        return mcsa_no_memory();
    MCSA_TRY(mcsa_run_paths(system, source,
                            (mcsa_path_job){paths, cells * sizeof(mcsa_moments), run_measurement,
                                            merge_measurement, &m}));
    for (size_t t = 0; t < bands->times; t++)
        for (size_t j = 0; j < bands->dimension; j++)
            mcsa_band_finish(&bands->at[t * bands->dimension + j], paths_kept(&m, t),
                             m.kept[t] + j * paths_kept(&m, t));
    return mcsa_ok();
}
