/* What follows `claim` or `refute`:
 *
 *     always CONDITION | CONDITION infinitely often | CONDITION eventually
 *     MEAN RELATION (VALUE | MEAN) STEPS | MEAN -> LIMIT | MEAN = (O | Theta)(FORMULA)
 *     Sum[FORMULA] (= LIMIT | < infinity)
 *     FORMULA -> LIMIT MODE | FORMULA -> normal(VALUE, VALUE) in distribution | FORMULA converges
 *
 * A statement about a vector or a matrix is read once for each entry.
 */
#include <stdlib.h>

#include "typed/language/scope.h"

enum { DIGITS_OF_A_ROUNDING = 4, VARYING = ON_K | ON_UNKNOWNS | ON_COLUMNS };

/* The entry that is being read. All the arrays of a statement must have one shape. */
static node_id entry_of(mcsa_block_reader *r, const char *where, formula_value value)
{
    if (value.layout == MCSA_TABLE_ROW)
        return mcsa_parse_fail(&r->parser, where,
                               "a statement cannot be about a row; use one entry, or its max");
    r->shape = mcsa_common_shape(&r->parser, where, 2, (formula_value[]){r->shape, value});
    return r->parser.status.code == MCSA_OK ? mcsa_node_at(value, r->entry) : ZERO;
}

static node_id take_entry(mcsa_block_reader *r)
{
    const char *where = mcsa_parse_here(&r->parser);
    return entry_of(r, where, mcsa_parse_any_shape(&r->parser));
}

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

