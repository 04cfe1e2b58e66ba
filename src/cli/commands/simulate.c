#include <inttypes.h>

#include "cli/command.h"
#include "cli/listings.h"
#include "io/output.h"
#include "io/sheet.h"
#include "typed/picture.h"
#include "typed/sampled/history.h"
#include "typed/sampled/simulator.h"

enum { MOST_PANELS = 12, VALUES_OF_A_RANGE = 3, FIXED_COLUMNS = 4 + MCSA_QUANTILES };

static const double MOST_WORK = 1e14; /* in the units of mcsa_step_cost */
static const char *const quantile_names[MCSA_QUANTILES] = {"q01", "q05", "q25", "median",
                                                           "q75", "q95", "q99"};

typedef struct {
    const cli_call *call;
    const mcsa_listing *listing;
    mcsa_instance *instance; /* for its names */
    uint64_t steps, paths;
    size_t run_count;
    json_t *runs;
    FILE *csv;
    size_t panel_count;
    mcsa_chart panels[MOST_PANELS];
} simulation;

/* A range stands for its ends and its middle. */
static size_t count_values(const mcsa_parameter *parameter)
{
    return parameter->is_range ? VALUES_OF_A_RANGE : parameter->count;
}

static void values_of_run(const mcsa_instance *instance, size_t run, double *values)
{
    for (size_t i = instance->parameter_count; i-- > 0;) {
        const mcsa_parameter *parameter = &instance->parameters[i];
        size_t which = run % count_values(parameter);
        run /= count_values(parameter);
        bool middle = parameter->is_range && which == 1;
        values[i] = middle ? parameter->values[0] / 2 + parameter->values[1] / 2
                           : parameter->values[parameter->is_range ? which / 2 : which];
    }
}

/* A row for each state at each step from the `first` that was looked at. */
static mcsa_status sheet_of(mcsa_arena *arena, const simulation *s, const double *values,
                            const mcsa_bands *bands, size_t first, mcsa_sheet *sheet)
{
    size_t parameters = values ? s->instance->parameter_count : 0,
           width = parameters + FIXED_COLUMNS;
    size_t rows = (bands->times - first) * bands->dimension;
    mcsa_column *columns = MCSA_NEW(arena, mcsa_column, width);
    double *cells = MCSA_NEW(arena, double, width *rows);
    const char **names = MCSA_NEW(arena, const char *, rows);
    if (!columns || !cells || !names)
        return mcsa_no_memory();
    for (size_t c = 0; c < width; c++) {
        static const char *const fixed[] = {"state", "k", "mean", "sd"};
        size_t own = c - parameters;
        const char *name = c < parameters            ? s->instance->parameters[c].name
                           : own < MCSA_COUNT(fixed) ? fixed[own]
                                                     : quantile_names[own - MCSA_COUNT(fixed)];
        columns[c] = c == parameters
                         ? (mcsa_column){name, .texts = names}
                         : (mcsa_column){name, cells + c * rows, .counts = c == parameters + 1};
    }
    for (size_t row = 0; row < rows; row++) {
        const mcsa_band *band = &bands->at[first * bands->dimension + row];
        size_t time = first + row / bands->dimension;
        double numbers[FIXED_COLUMNS] = {0, (double)bands->k[time], band->moments.mean,
                                         sqrt(mcsa_variance(band->moments))};
        memcpy(numbers + FIXED_COLUMNS - MCSA_QUANTILES, band->quantile, sizeof band->quantile);
        names[row] = s->instance->system->states[row % bands->dimension].name;
        for (size_t c = 0; c < width; c++)
            cells[c * rows + row] = c < parameters ? values[c] : numbers[c - parameters];
    }
    *sheet = (mcsa_sheet){rows, width, columns};
    return mcsa_ok();
}

