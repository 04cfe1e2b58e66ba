/* Quantities of a system against k, or against a count, and the figure that a `plot` line asks for.
 */
#ifndef MCSA_TYPED_CURVES_H
#define MCSA_TYPED_CURVES_H

#include "sa/bands.h"
#include "typed/judgement.h"

typedef struct {
    size_t count; /* at most MCSA_MOST_PLOTTED */
    const node_id *nodes;
    node_id
        counter; /* ZERO for k; otherwise a path is looked at when this first reaches each time */
    uint64_t first, last;
    bool log; /* the times are even in their logarithm */
    uint64_t most_paths;
} mcsa_curves;

/* Runs as many paths as a modest budget buys, at that effort. In the result, `k` has the times. */
mcsa_status mcsa_measure_curves(mcsa_arena *arena, const mcsa_system *system, mcsa_curves curves,
                                mcsa_typed_settings settings, mcsa_bands *bands);

/* The line of the block's plot, or 0. It refuses one that could not be drawn. */
mcsa_status mcsa_find_plot(const mcsa_listing *listing, size_t *line);

/* `width`, in inches, serves unless the plot gives its own size. */
mcsa_status mcsa_plot_save(const mcsa_listing *listing, mcsa_typed_settings settings, double width,
                           const char *path, const char *data);

#endif
