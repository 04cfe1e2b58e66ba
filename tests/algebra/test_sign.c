/* Inequalities throughout a box, and signs throughout a cell of a parameter's values. */
#include "tests/algebra/examples.h"

static int sign_of(const mcsa_real *x)
{
    MCSA_REAL(zero);
    return mcsa_real_is_finite(x) ? mcsa_real_compare(x, &zero, MCSA_PRECISION) : MCSA_SIGN_UNKNOWN;
}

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

/* For every k, with x in the range and y in [0, 1]. */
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
                    {"(x != 0) - 0.5", -1, 1, NOT_SO}};

static void is_decided(void *context)
{
    example *e = context;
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

static const struct {
    const char *text;
    int sign;
} CONSTANTS[] = {{"sqrt(2)*sqrt(2) - 2", 0},
                 {"log(6) - log(2) - log(3)", 0},
                 {"log(8)/3 - log(4)/2", 0},
                 {"pi - 355/113", -1},
                 {"exp(1e-60) - 1", 1},
                 {"sin(1e-40) - 1e-40", -1},
                 {"sin(2) - 2*sin(1)*cos(1)", MCSA_SIGN_UNKNOWN},
                 {"k", MCSA_SIGN_UNKNOWN}};

static void has_its_sign(void *context)
{
    example *e = context;
    if (mcsa_sign_if_known(expression(e, CONSTANTS[e->number].text)) != CONSTANTS[e->number].sign)
        fail_msg("%s has another sign", CONSTANTS[e->number].text);
    e->checked++;
}

TEST(a_constant_has_its_sign_however_small_it_is)
{
    assert_each(has_its_sign, CONSTANTS);
}

typedef struct {
    example inner;
    formula f;
    int sign;
} question;

static void ask_for_sign(void *context)
{
    question *q = context;
    make_names(&q->inner);
    mcsa_algebra *algebra = q->inner.algebra;
    mcsa_interval range = mcsa_hull(mcsa_real_interval(algebra->cell.low->value),
                                    mcsa_real_interval(algebra->cell.high->value));
    if (algebra->cell.low->value != algebra->cell.high->value) /* its ends are left out */
        range.nonzero = range.low >= 0 || range.high <= 0;
    algebra->atoms[mcsa_atom_number(q->inner.names[C])].range = range;
    q->sign = mcsa_sign(expression_of(&q->inner, q->f));
}

/* Cuts the cell wherever that is asked for, checks each part, and gives the number of cuts. */
static size_t cuts_between(example *e, formula f, mcsa_cut low, mcsa_cut high)
{
    question q = {*e, f, 0};
    mcsa_algebra *algebra = q.inner.algebra = mcsa_algebra_open(e->arena, NAMES, 1e6);
    algebra->cell = (mcsa_cell){{low}, {high}};
    algebra->cut_arena = e->arena;
    if (!mcsa_attempt(algebra, ask_for_sign, &q)) {
        mcsa_cut cut = algebra->cut;
        if (!cut.value)
            fail_msg("%s: %s", f.text, algebra->reason);
        assert_int_equal(mcsa_real_compare(low.value, cut.value, MCSA_PRECISION), -1);
        assert_int_equal(mcsa_real_compare(cut.value, high.value, MCSA_PRECISION), -1);
        return 1 + cuts_between(e, f, low, cut) + cuts_between(e, f, cut, cut) +
               cuts_between(e, f, cut, high);
    }
    static const double shares[] = {1e-9, 0.2, 0.45, 0.7, 1 - 1e-9};
    double from = mcsa_real_midpoint(low.value), to = mcsa_real_midpoint(high.value);
    for (size_t i = 0; i < MCSA_COUNT(shares); i++) {
        mcsa_real *point = exactly(e, NAMES, (double[NAMES]){[C] = from + shares[i] * (to - from)});
        if (low.value == high.value)
            mcsa_real_set(&point[C], low.value);
        int sign = sign_of(value_of(e, f, point, MCSA_PRECISION));
        if (q.sign != (sign == MCSA_SIGN_UNKNOWN ? 0 : sign))
            fail_msg("%s has not the sign %d from %g to %g", f.text, q.sign, from, to);
    }
    return 0;
}

static void is_cut_at_its_roots(void *context)
{
    /* No two have a root in common. The roots that are counted are those in (-2, 3). */
    static const struct {
        const char *text;
        size_t roots;
    } factors[] = {{"2*c - 1", 1}, {"c", 1},       {"3 - c", 0},        {"c + 2", 0},
                   {"c^2 - 2", 2}, {"5 - c^2", 1}, {"c^2 - c + 1", 0},  {"c^3 - 3*c + 1", 3},
                   {"c^2 - 1", 2}, {"c - 7", 0},   {"exp(c) - c/2", 0}, {"sin(c) - 2", 0}};
    example *e = context;
    const char *text = whole_between(e, 0, 1) ? "-3" : "1/(c^2 + 4)";
    size_t roots = 0;
    for (size_t i = 0; i < MCSA_COUNT(factors); i++)
        if (whole_between(e, 0, 4) == 0) {
            text =
                mcsa_format(e->arena, "%s*(%s)^%d", text, factors[i].text, whole_between(e, 1, 2));
            roots += factors[i].roots;
        }
    mcsa_real *ends = exactly(e, 2, (double[]){-2, 3});
    assert_int_equal(cuts_between(e, parsed(e, text), (mcsa_cut){.value = &ends[0]},
                                  (mcsa_cut){.value = &ends[1]}),
                     roots);
    e->checked++;
}

TEST(a_range_is_cut_at_each_root_and_has_one_sign_between)
{
    assert_often(is_cut_at_its_roots, 40, 40);
}

int main(void)
{
    const struct CMUnitTest tests[] = {UNIT(no_false_inequality_is_proved_and_many_sharp_ones_are),
                                       UNIT(these_inequalities_are_decided),
                                       UNIT(a_constant_has_its_sign_however_small_it_is),
                                       UNIT(a_range_is_cut_at_each_root_and_has_one_sign_between)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
