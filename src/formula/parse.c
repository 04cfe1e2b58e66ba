/* The grammar, by recursive descent:
 *
 *     expression = conjunct {"or" conjunct}
 *     conjunct   = negation {"and" negation}
 *     negation   = {"not"} comparison
 *     comparison = sum [("<" | "<=" | ">" | ">=" | "==" | "!=") sum]
 *     sum        = product {("+" | "-") product}
 *     product    = factor {("*" | "/") factor}
 *     factor     = ("+" | "-") factor | atom [("^" | "**") factor]
 *     atom       = primary {"(" indices ")"}
 *     primary    = number | name | quoted name | "(" expression ")" | name "(" list ")"
 *                  | "[" list "]"
 */
#include "formula/parse.h"

#include "base/nearest.h"

typedef struct {
    const char *name;
    formula_op op;
    mcsa_function f;
} function;

// clang-format off
#define ELEMENTARY(constant, name, accuracy) {#name, OP_FUNCTION, constant},
static const function functions[] = {
    {"abs", OP_ABS, 0}, {"sign", OP_SIGN, 0}, {"floor", OP_FLOOR, 0}, {"ceil", OP_FLOOR, 0},
    {"min", OP_MIN, 0}, {"max", OP_MAX, 0}, {"pow", OP_POWER, 0}, {"sqrt", OP_SQRT, 0},
    {"sigmoid", OP_SIGMOID, 0}, {"softplus", OP_SOFTPLUS, 0},
    {"if", OP_WHEN, 0}, {"mod", OP_DIVIDE, 0}, {"Phi", OP_FUNCTION, MCSA_ERFC},
    {"sin", OP_FUNCTION, MCSA_SIN}, {"cos", OP_FUNCTION, MCSA_COS}, {"ln", OP_FUNCTION, MCSA_LOG},
    MCSA_FUNCTIONS(ELEMENTARY)
};
// clang-format on

static const function *function_called(const char *name)
{
    for (size_t i = 0; i < MCSA_COUNT(functions); i++)
        if (strcmp(functions[i].name, name) == 0)
            return &functions[i];
    return NULL;
}

bool mcsa_is_function_name(const char *name)
{
    return function_called(name) != NULL;
}

static node_id not_a_function(formula_parser *parser, const char *where, const char *name)
{
    if (parser->scope.is_variable(parser, name))
        return mcsa_parse_fail(parser, where, "%.60s is not a function; to multiply, write %.60s*(",
                               name, name);
    const char *advice = parser->scope.advice_on_call ? parser->scope.advice_on_call(name) : NULL;
    if (advice)
        return mcsa_parse_fail(parser, where, "%s", advice);
    mcsa_nearest nearest = {.typed = name};
    for (size_t i = 0; i < MCSA_COUNT(functions); i++)
        mcsa_nearest_offer(&nearest, functions[i].name);
    if (nearest.distance > strlen(name) / 2)
        return mcsa_parse_fail(parser, where, "unknown function '%.60s'", name);
    return mcsa_parse_fail(parser, where, "unknown function '%.60s'; did you mean '%s'?", name,
                           nearest.best);
}

/* a - b floor(a / b), which has the sign of b. */
static node_id modulo(formula_graph *graph, node_id a, node_id b)
{
    node_id quotient = mcsa_node(graph, OP_FLOOR, mcsa_node(graph, OP_DIVIDE, a, b), ZERO);
    return mcsa_node_difference(graph, a, mcsa_node(graph, OP_MULTIPLY, b, quotient));
}

/* Phi(x) = erfc(-x / sqrt(2)) / 2 */
static node_id normal_distribution(formula_graph *graph, node_id x)
{
    node_id root = mcsa_node(graph, OP_SQRT, mcsa_node_constant(graph, 2), ZERO);
    node_id argument = mcsa_node(graph, OP_DIVIDE, mcsa_node_scaled(graph, -1, x), root);
    return mcsa_node_scaled(graph, 0.5, mcsa_node_function(graph, MCSA_ERFC, argument));
}

