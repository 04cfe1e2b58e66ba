#include "mdp/evaluation.h"
#include "mdp/truncation.h"
#include "solver/evaluation.h"
#include "tests/mdp/models.h"

/* Adds up G and G^2 over every episode that goes on from this pair, each with its probability. */
static void enumerate(const mcsa_mdp *mdp, const mcsa_policy *policy, size_t pair, int steps_left,
                      double chance, double discount, double so_far, double sums[2])
{
    for (size_t t = mdp->first_transition[pair]; t < mdp->first_transition[pair + 1]; t++) {
        double g = so_far + discount * mdp->reward[t], p = chance * mdp->probability[t];
        const size_t *first = mdp->shape.first_pair + mdp->next[t];
        sums[0] += steps_left ? 0 : p * g;
        sums[1] += steps_left ? 0 : p * g * g;
        for (size_t i = first[0]; steps_left && i < first[1]; i++)
            enumerate(mdp, policy, i, steps_left - 1, p * policy->probability[i],
                      discount * mdp->gamma, g, sums);
    }
}

TEST(mean_and_variance_match_a_list_of_all_episodes)
{
    for (int horizon = 0; horizon < 5; horizon++) {
        mcsa_mdp *mdp = random_model(arena, (uint64_t)horizon, 4, 2, 2, 0.8);
        mcsa_policy policy = random_policy(arena, mdp);
        mcsa_policy_choose(&policy, 0, 1);
        double mean[8], variance[8];
        assert_ok(mcsa_truncated_return(mdp, &policy, (uint64_t)horizon, mean, variance));
        for (size_t pair = 0; pair < 8; pair++) {
            double sums[2] = {0, 0};
            enumerate(mdp, &policy, pair, horizon, 1, 1, 0, sums);
            assert_close(mean[pair], sums[0], 1e-12);
            assert_close(variance[pair], sums[1] - sums[0] * sums[0], 1e-12);
        }
    }
}

/* Copies of a small model side by side make a large one, with the same answers. */
TEST(skipping_steps_in_a_large_model_changes_only_rounding)
{
    enum { STATES = 16, PAIRS = 2 * STATES, COPIES = 1024, HORIZON = 150 };
    for (uint64_t i = 0; i < 2; i++) {
        mcsa_mdp *small = random_model(arena, i, STATES, 2, 4, i ? 1 : 0.99), *large;
        mcsa_transition *all = MCSA_NEW(arena, mcsa_transition, (size_t)4 * PAIRS * COPIES);
        size_t count = 0;
        for (uint32_t pair = 0; pair < PAIRS; pair++)
            for (size_t t = small->first_transition[pair]; t < small->first_transition[pair + 1];
                 t++)
                for (uint32_t copy = 0; copy < COPIES; copy++)
                    all[count++] = (mcsa_transition){copy * STATES + pair / 2, pair % 2,
                                                     copy * STATES + small->next[t],
                                                     small->probability[t], small->reward[t]};
        assert_ok(mcsa_mdp_build(
            arena, (mcsa_mdp_spec){(size_t)STATES * COPIES, count, all, .gamma = small->gamma},
            &large));
        mcsa_policy policy = uniform_policy(arena, small),
                    everywhere = uniform_policy(arena, large);
        static double mean[2][PAIRS * COPIES], variance[2][PAIRS * COPIES];
        assert_ok(mcsa_truncated_return(small, &policy, HORIZON, mean[0], variance[0]));
        assert_ok(mcsa_truncated_return(large, &everywhere, HORIZON, mean[1], variance[1]));
        for (size_t pair = 0; pair < PAIRS; pair++) {
            assert_close(mean[1][pair], mean[0][pair], 1e-9);
            assert_close(variance[1][pair], variance[0][pair], 1e-9);
        }
    }
}

TEST(the_bound_holds_and_is_reached)
{
    mcsa_mdp *models[] = {MODEL(1, 0.9, {0, 0, 0, 1, -2}), random_model(arena, 0, 10, 1, 3, 0.9)};
    for (size_t m = 0; m < 2; m++) {
        mcsa_policy policy = uniform_policy(arena, models[m]);
        double q[10], cut[10], bound = mcsa_truncation_bound(models[m], 9);
        assert_ok(mcsa_evaluate_q(models[m], &policy, q));
        assert_ok(mcsa_truncated_return(models[m], &policy, 9, cut, NULL));
        assert_close(fabs(q[0] - cut[0]), m == 0 ? bound : 0, m == 0 ? 1e-13 : bound);
    }
}

TEST(the_chosen_horizon_is_the_first_that_will_do)
{
    mcsa_stream *stream = test_stream(arena, "discounts");
    for (int i = 0; i < 100; i++) {
        double gamma = mcsa_next_uniform(stream), horizon = (double)mcsa_horizon_for(gamma, 1e-6);
        assert_true(pow(gamma, horizon + 1) <= 1e-6 && pow(gamma, horizon) > 1e-6);
    }
    assert_int_equal(mcsa_horizon_for(0, 1e-6), 0);
}

