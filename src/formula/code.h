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
 *     (s f(x, b) + t c) + u,    where x is a, or p a + q, or p a + q c.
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

typedef enum { X_IS_A, X_IS_PA_Q, X_IS_PA_QC } formula_argument;

typedef struct {
    formula_form form;
    formula_argument x;
    bool has_tc;
} formula_kind;

enum { NUMBER_P, NUMBER_Q, NUMBER_S, NUMBER_T, NUMBER_U, NUMBERS };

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
    double q = kind.x == X_IS_PA_QC ? number[NUMBER_Q] * c : number[NUMBER_Q];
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

#endif
