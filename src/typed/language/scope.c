#include "typed/language/scope.h"

#include "base/nearest.h"
#include "io/text.h"

mcsa_definition *mcsa_find_name(mcsa_names *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->names[i].name, name) == 0)
            return &names->names[i];
    return NULL;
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

static bool is_mean(const char *name)
{
    return !strcmp(name, "E") || !strcmp(name, "P") || !strcmp(name, "Var") || !strcmp(name, "Cov");
}

static node_id not_defined(formula_parser *parser, const char *where, const char *name)
{
    const mcsa_names *names = parser->scope.context;
    if (mcsa_is_function_name(name))
        return mcsa_parse_fail(parser, where, "%s needs brackets, as in %s(2)", name, name);
    if (mcsa_parse_peek(parser) == '[' && is_mean(name))
        return mcsa_parse_fail(parser, where,
                               "%s[...] can only start a statement; move any "
                               "factor inside it, as in E[k*w^2]",
                               name);
    if (mcsa_is_model_word(name) && strcmp(name, "gamma") != 0)
        return mcsa_parse_fail(parser, where, MCSA_NEEDS_MODEL, name);
    if (!strcmp(name, "inf") || !strcmp(name, "infinity"))
        return mcsa_parse_fail(
            parser, where, "'infinity' can only stand alone, as in w -> infinity almost surely");
    mcsa_nearest nearest = {.typed = name};
    for (size_t i = 0; i < names->count; i++)
        mcsa_nearest_offer(&nearest, names->names[i].name);
    if (!nearest.best || nearest.distance > strlen(name) / 2)
        return mcsa_parse_fail(parser, where, "unknown name '%.60s'", name);
    return mcsa_parse_fail(parser, where, "unknown name '%.60s'; did you mean '%.60s'?", name,
                           nearest.best);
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

static formula_value value_of_state(formula_parser *parser, const char *where,
                                    const mcsa_definition *known, bool start)
{
    const mcsa_names *names = parser->scope.context;
    if (!(start ? known->has_start : known->has_update))
        return mcsa_fail_value(parser, where, "%.60s[%s] must be given above this line",
                               known->name, start ? "1" : "k+1");
    formula_value value = mcsa_state_value(parser, known, start);
    for (size_t i = 0; start && !names->starting && i < mcsa_node_count(value); i++)
        if (parser->graph->nodes[mcsa_node_at(value, i)].depends & ON_COLUMNS)
            return mcsa_fail_value(
                parser, where, "%.60s[1] is random, so keep it in a state of its own", known->name);
    return value;
}

static formula_value value_of(formula_parser *parser, const char *where, const char *name,
                              bool quoted)
{
    const mcsa_definition *known = mcsa_find_name(parser->scope.context, name);
    bool has_model = mcsa_system_of(parser)->model;
    if (quoted)
        return has_model ? mcsa_label_value(parser, name)
                         : mcsa_fail_value(parser, where, "names take no quotation marks here");
    if (!known && strcmp(name, "k") == 0)
        return mcsa_scalar(mcsa_node_name(parser->graph, OP_K, 0));
    if (!known && (strcmp(name, "pi") == 0 || strcmp(name, "e") == 0))
        return mcsa_scalar(mcsa_node_constant(parser->graph, *name == 'e' ? M_E : M_PI));
    if (!known && has_model && mcsa_is_model_word(name))
        return mcsa_model_word(parser, where, name);
    if (!known)
        return mcsa_scalar(not_defined(parser, where, name));
    if (!known->has_value)
        return mcsa_fail_value(parser, where,
                               "%.60s is used before line %zu has defined it; only a "
                               "state may be used above its own lines",
                               name, known->line);
    const char *bracket = mcsa_parse_here(parser);
    formula_parser ahead = *parser;
    mcsa_subscript subscript = mcsa_parse_subscript(&ahead);
    bool is_step = ahead.status.code == MCSA_OK &&
                   (known->is_state || subscript == MCSA_NO_INDEX || subscript == MCSA_AT_K);
    if (!is_step && known->value.layout != MCSA_SCALAR)
        return mcsa_fail_value(
            parser, bracket,
            "an entry takes round brackets, as in %.60s(2); square ones hold the "
            "step of a state: 1, k or k+1",
            name);
    *parser = ahead;
    if (subscript == MCSA_NO_INDEX || subscript == MCSA_AT_K)
        return known->value;
    if (!known->is_state)
        return mcsa_fail_value(parser, where, "%.60s is not a state, so its only index is k", name);
    return value_of_state(parser, where, known, subscript == MCSA_AT_1);
}

static bool is_array(const formula_parser *parser, const char *name)
{
    const mcsa_definition *known = mcsa_find_name(parser->scope.context, name);
    if (!known)
        return mcsa_is_model_word(name) && strcmp(name, "gamma") != 0;
    return known->value.layout != MCSA_SCALAR;
}

static bool is_variable(const formula_parser *parser, const char *name)
{
    return strcmp(name, "k") == 0 || mcsa_find_name(parser->scope.context, name);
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

double mcsa_parse_constant(formula_parser *parser, const char *what)
{
    mcsa_parse_peek(parser);
    const char *where = parser->at;
    formula_node node = parser->graph->nodes[mcsa_parse_expression(parser)];
    if (node.depends || !isfinite(node.value))
        mcsa_parse_fail(parser, where, "%s must be a finite constant", what);
    return node.value;
}

static const char *advice_on_call(const char *name)
{
    if (is_mean(name))
        return "E, Var, Cov and P take square brackets, as in E[w^2]";
    if (strcmp(name, "o") == 0)
        return "there is no little o; for E[w^2] = o(1/k), write E[k*w^2] -> 0";
    return mcsa_is_law_name(name) ? "a draw needs a line of its own, as in z ~ normal(0, 1)" : NULL;
}

/* Guards */

static node_id is_undefined(formula_graph *graph, node_id id)
{
    return mcsa_node(graph, OP_EQUAL, mcsa_node(graph, OP_EQUAL, id, id), ZERO);
}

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

/* An index inside if(c, a, b) need only be right where its value is chosen. */
static void relax_guards(formula_parser *parser, formula_call call)
{
    const mcsa_block_reader *r = ((const mcsa_names *)parser->scope.context)->reader;
    formula_graph *graph = parser->graph;
    node_id chosen = mcsa_node_if(graph, mcsa_node_at(call.at[0], 0), mcsa_node_at(call.at[1], 0),
                                  mcsa_node_at(call.at[2], 0));
    for (size_t i = 0; i < r->instance->guard_count; i++) {
        mcsa_guard *guard = &r->instance->guards[i];
        if (guard->line == r->line && guard->where > call.where)
            guard->result =
                graph->nodes[chosen].depends & ON_INDEX
                    ? ZERO
                    : mcsa_node(graph, OP_WHEN, is_undefined(graph, chosen), guard->result);
    }
}

static bool call_function(formula_parser *parser, formula_call call, formula_value *result)
{
    const mcsa_names *names = parser->scope.context;
    if (strcmp(call.name, "if") == 0 && call.count == 3 && names->reader->instance->guard_count > 0)
        relax_guards(parser, call);
    return mcsa_call_on_arrays(parser, call, result);
}

const char *mcsa_describe_lack(mcsa_arena *arena, const mcsa_typed_model *model, size_t state,
                               double action)
{
    const char *name = model->mdp.state_names[state];
    size_t place = mcsa_place_of(&model->actions, action);
    if (mcsa_action_count(&model->mdp.shape, state) == 0)
        return mcsa_format(arena, MCSA_NO_ACTIONS, name);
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
    if (guard.fault == MCSA_TERMINAL)
        return NULL;
    return mcsa_format(arena, MCSA_NOT_A_POLICY, model->mdp.state_names[(size_t)state]);
}

formula_scope mcsa_names_scope(mcsa_names *names)
{
    return (formula_scope){value_of,
                           is_variable,
                           .subscripts = true,
                           .tolerances = true,
                           .context = names,
                           .advice_on_call = advice_on_call,
                           .is_array = is_array,
                           .index = mcsa_indexed,
                           .call = call_function,
                           .label_beside = mcsa_label_beside};
}
