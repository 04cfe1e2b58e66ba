#include <inttypes.h>
#include <math.h>

#include "cli/recursion.h"
#include "io/number.h"
#include "io/sheet.h"
#include "io/terminal.h"

enum { MARGIN = 13 };
enum { NUMBERS = 7, ROOT = NUMBERS - 1 };

static const char *const run_statuses[] = {"near-root", "not-yet", "diverged"};
static const char *const condition_statuses[] = {"unknown", "met", "violated"};
static const char *const subjects[MCSA_CONDITIONS] = {"slope", "steps", "noise"};

void cli_print_condition(int number, mcsa_condition condition)
{
    MCSA_SCRATCH(scratch);
    mcsa_print_wrapped(
        stdout, MARGIN, mcsa_format(&scratch, "%d (%s)", number, subjects[number - 1]),
        mcsa_format(&scratch, "%s: %s", condition_statuses[condition.status], condition.reason));
}

json_t *cli_condition_json(int number, mcsa_condition condition)
{
    return json_pack("{si ss ss ss}", "number", number, "name", subjects[number - 1], "status",
                     condition_statuses[condition.status], "reason", condition.reason);
}

typedef struct {
    mcsa_point numbers[NUMBERS];
    mcsa_column columns[2 + NUMBERS];
    const char *terms[MCSA_FORMULA_MOST_UNKNOWNS];
} final_values;

/* A row for each unknown. */
static mcsa_sheet final_sheet(const mcsa_problem *problem, const mcsa_outcome *outcome,
                              final_values *space)
{
    static const char *const names[NUMBERS] = {
        "mean", "standard_error", "sd", "q01", "median", "q99", "root"};
    for (size_t j = 0; j < problem->uses.unknown_count; j++) {
        const mcsa_band *band = mcsa_final_band(&outcome->bands, j);
        const double row[NUMBERS] = {band->moments.mean,
                                     mcsa_standard_error(band->moments),
                                     sqrt(mcsa_variance(band->moments)),
                                     band->quantile[MCSA_Q01],
                                     band->quantile[MCSA_MEDIAN],
                                     band->quantile[MCSA_Q99],
                                     outcome->root[j]};
        for (size_t c = 0; c < NUMBERS; c++)
            space->numbers[c][j] = row[c];
    }
    space->columns[0] = (mcsa_column){"unknown", .texts = problem->uses.unknowns};
    for (size_t c = 0; c < NUMBERS; c++)
        space->columns[1 + c] = (mcsa_column){c == ROOT && problem->loss ? "minimiser" : names[c],
                                              .numbers = space->numbers[c]};
    return (mcsa_sheet){problem->uses.unknown_count, 1 + NUMBERS, space->columns};
}

/* Adds what each unknown multiplies in `linear`. */
static mcsa_sheet with_terms(const mcsa_problem *problem, mcsa_sheet sheet, final_values *space)
{
    for (size_t j = 0; j < sheet.rows; j++)
        space->terms[j] = mcsa_linear_term(&problem->linear, j);
    if (problem->linear.formula)
        space->columns[sheet.column_count++] = (mcsa_column){"term", .texts = space->terms};
    return sheet;
}

void cli_print_setting(const char *name, const char *text)
{
    if (!text)
        return;
    printf("%-*s", MARGIN, name);
    mcsa_print_plain(stdout, text);
    putchar('\n');
}

static void print_paragraph(const char *label, const char *text)
{
    if (text)
        mcsa_print_wrapped(stdout, MARGIN, label, text);
}

/* What the default descent did; NULL for the literal recursion. */
static const char *method_text(mcsa_arena *arena, const cli_recursion *run)
{
    const mcsa_plan *plan = &run->outcome.plan;
    mcsa_run_settings asked = run->problem.spec.settings;
    if (plan->coordinates.stages == 0)
        return NULL;
    return mcsa_format(arena,
                       "descent from the start, after a linear change of the unknowns taken from "
                       "%s. Trial runs chose the step%s%s%s. Results are in the original units",
                       plan->coordinates.curvature,
                       plan->settings.batch != asked.batch ? ", the batch" : "",
                       plan->settings.steps != asked.steps ? ", the number of steps" : "",
                       plan->settings.paths != asked.paths ? ", and fewer paths to save time" : "");
}

static const char *start_text(const cli_call *call, const mcsa_problem *problem)
{
    const char *asked = cli_text(call, "start");
    if (problem->start[0] == problem->spec.start[0])
        return asked;
    return mcsa_format(call->arena, "%s, since no descent from %s reaches a minimum",
                       BRIEF(problem->start[0]), asked);
}

