/* Near its root, a state that converges behaves like its linearisation.
 *
 * Sacks (1958) and Fabian (1968). Let w tend to the root almost surely, and g be twice
 * differentiable there, with g' > 0. Let the noise's variance be continuous at the root and
 * positive, with a bounded moment above the second. Let m and v be the mean and variance of the
 * error in the linearised recursion. If v outlasts the start, as it does for steps a/k if 2 a g' >
 * 1 (or is 1, by Major and Revesz, 1973), and m is O(sqrt(v)), then (w - root - m) / sqrt(v) tends
 * to the standard normal law.
 *
 * A law says nothing of moments, which rare paths can carry. They follow too if every norm of the
 * error is below some power of k: what the linearisation leaves out is then O(error^2), which is
 * smaller than the error by a power of k, and acts as a bias that Chung's lemma can bound again. */
#include "typed/theorems/proof.h"

typedef struct {
    mcsa_asymptotic mean, variance; /* of the error */
    bool is_normal;
} linearisation;

/* It gives up unless x is smooth on each side of the root, and continuous. */
static bool has_kink_at_root(mcsa_proof *p, mcsa_expr x, mcsa_expr e)
{
    mcsa_expr zero = p->algebra->zero;
    const bool *present = mcsa_atoms_in(x);
    bool kinked = false;
    for (size_t i = 0, count = p->algebra->atom_count; i < count; i++) {
        const mcsa_atom *atom = &p->algebra->atoms[i];
        if (!present[i] || !atom->a || !mcsa_involves(atom->self, e) || atom->op == OP_FUNCTION)
            continue;
        MCSA_HYPOTHESIS(p, atom->op != OP_FLOOR);
        bool at_root = mcsa_sign(mcsa_at(mcsa_is_switch(atom) ? mcsa_switch_of(atom).gap : atom->a,
                                         e, zero)) == 0;
        MCSA_HYPOTHESIS(p, !at_root || atom->op == OP_ABS || atom->op == OP_MAX);
        kinked |= at_root;
    }
    return kinked;
}

static mcsa_expr one_sided_slope(mcsa_proof *p, mcsa_expr x, mcsa_expr e, mcsa_interval side)
{
    mcsa_expr slope = mcsa_derivative(mcsa_within(x, mcsa_box_with(MCSA_EVERYWHERE, e, side)), e);
    MCSA_HYPOTHESIS(p, mcsa_is_continuous(slope, ON_UNKNOWNS));
    return mcsa_at(slope, e, p->algebra->zero);
}

/* It gives up unless x is its tangent plus O(e^2). Kinks may cancel, but then a derivative that
 * takes one side of each is not the slope. */
static mcsa_expr slope_at_root(mcsa_proof *p, mcsa_expr x, mcsa_expr e)
{
    if (!has_kink_at_root(p, x, e))
        return mcsa_at(mcsa_derivative(x, e), e, p->algebra->zero);
    mcsa_expr left = one_sided_slope(p, x, e, mcsa_between(-MCSA_NEAR_ROOT, 0)),
              right = one_sided_slope(p, x, e, mcsa_between(0, MCSA_NEAR_ROOT));
    MCSA_HYPOTHESIS(p, mcsa_same(left, right));
    return right;
}

