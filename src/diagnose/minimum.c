#include "diagnose/minimum.h"

#include <float.h>
#include <math.h>

enum { ROUNDS = 8, COSTLY_ROUNDS = 2, NEWTON_STEPS = 200, HALVINGS = 60 };
enum { SHOR_RESTARTS = 6, SHOR_STEPS_EACH_UNKNOWN = 150, LONGEST_LINE_SEARCH = 120 };

/* Relative changes that count as none. */
static const double SAME_POINT = 1e-12, SAME_LOSS = 1e-13, NO_HELP = 1e-10;

static double rounding_of_gain(const mcsa_search *search)
{
    return SAME_LOSS * fmin(1, search->start_loss - search->loss);
}

static bool is_negligible(const mcsa_search *search, double length, const double *direction)
{
    for (size_t j = 0; j < search->objective->dimension; j++)
        if (!(fabs(length * direction[j]) <= SAME_POINT * search->extent[j]))
            return false;
    return true;
}

/* Forming the Hessian squares the condition number, so that it cannot tell nearly collinear
 * columns, such as the powers of a year, from redundant ones. A second difference of the loss can.
 */
static double slight_curvature(const mcsa_search *search, const double *axis)
{
    const double redundant = 1e-19;
    double length = sqrt(fabs(search->loss) / MCSA_FLAT_EIGENVALUE);
    double ahead = mcsa_loss_along(search->objective, search->w, length, axis);
    double behind = mcsa_loss_along(search->objective, search->w, -length, axis);
    double curvature = (ahead + behind - 2 * search->loss) / (length * length);
    return curvature > redundant && isfinite(curvature) ? curvature : 1;
}

/* With each curvature made positive, so that the move points downhill. */
static void newton_move(const mcsa_search *search, const mcsa_axes *hessian, const double *gradient,
                        double *move)
{
    size_t d = hessian->dimension;
    memset(move, 0, d * sizeof *move);
    for (size_t i = 0; i < d; i++) {
        mcsa_point axis;
        mcsa_axis_direction(hessian, i, axis);
        double curvature = fabs(hessian->values[i]);
        if (!(curvature >= MCSA_FLAT_EIGENVALUE))
            curvature = slight_curvature(search, axis);
        mcsa_move_along(d, move, -mcsa_dot(d, axis, gradient) / curvature, axis, move);
    }
}

/* Halves the move until the loss falls by a fair share of what the slope promises, to rounding. */
static void backtrack(mcsa_search *search, const double *move, double promised)
{
    const double fair_share = 0.25;
    for (int n = 0; n < HALVINGS; n++) {
        mcsa_point trial;
        double length = ldexp(1, -n);
        mcsa_move_along(search->objective->dimension, search->w, length, move, trial);
        double loss = mcsa_loss_at(search->objective, trial);
        double wanted = search->loss - fair_share * length * promised;
        if (loss <= wanted + SAME_LOSS * fabs(search->loss)) {
            mcsa_search_move(search, trial, loss);
            return;
        }
    }
}

/* At w1 = 0 the model w1 f(w2) does not depend on w2, which then has no scale. It waits a step. */
static void hold_idle_unknowns(size_t d, const double *gradient, double *hessian)
{
    for (size_t j = 0; j < d; j++)
        for (size_t i = 0; i < d && gradient[j] == 0 && hessian[j * d + j] == 0; i++)
            hessian[i * d + j] = hessian[j * d + i] = 0;
}

