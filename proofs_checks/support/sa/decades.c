#include "proofs_checks/support/sa/experiments.h"

#include <math.h>

enum { OPERATIONS_IN_A_STEP = 32 };

typedef struct {
    const long_run *run;
    const funnel *walls;
    bool may_end_early;
    run_record *found;
} decades_job;

/* What is kept for each lane. The last three start afresh in each segment. */
typedef struct {
    _Alignas(64) double error[MCSA_BLOCK];
    double first_error[MCSA_BLOCK], largest_square[MCSA_BLOCK], largest_gap[MCSA_BLOCK];
} lanes;

bool has_exact_law(const long_run *run)
{
    return run->tails == EXACTLY_NORMAL && run->plain.gain != 0 && !run->plain.half_kick_below &&
           !run->g->bend;
}

/* [plain-step] */
/* Compares the step just taken with the plain recursion's, from the same error and draws. */
MCSA_KERNEL static void compare_step(const long_run *run, const mcsa_paths *paths, double alpha,
                                     double kick, lanes *restrict seen)
{
    _Alignas(64) double g[MCSA_BLOCK];
    const plain_recursion plain = run->plain;
    const double *w = paths->w, *draw = plain.draws_sample ? paths->sample : paths->noise;
    double limit = run->limit ? *run->limit : 0;
    double above = kick * plain.gain, below = plain.half_kick_below ? above / 2 : above;
    curve_values(run->g, paths->count, seen->error, g);
    for (size_t p = 0, count = paths->count; p < count; p++) {
        double d = seen->error[p];
        double next = d - alpha * g[p] + (d > 0 ? above : below) * (draw[p] - plain.mean);
        double gap = fabs(w[p] - limit - next);
        seen->largest_gap[p] = gap > seen->largest_gap[p] ? gap : seen->largest_gap[p];
        seen->error[p] = w[p] - limit;
    }
}
/* [/plain-step] */

/* Returns the law that a straight g would give an error of 1 by the end of the segment. */
static normal_law follow_segment(const long_run *run, mcsa_simulation *simulation, segment steps,
                                 lanes *seen)
{
    normal_law law = {1, 0};
    memcpy(seen->first_error, seen->error, sizeof seen->error);
    memset(seen->largest_square, 0, sizeof seen->largest_square);
    memset(seen->largest_gap, 0, sizeof seen->largest_gap);
    for (uint64_t k = steps.first_k; k < steps.last_k; k++) {
        const mcsa_paths *paths = mcsa_advance_to(simulation, k + 1);
        mcsa_keep_largest_square(paths, run->limit, seen->largest_square);
        if (run->plain.gain == 0)
            continue;
        double alpha = exact_step(run->known.steps, k), kick = exact_step(run->known.kick, k);
        double kept = 1 - alpha * run->g->linear;
        compare_step(run, paths, alpha, kick, seen);
        law = (normal_law){kept * law.mean, kept * kept * law.variance + kick * kick};
    }
    return law;
}

static void tally_gaps(const lanes *seen, size_t count, run_record *tally)
{
    for (size_t p = 0; p < count; p++) {
        double scale =
            ROOT + MOST_SLOPE * (fabs(seen->first_error[p]) + sqrt(seen->largest_square[p]));
        mcsa_worst_offer(&tally->plain_gap, seen->largest_gap[p], 0,
                         mcsa_rounding(OPERATIONS_IN_A_STEP, scale));
    }
}

static void tally_innovations(const lanes *seen, size_t count, normal_law law, decade_tally *decade,
                              run_record *by_lane)
{
    double z[MCSA_BLOCK];
    for (size_t p = 0; p < count; p++)
        z[p] = (seen->error[p] - law.mean * seen->first_error[p]) / sqrt(law.variance);
    mcsa_moments_merge(&decade->innovations, mcsa_moments_of(count, z));
    if (!by_lane)
        return;
    by_lane->innovations++;
    for (size_t p = 0; p < count; p++) {
        by_lane->large[p] += fabs(z[p]) > NORMAL_QUARTILE;
        by_lane->like_neighbour[p] += (z[p] > 0) == (z[(p + 1) % count] > 0);
    }
}

static void watch(const void *context, mcsa_simulation *simulation, const mcsa_block *block)
{
    const decades_job *job = context;
    const long_run *run = job->run;
    const segment *steps = job->walls->segments, *end = steps + job->walls->count;
    run_record *tally = block->tally;
    lanes seen = {.error = {0}};
    tally->plain_gap.relation = MCSA_EQUAL;
    for (size_t p = 0; p < block->count; p++)
        seen.error[p] = run->known.start;

    decade_tally *decade = tally->decades;
    bool decided = false;
    for (uint64_t decade_end = 10; steps < end && !decided; decade_end *= 10, decade++) {
        bool has_left[MCSA_BLOCK] = {false}, last_decade = decade_end == end[-1].last_k;
        tally->depth = decade_end;
        for (; steps < end && steps->last_k <= decade_end && !decided; steps++) {
            normal_law law = follow_segment(run, simulation, *steps, &seen);
            for (size_t p = 0; p < block->count; p++) {
                double largest = sqrt(seen.largest_square[p]);
                bool outside = largest >= steps->radius;
                decade->exits += outside && !has_left[p];
                has_left[p] |= outside;
                decade->largest_error = fmax(decade->largest_error, largest);
            }
            if (run->plain.gain != 0)
                tally_gaps(&seen, block->count, tally);
            if (has_exact_law(run))
                tally_innovations(&seen, block->count, law, decade, last_decade ? tally : NULL);
            decided = job->may_end_early && decade->exits == block->count;
        }
    }
    memcpy(tally->last_error, seen.error, sizeof seen.error);
}

static void merge(void *context, const mcsa_block *block)
{
    run_record *found = ((decades_job *)context)->found;
    const run_record *tally = block->tally;
    if (block->index == 0) {
        *found = *tally;
        return;
    }
    for (size_t d = 0; d < MOST_DECADES; d++) {
        decade_tally *decade = &found->decades[d];
        decade->exits += tally->decades[d].exits;
        decade->largest_error = fmax(decade->largest_error, tally->decades[d].largest_error);
        mcsa_moments_merge(&decade->innovations, tally->decades[d].innovations);
    }
    mcsa_worst_offer(&found->plain_gap, tally->plain_gap.observed, 0, tally->plain_gap.tolerance);
}

const run_record *watch_decades(mcsa_check *check, const long_run *run, const funnel *walls,
                                uint64_t paths)
{
    bool one_block = paths <= MCSA_BLOCK; /* a block cannot know what the others have seen */
    decades_job job = {run, walls, run->until_all_leave && one_block,
                       MCSA_ARRAY(check, run_record, 1)};
    mcsa_must(check, mcsa_observe((mcsa_ensemble){run->process, mcsa_arm_source(check), paths},
                                  (mcsa_observer){sizeof(run_record), watch, merge, &job}));
    return job.found;
}
