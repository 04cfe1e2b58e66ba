/* A purse that loses 0.1 at a time reaches exactly 0, but in floating point it reaches 1e-17.
 *
 * So each quantity that is compared, rounded or tested for its sign is given a scale: the size of
 * the largest term that went into it. Sides that differ by no more than rounding at that scale are
 * tied. They may instead have crept together, as 1 - 2^-k and 1 do. A tie is therefore ambiguous if
 * the gap before it was small already, or if it comes from a function that saturates, like tanh. */
#include <float.h>

#include "typed/sampled/sampled.h"

/* Each step may add 32 roundings, with those of 64 steps to begin with. A gap that is squared at
 * each step, as in Newton's method, cannot pass from above NEAR to below that in one. */
static const double ROUNDING_OF_A_STEP = 0x1p-48, HEAD_START = 64, NEAR = 0x1p-16;
static const double NEAR_UNDERFLOW = 0x1p-900;

typedef enum { WHOLE, RATIONAL, SATURATING } number_kind;

typedef struct {
    mcsa_system *system;
    formula_graph *graph;
    formula_copier copier;
    struct node_facts {
        number_kind kind;
        node_id scale[2]; /* one more than each; 0 until it is needed */
    } * facts;
    size_t *scale_states; /* for each state, likewise */
    node_id ambiguity;
    double typical; /* the least scale of a state that is not followed; 0 to follow each */
} rewriter;

static node_id apply(const rewriter *r, formula_op op, node_id a, node_id b)
{
    return mcsa_node(r->graph, op, a, b);
}

static node_id number(const rewriter *r, double value)
{
    return mcsa_node_constant(r->graph, value);
}

static node_id absolute(const rewriter *r, node_id a)
{
    return apply(r, OP_ABS, a, ZERO);
}

static node_id larger(const rewriter *r, node_id a, node_id b)
{
    if (a == ZERO || a == b)
        return b;
    return b == ZERO ? a : apply(r, OP_MAX, a, b);
}

/* A whole number is exact. But states that are multiplied or added together soon have too many
 * digits, as Fibonacci's numbers do. */
static number_kind kind_of(const rewriter *r, formula_node node)
{
    const formula_node *nodes = r->graph->nodes;
    number_kind a = r->facts[node.a].kind, b = r->facts[node.b].kind, both = a > b ? a : b;
    number_kind inexact = both == WHOLE ? RATIONAL : both;
    if (node.op == OP_CONSTANT)
        return node.value == floor(node.value) && fabs(node.value) < 0x1p53 ? WHOLE : RATIONAL;
    if (node.op == OP_COLUMN)
        return mcsa_draw_values(r->system->draws[node.which]) ? WHOLE : RATIONAL;
    if (node.op == OP_UNKNOWN) {
        a = r->facts[r->system->states[node.which].start].kind;
        b = r->facts[r->system->states[node.which].next].kind;
        return a > b ? a : b;
    }
    if (node.op == OP_TABLE)
        return mcsa_is_label(node) ? WHOLE : RATIONAL;
    if (node.is_condition || node.op == OP_K || node.op == OP_SIGN || node.op == OP_FLOOR)
        return WHOLE;
    if (node.op == OP_WHEN || node.op == OP_UNLESS)
        return b;
    if (node.op == OP_MULTIPLY)
        return (node.depends & ON_UNKNOWNS) && nodes[node.a].value != -1 ? inexact : both;
    bool chooses = nodes[node.a].op == OP_WHEN && nodes[node.b].op == OP_UNLESS;
    if (node.op == OP_ADD && (nodes[node.a].depends & nodes[node.b].depends & ON_UNKNOWNS))
        return chooses ? both : inexact;
    if (node.op == OP_ADD || node.op == OP_MIN || node.op == OP_MAX || node.op == OP_ABS)
        return both;
    return node.op >= OP_SIGMOID && (node.depends & ON_PATH) ? SATURATING : inexact;
}

static void find_kinds(const rewriter *r)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (node_id id = 0; id < r->graph->count; id++) {
            number_kind kind = kind_of(r, r->graph->nodes[id]);
            changed |= kind != r->facts[id].kind;
            r->facts[id].kind = kind;
        }
    }
}

/* Within a step, a factor magnifies an error. A state's scale is never magnified, since such a
 * bound would grow without end even where the recursion is stable. */
