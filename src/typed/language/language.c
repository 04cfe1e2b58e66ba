/* The lines are read five times: for the parameters, the model, the names, what the names stand
 * for, and the statements. So only quantities and draws have to come in order. */
#include "typed/language/language.h"

#include "io/text.h"
#include "typed/language/scope.h"

typedef enum { BLANK, PARAMETER, MODEL, DEFINITION, CLAIM, REFUTE, PLOT } line_kind;

/* `model` and `plot` may also be names. */
static bool take_unless_defining(formula_parser *parser, const char *word)
{
    formula_parser ahead = *parser;
    if (!mcsa_parse_keyword(&ahead, word))
        return false;
    if (mcsa_parse_peek(&ahead) && strchr("=~[,", *ahead.at))
        return false;
    parser->at = ahead.at;
    return true;
}

static line_kind take_kind(formula_parser *parser)
{
    if (mcsa_parse_keyword(parser, "for"))
        return PARAMETER;
    if (mcsa_parse_keyword(parser, "claim"))
        return CLAIM;
    if (mcsa_parse_keyword(parser, "refute"))
        return REFUTE;
    if (take_unless_defining(parser, "model"))
        return MODEL;
    if (take_unless_defining(parser, "plot"))
        return PLOT;
    return mcsa_parse_peek(parser) ? DEFINITION : BLANK;
}

/* A state has the shape that its start had in the last reading. */
static void add_states(mcsa_block_reader *r, const char *where, mcsa_definition *known)
{
    formula_parser *parser = &r->parser;
    mcsa_system *system = r->instance->system;
    formula_value shape =
        r->earlier ? r->earlier->names[known - r->names->names].start : mcsa_scalar(ZERO);
    known->is_state = known->has_value = true;
    known->value = known->start = mcsa_common_shape(parser, where, 1, &shape);
    known->state = system->state_count;
    if (system->state_count + mcsa_node_count(known->value) > MCSA_MOST_TYPED) {
        mcsa_parse_fail(parser, where, "a block may have at most %d states, counting each entry",
                        MCSA_MOST_TYPED);
        return;
    }
    for (size_t i = 0; i < mcsa_node_count(known->value); i++) {
        mcsa_state *state = &system->states[mcsa_add_state(system, ZERO)];
        state->name = shape.entries
                          ? mcsa_format(parser->arena, "%s%s", known->name,
                                        mcsa_describe_entry(parser->arena, system, shape, i))
                          : known->name;
        state->layout = mcsa_is_table(shape) ? shape.layout : MCSA_SCALAR;
        mcsa_set_node(&known->value, i,
                      state->layout ? mcsa_formula_of(system, state->next).node : state->next);
    }
}

static void declare(mcsa_block_reader *r)
{
    formula_parser *parser = &r->parser;
    const char *where = mcsa_parse_here(parser);
    mcsa_definition *known = mcsa_take_new_name(r);
    while (known && mcsa_parse_sign(parser, ","))
        known = mcsa_take_new_name(r);
    mcsa_subscript subscript = mcsa_parse_subscript(parser);
    bool of_state = subscript == MCSA_AT_1 || subscript == MCSA_AT_NEXT;
    if (!known)
        return;
    char next = mcsa_parse_peek(parser);
    if (next == '(' && !of_state)
        mcsa_parse_fail(parser, where, "only an entry of a state can be set, as in w[k+1](2) = 1");
    if (next == '[')
        mcsa_parse_fail(parser, parser->at, "an entry takes round brackets, as in w[k+1](2) = 1");
    if (next != '=' && next != '~' && next != '(')
        mcsa_parse_fail(parser, parser->at,
                        "expected '=' or '~' after '%.60s'; a statement "
                        "starts with 'claim' or 'refute'",
                        known->name);
    if (subscript == MCSA_AT_K && known->is_state)
        mcsa_parse_fail(parser, where, "an update gives %.60s[k+1]", known->name);
    if (!known->is_state && of_state)
        add_states(r, where, known);
}

