/* The continuous mapping theorem: if each state has an expansion along its path, almost surely or
 * in probability, then a formula in them has the expansion that the same arithmetic gives. A
 * comparison is settled from some k on, if the sides differ in the limit.
 *
 * By bounded convergence, the mean of a bounded formula tends to its limit in probability.
 *
 * A state that is linear in itself, with coefficients whose paths are known, obeys Chung's lemma on
 * each path. That is Toeplitz's lemma, and it covers averages and sums of what converges. */
#include "typed/theorems/proof.h"

typedef struct {
    size_t state;
    bool surely;
    mcsa_path_theorem *theorem;
    mcsa_asymptotic path;
} question;

static mcsa_asymptotic by_own_moments(mcsa_proof *p, size_t state, bool surely)
{
    return mcsa_path_by_moments(p, p->recursion->states[state].symbol, surely);
}

static mcsa_asymptotic by_own_martingale(mcsa_proof *p, size_t state, bool surely)
{
    (void)surely;
    return mcsa_path_by_doob(p, p->recursion->states[state].symbol);
}

static mcsa_asymptotic by_toeplitz(mcsa_proof *p, size_t state, bool surely)
{
    (void)surely;
    mcsa_exact_state x = p->recursion->states[state];
    mcsa_expr slope = mcsa_linear_slope(x.next, x.symbol);
    MCSA_HYPOTHESIS(p, slope);
    mcsa_asymptotic b = mcsa_path_by_states(p, mcsa_plus_integer(slope, -1), true);
    mcsa_asymptotic f =
        mcsa_path_by_states(p, mcsa_minus(x.next, mcsa_times(slope, x.symbol)), true);
    mcsa_interval range = mcsa_as_atom(x.symbol)->range;
    mcsa_asymptotic path = *mcsa_solve_recurrence(1, &b, &f, &range);
    MCSA_HYPOTHESIS(p, path.count > 0 || mcsa_order_trend(path.remainder) < 0);
    mcsa_argue(p, "Toeplitz's lemma", "The update of %s is linear in it, so on each path it is %s.",
               mcsa_text_of(x.symbol), mcsa_series_text(path));
    return path;
}

static void ask(mcsa_proof *p, void *context)
{
    question *q = context;
    q->path = q->theorem(p, q->state, q->surely);
}

static mcsa_asymptotic path_of_state(mcsa_proof *p, size_t state, bool surely)
{
    static mcsa_path_theorem *const theorems[] = {
        by_own_moments,        mcsa_path_by_robbins_monro, mcsa_path_by_contraction,
        mcsa_path_by_lyapunov, mcsa_path_by_banach,        mcsa_path_by_products,
        by_toeplitz,           by_own_martingale};
    MCSA_HYPOTHESIS(p, !p->in_progress[state]);
    p->in_progress[state] = true;
    question q = {state, .surely = surely};
    for (size_t i = 0; i < MCSA_COUNT(theorems) && !q.path.algebra; i++) {
        q.theorem = theorems[i];
        mcsa_try(p, ask, &q);
    }
    p->in_progress[state] = false;
    if (q.path.algebra)
        return q.path;
    MCSA_HYPOTHESIS(p,
                    p->recursion->states[state].is_finite ||
                        mcsa_is_bounded(mcsa_as_atom(p->recursion->states[state].symbol)->range));
    return mcsa_big_o(p->algebra, mcsa_order_one(p->algebra));
}

/* By Borel-Cantelli, a normal draw is O(sqrt(log k)), an exponential one O(log k), and Student's
 * O(k^(1/nu) log(k)^(2/nu)). An event whose chances have a finite sum stops happening. */
static mcsa_asymptotic path_of_draw(mcsa_proof *p, const mcsa_exact_draw *draw, bool surely)
{
    mcsa_algebra *algebra = p->algebra;
    mcsa_law law = draw->noise.law;
    MCSA_HYPOTHESIS(p, !draw->noise.is_any);
    for (size_t value = 0; draw->chance && !(draw->chance->depends & ON_PATH) && value < 2;
         value++) {
        mcsa_order chance = mcsa_size_of(
            mcsa_expansion(mcsa_draw_probability(draw, value, (mcsa_substitution){NULL})));
        if (surely ? mcsa_is_summable(chance) : mcsa_order_trend(chance) < 0) {
            mcsa_argue(p, "Borel-Cantelli", "The chance that an event is %zu %s.", value,
                       surely ? "has a finite sum, so in the end it never is" : "vanishes");
            return mcsa_series_constant(mcsa_draw_value(draw, 1 - value));
        }
    }
    if (!surely || mcsa_is_bounded(mcsa_draw_support(draw->noise)))
        return mcsa_big_o(algebra, mcsa_order_one(algebra));
    if (isinf(mcsa_moments_below(draw->noise)))
        return mcsa_big_o(
            algebra,
            mcsa_order_power(1, mcsa_ratio(algebra, 1, law.family == MCSA_NORMAL ? 2 : 1)));
    mcsa_order inverse_tail = mcsa_order_times(mcsa_order_power(0, algebra->one),
                                               mcsa_order_power(1, mcsa_integer(algebra, 2)));
    return mcsa_big_o(algebra, mcsa_order_raised(inverse_tail, mcsa_raised(draw->degrees, -1)));
}

