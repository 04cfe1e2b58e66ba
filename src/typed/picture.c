#include "typed/report.h"

#include "plot/band_chart.h"
#include "typed/curves.h"
#include "typed/entries.h"
#include "typed/sampled/simulator.h"

enum { MOST_SERIES = 4, PATHS = 128 };

static mcsa_status open_chart(mcsa_arena *arena, mcsa_axis x, mcsa_axis y, mcsa_chart *chart)
{
    *chart = (mcsa_chart){.x = x, .y = y, .series = MCSA_NEW(arena, mcsa_series, MOST_SERIES)};
    return chart->series ? mcsa_ok() : mcsa_no_memory();
}

/* A picture gets a modest simulation: to a power of ten, and no further than the verdict looked. */
static uint64_t steps_to_show(const mcsa_trial *trial)
{
    static const double BUDGET = 5e8;
    double affordable = fmax(10, BUDGET / PATHS / mcsa_step_cost(trial->system));
    return mcsa_min(trial->settings.steps, (uint64_t)pow(10, floor(log10(affordable))));
}

static mcsa_status chart_of(mcsa_trial *trial, node_id shown, mcsa_axis y, bool with_key,
                            mcsa_chart *chart)
{
    mcsa_bands bands;
    mcsa_curves curves = {1, &shown, .first = 1, .last = steps_to_show(trial), true, PATHS};
    MCSA_TRY(mcsa_measure_curves(trial->arena, trial->system, curves, trial->settings, &bands));
    MCSA_TRY(mcsa_band_chart(trial->arena, &bands, 0, with_key, chart));
    chart->x.label = "step k";
    chart->y = y;
    return mcsa_ok();
}

static void add_level(mcsa_arena *arena, mcsa_chart *chart, const char *label, double value)
{
    double *level = MCSA_NEW(arena, double, 1);
    if (level) {
        *level = value;
        mcsa_add_series(chart, (mcsa_series){MCSA_MARK_REFERENCE, label, .y = level});
    }
}

/* For `always`, the gap between the two sides. For the other statements about a condition, a count
 * that should grow for ever, or should stop. */
static mcsa_status chart_condition(mcsa_trial *trial, mcsa_chart *chart)
{
    enum { STEPS_OF_ALWAYS = 10000 };
    formula_graph *graph = trial->system->graph;
    node_id subject = trial->statement.subject;
    formula_node top = graph->nodes[subject];
    if (trial->statement.kind != MCSA_ALWAYS) {
        bool often = trial->statement.kind == MCSA_INFINITELY_OFTEN;
        mcsa_state *count = &trial->system->states[mcsa_add_state(trial->system, ZERO)];
        count->next = mcsa_node(graph, OP_ADD, count->next,
                                often ? subject : mcsa_node_from(graph, 1, -1, subject));
        return chart_of(
            trial, count->next,
            (mcsa_axis){.label = often ? "times that it has held" : "times that it has failed"},
            true, chart);
    }
    bool compares = top.op >= OP_LESS && top.op <= OP_EQUAL;
    trial->settings.steps = mcsa_min(trial->settings.steps, STEPS_OF_ALWAYS);
    MCSA_TRY(chart_of(
        trial, compares ? mcsa_node_difference(graph, top.b, top.a) : subject,
        (mcsa_axis){.label = compares ? "margin between the sides" : trial->statement.subject_text},
        true, chart));
    add_level(trial->arena, chart, NULL, !compares);
    return mcsa_ok();
}

static mcsa_status chart_paths(mcsa_trial *trial, mcsa_chart *chart)
{
    static const double NORMAL_95 = 1.6448536269514722;
    const mcsa_statement *statement = &trial->statement;
    const formula_node *nodes = trial->system->graph->nodes;
    double limit = nodes[statement->claimed].value,
           spread = NORMAL_95 * nodes[statement->spread].value;
    MCSA_TRY(chart_of(trial, statement->subject, (mcsa_axis){.label = statement->subject_text},
                      true, chart));
    if (statement->kind == MCSA_IN_DISTRIBUTION) {
        add_level(trial->arena, chart, "claimed middle 90%", limit - spread);
        add_level(trial->arena, chart, NULL, limit + spread);
    } else if (statement->kind != MCSA_CONVERGES && !statement->infinity) {
        add_level(trial->arena, chart, "claimed limit", limit);
    }
    return mcsa_ok();
}

static mcsa_status chart_distance(mcsa_trial *trial, mcsa_chart *chart)
{
    formula_graph *graph = trial->system->graph;
    node_id gap = mcsa_node_difference(graph, trial->statement.subject, trial->statement.claimed);
    mcsa_axis y = {trial->statement.has_whole ? "largest distance from the limit"
                                              : "distance from the limit",
                   .log = true};
    MCSA_TRY(chart_of(trial, mcsa_node(graph, OP_ABS, gap, ZERO), y, false, chart));
    /* On this scale a single path plunges each time that it crosses the limit. */
    for (mcsa_series *series = (mcsa_series *)chart->series;
         series < chart->series + chart->series_count; series++)
        series->count = series->mark == MCSA_MARK_PATH ? 0 : series->count;
    return mcsa_ok();
}

