/* Lindeberg's central limit theorem, for a linear recursion with added noise.
 *
 * A linear function of the states is then a weighted sum of independent terms, drawn from a few
 * laws with finite variances. Less its mean and over its deviation, it tends to the standard normal
 * law if no weight of a term that is not normal stays comparable with that deviation. A constant
 * step fails this: its limit law is that of the last few draws.
 *
 * The weights c are measured by a shadow recursion, in which each such term is a fair sign. Its
 * fourth cumulant is -2 sum c^4. */
#include "typed/theorems/proof.h"

typedef struct {
    mcsa_recursion recursion;
    mcsa_expr *terms; /* what each of its signs stands for */
} shadow;

enum { MOST_SIGNS = 16 };

static mcsa_expr sign_for(mcsa_proof *p, shadow *s, mcsa_expr term)
{
    mcsa_recursion *r = &s->recursion;
    for (size_t j = 0; j < r->draw_count; j++)
        if (mcsa_same(s->terms[j], term))
            return r->draws[j].symbol;
    MCSA_HYPOTHESIS(p, r->draw_count < MOST_SIGNS);
    mcsa_noise sign = {.law = mcsa_law_of(MCSA_SIGN, 0, 1)};
    s->terms[r->draw_count] = term;
    r->draws[r->draw_count] =
        (mcsa_exact_draw){mcsa_draw_symbol(p->algebra, r->draw_count, sign), .noise = sign};
    return r->draws[r->draw_count++].symbol;
}

static mcsa_expr shadow_of(mcsa_proof *p, shadow *s, mcsa_expr x)
{
    mcsa_collection parts = mcsa_collect(x, ON_PATH);
    mcsa_expr sum = p->algebra->zero;
    for (size_t i = 0; i < parts.count; i++) {
        mcsa_expr factor = parts.factors[i];
        const mcsa_atom *atom = mcsa_as_atom(factor);
        if (mcsa_is_rational(factor) ||
            (atom && atom->op == OP_COLUMN &&
             p->recursion->draws[atom->which].noise.law.family == MCSA_NORMAL))
            continue;
        if (!atom || atom->op != OP_UNKNOWN) {
            MCSA_HYPOTHESIS(p, (factor->depends & ON_VARIABLES) == ON_COLUMNS);
            factor = sign_for(p, s, factor);
        }
        sum = mcsa_plus(sum, mcsa_times(parts.coefficients[i], factor));
    }
    return sum;
}

/* Gives the variance. */
static mcsa_asymptotic require_normal(mcsa_proof *p, mcsa_expr f)
{
    const mcsa_recursion *r = p->recursion;
    shadow s = {{p->algebra, r->state_count, 0,
                 MCSA_TAKE(p->algebra, mcsa_exact_state, r->state_count),
                 .draws = MCSA_TAKE(p->algebra, mcsa_exact_draw, MOST_SIGNS)},
                MCSA_TAKE(p->algebra, mcsa_expr, MOST_SIGNS)};
    for (size_t j = 0; j < r->draw_count; j++)
        MCSA_HYPOTHESIS(p, !r->draws[j].chance || mcsa_is_constant(r->draws[j].chance));
    for (size_t i = 0; i < r->state_count; i++) {
        mcsa_expr start = shadow_of(p, &s, r->states[i].start);
        s.recursion.states[i] = (mcsa_exact_state){r->states[i].symbol, start,
                                                   shadow_of(p, &s, r->states[i].next), false};
    }
    mcsa_expr square = mcsa_raised(shadow_of(p, &s, f), 2);
    mcsa_asymptotic variance = mcsa_settled(mcsa_closed_variance(p, f));
    if (s.recursion.draw_count == 0) {
        mcsa_argue(p, "sums of normal draws", "A sum of normal draws is normal.");
        return variance;
    }
    mcsa_expr powers[] = {square, mcsa_raised(square, 2)};
    mcsa_asymptotic means[MCSA_COUNT(powers)];
    mcsa_closed_means(p, &s.recursion, MCSA_COUNT(powers), powers, means);
    mcsa_asymptotic cumulant =
        mcsa_series_minus(means[1], mcsa_series_scaled(mcsa_integer(p->algebra, 3),
                                                       mcsa_series_times(means[0], means[0])));
    MCSA_HYPOTHESIS(p, variance.count > 0);
    MCSA_HYPOTHESIS(
        p, mcsa_order_compare(mcsa_size_of(mcsa_settled(cumulant)),
                              mcsa_order_times(variance.terms->order, variance.terms->order)) < 0);
    mcsa_argue(p, "Lindeberg's theorem",
               "%s is a sum of independent terms, none of which matters alone, so Lindeberg's "
               "theorem applies.",
               f->depends & ON_COLUMNS ? p->statement->subject_text : mcsa_text_of(f));
    return variance;
}

void mcsa_by_lindeberg(mcsa_proof *p)
{
    MCSA_HYPOTHESIS(p, p->is_defined);
    if (p->statement->kind == MCSA_IN_DISTRIBUTION) {
        mcsa_asymptotic variance = require_normal(p, p->subject);
        mcsa_conclude_from_normal(p, mcsa_closed_mean(p, p->subject), variance);
        return;
    }
    MCSA_HYPOTHESIS(p, mcsa_is_about_late_mean(p->statement) && !p->statement->variance &&
                           !(p->subject->depends & ON_COLUMNS));
    mcsa_expr x = p->recursion->states[mcsa_only_state(p->recursion, p->subject)].symbol;
    mcsa_asymptotic variance = require_normal(p, x);
    mcsa_conclude_from_mean(
        p, mcsa_mean_by_normal(p, p->subject, x, mcsa_closed_mean(p, x), variance, true));
}
