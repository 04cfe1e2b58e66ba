/* What an exact verdict costs, how far it looks, and the curve and the digits that it gives. */
#include "tests/typed/trials.h"

static mcsa_judgement judged(mcsa_arena *arena, const char *block, const char *claim, double effort)
{
    const char *text = mcsa_format(arena, "%s\nclaim %s\n", block, claim);
    mcsa_trial trial = paired_trial(arena, text, text);
    trial.exact->settings.effort = effort;
    mcsa_judgement judgement = {MCSA_INCONCLUSIVE, .points = 3, .cost = 1};
    assert_ok(mcsa_judge_exactly(&trial, &judgement));
    assert_false(judgement.fault);
    return judgement;
}

static const char SQUARES[] = "x[1] = 1\nx[k+1] = x + 2*k + 1";

TEST(the_curve_has_evenly_spaced_steps_and_the_last)
{
    static const struct {
        int last_k, stride;
        size_t points;
    } cases[] = {{5, 1, 1}, {67, 1, 63}, {68, 2, 33}, {130, 2, 64}};
    for (size_t i = 0; i < MCSA_COUNT(cases); i++) {
        const char *claim = mcsa_format(arena, "E[x] >= k for k = 5 .. %d", cases[i].last_k);
        mcsa_judgement curve = judged(arena, SQUARES, claim, 1);
        assert_int_equal(curve.points, cases[i].points);
        for (size_t p = 0; p < curve.points; p++) {
            double k = fmin(5 + (double)p * cases[i].stride, cases[i].last_k);
            assert_close(curve.k[p], k, 0);
            assert_close(curve.claimed[p], k, 0);
            assert_close(curve.low[p], k * k, 0);
            assert_close(curve.high[p], k * k, 0);
        }
    }
}

TEST(the_resolution_is_the_least_room_that_any_step_leaves)
{
    assert_close(judged(arena, SQUARES, "E[x] = k^2 for k = 1 .. 9", 1).resolution, 0, 0);
    assert_close(judged(arena, SQUARES, "E[x] >= 6*k - 9.25 for k = 1 .. 9", 1).resolution, 0.25,
                 0);
    assert_close(judged(arena, SQUARES, "E[x] = 8 +- 2 at k = 3", 1).resolution, 3, 0);
    assert_close(judged(arena, SQUARES, "E[x] = 10 +- 2 at k = 3", 1).resolution, 3, 0);
    assert_close(judged(arena, "", "P[sin(2*k) < 2*sin(k)*cos(k)] <= 3 at k = 1", 1).resolution, 3,
                 1e-6);
}

static mcsa_verdict verdict_of(mcsa_arena *arena, const char *block, const char *claim,
                               double effort)
{
    return judged(arena, block, claim, effort).verdict;
}

/* With a normal draw, only moments will do. A step has four entries, which cost 8. */
static const char WALK[] = "z ~ normal(1, 1)\nx[1] = 0\nx[k+1] = x + z";

TEST(the_budget_is_ten_million_at_effort_1)
{
    assert_int_equal(verdict_of(arena, WALK, "E[x] >= 0 at k = 5000", 0.004), MCSA_HOLDS);
    assert_int_equal(verdict_of(arena, WALK, "E[x] >= 0 at k = 5001", 0.004), MCSA_INCONCLUSIVE);
    assert_int_equal(verdict_of(arena, WALK, "E[x] >= 0 for k = 1 .. 6000", 0.004),
                     MCSA_INCONCLUSIVE);
    assert_int_equal(verdict_of(arena, WALK, "E[x] >= 1 for k = 1 .. 6000", 0.004), MCSA_REFUTED);
}

TEST(a_counterexample_to_all_k_is_looked_for_in_1000_steps_with_a_twentieth_of_the_budget)
{
    assert_int_equal(verdict_of(arena, WALK, "E[x] > 0 for all k", 1), MCSA_REFUTED);
    assert_int_equal(verdict_of(arena, WALK, "E[x] < 999 for all k", 1), MCSA_REFUTED);
    assert_int_equal(verdict_of(arena, WALK, "E[x] < 1000 for all k", 1), MCSA_INCONCLUSIVE);
    double cost =
        judged(arena, "b ~ sign()\nx[1] = 0\nx[k+1] = x + b", "E[1/(1 + x^2)] > 0 for all k", 1)
            .cost;
    /* The law cannot get that far, so it stops at a twentieth of that twentieth. */
    assert_close(cost / MCSA_COST_OF_WORK, 1.02 * 1e7 / 400, 0.02 * 1e7 / 400);
}

/* The work of one pass, with so many bits. */
static double pass(mcsa_arena *arena, const char *block, const char *claim, slong precision)
{
    mcsa_trial trial = trial_of(arena, mcsa_format(arena, "%s\nclaim %s\n", block, claim), true);
    mcsa_statement s = trial.statement;
    mcsa_exact_means means = {
        3, {s.subject, s.claimed, s.tolerance}, s.first_k, s.last_k, precision, .budget = 1e7};
    assert_ok(mcsa_find_exact_means(arena, trial.system, &means));
    return means.spent;
}

static void assert_passes(mcsa_arena *arena, const char *block, const char *claim, double budget,
                          int passes)
{
    double work = 0;
    for (int i = 0; i < passes; i++)
        work += pass(arena, block, claim, MCSA_PRECISION << (3 * i));
    assert_close(judged(arena, block, claim, budget / 1e7).cost, 1 + work * MCSA_COST_OF_WORK,
                 1e-3);
}

static const char THIRDS[] = "z ~ normal(0, 1)\nx[1] = 1/3\nx[k+1] = x/3 + z";

