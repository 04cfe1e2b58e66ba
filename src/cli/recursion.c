#include "cli/recursion.h"

#include "cli/command.h"
#include "io/number.h"
#include "plot/gnuplot.h"

/* How many numbers a list such as "1, -2.5" holds; 0 if it is not such a list, or has too many. */
static size_t read_list(mcsa_arena *arena, const char *text, size_t most, double *numbers)
{
    for (size_t count = 0; count < most; text++) {
        text += strspn(text, " ");
        size_t length = strcspn(text, ", ");
        if (!mcsa_read_number(mcsa_format(arena, "%.*s", (int)length, text), &numbers[count++]))
            return 0;
        text += length + strspn(text + length, " ");
        if (*text != ',')
            return *text ? 0 : count;
    }
    return 0;
}

/* Whether the text is `name` followed by just so many numbers, the last not negative. */
static bool read_law(mcsa_arena *arena, const char *text, const char *name, size_t count,
                     double *numbers)
{
    return strncmp(text, name, strlen(name)) == 0 &&
           read_list(arena, text + strlen(name), count, numbers) == count &&
           numbers[count - 1] >= 0;
}

static mcsa_status read_noise(mcsa_arena *arena, const char *text, mcsa_law *law)
{
    static const struct {
        const char *name;
        mcsa_family family;
    } laws[] = {{"normal:", MCSA_NORMAL},
                {"uniform:", MCSA_UNIFORM},
                {"sign:", MCSA_SIGN},
                {"t:", MCSA_STUDENT}};
    double size;
    for (size_t i = 0; i < MCSA_COUNT(laws); i++)
        if (read_law(arena, text, laws[i].name, 1, &size)) {
            *law = (mcsa_law){laws[i].family, 0, laws[i].family == MCSA_STUDENT ? 1 : size, size};
            return mcsa_ok();
        }
    if (strcmp(text, "none") == 0)
        return mcsa_ok();
    return mcsa_bad_input("--noise must be normal:SD, uniform:HALFWIDTH, sign:SIZE, t:DF or none, "
                          "with a positive number such as 0.5, not '%s'",
                          text);
}

static mcsa_status read_sample(const cli_call *call, mcsa_law *law)
{
    const char *text = cli_text(call, "sample");
    double numbers[2];
    if (cli_has(call, "data"))
        return mcsa_bad_input("give --data or --sample, not both");
    if (!read_law(call->arena, text, "normal:", 2, numbers))
        return mcsa_bad_input("--sample must be normal:MEAN,SD, such as normal:1,0.5, not '%s'",
                              text);
    *law = mcsa_normal(numbers[0], numbers[1]);
    return mcsa_ok();
}

/* Samples bring their own noise, so none is added to them unless it is asked for. */
static const char *noise_text(const cli_call *call)
{
    if (cli_has(call, "noise"))
        return cli_text(call, "noise");
    return cli_has(call, "data") || cli_has(call, "sample") ? "none" : "normal:1";
}

mcsa_status cli_run_recursion(cli_call *call, bool is_loss)
{
    const char *label = is_loss ? "--loss" : "--g", *noise = is_loss ? NULL : noise_text(call);
    const char *csv = cli_text(call, "csv"), *plot = cli_text(call, "plot");
    mcsa_point start;
    mcsa_problem_spec spec = {
        .label = label,
        .formula = cli_text(call, label + 2),
        .is_loss = is_loss,
        .data = cli_text(call, "data"),
        .skip = cli_count(call, "skip"),
        .most_rows = cli_count(call, "rows"),
        .missing = cli_text(call, "missing"),
        .start_count = read_list(call->arena, cli_text(call, "start"), MCSA_COUNT(start), start),
        .start = start,
        .may_change_start = !cli_has(call, "start"),
        .settings = {.step = cli_text(call, "step"),
                     .batch = is_loss ? cli_count(call, "batch") : 1,
                     .steps = cli_count(call, "steps"),
                     .paths = cli_count(call, "paths"),
                     .may_change_batch = is_loss && !cli_has(call, "batch"),
                     .may_change_steps = !cli_has(call, "steps"),
                     .may_change_paths = !cli_has(call, "paths")},
        .source = call->source,
        .history = csv || plot,
    };
    if (!spec.formula)
        return mcsa_bad_input("%s needs %s FORMULA; see 'mcsa %s --help'", call->command->name,
                              label, call->command->name);
    if (spec.start_count == 0)
        return mcsa_bad_input(
            "--start needs a number, or one for each unknown, as in 0.5,-2; not '%s'",
            cli_text(call, "start"));
    if (!spec.data && (cli_has(call, "skip") || cli_has(call, "rows") || spec.missing))
        return mcsa_bad_input("--skip, --rows and --missing need --data");
    if (noise)
        MCSA_TRY(read_noise(call->arena, noise, &spec.noise));
    if (cli_has(call, "sample"))
        MCSA_TRY(read_sample(call, &spec.sample));
    MCSA_TRY(mcsa_plot_check(plot));

    cli_recursion run = {.noise = noise};
    MCSA_TRY(mcsa_problem_open(call->arena, spec, &run.problem));
    MCSA_TRY(mcsa_diagnose(&run.problem, &run.study, &run.outcome));
    MCSA_TRY(mcsa_remedy_find(&run.study, &run.outcome, &run.remedy));
    call->bad_news = run.outcome.status != MCSA_NEAR_ROOT;
    if (csv)
        MCSA_TRY(cli_save_bands(&run, csv));
    if (plot)
        MCSA_TRY(cli_plot_bands(&run, plot));
    if (call->json)
        return cli_print_json(cli_recursion_json(call, &run));
    cli_clear_progress();
    cli_print_recursion(call, &run);
    return mcsa_ok();
}
