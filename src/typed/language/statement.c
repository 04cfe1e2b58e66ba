/* What follows `claim` or `refute`:
 *
 *     always CONDITION | CONDITION infinitely often | CONDITION eventually
 *     MEAN RELATION (VALUE | MEAN) STEPS | MEAN -> LIMIT | MEAN = (O | Theta)(FORMULA)
 *     Sum[FORMULA] (= LIMIT | < infinity)
 *     FORMULA -> LIMIT MODE | FORMULA -> normal(VALUE, VALUE) in distribution | FORMULA converges
 */
#include <stdlib.h>

#include "typed/language/scope.h"

enum { DIGITS_OF_A_ROUNDING = 4 };

static bool is_random(mcsa_block_reader *r, node_id value)
{
    MCSA_SCRATCH(scratch);
    mcsa_system *part;
    if (!(r->parser.graph->nodes[value].depends & ON_PATH))
        return false;
    bool extracted =
        mcsa_system_extract(&scratch, r->instance->system, 1, &value, &part).code == MCSA_OK;
    r->parser.arena->failed |= !extracted;
    return extracted && part->draw_count > 0;
}

/* Takes all of the words, which are separated by spaces, or none. */
static bool take_words(formula_parser *parser, const char *words)
{
    formula_parser ahead = *parser;
    while (*words) {
        int length = (int)strcspn(words, " ");
        if (!mcsa_parse_keyword(&ahead, mcsa_format(parser->arena, "%.*s", length, words)))
            return false;
        words += length + (words[length] == ' ');
    }
    parser->at = ahead.at;
    return true;
}

/* A block may give one of the language's words a meaning of its own. */
static bool take_unless_defined(mcsa_block_reader *r, const char *word)
{
    return !mcsa_find_name(r->names, word) && mcsa_parse_keyword(&r->parser, word);
}

static void require_condition(formula_parser *parser, const char *where, node_id condition)
{
    if (mcsa_parse_peek(parser) == '=')
        mcsa_parse_fail(parser, parser->at, "compare with ==");
    if (!parser->graph->nodes[condition].is_condition)
        mcsa_parse_fail(parser, where, "expected a comparison, such as w <= 1");
}

static node_id take_condition(formula_parser *parser)
{
    const char *where = mcsa_parse_here(parser);
    node_id condition = mcsa_parse_expression(parser);
    require_condition(parser, where, condition);
    return condition;
}

/* Half a unit in the last place of a lone decimal that is long enough to be a rounding; else 0. */
static double rounding_of(mcsa_arena *arena, const char *text)
{
    text += strncmp(text, "\u2212", strlen("\u2212")) == 0 ? strlen("\u2212") : strspn(text, "+- ");
    size_t length = strspn(text, "0123456789.");
    const char *point = memchr(text, '.', length);
    char *end = (char *)text + length;
    long exponent = *end == 'e' || *end == 'E' ? strtol(end + 1, &end, 10) : 0;
    size_t digits = 0;
    for (const char *c = text + strspn(text, "0."); c < text + length; c++)
        digits += *c != '.';
    if (!point || *end || digits < DIGITS_OF_A_ROUNDING)
        return 0;
    return strtod(mcsa_format(arena, "5e%ld", exponent - (text + length - point)), NULL);
}

static node_id take_value(formula_parser *parser, node_id *tolerance)
{
    const char *where = mcsa_parse_here(parser);
    node_id value = mcsa_parse_expression(parser);
    double rounding = rounding_of(parser->arena, mcsa_text_since(parser, where));
    *tolerance = mcsa_node_constant(parser->graph, rounding);
    if (!mcsa_parse_sign(parser, "+-"))
        return value;
    where = mcsa_parse_here(parser);
    formula_node given = parser->graph->nodes[ *tolerance = mcsa_parse_expression(parser)];
    if (given.depends & ON_PATH || !(given.value >= 0 && isfinite(given.value)))
        mcsa_parse_fail(parser, where, "a tolerance is a number that is at least 0");
    return value;
}

static void require_fixed(formula_parser *parser, const char *where, node_id id, const char *what)
{
    formula_node node = parser->graph->nodes[id];
    if (node.depends & (ON_K | ON_PATH) || !isfinite(node.value))
        mcsa_parse_fail(parser, where, "%s must be a finite constant", what);
}

static bool take_infinity(mcsa_block_reader *r, mcsa_statement *statement)
{
    const char *start = r->parser.at;
    int sign = mcsa_parse_sign(&r->parser, "-") ? -1 : 1;
    mcsa_parse_sign(&r->parser, "+");
    if (take_unless_defined(r, "infinity") || take_unless_defined(r, "inf") ||
        take_unless_defined(r, "\u221e"))
        statement->infinity = sign;
    else
        r->parser.at = start;
    return statement->infinity != 0;
}

