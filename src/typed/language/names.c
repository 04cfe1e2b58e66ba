/* What a name means to the parser of a block's formulas. */
#include "base/nearest.h"
#include "typed/language/scope.h"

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

static const char *advice_on_call(const char *name)
{
    if (is_mean(name))
        return "E, Var, Cov and P take square brackets, as in E[w^2]";
    if (strcmp(name, "o") == 0)
        return "there is no little o; for E[w^2] = o(1/k), write E[k*w^2] -> 0";
    return mcsa_is_law_name(name) ? "a draw needs a line of its own, as in z ~ normal(0, 1)" : NULL;
}

static node_id is_undefined(formula_graph *graph, node_id id)
{
    return mcsa_node(graph, OP_EQUAL, mcsa_node(graph, OP_EQUAL, id, id), ZERO);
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
