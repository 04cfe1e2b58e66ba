/* Laws. Each is a standard draw, moved and stretched by nodes of the graph. */
#include "typed/language/scope.h"

enum { MOST_CHOICES = 100 };

typedef struct {
    formula_parser *parser;
    const char *where;
    size_t count;
    formula_value values[MOST_CHOICES];
    node_id at[2]; /* for a law that draws each entry by itself: that entry of each argument */
} law_arguments;

static node_id standard(const law_arguments *given, mcsa_noise draw)
{
    const mcsa_names *names = given->parser->scope.context;
    if (names->system->draw_count >= MCSA_MOST_TYPED)
        return mcsa_parse_fail(given->parser, given->where,
                               "a block may have at most %d draws, counting each entry",
                               MCSA_MOST_TYPED);
    draw.at_start = names->starting;
    return mcsa_add_draw(names->system, draw);
}

static const mcsa_law UNIT_INTERVAL = {MCSA_UNIFORM, 0.5, 0.5, 0};

static node_id unit_draw(const law_arguments *given)
{
    return standard(given, (mcsa_noise){.law = UNIT_INTERVAL});
}

static node_id event(const law_arguments *given, node_id chance)
{
    return standard(given, (mcsa_noise){UNIT_INTERVAL, .is_event = true, .chance = chance});
}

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
    return event(given, given->at[0]);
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
            given, (mcsa_noise){.law = {degrees == 1 ? MCSA_CAUCHY : MCSA_STUDENT, 0, 1, degrees},
                                .degrees = graph->exact ? nu : ZERO});
    node_id u = unit_draw(given);
    node_id v = unit_draw(given);
    node_id logarithm = mcsa_node_scaled(graph, -2, mcsa_node_function(graph, MCSA_LOG, u));
    node_id excess =
        mcsa_node_function(graph, MCSA_EXPM1, mcsa_node(graph, OP_DIVIDE, logarithm, nu));
    node_id radius = mcsa_node(graph, OP_SQRT, mcsa_node(graph, OP_MULTIPLY, nu, excess), ZERO);
    return mcsa_node(graph, OP_MULTIPLY, radius,
                     mcsa_node_function(graph, MCSA_COS, mcsa_node_scaled(graph, M_PI, v)));
}

/* X / (X + Y), for two gamma variates. */
static node_id beta(const law_arguments *given)
{
    formula_graph *graph = given->parser->graph;
    node_id logarithms[2];
    for (size_t i = 0; i < 2; i++) {
        require(given, given->at[i], nextafter(0, 1), INFINITY, "each shape must be above 0");
        logarithms[i] = mcsa_node(graph, OP_GAMMA, given->at[i], unit_draw(given));
    }
    return mcsa_node(graph, OP_SIGMOID, mcsa_node_difference(graph, logarithms[0], logarithms[1]),
                     ZERO);
}

static node_id index_draw(const law_arguments *given, size_t count)
{
    return standard(given, (mcsa_noise){.law = {MCSA_INDEX, 0, 1, (double)count}});
}

/* Evenly spaced numbers take one pass, and anything else a pass or two for each value. */
static node_id chosen(formula_graph *graph, node_id index, size_t count, const node_id *values)
{
    double first = graph->nodes[values[0]].value, spacing = graph->nodes[values[1]].value - first;
    bool even = !graph->exact;
    for (size_t i = 0; i < count; i++)
        even &= !graph->nodes[values[i]].depends &&
                graph->nodes[values[i]].value == first + spacing * (double)i;
    if (even)
        return mcsa_node_from(graph, first, spacing, index);
    node_id value = values[0];
    for (size_t i = 1; i < count; i++) {
        node_id is_it = mcsa_node(graph, OP_EQUAL, index, mcsa_node_constant(graph, (double)i));
        value = mcsa_node_if(graph, is_it, values[i], value);
    }
    return value;
}

