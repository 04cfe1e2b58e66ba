#include "diagnose/run.h"

#include "algebra/series.h"

enum { AXES_PROBED = 3 };

/* A slope or a variance is taken to have no bound if it changes this much as |w| grows 1e3-fold. */
static const double WITHOUT_BOUND = 5;

#define MET(...) ((mcsa_condition){MCSA_MET, mcsa_format(arena, __VA_ARGS__)})
#define VIOLATED(...) ((mcsa_condition){MCSA_VIOLATED, mcsa_format(arena, __VA_ARGS__)})
#define UNKNOWN(...) ((mcsa_condition){MCSA_UNKNOWN, mcsa_format(arena, __VA_ARGS__)})

/* A typed formula, read exactly, and the condition that algebra is to settle from it. */
typedef struct {
    mcsa_arena *arena;           /* for the reason */
    const mcsa_problem *problem; /* if the formula is its g or its loss */
    mcsa_condition *found;       /* left alone if the algebra gives up */
    mcsa_algebra *algebra;
    formula_graph *graph;
    node_id formula;
} exact_reading;

static mcsa_status settle_by_algebra(void (*argument)(void *reading), const char *text,
                                     mcsa_vocabulary vocabulary, exact_reading reading)
{
    static const double WORK = 2e5; /* about 20 ms */
    MCSA_SCRATCH(scratch);
    reading.graph = mcsa_graph_open(&scratch);
    if (!reading.graph)
        return mcsa_no_memory();
    reading.graph->exact = true;
    MCSA_TRY(mcsa_graph_parse(&scratch, reading.graph, text, vocabulary, &reading.formula));
    reading.algebra = mcsa_algebra_open(&scratch, 1 + reading.graph->uses.column_count, WORK);
    if (!reading.algebra)
        return mcsa_no_memory();
    if (!reading.graph->full)
        mcsa_attempt(reading.algebra, argument, &reading);
    return mcsa_arena_status(reading.algebra->arena);
}

/* Condition 1. Bounds on the slope of every sample are bounds on that of their mean. */

static mcsa_condition slope_between(mcsa_arena *arena, double low, double high)
{
    return MET("the slope of g lies between %s and %s", BRIEF(low), BRIEF(high));
}

static void bound_slope_exactly(void *context)
{
    const exact_reading *r = context;
    double largest = r->problem->data.largest;
    mcsa_translation t = mcsa_translation_open(r->algebra, r->graph);
    mcsa_expr w = mcsa_name(r->algebra, OP_UNKNOWN, 0, "w", mcsa_between(-INFINITY, INFINITY));
    for (node_id id = 0; id < r->graph->count; id++) {
        formula_node node = r->graph->nodes[id];
        if (node.op == OP_UNKNOWN)
            t.nodes[id] = w;
        else if (node.op == OP_COLUMN)
            t.nodes[id] =
                mcsa_name(r->algebra, OP_COLUMN, node.which, "x", mcsa_between(-largest, largest));
    }
    mcsa_expr typed = mcsa_translated(t, r->formula);
    mcsa_expr g = r->problem->loss ? mcsa_derivative(typed, w) : typed;
    mcsa_interval slopes = mcsa_bounds(mcsa_derivative(g, w), w, MCSA_EVERYWHERE);
    if (mcsa_is_bounded(slopes) && slopes.low > 0)
        *r->found = slope_between(r->arena, slopes.low, slopes.high);
}

/* Intervals are closest on the formula as it was typed, where a common denominator has not mixed
 * its terms. But there each constant was rounded, by 1e-16 of itself, so a margin is needed. Exact
 * algebra needs none, and sees terms cancel. */
static mcsa_condition bound_slope(const mcsa_problem *problem)
{
    mcsa_traits slope = problem->slope_shape;
    if (!slope.undefined && slope.low > 1e-12 * slope.high)
        return slope_between(problem->arena, slope.low, slope.high);
    mcsa_condition found = {MCSA_UNKNOWN, NULL};
    const char *text = problem->linear.formula ? problem->linear.formula : problem->spec.formula;
    mcsa_status status =
        settle_by_algebra(bound_slope_exactly, text, problem->vocabulary,
                          (exact_reading){problem->arena, problem, .found = &found});
    problem->arena->failed |= status.code != MCSA_OK; /* the text has been read before */
    return found;
}

/* By the mean value theorem, the slope of a chord is a slope of g. */
static double chord(const mcsa_scan *scan, size_t i, size_t j)
{
    return (scan->value[j] - scan->value[i]) / (scan->w[j] - scan->w[i]);
}

/* Compares the chord from the middle to one end with one about a thousand times shorter. Where the
 * formula overflows on the way, g itself need not, so the last doubling before that must show it.
 */
