/* The continuous mapping theorem, and bounded convergence, for tables.
 *
 * If the tables converge almost surely, so does any function of them that is continuous at their
 * limit, and a comparison that is strict there is eventually settled. If the tables also stay in a
 * box on which the function is bounded, it converges in mean square, and its mean does too.
 *
 * The function is worked out in intervals that hold the limit, and may not jump within them. */
#include "typed/theorems/chains.h"

typedef struct {
    mcsa_proof *p;
    const mcsa_system *system;
    mcsa_interval **limits; /* by state. With none, every entry may be anything. */
    mcsa_interval *values;  /* by node */
    bool *known;
} evaluator;

static evaluator evaluator_open(mcsa_proof *p, mcsa_interval **limits)
{
    const mcsa_system *system = p->recursion->system;
    return (evaluator){p, system, limits,
                       MCSA_TAKE(p->algebra, mcsa_interval, system->graph->count),
                       MCSA_TAKE(p->algebra, bool, system->graph->count)};
}

static mcsa_interval value_at(evaluator *e, node_id id, size_t index);

static mcsa_interval entry_at(evaluator *e, node_id table, size_t place)
{
    const formula_graph *graph = e->system->graph;
    const mcsa_typed_model *model = e->system->model;
    formula_node node = graph->nodes[table];
    if (node.op == OP_UNKNOWN && !e->limits)
        return mcsa_between(-INFINITY, INFINITY);
    if (node.op == OP_UNKNOWN) {
        MCSA_HYPOTHESIS(e->p, e->limits[node.which]);
        return e->limits[node.which][place];
    }
    if (node.which == TABLE_FIXED) {
        double x = model->fixed[(size_t)graph->nodes[node.a].value].values[place];
        double error = x == floor(x) ? 0 : model->value_error + MCSA_MODEL_ROUNDING * fabs(x);
        return mcsa_widened(mcsa_between(x, x), error);
    }
    MCSA_HYPOTHESIS(e->p, node.which <= TABLE_OF_PAIRS);
    return value_at(e, node.a, place);
}

/* The action whose entry is clearly the greatest. */
static mcsa_interval best_action(evaluator *e, node_id table, mcsa_exact_row row)
{
    const mcsa_typed_model *model = e->system->model;
    size_t best = row.first;
    for (size_t pair = row.first; pair < row.end; pair++)
        best = entry_at(e, table, pair).low > entry_at(e, table, best).low ? pair : best;
    for (size_t pair = row.first; pair < row.end; pair++) {
        mcsa_interval other = entry_at(e, table, pair);
        bool is_clear = pair == best || other.high < entry_at(e, table, best).low;
        MCSA_HYPOTHESIS(e->p, !other.undefined && (is_clear || !e->limits));
    }
    double action = model->actions.numbers[model->mdp.action[best]];
    return e->limits ? mcsa_between(action, action) : mcsa_between(-INFINITY, INFINITY);
}

static size_t constant_place(const evaluator *e, node_id id)
{
    MCSA_HYPOTHESIS(e->p, !e->system->graph->nodes[id].depends);
    return (size_t)e->system->graph->nodes[id].value;
}

static mcsa_interval reduction(evaluator *e, formula_node node)
{
    static const formula_op joins[] = {
        [TABLE_MAX] = OP_MAX,     [TABLE_MIN] = OP_MIN,     [TABLE_SUM] = OP_ADD,
        [TABLE_ROW_MAX] = OP_MAX, [TABLE_ROW_MIN] = OP_MIN, [TABLE_ROW_SUM] = OP_ADD,
        [TABLE_ROW_MEAN] = OP_ADD};
    const mcsa_typed_model *model = e->system->model;
    MCSA_HYPOTHESIS(e->p, node.which >= TABLE_MAX && node.which <= TABLE_ROW_ARGMAX);
    mcsa_exact_row row = {0, mcsa_table_size(model, mcsa_layout_of(e->system, node.a))};
    if (node.which >= TABLE_ROW_MAX)
        row = mcsa_row_at(e->p->algebra, model, constant_place(e, node.b));
    if (node.which == TABLE_ROW_ARGMAX)
        return best_action(e, node.a, row);
    mcsa_interval result = entry_at(e, node.a, row.first);
    for (size_t place = row.first + 1; place < row.end; place++)
        result = mcsa_interval_operate(joins[node.which], 0, result, entry_at(e, node.a, place));
    double divisor = node.which == TABLE_ROW_MEAN ? (double)(row.end - row.first) : 1;
    return mcsa_interval_operate(OP_DIVIDE, 0, result, mcsa_between(divisor, divisor));
}

