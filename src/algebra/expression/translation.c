/* From the nodes of an exact graph to expressions. */
#include "algebra/expression.h"

mcsa_translation mcsa_translation_open(mcsa_algebra *algebra, const formula_graph *graph)
{
    return (mcsa_translation){algebra, graph, MCSA_TAKE(algebra, mcsa_expr, graph->count)};
}

mcsa_expr mcsa_translated_truth(mcsa_translation t, node_id id)
{
    mcsa_expr x = mcsa_translated(t, id);
    if (t.graph->nodes[id].is_condition)
        return x;
    return mcsa_minus(t.algebra->one, mcsa_applied(OP_EQUAL, 0, x, t.algebra->zero));
}

static mcsa_expr translate(mcsa_translation t, formula_node node)
{
    if (node.op == OP_CONSTANT)
        return mcsa_literal(t.algebra, node.value);
    if (node.op < OP_ADD) {
        MCSA_REQUIRE(t.algebra, node.op == OP_K && node.which == 0, "a name has no meaning");
        return t.algebra->k;
    }
    bool choice = node.op == OP_WHEN || node.op == OP_UNLESS;
    mcsa_expr a = (choice ? mcsa_translated_truth : mcsa_translated)(t, node.a);
    if (choice && mcsa_is_rational(a) && mcsa_is_zero(a) == (node.op == OP_WHEN))
        return t.algebra->zero;
    mcsa_expr b = mcsa_translated(t, node.b);
    if (node.is_condition && node.op == OP_MIN) /* and */
        return mcsa_times(a, b);
    if (node.is_condition && node.op == OP_MAX) /* or */
        return mcsa_minus(mcsa_plus(a, b), mcsa_times(a, b));
    return mcsa_applied(node.op, node.which, a, b);
}

mcsa_expr mcsa_translated(mcsa_translation t, node_id id)
{
    if (!t.nodes[id])
        t.nodes[id] = translate(t, t.graph->nodes[id]);
    return t.nodes[id];
}