/* Copies of a chain of two states, each with two equally likely rows. */
static mcsa_mdp *large_chain(mcsa_arena *arena, const mcsa_transition rows[4])
{
    enum { ROWS = 1 << 16 };
    mcsa_transition *all = MCSA_NEW(arena, mcsa_transition, ROWS);
    for (uint32_t t = 0; t < ROWS; t++)
        all[t] = (mcsa_transition){t / 2, 0, t / 4 * 2 + rows[t % 4].next, 0.5, rows[t % 4].reward};
    return model_from(arena, ROWS / 2, 1, ROWS, all);
}

static void assert_return_from_0(mcsa_arena *arena, const mcsa_mdp *mdp, uint64_t horizon,
                                 double mean, double variance)
{
    mcsa_policy policy = uniform_policy(arena, mdp);
    double *means = doubles(arena, mdp->shape.pairs), *variances = doubles(arena, mdp->shape.pairs);
    assert_ok(mcsa_truncated_return(mdp, &policy, horizon, means, variances));
    assert_close(*means, mean, 1e-9 * fabs(mean));
    assert_close(*variances, variance, 1e-9 * variance);
}

/* Six steps pay three times in each state, and one of the two states pays nothing. */
TEST(no_step_is_skipped_in_a_periodic_chain_on_any_scale)
{
    for (int power = -40; power <= 40; power += 40)
        for (size_t paying = 0; paying < 2; paying++)
            for (int other = -1; other <= 1; other += 2) {
                double reward = ldexp(1, power);
                mcsa_transition rows[4] = {{.next = 1}, {.next = 1}};
                rows[2 * paying].reward = reward;
                rows[2 * paying + 1].reward = other * reward;
                assert_return_from_0(arena, large_chain(arena, rows), 5, other > 0 ? 3 * reward : 0,
                                     other > 0 ? 0 : 3 * reward * reward);
            }
}

/* Taken one by one, these steps would need 3e11 backups. */
TEST(millions_of_steps_are_skipped_once_the_chain_has_mixed)
{
    const double steps = 5e6;
    for (int shift = -9; shift <= 0; shift += 9) {
        const mcsa_transition rows[4] = {{.next = 1, .reward = 7},
                                         {.next = 1, .reward = 7},
                                         {.next = 1, .reward = shift - 1},
                                         {.next = 1, .reward = shift + 1}};
        assert_return_from_0(arena, large_chain(arena, rows), (uint64_t)steps, 7 + shift * steps,
                             steps);
    }
}

TEST(a_variance_that_still_grows_is_followed_after_the_mean_has_settled)
{
    assert_return_from_0(arena, MODEL(1, 1, {0, 0, 0, 0.5, -1}, {0, 0, 0, 0.5, 1}), 9, 0, 10);
}

TEST(an_overflow_off_the_policy_spoils_no_other_pair)
{
    mcsa_mdp *mdp = MODEL(3, 1, {0, 0, 2, 1, 1e308}, {0, 1, 0, 1, 1e308}, {1, 0, 0, 1, 0});
    mcsa_policy policy = uniform_policy(arena, mdp);
    mcsa_policy_choose(&policy, 0, 0);
    double mean[3] = {NAN, NAN, NAN}, variance[3] = {NAN, NAN, NAN};
    assert_ok(mcsa_truncated_return(mdp, &policy, 4, mean, variance));
    assert_close(mean[2], 1e308, 0);
    assert_close(variance[2], 0, 0);
}

/* A larger model is iterated, which would take some 4e13 steps here. */
TEST(up_to_256_states_are_evaluated_at_any_discount_below_one)
{
    mcsa_transition rows[257];
    double v[257];
    for (uint32_t s = 0; s < 257; s++)
        rows[s] = (mcsa_transition){s, 0, s, 1, 1};
    mcsa_mdp *mdp = model_from(arena, 256, 1 - 0x1p-40, 256, rows);
    mcsa_policy policy = uniform_policy(arena, mdp);
    assert_ok(mcsa_evaluate_discounted(mdp, &policy, v));
    assert_close(v[255], 0x1p40, 1e-3);
    mdp = model_from(arena, 257, 1 - 0x1p-40, 257, rows);
    policy = uniform_policy(arena, mdp);
    assert_refused(mcsa_evaluate_discounted(mdp, &policy, v), "too long");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(mean_and_variance_match_a_list_of_all_episodes),
        UNIT(skipping_steps_in_a_large_model_changes_only_rounding),
        UNIT(the_bound_holds_and_is_reached),
        UNIT(the_chosen_horizon_is_the_first_that_will_do),
        UNIT(no_step_is_skipped_in_a_periodic_chain_on_any_scale),
        UNIT(millions_of_steps_are_skipped_once_the_chain_has_mixed),
        UNIT(a_variance_that_still_grows_is_followed_after_the_mean_has_settled),
        UNIT(an_overflow_off_the_policy_spoils_no_other_pair),
        UNIT(up_to_256_states_are_evaluated_at_any_discount_below_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
