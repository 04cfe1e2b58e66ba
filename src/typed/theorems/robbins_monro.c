/* One state, with w(k + 1) = w(k) - alpha(k) g(w(k)) + bias + noise.
 *
 * Theorem 2.1 of the chapter. If (1) 0 < c1 <= g' <= c2, (2) the steps have an infinite sum and a
 * finite square sum, and (3) the noise is alpha times something with mean 0 and a bounded variance,
 * given the past, then w tends to the root of g almost surely.
 *
 * Robbins and Siegmund (1971), with V = (w - root)^2, need less: that g has the sign of w - root,
 * is bounded away from 0 on each closed interval without the root, and that g and the noise are O(1
 * + |w|). Some bound on growth is needed, as g = w^3 explodes. Projection onto an interval only
 * lowers V. A bias is harmless if its sum is finite, or if it is o(alpha) and g outweighs it far
 * out. Noise with no variance is met by V = |w - root|^q, for some q > 1.
 *
 * If also (w - root) g(w) >= c (w - root)^2, Chung's lemma bounds each L^q norm of the error. With
 * steps that only shrink, that gives the mean square; and a high moment with a finite sum gives
 * almost sure convergence, by Borel and Cantelli. */
#include "typed/theorems/proof.h"

/* The sides of the root, in the order of a projection's ends. */
enum { LEFT, RIGHT };

/* The part of x that points away from 0. */
static mcsa_expr outward(mcsa_expr x, int side)
{
    return side == RIGHT ? x : mcsa_negated(x);
}

/* From `near` to `far` on one side of 0, but without 0. */
static mcsa_box beside(mcsa_expr e, int side, double near, double far)
{
    mcsa_interval range = side == RIGHT ? mcsa_between(near, far) : mcsa_between(-far, -near);
    range.nonzero = true;
    return mcsa_box_with(MCSA_EVERYWHERE, e, range);
}

/* Whether g has the sign of e from `near` to `far`, on one side of 0. Without continuity, a
 * positive g could still come arbitrarily close to 0. */
static bool points_outward(mcsa_expr g, mcsa_expr e, int side, double near, double far)
{
    mcsa_box box = beside(e, side, near, far);
    g = mcsa_within(g, box);
    if (mcsa_is_continuous(g, ON_UNKNOWNS))
        return mcsa_is_positive(outward(g, side), box, true);
    mcsa_interval bounds = mcsa_bounds(outward(g, side), e, box);
    return !bounds.undefined && bounds.low > 0;
}

/* Near the root an interval for g holds 0, so there its slope is used: on the whole side if that
 * is positive, or else as far as 1, 1/16 or 1/256. */
static bool has_sign_of_error(mcsa_expr g, mcsa_expr slope, mcsa_expr e, int side, double far)
{
    enum { REACHES = 4 };
    mcsa_interval values = mcsa_enclose(outward(g, side), beside(e, side, 0, far));
    if (!slope || mcsa_is_above_zero(values, true))
        return points_outward(g, e, side, 0, far);
    if (mcsa_is_zero(mcsa_at(slope, e, g->algebra->zero)) && points_outward(g, e, side, 0, far))
        return true;
    double reach = INFINITY;
    for (int i = 0; i < REACHES; i++) {
        double end = fmin(reach, far);
        if (mcsa_is_positive(slope, beside(e, side, 0, end), true))
            return end == far || points_outward(g, e, side, end, far);
        reach = fmin(1, reach / 16);
    }
    return false;
}

static bool is_projected(const mcsa_mean_field *field)
{
    return field->ends[0] || field->ends[1];
}

/* The limit of a projected recursion is the nearest point to the root. If neither end holds the
 * path, a root beyond them will fail the test of the sign of g. */
static mcsa_expr limit_within(mcsa_proof *p, const mcsa_mean_field *field)
{
    mcsa_expr g = *field->g, w = *field->w;
    if (field->ends[0] && field->ends[1])
        MCSA_HYPOTHESIS(p, mcsa_compare(field->ends[0], field->ends[1]) < 0);
    for (int side = 0; side < 2; side++)
        if (field->ends[side] && mcsa_sign(outward(mcsa_at(g, w, field->ends[side]), side)) <= 0)
            return field->ends[side];
    return mcsa_scalar_root(p, g, w, field->domain);
}

