/* Passes run in the order of their nodes. So a call comes after whatever was lowered before it, and
 * the writes, which are lowered last, come after every read. */
#include "typed/sampled/tables.h"

static const node_id EVERY_ROW = MOST_NODES;

typedef struct {
    node_id table, row;
    size_t store;
} filled_store;

/* A sum or an extreme of a whole table, which is mended at each write and never found afresh. */
typedef struct {
    node_id table;
    size_t store;
} summary;

typedef struct {
    mcsa_arena *arena;
    const mcsa_system *system;
    const formula_node *from;
    const node_id *next;
    mcsa_table_plan *plan;
    formula_graph *to, *formulas;
    bool compiles, starting, for_record;
    node_id *lowered; /* one more than what each node became; 0 if it has not yet */
    node_id *outputs;
    filled_store *filled;
    summary *summaries;
    size_t output_count, filled_count, summary_count;
} lowering;

enum { MOST_CALLS = 4096, MOST_OPERANDS = 128 };

static node_id lower(lowering *l, node_id id);
static size_t stored(lowering *l, node_id table, node_id row);

static bool is(const lowering *l, node_id id, size_t which)
{
    return mcsa_is_table_node(l->system->graph, id, which);
}

static bool has_formula(const lowering *l, node_id table)
{
    return is(l, table, TABLE_OF_STATES) || is(l, table, TABLE_OF_PAIRS);
}

/* No list is longer than that of the calls, but for the states. Past its end the graph is marked,
 * so that nothing can be compiled. */
static size_t next_place(lowering *l, size_t *count, size_t room)
{
    l->to->full |= *count == room;
    *count = mcsa_min(*count + 1, room);
    return *count - 1;
}

static double entries_of(const lowering *l, size_t store)
{
    table_store kept = l->plan->stores[store];
    return (double)(kept.row_only ? l->plan->model->most_actions
                                  : mcsa_table_size(l->plan->model, kept.layout));
}

static double cost_of(const lowering *l, table_call call)
{
    static const double CALL = 1, REWARD = 1, POLICY_ENTRY = 100;
    if (call.kind == CALL_RETURNS)
        return entries_of(l, call.store) *
               (POLICY_ENTRY + REWARD * (double)call.episodes * ((double)call.horizon + 1));
    if (call.kind == CALL_FILL || call.kind == CALL_GREEDY || call.kind == CALL_GREEDY_ROW)
        return entries_of(l, call.store) * (double)(1 + call.operand_count);
    if (call.kind == CALL_COPY ||
        (call.kind == CALL_REDUCE && !l->plan->stores[call.store].summary))
        return entries_of(l, call.store);
    bool scans = call.kind == CALL_REDUCE_ROW || call.kind == CALL_ACTION;
    return CALL + (scans ? (double)l->plan->model->most_actions / 2 : 0);
}

static node_id add_call(lowering *l, table_call call, node_id a, node_id b)
{
    size_t which = next_place(l, &l->plan->call_count, MOST_CALLS);
    call.for_record = l->for_record;
    l->plan->calls[which] = call;
    l->plan->step_cost += l->starting || l->for_record ? 0 : cost_of(l, call);
    node_id made = mcsa_node_opaque(l->to, OP_CALL, which, a, b);
    if (call.kind >= CALL_WRITE)
        l->outputs[next_place(l, &l->output_count, MCSA_SYSTEM_ROOM + MOST_CALLS)] = made;
    return made;
}

static node_id simple_call(lowering *l, table_call_kind kind, node_id a, node_id b)
{
    return add_call(l, (table_call){.kind = kind}, a, b);
}

static const table_call *call_at(const lowering *l, node_id lowered, table_call_kind kind)
{
    formula_node node = l->to->nodes[lowered];
    return node.op == OP_CALL && l->plan->calls[node.which].kind == kind
               ? &l->plan->calls[node.which]
               : NULL;
}

/* The parts of what mcsa_node_if made. The condition is ZERO if the node is anything else. */
typedef struct {
    node_id condition, then, otherwise;
} choice;

static choice choice_at(const formula_node *nodes, node_id id)
{
    formula_node when = nodes[nodes[id].a], unless = nodes[nodes[id].b];
    bool chooses = nodes[id].op == OP_ADD && when.op == OP_WHEN && unless.op == OP_UNLESS &&
                   when.a == unless.a;
    return chooses ? (choice){when.a, when.b, unless.b} : (choice){ZERO};
}