/* Takes "= FORMULA" or "~ LAW". */
static void take_right_side(formula_parser *parser, size_t count, formula_value *values)
{
    const char *where = mcsa_parse_here(parser);
    if (mcsa_parse_sign(parser, "~")) {
        mcsa_parse_law(parser, count, values);
        return;
    }
    mcsa_parse_expected(parser, "=", "w[k+1](2) = 1");
    if (count > 1 || mcsa_law_is_next(*parser))
        mcsa_parse_fail(parser, where, "a draw takes '~', as in x ~ normal(0, 1)");
    *values = mcsa_parse_value(parser);
    mcsa_parse_end(parser);
}

/* An entry is set in the value that the lines above have given. */
static void define_state(mcsa_block_reader *r, const char *where, mcsa_definition *known,
                         bool start)
{
    formula_parser *parser = &r->parser;
    bool *given = start ? &known->has_start : &known->has_update;
    formula_value value = {0};
    formula_call indices = {0};
    if (mcsa_parse_peek(parser) == '(')
        indices = mcsa_parse_list(parser);
    if (*given && !indices.count)
        mcsa_parse_fail(parser, where, "%.60s[%s] is given twice", known->name,
                        start ? "1" : "k+1");
    if (start && !*given && indices.count)
        mcsa_parse_fail(parser, where, "give the whole of %.60s[1] above this line", known->name);
    for (size_t i = 0; start && i < indices.count; i++)
        if (parser->graph->nodes[indices.at[i].node].depends)
            mcsa_parse_fail(parser, indices.where, "the index of a start must be constant");
    r->names->starting = start;
    take_right_side(parser, 1, &value);
    r->names->starting = false;
    if (value.label)
        mcsa_common_shape(parser, where, 1, &value);
    if (value.layout == MCSA_TABLE_ROW && !indices.count)
        mcsa_parse_fail(parser, where, "a state cannot be a row of a table");
    if (start && !*given && parser->status.code == MCSA_OK)
        known->start = value;
    if (indices.count)
        value = mcsa_written(parser, mcsa_state_value(parser, known, start), indices, value);
    if (start && !mcsa_same_shape(known->value, value))
        mcsa_parse_fail(parser, where, "the shape of %.60s[1] is not settled", known->name);
    mcsa_require_shape(parser, where, known->value, value);
    *given = true;
    if (parser->status.code != MCSA_OK)
        return;
    if (mcsa_is_table(known->value))
        value = mcsa_scalar(
            mcsa_table_of(parser->graph, (formula_value){known->value.layout, .node = value.node}));
    for (size_t i = 0; i < mcsa_node_count(known->value); i++) {
        mcsa_state *state = &r->instance->system->states[known->state + i];
        *(start ? &state->start : &state->next) = mcsa_node_at(value, i);
    }
}

/* Outside an exact graph, these stand for one member of their family: steps 1/k, and normal noise.
 */
static bool take_any(mcsa_block_reader *r, const char *name, formula_value *value)
{
    formula_parser *parser = &r->parser, ahead = *parser;
    formula_graph *graph = parser->graph;
    const char *where = mcsa_parse_here(parser);
    bool drawn = mcsa_parse_sign(&ahead, "~"), given = drawn || mcsa_parse_sign(&ahead, "=");
    if (!given || !mcsa_parse_keyword(&ahead, drawn ? "any_noise" : "any_steps") ||
        !mcsa_parse_sign(&ahead, "("))
        return false;
    parser->at = ahead.at;
    mcsa_any any = {r->line, name, NULL};
    if (drawn) {
        const char *start = mcsa_parse_here(parser);
        node_id bound = mcsa_parse_expression(parser);
        any.bound = mcsa_text_since(parser, start);
        any.bound =
            strpbrk(any.bound, "+-<>=") ? mcsa_format(parser->arena, "(%s)", any.bound) : any.bound;
        if (graph->nodes[bound].depends & (ON_K | ON_PATH) || !(graph->nodes[bound].value >= 0))
            mcsa_parse_fail(parser, start,
                            "the bound on the variance must be a constant that is at least 0");
        node_id z =
            mcsa_add_draw(r->instance->system, (mcsa_noise){mcsa_normal(0, 1), .is_any = true});
        *value =
            mcsa_scalar(mcsa_node(graph, OP_MULTIPLY, mcsa_node(graph, OP_SQRT, bound, ZERO), z));
    } else if (graph->exact) {
        *value = mcsa_scalar(mcsa_node_name(graph, OP_K, 1 + r->instance->any_count));
    } else {
        *value = mcsa_scalar(mcsa_node(graph, OP_DIVIDE, mcsa_node_constant(graph, 1),
                                       mcsa_node_name(graph, OP_K, 0)));
    }
    mcsa_parse_expected(parser, ")", drawn ? "any_noise(1)" : "any_steps()");
    mcsa_parse_end(parser);
    if (r->instance->any_count == MCSA_MOST_ANY)
        mcsa_parse_fail(parser, where, "a block may have at most %d lines with any_",
                        MCSA_MOST_ANY);
    else
        r->instance->any[r->instance->any_count++] = any;
    return true;
}

