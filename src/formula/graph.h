/* A formula as a graph. Nodes are numbered so that operands come first, and none is made twice. */
#ifndef MCSA_FORMULA_GRAPH_H
#define MCSA_FORMULA_GRAPH_H

#include <math.h>

#include "base/elementary.h"
#include "formula/formula.h"

MCSA_BEGIN_DECLS

/* There is no subtraction: a + (-1 * b) rounds exactly as a - b does. */
typedef enum {
    OP_CONSTANT,
    OP_K,
    OP_UNKNOWN,
    OP_COLUMN,
    OP_PARAMETER, /* only in an exact graph */
    OP_ADD,       /* the first with two operands */
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_POWER,
    OP_MIN,
    OP_MAX,
    OP_LESS,
    OP_AT_MOST,
    OP_EQUAL,
    OP_WHEN, /* b if a is not 0, and else -0: a choice is the sum of two of these */
    OP_UNLESS,
    OP_GAMMA, /* the logarithm of a gamma variate of shape a, made from the uniform draw b */
    OP_TABLE, /* opaque to scalar algebra; typed/language/table.h gives `which` its meanings */
    OP_CALL,  /* what a simulator turns those into: see formula_caller */
    OP_ABS,   /* the first with one */
    OP_SIGN,
    OP_FLOOR,
    OP_SQRT,
    OP_SIGMOID,
    OP_SOFTPLUS,
    OP_FUNCTION
} formula_op;

typedef uint32_t node_id;

/* Node 0 is the constant 0. It also stands in for an operand that a node does not have. */
enum { ZERO = 0, MOST_NODES = 1 << 17 };

/* What a node's value depends on. */
enum {
    ON_K = 1,
    ON_UNKNOWNS = 2,
    ON_COLUMNS = 4,
    ON_PARAMETERS = 8,
    ON_TABLES = 16,
    ON_INDEX = 32
};
enum { ON_PATH = ON_UNKNOWNS | ON_COLUMNS | ON_TABLES };

/* The first meanings of OP_TABLE: the free index of a table's formula, and the two that bind it. */
enum { TABLE_INDEX, TABLE_OF_STATES, TABLE_OF_PAIRS };

/* In a sum or a product, a constant operand is always `a`. */
typedef struct {
    formula_op op;
    node_id a, b;
    uint32_t which; /* unknown, column or mcsa_function; in order of first use for the first two */
    double value;   /* of a node that depends on nothing */
    unsigned depends;
    bool is_condition; /* a comparison, or comparisons joined by "and" and "or" */
    bool is_relied_on; /* see mcsa_rely_on */
    node_id fault;     /* 1 more than what mcsa_node_needing adds for it, once that is found */
} formula_node;

typedef struct {
    formula_node *nodes;
    node_id count, *table, slots; /* a hash table of the nodes, and how much of it is in use */
    bool full;                    /* once set, new nodes come back as ZERO */
    /* An exact graph is for algebra, and is never compiled. It folds nothing that would round, and
     * a constant stands for its shortest decimal, or for pi or e. */
    bool exact;
    bool has_folded_near_tie; /* among the entries of a fixed table */
    double solver_error;      /* in the constants that come from a model's values */
    const char *label;
    mcsa_formula_uses uses;
    uint32_t coordinate[MCSA_FORMULA_MOST_UNKNOWNS]; /* of each unknown */
    const double *cells;
} formula_graph;

struct mcsa_formula {
    formula_graph *graph;
    size_t output_count;
    const node_id *outputs;
    node_id end; /* one past the last output */
    const struct formula_code *code;
};

double mcsa_log_gamma_variate(double shape, double uniform);

/* What each operation means. The minimum and maximum pass NaN on, as arithmetic does. */
MCSA_INLINE double mcsa_operate(formula_op op, uint32_t which, double a, double b)
{
    switch (op) {
    case OP_ADD:
        return a + b;
    case OP_MULTIPLY:
        return a * b;
    case OP_DIVIDE:
        return a / b;
    case OP_POWER:
        return mcsa_pow(a, b);
    case OP_MIN:
        return a < b || isnan(a) ? a : b;
    case OP_MAX:
        return a > b || isnan(a) ? a : b;
    case OP_LESS:
        return a < b ? 1.0 : 0.0;
    case OP_AT_MOST:
        return a <= b ? 1.0 : 0.0;
    case OP_EQUAL:
        return a == b ? 1.0 : 0.0;
    case OP_WHEN:
        return a != 0 ? b : -0.0;
    case OP_UNLESS:
        return a == 0 ? b : -0.0;
    case OP_GAMMA:
        return mcsa_log_gamma_variate(a, b);
    case OP_TABLE:
    case OP_CALL:
        return NAN;
    case OP_ABS:
        return fabs(a);
    case OP_SIGN:
        return a > 0 ? 1 : a < 0 ? -1 : a;
    case OP_FLOOR:
        return floor(a);
    case OP_SQRT:
        return sqrt(a);
    case OP_SIGMOID:
        return 1 / (1 + mcsa_exp(-a));
    case OP_SOFTPLUS:
        return (a > 0 ? a : 0) + mcsa_apply(MCSA_LOG1P, mcsa_exp(-fabs(a)));
    default:
        return mcsa_apply((mcsa_function)which, a);
    }
}

