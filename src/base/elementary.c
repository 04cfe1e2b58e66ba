#include "base/elementary.h"

#include "base/elementary_wide.h"
#include "base/sine.h"
#include "base/sleef_names.h"

#if MCSA_DISPATCH && defined(__x86_64__)
#define WIDEST(name, ...)                                                                          \
    (__builtin_cpu_supports("avx512f") ? name##_avx512(__VA_ARGS__)                                \
     : __builtin_cpu_supports("avx")   ? name##_avx(__VA_ARGS__)                                   \
                                       : 0)
#else
#define WIDEST(name, ...) 0
#endif

double mcsa_apply(mcsa_function f, double x)
{
#define CASE(constant, name, accuracy)                                                             \
    case constant:                                                                                 \
        return SLEEF_SCALAR(name, accuracy)(x);
    switch (f) {
        MCSA_FUNCTIONS(CASE)
    default:
        return mcsa_sine(f == MCSA_COS, x);
    }
}

double mcsa_pow(double x, double y)
{
    return SLEEF_SCALAR(pow, u10)(x, y);
}

void mcsa_apply_all(mcsa_function f, size_t count, const double *x, double *out)
{
    if (f == MCSA_SIN || f == MCSA_COS)
        mcsa_sine_all(f == MCSA_COS, count, x, out);
    else
        for (size_t i = WIDEST(mcsa_apply, f, count, x, out); i < count; i++)
            out[i] = mcsa_apply(f, x[i]);
}

void mcsa_pow_all(size_t count, const double *x, const double *y, double *out)
{
    for (size_t i = WIDEST(mcsa_pow, count, x, y, out); i < count; i++)
        out[i] = mcsa_pow(x[i], y[i]);
}
