#include <inttypes.h>

#include "cli/command.h"
#include "cli/listings.h"
#include "io/output.h"
#include "plot/band_chart.h"
#include "typed/entries.h"
#include "typed/language/table.h"
#include "typed/sampled/simulator.h"

/* The entries of a table are listed if it is small, and printed if it is smaller. */
enum { MOST_PANELS = 12, MOST_LISTED = 256, MOST_PRINTED = 32, SUMMARIES = 3 };
enum { MOST_ROWS = SUMMARIES * MCSA_MOST_TYPED + 2 * MOST_LISTED };

static const double MOST_WORK = 1e14; /* in the units of mcsa_step_cost */

typedef struct {
    const cli_call *call;
    const mcsa_listing *listing;
    mcsa_instance *instance; /* for its parameters */
    uint64_t steps, paths;
    size_t run_count;
    json_t *runs;
    FILE *csv;
    size_t panel_count;
    mcsa_chart panels[MOST_PANELS];
    const char *left_out; /* of the plot; NULL if nothing is */
} simulation;

/* One combination of the parameters. Scalars and the summaries of tables come before the entries.
 */
typedef struct {
    mcsa_arena *arena;
    const mcsa_system *system;
    double values[MCSA_MOST_PARAMETERS];
    const char *title;
    size_t count, printed;
    mcsa_coordinate coordinates[MOST_ROWS];
    const char *names[MOST_ROWS];
    mcsa_bands bands;
} run;

static void add_row(run *r, mcsa_coordinate coordinate, const char *name)
{
    r->coordinates[r->count] = coordinate;
    r->names[r->count++] = name;
}

static void add_entries(run *r, size_t fewest, size_t most, size_t room)
{
    for (size_t i = 0; i < r->system->state_count; i++) {
        mcsa_state state = r->system->states[i];
        size_t size = state.layout ? mcsa_table_size(r->system->model, state.layout) : 0;
        if (size < fewest || size > most || r->count + size > room)
            continue;
        for (size_t place = 0; place < size; place++)
            add_row(
                r, (mcsa_coordinate){i, .place = place},
                mcsa_format(r->arena, "%s%s", state.name,
                            mcsa_describe_place(r->arena, r->system->model, state.layout, place)));
    }
}

static void choose_rows(run *r)
{
    static const size_t reductions[SUMMARIES] = {TABLE_MIN, TABLE_ROW_MEAN, TABLE_MAX};
    static const char *const summaries[SUMMARIES] = {"min", "mean", "max"};
    for (size_t i = 0; i < r->system->state_count; i++) {
        mcsa_state state = r->system->states[i];
        if (!state.layout)
            add_row(r, (mcsa_coordinate){.state = i}, state.name);
        for (size_t j = 0; state.layout && j < SUMMARIES; j++)
            add_row(r, (mcsa_coordinate){i, .reduction = reductions[j]},
                    mcsa_format(r->arena, "%s(%s)", summaries[j], state.name));
    }
    size_t room = r->count + 2 * (size_t)MOST_LISTED;
    add_entries(r, 1, MOST_PRINTED, room);
    r->printed = r->count;
    add_entries(r, MOST_PRINTED + 1, MOST_LISTED, room);
}

/* A row for each quantity at each step, after a column for each of the first few parameters. */
static mcsa_status sheet_of(const simulation *s, const run *r, const mcsa_bands *bands,
                            size_t parameters, mcsa_sheet *sheet)
{
    size_t rows = bands->times * bands->dimension, width = 0;
    mcsa_column band[MCSA_BAND_COLUMNS];
    mcsa_column *columns = MCSA_NEW(r->arena, mcsa_column, parameters + MCSA_BAND_COLUMNS);
    double *numbers = MCSA_NEW(r->arena, double, parameters *rows);
    const char **texts = MCSA_NEW(r->arena, const char *, (parameters + 1) * rows);
    MCSA_TRY(mcsa_band_columns(r->arena, bands, band));
    if (!columns || !numbers || !texts)
        return mcsa_no_memory();
    for (; width < parameters; width++, numbers += rows, texts += rows) {
        const mcsa_parameter *parameter = &s->instance->parameters[width];
        const char *text = mcsa_describe_value(r->arena, parameter, r->values[width]);
        for (size_t row = 0; row < rows; row++) {
            numbers[row] = r->values[width];
            texts[row] = text;
        }
        columns[width] = parameter->formulas ? (mcsa_column){parameter->name, .texts = texts}
                                             : (mcsa_column){parameter->name, .numbers = numbers};
    }
    for (size_t row = 0; row < rows; row++)
        texts[row] = r->names[row % bands->dimension];
    columns[width++] = (mcsa_column){"state", .texts = texts};
    band[MCSA_BAND_K].counts = true;
    for (size_t c = 0; c < MCSA_BAND_PATH; c++)
        if (c != MCSA_BAND_FINITE && c != MCSA_BAND_ERROR)
            columns[width++] = band[c];
    *sheet = (mcsa_sheet){rows, width, columns};
    return mcsa_ok();
}

