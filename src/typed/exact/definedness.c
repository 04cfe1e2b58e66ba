/* Algebra cancels x / x, and so cannot see that it is undefined at 0. That is checked on the graph.
 *
 * Intervals settle most nodes. For the rest, a count of the operations that fail is written as an
 * expression, in which a side of a choice counts only when it is taken. Its mean must be 0 in every
 * mode. */
#include "typed/exact/recursion.h"

typedef struct {
    const mcsa_recursion *r;
    const mcsa_interval *ranges;
    mcsa_expr *failures; /* by node, once found */
    node_id id;
    mcsa_box box;
} inquiry;

/* Whether a comparison holds at every step, by induction. Finite states are left to the modes. */
static bool always_holds(const mcsa_recursion *r, formula_node comparison)
{
    mcsa_expr gap =
        mcsa_minus(mcsa_node_expression(r, comparison.b), mcsa_node_expression(r, comparison.a));
    for (size_t i = 0; i < r->state_count; i++)
        if (r->states[i].is_finite && mcsa_involves(gap, r->states[i].symbol))
            return false;
    bool strictly = comparison.op == OP_LESS;
    return mcsa_is_invariant(r, gap, false, strictly) || mcsa_is_invariant(r, gap, true, strictly);
}

static mcsa_expr own_failure(const inquiry *q, formula_node node)
{
    mcsa_algebra *algebra = q->r->algebra;
    if (node.op == OP_CONSTANT)
        return algebra->one;
    mcsa_interval a = q->ranges[node.a], b = q->ranges[node.b];
    a.undefined = b.undefined = false;
    if (!mcsa_interval_operate(node.op, node.which, a, b).undefined)
        return algebra->zero;
    mcsa_expr x = mcsa_node_expression(q->r, node.a), y = mcsa_node_expression(q->r, node.b);
    formula_node divisor = q->r->system->graph->nodes[node.b];
    if (node.op == OP_DIVIDE && (divisor.op == OP_LESS || divisor.op == OP_AT_MOST))
        return always_holds(q->r, divisor) ? algebra->zero : mcsa_minus(algebra->one, y);
    if (node.op == OP_DIVIDE || (node.op == OP_POWER && mcsa_is_integer(y)))
        return mcsa_applied(OP_EQUAL, 0, node.op == OP_DIVIDE ? y : x, algebra->zero);
    bool logarithm = node.op == OP_FUNCTION && (node.which == MCSA_LOG || node.which == MCSA_LOG2 ||
                                                node.which == MCSA_LOG10);
    if (node.op == OP_SQRT || node.op == OP_POWER || logarithm)
        return mcsa_applied(node.op == OP_SQRT ? OP_LESS : OP_AT_MOST, 0, x, algebra->zero);
    return algebra->one;
}

static mcsa_expr failures_in(const inquiry *q, node_id id)
{
    mcsa_algebra *algebra = q->r->algebra;
    formula_node node = q->r->system->graph->nodes[id];
    if (!q->ranges[id].undefined)
        return algebra->zero;
    if (q->failures[id])
        return q->failures[id];
    mcsa_expr first = failures_in(q, node.a), second = failures_in(q, node.b);
    if (node.op == OP_WHEN || node.op == OP_UNLESS) {
        mcsa_expr truth = mcsa_translated_truth(q->r->translation, node.a);
        second = mcsa_times(second, node.op == OP_WHEN ? truth : mcsa_minus(algebra->one, truth));
    }
    return q->failures[id] = mcsa_plus(own_failure(q, node), mcsa_plus(first, second));
}

static void require_no_failure(void *context)
{
    const inquiry *q = context;
    mcsa_expr failures = failures_in(q, q->id);
    mcsa_modes modes = mcsa_modes_of(q->r, MCSA_MOST_FINITE_VALUES);
    for (const mcsa_mode *mode = modes.modes; mode < modes.modes + modes.count; mode++) {
        mcsa_expr mean =
            mcsa_mean_given(q->r, mcsa_substituted(mode->given, failures), mode->given);
        MCSA_REQUIRE(q->r->algebra, mcsa_is_positive(mcsa_negated(mean), q->box, false),
                     "it may be undefined");
    }
}

mcsa_domain mcsa_domain_of(const mcsa_recursion *r, mcsa_interval k)
{
    mcsa_interval *parameters = MCSA_TAKE(r->algebra, mcsa_interval, MCSA_CELL_PARAMETERS);
    for (size_t i = 0; r->parameters && i < MCSA_CELL_PARAMETERS; i++)
        if (r->parameters[i])
            parameters[i] = mcsa_enclose(r->parameters[i], MCSA_EVERYWHERE);
    mcsa_spend(r->algebra, 10 * (double)r->system->graph->count);
    return (mcsa_domain){k, parameters, MCSA_TAKE(r->algebra, mcsa_interval, r->state_count),
                         MCSA_TAKE(r->algebra, mcsa_interval, r->system->graph->count)};
}

bool mcsa_is_defined(const mcsa_recursion *r, node_id id, mcsa_interval k, mcsa_box box)
{
    mcsa_domain domain = mcsa_domain_of(r, k);
    box = mcsa_box_with(box, r->algebra->k, k);
    for (size_t i = 0; i < r->state_count; i++)
        domain.states[i] = box.ranges[mcsa_atom_number(r->states[i].symbol)];
    mcsa_bound_nodes(r->system, domain);
    return !domain.nodes[id].undefined ||
           mcsa_attempt(r->algebra, require_no_failure,
                        &(inquiry){r, domain.nodes,
                                   MCSA_TAKE(r->algebra, mcsa_expr, r->system->graph->count), id,
                                   box});
}
