/* Inequalities and bounds throughout a box. */
#include "tests/algebra/examples.h"

/* The nearest falsehoods: the least value that was sampled is taken away, so that "> 0" is false.
 * Then a little more is, so that ">= 0" is false too. */
static void proves_nothing_false(void *context)
{
    static const char *const forms[] = {"#+#",       "#-#",         "#*#",      "#^2",
                                        "#/(k + 1)", "#/(1 + #^2)", "abs#",     "#>#",
                                        "#>=#",      "max(#, #)",   "min(#, #)"};
    static const char *const leaves[] = {"x", "x", "y", "k", "1/k", "1 - x", "k - 3", "2", "-0.5"};
    example *e = context;
    grammar g = e->number % 3 ? GRAMMAR(forms, leaves) : whole_language();
    formula f = parsed(e, generated(e, g, 2));
    mcsa_expr x = expression_of(e, f), least = NULL;
    mcsa_box box = any_box(e);
    for (int i = 0; i < 24; i++) {
        const mcsa_real *value = value_of(e, f, any_point_in(e, box), MCSA_PRECISION);
        if (!is_sharp(value))
            continue;
        mcsa_interval close = mcsa_real_interval(value);
        mcsa_expr above = mcsa_rational(
            e->algebra, (value->is_rational ? value : exactly(e, 1, &close.high))->fraction);
        least = !least || mcsa_compare(above, least) < 0 ? above : least;
    }
    if (!least)
        return;
    x = mcsa_minus(x, least);
    if (mcsa_is_positive(x, box, true) ||
        mcsa_is_positive(mcsa_minus(x, mcsa_ratio(e->algebra, 1, 1 << 30)), box, false))
        fail_msg("%s was proved to stay above its value %s", f.text, mcsa_text_of(least));
    e->checked += mcsa_is_positive(x, box, false);
}

TEST(no_false_inequality_is_proved_and_many_sharp_ones_are)
{
    assert_often(proves_nothing_false, 400, 100);
}

typedef enum { NOT_SO, AT_LEAST_ZERO, ABOVE_ZERO } truth;

