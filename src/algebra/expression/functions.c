/* Functions of expressions. Each is rewritten in terms of a few, and only what does not simplify
 * becomes an atom. */
#include "algebra/expression.h"

enum { LARGEST_WHOLE_POWER = 200 };

static mcsa_expr find_atom(mcsa_algebra *algebra, formula_op op, uint32_t which, mcsa_expr a,
                           mcsa_expr b)
{
    for (const mcsa_atom *atom = algebra->atoms; atom < algebra->atoms + algebra->atom_count;
         atom++)
        if (atom->op == op && atom->which == which && mcsa_same(atom->a, a) &&
            (!b || mcsa_same(atom->b, b)))
            return atom->self;
    return NULL;
}

static mcsa_expr square_of(formula_op op, uint32_t which, mcsa_expr a)
{
    if (op == OP_FUNCTION && which == MCSA_COS)
        return mcsa_minus(a->algebra->one, mcsa_raised(mcsa_function_of(MCSA_SIN, a), 2));
    if (op == OP_ABS)
        return mcsa_raised(a, 2);
    return op == OP_SQRT ? a : NULL;
}

static mcsa_expr atom_for(formula_op op, uint32_t which, mcsa_expr a, mcsa_expr b)
{
    mcsa_algebra *algebra = a->algebra;
    mcsa_expr known = find_atom(algebra, op, which, a, b);
    if (known)
        return known;
    mcsa_expr self =
        mcsa_add_atom(algebra, (mcsa_atom){op, which, a, b, .square = square_of(op, which, a),
                                           .depends = a->depends | (b ? b->depends : 0)});
    if (op == OP_LESS)
        algebra->atoms[mcsa_atom_number(self)].square = self;
    return self;
}

mcsa_expr mcsa_enclosed(mcsa_algebra *algebra, const mcsa_real *value, mcsa_interval range)
{
    if (value && value->is_rational)
        return mcsa_rational(algebra, value->fraction);
    return mcsa_add_atom(
        algebra, (mcsa_atom){OP_CONSTANT, .depends = value ? 0 : ON_BOUNDS, .name = "C",
                             .range = value ? mcsa_real_interval(value) : range, .value = value});
}

mcsa_expr mcsa_literal(mcsa_algebra *algebra, double literal)
{
    if (literal == M_E)
        return mcsa_function_of(MCSA_EXP, algebra->one);
    if (literal == M_PI)
        return mcsa_scaled(mcsa_function_of(MCSA_ATAN, algebra->one), 4, 1);
    MCSA_REQUIRE(algebra, isfinite(literal), "a constant is not finite");
    mcsa_real *value = mcsa_take_reals(algebra, 1);
    mcsa_real_set_literal(value, literal, MCSA_PRECISION);
    return mcsa_rational(algebra, value->fraction);
}

/* Of x and -x, just one has this property. */
static bool leads_with_minus(mcsa_expr x)
{
    return fmpq_sgn((mcsa_is_rational(x) ? x : x->above->terms[0].coefficient)->fraction) < 0;
}

/* If a term is c log(x), with c constant, this is x^c; and otherwise NULL. */
static mcsa_expr exponential_of_logarithm(mcsa_expr value, mcsa_term term)
{
    for (size_t f = 0; f < term.count; f++) {
        const mcsa_atom *atom = &value->algebra->atoms[term.factors[f].atom];
        if (mcsa_atom_is(atom, MCSA_LOG) && term.factors[f].power == 1) {
            mcsa_expr c = mcsa_over(value, atom->self);
            if (mcsa_is_constant(c) && !mcsa_involves(c, atom->self))
                return mcsa_applied(OP_POWER, 0, atom->a, c);
        }
    }
    return NULL;
}

