#include "diagnose/study.h"

#include "diagnose/minimum.h"

/* A scan takes about this many evaluations of the formula, unless the data set is very large. */
enum { SCAN_BUDGET = 1 << 19, FEWEST_RADII = 11 };

double mcsa_study_distance(const mcsa_study *study, const double *a, const double *b)
{
    double squares = 0;
    for (size_t j = 0; j < study->dimension; j++) {
        double difference = b ? a[j] - b[j] : a[j];
        squares += difference * difference;
    }
    return sqrt(squares);
}

/* A step on one sample with slope H multiplies the squared error by (1 - alpha H)^2, whose mean is
 * least at alpha = E H / E H^2. For a vector, the sum over coordinates bounds the stiffness. */
static double stiffness_of(size_t dimension, const double *mean, const double *variance,
                           double batch)
{
    double stiffness = 0;
    for (size_t j = 0; j < dimension * dimension; j += dimension + 1) {
        double spread = variance[j] / batch;
        double term = fabs(mean[j]) + fmin(spread / fabs(mean[j]), 30 * sqrt(spread));
        stiffness += isfinite(term) ? term : 0;
    }
    return stiffness;
}

static mcsa_status measure_slopes(const mcsa_study *study, mcsa_study_point *point)
{
    mcsa_problem *problem = study->problem;
    size_t d = study->dimension;
    double *derivative = MCSA_NEW(problem->arena, double, d *d);
    double *directions = MCSA_NEW(problem->arena, double, d *d);
    if (!derivative || !directions)
        return mcsa_no_memory();
    mcsa_matrix variance;
    mcsa_population_mean(&problem->population, mcsa_formula_field(problem->slope), d * d, point->w,
                         derivative, variance);
    point->derivative = derivative;
    point->stiffness = stiffness_of(d, derivative, variance, (double)problem->spec.settings.batch);
    mcsa_axes axes;
    MCSA_TRY(mcsa_scaled_axes(d, derivative, &axes));
    point->rises = axes.values[0] > MCSA_FLAT_EIGENVALUE;
    MCSA_TRY(mcsa_plain_axes(d, derivative, &axes));
    memcpy(point->slopes, axes.values, sizeof point->slopes);
    point->directions = memcpy(directions, axes.vectors, d * d * sizeof *directions);
    return problem->population.status;
}

static mcsa_status measure_point(mcsa_study *study, const double *w, mcsa_study_point *point)
{
    mcsa_population *population = &study->problem->population;
    mcsa_point variance;
    memcpy(point->w, w, study->dimension * sizeof *w);
    mcsa_study_g(study, w, point->g, variance);
    study->no_mean |= point == &study->start && population->no_mean;
    for (size_t j = 0; j < study->dimension; j++)
        point->sd[j] = sqrt(variance[j]);
    if (study->problem->loss) {
        mcsa_population_mean(population, study->objective.loss, 1, w, &point->loss, variance);
        point->loss_sd = sqrt(variance[0]);
    }
    return measure_slopes(study, point);
}

static double along_axis(double coordinate, void *context)
{
    const mcsa_study *study = context;
    mcsa_point w, g;
    memcpy(w, study->origin, study->dimension * sizeof *w);
    w[study->axis] = coordinate;
    mcsa_study_g(study, w, g, NULL);
    return g[study->axis];
}

void mcsa_study_scan(mcsa_study *study, const double *w, size_t axis)
{
    double cost = mcsa_population_cost(&study->problem->population);
    size_t radii = (size_t)(SCAN_BUDGET / (4 * cost * (double)study->dimension));
    memcpy(study->origin, w, study->dimension * sizeof *w);
    study->axis = axis;
    mcsa_scan_around(&study->scan, (gsl_function){along_axis, study}, w[axis],
                     mcsa_min(MCSA_MOST_SCAN_RADII, mcsa_max(FEWEST_RADII, radii)));
}

typedef struct {
    mcsa_field g;
    double below;
} jump;

/* 1 for each sample whose g is not the same just below w. */
static void sample_jumps(const void *context, const mcsa_paths *paths, double *out)
{
    const jump *from = context;
    double w[MCSA_BLOCK], before[MCSA_BLOCK];
    mcsa_paths below = *paths;
    below.w = w;
    for (size_t p = 0; p < paths->count; p++)
        w[p] = from->below;
    from->g.evaluate(from->g.context, &below, before);
    from->g.evaluate(from->g.context, paths, out);
    for (size_t p = 0; p < paths->count; p++)
        out[p] = fabs(out[p] - before[p]) > 1e-6 * (fabs(out[p]) + fabs(before[p]));
}