/* Narrows the box to where a path lies from some k on. */
static void narrow(mcsa_box box, mcsa_expr name, mcsa_asymptotic path)
{
    mcsa_expr limit = mcsa_series_limit(path);
    mcsa_interval *range = &box.ranges[mcsa_atom_number(name)];
    int sign = limit ? MCSA_SIGN_UNKNOWN : mcsa_final_sign(path);
    if (limit && mcsa_is_bounded(mcsa_enclose(limit, MCSA_EVERYWHERE))) {
        mcsa_interval near = mcsa_enclose(limit, MCSA_EVERYWHERE);
        *range = mcsa_between(fmax(range->low, nextafter(near.low, -INFINITY)),
                              fmin(range->high, nextafter(near.high, INFINITY)));
    } else if (abs(sign) == 1) { /* a leading term and no finite limit: it grows */
        *range =
            sign == 1 ? mcsa_between(MCSA_LATE, INFINITY) : mcsa_between(-INFINITY, -MCSA_LATE);
    }
}

mcsa_asymptotic mcsa_path_by_states(mcsa_proof *p, mcsa_expr f, bool surely)
{
    const mcsa_recursion *r = p->recursion;
    mcsa_asymptotic *known = MCSA_TAKE(p->algebra, mcsa_asymptotic, p->algebra->atom_room);
    mcsa_box box = mcsa_box_open(p->algebra, MCSA_EVERYWHERE);
    for (size_t i = 0; i < r->state_count; i++)
        if (mcsa_involves(f, r->states[i].symbol)) {
            known[mcsa_atom_number(r->states[i].symbol)] = path_of_state(p, i, surely);
            narrow(box, r->states[i].symbol, known[mcsa_atom_number(r->states[i].symbol)]);
        }
    for (size_t j = 0; j < r->draw_count; j++)
        if (mcsa_involves(f, r->draws[j].symbol))
            known[mcsa_atom_number(r->draws[j].symbol)] = path_of_draw(p, &r->draws[j], surely);
    MCSA_HYPOTHESIS(
        p, f != p->subject || p->is_defined ||
               mcsa_is_defined(r, p->statement->subject, mcsa_between(MCSA_LATE, INFINITY), box));
    return mcsa_expansion_given(f, known);
}

typedef mcsa_asymptotic expander(mcsa_proof *p, mcsa_expr f, bool surely);

static void state_path(mcsa_proof *p, mcsa_asymptotic path, bool surely)
{
    mcsa_expr limit = mcsa_series_limit(path);
    bool random = p->recursion->draw_count > 0;
    const char *mode = surely ? " almost surely" : " in probability";
    if (limit && !(limit->depends & ON_BOUNDS) && (random || !mcsa_size_of(path)))
        mcsa_argue(p, NULL, "So %s tends to %s%s.", p->statement->subject_text, mcsa_text_of(limit),
                   random ? mode : "");
    else
        mcsa_state_expansion(p, path, random ? mode : "");
}

static void conclude_condition(mcsa_proof *p, expander *expand)
{
    mcsa_expr truth = mcsa_series_limit(expand(p, p->subject, true));
    MCSA_HYPOTHESIS(p, truth && mcsa_is_rational(truth) &&
                           (p->statement->kind != MCSA_ALWAYS || mcsa_is_zero(truth)));
    mcsa_argue(p, NULL, "So from some step on, %s is %s.", p->statement->subject_text,
               mcsa_is_zero(truth) ? "false" : "true");
    mcsa_decide(p, !mcsa_is_zero(truth));
}

static bool is_late_bounded(mcsa_expr f)
{
    return mcsa_is_bounded(mcsa_enclose(
        f, mcsa_box_with(MCSA_EVERYWHERE, f->algebra->k, mcsa_between(MCSA_LATE, INFINITY))));
}

