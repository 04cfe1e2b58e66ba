/* The files in a folder or a zip, listed alike and read one at a time. Nothing is ever unpacked to
 * disk by an archive's own names. Links are left out, and so are hidden files and any name that
 * climbs out of its folder. */
#ifndef MCSA_COURSE_GRADING_ARCHIVE_H
#define MCSA_COURSE_GRADING_ARCHIVE_H

#include "course/files.h"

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
