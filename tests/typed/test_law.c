/* The law oracle: its answers against brute force and the moment oracle, and what it spends. */
#include "tests/typed/trials.h"

enum { EXAMPLES = 6, STEPS = 4, WEIGHTS = 7 };

/* A finite state, a chance that leaves [0, 1], a chance that depends on a draw, and a square. */
static const char FAMILY[] = "b ~ bernoulli((%g + m)/2 - 1/k)\n"
                             "d ~ bernoulli((1 + 2*b)/4)\n"
                             "u ~ %s\n"
                             "m[1] ~ bernoulli(1/4)\n"
                             "m[k+1] = mod(m + d + %g, 3)\n"
                             "y[1] = m + %g\n"
                             "y[k+1] = %g*y/(k + 1) + u*b\n"
                             "x[1] = %g\n"
                             "x[k+1] = (m - %g)*x + y^2*d + %g*cos(k*m)\n";
static const char TARGET[] = "x*(m == 1) + x*y + b*(y + m) + k";

typedef struct {
    double w[WEIGHTS], means[STEPS + 1];
    bool is_sign; /* u is a sign, or else one of -1, 1 and 3 */
} example;

static void enumerate(example *e, int k, double weight, double m, double y, double x)
{
    const double *w = e->w;
    int values = e->is_sign ? 2 : 3;
    double chance = fmin(fmax((w[0] + m) / 2 - 1.0 / k, 0), 1);
    e->means[k] += weight * (x * (m == 1) + x * y + chance * (y + m) + k);
    for (int outcome = 0; k < STEPS && outcome < 4 * values; outcome++) {
        int b = outcome % 2, d = outcome / 2 % 2, u = 2 * (outcome / 4) - 1;
        double second = (1 + 2.0 * b) / 4;
        double p = (b ? chance : 1 - chance) * (d ? second : 1 - second) / values;
        enumerate(e, k + 1, weight * p, fmod(m + d + w[1], 3), w[3] * y / (k + 1) + u * b,
                  (m - w[5]) * x + y * y * d + w[6] * cos(k * m));
    }
}

TEST(both_oracles_agree_with_a_sum_over_every_path)
{
    mcsa_stream *stream = test_stream(arena, "oracles");
    for (int i = 0; i < EXAMPLES; i++) {
        example e = {.is_sign = i % 2};
        double *w = e.w;
        for (size_t j = 0; j < WEIGHTS; j++)
            w[j] = floor(3 * mcsa_next(stream, mcsa_law_of(MCSA_UNIFORM, 0.5, 0.5)));
        enumerate(&e, 1, 0.75, 0, w[2], w[4]);
        enumerate(&e, 1, 0.25, 1, 1 + w[2], w[4]);
        const char *block =
            mcsa_format(arena, FAMILY, w[0], e.is_sign ? "sign()" : "choice(-1, 1, 3)", w[1], w[2],
                        w[3], w[4], w[5], w[6]);
        question q = question_of(arena, block, TARGET, STEPS);
        q.means.first_k += (uint64_t)i % 3;
        mcsa_exact_means by_law = answer(arena, q, mcsa_follow_law);
        mcsa_exact_means by_moments = answer(arena, q, mcsa_run_moments);
        for (uint64_t k = q.means.first_k; k <= STEPS; k++) {
            assert_close(mean_at(by_law, k), e.means[k], 1e-9);
            assert_close(mean_at(by_moments, k), e.means[k], 1e-9);
        }
    }
}

static double work_up_to(mcsa_arena *arena, const char *block, const char *f, uint64_t last_k)
{
    mcsa_exact_means means = answer(arena, question_of(arena, block, f, last_k), mcsa_follow_law);
    assert_int_equal(means.reached, last_k);
    return means.spent;
}

static double work_of_step(mcsa_arena *arena, const char *block, const char *f, uint64_t k)
{
    return work_up_to(arena, block, f, k) - work_up_to(arena, block, f, k - 1);
}

static const char COUNTER[] = "x[1] = 2\nx[k+1] = x + 1";

/* A move costs 3 for the probability and for each state. Reading the state and adding cost 1/2
 * each. */
enum { COUNTER_STEP = 7 };

TEST(a_function_costs_more_only_if_its_value_is_a_ball)
{
    assert_close(work_of_step(arena, COUNTER, "x", 2), COUNTER_STEP, 0);
    assert_close(work_of_step(arena, COUNTER, "x^3", 2), COUNTER_STEP + 0.5, 0);
    assert_close(work_of_step(arena, COUNTER, "x*pi", 2), COUNTER_STEP + 0.5, 0);
    assert_close(work_of_step(arena, COUNTER, "x^0.3", 2), COUNTER_STEP + 10, 0);
    assert_close(work_of_step(arena, COUNTER, "sqrt(x)", 2), COUNTER_STEP + 10, 0);
}