/* exp(a + b) = exp(a) exp(b), where a and b depend on different things. */
static mcsa_expr exponential(mcsa_expr a)
{
    mcsa_algebra *algebra = a->algebra;
    if (mcsa_is_rational(a))
        return mcsa_is_zero(a) ? algebra->one : atom_for(OP_FUNCTION, MCSA_EXP, a, NULL);
    mcsa_expr parts[ON_VARIABLES + 1] = {NULL}, product = algebra->one, below = mcsa_denominator(a);
    for (size_t i = 0; i < a->above->count; i++) {
        mcsa_expr value = mcsa_over(mcsa_term_value(a->above->terms[i]), below);
        mcsa_expr power = exponential_of_logarithm(value, a->above->terms[i]);
        mcsa_expr *part = &parts[(value->depends | below->depends) & ON_VARIABLES];
        if (power)
            product = mcsa_times(product, power);
        else
            *part = *part ? mcsa_plus(*part, value) : value;
    }
    for (size_t kind = 0; kind <= ON_VARIABLES; kind++)
        if (parts[kind])
            product = mcsa_times(product, atom_for(OP_FUNCTION, MCSA_EXP, parts[kind], NULL));
    return product;
}

static mcsa_expr logarithm(mcsa_expr a)
{
    mcsa_algebra *algebra = a->algebra;
    for (size_t f = 0; a->above && a->above->count == 1 && f < a->above->terms->count; f++) {
        const mcsa_atom *atom = &algebra->atoms[a->above->terms->factors[f].atom];
        if (mcsa_atom_is(atom, MCSA_EXP))
            return mcsa_plus(atom->a, logarithm(mcsa_over(a, atom->self)));
    }
    MCSA_REQUIRE(algebra, !mcsa_is_constant(a) || mcsa_sign(a) > 0, "it takes the logarithm of %s",
                 mcsa_text_of(a));
    if (mcsa_is_rational(a) && mcsa_compare(a, algebra->one) < 0)
        return mcsa_negated(logarithm(mcsa_raised(a, -1)));
    return mcsa_same(a, algebra->one) ? algebra->zero : atom_for(OP_FUNCTION, MCSA_LOG, a, NULL);
}

static mcsa_expr power(mcsa_expr a, mcsa_expr b)
{
    mcsa_algebra *algebra = a->algebra;
    if (mcsa_is_integer(b) && fabs(fmpq_get_d(b->fraction)) <= LARGEST_WHOLE_POWER)
        return mcsa_raised(a, fmpz_get_si(fmpq_numref(b->fraction)));
    if (mcsa_is_constant(a) && mcsa_sign(a) < 0) { /* (-1)^k = cos(pi k) */
        MCSA_REQUIRE(algebra, mcsa_is_integer(mcsa_minus(b, algebra->k)),
                     "it raises a negative number to a power");
        mcsa_expr sign = mcsa_function_of(MCSA_COS, mcsa_times(mcsa_literal(algebra, M_PI), b));
        return mcsa_times(sign, power(mcsa_negated(a), b));
    }
    if (!mcsa_is_constant(b))
        return exponential(mcsa_times(b, logarithm(a)));
    if (mcsa_is_constant(a) && mcsa_sign(a) == 0) {
        MCSA_REQUIRE(algebra, mcsa_sign(b) > 0, "it divides by 0");
        return algebra->zero;
    }
    if (mcsa_same(a, algebra->one))
        return a;
    const mcsa_atom *atom = mcsa_as_atom(a);
    if (atom && mcsa_atom_is(atom, MCSA_EXP))
        return exponential(mcsa_times(atom->a, b));
    if (leads_with_minus(b))
        return mcsa_over(algebra->one, power(a, mcsa_negated(b)));
    mcsa_expr twice = mcsa_scaled(b, 2, 1);
    if (mcsa_is_integer(twice) && !mcsa_is_integer(b))
        return power(atom_for(OP_SQRT, 0, a, NULL), twice);
    return atom_for(OP_POWER, 0, a, b);
}

/* sin(a + quarters pi / 2) */
static mcsa_expr wave(mcsa_expr a, slong quarters)
{
    mcsa_algebra *algebra = a->algebra;
    mcsa_expr turns = NULL;
    if (mcsa_is_constant(a) && !mcsa_is_rational(a))
        turns = mcsa_over(a, mcsa_scaled(mcsa_literal(algebra, M_PI), 1, 2));
    if (turns && mcsa_is_integer(turns))
        return wave(algebra->zero, quarters + (slong)fmpz_fdiv_ui(fmpq_numref(turns->fraction), 4));
    if (leads_with_minus(a))
        return wave(mcsa_negated(a), (6 - quarters) % 4);
    mcsa_expr value = mcsa_is_zero(a)
                          ? mcsa_integer(algebra, quarters % 2)
                          : atom_for(OP_FUNCTION, quarters % 2 ? MCSA_COS : MCSA_SIN, a, NULL);
    return quarters % 4 < 2 ? value : mcsa_negated(value);
}

