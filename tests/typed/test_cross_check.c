/* The cross-check is given one block to work out exactly, and another to simulate. */
#include "tests/support/testing.h"
#include "typed/exact/exact.h"

static mcsa_trial trial_of(mcsa_arena *arena, const char *text, bool exact)
{
    mcsa_listings file;
    mcsa_instance *instance;
    const char *whole = mcsa_format(arena, "%s\nclaim E[w] = 0 at k = 9\n", text);
    assert_ok(
        mcsa_listings_read(arena, "a.mcsa", (mcsa_bytes){(char *)whole, strlen(whole)}, &file));
    assert_ok((exact ? mcsa_instance_read_exactly : mcsa_instance_read)(arena, file.listings, NULL,
                                                                        &instance));
    mcsa_trial trial = {arena, .statement = *instance->statements,
                        .settings = {test_source(text), .effort = 1}};
    assert_ok(mcsa_isolate(arena, instance->system, &trial.statement, &trial.system));
    return trial;
}

static mcsa_judgement cross_checked(mcsa_arena *arena, const char *exact, const char *simulated)
{
    mcsa_trial in_fractions = trial_of(arena, exact, true),
               trial = trial_of(arena, simulated, false);
    trial.exact = &in_fractions;
    mcsa_judgement judgement = {MCSA_HOLDS, .basis = MCSA_BASIS_EXACT};
    assert_ok(mcsa_cross_check(&trial, 9, &judgement));
    return judgement;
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
        UNIT(a_tie_that_rounding_misses_gets_a_remark), UNIT(it_says_when_it_could_not_be_made)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
