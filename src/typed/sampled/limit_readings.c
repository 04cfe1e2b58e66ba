/* Puts each kind of limit, and each order, to the rule of trend.c. */
#include "stats/tails.h"
#include "typed/sampled/limits.h"

static const double DEFAULT_TOLERANCE = 0.02, EXPONENT_TOLERANCE = 0.05;
static const char *const CYCLE = "the mean at single steps differs from its average over many";

static double constant(const mcsa_posed_limit *q, node_id id)
{
    return q->system->graph->nodes[id].value;
}

double mcsa_root_mean_square(mcsa_windowed series, size_t window)
{
    mcsa_estimate mean = mcsa_window_mean(series, window);
    return sqrt(mean.value * mean.value + (double)series.paths * mean.error * mean.error);
}

/* The scale of a quantity is the size of its limit. For a limit of 0, it is the largest size that
 * the quantity has had, but no more than 1. */
static mcsa_limit_target target_of(const mcsa_posed_limit *q, const mcsa_limit_reading *r)
{
    double stated = constant(q, q->statement.tolerance), scale = fabs(q->limit);
    mcsa_windowed centre = r->sample.channels[CHANNEL_CENTRE];
    for (size_t j = 0; q->limit == 0 && j < centre.windows; j++)
        scale = fmax(scale, fmin(1, mcsa_root_mean_square(centre, j)));
    if (q->limit == 0 && scale < r->rounding) /* it has never been more than rounding */
        scale = fmin(1, 2 * r->rounding / DEFAULT_TOLERANCE);
    double usual = DEFAULT_TOLERANCE * scale;
    return (mcsa_limit_target){0, stated > 0 ? stated : usual, stated > 0, MCSA_EQUAL};
}

static const char *describe_arrival(const mcsa_posed_limit *q, mcsa_arrival arrival,
                                    const char *what, double offset, mcsa_verdict verdict)
{
    const char *at = mcsa_format(q->trial->arena, arrival.at.error > 0 ? "%.5g +- %.2g" : "%.7g",
                                 offset + arrival.at.value, 2 * arrival.at.error);
    if (!arrival.arrived)
        return mcsa_format(q->trial->arena, "%s is %s and still moving; more --steps may settle it",
                           what, at);
    if (verdict == MCSA_INCONCLUSIVE)
        return mcsa_format(q->trial->arena,
                           "%s is %s, and may move by %.2g more; a tolerance, more --steps or more "
                           "--effort may settle it",
                           what, at, arrival.possible);
    return mcsa_format(q->trial->arena, "%s has settled at %s", what, at);
}

/* Whether the mean at some single step lies clearly outside these bounds. */
static bool has_cycle(mcsa_windowed series, double low, double high)
{
    for (size_t j = series.windows; j < series.windows + MCSA_SINGLE_STEPS; j++) {
        mcsa_estimate at = mcsa_window_mean(series, j);
        double noise = MCSA_SIGNIFICANT * at.error;
        if (!(at.value + noise >= fmin(low, high) && at.value - noise <= fmax(low, high)))
            return true;
    }
    return false;
}

/* Growth may be the journey to a distant root, until it has passed every number in the formulas. */
static bool has_outgrown(const mcsa_posed_limit *q, double size)
{
    return fabs(size) > 10 * q->extent.greatest;
}

static bool grows_without_bound(const mcsa_posed_limit *q, const mcsa_limit_reading *r,
                                mcsa_windowed series)
{
    mcsa_windowed exponents = mcsa_local_exponents(q->trial->arena, series, r->rounding);
    mcsa_limit_target bounded = {0, EXPONENT_TOLERANCE, .relation = MCSA_AT_MOST};
    return has_outgrown(q, mcsa_last_mean(series).value + q->limit) &&
           mcsa_compare_arrival(mcsa_arrival_of_exponent(exponents), bounded) == MCSA_REFUTED;
}

/* The rule for the mean of one channel. Of n paths, none may be of a kind that has probability 1/n,
 * so the error is never less than that share of the quantity's range, or else of its size. */