static mcsa_status newton(mcsa_search *search, bool *converged)
{
    const mcsa_objective *objective = search->objective;
    size_t d = objective->dimension;
    *converged = false;
    for (int n = 0; n < NEWTON_STEPS && !*converged; n++) {
        mcsa_point gradient, move;
        mcsa_matrix hessian;
        mcsa_axes axes;
        mcsa_gradient_at(objective, search->w, gradient, NULL);
        mcsa_hessian_at(objective, search->w, hessian);
        hold_idle_unknowns(d, gradient, hessian);
        MCSA_TRY(mcsa_scaled_axes(d, hessian, &axes));
        newton_move(search, &axes, gradient, move);
        double promised = -mcsa_dot(d, gradient, move);
        *converged = is_negligible(search, 1, move) || promised <= SAME_LOSS * fabs(search->loss);
        double before = search->loss;
        backtrack(search, move, promised);
        if (!(search->loss < before)) {
            /* What is left to gain may be lost in the rounding of the loss. */
            *converged |= promised <= NO_HELP * fabs(before) + rounding_of_gain(search);
            break;
        }
    }
    return mcsa_ok();
}

/* Shor's r-algorithm needs only subgradients, and does not stall at kinks. It steps downhill in
 * coordinates u, where w = B u, and then shrinks B across the kink that it has just passed. */
typedef struct {
    size_t d;
    mcsa_matrix basis; /* row i is column i of B */
    mcsa_point w, gradient;
    mcsa_point gradient_size; /* root mean square over the samples, at the outset */
    double stride;
} shor_state;

/* Turns a gradient into a unit vector in u and its image in w. Returns its length in u. */
static double steepest(const shor_state *state, const double *gradient, double *in_u, double *in_w)
{
    size_t d = state->d;
    for (size_t i = 0; i < d; i++)
        in_u[i] = mcsa_dot(d, state->basis + i * d, gradient);
    double length = sqrt(mcsa_dot(d, in_u, in_u));
    memset(in_w, 0, d * sizeof *in_w);
    for (size_t i = 0; length > 0 && i < d; i++) {
        in_u[i] /= length;
        mcsa_move_along(d, in_w, in_u[i], state->basis + i * d, in_w);
    }
    return length;
}

/* Walks against `uphill` until the loss rises again. Returns how far, or NaN if it never does. */
static double line_search(const mcsa_objective *objective, shor_state *state, const double *uphill)
{
    size_t d = state->d;
    double walked = 0;
    for (int n = 1; n <= LONGEST_LINE_SEARCH; n++) {
        mcsa_point trial, gradient;
        mcsa_move_along(d, state->w, -state->stride, uphill, trial);
        mcsa_gradient_at(objective, trial, gradient, NULL);
        double slope = mcsa_dot(d, gradient, uphill);
        if (!isfinite(slope)) {
            state->stride /= 4;
            continue;
        }
        memcpy(state->w, trial, d * sizeof *trial);
        memcpy(state->gradient, gradient, d * sizeof *gradient);
        walked += state->stride;
        if (slope <= 0)
            return walked;
        if (n >= 3)
            state->stride *= n < 6 ? 1.1 : 2;
    }
    return NAN;
}

static void dilate(shor_state *state, const double *gradient_before)
{
    const double kept = 1.0 / 3;
    size_t d = state->d;
    mcsa_point jump, in_u, in_w;
    mcsa_move_along(d, state->gradient, -1, gradient_before, jump);
    steepest(state, jump, in_u, in_w);
    for (size_t i = 0; i < d; i++)
        mcsa_move_along(d, state->basis + i * d, (kept - 1) * in_u[i], in_w, state->basis + i * d);
}

/* Starts with coordinates in which the gradients of the samples are uncorrelated, and a stride
 * that would remove `share` of the loss. */
static mcsa_status shor_begin(const mcsa_search *search, double share, shor_state *state)
{
    size_t d = state->d = search->objective->dimension;
    mcsa_axes axes;
    mcsa_gradient_products_at(search->objective, search->w, state->basis);
    MCSA_TRY(mcsa_scaled_axes(d, state->basis, &axes));
    for (size_t j = 0; j < d; j++)
        state->gradient_size[j] = sqrt(state->basis[j * d + j]);
    for (size_t i = 0; i < d; i++) {
        double *column = state->basis + i * d;
        mcsa_axis_direction(&axes, i, column);
        for (size_t j = 0; axes.values[i] > MCSA_FLAT_EIGENVALUE && j < d; j++)
            column[j] /= sqrt(axes.values[i]);
    }
    memcpy(state->w, search->w, sizeof state->w);
    mcsa_gradient_at(search->objective, state->w, state->gradient, NULL);
    state->stride = share * (search->loss != 0 ? fabs(search->loss) : 1);
    return mcsa_ok();
}

