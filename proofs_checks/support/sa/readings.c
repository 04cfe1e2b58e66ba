#include "proofs_checks/support/sa/experiments.h"

#include <inttypes.h>
#include <math.h>

reading value_at(mcsa_process process, uint64_t k)
{
    return quantity_at("the value", (mcsa_field){NULL, NULL}, process, k);
}

reading quantity_at(const char *label, mcsa_field quantity, mcsa_process process, uint64_t k)
{
    return (reading){label, process, {.first_k = k, .last_k = k}, quantity};
}

reading leaving(mcsa_process process, mcsa_tube tube)
{
    return (reading){.process = process, .window = tube};
}

typedef struct {
    reading seen;
    mcsa_moments moments;
} reading_job;

MCSA_KERNEL static void watch(const void *context, mcsa_simulation *simulation,
                              const mcsa_block *block)
{
    const reading *seen = &((const reading_job *)context)->seen;
    _Alignas(64) double largest[MCSA_BLOCK] = {0}, values[MCSA_BLOCK];
    for (uint64_t k = seen->window.first_k; k <= seen->window.last_k; k++) {
        const mcsa_paths *paths = mcsa_advance_to(simulation, k);
        const double *now = mcsa_field_or(seen->quantity, paths, values, paths->w);
        bool first = k == seen->window.first_k;
        for (size_t p = 0; p < block->count; p++)
            largest[p] = first || now[p] > largest[p] ? now[p] : largest[p];
    }
    *(mcsa_moments *)block->tally = mcsa_moments_of(block->count, largest);
}

static void merge(void *context, const mcsa_block *block)
{
    mcsa_moments_merge(&((reading_job *)context)->moments, *(const mcsa_moments *)block->tally);
}

mcsa_moments take_reading(mcsa_check *check, reading seen, uint64_t paths)
{
    reading_job job = {.seen = seen};
    mcsa_must(check, mcsa_observe((mcsa_ensemble){seen.process, mcsa_arm_source(check), paths},
                                  (mcsa_observer){sizeof job.moments, watch, merge, &job}));
    return job.moments;
}

static const char *describe(mcsa_check *check, const char *statistic, reading seen)
{
    mcsa_arena *arena = mcsa_check_arena(check);
    uint64_t first = seen.window.first_k, last = seen.window.last_k;
    const char *what =
        seen.label ? seen.label : mcsa_format(arena, "%.4g or more away", seen.window.radius);
    if (first == last)
        return mcsa_format(arena, "%s %s at k = %" PRIu64, statistic, what, last);
    return mcsa_format(arena, "%s %s at some k from %" PRIu64 " to %" PRIu64, statistic, what,
                       first, last);
}

static mcsa_moments sample_paths(mcsa_check *check, const void *seen, uint64_t paths)
{
    return take_reading(check, *(const reading *)seen, paths);
}

variable as_variable(mcsa_check *check, reading seen)
{
    return (variable){describe(check, "mean of", seen), "its mean square about the predicted mean",
                      sample_paths, KEEP(check, seen)};
}

void reject_shifted_law(mcsa_check *check, reading seen, normal_law claimed, double gain)
{
    const double shift = 0.05 * sqrt(claimed.variance);
    biased_process biased = {seen.process, shift / gain, .first_k = 1};
    seen.process = with_bias(&biased);
    open_nearest_limit(check, biased.bias);
    reject_law(check, seen, claimed, (normal_law){claimed.mean + shift, claimed.variance});
}

static uint64_t count_paths(mcsa_check *check, const void *plan, uint64_t paths, uint64_t *count)
{
    const reading *seen = plan;
    mcsa_ensemble ensemble = {seen->process, mcsa_arm_source(check), paths};
    if (seen->quantity.evaluate)
        *count = (uint64_t)llround(take_reading(check, *seen, paths).mean * (double)paths);
    else
        mcsa_must(check, mcsa_count_leaving(ensemble, seen->window, count));
    return paths;
}

event as_event(mcsa_check *check, reading seen)
{
    return (event){describe(check, "share of paths", seen), 1, count_paths, KEEP(check, seen)};
}
