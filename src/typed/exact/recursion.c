#include "typed/exact/recursion.h"

size_t mcsa_names_needed(const mcsa_system *system)
{
    return 4 * system->state_count + 2 * system->draw_count + MCSA_CELL_PARAMETERS;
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

bool mcsa_chances_depend_on(const mcsa_recursion *r, unsigned depends)
{
    for (size_t j = 0; j < r->draw_count; j++)
        if (r->draws[j].chance && r->draws[j].chance->depends & depends)
            return true;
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

/* Orders of moments are compared in floating point. So the degrees must be a whole number exactly,
 * or else be clear of every one. */
static mcsa_expr exact_degrees(const mcsa_recursion *r, mcsa_noise noise)
{
    mcsa_expr degrees = mcsa_node_expression(r, noise.degrees),
              rounded = mcsa_literal(r->algebra, noise.law.shape);
    double from_whole = fabs(noise.law.shape - round(noise.law.shape));
    double error = mcsa_magnitude(mcsa_enclose(mcsa_minus(degrees, rounded), MCSA_EVERYWHERE));
    MCSA_REQUIRE(r->algebra, from_whole == 0 ? error == 0 : from_whole > error + 1e-9,
                 "rounding may decide which moments a draw has");
    return degrees;
}

static mcsa_recursion with_room(mcsa_algebra *algebra, size_t states, size_t draws)
{
    return (mcsa_recursion){algebra, states, draws, MCSA_TAKE(algebra, mcsa_exact_state, states),
                            .draws = MCSA_TAKE(algebra, mcsa_exact_draw, draws)};
}

static void name_nodes(mcsa_recursion *r)
{
    const formula_graph *graph = r->system->graph;
    mcsa_translation translation = mcsa_translation_open(r->algebra, graph);
    r->translation = translation;
    for (node_id id = 0; id < graph->count; id++) {
        formula_node node = graph->nodes[id];
        mcsa_expr *name = &translation.nodes[id];
        if (node.op == OP_CONSTANT && isnan(node.value)) /* for an index that is out of range */
            *name = r->algebra->zero;
        if (node.op == OP_UNKNOWN)
            *name = r->states[node.which].symbol;
        if (node.op == OP_COLUMN)
            *name = r->draws[node.which].symbol;
        if (node.op == OP_PARAMETER)
            *name = r->parameters[node.which];
        if (node.op == OP_K && node.which > 0) {
            MCSA_REQUIRE(r->algebra, !r->any_step, "it has two sequences of steps");
            *name = r->any_step =
                mcsa_name(r->algebra, OP_K, node.which, "alpha", MCSA_ANY_STEP_RANGE);
        }
    }
}

/* Until the first undefined value the translation is right, so it can be used to show that there is
 * none. */
mcsa_recursion mcsa_recursion_of(mcsa_algebra *algebra, const mcsa_system *system,
                                 const mcsa_expr *parameters)
{
    mcsa_recursion r = with_room(algebra, system->state_count, system->draw_count);
    r.system = system;
    r.parameters = parameters;
    mcsa_domain domain = mcsa_domain_of(&r, mcsa_between(1, INFINITY));
    mcsa_bound_states(system, domain);
    for (size_t i = 0; i < r.state_count; i++)
        r.states[i].symbol =
            mcsa_name(algebra, OP_UNKNOWN, i, system->states[i].name ? system->states[i].name : "x",
                      domain.states[i]);
    for (size_t j = 0; j < r.draw_count; j++)
        r.draws[j] = (mcsa_exact_draw){mcsa_draw_symbol(algebra, j, system->draws[j]),
                                       .noise = system->draws[j]};
    name_nodes(&r);
    for (size_t i = 0; i < r.state_count; i++) {
        r.states[i].start = mcsa_node_expression(&r, system->states[i].start);
        r.states[i].next = mcsa_node_expression(&r, system->states[i].next);
    }
    for (size_t j = 0; j < r.draw_count; j++) {
        if (system->draws[j].is_event)
            r.draws[j].chance = valid_chance(&r, mcsa_node_expression(&r, system->draws[j].chance));
        if (system->draws[j].degrees != ZERO)
            r.draws[j].degrees = exact_degrees(&r, system->draws[j]);
    }
    mcsa_find_finite_states(&r, MCSA_MOST_FINITE_VALUES);
    for (size_t i = 0; i < r.state_count; i++) {
        require_defined(&r, domain.nodes, system->states[i].start);
        require_defined(&r, domain.nodes, system->states[i].next);
    }
    for (size_t j = 0; j < r.draw_count; j++)
        require_defined(&r, domain.nodes, system->draws[j].chance);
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
    moved.any_step = r->any_step;
    *change = mcsa_substitution_open(r->algebra);
    for (size_t i = 0; i < r->state_count; i++) {
        moved.states[i] = r->states[i];
        if (mcsa_is_zero(offsets[i]))
            continue;
        moved.states[i].symbol =
            state_like(r->states[i].symbol, i, mcsa_between(-INFINITY, INFINITY));
        r->algebra->atoms[mcsa_atom_number(moved.states[i].symbol)].name =
            mcsa_operand_text(mcsa_minus(r->states[i].symbol, offsets[i]));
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
    pair.any_step = r->any_step;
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

mcsa_recursion mcsa_with_own_moment(const mcsa_recursion *r, mcsa_expr *f)
{
    mcsa_algebra *algebra = r->algebra;
    MCSA_REQUIRE(algebra, mcsa_has_every_moment(r, *f, ON_PATH) && mcsa_states_have_every_moment(r),
                 "it is not known to have a mean");
    mcsa_expr mean = mcsa_mean_over_draws(r, *f);
    mcsa_expected_step step = mcsa_mean_step_of(r, mean);
    mcsa_interval range = mcsa_enclose(mean, MCSA_EVERYWHERE);
    MCSA_REQUIRE(algebra, !range.undefined && !mcsa_enclose(step.factor, MCSA_EVERYWHERE).undefined,
                 "its step may be undefined");
    mcsa_recursion more = *r;
    more.states = MCSA_TAKE(algebra, mcsa_exact_state, ++more.state_count);
    memcpy(more.states, r->states, r->state_count * sizeof *r->states);
    *f = mcsa_name(algebra, OP_UNKNOWN, r->state_count, "m", range);
    more.states[r->state_count] = (mcsa_exact_state){
        *f, mcsa_at_start(r, mean), mcsa_plus(mcsa_times(step.factor, *f), step.rest), false};
    return more;
}
