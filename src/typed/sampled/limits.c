/* Judges a limit or an order by simulation, unless something shows that the run was too short.
 *
 * A few paths are run to the last step, to see what happens late. Many are run to a hundredth of
 * it, to see what is rare, and to know a mean precisely. */
#include <inttypes.h>

#include "typed/sampled/limits.h"

enum { FEWEST_STEPS = 1000, SHORTER = 100 };

static const double HUGE_SIZE = 1e30; /* more than k^3 reaches in the longest run */

/* A run of K steps sees the effect of numbers up to a factor of K/10 apart. A quantity that is
 * scaled up by a power of k may show a bias as small as its noise, which is K^-1/2. */
static const char *beyond_horizon(const mcsa_posed_limit *q, uint64_t last_k)
{
    static const double SETTLED_WITHIN = 1.1;
    double k = (double)last_k, span = q->extent.greatest / q->extent.least;
    bool scaled = mcsa_is_order(&q->statement) ||
                  (q->system->graph->nodes[q->statement.subject].depends & ON_K);
    if (span > (scaled ? sqrt(k) : k / 10))
        return mcsa_format(q->trial->arena,
                           "its constants differ by a factor of %.1g, so they may act only later",
                           span);
    return mcsa_coefficients_have_settled(q->system, k, SETTLED_WITHIN, false)
               ? NULL
               : "a coefficient is not yet a plain power of k, so later steps may differ";
}

/* Whether the paths are closing on a threshold that none of them reached in the last window. */
static bool nears_threshold(const mcsa_posed_limit *q, const mcsa_limit_reading *r)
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
static bool has_ambiguous_ties(mcsa_windowed ties)
{
    static const double ACCIDENTAL = 1e-3;
    bool any = false;
    for (size_t j = 0; j < ties.windows; j++)
        any |= mcsa_window_mean(ties, j).value > 0;
    return ties.paths > 1 ? mcsa_last_mean(ties).value > ACCIDENTAL : any;
}

static void read_sample(const mcsa_posed_limit *q, mcsa_limit_reading *r)
{
    mcsa_statement_kind kind = q->statement.kind;
    if (kind == MCSA_INFINITELY_OFTEN || kind == MCSA_EVENTUALLY)
        r->seen = mcsa_format(q->trial->arena,
                              "it is true at a share %.3g of the latest steps, which no simulation "
                              "can extend to all later ones",
                              mcsa_last_mean(r->sample.channels[CHANNEL_CENTRE]).value);
    else if (kind == MCSA_MEAN_LIMIT)
        mcsa_read_mean_limit(q, r);
    else if (kind == MCSA_IN_DISTRIBUTION)
        mcsa_read_distribution(q, r);
    else if (mcsa_is_order(&q->statement))
        mcsa_read_order(q, r);
    else
        mcsa_read_paths(q, r);
    const char *obstacle = beyond_horizon(q, r->last_k);
    if (has_ambiguous_ties(r->sample.channels[CHANNEL_TIE]))
        obstacle = "a comparison is too close for floating point to call";
    if (nears_threshold(q, r))
        obstacle = "the paths are closing on a threshold that they have not yet crossed";
    if (obstacle && r->verdict != MCSA_INCONCLUSIVE)
        mcsa_set_reading(r, MCSA_INCONCLUSIVE,
                         mcsa_format(q->trial->arena, "%s; but %s", r->seen, obstacle));
}

/* A path that was huge when it was lost has no finite limit, and nor has a mean that is bounded
 * below. */
static mcsa_status read_overflow(const mcsa_posed_limit *q, mcsa_limit_reading *r, double *cost)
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
                                 r->sample.channels[CHANNEL_CENTRE].paths, r->last_k, &size, cost));
    if (size > HUGE_SIZE)
        mcsa_set_reading(r, MCSA_REFUTED,
                         mcsa_format(q->trial->arena, "a path blows up, passing %.2g", size));
    return mcsa_ok();
}

