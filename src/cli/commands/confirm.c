#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "cli/claims.h"
#include "io/output.h"
#include "io/terminal.h"

/* "12", "12-15", or for an included file "NAME:12-15". */
static mcsa_status read_lines(const cli_call *call, const mcsa_manuscript *text, mcsa_span *span)
{
    const char *typed = cli_text(call, "lines"), *colon = strrchr(typed, ':');
    const char *path =
        colon ? mcsa_format(call->arena, "%.*s", (int)(colon - typed), typed) : text->name;
    char *end;
    size_t first = strtoul(colon ? colon + 1 : typed, &end, 10);
    size_t last = *end == '-' ? strtoul(end + 1, &end, 10) : first, line_count = 0;
    for (size_t i = 0; i < text->document.region_count; i++) {
        const mcsa_region *region = &text->document.regions[i];
        if (strcmp(region->file->path, path) == 0)
            line_count = mcsa_line_in_file(region, region->end - 1);
    }
    if (line_count == 0)
        return mcsa_bad_input("%s is not among the files of %s", path, text->name);
    if (*end || first == 0 || last < first || last > line_count)
        return mcsa_bad_input("--lines needs a line or a range such as 12-15, from 1 to %zu",
                              line_count);
    *span = (mcsa_span){0, 0};
    for (size_t i = 0; i < text->symbol_count; i++) {
        size_t start = text->symbols[i].start, line;
        bool is_in_file =
            strcmp(mcsa_file_and_lines(text, start, start + 1, &line, &line), path) == 0;
        if (is_in_file && line > last)
            break;
        if (is_in_file && line >= first)
            *span = (mcsa_span){span->end ? span->first : i, i + 1};
    }
    if (span->end - span->first < MCSA_ANCHOR_LENGTH)
        return mcsa_bad_input("lines %s of %s hold too little to be a passage", typed, text->name);
    return mcsa_ok();
}

/* What the claim's first passage is to be recorded as, given the options. */
static mcsa_status restate(const cli_call *call, const mcsa_manuscript *text,
                           const mcsa_claim_passages *audited, mcsa_occurrence *first)
{
    bool corrected = cli_has(call, "corrected");
    if (cli_has(call, "lines")) {
        *first = (mcsa_occurrence){.state = corrected ? MCSA_CORRECTED : MCSA_REWORDED};
        return read_lines(call, text, &first->span);
    }
    if (!corrected || first->state == MCSA_CORRECTED)
        return mcsa_ok();
    mcsa_span span = first->span;
    if (first->state == MCSA_UNCHANGED)
        span = mcsa_with_added_sentences(text, *first);
    if (first->state != MCSA_REWORDED && span.end == first->span.end)
        return mcsa_bad_input("the passage of '%s' is %s, so it cannot have been corrected; if the "
                              "repair is elsewhere, point to it with --lines",
                              audited->id, mcsa_passage_state_name(first->state));
    *first = (mcsa_occurrence){.state = MCSA_CORRECTED, .span = span};
    return mcsa_ok();
}

static mcsa_status record(const cli_call *call, mcsa_audit *audit, mcsa_confirmation entry,
                          mcsa_occurrence seen, json_t *receipts)
{
    entry.state = seen.state;
    if (seen.state != MCSA_MISSING)
        MCSA_TRY(mcsa_fingerprint_of(call->arena, &audit->text, seen.span, &entry.wording));
    MCSA_TRY(mcsa_lock_set(call->arena, &audit->lock, entry));
    json_t *receipt =
        json_pack("{ss ss}", "id", entry.id, "state", mcsa_passage_state_name(seen.state));
    mcsa_finding found = mcsa_finding_of(call->arena, &audit->text, seen);
    if (found.quoted)
        json_object_update_new(receipt,
                               json_pack("{so* sI ss}", "file", mcsa_json_text(found.file), "line",
                                         (json_int_t)found.line, "text", found.quoted));
    json_array_append_new(receipts, receipt);
    return mcsa_ok();
}

/* Takes the names of equations out of the operands. A pattern such as '*' stays, for the claims. */
static mcsa_status confirm_equations(cli_call *call, mcsa_audit *audit, json_t *receipts)
{
    const char **others = MCSA_NEW(call->arena, const char *, call->operand_count);
    size_t other_count = 0;
    for (size_t i = 0; others && i < call->operand_count; i++) {
        const char *pattern = call->operands[i];
        bool is_equation = false;
        for (size_t j = 0; j < audit->coverage.equation_count; j++) {
            mcsa_lost_equation *equation = &audit->coverage.equations[j];
            if (fnmatch(pattern, equation->id, 0) != 0)
                continue;
            is_equation = mcsa_begins(pattern, "eq-");
            if (equation->awaits_confirmation)
                MCSA_TRY(record(call, audit, (mcsa_confirmation){.id = equation->id},
                                audit->equations[j], receipts));
        }
        if (is_equation && (cli_has(call, "lines") || cli_has(call, "corrected")))
            return mcsa_bad_input("--lines and --corrected are for claims, and not for equations");
        if (!is_equation)
            others[other_count++] = pattern;
    }
    call->operands = others;
    call->operand_count = other_count;
    return mcsa_arena_status(call->arena);
}

