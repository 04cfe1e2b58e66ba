/* Theorem 2.1 as its check sees it: each path's largest error in each decade, against the funnel
 * that the theory gives, beside a near miss that has the same noise and a late bias. */
#include <math.h>

#include "figures/figure.h"
#include "proofs_checks/support/sa/experiments.h"
#include "sa/robbins_monro.h"

/* The last k of the decade that begins after 10^decade. */
static uint64_t end_of(size_t decade)
{
    uint64_t k = 10;
    while (decade-- > 0)
        k *= 10;
    return k;
}

/* Adds the funnel's widest radius in each decade, and gives that of the last. */
static mcsa_status add_funnel(figure_run *run, const curve *g, mcsa_steps steps, double *radius)
{
    size_t decades = figure_count(run, "decades");
    envelope known = family_envelope(LONG_RUN_DISTANCE, steps);
    known.c1 = known.c2 = g->linear;
    funnel walls = sub_gaussian_funnel(run->arena, known, g, end_of(decades - 1));
    MCSA_TRY(mcsa_arena_status(run->arena));
    for (size_t decade = 0; decade < decades; decade++) {
        uint64_t last_k = end_of(decade);
        *radius = widest_radius(&walls, last_k / 10 + 1, last_k);
        figure_add(run, "last_k", (double)last_k);
        figure_add(run, "exact_radius", *radius);
    }
    figure_result(run, "radius", *radius);
    figure_result(run, "opens", FUNNEL_OPENS);
    return mcsa_ok();
}

static mcsa_status add_errors(figure_run *run, const char *arm, mcsa_process process, double radius)
{
    size_t decades = figure_count(run, "decades"), paths = figure_count(run, "shown");
    double *largest = MCSA_NEW(run->arena, double, decades *paths);
    MCSA_TRY(mcsa_arena_status(run->arena));
    mcsa_ensemble ensemble = {process, run->source, paths};
    MCSA_TRY(mcsa_largest_error_by_decade(ensemble, &ROOT, decades, largest));
    double worst = 0, outside = 0;
    for (size_t p = 0; p < paths; p++) {
        const char *column = mcsa_format(run->arena, "%s_%zu", arm, p + 1);
        for (size_t decade = 0; decade < decades; decade++)
            figure_add(run, column, largest[decade * paths + p]);
        double last = largest[(decades - 1) * paths + p];
        worst = fmax(worst, last);
        outside += last > radius;
    }
    figure_result(run, figure_name(run, "worst", arm), worst);
    figure_result(run, figure_name(run, "outside", arm), outside);
    return mcsa_ok();
}

static mcsa_status make(figure_run *run)
{
    const curve line = straight_line(1);
    double start = ROOT + LONG_RUN_DISTANCE, radius = INFINITY;
    mcsa_robbins_monro problem = {.start = &start,
                                  .steps = mcsa_harmonic_steps(),
                                  .g = curve_field(&line),
                                  .noise = mcsa_normal(0, 1)};
    biased_process near_miss = {mcsa_robbins_monro_process(&problem), figure_number(run, "bias"),
                                figure_count(run, "begins")};
    MCSA_TRY(add_funnel(run, &line, problem.steps, &radius));
    MCSA_TRY(add_errors(run, "unbiased", near_miss.unbiased, radius));
    return add_errors(run, "biased", with_bias(&near_miss), radius);
}

static const figure_key keys[] = {
    {"bias", FIGURE_REAL, LATE_BIAS, 0, 2, "the size of the mean of the near miss's noise"},
    {"begins", FIGURE_WHOLE, LATE_BIAS_BEGINS, 1, 1e7, "the step at which that bias begins"},
    {"decades", FIGURE_WHOLE, 6, 3, 7, "the last step is 10 to this power"},
    {"shown", FIGURE_WHOLE, FEW_PATHS, 1, 40, "the paths of each kind"},
    {0},
};

const figure ch02_largest_error = {
    .name = "largest-error",
    .title = "The largest error in each decade, beside a near miss",
    .source = __FILE__,
    .caption =
        "Equation 2.10 with $g = w - w^*$, steps $1/k$ and standard normal noise. A stroke is "
        "one path's largest error over the decade of $k$ that it spans, and the shading is the "
        "funnel "
        "that the theory allows, at its widest in that decade. The near miss has the same "
        "noise, plus a bias of $[[bias]]$ from step $[[begins]]$ on, so until then its paths are "
        "the same. In the last decade the "
        "funnel reaches $[[radius]]$. Under the conditions of Theorem 2.1, the worst of "
        "$[[shown]]$ paths errs by $[[worst_unbiased]]$, and $[[outside_unbiased]]$ rise "
        "above the shading. With the bias, the worst errs by $[[worst_biased]]$, and "
        "$[[outside_biased]]$ do.",
    .alt =
        "Stacks of level strokes descend a shaded staircase on logarithmic axes, one step for each "
        "decade. On the last step, [[outside_unbiased]] of [[shown]] unbiased paths lie above "
        "the staircase, and [[outside_biased]] of those with a late bias of [[bias]].",
    .height = 3.6,
    .stacked_height = 3.4,
    .smallest = {4, 2.6},
    .keys = keys,
    .make = make,
};