static mcsa_asymptotic bounded_mean(mcsa_proof *p, mcsa_expr f)
{
    MCSA_HYPOTHESIS(p, is_late_bounded(f));
    mcsa_expr limit =
        mcsa_series_limit(mcsa_path_by_states(p, mcsa_mean_over_draws(p->recursion, f), false));
    MCSA_HYPOTHESIS(p, limit && !(limit->depends & ON_BOUNDS));
    return mcsa_series_plus(mcsa_series_constant(limit), mcsa_little_o(mcsa_order_one(p->algebra)));
}

static void conclude_mean(mcsa_proof *p)
{
    if (p->recursion->draw_count == 0 && !p->statement->variance) {
        mcsa_conclude_from_mean(p, mcsa_path_by_states(p, p->subject, true));
        return;
    }
    MCSA_HYPOTHESIS(p, p->is_defined);
    mcsa_asymptotic mean = bounded_mean(p, p->subject);
    if (p->statement->variance)
        mean = mcsa_series_minus(bounded_mean(p, mcsa_raised(p->subject, 2)),
                                 mcsa_series_times(mean, mean));
    mcsa_argue(p, "bounded convergence", "A mean of something bounded follows its limit.");
    mcsa_conclude_from_mean(p, mean);
}

/* Any limit is a limit in probability, so that is enough to refute. */
static void conclude_limit(mcsa_proof *p, expander *expand, bool surely)
{
    mcsa_statement_kind kind = p->statement->kind;
    mcsa_asymptotic path = expand(p, p->subject, surely);
    mcsa_expr limit = mcsa_series_limit(path);
    bool holds = limit != NULL;
    if (kind != MCSA_CONVERGES)
        holds = mcsa_has_claimed_limit(p, path);
    else if (!limit) /* then a leading term grows */
        MCSA_HYPOTHESIS(p, mcsa_settled(path).count > 0);
    MCSA_HYPOTHESIS(p,
                    !holds || surely || kind == MCSA_IN_PROBABILITY || kind == MCSA_IN_MEAN_SQUARE);
    state_path(p, path, surely);
    if (holds && kind == MCSA_IN_MEAN_SQUARE && p->recursion->draw_count > 0) {
        MCSA_HYPOTHESIS(p, p->is_defined); /* on every path, and not just on most */
        if (!is_late_bounded(p->subject))
            MCSA_HYPOTHESIS(p, mcsa_order_trend(mcsa_size_of(mcsa_mean_near_root(
                                   p, mcsa_raised(mcsa_minus(p->subject, limit), 2)))) < 0);
        mcsa_argue(p, NULL,
                   "Its square is uniformly integrable, so it converges in mean square too.");
    }
    mcsa_decide(p, holds);
}

typedef struct {
    expander *expand;
    bool surely;
} method;

static void conclude(mcsa_proof *p, void *context)
{
    const method *m = context;
    MCSA_HYPOTHESIS(p, p->is_defined || m->expand == mcsa_path_by_states);
    if (mcsa_is_about_path_limit(p->statement))
        conclude_limit(p, m->expand, m->surely);
    else
        conclude_condition(p, m->expand);
}

static bool try_both_expansions(mcsa_proof *p, bool surely)
{
    return mcsa_try(p, conclude, &(method){mcsa_path_by_moments, surely}) ||
           mcsa_try(p, conclude, &(method){mcsa_path_by_states, surely});
}

void mcsa_by_continuous_mapping(mcsa_proof *p)
{
    mcsa_statement_kind kind = p->statement->kind;
    if (mcsa_is_about_late_mean(p->statement)) {
        conclude_mean(p);
        return;
    }
    bool limit = mcsa_is_about_path_limit(p->statement);
    MCSA_HYPOTHESIS(p, limit || kind <= MCSA_EVENTUALLY);
    bool surely = kind != MCSA_IN_PROBABILITY && kind != MCSA_IN_MEAN_SQUARE;
    MCSA_REQUIRE(p->algebra,
                 try_both_expansions(p, surely) ||
                     (limit && surely && try_both_expansions(p, false)),
                 "its paths have no known expansion");
}

void mcsa_by_linear_markov(mcsa_proof *p)
{
    MCSA_HYPOTHESIS(p, mcsa_is_about_path_limit(p->statement) ||
                           p->statement->kind <= MCSA_EVENTUALLY);
    conclude(p, &(method){mcsa_path_by_linear_markov, true});
}