/* The function of entry i of each argument. */
static node_id apply(formula_graph *graph, const function *known, formula_call call, size_t i)
{
    node_id a = mcsa_node_at(call.at[0], i);
    if (strcmp(known->name, "Phi") == 0)
        return normal_distribution(graph, a);
    if (strcmp(known->name, "ceil") == 0)
        return mcsa_node_scaled(graph, -1,
                                mcsa_node(graph, OP_FLOOR, mcsa_node_scaled(graph, -1, a), ZERO));
    if (known->op == OP_FUNCTION)
        return mcsa_node_function(graph, known->f, a);
    if (known->op == OP_WHEN)
        return mcsa_node_if(graph, a, mcsa_node_at(call.at[1], i), mcsa_node_at(call.at[2], i));
    if (known->op == OP_DIVIDE)
        return modulo(graph, a, mcsa_node_at(call.at[1], i));
    if (known->op >= OP_ABS)
        return mcsa_node(graph, known->op, a, ZERO);
    for (size_t j = 1; j < call.count; j++)
        a = mcsa_node(graph, known->op, a, mcsa_node_at(call.at[j], i));
    return a;
}

static size_t arguments_wanted(formula_op op, size_t given)
{
    if (op == OP_MIN || op == OP_MAX)
        return given;
    if (op == OP_WHEN)
        return 3;
    return op < OP_ABS ? 2 : 1;
}

static formula_value call_function(formula_parser *parser, formula_call call)
{
    static const char *const in_words[] = {"", "one argument", "two arguments", "three arguments"};
    formula_value result;
    if (parser->scope.call && parser->scope.call(parser, call, &result))
        return result;
    const function *known = function_called(call.name);
    if (!known)
        return mcsa_scalar(not_a_function(parser, call.where, call.name));
    size_t wanted = arguments_wanted(known->op, mcsa_max(call.count, 2));
    if (call.count != wanted)
        return mcsa_fail_value(parser, call.where, "%s takes %s, not %zu%s", call.name,
                               in_words[wanted], call.count,
                               call.count > wanted ? " (decimals take a point, as in 0.5)" : "");
    result = mcsa_common_shape(parser, call.where, call.count, call.at);
    for (size_t i = 0; i < mcsa_node_count(result); i++)
        mcsa_set_node(&result, i, apply(parser->graph, known, call, i));
    return result;
}

static void close_bracket(formula_parser *parser, const char *opening)
{
    if (mcsa_parse_peek(parser) ==
        FORMULA_CLOSING[strchr(FORMULA_OPENING, *opening) - FORMULA_OPENING])
        parser->at++;
    else if (!*parser->at || mcsa_one_of(*parser->at, FORMULA_CLOSING))
        mcsa_parse_fail(parser, opening, "this '%c' is never closed", *opening);
    else
        mcsa_parse_unexpected(parser);
}

formula_call mcsa_parse_list(formula_parser *parser)
{
    static const formula_value nothing;
    formula_call list = {.where = parser->at++};
    size_t room = 0;
    do {
        if (list.count == room) {
            formula_value *more = MCSA_NEW(parser->arena, formula_value, room = 2 * room + 2);
            if (!more)
                return (formula_call){list.where, .count = 1, .at = (formula_value *)&nothing};
            list.at = list.at ? memcpy(more, list.at, list.count * sizeof *more) : more;
        }
        bool colon = parser->scope.index && mcsa_parse_sign(parser, ":");
        list.at[list.count++] =
            colon ? (formula_value){.layout = MCSA_COLON} : mcsa_parse_any_shape(parser);
    } while (mcsa_parse_sign(parser, ","));
    close_bracket(parser, list.where);
    return list;
}

static formula_value bracketed(formula_parser *parser)
{
    if (*parser->at == '[' && parser->scope.index) {
        formula_call list = mcsa_parse_list(parser);
        if (list.count == 1 && list.at->layout != MCSA_COLON)
            return *list.at;
        return mcsa_array_of(parser, list.where, list.count, list.at);
    }
    const char *opening = parser->at++;
    formula_value value = mcsa_parse_any_shape(parser);
    close_bracket(parser, opening);
    return value;
}

static formula_value quoted(formula_parser *parser)
{
    const char *start = parser->at++, *end = strchr(parser->at, *start);
    if (!end)
        return mcsa_fail_value(parser, start, "this quotation mark is never closed");
    const char *name = mcsa_parse_up_to(parser, end);
    parser->at++;
    return parser->scope.value(parser, start, name, true);
}

