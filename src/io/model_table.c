/* A table with one row for each transition. */
#include <math.h>
#include <string.h>

#include "io/model_builder.h"
#include "io/records.h"

enum { STATE, ACTION, NEXT, PROBABILITY, REWARD, FIELDS, DONE = FIELDS };

/* Each field's heading, and then the other that it may have: CRAAM's for the first three. */
static const char *const headings[] = {"state",      "idstatefrom", "action",      "idaction",
                                       "next_state", "idstateto",   "probability", "prob",
                                       "reward",     "cost",        NULL};

static bool find_column(mcsa_model_builder *builder, const char *name, size_t *column)
{
    builder->lines->status = mcsa_table_find(&builder->table, name, column);
    return builder->lines->status.code == MCSA_OK;
}

static bool find_columns(mcsa_model_builder *builder, size_t *columns)
{
    const mcsa_table *table = &builder->table;
    for (size_t field = 0; field < FIELDS; field++) {
        const char *usual = headings[2 * field], *other = headings[2 * field + 1];
        bool has_usual = mcsa_table_has(table, usual), has_other = mcsa_table_has(table, other);
        if (!has_usual && !has_other)
            return mcsa_lines_fail(builder->lines,
                                   "there is no column '%s'. " MCSA_MODEL_FORMATS
                                   ". Save a matrix with one row for each entry",
                                   usual);
        if (field == REWARD && has_usual && has_other)
            return mcsa_lines_fail(builder->lines, "there is both a reward and a cost; keep one");
        if (!find_column(builder, has_usual ? usual : other, &columns[field]))
            return false;
        builder->bare_states_end |= field == NEXT && !has_usual;
        builder->model.costs |= field == REWARD && !has_usual;
    }
    /* In order of preference: beside "terminated", "done" also covers episodes that were cut off.
     */
    static const char *const endings[] = {"terminated", "is_terminated", "terminal", "is_terminal",
                                          "terminals",  "done",          "is_done",  "dones"};
    columns[DONE] = MCSA_NO_COLUMN;
    for (size_t i = 0; i < MCSA_COUNT(endings); i++)
        if (mcsa_table_has(table, endings[i]))
            return find_column(builder, endings[i], &columns[DONE]);
    return true;
}

static bool has_only_a_state(const char **cells, const size_t *columns)
{
    for (size_t field = FIELDS - 1; field > STATE; field--)
        if (!mcsa_cell_is_missing(cells[columns[field]]))
            return false;
    return true;
}

typedef struct {
    mcsa_model_builder *builder;
    size_t columns[DONE + 1];
} layout;

/* A row as it is parsed. A label that is new has MCSA_NO_LABEL for its number, until it is taken.
 */
typedef struct {
    mcsa_transition t;
    const char *state, *action, *next;
    bool is_blank, done;
} record;

static bool parse_outcome(const layout *in, mcsa_table *table, record *row)
{
    const size_t *columns = in->columns;
    mcsa_lines *lines = &table->row.lines;
    if (!*row->action)
        return mcsa_lines_fail(lines, "the action is missing");
    if (columns[DONE] != MCSA_NO_COLUMN && *table->row.cells[columns[DONE]] &&
        !mcsa_table_flag(table, columns[DONE], &row->done))
        return false;
    if (!*row->next && !row->done)
        return mcsa_lines_fail(lines, "the next state is missing");
    row->t.action = mcsa_labels_find(&in->builder->actions, row->action);
    return mcsa_table_number(table, columns[PROBABILITY], &row->t.probability) &&
           mcsa_builder_reward(in->builder, &table->row, columns[REWARD],
                               table->names[columns[REWARD]], &row->t.reward);
}

static bool parse_row(const void *context, mcsa_table *table, void *parsed)
{
    const layout *in = context;
    const char **cells = table->row.cells;
    record *row = parsed;
    *row = (record){{.action = MCSA_NO_ACTIONS},
                    .state = cells[in->columns[STATE]],
                    .action = cells[in->columns[ACTION]],
                    .next = cells[in->columns[NEXT]]};
    bool terminal = has_only_a_state(cells, in->columns);
    /* A blank row that has been through pandas or R keeps its index. */
    row->is_blank = terminal && (!*row->state || strcmp(row->state, "NA") == 0);
    if (!*row->state && !terminal)
        return mcsa_lines_fail(&table->row.lines, "the state is missing");
    row->t.state = mcsa_labels_find(&in->builder->states, row->state);
    return terminal || parse_outcome(in, table, row);
}

static void find_next_state(const void *context, void *parsed)
{
    const mcsa_labels *states = &((const layout *)context)->builder->states;
    record *row = parsed;
    bool is_named = row->t.action != MCSA_NO_ACTIONS && *row->next;
    row->t.next = is_named ? mcsa_labels_find(states, row->next) : MCSA_EPISODE_ENDS;
}

static bool take_row(void *context, const void *parsed)
{
    mcsa_model_builder *builder = ((layout *)context)->builder;
    const record *row = parsed;
    mcsa_transition t = row->t;
    if (row->is_blank)
        return true;
    return (t.state != MCSA_NO_LABEL || mcsa_builder_state(builder, row->state, &t.state)) &&
           (t.action != MCSA_NO_LABEL || mcsa_builder_action(builder, row->action, &t.action)) &&
           (t.next != MCSA_NO_LABEL || mcsa_builder_state(builder, row->next, &t.next)) &&
           mcsa_builder_add(builder, row->done ? mcsa_terminated(t) : t);
}

void mcsa_read_transition_table(mcsa_model_builder *builder)
{
    static const char *const discount[] = {"discount", "gamma", NULL};
    mcsa_table *table = &builder->table;
    layout in = {.builder = builder};
    double gamma = NAN;
    builder->how_to_end = "add a row with only its name, or use --terminal";
    mcsa_status started = mcsa_table_start(builder->scratch, *builder->lines, headings, table);
    builder->lines->status = started;
    if (started.code == MCSA_BAD_INPUT)
        builder->lines->status = mcsa_bad_input(
            "%s: the format is not recognised. " MCSA_MODEL_FORMATS ". As a table, it fails at %s",
            builder->lines->name, started.message);
    if (started.code != MCSA_OK || !find_columns(builder, in.columns) ||
        !mcsa_table_setting(table, discount, &gamma) || !mcsa_builder_discount(builder, gamma))
        return;
    mcsa_table_read_records(table, (mcsa_record_job){sizeof(record), parse_row, find_next_state,
                                                     take_row, &in, builder->threads});
}
