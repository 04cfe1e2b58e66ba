#include "manuscript/passages.h"

#include "io/json.h"

enum { FORMAT_VERSION = 1 };

mcsa_status mcsa_passages_json(mcsa_arena *arena, const char *path, json_t **file, json_t **claims)
{
    json_error_t error;
    json_t *loaded = json_load_file(path, JSON_REJECT_DUPLICATES, &error);
    if (!loaded)
        return error.line > 0 ? mcsa_bad_input("%s, line %d: %s", path, error.line, error.text)
                              : mcsa_bad_input("%s", error.text);
    *file = mcsa_adopt_json(arena, loaded);
    *claims = json_object_get(*file, "claims");
    if (json_integer_value(json_object_get(*file, "version")) != FORMAT_VERSION ||
        json_array_size(*claims) == 0)
        return mcsa_bad_input("%s is not a file of passages, of version %d", path, FORMAT_VERSION);
    return mcsa_ok();
}

static bool read_fingerprint(mcsa_arena *arena, const json_t *word, mcsa_fingerprint *print)
{
    return json_is_string(word) && mcsa_fingerprint_parse(arena, json_string_value(word), print);
}

/* The edits come in order, and lie strictly inside the passage. */
static bool read_edits(json_t *edits, mcsa_claim_passages *claim)
{
    json_int_t length = (json_int_t)claim->passages[0].length, passed = 0, at, remove;
    for (size_t i = 0; i < claim->edit_count; i++) {
        const char *insert;
        if (json_unpack(json_array_get(edits, i), "{sI sI ss}", "at", &at, "remove", &remove,
                        "insert", &insert) != 0 ||
            at <= passed || at >= length || remove < 0 || remove >= length - at)
            return false;
        claim->edits[i] = (mcsa_edit){(size_t)at, (size_t)remove, insert};
        passed = at + remove;
    }
    return true;
}

static bool read_claim(mcsa_arena *arena, json_t *entry, mcsa_claim_passages *claim)
{
    json_t *passages = NULL, *edits = NULL;
    *claim = (mcsa_claim_passages){0};
    if (json_unpack(entry, "{ss ss so s?o}", "id", &claim->id, "place", &claim->place, "passages",
                    &passages, "edits", &edits) != 0)
        return false;
    claim->count = json_array_size(passages);
    claim->edit_count = json_array_size(edits);
    claim->passages = MCSA_NEW(arena, mcsa_fingerprint, claim->count);
    claim->edits = MCSA_NEW(arena, mcsa_edit, claim->edit_count);
    if (claim->count == 0 || !claim->passages || !claim->edits)
        return false;
    for (size_t i = 0; i < claim->count; i++)
        if (!read_fingerprint(arena, json_array_get(passages, i), &claim->passages[i]))
            return false;
    return claim->edit_count == 0 ||
           (read_edits(edits, claim) &&
            read_fingerprint(arena, json_object_get(entry, "corrected"), &claim->corrected));
}

mcsa_status mcsa_passages_read(mcsa_arena *arena, const char *path, mcsa_passages *all)
{
    json_t *file, *claims;
    MCSA_TRY(mcsa_passages_json(arena, path, &file, &claims));
    all->claims =
        mcsa_resize(arena, all->claims, all->count + json_array_size(claims), sizeof *all->claims);
    if (!all->claims)
        return mcsa_no_memory();
    for (size_t i = 0; i < json_array_size(claims); i++)
        if (!read_claim(arena, json_array_get(claims, i), &all->claims[all->count++]))
            return mcsa_bad_input("%s: claim %zu is incomplete; `mcsa fingerprint` fills one in",
                                  path, i + 1);
    return mcsa_ok();
}
