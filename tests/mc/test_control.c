#include "mc/control.h"
#include "tests/mdp/models.h"

static mcsa_control learned(mcsa_arena *arena, const mcsa_mdp *mdp, mcsa_control_plan plan,
                            uint64_t episodes)
{
    mcsa_control control;
    plan.gamma = mdp->gamma;
    assert_ok(
        mcsa_control_open(arena, sampler_of(arena, mdp), plan, test_source("control"), &control));
    assert_ok(mcsa_control_run(&control, episodes));
    return control;
}

TEST(first_and_every_visit_differ)
{
    mcsa_mdp *loop = MODEL(1, 1, {0, 0, 0, 1, 1});
    mcsa_control first = learned(arena, loop, (mcsa_control_plan){.horizon = 2}, 1);
    mcsa_control every =
        learned(arena, loop, (mcsa_control_plan){.horizon = 2, .visit = MCSA_EVERY_VISIT}, 1);
    assert_close(first.returns.q[0], 3, 0);
    assert_close(every.returns.q[0], 2, 0);
    assert_int_equal(every.returns.visits[0], 3);
    assert_int_equal(every.rewards, 3);
}

TEST(a_first_visit_belongs_to_the_pair)
{
    mcsa_mdp *mdp = MODEL(2, 1, {0, 0, 0, 1, 0}, {0, 1, 1, 1, 1});
    mcsa_returns returns;
    assert_ok(mcsa_returns_open(arena, &mdp->shape, 1, MCSA_FIRST_VISIT, &returns));
    mcsa_returns_add(&returns, (mcsa_visit[]){{0, 0}, {1, 1}}, 2, 2);
    for (size_t pair = 0; pair < 2; pair++) {
        assert_int_equal(returns.visits[pair], 1);
        assert_close(returns.q[pair], 1, 0);
    }
}

TEST(the_tail_completes_returns_and_gets_none)
{
    mcsa_control_plan plan = {.horizon = 60, .tail = 50, .visit = MCSA_EVERY_VISIT};
    mcsa_control control = learned(arena, MODEL(1, 0.5, {0, 0, 0, 1, 1}), plan, 1);
    assert_int_equal(control.returns.visits[0], 11);
    assert_close(control.returns.q[0], 2, 0x1p-50);
}

TEST(ties_do_not_lock_in_the_first_action)
{
    mcsa_mdp *mdp = MODEL(2, 0.9, {0, 0, 0, 1, 0}, {0, 1, 1, 1, 1});
    mcsa_control_plan plan = {.horizon = 50, .start = MCSA_START_ANY_STATE, .untried = INFINITY};
    mcsa_control control = learned(arena, mdp, plan, 5);
    mcsa_policy policy = uniform_policy(arena, mdp);
    assert_ok(mcsa_returns_greedy(&control.returns, &policy));
    assert_close(policy.probability[1], 1, 0);
}

TEST(tied_actions_are_taken_equally)
{
    mcsa_mdp *mdp = MODEL(1, 0, {0, 0, 0, 1, 1}, {0, 1, 0, 1, 0}, {0, 2, 0, 1, 1}, {0, 3, 0, 1, 1});
    mcsa_control_plan plan = {
        .start = MCSA_START_ONE_STATE, .epsilon = mcsa_constant_steps(0.2), .untried = 1};
    mcsa_control control = learned(arena, mdp, plan, 1000);
    memset(control.returns.visits, 0, 4 * sizeof(uint64_t));
    control.returns.visits[1] = 1;
    assert_ok(mcsa_control_run(&control, 200000));
    for (size_t a = 0; a < 4; a++)
        assert_close((double)(control.returns.visits[a] - (a == 1)) / 200000,
                     0.05 + (a == 1 ? 0 : 0.8 / 3), hoeffding(1, 200000));
}

TEST(an_action_with_no_return_neither_wins_nor_loses)
{
    mcsa_mdp *mdp = MODEL(2, 0, {0, 0, 0, 1, 0}, {0, 1, 0, 1, 0}, {1, 0, 0, 1, 0}, {1, 1, 0, 1, 0});
    mcsa_returns returns;
    mcsa_policy policy = uniform_policy(arena, mdp);
    assert_ok(mcsa_returns_open(arena, &mdp->shape, 0, MCSA_FIRST_VISIT, &returns));
    mcsa_returns_add(&returns, (mcsa_visit[]){{1, -5}}, 1, 1);
    assert_ok(mcsa_returns_greedy(&returns, &policy));
    assert_memory_equal(policy.probability, ((double[]){0, 1, 0.5, 0.5}), 4 * sizeof(double));
}

TEST(exploring_starts_skip_no_pair)
{
    mcsa_mdp *mdp = random_model(arena, 0, 25, 5, 2, 0.9);
    mcsa_control control = learned(arena, mdp, (mcsa_control_plan){0}, 125);
    for (size_t pair = 0; pair < 125; pair++)
        assert_int_equal(control.returns.visits[pair], 1);
}

