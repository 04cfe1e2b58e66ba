/* for NAME in VALUE, VALUE, ...    or    for NAME in LOW .. HIGH */
#include <stdlib.h>

#include "typed/language/scope.h"

static void check_limits(mcsa_block_reader *r, const char *where)
{
    size_t ranges = 0, combinations = 1;
    for (size_t i = 0; i < r->instance->parameter_count; i++) {
        const mcsa_parameter *parameter = &r->instance->parameters[i];
        ranges += parameter->is_range;
        combinations *= parameter->is_range ? 1 : parameter->count;
    }
    if (ranges > MCSA_MOST_RANGES || combinations > MCSA_MOST_COMBINATIONS)
        mcsa_parse_fail(&r->parser, where,
                        "a block may have at most %d ranges, and %d combinations of listed values",
                        MCSA_MOST_RANGES, MCSA_MOST_COMBINATIONS);
}

/* "0.5 - 1.4" is how prose writes a range, and nobody's way to write -0.9. */
static void refuse_dashed_range(formula_parser parser, formula_parser *failing)
{
    const char *where = mcsa_parse_here(&parser);
    char *end;
    double low = strtod(where, &end);
    parser.at = end;
    if (end == where || !mcsa_parse_sign(&parser, "-"))
        return;
    double high = strtod(parser.at, &end);
    parser.at = end;
    if (low < high && !mcsa_parse_peek(&parser))
        mcsa_parse_fail(failing, where, "a range takes two points, as in %g .. %g", low, high);
}

/* A value is known by this double in every reading. An exact graph may round a power otherwise. */
static double value_as_simulated(formula_parser parser, const char *where)
{
    bool exact = parser.graph->exact;
    parser.graph->exact = false;
    parser.at = where;
    node_id id = mcsa_parse_expression(&parser);
    parser.graph->exact = exact;
    return parser.graph->nodes[id].value;
}

/* Whether a double fails to tell two of the values apart, as for 1 and 1 + 1e-20. */
static bool has_twins(const mcsa_parameter *list, const char **texts)
{
    for (size_t i = 0; i < list->count; i++)
        for (size_t j = 0; j < i; j++)
            if (list->values[i] == list->values[j] && strcmp(texts[i], texts[j]) != 0)
                return true;
    return false;
}

/* Values are read with no names in scope, so that they cannot depend on each other. */
static void read_values(mcsa_block_reader *r, mcsa_parameter *parameter, node_id *nodes)
{
    formula_parser *parser = &r->parser;
    const char **texts = MCSA_NEW(parser->arena, const char *, MCSA_MOST_COMBINATIONS + 1);
    size_t name_count = r->names->count;
    refuse_dashed_range(*parser, parser);
    r->names->count = 0;
    for (bool more = texts != NULL; more;) {
        size_t i = parameter->count++;
        const char *where = mcsa_parse_here(parser);
        formula_node node = parser->graph->nodes[nodes[i] = mcsa_parse_expression(parser)];
        texts[i] = mcsa_text_since(parser, where);
        parameter->values[i] = node.depends ? 0 : value_as_simulated(*parser, where);
        parameter->formulas = node.depends ? texts : parameter->formulas;
        parameter->is_range |= i == 0 && mcsa_parse_sign(parser, "..");
        if (!isfinite(node.value) || (parameter->is_range && parameter->formulas))
            mcsa_parse_fail(parser, where, "a parameter's value must be a finite constant%s",
                            parameter->is_range ? "" : ", or a formula in k");
        more = parameter->is_range ? i == 0
                                   : i < MCSA_MOST_COMBINATIONS && mcsa_parse_sign(parser, ",");
    }
    r->names->count = name_count;
    if (!parameter->is_range && has_twins(parameter, texts))
        parameter->formulas = texts;
    for (size_t i = 0; parameter->formulas && i < parameter->count; i++)
        parameter->values[i] = (double)i;
}

/* A value that was typed keeps its node, so that 1/3 stays exact. */
static node_id node_for(mcsa_block_reader *r, size_t place, const node_id *nodes)
{
    const mcsa_parameter *parameter = &r->instance->parameters[place];
    double value = r->values ? r->values[place] : parameter->values[0];
    for (size_t i = 0; i < parameter->count; i++)
        if (parameter->values[i] == value)
            return nodes[i];
    return isnan(value) ? mcsa_node_name(r->parser.graph, OP_PARAMETER, place)
                        : mcsa_node_constant(r->parser.graph, value);
}

void mcsa_read_parameter(mcsa_block_reader *r)
{
    formula_parser *parser = &r->parser;
    const char *where = mcsa_parse_here(parser);
    mcsa_definition *known = mcsa_take_new_name(r);
    double *values = MCSA_NEW(parser->arena, double, MCSA_MOST_COMBINATIONS + 1);
    node_id nodes[MCSA_MOST_COMBINATIONS + 1] = {ZERO};
    size_t place = r->instance->parameter_count;
    if (place == MCSA_MOST_PARAMETERS)
        mcsa_parse_fail(parser, where, "a block may have at most %d parameters",
                        MCSA_MOST_PARAMETERS);
    if (!known || !values || place == MCSA_MOST_PARAMETERS)
        return;
    mcsa_parameter *parameter = &r->instance->parameters[r->instance->parameter_count++];
    *parameter = (mcsa_parameter){known->name, .values = values};
    mcsa_parse_expected(parser, "in", "for a in 0.1, 0.3");
    read_values(r, parameter, nodes);
    memcpy(parameter->ends, nodes, sizeof parameter->ends);
    if (parameter->is_range && !(values[0] <= values[1] && isfinite(values[1] - values[0])))
        mcsa_parse_fail(parser, where, "a range goes from low to high, as in 0.1 .. 3");
    check_limits(r, where);
    mcsa_parse_end(parser);
    known->has_value = true;
    known->value = mcsa_scalar(node_for(r, place, nodes));
}

static size_t count_values(const mcsa_parameter *parameter)
{
    return parameter->is_range ? 3 : parameter->count;
}

size_t mcsa_run_count(const mcsa_instance *instance)
{
    size_t runs = 1;
    for (size_t i = 0; i < instance->parameter_count; i++)
        runs *= count_values(&instance->parameters[i]);
    return runs;
}

void mcsa_values_of_run(const mcsa_instance *instance, size_t run, double *values)
{
    for (size_t i = instance->parameter_count; i-- > 0;) {
        const mcsa_parameter *parameter = &instance->parameters[i];
        size_t which = run % count_values(parameter);
        run /= count_values(parameter);
        bool middle = parameter->is_range && which == 1;
        values[i] = middle ? parameter->values[0] / 2 + parameter->values[1] / 2
                           : parameter->values[parameter->is_range ? which / 2 : which];
    }
}

const char *mcsa_describe_value(mcsa_arena *arena, const mcsa_parameter *parameter, double value)
{
    return parameter->formulas ? parameter->formulas[(size_t)value]
                               : mcsa_format(arena, "%.10g", value);
}

const char *mcsa_describe_values(mcsa_arena *arena, size_t count, const mcsa_parameter *parameters,
                                 const double *values)
{
    const char *text = "";
    for (size_t i = 0; i < count; i++)
        text = mcsa_format(arena, "%s%s%s = %s", text, i ? ", " : "", parameters[i].name,
                           mcsa_describe_value(arena, &parameters[i], values[i]));
    return text;
}
