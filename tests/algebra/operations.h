/* Single operations, for the tests of real numbers and of intervals. */
#ifndef TESTS_ALGEBRA_OPERATIONS_H
#define TESTS_ALGEBRA_OPERATIONS_H

#include "tests/algebra/examples.h"

typedef struct {
    formula_op op;
    uint32_t which;
} operation;

static inline operation any_operation(example *e)
{
    static const formula_op ops[] = {OP_ADD,     OP_MULTIPLY, OP_DIVIDE,  OP_POWER, OP_MIN,
                                     OP_MAX,     OP_LESS,     OP_AT_MOST, OP_EQUAL, OP_WHEN,
                                     OP_UNLESS,  OP_ABS,      OP_SIGN,    OP_FLOOR, OP_SQRT,
                                     OP_SIGMOID, OP_SOFTPLUS};
    if (whole_between(e, 0, 2) == 0)
        return (operation){OP_FUNCTION, (uint32_t)whole_between(e, MCSA_SIN, MCSA_ERFC)};
    return (operation){ANY_OF(e, ops), 0};
}

static inline const mcsa_real *result_of(example *e, operation o, double a, double b)
{
    mcsa_real *x = exactly(e, 2, (double[]){a, b});
    mcsa_real_operate(x, o.op, o.which, &x[0], &x[1], MCSA_PRECISION);
    return x;
}

#endif
