/* A table with one row for each transition. */
#include <math.h>
#include <string.h>

#include "io/readers.h"

enum { STATE, ACTION, NEXT, PROBABILITY, REWARD, FIELDS, DONE = FIELDS };

/* CRAAM has the second heading of the first three. Beside "terminated", "done" also covers episodes
 * that were cut off. */
static mcsa_headings headings[] = {
    [STATE] = {"state", "idstatefrom"},
    [ACTION] = {"action", "idaction"},
    [NEXT] = {"next_state", "idstateto"},
    [PROBABILITY] = {"probability", "prob"},
    [REWARD] = {"reward", "cost"},
    [DONE] = {"terminated", "is_terminated", "terminal", "is_terminal", "terminals", "done",
              "is_done", "dones"},
};

/* With no column for DONE, any other column of flags could be one. Each has a bit. */
typedef uint32_t flag_set;
enum { MOST_FLAGS = 32 };

typedef struct {
    mcsa_model_builder *builder;
    mcsa_roles roles;
    size_t flag_count;
    flag_set flags;  /* those that have held nothing else so far */
    flag_set *marks; /* by transition: those that are true */
    size_t room;
} layout;

static bool find_columns(mcsa_arena *arena, layout *in)
{
    mcsa_model_builder *builder = in->builder;
    const mcsa_table *table = &builder->table;
    const mcsa_roles *roles = &in->roles;
    for (size_t field = 0; field < FIELDS; field++)
        if (!roles->read_as[field])
            return mcsa_lines_fail(
                builder->lines,
                "there is no column '%s'. " MCSA_MODEL_FORMATS
                "; estimate also reads a log of episode,state,action,reward. For other headings, "
                "add --columns %s=HEADING,... Save a matrix with one row for each entry",
                headings[field][0], headings[field][0]);
    builder->bare_states_end = strcmp(roles->read_as[NEXT], "idstateto") == 0;
    builder->model.costs = strcmp(roles->read_as[REWARD], "cost") == 0;
    const char **ignored = builder->model.ignored =
        MCSA_NEW(arena, const char *, table->columns + 1);
    for (size_t i = 0; ignored && roles->ignored[i]; i++)
        ignored[i] = mcsa_format(arena, "%s", roles->ignored[i]);
    in->flag_count = roles->read_as[DONE] ? 0 : mcsa_min(roles->unknown_count, MOST_FLAGS);
    bool has_index = table->first_counts && table->numeric[0];
    for (size_t i = 0; i < in->flag_count; i++)
        in->flags |= (flag_set)(roles->unknown[i] > 0 || !has_index) << i;
    return mcsa_lines_check(builder->lines, mcsa_arena_status(arena));
}

static bool has_only_a_state(const char **cells, const size_t *columns)
{
    for (size_t field = FIELDS - 1; field > STATE; field--)
        if (!mcsa_cell_is_missing(cells[columns[field]]))
            return false;
    return true;
}

/* A row as it is parsed. A label that is new has MCSA_NO_LABEL for its number, until it is taken.
 */
typedef struct {
    mcsa_transition t;
    const char *state, *action, *next;
    bool is_blank, done;
    flag_set marks, not_flags;
} record;

static void parse_flags(const layout *in, const char **cells, record *row)
{
    for (size_t i = 0; i < in->flag_count; i++) {
        bool flag = false;
        const char *cell = cells[in->roles.unknown[i]];
        if (in->flags >> i & 1 && !mcsa_cell_is_missing(cell) && !mcsa_read_flag(cell, &flag))
            row->not_flags |= 1U << i;
        row->marks |= (flag_set)flag << i;
    }
}

static bool parse_outcome(const layout *in, mcsa_table *table, record *row)
{
    const size_t *columns = in->roles.column;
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
                    .state = cells[in->roles.column[STATE]],
                    .action = cells[in->roles.column[ACTION]],
                    .next = cells[in->roles.column[NEXT]]};
    bool terminal = has_only_a_state(cells, in->roles.column);
    /* A blank row that has been through pandas or R keeps its index. */
    row->is_blank = terminal && (!*row->state || strcmp(row->state, "NA") == 0);
    if (!*row->state && !terminal)
        return mcsa_lines_fail(&table->row.lines, "the state is missing");
    row->t.state = mcsa_labels_find(&in->builder->states, row->state);
    parse_flags(in, cells, row);
    return terminal || parse_outcome(in, table, row);
}

static void find_next_state(const void *context, void *parsed)
{
    const mcsa_labels *states = &((const layout *)context)->builder->states;
    record *row = parsed;
    bool is_named = row->t.action != MCSA_NO_ACTIONS && *row->next;
    row->t.next = is_named ? mcsa_labels_find(states, row->next) : MCSA_EPISODE_ENDS;
}

static bool keep_marks(layout *in, const record *row)
{
    mcsa_model_builder *builder = in->builder;
    if (!(in->flags &= ~row->not_flags))
        return true;
    if (!MCSA_GROW(builder->scratch, in->marks, builder->count, in->room))
        return mcsa_lines_check(builder->lines, mcsa_no_memory());
    in->marks[builder->count - 1] = row->marks;
    return true;
}

/* An end mark would matter if it is on a move to a state where something can still happen. */
static void find_end_mark(const layout *in)
{
    mcsa_model_builder *builder = in->builder;
    bool *active = MCSA_NEW(builder->scratch, bool, builder->states.count + 1);
    if (!mcsa_lines_check(builder->lines, mcsa_arena_status(builder->scratch)) || !active)
        return;
    const mcsa_transition *all = builder->transitions;
    flag_set matter = 0, everywhere = in->flags;
    for (const mcsa_transition *t = all; t < all + builder->count; t++)
        active[t->state] |= t->action != MCSA_NO_ACTIONS && (t->next != t->state || t->reward != 0);
    for (size_t i = 0; i < builder->count; i++)
        if (all[i].action != MCSA_NO_ACTIONS) {
            matter |= active[all[i].next] ? in->marks[i] : 0;
            everywhere &= in->marks[i];
        }
    for (size_t i = in->flag_count; i-- > 0;)
        if ((in->flags & matter & ~everywhere) >> i & 1)
            builder->end_mark = in->roles.unknown[i];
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
           mcsa_builder_add(builder, row->done ? mcsa_terminated(t) : t) &&
           keep_marks(context, row);
}

void mcsa_read_transition_table(mcsa_arena *arena, mcsa_model_builder *builder)
{
    static const char *const discount[] = {"discount", "gamma", NULL};
    mcsa_table *table = &builder->table;
    layout in = {.builder = builder};
    double gamma = NAN;
    builder->how_to_end = "add a row with only its name, or use --terminal";
    mcsa_status started = mcsa_roles_find(builder->scratch, *builder->lines, MCSA_COUNT(headings),
                                          headings, builder->columns, table, &in.roles);
    builder->lines->status = started;
    if (started.code == MCSA_BAD_INPUT && !in.roles.ignored && !builder->columns)
        builder->lines->status = mcsa_bad_input(
            "%s: the format is not recognised. " MCSA_MODEL_FORMATS ". As a table, it fails at %s",
            builder->lines->name, started.message);
    if (started.code != MCSA_OK || !find_columns(arena, &in) ||
        !mcsa_table_setting(table, discount, &gamma) || !mcsa_builder_discount(builder, gamma))
        return;
    mcsa_table_read_records(table, (mcsa_record_job){sizeof(record), parse_row, find_next_state,
                                                     take_row, &in, builder->threads});
    if (in.flags && builder->lines->status.code == MCSA_OK)
        find_end_mark(&in);
}
