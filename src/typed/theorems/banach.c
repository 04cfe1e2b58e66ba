/* Banach's theorem. Let x(k + 1) = F(x(k)), with F continuous. If |F'| <= L < 1 within d of some
 * x(k), and |F(x(k)) - x(k)| <= (1 - L) d, then F has one fixed point there, and x - fixed point =
 * O(L^k). The path is followed in balls until that can be shown. */
#include "typed/theorems/proof.h"

enum { MOST_STEPS = 2048, PATH_PRECISION = 8 * MCSA_PRECISION };

/* An L below 1, or infinity. Half of the room is left for rounding. */
static double contraction_near(mcsa_expr slope, mcsa_expr x, mcsa_interval at, double step,
                               mcsa_interval *region)
{
    double here = mcsa_magnitude(mcsa_enclose(slope, mcsa_box_with(MCSA_EVERYWHERE, x, at)));
    double reach = 4 * step / (1 - here) + 1e-9 * fmax(mcsa_magnitude(at), 1e-9);
    if (!(here < 1) || !isfinite(reach))
        return INFINITY;
    *region = mcsa_between(at.low - reach, at.high + reach);
    double L = mcsa_magnitude(mcsa_enclose(slope, mcsa_box_with(MCSA_EVERYWHERE, x, *region)));
    return 2 * step < (1 - L) * reach ? L : INFINITY;
}

/* To six decimals, or as many more as keep it below 1. */
static double rounded_up(double L)
{
    double scale = 1e6;
    while (floor(L * scale) + 1 == scale)
        scale *= 10;
    return (floor(L * scale) + 1) / scale;
}

mcsa_asymptotic mcsa_path_by_banach(mcsa_proof *p, size_t state, bool surely)
{
    (void)surely;
    mcsa_algebra *algebra = p->algebra;
    mcsa_exact_state s = p->recursion->states[state];
    MCSA_HYPOTHESIS(p, s.next->depends == ON_UNKNOWNS && !s.start->depends &&
                           mcsa_only_state(p->recursion, s.next) == state &&
                           mcsa_is_continuous(s.next, ON_UNKNOWNS));
    mcsa_expr slope = mcsa_derivative(s.next, s.symbol), g = mcsa_minus(s.symbol, s.next);
    const mcsa_real *x = mcsa_value_at(s.start, 0, NULL, NULL, PATH_PRECISION);
    for (int k = 1; k <= MOST_STEPS && mcsa_real_is_finite(x);
         k++, x = mcsa_value_at(s.next, 1, &s.symbol, x, PATH_PRECISION)) {
        if (k & (k - 1))
            continue;
        mcsa_interval region = mcsa_real_interval(x);
        mcsa_interval step = mcsa_real_interval(mcsa_value_at(g, 1, &s.symbol, x, PATH_PRECISION));
        double L =
            contraction_near(slope, s.symbol, mcsa_real_interval(x), mcsa_magnitude(step), &region);
        if (isinf(L) || mcsa_enclose(g, mcsa_box_with(MCSA_EVERYWHERE, s.symbol, region)).undefined)
            continue;
        mcsa_expr root = mcsa_scalar_root(p, g, s.symbol, region);
        double factor = rounded_up(L);
        mcsa_argue(p, "Banach's theorem",
                   "From step %d, %s stays where its update contracts, by a factor of at most "
                   "%.15g. By Banach's theorem it tends to the fixed point %s.",
                   k, mcsa_text_of(s.symbol), factor, mcsa_text_of(root));
        mcsa_order rate =
            mcsa_order_exponential(mcsa_function_of(MCSA_LOG, mcsa_literal(algebra, factor)),
                                   mcsa_order_power(0, algebra->one));
        return mcsa_series_plus(mcsa_series_constant(root), mcsa_big_o(algebra, rate));
    }
    mcsa_give_up(algebra, "the path does not reach a contraction");
}