/* A limit that may vary is moved to the left side. */
static void read_limit(mcsa_block_reader *r, mcsa_statement *statement, bool may_vary)
{
    formula_parser *parser = &r->parser;
    const char *where = mcsa_parse_here(parser);
    if (take_infinity(r, statement))
        return;
    statement->claimed = take_value(parser, &statement->tolerance);
    if (may_vary && parser->graph->nodes[statement->claimed].depends & (ON_K | ON_PATH)) {
        statement->subject =
            mcsa_node_difference(parser->graph, statement->subject, statement->claimed);
        statement->subject_text = mcsa_format(parser->arena, "%s - (%s)", statement->subject_text,
                                              mcsa_text_since(parser, where));
        statement->claimed = ZERO;
    }
    require_fixed(parser, where, statement->claimed, may_vary ? "a limit" : "the limit of a mean");
    require_fixed(parser, where, statement->tolerance, "the tolerance of a limit");
}

/* Takes E[f], Var[f], P[condition] or Sum[f], unless it is the value of something so named, as P[k]
 * is. Gives its first letter, or 0. */
static char take_operator(mcsa_block_reader *r, node_id *operand)
{
    formula_parser *parser = &r->parser;
    const char *start = mcsa_parse_here(parser), *name = mcsa_parse_name(parser);
    bool known = name && (!strcmp(name, "E") || !strcmp(name, "Var") || !strcmp(name, "P") ||
                          !strcmp(name, "Sum"));
    formula_parser ahead = *parser;
    if (known && mcsa_find_name(r->names, name) && mcsa_parse_subscript(&ahead) &&
        ahead.status.code == MCSA_OK)
        known = false;
    if (!known || !mcsa_parse_sign(parser, "[")) {
        parser->at = start;
        return 0;
    }
    *operand = *name == 'P' ? take_condition(parser) : mcsa_parse_expression(parser);
    mcsa_parse_expected(parser, "]", "E[w^2]");
    return *name;
}

static uint64_t take_step(formula_parser *parser, double least)
{
    const char *where = mcsa_parse_here(parser);
    double k = mcsa_parse_constant(parser, "a step");
    if (k >= least && k <= MCSA_MOST_STEPS && k == floor(k))
        return (uint64_t)k;
    mcsa_parse_fail(parser, where, "a step is a whole number from %g to %d", least,
                    MCSA_MOST_STEPS);
    return 1;
}

void mcsa_read_steps(mcsa_block_reader *r, mcsa_statement *statement)
{
    formula_parser *parser = &r->parser;
    const char *where = mcsa_parse_here(parser);
    statement->kind = MCSA_FOR_ALL_K;
    if (take_words(parser, "for all k"))
        return;
    bool several = mcsa_parse_keyword(parser, "for");
    if (!several && !mcsa_parse_keyword(parser, "at"))
        mcsa_parse_fail(parser, where,
                        "say at which steps, as in 'at k = 11', 'for k = 1 .. 50' or 'for all k'");
    where = mcsa_parse_here(parser);
    const char *name = mcsa_parse_name(parser);
    const mcsa_definition *counter = name ? mcsa_find_name(r->names, name) : NULL;
    if (counter ? !counter->is_state : !name || strcmp(name, "k") != 0)
        mcsa_parse_fail(parser, where, "expected 'k', or a state that counts up, as in at k = 11");
    statement->kind = counter ? MCSA_AT_COUNT : MCSA_AT_STEPS;
    statement->counter = counter ? counter->value : ZERO;
    if (!mcsa_parse_keyword(parser, "in"))
        mcsa_parse_expected(parser, "=", "at k = 11");
    statement->first_k = statement->last_k = take_step(parser, counter ? 0 : 1);
    if (several) {
        mcsa_parse_expected(parser, "..", "for k = 1 .. 50");
        statement->last_k = take_step(parser, counter ? 0 : 1);
    }
    if (statement->last_k - statement->first_k >= MCSA_MOST_STATED_STEPS)
        mcsa_parse_fail(parser, where, "the steps go from low to high, and there may be at most %d",
                        MCSA_MOST_STATED_STEPS);
}

