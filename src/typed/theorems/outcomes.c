/* Every way in which one step of a block with a model can turn out, with its exact probability. The
 * outcomes are counted off like an odometer, whose wheels are the draws in the order of need. */
#include "typed/theorems/chains.h"

enum { MOST_DRAWS = 32 }; /* in one step: each multiplies the outcomes */

struct mcsa_draws_made {
    size_t taken[MOST_DRAWS], options[MOST_DRAWS];
    struct total {
        const double *weights;
        mcsa_expr sum;
    } totals[MOST_DRAWS];
    struct explored {
        node_id epsilon, place;
        size_t state;
    } explored; /* the last that was shown to keep exploring */
    size_t wheels, serial, index;
    mcsa_expr *values; /* by node, for the outcome whose serial number is beside it */
    size_t *serials;
    mcsa_interval *ranges; /* by node, over every k, of the formulas in k alone */
};

mcsa_step_outcome mcsa_outcomes_open(mcsa_algebra *algebra, const mcsa_system *system)
{
    size_t nodes = system->graph->count;
    struct mcsa_draws_made *draws = MCSA_TAKE(algebra, struct mcsa_draws_made, 1);
    draws->values = MCSA_TAKE(algebra, mcsa_expr, nodes);
    draws->serials = MCSA_TAKE(algebra, size_t, nodes);
    draws->ranges = MCSA_TAKE(algebra, mcsa_interval, nodes);
    for (node_id id = 0; id < nodes; id++) {
        formula_node node = system->graph->nodes[id];
        if (node.op == OP_K)
            draws->ranges[id] = mcsa_between(1, INFINITY);
        else if (!(node.depends & ON_PATH))
            draws->ranges[id] = mcsa_node_interval(system->graph, id, draws->ranges);
    }
    mcsa_step_outcome o = {algebra, system, .draws = draws};
    mcsa_first_outcome(&o, NULL);
    return o;
}

static void begin(mcsa_step_outcome *o, size_t wheels)
{
    o->draws->serial++;
    o->draws->wheels = wheels;
    o->depth = 0;
    o->probability = o->algebra->one;
    o->sure = true;
    o->fades = false;
}

void mcsa_first_outcome(mcsa_step_outcome *o, const mcsa_expr *mode)
{
    o->mode = mode;
    begin(o, 0);
}

bool mcsa_next_outcome(mcsa_step_outcome *o)
{
    struct mcsa_draws_made *draws = o->draws;
    for (o->shared = o->depth; o->shared-- > 0;)
        if (++draws->taken[o->shared] < draws->options[o->shared]) {
            begin(o, o->shared + 1);
            return true;
        }
    return false;
}

/* Draws */

static size_t take_option(mcsa_step_outcome *o, size_t options)
{
    MCSA_REQUIRE(o->algebra, o->depth < MOST_DRAWS, "a step has too many draws");
    mcsa_spend(o->algebra, 1);
    if (o->depth >= o->draws->wheels)
        o->draws->taken[o->depth] = 0;
    o->draws->options[o->depth] = options;
    return o->draws->taken[o->depth++];
}

static void weigh(mcsa_step_outcome *o, mcsa_expr probability)
{
    o->probability = o->probability ? mcsa_times(o->probability, probability) : NULL;
}

static size_t draw_evenly(mcsa_step_outcome *o, size_t options)
{
    weigh(o, mcsa_ratio(o->algebra, 1, options));
    return take_option(o, options);
}

static size_t draw_somehow(mcsa_step_outcome *o, size_t options, bool sure)
{
    o->probability = NULL;
    o->sure &= sure;
    return take_option(o, options);
}

/* Whether a gap is 0 must not rest on rounding. It is a - b, but for a whole number. */
static void require_clear(mcsa_step_outcome *o, mcsa_expr gap, node_id a, node_id b)
{
    if (mcsa_is_integer(gap))
        return;
    double scale = fmax(1, mcsa_magnitude(mcsa_enclose(mcsa_value_in(o, a), MCSA_EVERYWHERE)));
    double doubt = MCSA_NEAR_TIE * scale + mcsa_rounding_in(o, a) + mcsa_rounding_in(o, b);
    MCSA_REQUIRE(o->algebra, mcsa_magnitude(mcsa_enclose(gap, MCSA_EVERYWHERE)) > doubt,
                 "a comparison may rest on rounding");
}

