#include "typed/exact/recursion.h"

/* Early steps are taken one by one in showing that an update is defined, as that is where a divisor
 * such as k - 1 is guarded by a condition. */
enum { SINGLE_STEPS = 8, MOST_FINITE_VALUES = 32 };

size_t mcsa_names_needed(const mcsa_system *system)
{
    return 4 * system->state_count + 2 * system->draw_count + MCSA_CELL_PARAMETERS;
}

static mcsa_expr truth_of(const mcsa_recursion *r, node_id id)
{
    mcsa_expr x = mcsa_node_expression(r, id);
    if (r->system->graph->nodes[id].is_condition)
        return x;
    return mcsa_minus(r->algebra->one, mcsa_applied(OP_EQUAL, 0, x, r->algebra->zero));
}

static mcsa_expr translated(const mcsa_recursion *r, formula_node node)
{
    switch (node.op) {
    case OP_CONSTANT:
        return mcsa_literal(r->algebra, node.value);
    case OP_K:
        return r->algebra->k;
    case OP_UNKNOWN:
        return r->states[node.which].symbol;
    case OP_COLUMN:
        return r->draws[node.which].symbol;
    case OP_PARAMETER:
        return r->parameters[node.which];
    default:
        break;
    }
    bool choice = node.op == OP_WHEN || node.op == OP_UNLESS;
    mcsa_expr a = choice ? truth_of(r, node.a) : mcsa_node_expression(r, node.a);
    if (choice && mcsa_is_rational(a) && mcsa_is_zero(a) == (node.op == OP_WHEN))
        return r->algebra->zero;
    mcsa_expr b = mcsa_node_expression(r, node.b);
    if (node.is_condition && node.op == OP_MIN) /* and */
        return mcsa_times(a, b);
    if (node.is_condition && node.op == OP_MAX) /* or */
        return mcsa_minus(mcsa_plus(a, b), mcsa_times(a, b));
    return mcsa_applied(node.op, node.which, a, b);
}

mcsa_expr mcsa_node_expression(const mcsa_recursion *r, node_id id)
{
    if (!r->nodes[id])
        r->nodes[id] = translated(r, r->system->graph->nodes[id]);
    return r->nodes[id];
}

static mcsa_domain domain_of(const mcsa_recursion *r, mcsa_interval k)
{
    mcsa_interval *parameters = MCSA_TAKE(r->algebra, mcsa_interval, MCSA_CELL_PARAMETERS);
    for (size_t i = 0; r->parameters && i < MCSA_CELL_PARAMETERS; i++)
        if (r->parameters[i])
            parameters[i] = mcsa_enclose(r->parameters[i], MCSA_EVERYWHERE);
    mcsa_spend(r->algebra, 10 * (double)r->system->graph->count);
    return (mcsa_domain){k, parameters, MCSA_TAKE(r->algebra, mcsa_interval, r->state_count),
                         MCSA_TAKE(r->algebra, mcsa_interval, r->system->graph->count)};
}

static const mcsa_interval *node_ranges(const mcsa_recursion *r, mcsa_interval k, mcsa_box box)
{
    mcsa_domain domain = domain_of(r, k);
    box = mcsa_box_open(r->algebra, box);
    for (size_t i = 0; i < r->state_count; i++)
        domain.states[i] = box.ranges[mcsa_atom_number(r->states[i].symbol)];
    mcsa_bound_nodes(r->system, domain);
    return domain.nodes;
}

bool mcsa_is_defined(const mcsa_recursion *r, node_id id, mcsa_interval k, mcsa_box box)
{
    if (!node_ranges(r, k, box)[id].undefined)
        return true;
    return k.low < k.high && k.low <= SINGLE_STEPS &&
           mcsa_is_defined(r, id, mcsa_between(k.low, k.low), box) &&
           mcsa_is_defined(r, id, mcsa_between(k.low + 1, k.high), box);
}

static void require_defined(const mcsa_recursion *r, const mcsa_interval *ranges, node_id id)
{
    MCSA_REQUIRE(r->algebra,
                 !ranges[id].undefined ||
                     mcsa_is_defined(r, id, mcsa_between(1, INFINITY), MCSA_EVERYWHERE),
                 "an update was not shown to be defined at every step");
}

