/* The sign of a constant, exactly, for all values of the parameters in the cell at once.
 *
 * The constant is factored. A factor in one parameter alone keeps its sign between its real roots,
 * so if one is inside the cell, the cell must be cut there. Any other is bounded by intervals. */
#include "algebra/expression.h"

enum { LARGEST_LOG_WEIGHT = 64, WORK_OF_FACTORING = 300 };

static int sign_of_real(const mcsa_real *x)
{
    MCSA_REAL(zero);
    return mcsa_real_compare(x, &zero, MCSA_HIGH_PRECISION);
}

/* The sum of c log(a), with whole numbers c, has the sign of the product of a^c, less 1. */
static int sign_of_logarithms(mcsa_expr x)
{
    mcsa_algebra *algebra = x->algebra;
    fmpq_mpoly_struct *primitive = mcsa_take_polynomial(algebra);
    mcsa_real *content = mcsa_take_reals(algebra, 1);
    fmpq_mpoly_content(content->fraction, x->above->flint, algebra->ring);
    fmpq_mpoly_scalar_div_fmpq(primitive, x->above->flint, content->fraction, algebra->ring);
    const mcsa_polynomial *p = mcsa_from_flint(algebra, primitive)->above;
    mcsa_expr product = algebra->one;
    for (const mcsa_term *term = p->terms; term < p->terms + p->count; term++) {
        double weight = fmpq_get_d(term->coefficient->fraction);
        if (term->count != 1 || term->factors->power != 1 || fabs(weight) > LARGEST_LOG_WEIGHT ||
            !mcsa_atom_is(&algebra->atoms[term->factors->atom], MCSA_LOG))
            return MCSA_SIGN_UNKNOWN;
        product =
            mcsa_times(product, mcsa_raised(algebra->atoms[term->factors->atom].a, (slong)weight));
    }
    return mcsa_sign_if_known(mcsa_plus_integer(product, -1));
}

static void release_polynomial(void *polynomial)
{
    fmpz_poly_clear(polynomial);
}

static fmpz_poly_struct *open_polynomial(mcsa_algebra *algebra, mcsa_arena *arena)
{
    fmpz_poly_struct *polynomial =
        mcsa_adopt(arena, MCSA_NEW(arena, fmpz_poly_struct, 1), release_polynomial);
    MCSA_REQUIRE(algebra, polynomial, "out of memory");
    return polynomial;
}

/* The real roots of an irreducible polynomial. Gives their number. */
static size_t real_roots(const fmpz_poly_t polynomial, mcsa_real *roots)
{
    slong degree = fmpz_poly_degree(polynomial);
    if (degree == 1) {
        fmpq_set_fmpz_frac(roots->fraction, polynomial->coeffs, polynomial->coeffs + 1);
        fmpq_neg(roots->fraction, roots->fraction);
        return 1;
    }
    size_t count = 0;
    acb_ptr all = _acb_vec_init(degree);
    arb_fmpz_poly_complex_roots(all, polynomial, 0, (slong)2 * MCSA_PRECISION);
    for (slong i = 0; i < degree; i++)
        if (acb_is_real(all + i))
            mcsa_real_set_ball(&roots[count++], acb_realref(all + i));
    _acb_vec_clear(all, degree);
    return count;
}

/* Balls of the roots of one polynomial overlap only if the roots are the same. */
static int compare_to_cut(mcsa_algebra *algebra, const mcsa_real *root,
                          const fmpz_poly_t polynomial, mcsa_cut cut)
{
    int order = mcsa_real_compare(root, cut.value, MCSA_HIGH_PRECISION);
    if (order != MCSA_SIGN_UNKNOWN)
        return order;
    MCSA_REQUIRE(algebra, cut.polynomial && fmpz_poly_equal(cut.polynomial, polynomial),
                 "two thresholds cannot be told apart");
    return 0;
}

static _Noreturn void ask_for_cut(mcsa_algebra *algebra, size_t parameter, const mcsa_real *root,
                                  const fmpz_poly_t polynomial)
{
    mcsa_cut cut = {mcsa_reals(algebra->cut_arena, 1),
                    open_polynomial(algebra, algebra->cut_arena)};
    MCSA_REQUIRE(algebra, cut.value, "out of memory");
    mcsa_real_set(cut.value, root);
    fmpz_poly_set(cut.polynomial, polynomial);
    algebra->cut = cut;
    algebra->cut_parameter = parameter;
    mcsa_give_up(algebra, "a sign changes within the range");
}

