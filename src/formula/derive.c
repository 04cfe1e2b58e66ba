/* Forward differentiation: one sweep for each unknown gives every node a tangent, from the
 * tangents of its operands. Tangents are nodes too, so zeros vanish and the sweeps share work. */
#include "formula/graph.h"

static node_id plus(formula_graph *graph, node_id a, node_id b)
{
    return a == ZERO ? b : b == ZERO ? a : mcsa_node(graph, OP_ADD, a, b);
}

/* Numbers collect in front, where they cost no pass of their own. */
static node_id times(formula_graph *graph, node_id a, node_id b)
{
    formula_node left = graph->nodes[a], right = graph->nodes[b];
    if (a != ZERO && left.op == OP_CONSTANT && right.op == OP_MULTIPLY &&
        graph->nodes[right.a].op == OP_CONSTANT)
        return mcsa_node_scaled(graph, left.value * graph->nodes[right.a].value, right.b);
    return a == ZERO || b == ZERO ? ZERO : mcsa_node(graph, OP_MULTIPLY, a, b);
}

static node_id over(formula_graph *graph, double numerator, node_id denominator)
{
    return mcsa_node(graph, OP_DIVIDE, mcsa_node_constant(graph, numerator), denominator);
}

/* f'(a), where y = f(a). */
static node_id function_slope(formula_graph *graph, mcsa_function f, node_id a, node_id y)
{
    switch (f) {
    case MCSA_EXP:
        return y;
    case MCSA_EXPM1:
        return mcsa_node_function(graph, MCSA_EXP, a);
    case MCSA_LOG:
    case MCSA_LOG2:
    case MCSA_LOG10:
        /* The term 0 * y keeps the slope undefined where the logarithm is. */
        return over(graph, mcsa_apply(f, M_E), plus(graph, a, mcsa_node_scaled(graph, 0, y)));
    case MCSA_LOG1P:
        return over(graph, 1,
                    mcsa_node_from(graph, 1, 1, plus(graph, a, mcsa_node_scaled(graph, 0, y))));
    case MCSA_CBRT:
        return over(graph, 1.0 / 3, times(graph, y, y));
    case MCSA_SIN:
        return mcsa_node_function(graph, MCSA_COS, a);
    case MCSA_COS:
        return mcsa_node_scaled(graph, -1, mcsa_node_function(graph, MCSA_SIN, a));
    case MCSA_TAN:
    case MCSA_TANH:
        return mcsa_node_from(graph, 1, f == MCSA_TAN ? 1 : -1, times(graph, y, y));
    case MCSA_ASIN:
    case MCSA_ACOS:
        return over(graph, f == MCSA_ASIN ? 1 : -1,
                    mcsa_node(graph, OP_SQRT, mcsa_node_from(graph, 1, -1, times(graph, a, a)), 0));
    case MCSA_ATAN:
        return over(graph, 1, mcsa_node_from(graph, 1, 1, times(graph, a, a)));
    case MCSA_SINH:
        return mcsa_node_function(graph, MCSA_COSH, a);
    case MCSA_COSH:
        return mcsa_node_function(graph, MCSA_SINH, a);
    case MCSA_ERFC:
        a = mcsa_node_scaled(graph, -1, times(graph, a, a));
        return mcsa_node_scaled(graph, -M_2_SQRTPI, mcsa_node_function(graph, MCSA_EXP, a));
    }
    return ZERO;
}

/* The derivative of node y in its operand `u`, where `v` is the other one. */
static node_id partial(formula_graph *graph, node_id y, bool first)
{
    formula_node node = graph->nodes[y];
    node_id u = first ? node.a : node.b, v = first ? node.b : node.a;
    switch (node.op) {
    case OP_ADD:
        return mcsa_node_constant(graph, 1);
    case OP_MULTIPLY:
        return v;
    case OP_DIVIDE:
        return first ? over(graph, 1, v)
                     : mcsa_node_scaled(graph, -1, mcsa_node(graph, OP_DIVIDE, y, u));
    case OP_POWER:
        if (first)
            return times(graph, v, mcsa_node(graph, OP_POWER, u, mcsa_node_from(graph, -1, 1, v)));
        return times(graph, y, mcsa_node_function(graph, MCSA_LOG, v));
    case OP_MIN:
        return mcsa_node(graph, first ? OP_LESS : OP_AT_MOST, u, v);
    case OP_MAX:
        return mcsa_node(graph, first ? OP_LESS : OP_AT_MOST, v, u);
    case OP_ABS:
        return mcsa_node(graph, OP_SIGN, u, ZERO);
    case OP_SQRT:
        return over(graph, 0.5, y);
    case OP_SIGMOID:
        return times(graph, y, mcsa_node_from(graph, 1, -1, y));
    case OP_SOFTPLUS:
        return mcsa_node(graph, OP_SIGMOID, u, ZERO);
    case OP_FUNCTION:
        return function_slope(graph, (mcsa_function)node.which, u, y);
    default:
        return ZERO;
    }
}

/* The chain rule. */
static node_id tangent_of(formula_graph *graph, node_id y, const node_id *tangent)
{
    formula_node node = graph->nodes[y];
    node_id da = tangent[node.a], db = tangent[node.b];
    if (node.op == OP_MULTIPLY && node.a == node.b && da != ZERO)
        return times(graph, mcsa_node_constant(graph, 2), times(graph, node.a, da));
    if (node.op == OP_WHEN || node.op == OP_UNLESS)
        return db == ZERO ? ZERO : mcsa_node(graph, node.op, node.a, db);
    node_id through_a = da == ZERO ? ZERO : times(graph, partial(graph, y, true), da);
    node_id through_b = db == ZERO ? ZERO : times(graph, partial(graph, y, false), db);
    return plus(graph, through_a, through_b);
}

mcsa_status mcsa_formula_derivative(mcsa_arena *arena, const mcsa_formula *formula,
                                    mcsa_formula **derivative)
{
    MCSA_SCRATCH(scratch);
    formula_graph *graph = formula->graph;
    size_t unknowns = graph->uses.unknown_count, count = formula->output_count * unknowns;
    node_id *outputs = MCSA_NEW(arena, node_id, count);
    node_id *tangent = MCSA_NEW(&scratch, node_id, formula->end);
    const uint32_t *uses = mcsa_count_uses(&scratch, formula);
    if (!outputs || !tangent || !uses)
        return mcsa_no_memory();
    for (size_t j = 0; j < unknowns && !graph->full; j++) {
        for (node_id id = 1; id < formula->end; id++) {
            formula_node node = graph->nodes[id];
            if (node.op == OP_UNKNOWN)
                tangent[id] = mcsa_node_constant(graph, graph->coordinate[node.which] == j);
            else if (uses[id])
                tangent[id] = tangent_of(graph, id, tangent);
        }
        for (size_t i = 0; i < formula->output_count; i++)
            outputs[i * unknowns + j] = tangent[formula->outputs[i]];
    }
    return mcsa_compile(arena, graph, count, outputs, derivative);
}
