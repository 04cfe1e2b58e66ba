#include "manuscript/audit.h"

#include <string.h>

#include "manuscript/coverage.h"
#include "manuscript/search.h"

/* The wordings by which a passage is known. If the text has two, the earlier here counts. */
enum { CONFIRMED, AUDITED, CORRECTED, WORDINGS };

static void list_wordings(const mcsa_audit *audit, const mcsa_claim_passages *claim, size_t passage,
                          mcsa_fingerprint *wordings)
{
    const mcsa_confirmation *entry = mcsa_lock_find(&audit->lock, claim->id, passage);
    if (entry)
        wordings[CONFIRMED] = entry->wording;
    wordings[AUDITED] = claim->passages[passage];
    if (passage == 0)
        wordings[CORRECTED] = claim->corrected;
}

static mcsa_sighting sighting_of(const mcsa_fingerprint *wordings, const mcsa_match *matches,
                                 const mcsa_confirmation *entry)
{
    const mcsa_passage_state states[] = {entry ? entry->state : MCSA_MISSING, MCSA_UNCHANGED,
                                         MCSA_CORRECTED};
    for (size_t i = 0; i < WORDINGS; i++)
        if (matches[i].likeness == MCSA_IDENTICAL)
            return (mcsa_sighting){states[i], i == CONFIRMED, matches[i].span, &wordings[i]};
    const mcsa_match *best = NULL;
    for (const mcsa_match *match = matches; match < matches + WORDINGS; match++)
        if (match->likeness == MCSA_SIMILAR && (!best || match->score > best->score))
            best = match;
    if (best)
        return (mcsa_sighting){MCSA_REWORDED, false, best->span, NULL};
    return (mcsa_sighting){MCSA_MISSING, entry && entry->state == MCSA_MISSING, {0, 0}, NULL};
}

mcsa_replacement mcsa_quotation(const mcsa_manuscript *text, mcsa_span span)
{
    uint32_t opening = text->symbols[span.first].code;
    span.first += span.end - span.first > 1 && opening < 0x80 && strchr(".,;:", (int)opening);
    return mcsa_source_of(text, span);
}

static mcsa_status describe(mcsa_arena *arena, const mcsa_manuscript *text,
                            mcsa_audited_claim *claim)
{
    const mcsa_sighting *first = claim->sightings, *shown = first;
    for (size_t i = claim->audited->count; i-- > 0;)
        if (mcsa_awaits_confirmation(first[i].state, first[i].confirmed))
            shown = &first[i];
    mcsa_finding *finding = &claim->finding;
    *finding =
        (mcsa_finding){.file = text->name, .state = shown->state, .confirmed = shown->confirmed};
    if (shown->state == MCSA_MISSING)
        return mcsa_ok();
    mcsa_replacement source = mcsa_quotation(text, shown->span);
    finding->file =
        mcsa_file_and_lines(text, source.start, source.end, &finding->line, &finding->last_line);
    finding->is_included = finding->file != text->name;
    finding->quoted = mcsa_changed_source(arena, text->source, source.start, source.end, 0, NULL);
    if (shown->state != MCSA_UNCHANGED || claim->audited->edit_count == 0)
        return mcsa_ok();
    claim->changes = MCSA_NEW(arena, mcsa_replacement, claim->audited->edit_count);
    if (!claim->changes)
        return mcsa_no_memory();
    for (size_t i = 0; i < claim->audited->edit_count; i++)
        claim->changes[claim->change_count++] =
            mcsa_change_for(arena, text, first->span, claim->audited->edits[i]);
    finding->repaired =
        mcsa_changed_source(arena, text->source, mcsa_min(source.start, claim->changes->start),
                            source.end, claim->change_count, claim->changes);
    finding->repaired += strspn(finding->repaired, " ");
    return mcsa_ok();
}

/* Fills in one sighting for each passage of each claim. */
static mcsa_status sight(mcsa_arena *arena, const mcsa_audit *audit, const mcsa_passages *passages,
                         size_t total, mcsa_sighting *sightings)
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
            sightings[at] = sighting_of(wordings + at * WORDINGS, matches + at * WORDINGS,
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
    mcsa_sighting *sightings = MCSA_NEW(arena, mcsa_sighting, total);
    mcsa_span *spans = MCSA_NEW(arena, mcsa_span, total);
    if (!audit->claims || !sightings || !spans)
        return mcsa_no_memory();
    MCSA_TRY(sight(arena, audit, passages, total, sightings));
    for (size_t i = 0; i < total; i++)
        if (sightings[i].state != MCSA_MISSING)
            spans[found++] = sightings[i].span;
    if (found == 0)
        return mcsa_bad_input("%s has none of the %zu passages that the claims are about; is it "
                              "the chapter's text? `mcsa check` takes claims of your own",
                              path, total);
    MCSA_TRY(mcsa_find_coverage(arena, &audit->text, found, spans, &audit->coverage));
    MCSA_TRY(mcsa_check_context(&audit->text, &audit->coverage, total, sightings));
    locate_parts(&audit->text, audit->coverage.item_count, audit->coverage.items);
    locate_parts(&audit->text, audit->coverage.paragraph_count, audit->coverage.paragraphs);
    for (size_t c = 0; c < audit->count; sightings += passages->claims[c++].count) {
        audit->claims[c] =
            (mcsa_audited_claim){.audited = &passages->claims[c], .sightings = sightings};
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
    if (finding->state == MCSA_CORRECTED)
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

mcsa_status mcsa_audit_judge(mcsa_arena *arena, const mcsa_audit *audit, mcsa_run *run)
{
    for (mcsa_result *result = run->results; result < run->results + run->count; result++) {
        const mcsa_audited_claim *claim = mcsa_audit_find(audit, result->claim->id);
        if (claim)
            MCSA_TRY(judge(arena, &claim->finding, result));
    }
    run->coverage = &audit->coverage;
    mcsa_count_results(run);
    return mcsa_ok();
}
