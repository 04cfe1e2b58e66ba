#include "typed/sampled/trend.h"

#include <math.h>

#include "base/elementary.h"

/* In standard errors: the margin of a bound, and how far from 0 a level must be. */
static const double MARGIN = 3, CLEAR_OF_ZERO = 5;

/* A level must rule out a fall like (log k)^-SLOWEST. A change by less than NEGLIGIBLE of the value
 * in a half-decade counts as none. */
static const double SLOWEST = 0.25, NEGLIGIBLE = 5e-5;

/* A steady rate keeps this much of itself from one span to the next, and does not gain this much.
 */
static const double STEADY = 0.85, SUDDEN = 2.2;

mcsa_windows mcsa_windows_to(uint64_t last_k)
{
    mcsa_windows windows = {0};
    double ends[MCSA_MOST_WINDOWS], decade = (double)last_k;
    for (size_t j = 0; j < MCSA_MOST_WINDOWS; j++) {
        ends[j] = round(j % 2 ? decade / sqrt(10) : decade);
        decade /= j % 2 ? 10 : 1;
        windows.count += ends[j] >= 1 && (j == 0 || ends[j] < ends[j - 1]) && windows.count == j;
    }
    for (size_t j = 0; j < windows.count; j++)
        windows.ends[j] = (uint64_t)ends[windows.count - 1 - j];
    return windows;
}

double mcsa_trend_error(const mcsa_trend *trend, size_t window)
{
    return sqrt(trend->covariance[window][window]);
}

static mcsa_trend scaled(const mcsa_trend *trend, const double *factors)
{
    mcsa_trend result = *trend;
    for (size_t i = 0; i < trend->count; i++) {
        result.value[i] *= factors[i];
        for (size_t j = 0; j < trend->count; j++)
            result.covariance[i][j] = result.covariance[i][j] * factors[i] * factors[j];
    }
    return result;
}

mcsa_trend mcsa_trend_from(const mcsa_trend *trend, double level)
{
    mcsa_trend distance = *trend;
    for (size_t j = 0; j < trend->count; j++)
        distance.value[j] =
            (trend->value[j] - level) * (trend->value[trend->count - 1] < level ? -1 : 1);
    return distance;
}

mcsa_trend mcsa_trend_times_power(const mcsa_trend *trend, double exponent)
{
    double factors[MCSA_MOST_WINDOWS];
    for (size_t j = 0; j < trend->count; j++)
        factors[j] = mcsa_pow(trend->k[j], exponent);
    return scaled(trend, factors);
}

mcsa_trend mcsa_trend_reciprocal(const mcsa_trend *trend)
{
    double factors[MCSA_MOST_WINDOWS];
    for (size_t j = 0; j < trend->count; j++)
        factors[j] = 1 / (trend->value[j] * trend->value[j]);
    return scaled(trend, factors);
}

static mcsa_trend share_of_pool(const mcsa_trend *trend, double share, size_t windows_shared)
{
    double factors[MCSA_MOST_WINDOWS];
    for (size_t j = 0; j < trend->count; j++)
        factors[j] = j < windows_shared ? share : 1;
    return scaled(trend, factors);
}

mcsa_trend mcsa_trend_pooled(const mcsa_trend *a, double a_paths, const mcsa_trend *b,
                             double b_paths)
{
    if (a->count < b->count)
        return mcsa_trend_pooled(b, b_paths, a, a_paths);
    mcsa_trend sum = share_of_pool(a, a_paths / (a_paths + b_paths), b->count);
    mcsa_trend rest = share_of_pool(b, b_paths / (a_paths + b_paths), b->count);
    for (size_t i = 0; i < rest.count; i++) {
        sum.value[i] += rest.value[i];
        for (size_t j = 0; j < rest.count; j++)
            sum.covariance[i][j] += rest.covariance[i][j];
    }
    return sum;
}

typedef struct {
    double value, error;
} estimate;

/* The sum of weights[i] times the value in windows[i]. */
static estimate contrast(const mcsa_trend *trend, size_t count, const size_t *windows,
                         const double *weights)
{
    double value = 0, variance = 0;
    for (size_t i = 0; i < count; i++) {
        value += weights[i] * trend->value[windows[i]];
        for (size_t j = 0; j < count; j++)
            variance += weights[i] * trend->covariance[windows[i]][windows[j]] * weights[j];
    }
    return (estimate){value, sqrt(variance < 0 ? 0 : variance)};
}

mcsa_trend mcsa_trend_without_transient(const mcsa_trend *trend, double exponent)
{
    double ratio = mcsa_pow(10, -exponent / 2), own = 1 / (1 - ratio), previous = -ratio * own;
    mcsa_trend result = *trend;
    for (size_t i = trend->count; i-- > 1;) {
        result.value[i] = own * result.value[i] + previous * result.value[i - 1];
        for (size_t j = 0; j < trend->count; j++)
            result.covariance[i][j] =
                own * result.covariance[i][j] + previous * result.covariance[i - 1][j];
    }
    for (size_t j = trend->count; j-- > 1;)
        for (size_t i = 0; i < trend->count; i++)
            result.covariance[i][j] =
                own * result.covariance[i][j] + previous * result.covariance[i][j - 1];
    return result;
}

