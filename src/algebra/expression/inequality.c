/* Inequalities that hold throughout a box, by branch and bound. No sign is ever sampled.
 *
 * Intervals are loose where a name appears twice, and cannot prove a bound that is attained. So a
 * name is first removed exactly where that can be done, and only then is the box halved. */
#include "algebra/expression.h"

/* Pieces of the box, in one proof. Halving a half-line doubles its end, so they reach past 1e30. */
enum { MOST_PIECES = 256, BOUNDS_DEPTH = 7 };

static mcsa_interval range_in(mcsa_box box, mcsa_expr name)
{
    return box.ranges[mcsa_atom_number(name)];
}

mcsa_expr mcsa_within(mcsa_expr x, mcsa_box box)
{
    mcsa_algebra *algebra = x->algebra;
    const bool *present = mcsa_atoms_in(x);
    mcsa_substitution sides = mcsa_substitution_open(algebra);
    for (size_t i = 0, count = algebra->atom_count; i < count; i++) {
        const mcsa_atom *atom = &algebra->atoms[i];
        if (!present[i] || !mcsa_is_switch(atom))
            continue;
        mcsa_switch own = mcsa_switch_of(atom);
        mcsa_interval gap = mcsa_enclose(mcsa_substituted(sides, own.gap), box);
        if (mcsa_is_above_zero(gap, atom->op == OP_LESS))
            mcsa_let(sides, atom->self, mcsa_substituted(sides, own.positive));
        else if (!gap.undefined && gap.high <= 0)
            mcsa_let(sides, atom->self, mcsa_substituted(sides, own.otherwise));
    }
    return mcsa_substituted(sides, x);
}

static double middle_of(mcsa_interval range)
{
    if (range.low < 0 && range.high > 0)
        return 0;
    if (isinf(range.high))
        return 2 * range.low + 1;
    return isinf(range.low) ? 2 * range.high - 1 : range.low / 2 + range.high / 2;
}

/* The pieces of a range. The point 0 is one of its own, as kinks and roots are often there. */
static size_t cut_range(mcsa_interval range, bool whole_numbers, mcsa_interval *pieces)
{
    double middle = whole_numbers ? floor(middle_of(range)) : middle_of(range);
    bool at_zero = middle == 0 && !whole_numbers;
    pieces[0] = mcsa_between(range.low, middle);
    /* From 2^53 on, the next whole number may be rounded up. */
    pieces[1] = mcsa_between(whole_numbers && middle < 0x1p53 ? middle + 1 : middle, range.high);
    pieces[2] = mcsa_between(0, 0);
    pieces[0].nonzero |= at_zero || range.nonzero;
    pieces[1].nonzero |= at_zero || range.nonzero;
    return at_zero && !range.nonzero ? 3 : 2;
}

static mcsa_expr exactly(mcsa_algebra *algebra, double value)
{
    mcsa_real *real = mcsa_take_reals(algebra, 1);
    arb_set_d(real->ball, value);
    arf_get_fmpq(real->fraction, arb_midref(real->ball));
    return mcsa_rational(algebra, real->fraction);
}

typedef struct {
    bool strictly;
    bool by_intervals; /* alone, as it is a sign that is asking */
    int pieces_left;
} proof;

static bool holds(proof *p, mcsa_expr x, mcsa_box box, size_t turn);

/* A line is least at an end. On a half-line it must also not fall. */
static bool holds_at_ends(proof *p, mcsa_expr x, mcsa_expr name, mcsa_expr slope, mcsa_box box)
{
    mcsa_interval range = range_in(box, name);
    const double ends[] = {range.low, range.high};
    bool strictly = p->strictly, all = isfinite(range.low) || isfinite(range.high);
    for (int side = 0; side < 2 && all; side++) {
        p->strictly = strictly && isfinite(ends[side]);
        if (isfinite(ends[side]))
            all = holds(p, mcsa_at(x, name, exactly(x->algebra, ends[side])), box, 0);
        else
            all = holds(p, side ? slope : mcsa_negated(slope), box, 0);
    }
    p->strictly = strictly;
    return all;
}

/* Puts k + k0 - 1 for k in a ratio of polynomials, whose coefficients may then all have one sign.
 */
static bool holds_by_shift(proof *p, mcsa_expr x, mcsa_box box)
{
    mcsa_algebra *algebra = x->algebra;
    mcsa_expr k = algebra->k, below = mcsa_denominator(x);
    if ((x->depends & ON_VARIABLES) != ON_K || !mcsa_is_above_zero(mcsa_enclose(below, box), true))
        return false;
    const bool *present = mcsa_atoms_in(x);
    for (size_t i = 0; i < algebra->atom_count; i++)
        if (present[i] && algebra->atoms[i].a && algebra->atoms[i].depends & ON_K)
            return false;
    mcsa_expr start = exactly(algebra, range_in(box, k).low), above = mcsa_numerator(x);
    mcsa_collection powers = mcsa_collect(mcsa_at(above, k, mcsa_plus(k, start)), ON_K);
    for (size_t i = 0; i < powers.count; i++) {
        int sign = mcsa_sign_if_known(powers.coefficients[i]);
        if (sign != 0 && sign != 1)
            return false;
    }
    return !p->strictly || mcsa_sign_if_known(mcsa_at(above, k, start)) == 1;
}