mcsa_expr mcsa_draw_symbol(mcsa_algebra *algebra, size_t j, mcsa_noise noise)
{
    mcsa_interval support = mcsa_draw_support(noise);
    mcsa_expr symbol = mcsa_name(algebra, OP_COLUMN, j, "draw", support);
    if (mcsa_draw_values(noise) == 2)
        algebra->atoms[mcsa_atom_number(symbol)].square = support.low < 0 ? algebra->one : symbol;
    return symbol;
}

mcsa_expr mcsa_one_step_on(const mcsa_recursion *r, mcsa_expr f)
{
    MCSA_REQUIRE(r->algebra, !(f->depends & ON_COLUMNS), "it depends on the present draws");
    mcsa_substitution step = mcsa_substitution_open(r->algebra);
    mcsa_let(step, r->algebra->k, mcsa_plus_integer(r->algebra->k, 1));
    for (size_t i = 0; i < r->state_count; i++)
        mcsa_let(step, r->states[i].symbol, r->states[i].next);
    return mcsa_substituted(step, f);
}

mcsa_expr mcsa_at_start(const mcsa_recursion *r, mcsa_expr f)
{
    mcsa_substitution start = mcsa_substitution_open(r->algebra);
    mcsa_let(start, r->algebra->k, r->algebra->one);
    for (size_t i = 0; i < r->state_count; i++)
        mcsa_let(start, r->states[i].symbol, r->states[i].start);
    return mcsa_substituted(start, f);
}

static bool is_within(mcsa_expr f, mcsa_box box, bool bounded, bool strictly)
{
    return mcsa_is_positive(f, box, strictly) &&
           (!bounded || mcsa_is_positive(mcsa_minus(f->algebra->one, f), box, strictly));
}

/* If f is a line in some state, f itself can take that state's place. */
bool mcsa_is_invariant(const mcsa_recursion *r, mcsa_expr f, bool bounded, bool strictly)
{
    if (is_within(f, MCSA_EVERYWHERE, bounded, strictly))
        return true;
    if (f->depends & ON_COLUMNS ||
        !is_within(mcsa_at_start(r, f), MCSA_EVERYWHERE, bounded, strictly))
        return false;
    for (size_t i = 0; i < r->state_count; i++) {
        mcsa_expr x = r->states[i].symbol, slope = mcsa_linear_slope(f, x);
        if (!slope || !mcsa_enclose(slope, MCSA_EVERYWHERE).nonzero)
            continue;
        mcsa_interval range = {0, bounded ? 1 : INFINITY, .nonzero = strictly};
        mcsa_expr t = mcsa_name(r->algebra, OP_UNKNOWN, i, "t", range);
        mcsa_expr next =
            mcsa_at(mcsa_one_step_on(r, f), x, mcsa_plus(x, mcsa_over(mcsa_minus(t, f), slope)));
        if (is_within(next, MCSA_EVERYWHERE, bounded, strictly))
            return true;
    }
    return false;
}

/* The language holds a chance to [0, 1], which changes nothing if it is shown to stay there. */
static mcsa_expr valid_chance(const mcsa_recursion *r, mcsa_expr chance)
{
    if (mcsa_is_invariant(r, chance, true, false))
        return chance;
    return mcsa_applied(OP_MAX, 0, mcsa_applied(OP_MIN, 0, chance, r->algebra->one),
                        r->algebra->zero);
}

static mcsa_recursion with_room(mcsa_algebra *algebra, size_t states, size_t draws)
{
    return (mcsa_recursion){algebra, states, draws, MCSA_TAKE(algebra, mcsa_exact_state, states),
                            .draws = MCSA_TAKE(algebra, mcsa_exact_draw, draws)};
}

