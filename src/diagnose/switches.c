/* A formula can only turn sharply where an operand of a nonlinear operation passes through zero,
 * or two operands that are compared pass each other. */
#include "diagnose/expectation.h"
#include "formula/graph.h"

static node_id switch_of(formula_graph *graph, formula_node node)
{
    switch (node.op) {
    case OP_ADD:
        return ZERO;
    case OP_MULTIPLY:
        return node.a == node.b ? node.a : ZERO;
    case OP_DIVIDE:
        return node.b;
    case OP_MIN:
    case OP_MAX:
    case OP_LESS:
    case OP_AT_MOST:
    case OP_EQUAL:
        return mcsa_node_difference(graph, node.a, node.b);
    case OP_FLOOR:
        return mcsa_node_function(graph, MCSA_SIN, mcsa_node_scaled(graph, M_PI, node.a));
    case OP_FUNCTION:
        if (node.which == MCSA_TAN)
            return mcsa_node_function(graph, MCSA_COS, node.a);
        return node.which == MCSA_SIN || node.which == MCSA_COS ? ZERO : node.a;
    default:
        return node.a;
    }
}

mcsa_status mcsa_formula_switches(mcsa_arena *arena, const mcsa_formula *formula,
                                  mcsa_formula **switches)
{
    MCSA_SCRATCH(scratch);
    formula_graph *graph = formula->graph;
    const uint32_t *uses = mcsa_count_uses(&scratch, formula);
    node_id *outputs = MCSA_NEW(arena, node_id, formula->end);
    if (!uses || !outputs)
        return mcsa_no_memory();
    size_t count = 0;
    for (node_id id = 1; id < formula->end; id++) {
        formula_node node = graph->nodes[id];
        node_id found = uses[id] && node.depends & ON_COLUMNS ? switch_of(graph, node) : ZERO;
        if (found != ZERO)
            outputs[count++] = found;
    }
    *switches = NULL;
    return count ? mcsa_compile(arena, graph, count, outputs, switches) : mcsa_ok();
}