/* For f with f(a) + f(-a) = 2 f(0). */
static mcsa_expr odd_about(slong at_zero, mcsa_function f, mcsa_expr a)
{
    if (mcsa_is_zero(a))
        return mcsa_integer(a->algebra, at_zero);
    if (!leads_with_minus(a))
        return atom_for(OP_FUNCTION, f, a, NULL);
    return mcsa_minus(mcsa_integer(a->algebra, 2 * at_zero),
                      odd_about(at_zero, f, mcsa_negated(a)));
}

static mcsa_expr arcsine(mcsa_expr a)
{
    mcsa_expr cosine =
        mcsa_applied(OP_SQRT, 0, mcsa_minus(a->algebra->one, mcsa_raised(a, 2)), NULL);
    return mcsa_scaled(odd_about(0, MCSA_ATAN, mcsa_over(a, mcsa_plus_integer(cosine, 1))), 2, 1);
}

static mcsa_expr function(mcsa_function f, mcsa_expr a)
{
    mcsa_algebra *algebra = a->algebra;
    switch (f) {
    case MCSA_EXP:
        return exponential(a);
    case MCSA_EXPM1:
        return mcsa_plus_integer(exponential(a), -1);
    case MCSA_SINH:
    case MCSA_COSH:
        return mcsa_scaled(
            (f == MCSA_SINH ? mcsa_minus : mcsa_plus)(exponential(a), exponential(mcsa_negated(a))),
            1, 2);
    case MCSA_LOG:
        return logarithm(a);
    case MCSA_LOG1P:
        return logarithm(mcsa_plus_integer(a, 1));
    case MCSA_LOG2:
    case MCSA_LOG10:
        return mcsa_over(logarithm(a), logarithm(mcsa_integer(algebra, f == MCSA_LOG2 ? 2 : 10)));
    case MCSA_CBRT:
        return mcsa_times(mcsa_applied(OP_SIGN, 0, a, NULL),
                          power(mcsa_applied(OP_ABS, 0, a, NULL), mcsa_ratio(algebra, 1, 3)));
    case MCSA_SIN:
    case MCSA_COS:
        return wave(a, f == MCSA_COS);
    case MCSA_TANH: /* of a constant, it may simplify */
        if (!mcsa_is_constant(a) || mcsa_is_rational(a))
            return odd_about(0, f, a);
        a = exponential(mcsa_scaled(a, 2, 1));
        return mcsa_over(mcsa_plus_integer(a, -1), mcsa_plus_integer(a, 1));
    case MCSA_TAN:
        return mcsa_over(wave(a, 0), wave(a, 1));
    case MCSA_ASIN:
        return arcsine(a);
    case MCSA_ACOS:
        return mcsa_minus(mcsa_scaled(mcsa_literal(algebra, M_PI), 1, 2), arcsine(a));
    default:
        return odd_about(f == MCSA_ERFC, f, a);
    }
}

/* The sign of x if it is the same everywhere, with 0 counted as `sign_of_zero`; else unknown. */
static int fixed_sign(mcsa_expr x, int sign_of_zero)
{
    if (mcsa_is_constant(x)) {
        int sign = mcsa_sign(x);
        return sign ? sign : sign_of_zero;
    }
    mcsa_interval range = mcsa_enclose(x, MCSA_EVERYWHERE);
    if (mcsa_is_above_zero(range, sign_of_zero < 0))
        return 1;
    return !range.undefined && range.high <= 0 ? -1 : MCSA_SIGN_UNKNOWN;
}

static mcsa_expr step(mcsa_expr x)
{
    int sign = fixed_sign(x, -1);
    if (sign != MCSA_SIGN_UNKNOWN)
        return mcsa_integer(x->algebra, sign > 0);
    mcsa_expr size = mcsa_applied(OP_ABS, 0, x->above->terms[0].coefficient, NULL);
    return atom_for(OP_LESS, 0, x->algebra->zero, mcsa_over(x, size));
}