static mcsa_status confirm_claim(const cli_call *call, mcsa_audit *audit, const mcsa_claim *claim,
                                 json_t *receipts)
{
    const mcsa_audited_claim *found = mcsa_audit_find(audit, claim->id);
    for (size_t i = 0; found && i < found->audited->count; i++) {
        mcsa_occurrence seen = found->occurrences[i];
        if (i == 0)
            MCSA_TRY(restate(call, &audit->text, found->audited, &seen));
        bool is_new_repair = seen.state == MCSA_CORRECTED && i == 0 &&
                             (cli_has(call, "lines") || (cli_has(call, "corrected") &&
                                                         found->finding.state != MCSA_CORRECTED));
        if (!is_new_repair && !mcsa_awaits_confirmation(seen.state, seen.confirmed))
            continue;
        MCSA_TRY(record(call, audit, (mcsa_confirmation){.id = claim->id, .passage = i}, seen,
                        receipts));
    }
    return mcsa_ok();
}

static void print_receipts(mcsa_arena *arena, const mcsa_audit *audit, const json_t *receipts)
{
    for (size_t i = 0; i < json_array_size(receipts); i++) {
        const char *id, *state, *file = "", *quoted = NULL;
        json_int_t line = 0;
        json_unpack(json_array_get(receipts, i), "{ss ss s?s s?I s?s}", "id", &id, "state", &state,
                    "file", &file, "line", &line, "text", &quoted);
        if (!quoted) {
            printf("%s: confirmed that its passage was cut\n", id);
            continue;
        }
        printf("%s: confirmed that line %" JSON_INTEGER_FORMAT " of %s %s\n", id, line, file,
               strcmp(state, "corrected") == 0 ? "states the repaired claim"
                                               : "makes the claim that was audited");
        mcsa_report_quotation(stdout, quoted);
    }
    mcsa_print_wrapped(stdout, 0, "",
                       json_array_size(receipts)
                           ? mcsa_format(arena, "Saved in %s.", audit->lock.path)
                           : "Nothing needed confirming.");
}

static mcsa_status confirm(cli_call *call)
{
    mcsa_selection selection = {0};
    mcsa_audit *audit;
    if (!cli_has(call, "text"))
        return mcsa_bad_input("name the manuscript with --text");
    MCSA_TRY(mcsa_lock_reserve(call->arena, cli_text(call, "text")));
    MCSA_TRY(cli_read_manuscript(call, &audit));
    json_auto_t *receipts = json_array();
    MCSA_TRY(confirm_equations(call, audit, receipts));
    if (call->operand_count)
        MCSA_TRY(cli_select_claims(call, &selection));
    if (cli_has(call, "lines") && selection.count > 1)
        return mcsa_bad_input("--lines points to the passage of one claim, and %zu are named",
                              selection.count);
    for (size_t i = 0; i < selection.count; i++)
        MCSA_TRY(confirm_claim(call, audit, selection.entries[i].claim, receipts));
    if (json_array_size(receipts)) {
        FILE *draft;
        MCSA_TRY(mcsa_draft_open(call->arena, &draft));
        MCSA_TRY(mcsa_lock_write(draft, &audit->lock));
        MCSA_TRY(mcsa_draft_save(draft, audit->lock.path));
    }
    if (call->json)
        return cli_print_json(
            json_pack("{so? sO}", "lock", json_string(audit->lock.path), "confirmed", receipts));
    print_receipts(call->arena, audit, receipts);
    return mcsa_ok();
}

static const cli_option options[] = {
    CLI_TEXT_OPTION("the manuscript"),
    {"corrected", CLI_FLAG, NULL, NULL, "your words repair the claim, as its erratum asks"},
    {"lines", CLI_TEXT, "[FILE:]A-B", NULL, "where the passage is now, if mcsa cannot tell"},
    CLI_PASSAGES_OPTION,
    {0},
};

const cli_command confirm_command = {
    .name = "confirm",
    .operands = "ID | GLOB | NUMBER ...",
    .summary = "vouch for your own wording of a claim",
    .description =
        "Records that a reworded passage still makes the claim that was audited, or with "
        "--corrected that it makes the repaired one, or that a missing passage was cut. "
        "An id such as eq-2-10 records that your equation says what our reconstruction does. "
        "The record is FILE.mcsa.lock, beside the manuscript, and it lapses when the "
        "passage changes again.",
    .examples = "mcsa confirm band-grows --text chapter.qmd\n"
                "mcsa confirm dvoretzky --text chapter.qmd --corrected",
    .position = 14,
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .options = options,
    .run = confirm,
};