static size_t add_store(lowering *l, table_store store)
{
    size_t which = next_place(l, &l->plan->store_count, MOST_CALLS);
    l->plan->stores[which] = store;
    size_t cells = store.fixed ? 0 : (size_t)entries_of(l, which);
    for (size_t level = cells; store.summary && level > 1; cells += level)
        level = (level + MCSA_TREE_WIDTH - 1) / MCSA_TREE_WIDTH;
    l->plan->stores[which].stride = cells;
    l->plan->path_cells += cells;
    return which;
}

/* One entry */

static node_id lower_entry(lowering *l, node_id table, node_id place);

static node_id rebuilt(formula_graph *graph, formula_node node, node_id a, node_id b)
{
    return node.op == OP_FUNCTION ? mcsa_node_function(graph, (mcsa_function)node.which, a)
                                  : mcsa_node(graph, node.op, a, b);
}

static node_id lower_at(lowering *l, node_id id, node_id place, node_id *known)
{
    formula_node node = l->from[id];
    if (!(node.depends & ON_INDEX))
        return lower(l, id);
    if (!known[id] && node.op == OP_TABLE) {
        known[id] = 1 + lower_entry(l, node.a, place);
    } else if (!known[id]) {
        node_id a = lower_at(l, node.a, place, known);
        known[id] = 1 + rebuilt(l->to, node, a, lower_at(l, node.b, place, known));
    }
    return known[id] - 1;
}

/* A choice between pairs is always between those of one state: see known_pair. */
static node_id state_of_pair(lowering *l, node_id pair)
{
    choice between = choice_at(l->to->nodes, pair);
    if (between.condition)
        return state_of_pair(l, between.then);
    if (call_at(l, pair, CALL_PAIR_PLACE) || call_at(l, pair, CALL_ACTION) ||
        call_at(l, pair, CALL_ANY_ACTION) || call_at(l, pair, CALL_REDUCE_ROW))
        return l->to->nodes[pair].a;
    return simple_call(l, CALL_STATE_OF_PAIR, pair, ZERO);
}

static node_id lower_entry(lowering *l, node_id table, node_id place)
{
    MCSA_SCRATCH(scratch);
    formula_node node = l->from[table], write = l->from[node.b];
    if (has_formula(l, table)) {
        node_id *known = MCSA_NEW(&scratch, node_id, table);
        l->arena->failed |= !known;
        return known ? lower_at(l, node.a, place, known) : ZERO;
    }
    if (is(l, table, TABLE_WRITTEN)) {
        node_id written = lower(l, write.a), value = lower(l, write.b);
        if (written == place)
            return value;
        node_id same = mcsa_node(l->to, OP_EQUAL, written, place);
        return mcsa_node_if(l->to, same, value, lower_entry(l, node.a, place));
    }
    node_id row = is(l, table, TABLE_GREEDY) ? state_of_pair(l, place) : EVERY_ROW;
    table_call read = {CALL_READ, .store = stored(l, table, row)};
    return add_call(l, read, place, row == EVERY_ROW ? ZERO : row);
}

/* A row, or every entry */

typedef struct {
    table_call call;
    node_id row, *known;
} filling;

static node_id column_for(lowering *l, filling *f, table_operand operand)
{
    size_t column = next_place(l, &f->call.operand_count, MOST_OPERANDS);
    f->call.operands[column] = operand;
    l->plan->most_operands = mcsa_max(l->plan->most_operands, f->call.operand_count);
    return mcsa_node_name(l->formulas, OP_COLUMN, column);
}

static node_id formula_of_table(lowering *l, filling *f, node_id table);

/* What is the same for every entry is worked out once for each path, and kept in a slot. */
static node_id formula_of_node(lowering *l, filling *f, node_id id)
{
    formula_node node = l->from[id];
    if (!node.depends)
        return mcsa_node_constant(l->formulas, node.value);
    if (f->known[id])
        return f->known[id] - 1;
    node_id made;
    if (!(node.depends & ON_INDEX)) {
        table_call keep = {CALL_KEEP, .slot = l->plan->slot_count++};
        add_call(l, keep, lower(l, id), ZERO);
        made = column_for(l, f, (table_operand){A_SLOT, keep.slot});
    } else if (node.op == OP_TABLE) {
        made = formula_of_table(l, f, node.a);
    } else {
        node_id a = formula_of_node(l, f, node.a);
        made = rebuilt(l->formulas, node, a, formula_of_node(l, f, node.b));
    }
    f->known[id] = made + 1;
    return made;
}

