#include "check/report.h"

#include <inttypes.h>
#include <string.h>

#include "io/terminal.h"
#include "io/text.h"

enum { ID_WIDTH = 26, VERDICT_WIDTH = 14 };

static const char *describe_power(mcsa_arena *arena, const mcsa_evidence *evidence)
{
    if (evidence->statistic == MCSA_VARIANCE)
        return mcsa_format(arena, "%.2g%%", 100 * evidence->detects);
    return mcsa_format(arena, "%.2g%s", evidence->detects,
                       evidence->statistic == MCSA_MEAN ? " sd" : "");
}

const char *mcsa_describe_evidence(mcsa_arena *arena, const mcsa_evidence *evidence)
{
    static const char *const relations[] = {"", "at most ", "at least "};
    const char *comparison =
        mcsa_format(arena, "%s: observed %.6g, expected %s%.6g", evidence->label,
                    evidence->observed, relations[evidence->relation], evidence->expected);
    if (evidence->statistic == MCSA_EXACT)
        return mcsa_format(arena, "%s (tolerance %.2g)", comparison, evidence->tolerance);
    const char *interval = evidence->has_interval
                               ? mcsa_format(arena, "%g%% interval %.5g to %.5g, ",
                                             100 * MCSA_COVERAGE, evidence->low, evidence->high)
                               : "";
    return mcsa_format(arena, "%s (%sp = %.2g, n = %" PRIu64 ", detects %s)", comparison, interval,
                       evidence->p_value, evidence->samples, describe_power(arena, evidence));
}

const double *mcsa_limit_resolution(const mcsa_result *result)
{
    return mcsa_find_note(result, "limit_resolution");
}

void mcsa_report_arms(FILE *out, const mcsa_result *result)
{
    MCSA_SCRATCH(scratch);
    for (const mcsa_arm *arm = result->arms; arm < result->arms + result->arm_count; arm++) {
        mcsa_print_wrapped(out, 4, "",
                           mcsa_format(&scratch, "%s '%s', %s: %s", mcsa_role_name(arm->role),
                                       arm->name, arm->rejected ? "rejected" : "agrees",
                                       arm->description));
        for (size_t i = 0; i < arm->count; i++)
            mcsa_print_wrapped(out, 8, arm->evidence[i].rejected ? "      x" : "      .",
                               mcsa_describe_evidence(&scratch, &arm->evidence[i]));
    }
}

const char *mcsa_verdict_colour(mcsa_verdict verdict)
{
    static const char *const colours[] = {"\033[32m", "\033[33m", "\033[31m",
                                          "\033[35m", "\033[35m", "\033[2m"};
    return colours[verdict];
}

static bool has_changed_passage(const mcsa_result *result)
{
    const mcsa_finding *finding = result->finding;
    return finding && mcsa_awaits_confirmation(finding->state, finding->confirmed);
}

static void print_changed_passages(FILE *out, const mcsa_run *run)
{
    MCSA_SCRATCH(scratch);
    size_t printed = 0;
    for (const mcsa_result *result = run->results; result < run->results + run->count; result++) {
        if (!has_changed_passage(result))
            continue;
        fprintf(out, "%s  %s: %s is %s (%s)\n", printed++ ? "" : "\nPassages that have changed\n",
                mcsa_describe_location(&scratch, result->finding), result->claim->id,
                mcsa_passage_state_name(result->finding->state), mcsa_place_of(result->table));
        if (result->finding->quoted)
            mcsa_report_quotation(out, result->finding->quoted);
    }
    if (printed)
        fputs("  Compare each with `mcsa explain ID`, then vouch for it with `mcsa confirm`.\n",
              out);
}

