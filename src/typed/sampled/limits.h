/* A limit, posed as channels to sample, and what one sample says of it. */
#ifndef MCSA_TYPED_SAMPLED_LIMITS_H
#define MCSA_TYPED_SAMPLED_LIMITS_H

#include "typed/sampled/sampled.h"

/* Every sample has the first three channels. A limit in distribution has QUANTILES after them, in
 * place of the rest. Last come two for each threshold. */
enum {
    CHANNEL_CENTRE,
    CHANNEL_ERROR,
    CHANNEL_TIE,
    CHANNEL_SQUARE,
    CHANNEL_ABOVE,
    CHANNEL_BELOW,
    CHANNEL_JUMP,
    CHANNEL_SMALL_JUMP
};
enum { QUANTILES = 5 };

typedef struct {
    const mcsa_trial *trial;
    mcsa_statement statement; /* with its nodes in `system` */
    mcsa_system *system;
    mcsa_error_tracked rounded; /* the centre, the subject, and the gap to each threshold */
    size_t channel_count, threshold_count;
    mcsa_channel channels[MCSA_MOST_CHANNELS];
    mcsa_formula_bounds bounds;
    mcsa_extent extent;
    double limit;
} mcsa_posed_limit;

typedef struct {
    mcsa_sample sample;
    uint64_t last_k;
    double rounding;
    mcsa_arrival arrival; /* of the centre, or of an order's exponent */
    mcsa_verdict verdict;
    bool grows; /* without bound, so that a shorter sample must differ */
    double tolerance;
    const char *seen;
} mcsa_limit_reading;

static inline bool mcsa_is_of_mean(const mcsa_posed_limit *q)
{
    return q->statement.kind == MCSA_MEAN_LIMIT || mcsa_is_order(&q->statement);
}

/* In standard deviations from the mean. */
static inline double mcsa_compared_quantile(size_t i)
{
    return 0.8 * ((double)i - (QUANTILES - 1) / 2.0);
}

static inline void mcsa_set_reading(mcsa_limit_reading *r, mcsa_verdict verdict, const char *seen)
{
    r->verdict = verdict;
    r->seen = seen;
}

/* limit_channels.c */
mcsa_status mcsa_pose_limit(const mcsa_trial *trial, mcsa_posed_limit *q);

/* limit_readings.c */
double mcsa_root_mean_square(mcsa_windowed series, size_t window);
void mcsa_read_mean_limit(const mcsa_posed_limit *q, mcsa_limit_reading *r);
void mcsa_read_distribution(const mcsa_posed_limit *q, mcsa_limit_reading *r);
void mcsa_read_order(const mcsa_posed_limit *q, mcsa_limit_reading *r);
bool mcsa_spread_shrinks(const mcsa_posed_limit *q, const mcsa_limit_reading *r);
void mcsa_read_paths(const mcsa_posed_limit *q, mcsa_limit_reading *r);

#endif