static void read_mean(const mcsa_posed_limit *q, mcsa_limit_reading *r, mcsa_windowed series,
                      mcsa_limit_target target, const char *what, double offset)
{
    r->arrival = mcsa_arrival_of(series, r->rounding);
    r->arrival.arrived &= mcsa_paths_forget(series);
    double range = q->statement.kind == MCSA_IN_DISTRIBUTION ? 1 : q->bounds.high - q->bounds.low;
    if (!isfinite(range))
        range = fmax(fabs(offset) + fabs(r->arrival.at.value),
                     target.tolerance / DEFAULT_TOLERANCE * !target.stated);
    if (series.paths > 1)
        r->arrival.at.error = fmax(r->arrival.at.error, range / (double)series.paths);
    r->tolerance = target.tolerance;
    r->verdict = mcsa_compare_arrival(r->arrival, target);
    r->seen = describe_arrival(q, r->arrival, what, offset, r->verdict);
    double reach = target.tolerance + r->arrival.likely;
    if (r->verdict == MCSA_HOLDS && mcsa_window_mean(series, series.windows).error > 2 * reach)
        mcsa_set_reading(r, MCSA_INCONCLUSIVE,
                         "the mean at single steps is too noisy; more --effort may settle it");
    if (r->verdict == MCSA_HOLDS && has_cycle(series, target.value - reach, target.value + reach))
        mcsa_set_reading(r, MCSA_INCONCLUSIVE, CYCLE);
}

void mcsa_read_mean_limit(const mcsa_posed_limit *q, mcsa_limit_reading *r)
{
    mcsa_windowed centre = r->sample.channels[CHANNEL_CENTRE];
    const char *name = q->statement.subject_text;
    read_mean(q, r, centre, target_of(q, r), name, q->limit);
    double size = r->arrival.at.value;
    if (q->statement.infinity) {
        /* It has come to rest if it can no longer move by as much as its own size. */
        bool rests = r->arrival.arrived && r->arrival.possible <= fmax(fabs(size), r->tolerance);
        r->verdict = rests ? MCSA_REFUTED : MCSA_INCONCLUSIVE;
        r->seen = describe_arrival(q, r->arrival, name, 0, r->verdict);
    }
    r->grows = grows_without_bound(q, r, centre);
    if (!r->grows)
        return;
    bool claimed = size * q->statement.infinity > 0;
    if (!claimed || !has_cycle(centre, size / 2, size * INFINITY))
        mcsa_set_reading(r, claimed ? MCSA_HOLDS : MCSA_REFUTED,
                         mcsa_format(q->trial->arena, "%s is %.3g, and grows like a power of k",
                                     name, size + q->limit));
}

/* The distribution function, at five points. The normal density is at most 0.4. */
void mcsa_read_distribution(const mcsa_posed_limit *q, mcsa_limit_reading *r)
{
    const mcsa_statement *s = &q->statement;
    mcsa_limit_reading decisive = {.verdict = MCSA_HOLDS};
    for (size_t i = 0; i < QUANTILES; i++) {
        double z = mcsa_compared_quantile(i), deviation = constant(q, s->spread);
        double shift = constant(q, s->tolerance) + fabs(z) * constant(q, s->spread_tolerance);
        mcsa_limit_target target = {mcsa_normal_tails(z).at_most,
                                    DEFAULT_TOLERANCE + 0.4 * shift / deviation, shift > 0,
                                    MCSA_EQUAL};
        read_mean(q, r, r->sample.channels[CHANNEL_SQUARE + i], target,
                  mcsa_format(q->trial->arena, "P[%s <= %.4g], which should be %.3f,",
                              s->subject_text, q->limit + z * deviation, target.value),
                  0);
        if (mcsa_last_mean(r->sample.channels[CHANNEL_SQUARE + i]).error ==
            0) /* every path is on one side, and may be on its way */
            r->verdict = MCSA_INCONCLUSIVE;
        if (decisive.verdict == MCSA_HOLDS || r->verdict == MCSA_REFUTED)
            decisive = *r;
    }
    *r = decisive;
}

