/* Linear stochastic approximation with Markov noise, such as TD(0) with features: Benveniste,
 * Metivier and Priouret (1990, part II, Theorem 17), as in Tsitsiklis and Van Roy (1997, Theorem
 * 2).
 *
 * Let w(k + 1) = w + alpha(k) (A w + b), where A and b depend only on a finite chain and on fresh
 * draws, and have every moment. Let the chain have one recurrent class, and not depend on w or k.
 * Let the steps meet condition 2 of Theorem 2.1, and their changes have a finite sum of sizes. If
 * the stationary mean of A has all its eigenvalues in the left half-plane, then w tends almost
 * surely to the root of the mean of A w + b. */
#include "algebra/matrix.h"
#include "typed/theorems/chains.h"

enum { MOST_MODES = 32, MOST_WEIGHTS = 16 };

typedef struct {
    mcsa_proof *p;
    mcsa_modes modes;
    size_t count;
    mcsa_exact_state *weights;
    mcsa_expr alpha;
    mcsa_order alpha_order;
} learner;

/* Any coefficient of an increment is a multiple of the steps. Its first term is scaled to 1. */
static void find_steps(learner *l, mcsa_expr increment)
{
    mcsa_expr multiple = *mcsa_collect(increment, ON_PATH).coefficients;
    mcsa_asymptotic series = mcsa_settled(mcsa_expansion(multiple));
    MCSA_HYPOTHESIS(l->p, series.count > 0);
    l->alpha = mcsa_over(multiple, series.terms->coefficient);
    l->alpha_order = series.terms->order;
    mcsa_expr change = mcsa_minus(mcsa_one_step_on(l->p->recursion, l->alpha), l->alpha);
    MCSA_HYPOTHESIS(l->p, !mcsa_is_summable(l->alpha_order) &&
                              mcsa_is_summable(mcsa_order_times(l->alpha_order, l->alpha_order)) &&
                              mcsa_is_summable(mcsa_size_of(mcsa_expansion(change))));
}

/* The mean of one row of A w + b, in one mode. */
static mcsa_expr mean_direction(learner *l, mcsa_exact_state weight, mcsa_substitution given)
{
    const mcsa_recursion *r = l->p->recursion;
    mcsa_expr increment = mcsa_substituted(given, mcsa_minus(weight.next, weight.symbol));
    if (mcsa_is_zero(increment))
        return increment;
    if (!l->alpha)
        find_steps(l, increment);
    mcsa_expr direction = mcsa_over(increment, l->alpha);
    MCSA_HYPOTHESIS(l->p,
                    !(direction->depends & ON_K) && mcsa_has_every_moment(r, direction, ON_PATH));
    for (size_t j = 0; j < l->count; j++) {
        mcsa_expr slope = mcsa_linear_slope(direction, l->weights[j].symbol);
        MCSA_HYPOTHESIS(l->p, slope && !(slope->depends & ON_UNKNOWNS));
    }
    return mcsa_mean_given(r, direction, given);
}

static learner learner_of(mcsa_proof *p)
{
    const mcsa_recursion *r = p->recursion;
    learner l = {p, .modes = mcsa_modes_of(r, MOST_MODES)};
    l.weights = MCSA_TAKE(p->algebra, mcsa_exact_state, r->state_count);
    for (size_t i = 0; i < r->state_count; i++)
        if (!r->states[i].is_finite)
            l.weights[l.count++] = r->states[i];
    MCSA_HYPOTHESIS(p, l.count <= MOST_WEIGHTS);
    for (size_t m = 0; m < l.modes.count; m++)
        for (const mcsa_exact_draw *draw = r->draws; draw < r->draws + r->draw_count; draw++) {
            mcsa_expr chance = draw->chance ? draw->chance : p->algebra->one;
            chance = mcsa_substituted(l.modes.modes[m].given, chance);
            MCSA_HYPOTHESIS(p, !(chance->depends & (ON_K | ON_UNKNOWNS)));
        }
    return l;
}

mcsa_asymptotic mcsa_path_by_linear_markov(mcsa_proof *p, mcsa_expr f, bool surely)
{
    (void)surely;
    mcsa_algebra *algebra = p->algebra;
    learner l = learner_of(p);
    mcsa_exact_chain chain = mcsa_chain_of_modes(algebra, l.modes);
    MCSA_HYPOTHESIS(p, l.count > 0 && chain.class_count == 1);
    mcsa_exact_matrix A = mcsa_zero_matrix(algebra, l.count, l.count);
    mcsa_exact_matrix minus_b = mcsa_zero_matrix(algebra, l.count, 1);
    mcsa_expr *by_mode = MCSA_TAKE(algebra, mcsa_expr, l.modes.count);
    for (size_t i = 0; i < l.count; i++) {
        for (size_t m = 0; m < l.modes.count; m++)
            by_mode[m] = mean_direction(&l, l.weights[i], l.modes.modes[m].given);
        mcsa_expr row = mcsa_limit_of_mean(&chain, by_mode);
        for (size_t j = 0; j < l.count; j++) {
            MCSA_ENTRY(A, i, j) = mcsa_derivative(row, l.weights[j].symbol);
            row = mcsa_at(row, l.weights[j].symbol, algebra->zero);
        }
        minus_b.entries[i] = mcsa_negated(row);
    }
    MCSA_HYPOTHESIS(p, mcsa_roots_left_of(mcsa_characteristic(A), algebra->zero) > 0);
    mcsa_exact_matrix root = mcsa_matrix_solve(A, minus_b); /* 0 is not an eigenvalue */
    mcsa_asymptotic *known = MCSA_TAKE(algebra, mcsa_asymptotic, algebra->atom_room);
    for (size_t j = 0; j < l.count; j++)
        known[mcsa_atom_number(l.weights[j].symbol)] = mcsa_series_plus(
            mcsa_series_constant(root.entries[j]), mcsa_little_o(mcsa_order_one(algebra)));
    mcsa_argue(p, "Benveniste-Metivier-Priouret",
               "The update is linear, with steps like %s. Its mean matrix, under the stationary "
               "law, is stable, so the states tend to the root of the mean update.",
               mcsa_order_text(algebra->one, l.alpha_order));
    return mcsa_expansion_given(f, known);
}
