#include "course/files.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "io/data_path.h"
#include "io/output.h"

mcsa_status course_read(mcsa_arena *arena, const char *path, mcsa_bytes *bytes)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return mcsa_system_error("cannot read %s", path);
    mcsa_status status = mcsa_read_whole(arena, file, path, bytes);
    fclose(file);
    return status;
}

mcsa_status course_full_path(mcsa_arena *arena, const char *path, const char **full)
{
    *full = mcsa_adopt(arena, realpath(path, NULL), free);
    return *full ? mcsa_ok() : mcsa_system_error("cannot read %s", path);
}

mcsa_status course_read_material(mcsa_arena *arena, const char *name, mcsa_bytes *bytes)
{
    const char *path;
    MCSA_TRY(mcsa_data_path(arena, mcsa_format(arena, "course/%s", name), &path));
    return course_read(arena, path, bytes);
}

mcsa_status course_read_if_any(mcsa_arena *arena, const char *folder, const char *name,
                               const char **text)
{
    mcsa_bytes bytes = {"", 0};
    const char *path = folder ? mcsa_format(arena, "%s/%s", folder, name) : name;
    if (access(path, F_OK) == 0)
        MCSA_TRY(course_read(arena, path, &bytes));
    *text = bytes.at;
    return strlen(*text) == bytes.length
               ? mcsa_ok()
               : mcsa_bad_input("%s is not UTF-8 text; save it as that, or move it", path);
}

mcsa_status course_save(mcsa_bytes bytes, const char *folder, const char *name)
{
    MCSA_SCRATCH(scratch);
    FILE *draft;
    const char *path = mcsa_format(&scratch, "%s/%s", folder, name);
    MCSA_TRY(mcsa_draft_open(&scratch, &draft));
    fwrite(bytes.at, 1, bytes.length, draft);
    MCSA_TRY(
        mcsa_make_folder(mcsa_format(&scratch, "%.*s", (int)(strrchr(path, '/') - path), path)));
    return mcsa_draft_save(draft, path);
}

mcsa_status course_save_text(const char *text, const char *folder, const char *name)
{
    return course_save((mcsa_bytes){text, strlen(text)}, folder, name);
}

bool course_text_open(mcsa_arena *arena, course_text *text)
{
    text->out = open_memstream(&text->at, &text->length);
    arena->failed |= !text->out;
    return text->out != NULL;
}

const char *course_text_close(mcsa_arena *arena, course_text *text)
{
    arena->failed |= fclose(text->out) != 0;
    return mcsa_adopt(arena, text->at, free) ? text->at : "";
}

static void free_pattern(void *pattern)
{
    regfree(pattern);
}

bool course_pattern(mcsa_arena *arena, regex_t *pattern, const char *text)
{
    return regcomp(pattern, text, REG_EXTENDED) == 0 && mcsa_adopt(arena, pattern, free_pattern);
}

const char *course_group(mcsa_arena *arena, const char *text, regmatch_t match)
{
    int length = (int)(match.rm_eo - match.rm_so);
    return match.rm_so < 0 ? "" : mcsa_format(arena, "%.*s", length, text + match.rm_so);
}
