#include <math.h>

#include "cli/recursion.h"
#include "cli/table_options.h"
#include "io/output.h"
#include "io/sheet.h"
#include "plot/chart.h"
#include "sa/running_mean.h"
#include "stats/correlogram.h"

/* A plot shows points about 1% apart in k, which is enough for any count below 2^64. */
enum { SPACING = 100, MOST_POINTS = 4400 };

/* With fewer independent samples than this, the correlation itself is poorly known. */
enum { FEW_INDEPENDENT = 30 };

typedef struct {
    size_t count;
    double k[MOST_POINTS], w[MOST_POINTS], span[MOST_POINTS];
    double error[MOST_POINTS]; /* if the samples were independent */
} trace;

typedef struct {
    mcsa_table table;
    size_t column;
    mcsa_running_mean mean;
    mcsa_batches batches;
    mcsa_correlogram correlogram;
    trace seen;
} job;

/* The estimate is as precise as a plain average of so many samples. */
static double span_of(const mcsa_running_mean *mean)
{
    return 1 / mean->squared_weights;
}

static void mark(trace *seen, const mcsa_running_mean *mean)
{
    size_t i = seen->count++;
    seen->k[i] = (double)mean->samples.count;
    seen->w[i] = mean->estimate;
    seen->span[i] = span_of(mean);
    seen->error[i] = mcsa_running_mean_error(mean);
}

static void write_path(FILE *csv, uint64_t done, size_t count, const double *x, const double *path)
{
    double k[MCSA_BLOCK];
    for (size_t i = 0; i < count; i++)
        k[i] = (double)(done + i + 1);
    const mcsa_column columns[] = {
        {"k", .numbers = k}, {"x", .numbers = x}, {"w_next", .numbers = path}};
    mcsa_sheet sheet = {count, MCSA_COUNT(columns), columns};
    if (done == 0)
        mcsa_sheet_write_header(csv, sheet);
    mcsa_sheet_write_rows(csv, sheet);
}

/* The chunks are the same with or without a plot, so the results are too. */
static mcsa_status stream(job *in, FILE *csv)
{
    mcsa_running_mean *mean = &in->mean;
    for (uint64_t next_mark = 1;;) {
        double x[MCSA_BLOCK], path[MCSA_BLOCK];
        uint64_t done = mean->samples.count;
        size_t count;
        MCSA_TRY(mcsa_column_read(&in->table, in->column, mcsa_min(MCSA_BLOCK, next_mark - done), x,
                                  &count));
        MCSA_TRY(mcsa_running_mean_add(mean, count, x, path));
        mcsa_batches_add(&in->batches, count, x, span_of(mean));
        if (csv)
            write_path(csv, done, count, x, path);
        if (count == 0 || done + count == next_mark) {
            mark(&in->seen, mean);
            next_mark += 1 + next_mark / SPACING;
        }
        if (count == 0)
            return mcsa_ok();
    }
}

static mcsa_status plot(const cli_call *call, const job *in)
{
    const trace *seen = &in->seen;
    const char *column = in->table.names[in->column];
    double low[MOST_POINTS], high[MOST_POINTS];
    for (size_t i = 0; i < seen->count; i++) {
        double inflation = mcsa_variance_inflation(&in->correlogram, seen->span[i]);
        double margin = 2 * seen->error[i] * sqrt(inflation);
        low[i] = seen->w[i] - margin;
        high[i] = seen->w[i] + margin;
    }
    const mcsa_series series[] = {
        {MCSA_MARK_BAND, "\u00b12 standard errors", 0, seen->count, seen->k, .low = low,
         .high = high},
        {MCSA_MARK_LINE, "estimate", 0, seen->count, seen->k, .y = seen->w},
        {MCSA_MARK_REFERENCE, "mean of all samples", .count = 1, .y = &in->mean.samples.mean},
    };
    const char *title =
        mcsa_format(call->arena, "Mean of %s, step %s", column, cli_text(call, "step"));
    return mcsa_chart_save((mcsa_chart){title,
                                        {"samples used", .log = true},
                                        {.label = column},
                                        MCSA_COUNT(series),
                                        .series = series},
                           cli_text(call, "plot"));
}

static void print_correlation(double inflation, double count)
{
    printf("\nSuccessive samples are correlated, which makes the standard error %.3g times as "
           "large.\n",
           sqrt(inflation));
    if (count / inflation < FEW_INDEPENDENT)
        printf("They are worth only about %.0f independent ones, so the true error may be larger "
               "still.\n",
               count / inflation);
}

