/* Doob's convergence theorem: a supermartingale that is bounded below converges almost surely to a
 * finite limit. So does a quasimartingale with a bounded mean square, which is an f with sum
 * E|E[f(k + 1) - f(k) | past]| finite.
 *
 * A martingale keeps its mean. If it is bounded in mean square, its variance never falls and tends
 * to that of the limit, so the limit is random as soon as one step is. */
#include "typed/theorems/proof.h"

static mcsa_expr drift_of(const mcsa_recursion *r, mcsa_expr f)
{
    return mcsa_minus(mcsa_mean_over_draws(r, mcsa_one_step_on(r, f)), f);
}

static bool is_bounded(mcsa_proof *p, mcsa_expr f)
{
    return mcsa_is_bounded(mcsa_enclose(f, MCSA_EVERYWHERE)) ||
           mcsa_is_invariant(p->recursion, f, true, false);
}

static void require_bounded_square(mcsa_proof *p, mcsa_expr f)
{
    if (!is_bounded(p, f))
        MCSA_HYPOTHESIS(p, mcsa_order_trend(mcsa_size_of(mcsa_closed_mean(p, mcsa_raised(f, 2)))) <=
                               0);
}

static bool falls_to_a_bound(mcsa_proof *p, mcsa_expr f, mcsa_expr drift, bool bounded)
{
    return mcsa_is_positive(mcsa_negated(drift), MCSA_EVERYWHERE, false) &&
           (bounded || isfinite(mcsa_enclose(f, MCSA_EVERYWHERE).low) ||
            mcsa_is_invariant(p->recursion, f, false, false));
}

static void by_one_sided_bound(mcsa_proof *p, void *context)
{
    mcsa_expr f = *(mcsa_expr *)context, drift = drift_of(p->recursion, f);
    bool bounded = is_bounded(p, f), falls = falls_to_a_bound(p, f, drift, bounded);
    MCSA_HYPOTHESIS(p, falls || falls_to_a_bound(p, mcsa_negated(f), mcsa_negated(drift), bounded));
    const char *kind = falls ? "supermartingale" : "submartingale";
    mcsa_argue(p, "Doob's theorem",
               "%s is a %s that is bounded%s, so by Doob's theorem it converges.", mcsa_text_of(f),
               mcsa_is_zero(drift) ? "martingale" : kind, bounded ? "" : " on one side");
}

mcsa_asymptotic mcsa_path_by_doob(mcsa_proof *p, mcsa_expr f)
{
    MCSA_HYPOTHESIS(p, mcsa_is_defined(p->recursion, p->statement->subject,
                                       mcsa_between(1, INFINITY), MCSA_EVERYWHERE) ||
                           f != p->subject);
    if (!mcsa_try(p, by_one_sided_bound, &f)) {
        require_bounded_square(p, f);
        MCSA_HYPOTHESIS(p, mcsa_has_summable_drift(p, f, f, 2));
        mcsa_argue(p, "Doob's theorem",
                   "%s has a bounded mean square, and the mean sizes of its drifts have a finite "
                   "sum, so by Doob's theorem it converges.",
                   mcsa_text_of(f));
    }
    mcsa_expr limit = mcsa_enclosed(p->algebra, NULL, mcsa_between(-INFINITY, INFINITY));
    return mcsa_series_plus(mcsa_series_constant(limit), mcsa_little_o(mcsa_order_one(p->algebra)));
}

/* The expected falls of a supermartingale that is bounded below have a finite sum. So if they
 * depend continuously on the state alone, it can stop only where they vanish. The same holds upside
 * down. */
static void by_vanishing_drift(mcsa_proof *p, void *context)
{
    (void)context;
    const mcsa_recursion *r = p->recursion;
    mcsa_expr x = r->states[mcsa_only_state(r, p->subject)].symbol, drift = drift_of(r, x);
    mcsa_interval range = mcsa_as_atom(x)->range;
    MCSA_HYPOTHESIS(p, p->is_defined && mcsa_is_convergence(p->statement) &&
                           mcsa_same(p->subject, x) && mcsa_is_bounded(range) &&
                           (drift->depends & ON_VARIABLES) == ON_UNKNOWNS && r->state_count == 1 &&
                           mcsa_is_continuous(drift, ON_UNKNOWNS));
    /* Other ends have been rounded outward. */
    MCSA_HYPOTHESIS(p, range.low == round(range.low) && range.high == round(range.high));
    mcsa_expr low = mcsa_literal(p->algebra, range.low),
              high = mcsa_literal(p->algebra, range.high);
    mcsa_expr gap = mcsa_name(p->algebra, OP_UNKNOWN, 0, "gap",
                              (mcsa_interval){0, range.high - range.low, .nonzero = true});
    mcsa_expr above_low = mcsa_at(drift, x, mcsa_plus(low, gap)),
              below_high = mcsa_at(drift, x, mcsa_minus(high, gap));
    bool falls = mcsa_is_positive(mcsa_negated(above_low), MCSA_EVERYWHERE, true);
    MCSA_HYPOTHESIS(p, falls || mcsa_is_positive(below_high, MCSA_EVERYWHERE, true));
    mcsa_expr end = falls ? low : high;
    mcsa_argue(p, "Doob's theorem",
               "%s is bounded, and drifts toward %s from everywhere else, so by Doob's theorem it "
               "converges there.",
               mcsa_text_of(x), mcsa_text_of(end));
    mcsa_decide(p, mcsa_has_claimed_limit(p, mcsa_series_constant(end)));
}

void mcsa_by_doob(mcsa_proof *p)
{
    const mcsa_recursion *r = p->recursion;
    mcsa_expr f = p->subject;
    if (p->statement->kind == MCSA_CONVERGES) {
        mcsa_path_by_doob(p, f);
        mcsa_decide(p, true);
        return;
    }
    if (mcsa_try(p, by_vanishing_drift, NULL))
        return;
    bool mean = mcsa_is_about_late_mean(p->statement) && !p->statement->variance;
    MCSA_HYPOTHESIS(p, (mean || mcsa_is_convergence(p->statement)) &&
                           mcsa_is_zero(drift_of(r, f)) &&
                           mcsa_is_defined(r, p->statement->subject, mcsa_between(1, INFINITY),
                                           MCSA_EVERYWHERE));
    mcsa_expr start = mcsa_mean_over_draws(r, mcsa_at_start(r, f));
    if (mean) {
        /* The mean exists if no step can move it far, or if it has a sign. */
        mcsa_interval step = mcsa_enclose(mcsa_minus(mcsa_one_step_on(r, f), f), MCSA_EVERYWHERE);
        MCSA_HYPOTHESIS(p, mcsa_is_bounded(step) || is_bounded(p, f) ||
                               mcsa_is_invariant(r, f, false, false) ||
                               mcsa_closed_mean(p, f).algebra);
        mcsa_argue(p, "martingales", "It is a martingale, so its mean never changes.");
        mcsa_conclude_from_mean(p, mcsa_series_constant(start));
        return;
    }
    require_bounded_square(p, f);
    mcsa_expr square =
        mcsa_mean_over_draws(r, mcsa_raised(mcsa_minus(mcsa_one_step_on(r, f), start), 2));
    mcsa_expr variance = mcsa_mean_over_draws(r, mcsa_at_start(r, square));
    MCSA_HYPOTHESIS(p, mcsa_sign(variance) > 0);
    mcsa_argue(p, "Doob's theorem",
               "It is a martingale with a bounded mean square, so by Doob's theorem it converges. "
               "But the limit is random: its variance is at least %s, as at k = 2.",
               mcsa_text_of(variance));
    mcsa_decide(p, false);
}
