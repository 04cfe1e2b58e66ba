#include <math.h>

#include "cli/recursion.h"
#include "io/output.h"
#include "plot/band_chart.h"

/* The loss takes a pass over the data for each point of its panel, and this many rows in all. */
enum { MOST_UNKNOWNS_SHOWN = 15, LOSS_BUDGET = 1 << 26 };

mcsa_status cli_save_bands(const cli_recursion *run, const char *path)
{
    const mcsa_problem *problem = &run->problem;
    const mcsa_bands *bands = &run->outcome.bands;
    const char *unknown[MCSA_MOST_TIMES];
    mcsa_column columns[1 + MCSA_BAND_COLUMNS] = {{"unknown", .texts = unknown}};
    mcsa_sheet sheet = {bands->times, 1 + MCSA_BAND_PATH, columns};
    FILE *draft;
    MCSA_TRY(mcsa_draft_open(problem->arena, &draft));
    for (size_t j = 0; j < bands->dimension; j++) {
        MCSA_TRY(mcsa_coordinate_columns(problem->arena, bands, j, columns + 1));
        for (size_t t = 0; t < bands->times; t++)
            unknown[t] = problem->uses.unknowns[j];
        if (j == 0)
            mcsa_sheet_write_header(draft, sheet);
        mcsa_sheet_write_rows(draft, sheet);
    }
    return mcsa_draft_save(draft, path);
}

/* Paths on their way to infinity would squeeze everything else into one line. But if all have run
 * away to finite values, where they went is all that there is to see. */
static mcsa_axis vertical_axis(const mcsa_problem *problem, const mcsa_outcome *outcome, size_t j)
{
    mcsa_axis axis = {.label = NULL};
    bool all_away = outcome->bands.ran_away == outcome->plan.settings.paths;
    if (outcome->status == MCSA_DIVERGED && !all_away && isfinite(outcome->radius)) {
        axis.low = fmin(problem->start[j], outcome->root[j]) - 3 * outcome->radius;
        axis.high = fmax(problem->start[j], outcome->root[j]) + 3 * outcome->radius;
    }
    return axis;
}

/* The loss along the paths that are shown, less the minimum if there is one. */
static mcsa_status loss_panel(const cli_recursion *run, const double *k, mcsa_series *series,
                              mcsa_chart *chart)
{
    const mcsa_objective *objective = &run->study.objective;
    size_t times = run->outcome.bands.times;
    size_t paths = mcsa_min(MCSA_PATHS_SHOWN, run->outcome.plan.settings.paths);
    double cost = mcsa_population_cost(objective->population) * (double)(times * paths);
    size_t stride = mcsa_min(1 + (size_t)(cost / LOSS_BUDGET), 1 + times / 10);
    bool has_minimum = !isnan(run->outcome.loss.minimum);
    for (size_t p = 0; p < paths; p++) {
        double *losses = MCSA_NEW(run->problem.arena, double, times);
        if (!losses)
            return mcsa_no_memory();
        for (size_t t = 0; t < times; t++) {
            mcsa_point w;
            for (size_t j = 0; j < objective->dimension; j++)
                w[j] = run->outcome.bands.at[t * objective->dimension + j].path[p];
            bool wanted = t % stride == 0 || t + 1 == times;
            losses[t] = wanted ? mcsa_loss_at(objective, w) : NAN;
            losses[t] -= has_minimum ? run->outcome.loss.minimum : 0;
        }
        series[p] = (mcsa_series){MCSA_MARK_PATH, .count = times, .x = k, .y = losses};
    }
    *chart = (mcsa_chart){.title = has_minimum ? "loss above its minimum" : "loss",
                          .y.log = has_minimum,
                          .series_count = paths,
                          .series = series};
    return objective->population->status;
}

static const char *page_title(const cli_recursion *run, size_t shown)
{
    const mcsa_problem *problem = &run->problem;
    size_t unknowns = problem->uses.unknown_count;
    return mcsa_format(
        problem->arena, "%s %s\nstep %s%s%s", problem->loss ? "Loss" : "g =", problem->spec.formula,
        run->outcome.plan.settings.step,
        run->outcome.plan.coordinates.stages ? ", after a linear change of the unknowns" : "",
        shown < unknowns
            ? mcsa_format(problem->arena, "; the first %zu of %zu are shown", shown, unknowns)
            : "");
}

mcsa_status cli_plot_bands(const cli_recursion *run, const char *path)
{
    const mcsa_problem *problem = &run->problem;
    const mcsa_outcome *outcome = &run->outcome;
    const mcsa_bands *bands = &outcome->bands;
    mcsa_column columns[MCSA_BAND_COLUMNS];
    MCSA_TRY(mcsa_coordinate_columns(problem->arena, bands, 0, columns));
    const double *k = columns[MCSA_BAND_K].numbers;
    mcsa_series *losses = MCSA_NEW(problem->arena, mcsa_series, MCSA_PATHS_SHOWN);
    if (!losses)
        return mcsa_no_memory();
    mcsa_series finite = {MCSA_MARK_LINE, .count = bands->times, .x = k,
                          .y = columns[MCSA_BAND_FINITE].numbers};
    mcsa_chart charts[MOST_UNKNOWNS_SHOWN + 2];
    size_t shown = mcsa_min(MOST_UNKNOWNS_SHOWN, bands->dimension), panels = 0;
    if (problem->loss)
        MCSA_TRY(loss_panel(run, k, losses, &charts[panels++]));
    for (size_t j = 0; j < shown; j++) {
        const char *name = problem->uses.unknowns[j], *goal = problem->loss ? "minimiser" : "root";
        const char *term = mcsa_linear_term(&problem->linear, j);
        mcsa_chart *chart = &charts[panels++];
        MCSA_TRY(mcsa_band_chart(problem->arena, bands, j, j == 0, chart));
        chart->title = term ? mcsa_format(problem->arena, "%s (%s)", name, term) : name;
        chart->y = vertical_axis(problem, outcome, j);
        if (!isnan(outcome->root[j]))
            mcsa_add_series(chart, (mcsa_series){MCSA_MARK_REFERENCE, j == 0 ? goal : NULL,
                                                 .count = 1, .y = &outcome->root[j]});
    }
    if (bands->not_finite > 0)
        charts[panels++] =
            (mcsa_chart){.title = "paths still finite", .series_count = 1, .series = &finite};
    for (size_t i = 0; i < panels; i++)
        charts[i].x = (mcsa_axis){"k", true, 1, k[bands->times - 1]};
    return mcsa_panels_save(page_title(run, shown), panels, charts, path);
}