formula_graph *mcsa_graph_open(mcsa_arena *arena);

/* mcsa_formula_parse, into a new graph that may be exact. */
mcsa_status mcsa_graph_parse(mcsa_arena *arena, formula_graph *graph, const char *text,
                             mcsa_vocabulary vocabulary, node_id *output);

/* Numbers that are closer than this, in proportion, may differ just by many roundings. An exact
 * graph keeps their comparison. */
#define MCSA_NEAR_TIE 0x1p-30
bool mcsa_nearly_tie(double a, double b);

/* Or they differ by no more than a solver's error in each. */
bool mcsa_may_tie(const formula_graph *graph, double a, double b);

/* The value of a constant, for a choice that leaves no trace in the graph, as an index does. The
 * node is marked, so that a judge can ask whether its exact value would have made that choice. */
static inline double mcsa_rely_on(formula_graph *graph, node_id id)
{
    formula_node *node = &graph->nodes[id];
    node->is_relied_on = !node->depends && node->op != OP_CONSTANT;
    return node->value;
}

/* These fold constants and simplify. Give ZERO as the second operand where there is none. */
node_id mcsa_node_constant(formula_graph *graph, double value);
node_id mcsa_node_name(formula_graph *graph, formula_op op, size_t which);
node_id mcsa_node(formula_graph *graph, formula_op op, node_id a, node_id b);
node_id mcsa_node_function(formula_graph *graph, mcsa_function f, node_id a);

/* For OP_TABLE and OP_CALL, which are taken as they are. */
node_id mcsa_node_opaque(formula_graph *graph, formula_op op, size_t which, node_id a, node_id b);

static inline node_id mcsa_node_scaled(formula_graph *graph, double factor, node_id a)
{
    return mcsa_node(graph, OP_MULTIPLY, mcsa_node_constant(graph, factor), a);
}

/* constant + sign * a */
static inline node_id mcsa_node_from(formula_graph *graph, double constant, double sign, node_id a)
{
    node_id term = mcsa_node_scaled(graph, sign, a);
    return mcsa_node(graph, OP_ADD, mcsa_node_constant(graph, constant), term);
}

static inline node_id mcsa_node_difference(formula_graph *graph, node_id a, node_id b)
{
    return mcsa_node(graph, OP_ADD, a, mcsa_node_scaled(graph, -1, b));
}

/* Only the value that is chosen need be defined. */
node_id mcsa_node_if(formula_graph *graph, node_id condition, node_id then, node_id otherwise);

/* 1 where the node is not 0, and else 0. */
node_id mcsa_node_truth(formula_graph *graph, node_id id);

/* `value`; but in an exact graph, undefined wherever an operation in `needed` is. */
node_id mcsa_node_needing(formula_graph *graph, node_id value, node_id needed);

/* Substitution: copies nodes, to another graph or the same, with some replaced by others. */
typedef struct {
    const formula_graph *from;
    formula_graph *to;
    node_id *copies; /* one more than the copy of each node; 0 if there is none yet */
} formula_copier;

/* It serves for the nodes that `from` has now. `copies` is NULL if memory has run out. */
formula_copier mcsa_copier_open(mcsa_arena *arena, const formula_graph *from, formula_graph *to);
node_id mcsa_copy(const formula_copier *copier, node_id id);

static inline void mcsa_copy_as(const formula_copier *copier, node_id id, node_id replacement)
{
    copier->copies[id] = replacement + 1;
}

/* How often the outputs use each node below formula->end. NULL if memory has run out. */
uint32_t *mcsa_count_uses(mcsa_arena *arena, const mcsa_formula *formula);

/* Makes a formula that can be evaluated. The outputs must outlive it. */
mcsa_status mcsa_compile(mcsa_arena *arena, formula_graph *graph, size_t output_count,
                         const node_id *outputs, mcsa_formula **formula);

/* The same for the update of a recursion, whose i-th output is the next value of unknown i. What
 * depends on k alone is left out of the passes, to be computed once for all paths. */
mcsa_status mcsa_compile_update(mcsa_arena *arena, formula_graph *graph, size_t output_count,
                                const node_id *outputs, mcsa_formula **update);

MCSA_END_DECLS

#endif
