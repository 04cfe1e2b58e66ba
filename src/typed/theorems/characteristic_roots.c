/* A sequence that obeys a linear recursion with constant coefficients is a sum of terms c k^j z^k.
 * The z are the roots of its minimal polynomial, each j is less than the root's multiplicity, and
 * no leading c is 0.
 *
 * So it has a finite limit just if every root is inside the unit circle, but for a simple one at 1.
 * It is O(k^j r^k) just if every root is within r, and those of size r have multiplicity at most j
 * + 1. The minimal polynomial leaves out an unstable root that the start does not excite.
 *
 * The same matrix decides steps that shrink: if m(k + 1) - m(k) = alpha(k) B m(k), with alpha > 0
 * and an infinite sum, a root of B's minimal polynomial to the right of 0 makes the sequence
 * unbounded.
 *
 * If the mean of any state is unstable in either way, the length of the vector of means tends to
 * infinity. */
#include "algebra/matrix.h"
#include "typed/theorems/proof.h"

enum { MOST_MOMENTS = 80 };

static mcsa_expr value_of(mcsa_linear_form form, const mcsa_expr *moments, mcsa_algebra *algebra)
{
    mcsa_expr sum = algebra->zero;
    for (size_t i = 0; i < form.count; i++)
        sum = mcsa_plus(sum, mcsa_times(form.coefficients[i], moments[form.moments[i]]));
    return sum;
}

typedef struct {
    mcsa_monic polynomial;
    const mcsa_expr *values; /* the first few */
    mcsa_expr alpha; /* NULL unless the steps shrink; the rest is then about the powers of B */
} sequence;

static mcsa_expr shrinking_step(const mcsa_closure *c)
{
    for (size_t m = 0; m < c->count; m++)
        for (size_t i = 0; i < c->moments[m].next.count; i++) {
            mcsa_expr entry = mcsa_plus_integer(c->moments[m].next.coefficients[i],
                                                c->moments[m].next.moments[i] == m ? -1 : 0);
            if (mcsa_is_constant(entry))
                continue;
            mcsa_asymptotic size = mcsa_settled(mcsa_expansion(entry));
            MCSA_REQUIRE(entry->algebra,
                         size.count > 0 && mcsa_order_trend(size.terms->order) < 0 &&
                             !mcsa_is_summable(size.terms->order),
                         "a coefficient depends on k");
            mcsa_expr alpha = mcsa_over(entry, size.terms->coefficient);
            MCSA_REQUIRE(entry->algebra, mcsa_is_positive(alpha, MCSA_EVERYWHERE, true),
                         "a step is not positive");
            return alpha;
        }
    return NULL;
}

/* A m or, if the steps shrink, B m. */
static const mcsa_expr *moments_after(const mcsa_closure *c, const mcsa_expr *moments,
                                      mcsa_expr alpha)
{
    mcsa_algebra *algebra = c->recursion->algebra;
    mcsa_expr *after = MCSA_TAKE(algebra, mcsa_expr, c->count);
    for (size_t m = 0; m < c->count; m++) {
        mcsa_expr next = value_of(c->moments[m].next, moments, algebra);
        after[m] = alpha ? mcsa_over(mcsa_minus(next, moments[m]), alpha) : next;
        MCSA_REQUIRE(algebra, mcsa_is_constant(after[m]), "a coefficient depends on k");
    }
    return after;
}

/* The first column of Hankel's matrix that depends on those before it gives the minimal polynomial.
 */
static sequence sequence_of(const mcsa_recursion *r, mcsa_expr f)
{
    mcsa_algebra *algebra = r->algebra;
    mcsa_closure c = mcsa_closure_open(r, MOST_MOMENTS);
    mcsa_linear_form form = mcsa_mean_form(&c, f);
    mcsa_close(&c, UINT64_MAX);
    size_t n = c.count, *pivots = MCSA_TAKE(algebra, size_t, n);
    mcsa_expr *values = MCSA_TAKE(algebra, mcsa_expr, 2 * n),
              *starts = MCSA_TAKE(algebra, mcsa_expr, n);
    mcsa_expr alpha = shrinking_step(&c);
    for (size_t m = 0; m < n; m++)
        starts[m] = c.moments[m].start;
    const mcsa_expr *moments = starts;
    for (size_t k = 0; k < 2 * n; k++) {
        values[k] = value_of(form, moments, algebra);
        MCSA_REQUIRE(algebra, mcsa_is_constant(values[k]), "a coefficient depends on k");
        moments = moments_after(&c, moments, alpha);
    }
    mcsa_exact_matrix hankel = mcsa_zero_matrix(algebra, n, n + 1);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < hankel.columns; j++)
            MCSA_ENTRY(hankel, i, j) = values[i + j];
    size_t degree = mcsa_row_reduce(hankel, pivots);
    sequence s = {{degree, MCSA_TAKE(algebra, mcsa_expr, degree + 1)}, values, alpha};
    for (size_t i = 0; i <= degree; i++)
        s.polynomial.coefficients[i] =
            i < degree ? mcsa_negated(MCSA_ENTRY(hankel, i, degree)) : algebra->one;
    return s;
}

