#include "typed/language/table.h"

size_t mcsa_place_numbered(const mcsa_numbering *numbering, double number)
{
    size_t low = 0, high = numbering->labels.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(numbering->numbers[middle] <= number ? &low : &high) = middle;
    }
    return numbering->numbers[low] == number ? low : SIZE_MAX;
}

size_t mcsa_pair_of(const mcsa_typed_model *model, size_t state, double action)
{
    const size_t *first = model->mdp.shape.first_pair;
    for (size_t pair = first[state]; pair < first[state + 1]; pair++)
        if (model->actions.numbers[model->mdp.action[pair]] == action)
            return pair;
    return SIZE_MAX;
}

const char *mcsa_describe_place(mcsa_arena *arena, const mcsa_typed_model *model,
                                formula_layout layout, size_t place)
{
    const mcsa_mdp *mdp = &model->mdp;
    if (layout == MCSA_PER_STATE)
        return mcsa_format(arena, "(\"%.60s\")", mdp->state_names[place]);
    return mcsa_format(arena, "(\"%.60s\", \"%.60s\")",
                       mdp->state_names[mcsa_state_of_pair(&mdp->shape, place)],
                       mdp->action_names[mdp->action[place]]);
}

static mcsa_fixed_table fixed_table(const mcsa_system *system, node_id table)
{
    const formula_node *nodes = system->graph->nodes;
    return system->model->fixed[(size_t)nodes[nodes[table].a].value];
}

formula_layout mcsa_layout_of(const mcsa_system *system, node_id table)
{
    formula_node node = system->graph->nodes[table];
    if (node.op == OP_UNKNOWN)
        return system->states[node.which].layout;
    if (node.which == TABLE_FIXED)
        return fixed_table(system, table).layout;
    if (node.which == TABLE_WRITTEN)
        return mcsa_layout_of(system, node.a);
    return node.which == TABLE_OF_STATES ? MCSA_PER_STATE : MCSA_PER_PAIR;
}

formula_value mcsa_formula_of(const mcsa_system *system, node_id table)
{
    formula_graph *graph = system->graph;
    if (graph->nodes[table].op != OP_UNKNOWN && graph->nodes[table].op != OP_TABLE)
        return mcsa_scalar(ZERO); /* a line has failed */
    formula_value formula = {mcsa_layout_of(system, table), .node = graph->nodes[table].a};
    if (!mcsa_is_table_node(graph, table, TABLE_OF_STATES) &&
        !mcsa_is_table_node(graph, table, TABLE_OF_PAIRS))
        formula.node = mcsa_table_node(graph, TABLE_ENTRY, table,
                                       mcsa_table_node(graph, TABLE_INDEX, ZERO, ZERO));
    return formula;
}

node_id mcsa_table_of(formula_graph *graph, formula_value formula)
{
    formula_node node = graph->nodes[formula.node];
    if (mcsa_is_table_node(graph, formula.node, TABLE_ENTRY) && node.depends & ON_INDEX)
        return node.a;
    return mcsa_table_node(graph,
                           formula.layout == MCSA_PER_STATE ? TABLE_OF_STATES : TABLE_OF_PAIRS,
                           formula.node, ZERO);
}

static node_id entry_at(mcsa_arena *arena, const mcsa_system *system, node_id table, node_id place)
{
    formula_graph *graph = system->graph;
    if (mcsa_is_table_node(graph, table, TABLE_OF_STATES) ||
        mcsa_is_table_node(graph, table, TABLE_OF_PAIRS))
        return mcsa_formula_at_place(arena, system, graph->nodes[table].a, place);
    if (mcsa_is_table_node(graph, table, TABLE_FIXED) && !graph->nodes[place].depends)
        return mcsa_node_constant(
            graph, fixed_table(system, table).values[(size_t)graph->nodes[place].value]);
    return mcsa_table_node(graph, TABLE_ENTRY, table, place);
}

