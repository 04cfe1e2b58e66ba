/* Figure 2.2: Equation 2.9 on one stream of samples, under two constant steps and under 1/k. */
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "figures/figure.h"
#include "sa/mean.h"

static const double LARGEST = 1e100;

/* The chapter starts four deviations above the mean. Among samples on another scale, its start
 * would flatten the paths into one line, so take a round number that stands in the same place. */
static void suggest_start(figure_run *run)
{
    double mu = figure_number(run, "mu"), sigma = figure_number(run, "sigma");
    if (!isnormal(sigma) || fabs(figure_number(run, "start") - mu) <= 10 * sigma)
        return;
    double unit = pow(10, floor(log10(sigma)));
    figure_suggest(run, "start", unit * round((mu + 4 * sigma) / unit));
}

/* The user's samples, with their own mean and deviation for any that was not set. */
static mcsa_status adopt_samples(figure_run *run)
{
    figure_suggest(run, "n", (double)run->sample_count);
    size_t n = figure_count(run, "n");
    if (n > FIGURE_MOST_SAMPLES)
        return mcsa_bad_input("--samples holds more than %d numbers; --set n=N takes the first N",
                              FIGURE_MOST_SAMPLES);
    if (n > run->sample_count || n < 2)
        return mcsa_bad_input("--samples holds %zu of the %zu numbers needed", run->sample_count,
                              mcsa_max(n, 2));
    for (size_t i = 0; i < n; i++)
        if (fabs(run->samples[i]) > LARGEST)
            return mcsa_bad_input("sample %zu is beyond 1e100, too large to draw", i + 1);
    figure_suggest(run, "mu", gsl_stats_mean(run->samples, 1, n));
    figure_suggest(run, "sigma", gsl_stats_sd(run->samples, 1, n));
    suggest_start(run);
    return mcsa_ok();
}

static void describe_samples(figure_run *run, bool mu_estimated, bool sigma_estimated)
{
    run->caption = mcsa_format(
        run->arena,
        "Equation 2.9 on one stream of $[[n]]$ supplied samples, from $w_1 = [[start]]$, under the "
        "constant steps $[[alpha1]]$ and $[[alpha2]]$ and under $\\alpha_k = 1/k$ (thick). The "
        "dashed line is at %s. The bands reach $\\sigma\\sqrt{\\alpha/(2-\\alpha)}$ to either side "
        "of it, which is one standard deviation of a settled path if the samples are independent; "
        "$\\sigma$ is %s.",
        mu_estimated ? "$[[mu]]$, the samples' own mean, an estimate of $\\mathbb{E}[X]$"
                     : "the given mean, $[[mu]]$",
        sigma_estimated ? "an estimate, the samples' own $[[sigma]]$" : "given as $[[sigma]]$");
}

static mcsa_status make(figure_run *run)
{
    bool mu_estimated = run->samples && !figure_given(run, "mu");
    bool sigma_estimated = run->samples && !figure_given(run, "sigma");
    if (run->samples) {
        MCSA_TRY(adopt_samples(run));
        describe_samples(run, mu_estimated, sigma_estimated);
    }
    size_t n = figure_count(run, "n");
    double start = figure_number(run, "start"), sigma = figure_number(run, "sigma");
    double alpha1 = figure_number(run, "alpha1"), alpha2 = figure_number(run, "alpha2");

    double *drawn = MCSA_NEW(run->arena, double, n), *w = MCSA_NEW(run->arena, double, n + 1);
    mcsa_stream *stream = mcsa_stream_open(run->arena, run->source, 0, 1);
    MCSA_TRY(mcsa_arena_status(run->arena));
    if (!run->samples)
        mcsa_draw(stream, mcsa_normal(figure_number(run, "mu"), sigma), n, drawn);
    const double *x = run->samples ? run->samples : drawn;
    for (size_t k = 1; k <= n + 1; k++)
        figure_add(run, "k", (double)k);
    figure_add_all(run, "x", n, x);

    const struct {
        const char *name;
        mcsa_steps steps;
    } rules[] = {{"alpha1", mcsa_constant_steps(alpha1)},
                 {"alpha2", mcsa_constant_steps(alpha2)},
                 {"harmonic", mcsa_harmonic_steps()}};
    for (size_t i = 0; i < MCSA_COUNT(rules); i++) {
        w[0] = start;
        double end = mcsa_mean_along(start, rules[i].steps, 1, n, x, w + 1);
        figure_add_all(run, figure_name(run, "w", rules[i].name), n + 1, w);
        figure_result(run, figure_name(run, "end", rules[i].name), end);
    }
    figure_result(run, "band1", sigma * sqrt(alpha1 / (2 - alpha1)));
    figure_result(run, "band2", sigma * sqrt(alpha2 / (2 - alpha2)));
    figure_result(run, "outside", 100 * 2 * gsl_cdf_ugaussian_Q(1));
    figure_result(run, "mu_estimated", mu_estimated);
    figure_result(run, "sigma_estimated", sigma_estimated);
    return mcsa_ok();
}

static const figure_key keys[] = {
    {"mu", FIGURE_REAL, 1, -1e15, 1e15, "the mean of the samples"},
    {"sigma", FIGURE_REAL, 1, 0, 1e15, "their standard deviation"},
    {"n", FIGURE_WHOLE, 400, 2, FIGURE_MOST_SAMPLES, "how many there are"},
    {"start", FIGURE_REAL, 5, -1e15, 1e15, "the first estimate, w_1"},
    {"alpha1", FIGURE_REAL, 0.3, 1e-6, 1.99, "the first constant step"},
    {"alpha2", FIGURE_REAL, 0.1, 1e-6, 1.99, "the second"},
    {"detailed", FIGURE_WHOLE, 0, 0, 1,
     "1 names the paths in the margin, with their bands' widths"},
    {0},
};

const figure ch02_fig_2_2 = {
    .name = "fig-2-2",
    .title = "One stream of samples under three step rules",
    .source = __FILE__,
    .caption = "Equation 2.9 on one stream of $[[n]]$ normal samples with mean $[[mu]]$ and "
               "standard deviation $\\sigma = [[sigma]]$, from $w_1 = [[start]]$. Under "
               "$\\alpha_k = 1/k$ (thick) the path closes in on $\\mathbb{E}[X]$. Under a constant "
               "step it keeps moving. Each band reaches one long-run standard deviation, "
               "$\\sigma\\sqrt{\\alpha/(2-\\alpha)}$, to either side: $[[band1]]$ for "
               "$\\alpha = [[alpha1]]$ and $[[band2]]$ for $\\alpha = [[alpha2]]$. Once settled, a "
               "path spends [[outside]]% of its time outside its band.",
    .alt = "Three paths of an estimate over [[n]] steps, all starting at [[start]]. The path with "
           "step 1/k flattens out near [[mu]]. The paths with constant steps [[alpha1]] and "
           "[[alpha2]] keep fluctuating, in and out of shaded bands around that level.",
    .takes_samples = true,
    .height = 4.4,
    .stacked_height = 3.4,
    .smallest = {3, 2},
    .keys = keys,
    .make = make,
};