static node_id magnified(const rewriter *r, node_id scale, node_id factor, bool within_step)
{
    if (scale == ZERO)
        return ZERO;
    factor = absolute(r, factor);
    return apply(r, OP_MULTIPLY, scale,
                 within_step ? factor : apply(r, OP_MIN, factor, number(r, 1)));
}

static node_id scale_of(const rewriter *r, node_id id, bool within_step);

static node_id scale_of_operation(const rewriter *r, node_id id, bool within_step)
{
    formula_node node = r->graph->nodes[id];
    node_id a = mcsa_copy(&r->copier, node.a), b = mcsa_copy(&r->copier, node.b);
    node_id y = mcsa_copy(&r->copier, id), of_b = scale_of(r, node.b, within_step);
    if (node.op == OP_WHEN || node.op == OP_UNLESS)
        return apply(r, node.op, r->graph->nodes[y].op == node.op ? r->graph->nodes[y].a : a, of_b);
    node_id of_a = scale_of(r, node.a, within_step);
    if (node.op == OP_MIN || node.op == OP_MAX)
        return mcsa_node_if(r->graph, apply(r, OP_EQUAL, y, a), of_a, of_b);
    if (node.op == OP_MULTIPLY) {
        of_a = magnified(r, of_a, b, within_step);
        of_b = magnified(r, of_b, a, within_step);
    } else if (node.op == OP_DIVIDE) {
        of_a = magnified(r, of_a, apply(r, OP_DIVIDE, number(r, 1), b), within_step);
        of_b = magnified(r, of_b, apply(r, OP_DIVIDE, y, b), within_step);
    } else if (node.op == OP_SQRT && of_a != ZERO) {
        node_id floor = apply(r, OP_SQRT, mcsa_node_scaled(r->graph, DBL_EPSILON, of_a), ZERO);
        of_a = apply(r, OP_DIVIDE, of_a, larger(r, larger(r, y, floor), number(r, DBL_MIN)));
    }
    return larger(r, absolute(r, y), larger(r, of_a, of_b));
}

static node_id scale_of(const rewriter *r, node_id id, bool within_step)
{
    formula_node node = r->graph->nodes[id];
    node_id *known = &r->facts[id].scale[within_step];
    if (r->facts[id].kind == WHOLE || node.op == OP_COLUMN)
        return ZERO;
    if (node.op == OP_CONSTANT || node.op == OP_TABLE)
        return absolute(r, mcsa_copy(&r->copier, id));
    if (node.op == OP_UNKNOWN && r->typical > 0)
        return larger(r, absolute(r, id), number(r, r->typical));
    if (node.op == OP_UNKNOWN) {
        if (!r->scale_states[node.which])
            r->scale_states[node.which] = 1 + mcsa_add_state(r->system, ZERO);
        return mcsa_state_node(r->system, r->scale_states[node.which] - 1);
    }
    if (!*known)
        *known = 1 + scale_of_operation(r, id, within_step);
    return *known - 1;
}

static node_id error_at(const rewriter *r, node_id scale)
{
    node_id steps = mcsa_node_from(r->graph, HEAD_START, 1, mcsa_node_name(r->graph, OP_K, 0));
    node_id relative = mcsa_node_scaled(r->graph, ROUNDING_OF_A_STEP, steps);
    return mcsa_node_from(r->graph, DBL_MIN, 1, apply(r, OP_MULTIPLY, relative, scale));
}

/* A node that is 1 where the gap is a tie. It takes two marks to make that ambiguous: one if
 * rounding took place, one if the gap before was small, and one more if that gap was about to
 * underflow. */
static node_id tie_of(rewriter *r, node_id gap, node_id scale, bool saturating)
{
    node_id size = absolute(r, gap), tie = apply(r, OP_LESS, size, error_at(r, scale));
    size_t state = mcsa_add_state(r->system, number(r, saturating));
    node_id before = mcsa_state_node(r->system, state);
    node_id near = apply(r, OP_LESS, size, mcsa_node_from(r->graph, NEAR_UNDERFLOW, NEAR, scale));
    node_id marks = apply(r, OP_ADD, saturating ? number(r, 1) : near,
                          apply(r, OP_LESS, size, number(r, NEAR_UNDERFLOW)));
    r->system->states[state].next = mcsa_node_if(r->graph, tie, before, marks);
    marks = apply(r, OP_ADD, before, apply(r, OP_LESS, ZERO, scale));
    r->ambiguity =
        larger(r, r->ambiguity, apply(r, OP_MIN, tie, apply(r, OP_LESS, number(r, 1), marks)));
    return tie;
}