mcsa_recursion mcsa_recursion_of(mcsa_algebra *algebra, const mcsa_system *system,
                                 const mcsa_expr *parameters)
{
    mcsa_recursion r = with_room(algebra, system->state_count, system->draw_count);
    r.system = system;
    r.parameters = parameters;
    r.nodes = MCSA_TAKE(algebra, mcsa_expr, system->graph->count);
    mcsa_domain domain = domain_of(&r, mcsa_between(1, INFINITY));
    mcsa_bound_states(system, domain);
    for (size_t i = 0; i < r.state_count; i++)
        r.states[i].symbol =
            mcsa_name(algebra, OP_UNKNOWN, i, system->states[i].name ? system->states[i].name : "x",
                      domain.states[i]);
    for (size_t j = 0; j < r.draw_count; j++)
        r.draws[j] = (mcsa_exact_draw){mcsa_draw_symbol(algebra, j, system->draws[j]),
                                       .noise = system->draws[j]};
    for (size_t i = 0; i < r.state_count; i++) {
        require_defined(&r, domain.nodes, system->states[i].start);
        require_defined(&r, domain.nodes, system->states[i].next);
        r.states[i].start = mcsa_node_expression(&r, system->states[i].start);
        r.states[i].next = mcsa_node_expression(&r, system->states[i].next);
    }
    for (size_t j = 0; j < r.draw_count; j++)
        if (system->draws[j].is_event) {
            require_defined(&r, domain.nodes, system->draws[j].chance);
            r.draws[j].chance = valid_chance(&r, mcsa_node_expression(&r, system->draws[j].chance));
        }
    mcsa_find_finite_states(&r, MOST_FINITE_VALUES);
    return r;
}

static mcsa_expr state_like(mcsa_expr symbol, size_t i, mcsa_interval range)
{
    return mcsa_name(symbol->algebra, OP_UNKNOWN, i, mcsa_as_atom(symbol)->name, range);
}

mcsa_recursion mcsa_recentred(const mcsa_recursion *r, const mcsa_expr *offsets,
                              mcsa_substitution *change)
{
    mcsa_recursion moved = with_room(r->algebra, r->state_count, r->draw_count);
    *change = mcsa_substitution_open(r->algebra);
    for (size_t i = 0; i < r->state_count; i++) {
        moved.states[i] = r->states[i];
        if (mcsa_is_zero(offsets[i]))
            continue;
        moved.states[i].symbol =
            state_like(r->states[i].symbol, i, mcsa_between(-INFINITY, INFINITY));
        mcsa_let(*change, r->states[i].symbol, mcsa_plus(moved.states[i].symbol, offsets[i]));
    }
    for (size_t i = 0; i < r->state_count; i++) {
        moved.states[i].start = mcsa_minus(r->states[i].start, mcsa_at_start(r, offsets[i]));
        moved.states[i].next = mcsa_substituted(
            *change, mcsa_minus(r->states[i].next, mcsa_one_step_on(r, offsets[i])));
    }
    for (size_t j = 0; j < r->draw_count; j++) {
        moved.draws[j] = r->draws[j];
        if (r->draws[j].chance)
            moved.draws[j].chance = mcsa_substituted(*change, r->draws[j].chance);
    }
    return moved;
}

/* The copy is kept as its distance from the original, so that what they share cancels exactly. */
mcsa_recursion mcsa_with_copy(const mcsa_recursion *r, mcsa_expr *f)
{
    mcsa_algebra *algebra = r->algebra;
    size_t states = r->state_count, draws = r->draw_count;
    mcsa_recursion pair = with_room(algebra, 2 * states, 2 * draws);
    mcsa_substitution copy = mcsa_substitution_open(algebra);
    for (size_t j = 0; j < draws; j++) {
        pair.draws[j] = pair.draws[draws + j] = r->draws[j];
        pair.draws[draws + j].symbol = mcsa_draw_symbol(algebra, draws + j, r->draws[j].noise);
        mcsa_let(copy, r->draws[j].symbol, pair.draws[draws + j].symbol);
    }
    for (size_t i = 0; i < states; i++) {
        mcsa_exact_state own = r->states[i], *other = &pair.states[states + i];
        pair.states[i] = *other = own;
        other->symbol = state_like(own.symbol, states + i, mcsa_between(-INFINITY, INFINITY));
        mcsa_let(copy, own.symbol,
                 own.is_finite ? other->symbol : mcsa_plus(own.symbol, other->symbol));
    }
    for (size_t i = 0; i < states; i++) {
        mcsa_exact_state own = r->states[i], *other = &pair.states[states + i];
        other->start = mcsa_minus(mcsa_substituted(copy, own.start),
                                  own.is_finite ? algebra->zero : own.start);
        other->next =
            mcsa_minus(mcsa_substituted(copy, own.next), own.is_finite ? algebra->zero : own.next);
    }
    for (size_t j = 0; j < draws; j++)
        if (r->draws[j].chance)
            pair.draws[draws + j].chance = mcsa_substituted(copy, r->draws[j].chance);
    *f = mcsa_minus(mcsa_substituted(copy, *f), *f);
    return pair;
}