static node_id formula_of_table(lowering *l, filling *f, node_id table)
{
    formula_node node = l->from[table], write = l->from[node.b];
    if (has_formula(l, table))
        return formula_of_node(l, f, node.a);
    if (!is(l, table, TABLE_WRITTEN))
        return column_for(l, f, (table_operand){A_STORE, stored(l, table, f->row)});
    node_id index = column_for(l, f, (table_operand){THE_INDEX, 0});
    node_id same = mcsa_node(l->formulas, OP_EQUAL, index, formula_of_node(l, f, write.a));
    node_id value = formula_of_node(l, f, write.b);
    return mcsa_node_if(l->formulas, same, value, formula_of_table(l, f, node.a));
}

static void fill(lowering *l, size_t store, node_id table, node_id row)
{
    MCSA_SCRATCH(scratch);
    filling f = {{CALL_FILL, store, .operands = MCSA_NEW(l->arena, table_operand, MOST_OPERANDS)},
                 row,
                 MCSA_NEW(&scratch, node_id, table + 1)};
    node_id *output = MCSA_NEW(l->arena, node_id, 1);
    l->arena->failed |= !f.known;
    if (!f.known || !f.call.operands || !output)
        return;
    *output = formula_of_table(l, &f, table);
    l->to->full |= mcsa_compile(l->arena, l->formulas, 1, output, &f.call.formula).code != MCSA_OK;
    add_call(l, f.call, row == EVERY_ROW ? ZERO : row, ZERO);
}

static void work_out(lowering *l, size_t store, node_id table, node_id row)
{
    formula_node node = l->from[table];
    if (is(l, table, TABLE_GREEDY)) {
        table_call greedy = {row == EVERY_ROW ? CALL_GREEDY : CALL_GREEDY_ROW, store,
                             .source = stored(l, node.a, row)};
        add_call(l, greedy, row == EVERY_ROW ? ZERO : row, lower(l, node.b));
    } else if (is(l, table, TABLE_RETURNS)) {
        formula_node rest = l->from[node.b], sizes = l->from[rest.b];
        table_call returns = {CALL_RETURNS, store, stored(l, node.a, EVERY_ROW),
                              .episodes = (uint64_t)l->from[sizes.a].value,
                              .horizon = (uint64_t)l->from[sizes.b].value};
        add_call(l, returns, lower(l, rest.a), ZERO);
    } else {
        fill(l, store, table, row);
    }
}

/* A store that has that row of the table, from now until the writes. */
static size_t stored(lowering *l, node_id table, node_id row)
{
    formula_node node = l->from[table];
    if (node.op == OP_UNKNOWN)
        return l->plan->store_of_state[node.which];
    bool fixed = is(l, table, TABLE_FIXED);
    row = fixed || is(l, table, TABLE_RETURNS) ? EVERY_ROW : row;
    for (const filled_store *old = l->filled; old < l->filled + l->filled_count; old++)
        if (old->table == table && (old->row == row || old->row == EVERY_ROW))
            return old->store;
    table_store store = {mcsa_layout_of(l->system, table), .row_only = row != EVERY_ROW};
    store.fixed = fixed ? l->plan->model->fixed[(size_t)l->from[node.a].value].values : NULL;
    size_t which = add_store(l, store);
    if (!fixed)
        work_out(l, which, table, row);
    l->filled[next_place(l, &l->filled_count, MOST_CALLS)] = (filled_store){table, row, which};
    return which;
}

/* What is left of a table once its writes are taken off. */
static node_id before_writes(const lowering *l, node_id table)
{
    return is(l, table, TABLE_WRITTEN) ? before_writes(l, l->from[table].a) : table;
}

