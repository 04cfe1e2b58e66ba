#include "typed/language/scope.h"

#include "io/text.h"

mcsa_definition *mcsa_find_name(mcsa_names *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->names[i].name, name) == 0)
            return &names->names[i];
    return NULL;
}

bool mcsa_is_model_word(const char *name)
{
    return !strcmp(name, "gamma") || !strcmp(name, "v_star") || !strcmp(name, "q_star") ||
           !strcmp(name, "uniform_policy");
}

mcsa_definition *mcsa_take_new_name(mcsa_block_reader *r)
{
    static const char *const reserved[] = {"k", "and", "or", "not", "in"};
    formula_parser *parser = &r->parser;
    const char *where = mcsa_parse_here(parser), *name = mcsa_parse_name(parser);
    if (!name) {
        mcsa_parse_fail(parser, where, "expected a name, 'for', 'claim' or 'refute'");
        return NULL;
    }
    mcsa_definition *known = mcsa_find_name(r->names, name);
    for (size_t i = 0; i < MCSA_COUNT(reserved); i++)
        if (strcmp(name, reserved[i]) == 0)
            mcsa_parse_fail(parser, where, "'%s' has a meaning already; choose another name", name);
    if (r->names->system->model && mcsa_is_model_word(name))
        mcsa_parse_fail(parser, where, "the model gives '%s'%s", name,
                        *name == 'g' ? "; to change it, write model NAME gamma 0.9" : " already");
    if (known && !(known->is_state && mcsa_parse_peek(parser) == '['))
        mcsa_parse_fail(parser, where,
                        "%.60s was already defined on line %zu; a value that is "
                        "updated is a state, with lines such as w[1] = 0 and w[k+1] = w/2",
                        name, known->line);
    if (r->names->count == MCSA_MOST_NAMES)
        mcsa_parse_fail(parser, where, "a block may have at most %d names", MCSA_MOST_NAMES);
    if (parser->status.code != MCSA_OK)
        return NULL;
    if (!known) {
        known = &r->names->names[r->names->count++];
        *known = (mcsa_definition){name, .line = r->line};
    }
    return known;
}

const char *mcsa_text_since(formula_parser *parser, const char *start)
{
    size_t length = (size_t)(parser->at - start);
    while (length > 0 && strchr(" \t", start[length - 1]))
        length--;
    return mcsa_plain(parser->arena, start, length);
}

void mcsa_parse_expected(formula_parser *parser, const char *sign, const char *example)
{
    if (!mcsa_parse_keyword(parser, sign) && !mcsa_parse_sign(parser, sign))
        mcsa_parse_fail(parser, parser->at, "expected '%s', as in %s", sign, example);
}

bool mcsa_parse_try(formula_parser *parser, const char *where, mcsa_status status)
{
    parser->arena->failed |= status.code == MCSA_NO_MEMORY;
    if (status.code != MCSA_OK)
        mcsa_parse_fail(parser, where, "%s", status.message);
    return status.code == MCSA_OK;
}

void mcsa_require_shape(formula_parser *parser, const char *where, formula_value shape,
                        formula_value value)
{
    if (value.layout != MCSA_SCALAR && !mcsa_same_shape(shape, value))
        mcsa_parse_fail(
            parser, where, "the shapes do not fit: the left side is %s, and the right %s",
            mcsa_describe_shape(parser->arena, shape), mcsa_describe_shape(parser->arena, value));
}

mcsa_subscript mcsa_parse_subscript(formula_parser *parser)
{
    if (!mcsa_parse_sign(parser, "["))
        return MCSA_NO_INDEX;
    const char *where = parser->at;
    mcsa_subscript subscript = MCSA_NO_INDEX;
    if (mcsa_parse_sign(parser, "1"))
        subscript = MCSA_AT_1;
    else if (mcsa_parse_keyword(parser, "k") && !mcsa_parse_sign(parser, "+"))
        subscript = MCSA_AT_K;
    else if (parser->at > where && mcsa_parse_sign(parser, "1"))
        subscript = MCSA_AT_NEXT;
    if (subscript == MCSA_NO_INDEX || !mcsa_parse_sign(parser, "]"))
        mcsa_parse_fail(parser, where,
                        "an index must be 1, k or k+1: k counts from 1, and an earlier value needs "
                        "a state of its own, as in before[k+1] = w");
    return subscript;
}

formula_value mcsa_state_value(formula_parser *parser, const mcsa_definition *state, bool start)
{
    const mcsa_system *system = mcsa_system_of(parser);
    const mcsa_state *entries = system->states + state->state;
    if (mcsa_is_table(state->value))
        return mcsa_formula_of(system, start ? entries->start : entries->next);
    formula_value value = mcsa_common_shape(parser, parser->at, 1, &state->value);
    for (size_t i = 0; i < mcsa_node_count(value); i++)
        mcsa_set_node(&value, i, start ? entries[i].start : entries[i].next);
    return value;
}

/* Anything that a start may not use is replaced by this, and then looked for. */
static node_id forbidden(formula_graph *graph)
{
    return mcsa_node_name(graph, OP_K, 0);
}

