/* From evidence to a verdict. The recorded verdict plays no part. */
#ifndef MCSA_CHECK_VERDICT_H
#define MCSA_CHECK_VERDICT_H

#include "base/arena.h"
#include "check/evidence.h"

MCSA_BEGIN_DECLS

/* Marks the rejected arms, and sets the verdict and its reason. A check with no control, nothing
 * in support or an empty arm is an error. */
mcsa_status mcsa_give_verdict(mcsa_arena *arena, mcsa_result *result, bool short_of_samples);

MCSA_END_DECLS

#endif
