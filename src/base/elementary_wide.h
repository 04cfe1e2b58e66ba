/* The vector loops behind elementary.h, written once for every width. A file compiled for a
 * width defines VECTOR, SLEEF(name, accuracy) and WIDE(name), and then includes this one. */
#include "base/elementary.h"

/* Each handles as many whole vectors as there are, and returns how many values that was. */
size_t mcsa_apply_avx(mcsa_function f, size_t count, const double *x, double *out);
size_t mcsa_apply_avx512(mcsa_function f, size_t count, const double *x, double *out);
size_t mcsa_pow_avx(size_t count, const double *x, const double *y, double *out);
size_t mcsa_pow_avx512(size_t count, const double *x, const double *y, double *out);

#ifdef VECTOR

#include "base/sleef_names.h"

typedef VECTOR unaligned __attribute__((aligned(sizeof(double)), may_alias));
enum { WIDTH = sizeof(VECTOR) / sizeof(double) };

size_t WIDE(mcsa_apply)(mcsa_function f, size_t count, const double *x, double *out)
{
#define CASE(constant, name, accuracy)                                                             \
    case constant:                                                                                 \
        for (; i + WIDTH <= count; i += WIDTH)                                                     \
            *(unaligned *)(out + i) = SLEEF(name, accuracy)(*(const unaligned *)(x + i));          \
        break;
    size_t i = 0;
    switch (f) {
        MCSA_FUNCTIONS(CASE)
    default:
        break;
    }
    return i;
}

size_t WIDE(mcsa_pow)(size_t count, const double *x, const double *y, double *out)
{
    size_t i = 0;
    for (; i + WIDTH <= count; i += WIDTH)
        *(unaligned *)(out + i) =
            SLEEF(pow, u10)(*(const unaligned *)(x + i), *(const unaligned *)(y + i));
    return i;
}

#endif
