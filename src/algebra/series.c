#include "algebra/series.h"

mcsa_asymptotic mcsa_big_o(mcsa_algebra *algebra, mcsa_order order)
{
    return (mcsa_asymptotic){algebra, .remainder = order};
}

mcsa_asymptotic mcsa_series_of(mcsa_expr coefficient, mcsa_order order)
{
    mcsa_series_term *term = MCSA_TAKE(coefficient->algebra, mcsa_series_term, 1);
    *term = (mcsa_series_term){coefficient, order};
    return (mcsa_asymptotic){coefficient->algebra, order && !mcsa_is_zero(coefficient),
                             .terms = term};
}

mcsa_asymptotic mcsa_series_constant(mcsa_expr value)
{
    return mcsa_series_of(value, mcsa_order_one(value->algebra));
}

mcsa_asymptotic mcsa_series_plus(mcsa_asymptotic a, mcsa_asymptotic b)
{
    if (!mcsa_size_of(a) || !mcsa_size_of(b))
        return mcsa_size_of(a) ? a : b;
    mcsa_algebra *algebra = a.algebra;
    mcsa_series_term *terms = MCSA_TAKE(algebra, mcsa_series_term, a.count + b.count);
    mcsa_asymptotic sum = {algebra, 0, terms, mcsa_larger_order(a.remainder, b.remainder)};
    for (size_t i = 0, j = 0; i < a.count || j < b.count;) {
        int larger = i == a.count ? -1 : 1;
        if (i < a.count && j < b.count)
            larger = mcsa_order_compare(a.terms[i].order, b.terms[j].order);
        mcsa_series_term term = larger >= 0 ? a.terms[i++] : b.terms[j++];
        if (mcsa_order_compare(term.order, sum.remainder) <= 0)
            break;
        if (larger == 0)
            term.coefficient = mcsa_plus(term.coefficient, b.terms[j++].coefficient);
        if (mcsa_is_zero(term.coefficient))
            continue;
        if (sum.count == (size_t)algebra->series_terms) {
            sum.remainder = term.order;
            break;
        }
        terms[sum.count++] = term;
    }
    return sum;
}

static mcsa_asymptotic times_term(mcsa_series_term factor, mcsa_asymptotic a)
{
    if (mcsa_is_zero(factor.coefficient))
        return mcsa_big_o(a.algebra, NULL);
    mcsa_series_term *terms = MCSA_TAKE(a.algebra, mcsa_series_term, a.count);
    for (size_t i = 0; i < a.count; i++)
        terms[i] = (mcsa_series_term){mcsa_times(factor.coefficient, a.terms[i].coefficient),
                                      mcsa_order_times(factor.order, a.terms[i].order)};
    return (mcsa_asymptotic){a.algebra, a.count, terms,
                             mcsa_order_times(factor.order, a.remainder)};
}

mcsa_asymptotic mcsa_series_scaled(mcsa_expr factor, mcsa_asymptotic a)
{
    return times_term((mcsa_series_term){factor, mcsa_order_one(a.algebra)}, a);
}

mcsa_asymptotic mcsa_series_minus(mcsa_asymptotic a, mcsa_asymptotic b)
{
    return mcsa_series_plus(a, mcsa_series_scaled(mcsa_integer(a.algebra, -1), b));
}

mcsa_asymptotic mcsa_series_times(mcsa_asymptotic a, mcsa_asymptotic b)
{
    mcsa_asymptotic product = mcsa_big_o(a.algebra, mcsa_order_times(a.remainder, mcsa_size_of(b)));
    for (size_t i = 0; i < a.count && mcsa_size_of(b); i++) {
        if (mcsa_order_compare(mcsa_order_times(a.terms[i].order, mcsa_size_of(b)),
                               product.remainder) <= 0)
            break;
        product = mcsa_series_plus(product, times_term(a.terms[i], b));
    }
    return product;
}

mcsa_asymptotic mcsa_settled(mcsa_asymptotic a)
{
    for (; a.count > 0; a.count--, a.terms++) {
        int sign = mcsa_sign_if_known(a.terms->coefficient);
        if (sign == MCSA_SIGN_UNKNOWN)
            return mcsa_big_o(a.algebra, a.terms->order);
        if (sign != 0)
            break;
    }
    return a;
}