static linearisation linearised(mcsa_proof *p, const mcsa_root_finding *found)
{
    mcsa_algebra *algebra = p->algebra;
    const mcsa_mean_field *field = &found->field;
    const mcsa_recursion *r = p->recursion;
    mcsa_expr e = found->e, zero = algebra->zero,
              drift = mcsa_minus(*field->bias, mcsa_times(*field->alpha, *field->g));
    MCSA_HYPOTHESIS(p, found->root != field->ends[0] && found->root != field->ends[1] &&
                           field->identically_drawn && field->moments_below > 2 &&
                           !field->any_steps && !field->any_noise);
    mcsa_expr pull = slope_at_root(p, drift, e), slope = slope_at_root(p, *field->g, e);
    MCSA_HYPOTHESIS(p, mcsa_sign(slope) > 0);
    mcsa_expr noise = mcsa_minus(*field->increment, mcsa_mean_over_draws(r, *field->increment));
    mcsa_expr spread = mcsa_at(mcsa_mean_over_draws(r, mcsa_raised(noise, 2)),
                               r->states[found->state].symbol, mcsa_plus(found->root, e));
    has_kink_at_root(p, spread, e); /* which a variance may have */
    mcsa_asymptotic fed = mcsa_settled(mcsa_expansion(mcsa_at(spread, e, zero)));
    MCSA_HYPOTHESIS(
        p, fed.count > 0 &&
               mcsa_order_compare(fed.terms->order,
                                  mcsa_order_times(field->noise_order, field->noise_order)) == 0);
    mcsa_asymptotic b = mcsa_expansion(pull), bias = mcsa_expansion(mcsa_at(*field->bias, e, zero));
    mcsa_asymptotic b_of_square = mcsa_expansion(mcsa_times(pull, mcsa_plus_integer(pull, 2)));
    mcsa_interval positive = mcsa_between(0, INFINITY);
    linearisation l = {.mean = *mcsa_solve_recurrence(1, &b, &bias, NULL),
                       .variance =
                           mcsa_settled(*mcsa_solve_recurrence(1, &b_of_square, &fed, &positive))};
    MCSA_HYPOTHESIS(p, l.variance.count > 0);
    /* Steps shorter than 1 / k leave a variance that is below no power of k. */
    mcsa_expr exponent = mcsa_order_exponent(l.variance.terms->order);
    mcsa_order mean_square = mcsa_order_times(mcsa_size_of(l.mean), mcsa_size_of(l.mean));
    l.is_normal = found->surely && exponent && mcsa_sign(exponent) < 0 &&
                  !(l.variance.terms->coefficient->depends & ON_BOUNDS) &&
                  mcsa_order_compare(mean_square, l.variance.terms->order) <= 0;
    mcsa_argue(p, "Sacks and Fabian",
               "At the root g' is %s, so by Sacks and Fabian the error behaves as in the linear "
               "recursion, whose variance is %s.",
               mcsa_text_of(slope), mcsa_series_text(l.variance));
    return l;
}

/* With only q moments, that of order `degree` follows if the norms are already of the right order.
 */
static bool has_sharp_moments(const mcsa_root_finding *found, slong degree)
{
    double q = found->field.moments_below;
    return found->polynomial &&
           (isinf(q) || (q > (double)degree && mcsa_pace_of(&found->field) > 0));
}

/* E[(m + sqrt(v) Z)^n] = m E[..^(n-1)] + (n - 1) v E[..^(n-2)], with a relative error that
 * vanishes. */
static mcsa_asymptotic normal_moment(linearisation l, slong n)
{
    mcsa_algebra *algebra = l.mean.algebra;
    mcsa_asymptotic before = mcsa_big_o(algebra, NULL), now = mcsa_series_constant(algebra->one);
    for (slong i = 0; i < n; i++) {
        mcsa_asymptotic next = mcsa_series_plus(
            mcsa_series_times(l.mean, now),
            mcsa_series_scaled(mcsa_integer(algebra, i), mcsa_series_times(l.variance, before)));
        before = now;
        now = next;
    }
    return now;
}

static mcsa_asymptotic moment_of_error(mcsa_proof *p, const mcsa_root_finding *found, slong n)
{
    mcsa_algebra *algebra = p->algebra;
    MCSA_HYPOTHESIS(p, has_sharp_moments(found, n));
    linearisation l = linearised(p, found);
    mcsa_order size =
        mcsa_larger_order(mcsa_size_of(l.mean),
                          mcsa_order_raised(l.variance.terms->order, mcsa_ratio(algebra, 1, 2)));
    /* A rare distant start fades faster than any power of k, but not as fast as a near one. */
    MCSA_HYPOTHESIS(p, isinf(found->field.moments_below) || mcsa_order_exponent(size));
    size = mcsa_order_raised(size, mcsa_integer(algebra, n));
    mcsa_asymptotic mean = mcsa_settled(l.mean);
    bool bias_leads = mean.count > 0 && !(mean.terms->coefficient->depends & ON_BOUNDS) &&
                      mcsa_order_compare(mcsa_order_times(mean.terms->order, mean.terms->order),
                                         l.variance.terms->order) > 0;
    if (l.is_normal || bias_leads)
        return mcsa_series_plus(normal_moment(l, n), mcsa_little_o(size));
    /* The start leads. Fresh noise at every step keeps the constant of the mean square above 0. */
    if (n == 2 && !found->field.bias_order && l.variance.terms->coefficient->depends & ON_BOUNDS)
        return mcsa_series_plus(mcsa_series_of(l.variance.terms->coefficient, size),
                                mcsa_little_o(size));
    return mcsa_big_o(algebra, size);
}

