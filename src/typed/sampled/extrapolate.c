#include "typed/sampled/extrapolate.h"

#include "typed/judgement.h"

enum { LAST = MCSA_WINDOWS_READ - 1 };

/* The growth of 1 / (1 - r) in a half-decade is 1 / (p + 1) for (log k)^-p, and 0 for a power. */
static const double MOST_CREEP = 0.1, LEAST_CREEP = 0.01;

/* By Raabe's test, increments with a steady creep below 1 have a finite sum. */
static const double SUMMABLE_CREEP = 0.7;

/* Two powers of k make it grow for a while too. That is allowed for where the ratio is low. */
static const double LOW_RATIO = 0.75, CREEP_OF_A_MIXTURE = 0.3;

/* A value counts only if its rounding error is this small a part of it, and a difference only if it
 * is this many times the error. */
static const double PRECISE = 1e-3, FAR_BEYOND = 100;

/* An irregular sequence is judged as a noisy one would be, with this relative error. */
static const double IRREGULARITY = 0.002;

mcsa_precision mcsa_precision_near(double limit, double peak)
{
    static const double TYPED_DIGITS = 1e-9, LAST_DIGITS = 1e-13;
    double scale = fmin(1, peak);
    return (mcsa_precision){TYPED_DIGITS * fabs(limit) + LAST_DIGITS * scale,
                            TYPED_DIGITS * (fabs(limit) + scale)};
}

typedef struct {
    enum { ERRATIC, MONOTONE, CONVERGES, DIVERGES } kind;
    /* A claimed limit agrees if it is within `near` of this one, and disagrees if beyond `far`. */
    double limit, near, far;
    double ratio;  /* of the last two increments */
    bool summable; /* the increments, though they shrink only like a power of log k */
} outlook;

/* The increments do not shrink, and would not start to if their ratio went on falling as it is. */
static bool diverges(const double *ratio, double first_k)
{
    static const double HALF_DECADES_AHEAD = 9.6, SLACK = 1e-3, QUICKENING = 1.5;
    double earlier = mcsa_log(ratio[0] / ratio[1]), later = mcsa_log(ratio[1] / ratio[2]);
    bool saturating = later > QUICKENING * earlier && later > 1e-4 + 4 / first_k;
    return !saturating && mcsa_log(ratio[2]) - HALF_DECADES_AHEAD * fmax(0, later) >= -SLACK;
}

static outlook outlook_of(const double *x, double error, double first_k)
{
    double step[LAST], ratio[LAST - 1], scale[LAST - 1];
    for (size_t i = 0; i < LAST; i++)
        step[i] = x[i + 1] - x[i];
    if (fabs(step[3]) <= error)
        return (outlook){CONVERGES, x[LAST], error, .far = FAR_BEYOND * error};
    for (size_t i = 0; i + 1 < LAST; i++) {
        ratio[i] = step[i + 1] / step[i];
        scale[i] = 1 / (1 - ratio[i]);
        if (!(ratio[i] > 0 && isfinite(ratio[i])))
            return (outlook){.kind = ERRATIC};
    }
    if (diverges(ratio, first_k))
        return (outlook){DIVERGES, .limit = step[3] * INFINITY};
    double creep = scale[2] - scale[1], earlier_creep = scale[1] - scale[0];
    bool regular = ratio[2] < LOW_RATIO ? creep <= CREEP_OF_A_MIXTURE : fabs(creep) <= MOST_CREEP;
    if (ratio[1] >= 1 || ratio[2] >= 1 || !regular)
        return (outlook){MONOTONE, .summable = ratio[2] < 1 && creep > 0 &&
                                               creep < SUMMABLE_CREEP &&
                                               creep < earlier_creep + LEAST_CREEP &&
                                               creep > earlier_creep - MOST_CREEP};
    double to_come = step[3] * ratio[2] * scale[2], limit = x[LAST] + to_come;
    double drift = scale[2] * fabs(limit - (x[LAST - 1] + step[2] * ratio[1] * scale[1]));
    /* A slower term may be coming out from behind a faster one; or a transient may be ending, with
     * a floor still hidden beneath it. */
    bool emerging = creep > MOST_CREEP || (creep > LEAST_CREEP && creep > 1.3 * earlier_creep);
    bool plunging = ratio[2] < ratio[1] / 2;
    double near = plunging ? 0 : fmin(2 * drift, fabs(to_come) / 2) + fabs(to_come) / 200;
    return (outlook){CONVERGES, limit, near + error,
                     emerging ? INFINITY : 3 * fabs(to_come) + 10 * drift + FAR_BEYOND * error,
                     .ratio = ratio[2]};
}

static const mcsa_window_mean *spans_read(mcsa_sequence sequence)
{
    return sequence.spans + sequence.windows->count - MCSA_WINDOWS_READ;
}

static double first_k_read(mcsa_sequence sequence)
{
    return (double)sequence.windows->ends[sequence.windows->count - MCSA_WINDOWS_READ];
}

