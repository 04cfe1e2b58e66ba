/* A run speaks for later steps only if the formulas have nothing new in store. They may have, if a
 * constant is very large or small, or if a coefficient has not taken its final form, as with
 * 1/k + 1e-9, if(k < 5e6, a, b) or any power of log k. */
#include "algebra/series.h"
#include "typed/sampled/sampled.h"

/* A factor of 1 - 1e-9 acts as slowly as one of 1e-9. */
mcsa_extent mcsa_extent_of_constants(const mcsa_system *system)
{
    static const double ROUNDING = 1e-15;
    const formula_graph *graph = system->graph;
    mcsa_extent extent = {1, 1};
    for (node_id id = 0; id < graph->count; id++) {
        double size = fabs(graph->nodes[id].value);
        if (graph->nodes[id].op != OP_CONSTANT || !isnormal(size))
            continue;
        extent.least =
            fmin(extent.least, fabs(1 - size) > ROUNDING ? fmin(size, fabs(1 - size)) : 1);
        extent.greatest = fmax(extent.greatest, size);
    }
    return extent;
}

double mcsa_sequence_at(mcsa_arena *arena, const mcsa_system *system, node_id id, double k)
{
    formula_graph *graph = system->graph;
    node_id step = mcsa_node_name(graph, OP_K, 0);
    formula_copier copier = mcsa_copier_open(arena, graph, graph);
    if (!copier.copies)
        return NAN;
    mcsa_copy_as(&copier, step, mcsa_node_constant(graph, k));
    return graph->nodes[mcsa_copy(&copier, id)].value;
}

/* A node at the present step, and half a decade before. */
typedef struct {
    double now, earlier;
    bool free; /* it is random or periodic, so it has no final power */
} coefficient;

/* How a formula in k ends. */
typedef struct {
    mcsa_translation translation;
    node_id id;
    double k;
    bool is_known, grows;
    bool has_exponent; /* it lies between two powers of k */
    bool is_power;
    double leading_term; /* at k; 0 if it is lost in the remainder */
} final_form;

static double number(mcsa_expr x)
{
    return mcsa_real_midpoint(mcsa_value(x));
}

static double order_at(mcsa_order order, double k)
{
    double logarithm = 0;
    for (const mcsa_scale *scale = order->scales; scale < order->scales + order->count; scale++) {
        double term = number(scale->coefficient), base = k;
        for (size_t level = 0; level < MCSA_LEVELS; level++, base = mcsa_log(base))
            if (!mcsa_is_zero(scale->powers[level]))
                term *= mcsa_pow(base, number(scale->powers[level]));
        logarithm += term;
    }
    return mcsa_exp(logarithm);
}

static void expand(void *context)
{
    final_form *form = context;
    mcsa_asymptotic x = mcsa_settled(mcsa_expansion(mcsa_translated(form->translation, form->id)));
    mcsa_order order = mcsa_size_of(x);
    mcsa_expr exponent = order ? mcsa_order_exponent(order) : NULL;
    form->grows = mcsa_order_trend(order) > 0;
    form->has_exponent = exponent != NULL;
    form->is_power = exponent && mcsa_order_compare(order, mcsa_order_power(0, exponent)) == 0;
    if (x.count)
        form->leading_term = number(x.terms->coefficient) * order_at(order, form->k);
}

static final_form final_form_of(mcsa_translation translation, node_id id, double k)
{
    final_form form = {translation, id, .k = k};
    form.is_known = mcsa_attempt(translation.algebra, expand, &form);
    return form;
}

/* What ends as no power, but as 0, infinite or undefined, must already be that. */
static bool has_settled(final_form form, double now, double factor, bool allow_logarithms)
{
    if (!form.is_known)
        return isnan(now);
    if (!form.has_exponent)
        return form.grows ? isinf(now) : !isnormal(now);
    double ratio = now / form.leading_term;
    return (form.is_power || allow_logarithms) && ratio <= factor && ratio >= 1 / factor;
}

/* How far the argument of a periodic function moved in the last window, if it grows for ever. */
static double turned_in_last_window(mcsa_translation t, formula_node node, const coefficient *known)
{
    bool trigonometric =
        node.op == OP_FUNCTION &&
        (node.which == MCSA_SIN || node.which == MCSA_COS || node.which == MCSA_TAN);
    bool alternates = node.op == OP_POWER && known[node.a].now < 0;
    node_id angle = alternates ? node.b : node.a;
    if (!(trigonometric || alternates || node.op == OP_FLOOR) || !final_form_of(t, angle, 1).grows)
        return 0;
    return fabs(known[angle].now - known[angle].earlier);
}

bool mcsa_coefficients_have_settled(const mcsa_system *system, double k, double factor,
                                    bool allow_logarithms)
{
    static const double WORK = 5e6; /* about half a second */
    MCSA_SCRATCH(scratch);
    const formula_graph *graph = system->graph;
    coefficient *known = MCSA_NEW(&scratch, coefficient, graph->count);
    mcsa_translation t = {mcsa_algebra_open(&scratch, 0, WORK), graph,
                          MCSA_NEW(&scratch, mcsa_expr, graph->count)};
    if (!known || !t.algebra || !t.nodes)
        return false;
    for (node_id id = 0; id < graph->count; id++) {
        formula_node node = graph->nodes[id];
        coefficient a = known[node.a], b = known[node.b], *c = &known[id];
        *c = (coefficient){node.value, node.value,
                           .free = (node.depends & (ON_PATH | ON_INDEX)) || a.free || b.free};
        if (c->free || !node.depends)
            continue;
        c->now = node.op == OP_K ? k : mcsa_operate(node.op, node.which, a.now, b.now);
        c->earlier = node.op == OP_K ? round(k / sqrt(10))
                                     : mcsa_operate(node.op, node.which, a.earlier, b.earlier);
        double turned = turned_in_last_window(t, node, known);
        c->free = turned > 0;
        if (c->free && turned < 2 * M_PI)
            return false;
        if (!c->free && !has_settled(final_form_of(t, id, k), c->now, factor, allow_logarithms))
            return false;
    }
    return true;
}
