/* The exact comparisons that look for a late or a rare fault, with one planted and without. */
#include "proofs_checks/support/sa/experiments.h"
#include "tests/oracles/made_up.h"

static bool faulty;

static void assert_only_the_fault_is_rejected(mcsa_arena *arena, void (*body)(mcsa_check *))
{
    faulty = false;
    assert_false(is_rejected(arena, body));
    faulty = true;
    assert_true(is_rejected(arena, body));
}

static double plain_mean_step(const mcsa_paths *before, size_t j, size_t p)
{
    (void)j;
    return before->w[p] - before->alpha * (before->w[p] - before->sample[p]);
}

static void step_with_late_slip(const void *recursion, const mcsa_paths *paths)
{
    const mcsa_process *process = recursion;
    process->step(process->recursion, paths);
    bool partial_block = paths->count > 1 && paths->count < MCSA_BLOCK;
    if (faulty && partial_block && paths->k >= 1000000000)
        paths->w[paths->count - 1] += 1e-12;
}

static void spot_check(mcsa_check *check)
{
    mcsa_process mean = mean_estimation(check, mcsa_normal(0, 1), mcsa_harmonic_steps(), 0);
    judge_any_step(check, with_update(mean, step_with_late_slip, &mean), plain_mean_step);
}

TEST(a_slip_after_a_billion_steps_in_a_partial_blocks_last_lane_is_seen)
{
    assert_only_the_fault_is_rejected(arena, spot_check);
}

static void repeats(mcsa_check *check)
{
    fingerprint prints[] = {{{1, 2, 3, 4}}, {{0}}, {{1, 2, 3, 5}}, {{1, 2, 3, faulty ? 4 : 6}}};
    expect_no_repeats(check, "repeats", MCSA_COUNT(prints), prints);
}

TEST(a_repeat_is_seen_however_far_apart_and_only_if_it_is_whole)
{
    assert_only_the_fault_is_rejected(arena, repeats);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_slip_after_a_billion_steps_in_a_partial_blocks_last_lane_is_seen),
        UNIT(a_repeat_is_seen_however_far_apart_and_only_if_it_is_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
