/* Ratios of polynomials, in a normal form: lowest terms, no square of an atom whose square is
 * known, and in each term at most one exponential for each kind of argument. */
#include "algebra/expression.h"

/* Beyond these, a greatest common divisor can take far longer than its terms suggest. */
enum { MOST_DEGREE = 200, MOST_BITS = 1 << 14 };

/* In the units of mcsa_spend. */
enum { WORK_OF_A_TERM = 4, WORK_OF_A_GCD = 60 };

static struct mcsa_expression *fresh(mcsa_algebra *algebra, bool rational)
{
    struct mcsa_expression *x = MCSA_TAKE(algebra, struct mcsa_expression, 1);
    x->algebra = algebra;
    if (!rational) {
        x->above = MCSA_TAKE(algebra, mcsa_polynomial, 2);
        x->below = x->above + 1;
        fmpq_mpoly_init(x->above->flint, algebra->ring);
        fmpq_mpoly_init(x->below->flint, algebra->ring);
        fmpq_mpoly_one(x->below->flint, algebra->ring);
    }
    fmpq_init(x->fraction);
    x->older = algebra->newest;
    return algebra->newest = x;
}

static mcsa_expr checked(mcsa_expr fraction)
{
    double words = (double)fmpq_height_bits(fraction->fraction) / FLINT_BITS;
    MCSA_REQUIRE(fraction->algebra, words * FLINT_BITS <= MOST_BITS,
                 "its numbers have too many digits");
    mcsa_spend(fraction->algebra, words < 1 ? 0 : 4 * words);
    return fraction;
}

mcsa_expr mcsa_rational(mcsa_algebra *algebra, const fmpq_t fraction)
{
    struct mcsa_expression *x = fresh(algebra, true);
    fmpq_set(x->fraction, fraction);
    return checked(x);
}

mcsa_expr mcsa_ratio(mcsa_algebra *algebra, slong above, ulong below)
{
    struct mcsa_expression *x = fresh(algebra, true);
    fmpq_set_si(x->fraction, above, below);
    return x;
}

static mcsa_term term_of(mcsa_algebra *algebra, const fmpq_mpoly_t polynomial, slong i)
{
    struct mcsa_expression *coefficient = fresh(algebra, true);
    fmpq_mpoly_get_term_coeff_fmpq(coefficient->fraction, polynomial, i, algebra->ring);
    fmpq_mpoly_get_term_exp_ui(algebra->exponents, polynomial, i, algebra->ring);
    size_t count = 0;
    for (size_t atom = 0; atom < algebra->atom_count; atom++)
        count += algebra->exponents[atom] > 0;
    mcsa_factor *factors = MCSA_TAKE(algebra, mcsa_factor, count), *next = factors;
    for (uint32_t atom = 0; atom < algebra->atom_count; atom++) {
        ulong power = algebra->exponents[atom];
        MCSA_REQUIRE(algebra, power <= MOST_DEGREE, "its polynomials have too high a degree");
        if (power > 0)
            *next++ = (mcsa_factor){atom, (uint32_t)power};
    }
    return (mcsa_term){checked(coefficient), count, factors};
}

/* Gives what the terms depend on. */
static unsigned list_terms(mcsa_algebra *algebra, mcsa_polynomial *polynomial)
{
    polynomial->count = (size_t)fmpq_mpoly_length(polynomial->flint, algebra->ring);
    mcsa_spend(algebra, (double)polynomial->count *
                            (WORK_OF_A_TERM + floor((double)algebra->atom_room / 32)));
    mcsa_term *terms = MCSA_TAKE(algebra, mcsa_term, polynomial->count);
    unsigned depends = 0;
    for (size_t i = 0; i < polynomial->count; i++) {
        terms[i] = term_of(algebra, polynomial->flint, (slong)i);
        for (size_t f = 0; f < terms[i].count; f++)
            depends |= algebra->atoms[terms[i].factors[f].atom].depends;
    }
    polynomial->terms = terms;
    return depends;
}