TEST(splitting_a_run_changes_nothing)
{
    mcsa_mdp *mdp = random_model(arena, 0, 10, 3, 3, 0.9);
    mcsa_control_plan plan = {
        .horizon = 20, .start = MCSA_START_ANY_STATE, .epsilon = mcsa_power_steps(3, 0, 0.5)};
    mcsa_control whole = learned(arena, mdp, plan, 900), split = learned(arena, mdp, plan, 7);
    assert_close(split.epsilon, 1, 0);
    assert_ok(mcsa_control_run(&split, 893));
    assert_close(split.epsilon, 0.1, 1e-16);
    assert_memory_equal(whole.returns.q, split.returns.q, 30 * sizeof(double));
}

/* An episode of one step shows the greedy choice, whatever keeps track of it. */
TEST(the_action_taken_is_always_a_best_one)
{
    for (uint32_t actions = 1; actions < 100; actions += 1 + actions / 2) {
        mcsa_mdp *mdp = random_model(arena, actions, 3, actions, 3, 0);
        mcsa_control_plan plan = {.start = MCSA_START_ONE_STATE, .untried = 0.5};
        mcsa_control control = learned(arena, mdp, plan, 0);
        double *worth = doubles(arena, actions);
        for (size_t k = 0; k < 500; k++) {
            if (k % 50 == 49)
                mcsa_returns_add(&control.returns, (mcsa_visit[]){{k % actions, 2}}, 1, 1);
            for (size_t a = 0; a < actions; a++)
                worth[a] = control.returns.visits[a] ? control.returns.q[a] : plan.untried;
            assert_ok(mcsa_control_run(&control, 1));
            for (size_t a = 0; a < actions; a++)
                assert_true(worth[a] <= worth[control.returns.updated[0]]);
        }
    }
}

TEST(bad_plans_are_refused)
{
    const mcsa_sampler *sampler = sampler_of(arena, MODEL(2, 0.9, {0, 0, 1, 1, 0}));
    mcsa_source source = test_source("control");
    mcsa_control control;
    mcsa_control_plan ended = {.start = MCSA_START_ONE_STATE, .start_state = 1};
    mcsa_control_plan endless = {.horizon = UINT64_MAX}, all_tail = {.tail = 1};
    mcsa_control_plan negative = {.epsilon = mcsa_constant_steps(-1)};
    assert_refused(mcsa_control_open(arena, sampler, ended, source, &control), "not terminal");
    assert_refused(mcsa_control_open(arena, sampler, endless, source, &control), "at most");
    assert_refused(mcsa_control_open(arena, sampler, all_tail, source, &control), "tail");
    assert_ok(mcsa_control_open(arena, sampler, negative, source, &control));
    assert_refused(mcsa_control_run(&control, 1), "k = 1 it");
    endless.horizon = 100000001;
    assert_refused(mcsa_control_open(arena, sampler, endless, source, &control), "at most");
    all_tail.horizon = all_tail.tail = 100000000;
    assert_ok(mcsa_control_open(arena, sampler, all_tail, source, &control));
}

TEST(an_episode_ends_in_a_terminal_state_that_comes_first)
{
    mcsa_mdp *mdp = MODEL(2, 1, {1, 0, 0, 1, 1});
    assert_int_equal(learned(arena, mdp, (mcsa_control_plan){.horizon = 9}, 1).rewards, 1);
}

TEST(the_greedy_policy_is_the_initial_one_in_each_state_that_has_no_returns)
{
    mcsa_mdp *mdp = MODEL(2, 1, {0, 0, 0, 1, 0}, {0, 1, 0, 1, 0}, {1, 0, 0, 1, 0}, {1, 1, 0, 1, 0});
    mcsa_policy initial = {&mdp->shape, (double[]){1, 0, 0, 1}}, found = uniform_policy(arena, mdp);
    mcsa_control control = learned(arena, mdp, (mcsa_control_plan){.initial = &initial}, 0);
    assert_ok(mcsa_control_greedy(&control, &found));
    assert_memory_equal(found.probability, initial.probability, 4 * sizeof(double));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(first_and_every_visit_differ),
        UNIT(a_first_visit_belongs_to_the_pair),
        UNIT(the_tail_completes_returns_and_gets_none),
        UNIT(ties_do_not_lock_in_the_first_action),
        UNIT(tied_actions_are_taken_equally),
        UNIT(an_action_with_no_return_neither_wins_nor_loses),
        UNIT(exploring_starts_skip_no_pair),
        UNIT(splitting_a_run_changes_nothing),
        UNIT(the_action_taken_is_always_a_best_one),
        UNIT(bad_plans_are_refused),
        UNIT(an_episode_ends_in_a_terminal_state_that_comes_first),
        UNIT(the_greedy_policy_is_the_initial_one_in_each_state_that_has_no_returns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