/* Whether an entry changes only where a state is written. It marks the nodes that it meets. */
static bool changes_by_writes(const lowering *l, node_id id, bool *met)
{
    formula_node node = l->from[id];
    if (met[id] || !node.depends || is(l, id, TABLE_FIXED))
        return true;
    met[id] = true;
    if (node.op == OP_UNKNOWN)
        return l->system->states[node.which].layout && before_writes(l, l->next[node.which]) == id;
    if (node.op == OP_TABLE)
        return (has_formula(l, id) || node.depends & ON_INDEX) && changes_by_writes(l, node.a, met);
    return node.depends & ON_INDEX && changes_by_writes(l, node.a, met) &&
           changes_by_writes(l, node.b, met);
}

static node_id lower_reduction(lowering *l, formula_node node)
{
    MCSA_SCRATCH(scratch);
    bool *met = MCSA_NEW(&scratch, bool, l->system->graph->count);
    table_call reduce = {CALL_REDUCE, .reduction = node.which};
    if (met && !l->starting && changes_by_writes(l, node.a, met)) {
        reduce.store =
            add_store(l, (table_store){mcsa_layout_of(l->system, node.a), .summary = node.which});
        l->summaries[next_place(l, &l->summary_count, MOST_CALLS)] =
            (summary){node.a, reduce.store};
    } else {
        reduce.store = stored(l, node.a, EVERY_ROW);
    }
    return add_call(l, reduce, ZERO, ZERO);
}

/* The pair of that state from which an action's number was made, or else ZERO. */
static node_id pair_behind(const lowering *l, node_id state, node_id action)
{
    node_id pair = l->to->nodes[action].a;
    return call_at(l, action, CALL_ACTION_NUMBER) && l->to->nodes[pair].a == state ? pair : ZERO;
}

/* A chain of choices between such numbers becomes one between their pairs. */
static node_id known_pair(lowering *l, node_id state, node_id action)
{
    choice between = choice_at(l->to->nodes, action);
    if (!between.condition)
        return pair_behind(l, state, action);
    node_id then = pair_behind(l, state, between.then);
    node_id otherwise = then ? known_pair(l, state, between.otherwise) : ZERO;
    return otherwise ? mcsa_node_if(l->to, between.condition, then, otherwise) : ZERO;
}

/* A number that was just made from a place need not be looked up again. */
static node_id lower_place(lowering *l, formula_node node)
{
    node_id a = lower(l, node.a), b = lower(l, node.b);
    if (node.which == TABLE_STATE_PLACE)
        return call_at(l, a, CALL_STATE_NUMBER) ? l->to->nodes[a].a
                                                : simple_call(l, CALL_STATE_PLACE, a, ZERO);
    node_id pair = known_pair(l, a, b);
    return pair ? pair : simple_call(l, CALL_PAIR_PLACE, a, b);
}

static bool is_uniform(const lowering *l, size_t policy)
{
    const mcsa_shape *shape = &l->plan->model->mdp.shape;
    const double *probability = l->plan->stores[policy].fixed;
    for (size_t s = 0; probability && s < shape->states; s++)
        for (size_t pair = shape->first_pair[s] + 1; pair < shape->first_pair[s + 1]; pair++)
            if (probability[pair] != probability[pair - 1])
                return false;
    return probability != NULL;
}

/* A power of a table's entry is usually that of a count. */
static node_id lower_power(lowering *l, node_id base, node_id exponent)
{
    double *powers = l->compiles ? MCSA_NEW(l->arena, double, MCSA_POWERS_KEPT) : NULL;
    for (int first = 0; powers && first < MCSA_POWERS_KEPT; first += MCSA_BLOCK) {
        double counts[MCSA_BLOCK], exponents[MCSA_BLOCK];
        for (int i = 0; i < MCSA_BLOCK; i++) {
            counts[i] = first + i;
            exponents[i] = l->to->nodes[exponent].value;
        }
        mcsa_pow_all(MCSA_BLOCK, counts, exponents, powers + first);
    }
    return add_call(l, (table_call){CALL_POWER, .powers = powers}, base, exponent);
}

