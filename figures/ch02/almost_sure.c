/* Twins with the same mean square at every step, of which only one converges almost surely.
 * Both are Robbins-Monro on g = w with steps 1/sqrt(k), from 0, and noise of variance 1. */
#include <math.h>

#include "figures/figure.h"
#include "proofs_checks/support/sa/oracles.h"
#include "sa/robbins_monro.h"

enum { WINDOW = 10 };

/* Between one time and the next, the error farthest from 0, so that no jump goes unseen. */
static mcsa_status add_peaks(figure_run *run, const char *twin, mcsa_ensemble ensemble,
                             const figure_times *times)
{
    mcsa_simulation *simulation;
    size_t shown = figure_count(run, "shown");
    MCSA_TRY(mcsa_simulation_open(run->arena, &ensemble.process, ensemble.source, 0, shown,
                                  &simulation));
    for (uint64_t t = 0, k = 1; t < times->count; t++) {
        double peak[MCSA_BLOCK] = {0};
        for (; k <= times->k[t]; k++) {
            const double *w = mcsa_advance_to(simulation, k)->w;
            for (size_t p = 0; p < shown; p++)
                peak[p] = fabs(w[p] - ROOT) > fabs(peak[p]) ? w[p] - ROOT : peak[p];
        }
        for (size_t p = 0; p < shown; p++)
            figure_add(run, mcsa_format(run->arena, "%s_%zu", twin, p + 1), peak[p]);
    }
    return mcsa_ok();
}

static mcsa_status make(figure_run *run)
{
    size_t last = figure_count(run, "K");
    MCSA_TRY(figure_afford(run, 6 * (double)last * figure_number(run, "R")));
    figure_times fine = figure_add_times(run, "k", last, FIGURE_MOST_TIMES);
    figure_times coarse = figure_add_times(run, "k_square", last, 13);
    figure_times starts = figure_add_times(run, "n", last / WINDOW, 7);
    mcsa_steps steps = mcsa_power_steps(1, 0, 0.5);
    for (size_t t = 0; t < coarse.count; t++)
        figure_add(run, "exact_square", error_law(0, steps, steps, coarse.k[t]).variance);

    const curve line = straight_line(1);
    const noise_model twins[] = {noise_family[GAUSSIAN], spike_noise};
    for (const noise_model *twin = twins; twin < twins + MCSA_COUNT(twins); twin++) {
        mcsa_robbins_monro problem = {.start = &ROOT,
                                      .steps = steps,
                                      .g = curve_field(&line),
                                      .noise = twin->law,
                                      .eta = twin->eta};
        mcsa_ensemble ensemble = {mcsa_robbins_monro_process(&problem),
                                  mcsa_source_named(run->source, twin->name),
                                  figure_count(run, "R")};
        MCSA_TRY(add_peaks(run, twin->name, ensemble, &fine));
        MCSA_TRY(figure_add_mean_square(run, figure_name(run, "square", twin->name), ensemble,
                                        &coarse, &ROOT));
        double share = NAN;
        for (const uint64_t *n = starts.k; n < starts.k + starts.count; n++) {
            mcsa_tube tail = {*n, WINDOW * *n, &ROOT, figure_number(run, "radius")};
            MCSA_TRY(figure_share_leaving(ensemble, tail, &share));
            figure_add(run, figure_name(run, "leaving", twin->name), share);
        }
        figure_result(run, figure_name(run, "last_leaving", twin->name), 100 * share);
    }
    return mcsa_ok();
}

static const figure_key keys[] = {
    {"K", FIGURE_WHOLE, 10000, 100, 1e7, "the last step"},
    {"radius", FIGURE_REAL, 0.5, 0.05, 1, "the half-width of the tube"},
    {"R", FIGURE_WHOLE, 2000, 10, 1e6, "the paths behind each dot"},
    {"shown", FIGURE_WHOLE, 4, 1, 20, "the paths drawn for each twin"},
    {0},
};

const figure ch02_almost_sure = {
    .name = "almost-sure",
    .title = "Almost-sure against mean-square convergence",
    .source = __FILE__,
    .caption = "Twin recursions $\\Delta_{k+1} = (1-\\alpha_k)\\Delta_k - \\alpha_k\\eta_k$ with "
               "$\\alpha_k = k^{-1/2}$. One has standard normal noise. The other has spikes of "
               "$\\pm\\sqrt{k}$ with probability $1/k$, so its noise has variance 1 too. First two "
               "panels: $[[shown]]$ paths of each, where a point is the error farthest from zero "
               "since the point before, so that no jump is lost, and "
               "the tube $|\\Delta| < [[radius]]$. Third: the mean square of $[[R]]$ paths "
               "follows one exact curve for both. Fourth: the share of paths that leave the "
               "tube at some $k$ from $n$ to $10n$ tells them apart. It ends at "
               "[[last_leaving_gaussian]]% and [[last_leaving_spike]]%, and must tend to 0 if "
               "convergence is almost sure.",
    .alt = "Four panels. Paths with normal noise shrink into a tube around zero, while paths with "
           "spike noise keep jumping out of it. Their mean squares fall along the same curve. The "
           "share of paths that leave the tube ends at [[last_leaving_gaussian]] percent for "
           "normal noise and [[last_leaving_spike]] percent for spikes.",
    .panels = 4,
    .height = 5.2,
    .stacked_height = 8.4,
    .smallest = {6, 4},
    .keys = keys,
    .make = make,
};
