#include "manuscript/audit.h"

#include <ctype.h>
#include <stdlib.h>

#include "check/erratum.h"
#include "io/data_path.h"
#include "io/json.h"

enum { FORMAT_VERSION = 1 };

mcsa_status mcsa_passages_json(mcsa_arena *arena, const char *path, json_t **file)
{
    json_error_t error;
    json_t *loaded = json_load_file(path, JSON_REJECT_DUPLICATES, &error);
    if (!loaded)
        return error.line > 0 ? mcsa_bad_input("%s, line %d: %s", path, error.line, error.text)
                              : mcsa_bad_input("%s", error.text);
    *file = mcsa_adopt_json(arena, loaded);
    if (json_integer_value(json_object_get(*file, "version")) != FORMAT_VERSION ||
        json_array_size(json_object_get(*file, "claims")) == 0)
        return mcsa_bad_input("%s is not a file of passages, of version %d", path, FORMAT_VERSION);
    return mcsa_ok();
}

static mcsa_status find_repair(mcsa_arena *arena, const char *id, size_t number, char **repair)
{
    mcsa_path_list paths;
    mcsa_erratum erratum;
    MCSA_TRY(mcsa_find_in_chapters(arena, "errata", mcsa_format(arena, "%s.md", id), &paths));
    if (paths.count == 0)
        return mcsa_bad_input("no chapter has the file errata/%s.md", id);
    MCSA_TRY(mcsa_erratum_parts(arena, paths.at[0], &erratum));
    const char *at = erratum.replacement;
    for (size_t i = 1; at && i < number; i++)
        at = strstr(at, "\n\n") ? strstr(at, "\n\n") + 2 : NULL;
    size_t length = at ? mcsa_rest_of_line(at) : 0;
    if (length < 2 || at[length - 1] != '.')
        return mcsa_bad_input("the replacement in %s has no paragraph %zu that ends in a full stop",
                              paths.at[0], number);
    *repair = (char *)mcsa_format(arena, "%.*s", (int)length - 1, at);
    return mcsa_arena_status(arena);
}

static const char *with_macro(mcsa_arena *arena, const char *words, const char *tex,
                              const char *macro)
{
    const char *found = *tex && macro ? strstr(words, tex) : NULL;
    if (!found)
        return words;
    return mcsa_format(arena, "%.*s%s%s", (int)(found - words), words, macro,
                       with_macro(arena, found + strlen(tex), tex, macro));
}

mcsa_status mcsa_expand_words(mcsa_arena *arena, json_t *file, const char *id, const char **words)
{
    const char *clause = strstr(*words, "{{repair ");
    const char *blank = clause ? clause : strstr(*words, "{{Repair ");
    if (blank) {
        char *end, *repair;
        MCSA_TRY(find_repair(arena, id, strtoul(blank + strlen("{{repair "), &end, 10), &repair));
        if (clause)
            *repair = (char)tolower((unsigned char)*repair);
        *words = mcsa_format(arena, "%.*s%s%s", (int)(blank - *words), *words, repair,
                             end + strspn(end, "}"));
    }
    const char *tex;
    json_t *macro;
    json_object_foreach(json_object_get(file, "macros"), tex, macro)
    {
        *words = with_macro(arena, *words, tex, json_string_value(macro));
    }
    return mcsa_arena_status(arena);
}

static bool read_fingerprint(mcsa_arena *arena, const json_t *word, mcsa_fingerprint *print)
{
    return json_is_string(word) && mcsa_fingerprint_parse(arena, json_string_value(word), print);
}

bool mcsa_edit_fits(const mcsa_edit *edit, const mcsa_edit *before, size_t length)
{
    bool is_in_order = !before || before->passage < edit->passage ||
                       (before->passage == edit->passage && before->at + before->remove < edit->at);
    return is_in_order && edit->insert && edit->at + edit->remove > 0 && edit->at < length &&
           edit->remove < length - edit->at;
}