static double far_slope_ratio(const mcsa_scan *scan, bool highest)
{
    size_t last = highest ? scan->count - 1 : 0, middle = 0;
    while (scan->w[middle] < 0)
        middle++;
    size_t end = last;
    while (end != middle && !isfinite(scan->value[end]))
        end = highest ? end - 1 : end + 1;
    size_t inner = end;
    double shorter = end == last ? 1000 : 2;
    while (inner != middle && fabs(scan->w[inner]) > fabs(scan->w[end]) / shorter)
        inner = highest ? inner - 1 : inner + 1;
    return chord(scan, middle, end) / chord(scan, middle, inner);
}

/* Overflow or rounding can make a chord fall. Unless g jumps, a true fall also shows in the formula
 * for the slope, at an end of the chord or in its middle. */
static bool slope_confirms_fall(const mcsa_study *study, double from, double to)
{
    MCSA_SCRATCH(scratch);
    mcsa_problem *problem = study->problem;
    size_t n = study->dimension, axis = study->axis;
    double *slopes = MCSA_NEW(&scratch, double, n *n);
    problem->arena->failed |= scratch.failed;
    bool falls = problem->g_shape.jumps || problem->g_shape.undefined;
    for (int halves = 0; halves <= 2 && slopes && !falls; halves++) {
        mcsa_point w;
        memcpy(w, study->origin, n * sizeof *w);
        w[axis] = from + halves * (to - from) / 2;
        mcsa_population_mean(&problem->population, mcsa_formula_field(problem->slope), n * n, w,
                             slopes, NULL);
        double slope = slopes[axis * n + axis];
        falls = slope < 0 && isfinite(slope);
    }
    return falls;
}

/* The upper end of the faulty chord that is closest to the centre, or 0 if there is none. */
static size_t nearest_fault(const mcsa_study *study, bool counting_falls)
{
    const mcsa_scan *scan = &study->scan;
    size_t nearest = 0;
    for (size_t i = 1; i < scan->count; i++) {
        double below = scan->value[i - 1], above = scan->value[i];
        bool undefined = study->problem->g_shape.undefined && isnan(below) != isnan(above);
        bool falls = counting_falls && isfinite(above) && above < below - 1e-8 * fabs(below);
        bool flat = study->problem->g_shape.kinks && above == 0 && below == 0;
        if ((undefined || falls || flat) &&
            (!nearest || fabs(scan->w[i] - scan->centre) < fabs(scan->w[nearest] - scan->centre)))
            nearest = i;
    }
    return nearest;
}

static mcsa_condition probe_slopes(const mcsa_study *study)
{
    mcsa_arena *arena = study->problem->arena;
    const mcsa_scan *scan = &study->scan;
    const char *name = study->problem->uses.unknowns[study->axis];
    size_t nearest = nearest_fault(study, true);
    if (nearest && chord(scan, nearest - 1, nearest) < 0 &&
        !slope_confirms_fall(study, scan->w[nearest - 1], scan->w[nearest]))
        nearest = nearest_fault(study, false);
    if (nearest && isunordered(scan->value[nearest - 1], scan->value[nearest]))
        return VIOLATED("g is undefined at %s = %s", name,
                        BRIEF(scan->w[isnan(scan->value[nearest]) ? nearest : nearest - 1]));
    if (nearest)
        return VIOLATED("g %s between %s = %s and %s",
                        chord(scan, nearest - 1, nearest) < 0 ? "falls" : "is flat", name,
                        BRIEF(scan->w[nearest - 1]), BRIEF(scan->w[nearest]));
    for (int highest = 1; highest >= 0; highest--) {
        double ratio = far_slope_ratio(scan, highest);
        if (ratio > WITHOUT_BOUND || ratio < 1 / WITHOUT_BOUND)
            return VIOLATED("the slope of g %s as %s %s",
                            ratio < 1 ? "fades to 0" : "grows without bound", name,
                            highest ? "rises" : "falls");
    }
    return UNKNOWN("no probe found a fault, but the form of g does not settle it");
}

static mcsa_condition slope_condition(mcsa_study *study)
{
    const mcsa_problem *problem = study->problem;
    mcsa_arena *arena = problem->arena;
    mcsa_traits g = problem->g_shape;
    double least = study->start.slopes[0], greatest = study->start.slopes[study->dimension - 1];
    bool integrable = problem->spec.data || !g.columns || !g.explosive;
    if (study->no_mean)
        return VIOLATED("g is undefined, as its samples have no mean");
    if (problem->uses.k)
        return UNKNOWN("g changes with k, and the theorem is about one fixed g");
    if (g.degree <= 1 && integrable && isfinite(least)) {
        const char *slopes = study->dimension == 1 ? mcsa_format(arena, "slope %s", BRIEF(least))
                                                   : mcsa_format(arena, "slopes from %s to %s",
                                                                 BRIEF(least), BRIEF(greatest));
        return study->start.rises ? MET("g is linear, with %s", slopes)
                                  : VIOLATED("g is linear, with %s, so it does not rise%s", slopes,
                                             study->dimension > 1 ? " in every direction" : "");
    }
    mcsa_condition found = {MCSA_UNKNOWN, NULL};
    if (study->dimension == 1 && integrable && !g.kinks && !g.undefined)
        found = bound_slope(problem);
    for (size_t j = 0; j < mcsa_min(study->dimension, AXES_PROBED) && found.status == MCSA_UNKNOWN;
         j++) {
        if (study->dimension > 1)
            mcsa_study_scan(study, mcsa_study_has_root(study) ? study->root.w : study->start.w, j);
        found = probe_slopes(study);
    }
    if (found.status == MCSA_UNKNOWN && !g.kinks && mcsa_study_has_root(study) &&
        study->root.slopes[0] == 0)
        return VIOLATED("g is flat at its root");
    return found;
}

