/* Asymptotic expansions as k grows, each with a remainder. All arithmetic carries the remainder
 * along, so where leading terms cancel, what is left is still true. */
#ifndef MCSA_ALGEBRA_SERIES_H
#define MCSA_ALGEBRA_SERIES_H

#include "algebra/expression.h"

/* Orders of growth (order.c). An order is exp(c1 s1 + c2 s2 + ...), where each scale s is a product
 * of powers of k, log k, log log k, ... that grows, and each is slower than the one before. So k^a
 * is exp(a log k), and r^k is exp(k log r). Any two orders can be compared. */
enum { MCSA_LEVELS = 5 };

typedef struct {
    mcsa_expr coefficient, powers[MCSA_LEVELS];
} mcsa_scale;

typedef const struct mcsa_growth_order {
    mcsa_algebra *algebra;
    size_t count;
    const mcsa_scale *scales;
} * mcsa_order;

mcsa_order mcsa_order_one(mcsa_algebra *algebra);

/* Level 0 is k, level 1 is log k, and so on. */
mcsa_order mcsa_order_power(size_t level, mcsa_expr exponent);

/* O of this is o(1): it stands for something that vanishes, however slowly. */
mcsa_order mcsa_order_vanishing(mcsa_algebra *algebra);

/* exp(c x), for an x that grows. */
mcsa_order mcsa_order_exponential(mcsa_expr c, mcsa_order x);

/* The product of powers in a scale. */
mcsa_order mcsa_scale_order(mcsa_scale scale);

/* In these, NULL is the order of 0. */
mcsa_order mcsa_order_times(mcsa_order a, mcsa_order b);
mcsa_order mcsa_order_over(mcsa_order a, mcsa_order b);
mcsa_order mcsa_order_raised(mcsa_order a, mcsa_expr exponent);
int mcsa_order_compare(mcsa_order a, mcsa_order b);
mcsa_order mcsa_larger_order(mcsa_order a, mcsa_order b);

/* 1 if it grows, 0 if it is 1, and -1 if it vanishes. */
int mcsa_order_trend(mcsa_order a);

/* The integral test. */
bool mcsa_is_summable(mcsa_order a);

/* The limit of log(a) / log(k). NULL if that is infinite. */
mcsa_expr mcsa_order_exponent(mcsa_order a);

/* c times the order, as in "2*log(k)/k". */
const char *mcsa_order_text(mcsa_expr c, mcsa_order a);

/* As in "O(1/k)" or, with a factor that vanishes however slowly, "o(1/k)". */
const char *mcsa_bound_text(mcsa_order a);

/* Series (series.c). A coefficient may be 0 for some values of the parameters. */
typedef struct {
    mcsa_expr coefficient;
    mcsa_order order;
} mcsa_series_term;

typedef struct {
    mcsa_algebra *algebra;
    size_t count;
    const mcsa_series_term *terms; /* the largest first */
    mcsa_order remainder;          /* NULL if the terms are all that there is, from some k on */
} mcsa_asymptotic;

mcsa_asymptotic mcsa_series_of(mcsa_expr coefficient, mcsa_order order);
mcsa_asymptotic mcsa_series_constant(mcsa_expr value);
mcsa_asymptotic mcsa_big_o(mcsa_algebra *algebra, mcsa_order order);

mcsa_asymptotic mcsa_series_plus(mcsa_asymptotic a, mcsa_asymptotic b);
mcsa_asymptotic mcsa_series_minus(mcsa_asymptotic a, mcsa_asymptotic b);
mcsa_asymptotic mcsa_series_times(mcsa_asymptotic a, mcsa_asymptotic b);
mcsa_asymptotic mcsa_series_scaled(mcsa_expr factor, mcsa_asymptotic a);
mcsa_asymptotic mcsa_series_raised(mcsa_asymptotic a, mcsa_expr exponent);
mcsa_asymptotic mcsa_series_exp(mcsa_asymptotic a);
mcsa_asymptotic mcsa_series_log(mcsa_asymptotic a);

/* The sum of coefficients[n] small^n, for n up to the algebra's series_terms, and a remainder. */
mcsa_asymptotic mcsa_taylor(const mcsa_expr *coefficients, mcsa_asymptotic small);

/* An order that bounds it. */
static inline mcsa_order mcsa_size_of(mcsa_asymptotic a)
{
    return a.count ? a.terms->order : a.remainder;
}

/* The same series, whose first coefficient, if it still has one, is known not to be 0. */
mcsa_asymptotic mcsa_settled(mcsa_asymptotic a);

/* Its sign from some k on, or MCSA_SIGN_UNKNOWN. */
int mcsa_final_sign(mcsa_asymptotic a);

/* It gives up if that is lost in the remainder. */
mcsa_expr mcsa_coefficient_of(mcsa_asymptotic a, mcsa_order order);

/* NULL unless the series shows a finite limit. */
mcsa_expr mcsa_series_limit(mcsa_asymptotic a);

/* x(k + 1) / x(k) - 1 */
mcsa_asymptotic mcsa_relative_change(mcsa_order x);

/* Its first terms, up to one that is not constant, and the order of the rest. */
const char *mcsa_series_text(mcsa_asymptotic a);

/* Of a formula in k (expansion.c). */
mcsa_asymptotic mcsa_expansion(mcsa_expr x);

/* The same for any expression. `known` has a series for each of its names, at the atom's number,
 * and zeroed room for the other atoms. */
mcsa_asymptotic mcsa_expansion_given(mcsa_expr x, mcsa_asymptotic *known);

/* Linear recurrences (recurrence.c): x(k + 1) - x(k) = B(k) x(k) + f(k), from any start.
 *
 * B is given by rows. `signs` may be NULL, or say where each x lies from some k on. The solution
 * has a constant of unknown size for each part of the start that may show. */
mcsa_asymptotic *mcsa_solve_recurrence(size_t n, const mcsa_asymptotic *B, const mcsa_asymptotic *f,
                                       const mcsa_interval *signs);

/* The two parts of a scalar solution, where 1 + b is positive. The second is up to a constant
 * factor. */
mcsa_asymptotic mcsa_particular_solution(mcsa_asymptotic b, mcsa_asymptotic f);
mcsa_asymptotic mcsa_homogeneous_solution(mcsa_asymptotic b);

#endif
