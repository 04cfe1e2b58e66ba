#include "figures/figure.h"

#include <math.h>

#include "base/elementary.h"

figure_times figure_add_times(figure_run *run, const char *column, uint64_t last, size_t most)
{
    figure_times times = {0};
    for (size_t i = 0; i < most; i++) {
        double k = round(mcsa_pow((double)last, (double)i / (double)(most - 1)));
        if (i == 0 || (uint64_t)k > times.k[times.count - 1]) {
            times.k[times.count++] = (uint64_t)k;
            figure_add(run, column, k);
        }
    }
    return times;
}

mcsa_status figure_add_paths(figure_run *run, const char *stem, mcsa_ensemble ensemble,
                             const figure_times *times, double centre)
{
    double *w = MCSA_NEW(run->arena, double, times->count *ensemble.paths);
    MCSA_TRY(mcsa_arena_status(run->arena));
    MCSA_TRY(mcsa_values_at(ensemble, times->count, times->k, w));
    for (size_t p = 0; p < ensemble.paths; p++) {
        const char *column = mcsa_format(run->arena, "%s_%zu", stem, p + 1);
        for (size_t t = 0; t < times->count; t++)
            figure_add(run, column, w[t * ensemble.paths + p] - centre);
    }
    return mcsa_ok();
}

mcsa_status figure_add_mean_square(figure_run *run, const char *column, mcsa_ensemble ensemble,
                                   const figure_times *times, const double *centre)
{
    size_t dimension = mcsa_max(1, ensemble.process.dimension);
    mcsa_moments *moments = MCSA_NEW(run->arena, mcsa_moments, times->count * dimension);
    MCSA_TRY(mcsa_arena_status(run->arena));
    MCSA_TRY(mcsa_moments_at(ensemble, times->count, times->k, moments));
    for (size_t t = 0; t < times->count; t++) {
        double square = 0;
        for (size_t j = 0; j < dimension; j++)
            square += mcsa_mean_square_about(moments[t * dimension + j], centre[j]);
        figure_add(run, column, square);
    }
    return mcsa_ok();
}

mcsa_status figure_share_leaving(mcsa_ensemble ensemble, mcsa_tube tube, double *share)
{
    uint64_t count;
    MCSA_TRY(mcsa_count_leaving(ensemble, tube, &count));
    *share = (double)count / (double)ensemble.paths;
    return mcsa_ok();
}
