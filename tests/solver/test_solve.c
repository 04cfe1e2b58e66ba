#include <float.h>

#include "mdp/bellman.h"
#include "mdp/grid.h"
#include "mdp/max_norm.h"
#include "mdp/policy_iteration.h"
#include "solver/evaluation.h"
#include "solver/solve.h"
#include "tests/mdp/models.h"

static mcsa_solution solved(mcsa_arena *arena, const mcsa_mdp *mdp, mcsa_question question)
{
    mcsa_solution solution;
    assert_ok(mcsa_solve(arena, mdp, question, &solution));
    return solution;
}

/* Value iteration, until the discount has left nothing of its start. */
static void assert_matches_value_iteration(mcsa_arena *arena, const mcsa_mdp *mdp, double epsilon)
{
    const mcsa_shape *shape = &mdp->shape;
    double *v = doubles(arena, shape->states), *q = doubles(arena, shape->pairs);
    mcsa_policy policy = uniform_policy(arena, mdp);
    for (int k = 0; pow(mdp->gamma, k) > 1e-18; k++) {
        mcsa_action_values(mdp, v, q);
        mcsa_policy_improve(&policy, q, 0);
        mcsa_policy_soften(&policy, epsilon);
        mcsa_policy_average(&policy, q, v);
    }
    mcsa_solution solution = solved(arena, mdp, (mcsa_question){.epsilon = epsilon});
    double rounding = 32 * DBL_EPSILON * (1 + mcsa_max_norm(shape->states, v)) / (1 - mdp->gamma);
    assert_true(solution.error_bound <= 2 * rounding);
    for (size_t s = 0; s < shape->states; s++)
        assert_close(solution.v[s], v[s], solution.error_bound + rounding);
}

TEST(random_models_of_every_density_match_value_iteration)
{
    for (uint32_t i = 0; i < 24; i++)
        assert_matches_value_iteration(
            arena, random_model(arena, i, 3 + 20 * i, 1 + i % 4, 1 + i % 3 * (i % 5), 0.95),
            i % 2 ? 0.3 : 0);
}

TEST(a_maze_matches_value_iteration)
{
    enum { SIDE = 30, CELLS = SIDE * SIDE };
    char cells[CELLS];
    mcsa_stream *stream = test_stream(arena, "maze");
    for (size_t s = 0; s < CELLS; s++)
        cells[s] = mcsa_next_index(stream, 4) ? '.' : '#';
    cells[mcsa_next_index(stream, CELLS)] = 'T';
    mcsa_mdp *mdp;
    assert_ok(
        mcsa_grid_build(arena, (mcsa_grid){SIDE, SIDE, cells, 0.97, 0, -10, 1, -1, false}, &mdp));
    assert_matches_value_iteration(arena, mdp, 0);
    assert_matches_value_iteration(arena, mdp, 0.1);
}

/* Each state gets a tempting action, into a trap that is not worth it. */
TEST(a_trap_with_a_huge_penalty_does_not_blur_the_other_values)
{
    for (uint32_t states = 2; states < 3000; states *= 3) {
        mcsa_mdp *plain = random_model(arena, states, states, 3, 1 + states % 5, 0.95);
        mcsa_transition *rows = MCSA_NEW(arena, mcsa_transition, 17 * (size_t)states);
        size_t count = 0;
        assert_non_null(rows);
        for (uint32_t pair = 0; pair < 3 * states; pair++)
            for (size_t t = plain->first_transition[pair]; t < plain->first_transition[pair + 1];
                 t++)
                rows[count++] = (mcsa_transition){pair / 3, pair % 3, plain->next[t],
                                                  plain->probability[t], plain->reward[t]};
        for (uint32_t s = 0; s <= states; s++)
            rows[count++] = (mcsa_transition){s, 3, states, 1, s == states ? -1e30 : s % 2 * 2.0};
        mcsa_solution with =
            solved(arena, model_from(arena, states + 1, 0.95, count, rows), (mcsa_question){0});
        mcsa_solution without = solved(arena, plain, (mcsa_question){0});
        for (size_t s = 0; s < states; s++)
            assert_close(with.v[s], without.v[s], 64 * DBL_EPSILON * 1024 / (0.05 * 0.05));
    }
}

