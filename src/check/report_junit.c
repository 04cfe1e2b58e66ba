#include "check/report.h"

#include <inttypes.h>
#include <string.h>

static void write_escaped(FILE *out, const char *text)
{
    for (; *text; text++)
        if (strchr("<>&\"\n", *text))
            fprintf(out, "&#%d;", *text);
        else
            fputc((unsigned char)*text < ' ' ? '?' : *text, out);
}

static void write_element(FILE *out, const char *element, const char *message)
{
    fprintf(out, "    <%s message=\"", element);
    write_escaped(out, message);
    fputs("\"/>\n", out);
}

static bool fails(const mcsa_result *result, bool strict)
{
    return mcsa_is_surprise(result) || (strict && mcsa_shows_error(result));
}

static void write_case(FILE *out, const mcsa_result *result, bool strict)
{
    MCSA_SCRATCH(scratch);
    fputs("  <testcase classname=\"", out);
    write_escaped(out, result->table->item);
    fputs("\" name=\"", out);
    write_escaped(out, result->claim->id);
    fputs("\">\n", out);
    if (result->verdict == MCSA_NOT_APPLICABLE)
        write_element(out, "skipped", result->reason);
    else if (fails(result, strict))
        write_element(out, "failure",
                      mcsa_format(&scratch, "%s, recorded as %s: %s",
                                  mcsa_verdict_name(result->verdict),
                                  mcsa_verdict_name(result->claim->recorded),
                                  result->reason ? result->reason : result->claim->summary));
    fputs("    <system-out>", out);
    for (const mcsa_arm *arm = result->arms; arm < result->arms + result->arm_count; arm++)
        for (size_t i = 0; i < arm->count; i++)
            write_escaped(out, mcsa_format(&scratch, "%s '%s': %s\n", mcsa_role_name(arm->role),
                                           arm->name,
                                           mcsa_describe_evidence(&scratch, &arm->evidence[i])));
    fputs("</system-out>\n  </testcase>\n", out);
}

void mcsa_report_junit(FILE *out, const mcsa_run *run, bool strict)
{
    size_t failures = 0;
    for (size_t i = 0; i < run->count; i++)
        failures += fails(&run->results[i], strict);
    fprintf(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<testsuite name=\"mcsa\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n"
        "  <properties><property name=\"seed\" value=\"%" PRIu64 "\"/></properties>\n",
        run->count, failures, run->by_verdict[MCSA_NOT_APPLICABLE], run->settings.source.seed);
    for (size_t i = 0; i < run->count; i++)
        write_case(out, &run->results[i], strict);
    fputs("</testsuite>\n", out);
}
