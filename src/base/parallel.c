#include "base/parallel.h"

#include <math.h>
#include <string.h>

#ifdef _OPENMP
#include <omp.h>
#else
#define omp_get_max_threads() 1
#define omp_get_thread_num() 0
#endif

enum { WAVE_BLOCKS = 4096, WAVE_BYTES = 1 << 22, CACHE_LINE = 64 };

typedef struct {
    mcsa_job job;
    mcsa_workers workers;
    uint64_t blocks;
    char *tallies;
    size_t stride;
} loop_state;

static mcsa_block block_at(const loop_state *loop, uint64_t index, size_t slot)
{
    uint64_t first = index * loop->job.block_size;
    return (mcsa_block){
        .index = index,
        .first = first,
        .count = mcsa_min(loop->job.block_size, loop->job.items - first),
        .tally = loop->tallies + slot * loop->stride,
        .done_before = (double)index / (double)loop->blocks,
        .share = loop->workers.threads / (double)loop->blocks,
    };
}

static mcsa_status run_block(const loop_state *loop, mcsa_block block)
{
    MCSA_SCRATCH(arena);
    block.arena = &arena;
    block.progress = omp_get_thread_num() == 0 ? loop->workers.progress : NULL;
    memset(block.tally, 0, loop->job.tally_size);
    mcsa_block_progress(&block, 0);
    MCSA_TRY(loop->job.run(loop->job.context, &block));
    return mcsa_arena_status(&arena);
}

static mcsa_status run_wave(const loop_state *loop, uint64_t first, size_t count)
{
    mcsa_status failure = mcsa_ok();
    size_t failed_slot = count;
    int threads = (int)mcsa_min((size_t)loop->workers.threads, count);
#pragma omp parallel for schedule(dynamic, 1 + count / 256) num_threads(threads) if (threads > 1)
    for (size_t slot = 0; slot < count; slot++) {
        mcsa_status status = run_block(loop, block_at(loop, first + slot, slot));
        if (status.code != MCSA_OK) {
#pragma omp critical
            if (slot < failed_slot) {
                failed_slot = slot;
                failure = status;
            }
        }
    }
    return failure;
}

mcsa_status mcsa_run_blocks(mcsa_workers workers, mcsa_job job)
{
    MCSA_SCRATCH(scratch);
    if (job.block_size == 0)
        job.block_size = MCSA_BLOCK;
    if (workers.threads <= 0)
        workers.threads = omp_get_max_threads();
    loop_state loop = {
        .job = job,
        .workers = workers,
        .blocks = job.items / job.block_size + (job.items % job.block_size != 0),
        .stride = (job.tally_size / CACHE_LINE + 1) * CACHE_LINE,
    };
    size_t wave = mcsa_min(WAVE_BLOCKS, WAVE_BYTES / loop.stride);
    wave = mcsa_min(mcsa_max(wave, (size_t)workers.threads), loop.blocks);
    loop.tallies = mcsa_alloc(&scratch, wave, loop.stride);
    MCSA_TRY(mcsa_arena_status(&scratch));

    for (uint64_t first = 0; first < loop.blocks; first += wave) {
        size_t count = mcsa_min(wave, loop.blocks - first);
        MCSA_TRY(run_wave(&loop, first, count));
        for (size_t slot = 0; job.merge && slot < count; slot++) {
            mcsa_block block = block_at(&loop, first + slot, slot);
            job.merge(job.context, &block);
        }
    }
    return mcsa_ok();
}

void mcsa_block_progress(const mcsa_block *block, double fraction)
{
    if (block->progress)
        block->progress(fmin(1, block->done_before + block->share * fraction));
}
