/* What the exact oracles are asked, and how they record their answers. */
#ifndef MCSA_TYPED_ORACLES_H
#define MCSA_TYPED_ORACLES_H

#include "typed/language/system.h"

enum { MCSA_MOST_TARGETS = 3, MCSA_CROSS_CHECKED_STEPS = 32 };

/* A mean over a window of steps. Its rounding error is proportional to the magnitude. */
typedef struct {
    double low, high, last, magnitude;
} mcsa_window_mean;

typedef struct {
    /* Window j is the steps after ends[j - 1], up to ends[j]. */
    size_t window_count, target_count;
    const uint64_t *ends;
    node_id targets[MCSA_MOST_TARGETS];
    bool variance; /* of the one target; its square is then used as a second */
    double budget; /* in the units of mcsa_step_cost */

    const char *method; /* NULL if none applied */
    mcsa_window_mean *spans[MCSA_MOST_TARGETS];
    double peak[MCSA_MOST_TARGETS]; /* the largest size that was finite, and more than rounding */
    bool lacks_moment;              /* see MCSA_NO_MOMENT */
    double cost;

    double early[MCSA_CROSS_CHECKED_STEPS][MCSA_MOST_TARGETS];
    size_t window; /* the one being filled */
} mcsa_exact_means;

/* The rounding error of a mean is taken to be at most this, times its magnitude. */
#define MCSA_MEAN_ROUNDING 1e-13

/* Call it for k = 1, 2, ... in turn. A NaN marks its whole window. */
static inline void mcsa_record_means(mcsa_exact_means *means, uint64_t k, double *values,
                                     double *magnitudes)
{
    if (k <= MCSA_CROSS_CHECKED_STEPS)
        memcpy(means->early[k - 1], values, means->target_count * sizeof *values);
    if (means->variance) {
        values[0] = values[1] - values[0] * values[0];
        magnitudes[0] = magnitudes[1];
    }
    bool fresh = k == 1 || k > means->ends[means->window];
    means->window = k == 1 ? 0 : means->window + fresh;
    for (size_t t = 0; t < means->target_count; t++) {
        mcsa_window_mean *span = &means->spans[t][means->window];
        double value = values[t], size = fabs(value) - MCSA_MEAN_ROUNDING * magnitudes[t];
        if (fresh)
            *span = (mcsa_window_mean){value, value, value, 0};
        span->low = mcsa_operate(OP_MIN, 0, span->low, value);
        span->high = mcsa_operate(OP_MAX, 0, span->high, value);
        span->magnitude = mcsa_operate(OP_MAX, 0, span->magnitude, magnitudes[t]);
        span->last = value;
        means->peak[t] = size > means->peak[t] && size < INFINITY ? size : means->peak[t];
    }
}

static inline uint64_t mcsa_last_step(const mcsa_exact_means *means)
{
    return means->ends[means->window_count - 1];
}

/* Each sets the method if it succeeds. It may leave the system's graph full. */
mcsa_status mcsa_close_moments(const mcsa_system *system, mcsa_exact_means *means);
mcsa_status mcsa_follow_law(const mcsa_system *system, mcsa_exact_means *means);

#endif