/* Divides out the root, and gives its multiplicity. */
static slong remove_root(mcsa_monic *q, mcsa_expr root)
{
    mcsa_monic shifted = mcsa_shifted(*q, root);
    size_t count = 0;
    while (mcsa_sign(shifted.coefficients[count]) == 0)
        count++;
    *q = mcsa_shifted((mcsa_monic){q->degree - count, shifted.coefficients + count},
                      mcsa_negated(root));
    return (slong)count;
}

/* The rest of the polynomial, applied to the sequence, leaves only the constant. NULL if there is
 * no limit. */
static mcsa_expr limit_of(sequence s, mcsa_algebra *algebra)
{
    if (remove_root(&s.polynomial, algebra->one) > 1 ||
        mcsa_roots_within(s.polynomial, algebra->one) <= 0)
        return NULL;
    mcsa_expr sum = algebra->zero;
    for (size_t i = 0; i <= s.polynomial.degree; i++)
        sum = mcsa_plus(sum, mcsa_times(s.polynomial.coefficients[i], s.values[i]));
    return mcsa_over(sum, mcsa_total(algebra, s.polynomial.degree + 1, s.polynomial.coefficients));
}

static bool is_unstable(sequence s, mcsa_algebra *algebra)
{
    return (s.alpha ? mcsa_roots_left_of(s.polynomial, algebra->zero)
                    : mcsa_roots_within(s.polynomial, algebra->one)) < 0;
}

/* Whether each moment is a chance, or the mean of a state of f on some event. */
static bool are_states_of(const mcsa_closure *c, mcsa_expr f)
{
    for (size_t m = 0; m < c->count; m++) {
        mcsa_expr monomial = c->moments[m].monomial;
        const mcsa_atom *atom = mcsa_as_atom(monomial);
        bool is_state_of_f = atom && atom->op == OP_UNKNOWN && mcsa_involves(f, monomial);
        if (!is_state_of_f && !mcsa_is_rational(monomial))
            return false;
    }
    return true;
}

/* A positive definite quadratic, or its root, grows with the vector; and by Jensen's inequality so
 * does its mean. */
static void by_unstable_matrix(mcsa_proof *p, void *context)
{
    (void)context;
    const mcsa_recursion *r = p->recursion;
    const mcsa_atom *root = mcsa_as_atom(p->subject);
    mcsa_expr f = root && (root->op == OP_SQRT || root->op == OP_ABS) ? root->square : p->subject;
    size_t n = 0, *states = MCSA_TAKE(p->algebra, size_t, r->state_count);
    MCSA_HYPOTHESIS(p, !p->statement->variance && !(f->depends & (ON_K | ON_COLUMNS)) &&
                           !mcsa_is_order(p->statement));
    for (size_t i = 0; i < r->state_count; i++)
        if (mcsa_involves(f, r->states[i].symbol))
            states[n++] = i;
    mcsa_closure means = mcsa_closure_open(r, MOST_MOMENTS);
    mcsa_exact_matrix curvature = mcsa_zero_matrix(p->algebra, n, n);
    bool unstable = false;
    for (size_t i = 0; i < n; i++) {
        mcsa_expr x = r->states[states[i]].symbol, slope = mcsa_derivative(f, x);
        for (size_t j = 0; j < n; j++) {
            mcsa_expr entry = mcsa_linear_slope(slope, r->states[states[j]].symbol);
            MCSA_HYPOTHESIS(p,
                            entry && mcsa_is_constant(entry) && mcsa_is_continuous(f, ON_UNKNOWNS));
            MCSA_ENTRY(curvature, i, j) = mcsa_negated(entry);
        }
        mcsa_mean_form(&means, x);
        unstable = unstable || is_unstable(sequence_of(r, x), p->algebra);
    }
    mcsa_close(&means, UINT64_MAX);
    MCSA_HYPOTHESIS(p,
                    unstable && are_states_of(&means, f) &&
                        mcsa_roots_left_of(mcsa_characteristic(curvature), p->algebra->zero) > 0);
    mcsa_argue(p, "characteristic roots",
               "The matrix of the mean step has an unstable eigenvalue, which the start excites. "
               "So %s grows without bound.",
               p->statement->subject_text);
    mcsa_decide(p, p->statement->infinity > 0);
}

