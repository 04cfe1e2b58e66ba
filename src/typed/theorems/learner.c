/* Reads a table's update as a step toward a target, from its formula.
 *
 * The change of the entry is first written once in symbols, with a name for each part that algebra
 * cannot see into. It must be a formula in k, or in the entry's count of visits, times a linear
 * form in what is read from the table. Each outcome of a step then gives that form its
 * coefficients. */
#include "typed/language/ranges.h"
#include "typed/theorems/chains.h"

typedef struct part {
    enum { DECIDED_BY_OUTCOME, READ_FROM_TABLE, NOISE } kind;
    node_id node;
    mcsa_expr name, slope; /* if the outcome decides it, there is a slope only if it is computed */
    struct part *next;
} part;

typedef struct {
    mcsa_algebra *algebra;
    const mcsa_system *system;
    const formula_node *nodes;
    mcsa_table_learner learner;
    node_id table, place, value, old;
    mcsa_translation symbols;
    part *parts;
    mcsa_expr rest; /* what has no reading and no noise */

    bool *varies;          /* by node: no outcome decides it */
    bool *is_computed;     /* by node: it reads a table that was worked out in doubles */
    bool *is_tested;       /* by node: it is the condition of a choice */
    mcsa_interval *ranges; /* by node, of those in `symbols` */
    bool uses_k;
    node_id count; /* the entry of the table of visits; ZERO if there is none */
    mcsa_step_outcome outcome, start;
} reader;

static bool is_reading(formula_node node, const formula_node *nodes)
{
    return node.op == OP_TABLE && node.which >= TABLE_ENTRY && node.which <= TABLE_ROW_MEAN &&
           nodes[node.a].depends & ON_UNKNOWNS;
}

static void classify_nodes(reader *r)
{
    r->ranges = MCSA_TAKE(r->algebra, mcsa_interval, r->system->graph->count);
    r->varies = MCSA_TAKE(r->algebra, bool, r->system->graph->count);
    r->is_tested = MCSA_TAKE(r->algebra, bool, r->system->graph->count);
    r->is_computed = MCSA_TAKE(r->algebra, bool, r->system->graph->count);
    for (node_id id = 0; id < r->system->graph->count; id++) {
        formula_node node = r->nodes[id];
        if (node.op == OP_COLUMN) {
            r->varies[id] = !mcsa_draw_values(r->system->draws[node.which]);
        } else if (node.op == OP_TABLE) {
            r->varies[id] = is_reading(node, r->nodes);
            r->is_computed[id] = mcsa_is_table_node(r->system->graph, node.a, TABLE_FIXED);
        } else {
            r->varies[id] = node.op == OP_K || r->varies[node.a] || r->varies[node.b];
            r->is_computed[id] = r->is_computed[node.a] || r->is_computed[node.b];
        }
    }
}

/* The formula in symbols */

static bool is_entry_visited(const reader *r, node_id id)
{
    return mcsa_is_table_node(r->system->graph, id, TABLE_ENTRY) && r->nodes[id].b == r->place;
}

/* n[k+1](s, a) is the value that was written there. ZERO for anything else. */
static node_id value_just_written(const reader *r, node_id id)
{
    formula_node write = r->nodes[r->nodes[r->nodes[id].a].b];
    bool is_written = is_entry_visited(r, id) &&
                      mcsa_is_table_node(r->system->graph, r->nodes[id].a, TABLE_WRITTEN);
    return is_written && write.a == r->place ? write.b : ZERO;
}

static bool is_own_count(const reader *r, node_id id)
{
    formula_node table = r->nodes[r->nodes[id].a];
    return is_entry_visited(r, id) && table.op == OP_UNKNOWN &&
           mcsa_counted_place(r->system, table.which) == r->place;
}

static mcsa_expr first_count(reader *r, size_t place)
{
    size_t state = r->nodes[r->nodes[r->count].a].which;
    return mcsa_entry_in(&r->start, r->system->states[state].start, place);
}

static size_t first_live_place(const reader *r)
{
    const mcsa_typed_model *model = r->system->model;
    bool by_state = r->system->states[r->learner.state].layout == MCSA_PER_STATE;
    return by_state ? mcsa_place_numbered(&model->states, *model->starts) : 0;
}

