/* Sine and cosine, behind elementary.h. SLEEF's spend half their time waiting on one long chain of
 * operations; two short loops over a block keep the processor busy, to the same accuracy. SLEEF
 * still takes the arguments that are too large for a simple reduction. */
#ifndef MCSA_BASE_SINE_H
#define MCSA_BASE_SINE_H

#include "base/api.h"

/* sin x, or cos x. The output may be the input. */
double mcsa_sine(bool cosine, double x);
void mcsa_sine_all(bool cosine, size_t count, const double *x, double *out);

#endif
