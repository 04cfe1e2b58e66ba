#include "typed/picture.h"

#include "typed/sampled/history.h"

enum { MOST_SERIES = MCSA_PATHS_SHOWN + 4, ROWS = 1 + MCSA_QUANTILES + MCSA_PATHS_SHOWN };

static void add_series(mcsa_chart *chart, mcsa_series series)
{
    ((mcsa_series *)chart->series)[chart->series_count++] = series;
}

static mcsa_status open_chart(mcsa_arena *arena, mcsa_axis x, mcsa_axis y, mcsa_chart *chart)
{
    *chart = (mcsa_chart){.x = x, .y = y, .series = MCSA_NEW(arena, mcsa_series, MOST_SERIES)};
    return chart->series ? mcsa_ok() : mcsa_no_memory();
}

mcsa_status mcsa_state_chart(mcsa_arena *arena, const mcsa_bands *bands, size_t state,
                             bool with_key, mcsa_chart *chart)
{
    size_t n = bands->times;
    double *k = MCSA_NEW(arena, double, ROWS *n);
    if (!k)
        return mcsa_no_memory();
    double *quantiles = k + n, *paths = quantiles + MCSA_QUANTILES * n;
    for (size_t t = 0; t < n; t++) {
        const mcsa_band *band = &bands->at[t * bands->dimension + state];
        k[t] = (double)bands->k[t];
        for (size_t q = 0; q < MCSA_QUANTILES; q++)
            quantiles[q * n + t] = band->quantile[q];
        for (size_t p = 0; p < MCSA_PATHS_SHOWN; p++)
            paths[p * n + t] = band->path[p];
    }
    MCSA_TRY(open_chart(arena, (mcsa_axis){"step k", .log = true}, (mcsa_axis){0}, chart));
    add_series(chart, (mcsa_series){MCSA_MARK_BAND, with_key ? "90% of paths" : NULL, 0, n, k, NULL,
                                    quantiles + MCSA_Q05 * n, quantiles + MCSA_Q95 * n});
    add_series(chart, (mcsa_series){MCSA_MARK_BAND, with_key ? "50%" : NULL, 0, n, k, NULL,
                                    quantiles + MCSA_Q25 * n, quantiles + MCSA_Q75 * n});
    for (size_t p = 0; p < MCSA_PATHS_SHOWN; p++)
        add_series(chart, (mcsa_series){MCSA_MARK_PATH, .count = n, .x = k, .y = paths + p * n});
    add_series(chart, (mcsa_series){MCSA_MARK_LINE, with_key ? "median" : NULL, .count = n, .x = k,
                                    .y = quantiles + MCSA_MEDIAN * n});
    return mcsa_ok();
}

