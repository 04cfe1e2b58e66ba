/* The grammar, by recursive descent:
 *
 *     expression = conjunct {"or" conjunct}
 *     conjunct   = negation {"and" negation}
 *     negation   = {"not"} comparison
 *     comparison = sum [("<" | "<=" | ">" | ">=" | "==" | "!=") sum]
 *     sum        = product {("+" | "-") product}
 *     product    = factor {("*" | "/") factor}
 *     factor     = ("+" | "-") factor | atom [("^" | "**") factor]
 *     atom       = number | name | quoted name | "(" expression ")" | name "(" arguments ")"
 */
#include "formula/parse.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/nearest.h"
#include "io/number.h"

#define DIGITS "0123456789"
#define OPENING "([{"
#define CLOSING ")]}"
#define QUOTES "\"'`"

/* Typeset signs, as they come when a formula is pasted from a page. */
static const char *const typeset[][2] = {
    {"\u2212", "-"},  {"\u00d7", "*"}, {"\u00b7", "*"},  {"\u2264", "<="},
    {"\u2265", ">="}, {"\u00a0", " "}, {"\u2192", "->"}, {"\u00b1", "+-"},
};

node_id mcsa_parse_fail(formula_parser *parser, const char *where, const char *format, ...)
{
    char cause[sizeof parser->status.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    size_t position = 1;
    for (const char *byte = parser->text; byte < where; byte++)
        position += ((unsigned char)*byte & 0xc0) != 0x80;
    if (parser->status.code == MCSA_OK) {
        parser->status = mcsa_bad_input("%s", cause);
        parser->failed_at = position;
    }
    parser->at += strlen(parser->at);
    return ZERO;
}

static bool one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

/* The length of `sign` at this point of the text, in either spelling; or 0. */
static size_t sign_at(const char *at, const char *sign)
{
    for (size_t i = 0; i < MCSA_COUNT(typeset); i++)
        if (strncmp(at, typeset[i][0], strlen(typeset[i][0])) == 0)
            return strcmp(typeset[i][1], sign) == 0 ? strlen(typeset[i][0]) : 0;
    return strncmp(at, sign, strlen(sign)) == 0 ? strlen(sign) : 0;
}

static bool is_letter(const char *at)
{
    for (size_t i = 0; i < MCSA_COUNT(typeset); i++)
        if (sign_at(at, typeset[i][1]))
            return false;
    return ((*at | 0x20) >= 'a' && (*at | 0x20) <= 'z') || *at == '_' || (*at & 0x80);
}

char mcsa_parse_peek(formula_parser *parser)
{
    while (one_of(*parser->at, "\t\r\n") || sign_at(parser->at, " "))
        parser->at += mcsa_max(1, sign_at(parser->at, " "));
    return *parser->at;
}

bool mcsa_parse_sign(formula_parser *parser, const char *sign)
{
    size_t length = mcsa_parse_peek(parser) ? sign_at(parser->at, sign) : 0;
    parser->at += length;
    return length > 0;
}

/* Takes the text up to `end`. */
static const char *take_word(formula_parser *parser, const char *end)
{
    const char *word = mcsa_format(parser->arena, "%.*s", (int)(end - parser->at), parser->at);
    parser->at = end;
    return word;
}

/* Digits and points continue a name or a number, but for the two points of a range. */
static bool is_digit_or_point(const char *at)
{
    return one_of(*at, DIGITS) || (at[0] == '.' && at[1] != '.');
}

static const char *end_of_name(const char *at)
{
    while (is_letter(at) || is_digit_or_point(at))
        at++;
    return at;
}

const char *mcsa_parse_name(formula_parser *parser)
{
    mcsa_parse_peek(parser);
    return is_letter(parser->at) ? take_word(parser, end_of_name(parser->at)) : NULL;
}

bool mcsa_parse_keyword(formula_parser *parser, const char *word)
{
    mcsa_parse_peek(parser);
    return end_of_name(parser->at) == parser->at + strnlen(parser->at, strlen(word)) &&
           mcsa_parse_sign(parser, word);
}

/* Explains whatever follows a complete expression, when it should not. */
static node_id stray(formula_parser *parser)
{
    char c = mcsa_parse_peek(parser);
    const char *at = parser->at;
    if (c == ',')
        return mcsa_parse_fail(parser, at, "unexpected ','; decimals take a point, as in 0.5");
    if (c == '=')
        return mcsa_parse_fail(parser, at,
                               "unexpected '='; give the expression alone (w - 2 for the "
                               "equation w = 2), or compare with ==");
    if (sign_at(at, "+-"))
        return mcsa_parse_fail(parser, at,
                               "a tolerance belongs after a claimed value; to subtract, write '-'");
    if (c == '%')
        return mcsa_parse_fail(parser, at, "unexpected '%%'; write mod(k, 2) for a remainder");
    if (one_of(c, CLOSING))
        return mcsa_parse_fail(parser, at, "this '%c' has no bracket to close", c);
    if (is_letter(at) || one_of(c, DIGITS OPENING QUOTES))
        return mcsa_parse_fail(parser, at,
                               "an operator is missing; a product needs '*', as in 2*w%s",
                               parser->scope.spaced_names
                                   ? ", and a column with a space needs quotes, as in \"unit cost\""
                                   : "");
    return mcsa_parse_fail(parser, at, "unexpected '%c'%s", c < ' ' || c == 0x7f ? '?' : c,
                           c == '|' ? "; write abs(w) for |w|" : "");
}

void mcsa_parse_end(formula_parser *parser)
{
    if (mcsa_parse_peek(parser))
        stray(parser);
}

enum { MOST_ARGUMENTS = 3 };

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
    {"if", OP_WHEN, 0}, {"mod", OP_DIVIDE, 0},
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

static node_id call(formula_parser *parser, const char *where, const char *name, size_t count,
                    const node_id *arguments)
{
    static const char *const in_words[] = {"", "one argument", "two arguments", "three arguments"};
    formula_graph *graph = parser->graph;
    const function *known = function_called(name);
    if (!known)
        return not_a_function(parser, where, name);
    size_t wanted = known->op == OP_WHEN ? 3 : known->op < OP_ABS ? 2 : 1;
    if (count != wanted)
        return mcsa_parse_fail(parser, where, "%s takes %s, not %zu%s", name, in_words[wanted],
                               count, count > wanted ? " (decimals take a point, as in 0.5)" : "");
    if (known->op == OP_FUNCTION)
        return mcsa_node_function(graph, known->f, arguments[0]);
    if (known->op == OP_WHEN)
        return mcsa_node_if(graph, arguments[0], arguments[1], arguments[2]);
    if (known->op == OP_DIVIDE)
        return modulo(graph, arguments[0], arguments[1]);
    double sign = strcmp(name, "ceil") == 0 ? -1 : 1; /* ceil(a) = -floor(-a) */
    node_id a = mcsa_node_scaled(graph, sign, arguments[0]);
    return mcsa_node_scaled(graph, sign,
                            mcsa_node(graph, known->op, a, wanted == 2 ? arguments[1] : ZERO));
}

/* Reads a bracket and what it holds, keeping the first few items. Returns how many there were. */
static size_t bracketed(formula_parser *parser, bool list, node_id *items)
{
    const char *opening = parser->at++;
    size_t count = 0;
    do {
        node_id item = mcsa_parse_expression(parser);
        items[mcsa_min(count++, MOST_ARGUMENTS - 1)] = item;
    } while (list && mcsa_parse_sign(parser, ","));
    if (mcsa_parse_peek(parser) == CLOSING[*opening == '(' ? 0 : *opening == '[' ? 1 : 2])
        parser->at++;
    else if (!*parser->at || one_of(*parser->at, CLOSING))
        mcsa_parse_fail(parser, opening, "this '%c' is never closed", *opening);
    else
        stray(parser);
    return count;
}

static node_id number(formula_parser *parser)
{
    const char *start = parser->at, *end = start + 1;
    while (is_digit_or_point(end))
        end++;
    if (one_of(*end, "eE")) {
        const char *exponent = end + 1 + one_of(end[1], "+-");
        end = one_of(*exponent, DIGITS) ? exponent + strspn(exponent, DIGITS) : end;
    }
    const char *word = take_word(parser, end);
    double value;
    if (!mcsa_read_number(word, &value))
        return mcsa_parse_fail(parser, start, "'%.60s' is not a finite number", word);
    return mcsa_node_constant(parser->graph, value);
}

static node_id quoted(formula_parser *parser)
{
    const char *start = parser->at++, *end = strchr(parser->at, *start);
    if (!end)
        return mcsa_parse_fail(parser, start, "this quotation mark is never closed");
    const char *name = take_word(parser, end);
    parser->at++;
    return parser->scope.value(parser, start, name, true);
}

static node_id atom(formula_parser *parser)
{
    char c = mcsa_parse_peek(parser);
    const char *start = parser->at;
    node_id items[MOST_ARGUMENTS] = {ZERO};
    if (one_of(c, DIGITS "."))
        return number(parser);
    if (one_of(c, QUOTES))
        return quoted(parser);
    if (one_of(c, OPENING)) {
        bracketed(parser, false, items);
        return items[0];
    }
    if (!c || one_of(c, CLOSING))
        return mcsa_parse_fail(parser, start, "a number or a name is missing");
    const char *name = mcsa_parse_name(parser);
    if (!name)
        return stray(parser);
    bool subscript = parser->scope.subscripts && mcsa_parse_peek(parser) == '[' &&
                     (parser->scope.is_variable(parser, name) || !function_called(name));
    if (subscript || !one_of(mcsa_parse_peek(parser), OPENING))
        return parser->scope.value(parser, start, name, false);
    size_t count = bracketed(parser, true, items);
    return call(parser, start, name, count, items);
}

static node_id factor(formula_parser *parser)
{
    if (parser->depth > MCSA_FORMULA_MOST_NESTING)
        return mcsa_parse_fail(parser, parser->at, "a formula may be nested at most %d deep",
                               MCSA_FORMULA_MOST_NESTING);
    parser->depth++;
    double sign = mcsa_parse_sign(parser, "-") ? -1 : mcsa_parse_sign(parser, "+") ? 1 : 0;
    node_id value =
        sign != 0 ? mcsa_node_scaled(parser->graph, sign, factor(parser)) : atom(parser);
    if (mcsa_parse_sign(parser, "^") || mcsa_parse_sign(parser, "**"))
        value = mcsa_node(parser->graph, OP_POWER, value, factor(parser));
    parser->depth--;
    return value;
}

static node_id product(formula_parser *parser)
{
    node_id value = factor(parser);
    for (bool times; (times = mcsa_parse_sign(parser, "*")) || mcsa_parse_sign(parser, "/");)
        value = mcsa_node(parser->graph, times ? OP_MULTIPLY : OP_DIVIDE, value, factor(parser));
    return value;
}

static bool take_minus(formula_parser *parser)
{
    return !sign_at(parser->at, "->") && mcsa_parse_sign(parser, "-");
}

static bool take_plus(formula_parser *parser)
{
    mcsa_parse_peek(parser);
    return !(parser->scope.tolerances && sign_at(parser->at, "+-")) && mcsa_parse_sign(parser, "+");
}

static node_id sum(formula_parser *parser)
{
    node_id value = product(parser);
    for (bool plus; (plus = take_plus(parser)) || take_minus(parser);)
        value = mcsa_node(parser->graph, OP_ADD, value,
                          mcsa_node_scaled(parser->graph, plus ? 1 : -1, product(parser)));
    return value;
}

static node_id comparison(formula_parser *parser)
{
    node_id left = sum(parser);
    bool at_most = mcsa_parse_sign(parser, "<="), at_least = mcsa_parse_sign(parser, ">=");
    bool less = mcsa_parse_sign(parser, "<"), more = mcsa_parse_sign(parser, ">");
    bool equal = mcsa_parse_sign(parser, "=="), unequal = mcsa_parse_sign(parser, "!=");
    int signs = at_most + at_least + less + more + equal + unequal;
    if (signs == 0)
        return left;
    node_id right = sum(parser);
    if (parser->scope.tolerances && mcsa_parse_sign(parser, "+-")) {
        /* The tolerance is given in the comparison's favour. */
        formula_graph *graph = parser->graph;
        node_id gap = mcsa_node_difference(graph, left, right), tolerance = sum(parser);
        gap = equal || unequal ? mcsa_node(graph, OP_ABS, gap, ZERO)
                               : mcsa_node_scaled(graph, more || at_least ? -1 : 1, gap);
        if (unequal)
            return mcsa_node(graph, OP_LESS, tolerance, gap);
        return mcsa_node(graph, less || more ? OP_LESS : OP_AT_MOST, gap, tolerance);
    }
    if (signs > 1 || one_of(mcsa_parse_peek(parser), "<>"))
        return mcsa_parse_fail(parser, parser->at,
                               "comparisons do not chain; write a < b and b < c");
    formula_op op = less || more ? OP_LESS : at_most || at_least ? OP_AT_MOST : OP_EQUAL;
    node_id holds = more || at_least ? mcsa_node(parser->graph, op, right, left)
                                     : mcsa_node(parser->graph, op, left, right);
    return unequal ? mcsa_node_from(parser->graph, 1, -1, holds) : holds;
}

/* A column may be called "not". */
static node_id negation(formula_parser *parser)
{
    size_t nots = 0;
    while (!parser->scope.is_variable(parser, "not") && mcsa_parse_keyword(parser, "not"))
        nots++;
    node_id value = comparison(parser);
    while (nots-- > 0)
        value = mcsa_node(parser->graph, OP_EQUAL, value, ZERO);
    return value;
}

/* Of two truth values, the lesser is "and" and the greater is "or". */
static node_id connected(formula_parser *parser, const char *word, formula_op op,
                         node_id (*operand)(formula_parser *))
{
    node_id value = operand(parser);
    while (mcsa_parse_keyword(parser, word)) {
        node_id left = mcsa_node_truth(parser->graph, value);
        node_id right = mcsa_node_truth(parser->graph, operand(parser));
        value = mcsa_node(parser->graph, op, left, right);
    }
    return value;
}

static node_id conjunct(formula_parser *parser)
{
    return connected(parser, "and", OP_MIN, negation);
}

node_id mcsa_parse_expression(formula_parser *parser)
{
    return connected(parser, "or", OP_MAX, conjunct);
}
