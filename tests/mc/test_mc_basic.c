#include "mc/mc_basic.h"
#include "solver/solve.h"
#include "tests/mdp/models.h"

TEST(one_long_episode_a_pair_solves_any_deterministic_model)
{
    for (uint64_t m = 0; m < 10; m++) {
        mcsa_mdp *mdp = random_model(arena, m, 12, 3, 1, 0.8);
        mcsa_sampling sampling = {sampler_of(arena, mdp), {0.8, 200, 1}, test_source("basic")};
        mcsa_policy policy = uniform_policy(arena, mdp);
        double q[36];
        bool changed = true;
        for (uint64_t k = 0; changed && k < 100; k++)
            assert_ok(
                mcsa_mc_basic_step(mcsa_sampling_evaluator(&sampling), k, &policy, q, &changed));
        mcsa_solution best;
        assert_ok(mcsa_solve(arena, mdp, (mcsa_question){0}, &best));
        assert_false(changed);
        assert_memory_equal(policy.probability, best.greedy.probability, sizeof q);
    }
}

TEST(each_iteration_draws_new_episodes)
{
    mcsa_mdp *mdp = random_model(arena, 0, 1, 1, 4, 0.9);
    mcsa_sampling sampling = {sampler_of(arena, mdp), {0.9, 50, 10}, test_source("basic")};
    mcsa_policy policy = uniform_policy(arena, mdp);
    double q[3];
    bool changed;
    for (uint64_t i = 0; i < 3; i++)
        assert_ok(mcsa_mc_basic_step(mcsa_sampling_evaluator(&sampling), i % 2, &policy, q + i,
                                     &changed));
    assert_true(q[0] != q[1] && q[0] == q[2]);
}

static mcsa_status copy_values(const void *values, const mcsa_policy *policy, uint64_t k, double *q)
{
    (void)k;
    memcpy(q, values, policy->shape->pairs * sizeof *q);
    return mcsa_ok();
}

TEST(a_gain_within_the_rounding_of_the_largest_estimate_changes_no_action)
{
    const mcsa_shape shape = {1, 3, (size_t[]){0, 3}};
    for (int power = -40; power <= 40; power += 40)
        for (int clear = 0; clear < 2; clear++) {
            double values[] = {0, ldexp(clear ? 0x1.8p-48 : 0x1.8p-49, power), -ldexp(1, power)},
                   q[3];
            mcsa_policy policy = {&shape, (double[]){1, 0, 0}};
            bool changed;
            assert_ok(
                mcsa_mc_basic_step((mcsa_evaluator){copy_values, values}, 1, &policy, q, &changed));
            assert_int_equal(changed, clear);
        }
}

TEST(the_largest_estimate_may_be_the_first)
{
    const mcsa_shape shape = {1, 3, (size_t[]){0, 3}};
    double values[] = {-1, 0, 0x1p-50}, q[3];
    mcsa_policy policy = {&shape, (double[]){0, 1, 0}};
    bool changed;
    assert_ok(mcsa_mc_basic_step((mcsa_evaluator){copy_values, values}, 1, &policy, q, &changed));
    assert_false(changed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(one_long_episode_a_pair_solves_any_deterministic_model),
        UNIT(each_iteration_draws_new_episodes),
        UNIT(a_gain_within_the_rounding_of_the_largest_estimate_changes_no_action),
        UNIT(the_largest_estimate_may_be_the_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
