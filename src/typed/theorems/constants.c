/* The constant that Chung's lemma leaves open, by telescoping, as in Euler and Maclaurin's formula.
 *
 * Let m(k + 1) = a(k) m(k) + f(k), with a and f known exactly. Let P and H be the first terms of a
 * particular and of a homogeneous solution. Then y = (m - P) / H obeys y(k + 1) = (1 + R) y + S,
 * where R and S are small and known exactly. If both are 0, y is the constant. If they are at most
 * M / k^2 from N on, their sums are at most M / (N - 1), which bounds how far y moves after step N.
 * The value of a series is the case a = 1. */
#include "typed/theorems/proof.h"

/* The error is about N^-TERMS, which is 2^-96. */
enum { N = 256, TERMS = 12, MOST_MOMENTS = 8 };

static mcsa_expr next_step(mcsa_expr x)
{
    return mcsa_at(x, x->algebra->k, mcsa_plus_integer(x->algebra->k, 1));
}

/* Of the sum of |rest| from N on, doubled against rounding. It may be infinite. */
static double tail_bound(mcsa_proof *p, mcsa_expr rest)
{
    mcsa_box tail = mcsa_box_with(MCSA_EVERYWHERE, p->algebra->k, mcsa_between(N, INFINITY));
    mcsa_interval M = mcsa_enclose(mcsa_times(rest, mcsa_raised(p->algebra->k, 2)), tail);
    return 2 * mcsa_magnitude(M) / (N - 1);
}

typedef struct {
    mcsa_expr start, a, f, P, H;
} recurrence;

static const mcsa_real *at_step(mcsa_expr x, slong k)
{
    mcsa_real *step = mcsa_take_reals(x->algebra, 1);
    mcsa_real_set_ratio(step, k, 1);
    return mcsa_value_at(x, 1, &x->algebra->k, step, MCSA_PRECISION);
}

/* With r and s the two sums, y moves by at most (|y| + s) (exp(r) - 1) + s. For r <= 1,
 * exp(r) - 1 <= 2 r. */
static mcsa_expr enclosed_constant(mcsa_proof *p, recurrence m, mcsa_expr R, mcsa_expr S)
{
    double r = tail_bound(p, R), s = tail_bound(p, S);
    MCSA_HYPOTHESIS(p, r <= 1 && isfinite(s));
    mcsa_real *y = mcsa_take_reals(p->algebra, 2), *error = y + 1;
    mcsa_real_set(y, mcsa_value(m.start));
    for (slong k = 1; k <= N; k++) {
        mcsa_real_operate(y, OP_MULTIPLY, 0, y, at_step(k < N ? m.a : mcsa_raised(m.H, -1), k),
                          MCSA_PRECISION);
        mcsa_real_operate(y, OP_ADD, 0, y,
                          at_step(k < N ? m.f : mcsa_negated(mcsa_over(m.P, m.H)), k),
                          MCSA_PRECISION);
    }
    mcsa_interval size = mcsa_real_interval(y);
    MCSA_HYPOTHESIS(p, mcsa_is_bounded(size));
    arb_set_d(error->ball, (mcsa_magnitude(size) + s) * 2 * r + s);
    mcsa_real_get_ball(y->ball, y, MCSA_PRECISION);
    arb_add_error(y->ball, error->ball);
    y->is_rational = false;
    return mcsa_enclosed(p->algebra, y, size);
}

/* Gives the moment's expansion, and its closed form if it has one. It gives up unless a is
 * positive in the end and H has a term, as it takes the logarithm of one and divides by the other.
 */