TEST(threads_change_no_bit)
{
    mcsa_mdp *mdp = random_model(arena, 0, 10000, 3, 6, 0.99);
    mcsa_solution one = solved(arena, mdp, (mcsa_question){.workers.threads = 1});
    mcsa_solution seven = solved(arena, mdp, (mcsa_question){.workers.threads = 7});
    assert_memory_equal(one.v, seven.v, mdp->shape.states * sizeof(double));
    assert_memory_equal(one.tied, seven.tied, mdp->shape.pairs);
    assert_close(one.error_bound, seven.error_bound, 0);
}

enum { LENGTH = 20000 };

/* Positions along a line are numbered out of order, so that nothing can lean on the numbering. */
static uint32_t at(size_t position)
{
    return (uint32_t)(position * 7919 % (LENGTH + 1));
}

/* Action 0 waits, and action 1 moves. The last position is terminal; the first, unless `reflects`.
 */
static mcsa_mdp *line(mcsa_arena *arena, double gamma, double forward, double toll, double prize,
                      bool reflects)
{
    mcsa_transition *rows = MCSA_NEW(arena, mcsa_transition, 3 * (size_t)LENGTH);
    size_t count = 0;
    for (size_t i = !reflects; rows && i < LENGTH; i++) {
        rows[count++] = (mcsa_transition){at(i), 0, at(i), 1, -toll};
        rows[count++] =
            (mcsa_transition){at(i), 1, at(i + 1), forward, (i + 1 == LENGTH) * prize - toll};
        rows[count++] = (mcsa_transition){at(i), 1, at(i - (i > 0)), 1 - forward, -toll};
    }
    return model_from(arena, LENGTH + 1, gamma, count, rows);
}

TEST(a_distant_reward_is_found)
{
    mcsa_solution solution = solved(arena, line(arena, 0.9999, 1, 0, 1, true), (mcsa_question){0});
    assert_true(solution.error_bound < 1e-10);
    for (size_t i = 0; i < LENGTH; i++)
        assert_close(solution.v[at(i)], pow(0.9999, (double)(LENGTH - 1 - i)),
                     solution.error_bound);
}

TEST(a_long_walk_takes_the_known_time)
{
    mcsa_solution solution = solved(arena, line(arena, 1, 0.5, 1, 0, false), (mcsa_question){0});
    double longest = LENGTH / 2.0 * LENGTH / 2;
    assert_true(solution.error_bound < 16 * DBL_EPSILON * longest * longest);
    for (size_t i = 0; i <= LENGTH; i++)
        assert_close(solution.v[at(i)], -(double)(i * (LENGTH - i)), solution.error_bound);
}

TEST(a_gambler_who_may_wait_for_free_still_plays)
{
    mcsa_mdp *mdp = line(arena, 1, 0.5, 0, 1, false);
    mcsa_solution solution = solved(arena, mdp, (mcsa_question){0});
    assert_true(solution.error_bound < 16 * DBL_EPSILON * LENGTH * LENGTH);
    for (size_t i = 1; i < LENGTH; i++) {
        assert_close(solution.v[at(i)], (double)i / LENGTH, solution.error_bound);
        assert_int_equal(mcsa_policy_action(&solution.greedy, at(i)), 1);
    }
}

/* Kac: the mean time for a walk on a torus to return is the number of its states. */
TEST(a_walk_in_the_plane_returns_in_the_known_time)
{
    enum { SIDE = 70, CELLS = SIDE * SIDE };
    const uint32_t moves[][2] = {{1, 0}, {SIDE - 1, 0}, {0, 1}, {0, SIDE - 1}};
    mcsa_transition *rows = MCSA_NEW(arena, mcsa_transition, 4 * (size_t)CELLS);
    size_t count = 0;
    for (uint32_t s = 1; rows && s < CELLS; s++)
        for (size_t m = 0; m < 4; m++)
            rows[count++] = (mcsa_transition){
                s, 0, (s + moves[m][0]) % SIDE + (s / SIDE + moves[m][1]) % SIDE * SIDE, 0.25, 1};
    mcsa_solution solution =
        solved(arena, model_from(arena, CELLS, 1, count, rows), (mcsa_question){0});
    assert_true(solution.error_bound < 1e-5);
    assert_close(solution.v[1], CELLS - 1, solution.error_bound);
}