/* One of several values, whole; or one entry of a lone vector. */
static void choice(const law_arguments *given, formula_value *value)
{
    const formula_value *first = given->values;
    if (given->count == 1 && first->layout == MCSA_VECTOR && first->rows > 1) {
        *value = mcsa_scalar(chosen(given->parser->graph, index_draw(given, first->rows),
                                    first->rows, first->entries));
        return;
    }
    node_id index = index_draw(given, given->count), values[MOST_CHOICES] = {ZERO};
    *value = mcsa_common_shape(given->parser, given->where, given->count, given->values);
    for (size_t i = 0; i < mcsa_node_count(*value); i++) {
        for (size_t j = 0; j < given->count; j++)
            values[j] = mcsa_node_at(given->values[j], i);
        mcsa_set_node(value, i, chosen(given->parser->graph, index, given->count, values));
    }
}

/* Weights that vary may leave no law. The exact judges then find the draw undefined: it is the
 * chance of its first event that fails, if it has one, so that it can still serve as an index. */
static node_id with_valid_weights(const law_arguments *given, formula_value weights, node_id total,
                                  node_id first_event, node_id drawn)
{
    formula_graph *graph = given->parser->graph;
    if (!graph->exact || !graph->nodes[total].depends)
        return drawn;
    node_id fault = mcsa_node(graph, OP_DIVIDE, ZERO, mcsa_node(graph, OP_LESS, ZERO, total));
    for (size_t i = 0; i < weights.rows; i++) {
        node_id is_valid = mcsa_node(graph, OP_AT_MOST, ZERO, weights.entries[i]);
        fault = mcsa_node(graph, OP_ADD, fault, mcsa_node(graph, OP_DIVIDE, ZERO, is_valid));
    }
    if (first_event == ZERO)
        return mcsa_node(graph, OP_ADD, drawn, fault);
    mcsa_noise *draw = &mcsa_system_of(given->parser)->draws[graph->nodes[first_event].which];
    draw->chance = mcsa_node(graph, OP_ADD, draw->chance, fault);
    return drawn;
}

/* The first of a row of events, where event i has the chance w[i] / (w[i] + ... + w[n]). Weights
 * that are all the same need just one draw. */
static void categorical(const law_arguments *given, formula_value *value)
{
    formula_parser *parser = given->parser;
    formula_graph *graph = parser->graph;
    formula_value weights = given->count > 1
                                ? mcsa_array_of(parser, given->where, given->count, given->values)
                                : given->values[0];
    if (weights.layout != MCSA_VECTOR) {
        mcsa_parse_fail(parser, given->where, "categorical takes a vector of weights, and not %s",
                        mcsa_describe_shape(parser->arena, weights));
        return;
    }
    bool even = true;
    for (size_t i = 0; i < weights.rows; i++) {
        require(given, weights.entries[i], 0, INFINITY, "a weight must be at least 0");
        even &= weights.entries[i] == weights.entries[0];
    }
    node_id rest = ZERO, drawn = ZERO, happens = ZERO;
    for (size_t i = weights.rows; i-- > 0 && !(even && rest != ZERO);) {
        node_id weight = weights.entries[i], number = mcsa_node_constant(graph, (double)(i + 1));
        if (weight == ZERO)
            continue;
        if (rest == ZERO) {
            rest = weight;
            drawn = even ? mcsa_node_from(graph, 1, 1, index_draw(given, weights.rows)) : number;
            continue;
        }
        rest = mcsa_node(graph, OP_ADD, rest, weight);
        node_id chance = mcsa_node(graph, OP_DIVIDE, weight, rest);
        if (graph->nodes[rest].depends & (ON_K | ON_PATH))
            chance = mcsa_node_if(graph, rest, chance, ZERO);
        happens = event(given, chance);
        drawn = mcsa_node_if(graph, happens, number, drawn);
    }
    require(given, rest, nextafter(0, 1), INFINITY, "the sum of the weights must be above 0");
    *value = mcsa_scalar(with_valid_weights(given, weights, rest, happens, drawn));
}

/* The laws of a model */

