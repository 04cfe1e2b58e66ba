/* Standard normal variates by a ziggurat whose layers lie wholly under the curve.
 *
 * McFarland, "A modified ziggurat algorithm for generating exponentially and normally distributed
 * pseudorandom numbers" (2016). A point in such a layer needs no test, so nearly every draw is one
 * table look-up and one multiplication. The slivers that the layers miss are sampled by
 * rejection, which makes the law exact.
 *
 * A draw spends 32 bits, as GSL's ziggurat does: 11 pick the layer and 21 the point in it. */
#ifndef MCSA_RANDOM_NORMAL_H
#define MCSA_RANDOM_NORMAL_H

#include "random/stream.h"

MCSA_BEGIN_DECLS

/* out[i] = mean + sd * z, for the bits just taken from the stream. mcsa_draw calls this. */
void mcsa_bits_to_normal(const mcsa_stream *stream, size_t count, const uint32_t *bits, double mean,
                         double sd, double *out);

MCSA_END_DECLS

#endif
