/* Where the paths of a system are as it runs: moments, quantiles and a few whole paths.
 * Memory does not grow with the number of steps or paths. */
#ifndef MCSA_TYPED_HISTORY_H
#define MCSA_TYPED_HISTORY_H

#include "sa/bands.h"
#include "typed/language/system.h"

/* Quantiles at the last step come from this many paths at most, and earlier ones from
 * MCSA_PATHS_KEPT. */
enum { MCSA_FINAL_PATHS_KEPT = 1 << 16 };

/* Looks at every state at `last_k` alone or, with `history`, at about a hundred steps that are even
 * in log k. */
mcsa_status mcsa_measure_states(mcsa_arena *arena, const mcsa_system *system, mcsa_source source,
                                uint64_t paths, uint64_t last_k, bool history, mcsa_bands *bands);

#endif
