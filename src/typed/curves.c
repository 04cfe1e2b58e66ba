#include "typed/curves.h"

#include <inttypes.h>

#include "io/output.h"
#include "plot/band_chart.h"
#include "typed/sampled/simulator.h"

enum { MOST_CURVES = 12, FEWEST_PATHS = 128 };

/* In the units of mcsa_step_cost, for one combination of parameters. */
static const double BUDGET = 5e8, MOST_WORK = 2e11;

/* A process whose time is a count. Its paths reach each count at different steps, so what each
 * showed then is kept until the slowest has caught up. */
typedef struct {
    mcsa_process by_step; /* its last coordinate is the counter */
    size_t times;
    const uint64_t *counts; /* one more than each, since time starts at 1 */
    uint64_t most_steps;
} counted_process;

typedef struct {
    const counted_process *process;
    mcsa_simulation *simulation;
    uint64_t k;
    size_t reached[MCSA_BLOCK]; /* how many of the counts */
    double *seen;               /* [(t * dimension + j) * paths + p] */
} counted_paths;

static mcsa_status open_counted(const void *recursion, mcsa_arena *arena, mcsa_source source,
                                uint64_t block, size_t paths, void **state)
{
    const counted_process *process = recursion;
    size_t cells = process->times * process->by_step.dimension * paths;
    counted_paths *run = *state = MCSA_NEW(arena, counted_paths, 1);
    double *seen = MCSA_NEW(arena, double, cells);
    if (!run || !seen)
        return mcsa_no_memory();
    for (size_t i = 0; i < cells; i++)
        seen[i] = NAN;
    *run = (counted_paths){process, .seen = seen};
    return mcsa_simulation_open(arena, &process->by_step, source, block, paths, &run->simulation);
}

static void advance_counted(void *state, const mcsa_paths *paths, uint64_t time)
{
    counted_paths *run = state;
    const counted_process *process = run->process;
    size_t t = 0, count = paths->count, size = paths->dimension * count;
    while (process->counts[t] < time)
        t++;
    for (size_t behind = 0; behind < count && run->k < process->most_steps;) {
        const double *w = mcsa_advance_to(run->simulation, ++run->k)->w,
                     *counter = w + size - count;
        for (size_t p = 0; p < count; p++)
            for (size_t *next = &run->reached[p];
                 *next < process->times && counter[p] + 1 >= (double)process->counts[*next];
                 ++*next)
                for (size_t at = p; at < size; at += count)
                    run->seen[*next * size + at] = w[at];
        while (behind < count && run->reached[behind] > t)
            behind++;
    }
    memcpy(paths->w, run->seen + t * size, size * sizeof *paths->w);
}

static size_t choose_times(mcsa_curves curves, uint64_t *times)
{
    uint64_t shift = curves.counter != ZERO, first = curves.first + shift,
             span = curves.last - curves.first;
    if (curves.log)
        return mcsa_times_even_in_log(first, first + span, times);
    uint64_t stride = (span + MCSA_MOST_TIMES - 2) / (MCSA_MOST_TIMES - 1);
    size_t count = 0;
    for (uint64_t done = 0; done < span; done += stride)
        times[count++] = first + done;
    times[count] = first + span;
    return count + 1;
}