static void require_sign(mcsa_proof *p, const mcsa_root_finding *found, mcsa_expr slope)
{
    const mcsa_mean_field *field = &found->field;
    for (int side = 0; side < 2; side++) {
        double far = INFINITY;
        if (field->ends[side])
            far = mcsa_enclose(outward(mcsa_minus(field->ends[side], found->root), side),
                               MCSA_EVERYWHERE)
                      .high;
        MCSA_REQUIRE(p->algebra,
                     far == 0 || has_sign_of_error(*field->g, slope, found->e, side, far),
                     "g was not shown to point away from its root");
    }
}

typedef struct {
    const mcsa_root_finding *found;
    mcsa_order order;
} comparison;

/* Far out, |g| is at least a multiple of that order of |e|. */
static void require_outweighs(void *context)
{
    const comparison *c = context;
    const mcsa_mean_field *field = &c->found->field;
    MCSA_REQUIRE(
        c->order->algebra,
        mcsa_is_bounded(field->domain) ||
            mcsa_order_compare(mcsa_order_far_out(*field->g, c->found->e, true), c->order) >= 0,
        "g is too flat far out");
}

static bool outweighs(const mcsa_root_finding *found, int power)
{
    mcsa_algebra *algebra = found->e->algebra;
    return mcsa_attempt(algebra, require_outweighs,
                        &(comparison){found, mcsa_order_power(0, mcsa_integer(algebra, power))});
}

/* Each norm is O(noise / sqrt(alpha) + bias / alpha + exp(-c sum alpha)). The last is below every
 * power of k if k alpha grows, and is k^-c if alpha is 1 / k, where c may be as large as the least
 * slope. Where g jumps at the root, the path hops across it by a whole step, as noise of that size
 * would make it. */
static void find_rate(mcsa_proof *p, mcsa_root_finding *found, double least_slope, bool jumps)
{
    mcsa_algebra *algebra = p->algebra;
    const mcsa_mean_field *field = &found->field;
    mcsa_order alpha = *field->alpha_order,
               root_alpha = mcsa_order_raised(alpha, mcsa_ratio(algebra, 1, 2)),
               noise = mcsa_larger_order(field->noise_order, jumps ? alpha : NULL);
    mcsa_order forced = mcsa_larger_order(mcsa_order_over(noise, root_alpha),
                                          mcsa_order_over(field->bias_order, alpha));
    if (field->moments_below <= 2 || mcsa_order_trend(alpha) >= 0 || mcsa_order_trend(forced) >= 0)
        return;
    found->has_moments = true;
    int pace = mcsa_pace_of(field);
    mcsa_expr exponent = forced ? mcsa_order_exponent(forced) : NULL;
    if (field->any_steps || pace < 0 || (exponent && mcsa_sign(exponent) == 0))
        return;
    found->polynomial = true;
    /* The steps are 1 / k only in the limit, so c is taken a little lower, to four places. */
    mcsa_expr c = mcsa_ratio(algebra, (slong)(fmin(least_slope, 1e6) * 9990), 10000);
    if (pace == 0 && !mcsa_is_zero(c))
        found->rate = mcsa_larger_order(forced, mcsa_order_power(0, mcsa_negated(c)));
    else if (pace != 0 && exponent)
        found->rate = forced;
    found->surely =
        found->surely || isinf(field->moments_below) || mcsa_has_summable_power(field, found->rate);
}

/* Near the root, the slope lies between positive bounds; or g itself does, if it jumps. */
static bool pulls_back(const mcsa_root_finding *found, mcsa_expr slope, int side)
{
    mcsa_interval pull = mcsa_bounds(slope ? slope : outward(*found->field.g, side), found->e,
                                     beside(found->e, side, 0, MCSA_NEAR_ROOT));
    return mcsa_is_bounded(pull) && pull.low > 0;
}

/* Whether e g(e) >= c e^2 wherever the paths go, but for chances below every power of k. Far out, a
 * g that only stays away from 0 will do, if the noise is sub-Gaussian: a path is then unlikely to
 * stay out from step sqrt(k) to k, and unlikely to leave again after it. */
static bool has_sector(const mcsa_root_finding *found, mcsa_expr slope)
{
    const mcsa_mean_field *field = &found->field;
    if (is_projected(field) || !pulls_back(found, slope, LEFT) || !pulls_back(found, slope, RIGHT))
        return false;
    if (outweighs(found, 1))
        return true;
    mcsa_expr exponent = mcsa_order_exponent(*field->alpha_order);
    return field->noise_is_plain && field->is_subgaussian && field->bias_is_bounded &&
           !field->any_steps && exponent && mcsa_sign(exponent) < 0 && mcsa_pace_of(field) >= 0 &&
           outweighs(found, 0);
}

