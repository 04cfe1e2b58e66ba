/* The bands of a process, as a table and as a chart. */
#ifndef MCSA_PLOT_BAND_CHART_H
#define MCSA_PLOT_BAND_CHART_H

#include "io/sheet.h"
#include "plot/chart.h"
#include "sa/bands.h"

enum {
    MCSA_BAND_K,
    MCSA_BAND_FINITE,
    MCSA_BAND_MEAN,
    MCSA_BAND_ERROR,
    MCSA_BAND_SD,
    MCSA_BAND_QUANTILE,
    MCSA_BAND_PATH = MCSA_BAND_QUANTILE + MCSA_QUANTILES,
    MCSA_BAND_COLUMNS = MCSA_BAND_PATH + MCSA_PATHS_SHOWN
};

/* Fills in MCSA_BAND_COLUMNS columns, with a row for each band: [t * dimension + j]. The paths'
 * columns have no names. */
mcsa_status mcsa_band_columns(mcsa_arena *arena, const mcsa_bands *bands, mcsa_column *columns);

/* The same for one coordinate, with a row for each time. */
mcsa_status mcsa_coordinate_columns(mcsa_arena *arena, const mcsa_bands *bands, size_t j,
                                    mcsa_column *columns);

/* One coordinate against log k: its median and bands, and a few paths. There is room for three more
 * series. */
mcsa_status mcsa_band_chart(mcsa_arena *arena, const mcsa_bands *bands, size_t j, bool with_key,
                            mcsa_chart *chart);

static inline void mcsa_add_series(mcsa_chart *chart, mcsa_series series)
{
    ((mcsa_series *)chart->series)[chart->series_count++] = series;
}

#endif
