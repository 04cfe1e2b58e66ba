/* Bounds on a quantity by interval arithmetic, and a calculus of tails that shows a mean to exist.
 *
 * X has degree d if it is no heavier than the d-th power of a normal draw. Degrees add in a
 * product, and exp(X) has every moment if d < 2. For heavier tails there is Hoelder's inequality:
 * if X and Y have the moments below p and q, then XY has those below 1/(1/p + 1/q). */
#include "typed/language/ranges.h"
#include "typed/sampled/sampled.h"

typedef struct {
    double low, high, degree, moments;
    bool discrete; /* it has finitely many values at any one step, so it is bounded there */
} tail;

static tail of_draw(mcsa_noise draw)
{
    mcsa_interval range = mcsa_draw_support(draw);
    if (mcsa_is_bounded(range))
        return (tail){range.low, range.high, 0, INFINITY, mcsa_draw_values(draw) > 0};
    if (draw.law.family == MCSA_STUDENT || draw.law.family == MCSA_CAUCHY)
        return (tail){range.low, range.high, INFINITY, draw.law.shape, false};
    return (tail){range.low, range.high, draw.law.family == MCSA_NORMAL ? 1 : 2, INFINITY, false};
}

static tail raised(tail a, double power)
{
    return (tail){.degree = a.degree * power, .moments = a.moments / power};
}

static tail either(tail a, tail b)
{
    return (tail){fmin(a.low, b.low), fmax(a.high, b.high), fmax(a.degree, b.degree),
                  fmin(a.moments, b.moments), a.discrete && b.discrete};
}

static const tail UNKNOWN = {.degree = INFINITY, .moments = 0};

static tail of_function(mcsa_function f, tail a)
{
    switch (f) {
    case MCSA_EXP:
    case MCSA_EXPM1:
    case MCSA_SINH:
    case MCSA_COSH:
        return a.degree < 2 ? (tail){.degree = a.degree ? INFINITY : 0, .moments = INFINITY}
                            : UNKNOWN;
    case MCSA_LOG:
    case MCSA_LOG2:
    case MCSA_LOG10:
        return a.low > 0 ? a : UNKNOWN;
    case MCSA_LOG1P:
        return a.low > -1 ? a : UNKNOWN;
    case MCSA_CBRT:
        return raised(a, 1.0 / 3);
    default:
        return UNKNOWN;
    }
}

static tail of_operation(formula_node node, tail a, tail b)
{
    switch (node.op) {
    case OP_ADD:
    case OP_MIN:
    case OP_MAX:
    case OP_ABS:
    case OP_FLOOR:
    case OP_SOFTPLUS:
    case OP_TABLE:
        return either(a, b);
    case OP_WHEN:
    case OP_UNLESS:
        return b;
    case OP_MULTIPLY:
        return (tail){.degree = a.degree + b.degree,
                      .moments = 1 / (1 / a.moments + 1 / b.moments)};
    case OP_DIVIDE:
        return b.discrete || b.low > 0 || b.high < 0 ? a : UNKNOWN;
    case OP_SQRT:
        return raised(a, 0.5);
    case OP_POWER:
        if (a.discrete)
            return of_function(MCSA_EXP, b);
        return b.low >= 0 && isnormal(b.high) ? raised(a, b.high) : UNKNOWN;
    case OP_FUNCTION:
        return of_function((mcsa_function)node.which, a);
    default:
        return UNKNOWN;
    }
}

typedef struct {
    const mcsa_system *system;
    tail k, *states, *nodes;
    mcsa_interval *ranges;
} analysis;

/* A return over t = 0, ..., T is at most the greatest reward times the sum of the discounts. */
static mcsa_interval range_of_returns(const mcsa_system *system, formula_node returns)
{
    const formula_node *nodes = system->graph->nodes;
    const mcsa_typed_model *model = system->model;
    double horizon = nodes[nodes[nodes[returns.b].b].b].value;
    double discounts = fmin(horizon + 1, 1 / (1 - model->mdp.gamma));
    return mcsa_between(model->least_reward * discounts, model->greatest_reward * discounts);
}

