/* Writes a recursion as stochastic approximation: steps, a mean field, a bias and noise. */
#include "typed/theorems/proof.h"

/* Room for the rounding in a number of moments, which is far less. */
static const double ROUNDING = 1e-9;

/* A bound C (1 + |w|)^degree Y, where Y has the moments below 1 / tail, and P[Y > y] falls like
 * exp(-y^(1 / weight)). */
typedef struct {
    double degree, tail, weight;
} growth;

static growth growth_of(const mcsa_recursion *r, mcsa_expr x);

static growth larger(growth a, growth b)
{
    return (growth){fmax(a.degree, b.degree), fmax(a.tail, b.tail), fmax(a.weight, b.weight)};
}

static growth growth_of_atom(const mcsa_recursion *r, const mcsa_atom *atom)
{
    if (mcsa_is_bounded(mcsa_enclose(atom->self, MCSA_EVERYWHERE)))
        return (growth){0};
    if (atom->op == OP_UNKNOWN)
        return (growth){.degree = 1};
    if (atom->op == OP_COLUMN) {
        mcsa_noise noise = r->draws[atom->which].noise;
        double tail = 1 / mcsa_moments_below(noise),
               weight = noise.law.family == MCSA_NORMAL ? 0.5 : 1;
        return (growth){0, tail, tail > 0 ? INFINITY : weight};
    }
    if (atom->op == OP_MAX)
        return larger(growth_of(r, atom->a), growth_of(r, atom->b));
    bool mild = atom->op == OP_ABS || atom->op == OP_FLOOR || atom->op == OP_SQRT ||
                (mcsa_atom_is(atom, MCSA_LOG) && mcsa_enclose(atom->a, MCSA_EVERYWHERE).low > 0);
    if (!mild)
        return (growth){INFINITY, INFINITY, INFINITY};
    growth inner = growth_of(r, atom->a);
    return atom->op == OP_SQRT ? (growth){inner.degree / 2, inner.tail / 2, inner.weight / 2}
                               : inner;
}

static growth growth_of(const mcsa_recursion *r, mcsa_expr x)
{
    growth largest = {0};
    if (mcsa_is_bounded(mcsa_enclose(x, MCSA_EVERYWHERE)))
        return largest;
    mcsa_interval below = mcsa_enclose(mcsa_denominator(x), MCSA_EVERYWHERE);
    if (!(below.low > 0 || below.high < 0))
        return (growth){INFINITY, INFINITY, INFINITY};
    for (const mcsa_term *term = x->above->terms; term < x->above->terms + x->above->count;
         term++) {
        growth product = {0};
        for (const mcsa_factor *f = term->factors; f < term->factors + term->count; f++) {
            growth g = growth_of_atom(r, &r->algebra->atoms[f->atom]);
            product =
                (growth){product.degree + f->power * g.degree, product.tail + f->power * g.tail,
                         product.weight + f->power * g.weight};
        }
        largest = larger(largest, product);
    }
    return largest;
}

static mcsa_order order_along(mcsa_expr g, mcsa_expr w, mcsa_expr path, bool least)
{
    mcsa_asymptotic far = mcsa_settled(mcsa_expansion(mcsa_at(g, w, path)));
    return least && far.count == 0 ? NULL : mcsa_size_of(far);
}

/* It gives up if g has another state. */
mcsa_order mcsa_order_far_out(mcsa_expr g, mcsa_expr w, bool least)
{
    mcsa_expr k = g->algebra->k;
    mcsa_order left = order_along(g, w, mcsa_negated(k), least),
               right = order_along(g, w, k, least), larger = mcsa_larger_order(left, right);
    if (!least)
        return larger;
    return larger == left ? right : left;
}

/* Gives a d <= 1 with x = O(1 + |w|^d), or else gives up. Its form may hide that a function of one
 * state grows slowly, as in w^3 / (1 + w^2). */
static double require_linear_growth(mcsa_proof *p, const mcsa_mean_field *field, mcsa_expr x)
{
    double degree = growth_of(p->recursion, x).degree;
    if (degree <= 1)
        return degree;
    if (mcsa_is_bounded(field->domain)) {
        /* Beside a jump, even a function that is defined everywhere may have no bound. */
        mcsa_interval values =
            mcsa_bounds(x, *field->w, mcsa_box_with(MCSA_EVERYWHERE, *field->w, field->domain));
        MCSA_HYPOTHESIS(p, mcsa_is_continuous(x, ON_UNKNOWNS) ? !values.undefined
                                                              : mcsa_is_bounded(values));
        return 0;
    }
    MCSA_HYPOTHESIS(p, !mcsa_enclose(x, MCSA_EVERYWHERE).undefined);
    MCSA_HYPOTHESIS(p, mcsa_order_compare(mcsa_order_far_out(x, *field->w, false),
                                          mcsa_order_power(0, p->algebra->one)) <= 0);
    return 1;
}