/* Far along a redundant direction, the loss can seem lower by this much through rounding alone. */
static double extra_rounding(const mcsa_search *search, const shor_state *state)
{
    double rounding = 0;
    for (size_t j = 0; j < state->d; j++)
        rounding += fabs(state->w[j] - search->w[j]) * state->gradient_size[j];
    return isfinite(rounding) ? 64 * DBL_EPSILON * rounding : 0;
}

/* The search keeps the lowest point that is met. */
static void shor_descend(mcsa_search *search, shor_state *state)
{
    for (size_t n = 0; n < SHOR_STEPS_EACH_UNKNOWN * state->d; n++) {
        mcsa_point in_u, uphill, before;
        double slope = steepest(state, state->gradient, in_u, uphill);
        if (!isnormal(slope))
            return;
        memcpy(before, state->gradient, sizeof before);
        double walked = line_search(search->objective, state, uphill);
        double loss = mcsa_loss_at(search->objective, state->w);
        if (loss < search->loss - extra_rounding(search, state))
            mcsa_search_move(search, state->w, loss);
        if (isnan(walked) || is_negligible(search, walked, uphill) ||
            walked * slope <= SAME_LOSS * fabs(search->loss))
            return;
        dilate(state, before);
    }
}

/* Starts afresh until that is no help. */
static mcsa_status shor(mcsa_search *search)
{
    const double share = 1e-6;
    for (int n = 0; n < SHOR_RESTARTS; n++) {
        shor_state state;
        double before = search->loss;
        MCSA_TRY(shor_begin(search, share, &state));
        shor_descend(search, &state);
        if (!(before - search->loss > NO_HELP * fabs(before) + rounding_of_gain(search)))
            break;
    }
    return mcsa_ok();
}

/* `converged` says whether Newton's method was enough. Unless `thorough`, it is trusted when it
 * stops, though it misses any direction that is too gently curved for it to see. */
static mcsa_status descend(mcsa_search *search, bool thorough, bool *converged)
{
    *converged = false;
    if (!search->objective->kinked)
        MCSA_TRY(newton(search, converged));
    *converged &= !thorough;
    return *converged || mcsa_search_on_asymptote(search) ? mcsa_ok() : shor(search);
}

/* A sharp or curved valley may go on falling where no line can follow it. So a second search starts
 * as far out again, in each coordinate that grew, and must either come back or end higher. */
static mcsa_status restart_farther_out(mcsa_search *search, mcsa_probe_result *result)
{
    size_t d = search->objective->dimension;
    mcsa_point onward, beyond, moved;
    for (size_t j = 0; j < d; j++)
        onward[j] =
            fabs(search->w[j]) > fabs(search->start[j]) ? search->w[j] - search->start[j] : 0;
    mcsa_move_along(d, search->w, 1, onward, beyond);
    mcsa_search second = mcsa_search_from(search->objective, beyond);
    bool converged;
    MCSA_TRY(descend(&second, false, &converged));
    mcsa_move_along(d, second.w, -1, search->w, moved);
    double noticeable = 1e-6 * (search->start_loss - search->loss);
    bool stayed_away = mcsa_dot(d, moved, onward) > mcsa_dot(d, onward, onward) / 2;
    if (!stayed_away || !(second.loss < search->loss + noticeable) || noticeable <= 0)
        return mcsa_ok();
    *result = second.loss < search->loss - noticeable ? MCSA_MOVED_LOWER : MCSA_NO_MINIMUM;
    mcsa_search_move(search, second.w, second.loss);
    return mcsa_ok();
}

/* The way down from a saddle may be too narrow for any line to meet. But a search that starts just
 * beside the point finds it, where beside a minimum it only comes back. */
