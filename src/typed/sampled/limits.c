/* Puts each kind of limit, and each order, to the rule of trend.c.
 *
 * A few paths are run to the last step, to see what happens late. Many are run to a hundredth of
 * it, to see what is rare, and to know a mean precisely. */
#include <inttypes.h>

#include "stats/tails.h"
#include "typed/sampled/sampled.h"

enum { FEWEST_STEPS = 1000, SHORTER = 100, QUANTILES = 5, MOST_THRESHOLDS = 4 };

/* Every sample has the first three channels. A limit in distribution has QUANTILES after them, in
 * place of the rest. Last come two for each threshold. */
enum { CENTRE, ERROR, DOUBT, SQUARE, ABOVE, BELOW, JUMP, SMALL_JUMP };

static const double DEFAULT_TOLERANCE = 0.02, EXPONENT_TOLERANCE = 0.05;
static const double HUGE_SIZE = 1e30; /* more than k^3 reaches in the longest run */
static const char *const CYCLE = "the mean at single steps differs from its average over many";

typedef struct {
    const mcsa_trial *trial;
    mcsa_statement statement; /* with its nodes in `system` */
    mcsa_system *system;
    mcsa_error_tracked
        rounded; /* what CENTRE follows, the subject, and the gap to each threshold */
    size_t channel_count, threshold_count;
    mcsa_channel channels[MCSA_MOST_CHANNELS];
    mcsa_formula_bounds bounds;
    mcsa_extent extent;
    double limit;
} question;

typedef struct {
    mcsa_sample sample;
    uint64_t last_k;
    double rounding;
    mcsa_arrival arrival; /* of the centre, or of an order's exponent */
    mcsa_verdict verdict;
    bool grows; /* without bound, so that a shorter sample must differ */
    double tolerance;
    const char *seen;
} reading;

static bool is_of_mean(const question *q)
{
    return q->statement.kind == MCSA_MEAN_LIMIT || mcsa_is_order(&q->statement);
}

static double constant(const question *q, node_id id)
{
    return q->system->graph->nodes[id].value;
}

static void watch(question *q, size_t channel, mcsa_channel what)
{
    q->channels[channel] = what;
    q->channel_count = channel + 1;
}

static void watch_paths(question *q)
{
    mcsa_system *system = q->rounded.system;
    formula_graph *graph = system->graph;
    node_id x = q->rounded.nodes[0], before = mcsa_state_node(system, mcsa_add_record(system, x));
    node_id jump = mcsa_node(graph, OP_ABS, mcsa_node_difference(graph, x, before), ZERO);
    watch(q, SQUARE, (mcsa_channel){MCSA_WINDOW_MEAN, mcsa_node(graph, OP_MULTIPLY, x, x)});
    watch(q, ABOVE, (mcsa_channel){MCSA_WINDOW_MAX, x});
    watch(q, BELOW, (mcsa_channel){MCSA_WINDOW_MAX, mcsa_node_scaled(graph, -1, x)});
    watch(q, JUMP, (mcsa_channel){MCSA_WINDOW_MEAN, jump});
    watch(q, SMALL_JUMP,
          (mcsa_channel){MCSA_WINDOW_MEAN,
                         mcsa_node(graph, OP_MIN, jump, mcsa_node_constant(graph, 1))});
}

/* In standard deviations from the mean. */
static double quantile(size_t i)
{
    return 0.8 * ((double)i - (QUANTILES - 1) / 2.0);
}

static void watch_distribution(question *q)
{
    formula_graph *graph = q->rounded.system->graph;
    for (size_t i = 0; i < QUANTILES; i++) {
        node_id point = mcsa_node_constant(graph, quantile(i) * constant(q, q->statement.spread));
        watch(q, SQUARE + i,
              (mcsa_channel){MCSA_WINDOW_MEAN,
                             mcsa_node(graph, OP_AT_MOST, q->rounded.nodes[0], point)});
    }
}

/* What should tend to 0 or, for an order and an infinite mean, what has the exponent. A path tends
 * to infinity just when 1/(1 + max(f, 0)) tends to 0. */
