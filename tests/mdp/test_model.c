#include "mdp/bellman.h"
#include "mdp/policy_iteration.h"
#include "tests/mdp/models.h"

TEST(transitions_are_sorted_and_actions_may_differ_by_state)
{
    mcsa_mdp *mdp = MODEL(3, 0.5, {2, 7, 0, 0.25, 4}, {0, 1, 2, 1, 1}, {2, 3, 1, 1, 5},
                          {2, 7, 0, 0.75, 8}, {2, 7, 1, 0, 99});
    assert_memory_equal(mdp->shape.first_pair, ((size_t[]){0, 1, 1, 3}), 4 * sizeof(size_t));
    assert_memory_equal(mdp->mean_reward, ((double[]){1, 5, 7}), 3 * sizeof(double));
    assert_int_equal(mdp->first_transition[3], 4);
    assert_int_equal(mcsa_state_of_pair(&mdp->shape, 1), 2);
    assert_string_equal(mcsa_action_name(arena, mdp, 2), "7");
    assert_close(mcsa_look_ahead(mdp, (double[]){10, 0, 0}, 2), 12, 0);
}

TEST(bad_models_are_refused)
{
    const struct {
        mcsa_transition row;
        double gamma;
        const char *phrase;
    } cases[] = {
        {{0, 0, 0, 0.9, 0}, 0.5, "0.9"},         {{0, 0, 1, 1, 0}, 0.5, "lacks"},
        {{0, 0, 0, NAN, 0}, 0.5, "probability"}, {{0, 0, 0, 1, INFINITY}, 0.5, "finite"},
        {{0, 0, 0, 1, 0}, 1.5, "discount"},      {{0, 0, 0, 1, 0}, NAN, "discount"},
    };
    mcsa_mdp *mdp;
    for (size_t i = 0; i < MCSA_COUNT(cases); i++)
        assert_refused(mcsa_mdp_build(arena,
                                      (mcsa_mdp_spec){1, 1, &cases[i].row, .gamma = cases[i].gamma},
                                      &mdp),
                       cases[i].phrase);
}

TEST(a_softened_policy_induces_a_chain_that_agrees_with_its_look_ahead)
{
    enum { STATES = 9, PAIRS = 4 * STATES };
    mcsa_mdp *mdp = random_model(arena, 0, STATES, 4, 3, 0.7);
    mcsa_policy given = random_policy(arena, mdp), policy;
    assert_ok(mcsa_policy_softened(arena, &given, 0.4, &policy));
    double v[STATES] = {3, -1, 4, 1, -5, 9, 2, -6, 5}, q[PAIRS], backed_up[STATES], r[STATES],
           row[STATES];
    mcsa_action_values(mdp, v, q);
    mcsa_policy_average(&policy, q, backed_up);
    mcsa_policy_average(&policy, mdp->mean_reward, r);
    for (size_t s = 0; s < STATES; s++) {
        double sum = 0, future = 0;
        mcsa_policy_transition(mdp, &policy, s, row);
        for (size_t next = 0; next < STATES; next++) {
            assert_true(row[next] == 0 || row[next] > 1e-100);
            sum += row[next];
            future += row[next] * v[next];
        }
        assert_close(policy.probability[s], 0.6 * given.probability[s] + 0.1, 1e-15);
        assert_close(sum, 1, 1e-14);
        assert_close(backed_up[s], r[s] + 0.7 * future, 1e-13);
    }
}

TEST(improvement_keeps_a_tied_action)
{
    mcsa_policy policy = uniform_policy(arena, random_model(arena, 0, 1, 3, 1, 0.5));
    mcsa_policy_choose(&policy, 0, 2);
    assert_false(mcsa_policy_improve(&policy, (double[]){0, 0.1 + 0.2, 0.3}, 1e-15));
    assert_false(mcsa_policy_improve(&policy, (double[]){1, 0, 1}, 0));
    assert_true(mcsa_policy_improve(&policy, (double[]){1, 1, 0.3}, 1e-15));
    assert_int_equal(mcsa_policy_action(&policy, 0), 0);
    assert_true(mcsa_policy_improve(&policy, (double[]){0, 0.3, 0.1 + 0.2}, 1e-15));
    assert_int_equal(mcsa_policy_action(&policy, 0), 1);
}

TEST(nearly_right_probabilities_are_rescaled_and_impossible_moves_are_dropped)
{
    mcsa_mdp *mdp = MODEL(1, 0.5, {0, 0, 0, 0, 9}, {0, 0, 0, 0.499996, 2}, {0, 0, 0, 0.499996, 4});
    assert_int_equal(mdp->first_transition[1], 2);
    assert_close(mdp->probability[0], 0.5, 0);
    assert_close(mdp->mean_reward[0], 3, 0);
}

TEST(sorting_keeps_the_order_of_a_pair_s_transitions)
{
    enum { COUNT = 60 };
    mcsa_stream *stream = test_stream(arena, "order");
    for (size_t count = 1; count < COUNT; count++) {
        mcsa_transition rows[COUNT];
        double outcomes[3][3] = {0};
        for (size_t i = 0; i < count; i++) {
            rows[i] = (mcsa_transition){(uint32_t)mcsa_next_index(stream, 3),
                                        (uint32_t)mcsa_next_index(stream, 3), .reward = (double)i};
            outcomes[rows[i].state][rows[i].action]++;
        }
        for (size_t i = 0; i < count; i++)
            rows[i].probability = 1 / outcomes[rows[i].state][rows[i].action];
        const mcsa_mdp *mdp = model_from(arena, 3, 0.5, count, rows);
        for (size_t pair = 0; pair < mdp->shape.pairs; pair++) {
            size_t t = mdp->first_transition[pair], state = mcsa_state_of_pair(&mdp->shape, pair);
            for (size_t i = 0; i < count; i++)
                if (rows[i].state == state && rows[i].action == mdp->action[pair])
                    assert_close(mdp->reward[t++], rows[i].reward, 0);
            assert_int_equal(t, mdp->first_transition[pair + 1]);
        }
    }
}

TEST(the_width_of_a_tie_grows_with_the_values_and_the_condition_number)
{
    mcsa_mdp *mdp = MODEL(1, 0.75, {0, 0, 0, 1, 0}, {0, 1, 0, 1, 0});
    assert_close(mcsa_tie_width(mdp, (double[]){1, -8}), 16 * 0x1p-52 * 8 * 4, 0);
}

TEST(a_model_may_have_no_transition_at_all)
{
    assert_int_equal(model_from(arena, 2, 0.5, 0, NULL)->shape.pairs, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(transitions_are_sorted_and_actions_may_differ_by_state),
        UNIT(bad_models_are_refused),
        UNIT(a_softened_policy_induces_a_chain_that_agrees_with_its_look_ahead),
        UNIT(improvement_keeps_a_tied_action),
        UNIT(nearly_right_probabilities_are_rescaled_and_impossible_moves_are_dropped),
        UNIT(sorting_keeps_the_order_of_a_pair_s_transitions),
        UNIT(the_width_of_a_tie_grows_with_the_values_and_the_condition_number),
        UNIT(a_model_may_have_no_transition_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