static uint64_t paths_lost(const run *r, size_t j)
{
    return r->bands.paths - mcsa_final_band(&r->bands, j)->moments.count;
}

/* The columns of `last` start with the state and k. */
static json_t *run_json(const simulation *s, const run *r, mcsa_sheet last)
{
    json_t *parameters = json_object(), *final = json_object();
    for (size_t i = 0; i < s->instance->parameter_count; i++) {
        const mcsa_parameter *parameter = &s->instance->parameters[i];
        json_object_set_new(parameters, parameter->name,
                            parameter->formulas ? mcsa_json_text(mcsa_describe_value(
                                                      r->arena, parameter, r->values[i]))
                                                : mcsa_json_number(r->values[i]));
    }
    for (size_t j = 0; j < r->count; j++) {
        json_t *state = json_pack("{sI}", "not_finite", (json_int_t)paths_lost(r, j));
        for (size_t c = 2; c < last.column_count; c++)
            json_object_set_new(state, last.columns[c].name,
                                mcsa_json_number(last.columns[c].numbers[j]));
        json_object_set_new(final, r->names[j], state);
    }
    return json_pack("{so so}", "parameters", parameters, "final", final);
}

static void print_run(const run *r, mcsa_sheet last)
{
    printf("\n%s%s", r->title, *r->title ? "\n" : "");
    last.rows = r->printed;
    mcsa_sheet_print(stdout, last, MOST_ROWS);
    if (r->count > r->printed)
        printf("--json and --csv also have %zu entries of the tables.\n", r->count - r->printed);
    for (size_t j = 0; j < r->printed; j++)
        if (paths_lost(r, j) > 0)
            printf("%s is not finite on %" PRIu64 " paths, which are left out.\n", r->names[j],
                   paths_lost(r, j));
}

/* As many quantities as fit, each with its runs side by side. The rest are named. */
static mcsa_status add_panels(simulation *s, size_t number, const run *r)
{
    mcsa_arena *arena = s->call->arena;
    size_t shown = mcsa_min(r->printed, MOST_PANELS / s->run_count);
    for (size_t j = 0; j < shown; j++) {
        size_t place = j * s->run_count + number;
        mcsa_chart *panel = &s->panels[place];
        MCSA_TRY(mcsa_band_chart(arena, &r->bands, j, place == 0, panel));
        panel->title = mcsa_format(arena, "%s", r->title);
        panel->y.label = mcsa_format(arena, "%s", r->names[j]);
        s->panel_count = mcsa_max(s->panel_count, (j + 1) * s->run_count);
    }
    const char *left_out = NULL;
    for (size_t j = shown; j < r->printed; j++)
        left_out = mcsa_format(
            arena, "%s%s", left_out ? mcsa_format(r->arena, "%s, ", left_out) : "", r->names[j]);
    if (left_out && (!s->left_out || strlen(left_out) > strlen(s->left_out)))
        s->left_out = left_out;
    return mcsa_ok();
}

/* The runs of one state share a scale, so that they can be compared by eye. */
static void share_scale(size_t count, mcsa_chart *panels)
{
    double low = INFINITY, high = -INFINITY;
    for (const mcsa_chart *panel = panels; panel < panels + count; panel++)
        for (size_t t = 0; panel->series && t < panel->series->count; t++) {
            const mcsa_series *widest = panel->series;
            low = fmin(low, (widest->low ? widest->low : widest->y)[t]);
            high = fmax(high, (widest->high ? widest->high : widest->y)[t]);
        }
    for (size_t i = 0; i < count; i++)
        panels[i].y = (mcsa_axis){panels[i].y.label, false, low - (high - low) / 20,
                                  high + (high - low) / 20};
}

