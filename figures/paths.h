/* Sample paths on a logarithmic time axis. */
#ifndef FIGURES_PATHS_H
#define FIGURES_PATHS_H

#include "figures/figure.h"
#include "sa/measure.h"

enum { FIGURE_MOST_TIMES = 400 };

typedef struct {
    size_t count;
    uint64_t k[FIGURE_MOST_TIMES];
} figure_times;

/* At most `most` times from 1 to `last`, evenly spaced in log k. They become the given column. */
figure_times figure_add_times(figure_run *run, const char *column, uint64_t last, size_t most);

/* Adds w[k] - centre for each path of a scalar process, as the columns stem_1, stem_2, ... */
mcsa_status figure_add_paths(figure_run *run, const char *stem, mcsa_ensemble ensemble,
                             const figure_times *times, double centre);

/* Adds the average of |w[k] - centre|^2 over the paths. */
mcsa_status figure_add_mean_square(figure_run *run, const char *column, mcsa_ensemble ensemble,
                                   const figure_times *times, const double *centre);

/* The share of the paths that leave the tube. */
mcsa_status figure_share_leaving(mcsa_ensemble ensemble, mcsa_tube tube, double *share);

#endif
