/* The cross-check is given one block to work out exactly, and another to simulate. */
#include <gsl/gsl_sort.h>

#include "tests/typed/trials.h"
#include "typed/sampled/simulator.h"

static mcsa_judgement checked_up_to(mcsa_arena *arena, const char *exact, const char *simulated,
                                    uint64_t last_k)
{
    mcsa_trial trial = paired_trial(arena, mcsa_format(arena, "%s\nclaim E[w] = 0 at k = 9", exact),
                                    mcsa_format(arena, "%s\nclaim E[w] = 0 at k = 9", simulated));
    mcsa_judgement judgement = {MCSA_HOLDS, .basis = MCSA_BASIS_EXACT};
    assert_ok(mcsa_cross_check(&trial, last_k, &judgement));
    return judgement;
}

static mcsa_judgement cross_checked(mcsa_arena *arena, const char *exact, const char *simulated)
{
    return checked_up_to(arena, exact, simulated, 9);
}

#define DRAWS "z ~ normal(0, 1)\nb ~ bernoulli(0.001)\nw[1] = 1\nw[k+1] = "

TEST(methods_that_agree_pass_in_silence_however_skewed_the_law)
{
    static const char *const blocks[] = {DRAWS "w/2 + z", DRAWS "w + 1e6*b", DRAWS "w*exp(2*z)",
                                         DRAWS "w/3 + 0.1", DRAWS "1e12 + z/1e6"};
    for (size_t i = 0; i < MCSA_COUNT(blocks); i++) {
        mcsa_judgement judgement = cross_checked(arena, blocks[i], blocks[i]);
        assert_false(judgement.fault);
        assert_int_equal(judgement.verdict, MCSA_HOLDS);
        assert_string_equal(judgement.method, "");
    }
}

TEST(a_disagreement_of_any_size_is_our_fault)
{
    static const char *const cases[][3] = {
        {DRAWS "z", DRAWS "z + 0.5", "k = 2"},
        {DRAWS "z", DRAWS "z - 0.5", "k = 2"},
        {DRAWS "z", DRAWS "z + 1e9", "k = 2"},
        {DRAWS "z", DRAWS "z + (k == 8)", "k = 9"},
        {DRAWS "w/3 + 1", DRAWS "w/3 + 1.000001", "k = 2"},
        {DRAWS "w^2 + b", DRAWS "b", "k = 2"},
        {"w[1] = 1\nw[k+1] = w", "w[1] = 2\nw[k+1] = w", "k = 1"}};
    for (size_t i = 0; i < MCSA_COUNT(cases); i++) {
        mcsa_judgement judgement = cross_checked(arena, cases[i][0], cases[i][1]);
        assert_true(judgement.fault);
        assert_int_equal(judgement.verdict, MCSA_INCONCLUSIVE);
        assert_non_null(strstr(judgement.reason, "a fault in mcsa"));
        assert_non_null(strstr(judgement.reason, cases[i][2]));
    }
}

TEST(a_tie_that_rounding_misses_gets_a_remark)
{
    static const char *const blocks[] = {
        "x[1] = 0\nx[k+1] = x + 0.1\nw = x == 0.3", "w = 0.1*(k - 1) > 0.3",
        "b ~ bernoulli(0.9)\nx[1] = 0\nx[k+1] = x + 0.1*b\nw = x > 0.3"};
    for (size_t i = 0; i < MCSA_COUNT(blocks); i++) {
        mcsa_judgement judgement = cross_checked(arena, blocks[i], blocks[i]);
        assert_false(judgement.fault);
        assert_int_equal(judgement.verdict, MCSA_HOLDS);
        assert_non_null(strstr(judgement.method, "rounding sends a simulation astray from k = 4"));
    }
}

/* A group of 128 paths has a deviation of 0.0884, so 0.265 is allowed. Half of the groups are past
 * that if the truth is. With a shift of 0.14, one group in 13 is. */
TEST(three_deviations_of_a_group_are_allowed)
{
    assert_false(cross_checked(arena, "w ~ normal(5, 1)", "w ~ normal(5.14, 1)").fault);
    assert_false(cross_checked(arena, "w ~ normal(5, 1)", "w = 5.26").fault);
    assert_true(cross_checked(arena, "w ~ normal(5, 1)", "w = 5.27").fault);
}

enum { GROUPS = 64, GROUP_PATHS = 128 };

static void note_groups(const void *context, const mcsa_block *block, mcsa_runner *runner)
{
    double *means = (double *)context + block->first / GROUP_PATHS;
    mcsa_run_to(runner, 2);
    for (size_t p = 0; p < block->count; p++)
        means[p / GROUP_PATHS] += mcsa_state_row(runner, 0)[p] / GROUP_PATHS;
}

/* The same paths are run here, and the exact mean is put just where so many groups are too high. */
TEST(half_of_the_groups_must_be_astray)
{
    for (int i = 1; i <= 8; i++) {
        const char *text = mcsa_format(arena, "w ~ normal(0, %d/100)", i);
        mcsa_trial trial =
            trial_of(arena, mcsa_format(arena, "%s\nclaim E[w] = 0 at k = 9", text), false);
        double means[GROUPS] = {0};
        mcsa_add_record(trial.system, trial.statement.subject);
        assert_ok(mcsa_run_paths(
            trial.system, mcsa_source_named(trial.settings.source, "cross-check"),
            (mcsa_path_job){(uint64_t)GROUPS * GROUP_PATHS, 1, note_groups, NULL, means}));
        gsl_sort(means, 1, GROUPS);
        for (int astray = GROUPS / 2 - 1; astray <= GROUPS / 2; astray++) {
            double edge = (means[GROUPS - astray - 1] + means[GROUPS - astray]) / 2;
            const char *exact =
                mcsa_format(arena, "w ~ normal(%.17g, 1)", edge - 3 / sqrt(GROUP_PATHS) - 1e-9);
            assert_int_equal(checked_up_to(arena, exact, text, 1).fault, astray == GROUPS / 2);
        }
    }
}