static mcsa_status report(const cli_call *call, const job *in, mcsa_condition steps)
{
    const mcsa_running_mean *mean = &in->mean;
    const char *column = in->table.names[in->column];
    const double count = (double)mean->samples.count;
    const double inflation = mcsa_variance_inflation(&in->correlogram, span_of(mean));
    const double error = mcsa_running_mean_error(mean) * sqrt(inflation);
    const double sd = sqrt(mcsa_variance(mean->samples));
    const mcsa_column columns[] = {
        {"column", .texts = &column},
        {"count", .numbers = &count, .counts = true},
        {"estimate", .numbers = &mean->estimate},
        {"standard_error", .numbers = &error},
        {"start_weight", .numbers = &mean->start_weight},
        {"sample_mean", .numbers = &mean->samples.mean},
        {"sample_sd", .numbers = &sd},
    };
    mcsa_sheet sheet = {1, MCSA_COUNT(columns), columns};
    if (call->json) {
        json_auto_t *rows = mcsa_sheet_json(sheet);
        json_t *result = json_incref(json_array_get(rows, 0));
        json_object_update_new(
            result, json_pack("{sI sI sI sf}", "skipped", (json_int_t)in->table.skipped,
                              "first_line", (json_int_t)in->table.first_line, "last_line",
                              (json_int_t)in->table.last_line, "variance_inflation", inflation));
        json_object_set_new(result, "parameters",
                            json_pack("{ss sf}", "step", cli_text(call, "step"), "start",
                                      cli_number(call, "start")));
        json_object_set_new(result, "conditions", json_pack("[o]", cli_condition_json(2, steps)));
        return cli_print_json(result);
    }
    cli_print_setting("data", mcsa_table_summary(call->arena, &in->table, 1, &in->column));
    cli_print_setting("start", cli_text(call, "start"));
    cli_print_setting("step", cli_text(call, "step"));
    putchar('\n');
    mcsa_sheet_print(stdout, sheet, 1);
    if (inflation > 1)
        print_correlation(inflation, count);
    puts("\nThe condition of Theorem 2.1 on the steps");
    cli_print_condition(2, steps);
    return mcsa_ok();
}

static mcsa_status mean(cli_call *call)
{
    mcsa_formula *step;
    mcsa_condition condition;
    FILE *csv = NULL;
    job *in = MCSA_NEW(call->arena, job, 1);
    if (!in)
        return mcsa_no_memory();
    MCSA_TRY(mcsa_formula_parse(call->arena, cli_text(call, "step"),
                                (mcsa_vocabulary){.label = "--step"}, &step));
    MCSA_TRY(mcsa_step_condition(call->arena, cli_text(call, "step"), &condition));
    MCSA_TRY(mcsa_plot_check(cli_text(call, "plot")));
    MCSA_TRY(cli_open_column(call, call->operand_count ? call->operands[0] : NULL, &in->table,
                             &in->column));
    if (cli_has(call, "csv"))
        MCSA_TRY(mcsa_draft_open(call->arena, &csv));

    in->mean = mcsa_running_mean_from(cli_number(call, "start"), mcsa_formula_steps(step));
    MCSA_TRY(stream(in, csv));
    mcsa_correlogram_of(&in->batches, mcsa_variance(in->mean.samples), &in->correlogram);
    call->bad_news = !isfinite(in->mean.estimate) || !(fabs(in->mean.start_weight) <= 1);
    if (csv)
        MCSA_TRY(mcsa_draft_save(csv, cli_text(call, "csv")));
    if (cli_has(call, "plot"))
        MCSA_TRY(plot(call, in));
    MCSA_TRY(report(call, in, condition));
    if (call->bad_news && !call->json)
        puts("\nThe estimate diverged: a step above 2 magnifies its error.");
    return mcsa_ok();
}

static const cli_option options[] = {
    CLI_COLUMN_OPTIONS,
    {"step", CLI_TEXT, "FORMULA", "1/k", "the step size, in k = 1, 2, ..."},
    {"start", CLI_NUMBER, "W", "0", "the first estimate, w_1"},
    {0},
};

const cli_command mean_command = {
    .name = "mean",
    .operands = "[FILE]",
    .summary = "estimate the mean of your own data, a sample at a time",
    .description = "Runs w <- w - step * (w - x) along a column of FILE, or of standard input, in "
                   "constant memory. The step 1/k gives the average; a constant step follows a "
                   "drifting mean. The standard error allows for correlation between samples.",
    .examples = "seq 100 | mcsa mean\n"
                "seq 100 | mcsa mean --step 0.1 --start 50 --plot smoothed.svg",
    .position = 40,
    .most_operands = 1,
    .shares = CLI_CSV | CLI_PLOT | CLI_THREADS,
    .options = options,
    .run = mean,
};
