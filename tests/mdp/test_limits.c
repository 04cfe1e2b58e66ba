/* What the models and their algorithms refuse. */
#include "mdp/evaluation.h"
#include "mdp/grid.h"
#include "mdp/max_norm.h"
#include "mdp/policy_iteration.h"
#include "mdp/state_loop.h"
#include "mdp/truncation.h"
#include "tests/mdp/models.h"

static mcsa_status built(mcsa_arena *arena, mcsa_mdp_spec spec, mcsa_transition second)
{
    mcsa_mdp *mdp;
    spec.transition_count = 2;
    spec.transitions = (mcsa_transition[]){{0, 0, 0, 1, 0}, second};
    return mcsa_mdp_build(arena, spec, &mdp);
}

TEST(a_model_is_accepted_up_to_each_limit_and_refused_beyond_it)
{
    const mcsa_transition sound = {1, 0, 1, 1, 0};
    const mcsa_mdp_spec two = {.states = 2};
    assert_ok(built(arena, (mcsa_mdp_spec){2, .gamma = 1}, sound));
    assert_refused(built(arena, (mcsa_mdp_spec){2, .gamma = 1.01}, sound), "discount");
    assert_refused(built(arena, (mcsa_mdp_spec){2, .gamma = -0.01}, sound), "discount");
    assert_refused(built(arena, (mcsa_mdp_spec){0}, sound), "a model needs");
    assert_refused(built(arena, (mcsa_mdp_spec){.states = 1u << 31}, sound), "a model needs");
    assert_refused(built(arena, (mcsa_mdp_spec){2, .reward_noise = mcsa_normal(-0.1, 1)}, sound),
                   "centred");
    assert_refused(built(arena, (mcsa_mdp_spec){2, .reward_noise = mcsa_normal(0, -1)}, sound),
                   "scale");
    assert_refused(built(arena, two, (mcsa_transition){2, 0, 1, 1, 0}), "transition 2 names");
    assert_refused(built(arena, two, (mcsa_transition){1, 0, 2, 1, 0}), "transition 2 names");
    assert_refused(built(arena, two, (mcsa_transition){1, 0, 1, -1, 0}), "transition 2 needs");
    assert_refused(built(arena, two, (mcsa_transition){1, 0, 1, 1, NAN}), "transition 2 needs");
    assert_ok(built(arena, two, (mcsa_transition){1, 0, 1, 1.00001, 0}));
    assert_ok(built(arena, two, (mcsa_transition){1, 0, 1, 0.99999, 0}));
    assert_refused(built(arena, two, (mcsa_transition){1, 0, 1, 0.999989, 0}), "add up to");
    assert_refused(built(arena, (mcsa_mdp_spec){INT32_MAX, .gamma = 2}, sound), "discount");
    mcsa_mdp_spec longest = {1, INT32_MAX, .gamma = 2};
    assert_refused(mcsa_mdp_build(arena, longest, &(mcsa_mdp *){0}), "discount");
}

TEST(a_bad_sum_is_traced_to_the_first_row_of_its_pair)
{
    for (uint32_t bad = 0; bad < 4; bad++) {
        mcsa_transition rows[4];
        for (uint32_t i = 0; i < 4; i++)
            rows[i] = (mcsa_transition){i % 2, i / 2, 0, i == bad ? 0.5 : 1, 0};
        size_t row = SIZE_MAX;
        mcsa_mdp *mdp;
        mcsa_mdp_spec spec = {2, 4, rows, .state_names = (const char *[]){"s0", "s1"},
                              .culprit = &row};
        assert_refused(mcsa_mdp_build(arena, spec, &mdp),
                       mcsa_format(arena, "state s%u, action %u ", bad % 2, bad / 2));
        assert_int_equal(row, bad);
    }
}

TEST(a_grid_needs_cells_but_not_too_many)
{
    const size_t sizes[][2] = {{0, 1}, {1, 0}, {1 << 15, 1 << 14}};
    mcsa_mdp *mdp;
    for (size_t i = 0; i < MCSA_COUNT(sizes); i++)
        assert_refused(
            mcsa_grid_build(arena, (mcsa_grid){sizes[i][0], sizes[i][1], .cells = ""}, &mdp),
            "cannot have");
    assert_ok(mcsa_grid_build(arena, (mcsa_grid){2, 3, .cells = "......"}, &mdp));
    assert_string_equal(mcsa_state_name(arena, mdp, 5), "r2c3");
}

