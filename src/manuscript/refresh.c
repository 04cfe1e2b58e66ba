/* The maintainer's side of a file of passages: from words in the audited text to fingerprints. */
#include <stdlib.h>

#include "manuscript/audit.h"

typedef struct {
    json_t *entry;
    const char *id;
    size_t count, edit_count;
    mcsa_span *spans;
    mcsa_edit *edits;
    mcsa_replacement *changes; /* what each edit does to the source */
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

static mcsa_status place_edit(mcsa_arena *arena, const mcsa_manuscript *text, json_t *file,
                              placed_claim *claim, size_t which)
{
    json_t *given = json_array_get(json_object_get(claim->entry, "edits"), which);
    const char *replaced = member(given, "replace"), *after = member(given, "after");
    mcsa_edit *edit = &claim->edits[which];
    *edit = mcsa_edit_of(given);
    if (edit->passage >= claim->count)
        return mcsa_bad_input("an edit names a passage that it does not have");
    mcsa_span passage = claim->spans[edit->passage], words;
    if (replaced || after) {
        MCSA_TRY(find_words(text, passage, replaced ? replaced : after, true, &words));
        if (member(given, "to")) {
            mcsa_span last, rest = {words.end, passage.end};
            MCSA_TRY(find_words(text, rest, member(given, "to"), true, &last));
            words.end = last.end;
        }
        edit->at = (replaced ? words.first : words.end) - passage.first;
        edit->remove = replaced ? words.end - words.first : 0;
    }
    if (!mcsa_edit_fits(edit, which ? edit - 1 : NULL, passage.end - passage.first))
        return mcsa_bad_input("edits need 'insert', and must lie in order inside their passages");
    json_auto_t *numbers =
        json_pack("{sI sI sI ss}", "passage", (json_int_t)edit->passage + 1, "at",
                  (json_int_t)edit->at, "remove", (json_int_t)edit->remove, "insert", edit->insert);
    MCSA_TRY(mcsa_expand_words(arena, file, claim->id, &edit->insert));
    claim->changes[which] = mcsa_change_for(arena, text, passage, *edit);
    json_array_set(json_object_get(claim->entry, "edits"), which, numbers);
    return mcsa_ok();
}

static mcsa_status place(mcsa_arena *arena, const mcsa_manuscript *text, json_t *file,
                         placed_claim *claim)
{
    const json_t *passages = json_object_get(claim->entry, "passages");
    const json_t *edits = json_object_get(claim->entry, "edits");
    claim->count = json_array_size(passages);
    claim->edit_count = json_array_size(edits);
    claim->spans = MCSA_NEW(arena, mcsa_span, claim->count);
    claim->edits = MCSA_NEW(arena, mcsa_edit, claim->edit_count);
    claim->changes = MCSA_NEW(arena, mcsa_replacement, claim->edit_count);
    if (!claim->spans || !claim->edits || !claim->changes)
        return mcsa_no_memory();
    if (claim->count == 0 || !member(claim->entry, "id") || !member(claim->entry, "place"))
        return mcsa_bad_input("it needs an 'id', a 'place' and 'passages'");
    for (size_t i = 0; i < claim->count; i++)
        MCSA_TRY(find_passage(text, json_array_get(passages, i), &claim->spans[i]));
    for (size_t i = 0; i < claim->edit_count; i++)
        MCSA_TRY(place_edit(arena, text, file, claim, i));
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

/* A passage's fingerprint after a claim's edits, if any of them fall in it. */
static mcsa_status add_corrected(const mcsa_manuscript *text, mcsa_span span,
                                 const placed_claim *editor, json_t *list)
{
    MCSA_SCRATCH(scratch);
    size_t first = 0, count = 0;
    for (size_t i = 0; i < editor->edit_count; i++) {
        mcsa_edit edit = editor->edits[i];
        size_t start = editor->spans[edit.passage].first + edit.at, end = start + edit.remove;
        if (start >= span.end || end <= span.first)
            continue;
        if (start < span.first || end >= span.end || (count && first + count < i))
            return mcsa_bad_input("an edit of '%s' crosses the end of a passage", editor->id);
        first = count++ ? first : i;
    }
    if (count == 0)
        return mcsa_ok();
    const char *source = mcsa_changed_source(&scratch, text->source, 0, text->source.length, count,
                                             editor->changes + first);
    mcsa_manuscript patched;
    MCSA_TRY(mcsa_manuscript_from(&scratch, (mcsa_bytes){source, strlen(source)}, text->is_latex,
                                  &patched));
    span.end += patched.symbol_count - text->symbol_count;
    if (span.end > patched.symbol_count || span.end < span.first + MCSA_ANCHOR_LENGTH)
        return mcsa_bad_input("the edits of '%s' leave too little of a passage", editor->id);
    return add_fingerprint(&patched, span, list);
}

/* Any claims' repairs may be taken without the others. So only one may edit a passage, and it is
 * the passage's own claim if that needs repair. */
static mcsa_status record(const mcsa_manuscript *text, const placed_claim *claim, size_t count,
                          const placed_claim *all)
{
    json_t *passages = json_object_get(claim->entry, "passages");
    json_auto_t *corrected = json_array();
    bool is_edited = false;
    json_array_clear(passages);
    for (size_t i = 0; i < claim->count; i++) {
        MCSA_TRY(add_fingerprint(text, claim->spans[i], passages));
        for (const placed_claim *editor = all; editor < all + count; editor++) {
            size_t before = json_array_size(corrected);
            MCSA_TRY(add_corrected(text, claim->spans[i], editor, corrected));
            bool may_edit = before == i && (editor == claim || claim->edit_count == 0);
            if (json_array_size(corrected) > before && !may_edit)
                return mcsa_bad_input(
                    "an edit of '%s' falls in a passage that another repair needs", editor->id);
        }
        is_edited |= json_array_size(corrected) > i;
        if (json_array_size(corrected) == i)
            json_array_append_new(corrected, json_null());
    }
    json_object_del(claim->entry, "corrected");
    if (is_edited)
        json_object_set(claim->entry, "corrected", corrected);
    return mcsa_ok();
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

static mcsa_status refresh_list(mcsa_arena *arena, const char *path, const mcsa_manuscript *text,
                                json_t *file, const char *key)
{
    json_t *entries = json_object_get(file, key);
    size_t count = json_array_size(entries);
    placed_claim *claims = MCSA_NEW(arena, placed_claim, count);
    if (!claims)
        return mcsa_no_memory();
    for (size_t i = 0; i < count; i++) {
        json_t *entry = json_array_get(entries, i);
        claims[i] =
            (placed_claim){.entry = entry, .id = member(entry, "id") ? member(entry, "id") : ""};
        MCSA_TRY(about(path, &claims[i], place(arena, text, file, &claims[i])));
    }
    qsort(claims, count, sizeof *claims, in_text_order);
    json_auto_t *sorted = json_array();
    for (size_t i = 0; i < count; i++) {
        MCSA_TRY(about(path, &claims[i], record(text, &claims[i], count, claims)));
        json_array_append(sorted, claims[i].entry);
    }
    json_object_set(file, key, sorted);
    return mcsa_ok();
}

mcsa_status mcsa_passages_refresh(mcsa_arena *arena, const char *path, const mcsa_manuscript *text,
                                  json_t **file)
{
    MCSA_TRY(mcsa_passages_json(arena, path, file));
    if (json_object_get(*file, "equations"))
        MCSA_TRY(refresh_list(arena, path, text, *file, "equations"));
    return refresh_list(arena, path, text, *file, "claims");
}
