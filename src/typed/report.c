#include "typed/report.h"

#include "check/junit.h"
#include "check/report.h"
#include "io/output.h"
#include "io/terminal.h"

enum { INDENT = 4 };

static const char *const basis_names[] = {"theorem", "exact", "bounded", "trend"};

static const mcsa_parameter *only_range(const mcsa_typed_claim *claim)
{
    for (size_t i = 0;
         claim->range_count == 1 && claim->partition.count > 0 && i < claim->parameter_count; i++)
        if (claim->parameters[i].is_range)
            return &claim->parameters[i];
    return NULL;
}

/* Neighbouring regions with one verdict, from *first on. Gives the last of them. */
static const mcsa_range_part *end_of_run(mcsa_partition partition, const mcsa_range_part *first)
{
    const mcsa_range_part *last = first;
    while (last + 1 < partition.regions + partition.count && last[1].verdict == first->verdict)
        last++;
    return last;
}

/* "c > 0.5", or "0.5 <= c < 1". An end of the whole range goes without saying. */
static const char *describe_run(mcsa_arena *arena, const mcsa_typed_claim *claim,
                                const mcsa_range_part *first, const mcsa_range_part *last)
{
    const mcsa_parameter *range = only_range(claim);
    size_t i = (size_t)(range - claim->parameters);
    const char *from = first->low[i] < first->high[i] ? "" : "=",
               *to = last->low[i] < last->high[i] ? "" : "=";
    if (first->low[i] == last->high[i])
        return mcsa_format(arena, "%s = %s", range->name, first->low_text[i]);
    if (last + 1 == claim->partition.regions + claim->partition.count)
        return mcsa_format(arena, "%s >%s %s", range->name, from, first->low_text[i]);
    const char *start = first == claim->partition.regions
                            ? ""
                            : mcsa_format(arena, "%s <%s ", first->low_text[i], from);
    return mcsa_format(arena, "%s%s <%s %s", start, range->name, to, last->high_text[i]);
}

static const char *describe_thresholds(mcsa_arena *arena, const mcsa_typed_claim *claim)
{
    mcsa_partition partition = claim->partition;
    const char *runs[2] = {"", ""};
    for (const mcsa_range_part *first = partition.regions;
         first < partition.regions + partition.count; first = end_of_run(partition, first) + 1) {
        const char **text = &runs[first->verdict == MCSA_HOLDS];
        *text = mcsa_format(arena, "%s%s%s", *text, **text ? " and for " : "",
                            describe_run(arena, claim, first, end_of_run(partition, first)));
    }
    if (!*runs[1])
        return " It fails throughout the range.";
    return mcsa_format(arena, " It holds for %s, and not for %s.", runs[1], runs[0]);
}

/* What happened, and at which values. */
static const char *describe_judgement(mcsa_arena *arena, const mcsa_typed_claim *claim)
{
    bool refuted = claim->judgement.verdict == MCSA_REFUTED, whole = claim->partition.count > 0;
    const char *values =
        mcsa_describe_values(arena, claim->parameter_count, claim->parameters, claim->values);
    if (!*values || (whole && !refuted && claim->parameter_count == claim->range_count))
        return claim->judgement.reason;
    return mcsa_format(arena, "%s %s: %s%s", refuted ? "counterexample" : "with", values,
                       claim->judgement.reason,
                       refuted && only_range(claim) ? describe_thresholds(arena, claim) : "");
}

/* How far to trust it. */
static const char *describe_basis(mcsa_arena *arena, const mcsa_typed_claim *claim)
{
    const mcsa_judgement *judgement = &claim->judgement;
    const char *text =
        mcsa_format(arena, "%s%s%s%s", basis_names[judgement->basis],
                    judgement->basis == MCSA_BASIS_TREND ? ", with no guarantee" : "",
                    *judgement->method ? ": " : "", judgement->method);
    if (claim->partition.count > 0)
        text = mcsa_format(arena, "%s; the whole range", text);
    else if (claim->attempt_count > 1)
        text = mcsa_format(arena, "%s; %zu %s tried", text, claim->attempt_count,
                           claim->parameter_count > 1 ? "combinations" : "values");
    if (judgement->confirmed)
        return mcsa_format(arena, "%s; confirmed on fresh randomness", text);
    if (judgement->verdict != MCSA_HOLDS || judgement->resolution == 0)
        return text;
    if (!isfinite(judgement->resolution))
        return mcsa_format(arena, "%s; no nearby claim would have been refuted", text);
    return mcsa_format(arena, "%s; resolution %.2g%s", text, judgement->resolution,
                       mcsa_is_order(&claim->statement) ? " in the exponent" : "");
}

void mcsa_typed_claim_print(FILE *out, const mcsa_typed_claim *claim, bool colour)
{
    MCSA_SCRATCH(scratch);
    mcsa_verdict verdict = claim->judgement.verdict;
    fprintf(out, "%s:%zu: %s%s%s: %s  [%s]\n", claim->listing->file, claim->statement.line,
            colour ? mcsa_verdict_colour(verdict) : "", mcsa_verdict_name(verdict),
            colour ? "\033[0m" : "", claim->statement.text, basis_names[claim->judgement.basis]);
    /* Any lines after the first are for pasting. */
    for (const char *line = describe_judgement(&scratch, claim); *line; line += *line == '\n') {
        int length = (int)strcspn(line, "\n");
        mcsa_print_wrapped(out, INDENT, "", mcsa_format(&scratch, "%.*s", length, line));
        line += length;
    }
    const char *remark =
        claim->statement.recorded == MCSA_REFUTED ? "; the text calls it false" : "";
    mcsa_print_wrapped(out, INDENT, "",
                       mcsa_format(&scratch, "%s%s", describe_basis(&scratch, claim), remark));
}

