#include "formula/graph.h"

#include <stdlib.h>

enum { FIRST_SLOTS = 1024, LARGEST_MULTIPLIED_POWER = 16 };

/* Nodes never move, so there is room for them all. Most of it is never touched. */
formula_graph *mcsa_graph_open(mcsa_arena *arena)
{
    formula_graph *graph = MCSA_NEW(arena, formula_graph, 1);
    formula_node *nodes = mcsa_adopt(arena, malloc(sizeof *nodes * MOST_NODES), free);
    node_id *table = mcsa_adopt(arena, malloc(sizeof *table * 2 * MOST_NODES), free);
    if (!graph || !nodes || !table)
        return NULL;
    nodes[ZERO] = (formula_node){.is_condition = true};
    memset(table, 0, FIRST_SLOTS * sizeof *table);
    *graph = (formula_graph){.nodes = nodes, .count = 1, .table = table, .slots = FIRST_SLOTS};
    return graph;
}

static uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static bool is_condition(const formula_node *nodes, formula_node node)
{
    formula_node a = nodes[node.a], b = nodes[node.b];
    if (node.op == OP_MIN || node.op == OP_MAX)
        return a.is_condition && b.is_condition;
    if (node.op == OP_ADD) /* 1 - (x == y) */
        return a.value == 1 && b.op == OP_MULTIPLY && nodes[b.a].value == -1 &&
               nodes[b.b].op == OP_EQUAL;
    return (node.op >= OP_LESS && node.op <= OP_EQUAL) ||
           (node.op == OP_CONSTANT && node.value == 1);
}

static unsigned dependence_of(const formula_node *nodes, formula_node node)
{
    static const unsigned of_names[OP_ADD] = {[OP_K] = ON_K,
                                              [OP_UNKNOWN] = ON_UNKNOWNS,
                                              [OP_COLUMN] = ON_COLUMNS,
                                              [OP_PARAMETER] = ON_PARAMETERS};
    unsigned inherited = nodes[node.a].depends | nodes[node.b].depends;
    if (node.op != OP_TABLE && node.op != OP_CALL)
        return node.op < OP_ADD ? of_names[node.op] : inherited;
    if (node.op == OP_CALL || node.which > TABLE_OF_PAIRS)
        return ON_TABLES | inherited;
    return ON_TABLES | (node.which == TABLE_INDEX ? ON_INDEX : inherited & ~(unsigned)ON_INDEX);
}

/* The slot that has the node, or else the empty one that it would take. */
static node_id *slot_for(const formula_graph *graph, formula_node node)
{
    uint64_t key = bits_of(node.value) ^
                   ((uint64_t)node.a << 40 | (uint64_t)node.b << 20 | node.which << 5 | node.op);
    for (uint64_t place = mcsa_splitmix(&key);; place++) {
        node_id *slot = &graph->table[place & (graph->slots - 1)];
        formula_node old = graph->nodes[*slot];
        if (!*slot || (old.op == node.op && old.a == node.a && old.b == node.b &&
                       old.which == node.which && bits_of(old.value) == bits_of(node.value)))
            return slot;
    }
}

static node_id find_or_add(formula_graph *graph, formula_node node)
{
    if (2 * graph->count > graph->slots) {
        graph->slots *= 2;
        memset(graph->table, 0, graph->slots * sizeof *graph->table);
        for (node_id id = 1; id < graph->count; id++)
            *slot_for(graph, graph->nodes[id]) = id;
    }
    node_id *slot = slot_for(graph, node);
    if (*slot)
        return *slot;
    graph->full |= graph->count == MOST_NODES;
    if (graph->full)
        return ZERO;
    node.depends = dependence_of(graph->nodes, node);
    node.is_condition = is_condition(graph->nodes, node);
    graph->nodes[graph->count] = node;
    return *slot = graph->count++;
}

