/* Statements with known answers, judged without sampling: test_proofs [FILE...]
 *
 * A `claim` is true and a `refute` is false. Every theorem that applies is asked, not just the
 * first, and none may be wrong. The `#>` lines under a statement are the arguments that were given
 * for it, and they may not change unseen: `make proofs` rewrites them, to be read in the diff. */
#include <glob.h>
#include <stdlib.h>

#include "io/output.h"
#include "tests/support/testing.h"
#include "typed/report.h"

static const char MARK[] = "#> ", EFFORT[] = "# effort ";

/* A finer resolution is the radius of a ball, which varies with FLINT's version. */
static const double FINEST = 1e-15;

enum { LONGEST_EVIDENCE = 2000 };

static glob_t files;

static mcsa_typed_settings settings_of(const mcsa_listing *block)
{
    const char *effort = strstr(block->text, EFFORT);
    return (mcsa_typed_settings){test_source("proofs"), 10,
                                 effort ? strtod(effort + strlen(EFFORT), NULL) : 1,
                                 .theorems = true, .without_sampling = true};
}

/* What a picture of the claim is drawn from. */
static void print_picture(FILE *out, const mcsa_typed_claim *claim)
{
    const mcsa_judgement *found = &claim->judgement;
    if (!isnan(found->exponent))
        fprintf(out, "; exponent %.6g", found->exponent);
    if (found->points > 1)
        fprintf(out, "; %zu points, the second at k = %g", found->points, found->k[1]);
    if (claim->range_count > 1 && claim->partition.count > 0)
        fprintf(out, "; %zu regions", claim->partition.count);
}

/* The sentences that it shares with the argument above it are left out. */
static void print_evidence(FILE *out, const char *evidence, char *above)
{
    const char *fresh = evidence;
    for (size_t i = 0; evidence[i] && evidence[i] == above[i]; i++)
        if (strncmp(evidence + i, ". ", 2) == 0)
            fresh = evidence + i + 1;
    fputs(fresh == evidence ? "" : "...", out);
    for (; *fresh; fresh++)
        fputc(*fresh == '\n' ? ' ' : *fresh, out);
    snprintf(above, LONGEST_EVIDENCE, "%s", evidence);
}

static void print_argument(FILE *out, const mcsa_typed_claim *claim, char *above)
{
    const mcsa_judgement *found = &claim->judgement;
    json_auto_t *report = mcsa_typed_claims_json(1, claim, settings_of(claim->listing));
    json_t *entry = json_array_get(json_object_get(report, "claims"), 0);
    fprintf(out, "%s[%s", MARK, found->method);
    if (found->verdict == MCSA_HOLDS && found->resolution >= FINEST)
        fprintf(out, "; resolution %.2g", found->resolution);
    print_picture(out, claim);
    fputs("] ", out);
    print_evidence(out, json_string_value(json_object_get(entry, "evidence")), above);
    fputc('\n', out);
}

/* Gives the number of wrong verdicts. */
static size_t print_arguments(FILE *out, const mcsa_typed_claim *unjudged, char *above)
{
    mcsa_typed_settings settings = settings_of(unjudged->listing);
    size_t wrong = 0;
    do {
        MCSA_SCRATCH(scratch);
        mcsa_typed_claim claim = *unjudged;
        assert_ok(mcsa_judge_claim(&scratch, &claim, settings));
        const mcsa_judgement *found = &claim.judgement;
        bool is_open = found->verdict == MCSA_INCONCLUSIVE;
        if (found->fault || (!is_open && found->verdict != claim.statement.recorded)) {
            print_error("%s:%zu: WRONG: %s\n%s: %s\n", claim.listing->file, claim.statement.line,
                        claim.statement.text, found->method, found->reason);
            wrong++;
        }
        if (!is_open)
            print_argument(out, &claim, above);
        else if (settings.first_theorem == 0)
            fprintf(out, "%sopen%s\n", MARK, found->too_large ? ", past the budget" : "");
        bool ask_another = !is_open && claim.range_count == 0 && !claim.is_general;
        settings.first_theorem = ask_another ? found->next_theorem : 0;
    } while (settings.first_theorem > 0);
    return wrong;
}

/* The file, with its arguments as they are given now. */
static const char *renewed(mcsa_arena *arena, const char *path, mcsa_bytes text, size_t *wrong)
{
    mcsa_listings blocks;
    mcsa_typed_claim *claims = NULL;
    size_t count = 0, judged = 0, number = 1;
    assert_ok(mcsa_listings_read(arena, path, text, &blocks));
    for (size_t i = 0; i < blocks.count; i++)
        assert_ok(mcsa_add_claims(arena, &blocks.listings[i], settings_of(&blocks.listings[i]),
                                  &count, &claims));
    FILE *out = mcsa_adopt_file(arena, tmpfile());
    char above[LONGEST_EVIDENCE] = "";
    for (const char *line = text.at; *line; number++) {
        size_t length = strcspn(line, "\n");
        if (strncmp(line, MARK, strlen(MARK)) != 0)
            fprintf(out, "%.*s\n", (int)length, line);
        line += length + (line[length] == '\n');
        for (; judged < count && claims[judged].statement.line == number; judged++) {
            if (claims[judged].statement_number == 0)
                *above = '\0';
            *wrong += print_arguments(out, &claims[judged], above);
        }
    }
    assert_true(count > 0 && judged == count);
    mcsa_bytes written;
    assert_int_equal(fflush(out), 0);
    assert_ok(mcsa_read_whole(arena, out, path, &written));
    return written.at;
}

static void print_first_difference(const char *path, const char *before, const char *now)
{
    size_t number = 1, start = 0;
    for (size_t i = 0; before[i] == now[i]; i++)
        if (before[i] == '\n') {
            number++;
            start = i + 1;
        }
    print_error("%s:%zu: was\n%.*s\nand is now\n%.*s\n", path, number,
                (int)strcspn(before + start, "\n"), before + start, (int)strcspn(now + start, "\n"),
                now + start);
}

TEST(no_verdict_is_wrong_and_no_argument_has_changed)
{
    size_t wrong = 0, changed = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        MCSA_SCRATCH(scratch);
        const char *path = files.gl_pathv[i];
        FILE *file = mcsa_adopt_file(&scratch, fopen(path, "r"));
        mcsa_bytes before;
        assert_non_null(file);
        assert_ok(mcsa_read_whole(&scratch, file, path, &before));
        const char *now = renewed(&scratch, path, before, &wrong);
        if (strcmp(before.at, now) == 0)
            continue;
        if (getenv("REWRITE")) {
            assert_ok(mcsa_draft_open(&scratch, &file));
            fputs(now, file);
            assert_ok(mcsa_draft_save(file, path));
        } else {
            print_first_difference(path, before.at, now);
            changed++;
        }
    }
    assert_int_equal(wrong, 0);
    assert_int_equal(changed, 0);
}

int main(int count, char **paths)
{
    for (int i = 1; i < count; i++)
        glob(paths[i], GLOB_NOCHECK | (i > 1 ? GLOB_APPEND : 0), NULL, &files);
    if (count == 1 && glob("tests/typed/*/*.md", 0, NULL, &files) != 0)
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {UNIT(no_verdict_is_wrong_and_no_argument_has_changed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
