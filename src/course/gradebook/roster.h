/* A class list: a plain table, or as Canvas, Moodle or GitHub Classroom exports it. A student's ID
 * names their folder and their feedback, and chooses their public numbers. */
#ifndef MCSA_COURSE_GRADEBOOK_ROSTER_H
#define MCSA_COURSE_GRADEBOOK_ROSTER_H

#include <jansson.h>

#include "base/arena.h"

enum { COURSE_LARGEST_CLASS = 10000, COURSE_LONGEST_ID = 200 };

/* The ways in which handed-in work may name its student. */
typedef enum {
    COURSE_BY_ID,
    COURSE_BY_OTHER_ID, /* any other column that identifies a student */
    COURSE_BY_CANVAS_ID,
    COURSE_BY_PARTICIPANT, /* the number in Moodle's "Participant 123" */
    COURSE_BY_FULL_NAME,
    COURSE_BY_GITHUB_NAME,
    COURSE_KEY_KINDS
} course_key_kind;

typedef struct {
    const char *id;
    size_t row;
    bool late, has_submitted, is_draft, has_extension; /* as Moodle's worksheet says */
} course_student;

typedef struct {
    const char *path;
    size_t count;
    course_student *students;
    /* The whole table, to be written out again. Not every row is a student. */
    size_t columns, row_count;
    const char **names, ***rows;
    bool is_canvas, is_worksheet;
    json_t *places[COURSE_KEY_KINDS]; /* from keys to places among the students */
} course_roster;

mcsa_status course_check_id(const char *id);

/* After `skip` lines. The IDs come from `id_column`, or if that is NULL from the likeliest column.
 */
mcsa_status course_roster_load(mcsa_arena *arena, const char *path, size_t skip,
                               const char *id_column, course_roster *roster);

/* The column with that name, or the number of columns if there is none. */
size_t course_roster_column(const course_roster *roster, const char *name);

/* The one student with that key, or NULL. Case is ignored, as it is by some file systems. */
const course_student *course_roster_find(const course_roster *roster, course_key_kind kind,
                                         const char *key);

#endif
