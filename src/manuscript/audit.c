#include "manuscript/audit.h"

#include <ctype.h>

/* The wordings by which a passage is known. If the text has two, the earlier here counts. */
enum { CONFIRMED, AUDITED, CORRECTED, WORDINGS };

static void list_wordings(const mcsa_audit *audit, const mcsa_claim_passages *claim, size_t passage,
                          mcsa_fingerprint *wordings)
{
    const mcsa_confirmation *entry = mcsa_lock_find(&audit->lock, claim->id, passage);
    if (entry)
        wordings[CONFIRMED] = entry->wording;
    wordings[AUDITED] = claim->passages[passage];
    wordings[CORRECTED] = claim->corrected[passage];
}

static mcsa_occurrence occurrence_of(const mcsa_fingerprint *wordings, const mcsa_match *matches,
                                     const mcsa_confirmation *entry)
{
    const mcsa_passage_state states[] = {entry ? entry->state : MCSA_MISSING, MCSA_UNCHANGED,
                                         MCSA_CORRECTED};
    /* A repair that adds a sentence leaves the audited words within it. */
    bool is_extended = matches[CORRECTED].likeness == MCSA_IDENTICAL &&
                       matches[CORRECTED].span.first == matches[AUDITED].span.first;
    for (size_t i = 0; i < WORDINGS; i++)
        if (matches[i].likeness == MCSA_IDENTICAL && !(i == AUDITED && is_extended))
            return (mcsa_occurrence){states[i], i == CONFIRMED, matches[i].span, &wordings[i]};
    const mcsa_match *best = NULL;
    for (const mcsa_match *match = matches; match < matches + WORDINGS; match++)
        if (match->likeness == MCSA_SIMILAR && (!best || match->score > best->score))
            best = match;
    if (best)
        return (mcsa_occurrence){MCSA_REWORDED, false, best->span, NULL};
    return (mcsa_occurrence){MCSA_MISSING, entry && entry->state == MCSA_MISSING, {0, 0}, NULL};
}

/* The first passage that awaits confirmation, or else repair; failing those, one that shows the
 * state of the rest. The author's own repair, or a cut, speaks for all of them. */
static const mcsa_occurrence *passage_to_show(const mcsa_audited_claim *claim)
{
    const mcsa_occurrence *first = claim->occurrences, *end = first + claim->audited->count;
    for (const mcsa_occurrence *seen = first; seen < end; seen++)
        if (mcsa_awaits_confirmation(seen->state, seen->confirmed))
            return seen;
    for (size_t i = 0; !first->confirmed && i < claim->audited->edit_count; i++) {
        const mcsa_occurrence *edited = &first[claim->audited->edits[i].passage];
        if (edited->state == MCSA_UNCHANGED || edited->state == MCSA_REWORDED)
            return edited;
    }
    return first;
}

/* A passage as its edits leave it. They are added to the claim's changes. */
static const char *repair(mcsa_arena *arena, const mcsa_manuscript *text, mcsa_audited_claim *claim,
                          size_t passage)
{
    mcsa_span span = claim->occurrences[passage].span;
    mcsa_replacement source = mcsa_quotation(text, span);
    mcsa_replacement *changes = claim->changes + claim->change_count;
    size_t count = 0;
    for (size_t i = 0; i < claim->audited->edit_count; i++)
        if (claim->audited->edits[i].passage == passage)
            changes[count++] = mcsa_change_for(arena, text, span, claim->audited->edits[i]);
    if (count == 0)
        return NULL;
    claim->change_count += count;
    const char *repaired = mcsa_changed_source(
        arena, text->source, mcsa_min(source.start, changes->start), source.end, count, changes);
    return repaired + strspn(repaired, " ");
}