/* A theorem leaves no curve, so the mean is simulated. The bars are two standard errors. */
static mcsa_status simulate_mean(mcsa_trial *trial, mcsa_judgement *curve)
{
    enum { MOST_PATHS = 4096, POINTS = 24, STEPS = 10000 };
    const mcsa_statement *statement = &trial->statement;
    bool stated = statement->kind == MCSA_AT_STEPS || statement->kind == MCSA_AT_COUNT;
    mcsa_curves curves = {2,
                          (node_id[]){statement->subject, statement->claimed},
                          statement->counter,
                          stated ? statement->first_k : 1,
                          stated ? statement->last_k : mcsa_min(STEPS, steps_to_show(trial)),
                          !stated,
                          MOST_PATHS};
    mcsa_bands bands;
    MCSA_TRY(mcsa_measure_curves(trial->arena, trial->system, curves, trial->settings, &bands));
    size_t stride = bands.times / POINTS + 1;
    for (size_t t = (bands.times - 1) % stride; t < bands.times; t += stride) {
        mcsa_moments left = bands.at[t * bands.dimension].moments,
                     right = bands.at[t * bands.dimension + 1].moments;
        double variance = left.count > 1 ? mcsa_variance(left) : 0, paths = (double)left.count;
        double claimed = statement->claims_variance ? mcsa_variance(right) : right.mean;
        mcsa_add_point(
            curve, (double)bands.k[t], statement->variance ? variance : left.mean,
            2 * (statement->variance ? variance * sqrt(2 / paths) : sqrt(variance / paths)),
            statement->infinity ? NAN : claimed);
    }
    curve->basis = MCSA_BASIS_TREND;
    curve->exponent = NAN;
    return mcsa_ok();
}

/* A tail bound is broken where it is small, which a linear axis would hide. */
static bool spans_decades(const mcsa_judgement *judgement)
{
    static const double WIDE = 1000;
    double least = INFINITY, greatest = 0;
    for (size_t i = 0; i < judgement->points; i++) {
        least = fmin(least, fmin(judgement->low[i], judgement->claimed[i]));
        greatest = fmax(greatest, fmax(judgement->high[i], judgement->claimed[i]));
    }
    return least > 0 && greatest > WIDE * least;
}

static mcsa_status chart_mean(mcsa_trial *trial, mcsa_judgement *judgement, mcsa_chart *chart)
{
    mcsa_arena *arena = trial->arena;
    mcsa_statement_kind kind = trial->statement.kind;
    if (judgement->points == 0)
        MCSA_TRY(simulate_mean(trial, judgement));
    bool stated = kind == MCSA_AT_STEPS || kind == MCSA_AT_COUNT;
    bool order = mcsa_is_order(&trial->statement), exact = judgement->basis == MCSA_BASIS_EXACT;
    size_t n = judgement->points;
    double *values = MCSA_NEW(arena, double, 3 * n), *claimed = values + n, *fitted = claimed + n;
    MCSA_TRY(open_chart(arena,
                        (mcsa_axis){kind == MCSA_AT_COUNT ? "count" : "step k", .log = !stated},
                        (mcsa_axis){trial->statement.subject_text, .log = order}, chart));
    if (!values)
        return mcsa_no_memory();
    chart->y.log |= stated && spans_decades(judgement);
    /* An order has no constant, so it is drawn through the middle point. */
    for (size_t i = 0; i < n; i++) {
        values[i] = order ? fabs(judgement->value[i]) : judgement->value[i];
        claimed[i] = judgement->claimed[i] *
                     (order ? fabs(judgement->value[n / 2]) / judgement->claimed[n / 2] : 1);
        fitted[i] = i + 5 < n
                        ? NAN
                        : fabs(judgement->value[n - 1]) *
                              mcsa_pow(judgement->k[i] / judgement->k[n - 1], judgement->exponent);
    }
    mcsa_add_series(chart, (mcsa_series){MCSA_MARK_LINE, order ? "claimed order" : "claimed", 1, n,
                                         judgement->k, .y = claimed});
    if (order && isfinite(judgement->exponent))
        mcsa_add_series(chart,
                        (mcsa_series){MCSA_MARK_LINE,
                                      mcsa_format(arena, "fitted: k^%.2f", judgement->exponent), 2,
                                      n, judgement->k, .y = fitted});
    if (!order)
        mcsa_add_series(chart,
                        (mcsa_series){MCSA_MARK_LINE, NULL, 0, n, judgement->k, .y = values});
    mcsa_add_series(chart, (mcsa_series){MCSA_MARK_POINTS, exact ? "exact" : "simulated", 0, n,
                                         judgement->k, values, exact ? NULL : judgement->low,
                                         exact ? NULL : judgement->high});
    return mcsa_ok();
}

static mcsa_axis range_axis(const mcsa_parameter *range)
{
    return (mcsa_axis){range->name, .log = mcsa_is_wide(range)};
}

