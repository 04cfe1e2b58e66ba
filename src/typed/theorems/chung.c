/* Chung's lemma, on closed moments.
 *
 * Suppose that the means of finitely many functions of the states obey m(k + 1) = A(k) m(k), and
 * that each entry of A has an expansion in k. Then so does each mean: algebra/recurrence.c states
 * the lemma, and its matrix form. A formula in k alone is the case with no states.
 *
 * Leading terms would cancel in E[(w - 1)^2] = E[w^2] - 2 E[w] + 1, and take their signs with them.
 * So moments are taken about the limits of the means, and a variance as half the mean square of the
 * distance to an independent copy. */
#include "algebra/matrix.h"
#include "typed/theorems/proof.h"

enum { MOST_MOMENTS = 200, MOST_EARLY_STEPS = 64 };

/* A moment that starts at 0, and is fed only by such moments, is 0 for ever. */
static const bool *live_moments(const mcsa_closure *c)
{
    bool *live = MCSA_TAKE(c->recursion->algebra, bool, c->count);
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t m = 0; m < c->count; m++) {
            bool fed = !mcsa_is_zero(c->moments[m].start);
            for (size_t i = 0; i < c->moments[m].next.count; i++)
                fed |= live[c->moments[m].next.moments[i]];
            changed |= fed && !live[m];
            live[m] = fed;
        }
    }
    return live;
}

static int sign_at(mcsa_expr x, slong k)
{
    mcsa_real *step = mcsa_take_reals(x->algebra, 1);
    mcsa_real_set_ratio(step, k, 1);
    mcsa_interval value =
        mcsa_real_interval(mcsa_value_at(x, 1, &x->algebra->k, step, MCSA_PRECISION));
    if (value.nonzero)
        return value.low >= 0 ? 1 : -1;
    return mcsa_sign_if_known(mcsa_at(x, x->algebra->k, mcsa_integer(x->algebra, k)));
}

/* The sign of start * factor(1) * factor(2) * ..., once the factors stay positive. It is 0 if one
 * of them is, as when the first step is 1. */
static int final_sign(mcsa_expr start, mcsa_expr factor)
{
    int sign = mcsa_sign_if_known(start);
    for (slong k = 1; k <= MOST_EARLY_STEPS && abs(sign) == 1; k++) {
        mcsa_box later =
            mcsa_box_with(MCSA_EVERYWHERE, start->algebra->k, mcsa_between((double)k, INFINITY));
        int here = sign_at(factor, k);
        if (here == 1 && (k & (k - 1)) == 0 && mcsa_is_positive(factor, later, true))
            return sign;
        sign = here == MCSA_SIGN_UNKNOWN ? here : sign * here;
    }
    return sign == 0 ? 0 : MCSA_SIGN_UNKNOWN;
}

/* Where a moment lies, from some k on. */
static mcsa_interval final_range(const mcsa_proof *p, const mcsa_closure *c, const bool *live,
                                 size_t m)
{
    const mcsa_moment *moment = &c->moments[m];
    mcsa_expr factor = p->algebra->zero;
    bool homogeneous = p->thorough;
    for (size_t i = 0; i < moment->next.count; i++)
        if (moment->next.moments[i] == m)
            factor = moment->next.coefficients[i];
        else
            homogeneous &= !live[moment->next.moments[i]];
    int sign = homogeneous ? final_sign(moment->start, factor) : MCSA_SIGN_UNKNOWN;
    if (sign != MCSA_SIGN_UNKNOWN)
        return (mcsa_interval){sign < 0 ? -INFINITY : 0, sign > 0 ? INFINITY : 0,
                               .nonzero = sign != 0};
    return mcsa_between(mcsa_enclose(moment->monomial, MCSA_EVERYWHERE).low >= 0 ? 0 : -INFINITY,
                        INFINITY);
}

/* A moment that is 0 in the end is given the increment -m. Moment 0, the constant, is the forcing.
 */
