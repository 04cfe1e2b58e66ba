/* An assignment is a folder: handout.md, reference.py, cases.py, wrong.txt and rubric.csv. The
 * built-in ones are the folders NUMBER-NAME under each chapter's assignments/. */
#ifndef MCSA_COURSE_ASSIGNMENT_H
#define MCSA_COURSE_ASSIGNMENT_H

#include "course/files.h"

typedef struct {
    const char *name, *title;
    const char *folder; /* a full path, with no links in it */
} course_assignment;

/* In teaching order. */
mcsa_status course_builtin_assignments(mcsa_arena *arena, size_t *count,
                                       course_assignment **assignments);

/* By a built-in name, or the path of a folder. */
mcsa_status course_find_assignment(mcsa_arena *arena, const char *name,
                                   course_assignment *assignment);

/* Writes a small assignment for a teacher to change. Replaces no file. */
mcsa_status course_start_assignment(const char *folder);

/* What each part of an assignment is worth. */

enum { COURSE_MOST_PARTS = 64 };

/* A function, or something that the teacher marks, such as a plot. */
typedef struct {
    const char *name, *criterion;
    double points;
    bool by_teacher;
} course_part;

typedef struct {
    course_assignment assignment;
    const char *path;
    size_t count, functions; /* the functions come first, in the assignment's order */
    course_part parts[COURSE_MOST_PARTS];
    double total;
} course_rubric;

/* A table of function, points and criterion, and perhaps marked_by. A path of NULL is the
 * assignment's own. Any other must have a row for each of the assignment's functions. */
mcsa_status course_rubric_load(mcsa_arena *arena, course_assignment assignment, const char *path,
                               course_rubric *rubric);

/* A list with an object for each part. */
json_t *course_rubric_json(const course_rubric *rubric);

/* python.c: requests to the Python half, serve.py, which runs an assignment's own code. */

typedef struct course_python course_python;

/* It ends with the arena, and belongs to the thread that starts it. */
mcsa_status course_python_start(mcsa_arena *arena, const course_rubric *rubric,
                                course_python **python);

/* Takes over the request, and adds the assignment and the rubric to it. Any outputs of
 * programs are sent after it. The reply lasts as long as the arena. */
mcsa_status course_ask_python(mcsa_arena *arena, course_python *python, json_t *request,
                              size_t output_count, const mcsa_bytes *outputs, json_t **reply);

/* A text of the reply, made safe to show. */
const char *course_reply_text(mcsa_arena *arena, const json_t *object, const char *key);

#endif