static mcsa_asymptotic solve(mcsa_proof *p, recurrence m, mcsa_expr *closed_form)
{
    mcsa_algebra *algebra = p->algebra;
    mcsa_asymptotic b = mcsa_expansion(mcsa_plus_integer(m.a, -1));
    mcsa_asymptotic particular = mcsa_particular_solution(b, mcsa_expansion(m.f)),
                    homogeneous = mcsa_homogeneous_solution(b);
    m.P = mcsa_terms_formula(particular);
    m.H = mcsa_terms_formula(homogeneous);
    mcsa_expr R = mcsa_plus_integer(mcsa_over(mcsa_times(m.a, m.H), next_step(m.H)), -1);
    mcsa_expr S =
        mcsa_over(mcsa_minus(mcsa_plus(mcsa_times(m.a, m.P), m.f), next_step(m.P)), next_step(m.H));
    bool exact = mcsa_is_zero(R) && mcsa_is_zero(S) &&
                 !mcsa_enclose(m.P, MCSA_EVERYWHERE).undefined &&
                 !mcsa_enclose(m.H, MCSA_EVERYWHERE).undefined;
    mcsa_expr C = exact
                      ? mcsa_at(mcsa_over(mcsa_minus(m.start, m.P), m.H), algebra->k, algebra->one)
                      : enclosed_constant(p, m, R, S);
    mcsa_expr formula = mcsa_plus(m.P, mcsa_times(C, m.H));
    *closed_form = exact ? formula : NULL;
    return mcsa_series_plus(mcsa_expansion(formula), exact
                                                         ? mcsa_big_o(algebra, NULL)
                                                         : mcsa_little_o(homogeneous.terms->order));
}

typedef struct {
    mcsa_closure closure;
    mcsa_expr closed_forms[MOST_MOMENTS];
    mcsa_asymptotic series[MOST_MOMENTS];
    bool started[MOST_MOMENTS];
} moments;

/* Each moment may be fed by others only if they have closed forms. */
static mcsa_asymptotic series_of(mcsa_proof *p, moments *all, size_t m)
{
    if (all->series[m].algebra)
        return all->series[m];
    MCSA_HYPOTHESIS(p, !all->started[m]);
    all->started[m] = true;
    mcsa_linear_form next = all->closure.moments[m].next;
    recurrence r = {all->closure.moments[m].start, p->algebra->zero, .f = p->algebra->zero};
    for (size_t i = 0; i < next.count; i++) {
        if (next.moments[i] == m) {
            r.a = next.coefficients[i];
            continue;
        }
        series_of(p, all, next.moments[i]);
        MCSA_HYPOTHESIS(p, all->closed_forms[next.moments[i]]);
        r.f = mcsa_plus(r.f, mcsa_times(next.coefficients[i], all->closed_forms[next.moments[i]]));
    }
    /* A mean that starts at rest stays there, though its expansion may not be exact. */
    if (!mcsa_same(mcsa_plus(mcsa_times(r.a, r.start), r.f), r.start))
        return all->series[m] = solve(p, r, &all->closed_forms[m]);
    all->closed_forms[m] = r.start;
    return all->series[m] = mcsa_series_constant(r.start);
}

static mcsa_asymptotic mean_of(mcsa_proof *p, mcsa_expr f)
{
    moments all = {.closure = mcsa_closure_open(p->recursion, MOST_MOMENTS)};
    mcsa_linear_form form = mcsa_mean_form(&all.closure, f);
    mcsa_close(&all.closure, UINT64_MAX);
    mcsa_asymptotic mean = mcsa_big_o(p->algebra, NULL);
    for (size_t i = 0; i < form.count; i++)
        mean = mcsa_series_plus(mean, mcsa_series_times(mcsa_expansion(form.coefficients[i]),
                                                        series_of(p, &all, form.moments[i])));
    return mean;
}

void mcsa_by_telescoping(mcsa_proof *p)
{
    MCSA_HYPOTHESIS(p, p->is_defined &&
                           (mcsa_is_about_late_mean(p->statement) ||
                            (mcsa_is_convergence(p->statement) && p->recursion->draw_count == 0)));
    p->algebra->series_terms = TERMS;
    mcsa_asymptotic mean = mean_of(p, p->subject);
    if (p->statement->variance)
        mean = mcsa_series_minus(mean_of(p, mcsa_raised(p->subject, 2)),
                                 mcsa_series_times(mean, mean));
    mcsa_argue(
        p, "Euler-Maclaurin",
        "The recursion telescopes, up to a rest that is bounded, and that gives its constant.");
    mcsa_conclude_from_mean(p, mean);
}