static formula_value primary(formula_parser *parser)
{
    char c = mcsa_parse_peek(parser);
    const char *start = parser->at;
    if (mcsa_one_of(c, FORMULA_DIGITS "."))
        return mcsa_scalar(mcsa_parse_number(parser));
    if (mcsa_one_of(c, FORMULA_QUOTES))
        return quoted(parser);
    if (mcsa_one_of(c, FORMULA_OPENING))
        return bracketed(parser);
    if (!c || mcsa_one_of(c, FORMULA_CLOSING))
        return mcsa_fail_value(parser, start, "a number or a name is missing");
    const char *name = mcsa_parse_name(parser);
    if (!name)
        return mcsa_scalar(mcsa_parse_unexpected(parser));
    bool subscript = parser->scope.subscripts && mcsa_parse_peek(parser) == '[' &&
                     (parser->scope.is_variable(parser, name) || !function_called(name));
    bool array = parser->scope.is_array && parser->scope.is_array(parser, name);
    if (subscript || array || !mcsa_one_of(mcsa_parse_peek(parser), FORMULA_OPENING))
        return parser->scope.value(parser, start, name, false);
    formula_call call = mcsa_parse_list(parser);
    return call_function(parser, (formula_call){start, name, call.count, call.at});
}

static formula_value atom(formula_parser *parser)
{
    formula_value value = primary(parser);
    while (value.layout != MCSA_SCALAR && mcsa_parse_peek(parser) == '(')
        value = parser->scope.index(parser, value, mcsa_parse_list(parser));
    return value;
}

static formula_value scaled(formula_parser *parser, double factor, formula_value value)
{
    return mcsa_each_entry(parser, parser->at, OP_MULTIPLY,
                           mcsa_scalar(mcsa_node_constant(parser->graph, factor)), value);
}

static formula_value factor(formula_parser *parser)
{
    if (parser->depth > MCSA_FORMULA_MOST_NESTING)
        return mcsa_fail_value(parser, parser->at, "a formula may be nested at most %d deep",
                               MCSA_FORMULA_MOST_NESTING);
    parser->depth++;
    double sign = mcsa_parse_sign(parser, "-") ? -1 : mcsa_parse_sign(parser, "+") ? 1 : 0;
    formula_value value = sign != 0 ? scaled(parser, sign, factor(parser)) : atom(parser);
    if (mcsa_parse_sign(parser, "^") || mcsa_parse_sign(parser, "**")) {
        const char *where = parser->at - 1;
        value = mcsa_each_entry(parser, where, OP_POWER, value, factor(parser));
    }
    parser->depth--;
    return value;
}

static formula_value product(formula_parser *parser)
{
    formula_value value = factor(parser);
    for (bool times; (times = mcsa_parse_sign(parser, "*")) || mcsa_parse_sign(parser, "/");) {
        const char *where = parser->at - 1;
        value = times ? mcsa_product(parser, where, value, factor(parser))
                      : mcsa_each_entry(parser, where, OP_DIVIDE, value, factor(parser));
    }
    return value;
}

static bool take_minus(formula_parser *parser)
{
    return !mcsa_sign_at(parser->at, "->") && mcsa_parse_sign(parser, "-");
}

static bool take_plus(formula_parser *parser)
{
    mcsa_parse_peek(parser);
    return !(parser->scope.tolerances && mcsa_sign_at(parser->at, "+-")) &&
           mcsa_parse_sign(parser, "+");
}

static formula_value sum(formula_parser *parser)
{
    formula_value value = product(parser);
    for (bool plus; (plus = take_plus(parser)) || take_minus(parser);) {
        const char *where = parser->at - 1;
        formula_value term = scaled(parser, plus ? 1 : -1, product(parser));
        value = mcsa_each_entry(parser, where, OP_ADD, value, term);
    }
    return value;
}

typedef struct {
    const char *sign;
    formula_op op;
    bool reversed, negated;
} relation;

static const relation *take_relation(formula_parser *parser)
{
    static const relation relations[] = {
        {"<=", OP_AT_MOST, false, false}, {">=", OP_AT_MOST, true, false},
        {"<", OP_LESS, false, false},     {">", OP_LESS, true, false},
        {"==", OP_EQUAL, false, false},   {"!=", OP_EQUAL, false, true}};
    for (size_t i = 0; i < MCSA_COUNT(relations); i++)
        if (mcsa_parse_sign(parser, relations[i].sign))
            return &relations[i];
    return NULL;
}

