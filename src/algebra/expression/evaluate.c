/* The value of an expression at a point, and bounds on it over a box. */
#include "algebra/expression.h"

static void evaluate_polynomial(mcsa_real *sum, const mcsa_polynomial *p, const mcsa_real *values,
                                slong precision)
{
    MCSA_REAL(product);
    mcsa_real_set_ratio(sum, 0, 1);
    for (const mcsa_term *term = p->terms; term < p->terms + p->count; term++) {
        mcsa_real_set_fraction(&product, term->coefficient->fraction);
        for (size_t f = 0; f < term->count; f++)
            for (size_t n = 0; n < term->factors[f].power; n++)
                mcsa_real_operate(&product, OP_MULTIPLY, 0, &product,
                                  &values[term->factors[f].atom], precision);
        mcsa_real_operate(sum, OP_ADD, 0, sum, &product, precision);
    }
}

void mcsa_evaluate_expression(mcsa_real *out, mcsa_expr x, const mcsa_real *values, slong precision)
{
    if (mcsa_is_rational(x)) {
        mcsa_real_set_fraction(out, x->fraction);
        return;
    }
    MCSA_REAL(below);
    evaluate_polynomial(out, x->above, values, precision);
    evaluate_polynomial(&below, x->below, values, precision);
    mcsa_real_operate(out, OP_DIVIDE, 0, out, &below, precision);
}

/* An atom is made after those in its arguments. */
void mcsa_evaluate_atoms(const mcsa_algebra *algebra, const bool *needed, mcsa_real *values,
                         slong precision)
{
    MCSA_REAL(second);
    for (size_t i = 0; i < algebra->atom_count; i++) {
        const mcsa_atom *atom = &algebra->atoms[i];
        if (needed[i] && atom->value)
            mcsa_real_set(&values[i], atom->value);
        if (!needed[i] || !atom->a)
            continue;
        mcsa_evaluate_expression(&values[i], atom->a, values, precision);
        mcsa_evaluate_expression(&second, atom->b ? atom->b : algebra->zero, values, precision);
        mcsa_real_operate(&values[i], atom->op, atom->which, &values[i], &second, precision);
    }
}

static double work_of(mcsa_expr x)
{
    return mcsa_is_rational(x) ? 0 : 10 * (double)(x->above->count + x->below->count);
}

const mcsa_real *mcsa_value_at(mcsa_expr x, size_t count, const mcsa_expr *names,
                               const mcsa_real *point, slong precision)
{
    mcsa_algebra *algebra = x->algebra;
    mcsa_real *out = mcsa_take_reals(algebra, 1);
    const bool *needed = mcsa_atoms_in(x);
    mcsa_spend(algebra,
               (work_of(x) + (double)algebra->atom_count) * (double)precision / MCSA_PRECISION);
    MCSA_SCRATCH(scratch);
    mcsa_real *values = mcsa_reals(&scratch, algebra->atom_count);
    algebra->arena->failed |= !values;
    for (size_t i = 0; values && i < algebra->atom_count; i++)
        if (needed[i])
            mcsa_real_set_literal(&values[i], NAN, precision);
    for (size_t i = 0; values && i < count; i++)
        mcsa_real_set(&values[mcsa_atom_number(names[i])], &point[i]);
    if (values) {
        mcsa_evaluate_atoms(algebra, needed, values, precision);
        mcsa_evaluate_expression(out, x, values, precision);
    }
    return out;
}

mcsa_box mcsa_box_open(mcsa_algebra *algebra, mcsa_box from)
{
    mcsa_box box = {algebra->atom_count, MCSA_TAKE(algebra, mcsa_interval, algebra->atom_count)};
    for (size_t i = 0; i < box.count; i++)
        box.ranges[i] = i < from.count ? from.ranges[i] : algebra->atoms[i].range;
    return box;
}

mcsa_box mcsa_box_with(mcsa_box from, mcsa_expr name, mcsa_interval range)
{
    mcsa_box box = mcsa_box_open(name->algebra, from);
    box.ranges[mcsa_atom_number(name)] = range;
    return box;
}