/* For every k, with x in the range, y in [0, 1] and c in (1, 2). */
static const struct {
    const char *text;
    double low, high;
    truth is;
} INEQUALITIES[] = {{"x*(1 + x)", 0, 0.5, AT_LEAST_ZERO},
                    {"x + (y - x)/(k + 1)", 0, 1, AT_LEAST_ZERO},
                    {"1 - x - (y - x)/(k + 1)", 0, 1, AT_LEAST_ZERO},
                    {"x*y - x - y + 1", 0, 1, AT_LEAST_ZERO},
                    {"x*k - x + y", 0, INFINITY, AT_LEAST_ZERO},
                    {"x - x*k + 1", -INFINITY, 0, ABOVE_ZERO},
                    {"k^2 - 2*k + 1", 0, 0, AT_LEAST_ZERO},
                    {"(k - 2)*(k - 3)", 0, 0, AT_LEAST_ZERO},
                    {"k^2 - 7*k + 12.1", 0, 0, ABOVE_ZERO},
                    {"k^2 - 200*k + 9999", 0, 0, NOT_SO},
                    {"1/k - 1/(k + 1)", 0, 0, ABOVE_ZERO},
                    {"1 - k/1e20", 0, 0, NOT_SO},
                    {"x^2 - x + 0.3", -INFINITY, INFINITY, ABOVE_ZERO},
                    {"x^2 - x + 0.2499", -INFINITY, INFINITY, NOT_SO},
                    {"1 + cos(x)/2", -INFINITY, INFINITY, ABOVE_ZERO},
                    {"x*tanh(x)", -INFINITY, INFINITY, AT_LEAST_ZERO},
                    {"abs(x) - x", -INFINITY, INFINITY, AT_LEAST_ZERO},
                    {"max(x, 1) - x/2", -INFINITY, INFINITY, ABOVE_ZERO},
                    {"exp(x) - x", -3, 3, ABOVE_ZERO},
                    {"sqrt(x)", -1, 1, NOT_SO},
                    {"1/x^2", -1, 1, NOT_SO},
                    {"(x != 0) - 0.5", -1, 1, NOT_SO},
                    {"(x - 1)*(k - 1) + y*x - y", 1, 1, AT_LEAST_ZERO},
                    {"x*k - x", -INFINITY, INFINITY, NOT_SO},
                    {"x*k - x - y + 2", 0, INFINITY, ABOVE_ZERO},
                    {"(k - 1)^3", 0, 0, AT_LEAST_ZERO},
                    {"(k - 1)^3 + 0.5", 0, 0, ABOVE_ZERO},
                    {"(k - 1)^2/(1.5 - k)", 0, 0, NOT_SO},
                    {"(k - 1)^2/(k - 1.5)", 0, 0, AT_LEAST_ZERO},
                    {"k^2*sin(k)", 0, 0, NOT_SO},
                    {"k^2*x^3", -1, 1, NOT_SO},
                    {"x^2 - x^3", -INFINITY, -0.5, ABOVE_ZERO},
                    {"x^2 + 3*x + 2.3", -INFINITY, 0, ABOVE_ZERO},
                    {"x^2 - 3*x + 2.3", 0, INFINITY, ABOVE_ZERO},
                    {"x*tanh(x) + (x == 0)", -0.3, 0.5, ABOVE_ZERO},
                    {"x*y - x - y + 1 + 1e-9", 0, 1, ABOVE_ZERO},
                    {"if(x < 0, (1 + x)*(k - 0.5) - x, (k - 5)^2)", -1, 1, AT_LEAST_ZERO},
                    {"x^2/(y^2 - y + 0.26)", 1, 1, ABOVE_ZERO},
                    {"(c - 1)^2", 0, 0, ABOVE_ZERO},
                    {"-(c - 1)^2", 0, 0, NOT_SO},
                    {"log(6) - log(2) - log(3)", 0, 0, AT_LEAST_ZERO},
                    {"(log(6) - log(2) - log(3))*k^2", 0, 0, AT_LEAST_ZERO},
                    {"(c - 1)^2*(k - 1)^2", 0, 0, AT_LEAST_ZERO},
                    {"(c - 1)^2*k^2*sqrt(2)", 0, 0, ABOVE_ZERO},
                    {"(c - 1)^2*k^2/(k - 1)", 0, 0, NOT_SO},
                    {"(c - 1)^2*(k - 3)*(k - 5)", 0, 0, NOT_SO},
                    {"(c - 1)^2*k^2*sin(k)", 0, 0, NOT_SO}};

static void is_decided(void *context)
{
    example *e = context;
    hold_parameter(e, 1, 2);
    const char *text = INEQUALITIES[e->number].text;
    mcsa_expr x = expression(e, text);
    mcsa_box box = mcsa_box_with(MCSA_EVERYWHERE, e->names[Y], mcsa_between(0, 1));
    box = mcsa_box_with(box, e->names[X],
                        mcsa_between(INEQUALITIES[e->number].low, INEQUALITIES[e->number].high));
    truth is = INEQUALITIES[e->number].is;
    if (mcsa_is_positive(x, box, false) != (is >= AT_LEAST_ZERO) ||
        mcsa_is_positive(x, box, true) != (is == ABOVE_ZERO))
        fail_msg("%s is misjudged", text);
    e->checked++;
}

TEST(these_inequalities_are_decided)
{
    assert_each(is_decided, INEQUALITIES);
}

static void leave_out_zero(void *context)
{
    example *e = context;
    mcsa_box box = mcsa_box_with(MCSA_EVERYWHERE, e->names[Y], mcsa_between(0, 1));
    box = mcsa_box_with(box, e->names[X], (mcsa_interval){-1, 1, .nonzero = true});
    assert_true(mcsa_is_positive(expression(e, "x*tanh(x)"), box, true));
    assert_true(mcsa_is_positive(expression(e, "x*y*tanh(x) + x*atan(x)"), box, true));
    box = mcsa_box_with(box, e->names[X], (mcsa_interval){0, 1, .nonzero = true});
    assert_true(mcsa_is_positive(expression(e, "x/(y^2 - y + 1)"), box, true));
}