static json_t *run_json(const simulation *s, const double *values, const mcsa_bands *bands)
{
    json_t *parameters = json_object(), *final = json_object();
    for (size_t i = 0; i < s->instance->parameter_count; i++)
        json_object_set_new(parameters, s->instance->parameters[i].name,
                            mcsa_json_number(values[i]));
    for (size_t j = 0; j < bands->dimension; j++) {
        const mcsa_band *band = mcsa_final_band(bands, j);
        json_t *state = json_pack("{so so sI}", "mean", mcsa_json_number(band->moments.mean), "sd",
                                  mcsa_json_number(sqrt(mcsa_variance(band->moments))),
                                  "not_finite", (json_int_t)(s->paths - band->moments.count));
        for (size_t q = 0; q < MCSA_QUANTILES; q++)
            json_object_set_new(state, quantile_names[q], mcsa_json_number(band->quantile[q]));
        json_object_set_new(final, s->instance->system->states[j].name, state);
    }
    return json_pack("{so so}", "parameters", parameters, "final", final);
}

static mcsa_status print_run(const simulation *s, const char *title, const mcsa_bands *bands)
{
    MCSA_SCRATCH(scratch);
    mcsa_sheet sheet;
    MCSA_TRY(sheet_of(&scratch, s, NULL, bands, bands->times - 1, &sheet));
    printf("\n%s%s", title, *title ? "\n" : "");
    mcsa_sheet_print(stdout, sheet, MCSA_MOST_TYPED);
    for (size_t j = 0; j < bands->dimension; j++)
        if (mcsa_final_band(bands, j)->moments.count < s->paths)
            printf("%s is not finite on %" PRIu64 " paths, which are left out.\n",
                   s->instance->system->states[j].name,
                   s->paths - mcsa_final_band(bands, j)->moments.count);
    return mcsa_ok();
}

/* As many states as fit, each with its runs side by side. */
static mcsa_status add_panels(simulation *s, size_t run, const char *title, const mcsa_bands *bands)
{
    mcsa_arena *arena = s->call->arena;
    size_t states = mcsa_min(bands->dimension, MOST_PANELS / s->run_count);
    for (size_t j = 0; j < states; j++, s->panel_count++) {
        mcsa_chart *panel = &s->panels[j * s->run_count + run];
        MCSA_TRY(mcsa_state_chart(arena, bands, j, s->panel_count == 0, panel));
        panel->title = mcsa_format(arena, "%s", title);
        panel->y.label = s->instance->system->states[j].name;
    }
    return mcsa_ok();
}

/* The runs of one state share a scale, so that they can be compared by eye. */
static void share_scale(size_t count, mcsa_chart *panels)
{
    double low = INFINITY, high = -INFINITY;
    for (const mcsa_chart *panel = panels; panel < panels + count; panel++)
        for (size_t t = 0; t < panel->series->count; t++) {
            low = fmin(low, panel->series->low[t]);
            high = fmax(high, panel->series->high[t]);
        }
    for (size_t i = 0; i < count; i++)
        panels[i].y = (mcsa_axis){panels[i].y.label, false, low - (high - low) / 20,
                                  high + (high - low) / 20};
}

/* Every run has the same draws, which sharpens the comparison between them. */
static mcsa_status simulate_run(simulation *s, size_t run, bool *bad_news)
{
    MCSA_SCRATCH(scratch);
    double values[MCSA_MOST_PARAMETERS];
    mcsa_instance *instance;
    mcsa_bands bands;
    bool plot = cli_has(s->call, "plot");
    values_of_run(s->instance, run, values);
    MCSA_TRY(mcsa_instance_read(&scratch, s->listing, values, &instance));
    MCSA_TRY(mcsa_measure_states(&scratch, instance->system, s->call->source, s->paths,
                                 s->steps + 1, plot || s->csv, &bands));
    cli_clear_progress();
    const char *title =
        mcsa_describe_values(&scratch, instance->parameter_count, instance->parameters, values);
    for (size_t j = 0; j < bands.dimension; j++)
        *bad_news |= mcsa_final_band(&bands, j)->moments.count < s->paths;
    json_array_append_new(s->runs, run_json(s, values, &bands));
    if (s->csv) {
        mcsa_sheet sheet;
        MCSA_TRY(sheet_of(&scratch, s, values, &bands, 0, &sheet));
        if (run == 0)
            mcsa_sheet_write_header(s->csv, sheet);
        mcsa_sheet_write_rows(s->csv, sheet);
    }
    if (plot)
        MCSA_TRY(add_panels(s, run, title, &bands));
    return s->call->json ? mcsa_ok() : print_run(s, title, &bands);
}