static mcsa_expr maximum(mcsa_expr a, mcsa_expr b)
{
    int sign = fixed_sign(mcsa_minus(a, b), 1);
    if (sign != MCSA_SIGN_UNKNOWN)
        return sign > 0 ? a : b;
    return leads_with_minus(mcsa_minus(a, b)) ? atom_for(OP_MAX, 0, b, a)
                                              : atom_for(OP_MAX, 0, a, b);
}

static mcsa_expr absolute(mcsa_expr a)
{
    int sign = fixed_sign(a, 1);
    if (sign != MCSA_SIGN_UNKNOWN)
        return mcsa_scaled(a, sign, 1);
    return atom_for(OP_ABS, 0, leads_with_minus(a) ? mcsa_negated(a) : a, NULL);
}

static mcsa_expr is_nonzero(mcsa_expr a)
{
    return mcsa_plus(step(a), step(mcsa_negated(a)));
}

/* If x may be 0, it is replaced by 1 wherever `truth` is 0. A formula in k is replaced only at its
 * roots, so that it stays a formula in k. */
static mcsa_expr kept_from_zero(mcsa_expr truth, mcsa_expr x)
{
    if (mcsa_is_constant(x) || mcsa_enclose(x, MCSA_EVERYWHERE).nonzero)
        return x;
    mcsa_expr kept = x->depends & ON_PATH ? truth : is_nonzero(x);
    return mcsa_plus_integer(mcsa_times(kept, mcsa_plus_integer(x, -1)), 1);
}

static mcsa_expr with_safe_divisor(mcsa_expr truth, mcsa_expr x)
{
    return mcsa_over(mcsa_numerator(x), kept_from_zero(truth, mcsa_denominator(x)));
}

/* The same as x where `truth` is 1, and with no pole where it is 0. A pole within a function counts
 * too, as abs(1/z)^2 and exp(-log(z)) both become ratios. */
static mcsa_expr without_poles(mcsa_expr truth, mcsa_expr x)
{
    mcsa_algebra *algebra = x->algebra;
    const bool *present = mcsa_atoms_in(x);
    mcsa_substitution safe = mcsa_substitution_open(algebra);
    for (size_t i = 0, count = algebra->atom_count; i < count; i++) {
        const mcsa_atom *atom = &algebra->atoms[i];
        if (!present[i] || !atom->a)
            continue;
        if (atom->op == OP_WHEN) { /* it has none */
            mcsa_let(safe, atom->self, atom->self);
            continue;
        }
        mcsa_expr a = with_safe_divisor(truth, mcsa_substituted(safe, atom->a));
        mcsa_expr b = atom->b ? with_safe_divisor(truth, mcsa_substituted(safe, atom->b)) : NULL;
        a = mcsa_atom_is(atom, MCSA_LOG) ? kept_from_zero(truth, a) : a;
        mcsa_let(safe, atom->self, mcsa_applied(atom->op, atom->which, a, b));
    }
    return with_safe_divisor(truth, mcsa_substituted(safe, x));
}

/* The side that is not taken may be undefined, and then a plain product is wrong: if(z, 1/z, 0)
 * would be z/z, which cancels. So a choice in k alone stays whole, and any other loses its poles.
 */
static mcsa_expr chosen(mcsa_expr truth, mcsa_expr value)
{
    if (mcsa_is_constant(truth) || mcsa_is_constant(value))
        return mcsa_times(truth, value);
    if (!((truth->depends | value->depends) & ON_PATH))
        return atom_for(OP_WHEN, 0, truth, value);
    bool defined = !mcsa_enclose(value, MCSA_EVERYWHERE).undefined;
    return mcsa_times(truth, defined ? value : without_poles(truth, value));
}

