/* Measurements over many independent paths of a process. Memory does not grow with the number
 * of paths or steps, unless the paths themselves are asked for. */
#ifndef MCSA_SA_MEASURE_H
#define MCSA_SA_MEASURE_H

#include "sa/process.h"
#include "stats/moments.h"

MCSA_BEGIN_DECLS

/* The same source gives the same paths to every measurement. */
typedef struct {
    mcsa_process process;
    mcsa_source source;
    uint64_t paths;
} mcsa_ensemble;

/* The general form: `watch` drives one block and fills its tally, and `merge` folds that in. */
typedef struct {
    size_t tally_size;
    void (*watch)(const void *context, mcsa_simulation *simulation, const mcsa_block *block);
    void (*merge)(void *context, const mcsa_block *block); /* optional */
    void *context;
} mcsa_observer;

mcsa_status mcsa_observe(mcsa_ensemble ensemble, mcsa_observer observer);

/* mcsa_advance_to, reporting progress towards w[last_k] on the way. */
const mcsa_paths *mcsa_advance_block(mcsa_simulation *simulation, const mcsa_block *block,
                                     uint64_t k, uint64_t last_k);

/* The same for chosen times: `look` sees each block at k[0], k[1], ... in turn, and may read only
 * the paths' count, dimension and w. */
typedef struct {
    size_t times;
    const uint64_t *k; /* must not decrease */
    size_t tally_size;
    void (*look)(const void *context, const mcsa_paths *paths, const mcsa_block *block, size_t t);
    void (*merge)(void *context, const mcsa_block *block); /* optional */
    void *context;
} mcsa_snapshots;

/* To keep every thread busy, a few blocks of long paths are run in parts, which changes no result.
 */
mcsa_status mcsa_observe_at(mcsa_ensemble ensemble, mcsa_snapshots snapshots);

/* moments[t * dimension + j] describes coordinate j of w[k[t]]. The k must not decrease. */
mcsa_status mcsa_moments_at(mcsa_ensemble ensemble, size_t times, const uint64_t *k,
                            mcsa_moments *moments);

/* values[(t * dimension + j) * paths + p] is coordinate j of w[k[t]] on path p. */
mcsa_status mcsa_values_at(mcsa_ensemble ensemble, size_t times, const uint64_t *k, double *values);

/* The points within `radius` of `centre` (NULL for the origin), for first_k <= k <= last_k. */
typedef struct {
    uint64_t first_k, last_k;
    const double *centre;
    double radius;
} mcsa_tube;

/* Counts the paths with sup |w[k] - centre| >= radius over the tube; NaN counts as outside.
 * Almost-sure convergence says that their share tends to 0 as first_k grows. */
mcsa_status mcsa_count_leaving(mcsa_ensemble ensemble, mcsa_tube tube, uint64_t *count);

/* largest[d * paths + p] is path p's sup |w[k] - centre| over 10^d < k <= 10^(d+1), for each d
 * below `decades`. It is infinite for a path that overflows. */
mcsa_status mcsa_largest_error_by_decade(mcsa_ensemble ensemble, const double *centre,
                                         size_t decades, double *largest);

/* For an observer: raises largest[p] to path p's present |w - centre|^2, or to infinity for NaN. */
void mcsa_keep_largest_square(const mcsa_paths *paths, const double *centre, double *largest);

MCSA_END_DECLS

#endif