/* Every run has the same draws, which sharpens the comparison between them. */
static mcsa_status simulate_run(simulation *s, size_t number, bool *bad_news)
{
    MCSA_SCRATCH(scratch);
    run r = {.arena = &scratch};
    mcsa_instance *instance;
    mcsa_ensemble ensemble;
    bool plot = cli_has(s->call, "plot");
    mcsa_values_of_run(s->instance, number, r.values);
    MCSA_TRY(mcsa_instance_read(&scratch, s->listing, r.values, &instance));
    MCSA_TRY(mcsa_check_indices(s->listing, instance, s->call->source, s->steps));
    r.system = instance->system;
    r.title =
        mcsa_describe_values(&scratch, instance->parameter_count, instance->parameters, r.values);
    choose_rows(&r);
    MCSA_TRY(mcsa_typed_ensemble(&scratch, r.system, (mcsa_watched){r.count, r.coordinates, false},
                                 s->call->source, s->paths, &ensemble));
    MCSA_TRY(
        mcsa_bands_measure(&scratch, ensemble, s->steps + 1, plot || s->csv, NULL, NULL, &r.bands));
    cli_clear_progress();
    for (size_t j = 0; j < r.count; j++)
        *bad_news |= paths_lost(&r, j) > 0;
    mcsa_sheet sheet;
    if (s->csv) {
        MCSA_TRY(sheet_of(s, &r, &r.bands, instance->parameter_count, &sheet));
        if (number == 0)
            mcsa_sheet_write_header(s->csv, sheet);
        mcsa_sheet_write_rows(s->csv, sheet);
    }
    mcsa_bands last = {1, r.count, &r.bands.k[r.bands.times - 1],
                       .at = (mcsa_band *)mcsa_final_band(&r.bands, 0)};
    MCSA_TRY(sheet_of(s, &r, &last, 0, &sheet));
    json_array_append_new(s->runs, run_json(s, &r, sheet));
    if (!s->call->json)
        print_run(&r, sheet);
    return plot ? add_panels(s, number, &r) : mcsa_ok();
}

static mcsa_status save_plot(simulation *s, const char *title)
{
    for (size_t first = 0; first < s->panel_count; first += s->run_count)
        share_scale(s->run_count, s->panels + first);
    if (s->left_out) {
        title = mcsa_format(s->call->arena, "%s\nNot shown: %s", title, s->left_out);
        fprintf(stderr, "mcsa: the plot has room for %d panels, and leaves out %s\n", MOST_PANELS,
                s->left_out);
    }
    return mcsa_panels_save(title, s->panel_count, s->panels, cli_text(s->call, "plot"));
}

static mcsa_status open_simulation(const cli_call *call, simulation *s)
{
    mcsa_listings chosen;
    MCSA_TRY(cli_read_listings(call, &chosen));
    if (chosen.count != 1)
        return mcsa_bad_input("%s has %zu blocks; choose one, as in --only %s", call->operands[0],
                              chosen.count, chosen.listings->id);
    *s = (simulation){call, chosen.listings, .steps = cli_count(call, "steps"),
                      .paths = cli_count(call, "paths")};
    MCSA_TRY(mcsa_instance_read(call->arena, s->listing, NULL, &s->instance));
    if (s->instance->system->state_count == 0)
        return mcsa_bad_text(s->listing->file, s->listing->first_line, 1, "%s",
                             "there is no state to simulate, such as w[1] = 0 with w[k+1] = w + 1");
    s->run_count = mcsa_run_count(s->instance);
    double looks = cli_has(call, "plot") || cli_has(call, "csv") ? MCSA_MOST_TIMES : 2;
    double path = mcsa_step_cost(s->instance->system) * ((double)s->steps + 1) +
                  mcsa_start_cost(s->instance->system) * looks;
    double work = path * fmax((double)s->paths, MCSA_PATH_MULTIPLE) * (double)s->run_count;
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
    for (size_t number = 0; number < s.run_count; number++)
        MCSA_TRY(simulate_run(&s, number, &call->bad_news));
    if (s.csv)
        MCSA_TRY(mcsa_draft_save(s.csv, cli_text(call, "csv")));
    if (s.panel_count > 0)
        MCSA_TRY(save_plot(&s, title));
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