static mcsa_interval operation(evaluator *e, node_id id, size_t index)
{
    formula_node node = e->system->graph->nodes[id];
    MCSA_HYPOTHESIS(e->p, node.op == OP_CONSTANT || node.op >= OP_ADD);
    if (node.op == OP_CONSTANT)
        return mcsa_node_interval(e->system->graph, id, e->values);
    mcsa_interval a = value_at(e, node.a, index), b = value_at(e, node.b, index);
    mcsa_interval y = node.op == OP_MULTIPLY && node.a == node.b
                          ? mcsa_interval_power(a, 2)
                          : mcsa_interval_operate(node.op, node.which, a, b);
    if (e->limits && (node.op == OP_WHEN || node.op == OP_UNLESS))
        y.undefined |= !a.nonzero && a.low < a.high;
    if (e->limits &&
        ((node.op >= OP_LESS && node.op <= OP_EQUAL) || node.op == OP_SIGN || node.op == OP_FLOOR))
        y.undefined |= y.low < y.high;
    return y;
}

static mcsa_interval value_at(evaluator *e, node_id id, size_t index)
{
    formula_node node = e->system->graph->nodes[id];
    if (e->known[id])
        return e->values[id];
    mcsa_spend(e->p->algebra, 3);
    if (node.op != OP_TABLE)
        e->values[id] = operation(e, id, index);
    else if (node.which == TABLE_ENTRY)
        e->values[id] =
            entry_at(e, node.a, node.depends & ON_INDEX ? index : constant_place(e, node.b));
    else
        e->values[id] = reduction(e, node);
    e->known[id] = !(node.depends & ON_INDEX);
    return e->values[id];
}

/* The statement, entry by entry */

typedef struct {
    evaluator limit, anywhere;
    bool bounded;
    double scale;
    size_t entry;

    bool holds;
    mcsa_interval value, claimed;
} comparison;

static void compare_entry(mcsa_proof *p, void *context)
{
    comparison *c = context;
    const mcsa_statement *s = p->statement;
    if (s->entries)
        s = s->entries + (mcsa_is_table(s->shape) ? 0 : c->entry);
    MCSA_HYPOTHESIS(p, !s->summed && !s->covariance);
    c->value = value_at(&c->limit, s->subject, c->entry);
    c->claimed = value_at(&c->limit, s->claimed, c->entry);
    MCSA_HYPOTHESIS(p, mcsa_is_bounded(c->value) && mcsa_is_bounded(c->claimed));
    if (s->kind <= MCSA_EVENTUALLY || s->kind == MCSA_CONVERGES) {
        c->holds = s->kind == MCSA_CONVERGES || c->value.low != 0;
        return;
    }
    c->value = s->variance ? mcsa_between(0, 0) : c->value;
    c->holds = !s->infinity &&
               mcsa_agrees_to_rounding(p, c->value, c->claimed,
                                       value_at(&c->limit, s->tolerance, c->entry), c->scale);
    if (s->kind == MCSA_MEAN_LIMIT || (s->kind == MCSA_IN_MEAN_SQUARE && c->holds))
        MCSA_HYPOTHESIS(p, c->bounded && !value_at(&c->anywhere, s->subject, c->entry).undefined);
}

static double shown(mcsa_interval x)
{
    return x.low <= 0 && x.high >= 0 ? 0 : x.low / 2 + x.high / 2;
}

