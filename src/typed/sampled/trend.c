/* The one rule for reading a limit from finitely many steps: the paths have arrived, or we do not
 * know. A centre has arrived if it has stopped moving, or if its movement is dying geometrically
 * in log k. The same paths are seen in every window, so a change is known better than a level. */
#include "stats/moments.h"
#include "typed/sampled/sampled.h"

enum { DECADE = 2 }; /* in windows */

/* Movement that halves in each decade has no more to come than it made in the last one. */
static const double DYING = 0.5;

/* A refutation allows for a term as slow as k^-0.01, which has 1/(0.01 ln 10) times its last
 * decade's movement still to come. Anything slower is taken to be at rest. */
static const double SLOWEST_POWER = 0.01;

typedef struct {
    const mcsa_channel *channels;
    size_t count, first_state;
    mcsa_sample *sample;
} sampling;

/* Gives whether the first channel is still finite. */
static bool run_window(const sampling *s, const mcsa_block *block, mcsa_runner *runner, size_t j)
{
    uint64_t end = s->sample->ends[j], steps = end - (j ? s->sample->ends[j - 1] : 0);
    for (size_t c = 0; c < s->count; c++)
        for (size_t p = 0; p < block->count; p++)
            mcsa_state_row(runner, s->first_state + c)[p] =
                s->channels[c].summary == MCSA_WINDOW_MAX ? -INFINITY : 0;
    mcsa_run_to(runner, end + 1);
    for (size_t c = 0; c < s->count; c++) {
        double *row = mcsa_window_row(s->sample->channels[c], j) + block->first;
        double divisor = s->channels[c].summary == MCSA_WINDOW_MEAN ? (double)steps : 1;
        for (size_t p = 0; p < block->count; p++)
            row[p] = mcsa_state_row(runner, s->first_state + c)[p] / divisor;
    }
    return isfinite(mcsa_sum(block->count, mcsa_state_row(runner, s->first_state)));
}

static void run_windows(const void *context, const mcsa_block *block, mcsa_runner *runner)
{
    const sampling *s = context;
    size_t rows = s->sample->channels[0].windows + MCSA_SINGLE_STEPS, j = 0;
    /* A formula such as 1/log(k) is undefined only at first. */
    for (bool finite = true; j < rows && (finite || j <= DECADE); j++) {
        finite = run_window(s, block, runner, j);
        mcsa_block_progress(block, (double)s->sample->ends[j] / (double)s->sample->ends[rows - 1]);
    }
    for (; j < rows; j++)
        for (size_t c = 0; c < s->count; c++)
            memcpy(mcsa_window_row(s->sample->channels[c], j) + block->first,
                   mcsa_window_row(s->sample->channels[c], j - 1) + block->first,
                   block->count * sizeof(double));
}

mcsa_status mcsa_take_sample(const mcsa_trial *trial, const mcsa_system *system, size_t count,
                             const mcsa_channel *channels, uint64_t paths, uint64_t last_k,
                             mcsa_sample *sample, double *cost)
{
    size_t windows = 1 + (size_t)(DECADE * mcsa_apply(MCSA_LOG10, (double)last_k) + 1e-9);
    for (size_t j = 0; j < windows; j++)
        sample->ends[j] =
            (uint64_t)round((double)last_k / mcsa_pow(10, (double)(windows - 1 - j) / DECADE));
    for (size_t j = 0; j < MCSA_SINGLE_STEPS; j++)
        sample->ends[windows + j] = last_k + 1 + j;
    node_id values[MCSA_MOST_CHANNELS];
    for (size_t c = 0; c < count; c++)
        values[c] = channels[c].value;
    mcsa_system *watched;
    MCSA_TRY(mcsa_system_extract(trial->arena, system, count, values, &watched));
    sampling s = {channels, count, watched->state_count, sample};
    for (size_t c = 0; c < count; c++) {
        size_t state = mcsa_add_record(watched, values[c]);
        if (channels[c].summary != MCSA_WINDOW_END)
            watched->states[state].next =
                mcsa_node(watched->graph, channels[c].summary == MCSA_WINDOW_MAX ? OP_MAX : OP_ADD,
                          mcsa_state_node(watched, state), values[c]);
        sample->channels[c] = (mcsa_windowed){
            windows, paths, MCSA_NEW(trial->arena, double, (windows + MCSA_SINGLE_STEPS) * paths)};
    }
    MCSA_TRY(mcsa_arena_status(trial->arena));
    *cost += mcsa_step_cost(watched) * (double)last_k * (double)mcsa_max(paths, MCSA_PATH_MULTIPLE);
    return mcsa_run_paths(watched, mcsa_source_numbered(trial->settings.source, last_k),
                          (mcsa_path_job){paths, .run = run_windows, .context = &s});
}

/* Of one window less `weight` times another, path by path. */
static mcsa_estimate contrast(mcsa_windowed series, size_t window, double weight, size_t other)
{
    const double *a = mcsa_window_row(series, window), *b = mcsa_window_row(series, other);
    mcsa_moments all = {0};
    for (size_t first = 0; first < series.paths; first += MCSA_BLOCK) {
        double values[MCSA_BLOCK];
        size_t count = mcsa_min(MCSA_BLOCK, series.paths - first);
        for (size_t p = 0; p < count; p++)
            values[p] = a[first + p] - weight * b[first + p];
        mcsa_moments_merge(&all, mcsa_moments_of(count, values));
    }
    return (mcsa_estimate){all.mean, series.paths > 1 ? mcsa_standard_error(all) : 0};
}

mcsa_estimate mcsa_window_mean(mcsa_windowed series, size_t window)
{
    return contrast(series, window, 0, window);
}

