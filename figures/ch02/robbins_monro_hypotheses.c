/* Theorem 2.1 with each of its hypotheses dropped in turn. */
#include "figures/figure.h"
#include "proofs_checks/support/sa/processes.h"
#include "sa/robbins_monro.h"

typedef struct {
    const char *name;
    const curve *g;
    mcsa_steps steps;
    noise_model noise;
} variant;

static mcsa_status run_variant(figure_run *run, variant each, const figure_times *times)
{
    double start = ROOT + figure_number(run, "start"), leaving;
    mcsa_robbins_monro problem = {.start = &start,
                                  .steps = each.steps,
                                  .g = curve_field(each.g),
                                  .noise = each.noise.law,
                                  .eta = each.noise.eta,
                                  .memory_rows = 1};
    mcsa_ensemble ensemble = {mcsa_robbins_monro_process(&problem),
                              mcsa_source_named(run->source, each.name),
                              figure_count(run, "shown")};
    MCSA_TRY(figure_add_paths(run, each.name, ensemble, times, ROOT));

    uint64_t last = figure_count(run, "K");
    mcsa_tube tail = {last / 10, last, &ROOT, figure_number(run, "radius")};
    ensemble.paths = figure_count(run, "R");
    MCSA_TRY(figure_share_leaving(ensemble, tail, &leaving));
    figure_add(run, figure_name(run, "leaving", each.name), leaving);
    figure_result(run, figure_name(run, "settled", each.name), 100 - 100 * leaving);
    return mcsa_ok();
}

static mcsa_status make(figure_run *run)
{
    const curve *wavy = &curve_family[WAVY];
    mcsa_steps harmonic = mcsa_power_steps(1, 1, 1);
    noise_model normal = noise_family[GAUSSIAN];
    const variant variants[] = {
        {"normal", wavy, harmonic, normal},
        {"heavy", wavy, harmonic, noise_family[HEAVY_TAILED]},
        {"flat", &dead_zone, harmonic, normal},
        {"steep", &steep_curve, harmonic, normal},
        {"summable", wavy, mcsa_power_steps(1, 2, 2), normal},
        {"constant", wavy, mcsa_constant_steps(figure_number(run, "alpha")), normal},
        {"biased", wavy, harmonic, independent_noise(mcsa_normal(figure_number(run, "bias"), 1))},
        {"growing", wavy, harmonic, growing_noise},
    };
    size_t count = MCSA_COUNT(variants), last = figure_count(run, "K");
    MCSA_TRY(figure_afford(run, (double)(count * last) * figure_number(run, "R")));
    figure_times times = figure_add_times(run, "k", last, 130);
    for (size_t i = 0; i < count; i++)
        MCSA_TRY(run_variant(run, variants[i], &times));
    figure_result(run, "reach", DEAD_ZONE_REACH);
    return mcsa_ok();
}

static const figure_key keys[] = {
    {"start", FIGURE_REAL, 2, 0.1, 9, "the first error"},
    {"alpha", FIGURE_REAL, 0.3, 0.001, 0.6, "the constant step"},
    {"bias", FIGURE_REAL, 2, -10, 10, "the mean of the biased noise"},
    {"K", FIGURE_WHOLE, 10000, 100, 1e7, "the last step"},
    {"radius", FIGURE_REAL, 0.2, 0.001, 1, "the half-height of the box around the root"},
    {"R", FIGURE_WHOLE, 250, 1, 1e6, "the paths behind each percentage"},
    {"shown", FIGURE_WHOLE, 6, 1, 20, "the paths drawn in each panel"},
    {0},
};

const figure ch02_robbins_monro_hypotheses = {
    .name = "robbins-monro-hypotheses",
    .title = "Robbins-Monro with each hypothesis dropped",
    .source = __FILE__,
    .caption =
        "The error $\\Delta_k = w_k - w^*$ of Equation 2.10, on $[[shown]]$ paths from "
        "$\\Delta_1 = [[start]]$. The first two panels meet all three conditions of Theorem 2.1, "
        "with $g = 2\\Delta + \\sin\\Delta$, steps $1/(k+1)$, and noise of variance 1 that is "
        "normal or Student's $t_3$. Each of the others changes one thing: they break "
        "conditions 1, 2 and 3, in pairs. The steep $g$ has a logarithmic scale. Each "
        "percentage is the share of $[[R]]$ paths that stay within $[[radius]]$ of the root "
        "(the box) over the last nine tenths of $[[K]]$ steps. That is no proof of a limit: under "
        "the constant step $[[alpha]]$ it is [[settled_constant]]%, and however small that step, "
        "every path leaves the box in the end. The note in each panel says what an endless run "
        "does.",
    .alt = "Eight panels of error paths. In the first two, where the theorem applies, the paths "
           "gather at zero. In the others they freeze away from zero, explode, stall, keep "
           "fluctuating, gather at a wrong value, or keep wandering.",
    .panels = 8,
    .height = 6.8,
    .stacked_height = 12,
    .smallest = {6, 5},
    .keys = keys,
    .make = make,
};