bool mcsa_sequence_is_finite(mcsa_sequence sequence)
{
    for (size_t i = 0; i <= LAST; i++)
        if (!isfinite(spans_read(sequence)[i].high - spans_read(sequence)[i].low))
            return false;
    return true;
}

static mcsa_trend as_noisy(mcsa_sequence sequence, const double *values)
{
    mcsa_trend trend = {.count = sequence.windows->count};
    for (size_t j = 0; j < trend.count; j++) {
        trend.k[j] = (double)sequence.windows->ends[j];
        trend.value[j] = values[j];
        trend.covariance[j][j] = IRREGULARITY * values[j] * IRREGULARITY * values[j];
    }
    return trend;
}

static mcsa_answer envelope_tends_to(mcsa_sequence sequence, bool upper, double limit,
                                     double *heading)
{
    mcsa_precision precision = mcsa_precision_near(limit, sequence.peak);
    size_t count = sequence.windows->count;
    double x[MCSA_MOST_WINDOWS] = {0}, distances[MCSA_MOST_WINDOWS];
    for (size_t j = 0; j < count; j++) {
        x[j] = upper ? sequence.spans[j].high : sequence.spans[j].low;
        distances[j] = fmax(sequence.spans[j].high - limit, limit - sequence.spans[j].low);
    }
    const double *read = x + count - MCSA_WINDOWS_READ;
    mcsa_window_mean last = sequence.spans[count - 1];
    double error = MCSA_MEAN_ROUNDING * last.magnitude, distance = fabs(read[LAST] - limit);
    double doubt = precision.doubt + FAR_BEYOND * error;
    bool precise = error <= PRECISE * fmax(fabs(limit), sequence.peak);
    outlook ahead = outlook_of(read, error, first_k_read(sequence));
    *heading = ahead.kind == CONVERGES || ahead.kind == DIVERGES ? ahead.limit : NAN;
    if (distance <= precision.rounding + error) {
        /* It may only be passing through the limit. */
        bool passing = fmax(last.high - limit, limit - last.low) > doubt &&
                       !(fabs(*heading - limit) <= precision.doubt + ahead.near);
        return precise && (!passing || ahead.kind == ERRATIC) ? MCSA_YES : MCSA_UNCLEAR;
    }
    if (ahead.kind == DIVERGES)
        return distance > doubt && (ahead.limit > 0) == (read[LAST - 2] > limit) ? MCSA_NO
                                                                                 : MCSA_UNCLEAR;
    if (ahead.kind == CONVERGES && fabs(ahead.limit - limit) <= ahead.near + precision.rounding)
        return precise ? MCSA_YES : MCSA_UNCLEAR;
    if (ahead.kind == CONVERGES && fabs(ahead.limit - limit) > ahead.far + precision.doubt)
        return MCSA_NO;
    mcsa_trend noisy = as_noisy(sequence, distances);
    bool oscillates =
        last.low < last.last && last.last < last.high && last.high - last.low > distance / 10;
    if (ahead.kind == ERRATIC && last.low <= limit && limit <= last.high &&
        mcsa_trend_falls(&noisy) && oscillates)
        return MCSA_YES;
    return oscillates && distance > doubt && mcsa_trends_stay(1, &noisy, false) ? MCSA_NO
                                                                                : MCSA_UNCLEAR;
}

/* Shanks's transform of five values, which is exact for a limit plus two powers of k. The
 * increments then obey d[i + 2] = a d[i + 1] + b d[i]. NaN unless both powers decay. */
static double limit_of_two_powers(const mcsa_window_mean *spans)
{
    double d[LAST];
    for (size_t i = 0; i < LAST; i++)
        d[i] = spans[i + 1].last - spans[i].last;
    double determinant = d[1] * d[1] - d[0] * d[2];
    double a = (d[2] * d[1] - d[0] * d[3]) / determinant;
    double b = (d[1] * d[3] - d[2] * d[2]) / determinant;
    bool decay = a > 0 && a < 2 && b < 0 && a + b < 1 && a * a + 4 * b >= 0;
    return decay ? spans[LAST].last + (a * d[3] + b * (d[3] + d[2])) / (1 - a - b) : NAN;
}

/* Two powers that are close, or of opposite signs, defeat Aitken's method. Two successive
 * extrapolations must then both remove nearly all of the distance; or it must be many times all the
 * movement that they foresee. */