static node_id lower_table_node(lowering *l, formula_node node)
{
    formula_node b = l->from[node.b];
    table_call call = {.reduction = node.which};
    node_id row;
    switch (node.which) {
    case TABLE_STATE_PLACE:
    case TABLE_PAIR_PLACE:
        return lower_place(l, node);
    case TABLE_ENTRY:
        return lower_entry(l, node.a, lower(l, node.b));
    case TABLE_MAX:
    case TABLE_MIN:
    case TABLE_SUM:
        return lower_reduction(l, node);
    case TABLE_START:
        return simple_call(l, CALL_START, lower(l, node.a), ZERO);
    case TABLE_ACTION:
        row = lower(l, b.a);
        call = (table_call){CALL_ACTION, .store = stored(l, node.a, row)};
        call.kind = is_uniform(l, call.store) ? CALL_ANY_ACTION : CALL_ACTION;
        return simple_call(l, CALL_ACTION_NUMBER, add_call(l, call, row, lower(l, b.b)), ZERO);
    case TABLE_MOVE:
        row = lower(l, node.a);
        call = (table_call){CALL_MOVE, .slot = l->plan->slot_count++};
        return add_call(l, call, row, lower(l, node.b));
    case TABLE_REWARD:
        row = lower(l, node.a);
        call = (table_call){CALL_RECALL, .slot = l->plan->calls[l->to->nodes[row].which].slot};
        return add_call(l, call, row, ZERO);
    case TABLE_ARRIVAL:
        return simple_call(l, CALL_STATE_NUMBER, lower(l, node.a), ZERO);
    case TABLE_ENDS:
        return simple_call(l, CALL_ENDS, lower(l, node.a), ZERO);
    default:
        row = lower(l, node.b);
        call.kind = CALL_REDUCE_ROW;
        call.store = stored(l, node.a, row);
        row = add_call(l, call, row, ZERO);
        return node.which == TABLE_ROW_ARGMAX ? simple_call(l, CALL_ACTION_NUMBER, row, ZERO) : row;
    }
}

static node_id lower(lowering *l, node_id id)
{
    formula_node node = l->from[id];
    if (!node.depends)
        return mcsa_node_constant(l->to, node.value);
    if (node.op < OP_ADD)
        return mcsa_node_name(l->to, node.op, node.which);
    if (!l->lowered[id] && node.op == OP_TABLE) {
        l->lowered[id] = 1 + lower_table_node(l, node);
    } else if (!l->lowered[id]) {
        node_id a = lower(l, node.a), b = lower(l, node.b);
        bool looked_up =
            node.op == OP_POWER && l->from[node.a].depends & ON_TABLES && !l->from[node.b].depends;
        l->lowered[id] = 1 + (looked_up ? lower_power(l, a, b) : rebuilt(l->to, node, a, b));
    }
    return l->lowered[id] - 1;
}

/* The end of a step */

static void lower_writes(lowering *l, node_id table)
{
    for (; is(l, table, TABLE_WRITTEN); table = l->from[table].a) {
        lower(l, l->from[l->from[table].b].a);
        lower(l, l->from[l->from[table].b].b);
    }
}

static bool is_entry(const lowering *l, node_id id, node_id table, node_id place)
{
    return is(l, id, TABLE_ENTRY) && l->from[id].a == table && l->from[id].b == place;
}

/* With if(c, value, the old entry), the write is wanted only when c is true. If c depends on k
 * alone, the other steps then skip it, and all that serves only to make the value. */
static void write_entries(lowering *l, size_t store, node_id table)
{
    if (!is(l, table, TABLE_WRITTEN))
        return;
    node_id before = l->from[table].a;
    formula_node write = l->from[l->from[table].b];
    write_entries(l, store, before);
    choice value = choice_at(l->from, write.b);
    bool is_scheduled =
        l->from[value.condition].depends == ON_K && is_entry(l, value.otherwise, before, write.a);
    node_id made = add_call(l, (table_call){CALL_WRITE, .store = store}, lower(l, write.a),
                            lower(l, is_scheduled ? value.then : write.b));
    if (is_scheduled)
        l->outputs[l->output_count - 1] =
            mcsa_node(l->to, OP_WHEN, lower(l, value.condition), made);
}

static void mend_summary(lowering *l, summary kept)
{
    MCSA_SCRATCH(scratch);
    bool *met = MCSA_NEW(&scratch, bool, l->system->graph->count);
    l->arena->failed |= !met;
    if (!met || !changes_by_writes(l, kept.table, met))
        return;
    for (node_id id = 0; id <= kept.table; id++) {
        node_id table = met[id] && l->from[id].op == OP_UNKNOWN ? l->next[l->from[id].which] : ZERO;
        for (; is(l, table, TABLE_WRITTEN); table = l->from[table].a) {
            node_id place = lower(l, l->from[l->from[table].b].a);
            add_call(l, (table_call){CALL_WRITE, .store = kept.store}, place,
                     lower_entry(l, kept.table, place));
        }
    }
}