static mcsa_status open_simulation(const cli_call *call, simulation *s)
{
    mcsa_listings chosen;
    MCSA_TRY(cli_read_listings(call, &chosen));
    if (chosen.count != 1)
        return mcsa_bad_input("%s has %zu blocks; choose one, as in --only %s", call->operands[0],
                              chosen.count, chosen.listings->id);
    *s = (simulation){call, chosen.listings, .steps = cli_count(call, "steps"),
                      .paths = cli_count(call, "paths"), .run_count = 1};
    MCSA_TRY(mcsa_instance_read(call->arena, s->listing, NULL, &s->instance));
    if (s->instance->system->state_count == 0)
        return mcsa_bad_text(s->listing->file, s->listing->first_line, 1, "%s",
                             "there is no state to simulate, such as w[1] = 0 with w[k+1] = w + 1");
    for (size_t i = 0; i < s->instance->parameter_count; i++)
        s->run_count *= count_values(&s->instance->parameters[i]);
    double work = mcsa_step_cost(s->instance->system) * ((double)s->steps + 1) *
                  fmax((double)s->paths, MCSA_PATH_MULTIPLE) * (double)s->run_count;
    if (s->steps < 1 || s->paths < 1)
        return mcsa_bad_input("--steps and --paths must be at least 1");
    if (work > MOST_WORK)
        return mcsa_bad_input("this is %.2g times the most work that a simulation may take; use "
                              "fewer --steps or --paths",
                              work / MOST_WORK);
    if (cli_has(call, "plot") && s->run_count > MOST_PANELS)
        return mcsa_bad_input("--plot can show %d combinations, not %zu; use --csv for more",
                              MOST_PANELS, s->run_count);
    MCSA_TRY(mcsa_plot_check(cli_text(call, "plot")));
    return cli_has(call, "csv") ? mcsa_draft_open(call->arena, &s->csv) : mcsa_ok();
}

static mcsa_status simulate(cli_call *call)
{
    simulation s;
    MCSA_TRY(open_simulation(call, &s));
    json_auto_t *report = mcsa_json_run(call->source);
    s.runs = json_array();
    json_object_update_new(report, json_pack("{so sI sI so}", "id", mcsa_json_text(s.listing->id),
                                             "steps", (json_int_t)s.steps, "paths",
                                             (json_int_t)s.paths, "runs", s.runs));
    const char *title = mcsa_format(call->arena, "%s: %" PRIu64 " paths of %" PRIu64 " steps",
                                    s.listing->id, s.paths, s.steps);
    if (!call->json)
        puts(title);
    for (size_t run = 0; run < s.run_count; run++)
        MCSA_TRY(simulate_run(&s, run, &call->bad_news));
    if (s.csv)
        MCSA_TRY(mcsa_draft_save(s.csv, cli_text(call, "csv")));
    for (size_t first = 0; first < s.panel_count; first += s.run_count)
        share_scale(s.run_count, s.panels + first);
    if (s.panel_count > 0)
        MCSA_TRY(mcsa_panels_save(title, s.panel_count, s.panels, cli_text(call, "plot")));
    return call->json ? cli_print_json(json_incref(report)) : mcsa_ok();
}

static const cli_option options[] = {
    {"only", CLI_TEXT, "ID", NULL, "the block to run, if the file has several"},
    {"steps", CLI_COUNT, "K", "1000", "steps of each path"},
    {"paths", CLI_COUNT, "R", "1000", "independent paths"},
    {0},
};

const cli_command simulate_command = {
    .name = "simulate",
    .operands = "FILE",
    .summary = "run a recursion of your own, with any states and laws",
    .description =
        "Runs a block written as for 'mcsa check', and ignores its claims. There is one run "
        "for each combination of the parameters, all on the same draws; a range stands for "
        "its ends and its middle. It exits 1 if a state is not finite on some path.",
    .examples = "printf 'for p in 0.5, 1\\nx ~ t(3)\\nw[1] = 5\\nw[k+1] = w + (x - w)/k^p\\n' > "
                "steps.mcsa\n"
                "mcsa simulate steps.mcsa --steps 1e4 --paths 500 --plot steps.png",
    .position = 43,
    .fewest_operands = 1,
    .most_operands = 1,
    .shares = CLI_RANDOM | CLI_CSV | CLI_PLOT,
    .options = options,
    .run = simulate,
};