static formula_value take_condition(formula_parser *parser)
{
    const char *where = mcsa_parse_here(parser);
    formula_value condition = mcsa_parse_any_shape(parser);
    for (size_t i = 0; i < mcsa_node_count(condition); i++)
        require_condition(parser, where, mcsa_node_at(condition, i));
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

/* The text of one entry of a list such as [[1, 2], [3, 4]]; the whole text if it is no such list.
 */
static const char *text_of_entry(mcsa_arena *arena, const char *text, formula_value value, size_t i)
{
    const char *found = text, *at = text;
    size_t count = 0;
    for (at += strspn(at, "[ "); *text == '[' && *at; at += strspn(at, "[], ")) {
        size_t length = strcspn(at, "[],");
        if (count++ == i)
            found = mcsa_format(arena, "%.*s", (int)length - (at[length - 1] == ' '), at);
        at += length;
    }
    return value.entries && count == mcsa_node_count(value) ? found : text;
}

static node_id take_value(mcsa_block_reader *r, node_id *tolerance)
{
    formula_parser *parser = &r->parser;
    const char *where = mcsa_parse_here(parser);
    formula_value whole = mcsa_parse_any_shape(parser);
    node_id value = entry_of(r, where, whole);
    const char *text =
        text_of_entry(parser->arena, mcsa_text_since(parser, where), whole, r->entry);
    *tolerance = mcsa_node_constant(parser->graph, rounding_of(parser->arena, text));
    if (!mcsa_parse_sign(parser, "+-"))
        return value;
    where = mcsa_parse_here(parser);
    formula_node given = parser->graph->nodes[ *tolerance = take_entry(r)];
    if (given.depends & ON_PATH || !(given.value >= 0 && isfinite(given.value)))
        mcsa_parse_fail(parser, where, "a tolerance is a number that is at least 0");
    return value;
}

static void require_fixed(formula_parser *parser, const char *where, node_id id, const char *what)
{
    formula_node node = parser->graph->nodes[id];
    if (node.depends & VARYING || !isfinite(node.value))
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
    statement->claimed = take_value(r, &statement->tolerance);
    if (may_vary && parser->graph->nodes[statement->claimed].depends & VARYING) {
        statement->subject =
            mcsa_node_difference(parser->graph, statement->subject, statement->claimed);
        statement->subject_text = mcsa_format(parser->arena, "%s - (%s)", statement->subject_text,
                                              mcsa_text_since(parser, where));
        statement->claimed = ZERO;
    }
    require_fixed(parser, where, statement->claimed, may_vary ? "a limit" : "the limit of a mean");
    require_fixed(parser, where, statement->tolerance, "the tolerance of a limit");
}

/* Not if it is the value of something so named, as P[k] is. */
char mcsa_take_operator(mcsa_block_reader *r, formula_value *operand)
{
    formula_parser *parser = &r->parser;
    const char *start = mcsa_parse_here(parser), *name = mcsa_parse_name(parser);
    bool known = name && (!strcmp(name, "E") || !strcmp(name, "Var") || !strcmp(name, "P") ||
                          !strcmp(name, "Sum") || !strcmp(name, "Cov"));
    formula_parser ahead = *parser;
    if (known && mcsa_find_name(r->names, name) && mcsa_parse_subscript(&ahead) &&
        ahead.status.code == MCSA_OK)
        known = false;
    if (!known || !mcsa_parse_sign(parser, "[")) {
        parser->at = start;
        return 0;
    }
    *operand = *name == 'P' ? take_condition(parser) : mcsa_parse_any_shape(parser);
    mcsa_parse_expected(parser, "]", "E[w^2]");
    return *name;
}

/* On the diagonal, Cov is Var. Off it, `partner` receives the other entry. */
static char take_operator(mcsa_block_reader *r, node_id *operand, node_id *partner)
{
    const char *where = mcsa_parse_here(&r->parser);
    formula_value value;
    char letter = mcsa_take_operator(r, &value);
    if (letter != 'C' || value.layout == MCSA_SCALAR) {
        *operand = letter ? entry_of(r, where, value) : ZERO;
        return (char)(letter == 'C' ? 'V' : letter);
    }
    if (value.layout != MCSA_VECTOR || !partner)
        mcsa_parse_fail(&r->parser, where, "Cov takes a vector, and can only start a statement");
    else
        entry_of(r, where, mcsa_new_array(&r->parser, where, MCSA_MATRIX, value.rows, value.rows));
    if (r->parser.status.code != MCSA_OK || !partner)
        return 'V';
    size_t i = r->entry / value.rows, j = r->entry % value.rows;
    *operand = value.entries[mcsa_min(i, j)];
    *partner = i == j ? ZERO : value.entries[mcsa_max(i, j)];
    return i == j ? 'V' : 'C';
}

static uint64_t take_step(formula_parser *parser, double least)
{
    const char *where = mcsa_parse_here(parser);
    double k = mcsa_rely_on(parser->graph, mcsa_parse_constant(parser, "a step"));
    if (k >= least && k <= MCSA_MOST_STEPS && k == floor(k))
        return (uint64_t)k;
    mcsa_parse_fail(parser, where, "a step is a whole number from %g to %d", least,
                    MCSA_MOST_STEPS);
    return 1;
}

void mcsa_read_steps(mcsa_block_reader *r, mcsa_statement *statement, int most)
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
    if (counter ? !counter->is_state || counter->value.layout != MCSA_SCALAR
                : !name || strcmp(name, "k") != 0)
        mcsa_parse_fail(parser, where, "expected 'k', or a state that counts up, as in at k = 11");
    statement->kind = counter ? MCSA_AT_COUNT : MCSA_AT_STEPS;
    statement->counter = counter ? counter->value.node : ZERO;
    if (!mcsa_parse_keyword(parser, "in"))
        mcsa_parse_expected(parser, "=", "at k = 11");
    statement->first_k = statement->last_k = take_step(parser, counter ? 0 : 1);
    if (several) {
        mcsa_parse_expected(parser, "..", "for k = 1 .. 50");
        statement->last_k = take_step(parser, counter ? 0 : 1);
    }
    if (statement->last_k - statement->first_k >= (uint64_t)most)
        mcsa_parse_fail(parser, where, "the steps go from low to high, and there may be at most %d",
                        most);
}