TEST(discount_one_has_no_bound_no_textbook_evaluation_and_a_longest_horizon)
{
    mcsa_mdp *loop = MODEL(1, 1, {0, 0, 0, 1, 0});
    mcsa_policy policy = uniform_policy(arena, loop);
    double v;
    uint64_t last, longest = 1000000000000 / 102;
    assert_true(isinf(mcsa_truncation_bound(loop, 5)));
    assert_true(mcsa_horizon_for(1, 0.5) == UINT64_MAX);
    assert_true(mcsa_horizon_for(0.5, 0) == UINT64_C(1) << 63);
    assert_ok(mcsa_last_step_needed(MODEL(1, 0.375, {0, 0, 0, 1, 0}), 1000, &last));
    assert_int_equal(last, 70); /* 0.375^71 is the first power below 2^-100 */
    assert_refused(mcsa_policy_iteration(loop, 0, &policy, &v), "below 1");
    assert_ok(mcsa_last_step_needed(loop, longest, &last));
    assert_refused(mcsa_truncated_return(loop, &policy, longest + 1, &v, NULL),
                   mcsa_format(arena, "the limit is %.0f", (double)longest));
}

TEST(the_max_norm_ignores_signs_and_is_infinite_for_nan)
{
    assert_close(mcsa_max_norm(0, NULL), 0, 0);
    assert_close(mcsa_max_norm(3, (double[]){-3, 2, 1, 9}), 3, 0);
    assert_true(isinf(mcsa_max_norm(2, (double[]){1, NAN})));
}

static void never_called(double fraction)
{
    fail_msg("a loop reported the progress %g, though it is only part of a job", fraction);
}

static double count_visits(const void *visits, size_t first, size_t end)
{
    for (size_t s = first; s < end; s++)
        ((char *)visits)[s]++;
    return first <= 500 && 500 < end ? 0.5 : 0.25;
}

TEST(a_shared_loop_visits_each_state_once_and_keeps_the_largest_answer)
{
    enum { STATES = 1001 };
    for (size_t transitions = 1; transitions < 100000000; transitions *= 7) {
        char *visits = MCSA_NEW(arena, char, STATES);
        assert_close(mcsa_for_states((mcsa_workers){.threads = 3, .progress = never_called}, STATES,
                                     transitions, count_visits, visits),
                     0.5, 0);
        for (size_t s = 0; s < STATES; s++)
            assert_int_equal(visits[s], 1);
    }
}

static mcsa_status solve_three_models(mcsa_arena *arena, double *answer)
{
    enum { TOO_MANY_TO_ELIMINATE = 300 };
    const mcsa_transition unsorted[] = {{1, 0, 0, 1, 1}, {0, 0, 1, 1, 2}};
    mcsa_mdp *models[3];
    MCSA_TRY(mcsa_grid_build(arena, (mcsa_grid){1, 2, ".T", 0.5, .target = 1}, models));
    MCSA_TRY(mcsa_mdp_build(arena, (mcsa_mdp_spec){2, 2, unsorted, .gamma = 0.5}, models + 1));
    MCSA_TRY(
        mcsa_mdp_random(arena, test_source("large"), TOO_MANY_TO_ELIMINATE, 1, 1, 0.1, models + 2));
    for (size_t i = 0; i < MCSA_COUNT(models); i++) {
        double v[TOO_MANY_TO_ELIMINATE] = {0};
        mcsa_policy policy;
        MCSA_TRY(mcsa_policy_random(arena, test_source("policy"), &models[i]->shape, &policy));
        MCSA_TRY(mcsa_policy_iteration(models[i], 0, &policy, v));
        *answer += v[0];
    }
    return mcsa_ok();
}

TEST(a_lack_of_memory_is_reported)
{
    assert_survives_lack_of_memory(solve_three_models);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_model_is_accepted_up_to_each_limit_and_refused_beyond_it),
        UNIT(a_bad_sum_is_traced_to_the_first_row_of_its_pair),
        UNIT(a_grid_needs_cells_but_not_too_many),
        UNIT(discount_one_has_no_bound_no_textbook_evaluation_and_a_longest_horizon),
        UNIT(the_max_norm_ignores_signs_and_is_infinite_for_nan),
        UNIT(a_shared_loop_visits_each_state_once_and_keeps_the_largest_answer),
        UNIT(a_lack_of_memory_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