static formula_value at_first_step(formula_parser *parser, const char *where, formula_value value)
{
    MCSA_SCRATCH(scratch);
    const mcsa_names *names = parser->scope.context;
    const mcsa_system *system = names->system;
    formula_graph *graph = parser->graph;
    node_id k = mcsa_node_name(graph, OP_K, 0);
    formula_copier copier = mcsa_copier_open(&scratch, graph, graph);
    parser->arena->failed |= !copier.copies;
    if (!copier.copies)
        return mcsa_scalar(ZERO);
    mcsa_copy_as(&copier, k, mcsa_node_constant(graph, 1));
    for (const mcsa_definition *known = names->names; known < names->names + names->count; known++)
        for (size_t i = 0; known->is_state && i < mcsa_node_count(known->value); i++)
            mcsa_copy_as(&copier, mcsa_state_node(system, known->state + i),
                         known->has_start ? system->states[known->state + i].start
                                          : forbidden(graph));
    for (size_t j = 0; j < system->draw_count; j++)
        if (!system->draws[j].at_start)
            mcsa_copy_as(&copier, mcsa_node_name(graph, OP_COLUMN, j), forbidden(graph));
    formula_value start = value.entries ? mcsa_common_shape(parser, where, 1, &value) : value;
    start.row = mcsa_copy(&copier, value.row);
    for (size_t i = 0; i < mcsa_node_count(start); i++) {
        mcsa_set_node(&start, i, mcsa_copy(&copier, mcsa_node_at(value, i)));
        formula_node node = graph->nodes[mcsa_node_at(start, i)];
        if (node.depends & ON_K)
            return mcsa_fail_value(parser, where,
                                   "a start may use constants and the starts above it; "
                                   "for a random one, write w[1] ~ normal(0, 1)");
        if (!isfinite(node.value) && !value.label)
            return mcsa_fail_value(parser, where, "this start is not a finite number");
    }
    if (value.layout >= MCSA_PER_STATE && value.layout != MCSA_COLON)
        start.node = mcsa_formula_at_place(parser->arena, system, start.node,
                                           mcsa_table_node(graph, TABLE_INDEX, ZERO, ZERO));
    return start;
}

formula_value mcsa_parse_value(formula_parser *parser)
{
    const mcsa_names *names = parser->scope.context;
    const char *where = mcsa_parse_here(parser);
    formula_value value = mcsa_parse_any_shape(parser);
    return names->starting ? at_first_step(parser, where, value) : value;
}

node_id mcsa_parse_constant(formula_parser *parser, const char *what)
{
    mcsa_parse_peek(parser);
    const char *where = parser->at;
    node_id id = mcsa_parse_expression(parser);
    formula_node node = parser->graph->nodes[id];
    if (node.depends || !isfinite(node.value))
        mcsa_parse_fail(parser, where, "%s must be a finite constant", what);
    return id;
}

/* Guards */

void mcsa_add_guard(formula_parser *parser, const char *where, mcsa_guard guard)
{
    const mcsa_names *names = parser->scope.context;
    mcsa_instance *instance = names->reader->instance;
    for (size_t i = 0; i < instance->guard_count; i++)
        if (instance->guards[i].result == guard.result)
            return;
    guard.where = where;
    guard.line = names->reader->line;
    guard.column = mcsa_parse_position(parser, where);
    if (!names->starting && instance->guard_count < MCSA_MOST_GUARDS)
        instance->guards[instance->guard_count++] = guard;
}

const char *mcsa_describe_lack(mcsa_arena *arena, const mcsa_typed_model *model, size_t state,
                               double action)
{
    const char *name = model->mdp.state_names[state];
    size_t place = mcsa_place_numbered(&model->actions, action);
    if (mcsa_action_count(&model->mdp.shape, state) == 0)
        return mcsa_format(arena, MCSA_IS_TERMINAL, name);
    if (place == SIZE_MAX)
        return mcsa_format(arena, "there is no action %g; they go from %g to %g", action,
                           model->actions.numbers[0],
                           model->actions.numbers[model->actions.labels.count - 1]);
    return mcsa_format(arena, "the state '%.60s' has no action '%.60s'", name,
                       model->mdp.action_names[place]);
}

const char *mcsa_describe_fault(mcsa_arena *arena, const mcsa_system *system, mcsa_guard guard,
                                double index, double state)
{
    const mcsa_typed_model *model = system->model;
    if (isnan(index) || isnan(state))
        return NULL;
    if (guard.fault == MCSA_NO_SUCH_ENTRY)
        return mcsa_format(arena, MCSA_OUT_OF_RANGE, index, guard.size);
    if (guard.fault == MCSA_NO_SUCH_STATE)
        return mcsa_format(arena, "there is no state %g; they go from %g to %g", index,
                           model->states.numbers[0],
                           model->states.numbers[model->states.labels.count - 1]);
    if (guard.fault == MCSA_NO_SUCH_ACTION ||
        mcsa_action_count(&model->mdp.shape, (size_t)state) == 0)
        return mcsa_describe_lack(arena, model, (size_t)state, index);
    if (guard.fault == MCSA_EMPTY_ROW)
        return NULL;
    return mcsa_format(arena, MCSA_NOT_A_POLICY, model->mdp.state_names[(size_t)state]);
}
