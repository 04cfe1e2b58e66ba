/* Taking expressions apart: their atoms, their coefficients, substitution and derivatives. */
#include "algebra/expression.h"

static void mark_atoms(mcsa_expr x, bool *marks)
{
    if (!x || mcsa_is_rational(x))
        return;
    for (const mcsa_polynomial *part = x->above; part <= x->below; part++)
        for (const mcsa_term *term = part->terms; term < part->terms + part->count; term++)
            for (size_t f = 0; f < term->count; f++) {
                size_t atom = term->factors[f].atom;
                if (marks[atom])
                    continue;
                marks[atom] = true;
                mark_atoms(x->algebra->atoms[atom].a, marks);
                mark_atoms(x->algebra->atoms[atom].b, marks);
            }
}

const bool *mcsa_atoms_in(mcsa_expr x)
{
    bool *marks = MCSA_TAKE(x->algebra, bool, x->algebra->atom_room);
    mark_atoms(x, marks);
    return marks;
}

size_t mcsa_atom_number(mcsa_expr atom)
{
    return atom->above->terms[0].factors[0].atom;
}

bool mcsa_involves(mcsa_expr x, mcsa_expr name)
{
    return (x->depends & name->depends) == name->depends &&
           mcsa_atoms_in(x)[mcsa_atom_number(name)];
}

size_t mcsa_nesting_of(mcsa_expr x, unsigned depends)
{
    size_t deepest = 0, *depths = MCSA_TAKE(x->algebra, size_t, x->algebra->atom_count);
    const bool *present = mcsa_atoms_in(x);
    for (size_t i = 0; i < x->algebra->atom_count; i++) {
        const mcsa_atom *atom = &x->algebra->atoms[i];
        if (!present[i] || !atom->a || (atom->depends & depends) != depends)
            continue;
        const bool *inside = mcsa_atoms_in(atom->self);
        for (size_t j = 0; j < i; j++)
            depths[i] = mcsa_max(depths[i], inside[j] ? depths[j] : 0);
        deepest = mcsa_max(deepest, ++depths[i]);
    }
    return deepest;
}

bool mcsa_is_continuous(mcsa_expr x, unsigned depends)
{
    const bool *marks = mcsa_atoms_in(x);
    for (size_t i = 0; i < x->algebra->atom_count; i++) {
        const mcsa_atom *atom = &x->algebra->atoms[i];
        if (marks[i] && (atom->op == OP_LESS || atom->op == OP_FLOOR) && atom->depends & depends)
            return false;
    }
    return true;
}

/* Adds the part of the term in the atoms that are chosen, or in those that are not. */
static void push_part(fmpq_mpoly_t to, mcsa_term term, const bool *chosen, bool wanted)
{
    mcsa_algebra *algebra = term.coefficient->algebra;
    memset(algebra->exponents, 0, algebra->atom_room * sizeof *algebra->exponents);
    for (size_t f = 0; f < term.count; f++)
        if (chosen[term.factors[f].atom] == wanted)
            algebra->exponents[term.factors[f].atom] = term.factors[f].power;
    fmpq_mpoly_push_term_fmpq_ui(to, (wanted ? algebra->one : term.coefficient)->fraction,
                                 algebra->exponents, algebra->ring);
}

static bool same_chosen_part(mcsa_term a, mcsa_term b, const bool *chosen)
{
    for (size_t i = 0, j = 0;; i++, j++) {
        while (i < a.count && !chosen[a.factors[i].atom])
            i++;
        while (j < b.count && !chosen[b.factors[j].atom])
            j++;
        if (i == a.count || j == b.count)
            return i == a.count && j == b.count;
        if (a.factors[i].atom != b.factors[j].atom || a.factors[i].power != b.factors[j].power)
            return false;
    }
}

