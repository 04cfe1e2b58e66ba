/* Whole files in memory, and patterns in their names and lines. */
#ifndef MCSA_COURSE_FILES_H
#define MCSA_COURSE_FILES_H

#include <jansson.h>
#include <regex.h>

#include "base/portable.h"
#include "io/file.h"
#include "io/text.h"

mcsa_status course_read(mcsa_arena *arena, const char *path, mcsa_bytes *bytes);

/* The text of folder/name, or "" if there is no such file. The folder may be NULL. */
mcsa_status course_read_if_any(mcsa_arena *arena, const char *folder, const char *name,
                               const char **text);

/* From the root, with no links in it. */
mcsa_status course_full_path(mcsa_arena *arena, const char *path, const char **full);

/* A file of src/course that is installed with the program. */
mcsa_status course_read_material(mcsa_arena *arena, const char *name, mcsa_bytes *bytes);

/* These save as folder/name, making any folders on the way. */
mcsa_status course_save(mcsa_bytes bytes, const char *folder, const char *name);
mcsa_status course_save_text(const char *text, const char *folder, const char *name);

/* Text that is printed into memory. A failure shows in the arena's status. */
typedef struct {
    FILE *out;
    char *at;
    size_t length;
} course_text;

bool course_text_open(mcsa_arena *arena, course_text *text);
const char *course_text_close(mcsa_arena *arena, course_text *text);

/* An extended regular expression, which is freed with the arena. False if memory has run out. */
bool course_pattern(mcsa_arena *arena, regex_t *pattern, const char *text);

/* What a group matched, or "". */
const char *course_group(mcsa_arena *arena, const char *text, regmatch_t match);

/* archive.c: the files in a folder or a zip, listed alike and read one at a time. Nothing is ever
 * unpacked to disk by an archive's own names. Links are left out, and so are hidden files and any
 * name that climbs out of its folder. */

typedef struct {
    const char *name; /* within its folder or zip */
    uint64_t size;
    const char *path;    /* on disk; or NULL, and then */
    struct zip *archive; /* it is this member */
    uint64_t index;
    uint64_t upload;      /* the number that Canvas gave it, which rises with time; or 0 */
    const char *numbered; /* its name with the number that Canvas may have added; or NULL */
} course_file;

/* Starts as {0}, and grows in one arena. */
typedef struct {
    size_t count, room;
    course_file *at;
} course_files;

mcsa_status course_add_file(mcsa_arena *arena, course_files *files, course_file file);

/* These add to the list, in the order of the names. The zip stays open as long as the arena. */
mcsa_status course_list_folder(mcsa_arena *arena, const char *path, course_files *files);
mcsa_status course_list_zip(mcsa_arena *arena, const course_file *zip, course_files *files);

/* Never more than the size that was listed. Any thread may call it. */
mcsa_status course_read_file(mcsa_arena *arena, const course_file *file, mcsa_bytes *bytes);

#endif