/* A gradient that jumps across zero marks a kink in the loss. A mean over rows steps across zero
 * as w passes some of them, and that is what a quantile of data is. Any other jump is no root. */
static bool jump_counts(void *context, double below, double above)
{
    mcsa_problem *problem = ((const mcsa_study *)context)->problem;
    if (problem->loss || !problem->spec.data)
        return problem->loss != NULL;
    jump from = {mcsa_formula_field(problem->g), below};
    double share;
    mcsa_population_mean(&problem->population, (mcsa_field){sample_jumps, &from}, 1, &above, &share,
                         NULL);
    return share < 1;
}

/* A smooth formula, or the mean over a normal x, that seems flat has only levelled off. */
static bool has_plateaus(const mcsa_problem *problem)
{
    return problem->typed_shape.kinks && !problem->typed_shape.transcendental &&
           problem->population.sample.family != MCSA_NORMAL;
}

static mcsa_status scan_for_root(mcsa_study *study, const double *w, double *root)
{
    mcsa_traits g = study->problem->g_shape;
    mcsa_root_rules rules = {!g.jumps && !g.undefined, has_plateaus(study->problem), jump_counts};
    mcsa_roots found;
    mcsa_study_scan(study, w, 0);
    MCSA_TRY(mcsa_roots_find(&study->scan, rules, &found));
    found.seen = mcsa_max(found.seen, study->roots.seen);
    if (found.kept > 0 || study->roots.kept == 0)
        study->roots = found;
    *root = found.kept > 0 ? mcsa_root_nearest(found.roots[0], *w) : NAN;
    return mcsa_ok();
}

/* A point past the ends of the scan at which g has lost its sign at the start, and kept it; or NaN.
 */
static double far_sign_change(const mcsa_study *study)
{
    enum { NEAREST_OCTAVE = 44, FARTHEST_OCTAVE = 200, OCTAVES_APART = 4 };
    for (int side = -1; side <= 1; side += 2) {
        bool changed_before = false;
        for (int octave = NEAREST_OCTAVE; octave <= FARTHEST_OCTAVE; octave += OCTAVES_APART) {
            double w = ldexp(side, octave), g;
            mcsa_study_g(study, &w, &g, NULL);
            bool changed = GSL_SIGN(study->start.g[0]) * g < 0;
            if (changed && changed_before)
                return w;
            changed_before = changed;
        }
    }
    return NAN;
}

mcsa_status mcsa_study_root_near(mcsa_study *study, const double *w)
{
    mcsa_point root = {NAN};
    if (study->dimension == 1)
        MCSA_TRY(scan_for_root(study, w, root));
    if (study->problem->loss && !isnan(root[0]))
        MCSA_TRY(mcsa_minimise(&study->objective, root));
    if (study->problem->loss && isnan(root[0])) {
        memcpy(root, w, study->dimension * sizeof *w);
        MCSA_TRY(mcsa_minimise(&study->objective, root));
    }
    return isnan(root[0]) ? study->problem->population.status
                          : measure_point(study, root, &study->root);
}

void mcsa_study_slope_by_chord(mcsa_study *study, const double *w)
{
    mcsa_point g;
    mcsa_study_g(study, w, g, NULL);
    double slope =
        mcsa_study_distance(study, g, NULL) / mcsa_study_distance(study, w, study->root.w);
    for (size_t j = 0; j < study->dimension; j++)
        study->root.slopes[j] = slope;
    study->root.rises = slope > 0;
    study->root.stiffness = fmax(study->root.stiffness, mcsa_study_average_slope(study));
}

static mcsa_status check_start(const mcsa_study *study)
{
    const mcsa_problem *problem = study->problem;
    for (size_t j = 0; j < study->dimension && !study->no_mean; j++)
        if (!isfinite(study->start.g[j]))
            return mcsa_bad_input(
                "%s%s is %s at the start (%s = %s)%s; check the formula, or start elsewhere",
                problem->loss ? "the gradient of " : "", problem->spec.label,
                isnan(study->start.g[j]) ? "undefined" : "infinite", problem->uses.unknowns[j],
                BRIEF(problem->start[j]), problem->uses.column_count ? " for some samples" : "");
    return mcsa_ok();
}

