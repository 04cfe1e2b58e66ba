/* The judge of convergence, on a running mean with a fault planted in it. */
#include <string.h>

#include "proofs_checks/support/sa/experiments.h"
#include "tests/support/testing.h"

enum { DEPTH = 10000, LATE_K = 9000, LANE = 200 };

static void (*spoil)(mcsa_check *check, long_run *run);

static void check_spoiled(mcsa_check *check)
{
    long_run run = long_mean(check, noise_family[GAUSSIAN], mcsa_harmonic_steps(), DEPTH);
    convergence valid = claim_convergence(check, run);
    if (spoil)
        spoil(check, &run);
    convergence claimed = claim_convergence(check, run);
    mcsa_support(check, "spoiled", "");
    test_on_every_lane(check, &claimed);
    reject_nearest_limit(check, &valid);
}

static mcsa_status run_spoiled(mcsa_arena *arena, void (*fault)(mcsa_check *, long_run *),
                               mcsa_result *result)
{
    static const mcsa_claim_table table = {0};
    static const mcsa_claim claim = {.id = "made-up", .check = check_spoiled};
    spoil = fault;
    return mcsa_run_check(arena, &table, &claim,
                          (mcsa_settings){test_source("convergence"), .effort = 1}, result);
}

static void assert_caught_by(mcsa_arena *arena, void (*fault)(mcsa_check *, long_run *),
                             const char *label)
{
    mcsa_result result;
    assert_ok(run_spoiled(arena, fault, &result));
    assert_int_equal(result.verdict, MCSA_FAILED);
    const mcsa_arm *arm = result.arms;
    for (size_t i = 0; i < arm->count; i++)
        if (arm->evidence[i].rejected && strstr(arm->evidence[i].label, label))
            return;
    fail_msg("no test of '%s' caught it", label);
}

TEST(the_real_thing_holds_with_a_resolution_near_its_last_radius)
{
    mcsa_result result;
    assert_ok(run_spoiled(arena, NULL, &result));
    assert_int_equal(result.verdict, MCSA_HOLDS);
    const double *resolution = mcsa_find_note(&result, "limit_resolution");
    assert_close(resolution ? *resolution : 0, 0.12, 0.01);
}

typedef struct {
    mcsa_process process;
    double size;
} nudge;

static void nudged_step(const void *recursion, const mcsa_paths *paths)
{
    const nudge *fault = recursion;
    fault->process.step(fault->process.recursion, paths);
    paths->w[LANE] += paths->k == LATE_K ? fault->size : 0;
}

static void nudge_one_lane(mcsa_check *check, long_run *run)
{
    nudge fault = {run->process, 1e-12};
    run->process = with_update(run->process, nudged_step, KEEP(check, fault));
}

static void throw_one_lane(mcsa_check *check, long_run *run)
{
    nudge fault = {run->process, 0.2};
    *run = with_process(*run, with_update(run->process, nudged_step, KEEP(check, fault)));
}

TEST(one_late_step_in_one_lane_is_caught)
{
    assert_caught_by(arena, nudge_one_lane, "plain recursion");
    assert_caught_by(arena, throw_one_lane, "leave the funnel, k from 1000 to 10000");
}

static void step_out_and_back(const void *recursion, const mcsa_paths *paths)
{
    const mcsa_process *process = recursion;
    paths->w[LANE] -= paths->k == LATE_K + 1;
    process->step(process->recursion, paths);
    paths->w[LANE] += paths->k == LATE_K;
}

static void flick_one_lane(mcsa_check *check, long_run *run)
{
    *run =
        with_process(*run, with_update(run->process, step_out_and_back, KEEP(check, run->process)));
}

TEST(a_path_that_is_outside_for_one_step_has_strayed)
{
    assert_caught_by(arena, flick_one_lane, "leave the funnel, k from 1000 to 10000");
}

static void quieten(mcsa_check *check, long_run *run)
{
    (void)check;
    run->process.sample.scale = 0.9;
}

static void shift(mcsa_check *check, long_run *run)
{
    (void)check;
    run->process.sample.location += 0.02;
}

TEST(the_exact_law_sees_what_stays_inside_the_funnel)
{
    assert_caught_by(arena, quieten, "mean square");
    assert_caught_by(arena, shift, "mean of the scaled innovations");
}

/* As a sampler would: the plain recursion then reads the same draw. */
static void step_on_copied_draw(const void *recursion, const mcsa_paths *paths)
{
    const mcsa_process *process = recursion;
    ((double *)paths->sample)[LANE] = paths->sample[LANE + 1];
    process->step(process->recursion, paths);
}

static void copy_one_lane(mcsa_check *check, long_run *run)
{
    run->process = with_update(run->process, step_on_copied_draw, KEEP(check, run->process));
}

TEST(a_lane_that_copies_its_neighbour_is_caught)
{
    assert_caught_by(arena, copy_one_lane, "next lane");
}

static void claim_summable_steps(mcsa_check *check, long_run *run)
{
    *run = long_mean(check, noise_family[GAUSSIAN], mcsa_power_steps(1, 0, 1.1), DEPTH);
}

static void claim_constant_steps(mcsa_check *check, long_run *run)
{
    *run = long_mean(check, noise_family[GAUSSIAN], mcsa_constant_steps(0.01), DEPTH);
}

TEST(steps_that_promise_nothing_get_no_funnel)
{
    mcsa_result result;
    assert_refused(run_spoiled(arena, claim_summable_steps, &result), "do not promise");
    assert_refused(run_spoiled(arena, claim_constant_steps, &result), "do not promise");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(the_real_thing_holds_with_a_resolution_near_its_last_radius),
        UNIT(one_late_step_in_one_lane_is_caught),
        UNIT(a_path_that_is_outside_for_one_step_has_strayed),
        UNIT(the_exact_law_sees_what_stays_inside_the_funnel),
        UNIT(a_lane_that_copies_its_neighbour_is_caught),
        UNIT(steps_that_promise_nothing_get_no_funnel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