static mcsa_asymptotic *solve(const mcsa_proof *p, const mcsa_closure *c)
{
    mcsa_algebra *algebra = p->algebra;
    size_t n = c->count;
    const bool *live = live_moments(c);
    mcsa_asymptotic *B = MCSA_TAKE(algebra, mcsa_asymptotic, n * n),
                    *f = MCSA_TAKE(algebra, mcsa_asymptotic, n);
    mcsa_asymptotic *known = MCSA_TAKE(algebra, mcsa_asymptotic, algebra->atom_room);
    mcsa_interval *ranges = MCSA_TAKE(algebra, mcsa_interval, n);
    for (size_t m = 0; m < n; m++) {
        for (size_t j = 0; j < n; j++)
            B[m * n + j] = mcsa_series_constant(j == m ? mcsa_integer(algebra, -1) : algebra->zero);
        f[m] = mcsa_series_constant(m == 0 ? algebra->one : algebra->zero);
        ranges[m] = m > 0 && live[m] ? final_range(p, c, live, m) : mcsa_between(0, 0);
        mcsa_linear_form next = c->moments[m].next;
        for (size_t i = 0; ranges[m].low < ranges[m].high && i < next.count; i++) {
            size_t j = next.moments[i];
            if (live[j])
                B[m * n + j] = mcsa_expansion_given(
                    mcsa_plus_integer(next.coefficients[i], j == m ? -1 : 0), known);
        }
    }
    return mcsa_solve_recurrence(n, B, f, ranges);
}

static void explain_step(mcsa_proof *p, const mcsa_closure *c, const mcsa_asymptotic *moments,
                         size_t m)
{
    mcsa_algebra *algebra = p->algebra;
    mcsa_asymptotic factor = mcsa_big_o(algebra, NULL), gain = factor;
    mcsa_linear_form next = c->moments[m].next;
    for (size_t i = 0; i < next.count; i++)
        if (next.moments[i] == m)
            factor = mcsa_expansion(next.coefficients[i]);
        else
            gain = mcsa_series_plus(gain, mcsa_series_times(mcsa_expansion(next.coefficients[i]),
                                                            moments[next.moments[i]]));
    const char *name = mcsa_format(algebra->arena, c->recursion->draw_count ? "E[%s]" : "%s",
                                   mcsa_text_of(c->moments[m].monomial));
    mcsa_argue(p, "Chung's lemma",
               "Each step multiplies %s by %s and adds %s, which is a case of Chung's lemma.", name,
               mcsa_series_text(factor), mcsa_series_text(gain));
}

void mcsa_closed_means(mcsa_proof *p, const mcsa_recursion *r, size_t count, const mcsa_expr *f,
                       mcsa_asymptotic *means)
{
    mcsa_closure c = mcsa_closure_open(r, MOST_MOMENTS);
    mcsa_linear_form *forms = MCSA_TAKE(p->algebra, mcsa_linear_form, count);
    for (size_t t = 0; t < count; t++)
        forms[t] = mcsa_mean_form(&c, f[t]);
    mcsa_close(&c, UINT64_MAX);
    const mcsa_asymptotic *moments = solve(p, &c);
    for (size_t t = 0; t < count; t++) {
        means[t] = mcsa_big_o(p->algebra, NULL);
        for (size_t i = 0; i < forms[t].count; i++)
            means[t] = mcsa_series_plus(means[t],
                                        mcsa_series_times(mcsa_expansion(forms[t].coefficients[i]),
                                                          moments[forms[t].moments[i]]));
    }
    if (c.count == 1)
        mcsa_argue(p, "expansion in k", "%s", "");
    else if (c.count <= 3 && count == 1 && !*p->argument && r->state_count == 1 &&
             forms->count == 1 && *forms->moments > 0 && c.moments[*forms->moments].mode == 0)
        explain_step(p, &c, moments, *forms->moments);
    else if (r->draw_count == 0)
        mcsa_argue(
            p, "Chung's lemma",
            "What it depends on obeys a linear recursion, which Chung's lemma expands in k.");
    else
        mcsa_argue(p, "Chung's lemma",
                   "The moments obey a closed linear recursion, which Chung's lemma solves.");
}