static node_id followed(const question *q)
{
    const mcsa_statement *s = &q->statement;
    formula_graph *graph = q->system->graph;
    if (mcsa_is_order(s)) {
        node_id size =
            q->system->draw_count ? s->subject : mcsa_node(graph, OP_ABS, s->subject, ZERO);
        return mcsa_node(graph, OP_DIVIDE, size, mcsa_node(graph, OP_ABS, s->claimed, ZERO));
    }
    if (!s->infinity || is_of_mean(q))
        return mcsa_node_difference(graph, s->subject, s->claimed);
    node_id height =
        mcsa_node(graph, OP_MAX, mcsa_node_scaled(graph, s->infinity, s->subject), ZERO);
    return mcsa_node(graph, OP_DIVIDE, mcsa_node_constant(graph, 1),
                     mcsa_node_from(graph, 1, 1, height));
}

/* The gaps at which the formulas change their behaviour, from those nearest to the subject. */
static size_t find_thresholds(formula_graph *graph, node_id *gaps)
{
    size_t count = 0;
    for (node_id id = graph->count; id-- > 0 && count < MOST_THRESHOLDS;) {
        formula_node node = graph->nodes[id];
        bool switches =
            (node.op >= OP_MIN && node.op <= OP_EQUAL) || node.op == OP_SIGN || node.op == OP_FLOOR;
        bool joins = graph->nodes[node.a].is_condition && graph->nodes[node.b].is_condition;
        bool random = node.depends & (node.op == OP_EQUAL ? ON_UNKNOWNS : ON_PATH);
        node_id level = node.op == OP_FLOOR ? mcsa_node_from(graph, 1, 1, id) : node.b;
        if (switches && random && !joins && !(node.depends & ON_INDEX))
            gaps[count++] = mcsa_node_difference(graph, node.a, level);
    }
    return count;
}

static mcsa_status pose(const mcsa_trial *trial, question *q)
{
    *q = (question){trial, .statement = trial->statement};
    mcsa_statement *s = &q->statement;
    const formula_node *given = trial->system->graph->nodes;
    MCSA_TRY(s->variance
                 ? mcsa_system_for_variance(trial->arena, trial->system, &s->subject, &q->system)
                 : mcsa_system_extract(trial->arena, trial->system, 1, &s->subject, &q->system));
    q->extent = mcsa_extent_of_constants(q->system);
    MCSA_TRY(mcsa_find_bounds(q->system, s->subject, 1, &q->bounds));
    q->limit = mcsa_is_order(s) ? 0 : given[s->claimed].value;
    if (s->kind == MCSA_MEAN_LIMIT && q->system->draw_count == 0)
        s->kind = MCSA_ALMOST_SURELY;
    if (s->kind == MCSA_IN_DISTRIBUTION && given[s->spread].value == 0)
        s->kind = MCSA_IN_PROBABILITY;
    node_id rest[] = {s->claimed, s->tolerance, s->spread, s->spread_tolerance};
    MCSA_TRY(mcsa_system_append(q->system, trial->system, MCSA_COUNT(rest), rest));
    s->claimed = rest[0];
    s->tolerance = rest[1];
    s->spread = rest[2];
    s->spread_tolerance = rest[3];
    node_id nodes[2 + MOST_THRESHOLDS] = {[1] = s->subject};
    q->threshold_count = find_thresholds(q->system->graph, nodes + 2);
    nodes[0] = followed(q);
    MCSA_TRY(mcsa_allow_for_rounding(trial->arena, q->system, MCSA_COUNT(nodes), nodes,
                                     q->extent.greatest, &q->rounded));
    /* This is NaN where the subject has overflowed, even if its reciprocal has not. */
    formula_graph *graph = q->rounded.system->graph;
    node_id lost = mcsa_node_scaled(graph, 0, q->rounded.nodes[1]);
    watch(q, CENTRE,
          (mcsa_channel){MCSA_WINDOW_MEAN, mcsa_node(graph, OP_ADD, q->rounded.nodes[0], lost)});
    watch(q, ERROR, (mcsa_channel){MCSA_WINDOW_END, q->rounded.error});
    watch(q, DOUBT, (mcsa_channel){MCSA_WINDOW_MEAN, q->rounded.doubt});
    if (s->kind == MCSA_IN_DISTRIBUTION)
        watch_distribution(q);
    else if (!is_of_mean(q) && s->kind >= MCSA_CONVERGES)
        watch_paths(q);
    for (size_t i = 0; i < 2 * q->threshold_count; i++) {
        node_id gap = mcsa_node_scaled(graph, i % 2 ? -1 : 1, q->rounded.nodes[2 + i / 2]);
        watch(q, q->channel_count, (mcsa_channel){MCSA_WINDOW_MAX, gap});
    }
    return mcsa_ok();
}

