#include "course/files.h"

#include <jansson.h>
#include <string.h>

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

mcsa_status course_material_path(mcsa_arena *arena, const char *name, const char **path)
{
    return mcsa_data_path(arena, mcsa_format(arena, "chapters/02-monte-carlo/assignments/%s", name),
                          path);
}

mcsa_status course_read_material(mcsa_arena *arena, const char *name, mcsa_bytes *bytes)
{
    const char *path;
    MCSA_TRY(course_material_path(arena, name, &path));
    return course_read(arena, path, bytes);
}

mcsa_status course_save_draft(FILE *draft, const char *folder, const char *name)
{
    MCSA_SCRATCH(scratch);
    const char *path = mcsa_format(&scratch, "%s/%s", folder, name);
    MCSA_TRY(mcsa_arena_status(&scratch));
    MCSA_TRY(
        mcsa_make_folder(mcsa_format(&scratch, "%.*s", (int)(strrchr(path, '/') - path), path)));
    return mcsa_draft_save(draft, path);
}

mcsa_status course_save(mcsa_bytes bytes, const char *folder, const char *name)
{
    MCSA_SCRATCH(scratch);
    FILE *draft;
    MCSA_TRY(mcsa_draft_open(&scratch, &draft));
    fwrite(bytes.at, 1, bytes.length, draft);
    return course_save_draft(draft, folder, name);
}

/* Whether byte i of valid UTF-8 is part of U+0080 to U+009F, which some terminals obey. */
static bool is_wide_control(const char *text, size_t i)
{
    const char *first = text + i - (i > 0 && text[i - 1] == '\xc2');
    return first[0] == '\xc2' && (unsigned char)first[1] < 0xa0;
}

const char *course_plain(mcsa_arena *arena, const char *text, size_t length)
{
    char *plain = MCSA_NEW(arena, char, length + 1);
    json_auto_t *if_valid = json_stringn(text, length);
    for (size_t i = 0; plain && i < length; i++) {
        unsigned char byte = (unsigned char)text[i];
        bool safe = byte > 0x7f ? if_valid && !is_wide_control(text, i)
                                : byte == '\n' || (byte >= ' ' && byte != 0x7f);
        plain[i] = (char)(safe ? text[i] : byte == '\t' ? ' ' : '?');
    }
    return plain ? plain : "";
}