static void read_right_side(mcsa_block_reader *r, mcsa_statement *statement)
{
    formula_parser *parser = &r->parser;
    const char *where = mcsa_parse_here(parser);
    char letter = take_operator(r, &statement->claimed);
    statement->claims_variance = letter == 'V';
    statement->claims_mean = letter == 'E' || letter == 'P';
    if (letter == 'S')
        mcsa_parse_fail(parser, where, "Sum[...] can only start a statement");
    if (!letter)
        statement->claimed = take_value(parser, &statement->tolerance);
    statement->claimed_text = mcsa_text_since(parser, where);
    if (letter && mcsa_parse_sign(parser, "+-"))
        statement->tolerance =
            mcsa_node_constant(parser->graph, fabs(mcsa_parse_constant(parser, "a tolerance")));
    if (!letter && is_random(r, statement->claimed))
        mcsa_parse_fail(parser, where, "the right side is random; put it inside E[...]");
    mcsa_read_steps(r, statement);
}

static bool take_order(formula_parser *parser, mcsa_statement *statement)
{
    formula_parser ahead = *parser;
    bool big_o = mcsa_parse_keyword(&ahead, "O");
    if (!(big_o || mcsa_parse_keyword(&ahead, "Theta") || mcsa_parse_keyword(&ahead, "\u0398")) ||
        !mcsa_parse_sign(&ahead, "("))
        return false;
    const char *where = parser->at = ahead.at;
    statement->kind = big_o ? MCSA_BIG_O : MCSA_THETA;
    statement->claimed = mcsa_parse_expression(parser);
    statement->claimed_text = mcsa_text_since(parser, where);
    if (parser->graph->nodes[statement->claimed].depends & ON_PATH)
        mcsa_parse_fail(parser, where, "an order is a formula in k alone");
    mcsa_parse_expected(parser, ")", "O(1/k)");
    return true;
}

static void read_about_mean(mcsa_block_reader *r, mcsa_statement *statement)
{
    static const struct {
        const char *sign;
        mcsa_relation relation;
        bool strict;
    } relations[] = {{"<=", MCSA_AT_MOST, false}, {">=", MCSA_AT_LEAST, false},
                     {"<", MCSA_AT_MOST, true},   {">", MCSA_AT_LEAST, true},
                     {"==", MCSA_EQUAL, false},   {"=", MCSA_EQUAL, false}};
    formula_parser *parser = &r->parser;
    if (mcsa_parse_sign(parser, "->")) {
        statement->kind = MCSA_MEAN_LIMIT;
        read_limit(r, statement, false);
        return;
    }
    for (size_t i = 0; i < MCSA_COUNT(relations); i++) {
        if (!mcsa_parse_sign(parser, relations[i].sign))
            continue;
        statement->relation = relations[i].relation;
        statement->strict = relations[i].strict;
        if (statement->relation == MCSA_AT_LEAST || !take_order(parser, statement))
            read_right_side(r, statement);
        return;
    }
    mcsa_parse_fail(parser, parser->at, "expected =, <, <=, >, >= or ->");
}

static bool take_almost_surely(formula_parser *parser)
{
    return take_words(parser, "almost surely") || take_words(parser, "a.s.") ||
           take_words(parser, "with probability 1");
}

static void read_about_sum(mcsa_block_reader *r, mcsa_statement *statement)
{
    formula_parser *parser = &r->parser;
    mcsa_statement bound = {0};
    statement->summed = true;
    if (mcsa_parse_sign(parser, "==") || mcsa_parse_sign(parser, "=")) {
        statement->kind = MCSA_ALMOST_SURELY;
        read_limit(r, statement, false);
    } else if (mcsa_parse_sign(parser, "<") && take_infinity(r, &bound) && bound.infinity > 0) {
        statement->kind = MCSA_CONVERGES;
    } else {
        mcsa_parse_fail(parser, parser->at, "expected '= VALUE', '= infinity' or '< infinity'");
    }
    take_almost_surely(parser);
}

static void read_normal_limit(mcsa_block_reader *r, mcsa_statement *statement)
{
    static const char *const example = "-> normal(0, 1) in distribution";
    formula_parser *parser = &r->parser;
    const char *where = mcsa_parse_here(parser);
    statement->kind = MCSA_IN_DISTRIBUTION;
    mcsa_parse_expected(parser, "(", example);
    statement->claimed = take_value(parser, &statement->tolerance);
    mcsa_parse_expected(parser, ",", example);
    statement->spread = take_value(parser, &statement->spread_tolerance);
    mcsa_parse_expected(parser, ")", example);
    node_id *nodes[] = MCSA_NODES_OF(statement);
    for (size_t i = 1; i < MCSA_STATEMENT_NODES; i++)
        require_fixed(parser, where, *nodes[i], "each argument of the limiting law");
    if (parser->graph->nodes[statement->spread].value < 0)
        mcsa_parse_fail(parser, where, "the standard deviation must be at least 0");
    if (!take_words(parser, "in distribution") && !take_words(parser, "in law"))
        mcsa_parse_fail(parser, parser->at, "expected 'in distribution'");
}