/* The largest function of k in the drift gives the steps. The limit of the drift over them is -g.
 * No function in the drift may have both k and a state. */
static void split_drift(mcsa_proof *p, mcsa_mean_field *field, size_t i, mcsa_expr drift)
{
    mcsa_collection parts = mcsa_collect(drift, ON_UNKNOWNS);
    mcsa_asymptotic *sizes = MCSA_TAKE(p->algebra, mcsa_asymptotic, parts.count);
    for (size_t j = 0; j < parts.count; j++) {
        sizes[j] = mcsa_settled(mcsa_expansion(parts.coefficients[j]));
        if (!mcsa_is_rational(parts.factors[j]) && sizes[j].count > 0 &&
            mcsa_order_compare(sizes[j].terms->order, field->alpha_order[i]) > 0) {
            field->alpha_order[i] = sizes[j].terms->order;
            field->alpha[i] = mcsa_over(parts.coefficients[j], sizes[j].terms->coefficient);
        }
    }
    MCSA_HYPOTHESIS(p, field->alpha_order[i]);
    field->g[i] = p->algebra->zero;
    for (size_t j = 0; j < parts.count; j++) {
        MCSA_HYPOTHESIS(p, mcsa_order_compare(mcsa_size_of(sizes[j]), field->alpha_order[i]) <= 0);
        field->g[i] =
            mcsa_minus(field->g[i], mcsa_times(mcsa_coefficient_of(sizes[j], field->alpha_order[i]),
                                               parts.factors[j]));
    }
    require_linear_growth(p, field, field->g[i]);
    field->bias[i] = mcsa_plus(drift, mcsa_times(field->alpha[i], field->g[i]));
    parts = mcsa_collect(field->bias[i], ON_UNKNOWNS);
    for (size_t j = 0; j < parts.count; j++) {
        field->bias_is_bounded &= require_linear_growth(p, field, parts.factors[j]) == 0;
        field->bias_order = mcsa_larger_order(field->bias_order,
                                              mcsa_size_of(mcsa_expansion(parts.coefficients[j])));
    }
}

/* Rounding must not add a moment, as in 1 / (1 / 49). Only any_noise() is meant to be just above a
 * whole number. */
static void bound_tails(mcsa_mean_field *field, growth g)
{
    double q = 1 / g.tail;
    if (q - floor(q) < ROUNDING && !field->any_noise)
        q = floor(q);
    field->moments_below = fmin(field->moments_below, q);
    field->is_subgaussian &= g.weight <= 0.5;
}

/* A term of the step bounds its own part of the noise, since a mean lowers no norm. */
static void bound_noise(mcsa_proof *p, mcsa_mean_field *field, mcsa_expr increment)
{
    mcsa_collection by_draws = mcsa_collect(increment, ON_COLUMNS);
    for (size_t i = 0; i < by_draws.count; i++) {
        if (mcsa_is_rational(by_draws.factors[i]))
            continue;
        MCSA_REQUIRE(p->algebra, !(by_draws.factors[i]->depends & ON_K),
                     "k and the draws do not separate");
        growth own = growth_of(p->recursion, by_draws.factors[i]);
        mcsa_collection parts = mcsa_collect(by_draws.coefficients[i], ON_UNKNOWNS);
        for (size_t j = 0; j < parts.count; j++) {
            MCSA_REQUIRE(p->algebra, !(parts.factors[j]->depends & ON_K),
                         "k and the states do not separate");
            double degree = own.degree + require_linear_growth(p, field, parts.factors[j]);
            MCSA_REQUIRE(p->algebra, degree <= 1, "the noise grows faster than a line");
            field->noise_is_plain &= degree == 0;
            field->noise_order = mcsa_larger_order(
                field->noise_order, mcsa_size_of(mcsa_expansion(parts.coefficients[j])));
        }
        bound_tails(field, own);
    }
}

/* Takes off an outer min or max with a constant. */
static node_id before_projection(mcsa_proof *p, node_id next, mcsa_mean_field *field)
{
    const formula_node *nodes = p->recursion->system->graph->nodes;
    formula_node node = nodes[next];
    bool first = !(nodes[node.a].depends & ON_VARIABLES);
    if ((node.op != OP_MIN && node.op != OP_MAX) ||
        first == !(nodes[node.b].depends & ON_VARIABLES))
        return next;
    mcsa_expr *end = &field->ends[node.op == OP_MIN];
    MCSA_HYPOTHESIS(p, !*end);
    *end = mcsa_node_expression(p->recursion, first ? node.a : node.b);
    mcsa_interval at = mcsa_enclose(*end, MCSA_EVERYWHERE);
    *(node.op == OP_MIN ? &field->domain.high : &field->domain.low) =
        node.op == OP_MIN ? at.high : at.low;
    return before_projection(p, first ? node.b : node.a, field);
}