static mcsa_status measure(mcsa_arena *arena, const mcsa_system *whole, mcsa_curves curves,
                           mcsa_source source, uint64_t paths, mcsa_bands *bands)
{
    MCSA_SCRATCH(scratch);
    node_id nodes[MCSA_MOST_PLOTTED + 1];
    mcsa_coordinate watched[MCSA_MOST_PLOTTED + 1];
    size_t count = curves.count + (curves.counter != ZERO);
    memcpy(nodes, curves.nodes, curves.count * sizeof *nodes);
    nodes[curves.count] = curves.counter;
    mcsa_system *system;
    MCSA_TRY(mcsa_system_extract(&scratch, whole, count, nodes, &system));
    for (size_t i = 0; i < count; i++)
        watched[i] = (mcsa_coordinate){.state = mcsa_add_record(system, nodes[i])};
    uint64_t *times = MCSA_NEW(arena, uint64_t, MCSA_MOST_TIMES);
    if (!times)
        return mcsa_no_memory();
    mcsa_ensemble ensemble;
    MCSA_TRY(mcsa_typed_ensemble(&scratch, system, (mcsa_watched){count, watched, true}, source,
                                 system->draw_count ? paths : 1, &ensemble));
    counted_process counted = {
        ensemble.process, choose_times(curves, times), times,
        (uint64_t)(MOST_WORK / 20 / FEWEST_PATHS / (2 + mcsa_step_cost(system)))};
    if (curves.counter)
        ensemble.process =
            (mcsa_process){count, .recursion = &counted, .open = open_counted,
                           .advance = advance_counted, .block_size = ensemble.process.block_size};
    MCSA_TRY(mcsa_bands_at(arena, ensemble, counted.times, times, NULL, NULL, bands));
    if (curves.counter && mcsa_final_band(bands, curves.count)->moments.count < ensemble.paths)
        return mcsa_bad_input("the count has not reached %" PRIu64 " on every path by k = %" PRIu64,
                              curves.last, counted.most_steps);
    for (size_t t = 0; curves.counter && t < bands->times; t++)
        times[t]--;
    return mcsa_ok();
}

mcsa_status mcsa_measure_curves(mcsa_arena *arena, const mcsa_system *system, mcsa_curves curves,
                                mcsa_typed_settings settings, mcsa_bands *bands)
{
    double steps = (double)curves.last, step_cost = mcsa_step_cost(system);
    if (curves.counter) { /* a few paths show how long it takes */
        mcsa_curves timing = curves;
        timing.count = 1;
        timing.nodes = (node_id[]){mcsa_node_name(system->graph, OP_K, 0)};
        MCSA_TRY(measure(arena, system, timing, settings.source, MCSA_PATH_MULTIPLE, bands));
        steps = mcsa_final_band(bands, 0)->quantile[MCSA_Q99];
        step_cost += 2;
    }
    double path = step_cost * steps + mcsa_start_cost(system) + MCSA_MOST_TIMES;
    if (path * FEWEST_PATHS > MOST_WORK)
        return mcsa_bad_input(
            "this is %.2g times the most work that a curve may take; use fewer steps",
            path * FEWEST_PATHS / MOST_WORK);
    double paths = fmin(BUDGET / path, (double)curves.most_paths) * settings.effort;
    return measure(arena, system, curves, settings.source,
                   (uint64_t)ceil(paths / FEWEST_PATHS) * FEWEST_PATHS, bands);
}

/* The figure */

static mcsa_status check_curves(const mcsa_listing *listing, const mcsa_instance *instance)
{
    size_t curves = instance->plot.count * mcsa_run_count(instance);
    if (curves <= MOST_CURVES)
        return mcsa_ok();
    return mcsa_bad_text(listing->file, instance->plot.line, 1,
                         "a plot may have %d curves, and this has %zu: one for each quantity and "
                         "each combination of parameters",
                         MOST_CURVES, curves);
}

mcsa_status mcsa_find_plot(const mcsa_listing *listing, size_t *line)
{
    MCSA_SCRATCH(scratch);
    mcsa_instance *instance;
    bool mentioned = false;
    for (size_t i = 0; i < listing->line_count; i++)
        mentioned |= strstr(listing->lines[i], "plot") != NULL;
    *line = 0;
    if (!mentioned)
        return mcsa_ok();
    MCSA_TRY(mcsa_instance_read(&scratch, listing, NULL, &instance));
    *line = instance->plot.line;
    return check_curves(listing, instance);
}

