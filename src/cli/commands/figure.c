#include <string.h>

#include "base/nearest.h"
#include "cli/command.h"
#include "cli/table_options.h"
#include "figures/record.h"
#include "io/number.h"
#include "io/output.h"
#include "io/terminal.h"

enum { FORMATS = 3, LARGEST_SIDE = 20 };

typedef struct {
    const figure *figure;
    const char *stem; /* the folder and the name */
    house_style style;
    size_t picture_count;
    const char *pictures[FORMATS];
} order;

static mcsa_status find_figure(const char *name, const figure **found)
{
    mcsa_nearest nearest = {.typed = name};
    for (const figure *const *each = figure_registry; (*found = *each); each++) {
        if (strcmp((*each)->name, name) == 0)
            return mcsa_ok();
        mcsa_nearest_offer(&nearest, (*each)->name);
    }
    return mcsa_bad_input("there is no figure '%.60s'; did you mean '%s'?", name, nearest.best);
}

static mcsa_status list_figures(const cli_call *call)
{
    json_auto_t *list = json_array();
    for (const figure *const *each = figure_registry; *each; each++)
        if (call->json)
            json_array_append_new(
                list, json_pack("{ss ss}", "name", (*each)->name, "title", (*each)->title));
        else
            printf("%-26s%s\n", (*each)->name, (*each)->title);
    return call->json ? cli_print_json(json_pack("{sO}", "figures", list)) : mcsa_ok();
}

static mcsa_status list_keys(cli_call *call)
{
    const figure *figure;
    if (call->operand_count == 0)
        return mcsa_ok();
    MCSA_TRY(find_figure(call->operands[0], &figure));
    printf("\nKeys of %s, with their defaults:\n", figure->name);
    for (const figure_key *key = figure->keys; key->name; key++)
        mcsa_print_wrapped(
            stdout, 24,
            mcsa_format(call->arena, "  %s=%s", key->name, mcsa_rounded(key->usual, 9).text),
            mcsa_format(call->arena, "%s (%s to %s)", key->help, mcsa_rounded(key->least, 9).text,
                        mcsa_rounded(key->most, 9).text));
    return mcsa_ok();
}

static mcsa_status read_size(const cli_call *call, order *job)
{
    const figure *figure = job->figure;
    mcsa_canvas *canvas = &job->style.canvas;
    mcsa_canvas least = {figure->smallest.width, figure->smallest.height, NULL};
    *canvas = (mcsa_canvas){MCSA_PAGE_WIDTH, figure->height, cli_text(call, "font")};
    if (job->style.stacked) {
        canvas->width = MCSA_NARROW_WIDTH;
        canvas->height = figure->stacked_height > 0 ? figure->stacked_height : figure->height;
        least = *canvas;
    }
    const char *size = cli_text(call, "size");
    if (!size)
        return mcsa_ok();
    int cut = (int)strcspn(size, "xX");
    if (size[cut] &&
        mcsa_read_number(mcsa_format(call->arena, "%.*s", cut, size), &canvas->width) &&
        mcsa_read_number(size + cut + 1, &canvas->height) && canvas->width >= least.width &&
        canvas->height >= least.height && canvas->width <= LARGEST_SIDE &&
        canvas->height <= LARGEST_SIDE)
        return mcsa_ok();
    return mcsa_bad_input("--size is WxH in inches, from %sx%s to %dx%d for %s, not '%s'",
                          mcsa_rounded(least.width, 3).text, mcsa_rounded(least.height, 3).text,
                          LARGEST_SIDE, LARGEST_SIDE, figure->name, size);
}

static mcsa_status read_style(const cli_call *call, order *job)
{
    house_style *style = &job->style;
    style->stacked = cli_has(call, "stack");
    for (const cli_given *given = call->given; given < call->given + call->given_count; given++)
        if (strcmp(given->option->name, "title") == 0)
            MCSA_TRY(house_style_add_title(style, job->figure, given->text));
    if (cli_has(call, "colours"))
        MCSA_TRY(house_style_read_colours(style, cli_text(call, "colours")));
    if (cli_has(call, "label"))
        MCSA_TRY(house_style_read_label(style, cli_text(call, "label")));
    return read_size(call, job);
}