static node_id substitute(mcsa_arena *arena, const mcsa_system *system,
                          const formula_copier *copier, node_id id, node_id place)
{
    formula_node node = system->graph->nodes[id];
    if (copier->copies[id])
        return mcsa_copy(copier, id);
    if (!(node.depends & ON_INDEX)) {
        mcsa_copy_as(copier, id, id);
    } else if (node.op == OP_TABLE) {
        mcsa_copy_as(copier, id, entry_at(arena, system, node.a, place));
    } else {
        substitute(arena, system, copier, node.a, place);
        substitute(arena, system, copier, node.b, place);
    }
    return mcsa_copy(copier, id);
}

node_id mcsa_formula_at_place(mcsa_arena *arena, const mcsa_system *system, node_id formula,
                              node_id place)
{
    MCSA_SCRATCH(scratch);
    formula_copier copier = mcsa_copier_open(&scratch, system->graph, system->graph);
    arena->failed |= !copier.copies;
    return copier.copies ? substitute(arena, system, &copier, formula, place) : ZERO;
}

/* Marks the nodes of a formula's arithmetic, down to what it reads from tables. */
static bool *mark_arithmetic(mcsa_arena *arena, const formula_graph *graph, node_id formula)
{
    bool *needed = MCSA_NEW(arena, bool, formula + 1);
    if (!needed)
        return NULL;
    needed[formula] = true;
    for (node_id id = formula + 1; id-- > 0;) {
        formula_node node = graph->nodes[id];
        if (needed[id] && node.depends && node.op != OP_TABLE)
            needed[node.a] = needed[node.b] = true;
    }
    return needed;
}

bool mcsa_is_fixed(mcsa_arena *arena, const formula_graph *graph, node_id formula)
{
    MCSA_SCRATCH(scratch);
    const bool *needed = mark_arithmetic(&scratch, graph, formula);
    bool fixed = needed && !(graph->nodes[formula].depends & ~(unsigned)(ON_TABLES | ON_INDEX));
    arena->failed |= !needed;
    for (node_id id = 0; fixed && id <= formula; id++) {
        formula_node node = graph->nodes[id];
        if (needed[id] && node.op == OP_TABLE)
            fixed = node.depends & ON_INDEX && mcsa_is_table_node(graph, node.a, TABLE_FIXED);
    }
    return fixed;
}

bool mcsa_rests_on_rounding(const formula_graph *graph, formula_op op, double a, double b)
{
    if (op == OP_FLOOR || op == OP_SIGN)
        b = op == OP_FLOOR ? round(a) : 0;
    else if (op < OP_LESS || op > OP_EQUAL)
        return false;
    return mcsa_may_tie(graph, a, b);
}

double *mcsa_fixed_values(mcsa_arena *arena, const mcsa_system *system, formula_value formula)
{
    MCSA_SCRATCH(scratch);
    const formula_node *nodes = system->graph->nodes;
    size_t size = mcsa_table_size(system->model, formula.layout), count = 0;
    double *entries = MCSA_NEW(arena, double, size);
    double *values = MCSA_NEW(&scratch, double, formula.node + 1);
    const bool *needed = mark_arithmetic(&scratch, system->graph, formula.node);
    node_id *varying = MCSA_NEW(&scratch, node_id, formula.node + 1);
    arena->failed |= scratch.failed;
    if (!entries || !values || !needed || !varying)
        return NULL;
    for (node_id id = formula.node + 1; id-- > 0;) {
        values[id] = needed[id] ? mcsa_rely_on(system->graph, id) : 0;
        if (needed[id] && nodes[id].depends)
            varying[count++] = id;
    }
    for (size_t place = 0; place < size; place++) {
        for (size_t i = count; i-- > 0;) {
            formula_node node = nodes[varying[i]];
            double a = values[node.a], b = values[node.b];
            system->graph->has_folded_near_tie |=
                mcsa_rests_on_rounding(system->graph, node.op, a, b);
            values[varying[i]] = node.op == OP_TABLE ? fixed_table(system, node.a).values[place]
                                                     : mcsa_operate(node.op, node.which, a, b);
        }
        entries[place] = values[formula.node];
    }
    return entries;
}
