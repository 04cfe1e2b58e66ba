#ifdef __AVX512F__
#define VECTOR __m512d
#define SLEEF SLEEF_AVX512
#define WIDE(name) name##_avx512
#endif

#include "base/elementary_wide.h"
