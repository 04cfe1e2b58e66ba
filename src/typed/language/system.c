#include "typed/language/table.h"

mcsa_status mcsa_system_open(mcsa_arena *arena, mcsa_system **system)
{
    formula_graph *graph = mcsa_graph_open(arena);
    *system = MCSA_NEW(arena, mcsa_system, 1);
    if (!graph || !*system)
        return mcsa_no_memory();
    graph->label = "the recursion";
    graph->uses.k = true;
    (*system)->graph = graph;
    return mcsa_ok();
}

/* Past the end, the last place is used again. The graph is marked, so nothing can be compiled. */
static size_t next_place(mcsa_system *system, size_t *count)
{
    system->graph->full |= *count == MCSA_SYSTEM_ROOM;
    *count = mcsa_min(*count + 1, MCSA_SYSTEM_ROOM);
    return *count - 1;
}

size_t mcsa_add_state(mcsa_system *system, node_id start)
{
    size_t state = next_place(system, &system->state_count);
    system->states[state] = (mcsa_state){.start = start, .next = mcsa_state_node(system, state)};
    return state;
}

node_id mcsa_add_draw(mcsa_system *system, mcsa_noise draw)
{
    size_t place = next_place(system, &system->draw_count);
    system->draws[place] = draw;
    return mcsa_node_name(system->graph, OP_COLUMN, place);
}

size_t mcsa_add_record(mcsa_system *system, node_id value)
{
    size_t state = mcsa_add_state(system, ZERO);
    system->states[state].next = value;
    return state;
}

size_t mcsa_add_any_record(mcsa_system *system, formula_value value)
{
    if (!mcsa_is_table(value))
        return mcsa_add_record(system, value.node);
    size_t state = mcsa_add_record(system, mcsa_table_of(system->graph, value));
    system->states[state].layout = value.layout;
    system->states[state].is_record = true;
    return state;
}

static void mark_needed(const mcsa_system *system, node_id id, bool *needed)
{
    formula_node node = system->graph->nodes[id];
    if (needed[id])
        return;
    needed[id] = true;
    if (node.op == OP_UNKNOWN) {
        node.a = system->states[node.which].start;
        node.b = system->states[node.which].next;
    } else if (node.op == OP_COLUMN) {
        node.a = system->draws[node.which].chance;
    }
    mark_needed(system, node.a, needed);
    mark_needed(system, node.b, needed);
}

mcsa_status mcsa_system_append(mcsa_system *system, const mcsa_system *from, size_t count,
                               node_id *nodes)
{
    MCSA_SCRATCH(scratch);
    formula_copier copier = mcsa_copier_open(&scratch, from->graph, system->graph);
    bool *needed = MCSA_NEW(&scratch, bool, from->graph->count);
    if (!copier.copies || !needed)
        return mcsa_no_memory();
    for (size_t i = 0; i < count; i++)
        mark_needed(from, nodes[i], needed);
    size_t first_state = system->state_count, first_draw = system->draw_count;
    for (node_id id = 0; id < from->graph->count; id++) {
        formula_node node = from->graph->nodes[id];
        if (needed[id] && node.op == OP_COLUMN)
            mcsa_copy_as(&copier, id, mcsa_add_draw(system, from->draws[node.which]));
        if (needed[id] && node.op == OP_UNKNOWN) {
            size_t state = mcsa_add_state(system, ZERO);
            system->states[state] = from->states[node.which];
            mcsa_copy_as(&copier, id, mcsa_state_node(system, state));
        }
    }
    for (size_t j = first_draw; j < system->draw_count; j++) {
        system->draws[j].chance = mcsa_copy(&copier, system->draws[j].chance);
        system->draws[j].degrees = mcsa_copy(&copier, system->draws[j].degrees);
    }
    for (size_t i = first_state; i < system->state_count; i++) {
        system->states[i].start = mcsa_copy(&copier, system->states[i].start);
        system->states[i].next = mcsa_copy(&copier, system->states[i].next);
    }
    for (size_t i = 0; i < count; i++)
        nodes[i] = mcsa_copy(&copier, nodes[i]);
    system->graph->full |= from->graph->full;
    system->model = from->model;
    return mcsa_ok();
}

mcsa_status mcsa_system_extract(mcsa_arena *arena, const mcsa_system *from, size_t count,
                                node_id *nodes, mcsa_system **part)
{
    MCSA_TRY(mcsa_system_open(arena, part));
    (*part)->graph->exact = from->graph->exact;
    (*part)->graph->solver_error = from->graph->solver_error;
    return mcsa_system_append(*part, from, count, nodes);
}

mcsa_status mcsa_system_for_variance(mcsa_arena *arena, const mcsa_system *from, node_id *f,
                                     mcsa_system **pair)
{
    node_id first = *f, second = *f;
    MCSA_TRY(mcsa_system_extract(arena, from, 1, &first, pair));
    MCSA_TRY(mcsa_system_append(*pair, from, 1, &second));
    *f = mcsa_node_covariance((*pair)->graph, first, second, first, second);
    return mcsa_ok();
}

node_id mcsa_node_covariance(formula_graph *graph, node_id x, node_id other_x, node_id y,
                             node_id other_y)
{
    node_id across = mcsa_node_difference(graph, x, other_x);
    node_id along = mcsa_node_difference(graph, y, other_y);
    return mcsa_node_scaled(graph, 0.5, mcsa_node(graph, OP_MULTIPLY, across, along));
}

size_t mcsa_draw_values(mcsa_noise draw)
{
    if (draw.is_event || draw.law.family == MCSA_SIGN)
        return 2;
    return draw.law.family == MCSA_INDEX ? (size_t)draw.law.shape : 0;
}

bool mcsa_system_is_discrete(const mcsa_system *system)
{
    for (size_t j = 0; j < system->draw_count; j++)
        if (!mcsa_draw_values(system->draws[j]))
            return false;
    return true;
}
