/* Signs of constants, throughout a cell of a parameter's values. */
#include "tests/algebra/examples.h"

static int sign_of(const mcsa_real *x)
{
    MCSA_REAL(zero);
    return mcsa_real_is_finite(x) ? mcsa_real_compare(x, &zero, MCSA_PRECISION) : MCSA_SIGN_UNKNOWN;
}

/* Here c is between 1 and 2. */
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
                 {"k", MCSA_SIGN_UNKNOWN},
                 {"sqrt((c - 1)^2)", 1},
                 {"-((c - 1)^2)^0.3", -1},
                 {"64*log(2) - log(2^64)", 0},
                 {"65*log(2) - log(2^65)", MCSA_SIGN_UNKNOWN},
                 {"log(2^65) - 65*log(2)", MCSA_SIGN_UNKNOWN},
                 {"log(c^2 + 1) - log(2) - log(c)", 1},
                 {"log(c + 1)^2 - log(2)", MCSA_SIGN_UNKNOWN},
                 {"log(c + 1)*log(c + 2) - log(3)", MCSA_SIGN_UNKNOWN},
                 {"(c - 1)*(sin(c) - 0.9)*(exp(c) - 2)", MCSA_SIGN_UNKNOWN},
                 {"(sin(c) - 0.9)*(log(6) - log(2) - log(3))", 0},
                 {"(sin(c) - 0.9)/(c - 3)", MCSA_SIGN_UNKNOWN},
                 {"-x/(x*(sin(c) - 0.9))", MCSA_SIGN_UNKNOWN},
                 {"x/(x*(log(6) - log(2) - log(3)))", MCSA_SIGN_UNKNOWN}};

static void has_its_sign(void *context)
{
    example *e = context;
    hold_parameter(e, 1, 2);
    if (mcsa_sign_if_known(expression(e, CONSTANTS[e->number].text)) != CONSTANTS[e->number].sign)
        fail_msg("%s has another sign", CONSTANTS[e->number].text);
    e->checked++;
}

static void is_only_known_not_to_be_zero(void *context)
{
    example *e = context;
    mcsa_expr x = mcsa_enclosed(e->algebra, NULL, (mcsa_interval){-1, 1, .nonzero = true});
    assert_int_equal(mcsa_sign_if_known(x), MCSA_SIGN_UNKNOWN);
}

TEST(a_constant_has_its_sign_however_small_it_is)
{
    assert_once(is_only_known_not_to_be_zero);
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

/* The cell starts at the square root of 2. A root that is as near as this could be on either side.
 */
static void meet_a_near_threshold(void *context)
{
    example *e = context;
    mcsa_algebra *algebra = e->algebra;
    hold_parameter(e, 1, 2);
    fmpz_poly_struct polynomial = {(fmpz[]){-2, 0, 1}, 3, 3};
    mcsa_cut *low = algebra->cell.low;
    mcsa_real_set(low->value, mcsa_value(expression(e, "sqrt(2)")));
    low->polynomial = &polynomial;
    assert_string_equal(refusal_of(e, "c^2 > 2"), "");
    assert_string_equal(refusal_of(e, "c^2 > 2 + 1e-200"), "two thresholds cannot be told apart");
    low->polynomial = NULL;
    assert_string_equal(refusal_of(e, "c^2 > 2"), "two thresholds cannot be told apart");
}

TEST(a_root_is_at_a_cut_only_if_they_share_a_polynomial)
{
    assert_once(meet_a_near_threshold);
}

static void ask_about_a_second_parameter(void *context)
{
    example *e = context;
    mcsa_algebra *algebra = e->algebra;
    hold_parameter(e, 1, 2);
    algebra->cell.low[1] = algebra->cell.low[0];
    algebra->cell.high[1] = algebra->cell.high[0];
    mcsa_expr second = mcsa_name(algebra, OP_PARAMETER, 1, "d", mcsa_between(1, 2));
    mcsa_compare(second, mcsa_ratio(algebra, 3, 2));
}

TEST(a_cut_says_which_parameter_it_is_for)
{
    example e = {arena, .algebra = mcsa_algebra_open(arena, NAMES + 1, 1e6)};
    assert_true(mcsa_attempt(e.algebra, make_names, &e));
    assert_false(mcsa_attempt(e.algebra, ask_about_a_second_parameter, &e));
    assert_int_equal(e.algebra->cut_parameter, 1);
    assert_close(mcsa_real_midpoint(e.algebra->cut.value), 1.5, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {UNIT(a_constant_has_its_sign_however_small_it_is),
                                       UNIT(a_range_is_cut_at_each_root_and_has_one_sign_between),
                                       UNIT(a_root_is_at_a_cut_only_if_they_share_a_polynomial),
                                       UNIT(a_cut_says_which_parameter_it_is_for)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