/* From state i the next is reached in 10 + 9 times the steps that the one before took. */
TEST(a_walk_against_a_drift_takes_an_astronomical_time)
{
    enum { MOST = 200 };
    mcsa_transition rows[2 * MOST];
    double crossing = 0, total = 0;
    for (uint32_t s = 0; s < MOST; s++) {
        rows[2 * (size_t)s] = (mcsa_transition){s, 0, s + 1, 0.1, 1};
        rows[2 * (size_t)s + 1] = (mcsa_transition){s, 0, s - (s > 0), 0.9, 1};
        total += crossing = 10 + 9 * crossing;
        mcsa_solution solution =
            solved(arena, model_from(arena, s + 2, 1, 2 * (size_t)s + 2, rows), (mcsa_question){0});
        assert_close(solution.v[0], total,
                     fmin(solution.error_bound, 0x1p30 * DBL_EPSILON * total));
    }
}

TEST(a_long_horizon_meets_the_infinite_one)
{
    mcsa_mdp *mdp = random_model(arena, 0, 30, 3, 3, 0.8);
    mcsa_policy policy = random_policy(arena, mdp);
    for (int given = 0; given < 2; given++) {
        mcsa_question question = {given ? &policy : NULL, .epsilon = 0.1, .horizon = 1000};
        mcsa_solution infinite = solved(arena, mdp, question);
        question.finite = true;
        mcsa_solution finite = solved(arena, mdp, question);
        for (size_t s = 0; s < 30; s++)
            assert_close(finite.v[s], infinite.v[s], finite.error_bound + infinite.error_bound);
    }
}

TEST(howard_agrees_and_stops_between_identical_actions)
{
    mcsa_mdp *models[] = {MODEL(1, 0.9, {0, 0, 0, 1, 0.1}, {0, 1, 0, 1, 0.1}),
                          random_model(arena, 0, 12, 4, 3, 0.9),
                          random_model(arena, 1, 300, 4, 3, 0.9)};
    for (size_t m = 0; m < MCSA_COUNT(models); m++) {
        mcsa_policy policy = uniform_policy(arena, models[m]);
        double *v = doubles(arena, models[m]->shape.states);
        assert_ok(mcsa_policy_iteration(models[m], 0.2, &policy, v));
        mcsa_solution solution = solved(arena, models[m], (mcsa_question){.epsilon = 0.2});
        assert_memory_equal(policy.probability, solution.greedy.probability,
                            policy.shape->pairs * sizeof *v);
        assert_close(v[0], solution.v[0], 2 * solution.error_bound);
    }
}

TEST(only_the_states_that_reach_a_paying_loop_have_no_value)
{
    mcsa_mdp *mdp = MODEL(5, 1, {0, 0, 1, 0.5, 0}, {0, 0, 4, 0.5, 0}, {1, 0, 1, 1, -1},
                          {2, 0, 3, 1, 7}, {3, 0, 3, 1, 0});
    mcsa_policy policy = uniform_policy(arena, mdp);
    double v[5];
    assert_refused(mcsa_evaluate(mdp, &policy, v), "state 0 is unbounded");
    assert_ok(mcsa_evaluate_where_finite((mcsa_workers){0}, mdp, &policy, v));
    assert_true(isnan(v[0]) && isnan(v[1]));
    assert_memory_equal(v + 2, ((double[]){7, 0, 0}), 3 * sizeof *v);
}

TEST(a_bound_of_zero_has_no_minus_sign)
{
    mcsa_solution solution;
    assert_ok(mcsa_solve(arena, MODEL(1, 0.9, {0, 0, 0, 1, 0}), (mcsa_question){0}, &solution));
    assert_false(signbit(solution.error_bound));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(random_models_of_every_density_match_value_iteration),
        UNIT(a_maze_matches_value_iteration),
        UNIT(a_trap_with_a_huge_penalty_does_not_blur_the_other_values),
        UNIT(threads_change_no_bit),
        UNIT(a_distant_reward_is_found),
        UNIT(a_long_walk_takes_the_known_time),
        UNIT(a_gambler_who_may_wait_for_free_still_plays),
        UNIT(a_walk_in_the_plane_returns_in_the_known_time),
        UNIT(a_walk_against_a_drift_takes_an_astronomical_time),
        UNIT(a_long_horizon_meets_the_infinite_one),
        UNIT(howard_agrees_and_stops_between_identical_actions),
        UNIT(only_the_states_that_reach_a_paying_loop_have_no_value),
        UNIT(a_bound_of_zero_has_no_minus_sign),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
