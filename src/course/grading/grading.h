/* Running and marking a class's submissions. */
#ifndef MCSA_COURSE_GRADING_GRADING_H
#define MCSA_COURSE_GRADING_GRADING_H

#include "course/gradebook/gradebook.h"
#include "random/stream.h"

/* The languages that a submission may be in. */

enum { COURSE_LONGEST_COMMAND = 16 };

typedef struct {
    const char *name, *file, *extension;
    const char *definition; /* what comes before a function's name where it is defined */
    const char *unwritten;  /* what the starter code has in each function */
    bool compiled;
    const char *prepare[COURSE_LONGEST_COMMAND], *run[COURSE_LONGEST_COMMAND]; /* end with NULL */
} course_language;

/* By a file's name, or NULL. */
const course_language *course_language_of(const char *path);

/* Whether it is called solution.py, or the like for its language. */
bool course_has_standard_name(const char *path);

/* Finding the solution among the files that a student handed in. */

typedef struct {
    const char *name; /* from the solution's own folder */
    mcsa_bytes bytes;
} course_content;

typedef struct {
    const course_language *language;
    size_t count;
    course_content *files; /* the solution under its standard name, then what lies beside it */
} course_submission;

enum { COURSE_MOST_CANDIDATES = 4 };

/* The files that could be the solution, likeliest first. */
typedef struct {
    course_files files; /* all that was handed in, out of its zips */
    size_t count;
    const course_file *at[COURSE_MOST_CANDIDATES];
    size_t equals; /* how many of the first are as likely as each other */
} course_candidates;

/* These fail with a message for the student if there is nothing to run. */
mcsa_status course_find_candidates(mcsa_arena *arena, const course_rubric *rubric,
                                   course_files handed_in, course_candidates *found);
mcsa_status course_submission_read(mcsa_arena *arena, const course_file *solution,
                                   course_files files, course_submission *submission);

/* Copies it into a folder. */
mcsa_status course_submission_stage(const course_submission *submission, const char *folder);

/* The teacher's seed, from which the hidden numbers come. */

/* Reads the seed from the file. If there is no such file, draws one and saves it there, for the
 * owner's eyes only. A path of NULL just draws one. */
mcsa_status course_secret_seed(const char *path, uint64_t *seed);

/* Refuses the public default. */
mcsa_status course_check_seed(uint64_t seed);

/* Saves a file that holds the seed. */
mcsa_status course_save_privately(FILE *draft, const char *path);

/* Grades the entries in parallel. The source holds the teacher's secret seed. */
mcsa_status course_grade(course_gradebook book, course_limits limits, mcsa_source secret);

/* An autograder for Gradescope: two scripts, the source of mcsa, the assignment and the secret
 * seed. */

mcsa_status course_save_autograder(const course_rubric *rubric, uint64_t seed, const char *path);

#endif
