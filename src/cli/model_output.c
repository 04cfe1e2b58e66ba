#include "cli/model_output.h"

#include <math.h>

#include "cli/command.h"
#include "io/number.h"
#include "io/terminal.h"
#include "plot/chart.h"
#include "plot/grid_picture.h"
#include "plot/policy_map.h"

enum { MOST_TIES_NAMED = 8 };

double *cli_as_in_file(const mcsa_model *model, size_t count, double *values)
{
    for (size_t i = 0; i < count; i++)
        values[i] = model->costs ? 0 - values[i] : 0 + values[i]; /* never -0 */
    return values;
}

void cli_print_ignored(const char *const *ignored)
{
    for (size_t i = 0; ignored && ignored[i]; i++) {
        fputs(i ? ", " : "Columns ignored: ", stdout);
        mcsa_print_plain(stdout, ignored[i]);
        fputs(ignored[i + 1] ? "" : ".\n", stdout);
    }
}

json_t *cli_ignored_json(const char *const *ignored)
{
    json_t *list = json_array();
    for (; ignored && *ignored; ignored++)
        json_array_append_new(list, mcsa_json_text(*ignored));
    return list;
}

void cli_print_model(const mcsa_model *model)
{
    cli_clear_progress();
    printf("States %zu, state-action pairs %zu, discount %s%s.\n", model->visible_states,
           model->mdp->shape.pairs, mcsa_rounded(model->mdp->gamma, 15).text,
           model->costs ? "; values are costs, to be minimised" : "");
    cli_print_ignored(model->ignored);
}

void cli_describe_model(json_t *object, const mcsa_model *model, const uint64_t *horizon)
{
    json_object_set_new(object, "gamma", json_real(model->mdp->gamma));
    json_object_set_new(object, "costs", json_boolean(model->costs));
    json_object_set_new(object, "ignored_columns", cli_ignored_json(model->ignored));
    json_object_set_new(object, "horizon",
                        horizon ? json_integer((json_int_t)mcsa_min(*horizon, INT64_MAX))
                                : json_null());
}

static const char *action_of(const mcsa_mdp *mdp, size_t pair)
{
    return mdp->action_names[mdp->action[pair]];
}

mcsa_status cli_pair_columns(mcsa_arena *arena, const mcsa_mdp *mdp, mcsa_column columns[2])
{
    const char **states = MCSA_NEW(arena, const char *, mdp->shape.pairs);
    const char **actions = MCSA_NEW(arena, const char *, mdp->shape.pairs);
    MCSA_TRY(mcsa_arena_status(arena));
    for (size_t s = 0; s < mdp->shape.states; s++)
        for (size_t pair = mdp->shape.first_pair[s]; pair < mdp->shape.first_pair[s + 1]; pair++) {
            states[pair] = mdp->state_names[s];
            actions[pair] = action_of(mdp, pair);
        }
    columns[0] = (mcsa_column){"state", .texts = states};
    columns[1] = (mcsa_column){"action", .texts = actions};
    return mcsa_ok();
}

/* SIZE_MAX in a terminal state. */
static size_t chosen_pair(const mcsa_policy *policy, size_t state)
{
    return mcsa_action_count(policy->shape, state) == 0
               ? SIZE_MAX
               : policy->shape->first_pair[state] + mcsa_policy_action(policy, state);
}

const bool *cli_most_probable(mcsa_arena *arena, const mcsa_policy *policy)
{
    const mcsa_shape *shape = policy->shape;
    bool *most = MCSA_NEW(arena, bool, shape->pairs);
    for (size_t s = 0; most && s < shape->states; s++) {
        size_t chosen = chosen_pair(policy, s);
        for (size_t pair = shape->first_pair[s]; pair < shape->first_pair[s + 1]; pair++)
            most[pair] = policy->probability[pair] == policy->probability[chosen];
    }
    return most;
}

/* NULL unless several of the state's actions tie. */
static json_t *tie_json(cli_policy_report report, size_t state)
{
    const mcsa_mdp *mdp = report.model->mdp;
    size_t first = mdp->shape.first_pair[state], end = mdp->shape.first_pair[state + 1], count = 0;
    for (size_t pair = first; pair < end; pair++)
        count += report.tied[pair];
    if (count < 2)
        return NULL;
    json_t *actions = json_array();
    for (size_t pair = first; pair < end; pair++)
        if (report.tied[pair])
            json_array_append_new(actions, json_string(action_of(mdp, pair)));
    return json_pack("{ss so}", "state", mdp->state_names[state], "actions", actions);
}

