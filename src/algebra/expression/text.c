/* Expressions as a reader would write them. */
#include <float.h>

#include "algebra/expression.h"
#include "io/number.h"

enum { DIGITS = 6, LONGEST_FRACTION_BITS = 10, MOST_NESTED = 4 };

/* Terms that nearly cancel leave too few digits, so more are taken. If that only narrows the ball
 * about 0, its middle is noise. */
static double close_value(mcsa_expr x)
{
    const mcsa_real *value = mcsa_value(x);
    double middle = mcsa_real_midpoint(value), radius = mcsa_real_radius(value);
    if (radius <= DBL_EPSILON * fabs(middle))
        return middle;
    value = mcsa_value_at(x, 0, NULL, NULL, MCSA_HIGH_PRECISION);
    bool narrowed = mcsa_real_radius(value) < DBL_EPSILON * radius;
    middle = mcsa_real_midpoint(value);
    return narrowed && fabs(middle) < mcsa_real_radius(value) ? 0 : middle;
}

/* Sums and powers change their behaviour at 0, 1 and -1, so no other number may pass for one of
 * those. NULL if x may be that very number. */
static const char *text_beside(mcsa_expr x, int whole)
{
    MCSA_BALL(gap);
    mcsa_real_get_ball(gap, mcsa_value_at(x, 0, NULL, NULL, MCSA_HIGH_PRECISION),
                       MCSA_HIGH_PRECISION);
    arb_sub_si(gap, gap, whole, MCSA_HIGH_PRECISION);
    if (arb_contains_zero(gap))
        return NULL;
    mcsa_arena *arena = x->algebra->arena;
    char *digits = arb_get_str(gap, 2, ARB_STR_NO_RADIUS);
    const char *text = mcsa_format(arena, "%s", digits);
    flint_free(digits);
    return whole == 0 ? text : mcsa_joined(arena, mcsa_format(arena, "%d", whole), text);
}

/* A short decimal, or else a short fraction, or else a rounded decimal. */
static const char *number_text(mcsa_expr x)
{
    mcsa_algebra *algebra = x->algebra;
    double value = close_value(x), back = NAN;
    mcsa_digits digits = mcsa_rounded(value, mcsa_is_rational(x) ? 2 * DIGITS : DIGITS);
    if (mcsa_is_rational(x) && !(mcsa_read_number(digits.text, &back) && back == value)) {
        if (fmpq_height_bits(x->fraction) <= LONGEST_FRACTION_BITS)
            return mcsa_format(algebra->arena, "%ld/%ld",
                               (long)fmpz_get_si(fmpq_numref(x->fraction)),
                               (long)fmpz_get_si(fmpq_denref(x->fraction)));
        digits = mcsa_rounded(value, DIGITS);
    }
    mcsa_read_number(digits.text, &back);
    bool may_mislead = (back == 0 || fabs(back) == 1) && !mcsa_is_integer(x);
    const char *closer = may_mislead ? text_beside(x, (int)back) : NULL;
    return closer ? closer : mcsa_format(algebra->arena, "%s", digits.text);
}

const char *mcsa_operand_text(mcsa_expr x)
{
    const char *text = mcsa_text_of(x);
    return strpbrk(text, " */^") && !(mcsa_as_atom(x) && !mcsa_as_atom(x)->a)
               ? mcsa_format(x->algebra->arena, "(%s)", text)
               : text;
}

static const char *atom_text(const mcsa_atom *atom)
{
#define NAME_OF(constant, name, accuracy) [constant] = #name,
    static const char *const functions[] = {
        [MCSA_SIN] = "sin", [MCSA_COS] = "cos", MCSA_FUNCTIONS(NAME_OF)};
    static const char *const operations[OP_FUNCTION] = {[OP_MAX] = "max",
                                                        [OP_WHEN] = "if",
                                                        [OP_ABS] = "abs",
                                                        [OP_FLOOR] = "floor",
                                                        [OP_SQRT] = "sqrt"};
    mcsa_arena *arena = atom->self->algebra->arena;
    if (!atom->a)
        return atom->name;
    /* Shared parts are written out each time, so a deep formula would have a text of exponential
     * length. */
    size_t inside = 0;
    const bool *present = mcsa_atoms_in(atom->self);
    for (size_t i = 0; i < atom->self->algebra->atom_count; i++)
        inside += present[i] && atom->self->algebra->atoms[i].a;
    if (inside > MOST_NESTED)
        return "(...)";
    if (atom->op == OP_POWER) {
        const char *base = mcsa_operand_text(atom->a);
        return mcsa_format(arena, *base == '-' ? "(%s)^%s" : "%s^%s", base,
                           mcsa_operand_text(atom->b));
    }
    if (atom->op == OP_LESS)
        return mcsa_format(arena, "(%s > 0)", mcsa_text_of(atom->b));
    return mcsa_format(arena, "%s(%s%s%s)",
                       atom->op == OP_FUNCTION ? functions[atom->which] : operations[atom->op],
                       mcsa_text_of(atom->a), atom->b ? ", " : "",
                       atom->b ? mcsa_text_of(atom->b) : "");
}

/* Its constants are gathered into one number. */
static const char *term_text(mcsa_term term)
{
    mcsa_algebra *algebra = term.coefficient->algebra;
    mcsa_expr number = term.coefficient;
    const char *text = "";
    for (const mcsa_factor *f = term.factors; f < term.factors + term.count; f++) {
        const mcsa_atom *atom = &algebra->atoms[f->atom];
        if (!atom->depends)
            number = mcsa_times(number, mcsa_raised(atom->self, f->power));
        else if (f->power == 1)
            text = mcsa_format(algebra->arena, "%s*%s", text, atom_text(atom));
        else
            text = mcsa_format(algebra->arena, "%s*%s^%u", text, mcsa_operand_text(atom->self),
                               f->power);
    }
    if (*text && mcsa_is_rational(number) && fmpq_is_pm1(number->fraction))
        return mcsa_format(algebra->arena, "%s%s", fmpq_is_one(number->fraction) ? "" : "-",
                           text + 1);
    const char *digits = number_text(number);
    return mcsa_format(algebra->arena, *text && strchr(digits, ' ') ? "(%s)%s" : "%s%s", digits,
                       text);
}

const char *mcsa_joined(mcsa_arena *arena, const char *sum, const char *term)
{
    if (!*sum)
        return term;
    return mcsa_format(arena, "%s %c %s", sum, *term == '-' ? '-' : '+', term + (*term == '-'));
}

const char *mcsa_text_of(mcsa_expr x)
{
    enum { MOST_TERMS = 8 };
    mcsa_arena *arena = x->algebra->arena;
    if (!x->depends)
        return number_text(x);
    mcsa_expr below = mcsa_denominator(x);
    if (!mcsa_is_rational(below))
        return mcsa_format(arena, x->above->count > 1 ? "(%s)/%s" : "%s/%s",
                           mcsa_text_of(mcsa_numerator(x)),
                           mcsa_as_atom(below) ? mcsa_text_of(below) : mcsa_operand_text(below));
    const char *text = "";
    for (size_t i = 0; i < x->above->count && i <= MOST_TERMS; i++)
        text = mcsa_joined(arena, text, i < MOST_TERMS ? term_text(x->above->terms[i]) : "...");
    return text;
}
