#include "io/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/file.h"

mcsa_status mcsa_draft_open(mcsa_arena *arena, FILE **draft)
{
    FILE *file = tmpfile();
    if (!file)
        return mcsa_system_error("cannot make a temporary file");
    *draft = mcsa_adopt_file(arena, file);
    return mcsa_arena_status(arena);
}

bool mcsa_draft_copy(FILE *draft, FILE *out)
{
    char buffer[1 << 16];
    rewind(draft);
    size_t count = 1;
    while (count > 0)
        count = fwrite(buffer, 1, fread(buffer, 1, sizeof buffer, draft), out);
    return !ferror(draft) && !ferror(out);
}

static bool copy_to(FILE *draft, const char *path, const char *mode)
{
    FILE *out = fopen(path, mode);
    if (!out)
        return false;
    bool whole = mcsa_draft_copy(draft, out);
    return fclose(out) == 0 && whole;
}

mcsa_status mcsa_draft_save(FILE *draft, const char *path)
{
    MCSA_SCRATCH(scratch);
    if (fflush(draft) != 0 || ferror(draft))
        return mcsa_system_error("cannot write %s", path);
    /* A pipe or a device is written to, and a link is followed: neither is replaced. */
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return copy_to(draft, path, "w") ? mcsa_ok() : mcsa_system_error("cannot write %s", path);
    /* Renaming would replace a file that its owner has made read-only. */
    if (exists && access(path, W_OK) != 0)
        return mcsa_system_error("cannot write %s", path);
    const char *target = exists ? mcsa_adopt(&scratch, realpath(path, NULL), free) : path;
    if (!target)
        return mcsa_system_error("cannot write %s", path);
    const char *beside = mcsa_format(&scratch, "%s.%ld.part", target, (long)getpid());
    MCSA_TRY(mcsa_arena_status(&scratch));
    if (copy_to(draft, beside, "wx") && (!exists || chmod(beside, old.st_mode) == 0) &&
        rename(beside, target) == 0)
        return mcsa_ok();
    mcsa_status failure = mcsa_system_error("cannot write %s", path);
    unlink(beside);
    return failure;
}

mcsa_status mcsa_make_folder(const char *path)
{
    MCSA_SCRATCH(scratch);
    for (size_t end = 1, length = strlen(path); end <= length; end++) {
        if (end < length && path[end] != '/')
            continue;
        const char *part = mcsa_format(&scratch, "%.*s", (int)end, path);
        MCSA_TRY(mcsa_arena_status(&scratch));
        if (mkdir(part, 0777) != 0 && errno != EEXIST)
            return mcsa_system_error("cannot make the folder %s", part);
    }
    return mcsa_ok();
}