/* Here k counts the visits. Where it starts from changes nothing that happens late. */
static void name_count(reader *r, node_id id)
{
    MCSA_REQUIRE(r->algebra, !r->count, "the step has two counts");
    r->count = id;
    mcsa_expr first = first_count(r, first_live_place(r));
    r->symbols.nodes[id] = mcsa_plus(first, r->algebra->k);
    r->ranges[id] = mcsa_between(mcsa_enclose(first, MCSA_EVERYWHERE).low, INFINITY);
}

static void name_part(reader *r, node_id id)
{
    part *named = MCSA_TAKE(r->algebra, part, 1);
    mcsa_interval everywhere = mcsa_between(-INFINITY, INFINITY);
    *named = (part){DECIDED_BY_OUTCOME, id, mcsa_name(r->algebra, OP_UNKNOWN, id, "x", everywhere),
                    .next = r->parts};
    if (r->varies[id])
        named->kind = r->nodes[id].op == OP_COLUMN ? NOISE : READ_FROM_TABLE;
    r->parts = named;
    r->symbols.nodes[id] = named->name;
    r->ranges[id] = r->varies[id] ? everywhere : mcsa_between(INFINITY, -INFINITY); /* none seen */
}

static void name_parts(reader *r, node_id id)
{
    formula_node node = r->nodes[id];
    if (r->symbols.nodes[id])
        return;
    r->uses_k |= node.op == OP_K;
    if (value_just_written(r, id)) {
        name_parts(r, value_just_written(r, id));
        r->symbols.nodes[id] = r->symbols.nodes[value_just_written(r, id)];
    } else if (is_own_count(r, id)) {
        name_count(r, id);
    } else if (node.op == OP_TABLE || node.op == OP_COLUMN ||
               (node.depends & ON_PATH && !r->varies[id])) {
        name_part(r, id);
    } else if (node.op >= OP_ADD) {
        r->is_tested[node.a] |= node.op == OP_WHEN;
        name_parts(r, node.a);
        name_parts(r, node.b);
    }
    mcsa_translated(r->symbols, id);
}

/* Algebra cancels n / n, so this is asked of the formula as it was typed. */
static void require_defined(reader *r)
{
    bool *is_part = MCSA_TAKE(r->algebra, bool, r->system->graph->count);
    for (const part *x = r->parts; x; x = x->next)
        is_part[x->node] = true;
    for (node_id id = 0; id <= r->value; id++) {
        if (is_part[id] || (r->count && id == r->count))
            continue;
        if (r->nodes[id].op == OP_K)
            r->ranges[id] = mcsa_between(1, INFINITY);
        else if (value_just_written(r, id))
            r->ranges[id] = r->ranges[value_just_written(r, id)];
        else if (r->symbols.nodes[id])
            r->ranges[id] = mcsa_node_interval(r->system->graph, id, r->ranges);
    }
    MCSA_REQUIRE(r->algebra, !r->ranges[r->value].undefined,
                 "an update was not shown to be defined at every step");
}

static void factor_out_step(reader *r)
{
    mcsa_algebra *algebra = r->algebra;
    mcsa_expr old = r->symbols.nodes[r->old], change = mcsa_minus(r->symbols.nodes[r->value], old);
    mcsa_expr slope = mcsa_linear_slope(change, old);
    MCSA_REQUIRE(algebra, slope && !mcsa_is_zero(slope), "the entry has no target");
    mcsa_expr step = *mcsa_collect(slope, ON_UNKNOWNS).coefficients;
    r->learner.step = mcsa_final_sign(mcsa_expansion(step)) < 0 ? mcsa_negated(step) : step;
    r->learner.by_visits = r->count;
    r->rest = mcsa_over(change, r->learner.step);
    MCSA_REQUIRE(algebra, !(r->rest->depends & ON_K) && !(r->uses_k && r->count),
                 "the target changes with time");
    for (part *x = r->parts; x; x = x->next) {
        if (x->kind == DECIDED_BY_OUTCOME)
            continue;
        x->slope = mcsa_linear_slope(r->rest, x->name);
        for (const part *y = r->parts; y; y = y->next)
            MCSA_REQUIRE(algebra,
                         x->slope &&
                             (y->kind == DECIDED_BY_OUTCOME || !mcsa_involves(x->slope, y->name)),
                         "the target is not linear in what it reads");
        r->rest = mcsa_at(r->rest, x->name, algebra->zero);
    }
    for (part *x = r->parts; x; x = x->next)
        if (r->is_computed[x->node])
            x->slope = mcsa_derivative(r->rest, x->name);
}

/* The target of one outcome */

