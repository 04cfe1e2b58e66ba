#include "formula/shape.h"

static void join(mcsa_traits *into, mcsa_traits more)
{
    into->degree = fmax(into->degree, more.degree);
    into->columns |= more.columns;
    into->undefined |= more.undefined;
    into->kinks |= more.kinks;
    into->jumps |= more.jumps;
    into->explosive |= more.explosive;
    into->transcendental |= more.transcendental;
}

static bool is_function(formula_node node, mcsa_function f)
{
    return node.op == OP_FUNCTION && node.which == f;
}

/* For an operation that is monotone in each operand, the extremes are at the corners. Zero times
 * an unbounded value is zero; any other NaN leaves the result unbounded. */
static void bound_by_corners(formula_node node, mcsa_traits a, mcsa_traits b, mcsa_traits *y)
{
    y->low = INFINITY;
    y->high = -INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        double value = mcsa_operate(node.op, node.which, corner & 1 ? a.high : a.low,
                                    corner & 2 ? b.high : b.low);
        value = isnan(value) && node.op == OP_MULTIPLY ? 0 : value;
        y->low = fmin(y->low, isnan(value) ? -INFINITY : value);
        y->high = fmax(y->high, isnan(value) ? INFINITY : value);
        y->undefined |= isnan(value) && node.op >= OP_ABS;
    }
}

static void bound(formula_node node, mcsa_traits a, mcsa_traits b, mcsa_traits *y)
{
    bool square = node.op == OP_MULTIPLY && node.a == node.b;
    if (square || node.op == OP_ABS || is_function(node, MCSA_COSH)) {
        a = (mcsa_traits){.low = fmax(0, fmax(a.low, -a.high)), .high = fmax(-a.low, a.high)};
        b = square ? a : b;
    }
    if ((node.op == OP_DIVIDE && b.low <= 0 && b.high >= 0) ||
        (node.op == OP_POWER && a.low <= 0) || is_function(node, MCSA_TAN)) {
        y->undefined = true;
    } else if (node.op == OP_WHEN || node.op == OP_UNLESS) {
        y->low = fmin(0, b.low);
        y->high = fmax(0, b.high);
    } else if (is_function(node, MCSA_SIN) || is_function(node, MCSA_COS) || node.op == OP_EQUAL) {
        y->low = node.op == OP_EQUAL ? 0 : -1;
        y->high = 1;
    } else {
        bound_by_corners(node, a, b, y);
    }
}

