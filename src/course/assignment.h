/* An assignment is a folder: handout.md, reference.py, cases.py, wrong.txt and rubric.csv. The
 * built-in ones are the folders NUMBER-NAME under each chapter's assignments/. */
#ifndef MCSA_COURSE_ASSIGNMENT_H
#define MCSA_COURSE_ASSIGNMENT_H

#include <jansson.h>

#include "base/arena.h"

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

#endif