void cli_describe_policy(json_t *object, cli_policy_report report)
{
    const mcsa_mdp *mdp = report.model->mdp;
    json_t *states = json_array(), *policy = json_array(), *ties = json_array();
    for (size_t s = 0; s < report.model->visible_states; s++) {
        size_t pair = chosen_pair(report.policy, s);
        json_array_append_new(states, json_string(mdp->state_names[s]));
        json_array_append_new(policy,
                              mcsa_json_text(pair == SIZE_MAX ? NULL : action_of(mdp, pair)));
        json_array_append_new(ties, tie_json(report, s));
    }
    json_object_set_new(object, "states", states);
    for (const mcsa_column *c = report.values; c < report.values + report.value_count; c++) {
        char plural[32];
        snprintf(plural, sizeof plural, "%ss", c->name);
        json_object_set_new(object, plural,
                            mcsa_json_numbers(report.model->visible_states, c->numbers));
    }
    json_object_set_new(object, "policy", policy);
    json_object_set_new(object, "ties", ties);
}

/* The actions that tie with the chosen one, or NULL. */
static const char *tie_text(mcsa_arena *arena, cli_policy_report report, size_t state,
                            size_t chosen)
{
    const mcsa_mdp *mdp = report.model->mdp;
    const char *text = NULL;
    size_t count = 0;
    for (size_t pair = mdp->shape.first_pair[state]; pair < mdp->shape.first_pair[state + 1];
         pair++)
        if (report.tied[pair] && pair != chosen && count++ < MOST_TIES_NAMED)
            text = text ? mcsa_format(arena, "%s, %s", text, action_of(mdp, pair))
                        : action_of(mdp, pair);
    return count > MOST_TIES_NAMED
               ? mcsa_format(arena, "%s and %zu more", text, count - MOST_TIES_NAMED)
               : text;
}

typedef struct {
    size_t count, room;
    const char **state, **action, **tied_with;
    double *t, *probability, *values; /* the values go column by column */
} policy_rows;

/* A row for each action that the policy takes, and one for each terminal state. */
static void add_rows(mcsa_arena *arena, cli_policy_report report, size_t t, policy_rows *rows)
{
    const mcsa_mdp *mdp = report.model->mdp;
    for (size_t s = 0; s < report.model->visible_states; s++) {
        size_t first = mdp->shape.first_pair[s], end = mdp->shape.first_pair[s + 1];
        for (size_t pair = first; pair < mcsa_max(end, first + 1); pair++) {
            double probability = pair < end ? report.policy->probability[pair] : NAN;
            if (probability == 0)
                continue;
            size_t row = rows->count++;
            rows->t[row] = (double)t;
            rows->state[row] = mdp->state_names[s];
            rows->action[row] = pair < end ? action_of(mdp, pair) : NULL;
            rows->probability[row] = probability;
            rows->tied_with[row] = probability == 1 ? tie_text(arena, report, s, pair) : NULL;
            for (size_t c = 0; c < report.value_count; c++)
                rows->values[c * rows->room + row] = report.values[c].numbers[s];
        }
    }
}

mcsa_status cli_policy_sheet(mcsa_arena *arena, size_t count, const cli_policy_report *reports,
                             mcsa_sheet *sheet)
{
    enum { OTHER_COLUMNS = 4 };
    const mcsa_shape *shape = &reports->model->mdp->shape;
    size_t most = count * (shape->pairs + shape->states), used = 0;
    policy_rows rows = {.room = most,
                        .state = MCSA_NEW(arena, const char *, most),
                        .action = MCSA_NEW(arena, const char *, most),
                        .tied_with = MCSA_NEW(arena, const char *, most),
                        .t = MCSA_NEW(arena, double, most),
                        .probability = MCSA_NEW(arena, double, most),
                        .values = MCSA_NEW(arena, double, (reports->value_count * most))};
    mcsa_column *columns = MCSA_NEW(arena, mcsa_column, reports->value_count + OTHER_COLUMNS);
    MCSA_TRY(mcsa_arena_status(arena));
    for (size_t t = 0; t < count; t++)
        add_rows(arena, reports[t], t, &rows);

    bool mixed = rows.count > count * reports->model->visible_states;
    if (count > 1)
        columns[used++] = (mcsa_column){"t", .numbers = rows.t, .counts = true};
    columns[used++] = (mcsa_column){"state", .texts = rows.state};
    columns[used++] = (mcsa_column){"action", .texts = rows.action};
    if (mixed)
        columns[used++] = (mcsa_column){"probability", .numbers = rows.probability};
    for (size_t c = 0; c < reports->value_count; c++)
        columns[used++] = (mcsa_column){reports->values[c].name, .numbers = rows.values + c * most};
    if (!mixed)
        columns[used++] = (mcsa_column){"tied_with", .texts = rows.tied_with};
    *sheet = (mcsa_sheet){rows.count, used, columns};
    return mcsa_arena_status(arena);
}

