#include "algebra/interval.h"

static const mcsa_interval ANYTHING = {-INFINITY, INFINITY, .undefined = true};
static const mcsa_interval NO_OPERAND;

mcsa_interval mcsa_hull(mcsa_interval a, mcsa_interval b)
{
    return (mcsa_interval){fmin(a.low, b.low), fmax(a.high, b.high), a.nonzero && b.nonzero,
                           a.undefined || b.undefined};
}

mcsa_interval mcsa_real_interval(const mcsa_real *x)
{
    MCSA_BALL(ball);
    MCSA_BALL(end);
    mcsa_real_get_ball(ball, x, MCSA_PRECISION);
    if (!arb_is_finite(ball))
        return ANYTHING;
    arb_get_lbound_arf(arb_midref(end), ball, MCSA_PRECISION);
    double low = arf_get_d(arb_midref(end), ARF_RND_FLOOR);
    arb_get_ubound_arf(arb_midref(end), ball, MCSA_PRECISION);
    return (mcsa_interval){low, arf_get_d(arb_midref(end), ARF_RND_CEIL),
                           .nonzero = arb_is_nonzero(ball)};
}

/* At an infinite end or a pole, floating point knows the limit. Zero times an unbounded value is
 * zero, and so is a ratio of two of them, as the other corners give the rest.
 *
 * Arb fails for exp(1e100) too. So an infinite value says only that the largest double is passed,
 * and no interval starts at plus infinity or ends at minus infinity. */
static mcsa_interval at_corner(formula_op op, uint32_t which, double a, double b)
{
    bool is_limit = isinf(a) || isinf(b);
    if (!is_limit) {
        MCSA_REAL(result);
        result.is_rational = false;
        MCSA_BALL(second);
        arb_set_d(result.ball, a);
        arb_set_d(second, b);
        mcsa_ball_operate(result.ball, op, which, result.ball, second, MCSA_PRECISION);
        if (mcsa_real_is_finite(&result))
            return mcsa_real_interval(&result);
    }
    double y = mcsa_operate(op, which, a, b);
    if (isnan(y))
        return op == OP_MULTIPLY || op == OP_DIVIDE ? mcsa_between(0, 0) : ANYTHING;
    if (is_limit && isfinite(y) && y == trunc(y))
        return mcsa_between(y, y);
    return mcsa_between(nextafter(y, -INFINITY), nextafter(y, INFINITY));
}

/* For an operation that is monotone in each operand, the extremes are at the corners. */
static mcsa_interval by_corners(formula_op op, uint32_t which, mcsa_interval a, mcsa_interval b)
{
    mcsa_interval y = at_corner(op, which, a.low, b.low);
    if (a.low < a.high)
        y = mcsa_hull(y, at_corner(op, which, a.high, b.low));
    if (b.low < b.high)
        y = mcsa_hull(y, at_corner(op, which, a.low, b.high));
    if (a.low < a.high && b.low < b.high)
        y = mcsa_hull(y, at_corner(op, which, a.high, b.high));
    y.nonzero = y.low > 0 || y.high < 0;
    return y;
}

static mcsa_interval negated(mcsa_interval a)
{
    return (mcsa_interval){-a.high, -a.low, a.nonzero, a.undefined};
}

static mcsa_interval absolute(mcsa_interval a)
{
    return (mcsa_interval){fmax(0, fmax(a.low, -a.high)), fmax(-a.low, a.high), a.nonzero,
                           a.undefined};
}

static mcsa_interval with_zero_left_out(mcsa_interval y, bool left_out)
{
    y.nonzero |= left_out;
    return y;
}

/* These two take back what rounding has added to the range of a function. */
static mcsa_interval positive(mcsa_interval y)
{
    return (mcsa_interval){fmax(y.low, 0), y.high, .nonzero = true};
}

static mcsa_interval within_one(mcsa_interval y)
{
    return mcsa_between(fmax(y.low, -1), fmin(y.high, 1));
}

