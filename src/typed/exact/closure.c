/* If the update is a polynomial, the mean of a product of states at step k + 1 is a sum of such
 * means at step k, with coefficients in k. Starting from a target, products are added until none is
 * missing, and the recursion of the means is then linear.
 *
 * Any function of the states may stand in a product, as cos(x) does if x moves by a draw. States
 * with few values are split into cases instead, so the update may be any function of those. */
#include "typed/exact/recursion.h"

/* A square doubles the degree, so it can be followed for five steps. */
enum { MOST_MODES = 1024, MOST_DEGREE = 32, FEW_STEPS = 5 };

static size_t degree_of(mcsa_expr monomial)
{
    size_t degree = 0;
    for (size_t f = 0; monomial->above && f < monomial->above->terms->count; f++)
        degree += monomial->above->terms->factors[f].power;
    return degree;
}

static size_t moment_number(mcsa_closure *c, mcsa_expr monomial, size_t mode, size_t depth)
{
    mcsa_algebra *algebra = monomial->algebra;
    mcsa_spend(algebra, (double)c->count / 8);
    for (size_t m = 0; m < c->count; m++)
        if (c->moments[m].mode == mode && mcsa_same(c->moments[m].monomial, monomial))
            return m;
    MCSA_REQUIRE(algebra,
                 c->count < c->most && degree_of(monomial) <= MOST_DEGREE &&
                     !(monomial->depends & (ON_K | ON_COLUMNS)),
                 "its moments do not close");
    c->moments[c->count] =
        (mcsa_moment){monomial, .mode = mode, .depth = depth, .parent = depth ? c->closed : 0};
    return c->count++;
}

mcsa_expr mcsa_with_waves_split(mcsa_expr f, unsigned depends)
{
    mcsa_algebra *algebra = f->algebra;
    const bool *present = mcsa_atoms_in(f);
    mcsa_substitution split = mcsa_substitution_open(algebra);
    for (size_t i = 0, count = algebra->atom_count; i < count; i++) {
        const mcsa_atom *atom = &algebra->atoms[i];
        bool is_sine = mcsa_atom_is(atom, MCSA_SIN);
        if (!present[i] || !(is_sine || mcsa_atom_is(atom, MCSA_COS)) ||
            (atom->depends & (depends | ON_UNKNOWNS)) != (depends | ON_UNKNOWNS))
            continue;
        mcsa_collection parts = mcsa_collect(atom->a, ON_UNKNOWNS);
        for (size_t p = 0; p < parts.count; p++) {
            if (!mcsa_is_rational(parts.factors[p]))
                continue;
            mcsa_expr c = parts.coefficients[p], x = mcsa_minus(atom->a, c);
            mcsa_expr same =
                mcsa_times(mcsa_function_of(atom->which, x), mcsa_function_of(MCSA_COS, c));
            mcsa_expr other = mcsa_times(mcsa_function_of(is_sine ? MCSA_COS : MCSA_SIN, x),
                                         mcsa_function_of(MCSA_SIN, c));
            mcsa_let(split, atom->self, (is_sine ? mcsa_plus : mcsa_minus)(same, other));
        }
    }
    return mcsa_substituted(split, f);
}

mcsa_closure mcsa_closure_open(const mcsa_recursion *r, size_t most_moments)
{
    mcsa_closure c = {r, mcsa_modes_of(r, mcsa_min(most_moments, MOST_MODES)), .most = most_moments,
                      .moments = MCSA_TAKE(r->algebra, mcsa_moment, most_moments)};
    c.tame = mcsa_states_have_every_moment(r);
    moment_number(&c, r->algebra->one, 0, 0);
    return c;
}

bool mcsa_is_tame(const mcsa_closure *c, mcsa_expr f)
{
    return c->tame && mcsa_has_every_moment(c->recursion, f, ON_PATH);
}

/* A term whose mean over the draws is 0 drops out, but only if it has a mean at all. So unless that
 * is plain, its function of the states must be a moment too. */
static mcsa_expr checked_mean(mcsa_closure *c, mcsa_expr x, mcsa_substitution given, size_t depth)
{
    if (!mcsa_is_tame(c, x)) {
        mcsa_collection parts = mcsa_collect(x, ON_UNKNOWNS);
        for (size_t i = 0; i < parts.count; i++) {
            mcsa_expr factor = parts.factors[i];
            if (!mcsa_is_bounded(mcsa_enclose(factor, MCSA_EVERYWHERE)))
                moment_number(c, factor, 0, depth);
            else if (factor->depends & ON_COLUMNS)
                mcsa_mean_given(c->recursion, parts.coefficients[i], given);
        }
    }
    return mcsa_with_waves_split(mcsa_mean_given(c->recursion, x, given), 0);
}