TEST(a_range_may_leave_out_zero)
{
    assert_once(leave_out_zero);
}

/* Doubles are 2 apart here, and 2^53 + 2 + 1 is rounded up to 2^53 + 4. */
static void look_between_doubles(void *context)
{
    example *e = context;
    mcsa_box box = mcsa_box_with(MCSA_EVERYWHERE, e->names[K], mcsa_between(0x1p53, 0x1p53 + 4));
    assert_false(mcsa_is_positive(expression(e, "abs(k - 2^53 - 3)"), box, true));
}

TEST(no_whole_number_is_skipped)
{
    assert_once(look_between_doubles);
}

/* Over the whole of [0, 1], intervals put x^2 - x + 1 in [0, 2], and over each half in a range that
 * has one sign. */
static void bound_away_from_zero(void *context)
{
    example *e = context;
    mcsa_box box = mcsa_box_with(MCSA_EVERYWHERE, e->names[X], mcsa_between(0, 1));
    mcsa_expr x = expression(e, "x^2 - x + 1");
    mcsa_interval above = mcsa_bounds(x, e->names[X], box);
    mcsa_interval below = mcsa_bounds(mcsa_negated(x), e->names[X], box);
    assert_true(above.low == 0.25 && above.high == 1.5);
    assert_true(below.low == -1.5 && below.high == -0.25);
}

TEST(bounds_are_refined_until_they_have_a_sign)
{
    assert_once(bound_away_from_zero);
}

typedef enum { PROVE, PROVE_AT_ONE, BY_INTERVALS, BOUND } search;

/* The price shows where a box is cut, in what order, and how many pieces are allowed. Here c is in
 * (1, 2), y is in [0, 2] or is 1, and z is at least 0. */
static const struct {
    search search;
    const char *text;
    double work;
} PRICES[] = {{PROVE, "(3*x - 1)^2", 91020.5},
              {PROVE, "x^2 - 10*x + 25.3", 27339.5},
              {PROVE, "x^2 + 10*x + 25.3", 27339.5},
              {PROVE, "(y - 1)^2 + 0.1", 7368.1},
              {PROVE, "c*x^2 - x + 0.3", 6093.9},
              {PROVE, "-x^2", 314},
              {PROVE, "k^2 - k*x + x^2", 95716.3},
              {PROVE, "(y + 1)*(k^2 - k*x + x^2)", 96005.5},
              {PROVE, "z*(k^2 - k*x + x^2) + 1", 95548.4},
              {PROVE_AT_ONE, "y*(k^2 - k*x + x^2)", 96008},
              {BY_INTERVALS, "(c - 1.5)^2 + 1e-4", 20895.3},
              {BOUND, "x^2 - x + 0.3", 10493.8}};

static void has_its_price(void *context)
{
    example *e = context;
    search kind = PRICES[e->number].search;
    hold_parameter(e, 1, 2);
    mcsa_expr x = expression(e, PRICES[e->number].text);
    mcsa_box box = mcsa_box_with(MCSA_EVERYWHERE, e->names[Z], mcsa_between(0, INFINITY));
    box = mcsa_box_with(box, e->names[Y],
                        kind == PROVE_AT_ONE ? mcsa_between(1, 1) : mcsa_between(0, 2));
    double before = e->algebra->work_left;
    if (kind == BOUND)
        mcsa_bounds(x, e->names[X], box);
    else if (kind == BY_INTERVALS)
        mcsa_is_positive_by_intervals(x);
    else
        mcsa_is_positive(x, box, true);
    expect_work(e, before, PRICES[e->number].work);
}

TEST(each_search_has_a_fixed_price)
{
    assert_each(has_its_price, PRICES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {UNIT(no_false_inequality_is_proved_and_many_sharp_ones_are),
                                       UNIT(these_inequalities_are_decided),
                                       UNIT(a_range_may_leave_out_zero),
                                       UNIT(no_whole_number_is_skipped),
                                       UNIT(bounds_are_refined_until_they_have_a_sign),
                                       UNIT(each_search_has_a_fixed_price)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