static double root_mean_square(mcsa_windowed series, size_t window)
{
    mcsa_estimate mean = mcsa_window_mean(series, window);
    return sqrt(mean.value * mean.value + (double)series.paths * mean.error * mean.error);
}

/* The scale of a quantity is the size of its limit. For a limit of 0, it is the largest size that
 * the quantity has had, but no more than 1. */
static mcsa_target target_of(const question *q, const reading *r)
{
    double stated = constant(q, q->statement.tolerance), scale = fabs(q->limit);
    mcsa_windowed centre = r->sample.channels[CENTRE];
    for (size_t j = 0; q->limit == 0 && j < centre.windows; j++)
        scale = fmax(scale, fmin(1, root_mean_square(centre, j)));
    if (q->limit == 0 && scale < r->rounding) /* it has never been more than rounding */
        scale = fmin(1, 2 * r->rounding / DEFAULT_TOLERANCE);
    double usual = DEFAULT_TOLERANCE * scale;
    return (mcsa_target){0, stated > 0 ? stated : usual, stated > 0, MCSA_EQUAL};
}

static const char *describe_arrival(const question *q, mcsa_arrival arrival, const char *what,
                                    double offset, mcsa_verdict verdict)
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

static void decide(reading *r, mcsa_verdict verdict, const char *seen)
{
    r->verdict = verdict;
    r->seen = seen;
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
static bool has_outgrown(const question *q, double size)
{
    return fabs(size) > 10 * q->extent.greatest;
}

static bool grows_without_bound(const question *q, const reading *r, mcsa_windowed series)
{
    mcsa_windowed exponents = mcsa_local_exponents(q->trial->arena, series, r->rounding);
    mcsa_target bounded = {0, EXPONENT_TOLERANCE, .relation = MCSA_AT_MOST};
    return has_outgrown(q, mcsa_last_mean(series).value + q->limit) &&
           mcsa_compare_arrival(mcsa_arrival_of_exponent(exponents), bounded) == MCSA_REFUTED;
}

/* The rule for the mean of one channel. Of n paths, none may be of a kind that has probability 1/n,
 * so the error is never less than that share of the quantity's range, or else of its size. */
static void read_mean(const question *q, reading *r, mcsa_windowed series, mcsa_target target,
                      const char *what, double offset)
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
        decide(r, MCSA_INCONCLUSIVE,
               "the mean at single steps is too noisy; more --effort may settle it");
    if (r->verdict == MCSA_HOLDS && has_cycle(series, target.value - reach, target.value + reach))
        decide(r, MCSA_INCONCLUSIVE, CYCLE);
}

static void read_mean_limit(const question *q, reading *r)
{
    mcsa_windowed centre = r->sample.channels[CENTRE];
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
        decide(r, claimed ? MCSA_HOLDS : MCSA_REFUTED,
               mcsa_format(q->trial->arena, "%s is %.3g, and grows like a power of k", name,
                           size + q->limit));
}

/* The distribution function, at five points. The normal density is at most 0.4. */
static void read_distribution(const question *q, reading *r)
{
    const mcsa_statement *s = &q->statement;
    reading decisive = {.verdict = MCSA_HOLDS};
    for (size_t i = 0; i < QUANTILES; i++) {
        double z = quantile(i), deviation = constant(q, s->spread);
        double shift = constant(q, s->tolerance) + fabs(z) * constant(q, s->spread_tolerance);
        mcsa_target target = {mcsa_normal_tails(z).at_most,
                              DEFAULT_TOLERANCE + 0.4 * shift / deviation, shift > 0, MCSA_EQUAL};
        read_mean(q, r, r->sample.channels[SQUARE + i], target,
                  mcsa_format(q->trial->arena, "P[%s <= %.4g], which should be %.3f,",
                              s->subject_text, q->limit + z * deviation, target.value),
                  0);
        if (mcsa_last_mean(r->sample.channels[SQUARE + i]).error ==
            0) /* every path is on one side, and may be on its way */
            r->verdict = MCSA_INCONCLUSIVE;
        if (decisive.verdict == MCSA_HOLDS || r->verdict == MCSA_REFUTED)
            decisive = *r;
    }
    *r = decisive;
}

