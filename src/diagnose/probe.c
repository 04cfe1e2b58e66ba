#include "diagnose/minimum.h"

#include <float.h>
#include <math.h>

enum { DIAGONALS = 6, MOST_SHRINKS = 12, MOST_GROWTHS = 60, MOST_BISECTIONS = 16 };

/* The relative accuracy that is asked of the loss, and of the point. */
static const double LOSS_ACCURACY = 1e-10, POINT_ACCURACY = 1e-9;
/* A change of this many tolerances is too large to be the first. */
static const double LARGE_CHANGE = 1e4;
/* Near a smooth minimum the loss rises about equally on both sides. If one side stays flat for this
 * many times as long, it is an asymptote. */
static const double LOPSIDED = 1e3;

typedef struct {
    mcsa_search *search;
    const mcsa_objective *objective;
    mcsa_axes axes;
    double loss_size;         /* the root mean square over the samples */
    mcsa_point gradient_size; /* likewise */
} neighbourhood;

typedef struct {
    mcsa_point direction;
    double first, shortest; /* the length to try first, and the one below which w is not known */
    double to_start;        /* the length that comes nearest to where the search began */
} line;

typedef enum { RISES, FALLS, FLAT, SINGULAR } trend;

/* The least change in the loss that counts at w, whose own rounding matters if it is far out. */
static double tolerance_at(const neighbourhood *at, const double *w)
{
    double first_order = 0, second_order = 0;
    for (size_t j = 0; j < at->objective->dimension; j++) {
        double rounding = 64 * DBL_EPSILON * fabs(w[j]);
        first_order += rounding * at->gradient_size[j];
        second_order += at->objective->kinked ? 0 : rounding / at->axes.scale[j];
    }
    return LOSS_ACCURACY * at->loss_size + first_order + second_order * second_order;
}

static double tolerance(const neighbourhood *at, const line *along, double length)
{
    mcsa_point there;
    mcsa_move_along(at->objective->dimension, at->search->w, length, along->direction, there);
    return tolerance_at(at, there);
}

/* A gentle slope that falls for ever ends, in floating point, where rounding hides it. */
static bool is_lost_in_rounding(const neighbourhood *at)
{
    const mcsa_search *search = at->search;
    double gained = search->start_loss - search->loss;
    double added = tolerance_at(at, search->w) - 4 * tolerance_at(at, search->start);
    return !(LARGE_CHANGE * added <= gained || added <= 0);
}

static double change(const neighbourhood *at, const line *along, double length)
{
    const mcsa_search *search = at->search;
    return mcsa_loss_along(at->objective, search->w, length, along->direction) - search->loss;
}

/* Terms that cancel can round by more than the tolerance. So a small change counts only if the
 * slope agrees with it. */
static bool is_real(const neighbourhood *at, const line *along, double length, double rise)
{
    if (fabs(rise) <= tolerance(at, along, length))
        return false;
    if (fabs(rise) > 10 * LOSS_ACCURACY * (1 + at->loss_size))
        return true;
    size_t d = at->objective->dimension;
    mcsa_point there, gradient;
    mcsa_move_along(d, at->search->w, length, along->direction, there);
    mcsa_gradient_at(at->objective, there, gradient, NULL);
    double slope = mcsa_dot(d, gradient, along->direction) * copysign(1, length);
    return rise > 0 ? slope > 0 : slope < 0;
}

/* The loss has not changed at `level`, and has at `*length`. If it has changed a lot, a dip may lie
 * between them, so this bisects. Returns the change at the new length. */
static double earliest_change(const neighbourhood *at, const line *along, double level,
                              double *length, double rise)
{
    for (int n = 0; n < MOST_BISECTIONS && rise > LARGE_CHANGE * tolerance(at, along, *length);
         n++) {
        double middle = (level + *length) / 2, there = change(at, along, middle);
        if (is_real(at, along, middle, there)) {
            *length = middle;
            rise = there;
        } else {
            level = middle;
        }
    }
    return rise;
}

/* The first change on one side, and the length at which it shows. */
static trend first_change(const neighbourhood *at, const line *along, double side, double *length)
{
    *length = side * fmax(along->first, along->shortest);
    double rise = change(at, along, *length), large = LARGE_CHANGE * tolerance(at, along, 0);
    for (int n = 0; n < MOST_SHRINKS && !(fabs(rise) <= large) && fabs(*length) > along->shortest;
         n++) {
        *length = side * fmax(fabs(*length) / 16, along->shortest);
        rise = change(at, along, *length);
    }
    /* The point is on the edge of the domain, or in a pole, where the rise does not shrink. */
    bool steep = rise > 1e-5 * at->loss_size + 10 * LOSS_ACCURACY;
    if (isnan(rise) || (steep && rise > 0.2 * fabs(change(at, along, 1000 * *length))))
        return SINGULAR;
    for (int n = 0; n < MOST_GROWTHS && !isnan(rise); n++) {
        if (is_real(at, along, *length, rise)) {
            if (n > 0)
                rise = earliest_change(at, along, *length / 4, length, rise);
            return rise > 0 ? RISES : FALLS;
        }
        *length *= 4;
        rise = change(at, along, *length);
    }
    *length = side * INFINITY;
    return FLAT;
}