static bool has_claimed_order(mcsa_proof *p, sequence s)
{
    mcsa_algebra *algebra = p->algebra;
    mcsa_asymptotic claimed = mcsa_settled(mcsa_expansion(p->claimed));
    MCSA_HYPOTHESIS(p, claimed.count > 0);
    mcsa_expr change = mcsa_series_limit(mcsa_relative_change(claimed.terms->order));
    MCSA_HYPOTHESIS(p, change && mcsa_sign(mcsa_plus_integer(change, 1)) > 0);
    mcsa_expr r = mcsa_plus_integer(change, 1);
    slong plus = remove_root(&s.polynomial, r), minus = remove_root(&s.polynomial, mcsa_negated(r));
    int within = mcsa_roots_within(s.polynomial, r);
    MCSA_HYPOTHESIS(p, within != 0 &&
                           (plus != minus || plus == 0 || p->statement->kind == MCSA_BIG_O));
    if (within < 0 || plus + minus == 0) {
        mcsa_argue(p, NULL, "%s root is %s than %s in size.", within < 0 ? "Some" : "Every",
                   within < 0 ? "larger" : "smaller", mcsa_text_of(r));
        return within > 0 && p->statement->kind == MCSA_BIG_O;
    }
    mcsa_order order =
        mcsa_order_power(0, mcsa_integer(algebra, (plus > minus ? plus : minus) - 1));
    order = mcsa_order_times(order, mcsa_order_exponential(mcsa_function_of(MCSA_LOG, r),
                                                           mcsa_order_power(0, algebra->one)));
    mcsa_argue(p, NULL, "Its largest roots give the order %s.",
               mcsa_order_text(algebra->one, order));
    int excess = mcsa_order_compare(order, claimed.terms->order);
    return p->statement->kind == MCSA_THETA ? excess == 0 : excess <= 0;
}

static void refute_by_mean(mcsa_proof *p, void *context)
{
    (void)context;
    MCSA_HYPOTHESIS(p, !p->statement->infinity &&
                           is_unstable(sequence_of(p->recursion, p->subject), p->algebra));
    mcsa_argue(p, "characteristic roots",
               "The matrix of the mean step has an unstable eigenvalue, which the start excites. "
               "So the mean is unbounded.");
    mcsa_decide(p, false);
}

void mcsa_by_characteristic_roots(mcsa_proof *p)
{
    const mcsa_statement *statement = p->statement;
    mcsa_recursion r = *p->recursion;
    mcsa_expr f = p->subject;
    bool square = statement->kind == MCSA_IN_MEAN_SQUARE && r.draw_count > 0;
    MCSA_HYPOTHESIS(p,
                    p->is_defined && (mcsa_is_about_late_mean(statement) ||
                                      (square && mcsa_is_zero(p->tolerance)) ||
                                      (mcsa_is_about_path_limit(statement) && r.draw_count == 0)));
    if (!square && mcsa_try(p, by_unstable_matrix, NULL))
        return;
    if (square && mcsa_try(p, refute_by_mean, NULL))
        return;
    if (statement->variance) {
        r = mcsa_with_copy(p->recursion, &f);
        f = mcsa_scaled(mcsa_raised(f, 2), 1, 2);
    }
    sequence s = sequence_of(&r, square ? mcsa_raised(mcsa_minus(f, p->claimed), 2) : f);
    if (s.alpha) {
        MCSA_HYPOTHESIS(p, !statement->variance && !mcsa_is_order(statement));
        refute_by_mean(p, NULL);
        return;
    }
    mcsa_argue(p, "characteristic roots",
               "%s obeys a linear recursion of order %zu, with constant coefficients.",
               square ? "The mean square of the error" : statement->subject_text,
               s.polynomial.degree);
    if (mcsa_is_order(statement)) {
        mcsa_decide(p, has_claimed_order(p, s));
        return;
    }
    mcsa_expr limit = limit_of(s, p->algebra);
    MCSA_HYPOTHESIS(p, limit || !statement->infinity);
    if (limit)
        mcsa_argue(p, NULL, "Its roots are stable, and its limit is %s.", mcsa_text_of(limit));
    else
        mcsa_argue(p, NULL, "A root is on or outside the unit circle, so it has no finite limit.");
    if (!limit || statement->kind == MCSA_CONVERGES)
        mcsa_decide(p, limit != NULL);
    else
        mcsa_decide(p, square ? mcsa_sign(limit) == 0
                              : mcsa_has_claimed_limit(p, mcsa_series_constant(limit)));
}
