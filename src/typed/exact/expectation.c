/* Means over a step's draws, in closed form. The draws are averaged one at a time, the last first,
 * since a chance may depend on earlier ones. So the work grows with their number, and not with the
 * number of their joint outcomes.
 *
 * A continuous draw z may appear in powers, and in exponentials, sines, cosines, kinks and jumps of
 * a + b z. Each kink or jump cuts the line in two. What is left on a piece is a sum of z^n exp(t
 * z), with t complex, which is integrated by parts. */
#include "typed/exact/recursion.h"

enum { MOST_WAVES = 12 };

mcsa_expr mcsa_draw_value(const mcsa_exact_draw *draw, size_t i)
{
    bool is_sign = !draw->noise.is_event && draw->noise.law.family == MCSA_SIGN;
    return mcsa_integer(draw->symbol->algebra, is_sign ? 2 * (slong)i - 1 : (slong)i);
}

mcsa_expr mcsa_draw_probability(const mcsa_exact_draw *draw, size_t i, mcsa_substitution given)
{
    if (!draw->chance)
        return mcsa_ratio(draw->symbol->algebra, 1, mcsa_draw_values(draw->noise));
    mcsa_expr chance = mcsa_substituted(given, draw->chance);
    return i == 1 ? chance : mcsa_minus(chance->algebra->one, chance);
}

double mcsa_moments_below(mcsa_noise noise)
{
    if (noise.is_any)
        return nextafter(2, 3);
    return noise.law.family == MCSA_STUDENT || noise.law.family == MCSA_CAUCHY ? noise.law.shape
                                                                               : INFINITY;
}

static mcsa_expr discrete_mean(const mcsa_exact_draw *draw, mcsa_expr x, mcsa_substitution given)
{
    mcsa_expr mean = x->algebra->zero;
    for (size_t i = 0; i < mcsa_draw_values(draw->noise); i++) {
        mcsa_expr probability = mcsa_draw_probability(draw, i, given);
        if (!mcsa_is_zero(probability))
            mean = mcsa_plus(
                mean, mcsa_times(probability, mcsa_at(x, draw->symbol, mcsa_draw_value(draw, i))));
    }
    return mean;
}

typedef struct {
    mcsa_expr re, im;
} pair;

static pair real(mcsa_expr x)
{
    return (pair){x, x->algebra->zero};
}

static pair plus(pair a, pair b)
{
    return (pair){mcsa_plus(a.re, b.re), mcsa_plus(a.im, b.im)};
}

static pair times(pair a, pair b)
{
    return (pair){mcsa_minus(mcsa_times(a.re, b.re), mcsa_times(a.im, b.im)),
                  mcsa_plus(mcsa_times(a.re, b.im), mcsa_times(a.im, b.re))};
}

static pair scaled(pair a, slong above, ulong below)
{
    return (pair){mcsa_scaled(a.re, above, below), mcsa_scaled(a.im, above, below)};
}

static pair exponential(pair a)
{
    return times(real(mcsa_function_of(MCSA_EXP, a.re)),
                 (pair){mcsa_function_of(MCSA_COS, a.im), mcsa_function_of(MCSA_SIN, a.im)});
}

/* Where the draw lies. An end that is NULL is infinite. */
typedef struct {
    const mcsa_exact_draw *draw;
    mcsa_expr low, high;
} piece;

/* z^n exp(t z - curvature z^2 / 2), at the high end less at the low end. */
static pair across(piece p, slong n, pair t, slong curvature)
{
    pair change = real(t.re->algebra->zero);
    for (int side = 0; side < 2; side++) {
        mcsa_expr z = side ? p.high : p.low;
        if (!z)
            continue;
        pair exponent =
            plus(times(t, real(z)), real(mcsa_scaled(mcsa_raised(z, 2), -curvature, 2)));
        change = plus(change, scaled(times(real(mcsa_raised(z, n)), exponential(exponent)),
                                     side ? 1 : -1, 1));
    }
    return change;
}