static node_id compare(formula_graph *graph, relation how, node_id left, node_id right)
{
    node_id holds = how.reversed ? mcsa_node(graph, how.op, right, left)
                                 : mcsa_node(graph, how.op, left, right);
    return how.negated ? mcsa_node_from(graph, 1, -1, holds) : holds;
}

/* The tolerance is given in the comparison's favour. */
static node_id compare_within(formula_graph *graph, relation how, node_id left, node_id right,
                              node_id tolerance)
{
    node_id gap = mcsa_node_difference(graph, left, right);
    gap = how.op == OP_EQUAL ? mcsa_node(graph, OP_ABS, gap, ZERO)
                             : mcsa_node_scaled(graph, how.reversed ? -1 : 1, gap);
    if (how.negated)
        return mcsa_node(graph, OP_LESS, tolerance, gap);
    return mcsa_node(graph, how.op == OP_LESS ? OP_LESS : OP_AT_MOST, gap, tolerance);
}

static formula_value comparison(formula_parser *parser)
{
    formula_value sides[3] = {sum(parser)};
    const char *where = parser->at;
    const relation *how = take_relation(parser);
    if (!how)
        return sides[0];
    sides[1] = sum(parser);
    for (size_t i = 0; i < 2; i++)
        if (sides[i].label)
            sides[i] = parser->scope.label_beside(parser, where, sides[i].label, sides[1 - i]);
    bool within = parser->scope.tolerances && mcsa_parse_sign(parser, "+-");
    if (within)
        sides[2] = sum(parser);
    if (mcsa_one_of(mcsa_parse_peek(parser), "<>"))
        return mcsa_fail_value(parser, parser->at,
                               "comparisons do not chain; write a < b and b < c");
    formula_value holds = mcsa_common_shape(parser, where, MCSA_COUNT(sides), sides);
    for (size_t i = 0; i < mcsa_node_count(holds); i++) {
        node_id left = mcsa_node_at(sides[0], i), right = mcsa_node_at(sides[1], i);
        mcsa_set_node(
            &holds, i,
            within ? compare_within(parser->graph, *how, left, right, mcsa_node_at(sides[2], i))
                   : compare(parser->graph, *how, left, right));
    }
    return holds;
}

/* A column may be called "not". */
static formula_value negation(formula_parser *parser)
{
    size_t nots = 0;
    while (!parser->scope.is_variable(parser, "not") && mcsa_parse_keyword(parser, "not"))
        nots++;
    formula_value value = comparison(parser);
    while (nots-- > 0)
        value = mcsa_each_entry(parser, parser->at, OP_EQUAL, value, mcsa_scalar(ZERO));
    return value;
}

static formula_value truth(formula_parser *parser, formula_value value)
{
    formula_value result = mcsa_common_shape(parser, parser->at, 1, &value);
    for (size_t i = 0; i < mcsa_node_count(result); i++)
        mcsa_set_node(&result, i, mcsa_node_truth(parser->graph, mcsa_node_at(value, i)));
    return result;
}

/* Of two truth values, the lesser is "and" and the greater is "or". */
static formula_value connected(formula_parser *parser, const char *word, formula_op op,
                               formula_value (*operand)(formula_parser *))
{
    formula_value value = operand(parser);
    while (mcsa_parse_keyword(parser, word)) {
        const char *where = parser->at - strlen(word);
        formula_value left = truth(parser, value);
        value = mcsa_each_entry(parser, where, op, left, truth(parser, operand(parser)));
    }
    return value;
}

static formula_value conjunct(formula_parser *parser)
{
    return connected(parser, "and", OP_MIN, negation);
}

formula_value mcsa_parse_any_shape(formula_parser *parser)
{
    return connected(parser, "or", OP_MAX, conjunct);
}

node_id mcsa_parse_expression(formula_parser *parser)
{
    mcsa_parse_peek(parser);
    const char *where = parser->at;
    formula_value value = mcsa_parse_any_shape(parser);
    if (value.layout != MCSA_SCALAR)
        return mcsa_parse_fail(parser, where, "expected a number here, and not %s",
                               mcsa_describe_shape(parser->arena, value));
    return value.node;
}