typedef struct {
    const mcsa_root_finding *found;
    mcsa_expr factor;
    slong degree;
    mcsa_asymptotic mean;
} moment;

static void sharpen(mcsa_proof *p, void *context)
{
    moment *m = context;
    if (mcsa_same(m->factor, mcsa_raised(m->found->e, m->degree))) {
        m->mean = moment_of_error(p, m->found, m->degree);
        return;
    }
    linearisation l = linearised(p, m->found);
    MCSA_HYPOTHESIS(p, l.is_normal);
    m->mean = mcsa_mean_by_normal(p, m->factor, m->found->e, l.mean, l.variance,
                                  has_sharp_moments(m->found, 2));
}

/* A factor is a power of e, perhaps times |e|; or it has only jumps and kinks. */
static mcsa_asymptotic mean_of_factor(mcsa_proof *p, const mcsa_root_finding *found,
                                      mcsa_expr factor)
{
    mcsa_algebra *algebra = p->algebra;
    if (mcsa_is_rational(factor))
        return mcsa_series_constant(factor);
    moment m = {found, factor,
                .degree = fmpq_mpoly_total_degree_si(factor->above->flint, algebra->ring)};
    if (mcsa_is_about_late_mean(p->statement) && mcsa_try(p, sharpen, &m))
        return m.mean;
    MCSA_HYPOTHESIS(p, mcsa_same(mcsa_raised(factor, 2), mcsa_raised(found->e, 2 * m.degree)));
    MCSA_HYPOTHESIS(p, found->has_moments && (double)m.degree < found->field.moments_below);
    return mcsa_big_o(algebra, mcsa_order_raised(found->rate, mcsa_integer(algebra, m.degree)));
}

static mcsa_expr in_error(mcsa_proof *p, const mcsa_root_finding *found, mcsa_expr f)
{
    MCSA_HYPOTHESIS(p, !(f->depends & ON_COLUMNS));
    return mcsa_at(f, p->recursion->states[found->state].symbol, mcsa_plus(found->root, found->e));
}

static mcsa_asymptotic mean_of(mcsa_proof *p, const mcsa_root_finding *found, mcsa_expr f)
{
    mcsa_collection parts = mcsa_collect(in_error(p, found, f), ON_UNKNOWNS);
    mcsa_asymptotic sum = mcsa_big_o(p->algebra, NULL);
    for (size_t i = 0; i < parts.count; i++)
        sum = mcsa_series_plus(sum, mcsa_series_times(mcsa_expansion(parts.coefficients[i]),
                                                      mean_of_factor(p, found, parts.factors[i])));
    return sum;
}

mcsa_asymptotic mcsa_mean_near_root(mcsa_proof *p, mcsa_expr f)
{
    mcsa_root_finding found = mcsa_find_root(p, mcsa_only_state(p->recursion, f));
    return mean_of(p, &found, f);
}

void mcsa_by_sacks(mcsa_proof *p)
{
    bool law = p->statement->kind == MCSA_IN_DISTRIBUTION;
    MCSA_HYPOTHESIS(p, p->is_defined && (law || mcsa_is_about_late_mean(p->statement)));
    mcsa_root_finding found = mcsa_find_root(p, mcsa_only_state(p->recursion, p->subject));
    if (!law) {
        /* A variance does not see a shift, so the part that is not random is left out. */
        mcsa_expr f = p->subject, w = p->recursion->states[found.state].symbol;
        f = p->statement->variance ? mcsa_minus(f, mcsa_at(f, w, found.root)) : f;
        mcsa_asymptotic mean = mean_of(p, &found, f);
        if (p->statement->variance)
            mean = mcsa_series_minus(mean_of(p, &found, mcsa_raised(f, 2)),
                                     mcsa_series_times(mean, mean));
        mcsa_conclude_from_mean(p, mean);
        return;
    }
    mcsa_expr f = in_error(p, &found, p->subject), slope = mcsa_linear_slope(f, found.e);
    linearisation l = linearised(p, &found);
    MCSA_HYPOTHESIS(p, slope && l.is_normal);
    mcsa_asymptotic centre = mcsa_series_plus(mcsa_expansion(mcsa_at(f, found.e, p->algebra->zero)),
                                              mcsa_series_times(mcsa_expansion(slope), l.mean));
    mcsa_conclude_from_normal(p, centre,
                              mcsa_series_times(mcsa_expansion(mcsa_raised(slope, 2)), l.variance));
}
