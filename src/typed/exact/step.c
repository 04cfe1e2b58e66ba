/* What a step does to a formula, and the bounds that it keeps. */
#include "typed/exact/recursion.h"

mcsa_expr mcsa_one_step_on(const mcsa_recursion *r, mcsa_expr f)
{
    MCSA_REQUIRE(r->algebra, !(f->depends & ON_COLUMNS), "it depends on the present draws");
    MCSA_REQUIRE(r->algebra, !r->any_step || !mcsa_involves(f, r->any_step),
                 "the next step is not known");
    mcsa_substitution step = mcsa_substitution_open(r->algebra);
    mcsa_let(step, r->algebra->k, mcsa_plus_integer(r->algebra->k, 1));
    for (size_t i = 0; i < r->state_count; i++)
        mcsa_let(step, r->states[i].symbol, r->states[i].next);
    return mcsa_substituted(step, f);
}

mcsa_expr mcsa_at_start(const mcsa_recursion *r, mcsa_expr f)
{
    mcsa_substitution start = mcsa_substitution_open(r->algebra);
    mcsa_let(start, r->algebra->k, r->algebra->one);
    for (size_t i = 0; i < r->state_count; i++)
        mcsa_let(start, r->states[i].symbol, r->states[i].start);
    return mcsa_substituted(start, f);
}

mcsa_expected_step mcsa_mean_step_of(const mcsa_recursion *r, mcsa_expr f)
{
    mcsa_expr later = mcsa_mean_over_draws(r, mcsa_one_step_on(r, f)), factor = r->algebra->zero;
    mcsa_collection now = mcsa_collect(f, ON_UNKNOWNS), next = mcsa_collect(later, ON_UNKNOWNS);
    for (size_t i = 0; i < next.count && !mcsa_is_rational(*now.factors); i++)
        if (mcsa_same(next.factors[i], *now.factors))
            factor = mcsa_over(next.coefficients[i], *now.coefficients);
    return (mcsa_expected_step){factor, mcsa_minus(later, mcsa_times(factor, f))};
}

static bool is_within(mcsa_expr f, mcsa_box box, bool bounded, bool strictly)
{
    return mcsa_is_positive(f, box, strictly) &&
           (!bounded || mcsa_is_positive(mcsa_minus(f->algebra->one, f), box, strictly));
}

/* If f is a line in some state, f itself can take that state's place. */
bool mcsa_is_invariant(const mcsa_recursion *r, mcsa_expr f, bool bounded, bool strictly)
{
    if (is_within(f, MCSA_EVERYWHERE, bounded, strictly))
        return true;
    if (f->depends & ON_COLUMNS ||
        !is_within(mcsa_at_start(r, f), MCSA_EVERYWHERE, bounded, strictly))
        return false;
    for (size_t i = 0; i < r->state_count; i++) {
        mcsa_expr x = r->states[i].symbol, slope = mcsa_linear_slope(f, x);
        if (!slope || !mcsa_enclose(slope, MCSA_EVERYWHERE).nonzero)
            continue;
        mcsa_interval range = {0, bounded ? 1 : INFINITY, .nonzero = strictly};
        mcsa_expr t = mcsa_name(r->algebra, OP_UNKNOWN, i, "t", range);
        mcsa_expr next =
            mcsa_at(mcsa_one_step_on(r, f), x, mcsa_plus(x, mcsa_over(mcsa_minus(t, f), slope)));
        if (is_within(next, MCSA_EVERYWHERE, bounded, strictly))
            return true;
    }
    return false;
}