/* The sum of a law's doubles is only nearly 1. Outcomes come in runs that need the same few. */
static mcsa_expr total_of(mcsa_step_outcome *o, size_t wheel, const double *weights, size_t count)
{
    struct total *last = &o->draws->totals[wheel];
    if (last->weights != weights) {
        *last = (struct total){weights, o->algebra->zero};
        for (size_t i = 0; i < count; i++)
            last->sum = mcsa_plus(last->sum, mcsa_literal(o->algebra, weights[i]));
    }
    return last->sum;
}

/* A policy's weight that is nearly 0 may be the rounding of 0. */
static size_t draw_by_weights(mcsa_step_outcome *o, const double *weights, size_t count,
                              bool computed)
{
    size_t wheel = o->depth, options = 0, drawn = 0;
    for (size_t i = 0; i < count; i++)
        options += weights[i] > 0;
    for (size_t left = take_option(o, options); weights[drawn] <= 0 || left-- > 0;)
        drawn++;
    mcsa_spend(o->algebra, (double)count / 32);
    MCSA_REQUIRE(o->algebra, !computed || weights[drawn] > MCSA_NEAR_TIE,
                 "a probability may rest on rounding");
    if (options > 1)
        weigh(o, mcsa_over(mcsa_literal(o->algebra, weights[drawn]),
                           total_of(o, wheel, weights, count)));
    return drawn;
}

/* The range of a formula in k alone. */
static mcsa_interval range_over_k(const mcsa_step_outcome *o, node_id id)
{
    MCSA_REQUIRE(o->algebra, !o->draws->ranges[id].undefined,
                 "a probability was not shown to be defined");
    return o->draws->ranges[id];
}

static mcsa_expr event(mcsa_step_outcome *o, node_id chance_node)
{
    mcsa_algebra *algebra = o->algebra;
    if (o->system->graph->nodes[chance_node].depends == ON_K) {
        mcsa_interval range = range_over_k(o, chance_node);
        bool happens = draw_somehow(o, 2, true);
        o->sure &= happens ? range.low > 0 : range.high < 1;
        return happens ? algebra->one : algebra->zero;
    }
    mcsa_expr chance = mcsa_value_in(o, chance_node);
    mcsa_expr against = mcsa_minus(algebra->one, chance);
    require_clear(o, chance, chance_node, ZERO);
    require_clear(o, against, chance_node, ZERO);
    if (mcsa_sign(chance) <= 0 || mcsa_sign(against) <= 0)
        return mcsa_sign(chance) > 0 ? algebra->one : algebra->zero;
    bool happens = take_option(o, 2);
    weigh(o, happens ? chance : against);
    return happens ? algebra->one : algebra->zero;
}

static mcsa_expr plain_draw(mcsa_step_outcome *o, node_id id)
{
    mcsa_noise draw = o->system->draws[o->system->graph->nodes[id].which];
    if (draw.is_event)
        return event(o, draw.chance);
    MCSA_REQUIRE(o->algebra, mcsa_draw_values(draw), "a draw is continuous");
    slong drawn = (slong)draw_evenly(o, mcsa_draw_values(draw));
    return mcsa_integer(o->algebra, draw.law.family == MCSA_SIGN ? 2 * drawn - 1 : drawn);
}

/* Tables and the model */

mcsa_exact_row mcsa_row_at(mcsa_algebra *algebra, const mcsa_typed_model *model, size_t state)
{
    const size_t *first = model->mdp.shape.first_pair + state;
    MCSA_REQUIRE(algebra, first[0] < first[1], "a terminal state has no actions");
    return (mcsa_exact_row){first[0], first[1]};
}

node_id mcsa_counted_place(const mcsa_system *system, size_t state)
{
    const formula_graph *graph = system->graph;
    const formula_node *nodes = graph->nodes;
    node_id next = system->states[state].next, table = nodes[next].a;
    formula_node write = nodes[nodes[next].b], sum = nodes[write.b];
    bool counts = mcsa_is_table_node(graph, next, TABLE_WRITTEN) && nodes[table].op == OP_UNKNOWN &&
                  nodes[table].which == state && sum.op == OP_ADD &&
                  nodes[sum.a].op == OP_CONSTANT && nodes[sum.a].value == 1 &&
                  mcsa_is_table_node(graph, sum.b, TABLE_ENTRY) && nodes[sum.b].a == table &&
                  nodes[sum.b].b == write.a;
    return counts ? write.a : MCSA_NO_COUNT;
}

