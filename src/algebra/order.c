#include "algebra/series.h"

static mcsa_order order_with(mcsa_algebra *algebra, size_t count, const mcsa_scale *scales)
{
    struct mcsa_growth_order *order = MCSA_TAKE(algebra, struct mcsa_growth_order, 1);
    *order = (struct mcsa_growth_order){algebra, count, scales};
    return order;
}

mcsa_order mcsa_order_one(mcsa_algebra *algebra)
{
    return order_with(algebra, 0, MCSA_TAKE(algebra, mcsa_scale, 0));
}

/* The scale has all its powers 0. */
static mcsa_scale *scale_with(mcsa_expr coefficient)
{
    mcsa_scale *scale = MCSA_TAKE(coefficient->algebra, mcsa_scale, 1);
    scale->coefficient = coefficient;
    for (size_t level = 0; level < MCSA_LEVELS; level++)
        scale->powers[level] = coefficient->algebra->zero;
    return scale;
}

mcsa_order mcsa_order_power(size_t level, mcsa_expr exponent)
{
    mcsa_algebra *algebra = exponent->algebra;
    if (mcsa_is_zero(exponent))
        return mcsa_order_one(algebra);
    MCSA_REQUIRE(algebra, level + 1 < MCSA_LEVELS, "it has too many logarithms of logarithms");
    mcsa_scale *scale = scale_with(exponent);
    scale->powers[level + 1] = algebra->one;
    return order_with(algebra, 1, scale);
}

/* No scale is slower than the one with no powers, which is taken to grow. */
mcsa_order mcsa_order_vanishing(mcsa_algebra *algebra)
{
    return order_with(algebra, 1, scale_with(mcsa_integer(algebra, -1)));
}

/* Where exp(c s) is a power of k, log k, ..., this is its level; and otherwise MCSA_LEVELS. */
static size_t level_of(const mcsa_scale *scale)
{
    size_t found = MCSA_LEVELS, nonzero = 0;
    for (size_t level = 0; level < MCSA_LEVELS; level++) {
        nonzero += !mcsa_is_zero(scale->powers[level]);
        if (level > 0 && mcsa_same(scale->powers[level], scale->coefficient->algebra->one))
            found = level - 1;
    }
    return nonzero == 1 ? found : MCSA_LEVELS;
}

mcsa_order mcsa_order_exponential(mcsa_expr c, mcsa_order x)
{
    mcsa_scale *scale = scale_with(c);
    for (size_t i = 0; i < x->count; i++) {
        size_t level = level_of(&x->scales[i]);
        MCSA_REQUIRE(c->algebra, level < MCSA_LEVELS, "it has an exponential of an exponential");
        scale->powers[level] = x->scales[i].coefficient;
    }
    return order_with(c->algebra, 1, scale);
}

mcsa_order mcsa_scale_order(mcsa_scale scale)
{
    mcsa_order order = mcsa_order_power(0, scale.powers[0]);
    for (size_t level = 1; level < MCSA_LEVELS; level++)
        if (!mcsa_is_zero(scale.powers[level]))
            order = mcsa_order_times(order, mcsa_order_power(level, scale.powers[level]));
    return order;
}

/* Which of two lists of scales has the faster one next: 1 for the first, -1 or 0. */
static int faster_next(mcsa_order a, size_t i, mcsa_order b, size_t j)
{
    if (i == a->count || j == b->count)
        return i == a->count ? -1 : 1;
    int order = 0;
    for (size_t level = 0; level < MCSA_LEVELS && order == 0; level++)
        order = mcsa_compare(a->scales[i].powers[level], b->scales[j].powers[level]);
    return order;
}

mcsa_order mcsa_order_times(mcsa_order a, mcsa_order b)
{
    if (!a || !b)
        return NULL;
    if (a->count == 0 || b->count == 0)
        return a->count ? a : b;
    mcsa_scale *scales = MCSA_TAKE(a->algebra, mcsa_scale, a->count + b->count);
    size_t count = 0;
    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        int faster = faster_next(a, i, b, j);
        scales[count] = faster >= 0 ? a->scales[i++] : b->scales[j++];
        if (faster == 0)
            scales[count].coefficient =
                mcsa_plus(scales[count].coefficient, b->scales[j++].coefficient);
        count += !mcsa_is_zero(scales[count].coefficient);
    }
    return order_with(a->algebra, count, scales);
}

mcsa_order mcsa_order_raised(mcsa_order a, mcsa_expr exponent)
{
    if (!a)
        return NULL;
    mcsa_scale *scales = MCSA_TAKE(a->algebra, mcsa_scale, a->count);
    for (size_t i = 0; i < a->count; i++) {
        scales[i] = a->scales[i];
        scales[i].coefficient = mcsa_times(exponent, scales[i].coefficient);
    }
    return order_with(a->algebra, mcsa_is_zero(exponent) ? 0 : a->count, scales);
}

mcsa_order mcsa_order_over(mcsa_order a, mcsa_order b)
{
    return mcsa_order_times(a, mcsa_order_raised(b, mcsa_integer(b->algebra, -1)));
}