static size_t count_with(size_t count, const mcsa_typed_claim *claims, mcsa_verdict verdict)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += claims[i].judgement.verdict == verdict;
    return found;
}

void mcsa_typed_claims_print_total(FILE *out, size_t count, const mcsa_typed_claim *claims)
{
    size_t agreeing = 0;
    for (size_t i = 0; i < count; i++)
        agreeing += mcsa_is_as_recorded(&claims[i]);
    fprintf(out, "\n%zu of %zu as the text says (holds: %zu, refuted: %zu, inconclusive: %zu).\n",
            agreeing, count, count_with(count, claims, MCSA_HOLDS),
            count_with(count, claims, MCSA_REFUTED), count_with(count, claims, MCSA_INCONCLUSIVE));
}

static json_t *counterexample_json(const mcsa_typed_claim *claim)
{
    if (claim->judgement.verdict != MCSA_REFUTED)
        return json_null();
    json_t *parameters = json_object();
    for (size_t i = 0; i < claim->parameter_count; i++)
        json_object_set_new(parameters, claim->parameters[i].name,
                            mcsa_json_number(claim->values[i]));
    return json_pack("{so so}", "parameters", parameters, "reason",
                     mcsa_json_text(claim->judgement.reason));
}

static json_t *holds_for_json(const mcsa_typed_claim *claim)
{
    if (!only_range(claim))
        return json_null();
    json_t *runs = json_array();
    mcsa_partition partition = claim->partition;
    size_t i = (size_t)(only_range(claim) - claim->parameters);
    for (const mcsa_range_part *first = partition.regions;
         first < partition.regions + partition.count; first = end_of_run(partition, first) + 1)
        if (first->verdict == MCSA_HOLDS)
            json_array_append_new(
                runs, json_pack("[ff]", first->low[i], end_of_run(partition, first)->high[i]));
    return runs;
}

static json_t *claim_json(const mcsa_typed_claim *claim)
{
    MCSA_SCRATCH(scratch);
    const mcsa_judgement *judgement = &claim->judgement;
    return json_pack(
        "{so so sI so ss ss ss so so so so so sI so so sb}", "id",
        mcsa_json_text(claim->listing->id), "file", mcsa_json_text(claim->listing->file), "line",
        (json_int_t)claim->statement.line, "statement", mcsa_json_text(claim->statement.text),
        "verdict", mcsa_verdict_name(judgement->verdict), "recorded",
        mcsa_verdict_name(claim->statement.recorded), "basis", basis_names[judgement->basis],
        "resolution",
        mcsa_json_number(judgement->verdict == MCSA_HOLDS ? judgement->resolution : NAN),
        "counterexample", counterexample_json(claim), "evidence",
        mcsa_json_text(describe_judgement(&scratch, claim)), "method",
        mcsa_json_text(describe_basis(&scratch, claim)), "exponent",
        mcsa_json_number(judgement->exponent), "values_tried", (json_int_t)claim->attempt_count,
        "figure", mcsa_json_text(claim->figure), "holds_for", holds_for_json(claim), "fault",
        judgement->fault);
}

json_t *mcsa_typed_claims_json(size_t count, const mcsa_typed_claim *claims,
                               mcsa_typed_settings settings)
{
    static const mcsa_verdict verdicts[] = {MCSA_HOLDS, MCSA_REFUTED, MCSA_INCONCLUSIVE};
    json_t *report = mcsa_json_run(settings.source), *counts = json_object(), *list = json_array();
    for (size_t i = 0; i < MCSA_COUNT(verdicts); i++)
        json_object_set_new(counts, mcsa_verdict_name(verdicts[i]),
                            json_integer((json_int_t)count_with(count, claims, verdicts[i])));
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, claim_json(&claims[i]));
    json_object_update_new(report,
                           json_pack("{sf sI so so}", "effort", settings.effort, "steps",
                                     (json_int_t)settings.steps, "counts", counts, "claims", list));
    return report;
}

mcsa_status mcsa_typed_claims_save_junit(size_t count, const mcsa_typed_claim *claims,
                                         uint64_t seed, const char *path)
{
    MCSA_SCRATCH(scratch);
    mcsa_junit_case *cases = MCSA_NEW(&scratch, mcsa_junit_case, count);
    for (size_t i = 0; cases && i < count; i++) {
        const mcsa_typed_claim *claim = &claims[i];
        const char *judgement = describe_judgement(&scratch, claim);
        cases[i] = (mcsa_junit_case){claim->listing->id, claim->statement.text,
                                     claim->listing->file, claim->statement.line,
                                     .details = mcsa_format(&scratch, "%s\n%s\n", judgement,
                                                            describe_basis(&scratch, claim))};
        if (!mcsa_is_as_recorded(claim))
            cases[i].failure = mcsa_format(&scratch, "%s, recorded as %s: %s",
                                           mcsa_verdict_name(claim->judgement.verdict),
                                           mcsa_verdict_name(claim->statement.recorded), judgement);
    }
    FILE *draft;
    MCSA_TRY(mcsa_arena_status(&scratch));
    MCSA_TRY(mcsa_draft_open(&scratch, &draft));
    mcsa_junit_write(draft, seed, count, cases);
    return mcsa_draft_save(draft, path);
}
