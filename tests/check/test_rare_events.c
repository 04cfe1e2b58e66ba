/* The thresholds and powers are for the level 1e-9, and were worked out in rational arithmetic. */
#include <math.h>

#include "check/exact.h"
#include "check/statistical.h"
#include "tests/support/testing.h"

static struct {
    uint64_t count, trials;
    double chance;
} given;

static void check_given(mcsa_check *check)
{
    mcsa_support(check, "trial", "");
    mcsa_test_rare_event(check, "share", given.count, given.trials, given.chance);
    mcsa_control(check, "wrong", "");
    mcsa_expect(check, "one", 2, MCSA_EQUAL, 1, 0);
}

static mcsa_status judge(mcsa_arena *arena, uint64_t count, uint64_t trials, double chance,
                         mcsa_result *result)
{
    static const mcsa_claim_table table = {0};
    static const mcsa_claim claim = {.id = "made-up", .check = check_given};
    given.count = count;
    given.trials = trials;
    given.chance = chance;
    return mcsa_run_check(arena, &table, &claim, (mcsa_settings){test_source("run"), .effort = 1},
                          result);
}

static mcsa_evidence evidence_of(mcsa_arena *arena, uint64_t count, uint64_t trials, double chance)
{
    mcsa_result result;
    assert_ok(judge(arena, count, trials, chance, &result));
    return result.arms[0].evidence[0];
}

TEST(it_rejects_from_the_critical_count_on)
{
    assert_false(evidence_of(arena, 12, 16, 0.1).rejected);
    assert_true(evidence_of(arena, 13, 16, 0.1).rejected);
    assert_close(evidence_of(arena, 12, 16, 0.1).p_value, 1.2359125e-9, 1e-20);
    assert_false(evidence_of(arena, 7, 64, 0.004).rejected);
    assert_true(evidence_of(arena, 8, 64, 0.004).rejected);
    assert_false(evidence_of(arena, 0, 256, 1e-12).rejected);
    assert_true(evidence_of(arena, 1, 256, 1e-12).rejected);
    assert_false(evidence_of(arena, 1, 1024, 1e-12).rejected);
}

TEST(its_power_is_exact)
{
    mcsa_evidence few = evidence_of(arena, 0, 16, 0.1), more = evidence_of(arena, 0, 64, 0.004);
    assert_close(few.detects, 0.886197796 - 0.1, 1e-8);
    assert_close(few.surely_detects, 0.999137257 - 0.1, 1e-8);
    assert_close(more.detects, 0.177069459 - 0.004, 1e-8);
    assert_close(more.surely_detects, 0.466119274 - 0.004, 1e-8);
    /* Nine paths, each straying with chance 0.9, all stay with chance 1e-9. */
    assert_close(mcsa_rare_event_detected(9, 1e-12, 1e-9), 0.9, 1e-8);
    assert_close(mcsa_rare_event_detected(8, 0.1, 0.1), 1, 0);
    /* Only ten events in ten trials are rejected. */
    assert_close(mcsa_rare_event_detected(10, 0.1, 0.1), pow(0.9, 0.1), 1e-12);
}

TEST(a_bound_that_cannot_fail_is_refused)
{
    mcsa_result result;
    assert_refused(judge(arena, 0, 16, 1, &result), "cannot fail");
}

TEST(it_reports_the_share_and_its_excess_over_the_bound)
{
    assert_close(evidence_of(arena, 12, 16, 0.1).observed, 0.75, 0);
    assert_close(evidence_of(arena, 12, 16, 0.1).departure, 0.65, 1e-15);
    assert_close(evidence_of(arena, 1, 16, 0.1).departure, 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(it_rejects_from_the_critical_count_on),
        UNIT(its_power_is_exact),
        UNIT(a_bound_that_cannot_fail_is_refused),
        UNIT(it_reports_the_share_and_its_excess_over_the_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