static bool is_normal_term(const mcsa_algebra *algebra, mcsa_term term, bool may_have_exponential)
{
    uint32_t kinds = 0;
    for (size_t f = 0; f < term.count; f++) {
        const mcsa_atom *atom = &algebra->atoms[term.factors[f].atom];
        bool exponential = mcsa_atom_is(atom, MCSA_EXP);
        uint32_t kind = exponential ? 1U << (atom->depends & ON_VARIABLES) : 0;
        if ((term.factors[f].power > 1 && (atom->square || exponential)) || (kinds & kind))
            return false;
        kinds |= kind;
    }
    return may_have_exponential || !kinds;
}

static bool is_normal(mcsa_expr x)
{
    bool normal = true;
    for (size_t i = 0; i < x->above->count; i++)
        normal &= is_normal_term(x->algebra, x->above->terms[i], true);
    for (size_t i = 0; i < x->below->count; i++)
        normal &= is_normal_term(x->algebra, x->below->terms[i], x->below->count > 1);
    return normal;
}

/* The term, with its exponentials merged and raised to that power. */
static mcsa_expr normal_term(mcsa_term term, slong exponentials_power)
{
    mcsa_algebra *algebra = term.coefficient->algebra;
    mcsa_expr product = term.coefficient, exponent = algebra->zero;
    for (size_t f = 0; f < term.count; f++) {
        const mcsa_atom *atom = &algebra->atoms[term.factors[f].atom];
        slong power = term.factors[f].power;
        if (mcsa_atom_is(atom, MCSA_EXP)) {
            exponent = mcsa_plus(exponent, mcsa_scaled(atom->a, power * exponentials_power, 1));
            continue;
        }
        if (atom->square && power > 1) {
            product = mcsa_times(product, mcsa_raised(atom->square, power / 2));
            power %= 2;
        }
        product = mcsa_times(product, mcsa_raised(atom->self, power));
    }
    return mcsa_times(product, mcsa_function_of(MCSA_EXP, exponent));
}

mcsa_expr mcsa_term_value(mcsa_term term)
{
    return normal_term(term, 1);
}

static mcsa_expr normal_polynomial(mcsa_algebra *algebra, const mcsa_polynomial *polynomial)
{
    mcsa_expr *terms = MCSA_TAKE(algebra, mcsa_expr, polynomial->count);
    for (size_t i = 0; i < polynomial->count; i++)
        terms[i] = normal_term(polynomial->terms[i], 1);
    return mcsa_total(algebra, polynomial->count, terms);
}

static mcsa_expr normalised(mcsa_expr x)
{
    mcsa_expr above = normal_polynomial(x->algebra, x->above);
    if (x->below->count > 1)
        return mcsa_over(above, normal_polynomial(x->algebra, x->below));
    /* A lone exponential moves upstairs. */
    mcsa_term term = x->below->terms[0];
    for (size_t f = 0; f < term.count; f++) {
        mcsa_term factor = {x->algebra->one, 1, &term.factors[f]};
        bool exponential = mcsa_atom_is(&x->algebra->atoms[term.factors[f].atom], MCSA_EXP);
        above = (exponential ? mcsa_times : mcsa_over)(above, normal_term(factor, -1));
    }
    return above;
}

static mcsa_expr finished(struct mcsa_expression *x)
{
    mcsa_algebra *algebra = x->algebra;
    fmpq_mpoly_struct *above = x->above->flint, *below = x->below->flint;
    if (!fmpq_mpoly_is_fmpq(below, algebra->ring) && !fmpq_mpoly_is_fmpq(above, algebra->ring)) {
        double size = (double)(fmpq_mpoly_length(above, algebra->ring) *
                               fmpq_mpoly_length(below, algebra->ring));
        mcsa_spend(algebra, WORK_OF_A_GCD + 2 * size);
        fmpq_mpoly_struct *common = fresh(algebra, false)->above->flint;
        MCSA_REQUIRE(algebra,
                     fmpq_mpoly_gcd_cofactors(common, above, below, above, below, algebra->ring),
                     "its polynomials are too large");
    }
    fmpq_mpoly_get_term_coeff_fmpq(x->fraction, below, 0, algebra->ring);
    fmpq_mpoly_scalar_div_fmpq(above, above, x->fraction, algebra->ring);
    fmpq_mpoly_scalar_div_fmpq(below, below, x->fraction, algebra->ring);
    if (fmpq_mpoly_is_zero(above, algebra->ring))
        return algebra->zero;
    if (fmpq_mpoly_is_fmpq(above, algebra->ring) && fmpq_mpoly_is_one(below, algebra->ring)) {
        fmpq_mpoly_get_fmpq(x->fraction, above, algebra->ring);
        return mcsa_rational(algebra, x->fraction);
    }
    x->depends = list_terms(algebra, x->above) | list_terms(algebra, x->below);
    return is_normal(x) ? x : normalised(x);
}