static void read_order(const question *q, reading *r)
{
    const mcsa_statement *s = &q->statement;
    mcsa_windowed ratio = r->sample.channels[CENTRE];
    mcsa_target target = {0, EXPONENT_TOLERANCE, false,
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
        decide(r, MCSA_INCONCLUSIVE, "the mean is too near 0 for its order to be measured");
    else if (passing && fabs(exponent) > EXPONENT_TOLERANCE && r->verdict != MCSA_INCONCLUSIVE)
        decide(r, MCSA_INCONCLUSIVE,
               mcsa_format(q->trial->arena,
                           "%s, but that may be a transient; more --steps may settle it", r->seen));
    else if (rising && !has_outgrown(q, size * order))
        decide(r, MCSA_INCONCLUSIVE, "it is still growing, and may be on its way to a bound");
    else if (exponent < EXPONENT_TOLERANCE &&
             has_cycle(ratio, s->kind == MCSA_THETA ? expected / 2 : -2 * size, 2 * size))
        decide(r, MCSA_INCONCLUSIVE, CYCLE);
}

typedef struct {
    double typical, greatest; /* over the paths */
} dispersion;

/* The root mean square distance from the centre: at a typical step of a window or, for almost sure
 * convergence, at each path's worst. A limit that may be random is each path's own. */
static dispersion spread_in(const question *q, const reading *r, size_t window, bool worst)
{
    const mcsa_windowed *channels = r->sample.channels;
    double centre = mcsa_window_mean(channels[CENTRE], window).value, squares = 0, most = 0;
    for (size_t p = 0; p < channels[CENTRE].paths; p++) {
        double own = mcsa_window_row(channels[CENTRE], window)[p];
        double middle = q->statement.kind == MCSA_CONVERGES ? own : centre;
        double furthest = fmax(mcsa_window_row(channels[ABOVE], window)[p] - middle,
                               mcsa_window_row(channels[BELOW], window)[p] + middle);
        double typical = mcsa_window_row(channels[SQUARE], window)[p] - middle * (2 * own - middle);
        double square = worst ? furthest * furthest : fmin(typical, furthest * furthest);
        squares += square;
        most = fmax(most, square);
    }
    return (dispersion){sqrt(fmax(0, squares) / (double)channels[CENTRE].paths), sqrt(most)};
}

/* By a third in each of the last two decades. Steps k^-1/2 just do that. The furthest path is more
 * erratic, so it has both decades to do as much. */
static bool spread_shrinks(const question *q, const reading *r)
{
    bool worst = q->statement.kind <= MCSA_ALMOST_SURELY;
    size_t last = r->sample.channels[CENTRE].windows - 1;
    dispersion now = spread_in(q, r, last, worst), before = spread_in(q, r, last - 2, worst);
    dispersion first = spread_in(q, r, last - 4, worst);
    return now.typical <= before.typical * 2 / 3 + r->rounding &&
           before.typical <= first.typical * 2 / 3 + r->rounding &&
           now.greatest <= first.greatest * 2 / 3 + r->rounding;
}

/* Under any mode of convergence, the change in one step tends to 0 in probability. Its mean may be
 * kept up by rare jumps, and its mean up to 1 may hide the decay of large ones; so both are read.
 */
static bool keeps_jumping(const reading *r)
{
    const mcsa_windowed *channels = r->sample.channels;
    return mcsa_is_steady(channels[JUMP]) && mcsa_is_steady(channels[SMALL_JUMP]) &&
           mcsa_last_mean(channels[JUMP]).value > r->rounding;
}

static void read_paths(const question *q, reading *r)
{
    const mcsa_statement *s = &q->statement;
    mcsa_arena *arena = q->trial->arena;
    mcsa_windowed centre = r->sample.channels[CENTRE];
    mcsa_target target = target_of(q, r);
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
    if (keeps_jumping(r))
        decide(r, MCSA_REFUTED,
               mcsa_format(arena, "%s still moves by %.2g in a step, no less than a decade before",
                           what, mcsa_last_mean(r->sample.channels[JUMP]).value));
    else if (s->kind != MCSA_IN_PROBABILITY && grows_without_bound(q, r, centre))
        decide(r, MCSA_REFUTED,
               mcsa_format(arena, "%s is %.3g, and grows like a power of k", what, at + q->limit));
    else if (r->verdict != MCSA_INCONCLUSIVE && (!spread_shrinks(q, r) || spread > room || small))
        decide(r, MCSA_INCONCLUSIVE,
               mcsa_format(arena,
                           "%s is near %.5g, but its spread of %.2g is too wide or shrinks "
                           "too slowly; a tolerance or more --steps may settle it",
                           what, at + q->limit, spread));
}

/* A run of K steps sees the effect of numbers up to a factor of K/10 apart. A quantity that is
 * scaled up by a power of k may show a bias as small as its noise, which is K^-1/2. */
static const char *beyond_horizon(const question *q, uint64_t last_k)
{
    static const double WITHIN_LOGARITHMS = 1.1;
    double k = (double)last_k, span = q->extent.greatest / q->extent.least;
    bool scaled = mcsa_is_order(&q->statement) ||
                  (q->system->graph->nodes[q->statement.subject].depends & ON_K);
    if (span > (scaled ? sqrt(k) : k / 10))
        return mcsa_format(q->trial->arena,
                           "its constants differ by a factor of %.1g, so they may act only later",
                           span);
    return mcsa_coefficients_have_settled(q->trial->arena, q->system, k, WITHIN_LOGARITHMS)
               ? NULL
               : "a coefficient is not yet a plain power of k, so later steps may differ";
}

/* Whether the paths are closing on a threshold that none of them reached in the last window. */
static bool nears_threshold(const question *q, const reading *r)
{
    for (size_t c = q->channel_count - 2 * q->threshold_count; c < q->channel_count; c++) {
        mcsa_windowed highest = r->sample.channels[c];
        bool reached = false;
        for (size_t p = 0; p < highest.paths; p++)
            reached |= mcsa_window_row(highest, highest.windows - 1)[p] >= 0;
        if (!reached && mcsa_is_closing(highest, r->rounding))
            return true;
    }
    return false;
}

/* Random paths meet a few such ties by accident, and forget them. A lone path does neither. */
static bool has_doubtful_ties(mcsa_windowed doubts)
{
    static const double ACCIDENTAL = 1e-3;
    bool any = false;
    for (size_t j = 0; j < doubts.windows; j++)
        any |= mcsa_window_mean(doubts, j).value > 0;
    return doubts.paths > 1 ? mcsa_last_mean(doubts).value > ACCIDENTAL : any;
}

static void read_sample(const question *q, reading *r)
{
    mcsa_statement_kind kind = q->statement.kind;
    if (kind == MCSA_INFINITELY_OFTEN || kind == MCSA_EVENTUALLY)
        r->seen = mcsa_format(q->trial->arena,
                              "it is true at a share %.3g of the latest steps, which no simulation "
                              "can extend to all later ones",
                              mcsa_last_mean(r->sample.channels[CENTRE]).value);
    else if (kind == MCSA_MEAN_LIMIT)
        read_mean_limit(q, r);
    else if (kind == MCSA_IN_DISTRIBUTION)
        read_distribution(q, r);
    else if (mcsa_is_order(&q->statement))
        read_order(q, r);
    else
        read_paths(q, r);
    const char *obstacle = beyond_horizon(q, r->last_k);
    if (has_doubtful_ties(r->sample.channels[DOUBT]))
        obstacle = "a comparison is too close for floating point to call";
    if (nears_threshold(q, r))
        obstacle = "the paths are closing on a threshold that they have not yet crossed";
    if (obstacle && r->verdict != MCSA_INCONCLUSIVE)
        decide(r, MCSA_INCONCLUSIVE, mcsa_format(q->trial->arena, "%s; but %s", r->seen, obstacle));
}

/* A path that was huge when it was lost has no finite limit, and nor has a mean that is bounded
 * below. */
static mcsa_status read_overflow(const question *q, reading *r, double *cost)
{
    const mcsa_statement *s = &q->statement;
    bool explodes = false;
    if (!s->infinity &&
        (s->kind >= MCSA_CONVERGES || (s->kind == MCSA_MEAN_LIMIT && isfinite(q->bounds.low))))
        MCSA_TRY(mcsa_explodes_for_good(q->trial, q->system, s->subject, &explodes, cost));
    r->seen = "a path has overflowed or is undefined";
    if (!explodes)
        return mcsa_ok();
    double size;
    MCSA_TRY(mcsa_size_when_lost(q->trial, q->rounded.system, q->rounded.nodes[1],
                                 r->sample.channels[CENTRE].paths, r->last_k, &size, cost));
    if (size > HUGE_SIZE)
        decide(r, MCSA_REFUTED,
               mcsa_format(q->trial->arena, "a path blows up, passing %.2g", size));
    return mcsa_ok();
}

static mcsa_status take_reading(const question *q, uint64_t last_k, reading *r, double *cost)
{
    static const double FEWEST_PATHS = MCSA_PATH_MULTIPLE, MOST_PATHS = 32768,
                        COST_OF_WATCHING = 0.3;
    double per_path = 2 * (mcsa_step_cost(q->rounded.system) + COST_OF_WATCHING) * (double)last_k;
    uint64_t paths = mcsa_affordable_paths(q->trial, per_path, FEWEST_PATHS, MOST_PATHS);
    *r = (reading){.last_k = last_k, .verdict = MCSA_INCONCLUSIVE};
    MCSA_TRY(mcsa_take_sample(q->trial, q->rounded.system, q->channel_count, q->channels, paths,
                              last_k, &r->sample, cost));
    r->rounding = mcsa_last_mean(r->sample.channels[ERROR]).value;
    if (!isfinite(mcsa_last_mean(r->sample.channels[CENTRE]).value))
        return read_overflow(q, r, cost);
    read_sample(q, r);
    double size =
        root_mean_square(r->sample.channels[CENTRE], r->sample.channels[CENTRE].windows - 1);
    bool lasts =
        !(size > HUGE_SIZE || (q->statement.infinity && !is_of_mean(q) && size < 1 / HUGE_SIZE));
    if (!lasts && r->verdict != MCSA_INCONCLUSIVE)
        MCSA_TRY(mcsa_explodes_for_good(q->trial, q->system, q->statement.subject, &lasts, cost));
    if (!lasts)
        decide(r, MCSA_INCONCLUSIVE, "the paths are huge, but later steps may bring them back");
    return mcsa_ok();
}

static bool rests_on_few(mcsa_windowed series)
{
    for (size_t j = 0; j < series.windows; j++) {
        mcsa_estimate mean = mcsa_window_mean(series, j);
        double n = (double)series.paths, furthest = 0;
        for (size_t p = 0; p < series.paths; p++)
            furthest = fmax(furthest, fabs(mcsa_window_row(series, j)[p] - mean.value));
        if (mean.error > 0 && mcsa_rests_on_few(furthest, n * (n - 1) * mean.error * mean.error))
            return true;
    }
    return false;
}

/* What the many short paths add to the few long ones. */
static void combine(const question *q, reading *deep, const reading *wide)
{
    mcsa_statement_kind kind = q->statement.kind;
    mcsa_estimate late = deep->arrival.at, early = wide->arrival.at;
    double allowed = MCSA_SIGNIFICANT * (late.error + early.error) + wide->arrival.likely;
    if (kind >= MCSA_CONVERGES && !spread_shrinks(q, wide))
        decide(deep, MCSA_INCONCLUSIVE,
               "these paths settle, but the spread of many more, over fewer steps, does not");
    bool differ = kind != MCSA_IN_DISTRIBUTION && fabs(late.value - early.value) > allowed;
    bool lost = !isfinite(mcsa_last_mean(deep->sample.channels[CENTRE]).value);
    if (kind < MCSA_CONVERGES && differ && !deep->grows && deep->verdict != MCSA_INCONCLUSIVE)
        decide(deep, MCSA_INCONCLUSIVE,
               mcsa_format(q->trial->arena, "%s; but many more paths, over fewer steps, differ",
                           deep->seen));
    else if (kind < MCSA_CONVERGES && !differ && !lost && deep->verdict == MCSA_INCONCLUSIVE)
        *deep = *wide;
    bool square = kind == MCSA_IN_MEAN_SQUARE;
    bool bounded = isfinite(q->bounds.high - q->bounds.low) && !mcsa_is_order(&q->statement);
    if (deep->verdict == MCSA_INCONCLUSIVE || bounded || !(square || is_of_mean(q)))
        return;
    if (q->bounds.moments <= 2)
        decide(deep, MCSA_INCONCLUSIVE,
               "the formulas do not show that it has a mean and a variance");
    else if (rests_on_few(wide->sample.channels[square ? SQUARE : CENTRE]))
        decide(deep, MCSA_INCONCLUSIVE, "the mean may rest on paths that are too rare to be seen");
}

static void add_curve(const question *q, const reading *r, mcsa_judgement *judgement)
{
    mcsa_windowed centre = r->sample.channels[CENTRE];
    bool order = mcsa_is_order(&q->statement);
    for (size_t j = 1; j < centre.windows; j++) {
        double k = round(sqrt((double)(r->sample.ends[j - 1] + 1) * (double)r->sample.ends[j]));
        double claimed = mcsa_sequence_at(q->trial->arena, q->system, q->statement.claimed, k);
        double factor = order ? fabs(claimed) : 1;
        mcsa_estimate mean = mcsa_window_mean(centre, j);
        mcsa_add_point(judgement, k, q->limit + factor * mean.value, 2 * factor * mean.error,
                       claimed);
    }
    size_t last = judgement->points - 1;
    if (order)
        judgement->exponent = mcsa_log(judgement->value[last] / judgement->value[last - 2]) /
                              mcsa_log(judgement->k[last] / judgement->k[last - 2]);
}

mcsa_status mcsa_judge_limit(const mcsa_trial *trial, mcsa_judgement *judgement)
{
    uint64_t steps = trial->settings.steps;
    mcsa_statement_kind kind = trial->statement.kind;
    judgement->basis = MCSA_BASIS_TREND;
    if (steps < FEWEST_STEPS)
        return mcsa_cannot_tell(judgement, "a limit is read over decades, so it needs 1000 steps");
    if (kind == MCSA_INFINITELY_OFTEN || kind == MCSA_EVENTUALLY)
        steps = mcsa_max(FEWEST_STEPS, steps / SHORTER);
    question q;
    reading deep, wide;
    MCSA_TRY(pose(trial, &q));
    MCSA_TRY(take_reading(&q, steps, &deep, &judgement->cost));
    size_t paths = deep.sample.channels[CENTRE].paths;
    const char *method = paths > 1 ? mcsa_format(trial->arena, "%zu paths", paths) : "the one path";
    method = mcsa_format(trial->arena, "%s to k = %" PRIu64, method, steps);
    bool of_paths = q.statement.kind >= MCSA_CONVERGES;
    bool promising = of_paths ? deep.verdict == MCSA_HOLDS
                              : deep.verdict != MCSA_INCONCLUSIVE || deep.arrival.arrived ||
                                    isnan(deep.arrival.at.value);
    wide = deep;
    if (promising && paths > 1 && steps / SHORTER >= FEWEST_STEPS) {
        MCSA_TRY(take_reading(&q, steps / SHORTER, &wide, &judgement->cost));
        method = mcsa_format(trial->arena, "%s, and %zu to k = %" PRIu64, method,
                             wide.sample.channels[CENTRE].paths, wide.last_k);
    }
    if (promising && paths > 1)
        combine(&q, &deep, &wide);
    mcsa_set_method(judgement, MCSA_BASIS_TREND, "%s", method);
    add_curve(&q, &deep, judgement);
    judgement->resolution = 2 * deep.tolerance;
    return mcsa_conclude(judgement, deep.verdict, "by k = %" PRIu64 ", %s", deep.last_k, deep.seen);
}
