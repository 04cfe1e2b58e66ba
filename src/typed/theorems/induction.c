/* Induction on k, with each step an identity or an inequality that holds everywhere.
 *
 * An equation f = 0 holds for ever if it does at the start, and f at the next step is a combination
 * of f and of further such equations. An inequality between means, gap >= 0, holds for ever from a
 * step at which it does, if E[gap(k + 1) | past] >= a(k) gap(k) from there on, with a(k) >= 0. */
#include "typed/theorems/proof.h"

enum { MOST_EQUATIONS = 6, MOST_BOUNDS = 16, MOST_FIRST_STEPS = 64, MOST_MOMENTS = 64 };

/* What is left of the numerator of f, after division by the equations. */
static mcsa_expr reduced(mcsa_expr f, size_t count, const mcsa_expr *equations)
{
    mcsa_algebra *algebra = f->algebra;
    if (mcsa_is_rational(f) || count == 0)
        return mcsa_numerator(f);
    fmpq_mpoly_struct *quotients[MOST_EQUATIONS], *divisors[MOST_EQUATIONS],
        *rest = mcsa_take_polynomial(algebra);
    for (size_t i = 0; i < count; i++) {
        quotients[i] = mcsa_take_polynomial(algebra);
        divisors[i] = equations[i]->above->flint;
        mcsa_spend(algebra, 10 * (double)(f->above->count * equations[i]->above->count));
    }
    fmpq_mpoly_divrem_ideal(quotients, rest, f->above->flint, divisors, (slong)count,
                            algebra->ring);
    return mcsa_from_flint(algebra, rest);
}

/* Each coefficient of the draws is an equation of its own. */
static void add_equations(mcsa_proof *p, mcsa_expr f, mcsa_expr *equations, size_t *count)
{
    /* Where a guarded divisor is 0, the numerator has lost the other side of the choice. */
    MCSA_HYPOTHESIS(p, mcsa_enclose(mcsa_denominator(f), MCSA_EVERYWHERE).nonzero);
    mcsa_collection parts = mcsa_collect(mcsa_numerator(f), ON_COLUMNS);
    for (size_t i = 0; i < parts.count; i++) {
        if (mcsa_is_zero(reduced(parts.coefficients[i], *count, equations)))
            continue;
        MCSA_HYPOTHESIS(p, *count < MOST_EQUATIONS &&
                               mcsa_is_zero(mcsa_at_start(p->recursion, parts.coefficients[i])));
        equations[(*count)++] = mcsa_numerator(parts.coefficients[i]);
    }
}

typedef struct {
    size_t equation_count, bound_count;
    mcsa_expr equations[MOST_EQUATIONS], gaps[MOST_BOUNDS];
    bool strict[MOST_BOUNDS];
} conjunction;

/* |x| <= c is two bounds. */
static void add_bound(mcsa_proof *p, conjunction *all, mcsa_expr gap, bool strict)
{
    for (size_t i = 0;
         gap->above && mcsa_is_rational(mcsa_denominator(gap)) && i < gap->above->count; i++) {
        mcsa_term term = gap->above->terms[i];
        const mcsa_atom *atom = term.count == 1 && term.factors->power == 1
                                    ? &p->algebra->atoms[term.factors->atom]
                                    : NULL;
        mcsa_expr rest = atom ? mcsa_minus(gap, mcsa_term_value(term)) : NULL;
        if (atom && (atom->op == OP_ABS || atom->op == OP_MAX) && mcsa_sign(term.coefficient) < 0) {
            mcsa_switch sides = mcsa_switch_of(atom);
            add_bound(p, all, mcsa_plus(rest, mcsa_times(term.coefficient, sides.positive)),
                      strict);
            add_bound(p, all, mcsa_plus(rest, mcsa_times(term.coefficient, sides.otherwise)),
                      strict);
            return;
        }
    }
    MCSA_HYPOTHESIS(p, all->bound_count < MOST_BOUNDS);
    all->strict[all->bound_count] = strict;
    all->gaps[all->bound_count++] = gap;
}