mcsa_expr mcsa_from_flint(mcsa_algebra *algebra, const fmpq_mpoly_t polynomial)
{
    struct mcsa_expression *x = fresh(algebra, false);
    fmpq_mpoly_set(x->above->flint, polynomial, algebra->ring);
    return finished(x);
}

mcsa_expr mcsa_add_atom(mcsa_algebra *algebra, mcsa_atom atom)
{
    MCSA_REQUIRE(algebra, algebra->atom_count < algebra->atom_room,
                 "it has too many different functions");
    struct mcsa_expression *x = fresh(algebra, false);
    fmpq_mpoly_gen(x->above->flint, (slong)algebra->atom_count, algebra->ring);
    mcsa_atom *kept = &algebra->atoms[algebra->atom_count++];
    *kept = atom;
    kept->self = x;
    return finished(x);
}

mcsa_expr mcsa_name(mcsa_algebra *algebra, formula_op op, size_t which, const char *name,
                    mcsa_interval range)
{
    static const unsigned depends[OP_ADD] = {[OP_K] = ON_K,
                                             [OP_UNKNOWN] = ON_UNKNOWNS,
                                             [OP_COLUMN] = ON_COLUMNS,
                                             [OP_PARAMETER] = ON_PARAMETERS};
    return mcsa_add_atom(algebra, (mcsa_atom){op, (uint32_t)which, .depends = depends[op],
                                              .name = name, .range = range});
}

bool mcsa_same(mcsa_expr a, mcsa_expr b)
{
    if (mcsa_is_rational(a) || mcsa_is_rational(b))
        return mcsa_is_rational(a) == mcsa_is_rational(b) && fmpq_equal(a->fraction, b->fraction);
    return a == b || (fmpq_mpoly_equal(a->above->flint, b->above->flint, a->algebra->ring) &&
                      fmpq_mpoly_equal(a->below->flint, b->below->flint, a->algebra->ring));
}

const mcsa_atom *mcsa_as_atom(mcsa_expr x)
{
    if (mcsa_is_rational(x) || !fmpq_mpoly_is_gen(x->above->flint, -1, x->algebra->ring) ||
        !fmpq_mpoly_is_one(x->below->flint, x->algebra->ring))
        return NULL;
    return &x->algebra->atoms[x->above->terms[0].factors[0].atom];
}

/* A fraction, in the form of every other expression. */
static mcsa_expr as_polynomials(mcsa_expr x)
{
    if (!mcsa_is_rational(x))
        return x;
    struct mcsa_expression *copy = fresh(x->algebra, false);
    fmpq_mpoly_set_fmpq(copy->above->flint, x->fraction, x->algebra->ring);
    copy->above->count = copy->below->count = 1;
    return copy;
}

static void multiply(mcsa_algebra *algebra, mcsa_polynomial *out, const mcsa_polynomial *a,
                     const mcsa_polynomial *b)
{
    mcsa_spend(algebra, WORK_OF_A_TERM + (double)a->count * (double)b->count);
    fmpq_mpoly_mul(out->flint, a->flint, b->flint, algebra->ring);
}

static mcsa_expr of_fractions(void (*operate)(fmpq_t, const fmpq_t, const fmpq_t), mcsa_expr a,
                              mcsa_expr b)
{
    struct mcsa_expression *x = fresh(a->algebra, true);
    operate(x->fraction, a->fraction, b->fraction);
    return checked(x);
}

