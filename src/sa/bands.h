/* Where the paths of a process are as it runs: moments, quantiles, and how many have been lost.
 * Memory does not grow with the number of steps or paths. */
#ifndef MCSA_SA_BANDS_H
#define MCSA_SA_BANDS_H

#include "sa/measure.h"

MCSA_BEGIN_DECLS

/* Quantiles come from the first MCSA_PATHS_KEPT paths, and everything else from them all. */
enum { MCSA_PATHS_KEPT = 1024, MCSA_FINAL_PATHS_KEPT = 1 << 16, MCSA_PATHS_SHOWN = 5 };
enum { MCSA_MOST_TIMES = 200 };
enum { MCSA_Q01, MCSA_Q05, MCSA_Q25, MCSA_MEDIAN, MCSA_Q75, MCSA_Q95, MCSA_Q99, MCSA_QUANTILES };

/* One coordinate at one step, over the paths that are still finite. NaN if there are none. */
typedef struct {
    mcsa_moments moments;
    double quantile[MCSA_QUANTILES];
    double path[MCSA_PATHS_SHOWN]; /* the first few */
} mcsa_band;

typedef struct {
    size_t times, dimension;
    const uint64_t *k;
    mcsa_band *at; /* [t * dimension + j] */
    uint64_t paths, not_finite, ran_away;
    size_t kept;
    const double *last; /* where the kept paths end: [j * kept + p], NaN if the path is lost */
} mcsa_bands;

/* Looks at w[last_k] alone or, with `history`, at a few hundred steps from the first to that one.
 * A finite path has run away if any coordinate j ends outside [low[j], high[j]].
 *
 * With NULL for those, the coordinates are quantities of their own and not one point. Each is then
 * lost by itself, and the last quantiles come from up to MCSA_FINAL_PATHS_KEPT paths. */
mcsa_status mcsa_bands_measure(mcsa_arena *arena, mcsa_ensemble ensemble, uint64_t last_k,
                               bool history, const double *low, const double *high,
                               mcsa_bands *bands);

/* The same at chosen times, which must rise, and outlive the result. */
mcsa_status mcsa_bands_at(mcsa_arena *arena, mcsa_ensemble ensemble, size_t times,
                          const uint64_t *k, const double *low, const double *high,
                          mcsa_bands *bands);

/* Up to MCSA_MOST_TIMES steps, never less than one apart. It returns how many. */
size_t mcsa_times_even_in_log(uint64_t first_k, uint64_t last_k, uint64_t *k);

/* Of values in rising order. */
double mcsa_quantile(size_t count, const double *sorted, double level);

/* Fills in the quantiles and the first few paths, from values in which NaN is a lost path. It
 * reorders them. */
void mcsa_band_finish(mcsa_band *band, size_t count, double *values);

static inline const mcsa_band *mcsa_final_band(const mcsa_bands *bands, size_t j)
{
    return &bands->at[(bands->times - 1) * bands->dimension + j];
}

MCSA_END_DECLS

#endif
