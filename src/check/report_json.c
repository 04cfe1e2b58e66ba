#include "check/report.h"

#include <math.h>
#include <string.h>

static void set_number(json_t *object, const char *key, double value)
{
    json_object_set_new(object, key, mcsa_json_number(value));
}

static json_t *evidence_json(const mcsa_evidence *evidence)
{
    static const char *const relations[] = {"equal", "at-most", "at-least"};
    static const char *const statistics[] = {"exact", "rate", "mean", "variance", "other"};
    bool exact = evidence->statistic == MCSA_EXACT;
    json_t *object = json_pack("{ss ss ss sb}", "label", evidence->label, "kind",
                               exact ? "exact" : "statistical", "relation",
                               relations[evidence->relation], "rejected", evidence->rejected);
    set_number(object, "observed", evidence->observed);
    set_number(object, "expected", evidence->expected);
    if (exact) {
        set_number(object, "tolerance", evidence->tolerance);
        return object;
    }
    json_object_set_new(object, "statistic", json_string(statistics[evidence->statistic]));
    json_object_set_new(object, "samples", json_integer((json_int_t)evidence->samples));
    set_number(object, "p_value", evidence->p_value);
    set_number(object, "departure", evidence->departure);
    set_number(object, "detects", evidence->detects);
    if (evidence->exact_null)
        json_object_set_new(object, "null_cdf",
                            mcsa_json_numbers(2, (double[]){evidence->below, evidence->at_most}));
    if (evidence->has_interval)
        json_object_set_new(object, "interval",
                            mcsa_json_numbers(2, (double[]){evidence->low, evidence->high}));
    return object;
}

/* The evidence in support is one flat list. An arm that should be rejected keeps its own. */
static void add_arm(json_t *claim, const mcsa_arm *arm)
{
    json_t *object =
        json_pack("{ss ss ss sb}", "name", arm->name, "role", mcsa_role_name(arm->role),
                  "description", arm->description, "rejected", arm->rejected);
    bool supports = mcsa_must_agree(arm->role);
    if (!supports)
        json_object_set_new(object, "evidence", json_array());
    if (arm->departs_in != MCSA_EXACT)
        set_number(object, "departs_by", arm->departs_by);
    for (size_t i = 0; i < arm->count; i++) {
        json_t *evidence = evidence_json(&arm->evidence[i]);
        json_object_set_new(evidence, "arm", json_string(arm->name));
        json_array_append_new(json_object_get(supports ? claim : object, "evidence"), evidence);
    }
    const char *list =
        supports ? "support" : (arm->role == MCSA_CONTROL ? "controls" : "counterexamples");
    json_array_append_new(json_object_get(claim, list), object);
}

static json_t *erratum_json(const mcsa_erratum *erratum)
{
    if (!erratum)
        return json_null();
    return json_pack("{ss ss ss ss ss}", "severity", mcsa_severity_name(erratum->severity), "title",
                     erratum->title, "problem", erratum->problem, "counterexample",
                     erratum->counterexample, "replacement", erratum->replacement);
}

static json_t *words_of(const char *text)
{
    json_t *words = json_array();
    for (size_t length; text && (length = strcspn(text += strspn(text, " "), " ")); text += length)
        json_array_append_new(words, json_stringn(text, length));
    return words;
}

json_t *mcsa_claim_json(const mcsa_claim_table *table, const mcsa_claim *claim,
                        const mcsa_erratum *erratum)
{
    return json_pack("{ss ss ss ss ss ss ss? ss? ss so ss? ss? sb so}", "id", claim->id, "section",
                     table->section, "item", table->item, "place", mcsa_place_of(table), "summary",
                     claim->summary, "recorded", mcsa_verdict_name(claim->recorded), "experiment",
                     claim->experiment, "oracle", claim->oracle, "check", table->source, "modules",
                     words_of(claim->modules), "reconstructed", claim->reconstructed, "figure",
                     claim->figure, "takes_model", claim->takes_model, "erratum",
                     erratum_json(erratum));
}

json_t *mcsa_result_json(const mcsa_result *result, mcsa_source source)
{
    json_t *claim = mcsa_claim_json(result->table, result->claim, result->erratum);
    MCSA_SCRATCH(scratch);
    if (result->erratum)
        json_object_set_new(json_object_get(claim, "erratum"), "markdown",
                            json_string(mcsa_erratum_markdown(&scratch, result, source)));
    json_object_update_new(claim, json_pack("{ss ss? s[] s[] s[] s[] s{}}", "verdict",
                                            mcsa_verdict_name(result->verdict), "reason",
                                            result->reason, "support", "evidence",
                                            "counterexamples", "controls", "numbers"));
    const double *resolution = mcsa_limit_resolution(result);
    set_number(claim, "limit_resolution", resolution ? *resolution : NAN);
    for (size_t i = 0; i < result->arm_count; i++)
        add_arm(claim, &result->arms[i]);
    for (size_t i = 0; i < result->note_count; i++)
        set_number(json_object_get(claim, "numbers"), result->notes[i].name,
                   result->notes[i].value);
    return claim;
}

static json_t *entry_json(const mcsa_run *run, const mcsa_result *result)
{
    json_t *entry = mcsa_result_json(result, run->settings.source);
    if (run->coverage)
        json_object_set_new(entry, "passage", mcsa_finding_json(result->finding));
    return entry;
}

json_t *mcsa_errata_json(const mcsa_run *run)
{
    json_t *report = mcsa_json_run(run->settings.source), *errata = json_array();
    for (int severity = MCSA_ERROR; severity >= MCSA_NOTE; severity--)
        for (const mcsa_result *each = run->results; each < run->results + run->count; each++) {
            if (!mcsa_shows_erratum(each) || (int)each->erratum->severity != severity)
                continue;
            json_t *entry = entry_json(run, each);
            json_object_update(entry, json_object_get(entry, "erratum"));
            json_object_del(entry, "erratum");
            json_array_append_new(errata, entry);
        }
    json_object_set_new(report, "errata", errata);
    return report;
}

json_t *mcsa_report_json(const mcsa_run *run)
{
    json_t *report = mcsa_json_run(run->settings.source);
    json_t *counts = json_object(), *claims = json_array();
    for (mcsa_verdict verdict = MCSA_HOLDS; verdict <= MCSA_NOT_APPLICABLE; verdict++)
        json_object_set_new(counts, mcsa_verdict_name(verdict),
                            json_integer((json_int_t)run->by_verdict[verdict]));
    for (size_t i = 0; i < run->count; i++)
        json_array_append_new(claims, entry_json(run, &run->results[i]));
    json_object_update_new(
        report, json_pack("{sf sf sf sf sI sI sI so so}", "effort", run->settings.effort,
                          "false_alarm_rate", MCSA_RUN_RATE, "level", MCSA_LEVEL, "coverage",
                          MCSA_COVERAGE, "statistical_tests", (json_int_t)run->tests, "controls",
                          (json_int_t)run->controls, "errors", (json_int_t)run->errors, "counts",
                          counts, "claims", claims));
    if (run->coverage)
        json_object_set_new(report, "manuscript", mcsa_coverage_json(run->coverage));
    return report;
}