static mcsa_collection collect_polynomial(mcsa_algebra *algebra, const mcsa_polynomial *p,
                                          const bool *chosen)
{
    mcsa_collection parts = {0, MCSA_TAKE(algebra, mcsa_expr, p->count),
                             MCSA_TAKE(algebra, mcsa_expr, p->count)};
    bool *taken = MCSA_TAKE(algebra, bool, p->count);
    fmpq_mpoly_struct *part = mcsa_take_polynomial(algebra);
    for (size_t i = 0; i < p->count; i++) {
        if (taken[i])
            continue;
        mcsa_spend(algebra, (double)(p->count - i) / 16);
        fmpq_mpoly_zero(part, algebra->ring);
        for (size_t j = i; j < p->count; j++)
            if (!taken[j] && same_chosen_part(p->terms[i], p->terms[j], chosen)) {
                taken[j] = true;
                push_part(part, p->terms[j], chosen, false);
            }
        fmpq_mpoly_combine_like_terms(part, algebra->ring);
        parts.coefficients[parts.count] = mcsa_from_flint(algebra, part);
        fmpq_mpoly_zero(part, algebra->ring);
        push_part(part, p->terms[i], chosen, true);
        fmpq_mpoly_combine_like_terms(part, algebra->ring);
        parts.factors[parts.count++] = mcsa_from_flint(algebra, part);
    }
    return parts;
}

/* A denominator must be a product of a part in the chosen atoms and a part in the rest. */
static mcsa_collection collect(mcsa_expr x, const bool *chosen)
{
    mcsa_algebra *algebra = x->algebra;
    if (mcsa_is_rational(x)) {
        mcsa_expr *only = MCSA_TAKE(algebra, mcsa_expr, 1);
        *only = x;
        return (mcsa_collection){!mcsa_is_zero(x), &algebra->one, only};
    }
    mcsa_collection parts = collect_polynomial(algebra, x->above, chosen);
    mcsa_collection below = collect_polynomial(algebra, x->below, chosen);
    mcsa_expr rest = below.coefficients[0], divisor = algebra->zero;
    for (size_t i = 0; i < below.count; i++) {
        mcsa_expr weight = mcsa_over(below.coefficients[i], rest);
        MCSA_REQUIRE(algebra, mcsa_is_constant(weight), "it divides by %s",
                     mcsa_text_of(mcsa_denominator(x)));
        divisor = mcsa_plus(divisor, mcsa_times(weight, below.factors[i]));
    }
    for (size_t i = 0; i < parts.count; i++) {
        parts.factors[i] = mcsa_over(parts.factors[i], divisor);
        parts.coefficients[i] = mcsa_over(parts.coefficients[i], rest);
    }
    return parts;
}

mcsa_collection mcsa_collect(mcsa_expr x, unsigned depends)
{
    bool *chosen = MCSA_TAKE(x->algebra, bool, x->algebra->atom_count);
    for (size_t i = 0; i < x->algebra->atom_count; i++)
        chosen[i] = x->algebra->atoms[i].depends & depends;
    return collect(x, chosen);
}

mcsa_collection mcsa_collect_in(mcsa_expr x, mcsa_expr name)
{
    const bool *present = mcsa_atoms_in(x);
    bool *chosen = MCSA_TAKE(x->algebra, bool, x->algebra->atom_count);
    for (size_t i = 0; i < x->algebra->atom_count; i++) {
        const mcsa_atom *atom = &x->algebra->atoms[i];
        chosen[i] = i == mcsa_atom_number(name) ||
                    (present[i] && atom->a && mcsa_involves(atom->self, name));
    }
    return collect(x, chosen);
}

mcsa_substitution mcsa_substitution_open(mcsa_algebra *algebra)
{
    return (mcsa_substitution){MCSA_TAKE(algebra, mcsa_expr, algebra->atom_room)};
}

mcsa_substitution mcsa_substitution_copy(mcsa_algebra *algebra, mcsa_substitution from)
{
    mcsa_substitution copy = mcsa_substitution_open(algebra);
    for (size_t i = 0; from.images && i < algebra->atom_count; i++)
        copy.images[i] = algebra->atoms[i].a ? NULL : from.images[i];
    return copy;
}

void mcsa_let(mcsa_substitution substitution, mcsa_expr atom, mcsa_expr value)
{
    substitution.images[mcsa_atom_number(atom)] = value;
}

