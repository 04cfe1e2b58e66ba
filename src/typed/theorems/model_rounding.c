/* Comparing limits on a model, whose numbers are doubles. */
#include "typed/theorems/chains.h"

/* A refutation needs a gap of so many times the rounding. */
enum { ROOM = 64 };

mcsa_interval mcsa_widened(mcsa_interval x, double radius)
{
    return radius > 0 ? mcsa_interval_operate(OP_ADD, 0, x, mcsa_between(-radius, radius)) : x;
}

/* An interval for what a formula was meant to be in this outcome, were the model's numbers not
 * rounded. A comparison has been shown not to rest on that. */
static mcsa_interval as_meant(mcsa_step_outcome *o, node_id id)
{
    formula_node node = o->system->graph->nodes[id];
    mcsa_expr value = mcsa_value_in(o, id);
    mcsa_interval x = mcsa_enclose(value, MCSA_EVERYWHERE);
    mcsa_spend(o->algebra, 1);
    if (node.op < OP_ADD || node.op == OP_TABLE) {
        double error = MCSA_MODEL_ROUNDING * mcsa_magnitude(x);
        error += node.op == OP_CONSTANT ? 0 : o->system->model->value_error;
        return mcsa_is_integer(value) ? x : mcsa_widened(x, error);
    }
    if (node.op == OP_WHEN || node.op == OP_UNLESS) {
        bool is_taken = mcsa_is_zero(mcsa_value_in(o, node.a)) == (node.op == OP_UNLESS);
        return is_taken ? as_meant(o, node.b) : x;
    }
    if ((node.op >= OP_LESS && node.op <= OP_EQUAL) || node.op == OP_SIGN || node.op == OP_FLOOR)
        return x;
    return mcsa_interval_operate(node.op, node.which, as_meant(o, node.a), as_meant(o, node.b));
}

double mcsa_rounding_in(mcsa_step_outcome *o, node_id id)
{
    mcsa_interval x = as_meant(o, id);
    return x.high - x.low;
}

/* When a state is read, it is taken for one of the model's own numbers. */
mcsa_expr mcsa_value_to_keep(mcsa_step_outcome *o, node_id id)
{
    mcsa_expr value = mcsa_value_in(o, id);
    if (mcsa_is_integer(value))
        return value;
    double size = fmax(1, mcsa_magnitude(mcsa_enclose(value, MCSA_EVERYWHERE)));
    double usual = o->system->model->value_error + MCSA_MODEL_ROUNDING * size;
    MCSA_REQUIRE(o->algebra, mcsa_rounding_in(o, id) <= ROOM * usual, "a state magnifies rounding");
    return value;
}

/* The claimed value may have been worked out in doubles too, and a probability's rounding may be
 * all that is left of a difference. So a refutation needs room to spare. */
bool mcsa_agrees_to_rounding(mcsa_proof *p, mcsa_interval value, mcsa_interval claimed,
                             mcsa_interval tolerance, double scale)
{
    claimed = mcsa_widened(claimed, MCSA_MODEL_ROUNDING * mcsa_magnitude(claimed));
    mcsa_interval gap =
        mcsa_interval_operate(OP_ADD, 0, value, mcsa_between(-claimed.high, -claimed.low));
    double width = gap.high - gap.low, nearest = fmax(gap.low, -gap.high);
    MCSA_HYPOTHESIS(p, mcsa_is_bounded(gap) && mcsa_is_bounded(tolerance));
    if (nearest > tolerance.high + ROOM * fmax(width, MCSA_MODEL_ROUNDING))
        return false;
    bool is_sharp = width <= MCSA_NEAR_TIE * fmax(scale, mcsa_magnitude(claimed));
    MCSA_REQUIRE(p->algebra,
                 mcsa_magnitude(gap) <= tolerance.low || (nearest <= tolerance.high && is_sharp),
                 "the limit is not known closely enough");
    p->resolution = fmax(p->resolution, tolerance.high + mcsa_magnitude(gap));
    return true;
}
