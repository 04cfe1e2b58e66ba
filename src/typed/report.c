#include "typed/report.h"

#include "check/junit.h"
#include "check/report.h"
#include "io/output.h"
#include "io/terminal.h"

enum { INDENT = 4 };

static const char *const basis_names[] = {"theorem", "exact", "bounded", "trend"};

/* What happened, and at which values. */
static const char *describe_judgement(mcsa_arena *arena, const mcsa_ruling *ruling)
{
    const char *values =
        mcsa_describe_values(arena, ruling->parameter_count, ruling->parameters, ruling->values);
    if (!*values)
        return ruling->judgement.reason;
    return mcsa_format(arena, "%s %s: %s",
                       ruling->judgement.verdict == MCSA_REFUTED ? "counterexample" : "with",
                       values, ruling->judgement.reason);
}

/* How far to trust it. */
static const char *describe_basis(mcsa_arena *arena, const mcsa_ruling *ruling)
{
    const mcsa_judgement *judgement = &ruling->judgement;
    const char *text =
        mcsa_format(arena, "%s%s%s%s", basis_names[judgement->basis],
                    judgement->basis == MCSA_BASIS_TREND ? ", with no guarantee" : "",
                    *judgement->method ? ": " : "", judgement->method);
    if (ruling->attempt_count > 1)
        text = mcsa_format(arena, "%s; %zu %s tried", text, ruling->attempt_count,
                           ruling->parameter_count > 1 ? "combinations" : "values");
    if (ruling->confirmed)
        return mcsa_format(arena, "%s; confirmed on fresh randomness", text);
    if (judgement->verdict != MCSA_HOLDS)
        return text;
    if (!isfinite(judgement->resolution))
        return mcsa_format(arena, "%s; no nearby claim would have been refuted", text);
    return mcsa_format(arena, "%s; resolution %.2g%s", text, judgement->resolution,
                       mcsa_is_order(&ruling->statement) ? " in the exponent" : "");
}

void mcsa_ruling_print(FILE *out, const mcsa_ruling *ruling, bool colour)
{
    MCSA_SCRATCH(scratch);
    mcsa_verdict verdict = ruling->judgement.verdict;
    fprintf(out, "%s:%zu: %s%s%s: %s\n", ruling->listing->file, ruling->statement.line,
            colour ? mcsa_verdict_colour(verdict) : "", mcsa_verdict_name(verdict),
            colour ? "\033[0m" : "", ruling->statement.text);
    mcsa_print_wrapped(out, INDENT, "", describe_judgement(&scratch, ruling));
    const char *remark =
        ruling->statement.recorded == MCSA_REFUTED ? "; the text calls it false" : "";
    mcsa_print_wrapped(out, INDENT, "",
                       mcsa_format(&scratch, "%s%s", describe_basis(&scratch, ruling), remark));
}

static size_t count_with(size_t count, const mcsa_ruling *rulings, mcsa_verdict verdict)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += rulings[i].judgement.verdict == verdict;
    return found;
}

void mcsa_rulings_print_total(FILE *out, size_t count, const mcsa_ruling *rulings)
{
    size_t agreeing = 0;
    for (size_t i = 0; i < count; i++)
        agreeing += mcsa_is_as_recorded(&rulings[i]);
    fprintf(out, "\n%zu of %zu as the text says (holds: %zu, refuted: %zu, inconclusive: %zu).\n",
            agreeing, count, count_with(count, rulings, MCSA_HOLDS),
            count_with(count, rulings, MCSA_REFUTED),
            count_with(count, rulings, MCSA_INCONCLUSIVE));
}

static json_t *counterexample_json(const mcsa_ruling *ruling)
{
    if (ruling->judgement.verdict != MCSA_REFUTED)
        return json_null();
    json_t *parameters = json_object();
    for (size_t i = 0; i < ruling->parameter_count; i++)
        json_object_set_new(parameters, ruling->parameters[i].name,
                            mcsa_json_number(ruling->values[i]));
    return json_pack("{so so}", "parameters", parameters, "reason",
                     mcsa_json_text(ruling->judgement.reason));
}

static json_t *ruling_json(const mcsa_ruling *ruling)
{
    MCSA_SCRATCH(scratch);
    const mcsa_judgement *judgement = &ruling->judgement;
    return json_pack(
        "{so so sI so ss ss ss so so so so so sI so}", "id", mcsa_json_text(ruling->listing->id),
        "file", mcsa_json_text(ruling->listing->file), "line", (json_int_t)ruling->statement.line,
        "statement", mcsa_json_text(ruling->statement.text), "verdict",
        mcsa_verdict_name(judgement->verdict), "recorded",
        mcsa_verdict_name(ruling->statement.recorded), "basis", basis_names[judgement->basis],
        "resolution",
        mcsa_json_number(judgement->verdict == MCSA_HOLDS ? judgement->resolution : NAN),
        "counterexample", counterexample_json(ruling), "evidence",
        mcsa_json_text(describe_judgement(&scratch, ruling)), "method",
        mcsa_json_text(describe_basis(&scratch, ruling)), "exponent",
        mcsa_json_number(judgement->exponent), "values_tried", (json_int_t)ruling->attempt_count,
        "figure", mcsa_json_text(ruling->figure));
}

json_t *mcsa_rulings_json(size_t count, const mcsa_ruling *rulings, mcsa_typed_settings settings)
{
    static const mcsa_verdict verdicts[] = {MCSA_HOLDS, MCSA_REFUTED, MCSA_INCONCLUSIVE};
    json_t *report = mcsa_json_run(settings.source), *counts = json_object(),
           *claims = json_array();
    for (size_t i = 0; i < MCSA_COUNT(verdicts); i++)
        json_object_set_new(counts, mcsa_verdict_name(verdicts[i]),
                            json_integer((json_int_t)count_with(count, rulings, verdicts[i])));
    for (size_t i = 0; i < count; i++)
        json_array_append_new(claims, ruling_json(&rulings[i]));
    json_object_update_new(report, json_pack("{sf sI so so}", "effort", settings.effort, "steps",
                                             (json_int_t)settings.steps, "counts", counts, "claims",
                                             claims));
    return report;
}

mcsa_status mcsa_rulings_save_junit(size_t count, const mcsa_ruling *rulings, uint64_t seed,
                                    const char *path)
{
    MCSA_SCRATCH(scratch);
    mcsa_junit_case *cases = MCSA_NEW(&scratch, mcsa_junit_case, count);
    for (size_t i = 0; cases && i < count; i++) {
        const mcsa_ruling *ruling = &rulings[i];
        const char *judgement = describe_judgement(&scratch, ruling);
        cases[i] = (mcsa_junit_case){ruling->listing->id, ruling->statement.text,
                                     ruling->listing->file, ruling->statement.line,
                                     .details = mcsa_format(&scratch, "%s\n%s\n", judgement,
                                                            describe_basis(&scratch, ruling))};
        if (!mcsa_is_as_recorded(ruling))
            cases[i].failure = mcsa_format(
                &scratch, "%s, recorded as %s: %s", mcsa_verdict_name(ruling->judgement.verdict),
                mcsa_verdict_name(ruling->statement.recorded), judgement);
    }
    FILE *draft;
    MCSA_TRY(mcsa_arena_status(&scratch));
    MCSA_TRY(mcsa_draft_open(&scratch, &draft));
    mcsa_junit_write(draft, seed, count, cases);
    return mcsa_draft_save(draft, path);
}