node_id mcsa_node_constant(formula_graph *graph, double value)
{
    return bits_of(value) == 0 ? ZERO : find_or_add(graph, (formula_node){.value = value});
}

node_id mcsa_node_name(formula_graph *graph, formula_op op, size_t which)
{
    return find_or_add(graph, (formula_node){.op = op, .which = (uint32_t)which});
}

node_id mcsa_node_opaque(formula_graph *graph, formula_op op, size_t which, node_id a, node_id b)
{
    return find_or_add(graph, (formula_node){op, a, b, .which = (uint32_t)which});
}

/* NaN unless the node is a constant. */
static double constant_at(const formula_graph *graph, node_id id)
{
    return graph->nodes[id].op == OP_CONSTANT ? graph->nodes[id].value : NAN;
}

/* Sums and products of two of these are whole numbers of at most 15 digits. */
static bool is_small_integer(double x)
{
    return x == floor(x) && fabs(x) < 3e7;
}

bool mcsa_nearly_tie(double a, double b)
{
    return a != b && fabs(a - b) <= MCSA_NEAR_TIE * fmax(fabs(a), fabs(b));
}

bool mcsa_may_tie(const formula_graph *graph, double a, double b)
{
    return mcsa_nearly_tie(a, b) || (a != b && fabs(a - b) <= 2 * graph->solver_error);
}

static bool folds_exactly(const formula_graph *graph, formula_op op, double a, double b)
{
    if (op == OP_MULTIPLY && a == -1)
        return fabs(b) != M_PI && fabs(b) != M_E;
    if (op == OP_ADD || op == OP_MULTIPLY)
        return is_small_integer(a) && is_small_integer(b);
    return op >= OP_MIN && op <= OP_EQUAL && !mcsa_may_tie(graph, a, b);
}

static node_id folded(formula_graph *graph, formula_node node)
{
    formula_node a = graph->nodes[node.a], b = graph->nodes[node.b];
    if (a.depends || b.depends)
        return find_or_add(graph, node);
    node.value = mcsa_operate(node.op, node.which, a.value, b.value);
    bool literals = a.op == OP_CONSTANT && b.op == OP_CONSTANT;
    if (graph->exact && !(literals && folds_exactly(graph, node.op, a.value, b.value)))
        return find_or_add(graph, node);
    return mcsa_node_constant(graph, node.value);
}

/* By repeated squaring. */
static node_id whole_power(formula_graph *graph, node_id base, int n)
{
    if (n <= 0) {
        node_id one = mcsa_node_constant(graph, 1);
        return n == 0 ? one : mcsa_node(graph, OP_DIVIDE, one, whole_power(graph, base, -n));
    }
    node_id half = whole_power(graph, base, n / 2);
    node_id square = mcsa_node(graph, OP_MULTIPLY, half, half);
    return n % 2 ? mcsa_node(graph, OP_MULTIPLY, square, base) : square;
}

/* These give z if the node is `constant op z`, or 1 + exp(z); and otherwise ZERO. */
static node_id operand_after(const formula_graph *graph, node_id id, double constant, formula_op op)
{
    formula_node node = graph->nodes[id];
    return node.op == op && constant_at(graph, node.a) == constant ? node.b : ZERO;
}

static node_id exponent_in_one_plus_exp(const formula_graph *graph, node_id id)
{
    formula_node term = graph->nodes[operand_after(graph, id, 1, OP_ADD)];
    return term.op == OP_FUNCTION && term.which == MCSA_EXP ? term.a : ZERO;
}