static void print_row(FILE *out, const mcsa_result *result, mcsa_report_style style)
{
    if (result->finding)
        mcsa_report_line(out, result->finding);
    fprintf(out, "  %-*s", ID_WIDTH, result->claim->id);
    if (style.colour)
        fputs(mcsa_verdict_colour(result->verdict), out);
    bool applies = result->verdict != MCSA_NOT_APPLICABLE;
    fprintf(out, "%-*s%s %s", VERDICT_WIDTH, mcsa_verdict_name(result->verdict),
            style.colour ? "\033[0m" : "", applies ? result->claim->summary : result->reason);
    if (applies && mcsa_limit_resolution(result))
        fprintf(out, " [%.2g]", *mcsa_limit_resolution(result));
    fputc('\n', out);
    if (mcsa_is_surprise(result) && !has_changed_passage(result))
        fprintf(out, "    NOT AS RECORDED (%s)%s%s\n", mcsa_verdict_name(result->claim->recorded),
                result->reason ? ": " : "", result->reason ? result->reason : "");
    if (applies &&
        (style.evidence || (mcsa_is_surprise(result) && result->verdict != MCSA_INCONCLUSIVE))) {
        if (result->claim->reconstructed)
            fprintf(out, "    rests on our reconstruction of %s\n", result->claim->reconstructed);
        mcsa_report_arms(out, result);
    }
}

static void print_problems(FILE *out, const mcsa_run *run, mcsa_severity severity, bool remedies)
{
    MCSA_SCRATCH(scratch);
    const char *heading =
        severity == MCSA_ERROR ? "\nErrors in the text\n" : "\nPassages to clarify\n";
    for (const mcsa_result *result = run->results; result < run->results + run->count; result++) {
        if (!mcsa_shows_erratum(result) || result->erratum->severity != severity)
            continue;
        const char *where = result->finding ? mcsa_describe_location(&scratch, result->finding)
                                            : result->table->item;
        fprintf(out, "%s  %-*s%s: %s\n", heading, ID_WIDTH, result->claim->id, where,
                result->erratum->title);
        if (remedies)
            mcsa_print_wrapped(out, 13, "    instead:", result->erratum->replacement);
        heading = "";
    }
}

static void print_totals(FILE *out, const mcsa_run *run)
{
    static const char *const others[] = {[MCSA_INCONCLUSIVE] = "inconclusive",
                                         [MCSA_FAILED] = "failed",
                                         [MCSA_NOT_APPLICABLE] = "do not apply"};
    fprintf(out,
            "\nSeed %" PRIu64 ", %s, effort %g: %zu statistical tests, %zu controls.\n"
            "The chance that luck changes any verdict is at most %g.\n",
            run->settings.source.seed, mcsa_source_generator(run->settings.source),
            run->settings.effort, run->tests, run->controls, MCSA_RUN_RATE);
    if (run->surprises)
        fprintf(out, "Verdicts not as recorded: %zu.\n", run->surprises);
    fprintf(out, "%zu claim%s: %zu hold, %zu need a condition, %zu false", run->count,
            run->count == 1 ? "" : "s", run->by_verdict[MCSA_HOLDS],
            run->by_verdict[MCSA_QUALIFIED], run->by_verdict[MCSA_REFUTED]);
    for (size_t verdict = MCSA_INCONCLUSIVE; verdict < MCSA_COUNT(others); verdict++)
        if (run->by_verdict[verdict])
            fprintf(out, ", %zu %s", run->by_verdict[verdict], others[verdict]);
    fputs(".\n", out);
}

void mcsa_report_text(FILE *out, const mcsa_run *run, mcsa_report_style style)
{
    bool has_limits = false;
    if (run->coverage)
        fputs("  line\n", out);
    for (size_t i = 0; i < run->count; i++) {
        const mcsa_claim_table *table = run->results[i].table;
        if (i == 0 || strcmp(table->item, run->results[i - 1].table->item) != 0)
            fprintf(out, "%s (section %s)\n", table->item, table->section);
        print_row(out, &run->results[i], style);
        has_limits |= mcsa_limit_resolution(&run->results[i]) != NULL;
    }
    if (has_limits)
        fputs("\nIn brackets: the smallest error in the limit that the check would notice.\n", out);
    if (run->coverage)
        mcsa_report_coverage(out, run->coverage);
    print_changed_passages(out, run);
    print_problems(out, run, MCSA_ERROR, style.remedies);
    if (style.remedies)
        print_problems(out, run, MCSA_CLARIFY, true);
    print_totals(out, run);
}
