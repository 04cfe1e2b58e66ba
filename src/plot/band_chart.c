#include "plot/band_chart.h"

#include <math.h>

static mcsa_status tabulate(mcsa_arena *arena, const mcsa_bands *bands, size_t first, size_t stride,
                            mcsa_column *columns)
{
    static const char *const names[MCSA_BAND_COLUMNS] = {
        "k",   "finite_paths", "mean", "standard_error", "sd", "q01", "q05", "q25", "median",
        "q75", "q95",          "q99"};
    size_t rows = bands->times * bands->dimension / stride;
    double *cells = MCSA_NEW(arena, double, rows *MCSA_BAND_COLUMNS);
    if (!cells)
        return mcsa_no_memory();
    for (size_t row = 0, at = first; row < rows; row++, at += stride) {
        const mcsa_band *band = &bands->at[at];
        size_t time = at / bands->dimension;
        double numbers[MCSA_BAND_COLUMNS] = {(double)bands->k[time], (double)band->moments.count,
                                             band->moments.mean, mcsa_standard_error(band->moments),
                                             sqrt(mcsa_variance(band->moments))};
        memcpy(numbers + MCSA_BAND_QUANTILE, band->quantile, sizeof band->quantile);
        memcpy(numbers + MCSA_BAND_PATH, band->path, sizeof band->path);
        for (size_t c = 0; c < MCSA_BAND_COLUMNS; c++)
            cells[c * rows + row] = numbers[c];
    }
    for (size_t c = 0; c < MCSA_BAND_COLUMNS; c++)
        columns[c] = (mcsa_column){names[c], .numbers = cells + c * rows};
    return mcsa_ok();
}

mcsa_status mcsa_band_columns(mcsa_arena *arena, const mcsa_bands *bands, mcsa_column *columns)
{
    return tabulate(arena, bands, 0, 1, columns);
}

mcsa_status mcsa_coordinate_columns(mcsa_arena *arena, const mcsa_bands *bands, size_t j,
                                    mcsa_column *columns)
{
    return tabulate(arena, bands, j, bands->dimension, columns);
}

mcsa_status mcsa_band_chart(mcsa_arena *arena, const mcsa_bands *bands, size_t j, bool with_key,
                            mcsa_chart *chart)
{
    mcsa_column columns[MCSA_BAND_COLUMNS];
    const mcsa_column *quantile = columns + MCSA_BAND_QUANTILE;
    mcsa_series *series = MCSA_NEW(arena, mcsa_series, MCSA_PATHS_SHOWN + 6);
    MCSA_TRY(mcsa_coordinate_columns(arena, bands, j, columns));
    if (!series)
        return mcsa_no_memory();
    *chart = (mcsa_chart){.x = {"k", true, (double)bands->k[0], (double)bands->k[bands->times - 1]},
                          .series = series};
    bool many = bands->kept > 1;
    if (many) {
        mcsa_add_series(chart, (mcsa_series){MCSA_MARK_BAND, "middle 90%",
                                             .low = quantile[MCSA_Q05].numbers,
                                             .high = quantile[MCSA_Q95].numbers});
        mcsa_add_series(chart, (mcsa_series){MCSA_MARK_BAND, "middle 50%",
                                             .low = quantile[MCSA_Q25].numbers,
                                             .high = quantile[MCSA_Q75].numbers});
    }
    for (size_t p = 0; many && p < mcsa_min(MCSA_PATHS_SHOWN, bands->kept); p++)
        mcsa_add_series(chart, (mcsa_series){MCSA_MARK_PATH, p ? NULL : "some paths",
                                             .y = columns[MCSA_BAND_PATH + p].numbers});
    mcsa_add_series(chart, (mcsa_series){MCSA_MARK_LINE, many ? "median" : "path",
                                         .y = quantile[MCSA_MEDIAN].numbers});
    for (size_t i = 0; i < chart->series_count; i++) {
        series[i].count = bands->times;
        series[i].x = columns[MCSA_BAND_K].numbers;
        series[i].label = with_key ? series[i].label : NULL;
    }
    return mcsa_ok();
}
