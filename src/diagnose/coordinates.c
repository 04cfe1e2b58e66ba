#include "diagnose/run.h"

enum { MOST_SECANTS = 40, MOST_STAGE_SAMPLES = 256 };

/* The loss is flat along an axis if it must be followed this many times farther than expected. */
static const double FLAT_BEYOND = 1e9;
/* From nearer than so many of the loss's own units, steps c/k shrink enough by themselves. */
static const double FAR = 10;

/* Adds |H|, in which every curvature counts as positive. */
static mcsa_status add_absolute(size_t d, const double *hessian, double *sum)
{
    mcsa_axes axes;
    MCSA_TRY(mcsa_scaled_axes(d, hessian, &axes));
    for (size_t n = 0; n < d; n++) {
        mcsa_point normal;
        for (size_t j = 0; j < d; j++)
            normal[j] = axes.vectors[n * d + j] / axes.scale[j];
        for (size_t i = 0; i < d; i++)
            mcsa_move_along(d, sum + i * d, fabs(axes.values[n]) * normal[i], normal, sum + i * d);
    }
    return mcsa_ok();
}

/* The axes of E g g', at the start and at the minimiser. This needs no second derivative. */
static mcsa_status gradient_axes(const mcsa_study *study, mcsa_axes *axes)
{
    size_t d = study->dimension;
    mcsa_matrix sum, at_start;
    mcsa_gradient_products_at(&study->objective, study->root.w, sum);
    mcsa_gradient_products_at(&study->objective, study->start.w, at_start);
    mcsa_move_along(d * d, sum, 1, at_start, sum);
    return mcsa_scaled_axes(d, sum, axes);
}

static mcsa_status axes_of_kind(const mcsa_study *study, size_t kind, mcsa_axes *axes)
{
    size_t d = study->dimension;
    if (kind == MCSA_BY_GRADIENTS || (kind == MCSA_BY_STAGES && study->objective.kinked))
        return gradient_axes(study, axes);
    if (kind != MCSA_BY_UNKNOWNS)
        return mcsa_scaled_axes(d, study->root.derivative, axes);
    mcsa_matrix diagonal = {0};
    for (size_t j = 0; j < d; j++)
        diagonal[j * d + j] = study->root.derivative[j * d + j];
    return mcsa_scaled_axes(d, diagonal, axes);
}

/* These kinds measure the curvatures on the loss itself, as far up as the start. */
static bool is_by_width(size_t kind)
{
    return kind == MCSA_BY_GRADIENTS || kind == MCSA_BY_UNKNOWNS;
}

/* The curvature of the parabola that rises from the minimum by `rise` over the same distance as
 * the loss does. Zero if the loss is flat in that direction. */
static double secant_curvature(const mcsa_study *study, const double *direction, double rise,
                               double expected)
{
    const double most_factor = 64, near_enough = 1.3, overshoot = 1.5;
    double length = expected, farthest = FLAT_BEYOND * expected;
    double too_short = 0, too_long = INFINITY, steepest = 0;
    for (int n = 0; n < MOST_SECANTS && length < farthest; n++) {
        double ahead = mcsa_loss_along(&study->objective, study->root.w, length, direction);
        double behind = mcsa_loss_along(&study->objective, study->root.w, -length, direction);
        double seen = (ahead + behind) / 2 - study->root.loss;
        if (seen <= rise)
            too_short = length;
        else
            too_long = length;
        if (too_long < near_enough * too_short || fabs(seen / rise - 1) < near_enough - 1)
            return 2 * rise / (length * length);
        /* A bounded loss may never rise so far. */
        if (seen > 1e-3 * rise && seen <= rise)
            steepest = fmax(steepest, 2 * seen / (length * length));
        double factor = seen > 0 ? sqrt(rise / seen) : isnan(seen) ? 0 : most_factor;
        if (seen <= rise)
            factor *= overshoot;
        if (too_short > 0 && isfinite(too_long))
            length = sqrt(too_short * too_long);
        else
            length *= fmax(1 / most_factor, fmin(most_factor, factor));
    }
    return steepest;
}