static void find_offsets(mcsa_proof *p, void *context)
{
    const mcsa_recursion *r = p->recursion;
    mcsa_expr *offsets = context, *states = MCSA_TAKE(p->algebra, mcsa_expr, r->state_count);
    mcsa_asymptotic *means = MCSA_TAKE(p->algebra, mcsa_asymptotic, r->state_count);
    for (size_t i = 0; i < r->state_count; i++)
        states[i] = r->states[i].is_finite ? p->algebra->zero : r->states[i].symbol;
    mcsa_closed_means(p, r, r->state_count, states, means);
    for (size_t i = 0; i < r->state_count; i++) {
        mcsa_expr limit = mcsa_series_limit(means[i]);
        if (limit && !(limit->depends & ON_BOUNDS))
            offsets[i] = limit;
    }
}

const mcsa_centred *mcsa_centre(mcsa_proof *p)
{
    if (p->centred)
        return p->centred;
    mcsa_proof aside = *p;
    mcsa_expr *offsets = mcsa_zero_matrix(p->algebra, p->recursion->state_count, 1).entries;
    mcsa_try(&aside, find_offsets, offsets);
    mcsa_centred *centred = MCSA_TAKE(p->algebra, mcsa_centred, 1);
    centred->recursion = mcsa_recentred(p->recursion, offsets, &centred->change);
    return p->centred = centred;
}

typedef struct {
    mcsa_expr f;
    mcsa_asymptotic mean;
} question;

static void by_all_moments(mcsa_proof *p, void *context)
{
    question *q = context;
    const mcsa_centred *centred = mcsa_centre(p);
    mcsa_expr f = mcsa_substituted(centred->change, q->f);
    mcsa_closed_means(p, &centred->recursion, 1, &f, &q->mean);
}

/* A mean may close by itself, as a martingale's does, or that of x^2 + y^2 under a rotation. It
 * then keeps its sign. */
static void as_its_own_moment(mcsa_proof *p, void *context)
{
    question *q = context;
    mcsa_recursion more = mcsa_with_own_moment(p->recursion, &q->f);
    mcsa_closed_means(p, &more, 1, &q->f, &q->mean);
}

mcsa_asymptotic mcsa_closed_mean(mcsa_proof *p, mcsa_expr f)
{
    question q = {.f = f};
    if (!mcsa_try(p, by_all_moments, &q))
        as_its_own_moment(p, &q);
    return q.mean;
}

mcsa_asymptotic mcsa_closed_variance(mcsa_proof *p, mcsa_expr f)
{
    mcsa_asymptotic variance;
    const mcsa_centred *centred = mcsa_centre(p);
    f = mcsa_substituted(centred->change, f);
    mcsa_recursion pair = mcsa_with_copy(&centred->recursion, &f);
    f = mcsa_scaled(mcsa_raised(f, 2), 1, 2);
    mcsa_closed_means(p, &pair, 1, &f, &variance);
    return variance;
}

/* The plain difference E[f^2] - E[f]^2 is cheaper, and serves unless too much cancels. */
static void by_difference(mcsa_proof *p, void *context)
{
    (void)context;
    const mcsa_centred *centred = mcsa_centre(p);
    mcsa_expr f = mcsa_substituted(centred->change, p->subject), powers[] = {f, mcsa_raised(f, 2)};
    mcsa_asymptotic means[MCSA_COUNT(powers)];
    mcsa_closed_means(p, &centred->recursion, MCSA_COUNT(powers), powers, means);
    mcsa_conclude_from_mean(p, mcsa_series_minus(means[1], mcsa_series_times(means[0], means[0])));
}

void mcsa_by_chung(mcsa_proof *p)
{
    MCSA_HYPOTHESIS(p, p->is_defined && mcsa_is_about_late_mean(p->statement));
    if (!p->statement->variance)
        mcsa_conclude_from_mean(p, mcsa_closed_mean(p, p->subject));
    else if (!mcsa_try(p, by_difference, NULL))
        mcsa_conclude_from_mean(p, mcsa_closed_variance(p, p->subject));
}
