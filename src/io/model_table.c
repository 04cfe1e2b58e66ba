/* A table with one row for each transition. */
#include <math.h>
#include <string.h>

#include "io/model_builder.h"
#include "io/records.h"

enum { STATE, ACTION, NEXT, PROBABILITY, REWARD, FIELDS };

/* Each field's heading, and then the other that it may have: CRAAM's for the first three. */
static const char *const headings[] = {"state",      "idstatefrom", "action",      "idaction",
                                       "next_state", "idstateto",   "probability", "prob",
                                       "reward",     "cost",        NULL};

static bool find_columns(mcsa_model_builder *builder, size_t *columns)
{
    const mcsa_table *table = &builder->table;
    for (size_t field = 0; field < FIELDS; field++) {
        const char *usual = headings[2 * field], *other = headings[2 * field + 1];
        bool has_usual = mcsa_table_has(table, usual), has_other = mcsa_table_has(table, other);
        if (!has_usual && !has_other)
            return mcsa_lines_fail(builder->lines,
                                   "there is no column '%s'. A model needs the header "
                                   "state,action,next_state,probability,reward and one row for "
                                   "each transition; save a matrix with one row for each entry",
                                   usual);
        if (field == REWARD && has_usual && has_other)
            return mcsa_lines_fail(builder->lines, "there is both a reward and a cost; keep one");
        mcsa_status found = mcsa_table_find(table, has_usual ? usual : other, &columns[field]);
        if (found.code != MCSA_OK) {
            builder->lines->status = found;
            return false;
        }
        builder->bare_states_end |= field == NEXT && !has_usual;
        builder->model.costs |= field == REWARD && !has_usual;
    }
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
    const mcsa_model_builder *builder;
    size_t columns[FIELDS];
} reader;

typedef struct {
    mcsa_transition transition; /* with MCSA_NO_LABEL for a label that may be new */
    const char *state, *action, *next;
} parsed_row;

static bool parse_row(const void *context, mcsa_table *table, void *record)
{
    const mcsa_model_builder *builder = ((const reader *)context)->builder;
    const size_t *columns = ((const reader *)context)->columns;
    const char **cells = table->row.cells;
    parsed_row *row = record;
    mcsa_transition *t = &row->transition;
    *row = (parsed_row){{.action = MCSA_NO_ACTIONS},
                        cells[columns[STATE]],
                        cells[columns[ACTION]],
                        cells[columns[NEXT]]};
    t->state = mcsa_labels_find(&builder->states, row->state);
    if (has_only_a_state(cells, columns))
        return true;
    const char *missing = !*row->state ? "state" : !*row->action ? "action" : "next state";
    if (!*row->state || !*row->action || !*row->next)
        return mcsa_lines_fail(&table->row.lines, "the %s is missing", missing);
    t->action = mcsa_labels_find(&builder->actions, row->action);
    t->next = mcsa_labels_find(&builder->states, row->next);
    if (!mcsa_table_number(table, columns[PROBABILITY], &t->probability) ||
        !mcsa_table_number(table, columns[REWARD], &t->reward))
        return false;
    t->reward = builder->model.costs ? 0 - t->reward : t->reward;
    return true;
}

static bool add_row(mcsa_model_builder *builder, const parsed_row *row)
{
    mcsa_transition t = row->transition;
    /* A blank row that has been through pandas or R keeps its index. */
    if (t.action == MCSA_NO_ACTIONS && (!*row->state || strcmp(row->state, "NA") == 0))
        return true;
    return (t.state != MCSA_NO_LABEL || mcsa_builder_state(builder, row->state, &t.state)) &&
           (t.action != MCSA_NO_LABEL || mcsa_builder_action(builder, row->action, &t.action)) &&
           (t.next != MCSA_NO_LABEL || mcsa_builder_state(builder, row->next, &t.next)) &&
           mcsa_builder_add(builder, t);
}

void mcsa_read_transition_table(mcsa_model_builder *builder, int threads)
{
    static const char *const discount[] = {"discount", "gamma", NULL};
    mcsa_table *table = &builder->table;
    reader in = {.builder = builder};
    const mcsa_row_parser parser = {sizeof(parsed_row), parse_row, &in};
    double gamma = NAN;
    builder->how_to_end = "add a row with only its name, or use --terminal";
    if (!mcsa_lines_check(builder->lines,
                          mcsa_table_start(builder->scratch, *builder->lines, headings, table)) ||
        !find_columns(builder, in.columns) || !mcsa_table_setting(table, discount, &gamma) ||
        !mcsa_builder_discount(builder, gamma))
        return;
    table->threads = threads;
    for (const parsed_row *row; (row = mcsa_table_record(table, &parser)) && add_row(builder, row);)
        continue;
}