static mcsa_status describe(mcsa_arena *arena, const mcsa_manuscript *text,
                            mcsa_audited_claim *claim)
{
    const mcsa_occurrence *shown = passage_to_show(claim);
    claim->finding = mcsa_finding_of(arena, text, *shown);
    claim->changes = MCSA_NEW(arena, mcsa_replacement, claim->audited->edit_count);
    if (!claim->changes)
        return mcsa_no_memory();
    for (size_t i = 0; shown->state == MCSA_UNCHANGED && i < claim->audited->count; i++) {
        bool applies = claim->occurrences[i].state == MCSA_UNCHANGED;
        const char *repaired = applies ? repair(arena, text, claim, i) : NULL;
        if (shown == &claim->occurrences[i])
            claim->finding.repaired = repaired;
    }
    return mcsa_ok();
}

/* Fills in one occurrence for each passage of each claim. */
static mcsa_status find_occurrences(mcsa_arena *arena, const mcsa_audit *audit,
                                    const mcsa_passages *passages, size_t total,
                                    mcsa_occurrence *occurrences)
{
    MCSA_SCRATCH(scratch);
    mcsa_fingerprint *wordings = MCSA_NEW(arena, mcsa_fingerprint, total * WORDINGS);
    mcsa_match *matches = MCSA_NEW(&scratch, mcsa_match, total * WORDINGS);
    if (!wordings || !matches)
        return mcsa_no_memory();
    const mcsa_claim_passages *claims = passages->claims;
    for (size_t c = 0, at = 0; c < passages->count; c++)
        for (size_t i = 0; i < claims[c].count; i++, at++)
            list_wordings(audit, &claims[c], i, wordings + at * WORDINGS);
    MCSA_TRY(mcsa_locate(&audit->text, total * WORDINGS, wordings, matches));
    for (size_t c = 0, at = 0; c < passages->count; c++)
        for (size_t i = 0; i < claims[c].count; i++, at++)
            occurrences[at] = occurrence_of(wordings + at * WORDINGS, matches + at * WORDINGS,
                                            mcsa_lock_find(&audit->lock, claims[c].id, i));
    return mcsa_ok();
}

/* From lines of the whole source to lines of its files. */
static void locate_parts(const mcsa_manuscript *text, size_t count, mcsa_part *parts)
{
    for (mcsa_part *part = parts; part < parts + count; part++) {
        size_t start = text->line_starts[part->line - 1];
        size_t end = text->line_starts[part->last_line - 1] + 1;
        part->file = mcsa_file_and_lines(text, start, end, &part->line, &part->last_line);
    }
}

mcsa_status mcsa_audit_read(mcsa_arena *arena, const char *path, const mcsa_passages *passages,
                            mcsa_audit *audit)
{
    MCSA_TRY(mcsa_manuscript_read(arena, path, &audit->text));
    MCSA_TRY(mcsa_lock_read(arena, path, &audit->lock));
    size_t total = 0, found = 0;
    for (size_t c = 0; c < passages->count; c++)
        total += passages->claims[c].count;
    audit->count = passages->count;
    audit->claims = MCSA_NEW(arena, mcsa_audited_claim, audit->count);
    mcsa_occurrence *occurrences = MCSA_NEW(arena, mcsa_occurrence, total);
    mcsa_span *spans = MCSA_NEW(arena, mcsa_span, total);
    if (!audit->claims || !occurrences || !spans)
        return mcsa_no_memory();
    MCSA_TRY(find_occurrences(arena, audit, passages, total, occurrences));
    for (size_t i = 0; i < total; i++)
        if (occurrences[i].state != MCSA_MISSING)
            spans[found++] = occurrences[i].span;
    if (found == 0)
        return mcsa_bad_input("%s has none of the %zu passages that the claims are about; is it "
                              "the chapter's text? `mcsa check` takes claims of your own",
                              path, total);
    MCSA_TRY(mcsa_find_coverage(arena, &audit->text, found, spans, &audit->coverage));
    MCSA_TRY(mcsa_check_context(&audit->text, &audit->coverage, total, occurrences));
    MCSA_TRY(mcsa_find_equations(arena, passages, found, spans, audit));
    locate_parts(&audit->text, audit->coverage.item_count, audit->coverage.items);
    locate_parts(&audit->text, audit->coverage.paragraph_count, audit->coverage.paragraphs);
    for (size_t c = 0; c < audit->count; occurrences += passages->claims[c++].count) {
        audit->claims[c] =
            (mcsa_audited_claim){.audited = &passages->claims[c], .occurrences = occurrences};
        MCSA_TRY(describe(arena, &audit->text, &audit->claims[c]));
    }
    return mcsa_ok();
}

