#include "mdp/sweep.h"

#include <math.h>
#include <string.h>

enum { TRANSITIONS_IN_A_BLOCK = 1 << 14 };

typedef struct {
    mcsa_sweeper *sweeper;
    const void *context;
    double largest;
} sweep;

static mcsa_status run_block(const void *context, const mcsa_block *block)
{
    const sweep *job = context;
    *(double *)block->tally = job->sweeper(job->context, block->first, block->first + block->count);
    return mcsa_ok();
}

static void keep_largest(void *context, const mcsa_block *block)
{
    sweep *job = context;
    job->largest = mcsa_larger(job->largest, *(const double *)block->tally);
}

double mcsa_sweep(mcsa_workers workers, size_t states, size_t transitions, mcsa_sweeper *sweeper,
                  const void *context)
{
    size_t blocks = transitions / TRANSITIONS_IN_A_BLOCK;
    sweep job = {sweeper, context, 0};
    mcsa_job shared = {states, states / (blocks + 1) + 1, sizeof(double), run_block, keep_largest,
                       &job};
    workers.progress = NULL;
    /* Sharing can fail only for want of memory, and before any block has run. */
    if (blocks > 1 && mcsa_run_blocks(workers, shared).code == MCSA_OK)
        return job.largest;
    return sweeper(context, 0, states);
}

/* Without its sign, a double orders as its bits do, with NaN above infinity. */
MCSA_KERNEL static int64_t largest_bits(size_t count, const double *x)
{
    int64_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t bits;
        memcpy(&bits, x + i, sizeof bits);
        bits &= INT64_MAX;
        largest = bits > largest ? bits : largest;
    }
    return largest;
}

double mcsa_largest_size(size_t count, const double *x)
{
    int64_t bits = largest_bits(count, x);
    double largest;
    memcpy(&largest, &bits, sizeof largest);
    return isnan(largest) ? INFINITY : largest;
}