void mcsa_read_order(const mcsa_posed_limit *q, mcsa_limit_reading *r)
{
    const mcsa_statement *s = &q->statement;
    mcsa_windowed ratio = r->sample.channels[CHANNEL_CENTRE];
    mcsa_limit_target target = {0, EXPONENT_TOLERANCE, false,
                                s->kind == MCSA_THETA ? MCSA_EQUAL : MCSA_AT_MOST};
    r->arrival =
        mcsa_arrival_of_exponent(mcsa_local_exponents(q->trial->arena, ratio, r->rounding));
    r->tolerance = target.tolerance;
    r->verdict = mcsa_compare_arrival(r->arrival, target);
    const char *what = mcsa_format(q->trial->arena, "the exponent of k in %s/(%s)", s->subject_text,
                                   s->claimed_text);
    r->seen = describe_arrival(q, r->arrival, what, 0, r->verdict);
    double size = mcsa_last_mean(ratio).value, exponent = r->arrival.at.value;
    double order = mcsa_sequence_at(q->trial->arena, q->system, s->claimed, (double)r->last_k);
    double earlier =
        mcsa_sequence_at(q->trial->arena, q->system, s->claimed, (double)r->last_k / 10);
    bool rising = exponent + mcsa_apply(MCSA_LOG10, order / earlier) > EXPONENT_TOLERANCE;
    /* A single step is a quarter of a decade later than the middle of the last window. */
    double expected = size * mcsa_pow(10, exponent / 4);
    /* A ratio that rises or falls may be a transient above or below a constant, until it has left
     * the range of products of two of the formulas' numbers. */
    bool passing = exponent < 0 ? fabs(size) > q->extent.least * q->extent.least / 10
                                : fabs(size) < 10 * q->extent.greatest * q->extent.greatest;
    if (isnan(exponent))
        mcsa_set_reading(r, MCSA_INCONCLUSIVE,
                         "the mean is too near 0 for its order to be measured");
    else if (passing && fabs(exponent) > EXPONENT_TOLERANCE && r->verdict != MCSA_INCONCLUSIVE)
        mcsa_set_reading(r, MCSA_INCONCLUSIVE,
                         mcsa_format(q->trial->arena,
                                     "%s, but that may be a transient; more --steps may settle it",
                                     r->seen));
    else if (rising && !has_outgrown(q, size * order))
        mcsa_set_reading(r, MCSA_INCONCLUSIVE,
                         "it is still growing, and may be on its way to a bound");
    else if (exponent < EXPONENT_TOLERANCE &&
             has_cycle(ratio, s->kind == MCSA_THETA ? expected / 2 : -2 * size, 2 * size))
        mcsa_set_reading(r, MCSA_INCONCLUSIVE, CYCLE);
}

typedef struct {
    double typical, greatest; /* over the paths */
} dispersion;

/* The root mean square distance from the centre: at a typical step of a window or, for almost sure
 * convergence, at each path's worst. A limit that may be random is each path's own. */
static dispersion spread_in(const mcsa_posed_limit *q, const mcsa_limit_reading *r, size_t window,
                            bool worst)
{
    const mcsa_windowed *channels = r->sample.channels;
    double centre = mcsa_window_mean(channels[CHANNEL_CENTRE], window).value, squares = 0, most = 0;
    for (size_t p = 0; p < channels[CHANNEL_CENTRE].paths; p++) {
        double own = mcsa_window_row(channels[CHANNEL_CENTRE], window)[p];
        double middle = q->statement.kind == MCSA_CONVERGES ? own : centre;
        double furthest = fmax(mcsa_window_row(channels[CHANNEL_ABOVE], window)[p] - middle,
                               mcsa_window_row(channels[CHANNEL_BELOW], window)[p] + middle);
        double typical =
            mcsa_window_row(channels[CHANNEL_SQUARE], window)[p] - middle * (2 * own - middle);
        double square = worst ? furthest * furthest : fmin(typical, furthest * furthest);
        squares += square;
        most = fmax(most, square);
    }
    return (dispersion){sqrt(fmax(0, squares) / (double)channels[CHANNEL_CENTRE].paths),
                        sqrt(most)};
}

/* By a third in each of the last two decades. Steps k^-1/2 just do that. The furthest path is more
 * erratic, so it has both decades to do as much. */
