/* From closed moments to paths. Let V = g^2, or a higher even power.
 *
 * Chebyshev: if E[V] -> 0, then g -> 0 in probability.
 * Borel and Cantelli: if the sum of E[V] is finite, then g -> 0 almost surely.
 * Robbins and Siegmund (1971): if V >= 0 and E[V(k + 1) | past] <= V(k) + b(k), where the b(k) >= 0
 * have a finite sum, then V converges almost surely. If E[V] -> 0 too, its limit is 0. */
#include "typed/theorems/proof.h"

enum { HIGHEST_DEGREE = 8 };

/* By Hoelder's inequality, from the norms of the atoms that are not bounded. */
static mcsa_order mean_size_of(mcsa_proof *p, mcsa_expr factor, const mcsa_asymptotic *moments,
                               slong degree)
{
    mcsa_order size = mcsa_order_one(p->algebra);
    MCSA_HYPOTHESIS(p, mcsa_is_rational(mcsa_denominator(factor)));
    mcsa_term term = mcsa_is_rational(factor) ? (mcsa_term){0} : factor->above->terms[0];
    slong used = 0;
    for (const mcsa_factor *f = term.factors; f < term.factors + term.count; f++) {
        if (!moments[f->atom].algebra) {
            MCSA_HYPOTHESIS(
                p, mcsa_is_bounded(mcsa_enclose(p->algebra->atoms[f->atom].self, MCSA_EVERYWHERE)));
            continue;
        }
        used += f->power;
        size = mcsa_order_times(size,
                                mcsa_order_raised(mcsa_size_of(moments[f->atom]),
                                                  mcsa_ratio(p->algebra, f->power, (ulong)degree)));
    }
    MCSA_HYPOTHESIS(p, used <= degree);
    return size;
}

/* The base takes the place of a state in which it is linear, so that its own norm is used. */
bool mcsa_has_summable_drift(mcsa_proof *p, mcsa_expr f, mcsa_expr base, slong degree)
{
    mcsa_algebra *algebra = p->algebra;
    const mcsa_centred *centred = mcsa_centre(p);
    const mcsa_recursion *r = &centred->recursion;
    f = mcsa_substituted(centred->change, f);
    base = mcsa_substituted(centred->change, base);
    mcsa_expr drift = mcsa_minus(mcsa_mean_over_draws(r, mcsa_one_step_on(r, f)), f);
    mcsa_expr *powers = MCSA_TAKE(algebra, mcsa_expr, r->state_count);
    bool replaced = false;
    for (size_t i = 0; i < r->state_count; i++) {
        mcsa_expr x = r->states[i].symbol,
                  slope = replaced || r->states[i].is_finite ? NULL : mcsa_linear_slope(base, x);
        powers[i] = x;
        if (slope && !(slope->depends & ON_PATH) &&
            abs(mcsa_final_sign(mcsa_expansion(slope))) == 1) {
            drift = mcsa_at(drift, x, mcsa_plus(x, mcsa_over(mcsa_minus(x, base), slope)));
            powers[i] = base;
            replaced = true;
        }
    }
    for (size_t i = 0; i < r->state_count; i++)
        powers[i] = mcsa_involves(drift, r->states[i].symbol) ? mcsa_raised(powers[i], degree)
                                                              : algebra->zero;
    mcsa_asymptotic *by_state = MCSA_TAKE(algebra, mcsa_asymptotic, r->state_count),
                    *moments = MCSA_TAKE(algebra, mcsa_asymptotic, algebra->atom_room);
    mcsa_closed_means(p, r, r->state_count, powers, by_state);
    for (size_t i = 0; i < r->state_count; i++)
        moments[mcsa_atom_number(r->states[i].symbol)] = by_state[i];
    mcsa_collection parts = mcsa_collect(drift, ON_UNKNOWNS);
    for (size_t i = 0; i < parts.count; i++)
        if (!mcsa_is_summable(mcsa_order_times(mcsa_size_of(mcsa_expansion(parts.coefficients[i])),
                                               mean_size_of(p, parts.factors[i], moments, degree))))
            return false;
    return true;
}

typedef struct {
    mcsa_expr g;
    slong degree;
} power;

static void require_summable_drift(mcsa_proof *p, void *context)
{
    const power *v = context;
    MCSA_HYPOTHESIS(p, mcsa_has_summable_drift(p, mcsa_raised(v->g, v->degree), v->g, v->degree));
}