/* Only a move makes if(ENDS == 1, START, ARRIVAL), as a block cannot name that ARRIVAL. */
node_id mcsa_done_of(const formula_graph *graph, node_id next)
{
    const formula_node *nodes = graph->nodes;
    formula_node when = nodes[nodes[next].a], unless = nodes[nodes[next].b];
    bool is_move = mcsa_is_table_node(graph, nodes[unless.a].a, TABLE_ENDS) &&
                   mcsa_is_table_node(graph, unless.b, TABLE_ARRIVAL);
    return is_move && mcsa_is_table_node(graph, when.b, TABLE_START) ? when.a : ZERO;
}

/* NULL unless the table is one of the model's fixed ones. */
static const double *fixed_entries(const mcsa_step_outcome *o, node_id table)
{
    const formula_graph *graph = o->system->graph;
    if (!mcsa_is_table_node(graph, table, TABLE_FIXED))
        return NULL;
    return o->system->model->fixed[(size_t)graph->nodes[graph->nodes[table].a].value].values;
}

/* Every theorem here shows that each table which learns is defined, so it has a greatest entry. */
static void require_comparable(const mcsa_step_outcome *o, node_id table)
{
    formula_node node = o->system->graph->nodes[table];
    bool learns = node.op == OP_UNKNOWN && !mcsa_is_visit_count(o->system, node.which);
    MCSA_REQUIRE(o->algebra, learns || fixed_entries(o, table), "it is greedy for a formula");
}

static mcsa_expr whole(const mcsa_step_outcome *o, double number)
{
    return mcsa_integer(o->algebra, (slong)number);
}

static mcsa_expr action_of(const mcsa_step_outcome *o, size_t pair)
{
    const mcsa_typed_model *model = o->system->model;
    return whole(o, model->actions.numbers[model->mdp.action[pair]]);
}

static const mcsa_expr *first_counts(mcsa_step_outcome *o, node_id place)
{
    mcsa_expr *firsts = MCSA_TAKE(o->algebra, mcsa_expr, o->system->state_count);
    for (size_t i = 0; i < o->system->state_count; i++) {
        if (mcsa_counted_place(o->system, i) != place)
            continue;
        mcsa_step_outcome start = mcsa_outcomes_open(o->algebra, o->system);
        firsts[i] = mcsa_entry_in(&start, o->system->states[i].start, mcsa_place_in(o, place));
        MCSA_REQUIRE(o->algebra, start.depth == 0, "a count starts at random");
    }
    return firsts;
}

/* A move may rest on just one such draw, as the product of two fading chances may be summable. */
static bool explores_by_visits(mcsa_step_outcome *o, node_id epsilon, node_id place)
{
    struct explored *last = &o->draws->explored, now = {epsilon, place, mcsa_place_in(o, place)};
    MCSA_REQUIRE(o->algebra, !o->fades, "exploration fades twice in a step");
    o->fades = o->has_faded = true;
    if (last->epsilon != epsilon || last->place != place || last->state != now.state)
        mcsa_require_exploration(o, epsilon, place, first_counts(o, place));
    *last = now;
    return true;
}

static mcsa_expr draw_action(mcsa_step_outcome *o, node_id id)
{
    const formula_graph *graph = o->system->graph;
    formula_node node = graph->nodes[id], policy = graph->nodes[node.a],
                 rest = graph->nodes[node.b];
    mcsa_exact_row row = mcsa_row_at(o->algebra, o->system->model, mcsa_place_in(o, rest.a));
    const double *weights = fixed_entries(o, node.a);
    size_t count = row.end - row.first;
    if (weights)
        return action_of(o, row.first + draw_by_weights(o, weights + row.first, count, true));
    MCSA_REQUIRE(o->algebra, mcsa_is_table_node(graph, node.a, TABLE_GREEDY),
                 "the policy varies, and is not epsilon-greedy");
    require_comparable(o, policy.a);
    bool explores = graph->nodes[policy.b].depends & ON_PATH
                        ? explores_by_visits(o, policy.b, rest.a)
                        : range_over_k(o, policy.b).low > 0;
    return action_of(o, row.first + (count > 1 ? draw_somehow(o, count, explores) : 0));
}