int mcsa_final_sign(mcsa_asymptotic a)
{
    a = mcsa_settled(a);
    if (a.count == 0)
        return a.remainder ? MCSA_SIGN_UNKNOWN : 0;
    return mcsa_sign(a.terms->coefficient);
}

mcsa_expr mcsa_coefficient_of(mcsa_asymptotic a, mcsa_order order)
{
    MCSA_REQUIRE(a.algebra, mcsa_order_compare(a.remainder, order) < 0,
                 "a term is lost in a remainder");
    for (size_t i = 0; i < a.count; i++) {
        int larger = mcsa_order_compare(a.terms[i].order, order);
        if (larger <= 0)
            return larger == 0 ? a.terms[i].coefficient : a.algebra->zero;
    }
    return a.algebra->zero;
}

mcsa_expr mcsa_series_limit(mcsa_asymptotic a)
{
    if (mcsa_order_trend(mcsa_size_of(a)) > 0)
        a = mcsa_settled(a);
    if (mcsa_order_trend(mcsa_size_of(a)) > 0 || mcsa_order_trend(a.remainder) >= 0)
        return NULL;
    return mcsa_coefficient_of(a, mcsa_order_one(a.algebra));
}

/* Horner's rule. */
mcsa_asymptotic mcsa_taylor(const mcsa_expr *coefficients, mcsa_asymptotic small)
{
    mcsa_asymptotic sum = mcsa_big_o(small.algebra, mcsa_order_one(small.algebra));
    for (int n = small.algebra->series_terms; n >= 0; n--)
        sum =
            mcsa_series_plus(mcsa_series_constant(coefficients[n]), mcsa_series_times(small, sum));
    return sum;
}

/* The series is its first term times 1 plus this. */
static mcsa_asymptotic relative_rest(mcsa_asymptotic a)
{
    mcsa_series_term inverse = {mcsa_raised(a.terms->coefficient, -1),
                                mcsa_order_over(mcsa_order_one(a.algebra), a.terms->order)};
    return times_term(inverse, (mcsa_asymptotic){a.algebra, a.count - 1, a.terms + 1, a.remainder});
}

mcsa_asymptotic mcsa_series_raised(mcsa_asymptotic a, mcsa_expr exponent)
{
    mcsa_algebra *algebra = a.algebra;
    if (mcsa_same(exponent, algebra->one))
        return a;
    a = mcsa_settled(a);
    if (a.count == 0) {
        MCSA_REQUIRE(algebra, mcsa_sign(exponent) > 0, "the size of a divisor is not known");
        return mcsa_big_o(algebra, mcsa_order_raised(a.remainder, exponent));
    }
    mcsa_expr *binomials = MCSA_TAKE(algebra, mcsa_expr, (size_t)algebra->series_terms + 1);
    binomials[0] = algebra->one;
    for (int n = 1; n <= algebra->series_terms; n++)
        binomials[n] = mcsa_scaled(mcsa_times(binomials[n - 1], mcsa_plus_integer(exponent, 1 - n)),
                                   1, (ulong)n);
    mcsa_series_term first = {mcsa_applied(OP_POWER, 0, a.terms->coefficient, exponent),
                              mcsa_order_raised(a.terms->order, exponent)};
    return times_term(first, mcsa_taylor(binomials, relative_rest(a)));
}

static mcsa_asymptotic logarithm_of(mcsa_order x)
{
    mcsa_asymptotic sum = mcsa_big_o(x->algebra, NULL);
    for (size_t i = 0; i < x->count; i++)
        sum = mcsa_series_plus(
            sum, mcsa_series_of(x->scales[i].coefficient, mcsa_scale_order(x->scales[i])));
    return sum;
}

mcsa_asymptotic mcsa_series_log(mcsa_asymptotic a)
{
    mcsa_algebra *algebra = a.algebra;
    a = mcsa_settled(a);
    MCSA_REQUIRE(algebra, a.count > 0, "the size of a logarithm's argument is not known");
    mcsa_expr *coefficients = MCSA_TAKE(algebra, mcsa_expr, (size_t)algebra->series_terms + 1);
    coefficients[0] = mcsa_function_of(MCSA_LOG, a.terms->coefficient);
    for (int n = 1; n <= algebra->series_terms; n++)
        coefficients[n] = mcsa_ratio(algebra, n % 2 ? 1 : -1, (ulong)n);
    return mcsa_series_plus(logarithm_of(a.terms->order),
                            mcsa_taylor(coefficients, relative_rest(a)));
}

