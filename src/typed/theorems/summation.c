/* The value of a series, by telescoping. If P(k + 1) - P(k) = f(k) - R(k), and P vanishes at
 * infinity, then the sum of f from N on is -P(N) plus that of R. P is the first terms of the
 * expansion of the partial sums, as in Euler and Maclaurin's formula. If |R| <= M / k^q from N on,
 * its sum is at most M (N - 1)^(1 - q) / (q - 1). */
#include "typed/theorems/proof.h"

/* The error is about N^-TERMS, which is 2^-96. */
enum { N = 256, TERMS = 12 };

static mcsa_expr bound_on_rest(mcsa_proof *p, mcsa_expr rest, mcsa_order order)
{
    mcsa_algebra *algebra = p->algebra;
    mcsa_expr exponent = mcsa_order_exponent(order);
    MCSA_HYPOTHESIS(p, !exponent || mcsa_is_rational(exponent));
    slong q =
        exponent ? (slong)fmin(floor(-fmpq_get_d(exponent->fraction)) + 1, TERMS + 1) : TERMS + 1;
    mcsa_interval M =
        mcsa_enclose(mcsa_times(rest, mcsa_raised(algebra->k, q)),
                     mcsa_box_with(MCSA_EVERYWHERE, algebra->k, mcsa_between(N, INFINITY)));
    MCSA_HYPOTHESIS(p, q >= 2 && mcsa_is_bounded(M));
    return mcsa_times(mcsa_literal(algebra, 2 * fmax(-M.low, M.high)),
                      mcsa_raised(mcsa_integer(algebra, N - 1), 1 - q));
}

static mcsa_expr enclosed_sum(mcsa_proof *p, mcsa_expr f, mcsa_expr P, mcsa_expr error)
{
    mcsa_algebra *algebra = p->algebra;
    mcsa_real *sum = mcsa_take_reals(algebra, 2), *k = sum + 1;
    for (slong n = 1; n <= N; n++) {
        mcsa_real_set_ratio(k, n, 1);
        mcsa_real_operate(
            sum, OP_ADD, 0, sum,
            mcsa_value_at(n < N ? f : mcsa_negated(P), 1, &algebra->k, k, MCSA_PRECISION),
            MCSA_PRECISION);
    }
    mcsa_real_get_ball(sum->ball, sum, MCSA_PRECISION);
    mcsa_real_get_ball(k->ball, mcsa_value(error), MCSA_PRECISION);
    arb_add_error(sum->ball, k->ball);
    sum->is_rational = false;
    MCSA_HYPOTHESIS(p, mcsa_real_is_finite(sum));
    return mcsa_enclosed(algebra, sum, mcsa_between(0, 0));
}

void mcsa_by_summation(mcsa_proof *p)
{
    mcsa_algebra *algebra = p->algebra;
    const mcsa_recursion *r = p->recursion;
    MCSA_HYPOTHESIS(p, mcsa_is_convergence(p->statement) || p->statement->kind == MCSA_MEAN_LIMIT);
    MCSA_HYPOTHESIS(p, r->state_count == 1 && r->draw_count == 0 && !p->statement->variance &&
                           mcsa_same(p->subject, r->states->symbol));
    mcsa_expr f = mcsa_minus(r->states->next, r->states->symbol), k = algebra->k;
    algebra->series_terms = TERMS;
    mcsa_asymptotic terms = mcsa_expansion(f);
    MCSA_HYPOTHESIS(p, mcsa_is_summable(mcsa_size_of(terms)));
    mcsa_asymptotic sums = mcsa_partial_sums(terms);
    for (; sums.count > 0 && mcsa_order_trend(sums.terms->order) >= 0; sums.terms++)
        sums.count--;
    mcsa_expr P = mcsa_terms_formula(sums),
              rest = mcsa_minus(mcsa_plus(f, P), mcsa_at(P, k, mcsa_plus_integer(k, 1)));
    mcsa_expr sum =
        mcsa_is_zero(rest)
            ? mcsa_negated(mcsa_at(P, k, algebra->one))
            : enclosed_sum(
                  p, f, P,
                  bound_on_rest(p, rest, sums.remainder ? sums.remainder : mcsa_size_of(terms)));
    sum = mcsa_plus(r->states->start, sum);
    mcsa_argue(p, "Euler-Maclaurin", "The terms telescope, %s, and the sum is %s.",
               mcsa_is_zero(rest) ? "exactly" : "up to a rest that is bounded", mcsa_text_of(sum));
    mcsa_decide(p, mcsa_has_claimed_limit(p, mcsa_series_constant(sum)));
}