const mcsa_audited_claim *mcsa_audit_find(const mcsa_audit *audit, const char *id)
{
    for (size_t i = 0; i < audit->count; i++)
        if (strcmp(audit->claims[i].audited->id, id) == 0)
            return &audit->claims[i];
    return NULL;
}

/* The arms that test the repair now support the text, and what refuted the old wording is a wrong
 * variant like any other. */
static mcsa_status judge_as_repaired(mcsa_arena *arena, mcsa_result *result)
{
    mcsa_claim *repaired = MCSA_NEW(arena, mcsa_claim, 1);
    if (!repaired)
        return mcsa_no_memory();
    *repaired = *result->claim;
    repaired->summary = mcsa_format(arena, "Repaired from: %s", repaired->summary);
    repaired->recorded = MCSA_HOLDS;
    if (result->verdict == result->claim->recorded)
        result->verdict = MCSA_HOLDS;
    result->claim = repaired;
    result->erratum = NULL;
    for (mcsa_arm *arm = result->arms; arm < result->arms + result->arm_count; arm++)
        if (arm->rejected && !mcsa_must_agree(arm->role))
            arm->role = MCSA_CONTROL;
    return mcsa_ok();
}

static mcsa_status judge(mcsa_arena *arena, const mcsa_finding *finding, mcsa_result *result)
{
    result->finding = finding;
    if (finding->state == MCSA_CORRECTED && result->claim->recorded != MCSA_HOLDS)
        return judge_as_repaired(arena, result);
    if (result->verdict == MCSA_FAILED || result->verdict == MCSA_NOT_APPLICABLE)
        return mcsa_ok();
    if (mcsa_awaits_confirmation(finding->state, finding->confirmed)) {
        result->verdict = MCSA_INCONCLUSIVE;
        result->reason = finding->state == MCSA_MISSING ? "its passage was not found"
                                                        : "its passage has been reworded";
    } else if (finding->state == MCSA_MISSING) {
        result->verdict = MCSA_NOT_APPLICABLE;
        result->reason = "its passage was cut";
        result->erratum = NULL;
    }
    return mcsa_ok();
}

/* `list` is such as "Table 2.3 and Equations 2.1 and 2.10", and `name` such as "Equation 2.1". */
static bool names_equation(const char *list, const char *name)
{
    const char *number = name + strcspn(name, " "), *at = list ? strstr(list, "Equation") : NULL;
    while (at && *number && (at = strstr(at, number)))
        if (!isdigit((unsigned char)*(at += strlen(number))))
            return true;
    return false;
}

static void judge_equations(mcsa_arena *arena, const mcsa_coverage *coverage, mcsa_result *result)
{
    bool has_verdict = result->verdict == result->claim->recorded;
    for (size_t i = 0; has_verdict && i < coverage->equation_count; i++) {
        const mcsa_lost_equation *equation = &coverage->equations[i];
        if (equation->awaits_confirmation &&
            names_equation(result->claim->reconstructed, equation->name)) {
            result->verdict = MCSA_INCONCLUSIVE;
            result->reason = mcsa_format(arena, "your %s awaits confirmation", equation->name);
        }
    }
}

mcsa_status mcsa_audit_judge(mcsa_arena *arena, const mcsa_audit *audit, mcsa_run *run)
{
    for (mcsa_result *result = run->results; result < run->results + run->count; result++) {
        const mcsa_audited_claim *claim = mcsa_audit_find(audit, result->claim->id);
        if (claim)
            MCSA_TRY(judge(arena, &claim->finding, result));
        judge_equations(arena, &audit->coverage, result);
    }
    run->coverage = &audit->coverage;
    mcsa_count_results(run);
    return mcsa_ok();
}
