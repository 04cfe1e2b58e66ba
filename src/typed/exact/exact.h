/* Means with no sampling error: from the one path of a recursion with no draws, from a closed
 * system of moments, or from the law itself. The last two are cross-checked by simulation. */
#ifndef MCSA_TYPED_EXACT_H
#define MCSA_TYPED_EXACT_H

#include "typed/exact/oracles.h"

/* Fills in the spans and the method, if there is one that applies within the budget. */
mcsa_status mcsa_find_exact_means(mcsa_arena *arena, const mcsa_system *system, mcsa_source source,
                                  mcsa_exact_means *means);

#endif
