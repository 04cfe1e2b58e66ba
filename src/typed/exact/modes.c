/* The values that the finite states reach, by a breadth-first search. */
#include "typed/exact/recursion.h"

/* Values such as cos(cos(cos(1))) will not recur, and each costs more than the last. */
enum { MOST_TRANSITIONS = 256, MOST_NESTED = 2 };

typedef struct {
    const mcsa_recursion *r;
    size_t most;
    mcsa_modes found;
} explorer;

static size_t mode_number(explorer *e, mcsa_expr *values)
{
    mcsa_spend(e->r->algebra, (double)e->found.count / 8);
    for (size_t m = 0; m < e->found.count; m++) {
        size_t i = 0;
        while (i < e->r->state_count &&
               (!values[i] || mcsa_same(values[i], e->found.modes[m].values[i])))
            i++;
        if (i == e->r->state_count)
            return m;
    }
    MCSA_REQUIRE(e->r->algebra, e->found.count < e->most, "the states take too many values");
    e->found.modes[e->found.count].values = values;
    return e->found.count++;
}

/* A draw that x has, or one on which that draw's chance depends; NULL if there is none. */
static const mcsa_exact_draw *first_draw_in(const mcsa_recursion *r, mcsa_expr x,
                                            mcsa_substitution given)
{
    for (const mcsa_exact_draw *draw = r->draws; draw < r->draws + r->draw_count; draw++) {
        if (!mcsa_involves(x, draw->symbol))
            continue;
        MCSA_REQUIRE(r->algebra, mcsa_draw_values(draw->noise),
                     "a state takes infinitely many values");
        if (!draw->chance)
            return draw;
        const mcsa_exact_draw *earlier =
            first_draw_in(r, mcsa_substituted(given, draw->chance), given);
        return earlier ? earlier : draw;
    }
    return NULL;
}

static void add_transitions(explorer *e, mcsa_mode *from, mcsa_mode_move partial)
{
    const mcsa_recursion *r = e->r;
    mcsa_expr *values = MCSA_TAKE(r->algebra, mcsa_expr, r->state_count);
    for (size_t i = 0; i < r->state_count; i++) {
        if (!r->states[i].is_finite)
            continue;
        values[i] =
            mcsa_substituted(partial.given, from->values ? r->states[i].next : r->states[i].start);
        const mcsa_exact_draw *draw = first_draw_in(r, values[i], partial.given);
        for (size_t v = 0; draw && v < mcsa_draw_values(draw->noise); v++) {
            mcsa_mode_move branch = {
                mcsa_times(partial.probability, mcsa_draw_probability(draw, v, partial.given)),
                .given = mcsa_substitution_copy(r->algebra, partial.given)};
            mcsa_let(branch.given, draw->symbol, mcsa_draw_value(draw, v));
            if (!mcsa_is_zero(branch.probability))
                add_transitions(e, from, branch);
        }
        if (draw)
            return;
        MCSA_REQUIRE(r->algebra,
                     mcsa_is_constant(values[i]) && (mcsa_is_rational(values[i]) ||
                                                     mcsa_nesting_of(values[i], 0) <= MOST_NESTED),
                     "a state takes infinitely many values");
    }
    MCSA_REQUIRE(r->algebra, from->count < MOST_TRANSITIONS, "a step has too many outcomes");
    if ((from->count & (from->count - 1)) == 0) {
        mcsa_mode_move *more = MCSA_TAKE(r->algebra, mcsa_mode_move, 2 * from->count + 1);
        for (size_t t = 0; t < from->count; t++)
            more[t] = from->transitions[t];
        from->transitions = more;
    }
    partial.to = mode_number(e, values);
    from->transitions[from->count++] = partial;
}

mcsa_modes mcsa_modes_of(const mcsa_recursion *r, size_t most)
{
    explorer e = {r, most, .found = {.modes = MCSA_TAKE(r->algebra, mcsa_mode, most)}};
    add_transitions(&e, &e.found.start, (mcsa_mode_move){.probability = r->algebra->one});
    for (mcsa_mode *mode = e.found.modes; mode < e.found.modes + e.found.count; mode++) {
        mode->given = mcsa_substitution_open(r->algebra);
        for (size_t i = 0; i < r->state_count; i++)
            if (mode->values[i])
                mcsa_let(mode->given, r->states[i].symbol, mode->values[i]);
        add_transitions(&e, mode, (mcsa_mode_move){r->algebra->one, .given = mode->given});
    }
    return e.found;
}

typedef struct {
    mcsa_recursion r;
    size_t most;
} candidate;

static void explore(void *context)
{
    const candidate *c = context;
    mcsa_modes_of(&c->r, c->most);
}

static void mark_with_inputs(mcsa_recursion *r, size_t i)
{
    r->states[i].is_finite = true;
    for (size_t j = 0; j < r->state_count; j++)
        if (!r->states[j].is_finite && mcsa_involves(r->states[i].next, r->states[j].symbol))
            mark_with_inputs(r, j);
}

static bool enters_linearly(const mcsa_recursion *r, size_t i)
{
    for (size_t j = 0; j < r->state_count; j++) {
        mcsa_expr slope = mcsa_linear_slope(r->states[j].next, r->states[i].symbol);
        if (!slope || slope->depends & ON_UNKNOWNS)
            return false;
    }
    return true;
}

/* Dozens of coins are each finite, but n of them have 2^n values together. If there are that many,
 * the states that enter the updates linearly are left whole, as their moments close without cases.
 */
void mcsa_find_finite_states(mcsa_recursion *r, size_t most)
{
    bool *linear = MCSA_TAKE(r->algebra, bool, r->state_count);
    double values = 1;
    for (size_t i = 0; i < r->state_count; i++) {
        linear[i] = enters_linearly(r, i);
        values *= linear[i] ? 2 : 1;
    }
    for (size_t i = 0; i < r->state_count; i++) {
        if (r->states[i].is_finite || r->states[i].next->depends & ON_K ||
            (linear[i] && values > MOST_TRANSITIONS))
            continue;
        candidate c = {*r, most};
        c.r.states = MCSA_TAKE(r->algebra, mcsa_exact_state, r->state_count);
        memcpy(c.r.states, r->states, r->state_count * sizeof *r->states);
        mark_with_inputs(&c.r, i);
        if (mcsa_attempt(r->algebra, explore, &c))
            r->states = c.r.states;
    }
}
