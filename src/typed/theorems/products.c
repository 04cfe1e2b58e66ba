/* The strong law, for a product. Let x(k + 1) = u(k) x(k), with the u(k) independent and alike, and
 * E|log|u|| finite. Then log|x| / k tends to E[log|u|] almost surely, so its sign decides between 0
 * and infinity, whatever E[x] does. By Jensen's inequality it is negative if u >= 0 is random and
 * E[u] <= 1. */
#include "typed/theorems/proof.h"

typedef struct {
    mcsa_expr u, exponent;
} product;

static mcsa_expr factor_of(mcsa_proof *p, size_t state)
{
    const mcsa_recursion *r = p->recursion;
    mcsa_expr u = mcsa_over(r->states[state].next, r->states[state].symbol);
    MCSA_HYPOTHESIS(p, (u->depends & ON_VARIABLES) == ON_COLUMNS &&
                           !mcsa_chances_depend_on(r, ON_VARIABLES));
    return u;
}

static void find_exponent(mcsa_proof *p, void *context)
{
    product *x = context;
    x->exponent = mcsa_mean_over_draws(
        p->recursion, mcsa_function_of(MCSA_LOG, mcsa_applied(OP_ABS, 0, x->u, NULL)));
}

mcsa_asymptotic mcsa_path_by_products(mcsa_proof *p, size_t state, bool surely)
{
    (void)surely;
    mcsa_algebra *algebra = p->algebra;
    product x = {.u = factor_of(p, state)};
    const char *name = mcsa_text_of(p->recursion->states[state].symbol);
    if (mcsa_try(p, find_exponent, &x)) {
        MCSA_HYPOTHESIS(p, mcsa_sign(x.exponent) < 0);
        mcsa_argue(p, "the strong law", "By the strong law, log|%s| / k tends to %s.", name,
                   mcsa_text_of(x.exponent));
    } else {
        mcsa_expr mean = mcsa_mean_over_draws(p->recursion, x.u),
                  square = mcsa_mean_over_draws(p->recursion, mcsa_raised(x.u, 2));
        MCSA_HYPOTHESIS(p, mcsa_is_positive(x.u, MCSA_EVERYWHERE, false) &&
                               mcsa_compare(mean, algebra->one) <= 0 &&
                               mcsa_compare(square, mcsa_raised(mean, 2)) > 0);
        mcsa_argue(p, "the strong law",
                   "The factors of %s are random, with mean %s. By Jensen's inequality and the "
                   "strong law, log|%s| / k has a negative limit.",
                   name, mcsa_text_of(mean), name);
    }
    /* exp(-c k) is O(exp(-sqrt(k))), whatever c > 0 is. */
    return mcsa_big_o(algebra,
                      mcsa_order_exponential(mcsa_integer(algebra, -1),
                                             mcsa_order_power(0, mcsa_ratio(algebra, 1, 2))));
}

void mcsa_by_growth(mcsa_proof *p)
{
    MCSA_HYPOTHESIS(p, p->is_defined && mcsa_is_about_path_limit(p->statement));
    size_t state = mcsa_only_state(p->recursion, p->subject);
    mcsa_exact_state s = p->recursion->states[state];
    product x = {.u = factor_of(p, state)};
    find_exponent(p, &x);
    MCSA_HYPOTHESIS(p, mcsa_same(p->subject, s.symbol) && mcsa_sign(x.exponent) > 0 &&
                           mcsa_enclose(s.start, MCSA_EVERYWHERE).nonzero);
    /* Its logarithm has a mean, so the factor is almost never 0. */
    MCSA_HYPOTHESIS(p, !p->statement->infinity || mcsa_is_positive(x.u, MCSA_EVERYWHERE, false));
    mcsa_argue(p, "the strong law", "By the strong law, log|%s| / k tends to %s almost surely.",
               p->statement->subject_text, mcsa_text_of(x.exponent));
    mcsa_decide(p, p->statement->infinity && mcsa_sign(s.start) == p->statement->infinity);
}
