/* A finite Markov chain that does not depend on k ends, almost surely, in one of its recurrent
 * classes, and then makes every move of that class infinitely often. If the class is aperiodic, the
 * law within it tends to its one stationary law, geometrically. */
#include "typed/theorems/chains.h"

enum { MOST_MODES = 400 };

typedef struct {
    mcsa_proof *p;
    mcsa_recursion recursion;
    mcsa_modes modes;
    mcsa_exact_chain graph;
} chain;

mcsa_exact_chain mcsa_chain_of_modes(mcsa_algebra *algebra, mcsa_modes modes)
{
    size_t n = modes.count;
    mcsa_exact_chain graph = {algebra, n, .vertices = MCSA_TAKE(algebra, mcsa_vertex, n)};
    for (size_t m = 0; m <= n; m++) {
        const mcsa_mode *mode = m < n ? &modes.modes[m] : &modes.start;
        for (const mcsa_mode_move *move = mode->transitions; move < mode->transitions + mode->count;
             move++)
            if (mcsa_sign(move->probability) > 0)
                mcsa_add_edge(&graph, (mcsa_exact_edge){m < n ? m : SIZE_MAX, move->to,
                                                        move->probability, .sure = true});
    }
    mcsa_find_classes(&graph);
    return graph;
}

static chain chain_of(mcsa_proof *p)
{
    chain c = {p, .recursion = *p->recursion};
    c.recursion.states = MCSA_TAKE(p->algebra, mcsa_exact_state, c.recursion.state_count);
    for (size_t i = 0; i < c.recursion.state_count; i++) {
        c.recursion.states[i] = p->recursion->states[i];
        c.recursion.states[i].is_finite = true;
    }
    c.modes = mcsa_modes_of(&c.recursion, MOST_MODES);
    c.graph = mcsa_chain_of_modes(p->algebra, c.modes);
    return c;
}

static mcsa_expr mean_in(const chain *c, size_t mode, mcsa_expr f)
{
    mcsa_substitution given = c->modes.modes[mode].given;
    mcsa_expr mean = mcsa_mean_given(&c->recursion, mcsa_substituted(given, f), given);
    MCSA_HYPOTHESIS(c->p, mcsa_is_constant(mean));
    return mean;
}

static mcsa_expr limit_of_mean(const chain *c, mcsa_expr f)
{
    mcsa_expr *means = MCSA_TAKE(c->p->algebra, mcsa_expr, c->modes.count);
    for (size_t m = 0; m < c->modes.count; m++)
        means[m] = c->graph.vertices[m].reached ? mean_in(c, m, f) : NULL;
    return mcsa_limit_of_mean(&c->graph, means);
}

static void conclude_mean(const chain *c)
{
    mcsa_proof *p = c->p;
    mcsa_expr limit = limit_of_mean(c, p->subject);
    if (p->statement->variance)
        limit = mcsa_minus(limit_of_mean(c, mcsa_raised(p->subject, 2)), mcsa_raised(limit, 2));
    mcsa_argue(p, NULL, "Its law tends to a stationary one.");
    /* r^k is O(exp(-sqrt(k))), whatever r < 1 is. */
    mcsa_order fast = mcsa_order_exponential(mcsa_integer(p->algebra, -1),
                                             mcsa_order_power(0, mcsa_ratio(p->algebra, 1, 2)));
    mcsa_conclude_from_mean(
        p, mcsa_series_plus(mcsa_series_constant(limit), mcsa_big_o(p->algebra, fast)));
}

static void conclude_condition(const chain *c)
{
    mcsa_proof *p = c->p;
    bool *can_hold = MCSA_TAKE(p->algebra, bool, c->modes.count);
    bool *can_fail = MCSA_TAKE(p->algebra, bool, c->modes.count);
    for (size_t m = 0; m < c->modes.count; m++) {
        mcsa_vertex mode = c->graph.vertices[m];
        if (mode.class == MCSA_TRANSIENT && !(p->statement->kind == MCSA_ALWAYS && mode.reached))
            continue;
        mcsa_expr chance = mean_in(c, m, p->subject);
        if (p->statement->kind == MCSA_INFINITELY_OFTEN)
            can_hold[m] = mcsa_sign(chance) > 0;
        else
            can_fail[m] = mcsa_compare(chance, p->algebra->one) != 0;
    }
    mcsa_decide(p, mcsa_chain_satisfies(p, &c->graph, can_hold, can_fail));
}

/* A path converges just if the subject is constant in its class. */
static void conclude_limit(const chain *c)
{
    mcsa_proof *p = c->p;
    bool any_limit = p->statement->kind == MCSA_CONVERGES, constant = true;
    mcsa_expr limit = NULL;
    for (size_t m = 0; m < c->modes.count; m++) {
        mcsa_vertex mode = c->graph.vertices[m];
        if (mode.reached && p->statement->kind == MCSA_IN_MEAN_SQUARE)
            mean_in(c, m, mcsa_raised(p->subject, 2));
        if (mode.class == MCSA_TRANSIENT)
            continue;
        limit = any_limit || !limit ? mean_in(c, mode.class, p->subject) : limit;
        constant &= mcsa_sign(mean_in(c, m, mcsa_raised(mcsa_minus(p->subject, limit), 2))) == 0;
    }
    if (!constant)
        mcsa_argue(p, NULL, "%s takes more than one value in the recurrent ones.",
                   p->statement->subject_text);
    else if (any_limit)
        mcsa_argue(p, NULL, "%s is constant in each recurrent class.", p->statement->subject_text);
    else
        mcsa_argue(p, NULL, "%s is %s in every recurrent one.", p->statement->subject_text,
                   mcsa_text_of(limit));
    mcsa_decide(p,
                constant && (any_limit || mcsa_has_claimed_limit(p, mcsa_series_constant(limit))));
}

void mcsa_by_finite_chain(mcsa_proof *p)
{
    const mcsa_statement *statement = p->statement;
    bool condition = statement->kind <= MCSA_EVENTUALLY, mean = mcsa_is_about_late_mean(statement);
    MCSA_HYPOTHESIS(p, (condition || mean || mcsa_is_about_path_limit(statement)) &&
                           p->recursion->state_count > 0 && !(p->subject->depends & ON_K));
    MCSA_HYPOTHESIS(p, mcsa_is_defined(p->recursion, statement->subject, mcsa_between(1, INFINITY),
                                       MCSA_EVERYWHERE));
    chain c = chain_of(p);
    mcsa_argue(p, "finite Markov chains", "The states form a Markov chain with %zu value%s.",
               c.modes.count, c.modes.count == 1 ? "" : "s");
    if (condition)
        conclude_condition(&c);
    else
        (mean ? conclude_mean : conclude_limit)(&c);
}