/* For a limit, the subject and then its distance; for `always`, the gap between the two sides. */
static mcsa_status chart_paths(mcsa_trial *trial, size_t *count, mcsa_chart *charts)
{
    enum { PATHS = 128, STEPS_OF_ALWAYS = 10000 };
    formula_graph *graph = trial->system->graph;
    mcsa_statement statement = trial->statement;
    formula_node top = graph->nodes[statement.subject];
    bool limit = statement.kind != MCSA_ALWAYS,
         compares = !limit && top.op >= OP_LESS && top.op <= OP_EQUAL;
    double *level = MCSA_NEW(trial->arena, double, 1);
    node_id shown = compares ? mcsa_node_difference(graph, top.b, top.a) : statement.subject;
    size_t first = mcsa_add_record(trial->system, shown);
    mcsa_add_record(
        trial->system,
        mcsa_node(graph, OP_ABS, mcsa_node_difference(graph, shown, statement.claimed), ZERO));
    mcsa_bands bands;
    uint64_t steps =
        limit ? trial->settings.steps : mcsa_min(trial->settings.steps, STEPS_OF_ALWAYS);
    MCSA_TRY(mcsa_measure_states(trial->arena, trial->system, trial->settings.source,
                                 trial->system->draw_count ? PATHS : 1, steps + 1, true, &bands));
    /* A record is a step behind. */
    bands.at += bands.dimension;
    bands.times--;
    uint64_t *k = (uint64_t *)++bands.k;
    for (size_t t = 0; t < bands.times; t++)
        k[t]--;
    mcsa_chart *chart = &charts[(*count)++];
    MCSA_TRY(mcsa_state_chart(trial->arena, &bands, first, true, chart));
    if (!level)
        return mcsa_no_memory();
    *level = limit ? graph->nodes[statement.claimed].value : !compares;
    chart->y.label = compares ? "margin between the sides" : statement.subject_text;
    add_series(chart,
               (mcsa_series){MCSA_MARK_REFERENCE, limit ? "claimed limit" : NULL, .y = level});
    if (!limit)
        return mcsa_ok();
    chart = &charts[(*count)++];
    MCSA_TRY(mcsa_state_chart(trial->arena, &bands, first + 1, false, chart));
    chart->y = (mcsa_axis){"distance from the limit", .log = true};
    /* On this scale a single path plunges each time that it crosses the limit. */
    for (mcsa_series *series = (mcsa_series *)chart->series;
         series < chart->series + chart->series_count; series++)
        series->count = series->mark == MCSA_MARK_PATH ? 0 : series->count;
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

static mcsa_status chart_mean(mcsa_arena *arena, const mcsa_ruling *ruling, mcsa_chart *chart)
{
    const mcsa_judgement *judgement = &ruling->judgement;
    mcsa_statement_kind kind = ruling->statement.kind;
    bool order = mcsa_is_order(&ruling->statement), exact = judgement->basis == MCSA_BASIS_EXACT;
    size_t n = judgement->points;
    double *values = MCSA_NEW(arena, double, 3 * n), *claimed = values + n, *fitted = claimed + n;
    MCSA_TRY(open_chart(arena, (mcsa_axis){"step k", .log = kind != MCSA_AT_STEPS},
                        (mcsa_axis){ruling->statement.subject_text, .log = order}, chart));
    if (!values)
        return mcsa_no_memory();
    chart->y.log |= kind == MCSA_AT_STEPS && spans_decades(judgement);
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
    add_series(chart, (mcsa_series){MCSA_MARK_LINE, order ? "claimed order" : "claimed", 1, n,
                                    judgement->k, .y = claimed});
    if (order && isfinite(judgement->exponent))
        add_series(chart, (mcsa_series){MCSA_MARK_LINE,
                                        mcsa_format(arena, "fitted: k^%.2f", judgement->exponent),
                                        2, n, judgement->k, .y = fitted});
    if (!order)
        add_series(chart, (mcsa_series){MCSA_MARK_LINE, NULL, 0, n, judgement->k, .y = values});
    add_series(chart, (mcsa_series){MCSA_MARK_POINTS, exact ? "exact" : "simulated", 0, n,
                                    judgement->k, values, exact ? NULL : judgement->low,
                                    exact ? NULL : judgement->high});
    return mcsa_ok();
}

static mcsa_axis range_axis(const mcsa_parameter *range)
{
    return (mcsa_axis){range->name, .log = mcsa_is_wide(range)};
}

/* Against two ranges if there are two, and else against what was measured. */
static mcsa_status chart_search(mcsa_arena *arena, const mcsa_ruling *ruling, mcsa_chart *chart)
{
    static const mcsa_verdict verdicts[] = {MCSA_HOLDS, MCSA_REFUTED, MCSA_INCONCLUSIVE};
    static const char *const measures[] = {[MCSA_ALWAYS] = "",
                                           [MCSA_BIG_O] = "fitted exponent",
                                           [MCSA_THETA] = "fitted exponent",
                                           [MCSA_ALMOST_SURELY] = "last distance",
                                           [MCSA_IN_MEAN_SQUARE] = "last distance",
                                           [MCSA_IN_PROBABILITY] = "last distance"};
    size_t ranges[MCSA_MOST_RANGES] = {0}, n = ruling->attempt_count;
    for (size_t i = 0, r = 0; i < ruling->parameter_count; i++)
        if (ruling->parameters[i].is_range)
            ranges[r++] = i;
    mcsa_statement_kind kind = ruling->statement.kind;
    bool plane = ruling->range_count > 1, distance = mcsa_is_convergence(&ruling->statement);
    mcsa_axis y = {measures[kind] ? measures[kind] : ruling->statement.subject_text,
                   .log = distance};
    MCSA_TRY(open_chart(arena, range_axis(&ruling->parameters[ranges[0]]),
                        plane ? range_axis(&ruling->parameters[ranges[1]]) : y, chart));
    for (unsigned v = 0; v < MCSA_COUNT(verdicts); v++) {
        static const double SHOWN = 1e12; /* anything beyond is drawn here */
        double *x = MCSA_NEW(arena, double, 2 * n);
        size_t count = 0;
        for (const mcsa_attempt *attempt = ruling->attempts; x && attempt < ruling->attempts + n;
             attempt++)
            if (attempt->verdict == verdicts[v]) {
                x[count] = attempt->values[ranges[0]];
                x[n + count++] =
                    plane ? attempt->values[ranges[1]]
                          : fmax(fmin(attempt->measure, SHOWN), distance ? 1 / SHOWN : -SHOWN);
            }
        if (count > 0)
            add_series(chart, (mcsa_series){MCSA_MARK_POINTS, mcsa_verdict_name(verdicts[v]), v,
                                            count, x, .y = x + n});
    }
    return mcsa_arena_status(arena);
}

mcsa_status mcsa_ruling_draw(const mcsa_ruling *ruling, mcsa_typed_settings settings, double width,
                             const char *path)
{
    MCSA_SCRATCH(scratch);
    mcsa_chart charts[3] = {0};
    size_t count = 0, instance = ruling->range_count > 0;
    if (ruling->range_count > 0)
        MCSA_TRY(chart_search(&scratch, ruling, &charts[count++]));
    if (ruling->statement.kind == MCSA_ALWAYS || mcsa_is_convergence(&ruling->statement)) {
        mcsa_trial trial;
        const mcsa_judgement *judgement = &ruling->judgement;
        if (judgement->points > 0) /* it may have been read further */
            settings.steps =
                mcsa_max(settings.steps, (uint64_t)judgement->k[judgement->points - 1]);
        MCSA_TRY(mcsa_open_trial(&scratch, ruling, ruling->values, settings, &trial));
        MCSA_TRY(chart_paths(&trial, &count, charts));
    } else {
        MCSA_TRY(chart_mean(&scratch, ruling, &charts[count++]));
    }
    const char *values =
        mcsa_describe_values(&scratch, ruling->parameter_count, ruling->parameters, ruling->values);
    charts[instance].title = values;
    charts[0].title = mcsa_format(
        &scratch, "%s: %s%s%s", mcsa_verdict_name(ruling->judgement.verdict),
        ruling->statement.text, *values && !instance ? ", with " : "", instance ? "" : values);
    return mcsa_charts_save_at_width(mcsa_min(count, 2), charts, width, path);
}
