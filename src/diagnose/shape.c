/* What the form of a formula shows, node by node, for all values of its variables. */
#include "algebra/interval.h"
#include "diagnose/problem.h"

static void join(mcsa_traits *into, mcsa_traits more)
{
    into->degree = fmax(into->degree, more.degree);
    into->columns |= more.columns;
    into->kinks |= more.kinks;
    into->jumps |= more.jumps;
    into->explosive |= more.explosive;
    into->transcendental |= more.transcendental;
}

static mcsa_interval range_of(const formula_graph *graph, node_id id, const mcsa_interval *ranges,
                              double largest_sample)
{
    switch (graph->nodes[id].op) {
    case OP_K:
        return mcsa_between(1, INFINITY);
    case OP_UNKNOWN:
        return mcsa_between(-INFINITY, INFINITY);
    case OP_COLUMN:
        return mcsa_between(-largest_sample, largest_sample);
    default:
        return mcsa_node_interval(graph, id, ranges);
    }
}

static mcsa_traits shape_of(formula_node node, mcsa_interval range, const mcsa_traits *shapes)
{
    mcsa_traits y = {range.low, range.high, .degree = node.op == OP_UNKNOWN,
                     .undefined = range.undefined};
    if (node.op == OP_COLUMN)
        y.columns = UINT64_C(1) << mcsa_min(node.which, 63);
    if (node.op < OP_ADD)
        return y;
    mcsa_traits a = shapes[node.a], b = shapes[node.b];
    join(&y, a);
    join(&y, b);
    bool steps =
        (node.op >= OP_LESS && node.op <= OP_UNLESS) || node.op == OP_SIGN || node.op == OP_FLOOR;
    bool bends = node.op == OP_MIN || node.op == OP_MAX || node.op == OP_ABS;
    bool polynomial = node.op == OP_ADD || node.op == OP_MULTIPLY;
    bool linear_in_a = node.op == OP_DIVIDE && b.degree == 0;
    y.jumps |= steps && y.degree > 0;
    y.kinks |= (steps || bends) && y.degree > 0;
    y.transcendental |= !(polynomial || steps || bends || linear_in_a) && y.degree > 0;
    y.explosive |= !(polynomial || steps || bends || (linear_in_a && !b.columns));
    y.explosive &= !isfinite(y.high - y.low);
    if (node.op == OP_MULTIPLY)
        y.degree = a.degree + b.degree;
    else if (!polynomial && !linear_in_a && y.degree > 0)
        y.degree = INFINITY;
    return y;
}

static mcsa_traits of_outputs(const mcsa_formula *formula, const mcsa_traits *shapes)
{
    mcsa_traits all = {INFINITY, .high = -INFINITY};
    for (size_t i = 0; i < formula->output_count; i++) {
        mcsa_traits output = shapes[formula->outputs[i]];
        join(&all, output);
        all.low = fmin(all.low, output.low);
        all.high = fmax(all.high, output.high);
        all.undefined |= output.undefined;
    }
    return all;
}

mcsa_status mcsa_find_shapes(mcsa_problem *problem)
{
    MCSA_SCRATCH(scratch);
    const formula_graph *graph = problem->g->graph;
    mcsa_interval *ranges = MCSA_NEW(&scratch, mcsa_interval, graph->count);
    mcsa_traits *shapes = MCSA_NEW(&scratch, mcsa_traits, graph->count);
    if (!ranges || !shapes)
        return mcsa_no_memory();
    for (node_id id = 0; id < graph->count; id++) {
        ranges[id] = range_of(graph, id, ranges, problem->data.largest);
        shapes[id] = shape_of(graph->nodes[id], ranges[id], shapes);
    }
    problem->typed_shape = of_outputs(problem->loss ? problem->loss : problem->g, shapes);
    problem->g_shape = of_outputs(problem->g, shapes);
    problem->slope_shape = of_outputs(problem->slope, shapes);
    return mcsa_ok();
}
