/* Standard normal variates by a ziggurat whose layers lie wholly under the curve.
 *
 * McFarland, "A modified ziggurat algorithm for generating exponentially and normally distributed
 * pseudorandom numbers" (2016). A point in such a layer needs no test, so nearly every draw is one
 * table look-up and one multiplication. The slivers that the layers miss are sampled by
 * rejection, which makes the law exact. */
#ifndef MCSA_RANDOM_NORMAL_H
#define MCSA_RANDOM_NORMAL_H

#include "base/api.h"

MCSA_BEGIN_DECLS

/* out[i] = mean + sd * z, where z depends on words[i] alone. */
void mcsa_words_to_normal(size_t count, const uint64_t *words, double mean, double sd, double *out);

MCSA_END_DECLS

#endif
