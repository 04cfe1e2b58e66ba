#ifdef __AVX__
#define VECTOR __m256d
#define SLEEF(name, accuracy) Sleef_cinz_##name##d4_##accuracy##avx
#define WIDE(name) name##_avx
#endif

#include "base/elementary_wide.h"
