/* Jaakkola, Jordan and Singh (1994), and Tsitsiklis (1994, Theorem 3), for states that are written
 * out.
 *
 * Let x(i) move by alpha(i, k) (F(i, x) - x(i) + noise), where F contracts in the maximum norm,
 * each state's steps meet condition 2 of Theorem 2.1, and the noise has mean 0 and a variance that
 * is O(1 + |x|^2). Then x tends to the fixed point of F almost surely. The same proof allows any
 * noise whose sizes have a finite square sum, and a bias with a finite sum.
 *
 * With F = x - g / M, for a large M, that is so if g is continuous, its Jacobian is bounded, and in
 * each row the diagonal entry exceeds the sizes of the others together, by a fixed margin. */
#include "typed/theorems/proof.h"

/* The least margin of a row, over both sides of each of its kinks. It gives up at the first that is
 * not positive. */
static double dominance(mcsa_proof *p, size_t n, const mcsa_expr *row, size_t diagonal)
{
    mcsa_algebra *algebra = p->algebra;
    for (size_t j = 0; j < n; j++) {
        const bool *present = mcsa_atoms_in(row[j]);
        for (size_t a = algebra->atom_count; a-- > 0;) {
            if (!present[a] || algebra->atoms[a].op != OP_LESS)
                continue;
            double least = INFINITY;
            for (int side = 0; side < 2; side++) {
                mcsa_expr *there = MCSA_TAKE(algebra, mcsa_expr, n);
                for (size_t l = 0; l < n; l++)
                    there[l] = mcsa_at(row[l], algebra->atoms[a].self, mcsa_integer(algebra, side));
                least = fmin(least, dominance(p, n, there, diagonal));
            }
            return least;
        }
    }
    mcsa_expr margin = row[diagonal];
    for (size_t j = 0; j < n; j++) {
        MCSA_HYPOTHESIS(p, mcsa_is_bounded(mcsa_enclose(row[j], MCSA_EVERYWHERE)));
        if (j != diagonal)
            margin = mcsa_minus(margin, mcsa_applied(OP_ABS, 0, row[j], NULL));
    }
    double least = mcsa_enclose(margin, MCSA_EVERYWHERE).low;
    MCSA_HYPOTHESIS(p, least > 0);
    return least;
}

mcsa_asymptotic mcsa_path_by_contraction(mcsa_proof *p, size_t state, bool surely)
{
    (void)surely;
    mcsa_mean_field field = mcsa_mean_field_of(p, state);
    size_t n = field.count;
    MCSA_HYPOTHESIS(p,
                    n > 1 && mcsa_is_summable(field.bias_order) && mcsa_meets_conditions(&field));
    const mcsa_expr *jacobian = mcsa_jacobian(&field);
    double margin = INFINITY;
    for (size_t i = 0; i < n; i++)
        margin = fmin(margin, dominance(p, n, jacobian + i * n, i));
    mcsa_expr root = mcsa_field_root(p, &field, jacobian, margin);
    mcsa_argue(p, "Tsitsiklis",
               "By Tsitsiklis's theorem, for %zu states: each moves toward a target that contracts "
               "in the maximum norm, by a margin of %.3g; %s. At the fixed point, %s is %s.",
               n, margin, mcsa_describe_conditions(&field), mcsa_text_of(*field.w),
               mcsa_text_of(root));
    return mcsa_series_plus(mcsa_series_constant(root), mcsa_little_o(mcsa_order_one(p->algebra)));
}
