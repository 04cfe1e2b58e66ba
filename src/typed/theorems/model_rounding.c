/* Comparing limits on a model, whose numbers are doubles. */
#include "typed/theorems/chains.h"

/* A refutation needs a gap of so many times the rounding. */
enum { ROOM = 64 };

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
