/* Paley and Zygmund: P[g^2 > E[g^2] / 2] >= E[g^2]^2 / (4 E[g^4]).
 *
 * So if E[g^2] stays away from 0, and E[g^4] = O(E[g^2]^2), then g does not vanish in probability.
 * The second hypothesis is needed, since rare paths can carry a mean square.
 *
 * If f has a constant limit, its distance from an independent copy vanishes. If f has any finite
 * limit, that distance stays bounded, and the increments of f vanish. */
#include "typed/theorems/proof.h"

static mcsa_asymptotic settled_mean(mcsa_proof *p, const mcsa_recursion *r, mcsa_expr f)
{
    mcsa_asymptotic mean;
    mcsa_closed_means(p, r, 1, &f, &mean);
    return mcsa_settled(mean);
}

/* The mean square of g must have at least this trend. */
static void require_spread(mcsa_proof *p, const mcsa_recursion *r, mcsa_expr g, int least_trend,
                           const char *what)
{
    mcsa_asymptotic square = settled_mean(p, r, mcsa_raised(g, 2));
    MCSA_HYPOTHESIS(p, square.count > 0 && mcsa_order_trend(square.terms->order) >= least_trend);
    mcsa_order size = square.terms->order,
               fourth = mcsa_size_of(settled_mean(p, r, mcsa_raised(g, 4)));
    MCSA_HYPOTHESIS(p, mcsa_order_compare(fourth, mcsa_order_times(size, size)) <= 0);
    mcsa_argue(p, "Paley-Zygmund",
               "The mean square of %s is %s, and its fourth moment keeps pace, so by Paley-Zygmund "
               "it stays that large on a fixed share of the paths.",
               what, mcsa_series_text(square));
    mcsa_decide(p, false);
}

static void by_distance_from_limit(mcsa_proof *p, void *context)
{
    (void)context;
    const mcsa_centred *centred = mcsa_centre(p);
    MCSA_HYPOTHESIS(p, p->statement->kind != MCSA_CONVERGES && mcsa_is_zero(p->tolerance));
    mcsa_expr gap = mcsa_minus(p->subject, p->claimed);
    require_spread(p, &centred->recursion, mcsa_substituted(centred->change, gap), 0,
                   mcsa_text_of(gap));
}

static void by_distance_from_copy(mcsa_proof *p, void *context)
{
    (void)context;
    const mcsa_centred *centred = mcsa_centre(p);
    mcsa_expr gap = mcsa_substituted(centred->change, p->subject);
    mcsa_recursion pair = mcsa_with_copy(&centred->recursion, &gap);
    require_spread(p, &pair, gap, p->statement->kind == MCSA_CONVERGES,
                   "the gap between two independent paths");
}

void mcsa_by_paley_zygmund(mcsa_proof *p)
{
    MCSA_HYPOTHESIS(p, p->is_defined && mcsa_is_about_path_limit(p->statement) &&
                           !p->statement->infinity);
    if (mcsa_try(p, by_distance_from_limit, NULL) || mcsa_try(p, by_distance_from_copy, NULL))
        return;
    const mcsa_centred *centred = mcsa_centre(p);
    mcsa_expr f = mcsa_substituted(centred->change, p->subject);
    require_spread(p, &centred->recursion, mcsa_minus(mcsa_one_step_on(&centred->recursion, f), f),
                   0, "a step");
}