/* Terms that grow go into the order, and the rest into Taylor's series. */
mcsa_asymptotic mcsa_series_exp(mcsa_asymptotic a)
{
    mcsa_algebra *algebra = a.algebra;
    if (mcsa_order_trend(a.remainder) > 0) {
        a = mcsa_settled(a);
        MCSA_REQUIRE(algebra, a.count != 0 && mcsa_sign(a.terms->coefficient) == -1,
                     "an exponent is not known closely enough");
        return mcsa_big_o(algebra, mcsa_order_exponential(mcsa_scaled(a.terms->coefficient, 1, 2),
                                                          a.terms->order));
    }
    mcsa_series_term first = {algebra->one, mcsa_order_one(algebra)};
    for (; a.count > 0 && mcsa_order_trend(a.terms->order) >= 0; a.count--, a.terms++)
        if (mcsa_order_trend(a.terms->order) == 0)
            first.coefficient = mcsa_function_of(MCSA_EXP, a.terms->coefficient);
        else
            first.order = mcsa_order_times(
                first.order, mcsa_order_exponential(a.terms->coefficient, a.terms->order));
    if (mcsa_order_trend(a.remainder) == 0)
        return mcsa_big_o(algebra, first.order);
    mcsa_expr *coefficients = MCSA_TAKE(algebra, mcsa_expr, (size_t)algebra->series_terms + 1);
    coefficients[0] = algebra->one;
    for (int n = 1; n <= algebra->series_terms; n++)
        coefficients[n] = mcsa_scaled(coefficients[n - 1], 1, (ulong)n);
    return times_term(first, mcsa_taylor(coefficients, a));
}

/* For a finite sum of products of powers of k and its logarithms, perhaps cut short. The logarithm
 * of level j + 1 has derivative 1 / (k log k ...), down to level j. */
static mcsa_asymptotic derivative_of(mcsa_asymptotic a)
{
    mcsa_algebra *algebra = a.algebra;
    mcsa_expr minus_one = mcsa_integer(algebra, -1);
    mcsa_asymptotic sum =
        mcsa_big_o(algebra, mcsa_order_times(a.remainder, mcsa_order_power(0, minus_one)));
    for (const mcsa_series_term *term = a.terms; term < a.terms + a.count; term++) {
        const mcsa_scale *powers = mcsa_order_exponential(algebra->one, term->order)->scales;
        mcsa_order order = term->order;
        size_t levels = MCSA_LEVELS - 1;
        while (levels > 0 && mcsa_is_zero(powers->powers[levels - 1]))
            levels--;
        for (size_t level = 0; level < levels; level++) {
            order = mcsa_order_times(order, mcsa_order_power(level, minus_one));
            sum = mcsa_series_plus(
                sum, mcsa_series_of(mcsa_times(term->coefficient, powers->powers[level]), order));
        }
    }
    return sum;
}

/* Taylor's series for log x(k + 1) - log x(k). */
mcsa_asymptotic mcsa_relative_change(mcsa_order x)
{
    mcsa_algebra *algebra = x->algebra;
    mcsa_asymptotic term = derivative_of(logarithm_of(x)), change = mcsa_big_o(algebra, NULL);
    for (int n = 1; n <= algebra->series_terms && mcsa_size_of(term); n++) {
        change = mcsa_series_plus(change, term);
        term = mcsa_series_scaled(mcsa_ratio(algebra, 1, (ulong)n + 1), derivative_of(term));
    }
    change = mcsa_series_plus(change, mcsa_big_o(algebra, mcsa_size_of(term)));
    return mcsa_series_minus(mcsa_series_exp(change), mcsa_series_constant(algebra->one));
}

const char *mcsa_series_text(mcsa_asymptotic a)
{
    mcsa_algebra *algebra = a.algebra;
    const char *text = "";
    for (bool constant = true; a.count > 0 && constant; a.count--, a.terms++) {
        if (a.terms->coefficient->depends & ON_BOUNDS &&
            !mcsa_enclose(a.terms->coefficient, MCSA_EVERYWHERE).nonzero && *text)
            break;
        text = mcsa_joined(algebra->arena, text,
                           mcsa_order_text(a.terms->coefficient, a.terms->order));
        constant = a.terms->order->count == 0;
    }
    if (!mcsa_size_of(a))
        return *text ? text : "0";
    return mcsa_joined(algebra->arena, text, mcsa_bound_text(mcsa_size_of(a)));
}
