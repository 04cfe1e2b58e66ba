/* A class, from its submissions to its marks. */
#ifndef MCSA_COURSE_GRADEBOOK_GRADEBOOK_H
#define MCSA_COURSE_GRADEBOOK_GRADEBOOK_H

#include "course/assignment.h"
#include "course/sandbox/sandbox.h"
#include "io/sheet.h"

/* roster.c: a class list, as a plain table or as Canvas, Moodle or GitHub Classroom exports it. A
 * student's ID names their folder and their feedback, and chooses their public numbers. */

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
    bool overridden;      /* the teacher has replaced mcsa's points */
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
    const char *choice;   /* which file was graded, if several could be the solution; or NULL */
    course_mark *marks;   /* by part */
    /* Set from the saved gradebook. */
    course_mark total; /* which counts if it is overridden */
    bool has_typed_status;
    mcsa_arena arena;
} course_entry;

typedef struct {
    const course_rubric *rubric;
    size_t count;
    course_entry *entries;
    json_t *notes; /* sentences for the teacher, on what was kept or needs a look */
} course_gradebook;

/* One entry for each submission, in that order. With a roster they are in its order, with an entry
 * for each student who has none, and unknown IDs last. `student` is optional, and the roster may be
 * empty. */
mcsa_status course_gradebook_open(mcsa_arena *arena, const course_rubric *rubric, size_t count,
                                  const char *const *paths, const char *student,
                                  const course_roster *roster, course_gradebook *book);

void course_note(course_gradebook book, const char *format, ...) MCSA_PRINTF(2);

/* "draft" or "extension" if the student has yet to hand in their work; else NULL. */
const char *course_pending(const course_entry *entry);
const char *course_status_of(const course_entry *entry);

/* NaN for a student who may yet hand in work. */
double course_score_of(const course_rubric *rubric, const course_entry *entry);

/* Whether work was handed in, and some part of it has yet to be marked. */
bool course_awaits_teacher(const course_rubric *rubric, const course_entry *entry);

/* report.c */

enum { COURSE_STUDENT, COURSE_SCORE, COURSE_MAX_SCORE, COURSE_STATUS, COURSE_FIRST_PART };

/* Those columns, the points for each part, and then late if any work is, or if `always_late`. */
mcsa_status course_sheet(mcsa_arena *arena, course_gradebook book, bool always_late,
                         mcsa_sheet *sheet);

/* With the keys of Gradescope's results.json among its own. */
json_t *course_entry_json(const course_rubric *rubric, const course_entry *entry);

void course_print_commonest_mistakes(FILE *out, course_gradebook book);

/* feedback.c */

/* Beside a gradebook. All are NULL for a pipe or a device. */
typedef struct {
    const char *feedback, *record;
    const char *replaced; /* for feedback that had no record, and so may hide a teacher's words */
} course_folders;

/* For all of the student's entries. */
const char *course_feedback(mcsa_arena *arena, course_gradebook book, const char *student);
const char *course_lines_like_feedback(mcsa_arena *arena, const char *text);

/* As ID.txt, keeping what the teacher has added there. */
mcsa_status course_save_feedback(course_gradebook book, course_folders folders,
                                 const char *student);

/* Appends the student's rows as mcsa last wrote them: objects by column, in which a mark that is
 * the teacher's is null. */
mcsa_status course_recorded_rows(course_folders folders, const char *student, json_t *rows);

/* merge.c */

typedef struct course_merge course_merge;

/* Gives graded entries the marks that the teacher has typed at `path`, if it exists. Fails if
 * anything that they typed could not be kept. */
mcsa_status course_merge_open(mcsa_arena *arena, course_gradebook book, const char *path,
                              course_folders folders, course_merge **merge);
mcsa_status course_merge_save(course_merge *merge);

/* upload.c: the roster again, with the marks filled in for its system to import. */

typedef struct {
    const course_roster *roster;
    size_t column, comments; /* one past the last, for one that it lacks */
    const char *heading;
    double maximum; /* the system's, which the marks are scaled to */
    bool replaces;  /* a different mark that the roster has */
    /* Set by filling: the students whose marks were written, and those left for the teacher. */
    size_t filled, held_back;
    const char *text;
} course_upload;

/* Chooses the column: the one named, which is added if need be; or, for NULL, the evident one. */
mcsa_status course_upload_plan(const course_roster *roster, const course_rubric *rubric,
                               const char *heading, course_upload *upload);

/* Notes each student whose cell is left as it was, and why. */
mcsa_status course_upload_fill(mcsa_arena *arena, course_upload *upload, course_gradebook book);

#endif