node_id mcsa_node(formula_graph *graph, formula_op op, node_id a, node_id b)
{
    if ((op == OP_ADD || op == OP_MULTIPLY) && graph->nodes[a].op != OP_CONSTANT &&
        (graph->nodes[b].op == OP_CONSTANT || b < a))
        return mcsa_node(graph, op, b, a);
    double left = constant_at(graph, a), right = constant_at(graph, b);
    if ((op == OP_MULTIPLY && left == 1) || (op == OP_ADD && left == 0 && signbit(left)))
        return b;
    if ((op == OP_WHEN || op == OP_UNLESS) && !isnan(left))
        return (left != 0) == (op == OP_WHEN) ? b : mcsa_node_constant(graph, -0.0);
    if (graph->exact)
        return folded(graph, (formula_node){.op = op, .a = a, .b = b});
    if (op == OP_MULTIPLY && !isnan(left) && graph->nodes[b].op == OP_MULTIPLY) {
        double inner = constant_at(graph, graph->nodes[b].a);
        if (inner == -1 || (left == -1 && !isnan(inner)))
            return mcsa_node_scaled(graph, left * inner, graph->nodes[b].b);
    }
    int exponent;
    if (op == OP_DIVIDE && isnormal(right) && fabs(frexp(right, &exponent)) == 0.5)
        return mcsa_node_scaled(graph, 1 / right, a);
    if (op == OP_DIVIDE && exponent_in_one_plus_exp(graph, b)) {
        node_id z = mcsa_node_scaled(graph, -1, exponent_in_one_plus_exp(graph, b));
        return mcsa_node(graph, OP_MULTIPLY, a, mcsa_node(graph, OP_SIGMOID, z, ZERO));
    }
    if (op == OP_POWER && right == floor(right) && fabs(right) <= LARGEST_MULTIPLIED_POWER)
        return whole_power(graph, a, (int)right);
    if (op == OP_POWER && right == 0.5)
        return mcsa_node(graph, OP_SQRT, a, ZERO);
    if (op == OP_POWER && left == M_E)
        return mcsa_node_function(graph, MCSA_EXP, b);
    return folded(graph, (formula_node){.op = op, .a = a, .b = b});
}

static node_id softplus(formula_graph *graph, double outer, double inner, node_id z)
{
    node_id argument = mcsa_node_scaled(graph, inner, z);
    return mcsa_node_scaled(graph, outer, mcsa_node(graph, OP_SOFTPLUS, argument, ZERO));
}

/* The usual spellings of the logistic loss overflow, or lose every digit, once |z| is large.
 * Softplus, log(1 + exp(z)), is computed so that it does neither. */
node_id mcsa_node_function(formula_graph *graph, mcsa_function f, node_id a)
{
    if (f == MCSA_LOG || f == MCSA_LOG1P) {
        node_id whole = f == MCSA_LOG ? a : mcsa_node_from(graph, 1, 1, a);
        node_id taken_from_one =
            operand_after(graph, operand_after(graph, whole, 1, OP_ADD), -1, OP_MULTIPLY);
        if (exponent_in_one_plus_exp(graph, whole))
            return softplus(graph, 1, 1, exponent_in_one_plus_exp(graph, whole));
        if (graph->nodes[whole].op == OP_SIGMOID)
            return softplus(graph, -1, -1, graph->nodes[whole].a);
        if (graph->nodes[taken_from_one].op == OP_SIGMOID)
            return softplus(graph, -1, 1, graph->nodes[taken_from_one].a);
    }
    return folded(graph, (formula_node){.op = OP_FUNCTION, .a = a, .which = f});
}

node_id mcsa_node_if(formula_graph *graph, node_id condition, node_id then, node_id otherwise)
{
    node_id when = mcsa_node(graph, OP_WHEN, condition, then);
    return mcsa_node(graph, OP_ADD, when, mcsa_node(graph, OP_UNLESS, condition, otherwise));
}

node_id mcsa_node_truth(formula_graph *graph, node_id id)
{
    if (graph->nodes[id].is_condition)
        return id;
    return mcsa_node_from(graph, 1, -1, mcsa_node(graph, OP_EQUAL, id, ZERO));
}