static estimate fall(const mcsa_trend *trend, size_t from, size_t to)
{
    return contrast(trend, 2, (size_t[]){from, to}, (double[]){1, -1});
}

/* log(value[from] / value[to]); NaN unless both are positive. */
static estimate log_fall(const mcsa_trend *trend, size_t from, size_t to)
{
    double before = trend->value[from], after = trend->value[to];
    estimate relative =
        contrast(trend, 2, (size_t[]){from, to}, (double[]){1 / before, -1 / after});
    return (estimate){before > 0 && after > 0 ? mcsa_log(before / after) : NAN, relative.error};
}

/* The same for 1 / log k. */
static double logarithmic_fall(const mcsa_trend *trend, size_t from, size_t to)
{
    return mcsa_log(mcsa_log(trend->k[to]) / mcsa_log(trend->k[from]));
}

static double lowest(estimate x)
{
    return x.value - MARGIN * x.error;
}

static double highest(estimate x)
{
    return x.value + MARGIN * x.error;
}

static estimate size_of(estimate x)
{
    return (estimate){fabs(x.value), x.error};
}

static bool keeps_up(estimate earlier, estimate later)
{
    return later.value >= STEADY * earlier.value - MARGIN * sqrt(earlier.error * earlier.error +
                                                                 later.error * later.error);
}

bool mcsa_trend_keeps_falling(const mcsa_trend *trend)
{
    size_t last = trend->count - 1;
    estimate halves[] = {log_fall(trend, last - 2, last - 1), log_fall(trend, last - 1, last)};
    bool steady = keeps_up(log_fall(trend, last - 4, last - 2), log_fall(trend, last - 2, last)) &&
                  keeps_up(halves[0], halves[1]);
    return steady || lowest(halves[1]) >= STEADY * highest(halves[0]);
}

/* The log fall in the decade before last, less that in the decade to `end`. */
static estimate slowing(const mcsa_trend *trend, size_t end)
{
    const double *value = trend->value;
    estimate relative =
        contrast(trend, 3, (size_t[]){end - 4, end - 2, end},
                 (double[]){1 / value[end - 4], -2 / value[end - 2], 1 / value[end]});
    return (estimate){log_fall(trend, end - 4, end - 2).value - log_fall(trend, end - 2, end).value,
                      relative.error};
}

bool mcsa_trend_nears_floor(const mcsa_trend *trend)
{
    estimate now = slowing(trend, trend->count - 1), before = slowing(trend, trend->count - 3);
    return mcsa_last_value(trend) > CLEAR_OF_ZERO * mcsa_last_error(trend) && lowest(now) > 0 &&
           !(now.value < before.value - before.error);
}

/* `pace` is the least rate, as a multiple of that of 1 / log k. */
static bool falls_steadily(const mcsa_trend *trend, double pace, bool may_quicken)
{
    if (trend->count < MCSA_FEWEST_WINDOWS)
        return false;
    size_t last = trend->count - 1;
    estimate whole = log_fall(trend, last - 4, last);
    estimate decades[] = {log_fall(trend, last - 4, last - 2), log_fall(trend, last - 2, last)};
    estimate halves[] = {log_fall(trend, last - 2, last - 1), log_fall(trend, last - 1, last)};
    bool fast = lowest(whole) > pace * logarithmic_fall(trend, last - 4, last) &&
                decades[1].value >
                    fmax(pace * logarithmic_fall(trend, last - 2, last), 2 * decades[1].error);
    bool quickens = lowest(decades[1]) > SUDDEN * highest(decades[0]) ||
                    lowest(halves[1]) > SUDDEN * highest(halves[0]);
    return fast && mcsa_trend_keeps_falling(trend) && (may_quicken || !quickens);
}

bool mcsa_trend_falls(const mcsa_trend *trend)
{
    return falls_steadily(trend, 0.75, false);
}

bool mcsa_trend_grows(const mcsa_trend *trend)
{
    mcsa_trend reciprocal = mcsa_trend_reciprocal(trend);
    return falls_steadily(&reciprocal, 1.5, true) &&
           lowest(log_fall(&reciprocal, trend->count - 5, trend->count - 3)) > 0;
}

/* The last windows have the fewest paths, so the increments may be read from earlier ones. The rate
 * must then be kept to the end. */
bool mcsa_trend_compounds(const mcsa_trend *trend)
{
    enum { SPAN = 3, LATEST_UNREAD = 2 };
    if (trend->count < MCSA_FEWEST_WINDOWS + SPAN + 1)
        return false;
    mcsa_trend reciprocal = mcsa_trend_reciprocal(trend);
    size_t last = trend->count - 1;
    if (!mcsa_trend_keeps_falling(&reciprocal) ||
        !(lowest(log_fall(&reciprocal, last - SPAN, last)) > 0))
        return false;
    for (size_t end = last - LATEST_UNREAD; end <= last; end++) {
        size_t middle = end - SPAN, first = middle - SPAN;
        estimate bend = contrast(trend, 3, (size_t[]){first, middle, end}, (double[]){1, -2, 1});
        estimate earlier = log_fall(&reciprocal, first, middle);
        if (bend.value > MCSA_SIGNIFICANT * bend.error && lowest(earlier) > 0 &&
            keeps_up(earlier, log_fall(&reciprocal, middle, end)) &&
            keeps_up(earlier, log_fall(&reciprocal, last - SPAN, last)))
            return true;
    }
    return false;
}

