/* SLEEF's cinz_ functions give the same bits at every width and on every processor. Where it has
 * none, its ordinary ones are as accurate and as fast, and only that promise is lost. */
#ifndef MCSA_BASE_SLEEF_NAMES_H
#define MCSA_BASE_SLEEF_NAMES_H

#include <sleef.h>

#ifdef MCSA_NO_CINZ
#define SLEEF_SCALAR(name, accuracy) Sleef_##name##_##accuracy
#define SLEEF_AVX(name, accuracy) Sleef_##name##d4_##accuracy
#define SLEEF_AVX512(name, accuracy) Sleef_##name##d8_##accuracy
#else
#define SLEEF_SCALAR(name, accuracy) Sleef_cinz_##name##d1_##accuracy##purec
#define SLEEF_AVX(name, accuracy) Sleef_cinz_##name##d4_##accuracy##avx
#define SLEEF_AVX512(name, accuracy) Sleef_cinz_##name##d8_##accuracy##avx512fnofma
#endif

#endif