static bool may_fail(const formula_graph *graph, formula_node node)
{
    double b = constant_at(graph, node.b);
    if (!node.depends)
        return !isfinite(node.value);
    if (node.op == OP_POWER)
        return b < 0 || b != floor(b);
    if (node.op == OP_FUNCTION)
        return node.which != MCSA_EXP && node.which != MCSA_SIN && node.which != MCSA_COS &&
               node.which != MCSA_TANH;
    if (node.op == OP_GAMMA) /* a constant shape has been checked */
        return graph->nodes[node.a].depends;
    return node.op == OP_SQRT || node.op == OP_TABLE;
}

static node_id with_fault(formula_graph *graph, node_id value, node_id fault)
{
    return fault == ZERO ? value : mcsa_node(graph, OP_ADD, value, fault);
}

/* 0 where the node is defined, and else undefined. It depends on no more than decides that. */
static node_id fault_of(formula_graph *graph, node_id id)
{
    formula_node node = graph->nodes[id];
    if (node.fault)
        return node.fault - 1;
    node_id fault = ZERO;
    if (may_fail(graph, node)) {
        fault = mcsa_node(graph, OP_MULTIPLY, ZERO, id);
    } else if (node.depends) {
        fault = node.op == OP_DIVIDE ? mcsa_node(graph, OP_DIVIDE, ZERO, node.b)
                                     : fault_of(graph, node.b);
        if (fault != ZERO && (node.op == OP_WHEN || node.op == OP_UNLESS))
            fault = mcsa_node(graph, node.op, node.a, fault);
        fault = with_fault(graph, fault, fault_of(graph, node.a));
    }
    graph->nodes[id].fault = fault + 1;
    return fault;
}

node_id mcsa_node_needing(formula_graph *graph, node_id value, node_id needed)
{
    return graph->exact ? with_fault(graph, value, fault_of(graph, needed)) : value;
}

formula_copier mcsa_copier_open(mcsa_arena *arena, const formula_graph *from, formula_graph *to)
{
    return (formula_copier){from, to, MCSA_NEW(arena, node_id, from->count)};
}

node_id mcsa_copy(const formula_copier *copier, node_id id)
{
    if (copier->copies[id])
        return copier->copies[id] - 1;
    formula_node node = copier->from->nodes[id];
    node_id copy;
    if (node.op == OP_CONSTANT) {
        copy = mcsa_node_constant(copier->to, node.value);
    } else if (node.op < OP_ADD) {
        copy = mcsa_node_name(copier->to, node.op, node.which);
    } else {
        node_id a = mcsa_copy(copier, node.a);
        node_id b = node.op < OP_ABS ? mcsa_copy(copier, node.b) : ZERO;
        if (node.op == OP_FUNCTION)
            copy = mcsa_node_function(copier->to, (mcsa_function)node.which, a);
        else if (node.op == OP_TABLE)
            copy = mcsa_node_opaque(copier->to, node.op, node.which, a, b);
        else
            copy = mcsa_node(copier->to, node.op, a, b);
    }
    mcsa_copy_as(copier, id, copy);
    return copy;
}

uint32_t *mcsa_count_uses(mcsa_arena *arena, const mcsa_formula *formula)
{
    uint32_t *uses = MCSA_NEW(arena, uint32_t, formula->end);
    if (!uses)
        return NULL;
    for (size_t i = 0; i < formula->output_count; i++)
        uses[formula->outputs[i]]++;
    for (node_id id = formula->end; id-- > 0;)
        if (uses[id]) {
            uses[formula->graph->nodes[id].a]++;
            uses[formula->graph->nodes[id].b]++;
        }
    return uses;
}

mcsa_formula_uses mcsa_formula_used(const mcsa_formula *formula)
{
    return formula->graph->uses;
}

size_t mcsa_formula_outputs(const mcsa_formula *formula)
{
    return formula->output_count;
}

void mcsa_formula_attach(mcsa_formula *formula, const double *cells)
{
    formula->graph->cells = cells;
}