/* Scales each axis to a curvature of 1, or to nothing if the loss is flat along it. */
static void scale_axes(const mcsa_study *study, const mcsa_axes *axes, size_t kind, double rise,
                       double *matrix)
{
    size_t d = study->dimension;
    /* A unit along an axis has a slope of 1 if it comes from gradients, else a curvature of 1. */
    double expected = kind == MCSA_BY_GRADIENTS ? rise : sqrt(2 * rise);
    for (size_t i = 0; i < d; i++) {
        double *column = matrix + i * d, curvature = axes->values[i];
        mcsa_axis_direction(axes, i, column);
        if (is_by_width(kind) || !(curvature > MCSA_FLAT_EIGENVALUE))
            curvature = rise > 0 ? secant_curvature(study, column, rise, expected) : 0;
        for (size_t j = 0; j < d; j++)
            column[j] = curvature > 0 ? column[j] / sqrt(curvature) : 0;
    }
}

/* Descends without noise for one stage, unless the loss fails to fall as its slope promised. */
static bool follow_stage(const mcsa_objective *objective, const double *matrix, double *w,
                         double *loss)
{
    enum { SUBSTEPS = 4 };
    const double alpha = MCSA_STAGE_LENGTH / SUBSTEPS;
    size_t d = objective->dimension;
    mcsa_point there, gradient;
    memcpy(there, w, sizeof there);
    double promised = 0;
    for (int n = 0; n < SUBSTEPS; n++) {
        mcsa_gradient_at(objective, there, gradient, NULL);
        for (size_t i = 0; i < d; i++) {
            double slope = mcsa_dot(d, matrix + i * d, gradient);
            mcsa_move_along(d, there, -alpha * slope, matrix + i * d, there);
            promised += n == 0 ? MCSA_STAGE_LENGTH * slope * slope : 0;
        }
    }
    double lower = mcsa_loss_at(objective, there), gained = *loss - lower;
    if (!(gained >= promised / 2 && gained <= 2 * promised))
        return false;
    memcpy(w, there, sizeof there);
    *loss = lower;
    return true;
}

/* Each stage takes |H| + E g g' / 2ne where it begins, with e the excess loss. For least squares
 * the second term is about Gauss and Newton's matrix, and it keeps the noise of n `samples` below
 * e. */
static mcsa_status opening_stages(const mcsa_study *study, double samples, double *matrices,
                                  size_t *stages)
{
    enum { MOST_SHORTENINGS = 12 };
    const mcsa_objective *objective = &study->objective;
    size_t d = study->dimension;
    double loss = study->start.loss;
    double noise = mcsa_study_loss_noise(study, INFINITY);
    double near = 1e-3 * noise + 1e-9 * fmin(mcsa_study_excess(study), mcsa_study_loss_unit(study));
    mcsa_point w;
    memcpy(w, study->start.w, sizeof w);
    for (*stages = 0; *stages + 1 < MCSA_MOST_STAGES && loss - study->root.loss > near; ++*stages) {
        mcsa_matrix hessian, sum;
        mcsa_axes axes;
        mcsa_hessian_at(objective, w, hessian);
        mcsa_gradient_products_at(objective, w, sum);
        for (size_t i = 0; i < d * d; i++)
            sum[i] /= 2 * samples * (loss - study->root.loss + noise);
        MCSA_TRY(add_absolute(d, hessian, sum));
        MCSA_TRY(mcsa_scaled_axes(d, sum, &axes));
        double *matrix = matrices + *stages * d * d, damping = MCSA_FLAT_EIGENVALUE;
        bool followed = false;
        for (int n = 0; n < MOST_SHORTENINGS && !followed; n++) {
            for (size_t i = 0; i < d; i++) {
                mcsa_axis_direction(&axes, i, matrix + i * d);
                for (size_t j = 0; j < d; j++)
                    matrix[i * d + j] /= sqrt(fabs(axes.values[i]) + damping);
            }
            followed = follow_stage(objective, matrix, w, &loss);
            damping = 4 * (damping + fabs(axes.values[0]));
        }
        if (!followed)
            break;
    }
    return mcsa_ok();
}

/* A cone may be lopsided, as for a quantile. This is the least squared slope, other than 0, along
 * either side of an axis that has been scaled by its width. */
static double gentlest_slope(const mcsa_study *study, const double *matrix)
{
    size_t d = study->dimension;
    double length = sqrt(2 * mcsa_study_excess(study)), least = INFINITY;
    for (size_t i = 0; i < d; i++)
        for (int side = -1; side <= 1; side += 2) {
            double loss =
                mcsa_loss_along(&study->objective, study->root.w, side * length, matrix + i * d);
            double slope = (loss - study->root.loss) / length;
            least = slope > 0 ? fmin(least, slope * slope) : least;
        }
    return least;
}

/* Far from its minimum a loss with kinks is a cone, whose slope does not fade, so the steps must.
 * Scaled by its width, the cone's squared slope is half the excess, and a stage takes off an eighth
 * of the excess. The widths go from that at the start to that at the loss's own unit, at half that
 * pace. */