/* Gives the store that a state is to be copied from, which is its own if there is none. Another
 * state's would not do, since that may be changed first. */
static size_t prepare_table(lowering *l, size_t state, node_id table)
{
    size_t own = l->plan->store_of_state[state];
    node_id base = before_writes(l, table);
    lower_writes(l, table);
    if (l->starting && has_formula(l, base)) {
        fill(l, own, base, EVERY_ROW);
        return own;
    }
    if (l->from[base].op != OP_UNKNOWN || l->from[base].which == state)
        return stored(l, base, EVERY_ROW);
    size_t copy = add_store(l, (table_store){.layout = l->system->states[state].layout});
    fill(l, copy, base, EVERY_ROW);
    return copy;
}

static void lower_states(lowering *l, const node_id *nodes)
{
    const mcsa_state *states = l->system->states;
    size_t count = l->system->state_count, sources[MCSA_SYSTEM_ROOM] = {0};
    for (int records = 0; records <= 1; records++)
        for (size_t i = 0; i < count; i++) {
            l->for_record = records;
            if (states[i].is_record != records || (records && l->starting))
                continue;
            if (states[i].layout)
                sources[i] = prepare_table(l, i, nodes[i]);
            else
                l->outputs[i] = lower(l, nodes[i]);
        }
    for (size_t i = 0; i < count; i++) {
        size_t own = l->plan->store_of_state[i];
        l->for_record = states[i].is_record;
        if (!states[i].layout || (l->for_record && l->starting))
            continue;
        if (sources[i] != own)
            add_call(l, (table_call){CALL_COPY, own, .source = sources[i]}, ZERO, ZERO);
        write_entries(l, own, nodes[i]);
    }
    l->for_record = false;
    for (const summary *kept = l->summaries; kept < l->summaries + l->summary_count; kept++)
        if (l->starting)
            fill(l, kept->store, kept->table, EVERY_ROW);
        else
            mend_summary(l, *kept);
}

static mcsa_status lower_formula(lowering *l, const node_id *nodes, mcsa_formula **formula)
{
    l->lowered = MCSA_NEW(l->arena, node_id, l->system->graph->count);
    l->outputs = MCSA_NEW(l->arena, node_id, MCSA_SYSTEM_ROOM + MOST_CALLS);
    if (!l->lowered || !l->outputs)
        return mcsa_no_memory();
    l->output_count = l->system->state_count;
    l->filled_count = 0;
    lower_states(l, nodes);
    MCSA_TRY(mcsa_arena_status(l->arena));
    l->to->full |= l->system->graph->full;
    return formula ? mcsa_compile_update(l->arena, l->to, l->output_count, l->outputs, formula)
                   : mcsa_ok();
}

mcsa_status mcsa_lower_tables(mcsa_arena *arena, const mcsa_system *system, const node_id *nodes,
                              mcsa_table_plan *plan, mcsa_formula **start, mcsa_formula **update)
{
    *plan = (mcsa_table_plan){system->model, .stores = MCSA_NEW(arena, table_store, MOST_CALLS),
                              .calls = MCSA_NEW(arena, table_call, MOST_CALLS)};
    lowering l = {arena,
                  system,
                  system->graph->nodes,
                  nodes + system->state_count,
                  plan,
                  mcsa_graph_open(arena),
                  mcsa_graph_open(arena),
                  .compiles = update != NULL,
                  .filled = MCSA_NEW(arena, filled_store, MOST_CALLS),
                  .summaries = MCSA_NEW(arena, summary, MOST_CALLS)};
    if (!plan->stores || !plan->calls || !l.to || !l.formulas || !l.filled || !l.summaries)
        return mcsa_no_memory();
    l.to->label = l.formulas->label = system->graph->label;
    l.to->uses.k = true;
    for (size_t i = 0; i < system->state_count; i++)
        if (system->states[i].layout)
            plan->store_of_state[i] =
                add_store(&l, (table_store){.layout = system->states[i].layout});
    MCSA_TRY(lower_formula(&l, l.next, update));
    l.starting = true;
    return lower_formula(&l, nodes, start);
}