static mcsa_interval of_fraction(mcsa_expr x)
{
    return mcsa_real_interval(&(mcsa_real){.is_rational = true, .fraction = {*x->fraction}});
}

/* The polynomial, divided by each atom to the power in `shifts`, if that is given. */
static mcsa_interval enclose_polynomial(const mcsa_algebra *algebra, const mcsa_polynomial *p,
                                        const mcsa_interval *ranges, const int *shifts)
{
    mcsa_interval sum = mcsa_between(0, 0);
    for (const mcsa_term *term = p->terms; term < p->terms + p->count; term++) {
        mcsa_interval product = of_fraction(term->coefficient);
        for (size_t i = 0, f = 0; i < algebra->atom_count; i++) {
            int power =
                f < term->count && term->factors[f].atom == i ? (int)term->factors[f++].power : 0;
            power -= shifts ? shifts[i] : 0;
            if (power != 0)
                product = mcsa_interval_operate(OP_MULTIPLY, 0, product,
                                                mcsa_interval_power(ranges[i], power));
        }
        sum = mcsa_interval_operate(OP_ADD, 0, sum, product);
    }
    return sum;
}

/* The degree in each atom that is at least 1 in size, and varies. */
static const int *large_degrees(mcsa_algebra *algebra, const mcsa_polynomial *p,
                                const mcsa_interval *ranges, bool *any)
{
    int *degrees = MCSA_TAKE(algebra, int, algebra->atom_count);
    for (const mcsa_term *term = p->terms; term < p->terms + p->count; term++)
        for (const mcsa_factor *f = term->factors; f < term->factors + term->count; f++) {
            mcsa_interval range = ranges[f->atom];
            if ((range.low >= 1 || range.high <= -1) && algebra->atoms[f->atom].depends) {
                degrees[f->atom] = (int)mcsa_max((size_t)degrees[f->atom], f->power);
                *any = true;
            }
        }
    return degrees;
}

/* Far out, k / (k + 1) is infinity over infinity, but 1 / (1 + 1/k) is not. Both forms hold. */
static mcsa_interval enclose(mcsa_expr x, const mcsa_interval *ranges)
{
    mcsa_algebra *algebra = x->algebra;
    if (mcsa_is_rational(x))
        return of_fraction(x);
    mcsa_spend(algebra, 4 * work_of(x));
    mcsa_interval plain =
        mcsa_interval_operate(OP_DIVIDE, 0, enclose_polynomial(algebra, x->above, ranges, NULL),
                              enclose_polynomial(algebra, x->below, ranges, NULL));
    bool any = false;
    const int *above = large_degrees(algebra, x->above, ranges, &any);
    const int *below = large_degrees(algebra, x->below, ranges, &any);
    if (!any || x->above->count + x->below->count == 2)
        return plain;
    mcsa_interval far =
        mcsa_interval_operate(OP_DIVIDE, 0, enclose_polynomial(algebra, x->above, ranges, above),
                              enclose_polynomial(algebra, x->below, ranges, below));
    for (size_t i = 0; i < algebra->atom_count; i++)
        if (above[i] != below[i])
            far = mcsa_interval_operate(OP_MULTIPLY, 0, far,
                                        mcsa_interval_power(ranges[i], above[i] - below[i]));
    if (plain.undefined || far.undefined)
        return plain.undefined ? far : plain;
    return (mcsa_interval){fmax(plain.low, far.low), fmin(plain.high, far.high),
                           .nonzero = plain.nonzero || far.nonzero};
}

mcsa_interval mcsa_enclose(mcsa_expr x, mcsa_box box)
{
    mcsa_algebra *algebra = x->algebra;
    if (mcsa_is_rational(x))
        return of_fraction(x);
    const bool *needed = mcsa_atoms_in(x);
    mcsa_interval *ranges = mcsa_box_open(algebra, box).ranges;
    for (size_t i = 0; i < algebra->atom_count; i++) {
        const mcsa_atom *atom = &algebra->atoms[i];
        if (needed[i] && atom->a)
            ranges[i] = mcsa_interval_operate(atom->op, atom->which, enclose(atom->a, ranges),
                                              enclose(atom->b ? atom->b : algebra->zero, ranges));
    }
    return enclose(x, ranges);
}
