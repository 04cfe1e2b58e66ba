/* The maintainer's side of a file of passages: from words in the audited text to fingerprints. */
#include <stdlib.h>
#include <string.h>

#include "manuscript/passages.h"
#include "manuscript/search.h"

typedef struct {
    json_t *entry;
    const char *id;
    size_t count, edit_count;
    mcsa_span *spans;
    mcsa_edit *edits;
} placed_claim;

static const char *member(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

/* The first place within a span that has these words. With `once`, it must be the only one. */
static mcsa_status find_words(const mcsa_manuscript *text, mcsa_span within, const char *words,
                              bool once, mcsa_span *found)
{
    MCSA_SCRATCH(scratch);
    mcsa_manuscript phrase;
    mcsa_fingerprint print;
    MCSA_TRY(mcsa_manuscript_from(&scratch, (mcsa_bytes){words, strlen(words)}, false, &phrase));
    MCSA_TRY(mcsa_fingerprint_of(&scratch, &phrase, (mcsa_span){0, phrase.symbol_count}, &print));
    size_t times = 0;
    for (size_t at = within.first; print.length && at + print.length <= within.end; at++)
        if (mcsa_fingerprint_fits(&print, text, at) && times++ == 0)
            *found = (mcsa_span){at, at + print.length};
    if (times == 0 || (once && times > 1))
        return mcsa_bad_input("'%s' was found %zu times", words, times);
    return mcsa_ok();
}

static mcsa_status find_passage(const mcsa_manuscript *text, const json_t *passage, mcsa_span *span)
{
    MCSA_SCRATCH(scratch);
    if (member(passage, "from") && member(passage, "to")) {
        mcsa_span whole = {0, text->symbol_count}, last;
        MCSA_TRY(find_words(text, whole, member(passage, "from"), true, span));
        whole.first = span->first;
        MCSA_TRY(find_words(text, whole, member(passage, "to"), false, &last));
        span->end = last.end;
        return span->end - span->first < MCSA_ANCHOR_LENGTH
                   ? mcsa_bad_input("a passage is too short to be found again")
                   : mcsa_ok();
    }
    mcsa_fingerprint print;
    mcsa_match match;
    if (!json_is_string(passage) ||
        !mcsa_fingerprint_parse(&scratch, json_string_value(passage), &print))
        return mcsa_bad_input("a passage is a fingerprint, or has 'from' and 'to'");
    MCSA_TRY(mcsa_locate(text, 1, &print, &match));
    *span = match.span;
    return match.likeness == MCSA_IDENTICAL
               ? mcsa_ok()
               : mcsa_bad_input("a passage is not in this text; give its 'from' and 'to' again");
}

static mcsa_status find_edit(const mcsa_manuscript *text, mcsa_span passage, const json_t *given,
                             mcsa_edit *edit)
{
    const char *replaced = member(given, "replace"), *after = member(given, "after");
    *edit = (mcsa_edit){(size_t)json_integer_value(json_object_get(given, "at")),
                        (size_t)json_integer_value(json_object_get(given, "remove")),
                        member(given, "insert")};
    if (replaced || after) {
        mcsa_span words;
        MCSA_TRY(find_words(text, passage, replaced ? replaced : after, true, &words));
        edit->at = (replaced ? words.first : words.end) - passage.first;
        edit->remove = replaced ? words.end - words.first : 0;
    }
    size_t length = passage.end - passage.first;
    if (!edit->insert || edit->at == 0 || edit->at >= length || edit->remove >= length - edit->at)
        return mcsa_bad_input("an edit needs 'insert', and must lie inside the first passage");
    return mcsa_ok();
}

static mcsa_status place(mcsa_arena *arena, const mcsa_manuscript *text, placed_claim *claim)
{
    const json_t *passages = json_object_get(claim->entry, "passages");
    const json_t *edits = json_object_get(claim->entry, "edits");
    claim->count = json_array_size(passages);
    claim->edit_count = json_array_size(edits);
    claim->spans = MCSA_NEW(arena, mcsa_span, claim->count);
    claim->edits = MCSA_NEW(arena, mcsa_edit, claim->edit_count);
    if (!claim->spans || !claim->edits)
        return mcsa_no_memory();
    if (claim->count == 0 || !member(claim->entry, "id") || !member(claim->entry, "place"))
        return mcsa_bad_input("it needs an 'id', a 'place' and 'passages'");
    for (size_t i = 0; i < claim->count; i++)
        MCSA_TRY(find_passage(text, json_array_get(passages, i), &claim->spans[i]));
    for (size_t i = 0; i < claim->edit_count; i++) {
        mcsa_edit *edit = &claim->edits[i];
        MCSA_TRY(find_edit(text, claim->spans[0], json_array_get(edits, i), edit));
        if (i > 0 && edit->at <= edit[-1].at + edit[-1].remove)
            return mcsa_bad_input("its edits must come in order, and not touch");
    }
    return mcsa_ok();
}

/* Otherwise the repair of one claim would reword another. */
static mcsa_status check_apart(const placed_claim *edited, const placed_claim *other)
{
    for (const mcsa_edit *edit = edited->edits; edit < edited->edits + edited->edit_count; edit++) {
        size_t first = edited->spans[0].first + edit->at;
        for (size_t i = other == edited; i < other->count; i++)
            if (first < other->spans[i].end && first + edit->remove > other->spans[i].first)
                return mcsa_bad_input("an edit falls in a passage of '%s'", other->id);
    }
    return mcsa_ok();
}

static mcsa_status add_fingerprint(const mcsa_manuscript *text, mcsa_span span, json_t *list)
{
    MCSA_SCRATCH(scratch);
    mcsa_fingerprint print;
    MCSA_TRY(mcsa_fingerprint_of(&scratch, text, span, &print));
    json_array_append_new(list, json_string(mcsa_fingerprint_text(&scratch, &print)));
    return mcsa_arena_status(&scratch);
}

static mcsa_status record_edits(const mcsa_manuscript *text, const placed_claim *claim)
{
    MCSA_SCRATCH(scratch);
    json_auto_t *edits = json_array(), *corrected = json_array();
    mcsa_replacement *changes = MCSA_NEW(&scratch, mcsa_replacement, claim->edit_count);
    if (!changes)
        return mcsa_no_memory();
    mcsa_span span = claim->spans[0];
    for (size_t i = 0; i < claim->edit_count; i++) {
        mcsa_edit edit = claim->edits[i];
        changes[i] = mcsa_change_for(&scratch, text, span, edit);
        json_array_append_new(edits, json_pack("{sI sI ss}", "at", (json_int_t)edit.at, "remove",
                                               (json_int_t)edit.remove, "insert", edit.insert));
    }
    const char *source = mcsa_changed_source(&scratch, text->source, 0, text->source.length,
                                             claim->edit_count, changes);
    mcsa_manuscript patched;
    MCSA_TRY(mcsa_manuscript_from(&scratch, (mcsa_bytes){source, strlen(source)}, text->is_latex,
                                  &patched));
    span.end += patched.symbol_count - text->symbol_count;
    if (span.end > patched.symbol_count || span.end < span.first + MCSA_ANCHOR_LENGTH)
        return mcsa_bad_input("its edits leave too little of the passage");
    MCSA_TRY(add_fingerprint(&patched, span, corrected));
    json_object_set(claim->entry, "edits", edits);
    json_object_set(claim->entry, "corrected", json_array_get(corrected, 0));
    return mcsa_ok();
}

static mcsa_status record(const mcsa_manuscript *text, const placed_claim *claim, size_t count,
                          const placed_claim *all)
{
    for (size_t i = 0; i < count; i++)
        MCSA_TRY(check_apart(claim, &all[i]));
    json_t *passages = json_object_get(claim->entry, "passages");
    json_array_clear(passages);
    for (size_t i = 0; i < claim->count; i++)
        MCSA_TRY(add_fingerprint(text, claim->spans[i], passages));
    json_object_del(claim->entry, "corrected");
    return claim->edit_count ? record_edits(text, claim) : mcsa_ok();
}

static int in_text_order(const void *left, const void *right)
{
    const placed_claim *a = left, *b = right;
    if (a->spans->first != b->spans->first)
        return a->spans->first < b->spans->first ? -1 : 1;
    return strcmp(a->id, b->id);
}

static mcsa_status about(const char *path, const placed_claim *claim, mcsa_status status)
{
    if (status.code == MCSA_OK)
        return status;
    return mcsa_with_code(status.code,
                          mcsa_message("%s, claim '%s': %s", path, claim->id, status.message));
}

mcsa_status mcsa_passages_refresh(mcsa_arena *arena, const char *path, const mcsa_manuscript *text,
                                  json_t **file)
{
    json_t *entries;
    MCSA_TRY(mcsa_passages_json(arena, path, file, &entries));
    size_t count = json_array_size(entries);
    placed_claim *claims = MCSA_NEW(arena, placed_claim, count);
    if (!claims)
        return mcsa_no_memory();
    for (size_t i = 0; i < count; i++) {
        json_t *entry = json_array_get(entries, i);
        claims[i] =
            (placed_claim){.entry = entry, .id = member(entry, "id") ? member(entry, "id") : ""};
        MCSA_TRY(about(path, &claims[i], place(arena, text, &claims[i])));
    }
    qsort(claims, count, sizeof *claims, in_text_order);
    json_auto_t *sorted = json_array();
    for (size_t i = 0; i < count; i++) {
        MCSA_TRY(about(path, &claims[i], record(text, &claims[i], count, claims)));
        json_array_append(sorted, claims[i].entry);
    }
    json_object_set(*file, "claims", sorted);
    return mcsa_ok();
}