mcsa_status cli_save_csv(const cli_call *call, mcsa_sheet sheet)
{
    return cli_has(call, "csv") ? mcsa_sheet_save(sheet, cli_text(call, "csv")) : mcsa_ok();
}

static mcsa_status plot_grid(cli_policy_report report, const char *title, const char *path)
{
    MCSA_SCRATCH(scratch);
    const mcsa_grid *grid = report.model->grid;
    const mcsa_mdp *mdp = report.model->mdp;
    unsigned *arrows = MCSA_NEW(&scratch, unsigned, mdp->shape.states);
    MCSA_TRY(mcsa_arena_status(&scratch));
    for (size_t s = 0; s < mdp->shape.states; s++)
        for (size_t pair = mdp->shape.first_pair[s]; pair < mdp->shape.first_pair[s + 1]; pair++)
            arrows[s] |= (unsigned)report.tied[pair] << mdp->action[pair];
    return mcsa_grid_picture_save((mcsa_grid_picture){title, grid->rows, grid->columns, grid->cells,
                                                      report.values[0].numbers, arrows},
                                  path);
}

static mcsa_status plot_by_state(cli_policy_report report, const char *title, const char *path)
{
    MCSA_SCRATCH(scratch);
    const mcsa_mdp *mdp = report.model->mdp;
    const char *names[CLI_POINTS_DRAWN];
    double values[CLI_MOST_VALUE_COLUMNS][CLI_POINTS_DRAWN];
    mcsa_series series[CLI_MOST_VALUE_COLUMNS];
    size_t states = report.model->visible_states, count = mcsa_min(states, CLI_POINTS_DRAWN);
    for (size_t i = 0; i < count; i++) {
        size_t s = i * states / count, pair = chosen_pair(report.policy, s);
        names[i] = pair == SIZE_MAX || report.policy->probability[pair] < 1
                       ? mdp->state_names[s]
                       : mcsa_format(&scratch, "%s: %s", mdp->state_names[s], action_of(mdp, pair));
        for (size_t c = 0; c < report.value_count; c++)
            values[c][i] = report.values[c].numbers[s];
    }
    for (unsigned c = 0; c < report.value_count; c++) {
        const char *label = report.value_count > 1 ? report.values[c].name : NULL;
        series[c] = (mcsa_series){MCSA_MARK_POINTS, label, c, count, .y = values[c]};
    }
    MCSA_TRY(mcsa_arena_status(&scratch));
    return mcsa_chart_save((mcsa_chart){title,
                                        {.label = "state"},
                                        {.label = report.model->costs ? "cost" : "value"},
                                        report.value_count,
                                        series,
                                        count,
                                        names},
                           path);
}

mcsa_status cli_plot_policy(cli_policy_report report, const char *title, const char *path)
{
    if (report.model->grid)
        return plot_grid(report, title, path);
    MCSA_SCRATCH(scratch);
    const mcsa_mdp *mdp = report.model->mdp;
    size_t states = report.model->visible_states;
    const char **actions = MCSA_NEW(&scratch, const char *, states);
    MCSA_TRY(mcsa_arena_status(&scratch));
    for (size_t s = 0; s < states; s++) {
        size_t pair = chosen_pair(report.policy, s);
        if (pair != SIZE_MAX)
            actions[s] = report.policy->probability[pair] < 1 ? "(mixed)" : action_of(mdp, pair);
    }
    bool drawn;
    mcsa_policy_map map = {title, states, mdp->state_names, actions, report.values[0].numbers};
    MCSA_TRY(mcsa_policy_map_save(map, path, &drawn));
    return drawn ? mcsa_ok() : plot_by_state(report, title, path);
}
