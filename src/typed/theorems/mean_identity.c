/* E[f] = 0 at every k, where the moments close: a closed form of any order.
 *
 * Write E[f] as v(k) . m(k), with m(k + 1) = A(k) m(k). One step later it is (T v)(k) . m(k), where
 * T v = v(k + 1) A(k). If v, T v, ..., T^n v all give 0 at k = 1, and the last is a combination of
 * the others with constant weights, then so is every later one, and the mean is 0 for ever. */
#include "algebra/matrix.h"
#include "typed/theorems/proof.h"

enum { MOST_MOMENTS = 200, MOST_ORDER = 24 };

/* A vector's first term: the moment that it multiplies, its function of k, and its number. */
typedef struct {
    const mcsa_expr *entries;
    size_t moment;
    mcsa_expr function, weight; /* NULL for the vector 0 */
} vector;

static vector with_first_term(mcsa_proof *p, size_t count, const mcsa_expr *entries)
{
    for (size_t m = 0; m < count; m++) {
        mcsa_expr x = entries[m];
        if (mcsa_is_zero(x))
            continue;
        if (mcsa_is_rational(x))
            return (vector){entries, m, p->algebra->one, x};
        MCSA_HYPOTHESIS(p, mcsa_is_rational(mcsa_denominator(x)));
        mcsa_term first = *x->above->terms;
        return (vector){entries, m, mcsa_over(mcsa_term_value(first), first.coefficient),
                        mcsa_over(first.coefficient, mcsa_denominator(x))};
    }
    return (vector){.entries = entries};
}

/* Gaussian elimination: what is left of v, when its first term is that of no vector of the basis.
 */
static vector reduced(mcsa_proof *p, size_t count, vector v, size_t rank, const vector *basis)
{
    for (size_t b = 0; b < rank && v.weight; b++) {
        if (basis[b].moment != v.moment || !mcsa_same(basis[b].function, v.function))
            continue;
        mcsa_expr ratio = mcsa_over(v.weight, basis[b].weight);
        mcsa_expr *rest = MCSA_TAKE(p->algebra, mcsa_expr, count);
        for (size_t m = 0; m < count; m++)
            rest[m] = mcsa_minus(v.entries[m], mcsa_times(ratio, basis[b].entries[m]));
        return reduced(p, count, with_first_term(p, count, rest), rank, basis);
    }
    return v;
}

static void add_form(mcsa_expr *entries, mcsa_expr factor, mcsa_linear_form form)
{
    for (size_t i = 0; i < form.count; i++)
        entries[form.moments[i]] =
            mcsa_plus(entries[form.moments[i]], mcsa_times(factor, form.coefficients[i]));
}

void mcsa_require_zero_mean(mcsa_proof *p, const mcsa_recursion *r, mcsa_expr f)
{
    mcsa_algebra *algebra = p->algebra;
    mcsa_closure c = mcsa_closure_open(r, MOST_MOMENTS);
    mcsa_linear_form form = mcsa_mean_form(&c, f);
    mcsa_close(&c, UINT64_MAX);
    mcsa_expr *entries = mcsa_zero_matrix(algebra, c.count, 1).entries;
    add_form(entries, algebra->one, form);
    vector basis[MOST_ORDER];
    size_t rank = 0;
    for (;;) {
        vector v = reduced(p, c.count, with_first_term(p, c.count, entries), rank, basis);
        if (!v.weight)
            break;
        mcsa_expr first_mean = algebra->zero;
        entries = mcsa_zero_matrix(algebra, c.count, 1).entries;
        for (size_t m = 0; m < c.count; m++) {
            mcsa_expr at_first = mcsa_at_start(r, v.entries[m]);
            first_mean = mcsa_plus(first_mean, mcsa_times(at_first, c.moments[m].start));
            add_form(entries, mcsa_one_step_on(r, v.entries[m]), c.moments[m].next);
        }
        MCSA_HYPOTHESIS(p, rank < MOST_ORDER && mcsa_sign(first_mean) == 0);
        basis[rank++] = v;
    }
    if (rank == 0)
        mcsa_argue(p, "induction", "Whatever the past, the two sides have the same mean.");
    else
        mcsa_argue(p, "induction",
                   "The difference of the two sides obeys a linear recursion of order %zu, and is "
                   "0 at as many first steps. So by induction it always is.",
                   rank);
}