/* A monic polynomial is positive beyond its roots, and changes sign at each simple one. */
static int sign_by_roots(mcsa_expr factor, size_t atom)
{
    mcsa_algebra *algebra = factor->algebra;
    size_t parameter = algebra->atoms[atom].which;
    fmpz_poly_struct *polynomial = open_polynomial(algebra, algebra->arena);
    fmpq_poly_t rational;
    fmpq_poly_init(rational);
    fmpq_mpoly_get_fmpq_poly(rational, factor->above->flint, (slong)atom, algebra->ring);
    fmpq_poly_get_numerator(polynomial, rational);
    fmpq_poly_clear(rational);
    size_t degree = (size_t)fmpz_poly_degree(polynomial);
    mcsa_spend(algebra, (double)((degree - 1) * degree * WORK_OF_FACTORING));
    mcsa_real *roots = mcsa_take_reals(algebra, degree);
    int sign = 1;
    for (size_t i = real_roots(polynomial, roots); i-- > 0;) {
        int from_low = compare_to_cut(algebra, &roots[i], polynomial, algebra->cell.low[parameter]);
        int from_high =
            compare_to_cut(algebra, &roots[i], polynomial, algebra->cell.high[parameter]);
        if (from_low > 0 && from_high < 0)
            ask_for_cut(algebra, parameter, &roots[i], polynomial);
        if (from_low == 0 && from_high == 0)
            return 0;
        sign *= from_high >= 0 ? -1 : 1;
    }
    return sign;
}

/* Of a monic, irreducible polynomial. */
static int sign_of_factor(mcsa_expr factor)
{
    mcsa_algebra *algebra = factor->algebra;
    const mcsa_atom *lone = mcsa_as_atom(factor);
    if (lone && (lone->op == OP_SQRT || lone->op == OP_POWER))
        return mcsa_sign_if_known(lone->a);
    size_t first = factor->above->terms[0].factors[0].atom;
    if (algebra->atoms[first].op == OP_PARAMETER &&
        fmpq_mpoly_is_fmpq_poly(factor->above->flint, (slong)first, algebra->ring))
        return sign_by_roots(factor, first);
    int sign = sign_of_logarithms(factor);
    if (sign != MCSA_SIGN_UNKNOWN)
        return sign;
    if (mcsa_is_positive_by_intervals(factor))
        return 1;
    return mcsa_is_positive_by_intervals(mcsa_negated(factor)) ? -1 : MCSA_SIGN_UNKNOWN;
}

typedef struct {
    fmpq_mpoly_factor_t factors;
    mcsa_algebra *algebra;
} factorisation;

static void release_factors(void *object)
{
    factorisation *f = object;
    fmpq_mpoly_factor_clear(f->factors, f->algebra->ring);
}

static int sign_of_polynomial(mcsa_algebra *algebra, const mcsa_polynomial *p)
{
    if (p->count == 1 && p->terms->count == 0)
        return fmpq_sgn(p->terms->coefficient->fraction);
    mcsa_spend(algebra, WORK_OF_FACTORING * (double)p->count);
    factorisation *f = MCSA_TAKE(algebra, factorisation, 1);
    f->algebra = algebra;
    fmpq_mpoly_factor_init(f->factors, algebra->ring);
    if (!mcsa_adopt(algebra->arena, f, release_factors) ||
        !fmpq_mpoly_factor(f->factors, p->flint, algebra->ring) ||
        !fmpq_mpoly_factor_make_monic(f->factors, algebra->ring))
        return MCSA_SIGN_UNKNOWN;
    int sign = fmpq_sgn(f->factors->constant);
    bool unknown = false;
    for (slong i = 0; i < f->factors->num && sign != 0; i++) {
        int of_factor = sign_of_factor(mcsa_from_flint(algebra, f->factors->poly + i));
        unknown |= of_factor == MCSA_SIGN_UNKNOWN;
        if (of_factor != MCSA_SIGN_UNKNOWN)
            sign *= fmpz_is_odd(f->factors->exp + i) ? of_factor : of_factor * of_factor;
    }
    return unknown && sign != 0 ? MCSA_SIGN_UNKNOWN : sign;
}

int mcsa_sign_if_known(mcsa_expr x)
{
    if (mcsa_is_rational(x))
        return fmpq_sgn(x->fraction);
    if (!mcsa_is_constant(x))
        return MCSA_SIGN_UNKNOWN;
    mcsa_interval range = mcsa_enclose(x, MCSA_EVERYWHERE);
    if (!range.undefined && range.nonzero && (range.low >= 0 || range.high <= 0))
        return range.low >= 0 ? 1 : -1;
    int sign = x->depends ? MCSA_SIGN_UNKNOWN
                          : sign_of_real(mcsa_value_at(x, 0, NULL, NULL, MCSA_HIGH_PRECISION));
    if (sign != MCSA_SIGN_UNKNOWN)
        return sign;
    int above = sign_of_polynomial(x->algebra, x->above),
        below = sign_of_polynomial(x->algebra, x->below);
    return above == MCSA_SIGN_UNKNOWN || below == MCSA_SIGN_UNKNOWN || below == 0
               ? MCSA_SIGN_UNKNOWN
               : above * below;
}

int mcsa_sign(mcsa_expr x)
{
    int sign = mcsa_sign_if_known(x);
    MCSA_REQUIRE(x->algebra, sign != MCSA_SIGN_UNKNOWN, "the sign of %s is not known",
                 mcsa_text_of(x));
    return sign;
}
