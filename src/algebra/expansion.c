/* The expansion of a formula in k, atom by atom. */
#include "algebra/series.h"

static mcsa_asymptotic bounded(mcsa_algebra *algebra)
{
    return mcsa_big_o(algebra, mcsa_order_one(algebra));
}

/* Taylor's series about the limit of the argument. The derivatives are taken with k as the name of
 * the variable. */
static mcsa_asymptotic near_limit(mcsa_function f, mcsa_asymptotic a, mcsa_expr limit)
{
    mcsa_algebra *algebra = a.algebra;
    mcsa_expr *coefficients = MCSA_TAKE(algebra, mcsa_expr, (size_t)algebra->series_terms + 1);
    mcsa_expr derivative = mcsa_function_of(f, algebra->k);
    for (int n = 0; n <= algebra->series_terms; n++) {
        coefficients[n] = mcsa_at(derivative, algebra->k, limit);
        derivative = mcsa_scaled(mcsa_derivative(derivative, algebra->k), 1, (ulong)n + 1);
    }
    return mcsa_taylor(coefficients, mcsa_series_minus(a, mcsa_series_constant(limit)));
}

/* For an argument that tends to plus infinity. */
static mcsa_asymptotic far_out(mcsa_function f, mcsa_asymptotic a)
{
    mcsa_algebra *algebra = a.algebra;
    mcsa_expr minus_one = mcsa_integer(algebra, -1);
    if (f == MCSA_ATAN) /* atan(a) = pi/2 - atan(1/a) */
        return mcsa_series_minus(
            mcsa_series_constant(mcsa_scaled(mcsa_literal(algebra, M_PI), 1, 2)),
            near_limit(f, mcsa_series_raised(a, minus_one), algebra->zero));
    /* Both erfc(a) and 1 - tanh(a) are less than exp(-a). */
    mcsa_asymptotic rest =
        mcsa_big_o(algebra, mcsa_size_of(mcsa_series_exp(mcsa_series_scaled(minus_one, a))));
    return f == MCSA_ERFC ? rest : mcsa_series_plus(mcsa_series_constant(algebra->one), rest);
}

/* All of these are bounded. The last three are odd about their values at 0. */
static mcsa_asymptotic of_function(mcsa_function f, mcsa_asymptotic a)
{
    mcsa_algebra *algebra = a.algebra;
    if (mcsa_order_trend(mcsa_size_of(a)) > 0)
        a = mcsa_settled(a);
    mcsa_expr limit = mcsa_series_limit(a);
    if (limit)
        return near_limit(f, a, limit);
    if (f == MCSA_SIN || f == MCSA_COS || a.count == 0)
        return bounded(algebra);
    if (mcsa_final_sign(a) == 1) /* the first term grows, or there would be a limit */
        return far_out(f, a);
    mcsa_asymptotic mirrored = far_out(f, mcsa_series_scaled(mcsa_integer(algebra, -1), a));
    return mcsa_series_minus(mcsa_series_constant(mcsa_integer(algebra, f == MCSA_ERFC ? 2 : 0)),
                             mirrored);
}

/* A kink or a jump is passed for the last time, if the sign of the gap is known. */
static mcsa_asymptotic of_switch(const mcsa_atom *atom, mcsa_asymptotic *known)
{
    mcsa_algebra *algebra = atom->self->algebra;
    mcsa_switch sides = mcsa_switch_of(atom);
    mcsa_asymptotic gap = mcsa_expansion_given(sides.gap, known);
    int sign = mcsa_final_sign(gap);
    mcsa_asymptotic value =
        mcsa_expansion_given(sign == 1 ? sides.positive : sides.otherwise, known);
    if (sign != MCSA_SIGN_UNKNOWN)
        return value;
    return mcsa_series_plus(value, atom->op == OP_LESS ? bounded(algebra)
                                                       : mcsa_big_o(algebra, mcsa_size_of(gap)));
}

static mcsa_asymptotic of_atom(const mcsa_atom *atom, mcsa_asymptotic *known)
{
    mcsa_algebra *algebra = atom->self->algebra;
    if (mcsa_is_constant(atom->self))
        return mcsa_series_constant(atom->self);
    if (!atom->a) {
        MCSA_REQUIRE(algebra, atom->self == algebra->k, "the growth of %s is not known",
                     atom->name);
        return mcsa_series_of(algebra->one, mcsa_order_power(0, algebra->one));
    }
    if (mcsa_is_switch(atom))
        return of_switch(atom, known);
    mcsa_asymptotic a = mcsa_expansion_given(atom->a, known);
    switch (atom->op) {
    case OP_WHEN:
        return mcsa_size_of(a) ? mcsa_series_times(a, mcsa_expansion_given(atom->b, known)) : a;
    case OP_FLOOR:
        return mcsa_series_plus(a, bounded(algebra));
    case OP_SQRT:
        return mcsa_series_raised(a, mcsa_ratio(algebra, 1, 2));
    case OP_POWER:
        return mcsa_series_raised(a, atom->b);
    default:
        if (atom->which == MCSA_EXP || atom->which == MCSA_LOG)
            return (atom->which == MCSA_EXP ? mcsa_series_exp : mcsa_series_log)(a);
        return of_function((mcsa_function)atom->which, a);
    }
}

static mcsa_asymptotic of_polynomial(mcsa_algebra *algebra, const mcsa_polynomial *p,
                                     mcsa_asymptotic *known)
{
    mcsa_asymptotic sum = mcsa_big_o(algebra, NULL);
    for (const mcsa_term *term = p->terms; term < p->terms + p->count; term++) {
        mcsa_asymptotic product = mcsa_series_constant(term->coefficient);
        for (const mcsa_factor *f = term->factors; f < term->factors + term->count; f++) {
            if (!known[f->atom].algebra)
                known[f->atom] = of_atom(&algebra->atoms[f->atom], known);
            for (size_t n = 0; n < f->power; n++)
                product = mcsa_series_times(product, known[f->atom]);
        }
        sum = mcsa_series_plus(sum, product);
    }
    return sum;
}

mcsa_asymptotic mcsa_expansion_given(mcsa_expr x, mcsa_asymptotic *known)
{
    if (mcsa_is_constant(x))
        return mcsa_series_constant(x);
    mcsa_asymptotic above = of_polynomial(x->algebra, x->above, known),
                    below = of_polynomial(x->algebra, x->below, known);
    return mcsa_series_times(above, mcsa_series_raised(below, mcsa_integer(x->algebra, -1)));
}

mcsa_asymptotic mcsa_expansion(mcsa_expr x)
{
    if (mcsa_is_constant(x))
        return mcsa_series_constant(x);
    return mcsa_expansion_given(x, MCSA_TAKE(x->algebra, mcsa_asymptotic, x->algebra->atom_room));
}