/* Against two ranges if there are two, and else against what was measured. */
static mcsa_status chart_search(mcsa_arena *arena, const mcsa_typed_claim *claim, mcsa_chart *chart)
{
    static const mcsa_verdict verdicts[] = {MCSA_HOLDS, MCSA_REFUTED, MCSA_INCONCLUSIVE};
    static const char *const measures[] = {[MCSA_ALWAYS] = "",
                                           [MCSA_BIG_O] = "fitted exponent",
                                           [MCSA_THETA] = "fitted exponent",
                                           [MCSA_ALMOST_SURELY] = "last distance",
                                           [MCSA_IN_MEAN_SQUARE] = "last distance",
                                           [MCSA_IN_PROBABILITY] = "last distance"};
    size_t ranges[MCSA_MOST_RANGES] = {0}, n = claim->attempt_count;
    for (size_t i = 0, r = 0; i < claim->parameter_count; i++)
        if (claim->parameters[i].is_range)
            ranges[r++] = i;
    mcsa_statement_kind kind = claim->statement.kind;
    bool plane = claim->range_count > 1, distance = mcsa_is_convergence(&claim->statement);
    mcsa_axis y = {measures[kind] ? measures[kind] : claim->statement.subject_text,
                   .log = distance};
    MCSA_TRY(open_chart(arena, range_axis(&claim->parameters[ranges[0]]),
                        plane ? range_axis(&claim->parameters[ranges[1]]) : y, chart));
    for (unsigned v = 0; v < MCSA_COUNT(verdicts); v++) {
        static const double SHOWN = 1e12; /* anything beyond is drawn here */
        double *x = MCSA_NEW(arena, double, 2 * n);
        size_t count = 0;
        for (const mcsa_tried_point *attempt = claim->attempts; x && attempt < claim->attempts + n;
             attempt++)
            if (attempt->verdict == verdicts[v]) {
                x[count] = attempt->values[ranges[0]];
                x[n + count++] =
                    plane ? attempt->values[ranges[1]]
                          : fmax(fmin(attempt->measure, SHOWN), distance ? 1 / SHOWN : -SHOWN);
            }
        if (count > 0)
            mcsa_add_series(chart, (mcsa_series){MCSA_MARK_POINTS, mcsa_verdict_name(verdicts[v]),
                                                 v, count, x, .y = x + n});
    }
    return mcsa_arena_status(arena);
}

/* Of an array, the entry that decides is shown, and then the largest distance. */
static mcsa_status chart_statement(mcsa_trial *whole, mcsa_judgement *judgement, size_t *count,
                                   mcsa_chart *charts)
{
    mcsa_trial entry = *whole;
    mcsa_statement_kind kind = whole->statement.kind;
    if (whole->statement.entries) {
        MCSA_TRY(mcsa_entry_trial(whole->arena, whole, judgement->entry, &entry));
        entry.statement.subject_text =
            mcsa_format(whole->arena, "%s, entry %s", entry.statement.subject_text,
                        mcsa_describe_entry(whole->arena, whole->system, whole->statement.shape,
                                            judgement->entry));
    }
    mcsa_trial *widest = whole->statement.has_whole ? whole : &entry;
    mcsa_chart *chart = &charts[(*count)++];
    if (kind < MCSA_AT_STEPS)
        return chart_condition(widest, chart);
    if (kind < MCSA_IN_DISTRIBUTION)
        return chart_mean(&entry, judgement, chart);
    MCSA_TRY(chart_paths(&entry, chart));
    if (*count > 1 || !mcsa_is_convergence(&entry.statement) || entry.statement.infinity)
        return mcsa_ok();
    return chart_distance(widest, &charts[(*count)++]);
}

mcsa_status mcsa_typed_claim_draw(const mcsa_typed_claim *claim, mcsa_typed_settings settings,
                                  double width, const char *path)
{
    enum { STEPS_OF_A_THEOREM = 100000 };
    MCSA_SCRATCH(scratch);
    mcsa_chart charts[2] = {0};
    mcsa_judgement judgement = claim->judgement;
    mcsa_trial trial;
    bool searched = claim->range_count > 0 && claim->attempt_count > 1;
    size_t count = 0, instance = searched;
    if (searched)
        MCSA_TRY(chart_search(&scratch, claim, &charts[count++]));
    if (judgement.basis == MCSA_BASIS_THEOREM)
        settings.steps = mcsa_min(settings.steps, STEPS_OF_A_THEOREM);
    if (judgement.points > 0) /* it may have been read further */
        settings.steps = mcsa_max(settings.steps, (uint64_t)judgement.k[judgement.points - 1]);
    MCSA_TRY(mcsa_open_trial(&scratch, claim, claim->values, settings, &trial));
    MCSA_TRY(chart_statement(&trial, &judgement, &count, charts));
    const char *values =
        mcsa_describe_values(&scratch, claim->parameter_count, claim->parameters, claim->values);
    charts[instance].title = values;
    charts[0].title = mcsa_format(
        &scratch, "%s: %s%s%s", mcsa_verdict_name(claim->judgement.verdict), claim->statement.text,
        *values && !instance ? ", with " : "", instance ? "" : values);
    return mcsa_charts_save_at_width(count, charts, width, path);
}