static void add_reading(mcsa_target *target, size_t which, size_t place, mcsa_expr coefficient)
{
    mcsa_algebra *algebra = coefficient->algebra;
    if (mcsa_is_zero(coefficient))
        return;
    for (mcsa_reading *known = target->readings; known; known = known->next) {
        mcsa_spend(algebra, 0.05);
        if (known->which == which && known->place == place) {
            known->coefficient = mcsa_plus(known->coefficient, coefficient);
            return;
        }
    }
    mcsa_reading *reading = MCSA_TAKE(algebra, mcsa_reading, 1);
    *reading = (mcsa_reading){which, place, coefficient, target->readings};
    target->readings = reading;
}

/* The table, if the node is its entry at a formula's free index; and else ZERO. */
static node_id table_indexed(const reader *r, node_id id)
{
    bool is_entry = mcsa_is_table_node(r->system->graph, id, TABLE_ENTRY);
    return is_entry && r->nodes[id].depends & ON_INDEX ? r->nodes[id].a : ZERO;
}

/* In dot(pi(s, :), Q(s, :)), the table pi. */
static node_id weights_in(const reader *r, node_id products)
{
    formula_node product = r->nodes[r->nodes[products].a];
    node_id left = table_indexed(r, product.a), right = table_indexed(r, product.b);
    bool table_is_first = left == r->table;
    node_id values = table_is_first ? left : right, weights = table_is_first ? right : left;
    MCSA_REQUIRE(r->algebra, product.op == OP_MULTIPLY && values == r->table && weights,
                 "the target reads another table");
    return weights;
}

/* Under its own epsilon-greedy policy, a row's mean is (1 - epsilon) max + epsilon mean. */
static void add_weighted_row(reader *r, mcsa_target *target, formula_node node, mcsa_expr slope)
{
    mcsa_step_outcome *o = &r->outcome;
    size_t state = mcsa_place_in(o, node.b);
    mcsa_exact_row row = mcsa_row_at(r->algebra, r->system->model, state);
    node_id weights = node.a == r->table ? ZERO : weights_in(r, node.a);
    bool is_mean = node.which == TABLE_ROW_MEAN;
    if (mcsa_is_table_node(r->system->graph, weights, TABLE_GREEDY)) {
        mcsa_expr epsilon = mcsa_value_in(o, r->nodes[weights].b);
        MCSA_REQUIRE(r->algebra,
                     !is_mean && r->nodes[weights].a == r->table &&
                         !r->nodes[r->nodes[weights].b].depends,
                     "the target's policy varies");
        add_reading(target, TABLE_ROW_MAX, state, mcsa_minus(slope, mcsa_times(slope, epsilon)));
        slope = mcsa_times(slope, epsilon);
        weights = ZERO;
        is_mean = true;
    }
    slope = is_mean ? mcsa_scaled(slope, 1, row.end - row.first) : slope;
    for (size_t pair = row.first; pair < row.end; pair++)
        add_reading(target, TABLE_ENTRY, pair,
                    weights ? mcsa_times(slope, mcsa_entry_in(o, weights, pair)) : slope);
}

/* Times 1 - done, the reading at a fresh start adds nothing. It is defined, so that start need not
 * be drawn. */
static bool is_idle(reader *r, formula_node reading, mcsa_expr slope)
{
    node_id done = mcsa_done_of(r->system->graph, r->nodes[reading.b].a);
    return mcsa_is_zero(slope) && reading.a == r->table &&
           !mcsa_is_zero(mcsa_value_in(&r->outcome, done));
}

static void add_part(reader *r, mcsa_target *target, node_id id, mcsa_expr slope)
{
    formula_node node = r->nodes[id];
    if (id == r->old) {
        target->pull = mcsa_negated(slope);
        return;
    }
    if (is_idle(r, node, slope))
        return;
    if (node.which == TABLE_ROW_SUM || node.which == TABLE_ROW_MEAN) {
        add_weighted_row(r, target, node, slope);
    } else {
        MCSA_REQUIRE(r->algebra,
                     node.a == r->table && (node.which == TABLE_ENTRY || node.which > TABLE_SUM),
                     "the target reads another table");
        size_t place = mcsa_place_in(&r->outcome, node.b);
        if (node.which != TABLE_ENTRY)
            mcsa_row_at(r->algebra, r->system->model, place);
        add_reading(target, node.which, place, slope);
    }
}

