/* The judges of many paths, on made-up checks whose verdicts are known. */
#include <math.h>

#include "proofs_checks/support/sa/experiments.h"
#include "tests/support/testing.h"

static const normal_law STANDARD = {ROOT, 1};

static mcsa_status run(mcsa_arena *arena, void (*body)(mcsa_check *), double effort,
                       mcsa_verdict *verdict)
{
    const mcsa_claim claims[] = {{.id = "made-up", .check = body}};
    const mcsa_claim_table table = MCSA_CLAIM_TABLE("1", "Test", 1, claims);
    mcsa_result result;
    mcsa_settings settings = {test_source("readings"), .effort = effort};
    mcsa_status status = mcsa_run_check(arena, &table, claims, settings, &result);
    *verdict = result.verdict;
    return status;
}

static void assert_verdict(mcsa_arena *arena, void (*body)(mcsa_check *), double effort,
                           mcsa_verdict expected)
{
    mcsa_verdict verdict;
    assert_ok(run(arena, body, effort, &verdict));
    assert_string_equal(mcsa_verdict_name(verdict), mcsa_verdict_name(expected));
}

static reading one_draw(mcsa_check *check, normal_law law, double radius)
{
    mcsa_law deviation = mcsa_normal(law.mean - ROOT, sqrt(law.variance));
    return leaving(mean_estimation(check, deviation, mcsa_harmonic_steps(), 0),
                   (mcsa_tube){2, 2, &ROOT, radius});
}

static void controls_near_and_far(mcsa_check *check)
{
    const normal_law wrong[] = {{ROOT + 0.05, 1}, {ROOT - 50, 0.01}, {ROOT, 1.1},     {ROOT, 0.9},
                                {ROOT, 0.4},      {ROOT, 2.3},       {ROOT + 3, 1e6}, {ROOT, 0}};
    reading real = one_draw(check, STANDARD, 1);
    chance_claim claimed = {MCSA_EQUAL, .chance = chance_outside(STANDARD, real.window)};
    mcsa_support(check, "real", "");
    test_law(check, real, STANDARD);
    test_share(check, real, claimed);
    for (size_t i = 0; i < MCSA_COUNT(wrong); i++) {
        reading draw = one_draw(check, wrong[i], 1);
        mcsa_control(check, mcsa_format(mcsa_check_arena(check), "law-%zu", i), "");
        reject_law(check, draw, STANDARD, wrong[i]);
        if (i == 0) /* a small shift hardly changes the share outside */
            continue;
        mcsa_control(check, mcsa_format(mcsa_check_arena(check), "chance_claim-%zu", i), "");
        reject_share(check, draw, claimed, chance_outside(wrong[i], draw.window));
    }
}

TEST(a_control_of_any_size_gets_enough_paths)
{
    assert_verdict(arena, controls_near_and_far, 1, MCSA_HOLDS);
    assert_verdict(arena, controls_near_and_far, 0.01, MCSA_INCONCLUSIVE);
}

static void slightly_wide(mcsa_check *check)
{
    mcsa_support(check, "real", "");
    test_law(check, one_draw(check, (normal_law){ROOT, 1.03}, 1), STANDARD);
    mcsa_control(check, "wide", "");
    reject_law(check, one_draw(check, (normal_law){ROOT, 4}, 1), STANDARD, (normal_law){ROOT, 4});
}

TEST(three_percent_in_a_variance_is_found)
{
    assert_verdict(arena, slightly_wide, 1, MCSA_FAILED);
}

/* The end of a path of rare ones looks like a running mean's. Its tail does not. */
static void end_against_tail(mcsa_check *check)
{
    const mcsa_tube end = {1001, 1001, NULL, 0.5}, tail = {101, 1001, NULL, 0.5};
    const chance_claim running_mean = {MCSA_AT_MOST, .chance = 0.04};
    mcsa_support(check, "end", "");
    test_share(check, leaving(rare_ones(check), end), running_mean);
    test_share(check, leaving(rare_ones(check), (mcsa_tube){4, 11, NULL, 0.5}),
               (chance_claim){MCSA_EQUAL, .chance = 1 - 2.0 / 10});
    mcsa_control(check, "tail", "");
    reject_share(check, leaving(rare_ones(check), tail), running_mean, 0.901);
}

TEST(only_the_whole_tail_tells_almost_sure_from_mean_square)
{
    assert_verdict(arena, end_against_tail, 1, MCSA_HOLDS);
}

static void control_that_is_right(mcsa_check *check)
{
    mcsa_control(check, "right", "");
    reject_share(check, one_draw(check, STANDARD, 1), (chance_claim){MCSA_AT_MOST, .chance = 0.5},
                 0.32);
}

TEST(a_control_must_contradict_the_claim)
{
    mcsa_verdict verdict;
    assert_refused(run(arena, control_that_is_right, 1, &verdict), "does not contradict");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_control_of_any_size_gets_enough_paths),
        UNIT(three_percent_in_a_variance_is_found),
        UNIT(only_the_whole_tail_tells_almost_sure_from_mean_square),
        UNIT(a_control_must_contradict_the_claim),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