/* Condition 2, by the integral test on the leading term of the steps. */
static void sum_steps(void *context)
{
    const exact_reading *r = context;
    mcsa_arena *arena = r->arena;
    mcsa_expr alpha = mcsa_translated(mcsa_translation_open(r->algebra, r->graph), r->formula);
    mcsa_asymptotic steps = mcsa_settled(mcsa_expansion(alpha));
    mcsa_order order = mcsa_size_of(steps);
    int sign = mcsa_final_sign(steps);
    if (sign <= 0) {
        *r->found = VIOLATED("the steps become %s", sign < 0 ? "negative" : "0");
        return;
    }
    const char *like = mcsa_format(arena, sign == 1 ? "behave like %s" : "are O(%s)",
                                   mcsa_order_text(r->algebra->one, order));
    if (mcsa_is_summable(order))
        *r->found = VIOLATED("the steps %s, so their sum is finite and a path can stall", like);
    else if (sign == MCSA_SIGN_UNKNOWN)
        return;
    else if (mcsa_order_trend(order) >= 0)
        *r->found = VIOLATED("the steps do not shrink to 0, so their squares have an infinite sum");
    else if (!mcsa_is_summable(mcsa_order_times(order, order)))
        *r->found = VIOLATED("the steps %s, so their squares have an infinite sum", like);
    else
        *r->found =
            MET("the steps %s, so their sum is infinite and that of their squares finite", like);
}

mcsa_status mcsa_step_condition(mcsa_arena *arena, const char *step, mcsa_condition *found)
{
    *found = UNKNOWN("the form of the steps does not settle their sums");
    MCSA_TRY(settle_by_algebra(sum_steps, step, (mcsa_vocabulary){.label = "the step"},
                               (exact_reading){arena, .found = found}));
    return mcsa_arena_status(arena);
}

/* Condition 3. */

static double variance_far_along(const mcsa_study *study, size_t axis, double distance)
{
    mcsa_point w, mean, variance;
    memcpy(w, study->start.w, sizeof w);
    w[axis] += distance * fmax(1, fabs(study->root.w[axis] - w[axis]));
    mcsa_study_g(study, w, mean, variance);
    return mcsa_study_distance(study, variance, NULL);
}

static mcsa_condition noise_condition(const mcsa_study *study)
{
    const mcsa_problem *problem = study->problem;
    mcsa_arena *arena = problem->arena;
    mcsa_traits g = problem->g_shape;
    double variance = mcsa_law_variance(problem->spec.noise);
    if (!isfinite(variance))
        return VIOLATED("the noise has no %s",
                        isnan(mcsa_law_mean(problem->spec.noise)) ? "mean" : "finite variance");
    if (study->no_mean)
        return VIOLATED("samples of g have no mean");
    if (!isfinite(mcsa_study_distance(study, study->start.sd, NULL)))
        return VIOLATED("samples of g have no finite variance");
    if (!g.columns)
        return variance > 0 ? MET("the noise has mean 0 and variance %s", BRIEF(variance))
                            : MET("there is no noise");
    if (!g.undefined && isfinite(g.high - g.low))
        return MET("samples are unbiased for g, and bounded");
    if (!g.jumps && !problem->slope_shape.columns && (problem->spec.data || !g.explosive))
        return MET("samples are unbiased for g, with a finite variance that does not depend on w");
    for (size_t probe = 0; probe < 2 * mcsa_min(study->dimension, AXES_PROBED); probe++) {
        double sign = probe % 2 ? -1 : 1, near = variance_far_along(study, probe / 2, sign * 1e3);
        if (near > 0 && variance_far_along(study, probe / 2, sign * 1e6) > WITHOUT_BOUND * near)
            return VIOLATED(
                "the variance of a sample of g grows with |%s|, so no constant bounds it "
                "(the theorem is then silent, though paths often converge)",
                problem->uses.unknowns[probe / 2]);
    }
    return UNKNOWN("samples are unbiased for g, but no bound on their variance was found");
}

mcsa_status mcsa_check_conditions(const mcsa_study *study, const char *step, mcsa_condition *found)
{
    mcsa_study rescanned = *study;
    found[0] = slope_condition(&rescanned);
    found[2] = noise_condition(study);
    return mcsa_step_condition(study->problem->arena, step, &found[1]);
}