/* A continuous draw gives the target its mean, and leaves the rest to the noise. */
static void add_noise(reader *r, mcsa_target *target, node_id id, mcsa_expr slope)
{
    mcsa_noise draw = r->system->draws[r->nodes[id].which];
    mcsa_interval support = mcsa_draw_support(draw);
    MCSA_REQUIRE(r->algebra, mcsa_moments_below(draw) > 2, "the noise has no variance");
    slong twice_mean = draw.law.family == MCSA_EXPONENTIAL ? 2 : draw.law.family == MCSA_UNIFORM;
    target->constant = mcsa_plus(target->constant, mcsa_scaled(slope, twice_mean, 2));
    target->size += mcsa_magnitude(mcsa_enclose(slope, MCSA_EVERYWHERE));
    r->learner.is_noisy = true;
    r->learner.stays_bounded &= mcsa_is_bounded(support);
}

/* A target may magnify the rounding of a table such as v_star, and then cancel the rest. */
static void add_rounding(reader *r, mcsa_target *target, node_id id, mcsa_expr slope)
{
    double gain = mcsa_magnitude(mcsa_enclose(slope, MCSA_EVERYWHERE));
    target->size += gain * mcsa_rounding_in(&r->outcome, id) / MCSA_MODEL_ROUNDING;
}

static mcsa_target target_of_outcome(reader *r)
{
    mcsa_substitution outcome = mcsa_substitution_open(r->algebra);
    for (const part *x = r->parts; x; x = x->next)
        if (x->kind == DECIDED_BY_OUTCOME) {
            mcsa_expr value = mcsa_value_in(&r->outcome, x->node);
            r->ranges[x->node] =
                mcsa_hull(r->ranges[x->node], mcsa_enclose(value, MCSA_EVERYWHERE));
            if (r->is_tested[x->node])
                mcsa_is_true_in(&r->outcome, x->node); /* it gives up if that rests on rounding */
            mcsa_let(outcome, x->name, value);
        }
    mcsa_target target = {mcsa_substituted(outcome, r->rest), .pull = r->algebra->zero};
    target.size = mcsa_magnitude(mcsa_enclose(target.constant, MCSA_EVERYWHERE));
    static void (*const add[])(reader *, mcsa_target *, node_id, mcsa_expr) = {
        [DECIDED_BY_OUTCOME] = add_rounding, [READ_FROM_TABLE] = add_part, [NOISE] = add_noise};
    for (const part *x = r->parts; x; x = x->next)
        if (x->slope)
            add[x->kind](r, &target, x->node, mcsa_substituted(outcome, x->slope));
    return target;
}

/* The box |x| <= B holds for a large B if the readings weigh less than the pull, or if they weigh
 * as much and nothing is added. */
static void note_bounds(mcsa_table_learner *learner, mcsa_target target)
{
    mcsa_expr margin = target.pull;
    for (const mcsa_reading *reading = target.readings; reading; reading = reading->next)
        margin = mcsa_minus(margin, mcsa_applied(OP_ABS, 0, reading->coefficient, NULL));
    double least = target.size > 0 ? MCSA_NEAR_TIE : 0;
    learner->stays_bounded &= mcsa_enclose(margin, MCSA_EVERYWHERE).low >= least;
    if (mcsa_compare(target.pull, learner->greatest_pull) > 0)
        learner->greatest_pull = target.pull;
}

/* Means over the outcomes */

static void add_target(mcsa_target *sum, mcsa_expr weight, mcsa_target target)
{
    sum->constant = mcsa_plus(sum->constant, mcsa_times(weight, target.constant));
    sum->pull = mcsa_plus(sum->pull, mcsa_times(weight, target.pull));
    sum->size += mcsa_magnitude(mcsa_enclose(weight, MCSA_EVERYWHERE)) * target.size;
    for (const mcsa_reading *reading = target.readings; reading; reading = reading->next)
        add_reading(sum, reading->which, reading->place, mcsa_times(weight, reading->coefficient));
}

static bool same_targets(mcsa_target a, mcsa_target b)
{
    mcsa_algebra *algebra = a.pull->algebra;
    if (!mcsa_same(a.constant, b.constant) || !mcsa_same(a.pull, b.pull))
        return false;
    mcsa_target gap = {algebra->zero, .pull = algebra->zero};
    add_target(&gap, algebra->one, a);
    add_target(&gap, mcsa_negated(algebra->one), b);
    while (gap.readings && mcsa_is_zero(gap.readings->coefficient))
        gap.readings = gap.readings->next;
    return !gap.readings;
}