static tail of_node(const analysis *known, node_id id)
{
    formula_node node = known->system->graph->nodes[id];
    if (node.op == OP_K)
        return known->k;
    if (node.op == OP_UNKNOWN)
        return known->states[node.which];
    if (node.op == OP_COLUMN)
        return of_draw(known->system->draws[node.which]);
    mcsa_interval range = mcsa_node_interval(known->system->graph, id, known->ranges);
    tail a = known->nodes[node.a], b = known->nodes[node.b];
    bool chooses = node.op == OP_WHEN || node.op == OP_UNLESS;
    bool returns = node.op == OP_TABLE && node.which == TABLE_RETURNS;
    if (returns)
        range = range_of_returns(known->system, node);
    else if (node.op == OP_TABLE && node.which == TABLE_ENTRY)
        range = known->ranges[node.a];
    bool discrete = !node.depends || node.is_condition || node.op == OP_SIGN ||
                    mcsa_is_label(node) || returns || ((a.discrete || chooses) && b.discrete);
    if (discrete || isfinite(range.high - range.low))
        return (tail){range.low, range.high, 0, INFINITY, discrete};
    tail found = of_operation(node, a, b);
    return (tail){range.low, range.high, found.degree, found.moments, false};
}

static void analyse_step(const analysis *known)
{
    const formula_graph *graph = known->system->graph;
    for (node_id id = 0; id < graph->count; id++) {
        known->nodes[id] = of_node(known, id);
        known->ranges[id] = mcsa_between(known->nodes[id].low, known->nodes[id].high);
    }
}

/* Gives up whatever still changes, so that the search for an invariant ends. */
static tail widened(tail old, tail next)
{
    return (tail){next.low < old.low ? -INFINITY : old.low,
                  next.high > old.high ? INFINITY : old.high,
                  next.degree > old.degree ? INFINITY : old.degree,
                  next.moments < old.moments * (1 - 1e-12) ? 0 : old.moments, next.discrete};
}

/* Lets the states take in every later step. A few steps come first, to get past the start. */
static void find_invariant(const analysis *known)
{
    enum { FIRST_STEPS = 4 };
    bool changed = true;
    for (int round = 0; changed; round++) {
        analyse_step(known);
        changed = false;
        for (size_t i = 0; i < known->system->state_count; i++) {
            tail old = known->states[i];
            tail next = either(old, known->nodes[known->system->states[i].next]);
            next = known->states[i] = round < FIRST_STEPS ? next : widened(old, next);
            changed |= next.low < old.low || next.high > old.high || next.degree > old.degree ||
                       next.moments < old.moments || next.discrete != old.discrete;
        }
    }
}

mcsa_status mcsa_find_bounds(const mcsa_system *system, node_id quantity, size_t count,
                             mcsa_formula_bounds *bounds)
{
    MCSA_SCRATCH(scratch);
    analysis known = {system, (tail){1, 1, 0, INFINITY, true},
                      MCSA_NEW(&scratch, tail, system->state_count + 1),
                      MCSA_NEW(&scratch, tail, system->graph->count),
                      MCSA_NEW(&scratch, mcsa_interval, system->graph->count)};
    MCSA_TRY(mcsa_arena_status(&scratch));
    analyse_step(&known);
    for (size_t step = 0; step < count; step++) {
        for (size_t i = 0; i < system->state_count; i++)
            known.states[i] = known.nodes[step ? system->states[i].next : system->states[i].start];
        known.k.low = known.k.high = (double)step + 1;
        if (step + 1 < count) {
            analyse_step(&known);
        } else {
            known.k.high = INFINITY;
            find_invariant(&known);
        }
        tail found = known.nodes[quantity];
        bounds[step] = (mcsa_formula_bounds){found.low, found.high, found.moments, found.discrete};
    }
    return mcsa_ok();
}

bool mcsa_is_finite_chain(const mcsa_system *system)
{
    MCSA_SCRATCH(scratch);
    /* By node: its values are among finitely many, whatever the states are. */
    bool *finite = MCSA_NEW(&scratch, bool, system->graph->count), is_chain = finite != NULL;
    for (node_id id = 0; is_chain && id < system->graph->count; id++) {
        formula_node node = system->graph->nodes[id];
        if (!node.depends || node.is_condition || mcsa_is_label(node) ||
            mcsa_is_table_node(system->graph, id, TABLE_RETURNS))
            finite[id] = true;
        else if (mcsa_is_table_node(system->graph, id, TABLE_GREEDY))
            finite[id] = finite[node.b];
        else if (node.op == OP_COLUMN)
            finite[id] = mcsa_draw_values(system->draws[node.which]) > 0;
        else if (node.op != OP_UNKNOWN)
            finite[id] = finite[node.a] && finite[node.b];
        is_chain = node.op != OP_K;
    }
    for (size_t i = 0; is_chain && i < system->state_count; i++)
        is_chain = finite[system->states[i].next];
    return is_chain;
}