static void start(const law_arguments *given, formula_value *value)
{
    const mcsa_typed_model *model = mcsa_system_of(given->parser)->model;
    formula_graph *graph = given->parser->graph;
    size_t named = model->file.start;
    if (named == MCSA_NO_STATE)
        *value = mcsa_scalar(mcsa_table_node(graph, TABLE_START, unit_draw(given), ZERO));
    else if (mcsa_action_count(&model->mdp.shape, named) > 0)
        *value = mcsa_scalar(mcsa_node_constant(graph, model->states.numbers[named]));
    else
        mcsa_parse_fail(given->parser, given->where, "the model starts in a terminal state");
}

static void action(const law_arguments *given, formula_value *value)
{
    formula_parser *parser = given->parser;
    node_id policy = mcsa_policy_table(parser, given->where, given->values[0]);
    node_id state = mcsa_state_place(parser, given->where, given->values[1]);
    node_id rest = mcsa_table_node(parser->graph, TABLE_BOTH, state, unit_draw(given));
    *value = mcsa_scalar(mcsa_table_node(parser->graph, TABLE_ACTION, policy, rest));
    mcsa_add_guard(parser, given->where, (mcsa_guard){MCSA_NO_POLICY, value->node, .state = state});
}

/* The reward, the next state, and whether the episode is done. */
static void move(const law_arguments *given, formula_value *values)
{
    formula_parser *parser = given->parser;
    formula_graph *graph = parser->graph;
    const mcsa_typed_model *model = mcsa_system_of(parser)->model;
    node_id state = mcsa_state_place(parser, given->where, given->values[0]);
    node_id pair = mcsa_pair_place(parser, given->where, state, given->values[1]);
    node_id made = mcsa_table_node(graph, TABLE_MOVE, pair, unit_draw(given));
    node_id next = mcsa_table_node(graph, TABLE_ARRIVAL, made, ZERO), done = ZERO;
    if (model->start_count < model->mdp.shape.states) {
        formula_value fresh = {0};
        start(given, &fresh);
        done = mcsa_node(graph, OP_EQUAL, mcsa_table_node(graph, TABLE_ENDS, made, ZERO),
                         mcsa_node_constant(graph, 1));
        next = mcsa_node_if(graph, done, fresh.node, next);
    }
    values[0] = mcsa_scalar(mcsa_table_node(graph, TABLE_REWARD, made, ZERO));
    values[1] = mcsa_scalar(next);
    values[2] = mcsa_scalar(done);
}

static void average_returns(const law_arguments *given, formula_value *value)
{
    formula_parser *parser = given->parser;
    formula_graph *graph = parser->graph;
    node_id policy = mcsa_policy_table(parser, given->where, given->values[0]);
    for (size_t i = 1; i <= 2; i++) {
        formula_node count = graph->nodes[given->values[i].node];
        if (given->values[i].layout != MCSA_SCALAR || count.depends ||
            mcsa_rely_on(graph, given->values[i].node) != floor(count.value) ||
            count.value < (i == 1) || count.value > MCSA_MOST_STEPS)
            mcsa_parse_fail(parser, given->where,
                            "N and T must be constant whole numbers up to %d, and N at least 1",
                            MCSA_MOST_STEPS);
    }
    node_id plan = mcsa_table_node(graph, TABLE_BOTH, given->values[1].node, given->values[2].node);
    node_id rest = mcsa_table_node(graph, TABLE_BOTH, unit_draw(given), plan);
    *value = mcsa_formula_of(mcsa_system_of(parser),
                             mcsa_table_node(graph, TABLE_RETURNS, policy, rest));
}

typedef struct {
    const char *name, *usage;
    size_t fewest, most;
    node_id (*each_entry)(const law_arguments *given);
    void (*whole)(const law_arguments *given, formula_value *values);
    bool needs_model;
} law;