/* Over the outcomes that share the draws made so far, which have chosen the entry. *more says
 * whether any other outcome is left. */
static mcsa_target mean_target(reader *r, bool recurrent, bool *more)
{
    mcsa_algebra *algebra = r->algebra;
    mcsa_step_outcome *o = &r->outcome;
    mcsa_target first = {0}, sum = {algebra->zero, .pull = algebra->zero};
    size_t choosing_draws = o->depth;
    bool is_first = true;
    do {
        mcsa_place_in(o, r->place);
        o->probability = algebra->one;
        mcsa_target target = target_of_outcome(r);
        MCSA_REQUIRE(algebra, o->probability, "the law of the target varies");
        if (is_first)
            first = target;
        else if (recurrent && !r->learner.is_noisy)
            r->learner.is_noisy = !same_targets(first, target);
        note_bounds(&r->learner, target);
        add_target(&sum, o->probability, target);
        is_first = false;
        *more = mcsa_next_outcome(o);
    } while (*more && o->shared >= choosing_draws);
    return sum;
}

static void follow_mode(reader *r, const mcsa_expr *mode, bool recurrent)
{
    mcsa_table_learner *learner = &r->learner;
    mcsa_first_outcome(&r->outcome, mode);
    for (bool more = true; more;) {
        size_t place = mcsa_place_in(&r->outcome, r->place);
        if (recurrent && r->outcome.sure)
            learner->visits[place] = MCSA_VISITED_FOR_EVER;
        else if (learner->visits[place] == MCSA_NEVER_VISITED)
            learner->visits[place] = MCSA_PERHAPS_VISITED;
        MCSA_REQUIRE(r->algebra,
                     !r->count ||
                         mcsa_same(first_count(r, place), first_count(r, first_live_place(r))),
                     "the counts start at different values");
        mcsa_target mean = mean_target(r, recurrent, &more), *known = &learner->targets[place];
        if (!recurrent)
            continue;
        MCSA_REQUIRE(r->algebra, !known->pull || same_targets(*known, mean),
                     "an entry's target depends on how it was reached");
        *known = mean;
    }
}

static void find_write(reader *r, size_t state)
{
    formula_graph *graph = r->system->graph;
    node_id next = r->system->states[state].next;
    r->table = r->nodes[next].a;
    MCSA_REQUIRE(r->algebra,
                 mcsa_is_table_node(graph, next, TABLE_WRITTEN) &&
                     r->nodes[r->table].op == OP_UNKNOWN && r->nodes[r->table].which == state,
                 "the table is not updated one entry at a time");
    r->place = r->nodes[r->nodes[next].b].a;
    r->value = r->nodes[r->nodes[next].b].b;
    r->old = mcsa_table_node(graph, TABLE_ENTRY, r->table, r->place);
}

mcsa_table_learner mcsa_learner_of(const mcsa_proof *p, const mcsa_model_chain *c, size_t state)
{
    mcsa_algebra *algebra = p->algebra;
    const mcsa_system *system = p->recursion->system;
    size_t size = mcsa_table_size(system->model, system->states[state].layout);
    reader r = {algebra, system, .nodes = system->graph->nodes};
    r.learner = (mcsa_table_learner){state,
                                     size,
                                     .stays_bounded = true,
                                     .greatest_pull = algebra->zero,
                                     .visits = MCSA_TAKE(algebra, mcsa_visits, size),
                                     .targets = MCSA_TAKE(algebra, mcsa_target, size)};
    find_write(&r, state);
    r.symbols = mcsa_translation_open(algebra, system->graph);
    r.outcome = mcsa_outcomes_open(algebra, system);
    r.start = mcsa_outcomes_open(algebra, system);
    classify_nodes(&r);
    name_parts(&r, r.old);
    name_parts(&r, r.value);
    factor_out_step(&r);
    for (size_t v = 0; v < c->chain.count; v++)
        follow_mode(&r, c->modes[v], c->chain.vertices[v].class != MCSA_TRANSIENT);
    require_defined(&r);
    r.learner.exploration_fades = c->fades || r.outcome.has_faded;
    for (size_t place = 0; place < size; place++)
        mcsa_entry_in(&r.start, system->states[state].start, place);
    MCSA_REQUIRE(algebra, r.start.depth == 0, "the table or its count starts at random");
    return r.learner;
}