static void go_down(const neighbourhood *at, const line *along, double length)
{
    double rise = change(at, along, length);
    for (int n = 0; n < 2 * MOST_GROWTHS; n++) {
        double farther = change(at, along, 2 * length);
        if (!(farther < rise))
            break;
        rise = farther;
        length *= 2;
    }
    mcsa_point there;
    mcsa_move_along(at->objective->dimension, at->search->w, length, along->direction, there);
    mcsa_search_move(at->search, there, mcsa_loss_at(at->objective, there));
}

/* A redundant unknown leaves a line flat all the way back to the start. An asymptote does not. */
static bool levels_off(const neighbourhood *at, const line *along, const double *lengths)
{
    double shorter = fmin(fabs(lengths[0]), fabs(lengths[1]));
    double longer = fmax(fabs(lengths[0]), fabs(lengths[1]));
    if (longer > LOPSIDED * shorter)
        return true;
    return shorter > 4 * fabs(along->to_start) &&
           fabs(change(at, along, along->to_start)) > LARGE_CHANGE * tolerance(at, along, 0);
}

/* `vector` is in the scaled coordinates of the axes. The curvature may be NaN. */
static line line_along(const neighbourhood *at, const double *vector, double curvature)
{
    const mcsa_search *search = at->search;
    line along = {.shortest = 0};
    for (size_t j = 0; j < at->objective->dimension; j++) {
        double scale = at->axes.scale[j];
        along.direction[j] = scale * vector[j];
        along.shortest += POINT_ACCURACY * fabs(vector[j]) * search->extent[j] / scale;
        along.to_start += vector[j] * (search->start[j] - search->w[j]) / scale;
    }
    along.first = 10 * sqrt(tolerance(at, &along, 0) / fabs(curvature));
    if (!isnormal(along.first))
        along.first = along.shortest > 0 ? along.shortest : POINT_ACCURACY;
    return along;
}

/* The axes come first, and then unit vectors that mix them all, for shapes like w1 w2 w3. */
static line line_number(const neighbourhood *at, size_t n)
{
    size_t d = at->objective->dimension;
    if (n < d)
        return line_along(at, at->axes.vectors + n * d,
                          at->objective->kinked ? NAN : at->axes.values[n]);
    mcsa_point vector;
    uint64_t state = n;
    for (size_t j = 0; j < d; j++)
        vector[j] = mcsa_word_to_signed(mcsa_splitmix(&state));
    double norm = sqrt(mcsa_dot(d, vector, vector));
    for (size_t j = 0; j < d; j++)
        vector[j] /= norm;
    return line_along(at, vector, at->objective->kinked ? NAN : 1);
}

static mcsa_status measure_scales(neighbourhood *at)
{
    const mcsa_objective *objective = at->objective;
    const double *w = at->search->w;
    double loss, variance;
    mcsa_population_mean(objective->population, objective->loss, 1, w, &loss, &variance);
    at->loss_size = fabs(loss) + (isfinite(variance) ? sqrt(variance) : 0);
    mcsa_point gradient, variances;
    mcsa_gradient_at(objective, w, gradient, variances);
    for (size_t j = 0; j < objective->dimension; j++) {
        double size = fabs(gradient[j]) + sqrt(variances[j]);
        at->gradient_size[j] = isfinite(size) ? size : 0;
    }
    mcsa_matrix shape;
    if (objective->kinked)
        mcsa_gradient_products_at(objective, w, shape);
    else
        mcsa_hessian_at(objective, w, shape);
    return mcsa_scaled_axes(objective->dimension, shape, &at->axes);
}

mcsa_status mcsa_probe(mcsa_search *search, mcsa_probe_result *result)
{
    neighbourhood at = {.search = search, .objective = search->objective};
    size_t d = at.objective->dimension, lines = d == 1 ? 1 : d + DIAGONALS;
    *result = MCSA_NO_MINIMUM;
    if (!isfinite(search->loss) || mcsa_search_on_asymptote(search))
        return mcsa_ok();
    MCSA_TRY(measure_scales(&at));
    if (is_lost_in_rounding(&at))
        return mcsa_ok();
    bool rises = false, singular = false, asymptote = false;
    for (size_t n = 0; n < lines; n++) {
        line along = line_number(&at, n);
        double lengths[2];
        for (int side = 0; side < 2; side++) {
            trend found = first_change(&at, &along, side ? -1 : 1, &lengths[side]);
            if (found == FALLS) {
                go_down(&at, &along, lengths[side]);
                *result = MCSA_MOVED_LOWER;
                return mcsa_ok();
            }
            rises |= found == RISES;
            singular |= found == SINGULAR;
        }
        asymptote |= !at.objective->has_plateaus && levels_off(&at, &along, lengths);
    }
    if (rises && !singular && !asymptote)
        *result = MCSA_AT_MINIMUM;
    return mcsa_ok();
}