/* In print, a parameter called alpha is the Greek letter. */
static const char *typeset_name(const char *name)
{
    static const char *const letters[][2] = {
        {"alpha", "α"}, {"beta", "β"}, {"gamma", "γ"}, {"delta", "δ"}, {"epsilon", "ε"},
        {"eps", "ε"},   {"eta", "η"},  {"theta", "θ"}, {"mu", "μ"},    {"lambda", "λ"},
        {"sigma", "σ"}, {"rho", "ρ"},  {"tau", "τ"},   {"omega", "ω"}};
    for (size_t i = 0; i < MCSA_COUNT(letters); i++)
        if (strcmp(name, letters[i][0]) == 0)
            return letters[i][1];
    return name;
}

typedef struct {
    mcsa_arena *arena;
    const mcsa_instance *first; /* for what every run shares */
    mcsa_chart chart;
    unsigned curves;
    FILE *data;
} figure;

/* A curve is named by whatever tells it from the others. */
static const char *curve_name(const figure *f, const double *values, size_t quantity)
{
    const char *name = f->first->plot.count > 1 ? f->first->plot.quantities[quantity].text : "";
    for (size_t i = 0; i < f->first->parameter_count; i++) {
        const mcsa_parameter *parameter = &f->first->parameters[i];
        if (parameter->count > 1)
            name = mcsa_format(f->arena, "%s%s%s = %s", name, *name ? ", " : "",
                               typeset_name(parameter->name),
                               mcsa_describe_value(f->arena, parameter, values[i]));
    }
    return *name ? name : NULL;
}

static mcsa_column repeated(mcsa_arena *arena, const char *name, const char *text, size_t rows)
{
    const char **texts = MCSA_NEW(arena, const char *, rows);
    for (size_t row = 0; texts && row < rows; row++)
        texts[row] = text;
    return (mcsa_column){name, .texts = texts};
}

/* A mean over only those paths that are still finite would mislead, so the curve ends there. */
static mcsa_status add_curve(figure *f, const double *values, const mcsa_bands *bands,
                             size_t quantity)
{
    const mcsa_plot *plot = &f->first->plot;
    char letter = plot->quantities[quantity].letter;
    size_t rows = bands->times, width = f->first->parameter_count;
    mcsa_column band[MCSA_BAND_COLUMNS], columns[MCSA_MOST_PARAMETERS + 7];
    const mcsa_column *quantile = band + MCSA_BAND_QUANTILE;
    double *y = MCSA_NEW(f->arena, double, 2 * rows), *error = y + rows;
    MCSA_TRY(mcsa_coordinate_columns(f->arena, bands, quantity, band));
    if (!y)
        return mcsa_no_memory();
    for (size_t t = 0; t < rows; t++) {
        const mcsa_band *at = &bands->at[t * bands->dimension + quantity];
        double variance = bands->paths > 1 ? mcsa_variance(at->moments) : 0;
        y[t] = letter == 'V' ? variance : at->moments.mean;
        y[t] = !letter ? at->quantile[MCSA_MEDIAN] : at->moments.count < bands->paths ? NAN : y[t];
        error[t] = letter && letter != 'V' ? sqrt(variance / (double)bands->paths) : NAN;
    }
    mcsa_series line = {MCSA_MARK_LINE, curve_name(f, values, quantity), f->curves++,
                        rows,           band[MCSA_BAND_K].numbers,       .y = y};
    bool spreads = !letter && bands->paths > 1;
    if (spreads)
        mcsa_add_series(&f->chart,
                        (mcsa_series){MCSA_MARK_BAND, NULL, line.style, rows, line.x, NULL,
                                      quantile[MCSA_Q05].numbers, quantile[MCSA_Q95].numbers});
    for (size_t p = 0; spreads && p < (line.label ? 1 : MCSA_PATHS_SHOWN); p++)
        mcsa_add_series(&f->chart, (mcsa_series){MCSA_MARK_PATH, NULL, line.style, rows, line.x,
                                                 .y = band[MCSA_BAND_PATH + p].numbers});
    mcsa_add_series(&f->chart, line);
    for (size_t i = 0; i < width; i++)
        columns[i] =
            repeated(f->arena, f->first->parameters[i].name,
                     mcsa_describe_value(f->arena, &f->first->parameters[i], values[i]), rows);
    columns[width++] = repeated(f->arena, "quantity", plot->quantities[quantity].text, rows);
    columns[width++] = (mcsa_column){plot->axis, .numbers = line.x};
    columns[width++] = (mcsa_column){"value", .numbers = y};
    columns[width++] = (mcsa_column){"standard_error", .numbers = error};
    columns[width++] = quantile[MCSA_Q05];
    columns[width++] = quantile[MCSA_Q95];
    columns[width++] = band[MCSA_BAND_FINITE];
    MCSA_TRY(mcsa_arena_status(f->arena));
    if (line.style == 0)
        mcsa_sheet_write_header(f->data, (mcsa_sheet){rows, width, columns});
    mcsa_sheet_write_rows(f->data, (mcsa_sheet){rows, width, columns});
    return mcsa_ok();
}