/* Whether a + b has a density, as it does if one is a fresh continuous draw, moved or stretched. */
static bool has_density(const rewriter *r, node_id a, node_id b)
{
    const formula_node *nodes = r->graph->nodes;
    if (nodes[b].depends & ON_COLUMNS)
        return !(nodes[a].depends & ON_COLUMNS) && has_density(r, b, a);
    formula_node node = nodes[a];
    if (node.op == OP_COLUMN)
        return !mcsa_draw_values(r->system->draws[node.which]);
    bool stretched = node.op == OP_MULTIPLY && !nodes[node.a].depends && node.a != ZERO;
    return (node.op == OP_ADD || stretched) && has_density(r, node.a, node.b);
}

static void rewrite(rewriter *r, node_id id)
{
    formula_node node = r->graph->nodes[id];
    bool compares = node.op >= OP_LESS && node.op <= OP_EQUAL;
    bool tests = node.op == OP_WHEN || node.op == OP_UNLESS || node.op == OP_SIGN;
    node_id other = compares ? node.b : ZERO;
    number_kind left = r->facts[node.a].kind, right = r->facts[other].kind;
    if (!(compares || tests || node.op == OP_FLOOR) || (left == WHOLE && right == WHOLE) ||
        (node.depends & ON_INDEX) || has_density(r, node.a, other))
        return;
    node_id a = mcsa_copy(&r->copier, node.a), b = mcsa_copy(&r->copier, node.b);
    node_id level = compares ? b : ZERO;
    if (node.op == OP_FLOOR)
        level = apply(r, OP_FLOOR, mcsa_node_from(r->graph, 0.5, 1, a), ZERO);
    node_id scale = larger(r, scale_of(r, node.a, true), scale_of(r, other, true));
    node_id tie = tie_of(r, mcsa_node_difference(r->graph, a, level), scale,
                         left == SATURATING || right == SATURATING);
    mcsa_copy_as(&r->copier, id, apply(r, node.op, mcsa_node_if(r->graph, tie, level, a), b));
}

/* A state's scale may need those of others, so this goes on until none is missing. */
static void update_scales(const rewriter *r, size_t states)
{
    for (size_t count = 0; count != r->system->state_count;) {
        count = r->system->state_count;
        for (size_t i = 0; i < states; i++) {
            if (!r->scale_states[i])
                continue;
            mcsa_state state = r->system->states[i];
            node_id start = scale_of(r, state.start, true), next = scale_of(r, state.next, false);
            r->system->states[r->scale_states[i] - 1] = (mcsa_state){.start = start, .next = next};
        }
    }
}

mcsa_status mcsa_allow_for_rounding(mcsa_arena *arena, const mcsa_system *from, size_t count,
                                    const node_id *nodes, double typical,
                                    mcsa_error_tracked *rounded)
{
    *rounded = (mcsa_error_tracked){0};
    memcpy(rounded->nodes, nodes, count * sizeof *nodes);
    MCSA_TRY(mcsa_system_extract(arena, from, count, rounded->nodes, &rounded->system));
    mcsa_system *system = rounded->system;
    size_t states = system->state_count;
    node_id end = system->graph->count;
    rewriter r = {system,
                  system->graph,
                  mcsa_copier_open(arena, system->graph, system->graph),
                  MCSA_NEW(arena, struct node_facts, end),
                  MCSA_NEW(arena, size_t, states + 1),
                  .ambiguity = ZERO};
    MCSA_TRY(mcsa_arena_status(arena));
    find_kinds(&r);
    for (node_id id = 0; id < end; id++)
        rewrite(&r, id);
    r.typical = typical;
    rounded->error = error_at(&r, scale_of(&r, rounded->nodes[0], true));
    rounded->ambiguity = r.ambiguity;
    r.typical = 0;
    update_scales(&r, states);
    for (size_t i = 0; i < count; i++)
        rounded->nodes[i] = mcsa_copy(&r.copier, rounded->nodes[i]);
    for (size_t i = 0; i < states; i++) {
        system->states[i].start = mcsa_copy(&r.copier, system->states[i].start);
        system->states[i].next = mcsa_copy(&r.copier, system->states[i].next);
    }
    for (size_t j = 0; j < system->draw_count; j++)
        system->draws[j].chance = mcsa_copy(&r.copier, system->draws[j].chance);
    return mcsa_ok();
}
