/* A compiled formula: a list of passes, each of which fills one row of values for the block. */
#ifndef MCSA_FORMULA_CODE_H
#define MCSA_FORMULA_CODE_H

#include "formula/graph.h"

/* Intermediate rows are on the stack, so that threads share nothing. */
enum { MOST_WORK_ROWS = 512 };

typedef enum { IN_CONSTANTS, IN_K, IN_W, IN_COLUMNS, IN_WORK, IN_OUTPUT, AREAS } formula_area;

typedef struct {
    formula_area area;
    uint32_t row; /* among the constants, an offset */
    bool latest;  /* it is the result of the pass before, or the first coordinate if none was */
} formula_place;

/* Reading and writing rows takes longer than a little arithmetic, so arithmetic merges into passes
 *
 *     (s f(x, b) + t c) + u,    where x is a, or p a + q, or p a + q c, or p a + q b.
 *
 * Here a, b and c are rows, and the rest are numbers. So w + alpha*(sample - w) is one pass. It
 * rounds as the separate operations would, since 1 * y is y and y + -0 is y. */
typedef enum {
    FORM_X,        /* f(x, b) = x */
    FORM_PRODUCT,  /* f(x, b) = x b */
    FORM_QUOTIENT, /* f(x, b) = x / b */
    FORM_ROOT,     /* f(x, b) = sqrt(x) */
    FORM_CHOICE,   /* the whole pass is a if c is not 0, and else b */
    FORM_OPERATION /* the whole pass is op(a, b) */
} formula_form;

typedef enum { X_IS_A, X_IS_PA_Q, X_IS_PA_QC, X_IS_PA_QB } formula_argument;

typedef struct {
    formula_form form;
    formula_argument x;
    bool has_tc;
} formula_kind;

/* The last is not 0 in a step that has no use for the pass: see node_plan. */
enum { NUMBER_P, NUMBER_Q, NUMBER_S, NUMBER_T, NUMBER_U, NUMBER_IDLE, NUMBERS };

typedef struct {
    formula_kind kind;
    formula_op op;
    uint32_t which;
    formula_place a, b, c, out; /* the result may take the row of an operand */
    double number[NUMBERS];
} formula_pass;

MCSA_INLINE double mcsa_fused(formula_kind kind, const double *number, double a, double b, double c)
{
    if (kind.form == FORM_CHOICE)
        return c != 0 ? a : b;
    double q = number[NUMBER_Q];
    if (kind.x >= X_IS_PA_QC)
        q *= kind.x == X_IS_PA_QC ? c : b;
    double x = kind.x == X_IS_A ? a : number[NUMBER_P] * a + q;
    double f = kind.form == FORM_X          ? x
               : kind.form == FORM_PRODUCT  ? x * b
               : kind.form == FORM_QUOTIENT ? x / b
                                            : sqrt(x);
    double sum = number[NUMBER_S] * f;
    if (kind.has_tc)
        sum += number[NUMBER_T] * c;
    return sum + number[NUMBER_U];
}

/* Does the work of a node OP_CALL, across the paths. `out` may be one of the operands' rows. */
typedef struct {
    void (*run)(void *context, size_t which, size_t count, const double *a, const double *b,
                double *out);
    void *context;
} formula_caller;

/* In the update of a recursion, a number may depend on k. It is then set before each step. */
typedef struct {
    uint32_t pass, number;
} formula_coefficient;

struct formula_code {
    size_t pass_count, work_rows;
    formula_pass *passes;
    double *constants;             /* MCSA_BLOCK copies of each */
    const mcsa_formula *sequences; /* an output for each coefficient; NULL if there are none */
    formula_coefficient *coefficients;
};

/* Running */

/* areas[i] is where the rows of formula_area i start. Each row has an entry for every path. */
void mcsa_run_passes(size_t pass_count, const formula_pass *passes, size_t paths,
                     double *const *areas, const formula_caller *caller);

/* One path waits for each result before it can go on, so the latest is kept in a register. */
#define MCSA_OPERAND(place) ((place).latest ? latest : areas[(place).area][(place).row])

MCSA_INLINE double mcsa_run_alone(size_t count, const formula_pass *passes, double *const *areas,
                                  double latest)
{
    for (const formula_pass *pass = passes; pass < passes + count; pass++) {
        if (pass->number[NUMBER_IDLE] != 0)
            continue;
        double a = MCSA_OPERAND(pass->a);
        formula_kind kind = pass->kind;
        /* The two commonest kinds fetch only what they use. */
        if (kind.form == FORM_X && kind.x == X_IS_A && !kind.has_tc)
            latest = mcsa_fused(kind, pass->number, a, 0, 0);
        else if (kind.form == FORM_PRODUCT && kind.x == X_IS_A && !kind.has_tc)
            latest = mcsa_fused(kind, pass->number, a, MCSA_OPERAND(pass->b), 0);
        else if (kind.form != FORM_OPERATION)
            latest =
                mcsa_fused(kind, pass->number, a, MCSA_OPERAND(pass->b), MCSA_OPERAND(pass->c));
        else if (pass->op == OP_FUNCTION)
            latest = mcsa_apply((mcsa_function)pass->which, a);
        else
            latest = mcsa_operate(pass->op, pass->which, a, MCSA_OPERAND(pass->b));
        areas[pass->out.area][pass->out.row] = latest;
    }
    return latest;
}

/* Turns rows of data into columns: out[c * count + p] = cells[rows[p] * width + c], for up to
 * MCSA_BLOCK paths p. */
void mcsa_gather(const double *cells, size_t width, size_t count, const double *rows, double *out);

/* Planning: which nodes get a pass, and what arithmetic merges into each. */

/* number * sequence, which is the same on every path. The sequence, in k, may be missing. */
typedef struct {
    double number;
    node_id sequence;
} formula_scalar;

/* If a result is read only on one side of choices whose condition depends on k alone, its pass is
 * idle in the steps that take the other side. The sequence of NUMBER_IDLE says which they are.
 * A call that is made for its effect may rely on that. */
typedef struct {
    formula_pass pass;
    node_id operands[3];
    formula_scalar scalars[NUMBERS];
    node_id last_reader; /* ZERO unless a pass reads this node */
    bool placed;
    formula_place place;
} node_plan;

typedef struct {
    formula_graph *graph;
    const uint32_t *uses;
    node_plan *plans; /* by node; those of the outputs are placed already */
    bool hoists;      /* what depends on k alone counts as a number */
} formula_planner;

static inline bool mcsa_is_hoisted(const formula_planner *planner, node_id id)
{
    return planner->hoists && planner->graph->nodes[id].depends == ON_K;
}

static inline bool mcsa_is_computed(const formula_planner *planner, node_id id)
{
    return planner->graph->nodes[id].op >= OP_ADD || mcsa_is_hoisted(planner, id);
}

static inline bool mcsa_needs_pass(const formula_planner *planner, node_id id)
{
    return mcsa_is_computed(planner, id) &&
           (planner->plans[id].placed || planner->plans[id].last_reader);
}

/* Fills in the plans of the nodes below `end`, but for their places. */
void mcsa_plan_passes(const formula_planner *planner, node_id end);

#endif