/* Its value is the number of the transition. */
static mcsa_expr draw_move(mcsa_step_outcome *o, node_id id)
{
    formula_node node = o->system->graph->nodes[id];
    const mcsa_mdp *mdp = &o->system->model->mdp;
    const size_t *first = mdp->first_transition + mcsa_place_in(o, node.a);
    size_t drawn = draw_by_weights(o, mdp->probability + *first, first[1] - first[0], false);
    return whole(o, (double)(*first + drawn));
}

static mcsa_expr reduce_row(mcsa_step_outcome *o, formula_node node)
{
    mcsa_exact_row row = mcsa_row_at(o->algebra, o->system->model, mcsa_place_in(o, node.b));
    const double *entries = fixed_entries(o, node.a);
    size_t count = row.end - row.first;
    if (!entries) {
        MCSA_REQUIRE(o->algebra, node.which == TABLE_ROW_ARGMAX, "it reads a table that varies");
        require_comparable(o, node.a);
        return action_of(o, row.first + (count > 1 ? draw_somehow(o, count, false) : 0));
    }
    double result = mcsa_reduce(node.which, count, entries + row.first);
    return node.which == TABLE_ROW_ARGMAX ? action_of(o, row.first + (size_t)result)
                                          : mcsa_literal(o->algebra, result);
}

static double whole_value(mcsa_step_outcome *o, node_id id)
{
    mcsa_expr x = mcsa_value_in(o, id);
    MCSA_REQUIRE(o->algebra, mcsa_is_integer(x), "an index is not a whole number");
    return fmpz_get_d(fmpq_numref(x->fraction));
}

size_t mcsa_place_in(mcsa_step_outcome *o, node_id id)
{
    return (size_t)whole_value(o, id);
}

static mcsa_expr found_place(const mcsa_step_outcome *o, size_t place)
{
    MCSA_REQUIRE(o->algebra, place != SIZE_MAX, "an index is out of range");
    return whole(o, (double)place);
}

mcsa_expr mcsa_entry_in(mcsa_step_outcome *o, node_id table, size_t place)
{
    const formula_graph *graph = o->system->graph;
    formula_node node = graph->nodes[table], write = graph->nodes[node.b];
    if (fixed_entries(o, table))
        return mcsa_literal(o->algebra, fixed_entries(o, table)[place]);
    if (mcsa_is_table_node(graph, table, TABLE_WRITTEN))
        return mcsa_place_in(o, write.a) == place ? mcsa_value_in(o, write.b)
                                                  : mcsa_entry_in(o, node.a, place);
    MCSA_REQUIRE(o->algebra, node.op == OP_TABLE && node.which <= TABLE_OF_PAIRS,
                 "it reads a table that varies");
    size_t outer = o->draws->index;
    o->draws->index = place;
    mcsa_expr entry = mcsa_value_in(o, node.a);
    o->draws->index = outer;
    return entry;
}

static mcsa_expr table_value(mcsa_step_outcome *o, node_id id)
{
    const mcsa_typed_model *model = o->system->model;
    const mcsa_mdp *mdp = &model->mdp;
    formula_node node = o->system->graph->nodes[id];
    size_t place;
    switch (node.which) {
    case TABLE_INDEX:
        return whole(o, (double)o->draws->index);
    case TABLE_STATE_PLACE:
        return found_place(o, mcsa_place_numbered(&model->states, whole_value(o, node.a)));
    case TABLE_PAIR_PLACE:
        place = mcsa_place_in(o, node.a);
        return found_place(o, mcsa_pair_of(model, place, whole_value(o, node.b)));
    case TABLE_ENTRY:
        return mcsa_entry_in(o, node.a, mcsa_place_in(o, node.b));
    case TABLE_START:
        return whole(o, model->starts[draw_evenly(o, model->start_count)]);
    case TABLE_ACTION:
        return draw_action(o, id);
    case TABLE_MOVE:
        return draw_move(o, id);
    case TABLE_REWARD:
        return mcsa_literal(o->algebra, mdp->reward[mcsa_place_in(o, node.a)]);
    case TABLE_ARRIVAL: /* read only if the episode goes on, so the state has a number */
        place = mdp->next[mcsa_place_in(o, node.a)];
        return whole(o, model->states.numbers[place]);
    case TABLE_ENDS:
        return whole(o, mcsa_action_count(&mdp->shape, mdp->next[mcsa_place_in(o, node.a)]) == 0);
    default: /* that of a whole table is a constant, unless the table varies */
        return reduce_row(o, node);
    }
}