static void read_convergence(mcsa_block_reader *r, mcsa_statement *statement)
{
    formula_parser *parser = &r->parser;
    read_limit(r, statement, true);
    const char *where = mcsa_parse_here(parser);
    statement->kind = MCSA_ALMOST_SURELY;
    if (take_words(parser, "in mean square"))
        statement->kind = MCSA_IN_MEAN_SQUARE;
    else if (take_words(parser, "in probability"))
        statement->kind = MCSA_IN_PROBABILITY;
    else if (!take_almost_surely(parser) && (*where || is_random(r, statement->subject)))
        mcsa_parse_fail(parser, where,
                        "say how it converges: almost surely, in mean square or in probability");
    if (statement->infinity && statement->kind == MCSA_IN_MEAN_SQUARE)
        mcsa_parse_fail(parser, where, "a limit in mean square must be finite");
}

static void read_about_paths(mcsa_block_reader *r, mcsa_statement *statement)
{
    formula_parser *parser = &r->parser;
    const char *start = mcsa_parse_here(parser);
    statement->subject = mcsa_parse_expression(parser);
    statement->subject_text = mcsa_text_since(parser, start);
    bool often = take_words(parser, "infinitely often");
    if (often || take_words(parser, "eventually")) {
        statement->kind = often ? MCSA_INFINITELY_OFTEN : MCSA_EVENTUALLY;
        require_condition(parser, start, statement->subject);
        take_almost_surely(parser);
    } else if (take_words(parser, "converges")) {
        statement->kind = MCSA_CONVERGES;
        if (!take_almost_surely(parser) && is_random(r, statement->subject))
            mcsa_parse_fail(parser, parser->at, "expected 'almost surely'");
    } else if (!mcsa_parse_sign(parser, "->")) {
        mcsa_parse_fail(parser, parser->at,
                        "expected '->'; a comparison needs 'always' before it, 'eventually' or "
                        "'infinitely often' after it, or E[...] on its left");
    } else if (take_unless_defined(r, "normal")) {
        read_normal_limit(r, statement);
    } else {
        read_convergence(r, statement);
    }
}

void mcsa_read_statement(mcsa_block_reader *r, mcsa_verdict recorded)
{
    formula_parser *parser = &r->parser;
    const char *start = mcsa_parse_here(parser);
    mcsa_statement statement = {r->line, .recorded = recorded, .claimed_text = ""};
    if (mcsa_parse_keyword(parser, "always")) {
        const char *condition = mcsa_parse_here(parser);
        statement.subject = take_condition(parser);
        statement.subject_text = mcsa_text_since(parser, condition);
    } else {
        char letter = take_operator(r, &statement.subject);
        statement.subject_text = mcsa_text_since(parser, start);
        statement.variance = letter == 'V';
        if (letter == 'S')
            read_about_sum(r, &statement);
        else if (letter)
            read_about_mean(r, &statement);
        else
            read_about_paths(r, &statement);
    }
    mcsa_parse_end(parser);
    statement.text = mcsa_text_since(parser, start);
    if (r->instance->statement_count == MCSA_MOST_STATEMENTS)
        mcsa_parse_fail(parser, start, "a block may have at most %d statements",
                        MCSA_MOST_STATEMENTS);
    else
        r->instance->statements[r->instance->statement_count++] = statement;
}

mcsa_status mcsa_isolate(mcsa_arena *arena, const mcsa_system *from, mcsa_statement *statement,
                         mcsa_system **part)
{
    node_id *places[] = MCSA_NODES_OF(statement), nodes[MCSA_STATEMENT_NODES];
    for (size_t i = 0; i < MCSA_STATEMENT_NODES; i++)
        nodes[i] = *places[i];
    MCSA_TRY(mcsa_system_extract(arena, from, MCSA_STATEMENT_NODES, nodes, part));
    for (size_t i = 0; i < MCSA_STATEMENT_NODES; i++)
        *places[i] = nodes[i];
    if (statement->summed) {
        size_t sum = mcsa_add_state(*part, ZERO);
        mcsa_state *state = &(*part)->states[sum];
        state->name = statement->subject_text;
        state->next = mcsa_node((*part)->graph, OP_ADD, state->next, statement->subject);
        statement->subject = mcsa_state_node(*part, sum);
    }
    return mcsa_ok();
}
