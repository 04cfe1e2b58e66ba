/* The words, numbers and signs of a formula, and what is said when they are wrong. */
#include <float.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "formula/parse.h"
#include "io/number.h"

/* Typeset signs, as they come when a formula is pasted from a page. */
static const char *const typeset[][2] = {
    {"\u2212", "-"},  {"\u00d7", "*"}, {"\u00b7", "*"},  {"\u2264", "<="},
    {"\u2265", ">="}, {"\u00a0", " "}, {"\u2192", "->"}, {"\u00b1", "+-"},
};

size_t mcsa_parse_position(const formula_parser *parser, const char *where)
{
    size_t position = 1;
    for (const char *byte = parser->text; byte < where; byte++)
        position += ((unsigned char)*byte & 0xc0) != 0x80;
    return position;
}

node_id mcsa_parse_fail(formula_parser *parser, const char *where, const char *format, ...)
{
    char cause[sizeof parser->status.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (parser->status.code == MCSA_OK) {
        parser->status = mcsa_bad_input("%s", cause);
        parser->failed_at = mcsa_parse_position(parser, where);
    }
    parser->at += strlen(parser->at);
    return ZERO;
}

bool mcsa_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

size_t mcsa_sign_at(const char *at, const char *sign)
{
    for (size_t i = 0; i < MCSA_COUNT(typeset); i++)
        if (strncmp(at, typeset[i][0], strlen(typeset[i][0])) == 0)
            return strcmp(typeset[i][1], sign) == 0 ? strlen(typeset[i][0]) : 0;
    return strncmp(at, sign, strlen(sign)) == 0 ? strlen(sign) : 0;
}

static bool is_letter(const char *at)
{
    for (size_t i = 0; i < MCSA_COUNT(typeset); i++)
        if (mcsa_sign_at(at, typeset[i][1]))
            return false;
    return ((*at | 0x20) >= 'a' && (*at | 0x20) <= 'z') || *at == '_' || (*at & 0x80);
}

char mcsa_parse_peek(formula_parser *parser)
{
    while (mcsa_one_of(*parser->at, "\t\r\n") || mcsa_sign_at(parser->at, " "))
        parser->at += mcsa_max(1, mcsa_sign_at(parser->at, " "));
    return *parser->at;
}

bool mcsa_parse_sign(formula_parser *parser, const char *sign)
{
    size_t length = mcsa_parse_peek(parser) ? mcsa_sign_at(parser->at, sign) : 0;
    parser->at += length;
    return length > 0;
}

const char *mcsa_parse_up_to(formula_parser *parser, const char *end)
{
    const char *word = mcsa_format(parser->arena, "%.*s", (int)(end - parser->at), parser->at);
    parser->at = end;
    return word;
}

/* Digits and points continue a name or a number, but for the two points of a range. */
static bool is_digit_or_point(const char *at)
{
    return mcsa_one_of(*at, FORMULA_DIGITS) || (at[0] == '.' && at[1] != '.');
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
    return is_letter(parser->at) ? mcsa_parse_up_to(parser, end_of_name(parser->at)) : NULL;
}

bool mcsa_parse_keyword(formula_parser *parser, const char *word)
{
    mcsa_parse_peek(parser);
    return end_of_name(parser->at) == parser->at + strnlen(parser->at, strlen(word)) &&
           mcsa_parse_sign(parser, word);
}

node_id mcsa_parse_unexpected(formula_parser *parser)
{
    char c = mcsa_parse_peek(parser);
    const char *at = parser->at;
    if (c == ',')
        return mcsa_parse_fail(parser, at, "unexpected ','; decimals take a point, as in 0.5");
    if (c == '=')
        return mcsa_parse_fail(parser, at,
                               "unexpected '='; give the expression alone (w - 2 for the "
                               "equation w = 2), or compare with ==");
    if (mcsa_sign_at(at, "+-"))
        return mcsa_parse_fail(parser, at,
                               "a tolerance belongs after a claimed value; to subtract, write '-'");
    if (c == '%')
        return mcsa_parse_fail(parser, at, "unexpected '%%'; write mod(k, 2) for a remainder");
    if (mcsa_one_of(c, FORMULA_CLOSING))
        return mcsa_parse_fail(parser, at, "this '%c' has no bracket to close", c);
    if (is_letter(at) || mcsa_one_of(c, FORMULA_DIGITS FORMULA_OPENING FORMULA_QUOTES))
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
        mcsa_parse_unexpected(parser);
}

/* A double keeps 15 digits, and a constant of an exact graph stands for its shortest decimal. So a
 * longer number, or one too small for a double, is put together digit by digit. */
static node_id exact_number(formula_graph *graph, const char *word, double value)
{
    size_t length = strcspn(word, "eE"), zeros = strspn(word, "0."), point = strcspn(word, ".eE");
    if (zeros >= length || (length - zeros <= DBL_DIG && isnormal(value)))
        return mcsa_node_constant(graph, value);
    node_id whole = ZERO;
    for (const char *digit = word; digit < word + length; digit++)
        if (*digit != '.')
            whole = mcsa_node_from(graph, *digit - '0', 10, whole);
    double exponent = (word[length] ? strtod(word + length + 1, NULL) : 0) -
                      (double)(point < length ? length - point - 1 : 0);
    node_id scale = mcsa_node(graph, OP_POWER, mcsa_node_constant(graph, 10),
                              mcsa_node_constant(graph, exponent));
    return mcsa_node(graph, OP_MULTIPLY, whole, scale);
}

node_id mcsa_parse_number(formula_parser *parser)
{
    const char *start = parser->at, *end = start + 1;
    while (is_digit_or_point(end))
        end++;
    if (mcsa_one_of(*end, "eE")) {
        const char *exponent = end + 1 + mcsa_one_of(end[1], "+-");
        end = mcsa_one_of(*exponent, FORMULA_DIGITS) ? exponent + strspn(exponent, FORMULA_DIGITS)
                                                     : end;
    }
    const char *word = mcsa_parse_up_to(parser, end);
    double value;
    if (!mcsa_read_number(word, &value))
        return mcsa_parse_fail(parser, start, "'%.60s' is not a finite number", word);
    return parser->graph->exact ? exact_number(parser->graph, word, value)
                                : mcsa_node_constant(parser->graph, value);
}