static void print_settings(const cli_call *call, const cli_recursion *run)
{
    const mcsa_problem *problem = &run->problem;
    const mcsa_problem_spec *spec = &problem->spec;
    mcsa_run_settings settings = run->outcome.plan.settings;
    cli_print_setting(spec->is_loss ? "loss" : "g", spec->formula);
    print_paragraph(MCSA_LINEAR_NAME, problem->linear.sum);
    print_paragraph("left out", problem->linear.left_out);
    print_paragraph("data", problem->data.summary);
    cli_print_setting("sample", cli_text(call, "sample"));
    cli_print_setting("noise", run->noise);
    print_paragraph("method", method_text(call->arena, run));
    if (spec->is_loss)
        printf("%-*s%" PRIu64 "\n", MARGIN, "batch", settings.batch);
    cli_print_setting("start", start_text(call, problem));
    printf("%-*s", MARGIN, "step");
    mcsa_print_plain(stdout, settings.step);
    puts(run->outcome.plan.coordinates.stages ? ", in the changed unknowns" : "");
    printf("%-*s%" PRIu64 " of %" PRIu64 " steps, seed %" PRIu64 ", generator %s\n\n", MARGIN,
           "paths", settings.paths, settings.steps, spec->source.seed,
           mcsa_source_generator(spec->source));
}

static const char *loss_text(mcsa_arena *arena, const mcsa_outcome *outcome)
{
    double start = outcome->loss.start, final = outcome->loss.final;
    double minimum = outcome->loss.minimum;
    if (!isfinite(start))
        return NULL;
    const char *text = mcsa_format(arena, "%s at the start, %s at the end (median path)",
                                   mcsa_rounded(start, 6).text,
                                   isfinite(final) ? mcsa_rounded(final, 6).text : "not finite");
    if (isnan(minimum))
        return text;
    text = mcsa_format(arena, "%s, %s at the minimiser", text, mcsa_rounded(minimum, 6).text);
    if (!(final < start && minimum < start))
        return text;
    /* Rounded down, so that it is never an overstatement. */
    double percent = floor(1e4 * fmin(1, (start - final) / (start - minimum))) / 100;
    return mcsa_format(arena, "%s: %s%% of the excess is gone", text, BRIEF(percent));
}

void cli_print_recursion(const cli_call *call, const cli_recursion *run)
{
    const mcsa_problem *problem = &run->problem;
    const mcsa_outcome *outcome = &run->outcome;
    mcsa_arena *arena = call->arena;
    print_settings(call, run);
    final_values space;
    mcsa_sheet_print(stdout, with_terms(problem, final_sheet(problem, outcome, &space), &space),
                     SIZE_MAX);
    putchar('\n');
    if (problem->loss)
        print_paragraph("mean loss", loss_text(arena, outcome));
    print_paragraph("status",
                    mcsa_format(arena, "%s: %s", run_statuses[outcome->status], outcome->reason));
    printf("%-*s%" PRIu64 " of %" PRIu64 " paths\n", MARGIN, "diverged",
           outcome->bands.not_finite + outcome->bands.ran_away, outcome->plan.settings.paths);
    if (outcome->roots_seen > 1)
        print_paragraph("roots", "g has more than one, and paths may end at different ones");
    cli_print_setting("remedy", cli_remedy_text(arena, run));
    if (run->remedy.found)
        print_paragraph("", "(that was run, with this seed, and the paths arrived)");
    printf("\nThe conditions of Theorem 2.1%s\n",
           problem->loss ? ", where g is the gradient of the mean loss" : "");
    for (int i = 0; i < MCSA_CONDITIONS; i++)
        cli_print_condition(i + 1, outcome->conditions[i]);
}

/* A list for a vector, and its one item for a number. */
static json_t *unwrapped(json_t *list)
{
    if (json_array_size(list) != 1)
        return list;
    json_t *item = json_incref(json_array_get(list, 0));
    json_decref(list);
    return item;
}

static json_t *json_count(uint64_t count)
{
    return json_integer((json_int_t)count);
}

static json_t *parameters_json(const cli_call *call, const cli_recursion *run)
{
    const mcsa_problem *problem = &run->problem;
    const mcsa_problem_spec *spec = &problem->spec;
    mcsa_run_settings settings = run->outcome.plan.settings;
    json_t *object = json_object();
    json_t *start = mcsa_json_numbers(problem->uses.unknown_count, problem->start);
    json_object_set_new(object, spec->is_loss ? "loss" : "g", mcsa_json_text(spec->formula));
    json_object_set_new(object, "step", mcsa_json_text(settings.step));
    json_object_set_new(object, "start", unwrapped(start));
    json_object_set_new(object, "noise", mcsa_json_text(run->noise));
    json_object_set_new(object, "sample", mcsa_json_text(cli_text(call, "sample")));
    json_object_set_new(object, "data", mcsa_json_text(spec->data));
    json_object_set_new(object, "batch", json_count(settings.batch));
    json_object_set_new(object, "steps", json_count(settings.steps));
    json_object_set_new(object, "paths", json_count(settings.paths));
    return object;
}