static void show_almost_sure(mcsa_proof *p, mcsa_expr g, mcsa_asymptotic square)
{
    for (slong degree = 2; degree <= HIGHEST_DEGREE; degree += 2) {
        mcsa_asymptotic mean = degree == 2 ? square : mcsa_closed_mean(p, mcsa_raised(g, degree));
        MCSA_HYPOTHESIS(p, mcsa_order_trend(mcsa_size_of(mean)) < 0);
        const char *size =
            mcsa_size_of(mean) ? mcsa_order_text(p->algebra->one, mcsa_size_of(mean)) : "0";
        if (mcsa_is_summable(mcsa_size_of(mean))) {
            mcsa_argue(p, "Borel-Cantelli",
                       "The mean of its power %ld is O(%s), which has a finite sum, so by "
                       "Borel-Cantelli it vanishes almost surely.",
                       (long)degree, size);
            return;
        }
        if (mcsa_try(p, require_summable_drift, &(power){g, degree})) {
            mcsa_argue(p, "Robbins-Siegmund",
                       "The mean sizes of the drifts of its power %ld have a finite sum, so by "
                       "Robbins-Siegmund it vanishes almost surely.",
                       (long)degree);
            return;
        }
    }
    mcsa_give_up(p->algebra, "no moment falls fast enough");
}

/* c |x| vanishes just when c x does. */
static mcsa_expr without_absolute(mcsa_expr f)
{
    mcsa_collection parts = mcsa_collect(f, ON_PATH);
    const mcsa_atom *atom = parts.count == 1 ? mcsa_as_atom(*parts.factors) : NULL;
    return atom && atom->op == OP_ABS ? mcsa_times(*parts.coefficients, atom->a) : f;
}

/* The path is the limit of its mean, or else the mean's leading term, and something smaller. */
mcsa_asymptotic mcsa_path_by_moments(mcsa_proof *p, mcsa_expr f, bool surely)
{
    mcsa_expr inner = without_absolute(f);
    mcsa_asymptotic mean = mcsa_closed_mean(p, inner);
    if (inner == f && (p->recursion->draw_count == 0 || !(f->depends & ON_PATH)))
        return mean;
    MCSA_HYPOTHESIS(p, inner == f || mcsa_order_trend(mcsa_size_of(mean)) < 0);
    f = inner;
    mcsa_expr limit = mcsa_series_limit(mean);
    mcsa_asymptotic centre = limit ? mcsa_series_constant(limit) : mcsa_settled(mean);
    MCSA_HYPOTHESIS(p, limit || centre.count > 0);
    centre.count = mcsa_min(centre.count, 1);
    centre.remainder = NULL;
    mcsa_order scale = limit ? mcsa_order_one(p->algebra) : centre.terms->order;
    mcsa_expr g = mcsa_over(mcsa_minus(f, mcsa_terms_formula(centre)), mcsa_order_formula(scale));
    mcsa_asymptotic square = mcsa_closed_mean(p, mcsa_raised(g, 2));
    MCSA_HYPOTHESIS(p, mcsa_order_trend(mcsa_size_of(square)) < 0);
    mcsa_argue(p, NULL, "The mean square of %s is %s.",
               g->depends & ON_COLUMNS ? "the error" : mcsa_text_of(g), mcsa_series_text(square));
    if (surely)
        show_almost_sure(p, g, square);
    return mcsa_series_plus(centre, mcsa_little_o(scale));
}

/* Convergence in mean square is a statement about one mean. With a tolerance, the limit can only be
 * that of the mean. */
void mcsa_by_moments(mcsa_proof *p)
{
    MCSA_HYPOTHESIS(p, p->is_defined && p->statement->kind == MCSA_IN_MEAN_SQUARE);
    mcsa_expr limit = p->claimed;
    if (!mcsa_is_zero(p->tolerance)) {
        mcsa_asymptotic mean = mcsa_closed_mean(p, p->subject);
        mcsa_argue(p, NULL, "The mean is %s.", mcsa_series_text(mean));
        if (!mcsa_has_claimed_limit(p, mean)) {
            mcsa_decide(p, false);
            return;
        }
        limit = mcsa_series_limit(mean);
    }
    mcsa_expr gap = mcsa_minus(p->subject, limit);
    mcsa_asymptotic square = mcsa_closed_mean(p, mcsa_raised(gap, 2));
    bool vanishes = mcsa_order_trend(mcsa_size_of(square)) < 0;
    square = vanishes ? square : mcsa_settled(square);
    vanishes = mcsa_order_trend(mcsa_size_of(square)) < 0;
    p->nearly |= !vanishes && square.count == 0;
    MCSA_HYPOTHESIS(p, vanishes || square.count > 0);
    mcsa_argue(p, NULL, "The mean square of %s is %s.",
               gap->depends & ON_COLUMNS ? "the error" : mcsa_text_of(gap),
               mcsa_series_text(square));
    mcsa_decide(p, vanishes);
}
