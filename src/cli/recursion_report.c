#include <inttypes.h>
#include <math.h>

#include "cli/recursion.h"
#include "io/number.h"
#include "io/sheet.h"
#include "io/terminal.h"

enum { MARGIN = 13 };
enum { NUMBERS = 7, ROOT = NUMBERS - 1 };

static const char *const arrivals[] = {"near-root", "not-yet", "diverged"};
static const char *const standings[] = {"unknown", "met", "violated"};
static const char *const subjects[MCSA_CONDITIONS] = {"slope", "steps", "noise"};

void cli_print_condition(int number, mcsa_condition condition)
{
    MCSA_SCRATCH(scratch);
    mcsa_print_wrapped(
        stdout, MARGIN, mcsa_format(&scratch, "%d (%s)", number, subjects[number - 1]),
        mcsa_format(&scratch, "%s: %s", standings[condition.standing], condition.reason));
}

json_t *cli_condition_json(int number, mcsa_condition condition)
{
    return json_pack("{si ss ss ss}", "number", number, "name", subjects[number - 1], "status",
                     standings[condition.standing], "reason", condition.reason);
}

typedef struct {
    mcsa_point numbers[NUMBERS];
    mcsa_column columns[1 + NUMBERS];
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

void cli_print_setting(const char *name, const char *text)
{
    if (!text)
        return;
    printf("%-*s", MARGIN, name);
    mcsa_print_plain(stdout, text);
    putchar('\n');
}

void cli_print_outcome(const cli_call *call, const mcsa_problem *problem, const char *noise,
                       const mcsa_outcome *outcome)
{
    const mcsa_problem_spec *spec = &problem->spec;
    mcsa_arena *arena = call->arena;
    cli_print_setting(spec->is_loss ? "loss" : "g", spec->formula);
    if (spec->data)
        cli_print_setting("data", mcsa_format(arena, "%s, %.0f rows", spec->data,
                                              problem->population.sample.shape));
    cli_print_setting("sample", cli_text(call, "sample"));
    cli_print_setting("noise", noise);
    cli_print_setting("batch", cli_text(call, "batch"));
    cli_print_setting("start", cli_text(call, "start"));
    cli_print_setting("step", outcome->step);
    printf("%-*s%" PRIu64 " of %" PRIu64 " steps, seed %" PRIu64 ", generator %s\n\n", MARGIN,
           "paths", spec->paths, spec->steps, spec->source.seed,
           mcsa_source_generator(spec->source));

    final_values space;
    mcsa_sheet_print(stdout, final_sheet(problem, outcome, &space), SIZE_MAX);
    putchar('\n');
    mcsa_print_wrapped(stdout, MARGIN, "status",
                       mcsa_format(arena, "%s: %s", arrivals[outcome->arrival], outcome->reason));
    printf("%-*s%" PRIu64 " of %" PRIu64 " paths\n", MARGIN, "diverged",
           outcome->bands.not_finite + outcome->bands.ran_away, spec->paths);
    if (outcome->roots_seen > 1)
        printf("%-*sg has more than one, and paths may end at different ones\n", MARGIN, "roots");
    if (outcome->remedy)
        mcsa_print_wrapped(stdout, MARGIN,
                           outcome->arrival == MCSA_NEAR_ROOT ? "to do better" : "remedy",
                           outcome->remedy);
    printf("\nThe conditions of Theorem 2.1%s\n",
           spec->is_loss ? ", where g is the gradient of the mean loss" : "");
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

static json_t *parameters_json(const cli_call *call, const mcsa_problem *problem, const char *noise,
                               const char *step)
{
    const mcsa_problem_spec *spec = &problem->spec;
    json_t *object = json_object(),
           *start = mcsa_json_numbers(problem->uses.unknown_count, problem->start);
    json_object_set_new(object, spec->is_loss ? "loss" : "g", mcsa_json_text(spec->formula));
    json_object_set_new(object, "step", mcsa_json_text(step));
    json_object_set_new(object, "start", unwrapped(start));
    json_object_set_new(object, "noise", mcsa_json_text(noise));
    json_object_set_new(object, "sample", mcsa_json_text(cli_text(call, "sample")));
    json_object_set_new(object, "data", mcsa_json_text(spec->data));
    json_object_set_new(object, "batch", json_count(spec->batch));
    json_object_set_new(object, "steps", json_count(spec->steps));
    json_object_set_new(object, "paths", json_count(spec->paths));
    return object;
}

static json_t *suggestion_json(const mcsa_outcome *outcome)
{
    if (!outcome->suggested_step)
        return json_null();
    return json_pack("{ss so}", "step", outcome->suggested_step, "steps",
                     json_count(outcome->suggested_steps));
}

json_t *cli_outcome_json(const cli_call *call, const mcsa_problem *problem, const char *noise,
                         const mcsa_outcome *outcome)
{
    const mcsa_bands *bands = &outcome->bands;
    final_values space;
    mcsa_sheet final = final_sheet(problem, outcome, &space);
    final.column_count--; /* the root has a key of its own */
    json_t *root =
        isnan(outcome->root[0]) ? json_null() : mcsa_json_numbers(final.rows, outcome->root);
    json_t *report = mcsa_json_run(call->source), *conditions = json_array();
    for (int i = 0; i < MCSA_CONDITIONS; i++)
        json_array_append_new(conditions, cli_condition_json(i + 1, outcome->conditions[i]));
    json_object_set_new(report, "parameters", parameters_json(call, problem, noise, outcome->step));
    json_object_set_new(report, "final", unwrapped(mcsa_sheet_json(final)));
    json_object_set_new(report, "root", unwrapped(root));
    json_object_set_new(report, "roots_seen", json_count(outcome->roots_seen));
    json_object_set_new(report, "status", json_string(arrivals[outcome->arrival]));
    json_object_set_new(report, "reason", json_string(outcome->reason));
    json_object_set_new(report, "diverged", json_count(bands->not_finite + bands->ran_away));
    json_object_set_new(report, "not_finite", json_count(bands->not_finite));
    json_object_set_new(report, "remedy", mcsa_json_text(outcome->remedy));
    json_object_set_new(report, "suggestion", suggestion_json(outcome));
    json_object_set_new(report, "conditions", conditions);
    return report;
}