static mcsa_traits shape_of(formula_node node, const mcsa_traits *shapes, double largest_sample)
{
    switch (node.op) {
    case OP_CONSTANT:
        return (mcsa_traits){node.value, node.value, .undefined = !isfinite(node.value)};
    case OP_K:
        return (mcsa_traits){1, .high = INFINITY};
    case OP_UNKNOWN:
        return (mcsa_traits){-INFINITY, INFINITY, .degree = 1};
    case OP_COLUMN:
        return (mcsa_traits){-largest_sample, largest_sample,
                             .columns = UINT64_C(1) << mcsa_min(node.which, 63)};
    default:
        break;
    }
    mcsa_traits a = shapes[node.a], b = shapes[node.b], y = {-INFINITY, .high = INFINITY};
    join(&y, a);
    join(&y, b);
    if (node.op < OP_GAMMA || node.op > OP_CALL)
        bound(node, a, b, &y);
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

mcsa_traits mcsa_node_shape(formula_node node, const mcsa_traits *shapes)
{
    return shape_of(node, shapes, INFINITY);
}

mcsa_status mcsa_formula_shape(const mcsa_formula *formula, double largest_sample,
                               mcsa_traits *shape)
{
    MCSA_SCRATCH(scratch);
    mcsa_traits *shapes = MCSA_NEW(&scratch, mcsa_traits, formula->end);
    if (!shapes)
        return mcsa_no_memory();
    for (node_id id = 0; id < formula->end; id++)
        shapes[id] = shape_of(formula->graph->nodes[id], shapes, largest_sample);
    *shape = (mcsa_traits){INFINITY, .high = -INFINITY};
    for (size_t i = 0; i < formula->output_count; i++) {
        mcsa_traits output = shapes[formula->outputs[i]];
        join(shape, output);
        shape->low = fmin(shape->low, output.low);
        shape->high = fmax(shape->high, output.high);
    }
    return mcsa_ok();
}

/* Growth: the leading term of a formula in k, node by node. */
static const mcsa_growth UNDECIDED = {NAN, NAN, NAN};

static mcsa_growth constant(double value)
{
    return (mcsa_growth){value, value == 0 ? -INFINITY : 0, 0};
}

/* Positive if a outgrows b, 0 if they keep pace, and NaN if that is not known. */
static double lead(mcsa_growth a, mcsa_growth b)
{
    return a.power == b.power && isfinite(a.power) ? a.log_power - b.log_power : a.power - b.power;
}

/* a + sign * b. If the leading terms cancel, what is left is not known. */
static mcsa_growth sum(mcsa_growth a, double sign, mcsa_growth b)
{
    b.factor *= sign;
    if (lead(a, b) != 0)
        return lead(a, b) > 0 ? a : lead(a, b) < 0 ? b : UNDECIDED;
    a.factor += b.factor;
    return fabs(a.factor) > 1e-12 * fabs(b.factor) ? a : UNDECIDED;
}

static mcsa_growth product(mcsa_growth a, mcsa_growth b)
{
    return (mcsa_growth){a.factor * b.factor, a.power + b.power, a.log_power + b.log_power};
}

static mcsa_growth raised(mcsa_growth a, double exponent)
{
    return (mcsa_growth){mcsa_pow(a.factor, exponent), a.power * exponent, a.log_power * exponent};
}

static mcsa_growth exponential(mcsa_growth a)
{
    return a.power > 0 && !isnan(a.factor) ? (mcsa_growth){1, a.factor * INFINITY, 0} : UNDECIDED;
}

static mcsa_growth of_function(formula_node node, mcsa_growth a)
{
    double order = lead(a, constant(1));
    if (order <= 0) {
        double limit = mcsa_operate(node.op, node.which, order == 0 ? a.factor : 0, 0);
        if (isnormal(limit))
            return constant(limit);
    }
    mcsa_function f = (mcsa_function)node.which;
    bool logarithm = f == MCSA_LOG || f == MCSA_LOG2 || f == MCSA_LOG10;
    if (logarithm && a.factor > 0 && isnormal(a.power))
        return (mcsa_growth){a.power * mcsa_apply(f, M_E), 0, 1};
    return f == MCSA_EXP ? exponential(a) : f == MCSA_CBRT ? raised(a, 1.0 / 3) : UNDECIDED;
}

static mcsa_growth growth_of(const formula_node *nodes, node_id id, const mcsa_growth *growths)
{
    formula_node node = nodes[id];
    mcsa_growth a = growths[node.a], b = growths[node.b];
    double gap = sum(a, -1, b).factor;
    switch (node.op) {
    case OP_CONSTANT:
        return constant(node.value);
    case OP_K:
        return (mcsa_growth){1, 1, 0};
    case OP_ADD:
        return sum(a, 1, b);
    case OP_MULTIPLY:
        return product(a, b);
    case OP_DIVIDE:
        return product(a, raised(b, -1));
    case OP_POWER:
        if (nodes[node.b].op == OP_CONSTANT)
            return raised(a, b.factor);
        return nodes[node.a].op == OP_CONSTANT
                   ? exponential(product(constant(mcsa_log(a.factor)), b))
                   : UNDECIDED;
    case OP_MIN:
    case OP_MAX:
        return isnan(gap) ? UNDECIDED : (gap < 0) == (node.op == OP_MIN) ? a : b;
    case OP_LESS:
    case OP_AT_MOST:
        return isnan(gap) ? UNDECIDED : constant(gap < 0);
    case OP_FLOOR:
        return lead(a, constant(1)) > 0 ? a : UNDECIDED;
    case OP_SQRT:
        return raised(a, 0.5);
    case OP_FUNCTION:
        return of_function(node, a);
    default:
        return UNDECIDED;
    }
}

mcsa_status mcsa_formula_growth(const mcsa_formula *formula, mcsa_growth *growth)
{
    MCSA_SCRATCH(scratch);
    mcsa_growth *growths = MCSA_NEW(&scratch, mcsa_growth, formula->end);
    if (!growths)
        return mcsa_no_memory();
    for (node_id id = 0; id < formula->end; id++) {
        mcsa_growth found = growth_of(formula->graph->nodes, id, growths);
        /* Rounding must not carry k^0.3 * k^0.7 to the wrong side of k. */
        found.power = round(found.power * 1e12) / 1e12;
        growths[id] = isfinite(found.factor) && !isnan(found.power) ? found : UNDECIDED;
    }
    *growth = growths[formula->outputs[0]];
    return mcsa_ok();
}
