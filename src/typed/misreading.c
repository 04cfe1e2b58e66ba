/* Finds constants whose rounding may have changed what a block means. */
#include "typed/judgement.h"
#include "typed/theorems/chains.h"

/* Whether a constant is what the reader took it for. A whole number may have picked an entry or a
 * case, and must be exact. Any other may have a few roundings, which x = 1/(1 - gamma) magnifies by
 * x^2, but must keep its leading digits, however small it is. */
static bool is_as_read(const mcsa_real *exact, double x)
{
    if (x == floor(x) && fabs(x) <= MCSA_MOST_STEPS)
        return exact->is_rational && fmpq_equal_si((fmpq *)exact->fraction, (slong)x);
    double error = fabs(mcsa_real_midpoint(exact) - x) + mcsa_real_radius(exact);
    return error <= fmin(MCSA_NEAR_TIE * fabs(x), MCSA_MODEL_ROUNDING * fmax(1, x * x));
}

/* Floating point makes 0.1*3 <= 0.3 false, so a simulation would follow another recursion. */
static bool can_be_simulated(formula_node node, const mcsa_real *values, node_id id, double x)
{
    const mcsa_real *exact = &values[id];
    if (node.op == OP_DIVIDE && mcsa_real_is_zero(&values[node.b]))
        return !isfinite(x);
    bool jumps =
        (node.op >= OP_LESS && node.op <= OP_EQUAL) || node.op == OP_FLOOR || node.op == OP_SIGN;
    double error = fabs(mcsa_real_midpoint(exact) - x);
    if (!isfinite(error) || (jumps && node.a == node.b))
        return true;
    return jumps ? error == 0 && mcsa_real_radius(exact) == 0
                 : error <= mcsa_real_radius(exact) + MCSA_NEAR_TIE * fmax(1, fabs(x));
}

/* A simulation has a graph of its own, which may round a power otherwise. */
mcsa_status mcsa_find_misreading(const formula_graph *exact, bool to_simulate, bool *found)
{
    MCSA_SCRATCH(scratch);
    const mcsa_real *values = NULL;
    formula_copier copier = {0};
    *found = false;
    for (node_id id = 0; id < exact->count && !*found; id++) {
        formula_node node = exact->nodes[id];
        if (node.depends || node.op == OP_CONSTANT || !(to_simulate || node.is_relied_on))
            continue;
        if (!values) {
            values = mcsa_constant_values(&scratch, exact);
            copier = mcsa_copier_open(&scratch, exact, mcsa_graph_open(&scratch));
        }
        if (!values || !copier.to || !copier.copies)
            return mcsa_no_memory();
        double x = copier.to->nodes[mcsa_copy(&copier, id)].value;
        *found = to_simulate ? !can_be_simulated(node, values, id, x)
                             : !is_as_read(&values[id], x) || !is_as_read(&values[id], node.value);
    }
    return mcsa_ok();
}

bool mcsa_has_constants_that_nearly_tie(const formula_graph *exact)
{
    const formula_node *nodes = exact->nodes;
    for (node_id id = 0; id < exact->count; id++) {
        formula_node node = nodes[id];
        double a = nodes[node.a].value, b = nodes[node.b].value;
        if (!node.depends && (mcsa_rests_on_rounding(exact, node.op, a, b) ||
                              (node.op == OP_ADD && mcsa_nearly_tie(a, -b))))
            return true;
    }
    return false;
}
