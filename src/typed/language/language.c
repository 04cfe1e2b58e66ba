/* The lines are read four times: for the parameters, for the names, for what the names stand for,
 * and for the statements. So only quantities and draws have to come in order. */
#include "typed/language/language.h"

#include "io/text.h"
#include "typed/language/scope.h"

typedef struct {
    formula_parser parser;
    mcsa_instance *instance;
    mcsa_names *names;
    const double *values;
    size_t line;
} reader;

typedef enum { BLANK, PARAMETER, DEFINITION, CLAIM, REFUTE } line_kind;

static const char *here(formula_parser *parser)
{
    mcsa_parse_peek(parser);
    return parser->at;
}

static line_kind take_kind(formula_parser *parser)
{
    if (mcsa_parse_keyword(parser, "for"))
        return PARAMETER;
    if (mcsa_parse_keyword(parser, "claim"))
        return CLAIM;
    if (mcsa_parse_keyword(parser, "refute"))
        return REFUTE;
    return mcsa_parse_peek(parser) ? DEFINITION : BLANK;
}

/* Takes a name, and adds it unless it is known as a state. NULL on failure. */
static mcsa_definition *take_new_name(reader *r)
{
    static const char *const reserved[] = {"k", "and", "or", "not", "in"};
    formula_parser *parser = &r->parser;
    const char *where = here(parser), *name = mcsa_parse_name(parser);
    if (!name) {
        mcsa_parse_fail(parser, where, "expected a name, 'for', 'claim' or 'refute'");
        return NULL;
    }
    mcsa_definition *known = mcsa_find_name(r->names, name);
    for (size_t i = 0; i < MCSA_COUNT(reserved); i++)
        if (strcmp(name, reserved[i]) == 0)
            mcsa_parse_fail(parser, where, "'%s' has a meaning already; choose another name", name);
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

static void check_parameters(reader *r, const char *where)
{
    size_t ranges = 0, combinations = 1;
    for (size_t i = 0; i < r->instance->parameter_count; i++) {
        const mcsa_parameter *parameter = &r->instance->parameters[i];
        ranges += parameter->is_range;
        combinations *= parameter->is_range ? 1 : parameter->count;
    }
    if (ranges > MCSA_MOST_RANGES || combinations > MCSA_MOST_COMBINATIONS)
        mcsa_parse_fail(&r->parser, where,
                        "a block may have at most %d ranges, and %d combinations "
                        "of listed values",
                        MCSA_MOST_RANGES, MCSA_MOST_COMBINATIONS);
}

/* Values are read with no names in scope, so that they cannot depend on each other. */
static void read_parameter(reader *r)
{
    formula_parser *parser = &r->parser;
    const char *where = here(parser);
    mcsa_definition *known = take_new_name(r);
    double *values = MCSA_NEW(parser->arena, double, MCSA_MOST_COMBINATIONS + 1);
    size_t place = r->instance->parameter_count, name_count = r->names->count;
    if (place == MCSA_MOST_PARAMETERS)
        mcsa_parse_fail(parser, where, "a block may have at most %d parameters",
                        MCSA_MOST_PARAMETERS);
    if (!known || !values || place == MCSA_MOST_PARAMETERS)
        return;
    mcsa_parameter parameter = {known->name, .values = values};
    mcsa_parse_expected(parser, "in", "for a in 0.1, 0.3");
    r->names->count = 0;
    do {
        values[parameter.count++] = mcsa_parse_constant(parser, "a parameter's value");
        parameter.is_range |= parameter.count == 1 && mcsa_parse_sign(parser, "..");
    } while (parameter.is_range
                 ? parameter.count == 1
                 : parameter.count <= MCSA_MOST_COMBINATIONS && mcsa_parse_sign(parser, ","));
    r->names->count = name_count;
    if (parameter.is_range && !(values[0] <= values[1] && isfinite(values[1] - values[0])))
        mcsa_parse_fail(parser, where, "a range goes from low to high, as in 0.1 .. 3");
    r->instance->parameters[r->instance->parameter_count++] = parameter;
    check_parameters(r, where);
    mcsa_parse_end(parser);
    known->has_value = true;
    known->value = mcsa_node_constant(parser->graph, r->values ? r->values[place] : values[0]);
}

static void declare(reader *r)
{
    formula_parser *parser = &r->parser;
    const char *where = here(parser);
    mcsa_system *system = r->instance->system;
    mcsa_definition *known = take_new_name(r);
    mcsa_subscript subscript = mcsa_parse_subscript(parser);
    if (!known)
        return;
    if (mcsa_parse_peek(parser) != '=' && mcsa_parse_peek(parser) != '~')
        mcsa_parse_fail(parser, parser->at,
                        "expected '=' or '~' after '%.60s'; a statement "
                        "starts with 'claim' or 'refute'",
                        known->name);
    if (subscript == MCSA_AT_K && known->is_state)
        mcsa_parse_fail(parser, where, "an update gives %.60s[k+1]", known->name);
    if (known->is_state || subscript == MCSA_NO_INDEX || subscript == MCSA_AT_K)
        return;
    if (system->state_count == MCSA_MOST_TYPED)
        mcsa_parse_fail(parser, where, "a block may have at most %d states", MCSA_MOST_TYPED);
    known->is_state = known->has_value = true;
    known->state = mcsa_add_state(system, ZERO);
    known->value = mcsa_state_node(system, known->state);
    system->states[known->state].name = known->name;
}

static void define(reader *r)
{
    formula_parser *parser = &r->parser;
    const char *where = here(parser), *name = mcsa_parse_name(parser);
    mcsa_definition *known = mcsa_find_name(r->names, name);
    bool starting = mcsa_parse_subscript(parser) == MCSA_AT_1;
    if (!known)
        return;
    bool *given = !known->is_state ? &known->has_value
                  : starting       ? &known->has_start
                                   : &known->has_update;
    if (*given)
        mcsa_parse_fail(parser, where, "%.60s[%s] is given twice", name, starting ? "1" : "k+1");
    r->names->starting = starting;
    where = here(parser);
    bool drawn = mcsa_parse_sign(parser, "~");
    if (!drawn && mcsa_parse_sign(parser, "=") && mcsa_law_is_next(*parser))
        mcsa_parse_fail(parser, where, "a draw takes '~', as in x ~ normal(0, 1)");
    node_id value = drawn ? mcsa_parse_law(parser) : mcsa_parse_value(parser);
    r->names->starting = false;
    mcsa_parse_end(parser);
    mcsa_state *state = &r->instance->system->states[known->state];
    *(!known->is_state ? &known->value : starting ? &state->start : &state->next) = value;
    *given = true;
}

static bool is_random(reader *r, node_id value)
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

static const char *text_since(formula_parser *parser, const char *start)
{
    size_t length = (size_t)(parser->at - start);
    while (length > 0 && strchr(" \t", start[length - 1]))
        length--;
    return mcsa_plain(parser->arena, start, length);
}

static node_id take_condition(formula_parser *parser)
{
    const char *where = here(parser);
    node_id condition = mcsa_parse_expression(parser);
    if (mcsa_parse_peek(parser) == '=')
        mcsa_parse_fail(parser, parser->at, "compare with ==");
    if (!parser->graph->nodes[condition].is_condition)
        mcsa_parse_fail(parser, where, "expected a comparison, such as w <= 1");
    return condition;
}

static uint64_t take_step(formula_parser *parser)
{
    const char *where = here(parser);
    double k = mcsa_parse_constant(parser, "a step");
    if (k >= 1 && k <= MCSA_MOST_STEPS && k == floor(k))
        return (uint64_t)k;
    mcsa_parse_fail(parser, where, "a step is a whole number from 1 to %d", MCSA_MOST_STEPS);
    return 1;
}

static void read_steps(reader *r, mcsa_statement *statement)
{
    formula_parser *parser = &r->parser;
    const char *where = here(parser);
    statement->kind = MCSA_AT_STEPS;
    statement->claimed = mcsa_parse_expression(parser);
    if (is_random(r, statement->claimed))
        mcsa_parse_fail(parser, where, "the right side is random; move it inside the brackets");
    where = here(parser);
    bool several = mcsa_parse_keyword(parser, "for");
    if (!several && !mcsa_parse_keyword(parser, "at"))
        mcsa_parse_fail(parser, where,
                        "say at which steps, as in 'at k = 11' or 'for k = 1 .. 50'");
    mcsa_parse_expected(parser, "k", "at k = 11");
    if (!mcsa_parse_keyword(parser, "in"))
        mcsa_parse_expected(parser, "=", "at k = 11");
    statement->first_k = statement->last_k = take_step(parser);
    if (several) {
        mcsa_parse_expected(parser, "..", "for k = 1 .. 50");
        statement->last_k = take_step(parser);
    }
    if (statement->last_k - statement->first_k >= MCSA_MOST_STATED_STEPS)
        mcsa_parse_fail(parser, where, "the steps go from low to high, and there may be at most %d",
                        MCSA_MOST_STATED_STEPS);
}

static void read_order(formula_parser *parser, mcsa_statement *statement)
{
    mcsa_parse_expected(parser, "(", "O(1/k)");
    const char *where = here(parser);
    statement->claimed = mcsa_parse_expression(parser);
    if (parser->graph->nodes[statement->claimed].depends & ON_PATH)
        mcsa_parse_fail(parser, where, "an order is a formula in k alone");
    mcsa_parse_expected(parser, ")", "O(1/k)");
}

/* Takes E[f], Var[f] or P[condition], unless it is the value of something so named, as P[k] is. */
static bool take_mean(reader *r, mcsa_statement *statement)
{
    formula_parser *parser = &r->parser;
    const char *start = here(parser), *name = mcsa_parse_name(parser);
    bool is_mean = name && (!strcmp(name, "E") || !strcmp(name, "Var") || !strcmp(name, "P"));
    formula_parser ahead = *parser;
    if (is_mean && mcsa_find_name(r->names, name) && mcsa_parse_subscript(&ahead) &&
        ahead.status.code == MCSA_OK)
        is_mean = false;
    if (!is_mean || !mcsa_parse_sign(parser, "[")) {
        parser->at = start;
        return false;
    }
    statement->variance = *name == 'V';
    statement->subject = *name == 'P' ? take_condition(parser) : mcsa_parse_expression(parser);
    mcsa_parse_expected(parser, "]", "E[w^2]");
    statement->subject_text = text_since(parser, start);
    return true;
}

static void read_about_mean(reader *r, mcsa_statement *statement)
{
    formula_parser *parser = &r->parser;
    if (mcsa_parse_sign(parser, "->")) {
        statement->kind = MCSA_MEAN_LIMIT;
        statement->claimed =
            mcsa_node_constant(parser->graph, mcsa_parse_constant(parser, "the limit of a mean"));
        return;
    }
    if (mcsa_parse_sign(parser, "<="))
        statement->relation = MCSA_AT_MOST;
    else if (mcsa_parse_sign(parser, ">="))
        statement->relation = MCSA_AT_LEAST;
    else if (!mcsa_parse_sign(parser, "==") && !mcsa_parse_sign(parser, "="))
        mcsa_parse_fail(parser, parser->at, "expected =, <=, >= or ->");
    formula_parser ahead = *parser;
    bool big_o = mcsa_parse_keyword(&ahead, "O");
    bool order =
        big_o || mcsa_parse_keyword(&ahead, "Theta") || mcsa_parse_keyword(&ahead, "\u0398");
    if (order && mcsa_parse_peek(&ahead) == '(' && statement->relation != MCSA_AT_LEAST) {
        parser->at = ahead.at;
        statement->kind = big_o ? MCSA_BIG_O : MCSA_THETA;
        read_order(parser, statement);
    } else {
        read_steps(r, statement);
    }
}

static bool take_words(formula_parser *parser, const char *const *words)
{
    formula_parser ahead = *parser;
    for (; *words; words++)
        if (!mcsa_parse_keyword(&ahead, *words))
            return false;
    parser->at = ahead.at;
    return true;
}

/* A limit that is not a constant is moved to the left side. */
static void read_convergence(reader *r, mcsa_statement *statement)
{
    static const struct {
        mcsa_statement_kind kind;
        const char *words[4];
    } modes[] = {
        {MCSA_ALMOST_SURELY, {"almost", "surely"}},
        {MCSA_ALMOST_SURELY, {"a.s."}},
        {MCSA_ALMOST_SURELY, {"with", "probability", "1"}},
        {MCSA_IN_MEAN_SQUARE, {"in", "mean", "square"}},
        {MCSA_IN_PROBABILITY, {"in", "probability"}},
    };
    formula_parser *parser = &r->parser;
    const char *start = here(parser);
    statement->subject = mcsa_parse_expression(parser);
    statement->subject_text = text_since(parser, start);
    if (!mcsa_parse_sign(parser, "->"))
        mcsa_parse_fail(parser, parser->at,
                        "expected '->'; a comparison needs 'always' before it, "
                        "or E[...] on its left");
    const char *where = here(parser);
    statement->claimed = mcsa_parse_expression(parser);
    formula_node limit = parser->graph->nodes[statement->claimed];
    if (!isfinite(limit.value))
        mcsa_parse_fail(parser, where, "a limit must be finite");
    if (limit.depends) {
        statement->subject =
            mcsa_node_difference(parser->graph, statement->subject, statement->claimed);
        statement->subject_text = mcsa_format(parser->arena, "%s - (%s)", statement->subject_text,
                                              text_since(parser, where));
        statement->claimed = ZERO;
    }
    statement->kind = MCSA_ALMOST_SURELY;
    for (size_t i = 0; i < MCSA_COUNT(modes); i++)
        if (take_words(parser, modes[i].words)) {
            statement->kind = modes[i].kind;
            return;
        }
    if (mcsa_parse_peek(parser) || is_random(r, statement->subject))
        mcsa_parse_fail(parser, parser->at,
                        "say how it converges: almost surely, in mean square or in probability");
}

static void read_statement(reader *r, line_kind kind)
{
    formula_parser *parser = &r->parser;
    const char *start = here(parser);
    mcsa_statement statement = {r->line, .recorded = kind == CLAIM ? MCSA_HOLDS : MCSA_REFUTED};
    if (mcsa_parse_keyword(parser, "always")) {
        const char *condition = here(parser);
        statement.subject = take_condition(parser);
        statement.subject_text = text_since(parser, condition);
    } else if (take_mean(r, &statement)) {
        read_about_mean(r, &statement);
    } else {
        read_convergence(r, &statement);
    }
    mcsa_parse_end(parser);
    statement.text = text_since(parser, start);
    if (r->instance->statement_count == MCSA_MOST_STATEMENTS)
        mcsa_parse_fail(parser, start, "a block may have at most %d statements",
                        MCSA_MOST_STATEMENTS);
    else
        r->instance->statements[r->instance->statement_count++] = statement;
}

typedef enum { PARAMETERS, NAMES, DEFINITIONS, STATEMENTS } reading;

static mcsa_status read_lines(reader *r, const mcsa_listing *listing, reading wanted)
{
    formula_parser *parser = &r->parser;
    for (size_t i = 0; i < listing->line_count; i++) {
        r->line = listing->first_line + i;
        parser->text = parser->at = listing->lines[i];
        line_kind kind = take_kind(parser);
        if (wanted == PARAMETERS && kind == PARAMETER)
            read_parameter(r);
        else if (wanted == NAMES && kind == DEFINITION)
            declare(r);
        else if (wanted == DEFINITIONS && kind == DEFINITION)
            define(r);
        else if (wanted == STATEMENTS && (kind == CLAIM || kind == REFUTE))
            read_statement(r, kind);
        if (parser->graph->full)
            mcsa_parse_fail(parser, parser->text, "a block may take at most %d operations",
                            MOST_NODES);
        MCSA_TRY(mcsa_arena_status(parser->arena));
        if (parser->status.code != MCSA_OK)
            return mcsa_bad_text(listing->file, r->line, parser->failed_at, "%s",
                                 parser->status.message);
    }
    return mcsa_ok();
}

mcsa_status mcsa_instance_read(mcsa_arena *arena, const mcsa_listing *listing, const double *values,
                               mcsa_instance **instance)
{
    mcsa_names *names = MCSA_NEW(arena, mcsa_names, 1);
    *instance = MCSA_NEW(arena, mcsa_instance, 1);
    if (!names || !*instance)
        return mcsa_no_memory();
    MCSA_TRY(mcsa_system_open(arena, &names->system));
    (*instance)->system = names->system;
    reader r = {{arena, names->system->graph, .scope = mcsa_names_scope(names)},
                *instance,
                names,
                .values = values};
    for (reading wanted = PARAMETERS; wanted <= DEFINITIONS; wanted++)
        MCSA_TRY(read_lines(&r, listing, wanted));
    for (const mcsa_definition *known = names->names; known < names->names + names->count; known++)
        if (known->is_state && !(known->has_start && known->has_update))
            return mcsa_bad_text(listing->file, known->line, 1,
                                 "%.60s has no %s; add a line %.60s[%s] = ...", known->name,
                                 known->has_start ? "update" : "start", known->name,
                                 known->has_start ? "k+1" : "1");
    return read_lines(&r, listing, STATEMENTS);
}

const char *mcsa_describe_values(mcsa_arena *arena, size_t count, const mcsa_parameter *parameters,
                                 const double *values)
{
    const char *text = "";
    for (size_t i = 0; i < count; i++)
        text = mcsa_format(arena, "%s%s%s = %.10g", text, i ? ", " : "", parameters[i].name,
                           values[i]);
    return text;
}
