#include "mc/learner.h"
#include "tests/mdp/models.h"

static const mcsa_method METHODS[] = {MCSA_RACING, MCSA_MC_BASIC, MCSA_MC_CONTROL};

/* One decision after a terminal state. Actions 1 and 2 tie for best. */
static mcsa_mdp *one_decision(mcsa_arena *arena)
{
    return MODEL(2, 1, {1, 0, 0, 1, -2}, {1, 1, 0, 1, -1}, {1, 2, 0, 1, -1});
}

static mcsa_learner opened(mcsa_arena *arena, const mcsa_mdp *mdp, mcsa_learning_plan plan)
{
    mcsa_learner learner;
    assert_ok(
        mcsa_learner_open(arena, sampler_of(arena, mdp), plan, test_source("learner"), &learner));
    return learner;
}

static mcsa_learner learned(mcsa_arena *arena, const mcsa_mdp *mdp, mcsa_learning_plan plan)
{
    mcsa_learner learner = opened(arena, mdp, plan);
    for (double before = 0; !learner.finished; before = learner.progress) {
        assert_ok(mcsa_learner_advance(&learner));
        assert_true(learner.progress > before && learner.progress <= 1);
    }
    assert_ok(mcsa_learner_conclude(&learner));
    return learner;
}

TEST(each_method_finds_the_values_the_ties_and_one_best_action)
{
    for (size_t i = 0; i < MCSA_COUNT(METHODS); i++) {
        mcsa_learner learner =
            learned(arena, one_decision(arena), mcsa_usual_plan(METHODS[i], 1, 0));
        assert_memory_equal(learner.returns.q, ((double[]){-2, -1, -1}), 3 * sizeof(double));
        assert_memory_equal(learner.tied, ((bool[]){false, true, true}), 3 * sizeof(bool));
        assert_memory_equal(learner.greedy.probability, ((double[]){0, 1, 0}), 3 * sizeof(double));
        assert_int_equal(learner.rewards, learner.episodes);
        assert_true(learner.iterations < 10);
    }
}

TEST(a_budget_is_spent_exactly_unless_the_learner_may_stop_early)
{
    for (size_t i = 0; i < MCSA_COUNT(METHODS); i++) {
        mcsa_learning_plan plan = {METHODS[i], {.gamma = 1}, .episodes = 999, .iterations = 3};
        mcsa_learner learner = learned(arena, one_decision(arena), plan);
        assert_close(learner.progress, 1, 0);
        assert_int_equal(learner.iterations, METHODS[i] == MCSA_MC_CONTROL ? 0 : 3);
        if (METHODS[i] == MCSA_RACING)
            continue;
        assert_int_equal(learner.episodes, METHODS[i] == MCSA_MC_BASIC ? 3 * 3 * 999 : 999);
        assert_int_equal(learner.returns.visits[0], METHODS[i] == MCSA_MC_BASIC ? 999 : 333);
    }
}

/* One action follows the first, so q shows which policy was evaluated. */
TEST(mc_basic_evaluates_the_initial_policy_softened_by_the_epsilon_of_its_first_episode)
{
    mcsa_mdp *mdp = MODEL(3, 1, {0, 0, 1, 1, 0}, {1, 0, 2, 1, 0}, {1, 1, 2, 1, 1});
    mcsa_policy initial = {&mdp->shape, (double[]){1, 1, 0}};
    mcsa_control_plan control = {1, 1, .epsilon = mcsa_power_steps(0.5, 0, 1), .initial = &initial};
    mcsa_learning_plan plan = {MCSA_MC_BASIC, control, .episodes = 10000, .iterations = 2};
    mcsa_learner learner = opened(arena, mdp, plan);
    assert_memory_equal(learner.greedy.probability, initial.probability, 3 * sizeof(double));
    assert_ok(mcsa_learner_advance(&learner));
    assert_close(learner.returns.q[0], 0.25, hoeffding(1, 10000));
    assert_ok(mcsa_learner_advance(&learner));
    assert_close(learner.epsilon, 0.5 / 30001, 1e-20);

    plan.control.epsilon = mcsa_constant_steps(-1);
    learner = opened(arena, mdp, plan);
    assert_refused(mcsa_learner_advance(&learner), "at k = 1 it");
}

TEST(control_keeps_its_initial_policy_until_a_state_has_tried_every_action)
{
    mcsa_mdp *mdp = MODEL(3, 1, {0, 0, 2, 1, 1}, {0, 1, 2, 1, 0}, {1, 0, 2, 1, 1}, {1, 1, 2, 1, 0});
    mcsa_policy initial = {&mdp->shape, (double[]){0.4, 0.6, 0.4, 0.6}};
    mcsa_control_plan control = {1, .epsilon = mcsa_power_steps(0.75, 0, 1), .initial = &initial};
    mcsa_learner learner =
        learned(arena, mdp, (mcsa_learning_plan){MCSA_MC_CONTROL, control, .episodes = 3});
    assert_memory_equal(learner.greedy.probability, ((double[]){1, 0, 0, 1}), 4 * sizeof(double));
    assert_memory_equal(learner.tied, ((bool[]){true, false, false, true}), 4 * sizeof(bool));
    assert_close(learner.epsilon, 0.25, 0);
}

static mcsa_status mark_one_tie(mcsa_learner *learner)
{
    learner->tied[learner->iterations] = true;
    return mcsa_ok();
}

TEST(another_method_runs_its_iterations_and_keeps_its_own_ties)
{
    mcsa_learning_plan plan = {MCSA_OTHER_METHOD, .iterations = 2, .may_stop_early = true,
                               .iterate = mark_one_tie};
    assert_memory_equal(learned(arena, one_decision(arena), plan).tied,
                        ((bool[]){true, true, false}), 3 * sizeof(bool));
}