static void define(mcsa_block_reader *r)
{
    formula_parser *parser = &r->parser;
    const char *where = mcsa_parse_here(parser);
    mcsa_definition *known[MCSA_MOST_DRAWN];
    formula_value values[MCSA_MOST_DRAWN] = {0};
    size_t count = 0;
    do
        known[mcsa_min(count++, MCSA_MOST_DRAWN - 1)] =
            mcsa_find_name(r->names, mcsa_parse_name(parser));
    while (mcsa_parse_sign(parser, ","));
    bool start = mcsa_parse_subscript(parser) == MCSA_AT_1;
    if (count == 1 && known[0]->is_state) {
        define_state(r, where, known[0], start);
        return;
    }
    if (count > 1 || !take_any(r, known[0]->name, values))
        take_right_side(parser, count, values);
    for (size_t i = 0; i < mcsa_min(count, MCSA_MOST_DRAWN); i++) {
        if (known[i]->is_state) {
            mcsa_parse_fail(parser, where, "draw into new names, and then write s[k+1] = next");
            return;
        }
        known[i]->value = values[i];
        known[i]->has_value = true;
    }
}

typedef enum { PARAMETERS, MODELS, NAMES, DEFINITIONS, STATEMENTS } reading;

static void read_line(mcsa_block_reader *r, reading wanted)
{
    line_kind kind = take_kind(&r->parser);
    if (wanted == PARAMETERS && kind == PARAMETER)
        mcsa_read_parameter(r);
    else if (wanted == MODELS && kind == MODEL)
        mcsa_read_model(r);
    else if (wanted == NAMES && kind == DEFINITION)
        declare(r);
    else if (wanted == DEFINITIONS && kind == DEFINITION)
        define(r);
    else if (wanted == STATEMENTS && (kind == CLAIM || kind == REFUTE))
        mcsa_read_statement(r, kind == CLAIM ? MCSA_HOLDS : MCSA_REFUTED);
    else if (wanted == STATEMENTS && kind == PLOT)
        mcsa_read_plot(r);
}

static bool ends_with_comma(const char *text)
{
    const char *comma = strrchr(text, ',');
    return comma && !comma[1 + strspn(comma + 1, MCSA_SPACE)];
}

/* A line that ends with a comma goes on in the next. This moves *i past them all. */
static const char *take_lines(mcsa_arena *arena, const mcsa_listing *listing, size_t *i)
{
    size_t first = *i, bytes = 0;
    for (bool goes_on = true; goes_on && *i < listing->line_count; ++*i) {
        const char *line = listing->lines[*i];
        bytes += strlen(line) + 1;
        goes_on = line[strspn(line, MCSA_SPACE)] ? ends_with_comma(line) : *i > first;
    }
    char *text = MCSA_NEW(arena, char, bytes), *end = text;
    for (size_t j = first; text && j < *i; j++)
        end = stpcpy(stpcpy(end, j > first ? " " : ""), listing->lines[j]);
    return text ? text : "";
}

mcsa_status mcsa_bad_line(const mcsa_listing *listing, size_t line, size_t column,
                          const char *cause)
{
    for (size_t i = line - listing->first_line; i + 1 < listing->line_count; i++, line++) {
        formula_parser parser = {.text = listing->lines[i]};
        size_t end = mcsa_parse_position(&parser, strchr(parser.text, '\0'));
        if (column <= end)
            break;
        column -= end;
    }
    return mcsa_bad_text(listing->file, line, column, "%s", cause);
}

