#ifdef __AVX__
#define VECTOR __m256d
#define SLEEF SLEEF_AVX
#define WIDE(name) name##_avx
#endif

#include "base/elementary_wide.h"
