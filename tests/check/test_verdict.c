/* The harness, judged on small made-up checks whose verdicts are known. */
#include <math.h>

#include "check/exact.h"
#include "check/runner.h"
#include "check/statistical.h"
#include "tests/support/testing.h"

static void arm(mcsa_check *check, mcsa_role role, double observed)
{
    mcsa_open_arm(check, role, mcsa_role_name(role), "");
    mcsa_expect(check, "one", observed, MCSA_EQUAL, 1, 0);
}

static void sound(mcsa_check *check)
{
    arm(check, MCSA_SUPPORT, 1);
    arm(check, MCSA_CONTROL, 2);
}

static void needs_condition(mcsa_check *check)
{
    sound(check);
    arm(check, MCSA_WITHOUT_CONDITION, 2);
}

static void has_counterexample(mcsa_check *check)
{
    needs_condition(check);
    arm(check, MCSA_COUNTEREXAMPLE, 2);
}

static void counterexample_agrees(mcsa_check *check)
{
    sound(check);
    arm(check, MCSA_COUNTEREXAMPLE, 1);
}

static void observes_nan(mcsa_check *check)
{
    sound(check);
    arm(check, MCSA_REPAIR, NAN);
}

static void control_escapes(mcsa_check *check)
{
    arm(check, MCSA_SUPPORT, 1);
    arm(check, MCSA_CONTROL, 1);
}

static void has_no_control(mcsa_check *check)
{
    arm(check, MCSA_SUPPORT, 1);
}

static void coin(mcsa_check *check, double declared)
{
    uint64_t n = mcsa_samples_for_rates(check, 0.05, 1);
    mcsa_support(check, "fair", "");
    mcsa_test_rate(check, "heads", n / 2, n, MCSA_EQUAL, 0.5);
    mcsa_control(check, "two-headed", "");
    mcsa_departs(check, MCSA_RATE, declared);
    mcsa_test_rate(check, "heads", n, n, MCSA_EQUAL, 0.5);
}

static void powerful_coin(mcsa_check *check)
{
    coin(check, 0.5);
}

static void lucky_coin(mcsa_check *check)
{
    coin(check, 0.01);
}

/* The control is rejected, but only by a test whose power against it was never declared. */
static void undeclared_coin(mcsa_check *check)
{
    arm(check, MCSA_SUPPORT, 1);
    arm(check, MCSA_CONTROL, 1);
    mcsa_test_rate(check, "heads", 1000, 1000, MCSA_EQUAL, 0.5);
}

static void declares_what_it_does_not_test(mcsa_check *check)
{
    sound(check);
    mcsa_departs(check, MCSA_RATE, 0.5);
}

static void second_control_escapes(mcsa_check *check)
{
    has_counterexample(check);
    mcsa_control(check, "second", "");
    mcsa_expect(check, "one", 1, MCSA_EQUAL, 1, 0);
}

static void later_evidence_contradicts(mcsa_check *check)
{
    has_counterexample(check);
    arm(check, MCSA_REPAIR, 1);
    mcsa_expect(check, "two", 1, MCSA_EQUAL, 2, 0);
    mcsa_expect(check, "three", 3, MCSA_EQUAL, 3, 0);
}

static void short_support(mcsa_check *check)
{
    sound(check);
    mcsa_samples(check, 100);
}

static void has_no_support(mcsa_check *check)
{
    arm(check, MCSA_CONTROL, 2);
}

static void has_empty_arm(mcsa_check *check)
{
    sound(check);
    mcsa_repair(check, "empty", "");
}

static void compares_nothing(mcsa_check *check)
{
    sound(check);
    mcsa_expect_all(check, "none", 0, NULL, MCSA_EQUAL, NULL, 0);
}

static void tests_a_bound_of_zero(mcsa_check *check)
{
    mcsa_support(check, "coin", "");
    mcsa_test_rate(check, "heads", 5, 10, MCSA_AT_LEAST, 0);
}

static void tests_a_bound_of_one(mcsa_check *check)
{
    sound(check);
    mcsa_test_rate(check, "heads", 5, 10, MCSA_AT_MOST, 1);
}

static void too_many_controls(mcsa_check *check)
{
    arm(check, MCSA_SUPPORT, 1);
    for (int i = 0; i <= MCSA_MOST_TESTS; i++) {
        mcsa_control(check, mcsa_format(mcsa_check_arena(check), "coin-%d", i), "");
        mcsa_departs(check, MCSA_RATE, 0.5);
        mcsa_test_rate(check, "heads", 1000, 1000, MCSA_AT_MOST, 0.5);
    }
}

static double first_draw(mcsa_check *check)
{
    mcsa_stream *stream = mcsa_stream_open(mcsa_check_arena(check), mcsa_arm_source(check), 0, 1);
    return mcsa_next_uniform(stream);
}