/* The start takes its constant 2, the 0 that stands for no operand, and a move. The step takes
 * its constants once. With no state, there are only the two moves, k and that 0. */
TEST(constants_are_worked_out_once)
{
    assert_close(work_up_to(arena, COUNTER, "x", 1), 1 + 6 + 1 + COUNTER_STEP, 0);
    assert_close(work_up_to(arena, "", "k", 1), 3 + 3 + 1, 0);
}

/* The work of a step is in proportion to the number of points. */
TEST(equal_points_merge_and_no_others)
{
    static const struct {
        const char *start, *next;
        double points; /* at step 9 */
    } cases[] = {{"0", "x + b", 9},
                 {"1e30", "x + b", 9},
                 {"1", "x/(1 + b)", 9},
                 {"pi", "x*(1 + b)", 9},
                 {"0", "2*x + b", 256},
                 {"pi", "2*x + b", 256},
                 {"1", "if(b == 1, pi, x + 1)", 9}};
    for (size_t i = 0; i < MCSA_COUNT(cases); i++) {
        const char *block = mcsa_format(arena, "b ~ bernoulli(1/3)\nx[1] = %s\nx[k+1] = %s",
                                        cases[i].start, cases[i].next);
        assert_close(work_of_step(arena, block, "x", 9) / work_of_step(arena, block, "x", 2),
                     cases[i].points / 2, 0);
    }
}

TEST(points_of_several_long_balls_merge_as_the_list_grows)
{
    static const char block[] =
        "b ~ bernoulli(1/3)\nx[1] = pi\nx[k+1] = x*(1 + b)\ny[1] = 0\ny[k+1] = y - b";
    question q = question_of(arena, block, "x + y", 1);
    q.means.precision = 1024;
    double work[41];
    for (; q.means.last_k <= 40; q.means.last_k++)
        work[q.means.last_k] = answer(arena, q, mcsa_follow_law).spent;
    assert_close((work[40] - work[39]) / (work[2] - work[1]), 20, 0);
}

static void follow_long_balls(mcsa_arena *arena)
{
    question q = question_of(arena, "b ~ sign()\nx[1] = pi\nx[k+1] = 2*x + b", "x", 8);
    q.means.precision = 1024;
    assert_int_equal(answer(arena, q, mcsa_follow_law).reached, 8);
}

TEST(the_lists_of_points_are_given_back)
{
    assert_leaks_no_numbers(follow_long_balls);
}

TEST(a_target_that_is_not_counted_is_not_looked_at)
{
    question q = question_of(arena, "b ~ bernoulli(1/2)", "1/b", 1);
    q.means.target_count = 0;
    assert_close(answer(arena, q, mcsa_follow_law).spent, 3 + 3, 0);
    assert_int_equal(answer(arena, q, mcsa_run_moments).reached, 1);
}

/* Were they to share a slot, this would take minutes. */
TEST(points_that_differ_only_in_their_last_bits_are_told_apart)
{
    static const char block[] = "b ~ bernoulli(1/2)\nx[1] = 1e30\nx[k+1] = x + b*2^k";
    question q = question_of(arena, block, "x > 1e30", 16);
    assert_close(mean_at(answer(arena, q, mcsa_follow_law), 16), 1 - 0x1p-15, 0);
}

TEST(an_outcome_with_no_chance_may_be_undefined)
{
    question q = question_of(arena, "b ~ bernoulli(2 - k)", "1/b", 2);
    mcsa_exact_means means = answer(arena, q, mcsa_follow_law);
    assert_close(mean_at(means, 1), 1, 0);
    assert_true(isnan(mean_at(means, 2)));
}

static uint64_t reached_with(mcsa_arena *arena, uint64_t first_k, uint64_t last_k, double budget)
{
    question q = question_of(arena, COUNTER, "x", last_k);
    q.means.first_k = first_k;
    q.means.budget = budget;
    return answer(arena, q, mcsa_follow_law).reached;
}

TEST(steps_that_are_out_of_reach_get_a_twentieth_of_the_budget_or_none)
{
    double whole = work_up_to(arena, COUNTER, "x", 500),
           early = work_up_to(arena, COUNTER, "x", 10);
    assert_int_equal(reached_with(arena, 1, 500, whole), 500);
    assert_int_equal(reached_with(arena, 500, 500, whole), 500);
    assert_int_equal(reached_with(arena, 500, 500, whole - 1), 1);
    assert_int_equal(reached_with(arena, 1, 500, 20 * early), 11);
    assert_int_equal(reached_with(arena, 1, 500, 20 * early - 1), 10);
}

