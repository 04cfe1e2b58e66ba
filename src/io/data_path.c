#include "io/data_path.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <libgen.h>
#include <stdlib.h>

#include "base/portable.h"

mcsa_status mcsa_data_path(mcsa_arena *arena, const char *name, const char **path)
{
    char *program = mcsa_program_path();
    if (!program)
        return mcsa_system_error("cannot find the running program");
    *path = mcsa_format(arena, "%s/share/mcsa/%s", dirname(dirname(program)), name);
    free(program);
    return mcsa_arena_status(arena);
}

/* A folder that is not there has no matches. glob() would need the folder's name escaped, and can
 * free memory twice when it runs out. */
static mcsa_status add_matches(mcsa_arena *arena, const char *folder, const char *pattern,
                               mcsa_path_list *found)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return errno == ENOENT || errno == ENOTDIR ? mcsa_arena_status(arena)
                                                   : mcsa_system_error("cannot read %s", folder);
    found->at = mcsa_resize(arena, found->at, found->count + (size_t)count, sizeof *found->at);
    for (int i = 0; i < count; i++) {
        if (found->at && fnmatch(pattern, entries[i]->d_name, FNM_PERIOD) == 0)
            found->at[found->count++] = mcsa_format(arena, "%s/%s", folder, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return mcsa_arena_status(arena);
}

mcsa_status mcsa_find_in_chapters(mcsa_arena *arena, const char *folder, const char *pattern,
                                  mcsa_path_list *found)
{
    MCSA_SCRATCH(scratch);
    const char *all;
    mcsa_path_list chapters = *found = (mcsa_path_list){0};
    MCSA_TRY(mcsa_data_path(&scratch, "chapters", &all));
    MCSA_TRY(add_matches(&scratch, all, "*", &chapters));
    if (chapters.count == 0)
        return mcsa_failure("%s is missing from this installation", all);
    for (size_t i = 0; i < chapters.count; i++) {
        const char *path = mcsa_format(arena, "%s%s%s", chapters.at[i], *folder ? "/" : "", folder);
        MCSA_TRY(add_matches(arena, path, pattern, found));
    }
    return mcsa_ok();
}
