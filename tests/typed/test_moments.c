/* The moment oracle: what it spends, and when it gives up. test_law.c has it against brute force.
 */
#include "tests/typed/trials.h"

static const char HARMONIC[] = "x[1] = 0\nx[k+1] = x/2 + 1/k";

/* Four entries cost 2 each: 1 from 1, x from x and from 1, and the target. The two terms of 1/k
 * cost 3 each. */
enum { HARMONIC_STEP = 14 };

static double work_up_to(mcsa_arena *arena, question q, uint64_t last_k)
{
    q.means.last_k = last_k;
    mcsa_exact_means means = answer(arena, q, mcsa_run_moments);
    assert_int_equal(means.reached, last_k);
    return means.spent;
}

static uint64_t reached_with(mcsa_arena *arena, question q, double budget)
{
    q.means.budget = budget;
    return answer(arena, q, mcsa_run_moments).reached;
}

TEST(a_step_costs_by_its_entries_its_terms_and_its_bits)
{
    question q = question_of(arena, HARMONIC, "x", 1);
    assert_close(work_up_to(arena, q, 11) - work_up_to(arena, q, 10), HARMONIC_STEP, 1e-9);
    q.means.precision *= 3;
    assert_close(work_up_to(arena, q, 11) - work_up_to(arena, q, 10), 3 * HARMONIC_STEP, 1e-9);
}

TEST(it_runs_until_the_budget_ends_unless_the_first_step_is_out_of_reach)
{
    question q = question_of(arena, HARMONIC, "x", 4000);
    q.means.first_k = 3000;
    assert_int_equal(reached_with(arena, q, 3000 * HARMONIC_STEP), 3001);
    assert_int_equal(reached_with(arena, q, 3000 * HARMONIC_STEP - 1), 0);
}

TEST(the_algebra_has_a_quarter_of_the_budget_and_more_with_more_states)
{
    static const int counts[] = {1, 10, 50};
    for (size_t i = 0; i < MCSA_COUNT(counts); i++) {
        const char *sum = mcsa_format(arena, "%s0", repeated(arena, "x@ + ", counts[i]));
        question q =
            question_of(arena, repeated(arena, "x@[1] = 1\nx@[k+1] = x@/k\n", counts[i]), sum, 10);
        double algebra = 2 * work_up_to(arena, q, 10) - work_up_to(arena, q, 20);
        double share = fmin(0.25 + counts[i] / sqrt(4000), 1);
        assert_int_equal(reached_with(arena, q, 1.0001 * algebra / share), 10);
        assert_int_equal(reached_with(arena, q, 0.9999 * algebra / share), 0);
    }
}

/* x is normal. Each step back halves the frequency, which makes three new functions. */
TEST(room_for_functions_grows_as_it_is_needed)
{
    static const char block[] = "z ~ normal(0, 1)\nx[1] = 1\nx[k+1] = x/2 + z";
    question q = question_of(arena, block, "cos(x)", 45);
    assert_close(mean_at(answer(arena, q, mcsa_run_moments), 45), exp(-2.0 / 3), 1e-15);
    q.means.last_k = 1000;
    q.means.budget = 1e6;
    mcsa_exact_means means = answer(arena, q, mcsa_run_moments);
    assert_int_equal(means.reached, 0);
    assert_close(means.spent, 1e6 * (0.25 + 1 / sqrt(4000)), 5000);
}

TEST(every_draw_has_room)
{
    const char *sum = mcsa_format(arena, "%s0", repeated(arena, "b@ + ", 120));
    question q = question_of(arena, repeated(arena, "b@ ~ bernoulli(1/4)\n", 120), sum, 1);
    assert_close(mean_at(answer(arena, q, mcsa_run_moments), 1), 30, 0);
}

TEST(moments_that_do_not_close_are_given_up_early)
{
    question q = question_of(arena, "z ~ normal(0, 1)\nx[1] = 0\nx[k+1] = x^2 + z", "x", 99);
    mcsa_exact_means means = answer(arena, q, mcsa_run_moments);
    assert_int_equal(means.reached, 0);
    assert_true(means.spent < 1e5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_step_costs_by_its_entries_its_terms_and_its_bits),
        UNIT(it_runs_until_the_budget_ends_unless_the_first_step_is_out_of_reach),
        UNIT(the_algebra_has_a_quarter_of_the_budget_and_more_with_more_states),
        UNIT(room_for_functions_grows_as_it_is_needed),
        UNIT(every_draw_has_room),
        UNIT(moments_that_do_not_close_are_given_up_early)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