static mcsa_interval sum(mcsa_interval a, mcsa_interval b)
{
    bool same_side = (a.low >= 0 && b.low >= 0) || (a.high <= 0 && b.high <= 0);
    mcsa_interval y = mcsa_between(at_corner(OP_ADD, 0, a.low, b.low).low,
                                   at_corner(OP_ADD, 0, a.high, b.high).high);
    return with_zero_left_out(y, same_side && (a.nonzero || b.nonzero));
}

static mcsa_interval quotient(mcsa_interval a, mcsa_interval b)
{
    if (!b.nonzero)
        return ANYTHING;
    if (b.low < 0 && b.high > 0)
        return (mcsa_interval){-INFINITY, INFINITY, .nonzero = a.nonzero};
    if (b.low < 0)
        return negated(quotient(a, negated(b)));
    b.low = fabs(b.low);
    return with_zero_left_out(by_corners(OP_DIVIDE, 0, a, b), a.nonzero);
}

mcsa_interval mcsa_interval_power(mcsa_interval a, int n)
{
    if (n == 1)
        return a;
    mcsa_interval y = mcsa_between(1, 1);
    if (n < 0)
        y = quotient(y, mcsa_interval_power(a, -n));
    else if (n != 0)
        y = by_corners(OP_POWER, 0, n % 2 ? a : absolute(a), mcsa_between(n, n));
    y.undefined |= a.undefined;
    return with_zero_left_out(y, a.nonzero);
}

static mcsa_interval power(mcsa_interval a, mcsa_interval b)
{
    if (b.low == b.high && b.low == trunc(b.low) && fabs(b.low) <= INT16_MAX)
        return mcsa_interval_power(a, (int)b.low);
    if (a.low < 0 || !(a.nonzero || b.low > 0))
        return ANYTHING;
    a.low = fabs(a.low);
    return with_zero_left_out(by_corners(OP_POWER, 0, a, b), a.nonzero);
}

static mcsa_interval truth(bool surely, bool surely_not)
{
    return mcsa_between(surely, !surely_not);
}

static mcsa_interval comparison(formula_op op, mcsa_interval a, mcsa_interval b)
{
    mcsa_interval gap = sum(b, negated(a));
    if (op == OP_EQUAL)
        return truth(gap.low == 0 && gap.high == 0, gap.nonzero);
    return truth(mcsa_is_above_zero(gap, op == OP_LESS),
                 mcsa_is_above_zero(negated(gap), op != OP_LESS));
}

static mcsa_interval slope_of_wave(mcsa_function f, double x)
{
    mcsa_interval slope = at_corner(OP_FUNCTION, f == MCSA_SIN ? MCSA_COS : MCSA_SIN, x, x);
    return f == MCSA_SIN ? slope : negated(slope);
}

/* In less than half a period, the slope of a sine or a cosine changes sign at most once. */
static mcsa_interval wave(mcsa_function f, mcsa_interval a)
{
    if (!(a.high - a.low <= 3))
        return mcsa_between(-1, 1);
    mcsa_interval y = by_corners(OP_FUNCTION, f, a, NO_OPERAND);
    mcsa_interval first = slope_of_wave(f, a.low), last = slope_of_wave(f, a.high);
    if (first.high > 0 && last.low < 0)
        y.high = 1;
    if (first.low < 0 && last.high > 0)
        y.low = -1;
    return within_one(y);
}

static mcsa_interval function(mcsa_function f, mcsa_interval a)
{
    if (f == MCSA_SIN || f == MCSA_COS)
        return wave(f, a);
    bool logarithm = f == MCSA_LOG || f == MCSA_LOG2 || f == MCSA_LOG10;
    if ((logarithm && !mcsa_is_above_zero(a, true)) || (f == MCSA_LOG1P && a.low <= -1) ||
        (f == MCSA_TAN && !wave(MCSA_COS, a).nonzero))
        return ANYTHING;
    mcsa_interval y = by_corners(OP_FUNCTION, f, f == MCSA_COSH ? absolute(a) : a, NO_OPERAND);
    if (f == MCSA_EXP || f == MCSA_ERFC)
        return positive(y);
    if (f == MCSA_TANH)
        y = within_one(y);
    bool keeps_sign = f != MCSA_TAN && mcsa_apply(f, 0) == 0;
    return with_zero_left_out(y, keeps_sign && a.nonzero);
}

