#include "typed/language/scope.h"

#include "base/nearest.h"
#include "io/text.h"

enum { MOST_CHOICES = 100 };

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
    return !strcmp(name, "E") || !strcmp(name, "P") || !strcmp(name, "Var");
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

static node_id value_of_state(formula_parser *parser, const char *where,
                              const mcsa_definition *known, mcsa_subscript subscript)
{
    const mcsa_names *names = parser->scope.context;
    mcsa_state state = names->system->states[known->state];
    if (!(subscript == MCSA_AT_1 ? known->has_start : known->has_update))
        return mcsa_parse_fail(parser, where, "%.60s[%s] must be given above this line",
                               known->name, subscript == MCSA_AT_1 ? "1" : "k+1");
    if (subscript == MCSA_AT_1 && !names->starting &&
        parser->graph->nodes[state.start].depends & ON_PATH)
        return mcsa_parse_fail(parser, where,
                               "%.60s[1] is random, so keep it in a state of its own", known->name);
    return subscript == MCSA_AT_1 ? state.start : state.next;
}

static node_id value_of(formula_parser *parser, const char *where, const char *name, bool quoted)
{
    const mcsa_definition *known = mcsa_find_name(parser->scope.context, name);
    if (quoted)
        return mcsa_parse_fail(parser, where, "names take no quotation marks here");
    if (!known && strcmp(name, "k") == 0)
        return mcsa_node_name(parser->graph, OP_K, 0);
    if (!known && (strcmp(name, "pi") == 0 || strcmp(name, "e") == 0))
        return mcsa_node_constant(parser->graph, *name == 'e' ? M_E : M_PI);
    if (!known)
        return not_defined(parser, where, name);
    if (!known->has_value)
        return mcsa_parse_fail(parser, where,
                               "%.60s is used before line %zu has defined it; only a "
                               "state may be used above its own lines",
                               name, known->line);
    mcsa_subscript subscript = mcsa_parse_subscript(parser);
    if (subscript == MCSA_NO_INDEX || subscript == MCSA_AT_K)
        return known->value;
    if (!known->is_state)
        return mcsa_parse_fail(parser, where, "%.60s is not a state, so its only index is k", name);
    return value_of_state(parser, where, known, subscript);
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

static node_id at_first_step(formula_parser *parser, const char *where, node_id value)
{
    MCSA_SCRATCH(scratch);
    const mcsa_names *names = parser->scope.context;
    formula_graph *graph = parser->graph;
    node_id k = mcsa_node_name(graph, OP_K, 0);
    formula_copier copier = mcsa_copier_open(&scratch, graph, graph);
    parser->arena->failed |= !copier.copies;
    if (!copier.copies)
        return ZERO;
    mcsa_copy_as(&copier, k, mcsa_node_constant(graph, 1));
    for (const mcsa_definition *known = names->names; known < names->names + names->count; known++)
        if (known->is_state)
            mcsa_copy_as(&copier, known->value,
                         known->has_start ? names->system->states[known->state].start
                                          : forbidden(graph));
    for (size_t j = 0; j < names->system->draw_count; j++)
        if (!names->system->draws[j].at_start)
            mcsa_copy_as(&copier, mcsa_node_name(graph, OP_COLUMN, j), forbidden(graph));
    formula_node start = graph->nodes[value = mcsa_copy(&copier, value)];
    if (start.depends & ON_K)
        return mcsa_parse_fail(parser, where,
                               "a start may use constants and the starts above it; "
                               "for a random one, write w[1] ~ normal(0, 1)");
    if (!isfinite(start.value))
        return mcsa_parse_fail(parser, where, "this start is not a finite number");
    return value;
}

node_id mcsa_parse_value(formula_parser *parser)
{
    const mcsa_names *names = parser->scope.context;
    mcsa_parse_peek(parser);
    const char *where = parser->at;
    node_id value = mcsa_parse_expression(parser);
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

/* Laws. Each is a standard draw, moved and stretched by nodes of the graph. */

typedef struct {
    formula_parser *parser;
    const char *where;
    size_t count;
    node_id at[MOST_CHOICES];
} law_arguments;

static node_id standard(const law_arguments *given, mcsa_noise draw)
{
    const mcsa_names *names = given->parser->scope.context;
    if (names->system->draw_count >= MCSA_MOST_TYPED)
        return mcsa_parse_fail(given->parser, given->where, "a block may have at most %d draws",
                               MCSA_MOST_TYPED);
    draw.at_start = names->starting;
    return mcsa_add_draw(names->system, draw);
}

static const mcsa_law UNIT_INTERVAL = {MCSA_UNIFORM, 0.5, 0.5, 0};

/* An argument that varies is taken as it comes. */
static void require(const law_arguments *given, node_id id, double least, double most,
                    const char *rule)
{
    formula_node node = given->parser->graph->nodes[id];
    if (!node.depends && !(node.value >= least && node.value <= most && isfinite(node.value)))
        mcsa_parse_fail(given->parser, given->where, "%s, not %g", rule, node.value);
}

static node_id stretched(const law_arguments *given, node_id location, node_id scale, mcsa_law law)
{
    formula_graph *graph = given->parser->graph;
    require(given, location, -INFINITY, INFINITY, "a law needs finite arguments");
    node_id value = mcsa_node(graph, OP_MULTIPLY, scale, standard(given, (mcsa_noise){.law = law}));
    return location == ZERO ? value : mcsa_node(graph, OP_ADD, location, value);
}

static node_id normal(const law_arguments *given)
{
    require(given, given->at[1], 0, INFINITY, "the standard deviation must be at least 0");
    return stretched(given, given->at[0], given->at[1], mcsa_normal(0, 1));
}

static node_id uniform(const law_arguments *given)
{
    node_id width = mcsa_node_difference(given->parser->graph, given->at[1], given->at[0]);
    require(given, width, 0, INFINITY, "HIGH - LOW must be at least 0");
    return stretched(given, given->at[0], width, UNIT_INTERVAL);
}

static node_id exponential(const law_arguments *given)
{
    require(given, given->at[0], 0, INFINITY, "the mean must be at least 0");
    return stretched(given, ZERO, given->at[0], mcsa_law_of(MCSA_EXPONENTIAL, 0, 1));
}

static node_id bernoulli(const law_arguments *given)
{
    require(given, given->at[0], 0, 1, "a probability must be from 0 to 1");
    return standard(given, (mcsa_noise){UNIT_INTERVAL, .is_event = true, .chance = given->at[0]});
}

static node_id sign(const law_arguments *given)
{
    return standard(given, (mcsa_noise){.law = mcsa_law_of(MCSA_SIGN, 0, 1)});
}

/* Degrees of freedom that vary need Bailey's form in symbols: sqrt(nu (U^(-2/nu) - 1)) cos(pi V).
 */
static node_id student(const law_arguments *given)
{
    formula_graph *graph = given->parser->graph;
    node_id nu = given->at[0];
    double degrees = graph->nodes[nu].value;
    require(given, nu, nextafter(0, 1), INFINITY, "the degrees of freedom must be above 0");
    if (!graph->nodes[nu].depends)
        return standard(
            given, (mcsa_noise){.law = {degrees == 1 ? MCSA_CAUCHY : MCSA_STUDENT, 0, 1, degrees}});
    node_id u = standard(given, (mcsa_noise){.law = UNIT_INTERVAL});
    node_id v = standard(given, (mcsa_noise){.law = UNIT_INTERVAL});
    node_id logarithm = mcsa_node_scaled(graph, -2, mcsa_node_function(graph, MCSA_LOG, u));
    node_id excess =
        mcsa_node_function(graph, MCSA_EXPM1, mcsa_node(graph, OP_DIVIDE, logarithm, nu));
    node_id radius = mcsa_node(graph, OP_SQRT, mcsa_node(graph, OP_MULTIPLY, nu, excess), ZERO);
    return mcsa_node(graph, OP_MULTIPLY, radius,
                     mcsa_node_function(graph, MCSA_COS, mcsa_node_scaled(graph, M_PI, v)));
}

/* Evenly spaced numbers take one pass, and anything else a pass or two for each value. */
static node_id choice(const law_arguments *given)
{
    formula_graph *graph = given->parser->graph;
    node_id index = standard(given, (mcsa_noise){.law = {MCSA_INDEX, 0, 1, (double)given->count}});
    double first = graph->nodes[given->at[0]].value,
           spacing = graph->nodes[given->at[1]].value - first;
    bool even = !graph->exact;
    for (size_t i = 0; i < given->count; i++)
        even &= !graph->nodes[given->at[i]].depends &&
                graph->nodes[given->at[i]].value == first + spacing * (double)i;
    if (even)
        return mcsa_node_from(graph, first, spacing, index);
    node_id value = given->at[0];
    for (size_t i = 1; i < given->count; i++) {
        node_id chosen = mcsa_node(graph, OP_EQUAL, index, mcsa_node_constant(graph, (double)i));
        value = mcsa_node_if(graph, chosen, given->at[i], value);
    }
    return value;
}

static const struct {
    const char *name, *usage;
    size_t fewest, most;
    node_id (*build)(const law_arguments *given);
} laws[] = {
    {"normal", "normal(MEAN, SD)", 2, 2, normal},
    {"uniform", "uniform(LOW, HIGH)", 2, 2, uniform},
    {"bernoulli", "bernoulli(P)", 1, 1, bernoulli},
    {"sign", "sign()", 0, 0, sign},
    {"exponential", "exponential(MEAN)", 1, 1, exponential},
    {"t", "t(DF)", 1, 1, student},
    {"choice", "choice(A, B, ...), with at most 100 values", 1, MOST_CHOICES, choice},
};

static size_t law_called(const char *name)
{
    size_t law = 0;
    while (law < MCSA_COUNT(laws) && (!name || strcmp(laws[law].name, name) != 0))
        law++;
    return law;
}

static const char *advice_on_call(const char *name)
{
    if (is_mean(name))
        return "E, Var and P take square brackets, as in E[w^2]";
    if (strcmp(name, "o") == 0)
        return "there is no little o; for E[w^2] = o(1/k), write E[k*w^2] -> 0";
    return law_called(name) < MCSA_COUNT(laws)
               ? "a draw needs a line of its own, as in z ~ normal(0, 1)"
               : NULL;
}

formula_scope mcsa_names_scope(mcsa_names *names)
{
    return (formula_scope){value_of,           is_variable,      .subscripts = true,
                           .tolerances = true, .context = names, .advice_on_call = advice_on_call};
}

bool mcsa_law_is_next(formula_parser parser)
{
    const char *name = mcsa_parse_name(&parser);
    return law_called(name) < MCSA_COUNT(laws) && name && !is_variable(&parser, name) &&
           mcsa_parse_sign(&parser, "(") &&
           (!mcsa_is_function_name(name) || mcsa_parse_sign(&parser, ")"));
}

node_id mcsa_parse_law(formula_parser *parser)
{
    mcsa_parse_peek(parser);
    law_arguments given = {parser, .where = parser->at};
    const char *name = mcsa_parse_name(parser);
    size_t law = law_called(name);
    if (law == MCSA_COUNT(laws))
        return mcsa_parse_fail(parser, given.where,
                               "unknown law '%.60s'; the laws are normal, "
                               "uniform, bernoulli, sign, exponential, t and choice",
                               name ? name : "");
    mcsa_parse_expected(parser, "(", laws[law].usage);
    if (mcsa_parse_peek(parser) != ')')
        do
            given.at[mcsa_min(given.count++, MOST_CHOICES - 1)] = mcsa_parse_value(parser);
        while (mcsa_parse_sign(parser, ","));
    mcsa_parse_expected(parser, ")", laws[law].usage);
    if (given.count < laws[law].fewest || given.count > laws[law].most)
        return mcsa_parse_fail(parser, given.where, "wrong number of arguments; write %s",
                               laws[law].usage);
    if (mcsa_parse_peek(parser))
        return mcsa_parse_fail(parser, parser->at,
                               "a law stands alone; use the draw on a line of its own");
    return laws[law].build(&given);
}
