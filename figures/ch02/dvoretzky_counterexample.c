/* Theorem 2.2 as printed lets beta[k] depend on eta[k]. Then the error need not tend to 0. */
#include <gsl/gsl_statistics_double.h>

#include "figures/figure.h"
#include "proofs_checks/support/sa/processes.h"
#include "sa/dvoretzky.h"

/* Both arms have the same source, and so the same noise. */
static mcsa_status run_arm(figure_run *run, const char *arm, bool peeks, const figure_times *times)
{
    mcsa_dvoretzky error = {.steps = mcsa_harmonic_steps(),
                            .beta = kick_on_heads(peeks),
                            .noise = sign_noise.law,
                            .sample = sign_noise.law};
    mcsa_ensemble ensemble = {mcsa_dvoretzky_process(&error), run->source,
                              figure_count(run, "shown")};
    double end[MCSA_BLOCK];
    MCSA_TRY(figure_add_paths(run, arm, ensemble, times, 0));
    MCSA_TRY(mcsa_values_at(ensemble, 1, &times->k[times->count - 1], end));
    figure_result(run, figure_name(run, "end", arm), gsl_stats_mean(end, 1, ensemble.paths));
    return mcsa_ok();
}

static mcsa_status make(figure_run *run)
{
    figure_times times = figure_add_times(run, "k", figure_count(run, "K"), 200);
    MCSA_TRY(run_arm(run, "peeking", true, &times));
    return run_arm(run, "blind", false, &times);
}

static const figure_key keys[] = {
    {"K", FIGURE_WHOLE, 100000, 10, 1e8, "the last step"},
    {"shown", FIGURE_WHOLE, 8, 1, 40, "the paths drawn for each rule"},
    {0},
};

const figure ch02_dvoretzky_counterexample = {
    .name = "dvoretzky-counterexample",
    .title = "A step that sees its own noise defeats Theorem 2.2",
    .source = __FILE__,
    .caption = "Equation 2.11 with $\\alpha_k = 1/k$ and fair signs $\\eta_k = \\pm 1$. The step "
               "$\\beta_k$ is $1/k$ when a coin shows heads, and otherwise 0. If that coin is "
               "$\\eta_k$ itself, every printed hypothesis of Theorem 2.2 holds, yet only the "
               "upward kicks land and the error tends to $1/2$. With an independent coin, the same "
               "noise cancels. At $k = [[K]]$, the $[[shown]]$ paths of each kind average "
               "$[[end_peeking]]$ and $[[end_blind]]$.",
    .alt = "Two bundles of paths on a logarithmic time axis. The bundle whose step sees the noise "
           "narrows to one half. The bundle whose step uses an independent coin narrows to zero.",
    .height = 3.4,
    .stacked_height = 3,
    .smallest = {5, 2.2},
    .keys = keys,
    .make = make,
};