static void add_inputs_of(const mcsa_recursion *r, mcsa_expr x, size_t *states, size_t *count);

static void add_state(const mcsa_recursion *r, size_t state, size_t *states, size_t *count)
{
    for (size_t i = 0; i < *count; i++)
        if (states[i] == state)
            return;
    states[(*count)++] = state;
    add_inputs_of(r, r->states[state].next, states, count);
}

static void add_inputs_of(const mcsa_recursion *r, mcsa_expr x, size_t *states, size_t *count)
{
    for (size_t i = 0; i < r->state_count; i++)
        if (mcsa_involves(x, r->states[i].symbol))
            add_state(r, i, states, count);
    for (size_t j = 0; j < r->draw_count; j++)
        if (r->draws[j].chance && mcsa_involves(x, r->draws[j].symbol))
            add_inputs_of(r, r->draws[j].chance, states, count);
}

/* In a ratio of polynomials in the step alone, any steps that meet condition 2 have the sums that 1
 * / k has. */
static mcsa_expr with_typical_steps(mcsa_proof *p, mcsa_mean_field *field, mcsa_expr increment)
{
    mcsa_expr alpha = p->recursion->any_step;
    if (!alpha)
        return increment;
    const bool *present = mcsa_atoms_in(increment);
    for (size_t i = 0; i < p->algebra->atom_count; i++)
        MCSA_HYPOTHESIS(p, !present[i] || !(p->algebra->atoms[i].depends & ON_K) ||
                               p->algebra->atoms[i].self == alpha);
    MCSA_HYPOTHESIS(p, field->identically_drawn);
    field->any_steps = true;
    return mcsa_at(increment, alpha, mcsa_raised(p->algebra->k, -1));
}

static bool is_mixed(const mcsa_atom *atom)
{
    return atom->depends & ON_K && atom->depends & ON_UNKNOWNS;
}

/* Let f have a slope of at most 2, and d(k) -> d. Then f(x + d(k)) = f(x + d) + (d(k) - d) u, for
 * some u in [-2, 2]. That u has no expansion, so whatever needs its value gives up. */
static mcsa_expr separated(mcsa_proof *p, mcsa_expr drift)
{
    mcsa_algebra *algebra = p->algebra;
    drift = mcsa_with_waves_split(drift, ON_K);
    const bool *present = mcsa_atoms_in(drift);
    for (size_t i = 0, count = algebra->atom_count; i < count; i++) {
        const mcsa_atom *atom = &algebra->atoms[i];
        if (!present[i] || !is_mixed(atom))
            continue;
        MCSA_HYPOTHESIS(p, atom->op == OP_ABS || mcsa_atom_is(atom, MCSA_TANH) ||
                               mcsa_atom_is(atom, MCSA_ATAN) || mcsa_atom_is(atom, MCSA_ERFC));
        mcsa_collection parts = mcsa_collect(atom->a, ON_UNKNOWNS);
        mcsa_expr shift = algebra->zero;
        for (size_t j = 0; j < parts.count; j++)
            shift = mcsa_is_rational(parts.factors[j]) ? parts.coefficients[j] : shift;
        mcsa_expr limit = mcsa_series_limit(mcsa_expansion(shift)), x = mcsa_minus(atom->a, shift);
        MCSA_HYPOTHESIS(p, limit && !(x->depends & ON_K));
        mcsa_expr u = mcsa_name(algebra, OP_UNKNOWN, 0, "u", mcsa_between(-2, 2));
        drift = mcsa_at(drift, atom->self,
                        mcsa_plus(mcsa_applied(atom->op, atom->which, mcsa_plus(x, limit), NULL),
                                  mcsa_times(mcsa_minus(shift, limit), u)));
    }
    return drift;
}

/* Such a u is no function of the states, so it may be in the bias but not in g. */
static void require_only_states(mcsa_proof *p, mcsa_expr g)
{
    const bool *present = mcsa_atoms_in(g);
    for (size_t i = 0; i < p->algebra->atom_count; i++) {
        const mcsa_atom *atom = &p->algebra->atoms[i];
        MCSA_HYPOTHESIS(p, !present[i] || atom->op != OP_UNKNOWN || !mcsa_is_bounded(atom->range));
    }
}