int mcsa_order_compare(mcsa_order a, mcsa_order b)
{
    if (!a || !b)
        return (a != NULL) - (b != NULL);
    mcsa_expr zero = a->algebra->zero;
    int order = 0;
    for (size_t i = 0, j = 0; order == 0 && (i < a->count || j < b->count);) {
        int faster = faster_next(a, i, b, j);
        mcsa_expr left = faster >= 0 ? a->scales[i++].coefficient : zero;
        order = mcsa_compare(left, faster <= 0 ? b->scales[j++].coefficient : zero);
    }
    return order;
}

mcsa_order mcsa_larger_order(mcsa_order a, mcsa_order b)
{
    return mcsa_order_compare(a, b) >= 0 ? a : b;
}

int mcsa_order_trend(mcsa_order a)
{
    return a ? mcsa_order_compare(a, mcsa_order_one(a->algebra)) : -1;
}

/* The sum of 1 / (k log k log log k ...) diverges, and that of any smaller order converges, but for
 * the few that differ from it only at the last level. */
bool mcsa_is_summable(mcsa_order a)
{
    if (!a)
        return true;
    mcsa_algebra *algebra = a->algebra;
    for (size_t level = 0; level + 1 < MCSA_LEVELS; level++)
        a = mcsa_order_times(a, mcsa_order_power(level, algebra->one));
    if (mcsa_order_trend(a) >= 0)
        return false;
    MCSA_REQUIRE(algebra,
                 mcsa_order_compare(
                     a, mcsa_order_power(MCSA_LEVELS - 2, mcsa_ratio(algebra, -1, 1000))) <= 0,
                 "a sum is too near the boundary of convergence");
    return true;
}

mcsa_expr mcsa_order_exponent(mcsa_order a)
{
    mcsa_order k = mcsa_order_power(0, a->algebra->one);
    for (size_t i = 0; i < a->count; i++) {
        int faster = faster_next(a, i, k, 0);
        if (faster <= 0)
            return faster == 0 ? a->scales[i].coefficient : a->algebra->zero;
        if (mcsa_sign(a->scales[i].coefficient) != 0)
            return NULL;
    }
    return a->algebra->zero;
}

static const char *factor_text(mcsa_scale scale, bool inverted)
{
    static const char *const names[] = {"k", "log(k)", "log(log(k))", "log(log(log(k)))"};
    mcsa_expr c = inverted ? mcsa_negated(scale.coefficient) : scale.coefficient;
    mcsa_algebra *algebra = c->algebra;
    size_t level = level_of(&scale);
    if (level < MCSA_LEVELS)
        return mcsa_same(c, algebra->one)
                   ? names[level]
                   : mcsa_format(algebra->arena, "%s^%s", names[level], mcsa_operand_text(c));
    mcsa_order inner = mcsa_scale_order(scale);
    if (inner->count == 0)
        return "o(1)";
    if (inner->count == 1 && mcsa_same(scale.powers[0], algebra->one))
        return mcsa_format(algebra->arena, "%s^k",
                           mcsa_operand_text(mcsa_function_of(MCSA_EXP, c)));
    return mcsa_format(algebra->arena, "exp(%s)", mcsa_order_text(c, inner));
}

/* Whole negative powers go below the line. */
const char *mcsa_order_text(mcsa_expr c, mcsa_order a)
{
    mcsa_arena *arena = c->algebra->arena;
    const char *above = "", *below = "", *number = mcsa_text_of(c);
    /* A reader takes C to be positive, so one that is negative is written as -C. */
    if (c->depends == ON_BOUNDS && c->above->count == 1) {
        mcsa_interval range = mcsa_enclose(c, MCSA_EVERYWHERE);
        if (*number == '-' ? range.low >= 0 : range.high <= 0)
            number = mcsa_text_of(mcsa_negated(c));
    }
    for (const mcsa_scale *scale = a->scales; scale < a->scales + a->count; scale++)
        if (level_of(scale) < MCSA_LEVELS && mcsa_is_integer(scale->coefficient) &&
            mcsa_sign(scale->coefficient) == -1)
            below = mcsa_format(arena, "%s/%s", below, factor_text(*scale, true));
        else
            above = mcsa_format(arena, "%s*%s", above, factor_text(*scale, false));
    if (*above && (!strcmp(number, "1") || !strcmp(number, "-1")))
        return mcsa_format(arena, "%s%s%s", *number == '-' ? "-" : "", above + 1, below);
    bool compound = a->count > 0 && strpbrk(number, " /");
    return mcsa_format(arena, compound ? "(%s)%s%s" : "%s%s%s", number, above, below);
}

const char *mcsa_bound_text(mcsa_order a)
{
    mcsa_algebra *algebra = a->algebra;
    bool vanishing =
        a->count > 0 && faster_next(a, a->count - 1, mcsa_order_vanishing(algebra), 0) == 0;
    mcsa_order rest = order_with(algebra, a->count - vanishing, a->scales);
    return mcsa_format(algebra->arena, "%c(%s)", vanishing ? 'o' : 'O',
                       mcsa_order_text(algebra->one, rest));
}