static mcsa_expr image_of(mcsa_substitution substitution, const mcsa_atom *atom)
{
    mcsa_expr *image = &substitution.images[mcsa_atom_number(atom->self)];
    if (*image || !atom->a)
        return *image ? *image : atom->self;
    mcsa_expr a = mcsa_substituted(substitution, atom->a);
    if (atom->op == OP_WHEN && mcsa_is_zero(a))
        return *image = a;
    mcsa_expr b = atom->b ? mcsa_substituted(substitution, atom->b) : NULL;
    return *image = a == atom->a && b == atom->b ? atom->self
                                                 : mcsa_applied(atom->op, atom->which, a, b);
}

static mcsa_expr image_of_term(mcsa_substitution substitution, mcsa_term term)
{
    mcsa_expr product = term.coefficient;
    for (const mcsa_factor *f = term.factors; f < term.factors + term.count; f++)
        product = mcsa_times(product, mcsa_raised(substitution.images[f->atom], f->power));
    return product;
}

/* NULL if nothing changes. */
static mcsa_expr substituted_polynomial(mcsa_substitution substitution, mcsa_algebra *algebra,
                                        const mcsa_polynomial *p)
{
    bool *changes = MCSA_TAKE(algebra, bool, algebra->atom_room), any = false, numbers = true;
    for (const mcsa_term *term = p->terms; term < p->terms + p->count; term++)
        for (size_t f = 0; f < term->count; f++) {
            const mcsa_atom *atom = &algebra->atoms[term->factors[f].atom];
            mcsa_expr image = image_of(substitution, atom);
            any |= changes[term->factors[f].atom] = image != atom->self;
            numbers &= mcsa_is_rational(image);
        }
    if (numbers) {
        mcsa_expr sum = algebra->zero;
        for (size_t i = 0; i < p->count; i++)
            sum = mcsa_plus(sum, image_of_term(substitution, p->terms[i]));
        return any ? sum : NULL;
    }
    if (!any)
        return NULL;
    mcsa_collection parts = collect_polynomial(algebra, p, changes);
    for (size_t i = 0; i < parts.count; i++)
        if (!mcsa_is_rational(parts.factors[i]))
            parts.coefficients[i] =
                mcsa_times(parts.coefficients[i],
                           image_of_term(substitution, parts.factors[i]->above->terms[0]));
    return mcsa_total(algebra, parts.count, parts.coefficients);
}

mcsa_expr mcsa_substituted(mcsa_substitution substitution, mcsa_expr x)
{
    if (mcsa_is_rational(x) || !substitution.images)
        return x;
    mcsa_expr above = substituted_polynomial(substitution, x->algebra, x->above);
    mcsa_expr below = substituted_polynomial(substitution, x->algebra, x->below);
    if (!above && !below)
        return x;
    return mcsa_over(above ? above : mcsa_numerator(x), below ? below : mcsa_denominator(x));
}

mcsa_expr mcsa_at(mcsa_expr x, mcsa_expr name, mcsa_expr value)
{
    if ((x->depends & name->depends) != name->depends)
        return x;
    mcsa_substitution substitution = mcsa_substitution_open(x->algebra);
    mcsa_let(substitution, name, value);
    return mcsa_substituted(substitution, x);
}

mcsa_switch mcsa_switch_of(const mcsa_atom *atom)
{
    if (atom->op == OP_LESS)
        return (mcsa_switch){atom->b, atom->b->algebra->one, atom->a};
    if (atom->op == OP_ABS)
        return (mcsa_switch){atom->a, atom->a, mcsa_negated(atom->a)};
    return (mcsa_switch){mcsa_minus(atom->a, atom->b), atom->a, atom->b};
}