mcsa_status mcsa_study_begin(mcsa_problem *problem, mcsa_study *study)
{
    *study = (mcsa_study){problem, .dimension = problem->uses.unknown_count};
    study->roots =
        (mcsa_roots){.jump = NAN, .pole = NAN, .escape_below = -INFINITY, .escape_above = INFINITY};
    study->objective = (mcsa_objective){.population = &problem->population,
                                        .dimension = study->dimension,
                                        .loss = mcsa_formula_field(problem->loss),
                                        .gradient = mcsa_formula_field(problem->g),
                                        .hessian = mcsa_formula_field(problem->slope),
                                        .kinked = problem->g_shape.jumps,
                                        .has_plateaus = has_plateaus(problem)};
    study->root.loss = NAN;
    for (size_t j = 0; j < study->dimension; j++)
        study->root.w[j] = NAN;
    MCSA_TRY(measure_point(study, problem->start, &study->start));
    MCSA_TRY(check_start(study));
    /* The root of a line may lie beyond a scan from the start, but is easy to predict. */
    double predicted = problem->start[0] - study->start.g[0] / study->start.slopes[0];
    bool line = study->dimension == 1 && problem->g_shape.degree <= 1 && isfinite(predicted);
    MCSA_TRY(mcsa_study_root_near(study, line ? &predicted : problem->start));
    bool sign_changed =
        mcsa_study_has_root(study) || !isnan(study->roots.jump) || !isnan(study->roots.pole);
    if (problem->loss || study->no_mean || sign_changed)
        return mcsa_ok();
    double far = far_sign_change(study);
    return isnan(far) ? mcsa_ok() : mcsa_study_root_near(study, &far);
}

/* One sample misplaces coordinate j by about g / H, and free steps by about g sqrt(sum of alpha^2),
 * where g is the sd of its gradient and H its curvature. At a kink there is no H to go by. */
double mcsa_study_loss_noise(const mcsa_study *study, double squared_steps)
{
    size_t d = study->dimension;
    double of_sample = 0, of_steps = 0;
    for (size_t j = 0; j < d; j++) {
        double variance = study->root.sd[j] * study->root.sd[j];
        double curvature = study->root.derivative[j * d + j];
        if (variance == 0)
            continue;
        of_sample += variance / (2 * curvature);
        of_steps += study->objective.kinked ? variance * sqrt(squared_steps)
                                            : variance * squared_steps * curvature / 2;
    }
    if (study->objective.kinked || !(of_sample >= 0 && isfinite(of_sample)))
        of_sample = isfinite(study->root.loss_sd) ? study->root.loss_sd : 0;
    return fmin(of_sample, of_steps);
}

double mcsa_close_enough(const mcsa_study *study, size_t j)
{
    double root = fabs(study->root.w[j]);
    double distance = mcsa_study_distance(study, study->start.w, study->root.w);
    return 1e-3 * fmin(fmax(1, root), distance) + 1e-12 * root;
}

/* An exact fit has no residuals. Its unit is the least rise in the loss that comes of missing one
 * unknown by a tenth of the margin above. With no samples, those margins are all that is asked. */
double mcsa_study_loss_unit(const mcsa_study *study)
{
    if (study->problem->population.sample.family == MCSA_CONSTANT)
        return INFINITY;
    double least_rise = INFINITY, rounding = 1e-12 * fabs(study->root.loss);
    for (size_t j = 0; j < study->dimension; j++) {
        mcsa_point axis = {0};
        axis[j] = mcsa_close_enough(study, j) / 10;
        double ahead = mcsa_loss_along(&study->objective, study->root.w, 1, axis);
        double behind = mcsa_loss_along(&study->objective, study->root.w, -1, axis);
        double rise = fmax(ahead, behind) - study->root.loss;
        if (rise > 0)
            least_rise = fmin(least_rise, rise + rounding);
    }
    /* Where the loss is smooth, each unknown adds as much to the noise. */
    double shares = study->objective.kinked ? 1 : (double)study->dimension;
    double noise = mcsa_study_loss_noise(study, INFINITY) / shares;
    return isinf(least_rise) && noise > 0 ? noise : fmax(noise, least_rise);
}

double mcsa_to_digits(double value, int digits)
{
    double rounded;
    return mcsa_read_number(mcsa_rounded(value, digits).text, &rounded) ? rounded : value;
}

double mcsa_safe_offset(const mcsa_study *study, double c)
{
    /* Where the slope has no bound, noise carries some paths to steeper places than those seen. */
    bool steepens = study->problem->g_shape.degree > 1 && isinf(study->problem->slope_shape.high);
    double stiffness = fmax(study->start.stiffness, study->root.stiffness) * (steepens ? 4 : 1);
    double first = mcsa_to_digits(c * stiffness, 3);
    return first < 1000 ? fmax(0, ceil(first) - 1) : first;
}

void mcsa_set_steps(mcsa_arena *arena, double c, double k0, mcsa_run_settings *settings)
{
    const char *divisor = k0 > 0 ? mcsa_format(arena, "(k+%s)", mcsa_in_full(k0).text) : "k";
    settings->step = mcsa_format(arena, "%s/%s", mcsa_in_full(c).text, divisor);
    settings->alpha = mcsa_power_steps(c, k0, 1);
}
