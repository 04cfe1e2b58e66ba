#include "base/parallel.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "base/portable.h"

enum { WAVE_BLOCKS = 4096, WAVE_BYTES = 1 << 22, RUNS_IN_WAVE = 256, CACHE_LINE = 64 };
/* That of a main thread. macOS would give a new one only 512 kB. */
enum { STACK_BYTES = 1 << 23 };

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
    memset(block.tally, 0, loop->job.tally_size);
    mcsa_block_progress(&block, 0);
    MCSA_TRY(loop->job.run(loop->job.context, &block));
    return mcsa_arena_status(&arena);
}

typedef struct {
    const loop_state *loop;
    uint64_t first;
    size_t count;
    atomic_size_t next_slot;
} wave_state;

typedef struct {
    wave_state *wave;
    pthread_t thread;
    void (*progress)(double fraction);
    mcsa_status failure;
    size_t failed_slot;
} worker;

/* A loop inside a block stays on that block's thread, since the cores are already in use. */
static _Thread_local bool among_workers;

/* Takes runs of slots in increasing order, so a worker's first failure is its earliest. */
static void work(worker *self)
{
    wave_state *wave = self->wave;
    size_t run = 1 + wave->count / RUNS_IN_WAVE, start;
    while ((start = atomic_fetch_add(&wave->next_slot, run)) < wave->count)
        for (size_t slot = start; slot < mcsa_min(start + run, wave->count); slot++) {
            mcsa_block block = block_at(wave->loop, wave->first + slot, slot);
            block.progress = self->progress;
            self->failure = run_block(wave->loop, block);
            if (self->failure.code != MCSA_OK) {
                self->failed_slot = slot;
                return;
            }
        }
}

static void *work_on_new_thread(void *self)
{
    among_workers = true;
    work(self);
    return NULL;
}

/* The threads last for one wave. OpenMP's would spin between waves, and on a busy machine that
 * doubles the processor time. */
static mcsa_status run_wave(const loop_state *loop, worker *team, uint64_t first, size_t count)
{
    wave_state wave = {.loop = loop, .first = first, .count = count};
    size_t wanted = mcsa_min((size_t)loop->workers.threads, count), started = 1;
    team[0] = (worker){.wave = &wave, .progress = loop->workers.progress, .failed_slot = count};
    pthread_attr_t stack;
    pthread_attr_init(&stack);
    pthread_attr_setstacksize(&stack, STACK_BYTES);
    for (; started < wanted; started++) {
        team[started] = (worker){.wave = &wave, .failed_slot = count};
        if (pthread_create(&team[started].thread, &stack, work_on_new_thread, &team[started]) != 0)
            break;
    }
    pthread_attr_destroy(&stack);
    bool was_among_workers = among_workers;
    among_workers |= started > 1;
    work(&team[0]);
    among_workers = was_among_workers;

    const worker *earliest = &team[0];
    for (size_t i = 1; i < started; i++) {
        pthread_join(team[i].thread, NULL);
        if (team[i].failed_slot < earliest->failed_slot)
            earliest = &team[i];
    }
    return earliest->failure;
}

int mcsa_thread_count(mcsa_workers workers)
{
    if (among_workers)
        return 1;
    if (workers.threads > 0)
        return workers.threads;
    return mcsa_core_count();
}

mcsa_status mcsa_run_blocks(mcsa_workers workers, mcsa_job job)
{
    MCSA_SCRATCH(scratch);
    if (job.block_size == 0)
        job.block_size = MCSA_BLOCK;
    workers.threads = job.items > job.block_size ? mcsa_thread_count(workers) : 1;
    loop_state loop = {
        .job = job,
        .workers = workers,
        .blocks = job.items / job.block_size + (job.items % job.block_size != 0),
        .stride = (job.tally_size / CACHE_LINE + 1) * CACHE_LINE,
    };
    size_t wave = mcsa_min(WAVE_BLOCKS, WAVE_BYTES / loop.stride);
    wave = mcsa_min(mcsa_max(wave, (size_t)workers.threads), loop.blocks);
    loop.tallies = mcsa_alloc(&scratch, wave, loop.stride);
    worker *team = MCSA_NEW(&scratch, worker, mcsa_min((size_t)workers.threads, wave));
    MCSA_TRY(mcsa_arena_status(&scratch));

    for (uint64_t first = 0; first < loop.blocks; first += wave) {
        size_t count = mcsa_min(wave, loop.blocks - first);
        MCSA_TRY(run_wave(&loop, team, first, count));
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