/* f'(a), for an atom f(a). */
static mcsa_expr slope_of(const mcsa_atom *atom)
{
    mcsa_algebra *algebra = atom->self->algebra;
    mcsa_expr a = atom->a, y = atom->self;
    if (atom->op == OP_SQRT)
        return mcsa_over(mcsa_ratio(algebra, 1, 2), y);
    if (atom->op == OP_POWER)
        return mcsa_over(mcsa_times(atom->b, y), a);
    if (atom->op != OP_FUNCTION)
        return algebra->zero;
    switch (atom->which) {
    case MCSA_EXP:
        return y;
    case MCSA_LOG:
        return mcsa_raised(a, -1);
    case MCSA_SIN:
        return mcsa_function_of(MCSA_COS, a);
    case MCSA_COS:
        return mcsa_negated(mcsa_function_of(MCSA_SIN, a));
    case MCSA_TANH:
        return mcsa_minus(algebra->one, mcsa_raised(y, 2));
    case MCSA_ATAN:
        return mcsa_raised(mcsa_plus_integer(mcsa_raised(a, 2), 1), -1);
    default: /* erfc */
        y = mcsa_function_of(MCSA_EXP, mcsa_negated(mcsa_raised(a, 2)));
        return mcsa_over(mcsa_scaled(y, -2, 1),
                         mcsa_applied(OP_SQRT, 0, mcsa_literal(algebra, M_PI), NULL));
    }
}

static mcsa_expr atom_derivative(const mcsa_atom *atom, mcsa_expr name)
{
    if (!atom->a)
        return name->algebra->one;
    if (atom->op == OP_WHEN)
        return mcsa_applied(OP_WHEN, 0, atom->a, mcsa_derivative(atom->b, name));
    if (!mcsa_is_switch(atom))
        return mcsa_times(slope_of(atom), mcsa_derivative(atom->a, name));
    mcsa_switch sides = mcsa_switch_of(atom);
    mcsa_expr otherwise = mcsa_derivative(sides.otherwise, name);
    mcsa_expr change = mcsa_minus(mcsa_derivative(sides.positive, name), otherwise);
    return mcsa_plus(otherwise, mcsa_times(mcsa_step_of(sides.gap), change));
}

/* The chain rule, through each atom. */
static mcsa_expr polynomial_derivative(const mcsa_polynomial *p, mcsa_expr name)
{
    mcsa_algebra *algebra = name->algebra;
    mcsa_expr sum = algebra->zero;
    fmpq_mpoly_struct *partial = mcsa_take_polynomial(algebra);
    bool *done = MCSA_TAKE(algebra, bool, algebra->atom_room);
    for (const mcsa_term *term = p->terms; term < p->terms + p->count; term++)
        for (size_t f = 0; f < term->count; f++) {
            size_t atom = term->factors[f].atom;
            if (!done[atom] && mcsa_involves(algebra->atoms[atom].self, name)) {
                fmpq_mpoly_derivative(partial, p->flint, (slong)atom, algebra->ring);
                mcsa_expr outer = mcsa_from_flint(algebra, partial);
                sum =
                    mcsa_plus(sum, mcsa_times(outer, atom_derivative(&algebra->atoms[atom], name)));
            }
            done[atom] = true;
        }
    return sum;
}

mcsa_expr mcsa_derivative(mcsa_expr x, mcsa_expr name)
{
    if (!(x->depends & name->depends))
        return x->algebra->zero;
    mcsa_expr above = polynomial_derivative(x->above, name),
              below = polynomial_derivative(x->below, name);
    return mcsa_over(mcsa_minus(above, mcsa_times(x, below)), mcsa_denominator(x));
}

mcsa_expr mcsa_linear_slope(mcsa_expr x, mcsa_expr name)
{
    mcsa_algebra *algebra = x->algebra;
    if (mcsa_is_rational(x) || !mcsa_involves(x, name))
        return algebra->zero;
    const bool *present = mcsa_atoms_in(x);
    for (size_t i = 0; i < algebra->atom_count; i++)
        if (present[i] && algebra->atoms[i].a && mcsa_involves(algebra->atoms[i].self, name))
            return NULL;
    slong variable = (slong)mcsa_atom_number(name);
    if (fmpq_mpoly_degree_si(x->above->flint, variable, algebra->ring) > 1 ||
        fmpq_mpoly_degree_si(x->below->flint, variable, algebra->ring) > 0)
        return NULL;
    return mcsa_derivative(x, name);
}
