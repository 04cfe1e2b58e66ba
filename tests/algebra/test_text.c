/* Expressions as a reader would write them. */
#include "tests/algebra/examples.h"

/* Constants are written to six digits, so only fractions are used here. */
static void reads_back(void *context)
{
    static const char *const forms[] = {"#+#",      "#-#",       "#*#",       "#/#",
                                        "#^2",      "max(x, #)", "x>#",       "exp(x*#)",
                                        "abs(y-#)", "(x+#)^0.3", "(-y)^0.3*#"};
    static const char *const leaves[] = {"x", "y", "k", "-x", "2*y", "x/4", "k+1"};
    example *e = context;
    formula f = parsed(e, generated(e, GRAMMAR(forms, leaves), 2));
    const char *text = mcsa_text_of(expression_of(e, f));
    if (strstr(text, "..."))
        return;
    double point[NAMES] = {3, 0.7137, -1.3291}, expected = rounded_value(f, point);
    double found = rounded_value(parsed(e, text), point);
    if (isfinite(expected) && !(fabs(found - expected) <= 1e-3 * (1 + fabs(expected))))
        fail_msg("%s is written as %s", f.text, text);
    e->checked++;
}

TEST(the_text_of_an_expression_reads_back)
{
    assert_often(reads_back, 500, 400);
}

static const char *const TEXTS[][2] = {
    {"0.123456789012", "0.123456789012"},
    {"0.1234567890123", "0.123457"},
    {"-2/3", "-2/3"},
    {"1/1023", "1/1023"},
    {"1/1025", "0.00097561"},
    {"pi", "3.14159"},
    {"1 + sqrt(2)", "2.41421"},
    {"cos(1e-30) - 1", "-5e-61"},
    {"exp(1e-35) - 1", "1e-35"},
    {"sin(2) - 2*sin(1)*cos(1)", "0"},
    {"(1 + 2^(1/3))/(1 + 2^(1/3) + 1e-30)/3", "0.333333"},
    {"1 - x + y", "-x + y + 1"},
    {"x - 1", "x - 1"},
    {"2*pi^2*x*y^3", "19.7392*x*y^3"},
    {"sqrt(2)*x", "1.41421*x"},
    {"x/y", "x/y"},
    {"(x + 1)/(k*y)", "(x + 1)/(k*y)"},
    {"x/k^0.7", "x/k^0.7"},
    {"x/k^2", "x/(k^2)"},
    {"(k^0.7)^2", "(k^0.7)^2"},
    {"(-x)^0.7", "(-x)^0.7"},
    {"(x + 1)^(1/3)", "(x + 1)^(1/3)"},
    {"2*x > 1", "(x - 0.5 > 0)"},
    {"max(y, x)", "max(x, y)"},
    {"floor(abs(sqrt(x) - 1))", "floor(abs(sqrt(x) - 1))"},
    {"if(k > 2, log(k - 2), 0)", "if((k - 2 > 0), log(k - 2))"},
    {"sin(tanh(atan(erfc(k*x))))", "sin(tanh(atan(erfc(k*x))))"},
    {"sin(sin(tanh(atan(erfc(k*x)))))", "(...)"},
    {"(k^8 - 1)/(k - 1)", "k^7 + k^6 + k^5 + k^4 + k^3 + k^2 + k + 1"},
    {"(k^10 - 1)/(k - 1)", "k^9 + k^8 + k^7 + k^6 + k^5 + k^4 + k^3 + k^2 + ..."}};

static void is_written(void *context)
{
    example *e = context;
    assert_string_equal(mcsa_text_of(expression(e, TEXTS[e->number][0])), TEXTS[e->number][1]);
    e->checked++;
}

static void write_a_wide_ball(void *context)
{
    example *e = context;
    mcsa_real *ball = exactly(e, 1, (double[]){-1e-9});
    ball->is_rational = false;
    mag_set_d(arb_radref(ball->ball), 2e-9);
    mcsa_expr x = mcsa_enclosed(e->algebra, ball, mcsa_real_interval(ball));
    assert_string_equal(mcsa_text_of(mcsa_over(x, expression(e, "sqrt(2)"))), "-7.07107e-10");
}

TEST(these_are_written_so)
{
    assert_once(write_a_wide_ball);
    assert_each(is_written, TEXTS);
}

static void write_operands(void *context)
{
    example *e = context;
    mcsa_expr entry = mcsa_name(e->algebra, OP_UNKNOWN, 2, "q[1, 2]", mcsa_between(0, 1));
    assert_string_equal(mcsa_operand_text(entry), "q[1, 2]");
    assert_string_equal(mcsa_operand_text(expression(e, "sin(x)")), "sin(x)");
    assert_string_equal(mcsa_operand_text(expression(e, "k^0.7")), "(k^0.7)");
    assert_string_equal(mcsa_operand_text(expression(e, "x + 1")), "(x + 1)");
}

TEST(an_operand_is_in_brackets_unless_it_is_one_word)
{
    assert_once(write_operands);
}

int main(void)
{
    const struct CMUnitTest tests[] = {UNIT(the_text_of_an_expression_reads_back),
                                       UNIT(these_are_written_so),
                                       UNIT(an_operand_is_in_brackets_unless_it_is_one_word)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
