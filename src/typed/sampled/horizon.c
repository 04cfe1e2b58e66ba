/* A run speaks for later steps only if the formulas have nothing new in store. They may have, if a
 * constant is very large or small, or if a coefficient has not taken its final form, as with
 * 1/k + 1e-9, if(k < 5e6, a, b) or any power of log k. */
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

/* A node at the present step, half a decade before, and at two steps that are far ahead. */
enum { NOW, EARLIER, FAR, FARTHER, TIMES };

typedef struct {
    double at[TIMES];
    bool free; /* it is random or periodic, so it has no final power */
} coefficient;

static const double FAR_K = 1e20;

static bool has_final_power(coefficient c, double k, double factor)
{
    if (!isnormal(c.at[FAR]) || !isnormal(c.at[FARTHER])) /* it ends as no power, but as 0 or inf */
        return !isnormal(c.at[NOW]);
    double power = mcsa_log(c.at[FARTHER] / c.at[FAR]) / mcsa_log(FAR_K);
    double ratio = c.at[NOW] / (c.at[FAR] * mcsa_pow(k / FAR_K, power));
    return ratio <= factor && ratio >= 1 / factor;
}

/* How far the argument of a periodic function moved in the last window, if it grows for ever. */
static double turned_in_last_window(formula_node node, coefficient a, coefficient b)
{
    bool trigonometric =
        node.op == OP_FUNCTION &&
        (node.which == MCSA_SIN || node.which == MCSA_COS || node.which == MCSA_TAN);
    bool alternates = node.op == OP_POWER && a.at[NOW] < 0;
    coefficient angle = alternates ? b : a;
    bool grows = fabs(angle.at[FARTHER]) > 1.01 * fabs(angle.at[FAR]);
    if (!grows || !(trigonometric || alternates || node.op == OP_FLOOR))
        return 0;
    return fabs(angle.at[NOW] - angle.at[EARLIER]);
}

bool mcsa_coefficients_have_settled(mcsa_arena *arena, const mcsa_system *system, double k,
                                    double factor)
{
    const formula_graph *graph = system->graph;
    coefficient *known = MCSA_NEW(arena, coefficient, graph->count);
    for (node_id id = 0; known && id < graph->count; id++) {
        formula_node node = graph->nodes[id];
        coefficient a = known[node.a], b = known[node.b];
        coefficient c = {{k, round(k / sqrt(10)), FAR_K, FAR_K * FAR_K},
                         .free = (node.depends & (ON_PATH | ON_INDEX)) || a.free || b.free};
        for (size_t t = 0; t < TIMES && node.op != OP_K && !c.free; t++)
            c.at[t] =
                node.depends ? mcsa_operate(node.op, node.which, a.at[t], b.at[t]) : node.value;
        double turned = c.free ? 0 : turned_in_last_window(node, a, b);
        c.free |= turned > 0;
        if (c.free ? turned > 0 && turned < 2 * M_PI : !has_final_power(c, k, factor))
            return false;
        known[id] = c;
    }
    return true;
}