/* Every run has the same draws, which sharpens the comparison between them. */
static mcsa_status add_run(figure *f, const mcsa_listing *listing, mcsa_typed_settings settings,
                           size_t run)
{
    enum { MOST_PATHS = 1 << 16 };
    MCSA_SCRATCH(scratch);
    double values[MCSA_MOST_PARAMETERS];
    mcsa_instance *instance;
    mcsa_values_of_run(f->first, run, values);
    MCSA_TRY(mcsa_instance_read(&scratch, listing, values, &instance));
    const mcsa_plot *plot = &instance->plot;
    if (plot->count != f->first->plot.count)
        return mcsa_bad_text(listing->file, plot->line, 1, "%s",
                             "a vector that is plotted must have one size for all the parameters");
    node_id nodes[MCSA_MOST_PLOTTED];
    for (size_t i = 0; i < plot->count; i++)
        nodes[i] = plot->quantities[i].node;
    mcsa_curves curves = {plot->count, nodes,       plot->counter, plot->first,
                          plot->last,  plot->x_log, MOST_PATHS};
    mcsa_bands bands;
    mcsa_status status = mcsa_measure_curves(&scratch, instance->system, curves, settings, &bands);
    if (status.code == MCSA_BAD_INPUT)
        return mcsa_bad_text(listing->file, plot->line, 1, "%s", status.message);
    MCSA_TRY(status);
    for (size_t i = 0; i < plot->count; i++)
        MCSA_TRY(add_curve(f, values, &bands, i));
    return mcsa_ok();
}

mcsa_status mcsa_plot_save(const mcsa_listing *listing, mcsa_typed_settings settings, double width,
                           const char *path, const char *data)
{
    static const double USUAL_HEIGHT = 0.55, LEAST_HEIGHT = 2.8;
    MCSA_SCRATCH(scratch);
    mcsa_instance *instance;
    MCSA_TRY(mcsa_instance_read(&scratch, listing, NULL, &instance));
    MCSA_TRY(check_curves(listing, instance));
    const mcsa_plot *plot = &instance->plot;
    const char *y_label = plot->count == 1 ? plot->quantities->text : NULL;
    figure f = {&scratch, instance,
                .chart = {plot->title,
                          {plot->x_label ? plot->x_label : plot->axis, plot->x_log,
                           (double)plot->first, (double)plot->last},
                          {plot->y_label ? plot->y_label : y_label, .log = plot->y_log},
                          .series = MCSA_NEW(&scratch, mcsa_series, 3 * (size_t)MOST_CURVES)}};
    MCSA_TRY(mcsa_arena_status(&scratch));
    MCSA_TRY(mcsa_draft_open(&scratch, &f.data));
    settings.source = mcsa_source_named(settings.source, "plot");
    for (size_t run = 0; run < mcsa_run_count(instance); run++)
        MCSA_TRY(add_run(&f, listing, settings, run));
    mcsa_canvas canvas = {plot->width, .height = plot->height};
    if (plot->width == 0)
        canvas = (mcsa_canvas){width, .height = fmax(LEAST_HEIGHT, USUAL_HEIGHT * width)};
    MCSA_TRY(mcsa_labelled_chart_save(f.chart, canvas, path));
    return mcsa_draft_save(f.data, data);
}
