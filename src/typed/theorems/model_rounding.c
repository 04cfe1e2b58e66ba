/* Comparing limits on a model, whose numbers are doubles. */
#include "typed/theorems/chains.h"

mcsa_interval mcsa_widened(mcsa_interval x, double radius)
{
    return radius > 0 ? mcsa_interval_operate(OP_ADD, 0, x, mcsa_between(-radius, radius)) : x;
}

/* The claimed value may have been worked out in doubles too, and a probability's rounding may be
 * all that is left of a difference. So a refutation needs room to spare. */
bool mcsa_agrees_to_rounding(mcsa_proof *p, mcsa_interval value, mcsa_interval claimed,
                             mcsa_interval tolerance, double scale)
{
    enum { ROOM = 64 };
    claimed = mcsa_widened(claimed, MCSA_MODEL_ROUNDING * mcsa_magnitude(claimed));
    mcsa_interval gap =
        mcsa_interval_operate(OP_ADD, 0, value, mcsa_between(-claimed.high, -claimed.low));
    double width = gap.high - gap.low, nearest = fmax(gap.low, -gap.high);
    MCSA_HYPOTHESIS(p, mcsa_is_bounded(gap) && mcsa_is_bounded(tolerance));
    if (nearest > tolerance.high + ROOM * fmax(width, MCSA_MODEL_ROUNDING))
        return false;
    bool is_sharp = width <= MCSA_MODEL_RESOLUTION * fmax(scale, mcsa_magnitude(claimed));
    MCSA_REQUIRE(p->algebra,
                 mcsa_magnitude(gap) <= tolerance.low || (nearest <= tolerance.high && is_sharp),
                 "the limit is not known closely enough");
    p->resolution = fmax(p->resolution, tolerance.high + mcsa_magnitude(gap));
    return true;
}