TEST(a_step_is_given_up_as_soon_as_the_budget_ends)
{
    question q = question_of(arena, repeated(arena, "b@ ~ sign()\n", 60),
                             mcsa_format(arena, "%s0", repeated(arena, "b@ + ", 60)), 1);
    q.means.budget = 1000;
    mcsa_exact_means means = answer(arena, q, mcsa_follow_law);
    assert_int_equal(means.reached, 0);
    assert_close(means.spent, 1000, 50);
}

/* With its probability, a point of 127 states takes 128 cells, so 8,192 of them take 2^20. Step 13
 * makes that many. */
TEST(the_points_may_take_a_million_cells)
{
    const char *idle = repeated(arena, "y@[1] = 0\ny@[k+1] = 0\n", 126);
    const char *block = mcsa_format(arena, "%sb ~ sign()\nx[1] = 0\nx[k+1] = 2*x + b", idle);
    question q =
        question_of(arena, block, mcsa_format(arena, "%sx", repeated(arena, "y@ + ", 126)), 15);
    assert_int_equal(answer(arena, q, mcsa_follow_law).reached, 13);
    q.means.first_k = q.means.last_k = 14; /* the points of the last step are not kept */
    assert_int_equal(answer(arena, q, mcsa_follow_law).reached, 14);
}

static mcsa_exact_means found(mcsa_arena *arena, const char *block, const char *f, uint64_t last_k,
                              double budget)
{
    question q = question_of(arena, block, f, last_k);
    q.means.budget = budget;
    assert_ok(mcsa_find_exact_means(arena, q.system, &q.means));
    return q.means;
}

TEST(the_oracle_that_gets_further_is_taken)
{
    static const char walk[] = "b ~ sign()\nx[1] = 0\nx[k+1] = x + b";
    assert_non_null(strstr(found(arena, walk, "x^2", 9, 1e6).method, "moments"));
    assert_non_null(strstr(found(arena, walk, "1/(x^2 + 1)", 99, 1e6).method, "the law"));
    assert_non_null(strstr(found(arena, COUNTER, "1/x", 999, 1e5).method, "one path"));
    mcsa_exact_means partial = found(arena, walk, "x^2", 20000, 1e5);
    assert_non_null(strstr(partial.method, "moments"));
    assert_in_range(partial.reached, 5000, 19999);
}

/* The algebra multiplies out the power, whose terms cancel to 47 places at the first step. */
TEST(the_law_is_taken_if_the_moments_leave_a_gap)
{
    static const char f[] = "1/(1.000001 - cos(k - 0.999))^8";
    assert_true(isnan(mean_at(answer(arena, question_of(arena, "", f, 3), mcsa_run_moments), 1)));
    assert_close(mean_at(found(arena, "", f, 3, 1e6), 1) * pow(1.5e-6, 8), 1, 1e-6);
}

TEST(one_late_step_needs_room_for_one_row)
{
    question q = question_of(arena, COUNTER, "x", MCSA_MOST_STEPS);
    q.means.first_k = MCSA_MOST_STEPS;
    assert_ok(mcsa_find_exact_means(arena, q.system, &q.means));
    assert_true(q.means.reached < MCSA_MOST_STEPS);
}

static question for_memory;

static mcsa_status last_mean(mcsa_arena *arena, double *mean)
{
    mcsa_exact_means means = for_memory.means;
    MCSA_TRY(mcsa_find_exact_means(arena, for_memory.system, &means));
    *mean = mean_at(means, means.last_k);
    return mcsa_ok();
}

TEST(a_lack_of_memory_is_reported)
{
    static const char *const targets[] = {"x^2", "x^40"};
    for (size_t i = 0; i < MCSA_COUNT(targets); i++) {
        for_memory = question_of(arena, "b ~ sign()\nx[1] = 0\nx[k+1] = x*k + b", targets[i], 8);
        assert_survives_lack_of_memory(last_mean);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(both_oracles_agree_with_a_sum_over_every_path),
        UNIT(a_function_costs_more_only_if_its_value_is_a_ball),
        UNIT(constants_are_worked_out_once),
        UNIT(equal_points_merge_and_no_others),
        UNIT(points_of_several_long_balls_merge_as_the_list_grows),
        UNIT(the_lists_of_points_are_given_back),
        UNIT(a_target_that_is_not_counted_is_not_looked_at),
        UNIT(points_that_differ_only_in_their_last_bits_are_told_apart),
        UNIT(an_outcome_with_no_chance_may_be_undefined),
        UNIT(steps_that_are_out_of_reach_get_a_twentieth_of_the_budget_or_none),
        UNIT(a_step_is_given_up_as_soon_as_the_budget_ends),
        UNIT(the_points_may_take_a_million_cells),
        UNIT(the_oracle_that_gets_further_is_taken),
        UNIT(the_law_is_taken_if_the_moments_leave_a_gap),
        UNIT(one_late_step_needs_room_for_one_row),
        UNIT(a_lack_of_memory_is_reported)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
