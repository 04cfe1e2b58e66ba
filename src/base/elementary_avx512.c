#ifdef __AVX512F__
#define VECTOR __m512d
#define SLEEF(name, accuracy) Sleef_cinz_##name##d8_##accuracy##avx512fnofma
#define WIDE(name) name##_avx512
#endif

#include "base/elementary_wide.h"
