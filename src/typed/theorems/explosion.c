/* A step that overshoots more each time never comes back.
 *
 * With positive probability, every draw with a mean is at most k in size at step k, since the
 * chances of the exceptions have a finite sum. Suppose that then |w(k)| >= R k gives |w(k + 1)| >=
 * R (k + 1), at every step. If w starts that far out, or a draw without a bound can put it there,
 * then |w| grows without bound on a share of the paths, and has no finite limit in any sense. */
#include "typed/theorems/proof.h"

static bool exceeds_in_size(mcsa_expr x, mcsa_expr bound)
{
    mcsa_interval above = mcsa_enclose(mcsa_minus(x, bound), MCSA_EVERYWHERE),
                  below = mcsa_enclose(mcsa_minus(mcsa_negated(x), bound), MCSA_EVERYWHERE);
    return mcsa_is_above_zero(above, false) || mcsa_is_above_zero(below, false);
}

static bool overshoots(mcsa_proof *p, mcsa_expr next, mcsa_expr w, double R)
{
    mcsa_algebra *algebra = p->algebra;
    mcsa_expr k = algebra->k, t = mcsa_name(algebra, OP_UNKNOWN, 0, "t", mcsa_between(R, INFINITY));
    mcsa_expr far = mcsa_times(k, t),
              bound = mcsa_times(mcsa_literal(algebra, R), mcsa_plus_integer(k, 1));
    return exceeds_in_size(mcsa_at(next, w, mcsa_negated(far)), bound) &&
           exceeds_in_size(mcsa_at(next, w, far), bound);
}

void mcsa_by_explosion(mcsa_proof *p)
{
    const mcsa_recursion *r = p->recursion;
    MCSA_HYPOTHESIS(p, mcsa_is_about_path_limit(p->statement) && !p->statement->infinity &&
                           r->state_count == 1);
    mcsa_expr w = r->states->symbol, next = r->states->next,
              scale = mcsa_linear_slope(p->subject, w);
    MCSA_HYPOTHESIS(p, scale && abs(mcsa_sign_if_known(scale)) == 1 &&
                           !(p->subject->depends & (ON_K | ON_COLUMNS)));
    double reach =
        mcsa_enclose(mcsa_applied(OP_ABS, 0, r->states->start, NULL), MCSA_EVERYWHERE).low;
    for (const mcsa_exact_draw *z = r->draws; z < r->draws + r->draw_count; z++) {
        mcsa_interval support = mcsa_draw_support(z->noise);
        if (mcsa_is_bounded(support))
            continue;
        MCSA_HYPOTHESIS(p, mcsa_moments_below(z->noise) > 1);
        mcsa_expr slope = mcsa_linear_slope(r->states->next, z->symbol);
        if (slope && mcsa_enclose(slope, MCSA_EVERYWHERE).nonzero)
            reach = INFINITY;
        mcsa_expr share =
            mcsa_name(p->algebra, OP_COLUMN, 0, "u", mcsa_between(fmax(support.low, -1), 1));
        next = mcsa_at(next, z->symbol, mcsa_times(p->algebra->k, share));
    }
    double R = fmin(reach, 1e6);
    MCSA_HYPOTHESIS(p, R > 0 && overshoots(p, next, w, R));
    mcsa_argue(p, "induction",
               "Once |%s| is at least %g k, each step overshoots by enough to keep it so, unless a "
               "draw exceeds k. That happens with positive probability, so it has no finite limit.",
               mcsa_text_of(w), R);
    mcsa_decide(p, false);
}
