/* Steps with a finite sum never forget a draw.
 *
 * Let w(k + 1) = F(k, w(k), draws) be continuous in w, with |dF/dw - 1| <= L(k), where the L(k)
 * have a finite sum. Let one draw be added to it, with a coefficient in k alone that is not 0 from
 * some k on. Take a late step, and two paths that differ only in that draw. They then stay at least
 * the product of the 1 - L(k) times as far apart, which is not 0. They have the same law, so
 * neither tends to a constant in probability. */
#include "typed/theorems/proof.h"

static bool is_added_noise(const mcsa_exact_draw *z, mcsa_expr next)
{
    mcsa_expr slope = mcsa_linear_slope(next, z->symbol);
    bool varies =
        mcsa_draw_values(z->noise) != 1 &&
        (!z->chance ||
         mcsa_sign_if_known(mcsa_times(z->chance, mcsa_plus_integer(z->chance, -1))) == -1);
    return varies && slope && !(slope->depends & ON_PATH) &&
           abs(mcsa_final_sign(mcsa_expansion(slope))) == 1;
}

/* A pole can hide one: atan(1/w) jumps at 0, though its slope is bounded. */
static bool has_no_jump(mcsa_expr next, mcsa_expr w)
{
    mcsa_box late =
        mcsa_box_with(MCSA_EVERYWHERE, w->algebra->k, mcsa_between(MCSA_LATE, INFINITY));
    return mcsa_is_continuous(next, ON_UNKNOWNS) && !mcsa_bounds(next, w, late).undefined;
}

void mcsa_by_finite_steps(mcsa_proof *p)
{
    const mcsa_recursion *r = p->recursion;
    MCSA_HYPOTHESIS(p, mcsa_is_convergence(p->statement) && !p->statement->infinity &&
                           r->state_count == 1);
    mcsa_expr w = r->states->symbol, next = r->states->next,
              scale = mcsa_linear_slope(p->subject, w);
    MCSA_HYPOTHESIS(p, scale && abs(mcsa_sign_if_known(scale)) == 1 &&
                           !(p->subject->depends & ON_COLUMNS) && has_no_jump(next, w));
    MCSA_HYPOTHESIS(p, !mcsa_chances_depend_on(r, ON_PATH));
    bool noisy = false;
    for (size_t j = 0; j < r->draw_count; j++)
        noisy |= is_added_noise(&r->draws[j], next);
    mcsa_collection parts = mcsa_collect(mcsa_plus_integer(mcsa_derivative(next, w), -1), ON_PATH);
    mcsa_order largest = NULL;
    for (size_t i = 0; i < parts.count; i++) {
        MCSA_HYPOTHESIS(p, mcsa_is_bounded(mcsa_bounds(parts.factors[i], w, MCSA_EVERYWHERE)));
        largest = mcsa_larger_order(largest, mcsa_size_of(mcsa_expansion(parts.coefficients[i])));
    }
    MCSA_HYPOTHESIS(p, noisy && largest && mcsa_is_summable(largest));
    mcsa_argue(p, "a coupling of two paths",
               "Steps like %s have a finite sum, and the slopes are bounded. So two paths that "
               "differ in one draw stay apart for ever, and no constant is the limit.",
               mcsa_order_text(p->algebra->one, largest));
    mcsa_decide(p, false);
}