static mcsa_status reword_caption(const cli_call *call, json_t *record)
{
    for (const cli_given *given = call->given; given < call->given + call->given_count; given++)
        if (strcmp(given->option->name, "cite") == 0)
            MCSA_TRY(house_style_cite(record, given->text));
    return mcsa_ok();
}

static mcsa_status read_formats(const cli_call *call, order *job)
{
    const char *rest = cli_text(call, "format"), *format;
    if (strcmp(rest, "none") == 0)
        return mcsa_ok();
    do {
        int length = (int)strcspn(rest += strspn(rest, " "), ", ");
        const char *word = mcsa_format(call->arena, ".%.*s", length, rest);
        if (job->picture_count == FORMATS || mcsa_picture_format(word, &format).code != MCSA_OK)
            return mcsa_bad_input("--format takes any of svg,png,pdf, or none; not '%s'",
                                  cli_text(call, "format"));
        job->pictures[job->picture_count++] = mcsa_format(call->arena, "%s.%s", job->stem, format);
        rest += length;
    } while (*rest++);
    return mcsa_ok();
}

static mcsa_status read_samples(const cli_call *call, const char *stem, figure_run *run)
{
    const char *path = cli_text(call, "samples");
    if (!path)
        return cli_has(call, "column") ? mcsa_bad_input("--column needs --samples") : mcsa_ok();
    if (!run->figure->takes_samples)
        return mcsa_bad_input("%s takes no --samples", run->figure->name);
    MCSA_TRY(cli_check_output(call, mcsa_format(call->arena, "%s.csv", stem)));
    mcsa_table table;
    size_t column;
    MCSA_TRY(cli_open_column(call, path, &table, &column));
    /* One more than the limit, so that a longer file shows. */
    double *samples = MCSA_NEW(call->arena, double, FIGURE_MOST_SAMPLES + 1);
    run->samples = samples;
    return samples ? mcsa_column_read(&table, column, FIGURE_MOST_SAMPLES + 1, samples,
                                      &run->sample_count)
                   : mcsa_no_memory();
}

static mcsa_status read_settings(const cli_call *call, figure_run *run)
{
    static const char *const saved[] = {"set", "samples", "seed", "rng", "cite", "label"};
    for (size_t i = 0; i < MCSA_COUNT(saved) && cli_has(call, "redraw"); i++)
        if (cli_has(call, saved[i]))
            return mcsa_bad_input(
                "--redraw keeps the saved data and caption, so it cannot go with --%s", saved[i]);
    for (const cli_given *given = call->given; given < call->given + call->given_count; given++)
        if (strcmp(given->option->name, "set") == 0)
            MCSA_TRY(figure_set(run, given->text));
    for (size_t i = 1; i < call->operand_count; i++)
        MCSA_TRY(strchr(call->operands[i], '=')
                     ? figure_set(run, call->operands[i])
                     : mcsa_bad_input("figure takes one name, and did not expect '%s'",
                                      call->operands[i]));
    return mcsa_ok();
}

static mcsa_status report(const cli_call *call, const order *job, json_t *record)
{
    const char *files[FORMATS + 3];
    size_t count = job->picture_count;
    memcpy(files, job->pictures, sizeof job->pictures);
    if (!cli_has(call, "redraw")) {
        files[count++] = mcsa_format(call->arena, "%s.csv", job->stem);
        files[count++] = figure_include_path(call->arena, job->stem);
        files[count++] = mcsa_format(call->arena, "%s.json", job->stem);
    }
    json_t *list = json_array();
    json_object_set_new(record, "files", list);
    cli_clear_progress();
    for (size_t i = 0; i < count; i++)
        if (call->json)
            json_array_append_new(list, mcsa_json_text(files[i]));
        else
            puts(files[i]);
    return call->json ? cli_print_json(json_incref(record)) : mcsa_ok();
}

