/* Signs of constants, throughout a cell of a parameter's values. */
#include "tests/algebra/examples.h"

static int sign_of(const mcsa_real *x)
{
    MCSA_REAL(zero);
    return mcsa_real_is_finite(x) ? mcsa_real_compare(x, &zero, MCSA_PRECISION) : MCSA_SIGN_UNKNOWN;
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
    const struct CMUnitTest tests[] = {UNIT(a_constant_has_its_sign_however_small_it_is),
                                       UNIT(a_range_is_cut_at_each_root_and_has_one_sign_between)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
