/* Elementary functions that give the same bits on every machine and at every vector width.
 *
 * The C library's change with the processor, so anything that feeds simulated data uses these,
 * which are SLEEF's but for sine.c, or exactly rounded functions such as sqrt. */
#ifndef MCSA_BASE_ELEMENTARY_H
#define MCSA_BASE_ELEMENTARY_H

#include "base/api.h"

MCSA_BEGIN_DECLS

/* Our name, SLEEF's name, and its error bound in tenths of a unit in the last place. */
#define MCSA_FUNCTIONS(X)                                                                          \
    X(MCSA_EXP, exp, u10)                                                                          \
    X(MCSA_EXPM1, expm1, u10)                                                                      \
    X(MCSA_LOG, log, u10)                                                                          \
    X(MCSA_LOG1P, log1p, u10)                                                                      \
    X(MCSA_LOG2, log2, u10)                                                                        \
    X(MCSA_LOG10, log10, u10)                                                                      \
    X(MCSA_CBRT, cbrt, u10)                                                                        \
    X(MCSA_TAN, tan, u35)                                                                          \
    X(MCSA_ASIN, asin, u35)                                                                        \
    X(MCSA_ACOS, acos, u35)                                                                        \
    X(MCSA_ATAN, atan, u35)                                                                        \
    X(MCSA_SINH, sinh, u35)                                                                        \
    X(MCSA_COSH, cosh, u35)                                                                        \
    X(MCSA_TANH, tanh, u35)                                                                        \
    X(MCSA_ERFC, erfc, u15)

#define MCSA_ENUMERATE(constant, name, accuracy) constant,
typedef enum { MCSA_SIN, MCSA_COS, MCSA_FUNCTIONS(MCSA_ENUMERATE) } mcsa_function;
#undef MCSA_ENUMERATE

double mcsa_apply(mcsa_function f, double x);
double mcsa_pow(double x, double y);

/* out[i] = f(x[i]), and out[i] = x[i]^y[i]. The output may be one of the inputs. */
void mcsa_apply_all(mcsa_function f, size_t count, const double *x, double *out);
void mcsa_pow_all(size_t count, const double *x, const double *y, double *out);

static inline double mcsa_exp(double x)
{
    return mcsa_apply(MCSA_EXP, x);
}

static inline double mcsa_log(double x)
{
    return mcsa_apply(MCSA_LOG, x);
}

MCSA_END_DECLS

#endif