static mcsa_status take_reading(const mcsa_posed_limit *q, uint64_t last_k, mcsa_limit_reading *r,
                                double *cost)
{
    static const double FEWEST_PATHS = MCSA_PATH_MULTIPLE, MOST_PATHS = 32768,
                        COST_OF_WATCHING = 0.3;
    double per_path = 2 * (mcsa_step_cost(q->rounded.system) + COST_OF_WATCHING) * (double)last_k;
    uint64_t paths = mcsa_affordable_paths(q->trial, per_path, FEWEST_PATHS, MOST_PATHS);
    *r = (mcsa_limit_reading){.last_k = last_k, .verdict = MCSA_INCONCLUSIVE};
    MCSA_TRY(mcsa_take_sample(q->trial, q->rounded.system, q->channel_count, q->channels, paths,
                              last_k, &r->sample, cost));
    r->rounding = mcsa_last_mean(r->sample.channels[CHANNEL_ERROR]).value;
    if (!isfinite(mcsa_last_mean(r->sample.channels[CHANNEL_CENTRE]).value))
        return read_overflow(q, r, cost);
    read_sample(q, r);
    double size = mcsa_root_mean_square(r->sample.channels[CHANNEL_CENTRE],
                                        r->sample.channels[CHANNEL_CENTRE].windows - 1);
    bool lasts = !(size > HUGE_SIZE ||
                   (q->statement.infinity && !mcsa_is_of_mean(q) && size < 1 / HUGE_SIZE));
    if (!lasts && r->verdict != MCSA_INCONCLUSIVE)
        MCSA_TRY(mcsa_explodes_for_good(q->trial, q->system, q->statement.subject, &lasts, cost));
    if (!lasts)
        mcsa_set_reading(r, MCSA_INCONCLUSIVE,
                         "the paths are huge, but later steps may bring them back");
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
static void combine(const mcsa_posed_limit *q, mcsa_limit_reading *deep,
                    const mcsa_limit_reading *wide)
{
    mcsa_statement_kind kind = q->statement.kind;
    mcsa_estimate late = deep->arrival.at, early = wide->arrival.at;
    double allowed = MCSA_SIGNIFICANT * (late.error + early.error) + wide->arrival.likely;
    if (kind >= MCSA_CONVERGES && !mcsa_spread_shrinks(q, wide))
        mcsa_set_reading(
            deep, MCSA_INCONCLUSIVE,
            "these paths settle, but the spread of many more, over fewer steps, does not");
    bool differ = kind != MCSA_IN_DISTRIBUTION && fabs(late.value - early.value) > allowed;
    bool lost = !isfinite(mcsa_last_mean(deep->sample.channels[CHANNEL_CENTRE]).value);
    if (kind < MCSA_CONVERGES && differ && !deep->grows && deep->verdict != MCSA_INCONCLUSIVE)
        mcsa_set_reading(deep, MCSA_INCONCLUSIVE,
                         mcsa_format(q->trial->arena,
                                     "%s; but many more paths, over fewer steps, differ",
                                     deep->seen));
    else if (kind < MCSA_CONVERGES && !differ && !lost && deep->verdict == MCSA_INCONCLUSIVE)
        *deep = *wide;
    bool square = kind == MCSA_IN_MEAN_SQUARE;
    bool bounded = isfinite(q->bounds.high - q->bounds.low) && !mcsa_is_order(&q->statement);
    if (deep->verdict == MCSA_INCONCLUSIVE || bounded || !(square || mcsa_is_of_mean(q)))
        return;
    if (q->bounds.moments <= 2)
        mcsa_set_reading(deep, MCSA_INCONCLUSIVE,
                         "the formulas do not show that it has a mean and a variance");
    else if (rests_on_few(wide->sample.channels[square ? CHANNEL_SQUARE : CHANNEL_CENTRE]))
        mcsa_set_reading(deep, MCSA_INCONCLUSIVE,
                         "the mean may rest on paths that are too rare to be seen");
}

static void add_curve(const mcsa_posed_limit *q, const mcsa_limit_reading *r,
                      mcsa_judgement *judgement)
{
    mcsa_windowed centre = r->sample.channels[CHANNEL_CENTRE];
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
    mcsa_posed_limit q;
    mcsa_limit_reading deep, wide;
    MCSA_TRY(mcsa_pose_limit(trial, &q));
    MCSA_TRY(take_reading(&q, steps, &deep, &judgement->cost));
    size_t paths = deep.sample.channels[CHANNEL_CENTRE].paths;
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
                             wide.sample.channels[CHANNEL_CENTRE].paths, wide.last_k);
    }
    if (promising && paths > 1)
        combine(&q, &deep, &wide);
    mcsa_set_method(judgement, MCSA_BASIS_TREND, "%s", method);
    add_curve(&q, &deep, judgement);
    judgement->resolution = 2 * deep.tolerance;
    return mcsa_conclude(judgement, deep.verdict, "by k = %" PRIu64 ", %s", deep.last_k, deep.seen);
}
