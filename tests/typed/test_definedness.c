/* Which formulas are shown to be defined almost surely, at every step. */
#include "tests/typed/trials.h"
#include "typed/exact/recursion.h"

/* The state w has many values, and the others have few: s is -1 or 1, and a and b count round. */
static const char BLOCK[] = "z ~ normal(0, 1)\n"
                            "u ~ uniform(0, 1)\n"
                            "i ~ categorical(1, 1, 1)\n"
                            "w[1] = 1\nw[k+1] = w + z\n"
                            "s[1] = 1\ns[k+1] = -s\n"
                            "a[1] = 0\na[k+1] = if(a == 31, 0, a + 1)\n"
                            "b[1] = 0\nb[k+1] = if(b == 32, 0, b + 1)\n"
                            "v = [3, 5]\n"
                            "claim E[%s] -> 0\n";

typedef struct {
    mcsa_algebra *algebra;
    mcsa_system *system;
    node_id subject;
    bool is_defined;
    double work;
} inquiry;

static void inquire(void *context)
{
    inquiry *q = context;
    mcsa_recursion r = mcsa_recursion_of(q->algebra, q->system, NULL);
    double before = q->algebra->work_left;
    q->is_defined = mcsa_is_defined(&r, q->subject, mcsa_between(1, INFINITY), MCSA_EVERYWHERE);
    q->work = before - q->algebra->work_left;
}

static inquiry asked(mcsa_arena *arena, const char *formula)
{
    static const double WORK = 1e9;
    mcsa_trial trial = trial_of(arena, mcsa_format(arena, BLOCK, formula), true);
    inquiry q = {.system = trial.system, .subject = trial.statement.subject};
    q.algebra = mcsa_algebra_open(arena, mcsa_names_needed(q.system), WORK);
    assert_true(mcsa_attempt(q.algebra, inquire, &q));
    return q;
}

static void assert_all(size_t count, const char *const *formulas, bool is_defined)
{
    for (size_t i = 0; i < count; i++) {
        MCSA_SCRATCH(scratch);
        if (asked(&scratch, formulas[i]).is_defined != is_defined)
            fail_msg("%s was %sshown to be defined", formulas[i], is_defined ? "not " : "");
    }
}

TEST(an_operation_may_fail_with_probability_0)
{
    static const char *const formulas[] = {
        "1/(z - 1)",          "1/(z - w)",           "1/(i - 1.5)",
        "(z - 1)^-2",         "sqrt(i^2 - 2*i + 1)", "(i^2 - 3*i + 3)^0.3",
        "log(i^2 - 3*i + 3)", "log2(i^2 - 3*i + 3)", "log10(i^2 - 3*i + 3)",
        "log(abs(z - 1))",    "atan(1/(z - 1)) + 1", "1/(s + 0.5)"};
    assert_all(MCSA_COUNT(formulas), formulas, true);
}

TEST(an_operation_that_can_fail_is_found)
{
    static const char *const formulas[] = {
        "1/(i - 2)",      "1/w",          "(k - 3)/(k - 3)", "(i - 2)^-2",
        "(z - 1)^0.3",    "(i - 1)^-0.3", "sqrt(z)",         "log(i - 1)",
        "log2(z)",        "log10(z)",     "asin(2*u)",       "log1p(-2*u)",
        "sin(1/(i - 2))", "1/(s + 1)",    "1/(s - 1)",       "v(i)"};
    assert_all(MCSA_COUNT(formulas), formulas, false);
}

TEST(a_side_of_a_choice_counts_only_when_it_is_taken)
{
    static const char *const safe[] = {"if(z > 0, sqrt(z), 0)", "if(z < 0, 0, sqrt(z))",
                                       "if(i - 2, 1/(i - 2), 0)"};
    static const char *const unsafe[] = {"if(z < 0, sqrt(z), 0)", "if(z > 0, 0, sqrt(z))",
                                         "if(sqrt(z) > 1, 1, 2)"};
    assert_all(MCSA_COUNT(safe), safe, true);
    assert_all(MCSA_COUNT(unsafe), unsafe, false);
}

/* Both are defined, but b has one value too many. */
TEST(a_state_is_followed_to_32_values)
{
    MCSA_SCRATCH(scratch);
    assert_true(asked(&scratch, "1/(a - 0.5)").is_defined);
    assert_false(asked(&scratch, "1/(b - 0.5)").is_defined);
}

TEST(what_intervals_settle_costs_ten_units_of_work_a_node)
{
    MCSA_SCRATCH(scratch);
    const char *formula = "z";
    for (int n = 1; n <= 100; n++)
        formula = mcsa_format(&scratch, "%s + %d*z", formula, n);
    inquiry q = asked(&scratch, formula);
    assert_true(q.is_defined);
    assert_int_equal(floor(q.work / (double)q.system->graph->count), 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {UNIT(an_operation_may_fail_with_probability_0),
                                       UNIT(an_operation_that_can_fail_is_found),
                                       UNIT(a_side_of_a_choice_counts_only_when_it_is_taken),
                                       UNIT(a_state_is_followed_to_32_values),
                                       UNIT(what_intervals_settle_costs_ten_units_of_work_a_node)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