static void narrowing_stages(const mcsa_study *study, const mcsa_axes *axes, double unit,
                             double *matrices, size_t *stages)
{
    /* A side that is gentler still is nearly flat, as a hinge's is, and need not be crossed. */
    enum { MOST_BOOST = 10 };
    const double pace = MCSA_STAGE_LENGTH / 4;
    size_t entries = study->dimension * study->dimension;
    mcsa_matrix wide, narrow;
    scale_axes(study, axes, MCSA_BY_GRADIENTS, mcsa_study_excess(study), wide);
    scale_axes(study, axes, MCSA_BY_GRADIENTS, unit, narrow);
    double boost = sqrt(mcsa_study_excess(study) / 2 / gentlest_slope(study, wide));
    boost = fmax(1, fmin(MOST_BOOST, boost));
    *stages = (size_t)fmin(MCSA_MOST_STAGES, 2 + log(mcsa_study_excess(study) / unit) / pace);
    for (size_t stage = 0; stage < *stages; stage++) {
        double share = (double)stage / (double)(*stages - 1);
        for (size_t i = 0; i < entries; i++)
            *matrices++ = wide[i] == 0 ? 0 : boost * wide[i] * pow(narrow[i] / wide[i], share);
    }
}

static const char *const descriptions[MCSA_KINDS_OF_COORDINATES] = {
    [MCSA_BY_HESSIAN] = "the Hessian at the minimiser",
    [MCSA_BY_STAGES] =
        "the curvature along the way, renewed in stages, and then the Hessian at the minimiser",
    [MCSA_BY_GRADIENTS] = "the width of the loss along the principal axes of its gradients",
    [MCSA_BY_UNKNOWNS] = "the width of the loss along each unknown",
};

/* A loss with kinks has no Hessian to go by, and a quadratic one needs nothing else. */
static bool suits(const mcsa_study *study, size_t kind)
{
    if (study->objective.kinked)
        return is_by_width(kind) || (kind == MCSA_BY_STAGES &&
                                     mcsa_study_excess(study) > FAR * mcsa_study_loss_unit(study));
    return kind == MCSA_BY_HESSIAN || study->problem->g_shape.degree > 1;
}

mcsa_status mcsa_coordinates_make(const mcsa_study *study, size_t kind, mcsa_coordinates *made)
{
    size_t d = study->dimension, entries = d * d, opening = 0;
    bool staged = kind == MCSA_BY_STAGES;
    *made = (mcsa_coordinates){.curvature = descriptions[kind]};
    if (!suits(study, kind))
        return mcsa_ok();
    size_t room = staged ? MCSA_MOST_STAGES * entries : entries;
    double *matrices = MCSA_NEW(study->problem->arena, double, room);
    if (!matrices)
        return mcsa_no_memory();
    mcsa_axes axes;
    MCSA_TRY(axes_of_kind(study, kind, &axes));
    made->matrices = matrices;
    if (staged && study->objective.kinked) {
        made->curvature = "the width of the loss, narrowed in stages on the way down";
        narrowing_stages(study, &axes, mcsa_study_loss_unit(study), matrices, &made->stages);
        return mcsa_ok();
    }
    /* Where a few rows make most of the loss, steps that are safe on one sample are too short. */
    for (size_t samples = 1; staged && samples <= MOST_STAGE_SAMPLES; samples *= 4) {
        MCSA_TRY(opening_stages(study, (double)samples, matrices, &opening));
        if (opening + 1 < MCSA_MOST_STAGES)
            break;
    }
    double *last = matrices + opening * entries;
    double rise = mcsa_study_excess(study) + 0.01 * mcsa_study_loss_noise(study, INFINITY);
    scale_axes(study, &axes, kind, rise, last);
    if (isnormal(mcsa_dot(entries, last, last)) && (opening > 0 || !staged))
        made->stages = opening + 1;
    return mcsa_ok();
}

mcsa_change mcsa_coordinates_change(mcsa_coordinates coordinates, mcsa_steps steps, uint64_t last_k,
                                    uint64_t *first_k)
{
    double sum = 0;
    uint64_t k = 1;
    for (size_t stage = 1; stage < coordinates.stages; stage++) {
        for (; k <= last_k && sum < MCSA_STAGE_LENGTH * (double)stage; k++)
            sum += mcsa_step_at(steps, k);
        first_k[stage - 1] = k;
    }
    return (mcsa_change){coordinates.stages, coordinates.matrices, first_k};
}