static void add_data(json_t *report, const mcsa_problem *problem)
{
    const mcsa_data *data = &problem->data;
    json_t *columns = json_array();
    for (size_t c = 0; c < problem->uses.column_count; c++)
        json_array_append_new(columns, mcsa_json_text(data->columns[c]));
    json_object_set_new(report, "columns", columns);
    json_object_set_new(report, "rows", json_count(data->rows));
    json_object_set_new(report, "skipped", json_count(data->skipped));
    json_object_set_new(report, "first_line", json_count(data->first_line));
    json_object_set_new(report, "last_line", json_count(data->last_line));
}

/* The matrix T of w = start + T u, by rows: that of the last stage. */
static json_t *change_json(const cli_recursion *run)
{
    mcsa_coordinates coordinates = run->outcome.plan.coordinates;
    size_t d = run->study.dimension;
    const double *change =
        coordinates.stages ? coordinates.matrices + (coordinates.stages - 1) * d * d : NULL;
    json_t *rows = change ? json_array() : json_null();
    for (size_t j = 0; change && j < d; j++) {
        mcsa_point row;
        for (size_t i = 0; i < d; i++)
            row[i] = change[i * d + j];
        json_array_append_new(rows, mcsa_json_numbers(d, row));
    }
    return rows;
}

static void add_descent(json_t *report, mcsa_arena *arena, const cli_recursion *run)
{
    const mcsa_outcome *outcome = &run->outcome;
    json_object_set_new(report, "loss",
                        json_pack("{so so so}", "start", mcsa_json_number(outcome->loss.start),
                                  "final", mcsa_json_number(outcome->loss.final), "minimum",
                                  mcsa_json_number(outcome->loss.minimum)));
    json_object_set_new(report, "method", mcsa_json_text(method_text(arena, run)));
    json_object_set_new(report, "change_of_unknowns", change_json(run));
    json_object_set_new(report, "linear", mcsa_json_text(run->problem.linear.sum));
    json_object_set_new(report, "left_out", mcsa_json_text(run->problem.linear.left_out));
}

/* A remedy that needs no more than a step and a number of steps. */
static json_t *suggestion_json(const cli_recursion *run)
{
    const mcsa_remedy *remedy = &run->remedy;
    bool same_paths = remedy->settings.paths == run->problem.spec.settings.paths;
    if (!remedy->found || !remedy->settings.step || remedy->formula || remedy->start || !same_paths)
        return json_null();
    return json_pack("{so so}", "step", mcsa_json_text(remedy->settings.step), "steps",
                     json_count(remedy->settings.steps));
}

json_t *cli_recursion_json(const cli_call *call, const cli_recursion *run)
{
    const mcsa_problem *problem = &run->problem;
    const mcsa_outcome *outcome = &run->outcome;
    const mcsa_bands *bands = &outcome->bands;
    final_values space;
    mcsa_sheet final = final_sheet(problem, outcome, &space);
    final.column_count--; /* the root has a key of its own */
    final = with_terms(problem, final, &space);
    json_t *root =
        isnan(outcome->root[0]) ? json_null() : mcsa_json_numbers(final.rows, outcome->root);
    json_t *report = mcsa_json_run(call->source), *conditions = json_array();
    for (int i = 0; i < MCSA_CONDITIONS; i++)
        json_array_append_new(conditions, cli_condition_json(i + 1, outcome->conditions[i]));
    json_object_set_new(report, "parameters", parameters_json(call, run));
    if (problem->spec.data)
        add_data(report, problem);
    json_object_set_new(report, "final", unwrapped(mcsa_sheet_json(final)));
    json_object_set_new(report, "root", unwrapped(root));
    json_object_set_new(report, "roots_seen", json_count(outcome->roots_seen));
    if (problem->loss)
        add_descent(report, call->arena, run);
    json_object_set_new(report, "status", json_string(run_statuses[outcome->status]));
    json_object_set_new(report, "reason", json_string(outcome->reason));
    json_object_set_new(report, "diverged", json_count(bands->not_finite + bands->ran_away));
    json_object_set_new(report, "not_finite", json_count(bands->not_finite));
    json_object_set_new(report, "remedy", mcsa_json_text(cli_remedy_text(call->arena, run)));
    json_object_set_new(report, "remedy_options", cli_remedy_options(call->arena, run));
    json_object_set_new(report, "suggestion", suggestion_json(run));
    json_object_set_new(report, "conditions", conditions);
    return report;
}
