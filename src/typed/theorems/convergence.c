/* From closed moments to paths. Let V = g^2, or a higher even power.
 *
 * Chebyshev: if E[V] -> 0, then g -> 0 in probability.
 * Borel and Cantelli: if the sum of E[V] is finite, then g -> 0 almost surely.
 * Robbins and Siegmund (1971): if V >= 0 and E[V(k + 1) | past] <= V(k) + b(k), where the b(k) >= 0
 * have a finite sum, then V converges almost surely. If g -> 0 in probability, its limit is 0. */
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

/* The first state in which f is a line, whose slope is not random and in the end is not 0. If there
 * is none, the number of states. */
static size_t state_with_slope(const mcsa_recursion *r, mcsa_expr f)
{
    for (size_t i = 0; i < r->state_count; i++) {
        mcsa_expr slope = r->states[i].is_finite ? NULL : mcsa_linear_slope(f, r->states[i].symbol);
        if (slope && !(slope->depends & ON_PATH) &&
            abs(mcsa_final_sign(mcsa_expansion(slope))) == 1)
            return i;
    }
    return r->state_count;
}

/* The base takes the place of a state in which it is linear, so that its own norm is used. It gets
 * a name of its own, since it need not lie in that state's range. */
bool mcsa_has_summable_drift(mcsa_proof *p, mcsa_expr f, mcsa_expr base, slong degree)
{
    mcsa_algebra *algebra = p->algebra;
    const mcsa_centred *centred = mcsa_centre(p);
    const mcsa_recursion *r = &centred->recursion;
    f = mcsa_substituted(centred->change, f);
    base = mcsa_substituted(centred->change, base);
    mcsa_expr drift = mcsa_minus(mcsa_mean_over_draws(r, mcsa_one_step_on(r, f)), f);
    size_t replaced = state_with_slope(r, base);
    mcsa_expr *names = MCSA_TAKE(algebra, mcsa_expr, r->state_count),
              *powers = MCSA_TAKE(algebra, mcsa_expr, r->state_count);
    for (size_t i = 0; i < r->state_count; i++)
        names[i] = r->states[i].symbol;
    if (replaced < r->state_count) {
        mcsa_expr x = names[replaced];
        names[replaced] =
            mcsa_name(algebra, OP_UNKNOWN, replaced, "t", mcsa_enclose(base, MCSA_EVERYWHERE));
        mcsa_expr move = mcsa_over(mcsa_minus(names[replaced], base), mcsa_linear_slope(base, x));
        drift = mcsa_at(drift, x, mcsa_plus(x, move));
    }
    for (size_t i = 0; i < r->state_count; i++) {
        mcsa_expr value = i == replaced ? base : names[i];
        powers[i] = mcsa_involves(drift, names[i]) ? mcsa_raised(value, degree) : algebra->zero;
    }
    mcsa_asymptotic *by_state = MCSA_TAKE(algebra, mcsa_asymptotic, r->state_count),
                    *moments = MCSA_TAKE(algebra, mcsa_asymptotic, algebra->atom_room);
    mcsa_closed_means(p, r, r->state_count, powers, by_state);
    for (size_t i = 0; i < r->state_count; i++)
        moments[mcsa_atom_number(names[i])] = by_state[i];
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
    mcsa_asymptotic mean = square;
    for (slong degree = 2;; degree += 2) {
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
        MCSA_REQUIRE(p->algebra, degree < HIGHEST_DEGREE, "no moment falls fast enough");
        mean = mcsa_closed_mean(p, mcsa_raised(g, degree + 2));
    }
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
    if (mcsa_order_trend(mcsa_size_of(square)) >= 0)
        square = mcsa_settled(square);
    bool vanishes = mcsa_order_trend(mcsa_size_of(square)) < 0;
    mcsa_require_known(p, vanishes || square.count > 0, "the mean square");
    mcsa_argue(p, NULL, "The mean square of %s is %s.",
               gap->depends & ON_COLUMNS ? "the error" : mcsa_text_of(gap),
               mcsa_series_text(square));
    mcsa_decide(p, vanishes);
}
