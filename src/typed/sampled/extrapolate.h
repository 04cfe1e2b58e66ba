/* Where an exact sequence is going, from its values over the last two decades that were computed.
 *
 * At equal steps in log k, a power of k has increments in a constant ratio, and Aitken's method
 * adds up those to come. If the ratio r creeps up to 1, as it does for a power of log k, then 1 /
 * (1 - r) grows steadily; nothing is concluded from such a sequence. */
#ifndef MCSA_TYPED_EXTRAPOLATE_H
#define MCSA_TYPED_EXTRAPOLATE_H

#include "typed/exact/oracles.h"
#include "typed/sampled/trend.h"

/* Within `rounding` of a limit is arrival. A distance below `doubt` may be rounding, so it refutes
 * nothing. */
typedef struct {
    double rounding, doubt;
} mcsa_precision;

/* `peak` is the largest size that the quantity has had. */
mcsa_precision mcsa_precision_near(double limit, double peak);

typedef struct {
    const mcsa_windows *windows;
    const mcsa_window_mean *spans;
    double peak;
} mcsa_sequence;

typedef enum { MCSA_UNCLEAR, MCSA_YES, MCSA_NO } mcsa_answer;

bool mcsa_sequence_is_finite(mcsa_sequence sequence);

/* Both the least and the greatest value in each window must tend to the limit. `heading` receives
 * where the one that is further away is going; infinite if it diverges, and NaN if that is unclear.
 */
mcsa_answer mcsa_sequence_tends_to(mcsa_sequence sequence, double limit, double *heading);

/* Whether k^exponent times its size is bounded above or, if `below`, away from 0. */
mcsa_answer mcsa_sequence_is_bounded(mcsa_sequence sequence, double exponent, bool below);

/* The least change in the limit, either way, that would have been refuted. */
double mcsa_sequence_resolution(mcsa_sequence sequence, double limit);

#endif
