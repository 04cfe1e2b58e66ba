#include <stdio.h>

#include "check/erratum.h"
#include "io/file.h"
#include "tests/support/testing.h"

static mcsa_status read_text(mcsa_arena *arena, const char *text, mcsa_verdict recorded,
                             mcsa_erratum *erratum)
{
    mcsa_evidence *evidence = MCSA_NEW(arena, mcsa_evidence, 2);
    evidence[0] = (mcsa_evidence){.observed = 1, .expected = 1};
    evidence[1] = (mcsa_evidence){.observed = 3.7, .expected = 1, .rejected = true};
    mcsa_arm arm = {.name = "tie", .count = 2, .evidence = evidence};
    mcsa_note notes[] = {{"bias", 6.3508e-9}, {"share", 0.31731}, {"gain", 184756}};
    mcsa_claim claim = {.recorded = recorded};
    mcsa_result result = {
        .arm_count = 1, .arms = &arm, .note_count = MCSA_COUNT(notes), .notes = notes};
    FILE *file = mcsa_adopt_file(arena, tmpfile());
    assert_non_null(file);
    fputs(text, file);
    fflush(file);
    const char *path = mcsa_format(arena, "/dev/fd/%d", fileno(file));
    return mcsa_erratum_read(arena, path, &claim, &result, erratum);
}

TEST(the_parts_are_read_and_their_numbers_come_from_the_run)
{
    mcsa_erratum erratum;
    assert_ok(read_text(arena,
                        "# Ties\n\n{{share:%}} of\n{{gain}}.\n\nOr {{share:5}}.\n\n"
                        "## Counterexample\n\n{{tie.observed}}, not {{tie.expected}}.\n\n"
                        "## Replacement\n\n{{bias}} or $x^{{{bias:2}}}$\n",
                        MCSA_REFUTED, &erratum));
    assert_string_equal(erratum.title, "Ties");
    assert_string_equal(erratum.problem, "31.7% of 184756.\n\nOr 0.31731.");
    assert_string_equal(erratum.counterexample, "3.7, not 1.");
    assert_string_equal(erratum.replacement, "$6.35 \\times 10^{-9}$ or $x^{6.4 \\times 10^{-9}}$");
    assert_int_equal(erratum.severity, MCSA_ERROR);
}

TEST(only_a_note_may_lack_a_counterexample_and_a_replacement)
{
    mcsa_erratum erratum;
    assert_ok(read_text(arena, "# Aside\n\nWords.\n", MCSA_HOLDS, &erratum));
    assert_int_equal(erratum.severity, MCSA_NOTE);
    assert_refused(read_text(arena, "# Aside\n\nWords.\n", MCSA_QUALIFIED, &erratum),
                   "replacement");
}

TEST(a_mistake_in_the_file_is_an_error)
{
    static const char *const mistakes[][2] = {
        {"# A\n{{shar}}", "no number {{shar}}"}, {"# A\n{{tie.seen}}", "no number"},
        {"# A\n{{share:x}}", "no number"},       {"# A\n{{share}", "not closed"},
        {"# A\n## Remedy\n", "line 2"},          {"Words\n", "a title"}};
    mcsa_erratum erratum;
    for (size_t i = 0; i < MCSA_COUNT(mistakes); i++)
        assert_refused(read_text(arena, mistakes[i][0], MCSA_HOLDS, &erratum), mistakes[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(the_parts_are_read_and_their_numbers_come_from_the_run),
        UNIT(only_a_note_may_lack_a_counterexample_and_a_replacement),
        UNIT(a_mistake_in_the_file_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