static mcsa_expr normal_tail(mcsa_expr z)
{
    mcsa_expr root_two = mcsa_applied(OP_SQRT, 0, mcsa_integer(z->algebra, 2), NULL);
    return mcsa_scaled(mcsa_function_of(MCSA_ERFC, mcsa_scaled(mcsa_times(z, root_two), 1, 2)), 1,
                       2);
}

/* I(n + 1) = t I(n) + n I(n - 1) - [z^n exp(t z) phi(z)] */
static pair normal_integral(piece p, slong n, pair t)
{
    mcsa_algebra *algebra = t.re->algebra;
    bool whole = !p.low && !p.high;
    MCSA_REQUIRE(algebra, whole || mcsa_is_zero(t.im), "a mean has no closed form");
    mcsa_expr chance = mcsa_minus(p.low ? normal_tail(mcsa_minus(p.low, t.re)) : algebra->one,
                                  p.high ? normal_tail(mcsa_minus(p.high, t.re)) : algebra->zero);
    pair now = times(exponential(scaled(times(t, t), 1, 2)), real(chance)),
         before = real(algebra->zero);
    for (slong i = 0; i < n; i++) {
        pair next = plus(times(t, now), scaled(before, i, 1));
        if (!whole) {
            mcsa_expr area =
                mcsa_applied(OP_SQRT, 0, mcsa_scaled(mcsa_literal(algebra, M_PI), 2, 1), NULL);
            next = plus(
                next, times(across(p, i, t, 1), real(mcsa_over(mcsa_integer(algebra, -1), area))));
        }
        before = now;
        now = next;
    }
    return now;
}

/* For a density of 1: t I(n) = [z^n exp(t z)] - n I(n - 1). */
static pair flat_integral(piece p, slong n, pair t)
{
    mcsa_algebra *algebra = t.re->algebra;
    MCSA_REQUIRE(algebra, p.high || mcsa_is_positive(mcsa_negated(t.re), MCSA_EVERYWHERE, true),
                 "a mean was not shown to exist");
    mcsa_expr norm = mcsa_plus(mcsa_raised(t.re, 2), mcsa_raised(t.im, 2));
    if (mcsa_sign_if_known(norm) == 0)
        return scaled(across(p, n + 1, t, 0), 1, (ulong)n + 1);
    MCSA_REQUIRE(algebra, mcsa_is_positive(norm, MCSA_EVERYWHERE, true),
                 "a mean has no closed form");
    pair inverse = {mcsa_over(t.re, norm), mcsa_negated(mcsa_over(t.im, norm))},
         integral = real(algebra->zero);
    for (slong i = 0; i <= n; i++)
        integral = times(inverse, plus(across(p, i, t, 0), scaled(integral, -i, 1)));
    return integral;
}

static mcsa_expr student_moment(const mcsa_exact_draw *draw, slong n)
{
    mcsa_algebra *algebra = draw->symbol->algebra;
    MCSA_REQUIRE(algebra, (double)n < mcsa_moments_below(draw->noise),
                 "it needs a moment that Student's t does not have");
    mcsa_expr nu = draw->degrees, moment = algebra->one;
    for (slong i = 2; i <= n; i += 2)
        moment =
            mcsa_times(moment, mcsa_over(mcsa_scaled(nu, i - 1, 1), mcsa_plus_integer(nu, -i)));
    return n % 2 ? algebra->zero : moment;
}