bool mcsa_trend_levels_off(const mcsa_trend *trend)
{
    static const double SHRINKAGE_IN_A_DECADE = 0.36;
    size_t last = trend->count - 1;
    estimate rise = fall(trend, last, last - 1), earlier = fall(trend, last - 2, last - 3);
    return highest(size_of(rise)) <= SHRINKAGE_IN_A_DECADE * lowest(earlier) &&
           highest(rise) < trend->value[last - 1] * logarithmic_fall(trend, last - 1, last);
}

static bool fell(const mcsa_trend *trend, size_t from)
{
    size_t last = trend->count - 1;
    estimate change = fall(trend, from, last);
    return !(change.value <= MCSA_SIGNIFICANT * change.error +
                                 NEGLIGIBLE * (double)(last - from) * trend->value[last]);
}

bool mcsa_trend_fell_since(const mcsa_trend *trend, size_t first)
{
    for (size_t from = first; from + 1 < trend->count; from++)
        if (fell(trend, from))
            return true;
    return false;
}

static double allowed_fall(const mcsa_trend *trend, size_t from)
{
    return mcsa_last_value(trend) *
           (mcsa_exp(SLOWEST * logarithmic_fall(trend, from, trend->count - 1)) - 1);
}

/* Whether the fall since that window is too small for even a very slow convergence. If the value
 * rests on n paths, then 1/n of it could go at any time, however still they have been. */
static bool fall_is_small(const mcsa_trend *trend, size_t from, bool may_rise)
{
    static const double ALLOWED_RISE = 4, LARGEST_RISE = 0.3;
    size_t last = trend->count - 1;
    double level = trend->value[last], allowed = allowed_fall(trend, from);
    estimate change = fall(trend, from, last);
    change.error += trend->covariance[last][last] / level;
    return highest(change) <= allowed &&
           (may_rise || -change.value <= fmin(ALLOWED_RISE * allowed, LARGEST_RISE * level));
}

/* How much more the last fall is than `ratio` times the one before. */
static estimate excess_fall(const mcsa_trend *trend, double ratio)
{
    size_t last = trend->count - 1;
    return contrast(trend, 3, (size_t[]){last - 2, last - 1, last},
                    (double[]){-ratio, 1 + ratio, -1});
}

/* Whether the changes shrink geometrically, and faster than those of a power of log k. */
static bool comes_to_rest(const mcsa_trend *trend)
{
    size_t last = trend->count - 1;
    double ratio = fmin(0.8, 1 - 2.6 / mcsa_log(trend->k[last])), shrinkage = 1;
    if (lowest(excess_fall(trend, ratio)) > 0 || !fall_is_small(trend, last - 1, false))
        return false;
    for (size_t back = 1; back < MCSA_WINDOWS_READ; back++) {
        shrinkage *= ratio;
        if (highest(size_of(fall(trend, last - 1, last))) <=
            shrinkage * lowest(size_of(fall(trend, last - back - 1, last - back))))
            return true;
    }
    return false;
}

/* The first window of a span over which it stays, or the count if there is none. */
static size_t stays_since(const mcsa_trend *trend, bool may_rise)
{
    static const double EARLIEST = 30, QUICKENING = 1.5;
    size_t last = trend->count - 1;
    if (trend->count < MCSA_FEWEST_WINDOWS ||
        !(trend->value[last] > CLEAR_OF_ZERO * mcsa_trend_error(trend, last)))
        return trend->count;
    bool starting_to_fall =
        lowest(excess_fall(trend, QUICKENING)) > 0 && lowest(fall(trend, last - 1, last)) > 0;
    for (size_t from = last - 1;
         !starting_to_fall && trend->k[from] >= EARLIEST && !fell(trend, from); from--)
        if (from + 2 <= last && fall_is_small(trend, from, may_rise))
            return from;
    return comes_to_rest(trend) ? last : trend->count;
}

/* A shallower sample is precise enough to see the last of a transient, which is no contradiction.
 */
static bool contradicts(const mcsa_trend *trend, size_t since, bool shallower)
{
    for (size_t from = since; from + 1 < trend->count; from++)
        if (fell(trend, from) && !(shallower && trend->value[from] - mcsa_last_value(trend) <
                                                    0.75 * allowed_fall(trend, from)))
            return true;
    return false;
}

bool mcsa_trends_stay(size_t count, const mcsa_trend *trends, bool may_rise)
{
    for (size_t i = 0; i < count; i++) {
        size_t since = stays_since(&trends[i], may_rise);
        bool stays = since < trends[i].count;
        for (size_t other = 0; stays && other < count; other++)
            stays = other == i ||
                    !contradicts(&trends[other], since, trends[other].count < trends[i].count);
        if (stays)
            return true;
    }
    return false;
}