bool mcsa_is_true_in(mcsa_step_outcome *o, node_id id)
{
    mcsa_expr x = mcsa_value_in(o, id);
    require_clear(o, x, id, ZERO);
    return !mcsa_is_zero(x);
}

static mcsa_expr operation_value(mcsa_step_outcome *o, formula_node node)
{
    if (node.op == OP_WHEN || node.op == OP_UNLESS) {
        bool is_taken = mcsa_is_true_in(o, node.a) == (node.op == OP_WHEN);
        return is_taken ? mcsa_value_in(o, node.b) : o->algebra->zero;
    }
    mcsa_expr a = mcsa_value_in(o, node.a);
    mcsa_expr b = mcsa_value_in(o, node.b);
    if ((node.op >= OP_LESS && node.op <= OP_EQUAL) || node.op == OP_SIGN)
        require_clear(o, mcsa_minus(a, b), node.a, node.b);
    mcsa_expr value = mcsa_applied(node.op, node.which, a, b);
    if (node.op == OP_FLOOR) {
        require_clear(o, mcsa_minus(a, value), node.a, ZERO);
        require_clear(o, mcsa_minus(a, mcsa_plus_integer(value, 1)), node.a, ZERO);
    }
    return value;
}

static mcsa_expr node_value(mcsa_step_outcome *o, node_id id)
{
    formula_node node = o->system->graph->nodes[id];
    switch (node.op) {
    case OP_CONSTANT:
        return mcsa_literal(o->algebra, node.value);
    case OP_UNKNOWN: /* not a table, which is read by its entries */
        MCSA_REQUIRE(o->algebra, o->mode, "a state has no value at the start");
        return o->mode[node.which];
    case OP_COLUMN:
        return plain_draw(o, id);
    case OP_TABLE:
        return table_value(o, id);
    default:
        MCSA_REQUIRE(o->algebra, node.op >= OP_ADD, "it depends on k");
        return operation_value(o, node);
    }
}

mcsa_expr mcsa_value_in(mcsa_step_outcome *o, node_id id)
{
    struct mcsa_draws_made *draws = o->draws;
    unsigned depends = o->system->graph->nodes[id].depends;
    bool known = depends ? draws->serials[id] == draws->serial : draws->values[id] != NULL;
    if (!known || depends & ON_INDEX) {
        draws->values[id] = node_value(o, id);
        draws->serials[id] = draws->serial;
    }
    return draws->values[id];
}

/* An interval for what a formula was meant to be in this outcome, were the model's numbers not
 * rounded. A comparison has been shown not to rest on that. */
static mcsa_interval as_meant(mcsa_step_outcome *o, node_id id)
{
    formula_node node = o->system->graph->nodes[id];
    mcsa_expr value = mcsa_value_in(o, id);
    mcsa_interval x = mcsa_enclose(value, MCSA_EVERYWHERE);
    mcsa_spend(o->algebra, 1);
    if (node.op < OP_ADD || node.op == OP_TABLE) {
        double error = MCSA_MODEL_ROUNDING * mcsa_magnitude(x);
        error += node.op == OP_CONSTANT ? 0 : o->system->model->value_error;
        return mcsa_is_integer(value) ? x : mcsa_widened(x, error);
    }
    if (node.op == OP_WHEN || node.op == OP_UNLESS) {
        bool is_taken = mcsa_is_zero(mcsa_value_in(o, node.a)) == (node.op == OP_UNLESS);
        return is_taken ? as_meant(o, node.b) : x;
    }
    if ((node.op >= OP_LESS && node.op <= OP_EQUAL) || node.op == OP_SIGN || node.op == OP_FLOOR)
        return x;
    return mcsa_interval_operate(node.op, node.which, as_meant(o, node.a), as_meant(o, node.b));
}

double mcsa_rounding_in(mcsa_step_outcome *o, node_id id)
{
    mcsa_interval x = as_meant(o, id);
    return x.high - x.low;
}