/* E[z^n exp(t z)], on the piece. */
static pair integral(piece p, slong n, pair t)
{
    mcsa_algebra *algebra = t.re->algebra;
    mcsa_law law = p.draw->noise.law;
    bool is_moment = !p.low && !p.high && mcsa_is_zero(t.re) && mcsa_is_zero(t.im);
    if (p.draw->noise.is_any) {
        MCSA_REQUIRE(algebra, is_moment && n <= 1, "only the mean of the noise is known");
        return real(mcsa_integer(algebra, 1 - n));
    }
    if (law.family == MCSA_NORMAL)
        return normal_integral(p, n, t);
    if (law.family == MCSA_UNIFORM || law.family == MCSA_EXPONENTIAL)
        return flat_integral(
            p, n, (pair){mcsa_plus_integer(t.re, law.family == MCSA_UNIFORM ? 0 : -1), t.im});
    MCSA_REQUIRE(algebra, is_moment && p.draw->degrees, "a mean has no closed form");
    return real(student_moment(p.draw, n));
}

/* z^n exp(exponent) times sines and cosines. */
typedef struct {
    slong n;
    size_t wave_count;
    const mcsa_atom *waves[MOST_WAVES];
} integrand;

/* Each wave is half the sum or difference of exp(i a) and exp(-i a). */
static pair mean_of_waves(piece p, const integrand *f, size_t done, pair exponent)
{
    mcsa_algebra *algebra = exponent.re->algebra;
    mcsa_expr z = p.draw->symbol;
    if (done == f->wave_count) {
        pair t = {mcsa_linear_slope(exponent.re, z), mcsa_linear_slope(exponent.im, z)};
        MCSA_REQUIRE(algebra, t.re && t.im, "a mean has no closed form");
        return times(exponential(plus(exponent, times(t, real(mcsa_negated(z))))),
                     integral(p, f->n, t));
    }
    const mcsa_atom *wave = f->waves[done];
    pair up = mean_of_waves(p, f, done + 1, (pair){exponent.re, mcsa_plus(exponent.im, wave->a)});
    pair down =
        mean_of_waves(p, f, done + 1, (pair){exponent.re, mcsa_minus(exponent.im, wave->a)});
    if (wave->which == MCSA_COS)
        return scaled(plus(up, down), 1, 2);
    return times((pair){algebra->zero, mcsa_ratio(algebra, -1, 2)}, plus(up, scaled(down, -1, 1)));
}

static mcsa_expr mean_of_factor(piece p, mcsa_expr factor)
{
    mcsa_algebra *algebra = factor->algebra;
    integrand f = {0};
    mcsa_expr exponent = algebra->zero;
    MCSA_REQUIRE(algebra, mcsa_is_rational(mcsa_denominator(factor)), "it divides by a draw");
    mcsa_term term = mcsa_is_rational(factor) ? (mcsa_term){0} : factor->above->terms[0];
    for (size_t i = 0; i < term.count; i++) {
        const mcsa_atom *atom = &algebra->atoms[term.factors[i].atom];
        bool is_wave = mcsa_atom_is(atom, MCSA_SIN) || mcsa_atom_is(atom, MCSA_COS);
        if (!atom->a)
            f.n = term.factors[i].power;
        else if (mcsa_atom_is(atom, MCSA_EXP))
            exponent = mcsa_plus(exponent, atom->a);
        else if (!is_wave || f.wave_count + term.factors[i].power > MOST_WAVES)
            mcsa_give_up(algebra, "a mean has no closed form");
        for (size_t n = 0; is_wave && n < term.factors[i].power; n++)
            f.waves[f.wave_count++] = atom;
    }
    return mean_of_waves(p, &f, 0, real(exponent)).re;
}

/* The innermost kink or jump in z, or NULL. */
static const mcsa_atom *first_switch(mcsa_expr x, mcsa_expr z)
{
    const bool *present = mcsa_atoms_in(x);
    for (size_t i = 0; i < x->algebra->atom_count; i++) {
        const mcsa_atom *atom = &x->algebra->atoms[i];
        if (present[i] && mcsa_is_switch(atom) && mcsa_involves(atom->self, z))
            return atom;
    }
    return NULL;
}

