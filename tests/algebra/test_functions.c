/* What functions simplify to, where they are refused, and what they do with coins and choices. */
#include "tests/algebra/examples.h"

/* Here c is between 1 and 2. */
static const char *const IDENTITIES[][2] = {
    {"sin(3*pi/2) + cos(pi)", "-2"},
    {"sin(5*pi/2) + 2*cos(-7*pi) + 4*sin(-pi/2) + 8*cos(3*pi/2) + 16*sin(pi)", "-5"},
    {"tanh(-x) + atan(-y)", "-tanh(x) - atan(y)"},
    {"erfc(x) + erfc(-x)", "2"},
    {"erfc(x - x) + tanh(x - x) + exp(x - x)", "2"},
    {"tanh(log(3))", "4/5"},
    {"exp(x + k)", "exp(x)*exp(k)"},
    {"exp(0.3*log(k))", "k^0.3"},
    {"exp(c*log(k))", "k^c"},
    {"exp(log(2)*log(k))", "k^log(2)"},
    {"exp(x)^0.5", "exp(x/2)"},
    {"exp(x)^c", "exp(c*x)"},
    {"2^k", "exp(k*log(2))"},
    {"(-2)^(k + 1)", "2*cos(pi*k + pi)*2^k"},
    {"(x - x)^c + (x - x + 1)^c", "1"},
    {"k^-c", "1/k^c"},
    {"k^200", "k^100*k^100"},
    {"k^-201", "1/k^201"},
    {"k^-200", "1/k^100/k^100"},
    {"log(k*exp(x))", "log(k) + x"},
    {"log(exp(x)*sin(y))", "log(sin(y)) + x"},
    {"log(1/2)", "-log(2)"},
    {"log(x/x)", "0"},
    {"abs(x)^2 + abs(1 - y)", "x^2 + abs(y - 1)"},
    {"abs(k - 1) + max(k, 1)", "2*k - 1"},
    {"abs(1 - k) + max(1, k)", "2*k - 1"},
    {"abs(1 - c) + abs(c - c)", "c - 1"},
    {"abs(log(6) - log(2) - log(3))", "log(6) - log(2) - log(3)"},
    {"max(x, y)", "max(y, x)"},
    {"(2*x > 0)^2", "x > 0"},
    {"(k > 0) + (k < 1)", "1"},
    {"(c > 1) + 2*(c > c) + 4*(c > 2)", "1"},
    {"if(k > 2, 3, 0)", "3*(k > 2)"},
    {"if(x > 2, k, 0)", "k*(x > 2)"},
    {"if(k > 2, x, 0)", "x*(k > 2)"},
    {"if(x > 2, log(y)/k, 0)*k", "if(x > 2, log(y), 0)"},
    {"if(x > 2, log(y)/(c^2 - 2*c + 1), 0)*(c - 1)^2", "if(x > 2, log(y), 0)"},
    {"if(x > 2, y*if(k > 1, log(k - 1), 0), 0)", "(x > 2)*y*if(k > 1, log(k - 1), 0)"},
    {"if(x > 2, 1/y, k/y)", "if(x > 2, 1, k)/y"},
    {"if(k > 0, 1, log(k - k)) + if(k < 0, log(k - k), 2)", "3"}};

static void is_recognised(void *context)
{
    example *e = context;
    hold_parameter(e, 1, 2);
    expect_same(e, expression(e, IDENTITIES[e->number][0]), IDENTITIES[e->number][1]);
    e->checked++;
}

TEST(these_identities_are_recognised)
{
    assert_each(is_recognised, IDENTITIES);
}

static const char *const REFUSALS[][2] = {
    {"1/(sin(1)^2 + cos(1)^2 - 1)", "it divides by 0"},
    {"(k - k)^-0.5", "it divides by 0"},
    {"(k - k)^(log(6) - log(2) - log(3))", "it divides by 0"},
    {"log(1 - sqrt(2))", "it takes the logarithm of -0.414214"},
    {"log(k - k)", "it takes the logarithm of 0"},
    {"(1 - sqrt(2))^0.5", "it raises a negative number to a power"},
    {"(-2)^x", "it raises a negative number to a power"},
    {"(-2)^(k + 0.5)", "it raises a negative number to a power"},
    {"1/(sin(2) - 2*sin(1)*cos(1))", "the sign of "}};

static void is_refused(void *context)
{
    example *e = context;
    const char *const *row = REFUSALS[e->number];
    if (!strstr(refusal_of(e, row[0]), row[1]))
        fail_msg("%s: %s", row[0], refusal_of(e, row[0]));
    e->checked++;
}

static void read_infinity(void *context)
{
    example *e = context;
    mcsa_literal(e->algebra, INFINITY);
}

static void draw_a_gamma_variate(void *context)
{
    example *e = context;
    mcsa_applied(OP_GAMMA, 0, e->names[K], e->names[Z]);
}

static void refuse_what_is_no_formula(void *context)
{
    example *e = context;
    assert_false(mcsa_attempt(e->algebra, read_infinity, e));
    assert_string_equal(e->algebra->reason, "a constant is not finite");
    assert_false(mcsa_attempt(e->algebra, draw_a_gamma_variate, e));
    assert_string_equal(e->algebra->reason, "it has a table, or a beta draw");
}

TEST(it_gives_up_on_what_is_undefined)
{
    assert_once(refuse_what_is_no_formula);
    assert_each(is_refused, REFUSALS);
}