static const char *describe_sign(const mcsa_root_finding *found)
{
    mcsa_arena *arena = found->e->algebra->arena;
    const char *error = mcsa_text_of(found->e);
    if (!mcsa_is_zero(found->root))
        error = mcsa_format(arena, "%s - %s", error, mcsa_operand_text(found->root));
    return mcsa_format(arena, "%sg has the sign of %s, and grows no faster than a line",
                       is_projected(&found->field) ? "within the projection's range, " : "", error);
}

static void explain(mcsa_proof *p, const mcsa_root_finding *found, const char *g,
                    mcsa_interval slopes, bool classical)
{
    const mcsa_mean_field *field = &found->field;
    const char *w = mcsa_as_atom(found->e)->name, *root = mcsa_text_of(found->root);
    bool bounded_slope = mcsa_is_bounded(slopes) && slopes.low > 0;
    const char *shape = bounded_slope ? mcsa_format(p->algebra->arena, "g' lies in [%.4g, %.4g]",
                                                    slopes.low, slopes.high)
                                      : describe_sign(found);
    const char *theorem =
        bounded_slope && field->noise_is_plain && !field->bias_order && !is_projected(field)
            ? "Theorem 2.1"
            : "Robbins-Siegmund";
    if (classical)
        mcsa_argue(p, theorem, "By %s, with g(%s) = %s: %s; %s. The %s is %s.", theorem, w, g,
                   shape, mcsa_describe_conditions(field),
                   found->root == field->ends[0] || found->root == field->ends[1] ? "nearest end"
                                                                                  : "root",
                   root);
    else
        mcsa_argue(p, "Chung's lemma",
                   "With g(%s) = %s, %s, and the steps and the noise shrink. So by Chung's lemma "
                   "the moments about the root %s vanish%s.",
                   w, g, shape, root, found->surely ? ", a high one with a finite sum" : "");
}

mcsa_root_finding mcsa_find_root(mcsa_proof *p, size_t state)
{
    mcsa_root_finding found = {mcsa_mean_field_of(p, state), .state = state};
    mcsa_mean_field *field = &found.field;
    MCSA_HYPOTHESIS(p, field->count == 1 && !mcsa_is_summable(*field->alpha_order));
    found.root = limit_within(p, field);
    mcsa_expr e = found.e = *field->w, w = mcsa_plus(found.root, e);
    const char *g = mcsa_text_of(*field->g);
    *field->g = mcsa_at(*field->g, e, w);
    *field->bias = mcsa_at(*field->bias, e, w);
    mcsa_expr slope =
        mcsa_is_continuous(*field->g, ON_UNKNOWNS) ? mcsa_derivative(*field->g, e) : NULL;
    mcsa_interval slopes =
        slope ? mcsa_bounds(slope, e, MCSA_EVERYWHERE) : mcsa_between(-INFINITY, INFINITY);
    bool steep = !slopes.undefined && slopes.low > 0;
    if (!steep)
        require_sign(p, &found, slope);
    bool harmless_bias = mcsa_is_summable(field->bias_order) || steep ||
                         outweighs(&found, field->bias_is_bounded ? 0 : 1);
    bool classical = found.surely = harmless_bias && mcsa_meets_conditions(field);
    found.has_moments = classical && field->moments_below > 2 && !field->any_noise;
    found.rate = mcsa_order_vanishing(p->algebra);
    if (steep || has_sector(&found, slope))
        find_rate(p, &found, steep ? slopes.low : 0, !slope);
    MCSA_HYPOTHESIS(p, found.surely || found.has_moments);
    explain(p, &found, g, slopes, classical);
    return found;
}

mcsa_asymptotic mcsa_path_by_robbins_monro(mcsa_proof *p, size_t state, bool surely)
{
    mcsa_root_finding found = mcsa_find_root(p, state);
    MCSA_HYPOTHESIS(p, found.surely || !surely);
    return mcsa_series_plus(
        mcsa_series_constant(found.root),
        mcsa_big_o(p->algebra, surely ? mcsa_order_vanishing(p->algebra) : found.rate));
}