static void explain(mcsa_proof *p, const comparison *c)
{
    const mcsa_statement *s = p->statement;
    mcsa_arena *arena = p->algebra->arena;
    const char *subject = s->entries ? s->entries->subject_text : s->subject_text;
    if (s->entries && !c->holds)
        subject =
            mcsa_format(arena, "entry %s of %s",
                        mcsa_describe_entry(arena, c->limit.system, s->shape, c->entry), subject);
    if (s->kind == MCSA_MEAN_LIMIT || (s->kind == MCSA_IN_MEAN_SQUARE && c->holds))
        mcsa_argue(p, "bounded convergence", "They stay bounded, so means converge too.");
    if (s->kind <= MCSA_EVENTUALLY)
        mcsa_argue(p, NULL, "Near it the condition is %s.", c->holds ? "true" : "false");
    else if (!c->holds && !s->infinity)
        mcsa_argue(p, NULL, "The limit of %s is %.12g, and not %.12g.", subject, shown(c->value),
                   shown(c->claimed));
    else if (!c->holds || !s->entries)
        mcsa_argue(p, NULL, "The limit of %s is %.12g.", subject, shown(c->value));
    else if (s->kind != MCSA_CONVERGES)
        mcsa_argue(p, NULL, "Every entry of the limit is within %.2g of the claimed one.",
                   p->resolution);
}

/* The entry to show is the one that is furthest off or, if all hold, the largest. */
static bool says_more(const comparison *c, const comparison *other)
{
    if (c->holds != other->holds)
        return !c->holds;
    if (c->holds)
        return fabs(shown(c->value)) > fabs(shown(other->value));
    return fabs(shown(c->value) - shown(c->claimed)) >
           fabs(shown(other->value) - shown(other->claimed));
}

/* One entry that fails refutes the whole, even if others are not known. */
static void conclude(mcsa_proof *p, comparison c)
{
    const mcsa_statement *s = p->statement;
    size_t count = mcsa_is_table(s->shape) ? mcsa_table_size(c.limit.system->model, s->shape.layout)
                                           : mcsa_node_count(s->shape);
    comparison deciding = c;
    size_t known = 0;
    for (c.entry = 0; c.entry < count; c.entry++)
        if (mcsa_try(p, compare_entry, &c) && (known++ == 0 || says_more(&c, &deciding)))
            deciding = c;
    MCSA_HYPOTHESIS(p, known == count || (known > 0 && !deciding.holds));
    p->entry = deciding.entry;
    explain(p, &deciding);
    mcsa_decide(p, deciding.holds);
}

void mcsa_by_table_limits(mcsa_proof *p, const mcsa_model_chain *chain,
                          const mcsa_table_learner *learners)
{
    const mcsa_system *system = p->recursion->system;
    mcsa_statement_kind kind = p->statement->kind;
    MCSA_HYPOTHESIS(p, kind == MCSA_INFINITELY_OFTEN || kind == MCSA_EVENTUALLY ||
                           kind == MCSA_MEAN_LIMIT || mcsa_is_about_path_limit(p->statement));
    MCSA_HYPOTHESIS(p, chain->chain.class_count == 1 && learners->size > 0);
    mcsa_interval **limits = MCSA_TAKE(p->algebra, mcsa_interval *, system->state_count);
    comparison c = {evaluator_open(p, limits), evaluator_open(p, NULL), .bounded = true};
    for (const mcsa_table_learner *learner = learners; learner->size > 0; learner++) {
        limits[learner->state] = mcsa_limits_by_contraction(p, learner);
        c.bounded &= learner->stays_bounded;
        for (size_t place = 0; place < learner->size; place++)
            if (learner->visits[place] != MCSA_PERHAPS_VISITED)
                c.scale = fmax(c.scale, mcsa_magnitude(limits[learner->state][place]));
    }
    /* A table is compared in the maximum norm. One number is not excused by others' sizes. */
    if (!mcsa_is_table(p->statement->shape))
        c.scale = fmin(c.scale, 1);
    conclude(p, c);
}
