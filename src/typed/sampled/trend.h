/* How a positive quantity, known with errors, behaves over successive half-decades of k. */
#ifndef MCSA_TYPED_TREND_H
#define MCSA_TYPED_TREND_H

#include "base/api.h"

/* A judgement reads the last five windows, which span two decades, and they start after k = 10. */
enum { MCSA_MOST_WINDOWS = 20, MCSA_WINDOWS_READ = 5, MCSA_FEWEST_WINDOWS = 7 };

/* Window j is the steps after ends[j - 1], up to ends[j]. */
typedef struct {
    size_t count;
    uint64_t ends[MCSA_MOST_WINDOWS];
} mcsa_windows;

mcsa_windows mcsa_windows_to(uint64_t last_k);

/* The same paths are seen in every window, so the errors are correlated. That is what lets a small
 * change be told from none. */
typedef struct {
    size_t count;
    double k[MCSA_MOST_WINDOWS], value[MCSA_MOST_WINDOWS];
    double covariance[MCSA_MOST_WINDOWS][MCSA_MOST_WINDOWS];
} mcsa_trend;

/* A difference of this many standard errors is taken to be real. */
#define MCSA_SIGNIFICANT 3.5

double mcsa_trend_error(const mcsa_trend *trend, size_t window);

static inline double mcsa_last_value(const mcsa_trend *trend)
{
    return trend->value[trend->count - 1];
}

static inline double mcsa_last_error(const mcsa_trend *trend)
{
    return mcsa_trend_error(trend, trend->count - 1);
}

/* The distance from a level, signed so that the last is positive. */
mcsa_trend mcsa_trend_from(const mcsa_trend *trend, double level);
mcsa_trend mcsa_trend_times_power(const mcsa_trend *trend, double exponent); /* of k */
mcsa_trend mcsa_trend_reciprocal(const mcsa_trend *trend);

/* Richardson's extrapolation: it removes any multiple of k^-exponent, and keeps a level. */
mcsa_trend mcsa_trend_without_transient(const mcsa_trend *trend, double exponent);

/* The weighted mean of independent samples, in each window that either reaches. */
mcsa_trend mcsa_trend_pooled(const mcsa_trend *a, double a_paths, const mcsa_trend *b,
                             double b_paths);

/* Like a power of k, for two decades, with no sign of a floor or of a transient. */
bool mcsa_trend_falls(const mcsa_trend *trend);

/* Steadily, and faster than any modest power of log k. */
bool mcsa_trend_grows(const mcsa_trend *trend);

/* The rate of its fall has not dropped significantly in the last two decades. */
bool mcsa_trend_keeps_falling(const mcsa_trend *trend);

/* Its fall is slowing, and no less than before, as it would above a floor. Where a faster power of
 * k gives way to a slower one, the slowing dies out. */
bool mcsa_trend_nears_floor(const mcsa_trend *trend);

/* Like a small power of k: at a steady rate, and by increments that grow. Those of a bounded
 * sequence, however slow, must shrink. */
bool mcsa_trend_compounds(const mcsa_trend *trend);

/* Its rises shrink geometrically, and the last is less than that of log k. */
bool mcsa_trend_levels_off(const mcsa_trend *trend);

/* Whether the last value is significantly below that of some window from `first` on. */
bool mcsa_trend_fell_since(const mcsa_trend *trend, size_t first);

/* Positive evidence that it does not tend to 0, from samples of one quantity that run to different
 * depths: one of them is level, or is coming to rest, and none contradicts it. A sample that rises
 * counts as level only if it `may_rise`. Samples with no windows are passed over. */
bool mcsa_trends_stay(size_t count, const mcsa_trend *trends, bool may_rise);

#endif