static void is_a_line_in_a_coin(void *context)
{
    static const char *const forms[] = {"#+#",    "#*#",  "exp#",      "2^#", "atan#",
                                        "floor#", "abs#", "max(#, #)", "#>#"};
    static const char *const leaves[] = {"z", "z", "1 - z", "z/3", "0.5"};
    example *e = context;
    double low = whole_between(e, -1, 0);
    make_coin(e, low);
    formula f = parsed(e, generated(e, GRAMMAR(forms, leaves), 2));
    mcsa_expr x = expression_of(e, f);
    assert_non_null(mcsa_linear_slope(x, e->names[Z]));
    const mcsa_real *point =
        exactly(e, NAMES, (double[NAMES]){[Z] = whole_between(e, 0, 1) ? low : 1});
    assert_false(
        surely_differ(algebraic_value(e, x, point), value_of(e, f, point, MCSA_PRECISION)));
    e->checked++;
}

TEST(a_function_of_a_coin_is_the_line_through_its_values)
{
    assert_often(is_a_line_in_a_coin, 200, 150);
}

/* Each has a pole at x = 0, where the other side is taken. */
static const char *const CHOICES[] = {"if(x > 0, y/x, 3)",
                                      "if(x == 0, 3, y/x)",
                                      "if(x*y > 0, 1/(x*y), 3)",
                                      "if(x + (y > 0) > 0, x/(x + (y > 0)), 3)",
                                      "if(x > 0, abs(y/x), 3)^2",
                                      "if(x > 0, max(y, 1/x) + max(k/x, y), 3)",
                                      "if(x > 0, exp(y/x + sqrt(k/x)), 3)",
                                      "if(x > 0, x*log(x) + x^y, 3)",
                                      "if(k > 1, if(x > 0, y/x, 2)/(k - 1), 3)"};

static void expect_formula(example *e, formula f, mcsa_expr x, const mcsa_real *point)
{
    const mcsa_real *found = algebraic_value(e, x, point);
    if (!is_sharp(found) || surely_differ(found, value_of(e, f, point, MCSA_PRECISION)))
        fail_msg("%s became %s, which is wrong at%s", f.text, mcsa_text_of(x),
                 point_text(e, point));
}

/* One of eight points, at which x and z are the same coin. */
static const mcsa_real *at_corner(example *e, int corner)
{
    double coin = corner & 1, y = corner & 2 ? 1.5 : -2, k = corner & 4 ? 1 : 4;
    return exactly(e, NAMES, (double[NAMES]){[K] = k, [X] = coin, [Y] = y, [Z] = coin});
}

static void ignores_the_other_side(void *context)
{
    example *e = context;
    make_coin(e, 0);
    formula f = parsed(e, CHOICES[e->number]);
    mcsa_expr x = expression_of(e, f), of_coin = mcsa_at(x, e->names[X], e->names[Z]);
    for (int corner = 0; corner < 8; corner++) {
        const mcsa_real *point = at_corner(e, corner);
        expect_formula(e, f, x, point);
        expect_formula(e, f, of_coin, point);
    }
    e->checked++;
}

/* Every leaf is 0 on a whole region, and x becomes a coin after the formula is read. */
static void divides_only_when_it_may(void *context)
{
    static const char *const forms[] = {
        "if(#, #/#, #)",        "if(#, #, #/#)", "if(#>0, #^-0.5, #)",
        "if(#, abs(#/#), #)^2", "#+#",           "#*#"};
    static const char *const leaves[] = {"x", "z", "1 - z", "x*y", "y > 0", "max(y, 0)", "k > 2"};
    example *e = context;
    make_coin(e, 0);
    formula f = parsed(e, generated(e, GRAMMAR(forms, leaves), whole_between(e, 1, 2)));
    mcsa_expr x = mcsa_at(expression_of(e, f), e->names[X], e->names[Z]);
    for (int corner = 0; corner < 8; corner++) {
        const mcsa_real *point = at_corner(e, corner);
        const mcsa_real *expected = value_of(e, f, point, MCSA_PRECISION);
        /* A root in the other side may still be of a negative number. */
        if (is_sharp(expected) && mcsa_real_is_finite(algebraic_value(e, x, point))) {
            expect_formula(e, f, x, point);
            e->checked++;
        }
    }
}

TEST(a_pole_in_the_side_that_is_not_taken_cancels_nothing)
{
    assert_often(divides_only_when_it_may, 200, 500);
    assert_each(ignores_the_other_side, CHOICES);
}

static void make_a_forgotten_atom_again(void *context)
{
    example *e = context;
    size_t kept = e->algebra->atom_count;
    expression(e, "sin(x)");
    mcsa_forget_atoms(e->algebra, kept);
    assert_int_equal(e->algebra->atom_count, kept);
    mcsa_expr sine = expression(e, "sin(x)");
    assert_string_equal(mcsa_text_of(mcsa_minus(sine, expression(e, "sin(y)"))), "sin(x) - sin(y)");
}

TEST(a_forgotten_atom_is_not_found)
{
    assert_once(make_a_forgotten_atom_again);
}

int main(void)
{
    const struct CMUnitTest tests[] = {UNIT(these_identities_are_recognised),
                                       UNIT(it_gives_up_on_what_is_undefined),
                                       UNIT(a_function_of_a_coin_is_the_line_through_its_values),
                                       UNIT(a_pole_in_the_side_that_is_not_taken_cancels_nothing),
                                       UNIT(a_forgotten_atom_is_not_found)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