/* The names that x has, in turn. Parameters are left to the exact signs, unless those are asking.
 */
static mcsa_expr name_to_cut(const proof *p, mcsa_expr x, mcsa_box box, size_t turn)
{
    mcsa_algebra *algebra = x->algebra;
    const bool *present = mcsa_atoms_in(x);
    for (size_t n = 0; n < algebra->atom_count; n++) {
        size_t i = (turn + n) % algebra->atom_count;
        const mcsa_atom *atom = &algebra->atoms[i];
        bool wanted = atom->depends & (p->by_intervals ? ON_PARAMETERS : ON_VARIABLES);
        if (present[i] && !atom->a && wanted && box.ranges[i].low < box.ranges[i].high)
            return atom->self;
    }
    return NULL;
}

/* Sets *result, if some name can be removed exactly. */
static bool eliminate(proof *p, mcsa_expr x, mcsa_box box, bool *result)
{
    mcsa_algebra *algebra = x->algebra;
    const bool *present = mcsa_atoms_in(x);
    for (size_t i = algebra->atom_count; i-- > 0;) {
        const mcsa_atom *atom = &algebra->atoms[i];
        if (!present[i] || atom->a || !(atom->depends & ON_VARIABLES))
            continue;
        mcsa_expr slope = mcsa_linear_slope(x, atom->self);
        if (box.ranges[i].low == box.ranges[i].high && !mcsa_enclose(x, box).undefined)
            *result = holds(p, mcsa_at(x, atom->self, exactly(algebra, box.ranges[i].low)), box, 0);
        else if (slope && !(p->strictly && box.ranges[i].nonzero && atom->op != OP_K))
            *result = holds_at_ends(p, x, atom->self, slope, box);
        else
            continue;
        return true;
    }
    return false;
}

static bool holds(proof *p, mcsa_expr x, mcsa_box box, size_t turn)
{
    mcsa_interval range = mcsa_enclose(x, box);
    if (mcsa_is_above_zero(range, p->strictly))
        return true;
    if (range.high < 0 || p->pieces_left-- <= 0)
        return false;
    if (!p->by_intervals) {
        mcsa_expr simpler = mcsa_within(x, box);
        if (simpler != x)
            return holds(p, simpler, box, turn);
        int sign = mcsa_sign_if_known(x);
        bool result = sign == 1 || (sign == 0 && !p->strictly);
        if (mcsa_is_constant(x) || eliminate(p, x, box, &result))
            return result;
        if (holds_by_shift(p, x, box))
            return true;
    }
    mcsa_expr name = name_to_cut(p, x, box, turn);
    mcsa_interval pieces[3];
    size_t count = name ? cut_range(range_in(box, name), name == x->algebra->k, pieces) : 0;
    for (size_t i = 0; i < count; i++)
        if (!holds(p, x, mcsa_box_with(box, name, pieces[i]), mcsa_atom_number(name) + 1))
            return false;
    return count > 0;
}

bool mcsa_is_positive(mcsa_expr x, mcsa_box box, bool strictly)
{
    return holds(&(proof){strictly, false, MOST_PIECES}, x, mcsa_box_open(x->algebra, box), 0);
}

bool mcsa_is_positive_by_intervals(mcsa_expr x)
{
    return holds(&(proof){true, true, MOST_PIECES / 4}, x,
                 mcsa_box_open(x->algebra, MCSA_EVERYWHERE), 0);
}

static mcsa_interval bounds(mcsa_expr x, mcsa_expr name, mcsa_box box, int depth)
{
    mcsa_interval range = range_in(box, name), pieces[3];
    x = mcsa_within(x, box);
    mcsa_interval y = mcsa_enclose(x, box);
    bool useful = mcsa_is_bounded(y) && (y.low > 0 || y.high < 0);
    if (useful || depth == 0 || range.low == range.high || !mcsa_involves(x, name))
        return y;
    for (size_t i = 0, count = cut_range(range, false, pieces); i < count; i++) {
        mcsa_interval part = bounds(x, name, mcsa_box_with(box, name, pieces[i]), depth - 1);
        y = i == 0 ? part : mcsa_hull(y, part);
    }
    return y;
}

mcsa_interval mcsa_bounds(mcsa_expr x, mcsa_expr name, mcsa_box box)
{
    return bounds(x, name, mcsa_box_open(x->algebra, box), BOUNDS_DEPTH);
}