/* The mean of a function that is by_mode[m] in mode m. */
static mcsa_linear_form form_of(mcsa_closure *c, const mcsa_expr *by_mode, size_t depth)
{
    mcsa_algebra *algebra = c->recursion->algebra;
    mcsa_collection *parts = MCSA_TAKE(algebra, mcsa_collection, c->modes.count);
    size_t total = 0;
    for (size_t m = 0; m < c->modes.count; m++) {
        parts[m] =
            mcsa_collect(m == 0 ? by_mode[0] : mcsa_minus(by_mode[m], by_mode[0]), ON_UNKNOWNS);
        total += parts[m].count;
    }
    mcsa_linear_form form = {0, MCSA_TAKE(algebra, size_t, total),
                             MCSA_TAKE(algebra, mcsa_expr, total)};
    for (size_t m = 0; m < c->modes.count; m++)
        for (size_t i = 0; i < parts[m].count; i++) {
            form.moments[form.count] = moment_number(c, parts[m].factors[i], m, depth);
            form.coefficients[form.count++] = parts[m].coefficients[i];
        }
    return form;
}

mcsa_linear_form mcsa_mean_form(mcsa_closure *c, mcsa_expr f)
{
    mcsa_expr *by_mode = MCSA_TAKE(f->algebra, mcsa_expr, c->modes.count);
    for (size_t m = 0; m < c->modes.count; m++) {
        mcsa_substitution given = c->modes.modes[m].given;
        by_mode[m] = checked_mean(c, mcsa_substituted(given, f), given, 0);
    }
    return form_of(c, by_mode, 0);
}

/* Of the moment's function, after the move. `later` is its monomial then. */
static mcsa_expr mean_after(mcsa_closure *c, const mcsa_mode *from, mcsa_moment moment,
                            mcsa_expr later)
{
    mcsa_expr mean = later->algebra->zero;
    if (moment.mode == 0)
        return checked_mean(c, mcsa_substituted(from->given, later), from->given, moment.depth + 1);
    for (const mcsa_mode_move *move = from->transitions; move < from->transitions + from->count;
         move++)
        if (move->to == moment.mode) {
            mcsa_expr weighted =
                mcsa_times(move->probability, mcsa_substituted(move->given, later));
            mean = mcsa_plus(mean, checked_mean(c, weighted, move->given, moment.depth + 1));
        }
    return mean;
}

/* A moment that leads to higher powers of the same functions, or to functions of itself, will do so
 * again. Giving up at once saves the whole budget. */
static bool runs_away(const mcsa_closure *c, const mcsa_moment *moment)
{
    enum { DEEPEST = 3 };
    if (mcsa_is_rational(moment->monomial))
        return false;
    mcsa_term term = *moment->monomial->above->terms;
    for (size_t m = moment->parent; m > 0; m = c->moments[m].parent) {
        mcsa_expr earlier = c->moments[m].monomial;
        bool higher = !mcsa_is_rational(earlier) && earlier->above->terms->count == term.count &&
                      degree_of(moment->monomial) > degree_of(earlier);
        for (size_t f = 0; higher && f < term.count; f++)
            higher = term.factors[f].atom == earlier->above->terms->factors[f].atom &&
                     term.factors[f].power >= earlier->above->terms->factors[f].power;
        if (higher)
            return true;
    }
    return moment->depth >= DEEPEST - 1 &&
           mcsa_nesting_of(moment->monomial, ON_UNKNOWNS) >= DEEPEST;
}

void mcsa_close(mcsa_closure *c, uint64_t steps)
{
    const mcsa_recursion *r = c->recursion;
    mcsa_expr *by_mode = MCSA_TAKE(r->algebra, mcsa_expr, c->modes.count);
    for (; c->closed < c->count; c->closed++) {
        mcsa_moment *moment = &c->moments[c->closed];
        moment->start = mean_after(c, &c->modes.start, *moment, mcsa_at_start(r, moment->monomial));
        if (moment->depth >= steps)
            continue;
        MCSA_REQUIRE(r->algebra, steps <= FEW_STEPS || !runs_away(c, moment),
                     "its moments do not close");
        mcsa_expr later = mcsa_one_step_on(r, moment->monomial);
        for (size_t m = 0; m < c->modes.count; m++)
            by_mode[m] = mean_after(c, &c->modes.modes[m], *moment, later);
        moment->next = form_of(c, by_mode, moment->depth + 1);
    }
}