static mcsa_status restart_nearby(mcsa_search *search, mcsa_probe_result *result)
{
    enum { TRIES = 4 };
    const double nudge = 1e-4;
    uint64_t state = 0;
    for (int n = 0; n < TRIES && *result == MCSA_AT_MINIMUM; n++) {
        mcsa_point beside;
        for (size_t j = 0; j < search->objective->dimension; j++) {
            double size = search->extent[j] > 0 ? search->extent[j] : 1;
            beside[j] = search->w[j] + nudge * size * mcsa_word_to_signed(mcsa_splitmix(&state));
        }
        mcsa_search second = mcsa_search_from(search->objective, beside);
        bool converged;
        MCSA_TRY(descend(&second, false, &converged));
        double noticeable = fabs(second.start_loss - search->loss) + 1e-6 * fabs(search->loss);
        if (second.loss < search->loss - noticeable) {
            mcsa_search_move(search, second.w, second.loss);
            *result = MCSA_MOVED_LOWER;
        }
    }
    return mcsa_ok();
}

/* A coordinate may end far smaller than it has been, and yet not be zero, as w1 is in a fit of
 * w1 exp(w2 year). Then it needs a finer scale. Returns whether any coordinate got one. */
static bool refine_scales(mcsa_search *search)
{
    const double far_smaller = 1e-3;
    bool refined = false;
    for (size_t j = 0; j < search->objective->dimension; j++) {
        double size = fabs(search->w[j]);
        if (size > 0 && size < far_smaller * search->extent[j]) {
            search->extent[j] = size;
            refined = true;
        }
    }
    return refined;
}

static mcsa_status search_once(const mcsa_objective *objective, double *w)
{
    size_t d = objective->dimension;
    mcsa_search search = mcsa_search_from(objective, w);
    mcsa_probe_result result = MCSA_MOVED_LOWER;
    int rounds = mcsa_jumps_are_costly(objective->population) ? COSTLY_ROUNDS : ROUNDS;
    for (int n = 0; n < rounds && result == MCSA_MOVED_LOWER && isfinite(search.loss); n++) {
        bool converged;
        MCSA_TRY(descend(&search, n > 0, &converged));
        MCSA_TRY(mcsa_probe(&search, &result));
        if (result != MCSA_AT_MINIMUM && d > 1 && !converged && refine_scales(&search))
            result = MCSA_MOVED_LOWER;
        if (d > 1 && result == MCSA_AT_MINIMUM && !converged && !objective->has_plateaus)
            MCSA_TRY(restart_farther_out(&search, &result));
        /* Only the start, or the symmetry of a formula without data, leads exactly to a saddle. */
        bool at_start = !(search.loss < search.start_loss);
        if (d > 1 && (at_start || objective->population->sample.family == MCSA_CONSTANT))
            MCSA_TRY(restart_nearby(&search, &result));
    }
    for (size_t j = 0; j < d; j++)
        w[j] = result == MCSA_AT_MINIMUM ? search.w[j] : NAN;
    return objective->population->status;
}

/* A search is precise to SAME_POINT of its start's size. If a coordinate ends so much smaller than
 * it began that half of those digits are lost, another search starts from there. */
mcsa_status mcsa_minimise(const mcsa_objective *objective, double *w)
{
    size_t d = objective->dimension;
    mcsa_point start, closer;
    memcpy(start, w, d * sizeof *w);
    MCSA_TRY(search_once(objective, w));
    bool shrank = false;
    for (size_t j = 0; j < d; j++)
        shrank |= fabs(w[j]) < sqrt(SAME_POINT) * fabs(start[j]) && fabs(start[j]) > 1;
    if (!shrank)
        return mcsa_ok();
    memcpy(closer, w, d * sizeof *w);
    MCSA_TRY(mcsa_minimise(objective, closer));
    if (!isnan(closer[0]))
        memcpy(w, closer, d * sizeof *w);
    return mcsa_ok();
}
