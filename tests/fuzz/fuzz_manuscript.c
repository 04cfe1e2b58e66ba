/* Any text gives symbols in order, each run of which can be found again, quoted and edited. */
#include <string.h>

#include "manuscript/audit.h"
#include "tests/fuzz/fuzzing.h"

static mcsa_status load(const char *path)
{
    MCSA_SCRATCH(arena);
    mcsa_manuscript text;
    MCSA_TRY(mcsa_manuscript_read(&arena, path, &text));
    for (size_t i = 0; i < text.symbol_count; i++) {
        const mcsa_symbol *symbol = &text.symbols[i];
        REQUIRE(symbol->start < symbol->end && symbol->end <= text.source.length);
        REQUIRE(i == 0 || symbol[-1].end <= symbol->start);
    }
    mcsa_span span = {text.symbol_count / 3, text.symbol_count};
    mcsa_coverage coverage;
    MCSA_TRY(mcsa_find_coverage(&arena, &text, 1, &span, &coverage));
    if (span.end - span.first < MCSA_ANCHOR_LENGTH)
        return mcsa_ok();
    mcsa_fingerprint print;
    mcsa_match match;
    MCSA_TRY(mcsa_fingerprint_of(&arena, &text, span, &print));
    REQUIRE(mcsa_fingerprint_parse(&arena, mcsa_fingerprint_text(&arena, &print), &print));
    MCSA_TRY(mcsa_locate(&text, 1, &print, &match));
    REQUIRE(match.likeness == MCSA_IDENTICAL);
    mcsa_occurrence seen = {.span = {span.first, span.first + MCSA_ANCHOR_LENGTH},
                            .wording = &print};
    MCSA_TRY(mcsa_check_context(&text, &coverage, 1, &seen));
    REQUIRE(seen.span.first <= span.first && seen.span.end <= text.symbol_count);
    mcsa_replacement whole = mcsa_source_of(&text, span);
    mcsa_replacement change =
        mcsa_change_for(&arena, &text, span, (mcsa_edit){2, span.end % 8, "$x$", 0});
    REQUIRE(whole.start <= change.start && change.start <= change.end && change.end <= whole.end);
    REQUIRE(
        strchr(mcsa_changed_source(&arena, text.source, whole.start, whole.end, 1, &change), 'x'));
    return mcsa_ok();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *path = as_file(size % 2 ? "notes.tex" : "notes.qmd", bytes, size);
    accepted(load(path), path);
    return 0;
}