TEST(only_a_tie_is_tried_again_and_only_within_the_budget)
{
    static const char equal[] = "E[x] = 3^-k at k = 99", below[] = "E[x] < 3^-k at k = 99";
    double first = pass(arena, THIRDS, equal, MCSA_PRECISION);
    assert_passes(arena, THIRDS, "E[x] < 1 at k = 99", 1e7, 1);
    assert_passes(arena, THIRDS, "E[x] = 3^-k + (k == 99) for k = 98 .. 99", 1e7, 1);
    assert_passes(arena, THIRDS, equal, 159.9 * first, 1);
    assert_passes(arena, THIRDS, equal, 160 * first, 2);
    assert_passes(arena, THIRDS, below, 7.99 * first, 1);
    assert_passes(arena, THIRDS, below, 8 * first, 2);
    assert_passes(arena, "", "E[sin(2*k)] = 2*sin(k)*cos(k) at k = 1", 1e7, 2);
    assert_passes(arena, "", "E[sin(2*k)] < 2*sin(k)*cos(k) at k = 1", 1e7, 3);
}

/* A comparison that cannot be told is a ball of radius 1/2, with any number of bits. */
TEST(a_tie_needs_64_bits_of_the_claim_or_after_the_point)
{
    static const char block[] = "u = sin(2*k) < 2*sin(k)*cos(k)";
    assert_int_equal(verdict_of(arena, block, "E[0.99*2^-63*u] = 0 at k = 1", 1), MCSA_HOLDS);
    assert_int_equal(verdict_of(arena, block, "E[1.01*2^-63*u] = 0 at k = 1", 1),
                     MCSA_INCONCLUSIVE);
    assert_int_equal(verdict_of(arena, block, "E[u - 2^64] = -2^64 at k = 1", 1), MCSA_HOLDS);
    assert_int_equal(verdict_of(arena, block, "E[u - 2^62] = -2^62 at k = 1", 1),
                     MCSA_INCONCLUSIVE);
}

TEST(with_no_verdict_nothing_is_said)
{
    mcsa_judgement judgement = judged(arena, "w ~ t(1)", "E[w] = 0 at k = 1", 1);
    assert_int_equal(judgement.verdict, MCSA_INCONCLUSIVE);
    assert_string_equal(judgement.method, "");
}

static void judge_a_huge_mean(mcsa_arena *arena)
{
    assert_int_equal(verdict_of(arena, "", "E[exp(k)] = 3 at k = 800", 1), MCSA_REFUTED);
}

TEST(the_digits_are_given_back)
{
    assert_leaks_no_numbers(judge_a_huge_mean);
}

static mcsa_trial for_memory;

static mcsa_status length_of_words(mcsa_arena *arena, double *length)
{
    mcsa_system system = *for_memory.system;
    mcsa_trial trial = for_memory, exact = *for_memory.exact;
    trial.system = &system;
    trial.exact = &exact;
    trial.arena = exact.arena = arena;
    mcsa_judgement judgement = {.verdict = MCSA_INCONCLUSIVE};
    MCSA_TRY(mcsa_judge_exactly(&trial, &judgement));
    *length = (double)(strlen(judgement.reason) + strlen(judgement.method));
    return mcsa_ok();
}

/* A simulation misses the tie, so paths are traced too. */
TEST(a_lack_of_memory_is_reported)
{
    static const char text[] = "claim P[0.1*(k - 1) > 0.3] = 0 at k = 4";
    for_memory = paired_trial(arena, text, text);
    assert_survives_lack_of_memory(length_of_words);
}

static void assert_says(mcsa_judgement judgement, const char *phrase)
{
    if (!strstr(judgement.reason, phrase))
        fail_msg("\"%s\" lacks \"%s\"", judgement.reason, phrase);
}

/* The logistic map loses two bits of a ball at each step. */
TEST(digits_that_a_double_or_a_ball_does_not_have_are_not_made_up)
{
    static const char chaos[] = "x[1] = 0.3\nx[k+1] = 4*x*(1 - x)";
    assert_says(judged(arena, "", "E[2^k] = 3 at k = 2000", 1), "is [1.14813069527e+602 +/- ");
    assert_says(judged(arena, "", "E[2^-k] = 3 at k = 2000", 1), "is [8.70980981622e-603 +/- ");
    assert_says(judged(arena, chaos, "E[x] = 3 at k = 64", 1), "is [0.48");
    assert_says(judged(arena, "", "P[sin(2*k) < 2*sin(k)*cos(k)] = 3 at k = 1", 1), "is [+/- 1");
    static const char unknown[] = "u = sin(2*k) < 2*sin(k)*cos(k)";
    assert_says(judged(arena, unknown, "E[2 + 3.9e-12*u] = 3 at k = 1", 1), "is 2, not 3");
    assert_says(judged(arena, unknown, "E[2 + 4.1e-12*u] = 3 at k = 1", 1), "is [2.0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(the_curve_has_evenly_spaced_steps_and_the_last),
        UNIT(the_resolution_is_the_least_room_that_any_step_leaves),
        UNIT(the_budget_is_ten_million_at_effort_1),
        UNIT(a_counterexample_to_all_k_is_looked_for_in_1000_steps_with_a_twentieth_of_the_budget),
        UNIT(only_a_tie_is_tried_again_and_only_within_the_budget),
        UNIT(a_tie_needs_64_bits_of_the_claim_or_after_the_point),
        UNIT(with_no_verdict_nothing_is_said),
        UNIT(the_digits_are_given_back),
        UNIT(a_lack_of_memory_is_reported),
        UNIT(digits_that_a_double_or_a_ball_does_not_have_are_not_made_up)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