/* Gives the first failure. Definitions are read on after it, for the shapes of their starts. */
static mcsa_status read_lines(mcsa_block_reader *r, const mcsa_listing *listing, reading wanted)
{
    formula_parser *parser = &r->parser;
    mcsa_status first = mcsa_ok();
    for (size_t i = 0; i < listing->line_count;) {
        r->line = listing->first_line + i;
        parser->text = parser->at = take_lines(parser->arena, listing, &i);
        read_line(r, wanted);
        if (parser->graph->full)
            mcsa_parse_fail(parser, parser->text, "a block may take at most %d operations",
                            MOST_NODES);
        MCSA_TRY(mcsa_arena_status(parser->arena));
        if (parser->status.code != MCSA_OK && first.code == MCSA_OK)
            first = mcsa_bad_line(listing, r->line, parser->failed_at, parser->status.message);
        if (first.code != MCSA_OK && (wanted != DEFINITIONS || parser->graph->full))
            break;
        parser->status.code = MCSA_OK;
    }
    return first;
}

static mcsa_status read_once(mcsa_arena *arena, const mcsa_listing *listing, bool exact,
                             mcsa_block_reader *r)
{
    mcsa_names *names = r->names = MCSA_NEW(arena, mcsa_names, 1);
    r->instance = MCSA_NEW(arena, mcsa_instance, 1);
    if (!names || !r->instance)
        return mcsa_no_memory();
    MCSA_TRY(mcsa_system_open(arena, &names->system));
    names->reader = r;
    names->system->graph->exact = exact;
    r->instance->system = names->system;
    r->parser = (formula_parser){arena, names->system->graph, .scope = mcsa_names_scope(names)};
    for (reading wanted = PARAMETERS; wanted <= DEFINITIONS; wanted++)
        MCSA_TRY(read_lines(r, listing, wanted));
    for (const mcsa_definition *known = names->names; known < names->names + names->count; known++)
        if (known->is_state && !(known->has_start && known->has_update))
            return mcsa_bad_text(listing->file, known->line, 1,
                                 "%.60s has no %s; add a line %.60s[%s] = ...", known->name,
                                 known->has_start ? "update" : "start", known->name,
                                 known->has_start ? "k+1" : "1");
    return read_lines(r, listing, STATEMENTS);
}

static bool found_new_shape(const mcsa_names *names)
{
    for (const mcsa_definition *known = names->names; known < names->names + names->count; known++)
        if (known->is_state && !mcsa_same_shape(known->start, known->value))
            return true;
    return false;
}

/* A state may be used above the start that gives its shape. So states are first taken for scalars,
 * and the block is read again whenever a start says otherwise. */
static mcsa_status read_block(mcsa_arena *arena, const mcsa_listing *listing, const double *values,
                              bool exact, mcsa_instance **instance)
{
    enum { MOST_READINGS = 12 }; /* one more for each start that is shaped by another */
    mcsa_block_reader r = {.values = values, .file = listing->file, .known_model = listing->model};
    for (size_t readings = 1;; readings++) {
        mcsa_status status = read_once(arena, listing, exact, &r);
        *instance = r.instance;
        if (status.code != MCSA_BAD_INPUT || readings == MOST_READINGS || !found_new_shape(r.names))
            return status;
        r.earlier = r.names;
        r.known_model = r.names->system->model;
    }
}

mcsa_status mcsa_keep_model(mcsa_arena *arena, mcsa_listing *listing)
{
    for (size_t i = 0; i < listing->line_count && !listing->model; i++) {
        formula_parser parser = {.at = listing->lines[i]};
        mcsa_instance *instance;
        if (take_kind(&parser) != MODEL)
            continue;
        MCSA_TRY(read_block(arena, listing, NULL, false, &instance));
        listing->model = instance->system->model;
    }
    return mcsa_ok();
}

mcsa_status mcsa_instance_read(mcsa_arena *arena, const mcsa_listing *listing, const double *values,
                               mcsa_instance **instance)
{
    return read_block(arena, listing, values, false, instance);
}

mcsa_status mcsa_instance_read_exactly(mcsa_arena *arena, const mcsa_listing *listing,
                                       const double *values, mcsa_instance **instance)
{
    return read_block(arena, listing, values, true, instance);
}
