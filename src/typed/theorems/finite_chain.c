/* A finite Markov chain that does not depend on k ends, almost surely, in one of its recurrent
 * classes, and then makes every move of that class infinitely often. If the class is aperiodic, the
 * law within it tends to its one stationary law, geometrically. */
#include "algebra/matrix.h"
#include "typed/theorems/proof.h"

enum { MOST_MODES = 400 };

typedef struct {
    mcsa_proof *p;
    mcsa_recursion recursion;
    mcsa_modes modes;
    mcsa_exact_matrix P; /* the last row is the start */
    bool *reaches;       /* by rows */
    size_t
        *class; /* its first member; SIZE_MAX for a mode that is transient, or is never reached */
} chain;

static void mark_reach(const chain *c, size_t from, bool *reaches)
{
    const mcsa_mode *mode = from < c->modes.count ? &c->modes.modes[from] : &c->modes.start;
    for (const mcsa_mode_move *move = mode->transitions; move < mode->transitions + mode->count;
         move++)
        if (!reaches[move->to] && !mcsa_is_zero(MCSA_ENTRY(c->P, from, move->to))) {
            reaches[move->to] = true;
            mark_reach(c, move->to, reaches);
        }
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
    size_t n = c.modes.count;
    c.P = mcsa_zero_matrix(p->algebra, n + 1, n);
    for (size_t m = 0; m <= n; m++) {
        const mcsa_mode *mode = m < n ? &c.modes.modes[m] : &c.modes.start;
        for (const mcsa_mode_move *move = mode->transitions; move < mode->transitions + mode->count;
             move++)
            if (mcsa_sign(move->probability) > 0)
                MCSA_ENTRY(c.P, m, move->to) =
                    mcsa_plus(MCSA_ENTRY(c.P, m, move->to), move->probability);
    }
    c.reaches = MCSA_TAKE(p->algebra, bool, (n + 1) * n);
    c.class = MCSA_TAKE(p->algebra, size_t, n);
    for (size_t m = 0; m <= n; m++)
        mark_reach(&c, m, c.reaches + m * n);
    for (size_t m = 0; m < n; m++) {
        bool recurrent = c.reaches[n * n + m];
        for (size_t j = n; j-- > 0;)
            if (c.reaches[m * n + j]) {
                recurrent &= c.reaches[j * n + m];
                c.class[m] = j;
            }
        c.class[m] = recurrent ? c.class[m] : SIZE_MAX;
    }
    return c;
}

static mcsa_expr mean_in(const chain *c, size_t mode, mcsa_expr f)
{
    mcsa_substitution given = c->modes.modes[mode].given;
    mcsa_expr mean = mcsa_mean_given(&c->recursion, mcsa_substituted(given, f), given);
    MCSA_HYPOTHESIS(c->p, mcsa_is_constant(mean));
    return mean;
}

/* The period divides level(i) + 1 - level(j) for every move, where a level is the length of some
 * path. */
static ulong period_from(const chain *c, size_t mode, slong *levels)
{
    ulong period = 0;
    for (size_t j = 0; j < c->modes.count; j++) {
        if (mcsa_is_zero(MCSA_ENTRY(c->P, mode, j)))
            continue;
        bool fresh = levels[j] == 0;
        levels[j] = fresh ? levels[mode] + 1 : levels[j];
        period = n_gcd(period, fresh ? period_from(c, j, levels)
                                     : (ulong)labs(levels[mode] + 1 - levels[j]));
    }
    return period;
}

/* The unknown is the limit g from each mode. In a class, f = g + h - P h, with h = 0 at the first
 * member, whose place g takes. Elsewhere g = P g. */
static mcsa_expr limit_of_mean(const chain *c, mcsa_expr f)
{
    mcsa_algebra *algebra = c->p->algebra;
    size_t n = c->modes.count;
    mcsa_exact_matrix A = mcsa_identity(algebra, n), b = mcsa_zero_matrix(algebra, n, 1);
    slong *levels = MCSA_TAKE(algebra, slong, n);
    for (size_t m = 0; m < n; m++) {
        bool recurrent = c->class[m] != SIZE_MAX;
        mcsa_expr value = c->reaches[n * n + m] ? mean_in(c, m, f) : NULL;
        for (size_t j = 0; value && j < n; j++) {
            size_t column = recurrent || c->class[j] == SIZE_MAX ? j : c->class[j];
            MCSA_ENTRY(A, m, column) = mcsa_minus(MCSA_ENTRY(A, m, column), MCSA_ENTRY(c->P, m, j));
        }
        if (recurrent) {
            b.entries[m] = value;
            MCSA_ENTRY(A, m, c->class[m]) = algebra->one;
        }
        if (c->class[m] == m) {
            levels[m] = 1;
            MCSA_REQUIRE(algebra, period_from(c, m, levels) == 1, "the chain is periodic");
        }
    }
    mcsa_exact_matrix x = mcsa_matrix_solve(A, b);
    MCSA_HYPOTHESIS(c->p, x.entries);
    mcsa_expr limit = algebra->zero;
    for (size_t m = 0; m < n; m++)
        limit = mcsa_plus(limit, mcsa_times(MCSA_ENTRY(c->P, n, m),
                                            x.entries[c->class[m] == SIZE_MAX ? m : c->class[m]]));
    return limit;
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
    mcsa_statement_kind kind = p->statement->kind;
    size_t n = c->modes.count;
    bool *can_hold = MCSA_TAKE(p->algebra, bool, n), holds = true;
    for (size_t m = 0; m < n; m++) {
        if (c->class[m] == SIZE_MAX && !(kind == MCSA_ALWAYS && c->reaches[n * n + m]))
            continue;
        mcsa_expr chance = mean_in(c, m, p->subject);
        if (kind == MCSA_INFINITELY_OFTEN)
            can_hold[c->class[m]] |= mcsa_sign(chance) > 0;
        else
            holds &= mcsa_compare(chance, p->algebra->one) == 0;
    }
    for (size_t m = 0; kind == MCSA_INFINITELY_OFTEN && m < n; m++)
        holds &= c->class[m] != m || can_hold[m];
    static const char *const findings[][2] = {
        [MCSA_ALWAYS] = {"It reaches one where the condition can fail.",
                         "The condition holds in all of them."},
        [MCSA_INFINITELY_OFTEN] =
            {"It can end in a recurrent class where the condition never holds.",
             "The condition can hold in every recurrent class."},
        [MCSA_EVENTUALLY] = {"The condition can fail in a recurrent one.",
                             "The condition holds in every recurrent one."}};
    mcsa_argue(p, NULL, "%s", findings[kind][holds]);
    mcsa_decide(p, holds);
}

/* A path converges just if the subject is constant in its class. */
static void conclude_limit(const chain *c)
{
    mcsa_proof *p = c->p;
    bool any_limit = p->statement->kind == MCSA_CONVERGES, constant = true;
    mcsa_expr limit = NULL;
    for (size_t m = 0; m < c->modes.count; m++) {
        if (c->reaches[c->modes.count * c->modes.count + m] &&
            p->statement->kind == MCSA_IN_MEAN_SQUARE)
            mean_in(c, m, mcsa_raised(p->subject, 2));
        if (c->class[m] == SIZE_MAX)
            continue;
        limit = any_limit || !limit ? mean_in(c, c->class[m], p -> subject) : limit;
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
