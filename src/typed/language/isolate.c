/* From a statement as it was read to one that a judge can take: about one number, in a system of
 * its own. */
#include "typed/language/scope.h"

const char *mcsa_describe_entry(mcsa_arena *arena, const mcsa_system *system, formula_value shape,
                                size_t i)
{
    if (mcsa_is_table(shape))
        return mcsa_describe_place(arena, system->model, shape.layout, i);
    if (shape.layout == MCSA_VECTOR)
        return mcsa_format(arena, "(%zu)", i + 1);
    return mcsa_format(arena, "(%zu, %zu)", i / shape.columns + 1, i % shape.columns + 1);
}

mcsa_statement mcsa_entry_of(mcsa_arena *arena, const mcsa_system *system,
                             const mcsa_statement *statement, size_t i)
{
    if (!mcsa_is_table(statement->shape))
        return statement->entries[i];
    mcsa_statement entry = *statement->entries;
    node_id *nodes[] = MCSA_NODES_OF(&entry), place = mcsa_node_constant(system->graph, (double)i);
    for (size_t n = 0; n < MCSA_STATEMENT_NODES; n++)
        *nodes[n] = mcsa_formula_at_place(arena, system, *nodes[n], place);
    return entry;
}

static node_id extreme_of(formula_parser *parser, formula_value shape, size_t which,
                          node_id formula)
{
    if (!(parser->graph->nodes[formula].depends & ON_INDEX))
        return formula;
    shape.node = formula;
    return mcsa_reduce_table(parser, parser->text, which, shape);
}

/* That a condition holds for every entry of a table. It stays a comparison of sides that have the
 * entries' size, since rounding is allowed for in proportion to that. */
static node_id for_every_entry(formula_parser *parser, formula_value shape, node_id condition)
{
    formula_graph *graph = parser->graph;
    formula_node node = graph->nodes[condition];
    if (node.op == OP_MIN)
        return mcsa_node(graph, OP_MIN, for_every_entry(parser, shape, node.a),
                         for_every_entry(parser, shape, node.b));
    if (node.op < OP_LESS || node.op > OP_EQUAL)
        return mcsa_node(graph, OP_LESS, ZERO, extreme_of(parser, shape, TABLE_MIN, condition));
    if (node.op != OP_EQUAL &&
        !(graph->nodes[node.a].depends & graph->nodes[node.b].depends & ON_INDEX))
        return mcsa_node(graph, node.op, extreme_of(parser, shape, TABLE_MAX, node.a),
                         extreme_of(parser, shape, TABLE_MIN, node.b));
    node_id gap = mcsa_node_difference(graph, node.a, node.b);
    node_id size = extreme_of(parser, shape, TABLE_MAX, mcsa_node(graph, OP_ABS, node.b, ZERO));
    gap = extreme_of(parser, shape, TABLE_MAX,
                     node.op == OP_EQUAL ? mcsa_node(graph, OP_ABS, gap, ZERO) : gap);
    return mcsa_node(graph, node.op == OP_LESS ? OP_LESS : OP_AT_MOST,
                     mcsa_node(graph, OP_ADD, size, gap), size);
}

static node_id distance(formula_graph *graph, const mcsa_statement *entry)
{
    return mcsa_node(graph, OP_ABS, mcsa_node_difference(graph, entry->subject, entry->claimed),
                     ZERO);
}

/* There are finitely many entries. So all converge if the largest distance does, in each mode, and
 * all hold always, or eventually, if their conjunction does. */
void mcsa_state_as_whole(formula_parser *parser, mcsa_statement *statement)
{
    formula_graph *graph = parser->graph;
    const mcsa_statement *entries = statement->entries;
    bool limit = mcsa_is_convergence(statement) && !statement->infinity && !statement->summed;
    for (size_t i = 1; i < mcsa_node_count(statement->shape); i++)
        limit &= entries[i].tolerance == entries->tolerance;
    bool condition = statement->kind == MCSA_ALWAYS || statement->kind == MCSA_EVENTUALLY;
    node_id whole = limit ? distance(graph, entries) : entries->subject;
    if (mcsa_is_table(statement->shape) && (limit || condition))
        whole = limit ? extreme_of(parser, statement->shape, TABLE_MAX, whole)
                      : for_every_entry(parser, statement->shape, whole);
    for (size_t i = 1; (limit || condition) && i < mcsa_node_count(statement->shape); i++)
        whole = limit ? mcsa_node(graph, OP_MAX, whole, distance(graph, &entries[i]))
                      : mcsa_node(graph, OP_MIN, whole, entries[i].subject);
    node_id *nodes[] = MCSA_NODES_OF(statement);
    for (size_t n = 0; n < MCSA_STATEMENT_NODES; n++)
        *nodes[n] = ZERO;
    statement->tolerance = limit ? entries->tolerance : ZERO;
    statement->has_whole = limit || condition;
    statement->subject = statement->has_whole ? whole : mcsa_node_constant(graph, NAN);
    if (limit)
        statement->subject_text = mcsa_format(
            parser->arena, "the largest distance of %s from its limit", statement->subject_text);
}

static node_id *node_number(mcsa_statement *statements, size_t i)
{
    node_id *nodes[] = MCSA_NODES_OF(&statements[i / MCSA_STATEMENT_NODES]);
    return nodes[i % MCSA_STATEMENT_NODES];
}

mcsa_status mcsa_isolate(mcsa_arena *arena, const mcsa_system *from, mcsa_statement *statement,
                         mcsa_system **part)
{
    size_t entries = statement->entries ? mcsa_node_count(statement->shape) : 0;
    size_t count = (1 + entries) * MCSA_STATEMENT_NODES;
    node_id *nodes = MCSA_NEW(arena, node_id, count),
            copies[] = {statement->subject, statement->partner};
    mcsa_statement *all = MCSA_NEW(arena, mcsa_statement, 1 + entries);
    if (!nodes || !all)
        return mcsa_no_memory();
    for (size_t i = 0; i <= entries; i++)
        all[i] = i ? statement->entries[i - 1] : *statement;
    for (size_t i = 0; i < count; i++)
        nodes[i] = *node_number(all, i);
    MCSA_TRY(mcsa_system_extract(arena, from, count, nodes, part));
    for (size_t i = 0; i < count; i++)
        *node_number(all, i) = nodes[i];
    *statement = *all;
    statement->entries = entries ? all + 1 : NULL;
    formula_graph *graph = (*part)->graph;
    if (statement->summed && !entries) {
        size_t sum = mcsa_add_state(*part, ZERO);
        mcsa_state *state = &(*part)->states[sum];
        state->name = statement->subject_text;
        state->next = mcsa_node(graph, OP_ADD, state->next, statement->subject);
        statement->subject = mcsa_state_node(*part, sum);
    }
    if (statement->covariance && !entries) {
        MCSA_TRY(mcsa_system_append(*part, from, MCSA_COUNT(copies), copies));
        statement->subject = mcsa_node_covariance(graph, statement->subject, copies[0],
                                                  statement->partner, copies[1]);
        statement->covariance = false;
        statement->partner = ZERO;
    }
    return mcsa_ok();
}