mcsa_edit mcsa_edit_of(const json_t *given)
{
    size_t passage = (size_t)json_integer_value(json_object_get(given, "passage"));
    return (mcsa_edit){(size_t)json_integer_value(json_object_get(given, "at")),
                       (size_t)json_integer_value(json_object_get(given, "remove")),
                       json_string_value(json_object_get(given, "insert")),
                       passage - (passage > 0)};
}

static bool read_entry(mcsa_arena *arena, json_t *entry, mcsa_claim_passages *claim)
{
    json_t *passages = NULL, *edits = NULL, *corrected = NULL;
    *claim = (mcsa_claim_passages){0};
    if (json_unpack(entry, "{ss ss so s?o s?o s?s}", "id", &claim->id, "place", &claim->place,
                    "passages", &passages, "edits", &edits, "corrected", &corrected,
                    "reconstruction", &claim->reconstruction) != 0)
        return false;
    claim->count = json_array_size(passages);
    claim->edit_count = json_array_size(edits);
    claim->passages = MCSA_NEW(arena, mcsa_fingerprint, claim->count);
    claim->corrected = MCSA_NEW(arena, mcsa_fingerprint, claim->count);
    claim->edits = MCSA_NEW(arena, mcsa_edit, claim->edit_count);
    if (claim->count == 0 || !claim->passages || !claim->corrected || !claim->edits)
        return false;
    for (size_t i = 0; i < claim->count; i++) {
        /* A lone fingerprint is that of the first passage. */
        json_t *after =
            i == 0 && json_is_string(corrected) ? corrected : json_array_get(corrected, i);
        if (!read_fingerprint(arena, json_array_get(passages, i), &claim->passages[i]) ||
            (json_is_string(after) && !read_fingerprint(arena, after, &claim->corrected[i])))
            return false;
    }
    for (size_t i = 0; i < claim->edit_count; i++) {
        mcsa_edit *edit = &claim->edits[i];
        *edit = mcsa_edit_of(json_array_get(edits, i));
        if (edit->passage >= claim->count || claim->corrected[edit->passage].length == 0 ||
            !mcsa_edit_fits(edit, i ? edit - 1 : NULL, claim->passages[edit->passage].length))
            return false;
    }
    return true;
}

static mcsa_status read_list(mcsa_arena *arena, const char *path, json_t *file, const char *key,
                             size_t *count, mcsa_claim_passages **all)
{
    json_t *list = json_object_get(file, key);
    bool are_equations = strcmp(key, "equations") == 0;
    *all = mcsa_resize(arena, *all, *count + json_array_size(list) + 1, sizeof **all);
    if (!*all)
        return mcsa_no_memory();
    for (size_t i = 0; i < json_array_size(list); i++) {
        mcsa_claim_passages *entry = &(*all)[(*count)++];
        if (!read_entry(arena, json_array_get(list, i), entry) ||
            (are_equations && (entry->count != 2 || !entry->reconstruction)))
            return mcsa_bad_input("%s: entry %zu of the %s is incomplete; `mcsa fingerprint` fills "
                                  "one in",
                                  path, i + 1, key);
        for (size_t j = 0; j < entry->edit_count; j++)
            MCSA_TRY(mcsa_expand_words(arena, file, entry->id, &entry->edits[j].insert));
        if (are_equations)
            MCSA_TRY(mcsa_expand_words(arena, file, entry->id, &entry->reconstruction));
    }
    return mcsa_ok();
}

mcsa_status mcsa_passages_read(mcsa_arena *arena, const char *path, mcsa_passages *all)
{
    json_t *file;
    MCSA_TRY(mcsa_passages_json(arena, path, &file));
    MCSA_TRY(read_list(arena, path, file, "claims", &all->count, &all->claims));
    return read_list(arena, path, file, "equations", &all->equation_count, &all->equations);
}