/* Each path gets its share of the error by the delta method, which needs a mean known to 1 in 4. */
mcsa_windowed mcsa_local_exponents(mcsa_arena *arena, mcsa_windowed series, double rounding)
{
    mcsa_windowed exponents = series;
    exponents.values = MCSA_NEW(arena, double, series.windows *series.paths);
    for (size_t j = DECADE; exponents.values && j < series.windows; j++) {
        mcsa_estimate now = mcsa_window_mean(series, j),
                      then = mcsa_window_mean(series, j - DECADE);
        bool known =
            fabs(now.value) > 4 * now.error + rounding && fabs(then.value) > 4 * then.error;
        double logarithm = known ? mcsa_log(now.value / then.value) : NAN;
        for (size_t p = 0; p < series.paths; p++) {
            double share = mcsa_window_row(series, j)[p] / now.value -
                           mcsa_window_row(series, j - DECADE)[p] / then.value;
            mcsa_window_row(exponents, j)[p] = (logarithm + share) / M_LN10;
        }
    }
    return exponents.values ? exponents : series;
}

/* The size of the change over some windows, up to one that is `back` from the last. */
static mcsa_estimate movement(mcsa_windowed series, size_t back, size_t windows)
{
    size_t window = series.windows - 1 - back;
    mcsa_estimate change = contrast(series, window, 1, window - windows);
    return (mcsa_estimate){fabs(change.value), change.error};
}

static bool is_dying(mcsa_windowed series, size_t windows, double rounding)
{
    mcsa_estimate last = movement(series, 0, windows), before = movement(series, windows, windows);
    return last.value <= MCSA_SIGNIFICANT * last.error + rounding ||
           last.value <= mcsa_pow(DYING, (double)windows / DECADE) * before.value;
}

mcsa_arrival mcsa_arrival_of(mcsa_windowed series, double rounding)
{
    mcsa_estimate latest = movement(series, 0, 1);
    double pace = DECADE * (latest.value + 2 * latest.error);
    return (mcsa_arrival){is_dying(series, DECADE, rounding) && is_dying(series, 1, rounding),
                          mcsa_last_mean(series), movement(series, 0, DECADE).value + rounding,
                          pace / (SLOWEST_POWER * M_LN10) + rounding};
}

/* The slowest term in an exponent is the b/log k that comes from a factor (log k)^b. That has one
 * decade's movement to come for each decade that has passed. Windows end at whole steps, which
 * leaves a ripple of about 1/k. */
mcsa_arrival mcsa_arrival_of_exponent(mcsa_windowed exponents)
{
    double decades = (double)(exponents.windows - 1) / DECADE;
    mcsa_arrival arrival = mcsa_arrival_of(exponents, mcsa_pow(10, 1 - decades));
    mcsa_estimate last = movement(exponents, 0, DECADE);
    arrival.possible = decades * (arrival.likely + 2 * last.error);
    return arrival;
}

/* A claim passes if both its distance and our uncertainty are within the tolerance, so it is never
 * off by more than twice that. With no tolerance of its own, it must not be visibly off either. */
mcsa_verdict mcsa_compare_arrival(mcsa_arrival arrival, mcsa_limit_target target)
{
    double excess = arrival.at.value - target.value, noise = MCSA_SIGNIFICANT * arrival.at.error;
    if (target.relation != MCSA_AT_MOST)
        excess = target.relation == MCSA_EQUAL ? fabs(excess) : -excess;
    if (arrival.arrived && excess > target.tolerance + noise + arrival.possible)
        return MCSA_REFUTED;
    double uncertainty = 2 * arrival.at.error + arrival.likely;
    bool close = excess <= target.tolerance && uncertainty + fmin(excess, 0) <= target.tolerance;
    bool visibly_off = !target.stated && excess > noise + arrival.likely;
    return arrival.arrived && close && !visibly_off ? MCSA_HOLDS : MCSA_INCONCLUSIVE;
}

bool mcsa_is_closing(mcsa_windowed gap, double rounding)
{
    if (gap.windows <= 2 * (size_t)DECADE)
        return false;
    mcsa_estimate before = mcsa_window_mean(gap, gap.windows - 1 - DECADE);
    mcsa_arrival now = mcsa_arrival_of(gap, rounding);
    double closed = (before.value - now.at.value) * (before.value < 0 ? -1 : 1);
    bool fell = closed > MCSA_SIGNIFICANT * movement(gap, 0, DECADE).error + rounding;
    return fell && (!now.arrived || fabs(now.at.value) < now.possible);
}

/* It is shown to fall by less than half the slowest power would, and not shown to fall by a tenth
 * of that. */
bool mcsa_is_steady(mcsa_windowed series)
{
    size_t last = series.windows - 1;
    double before = mcsa_window_mean(series, last - DECADE).value;
    double allowed = before * SLOWEST_POWER / 2 * M_LN10;
    mcsa_estimate change = contrast(series, last, 1, last - DECADE);
    double noise = MCSA_SIGNIFICANT * change.error;
    return before > 0 && change.value - noise > -allowed && change.value + noise > -allowed / 10;
}

/* A restoring force that acts like k^-c gives a slope of 10^-c, in the regression of a window on
 * the one a decade before. Near 1, a mean that stands still cannot be told from one that crawls. */
bool mcsa_paths_forget(mcsa_windowed series)
{
    static const double LARGEST_SLOPE = 0.8;
    size_t last = series.windows - 1;
    double now = mcsa_window_mean(series, last).error;
    double then = mcsa_window_mean(series, last - DECADE).error;
    double change = movement(series, 0, DECADE).error;
    double covariance = (now * now + then * then - change * change) / 2;
    return change == 0 || covariance <= LARGEST_SLOPE * then * then;
}