/* The variance is a difference of doubles, so it is given four units in the last place of the
 * square: 3 sqrt(4 eps / 128) = 7.9e-9. To that is added 1e-9 of the mean, or of 1. */
TEST(with_no_variance_only_rounding_is_allowed)
{
    assert_false(cross_checked(arena, "w = -100", "w = -100 - 8.8e-7").fault);
    assert_true(cross_checked(arena, "w = -100", "w = -100 - 9e-7").fault);
    assert_false(cross_checked(arena, "w = 0", "w = 9e-10").fault);
    assert_true(cross_checked(arena, "w = 0", "w = 1.1e-9").fault);
}

/* The mean is the ball 1.5 +- 1.5, and that of the square 4.5 +- 4.5. That allows 3 sqrt(6.75 /
 * 128) + 1.5 = 2.19. */
TEST(a_wide_ball_widens_what_is_allowed)
{
    static const char unknown[] = "w = 3*(sin(2*k) < 2*sin(k)*cos(k))";
    mcsa_judgement inside = cross_checked(arena, unknown, "w = 3.65");
    assert_string_equal(inside.method, "");
    assert_non_null(strstr(cross_checked(arena, unknown, "w = 3.75").method, "astray"));
}

TEST(it_looks_at_16_steps_or_as_many_as_were_asked)
{
    assert_true(checked_up_to(arena, "w = 0", "w = k == 16", 99).fault);
    assert_false(checked_up_to(arena, "w = 0", "w = k == 17", 99).fault);
    assert_false(checked_up_to(arena, "w = 0", "w = k == 4", 3).fault);
}

TEST(a_simulation_that_overflows_is_no_evidence)
{
    assert_false(cross_checked(arena, "w = k", "w = k*exp(1000*k)").fault);
}

/* Four groups in five have such a path. */
TEST(a_tie_that_is_missed_on_few_paths_is_still_rounding)
{
    for (int i = 0; i < 20; i++) {
        const char *block =
            mcsa_format(arena, "b ~ bernoulli(0.013)\nw = %d*b*(0.1*(k - 1) > 0.3)", i + 1);
        assert_non_null(strstr(checked_up_to(arena, block, block, 4).method, "astray"));
    }
}

/* Each exact side has a deviation of about 1, so 0.265 is allowed. A tie has a radius of 1/2. */
TEST(rounding_is_blamed_only_if_it_could_move_the_mean_by_a_tenth_of_what_is_allowed)
{
#define TIE "z ~ normal(0, 1)\nx[1] = 0.3\nx[k+1] = x\ntie = x*k > 0.3\n"
    static const struct {
        const char *block;
        bool fault;
    } cases[] = {{TIE "w = z + 0.05303*tie", true},
                 {TIE "w = z + 0.053036*tie", false},
                 {TIE "b ~ bernoulli(0.75)\nw = z + 0.05*b*tie", true},
                 {TIE "b ~ bernoulli(0.75)\nw = z + 0.09*b*tie", false},
                 {TIE "b ~ sign()\nw = z + tie*(b > 0)*(b < 0)", true},
                 {TIE "b ~ bernoulli(0.1)\nw = z + 0.2*b*tie", true},
                 {"b ~ sign()\nx[1] = 0.1\nx[k+1] = x + b\nw = b + sqrt(3*x - 0.3)", false}};
    for (size_t i = 0; i < MCSA_COUNT(cases); i++) {
        mcsa_judgement judgement = checked_up_to(arena, cases[i].block, "w = 9", 1);
        assert_int_equal(judgement.fault, cases[i].fault);
        assert_int_equal(strstr(judgement.method, "astray") == NULL, cases[i].fault);
    }
}

/* Each of the 2^n outcomes costs about 7. */
TEST(the_exact_side_has_a_budget_of_half_a_million)
{
    for (int n = 16; n <= 17; n++) {
        const char *block = mcsa_format(arena, "%sw = 1/(%s1)", repeated(arena, "b@ ~ sign()\n", n),
                                        repeated(arena, "b@*2^@ + ", n));
        assert_int_equal(checked_up_to(arena, block, "w = 9", 1).fault, n == 16);
    }
}

TEST(it_says_when_it_could_not_be_made)
{
    static const char block[] = "w ~ t(2)";
    mcsa_judgement judgement = cross_checked(arena, block, block);
    assert_int_equal(judgement.verdict, MCSA_HOLDS);
    assert_non_null(strstr(judgement.method, "not cross-checked"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(methods_that_agree_pass_in_silence_however_skewed_the_law),
        UNIT(a_disagreement_of_any_size_is_our_fault),
        UNIT(a_tie_that_rounding_misses_gets_a_remark),
        UNIT(three_deviations_of_a_group_are_allowed),
        UNIT(half_of_the_groups_must_be_astray),
        UNIT(with_no_variance_only_rounding_is_allowed),
        UNIT(a_wide_ball_widens_what_is_allowed),
        UNIT(it_looks_at_16_steps_or_as_many_as_were_asked),
        UNIT(a_simulation_that_overflows_is_no_evidence),
        UNIT(a_tie_that_is_missed_on_few_paths_is_still_rounding),
        UNIT(rounding_is_blamed_only_if_it_could_move_the_mean_by_a_tenth_of_what_is_allowed),
        UNIT(the_exact_side_has_a_budget_of_half_a_million),
        UNIT(it_says_when_it_could_not_be_made)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