static mcsa_expr mean_on(piece p, mcsa_expr x)
{
    mcsa_algebra *algebra = x->algebra;
    mcsa_expr z = p.draw->symbol;
    if (p.low && p.high && mcsa_same(p.low, p.high))
        return algebra->zero;
    const mcsa_atom *atom = first_switch(x, z);
    if (!atom) {
        mcsa_collection parts = mcsa_collect_in(x, z);
        for (size_t i = 0; i < parts.count; i++)
            parts.coefficients[i] =
                mcsa_times(parts.coefficients[i], mean_of_factor(p, parts.factors[i]));
        return mcsa_total(algebra, parts.count, parts.coefficients);
    }
    /* The two pieces leave out the cut itself. */
    MCSA_REQUIRE(algebra, mcsa_has_density(p.draw->noise), "the noise may have no density");
    mcsa_switch sides = mcsa_switch_of(atom);
    mcsa_expr slope = mcsa_linear_slope(sides.gap, z);
    bool rises = slope && mcsa_is_positive(slope, MCSA_EVERYWHERE, true);
    MCSA_REQUIRE(algebra,
                 rises || (slope && mcsa_is_positive(mcsa_negated(slope), MCSA_EVERYWHERE, true)),
                 "a mean has no closed form");
    mcsa_expr cut = mcsa_minus(z, mcsa_over(sides.gap, slope));
    cut = p.low ? mcsa_applied(OP_MAX, 0, cut, p.low) : cut;
    cut = p.high ? mcsa_applied(OP_MIN, 0, cut, p.high) : cut;
    mcsa_expr below = mean_on((piece){p.draw, p.low, cut},
                              mcsa_at(x, atom->self, rises ? sides.otherwise : sides.positive));
    return mcsa_plus(below,
                     mean_on((piece){p.draw, cut, p.high},
                             mcsa_at(x, atom->self, rises ? sides.positive : sides.otherwise)));
}

static piece whole_line(const mcsa_exact_draw *draw)
{
    mcsa_algebra *algebra = draw->symbol->algebra;
    mcsa_interval support = mcsa_as_atom(draw->symbol)->range;
    return (piece){draw, support.low == 0 ? algebra->zero : NULL,
                   support.high == 1 ? algebra->one : NULL};
}

/* No faster than its arguments, which have no poles. */
static bool grows_mildly(const mcsa_atom *atom, unsigned depends)
{
    return atom->op != OP_FUNCTION && atom->op != OP_POWER &&
           !(mcsa_denominator(atom->a)->depends & depends) &&
           !(atom->b && mcsa_denominator(atom->b)->depends & depends);
}

bool mcsa_has_every_moment(const mcsa_recursion *r, mcsa_expr x, unsigned depends)
{
    const bool *present = mcsa_atoms_in(x);
    mcsa_expr below = mcsa_denominator(x);
    if (below->depends & depends &&
        !mcsa_is_bounded(mcsa_enclose(mcsa_raised(below, -1), MCSA_EVERYWHERE)))
        return false;
    for (size_t i = 0, count = r->algebra->atom_count; i < count; i++) {
        const mcsa_atom *atom = &r->algebra->atoms[i];
        if (!present[i] || !(atom->depends & depends))
            continue;
        if (atom->op == OP_COLUMN && isfinite(mcsa_moments_below(r->draws[atom->which].noise)))
            return false;
        if (atom->a && !grows_mildly(atom, depends) &&
            !mcsa_is_bounded(mcsa_enclose(atom->self, MCSA_EVERYWHERE)))
            return false;
    }
    return true;
}

/* If every update has every moment, so do the states. */
bool mcsa_states_have_every_moment(const mcsa_recursion *r)
{
    bool tame = true;
    for (size_t i = 0; i < r->state_count; i++)
        tame &= mcsa_has_every_moment(r, r->states[i].start, ON_PATH) &&
                mcsa_has_every_moment(r, r->states[i].next, ON_PATH);
    return tame;
}