static void add_condition(mcsa_proof *p, conjunction *all, node_id id)
{
    formula_node node = p->recursion->system->graph->nodes[id];
    if (node.op == OP_MIN) {
        add_condition(p, all, node.a);
        add_condition(p, all, node.b);
        return;
    }
    MCSA_HYPOTHESIS(p, node.op >= OP_LESS && node.op <= OP_EQUAL);
    mcsa_expr gap = mcsa_minus(mcsa_node_expression(p->recursion, node.b),
                               mcsa_node_expression(p->recursion, node.a));
    if (node.op == OP_EQUAL)
        add_equations(p, gap, all->equations, &all->equation_count);
    else
        add_bound(p, all, gap, node.op == OP_LESS);
}

/* A bound may need the opposite one to hold as well. */
static bool is_kept(mcsa_proof *p, const conjunction *all, size_t i)
{
    if (mcsa_is_invariant(p->recursion, all->gaps[i], false, all->strict[i]))
        return true;
    for (size_t j = 0; j < all->bound_count; j++) {
        mcsa_expr width = mcsa_plus(all->gaps[i], all->gaps[j]);
        if (!(width->depends & ON_PATH) && mcsa_is_positive(width, MCSA_EVERYWHERE, true) &&
            mcsa_is_invariant(p->recursion, mcsa_over(all->gaps[i], width), true, all->strict[i]))
            return true;
    }
    return false;
}

static void prove_always(mcsa_proof *p)
{
    conjunction all = {0};
    add_condition(p, &all, p->statement->subject);
    for (size_t i = 0; i < all.equation_count; i++)
        add_equations(p, mcsa_one_step_on(p->recursion, all.equations[i]), all.equations,
                      &all.equation_count);
    for (size_t i = 0; i < all.bound_count; i++)
        MCSA_HYPOTHESIS(p, is_kept(p, &all, i));
    mcsa_argue(p, "induction",
               "It holds at the start, and each step keeps it, whatever the draws.");
    mcsa_decide(p, true);
}

static void require_mean(const mcsa_recursion *r, mcsa_expr f)
{
    mcsa_closure c = mcsa_closure_open(r, MOST_MOMENTS);
    if (mcsa_is_tame(&c, f))
        return;
    mcsa_mean_form(&c, f);
    mcsa_close(&c, UINT64_MAX);
}

/* The claimed side less the subject, as something to average. */
static mcsa_expr gap_of(mcsa_proof *p, mcsa_recursion *r)
{
    const mcsa_statement *statement = p->statement;
    MCSA_HYPOTHESIS(p, !statement->claims_variance &&
                           (!statement->variance || !(p->claimed->depends & ON_PATH)));
    mcsa_expr f = p->subject;
    if (statement->variance) {
        *r = mcsa_with_copy(p->recursion, &f);
        f = mcsa_scaled(mcsa_raised(f, 2), 1, 2);
    }
    require_mean(r, f);
    require_mean(r, p->claimed);
    return mcsa_mean_over_draws(r, mcsa_minus(p->claimed, f));
}

/* Whether each step from this one on keeps the sign of the mean. At a pole of the factor, the step
 * says nothing. */
static bool is_safe_from(mcsa_expected_step step, slong k, bool strictly)
{
    mcsa_box later =
        mcsa_box_with(MCSA_EVERYWHERE, step.factor->algebra->k, mcsa_between((double)k, INFINITY));
    return !mcsa_enclose(step.factor, later).undefined &&
           mcsa_is_positive(step.factor, later, false) &&
           mcsa_is_positive(step.rest, later, false) &&
           (!strictly || mcsa_is_positive(mcsa_plus(step.factor, step.rest), later, true));
}

static mcsa_expr first_mean(const mcsa_recursion *r, mcsa_expr f)
{
    return mcsa_mean_over_draws(r, mcsa_at_start(r, f));
}

/* While the step is not yet safe, the mean is followed exactly. A random rest leaves it with
 * no sign, which ends the attempt. Safety is tried at the powers of 2. */