static void arms_draw_apart(mcsa_check *check)
{
    mcsa_support(check, "replayed", "");
    double drawn = first_draw(check);
    mcsa_expect(check, "first draw", first_draw(check), MCSA_EQUAL, drawn, 0);
    mcsa_control(check, "another", "");
    mcsa_expect(check, "first draw", first_draw(check), MCSA_EQUAL, drawn, 0);
}

static void too_many_tests(mcsa_check *check)
{
    sound(check);
    mcsa_repair(check, "many", "");
    for (int i = 0; i <= MCSA_MOST_TESTS; i++)
        mcsa_test_rate(check, "heads", 5, 10, MCSA_EQUAL, 0.5);
}

static mcsa_status run_one(mcsa_arena *arena, void (*check)(mcsa_check *), double effort,
                           mcsa_run *run)
{
    static const mcsa_claim_table table = {0};
    mcsa_claim *claim = MCSA_NEW(arena, mcsa_claim, 1);
    *claim = (mcsa_claim){.id = "made-up", .recorded = MCSA_HOLDS, .check = check};
    return mcsa_run_claims(arena, (mcsa_selection){1, .entries = &(mcsa_entry){&table, claim}},
                           (mcsa_settings){test_source("run"), effort, NULL}, run);
}

TEST(the_verdict_follows_the_evidence_and_not_the_record)
{
    static const struct {
        void (*check)(mcsa_check *);
        double effort;
        mcsa_verdict verdict;
    } cases[] = {
        {sound, 1, MCSA_HOLDS},
        {needs_condition, 1, MCSA_QUALIFIED},
        {has_counterexample, 1, MCSA_REFUTED},
        {counterexample_agrees, 1, MCSA_HOLDS},
        {observes_nan, 1, MCSA_FAILED},
        {control_escapes, 1, MCSA_FAILED},
        {powerful_coin, 1, MCSA_HOLDS},
        {powerful_coin, 0.1, MCSA_INCONCLUSIVE},
        {lucky_coin, 1, MCSA_INCONCLUSIVE},
        {undeclared_coin, 1, MCSA_FAILED},
        {declares_what_it_does_not_test, 1, MCSA_INCONCLUSIVE},
        {second_control_escapes, 1, MCSA_FAILED},
        {later_evidence_contradicts, 1, MCSA_FAILED},
        {short_support, 1, MCSA_HOLDS},
        {short_support, 0.99, MCSA_INCONCLUSIVE},
        {arms_draw_apart, 1, MCSA_HOLDS},
    };
    for (size_t i = 0; i < MCSA_COUNT(cases); i++) {
        mcsa_run run;
        assert_ok(run_one(arena, cases[i].check, cases[i].effort, &run));
        assert_int_equal(run.results[0].verdict, cases[i].verdict);
        assert_int_equal(run.surprises, cases[i].verdict != MCSA_HOLDS);
        bool needs_reason =
            cases[i].verdict == MCSA_FAILED || cases[i].verdict == MCSA_INCONCLUSIVE;
        assert_int_equal(run.results[0].reason != NULL, needs_reason);
    }
}

TEST(a_check_that_breaks_the_rules_is_an_error)
{
    mcsa_run run;
    assert_refused(run_one(arena, has_no_control, 1, &run), "no control");
    assert_refused(run_one(arena, too_many_tests, 1, &run), "501 statistical tests");
    assert_refused(run_one(arena, too_many_controls, 1, &run), "501 arms");
    assert_refused(run_one(arena, has_no_support, 1, &run), "no arm in support");
    assert_refused(run_one(arena, has_empty_arm, 1, &run), "judged nothing");
    assert_refused(run_one(arena, compares_nothing, 1, &run), "compared nothing");
    assert_refused(run_one(arena, tests_a_bound_of_one, 1, &run), "cannot fail");
    assert_refused(run_one(arena, tests_a_bound_of_zero, 1, &run), "cannot fail");
    assert_refused(run_one(arena, sound, 0, &run), "effort");
}

TEST(a_duplicate_id_or_an_empty_table_is_an_error)
{
    static const mcsa_claim twins[] = {{.id = "twin"}, {.id = "twin"}};
    static const mcsa_claim_table table = MCSA_CLAIM_TABLE("1", "Lemma 1", 0, twins);
    const mcsa_claim_table *tables[] = {&table, NULL};
    mcsa_selection selection;
    assert_refused(mcsa_select(arena, tables, 0, NULL, &selection), "both have a claim 'twin'");
    assert_refused(mcsa_select(arena, tables + 1, 0, NULL, &selection), "no claims");
}

int main(void)
{
    const struct CMUnitTest tests[] = {UNIT(the_verdict_follows_the_evidence_and_not_the_record),
                                       UNIT(a_check_that_breaks_the_rules_is_an_error),
                                       UNIT(a_duplicate_id_or_an_empty_table_is_an_error)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
