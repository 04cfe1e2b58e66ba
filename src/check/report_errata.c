#include "check/report.h"

#include <inttypes.h>

/* What the run saw of the counterexamples. */
static void write_evidence(FILE *out, const mcsa_result *result)
{
    MCSA_SCRATCH(scratch);
    for (const mcsa_arm *arm = result->arms; arm < result->arms + result->arm_count; arm++) {
        if (arm->role != MCSA_COUNTEREXAMPLE && arm->role != MCSA_WITHOUT_CONDITION)
            continue;
        for (size_t i = 0; i < arm->count; i++)
            if (arm->evidence[i].rejected)
                fprintf(out, "- `%s`: `%s`\n", arm->name,
                        mcsa_describe_evidence(&scratch, &arm->evidence[i]));
    }
}

static void write_erratum(FILE *out, size_t number, const mcsa_result *result, uint64_t seed)
{
    const mcsa_erratum *erratum = result->claim->erratum;
    fprintf(out, "\n## %zu. %s\n\n**Severity:** %s. **Place:** section %s, %s.\n\n%s\n\n", number,
            erratum->title, mcsa_severity_name(erratum->severity), result->table->section,
            result->table->item, erratum->problem);
    fprintf(out, "**Counterexample.** %s\n\n**Replacement wording.**\n\n> %s\n\n",
            erratum->counterexample, erratum->replacement);
    fprintf(out, "**Evidence.** Run `mcsa verify %s --seed %" PRIu64 "`.", result->claim->id, seed);
    if (result->claim->reconstructed)
        fprintf(out, " It rests on our reconstruction of %s.", result->claim->reconstructed);
    fputs("\n\n", out);
    write_evidence(out, result);
}

void mcsa_report_errata(FILE *out, const mcsa_run *run)
{
    size_t number = 0;
    fputs("# Errata\n\nErrors come first, then passages that are right only under a condition or a "
          "reading that the text leaves out.\n",
          out);
    for (int errors = 1; errors >= 0; errors--)
        for (size_t i = 0; i < run->count; i++)
            if (mcsa_shows_erratum(&run->results[i]) &&
                mcsa_shows_error(&run->results[i]) == errors)
                write_erratum(out, ++number, &run->results[i], run->settings.source.seed);
    for (size_t i = 0; i < run->count; i++)
        if (mcsa_is_surprise(&run->results[i]))
            fprintf(out, "\n**Left out:** `%s`, whose verdict in this run was %s.\n",
                    run->results[i].claim->id, mcsa_verdict_name(run->results[i].verdict));
}
