/* Table 2.3 on Example 2.1: find the centre of a cloud of points by descending |w - x|^2 / 2. */
#include <gsl/gsl_statistics_double.h>

#include "figures/figure.h"
#include "sa/descent.h"

enum { STEPS_TRACED = 60 };

typedef struct {
    size_t count;
    double *coordinate[2];
    double centre[2], spread; /* the mean, and the mean square distance from it */
} cloud;

/* w - x at the sampled point, or its expectation, w - centre. */
static void sampled_gradient(const void *context, const mcsa_paths *paths, double *gradient)
{
    const cloud *points = context;
    for (size_t j = 0, i = 0; j < 2; j++)
        for (size_t p = 0; p < paths->count; p++, i++)
            gradient[i] = paths->w[i] - points->coordinate[j][(size_t)paths->sample[p]];
}

static void exact_gradient(const void *context, const mcsa_paths *paths, double *gradient)
{
    const cloud *points = context;
    for (size_t i = 0; i < 2 * paths->count; i++)
        gradient[i] = paths->w[i] - points->centre[i / paths->count];
}

static mcsa_status scatter(figure_run *run, cloud *points)
{
    *points = (cloud){.count = figure_count(run, "points")};
    mcsa_stream *stream = mcsa_stream_open(run->arena, run->source, 0, 1);
    for (size_t j = 0; j < 2; j++) {
        double *x = points->coordinate[j] = MCSA_NEW(run->arena, double, points->count);
        MCSA_TRY(mcsa_arena_status(run->arena));
        mcsa_draw(stream, mcsa_law_of(MCSA_UNIFORM, 0, 1), points->count, x);
        points->centre[j] = mcsa_moments_of(points->count, x).mean;
        points->spread +=
            gsl_stats_variance_with_fixed_mean(x, 1, points->count, points->centre[j]);
        figure_add_all(run, j ? "point_y" : "point_x", points->count, x);
        figure_result(run, j ? "centre_y" : "centre_x", points->centre[j]);
    }
    return mcsa_ok();
}

/* A batch of 0 stands for the exact gradient. */
static mcsa_status descend(figure_run *run, const char *way, size_t batch, const cloud *points,
                           const figure_times *times)
{
    static const double start[2] = {-1.5, 1.5};
    double k0 = figure_number(run, "k0");
    mcsa_descent descent = {.dimension = 2,
                            .start = start,
                            .steps = mcsa_power_steps(1, k0, 1),
                            .gradient = {batch ? sampled_gradient : exact_gradient, points},
                            .sample = {MCSA_INDEX, .scale = 1, .shape = (double)points->count},
                            .batch = batch};
    mcsa_ensemble ensemble = {mcsa_descent_process(&descent), mcsa_source_named(run->source, way),
                              batch ? figure_count(run, "R") : 1};
    mcsa_simulation *simulation;
    MCSA_TRY(
        mcsa_simulation_open(run->arena, &ensemble.process, ensemble.source, 0, 1, &simulation));
    for (uint64_t k = 1; k <= STEPS_TRACED + 1; k++) {
        const double *w = mcsa_advance_to(simulation, k)->w;
        figure_add(run, figure_name(run, "x", way), w[0]);
        figure_add(run, figure_name(run, "y", way), w[1]);
    }
    MCSA_TRY(figure_add_mean_square(run, figure_name(run, "square", way), ensemble, times,
                                    points->centre));

    /* After n steps, w = (k0 w[1] + the sum of n batch means) / (k0 + n). */
    double dx = start[0] - points->centre[0], dy = start[1] - points->centre[1], square = 0;
    double variance = batch ? points->spread / (double)batch : 0;
    for (size_t t = 0; t < times->count; t++) {
        double n = (double)times->k[t] - 1;
        square = (k0 * k0 * (dx * dx + dy * dy) + n * variance) / ((k0 + n) * (k0 + n));
        figure_add(run, figure_name(run, "exact_square", way), square);
    }
    figure_result(run, figure_name(run, "end", way), square);
    return mcsa_ok();
}

static mcsa_status make(figure_run *run)
{
    size_t batch = figure_count(run, "batch"), last = figure_count(run, "K");
    MCSA_TRY(figure_afford(run, (double)((batch + 1) * last) * figure_number(run, "R")));
    cloud points;
    MCSA_TRY(scatter(run, &points));
    figure_times times = figure_add_times(run, "k", last, 25);
    figure_result(run, "traced", STEPS_TRACED);
    MCSA_TRY(descend(run, "full", 0, &points, &times));
    MCSA_TRY(descend(run, "batch", batch, &points, &times));
    return descend(run, "single", 1, &points, &times);
}

static const figure_key keys[] = {
    {"points", FIGURE_WHOLE, 100, 2, 5000, "the size of the cloud"},
    {"batch", FIGURE_WHOLE, 10, 1, 1000, "the samples in a batch"},
    {"k0", FIGURE_REAL, 2, 0.1, 100, "the steps are 1/(k + k0)"},
    {"K", FIGURE_WHOLE, 10000, 10, 1e7, "the last step"},
    {"R", FIGURE_WHOLE, 200, 1, 1e6, "the paths behind each dot"},
    {0},
};

const figure ch02_three_descents = {
    .name = "three-descents",
    .title = "Exact, batch and stochastic gradient descent",
    .source = __FILE__,
    .caption =
        "Three ways to the centre (cross) of $[[points]]$ points (grey), by descending "
        "$\\tfrac12\\mathbb{E}|w - X|^2$ with steps $1/(k + [[k0]])$: along the exact "
        "gradient, the average gradient at $[[batch]]$ sampled points, or the gradient at "
        "one. First panel: the first $[[traced]]$ steps of one path each, over the contours of the "
        "objective. Second panel: the mean square distance from the centre, over $[[R]]$ paths "
        "(dots) and exactly (lines). Far from the centre the three agree. Near it, noise "
        "takes over: the error falls like $1/k$ instead of $1/k^2$, and a batch divides it "
        "by the batch's size.",
    .alt = "In the first panel, three paths run from one corner to the centre of a cloud of "
           "points: one straight, one slightly bent and one erratic. In the second, their mean "
           "square errors "
           "start together and then part, with the exact gradient lowest and a single sample "
           "highest.",
    .panels = 2,
    .height = 3.3,
    .stacked_height = 5.8,
    .smallest = {6, 2.6},
    .keys = keys,
    .make = make,
};
