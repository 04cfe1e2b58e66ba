#include "manuscript/audit.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/portable.h"
#include "io/lines.h"

/* Version 1 was the book's alone, and chapters/pandoc/wording.lua still reads it. */
static const char HEADING[] = "# mcsa confirmed wording, version 2";
static const char *const WORDS[] = {
    [MCSA_CORRECTED] = "corrected", [MCSA_REWORDED] = "same", [MCSA_MISSING] = "cut"};

static bool parse_entry(mcsa_arena *arena, char *line, mcsa_confirmation *entry)
{
    char *rest, *id = strtok_r(line, " ", &rest), *number = strtok_r(NULL, " ", &rest);
    const char *word = strtok_r(NULL, " ", &rest), *print = strtok_r(NULL, " ", &rest);
    if (!word || number[strspn(number, "0123456789")] || *number == '0')
        return false;
    *entry = (mcsa_confirmation){.id = mcsa_format(arena, "%s", id),
                                 .passage = strtoul(number, NULL, 10) - 1};
    for (entry->state = MCSA_CORRECTED; strcmp(word, WORDS[entry->state]) != 0; entry->state++)
        if (entry->state == MCSA_MISSING)
            return false;
    return entry->state == MCSA_MISSING ||
           (print && mcsa_fingerprint_parse(arena, print, &entry->wording));
}

mcsa_status mcsa_lock_read(mcsa_arena *arena, const char *manuscript, mcsa_lock *lock)
{
    MCSA_SCRATCH(scratch);
    *lock = (mcsa_lock){.path = mcsa_format(arena, "%s.mcsa.lock", manuscript)};
    if (access(lock->path, F_OK) != 0 && errno == ENOENT)
        return mcsa_ok();
    mcsa_lines lines;
    MCSA_TRY(mcsa_lines_open(&scratch, lock->path, &lines));
    if (mcsa_lines_next(&lines) && strcmp(lines.text, HEADING) != 0)
        mcsa_lines_fail(&lines, "expected '%s'", HEADING);
    while (mcsa_lines_next(&lines)) {
        mcsa_confirmation entry;
        if (lines.length == 0 || lines.text[0] == '#')
            continue;
        if (parse_entry(arena, lines.text, &entry))
            mcsa_lines_check(&lines, mcsa_lock_set(arena, lock, entry));
        else
            mcsa_lines_fail(&lines, "this is no confirmation; delete the line, and confirm again");
    }
    return lines.status;
}

static void close_folder(void *folder)
{
    closedir(folder);
}

/* It is the folder that is reserved, as saving replaces the file. */
mcsa_status mcsa_lock_reserve(mcsa_arena *arena, const char *manuscript)
{
    int length = (int)(mcsa_file_name(manuscript) - manuscript);
    DIR *folder = opendir(mcsa_format(arena, "%.*s.", length, manuscript));
    if (!folder || !mcsa_adopt(arena, folder, close_folder) || flock(dirfd(folder), LOCK_EX) != 0)
        return mcsa_system_error("cannot reserve the folder of %s", manuscript);
    return mcsa_ok();
}

mcsa_confirmation *mcsa_lock_find(const mcsa_lock *lock, const char *id, size_t passage)
{
    for (size_t i = 0; i < lock->count; i++)
        if (lock->entries[i].passage == passage && strcmp(lock->entries[i].id, id) == 0)
            return &lock->entries[i];
    return NULL;
}

mcsa_status mcsa_lock_set(mcsa_arena *arena, mcsa_lock *lock, mcsa_confirmation entry)
{
    mcsa_confirmation *slot = mcsa_lock_find(lock, entry.id, entry.passage);
    if (!slot) {
        mcsa_confirmation *longer =
            mcsa_resize(arena, lock->entries, lock->count + 1, sizeof entry);
        if (!longer)
            return mcsa_no_memory();
        lock->entries = longer;
        slot = &longer[lock->count++];
    }
    *slot = entry;
    return mcsa_ok();
}

static int by_id(const void *left, const void *right)
{
    const mcsa_confirmation *a = left, *b = right;
    int order = strcmp(a->id, b->id);
    return order ? order : (a->passage > b->passage) - (a->passage < b->passage);
}

mcsa_status mcsa_lock_write(FILE *out, mcsa_lock *lock)
{
    MCSA_SCRATCH(scratch);
    fprintf(out, "%s\n", HEADING);
    if (lock->count)
        qsort(lock->entries, lock->count, sizeof *lock->entries, by_id);
    for (size_t i = 0; i < lock->count; i++) {
        const mcsa_confirmation *entry = &lock->entries[i];
        fprintf(out, "%s %zu %s", entry->id, entry->passage + 1, WORDS[entry->state]);
        if (entry->state != MCSA_MISSING)
            fprintf(out, " %s", mcsa_fingerprint_text(&scratch, &entry->wording));
        fputc('\n', out);
    }
    return mcsa_arena_status(&scratch);
}
