#include "check/report.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "io/text.h"

static const char PREFACE[] =
    "\nA language model wrote these entries and their recorded verdicts, and no person has "
    "reviewed them.\n\nAn *error* is false as printed. A passage to *clarify* is right only under "
    "a condition or a reading that the text leaves out. A *note* asks for no change.\n";

static const char *escaped(mcsa_arena *arena, const char *text)
{
    char *markdown = MCSA_NEW(arena, char, 2 * strlen(text) + 1);
    for (char *at = markdown; markdown && *text; *at++ = *text++)
        if (strchr("\\`*_^~$[]<>@", *text))
            *at++ = '\\';
    return markdown ? markdown : "";
}

/* A share is a percentage, or odds if it is small. */
static const char *amount(mcsa_arena *arena, const mcsa_evidence *evidence, double value,
                          int digits)
{
    if (evidence->statistic != MCSA_RATE)
        return mcsa_typeset_number(arena, value, digits, false);
    if (0 < value && value < 0.01)
        return mcsa_format(arena, "1 in %s", mcsa_typeset_number(arena, 1 / value, digits, false));
    return mcsa_format(arena, "%s%%", mcsa_typeset_number(arena, 100 * value, digits, false));
}

static const char *in_words(mcsa_arena *arena, const mcsa_evidence *evidence)
{
    static const char *const demands[] = {"predicts", "allows at most", "needs at least"};
    const char *observed, *expected;
    int digits = 3; /* and more if it takes more to tell the two apart */
    do {
        observed = amount(arena, evidence, evidence->observed, digits);
        expected = amount(arena, evidence, evidence->expected, digits);
    } while (strcmp(observed, expected) == 0 && ++digits <= DBL_DECIMAL_DIG);

    const char *label = evidence->label;
    bool has_article = strncmp(label, "the ", 4) == 0 || strncmp(label, "a ", 2) == 0;
    const char *weight = "Rounding cannot explain the gap.";
    if (evidence->statistic != MCSA_EXACT)
        weight = mcsa_format(arena,
                             "In %" PRIu64 " samples, luck would open such a gap less than once "
                             "in $10^{%.0f}$ runs.",
                             evidence->samples, -log10(MCSA_LEVEL));
    return mcsa_format(arena, "we measured %s%s, and found %s, where the claim %s %s. %s",
                       has_article ? "" : "the ", escaped(arena, label), observed,
                       demands[evidence->relation], expected, weight);
}

/* What the run saw of each counterexample. */
static const char *evidence_paragraphs(mcsa_arena *arena, const mcsa_result *result)
{
    const char *text = "";
    for (const mcsa_arm *arm = result->arms; arm < result->arms + result->arm_count; arm++)
        if (arm->rejected && arm->role != MCSA_CONTROL)
            text = mcsa_format(arena, "%sIn the case `%s` %s\n\n", *text ? text : "**Evidence.** ",
                               arm->name, in_words(arena, mcsa_deciding_evidence(arm)));
    return text;
}

static const char *with_margin(mcsa_arena *arena, const char *margin, const char *text)
{
    const char *quoted = "";
    while (*text) {
        int length = (int)strcspn(text, "\r\n");
        quoted = mcsa_format(arena, "%s\n%s%.*s", quoted, margin, length, text);
        text += length + (text[length] == '\r');
        text += *text == '\n';
    }
    return quoted;
}

static const char *labelled(mcsa_arena *arena, const char *label, const char *text)
{
    return *text ? mcsa_format(arena, "%s%s\n\n", label, text) : "";
}

/* The author's source goes in a code block, where none of it is taken for markup. */
static const char *verbatim(mcsa_arena *arena, const char *label, const char *source)
{
    const char *block = with_margin(arena, "    ", source ? source : "");
    return labelled(arena, label, mcsa_plain(arena, block, strlen(block)));
}

static const char *own_words(mcsa_arena *arena, const mcsa_finding *finding)
{
    if (!finding)
        return "";
    const char *place = finding->is_included
                            ? escaped(arena, mcsa_describe_location(arena, finding))
                            : mcsa_format(arena, "line %zu", finding->line);
    const char *label = mcsa_format(arena, "**Your text**, at %s.\n", place);
    return mcsa_format(arena, "%s%s", verbatim(arena, label, finding->quoted),
                       verbatim(arena, "**As the patch leaves it.**\n", finding->repaired));
}

static const char *command(mcsa_arena *arena, const mcsa_claim *claim, mcsa_source source)
{
    const char *generator = mcsa_source_generator(source);
    bool is_usual = strcmp(generator, mcsa_source_generator(mcsa_source_seeded(0))) == 0;
    return mcsa_format(arena, "mcsa verify %s --seed %" PRIu64 "%s%s", claim->id, source.seed,
                       is_usual ? "" : " --rng ", is_usual ? "" : generator);
}

const char *mcsa_erratum_markdown(mcsa_arena *arena, const mcsa_result *result, mcsa_source source)
{
    const mcsa_erratum *erratum = result->erratum;
    const char *reconstructed = result->claim->reconstructed;
    const char *caveat =
        reconstructed
            ? mcsa_format(arena, "This rests on our reconstruction of %s. ", reconstructed)
            : "";
    return mcsa_format(arena,
                       "**Severity:** %s. **Place:** section %s, %s.\n\n%s\n\n%s%s%s%s%s"
                       "To repeat the experiment:\n\n```sh\n%s\n```\n",
                       mcsa_severity_name(erratum->severity), result->table->section,
                       mcsa_place_of(result->table), erratum->problem,
                       labelled(arena, "**Counterexample.** ", erratum->counterexample),
                       labelled(arena, "**Replacement wording.**\n",
                                with_margin(arena, "> ", erratum->replacement)),
                       own_words(arena, result->finding), evidence_paragraphs(arena, result),
                       caveat, command(arena, result->claim, source));
}

void mcsa_report_errata(FILE *out, const mcsa_run *run)
{
    MCSA_SCRATCH(scratch);
    size_t number = 0;
    fputs("# Errata\n", out);
    const mcsa_result *end = run->results + run->count;
    for (int severity = MCSA_ERROR; severity >= MCSA_NOTE; severity--)
        for (const mcsa_result *result = run->results; result < end; result++) {
            if (!mcsa_shows_erratum(result) || (int)result->erratum->severity != severity)
                continue;
            if (number++ == 0)
                fputs(PREFACE, out);
            fprintf(out, "\n## %zu. %s\n\n%s", number, result->erratum->title,
                    mcsa_erratum_markdown(&scratch, result, run->settings.source));
        }
    if (number == 0 && run->surprises == 0)
        fputs("\nThere are none.\n", out);
    for (const mcsa_result *result = run->results; result < end; result++)
        if (mcsa_is_surprise(result))
            fprintf(out, "\n**Left out:** `%s`, whose verdict in this run was %s%s%s.\n",
                    result->claim->id, mcsa_verdict_name(result->verdict),
                    result->reason ? ": " : "", result->reason ? result->reason : "");
}
