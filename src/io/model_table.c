/* A table with one row for each transition. */
#include <math.h>
#include <string.h>

#include "io/model_builder.h"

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

static bool read_row(mcsa_model_builder *builder, const size_t *columns)
{
    mcsa_table *table = &builder->table;
    const char **cells = table->row.cells;
    mcsa_transition t = {.action = MCSA_NO_ACTIONS};
    const char *state = cells[columns[STATE]];
    bool bare = has_only_a_state(cells, columns);
    /* A blank row that has been through pandas or R keeps its index. */
    if (bare && (!*state || strcmp(state, "NA") == 0))
        return true;
    if (!mcsa_builder_state(builder, state, &t.state))
        return false;
    if (bare)
        return mcsa_builder_add(builder, t);
    if (*cells[columns[ACTION]] && !*cells[columns[NEXT]])
        return mcsa_lines_fail(builder->lines, "the next state is missing");
    if (!mcsa_builder_action(builder, cells[columns[ACTION]], &t.action) ||
        !mcsa_builder_state(builder, cells[columns[NEXT]], &t.next) ||
        !mcsa_table_number(table, columns[PROBABILITY], &t.probability) ||
        !mcsa_table_number(table, columns[REWARD], &t.reward))
        return false;
    t.reward = builder->model.costs ? 0 - t.reward : t.reward;
    return mcsa_builder_add(builder, t);
}

void mcsa_read_transition_table(mcsa_model_builder *builder)
{
    static const char *const discount[] = {"discount", "gamma", NULL};
    mcsa_table *table = &builder->table;
    size_t columns[FIELDS] = {0};
    double gamma = NAN;
    builder->how_to_end = "add a row with only its name, or use --terminal";
    if (mcsa_lines_check(builder->lines,
                         mcsa_table_start(builder->scratch, *builder->lines, headings, table)) &&
        find_columns(builder, columns) && mcsa_table_setting(table, discount, &gamma) &&
        mcsa_builder_discount(builder, gamma))
        while (mcsa_table_next(table) && read_row(builder, columns))
            continue;
}