/* The part of a product in z, without what is bounded. */
static mcsa_expr unbounded_part(mcsa_expr factor, mcsa_expr z)
{
    mcsa_algebra *algebra = z->algebra;
    mcsa_expr part = mcsa_raised(mcsa_denominator(factor), -1);
    part = mcsa_involves(part, z) ? part : algebra->one;
    mcsa_term term = mcsa_is_rational(factor) ? (mcsa_term){0} : *factor->above->terms;
    for (const mcsa_factor *f = term.factors; f < term.factors + term.count; f++) {
        const mcsa_atom *atom = &algebra->atoms[f->atom];
        if (!mcsa_involves(atom->self, z) ||
            mcsa_is_bounded(mcsa_enclose(atom->self, MCSA_EVERYWHERE)))
            continue;
        mcsa_expr slope = mcsa_atom_is(atom, MCSA_EXP) ? mcsa_linear_slope(atom->a, z) : NULL;
        part = mcsa_times(part, slope ? mcsa_function_of(MCSA_EXP, mcsa_times(slope, z))
                                      : mcsa_raised(atom->self, f->power));
    }
    return part;
}

/* Fubini's theorem needs every term to have a mean: E[x z] is not 0 if x is Cauchy, whatever E[z]
 * is. A term is bounded by a product of functions of one continuous draw each, and each of those is
 * integrated by itself. */
static void require_integrable(const mcsa_recursion *r, mcsa_expr x)
{
    mcsa_collection parts = mcsa_collect(x, ON_COLUMNS);
    for (size_t i = 0; i < parts.count; i++) {
        if (mcsa_has_every_moment(r, parts.factors[i], ON_COLUMNS))
            continue;
        for (const mcsa_exact_draw *z = r->draws; z < r->draws + r->draw_count; z++) {
            if (mcsa_draw_values(z->noise))
                continue;
            mcsa_expr part = unbounded_part(parts.factors[i], z->symbol);
            for (const mcsa_exact_draw *other = r->draws; other < r->draws + r->draw_count; other++)
                MCSA_REQUIRE(r->algebra,
                             other == z || mcsa_draw_values(other->noise) ||
                                 !mcsa_involves(part, other->symbol),
                             "a mean was not shown to exist");
            mean_on(whole_line(z), part);
        }
    }
}

static mcsa_expr mean_draw_by_draw(const mcsa_recursion *r, mcsa_expr x, mcsa_substitution given)
{
    const bool *present = mcsa_atoms_in(x);
    for (size_t j = r->draw_count; j-- > 0;) {
        const mcsa_exact_draw *draw = &r->draws[j];
        if (!present[mcsa_atom_number(draw->symbol)])
            continue;
        x = mcsa_draw_values(draw->noise) ? discrete_mean(draw, x, given)
                                          : mean_on(whole_line(draw), x);
        present = mcsa_atoms_in(x);
    }
    return x;
}

/* Each draw rewrites the whole of x, so a long sum in many draws is taken term by term.
 *
 * In the units of mcsa_spend, a term of a mean square costs about 12 for each draw that rewrites
 * it, and about 200 if it is integrated alone; the law moves either by up to a factor of 2. So that
 * pays beyond 200 / 12 draws, in a sum that has as many terms. */
mcsa_expr mcsa_mean_given(const mcsa_recursion *r, mcsa_expr x, mcsa_substitution given)
{
    enum { FEW = 200 / 12 };
    if (!(x->depends & ON_COLUMNS))
        return x;
    if (!mcsa_has_every_moment(r, x, ON_COLUMNS))
        require_integrable(r, x);
    else if (r->draw_count > FEW && x->above->count > FEW) {
        mcsa_collection parts = mcsa_collect(x, ON_COLUMNS);
        for (size_t i = 0; i < parts.count; i++)
            parts.coefficients[i] =
                mcsa_times(parts.coefficients[i], mean_draw_by_draw(r, parts.factors[i], given));
        return mcsa_total(r->algebra, parts.count, parts.coefficients);
    }
    return mean_draw_by_draw(r, x, given);
}