mcsa_mean_field mcsa_mean_field_of(mcsa_proof *p, size_t state)
{
    const mcsa_recursion *r = p->recursion;
    mcsa_algebra *algebra = p->algebra;
    size_t *states = MCSA_TAKE(algebra, size_t, r->state_count), n = 0;
    add_state(r, state, states, &n);
    mcsa_mean_field field = {n,
                             .w = MCSA_TAKE(algebra, mcsa_expr, n),
                             .increment = MCSA_TAKE(algebra, mcsa_expr, n),
                             .alpha = MCSA_TAKE(algebra, mcsa_expr, n),
                             .g = MCSA_TAKE(algebra, mcsa_expr, n),
                             .bias = MCSA_TAKE(algebra, mcsa_expr, n),
                             .alpha_order = MCSA_TAKE(algebra, mcsa_order, n),
                             .moments_below = INFINITY,
                             .bias_is_bounded = true,
                             .identically_drawn = true,
                             .noise_is_plain = true,
                             .is_subgaussian = true,
                             .domain = mcsa_between(-INFINITY, INFINITY)};
    for (const mcsa_exact_draw *draw = r->draws; draw < r->draws + r->draw_count; draw++) {
        field.identically_drawn &= !draw->chance || !(draw->chance->depends & ON_K);
        field.any_noise |= draw->noise.is_any;
    }
    /* New names range over the whole line, whatever is known of the states. */
    mcsa_substitution free = mcsa_substitution_open(algebra);
    for (size_t i = 0; i < n; i++) {
        field.w[i] = mcsa_name(algebra, OP_UNKNOWN, states[i],
                               mcsa_as_atom(r->states[states[i]].symbol)->name, field.domain);
        mcsa_let(free, r->states[states[i]].symbol, field.w[i]);
    }
    for (size_t i = 0; i < n; i++) {
        node_id next = r->system->states[states[i]].next;
        mcsa_expr after =
            mcsa_node_expression(r, n == 1 ? before_projection(p, next, &field) : next);
        field.increment[i] =
            with_typical_steps(p, &field, mcsa_minus(after, r->states[states[i]].symbol));
        split_drift(
            p, &field, i,
            separated(p, mcsa_substituted(free, mcsa_mean_over_draws(r, field.increment[i]))));
        require_only_states(p, field.g[i]);
        bound_noise(p, &field, mcsa_substituted(free, field.increment[i]));
        bound_tails(&field, growth_of(r, r->states[states[i]].start));
    }
    field.noise_is_plain &=
        field.moments_below > 2 && mcsa_order_compare(field.noise_order, *field.alpha_order) <= 0;
    return field;
}

int mcsa_pace_of(const mcsa_mean_field *field)
{
    mcsa_order k = mcsa_order_power(0, (*field->w)->algebra->one);
    return mcsa_order_trend(mcsa_order_times(*field->alpha_order, k));
}

/* Of any_steps(), which stand as 1 / k, no power below the second need have a finite sum. */
bool mcsa_has_summable_power(const mcsa_mean_field *field, mcsa_order order)
{
    mcsa_expr exponent = mcsa_order_exponent(order),
              q = mcsa_literal(order->algebra, field->moments_below * (1 - ROUNDING));
    return exponent &&
           mcsa_sign(mcsa_plus_integer(mcsa_times(q, exponent), field->any_steps ? 2 : 1)) < 0;
}

/* Noise with moments only below q <= 2 needs a finite sum of its sizes to some power below q. */
static bool has_summable_noise(const mcsa_mean_field *field)
{
    if (!field->noise_order || field->moments_below > 2)
        return mcsa_is_summable(mcsa_order_times(field->noise_order, field->noise_order));
    return field->count == 1 && field->moments_below > 1 &&
           mcsa_has_summable_power(field, field->noise_order);
}

bool mcsa_meets_conditions(const mcsa_mean_field *field)
{
    for (size_t i = 0; i < field->count; i++)
        if (mcsa_is_summable(field->alpha_order[i]) ||
            !mcsa_is_summable(mcsa_order_times(field->alpha_order[i], field->alpha_order[i])))
            return false;
    return has_summable_noise(field);
}

const char *mcsa_describe_conditions(const mcsa_mean_field *field)
{
    mcsa_algebra *algebra = (*field->w)->algebra;
    const char *noise = field->moments_below > 2 ? "the noise has mean 0 and a finite variance"
                                                 : "the noise has mean 0 and light enough tails";
    return mcsa_format(algebra->arena, "%s have an infinite sum and a finite square sum; %s%s",
                       field->any_steps
                           ? "the steps"
                           : mcsa_format(algebra->arena, "steps like %s",
                                         mcsa_order_text(algebra->one, *field->alpha_order)),
                       field->noise_order ? noise : "there is no noise",
                       field->bias_order ? "; the bias fades" : "");
}
