/* A class, from its submissions to its marks. */
#ifndef MCSA_COURSE_GRADEBOOK_GRADEBOOK_H
#define MCSA_COURSE_GRADEBOOK_GRADEBOOK_H

#include "course/assignment.h"
#include "course/gradebook/roster.h"
#include "course/grading/archive.h"
#include "course/sandbox/sandbox.h"
#include "io/sheet.h"

/* Sorts what was handed in by student. A path may be one student's file, folder or zip; or a whole
 * class, as a folder or a zip from Canvas, Moodle or GitHub Classroom. */

typedef struct {
    const char *name;              /* of the student, as the files give it */
    const course_student *student; /* in the roster, or NULL */
    const char *path;
    bool late;
    course_files files;
} course_work;

typedef struct {
    size_t count, room;
    course_work *at;
} course_works;

/* The roster may be empty. If `one_each`, no path is taken for a class. */
mcsa_status course_collect(mcsa_arena *arena, size_t count, const char *const *paths,
                           const course_roster *roster, bool one_each, course_works *works);

typedef enum { COURSE_IN_ORDER, COURSE_MISSING, COURSE_DUPLICATE, COURSE_UNKNOWN } course_enrolment;

typedef struct {
    double points;        /* NaN for a part that the teacher has yet to mark */
    const char *feedback; /* NULL unless a function failed */
    const char *mistake;  /* the hint of the known one that it seems to be, or NULL */
} course_mark;

typedef struct {
    const char *student;
    const char *numbers_of; /* the ID that chose the public numbers */
    course_work work;       /* its path is NULL if nothing was handed in */
    course_enrolment enrolment;
    /* Set by grading. */
    course_ending ending; /* the first that was not a normal one */
    const char *remark;   /* why no function could be called, or NULL */
    course_mark *marks;   /* by part */
    mcsa_arena arena;
} course_entry;

typedef struct {
    const course_rubric *rubric;
    size_t count;
    course_entry *entries;
} course_gradebook;

/* One entry for each submission, in that order. With a roster they are in its order, with an entry
 * for each student who has none, and unknown IDs last. `student` is optional, and the roster may be
 * empty. */
mcsa_status course_gradebook_open(mcsa_arena *arena, const course_rubric *rubric, size_t count,
                                  const char *const *paths, const char *student,
                                  const course_roster *roster, course_gradebook *book);

/* Takes the marks that the teacher has typed into an earlier gradebook. Refuses to lose any. */
mcsa_status course_keep_teacher_marks(course_gradebook book, const char *path);

const char *course_status_of(const course_entry *entry);
double course_score_of(const course_rubric *rubric, const course_entry *entry);

/* Whether work was handed in, and some part of it has yet to be marked. */
bool course_awaits_teacher(const course_rubric *rubric, const course_entry *entry);

/* A graded class, written out for the teacher, for each student and for Gradescope. */

/* student, score, max_score, status, the points for each part, and then late if any work is. */
mcsa_status course_sheet(mcsa_arena *arena, course_gradebook book, mcsa_sheet *sheet);

void course_write_feedback(FILE *out, const course_rubric *rubric, const course_entry *entry);

/* As ID.txt. A student with several entries has the feedback for all of them in that file. */
mcsa_status course_save_feedback(course_gradebook book, const char *folder);

/* With the keys of Gradescope's results.json among its own. */
json_t *course_entry_json(const course_rubric *rubric, const course_entry *entry);

/* The roster again, in its own layout, with the marks filled in for its system to import. */

typedef struct {
    const course_roster *roster;
    size_t column; /* one past the last, for a new one */
    const char *heading;
    double maximum; /* the system's, which the marks are scaled to */
    /* Set by saving: the students whose marks were written, and those left for the teacher. */
    size_t filled, held_back;
} course_upload;

/* Chooses the column: the one named, which is added if need be; or, for NULL, the evident one. */
mcsa_status course_upload_plan(const course_roster *roster, const course_rubric *rubric,
                               const char *heading, course_upload *upload);

/* A student with duplicates, or with parts still to be marked, keeps the cell that they had. So
 * does one who handed in nothing, unless it is empty. */
mcsa_status course_upload_save(course_upload *upload, course_gradebook book, const char *path);

#endif