static void prove_mean_bound(mcsa_proof *p, const mcsa_recursion *r, mcsa_expr gap, bool strictly)
{
    mcsa_algebra *algebra = p->algebra;
    mcsa_expected_step step = mcsa_mean_step_of(r, gap);
    mcsa_expr factor = step.factor, rest = step.rest;
    mcsa_expr first = first_mean(r, gap), mean = first;
    for (slong k = 1;; k++) {
        MCSA_HYPOTHESIS(p, mcsa_sign(mean) >= strictly);
        if ((k & (k - 1)) == 0 && is_safe_from(step, k, strictly))
            break;
        MCSA_HYPOTHESIS(p, k < MOST_FIRST_STEPS);
        mcsa_expr now = mcsa_integer(algebra, k);
        if (k == 1) /* directly, since a margin such as 1 - (k - 1) w^2 has a pole there */
            mean = first_mean(r, mcsa_plus(mcsa_times(factor, gap), rest));
        else
            mean = mcsa_plus(mcsa_times(mcsa_at(factor, algebra->k, now), mean),
                             mcsa_at(rest, algebra->k, now));
    }
    mcsa_argue(
        p, "induction", "By induction: the margin starts at %s, and a step multiplies it by %s%s.",
        mcsa_text_of(first), mcsa_text_of(factor),
        mcsa_is_zero(rest) ? "" : mcsa_format(algebra->arena, " and adds %s", mcsa_text_of(rest)));
}

typedef struct {
    const mcsa_recursion *r;
    mcsa_expr gap;
} margin;

static void prove_equality(mcsa_proof *p, void *context)
{
    const margin *m = context;
    MCSA_HYPOTHESIS(p, mcsa_is_positive(p->tolerance, MCSA_EVERYWHERE, false));
    mcsa_require_zero_mean(p, m->r, m->gap);
}

static void refute_late(mcsa_proof *p, void *context)
{
    const margin *m = context;
    mcsa_asymptotic mean;
    mcsa_closed_means(p, m->r, 1, &m->gap, &mean);
    MCSA_HYPOTHESIS(p, mcsa_final_sign(mean) == -1);
    mcsa_argue(p, NULL, "So the margin is %s, which is negative from some step on.",
               mcsa_series_text(mcsa_settled(mean)));
    mcsa_decide(p, false);
}

static void prove_for_all_k(mcsa_proof *p)
{
    mcsa_recursion r = *p->recursion;
    mcsa_expr gap = gap_of(p, &r);
    margin sides[2];
    size_t count = 0;
    for (int side = -1; side <= 1; side += 2)
        if (p->statement->relation != (side > 0 ? MCSA_AT_LEAST : MCSA_AT_MOST))
            sides[count++] = (margin){&r, mcsa_plus(mcsa_scaled(gap, side, 1), p->tolerance)};
    for (size_t i = 0; i < count; i++)
        if (mcsa_try(p, refute_late, &sides[i]))
            return;
    if (count == 1 || !mcsa_try(p, prove_equality, &(margin){&r, gap}))
        for (size_t i = 0; i < count; i++)
            prove_mean_bound(p, &r, sides[i].gap, p->statement->strict);
    mcsa_decide(p, true);
}

void mcsa_by_induction(mcsa_proof *p)
{
    const mcsa_statement *statement = p->statement;
    mcsa_interval every_k = mcsa_between(1, INFINITY);
    MCSA_HYPOTHESIS(p, statement->kind <= MCSA_EVENTUALLY || statement->kind == MCSA_FOR_ALL_K);
    node_id parts[] = {statement->subject, statement->claimed, statement->tolerance};
    for (size_t i = 0; i < MCSA_COUNT(parts); i++)
        MCSA_HYPOTHESIS(p, mcsa_is_defined(p->recursion, parts[i], every_k, MCSA_EVERYWHERE));
    (statement->kind == MCSA_FOR_ALL_K ? prove_for_all_k : prove_always)(p);
}
