/* Borel and Cantelli: independent events happen infinitely often, almost surely, if their chances
 * have an infinite sum, and otherwise they stop. Levy's form of the first half needs only that the
 * chances given the past have an infinite sum.
 *
 * The steps of a convergent path vanish. Let a step be A + c(k) z, where A does not depend on the
 * draw z. Whatever A is, the step exceeds epsilon with at least half the chance that c (z - z')
 * exceeds 2 epsilon, for an independent z'. If those chances have an infinite sum, the path does
 * not converge almost surely. If they do not vanish, it does not converge in probability. */
#include "typed/theorems/proof.h"

static void by_independence(mcsa_proof *p)
{
    bool often = p->statement->kind == MCSA_INFINITELY_OFTEN;
    mcsa_expr chance = mcsa_mean_over_draws(
        p->recursion, often ? p->subject : mcsa_minus(p->algebra->one, p->subject));
    /* Only a formula in k has an expansion, so the chance does not depend on the past. */
    mcsa_asymptotic size = mcsa_settled(mcsa_expansion(chance));
    bool finite = mcsa_is_summable(mcsa_size_of(size));
    MCSA_HYPOTHESIS(p, finite ? p->statement->kind != MCSA_ALWAYS : size.count > 0);
    mcsa_argue(p, "Borel-Cantelli",
               "Whatever the past, it is %s with chance %s. These have %s sum, so by "
               "Borel-Cantelli that happens %s often.",
               often ? "true" : "false", mcsa_series_text(size),
               finite ? "a finite" : "an infinite", finite ? "only finitely" : "infinitely");
    mcsa_decide(p, often != finite);
}

/* The order of the chance of a jump, for some epsilon; NULL if it may be too small. */
static mcsa_order chance_of_jump(mcsa_proof *p, const mcsa_exact_draw *z, mcsa_order c)
{
    mcsa_algebra *algebra = p->algebra;
    mcsa_law law = z->noise.law;
    if (mcsa_order_trend(c) >= 0 && z->chance) {
        mcsa_asymptotic spread = mcsa_settled(
            mcsa_expansion(mcsa_times(z->chance, mcsa_minus(algebra->one, z->chance))));
        return spread.count ? spread.terms->order : NULL;
    }
    if (mcsa_order_trend(c) >= 0)
        return mcsa_draw_values(z->noise) == 1 ? NULL : mcsa_order_one(algebra);
    if (z->degrees)
        return mcsa_order_raised(c, z->degrees);
    /* exp(-(epsilon / c)^2 / 2) and exp(-epsilon / c) are at least 1 / k, for a small epsilon. */
    bool has_tail = !mcsa_is_bounded(mcsa_draw_support(z->noise));
    mcsa_order least =
        mcsa_order_power(1, mcsa_ratio(algebra, -1, law.family == MCSA_NORMAL ? 2 : 1));
    return has_tail && mcsa_order_compare(c, least) >= 0
               ? mcsa_order_power(0, mcsa_integer(algebra, -1))
               : NULL;
}

static void by_jumps_of(mcsa_proof *p, void *context)
{
    const mcsa_recursion *r = p->recursion;
    const mcsa_exact_draw *z = context;
    for (size_t j = 0; j < r->draw_count; j++)
        MCSA_HYPOTHESIS(p, !r->draws[j].chance || !mcsa_involves(r->draws[j].chance, z->symbol));
    mcsa_expr later =
        p->subject->depends & ON_COLUMNS ? p->subject : mcsa_one_step_on(r, p->subject);
    mcsa_expr slope = mcsa_linear_slope(later, z->symbol);
    MCSA_HYPOTHESIS(p, slope);
    mcsa_asymptotic square = mcsa_settled(mcsa_expansion(mcsa_raised(slope, 2)));
    MCSA_HYPOTHESIS(p, square.count > 0);
    mcsa_order size = mcsa_order_raised(square.terms->order, mcsa_ratio(p->algebra, 1, 2)),
               chance = chance_of_jump(p, z, size);
    bool surely = p->statement->kind == MCSA_ALMOST_SURELY || p->statement->kind == MCSA_CONVERGES;
    MCSA_HYPOTHESIS(p, surely ? !mcsa_is_summable(chance) : mcsa_order_trend(chance) >= 0);
    if (mcsa_order_trend(chance) >= 0)
        mcsa_argue(p, "Borel-Cantelli",
                   "The noise in each step does not die away: whatever the past, %s jumps by a "
                   "fixed amount with a fixed chance. So it has no limit.",
                   p->statement->subject_text);
    else
        mcsa_argue(
            p, "Borel-Cantelli",
            "Whatever the past, %s jumps by a fixed amount with a chance of at least the order of "
            "%s. These have an infinite sum, so by Borel-Cantelli it jumps for ever.",
            p->statement->subject_text, mcsa_order_text(p->algebra->one, chance));
    mcsa_decide(p, false);
}

void mcsa_by_borel_cantelli(mcsa_proof *p)
{
    MCSA_HYPOTHESIS(p, p->is_defined);
    if (p->statement->kind <= MCSA_EVENTUALLY) {
        by_independence(p);
        return;
    }
    MCSA_HYPOTHESIS(p, mcsa_is_about_path_limit(p->statement) && !p->statement->infinity);
    for (size_t j = 0; j < p->recursion->draw_count; j++)
        if (mcsa_try(p, by_jumps_of, &p->recursion->draws[j]))
            return;
    mcsa_give_up(p->algebra, "it makes no jumps");
}