bool mcsa_spread_shrinks(const mcsa_posed_limit *q, const mcsa_limit_reading *r)
{
    bool worst = q->statement.kind <= MCSA_ALMOST_SURELY;
    size_t last = r->sample.channels[CHANNEL_CENTRE].windows - 1;
    dispersion now = spread_in(q, r, last, worst), before = spread_in(q, r, last - 2, worst);
    dispersion first = spread_in(q, r, last - 4, worst);
    return now.typical <= before.typical * 2 / 3 + r->rounding &&
           before.typical <= first.typical * 2 / 3 + r->rounding &&
           now.greatest <= first.greatest * 2 / 3 + r->rounding;
}

/* Under any mode of convergence, the change in one step tends to 0 in probability. Its mean may be
 * kept up by rare jumps, and its mean up to 1 may hide the decay of large ones; so both are read.
 * A table's steps may shrink only with the visits to each entry, so the two decades must start
 * after ten steps for every entry. */
static bool keeps_jumping(const mcsa_posed_limit *q, const mcsa_limit_reading *r)
{
    enum { STEPS_PER_ENTRY = 10 * 100 };
    const mcsa_system *system = q->system;
    for (size_t i = 0; i < system->state_count; i++)
        if (system->states[i].layout != MCSA_SCALAR &&
            r->last_k < STEPS_PER_ENTRY * mcsa_table_size(system->model, system->states[i].layout))
            return false;
    const mcsa_windowed *channels = r->sample.channels;
    return mcsa_is_steady(channels[CHANNEL_JUMP]) && mcsa_is_steady(channels[CHANNEL_SMALL_JUMP]) &&
           mcsa_last_mean(channels[CHANNEL_JUMP]).value > r->rounding;
}

void mcsa_read_paths(const mcsa_posed_limit *q, mcsa_limit_reading *r)
{
    const mcsa_statement *s = &q->statement;
    mcsa_arena *arena = q->trial->arena;
    mcsa_windowed centre = r->sample.channels[CHANNEL_CENTRE];
    mcsa_limit_target target = target_of(q, r);
    r->arrival = mcsa_arrival_of(centre, r->rounding);
    r->tolerance = target.tolerance;
    double spread = spread_in(q, r, centre.windows - 1, false).typical, at = r->arrival.at.value;
    r->verdict = mcsa_compare_arrival(r->arrival, target);
    if (s->kind == MCSA_CONVERGES)
        r->verdict = r->arrival.arrived ? MCSA_HOLDS : MCSA_INCONCLUSIVE;
    const char *what =
        s->infinity ? mcsa_format(arena, "1/(1 + |%s|)", s->subject_text) : s->subject_text;
    r->seen = describe_arrival(q, r->arrival, what, q->limit, r->verdict);
    if (centre.paths > 1)
        r->seen = mcsa_format(arena, "the paths have a spread of %.2g, and the mean of %s", spread,
                              r->seen);
    double room = r->verdict == MCSA_HOLDS ? 2 * target.tolerance : fabs(at);
    bool small = s->infinity && r->verdict == MCSA_HOLDS && !has_outgrown(q, 1 / at);
    if (keeps_jumping(q, r))
        mcsa_set_reading(
            r, MCSA_REFUTED,
            mcsa_format(arena, "%s still moves by %.2g in a step, no less than a decade before",
                        what, mcsa_last_mean(r->sample.channels[CHANNEL_JUMP]).value));
    else if (s->kind != MCSA_IN_PROBABILITY && grows_without_bound(q, r, centre))
        mcsa_set_reading(
            r, MCSA_REFUTED,
            mcsa_format(arena, "%s is %.3g, and grows like a power of k", what, at + q->limit));
    else if (r->verdict != MCSA_INCONCLUSIVE &&
             (!mcsa_spread_shrinks(q, r) || spread > room || small))
        mcsa_set_reading(
            r, MCSA_INCONCLUSIVE,
            mcsa_format(arena,
                        "%s is near %.5g, but its spread of %.2g is too wide or shrinks "
                        "too slowly; a tolerance or more --steps may settle it",
                        what, at + q->limit, spread));
}
