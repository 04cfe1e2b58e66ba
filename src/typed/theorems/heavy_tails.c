/* Student's t with nu degrees of freedom has no moment of order nu or more. So if f is a polynomial
 * of degree n >= nu in such a draw, with a leading coefficient that is not random and not 0, then
 * E|f| is infinite, whatever the other terms are. */
#include "typed/theorems/proof.h"

static bool has_no_mean(mcsa_expr f, const mcsa_exact_draw *z)
{
    enum { HIGHEST_DEGREE = 16 };
    if (!z->degrees || !mcsa_is_continuous(f, ON_COLUMNS))
        return false;
    for (int n = 0; n <= HIGHEST_DEGREE; n++, f = mcsa_derivative(f, z->symbol))
        if (!mcsa_involves(f, z->symbol))
            return n >= mcsa_moments_below(z->noise) && !(f->depends & ON_PATH) &&
                   abs(mcsa_final_sign(mcsa_expansion(f))) == 1;
    return false;
}

void mcsa_by_heavy_tails(mcsa_proof *p)
{
    const mcsa_statement *statement = p->statement;
    bool squared = statement->kind == MCSA_IN_MEAN_SQUARE || statement->variance;
    MCSA_HYPOTHESIS(
        p, p->is_defined && !statement->infinity &&
               (statement->kind == MCSA_IN_MEAN_SQUARE || mcsa_is_about_late_mean(statement)));
    mcsa_expr f =
        p->subject->depends & ON_COLUMNS ? p->subject : mcsa_one_step_on(p->recursion, p->subject);
    const mcsa_exact_draw *z = p->recursion->draws;
    while (z < p->recursion->draws + p->recursion->draw_count &&
           !has_no_mean(squared ? mcsa_raised(f, 2) : f, z))
        z++;
    MCSA_HYPOTHESIS(p, z < p->recursion->draws + p->recursion->draw_count);
    mcsa_argue(
        p, "the tails of Student's t",
        "At every late step the %s needs a moment that t(%g) does not have, so it is not finite.",
        squared ? "mean square" : "mean", z->noise.law.shape);
    mcsa_decide(p, false);
}