static const law laws[] = {
    {"normal", "normal(MEAN, SD)", 2, 2, .each_entry = normal},
    {"uniform", "uniform(LOW, HIGH)", 2, 2, .each_entry = uniform},
    {"bernoulli", "bernoulli(P)", 1, 1, .each_entry = bernoulli},
    {"sign", "sign()", 0, 0, .each_entry = sign},
    {"exponential", "exponential(MEAN)", 1, 1, .each_entry = exponential},
    {"t", "t(DF)", 1, 1, .each_entry = student},
    {"beta", "beta(A, B)", 2, 2, .each_entry = beta},
    {"choice", "choice(A, B, ...), with at most 100 values", 1, MOST_CHOICES, .whole = choice},
    {"categorical", "categorical(WEIGHTS)", 1, MOST_CHOICES, .whole = categorical},
    {"start", "start()", 0, 0, .whole = start, .needs_model = true},
    {"action", "action(POLICY, STATE)", 2, 2, .whole = action, .needs_model = true},
    {"move", "r, next, done ~ move(STATE, ACTION)", 2, 2, .whole = move, .needs_model = true},
    {"average_returns", "average_returns(POLICY, N, T)", 3, 3, .whole = average_returns,
     .needs_model = true},
};

static const law *law_called(const char *name)
{
    for (size_t i = 0; name && i < MCSA_COUNT(laws); i++)
        if (strcmp(laws[i].name, name) == 0)
            return &laws[i];
    return NULL;
}

bool mcsa_is_law_name(const char *name)
{
    return law_called(name) != NULL;
}

bool mcsa_law_is_next(formula_parser parser)
{
    const char *name = mcsa_parse_name(&parser);
    return name && law_called(name) && !parser.scope.is_variable(&parser, name) &&
           mcsa_parse_sign(&parser, "(") &&
           (!mcsa_is_function_name(name) || mcsa_parse_sign(&parser, ")"));
}

static void draw(const law *known, law_arguments *given, formula_value *values)
{
    formula_parser *parser = given->parser;
    if (known->whole) {
        known->whole(given, values);
    } else {
        *values = mcsa_common_shape(parser, given->where, given->count, given->values);
        for (size_t i = 0; i < mcsa_node_count(*values); i++) {
            for (size_t j = 0; j < given->count; j++)
                given->at[j] = mcsa_node_at(given->values[j], i);
            mcsa_set_node(values, i, known->each_entry(given));
        }
    }
    if (known->each_entry && values->layout >= MCSA_PER_STATE)
        mcsa_parse_fail(parser, given->where,
                        "a law takes numbers, vectors and matrices, and not %s",
                        mcsa_describe_shape(parser->arena, *values));
}

void mcsa_parse_law(formula_parser *parser, size_t count, formula_value *values)
{
    law_arguments given = {parser, .where = mcsa_parse_here(parser)};
    const char *name = mcsa_parse_name(parser);
    const law *known = law_called(name);
    if (!known) {
        mcsa_parse_fail(
            parser, given.where,
            "unknown law '%.60s'; the laws are normal, uniform, bernoulli, sign, "
            "exponential, t, beta, choice and categorical, and a model's start, action, "
            "move and average_returns",
            name ? name : "");
        return;
    }
    if (known->needs_model && !mcsa_system_of(parser)->model)
        mcsa_parse_fail(parser, given.where, MCSA_NEEDS_MODEL, name);
    mcsa_parse_expected(parser, "(", known->usage);
    if (mcsa_parse_peek(parser) != ')')
        do
            given.values[mcsa_min(given.count++, MOST_CHOICES - 1)] = mcsa_parse_value(parser);
        while (mcsa_parse_sign(parser, ","));
    mcsa_parse_expected(parser, ")", known->usage);
    if (given.count < known->fewest || given.count > known->most)
        mcsa_parse_fail(parser, given.where, "wrong number of arguments; write %s", known->usage);
    if (count != (known->whole == move ? MCSA_MOST_DRAWN : 1))
        mcsa_parse_fail(parser, given.where, "wrong number of names before '~'; write %s%s",
                        known->whole == move ? "" : "x ~ ", known->usage);
    if (mcsa_parse_peek(parser))
        mcsa_parse_fail(parser, parser->at,
                        "a law stands alone; use the draw on a line of its own");
    if (parser->status.code == MCSA_OK)
        draw(known, &given, values);
}