static mcsa_answer tends_by_two_powers(mcsa_sequence sequence, double limit, double *heading)
{
    static const double DISTANCE_LEFT = 0.1, DRIFTS_TO_COME = 4, ROOM_TO_TURN = 2, MANY_TIMES = 50;
    if (sequence.windows->count <= MCSA_WINDOWS_READ)
        return MCSA_UNCLEAR;
    const mcsa_window_mean *read = spans_read(sequence);
    double now = limit_of_two_powers(read), before = limit_of_two_powers(read - 1);
    double last = read[LAST].last, width = read[LAST].high - read[LAST].low;
    double drift = fabs(now - before), distance = fabs(last - limit);
    double rounding =
        mcsa_precision_near(limit, sequence.peak).doubt + MCSA_MEAN_ROUNDING * read[LAST].magnitude;
    if (distance > MANY_TIMES * (fabs(now - last) + drift + width + rounding)) {
        *heading = now;
        return MCSA_NO;
    }
    double reach = fmax(distance, fabs(read[LAST - 1].last - limit));
    bool agrees = width <= ROOM_TO_TURN * reach && fabs(before - limit) <= DISTANCE_LEFT * reach &&
                  fabs(now - limit) <= fmin(DISTANCE_LEFT * distance, DRIFTS_TO_COME * drift);
    return agrees ? MCSA_YES : MCSA_UNCLEAR;
}

mcsa_answer mcsa_sequence_tends_to(mcsa_sequence sequence, double limit, double *heading)
{
    double other;
    mcsa_answer upper = envelope_tends_to(sequence, true, limit, heading);
    mcsa_answer lower = envelope_tends_to(sequence, false, limit, &other);
    *heading = lower == MCSA_NO && upper != MCSA_NO ? other : *heading;
    /* A small, slow term of the other sign can make a sequence seem to settle beyond its limit. */
    if (upper == MCSA_NO || lower == MCSA_NO)
        return tends_by_two_powers(sequence, limit, &other) == MCSA_YES ? MCSA_UNCLEAR : MCSA_NO;
    bool both = upper == MCSA_YES && lower == MCSA_YES;
    return both ? MCSA_YES : tends_by_two_powers(sequence, limit, heading);
}

mcsa_answer mcsa_sequence_is_bounded(mcsa_sequence sequence, double exponent, bool below)
{
    size_t count = sequence.windows->count;
    double sizes[MCSA_MOST_WINDOWS] = {0}, largest = 0, error = 0;
    for (size_t j = 0; j < count; j++) {
        mcsa_window_mean span = sequence.spans[j];
        double factor = mcsa_pow((double)sequence.windows->ends[j], exponent);
        double size =
            factor * (below ? fmax(0, fmax(span.low, -span.high)) : fmax(span.high, -span.low));
        error = factor * MCSA_MEAN_ROUNDING * span.magnitude;
        largest = j + MCSA_WINDOWS_READ >= count || exponent == 0 ? fmax(largest, size) : largest;
        sizes[j] = below ? 1 / size : size;
    }
    const double *read = sizes + count - MCSA_WINDOWS_READ;
    bool keeps_reaching_zero = below && isinf(read[LAST]) && isinf(read[LAST - 1]);
    double width = sequence.spans[count - 1].high - sequence.spans[count - 1].low;
    if (keeps_reaching_zero)
        return error <= PRECISE * width ? MCSA_NO : MCSA_UNCLEAR;
    if (!(error <= PRECISE * (below ? 1 / read[LAST] : largest)))
        return MCSA_UNCLEAR;
    error *= below ? read[LAST] * read[LAST] : 1;
    outlook ahead =
        outlook_of(read, fmax(error, MCSA_MEAN_ROUNDING * read[LAST]), first_k_read(sequence));
    if (ahead.kind == DIVERGES && ahead.limit > 0)
        return MCSA_NO;
    if (ahead.kind == CONVERGES && (isfinite(ahead.far) || ahead.ratio < LOW_RATIO))
        return MCSA_YES;
    if (ahead.summable || (read[LAST] <= read[LAST - 1] && read[LAST - 1] <= read[LAST - 2]))
        return MCSA_YES;
    mcsa_trend noisy = as_noisy(sequence, sizes), reciprocal = mcsa_trend_reciprocal(&noisy);
    /* A fall that has just turned into a rise may be a floor coming into view. */
    bool turned_up = read[LAST] > (1 + 1e-4) * read[LAST - 1] &&
                     (read[LAST - 1] > read[LAST - 2] || (read[2] < read[1] && read[1] < read[0]));
    bool jitters = ahead.kind == ERRATIC && !turned_up;
    return jitters && mcsa_trends_stay(1, &reciprocal, true) ? MCSA_YES : MCSA_UNCLEAR;
}

typedef struct {
    mcsa_sequence sequence;
    double limit;
} claimed_limit;

static bool refutes_shifted(const void *context, double change)
{
    const claimed_limit *claim = context;
    double heading;
    return mcsa_sequence_tends_to(claim->sequence, claim->limit + change, &heading) == MCSA_NO &&
           mcsa_sequence_tends_to(claim->sequence, claim->limit - change, &heading) == MCSA_NO;
}

double mcsa_sequence_resolution(mcsa_sequence sequence, double limit)
{
    double doubt = mcsa_precision_near(limit, sequence.peak).doubt;
    return mcsa_least_refuted(refutes_shifted, &(claimed_limit){sequence, limit},
                              fmax(doubt, 1e-20));
}
