#include <ctype.h>

#include "cli/command.h"
#include "cli/listings.h"
#include "io/output.h"
#include "typed/curves.h"
#include "typed/report.h"

static const double LEAST_EFFORT = 0.25, MOST_EFFORT = 100;

static mcsa_status read_settings(const cli_call *call, mcsa_typed_settings *settings)
{
    *settings =
        (mcsa_typed_settings){call->source, cli_count(call, "steps"), cli_number(call, "effort"),
                              .theorems = !cli_has(call, "no-theorems")};
    if (settings->steps < 1 || settings->steps > MCSA_MOST_STEPS)
        return mcsa_bad_input("--steps must be from 1 to %d", MCSA_MOST_STEPS);
    if (!(settings->effort >= LEAST_EFFORT && settings->effort <= MOST_EFFORT))
        return mcsa_bad_input("--effort must be from %g to %g", LEAST_EFFORT, MOST_EFFORT);
    return mcsa_ok();
}

typedef struct {
    const mcsa_listing *listing;
    size_t line;
    const char *figure; /* NULL without --figures */
} plot;

typedef struct {
    size_t count;
    plot *at;
} plot_list;

static mcsa_status find_plots(mcsa_arena *arena, const mcsa_listings *blocks, plot_list *plots)
{
    if (!(plots->at = MCSA_NEW(arena, plot, blocks->count)))
        return mcsa_no_memory();
    for (size_t i = 0; i < blocks->count; i++) {
        plot *next = &plots->at[plots->count];
        next->listing = &blocks->listings[i];
        MCSA_TRY(mcsa_find_plot(next->listing, &next->line));
        plots->count += next->line > 0;
    }
    return mcsa_ok();
}

/* Every block is read before any is judged, so that a slip is reported at once. */
static mcsa_status read_statements(const cli_call *call, mcsa_typed_settings settings,
                                   mcsa_listings *chosen, size_t *count, mcsa_typed_claim **claims,
                                   plot_list *plots)
{
    MCSA_TRY(cli_read_listings(call, chosen));
    for (size_t i = 0; i < chosen->count; i++)
        MCSA_TRY(mcsa_add_claims(call->arena, &chosen->listings[i], settings, count, claims));
    MCSA_TRY(find_plots(call->arena, chosen, plots));
    if (*count + plots->count == 0 && !cli_has(call, "allow-empty"))
        return mcsa_bad_text(chosen->listings->file, chosen->listings->first_line, 1, "%s",
                             "there is no claim here; add a line that starts with 'claim' or "
                             "'refute'");
    return mcsa_ok();
}

/* FOLDER/ID.svg, and then ID-2.svg and so on. An id's other characters never reach the path. */
static const char *figure_path(const cli_call *call, const char *id, const char *ending,
                               json_t *taken)
{
    char *stem = (char *)mcsa_format(call->arena, "%s%s", id, ending);
    for (char *c = stem; *c; c++)
        *c = (char)(isalnum((unsigned char)*c) ? *c : '-');
    for (size_t copy = 1;; copy++) {
        const char *suffix = copy > 1 ? mcsa_format(call->arena, "-%zu", copy) : "";
        const char *path = mcsa_format(call->arena, "%s/%s%s.%s", cli_text(call, "figures"), stem,
                                       suffix, cli_text(call, "format"));
        if (!json_object_get(taken, path) || call->arena->failed) {
            json_object_set_new_nocheck(taken, path, json_true());
            return path;
        }
    }
}

static const char *data_path(mcsa_arena *arena, const char *figure)
{
    return mcsa_format(arena, "%.*s.csv", (int)(strlen(figure) - strlen(".svg")), figure);
}

static mcsa_status prepare_figures(const cli_call *call, size_t count, mcsa_typed_claim *claims,
                                   plot_list plots)
{
    json_auto_t *taken = json_object();
    const char *format;
    if (mcsa_picture_format(mcsa_format(call->arena, "figure.%s", cli_text(call, "format")),
                            &format)
                .code != MCSA_OK ||
        strchr(cli_text(call, "format"), '.'))
        return mcsa_bad_input("--format must be svg, png or pdf");
    for (size_t i = 0; i < count; i++) {
        claims[i].figure = figure_path(call, claims[i].listing->id, "", taken);
        MCSA_TRY(cli_check_output(call, claims[i].figure));
    }
    for (plot *each = plots.at; each < plots.at + plots.count; each++) {
        each->figure = figure_path(call, each->listing->id, "-plot", taken);
        MCSA_TRY(cli_check_output(call, each->figure));
        MCSA_TRY(cli_check_output(call, data_path(call->arena, each->figure)));
    }
    MCSA_TRY(mcsa_make_folder(cli_text(call, "figures")));
    return mcsa_plot_check(json_object_iter_key(json_object_iter(taken)));
}