static mcsa_status make_figure(cli_call *call)
{
    if (call->operand_count == 0)
        return list_figures(call);
    order job = {0};
    const char *folder = cli_text(call, "out");
    if (!*folder)
        return mcsa_bad_input("--out needs the name of a folder");
    MCSA_TRY(find_figure(call->operands[0], &job.figure));
    job.stem = mcsa_format(call->arena, "%s/%s", folder, job.figure->name);
    figure_run run = {.figure = job.figure, .arena = call->arena, .source = call->source};
    MCSA_TRY(read_style(call, &job));
    MCSA_TRY(read_formats(call, &job));
    MCSA_TRY(read_settings(call, &run));
    MCSA_TRY(read_samples(call, job.stem, &run));
    MCSA_TRY(job.style.canvas.font ? mcsa_font_check(job.style.canvas.font) : mcsa_ok());
    MCSA_TRY(mcsa_make_folder(folder));
    MCSA_TRY(mcsa_plot_check(job.pictures[0]));

    json_t *record;
    if (cli_has(call, "redraw")) {
        MCSA_TRY(figure_load(call->arena, job.stem, &record));
    } else {
        MCSA_TRY(figure_simulate(&run, &record));
        MCSA_TRY(reword_caption(call, record));
        json_object_set_new(record, "samples", mcsa_json_text(cli_text(call, "samples")));
        MCSA_TRY(figure_save(&run, record, &job.style, job.stem,
                             job.pictures[0] ? strrchr(job.pictures[0], '.') + 1 : "svg"));
    }
    MCSA_TRY(
        figure_draw(job.figure, record, job.stem, &job.style, job.picture_count, job.pictures));
    return report(call, &job, record);
}

static const cli_option options[] = {
    {"out", CLI_TEXT, "DIR", ".", "the folder to write into"},
    {"format", CLI_TEXT, "LIST", "svg,png,pdf", "the pictures to draw, or none"},
    {"size", CLI_TEXT, "WxH", NULL, "in inches; otherwise 6.6 wide"},
    {"font", CLI_TEXT, "NAME", NULL, "an installed font; otherwise Liberation Sans"},
    {"stack", CLI_FLAG, NULL, NULL, "stack the panels, 4 inches wide, for a phone or a column"},
    {"title", CLI_LIST, "TEXT", NULL, "your own heading, or '' for none; repeat it for each panel"},
    {"colours", CLI_TEXT, "LIST", NULL, "the curves' colours, such as '#1b9e77,#d95f02'"},
    {"cite", CLI_LIST, "OLD=NEW", NULL, "change a reference: 'Equation 2.9=@eq-mean'"},
    {"label", CLI_TEXT, "ID", NULL, "the include's label; otherwise fig- and the figure's name"},
    {"set", CLI_LIST, "KEY=VALUE", NULL, "change a parameter; more pairs may follow"},
    {"samples", CLI_TEXT, "FILE", NULL, "draw fig-2-2 from your own numbers"},
    CLI_COLUMN_OPTIONS,
    {"redraw", CLI_FLAG, NULL, NULL, "draw the data already in the folder, and simulate nothing"},
    {0},
};

const cli_command figure_command = {
    .name = "figure",
    .operands = "[NAME]",
    .summary = "simulate and draw a figure, or list them",
    .description = "Writes the pictures, their data as NAME.csv, a Quarto include as _NAME.qmd and "
                   "a record of the run as NAME.json. 'mcsa figure NAME --help' lists the keys "
                   "that --set takes.",
    .examples = "mcsa figure\n"
                "mcsa figure fig-2-1 --out figures\n"
                "mcsa figure fig-2-2 --set n=1000 alpha1=0.5 --format pdf --size 5x3.5",
    .position = 20,
    .most_operands = SIZE_MAX,
    .shares = CLI_RANDOM,
    .options = options,
    .run = make_figure,
    .more_help = list_keys,
};
