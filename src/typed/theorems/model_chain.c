/* The theorem of finite_chain.c, for the states and actions of a block with a model.
 *
 * The policy may also depend on a table or on k. A move whose probabilities have an infinite
 * sum is then still made infinitely often, by Levy's extension of the Borel-Cantelli lemma. Of the
 * other moves nothing is known, so no verdict may rest on them. */
#include "typed/theorems/chains.h"

static bool satisfies(mcsa_proof *p, const mcsa_model_chain *c, bool surely)
{
    mcsa_step_outcome o = mcsa_outcomes_open(p->algebra, p->recursion->system);
    bool *can_hold = MCSA_TAKE(p->algebra, bool, c->chain.count);
    bool *can_fail = MCSA_TAKE(p->algebra, bool, c->chain.count);
    for (size_t v = 0; v < c->chain.count; v++) {
        bool is_recurrent = c->chain.vertices[v].class != MCSA_TRANSIENT;
        mcsa_first_outcome(&o, c->modes[v]);
        do {
            bool holds = !mcsa_is_zero(mcsa_value_in(&o, p->statement->subject));
            /* An infinite sum of chances says nothing of a few visits. */
            bool can_happen = is_recurrent ? o.sure : o.probability && !c->chain.is_controlled;
            (holds ? can_hold : can_fail)[v] |= !surely || can_happen;
        } while (mcsa_next_outcome(&o));
    }
    return mcsa_chain_satisfies(p, &c->chain, can_hold, can_fail);
}

static mcsa_interval constant_of(mcsa_step_outcome *o, node_id id)
{
    return mcsa_enclose(mcsa_value_in(o, id), MCSA_EVERYWHERE);
}

/* By the Markov chain tree theorem, each limiting probability is a ratio of sums of products of n
 * moves' probabilities. So it is off by at most 2 n times their rounding, in proportion. */
static bool agrees_at_scale(mcsa_proof *p, mcsa_step_outcome *o, const mcsa_model_chain *c,
                            mcsa_interval limit, double scale)
{
    double rounding = 2 * (double)(c->chain.count + 1) * MCSA_MODEL_ROUNDING * scale;
    return mcsa_agrees_to_rounding(p, mcsa_widened(limit, rounding + o->system->model->value_error),
                                   constant_of(o, p->statement->claimed),
                                   constant_of(o, p->statement->tolerance), scale);
}

/* The most that rounding does to a formula. It may be magnified, as in 1e9*(v_star(s) - 10). */
static double rounding_of(mcsa_step_outcome *o, const mcsa_model_chain *c, node_id id)
{
    double widest = 0;
    for (size_t v = 0; v < c->chain.count; v++) {
        mcsa_first_outcome(o, c->modes[v]);
        do {
            widest = fmax(widest, mcsa_rounding_in(o, id));
        } while (mcsa_next_outcome(o));
    }
    return widest;
}

static void conclude_mean(mcsa_proof *p, const mcsa_model_chain *c)
{
    const mcsa_statement *statement = p->statement;
    mcsa_step_outcome o = mcsa_outcomes_open(p->algebra, p->recursion->system);
    mcsa_expr *means = MCSA_TAKE(p->algebra, mcsa_expr, c->chain.count);
    mcsa_expr *sizes = MCSA_TAKE(p->algebra, mcsa_expr, c->chain.count);
    double scale = 0;
    for (size_t v = 0; v < c->chain.count; v++) {
        means[v] = sizes[v] = p->algebra->zero;
        mcsa_first_outcome(&o, c->modes[v]);
        do {
            mcsa_expr value = mcsa_value_in(&o, statement->subject);
            MCSA_HYPOTHESIS(p, o.probability);
            mcsa_expr term = mcsa_times(o.probability, value);
            means[v] = mcsa_plus(means[v], term);
            sizes[v] = mcsa_plus(sizes[v], mcsa_sign(term) < 0 ? mcsa_negated(term) : term);
            scale = fmax(scale, mcsa_magnitude(mcsa_enclose(value, MCSA_EVERYWHERE)));
        } while (mcsa_next_outcome(&o));
    }
    mcsa_interval limit = mcsa_enclose(mcsa_limit_of_mean(&c->chain, means), MCSA_EVERYWHERE);
    mcsa_argue(p, NULL, "Its law tends to a stationary one, under which %s is %.12g.",
               statement->subject_text, limit.low);
    bool holds = !statement->infinity && agrees_at_scale(p, &o, c, limit, scale);
    /* Large values that are rare add little rounding, so they must not hide a small limit. */
    if (holds) {
        mcsa_interval size = mcsa_enclose(mcsa_limit_of_mean(&c->chain, sizes), MCSA_EVERYWHERE);
        MCSA_HYPOTHESIS(p, agrees_at_scale(p, &o, c, limit, size.high));
    } else if (!statement->infinity) {
        double rounding =
            rounding_of(&o, c, statement->subject) + rounding_of(&o, c, statement->claimed);
        MCSA_HYPOTHESIS(p, !agrees_at_scale(p, &o, c, mcsa_widened(limit, rounding), scale));
    }
    mcsa_decide(p, holds);
}

void mcsa_by_model_chain(mcsa_proof *p, const mcsa_model_chain *c,
                         const mcsa_table_learner *learners)
{
    (void)learners;
    const mcsa_statement *statement = p->statement;
    bool condition = statement->kind <= MCSA_EVENTUALLY;
    MCSA_HYPOTHESIS(p, !statement->entries && !statement->variance &&
                           (condition || statement->kind == MCSA_MEAN_LIMIT));
    mcsa_argue(p, "finite Markov chains", "The states form a %s with %zu value%s.",
               c->chain.is_controlled ? "chain, steered by a policy that keeps exploring,"
                                      : "Markov chain",
               c->chain.count, c->chain.count == 1 ? "" : "s");
    if (!condition) {
        conclude_mean(p, c);
        return;
    }
    bool holds = satisfies(p, c, true);
    MCSA_HYPOTHESIS(p, holds == satisfies(p, c, false));
    mcsa_decide(p, holds);
}