static mcsa_status draw_plots(const cli_call *call, mcsa_typed_settings settings, double width,
                              plot_list plots, json_t *report)
{
    json_t *list = json_array();
    json_object_set_new(report, "plots", list);
    for (const plot *each = plots.at; each < plots.at + plots.count; each++) {
        if (each->figure)
            MCSA_TRY(mcsa_plot_save(each->listing, settings, width, each->figure,
                                    data_path(call->arena, each->figure)));
        cli_clear_progress();
        if (!call->json)
            printf("%s:%zu: plot: %s\n", each->listing->file, each->line,
                   each->figure ? each->figure : "--figures DIR would draw it");
        json_array_append_new(
            list, json_pack("{so so sI so}", "id", mcsa_json_text(each->listing->id), "file",
                            mcsa_json_text(each->listing->file), "line", (json_int_t)each->line,
                            "figure", mcsa_json_text(each->figure)));
    }
    return mcsa_ok();
}

static mcsa_status check(cli_call *call)
{
    mcsa_typed_settings settings;
    mcsa_listings blocks;
    mcsa_typed_claim *claims = NULL;
    size_t count = 0;
    plot_list plots = {0};
    MCSA_TRY(read_settings(call, &settings));
    MCSA_TRY(read_statements(call, settings, &blocks, &count, &claims, &plots));
    double width = cli_has(call, "narrow") ? MCSA_NARROW_WIDTH : MCSA_PAGE_WIDTH;
    if (cli_has(call, "figures"))
        MCSA_TRY(prepare_figures(call, count, claims, plots));
    for (size_t i = 0; i < count; i++) {
        MCSA_TRY(mcsa_judge_claim(call->arena, &claims[i], settings));
        call->bad_news |= !mcsa_is_as_recorded(&claims[i]);
        if (claims[i].figure)
            MCSA_TRY(mcsa_typed_claim_draw(&claims[i], settings, width, claims[i].figure));
        cli_clear_progress();
        if (!call->json)
            mcsa_typed_claim_print(stdout, &claims[i], cli_colour());
        fflush(stdout);
    }
    if (cli_has(call, "junit"))
        MCSA_TRY(mcsa_typed_claims_save_junit(count, claims, call->source.seed,
                                              cli_text(call, "junit")));
    json_auto_t *report = mcsa_typed_claims_json(count, claims, settings);
    json_object_set_new(report, "blocks", cli_listings_json(&blocks));
    MCSA_TRY(draw_plots(call, settings, width, plots, report));
    if (cli_has(call, "report"))
        MCSA_TRY(mcsa_json_save(report, cli_text(call, "report")));
    if (call->json)
        return cli_print_json(json_incref(report));
    if (count > 1)
        mcsa_typed_claims_print_total(stdout, count, claims);
    return mcsa_ok();
}

static const cli_option options[] = {
    {"only", CLI_LIST, "ID", NULL, "check this block alone; it may be repeated"},
    {"allow-empty", CLI_FLAG, NULL, NULL, "succeed even if the files have no statement"},
    {"no-theorems", CLI_FLAG, NULL, NULL, "judge limits by simulation alone, as a second opinion"},
    {"steps", CLI_COUNT, "K", "1e6", "the last step at which a simulation reads a limit"},
    {"effort", CLI_NUMBER, "X", "1", "scale the paths, the exact oracles' budget and the search"},
    {"junit", CLI_TEXT, "FILE", NULL, "also save the results as JUnit XML"},
    {"report", CLI_TEXT, "FILE", NULL, "also save the results as JSON"},
    {"figures", CLI_TEXT, "DIR", NULL, "draw each claim and each plot in this folder"},
    {"format", CLI_TEXT, "FORMAT", "svg", "of the pictures: svg, png or pdf"},
    {"narrow", CLI_FLAG, NULL, NULL, "draw them 4 inches wide, for a phone or a column"},
    {0},
};

const cli_command check_command = {
    .name = "check",
    .operands = "FILE...",
    .summary = "judge the claims typed in your own manuscript",
    .description =
        "Reads the blocks marked {.mcsa #id} in Markdown, Quarto or R Markdown, or "
        "\\begin{mcsa}[id] in LaTeX, and in the files that those include. A .mcsa file, or - for "
        "standard input, is one block. "
        "A block gives a recursion, with lines such as 'x ~ normal(1, 2)', 'w[1] = 0' and "
        "'w[k+1] = w + (x - w)/k', and then statements, such as 'claim w -> 1 almost surely' "
        "or 'refute Var[w] = O(1/k^2)'. It exits 1 unless every claim holds and every "
        "'refute' is refuted.",
    .examples =
        "printf 'x ~ sign()\\ns[1] = 0\\ns[k+1] = s + x\\nclaim E[s^2] = Theta(k)\\n' > walk.mcsa\n"
        "mcsa check walk.mcsa\n"
        "mcsa check walk.mcsa --figures pictures --junit claims.xml",
    .position = 17,
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .shares = CLI_RANDOM,
    .options = options,
    .run = check,
};