TEST(racing_needs_two_episodes)
{
    mcsa_learner learner;
    const mcsa_sampler *sampler = sampler_of(arena, one_decision(arena));
    mcsa_learning_plan plan = {MCSA_RACING, .episodes = 1};
    assert_refused(mcsa_learner_open(arena, sampler, plan, test_source(""), &learner),
                   "at least 2");
    plan.episodes = 2;
    assert_ok(mcsa_learner_open(arena, sampler, plan, test_source(""), &learner));
}

static mcsa_status learn_by_each_method(mcsa_arena *arena, double *answer)
{
    mcsa_mdp *mdp;
    const mcsa_sampler *sampler;
    mcsa_source source = test_source("memory");
    source.workers.threads = 1;
    MCSA_TRY(mcsa_mdp_random(arena, source, 1, 2, 1, 0.5, &mdp));
    mdp->reward_noise = mcsa_normal(0, 1e-9);
    MCSA_TRY(mcsa_sampler_open(arena, mdp, &sampler));
    for (size_t i = 0; i < MCSA_COUNT(METHODS); i++) {
        mcsa_learner learner;
        mcsa_learning_plan plan = {METHODS[i], {.horizon = 500}, .episodes = 20, .iterations = 1};
        MCSA_TRY(mcsa_learner_open(arena, sampler, plan, source, &learner));
        MCSA_TRY(mcsa_learner_advance(&learner));
        MCSA_TRY(mcsa_learner_conclude(&learner));
        *answer += learner.returns.q[0] + learner.tied[1] + learner.greedy.probability[0];
    }
    return mcsa_ok();
}

TEST(a_lack_of_memory_is_reported)
{
    assert_survives_lack_of_memory(learn_by_each_method);
}

TEST(control_may_stop_at_200_million_rewards_once_each_pair_has_had_100_episodes)
{
    for (int shortfall = 0; shortfall < 4; shortfall++) {
        mcsa_learner learner =
            opened(arena, one_decision(arena), mcsa_usual_plan(MCSA_MC_CONTROL, 1, 0));
        uint64_t batch = 282 / 16 + 1;
        learner.control.episodes = 300 - batch - (shortfall == 1);
        learner.control.rewards = 200000000 - batch - (shortfall == 2);
        learner.plan.may_stop_early = shortfall != 3;
        assert_ok(mcsa_learner_advance(&learner));
        assert_int_equal(learner.finished, shortfall == 0);
    }
}

TEST(the_usual_plans_are_those_of_the_manual)
{
    mcsa_learning_plan basic = mcsa_usual_plan(MCSA_MC_BASIC, 0.5, 7);
    assert_true(basic.episodes == 1000 && basic.iterations == 30);
    assert_true(basic.control.gamma == 0.5 && basic.control.horizon == 7);
    assert_int_equal(mcsa_usual_plan(MCSA_RACING, 1, 0).iterations, 1000);
    assert_int_equal(mcsa_usual_plan(MCSA_MC_CONTROL, 1, 0).episodes, 200000);
}

TEST(racing_may_stop_at_5e9_rewards_once_it_has_had_30_iterations)
{
    static const struct {
        mcsa_method method;
        bool may_stop_early;
        uint64_t iterations, rewards;
        double progress;
    } cases[] = {
        {MCSA_RACING, true, 59, 9000000000, 1},     {MCSA_RACING, true, 14, 9000000000, 0.5},
        {MCSA_RACING, true, 59, 1000000000, 0.2},   {MCSA_RACING, true, 59, 0, 0.06},
        {MCSA_RACING, false, 59, 9000000000, 0.06}, {MCSA_MC_BASIC, true, 59, 9000000000, 0.06}};
    for (size_t i = 0; i < MCSA_COUNT(cases); i++) {
        mcsa_learner learner = opened(
            arena, one_decision(arena),
            (mcsa_learning_plan){
                cases[i].method, {.gamma = 1}, 5, 1000, .may_stop_early = cases[i].may_stop_early});
        learner.iterations = cases[i].iterations;
        learner.rewards = cases[i].rewards;
        assert_ok(mcsa_learner_advance(&learner));
        assert_close(learner.progress, cases[i].progress, 1e-3); /* it draws 4e6 more */
        assert_true(learner.returns.visits[0] >= 5);
    }
}

static void never_called(double fraction)
{
    fail_msg("an iteration reported its own progress, %g", fraction);
}

TEST(racing_goes_on_after_an_iteration_that_changed_the_policy)
{
    mcsa_source source = test_source("learner");
    source.workers.progress = never_called;
    mcsa_learner learner;
    assert_ok(mcsa_learner_open(arena, sampler_of(arena, one_decision(arena)),
                                mcsa_usual_plan(MCSA_RACING, 1, 0), source, &learner));
    assert_ok(mcsa_learner_advance(&learner));
    assert_false(learner.finished);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(each_method_finds_the_values_the_ties_and_one_best_action),
        UNIT(a_budget_is_spent_exactly_unless_the_learner_may_stop_early),
        UNIT(mc_basic_evaluates_the_initial_policy_softened_by_the_epsilon_of_its_first_episode),
        UNIT(control_keeps_its_initial_policy_until_a_state_has_tried_every_action),
        UNIT(another_method_runs_its_iterations_and_keeps_its_own_ties),
        UNIT(racing_needs_two_episodes),
        UNIT(a_lack_of_memory_is_reported),
        UNIT(control_may_stop_at_200_million_rewards_once_each_pair_has_had_100_episodes),
        UNIT(the_usual_plans_are_those_of_the_manual),
        UNIT(racing_may_stop_at_5e9_rewards_once_it_has_had_30_iterations),
        UNIT(racing_goes_on_after_an_iteration_that_changed_the_policy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