static mcsa_interval operate(formula_op op, uint32_t which, mcsa_interval a, mcsa_interval b)
{
    switch (op) {
    case OP_ADD:
        return sum(a, b);
    case OP_MULTIPLY:
        return with_zero_left_out(by_corners(op, which, a, b), a.nonzero && b.nonzero);
    case OP_DIVIDE:
        return quotient(a, b);
    case OP_POWER:
        return power(a, b);
    case OP_MIN:
        return negated(operate(OP_MAX, which, negated(a), negated(b)));
    case OP_MAX:
        return with_zero_left_out(mcsa_between(fmax(a.low, b.low), fmax(a.high, b.high)),
                                  (a.nonzero && b.nonzero) || mcsa_is_above_zero(a, true) ||
                                      mcsa_is_above_zero(b, true));
    case OP_LESS:
    case OP_AT_MOST:
    case OP_EQUAL:
        return comparison(op, a, b);
    case OP_GAMMA:
        return (mcsa_interval){-INFINITY, INFINITY, .undefined = !mcsa_is_above_zero(a, true)};
    case OP_TABLE:
    case OP_CALL:
        return ANYTHING;
    case OP_ABS:
        return absolute(a);
    case OP_SQRT:
        return with_zero_left_out(by_corners(op, which, a, b), a.nonzero);
    case OP_SIGMOID:
    case OP_SOFTPLUS:
        return positive(by_corners(op, which, a, b));
    case OP_FUNCTION:
        return function((mcsa_function)which, a);
    default:
        return by_corners(op, which, a, b);
    }
}

mcsa_interval mcsa_interval_operate(formula_op op, uint32_t which, mcsa_interval a, mcsa_interval b)
{
    mcsa_interval zero = mcsa_between(0, 0), y;
    if (op == OP_WHEN || op == OP_UNLESS) {
        bool is_zero = a.low == 0 && a.high == 0;
        y = mcsa_hull(b, zero);
        if (is_zero || a.nonzero)
            y = is_zero == (op == OP_UNLESS) ? b : zero;
    } else {
        y = operate(op, which, a, op < OP_ABS ? b : NO_OPERAND);
        y.undefined |= op < OP_ABS && b.undefined;
    }
    y.undefined |= a.undefined;
    return y;
}

static mcsa_interval of_literal(double literal)
{
    MCSA_REAL(value);
    mcsa_real_set_literal(&value, literal, MCSA_PRECISION);
    return mcsa_real_interval(&value);
}

mcsa_interval mcsa_node_interval(const formula_graph *graph, node_id id,
                                 const mcsa_interval *earlier)
{
    formula_node node = graph->nodes[id], a = graph->nodes[node.a], b = graph->nodes[node.b];
    if (node.op == OP_CONSTANT)
        return graph->exact || !isfinite(node.value) ? of_literal(node.value)
                                                     : mcsa_between(node.value, node.value);
    if (node.op == OP_MULTIPLY && node.a == node.b)
        return mcsa_interval_power(earlier[node.a], 2);
    mcsa_interval y = mcsa_interval_operate(node.op, node.which, earlier[node.a], earlier[node.b]);
    /* Just one side of a choice is taken. */
    if (node.op == OP_ADD && a.op == OP_WHEN && b.op == OP_UNLESS && a.a == b.a &&
        !earlier[a.a].nonzero && earlier[a.a].low < earlier[a.a].high) {
        y = mcsa_hull(earlier[a.b], earlier[b.b]);
        y.undefined |= earlier[a.a].undefined;
    }
    return y;
}

mcsa_interval mcsa_widened(mcsa_interval x, double radius)
{
    return radius > 0 ? mcsa_interval_operate(OP_ADD, 0, x, mcsa_between(-radius, radius)) : x;
}