mcsa_expr mcsa_plus(mcsa_expr a, mcsa_expr b)
{
    mcsa_algebra *algebra = a->algebra;
    if (mcsa_is_zero(a) || mcsa_is_zero(b))
        return mcsa_is_zero(a) ? b : a;
    if (mcsa_is_rational(a) && mcsa_is_rational(b))
        return of_fractions(fmpq_add, a, b);
    a = as_polynomials(a);
    b = as_polynomials(b);
    struct mcsa_expression *x = fresh(algebra, false);
    if (fmpq_mpoly_equal(a->below->flint, b->below->flint, algebra->ring)) {
        fmpq_mpoly_add(x->above->flint, a->above->flint, b->above->flint, algebra->ring);
        fmpq_mpoly_set(x->below->flint, a->below->flint, algebra->ring);
        return finished(x);
    }
    multiply(algebra, x->above, a->above, b->below);
    multiply(algebra, x->below, b->above, a->below);
    fmpq_mpoly_add(x->above->flint, x->above->flint, x->below->flint, algebra->ring);
    multiply(algebra, x->below, a->below, b->below);
    return finished(x);
}

mcsa_expr mcsa_minus(mcsa_expr a, mcsa_expr b)
{
    if (mcsa_is_rational(a) && mcsa_is_rational(b))
        return of_fractions(fmpq_sub, a, b);
    return mcsa_same(a, b) ? a->algebra->zero : mcsa_plus(a, mcsa_negated(b));
}

static bool is_one(mcsa_expr x)
{
    return mcsa_is_rational(x) && fmpq_is_one(x->fraction);
}

static mcsa_expr product_of(mcsa_expr a, const mcsa_polynomial *above, const mcsa_polynomial *below)
{
    struct mcsa_expression *x = fresh(a->algebra, false);
    a = as_polynomials(a);
    multiply(a->algebra, x->above, a->above, above);
    multiply(a->algebra, x->below, a->below, below);
    return finished(x);
}

mcsa_expr mcsa_times(mcsa_expr a, mcsa_expr b)
{
    if (mcsa_is_zero(a) || is_one(b))
        return a;
    if (mcsa_is_zero(b) || is_one(a))
        return b;
    if (mcsa_is_rational(b))
        return mcsa_is_rational(a) ? of_fractions(fmpq_mul, a, b) : mcsa_times(b, a);
    return product_of(a, b->above, b->below);
}

mcsa_expr mcsa_over(mcsa_expr a, mcsa_expr b)
{
    MCSA_REQUIRE(a->algebra, !mcsa_is_constant(b) || mcsa_sign(b) != 0, "it divides by 0");
    if (mcsa_is_rational(b))
        return mcsa_times(a, of_fractions(fmpq_div, a->algebra->one, b));
    return mcsa_is_zero(a) ? a : product_of(a, b->below, b->above);
}

mcsa_expr mcsa_scaled(mcsa_expr a, slong above, ulong below)
{
    return mcsa_times(mcsa_ratio(a->algebra, above, below), a);
}

/* By repeated squaring. */
mcsa_expr mcsa_raised(mcsa_expr a, slong n)
{
    if (n <= 0)
        return n == 0 ? a->algebra->one : mcsa_over(a->algebra->one, mcsa_raised(a, -n));
    if (n == 1)
        return a;
    mcsa_expr half = mcsa_raised(a, n / 2), square = mcsa_times(half, half);
    return n % 2 ? mcsa_times(square, a) : square;
}

/* By halves, so that no long sum is copied once for each of its terms. */
mcsa_expr mcsa_total(mcsa_algebra *algebra, size_t count, const mcsa_expr *items)
{
    if (count <= 1)
        return count ? items[0] : algebra->zero;
    mcsa_expr first = mcsa_total(algebra, count / 2, items);
    return mcsa_plus(first, mcsa_total(algebra, count - count / 2, items + count / 2));
}

mcsa_expr mcsa_numerator(mcsa_expr x)
{
    return is_one(mcsa_denominator(x)) ? x : mcsa_from_flint(x->algebra, x->above->flint);
}

mcsa_expr mcsa_denominator(mcsa_expr x)
{
    if (mcsa_is_rational(x) || x->below->terms[0].count == 0)
        return x->algebra->one;
    return mcsa_from_flint(x->algebra, x->below->flint);
}

fmpq_mpoly_struct *mcsa_take_polynomial(mcsa_algebra *algebra)
{
    return fresh(algebra, false)->above->flint;
}
