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

/* As CSV, and otherwise as it is. */
void course_write_cell(FILE *out, const char *cell);

/* An extended regular expression, which is freed with the arena. False if memory has run out. */
bool course_pattern(mcsa_arena *arena, regex_t *pattern, const char *text);

/* What a group matched, or "". */
const char *course_group(mcsa_arena *arena, const char *text, regmatch_t match);

#endif