static mcsa_expr simplified(formula_op op, uint32_t which, mcsa_expr a, mcsa_expr b)
{
    mcsa_expr one = a->algebra->one;
    switch (op) {
    case OP_POWER:
        return power(a, b);
    case OP_SQRT:
        return power(a, mcsa_scaled(one, 1, 2));
    case OP_MAX:
        return maximum(a, b);
    case OP_MIN:
        return mcsa_negated(maximum(mcsa_negated(a), mcsa_negated(b)));
    case OP_ABS:
        return absolute(a);
    case OP_LESS:
        return step(mcsa_minus(b, a));
    case OP_AT_MOST:
        return mcsa_minus(one, step(mcsa_minus(a, b)));
    case OP_EQUAL:
        return mcsa_minus(one, is_nonzero(mcsa_minus(a, b)));
    case OP_SIGN:
        return mcsa_minus(step(a), step(mcsa_negated(a)));
    case OP_WHEN:
        return chosen(a, b);
    case OP_UNLESS:
        return chosen(mcsa_minus(one, a), b);
    case OP_SIGMOID:
        return mcsa_scaled(mcsa_plus(one, function(MCSA_TANH, mcsa_scaled(a, 1, 2))), 1, 2);
    case OP_SOFTPLUS:
        return logarithm(mcsa_plus(one, exponential(a)));
    case OP_FLOOR:
        return atom_for(op, 0, a, NULL);
    case OP_FUNCTION:
        return function((mcsa_function)which, a);
    default:
        mcsa_give_up(a->algebra, "it has a table, or a beta draw");
    }
}

/* The draw that is all that the operands vary with, if it has just two values; or NULL. */
static const mcsa_atom *lone_coin(mcsa_expr a, mcsa_expr b)
{
    mcsa_algebra *algebra = a->algebra;
    if (((a->depends | b->depends) & ON_VARIABLES) != ON_COLUMNS)
        return NULL;
    const bool *in_a = mcsa_atoms_in(a), *in_b = mcsa_atoms_in(b);
    const mcsa_atom *coin = NULL;
    for (size_t i = 0; i < algebra->atom_count; i++)
        if ((in_a[i] || in_b[i]) && algebra->atoms[i].op == OP_COLUMN) {
            if (coin || !algebra->atoms[i].square)
                return NULL;
            coin = &algebra->atoms[i];
        }
    return coin;
}

/* Any function of a coin is the line through its two values. */
static mcsa_expr through_both_sides(const mcsa_atom *coin, formula_op op, uint32_t which,
                                    mcsa_expr a, mcsa_expr b)
{
    mcsa_expr low = mcsa_literal(a->algebra, coin->range.low),
              high = mcsa_literal(a->algebra, coin->range.high);
    mcsa_expr at_low =
        mcsa_applied(op, which, mcsa_at(a, coin->self, low), mcsa_at(b, coin->self, low));
    mcsa_expr at_high =
        mcsa_applied(op, which, mcsa_at(a, coin->self, high), mcsa_at(b, coin->self, high));
    mcsa_expr slope = mcsa_over(mcsa_minus(at_high, at_low), mcsa_minus(high, low));
    return mcsa_plus(at_low, mcsa_times(slope, mcsa_minus(coin->self, low)));
}

/* The first operand of a choice is 0 or 1. */
mcsa_expr mcsa_applied(formula_op op, uint32_t which, mcsa_expr a, mcsa_expr b)
{
    mcsa_algebra *algebra = a->algebra;
    if (op == OP_ADD || op == OP_MULTIPLY)
        return (op == OP_ADD ? mcsa_plus : mcsa_times)(a, b);
    if (op == OP_DIVIDE)
        return mcsa_over(a, b);
    b = op < OP_ABS ? b : algebra->zero;
    if (mcsa_is_rational(a) && mcsa_is_rational(b)) {
        mcsa_real *values = mcsa_take_reals(algebra, 2);
        mcsa_real_set_fraction(&values[0], a->fraction);
        mcsa_real_set_fraction(&values[1], b->fraction);
        mcsa_real_operate(values, op, which, &values[0], &values[1], MCSA_PRECISION);
        if (values->is_rational)
            return mcsa_rational(algebra, values->fraction);
    }
    const mcsa_atom *coin = lone_coin(a, b);
    return coin ? through_both_sides(coin, op, which, a, b) : simplified(op, which, a, b);
}