static void read_right_side(mcsa_block_reader *r, mcsa_statement *statement)
{
    formula_parser *parser = &r->parser;
    const char *where = mcsa_parse_here(parser);
    char letter = take_operator(r, &statement->claimed, NULL);
    statement->claims_variance = letter == 'V';
    statement->claims_mean = letter == 'E' || letter == 'P';
    if (letter == 'S')
        mcsa_parse_fail(parser, where, "Sum[...] can only start a statement");
    if (!letter)
        statement->claimed = take_value(r, &statement->tolerance);
    statement->claimed_text = mcsa_text_since(parser, where);
    if (letter && mcsa_parse_sign(parser, "+-")) {
        node_id given = mcsa_parse_constant(parser, "a tolerance");
        double sign = parser->graph->nodes[given].value < 0 ? -1 : 1;
        statement->tolerance = mcsa_node_scaled(parser->graph, sign, given);
    }
    if (!letter && is_random(r, statement->claimed))
        mcsa_parse_fail(parser, where, "the right side is random; put it inside E[...]");
    mcsa_read_steps(r, statement, MCSA_MOST_STATED_STEPS);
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
    statement->claimed = take_value(r, &statement->tolerance);
    mcsa_parse_expected(parser, ",", example);
    statement->spread = take_value(r, &statement->spread_tolerance);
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
    statement->subject = take_entry(r);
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

static mcsa_statement read_entry(mcsa_block_reader *r, mcsa_verdict recorded)
{
    formula_parser *parser = &r->parser;
    const char *start = mcsa_parse_here(parser);
    mcsa_statement statement = {r->line, .recorded = recorded, .claimed_text = ""};
    if (mcsa_parse_keyword(parser, "always")) {
        const char *condition = mcsa_parse_here(parser);
        statement.subject = entry_of(r, condition, take_condition(parser));
        statement.subject_text = mcsa_text_since(parser, condition);
    } else {
        char letter = take_operator(r, &statement.subject, &statement.partner);
        statement.subject_text = mcsa_text_since(parser, start);
        statement.variance = letter == 'V';
        statement.covariance = letter == 'C';
        if (letter == 'S')
            read_about_sum(r, &statement);
        else if (letter)
            read_about_mean(r, &statement);
        else
            read_about_paths(r, &statement);
    }
    mcsa_parse_end(parser);
    statement.text = mcsa_text_since(parser, start);
    return statement;
}

void mcsa_read_statement(mcsa_block_reader *r, mcsa_verdict recorded)
{
    formula_parser *parser = &r->parser;
    const char *start = mcsa_parse_here(parser);
    r->shape = mcsa_scalar(ZERO);
    r->entry = 0;
    mcsa_statement statement = read_entry(r, recorded);
    size_t count = mcsa_node_count(r->shape);
    if (count > MCSA_MOST_STATED_ENTRIES)
        mcsa_parse_fail(parser, start, "a statement may be about at most %d entries of a matrix",
                        MCSA_MOST_STATED_ENTRIES);
    if (r->instance->statement_count == MCSA_MOST_STATEMENTS)
        mcsa_parse_fail(parser, start, "a block may have at most %d statements",
                        MCSA_MOST_STATEMENTS);
    if (r->shape.layout != MCSA_SCALAR)
        statement.entries = MCSA_NEW(parser->arena, mcsa_statement, count);
    for (; statement.entries && r->entry < count && parser->status.code == MCSA_OK; r->entry++) {
        parser->at = start;
        statement.entries[r->entry] = read_entry(r, recorded);
    }
    if (parser->status.code != MCSA_OK)
        return;
    statement.shape = r->shape;
    if (statement.entries)
        mcsa_state_as_whole(parser, &statement);
    r->instance->statements[r->instance->statement_count++] = statement;
}
