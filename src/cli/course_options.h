/* The options that `assignment` and `grade` share. */
#ifndef MCSA_CLI_COURSE_OPTIONS_H
#define MCSA_CLI_COURSE_OPTIONS_H

#include "cli/command.h"
#include "course/assignment.h"
#include "course/gradebook/gradebook.h"

/* clang-format off */
#define CLI_COURSE_OPTIONS                                                                         \
    {"student", CLI_TEXT, "ID", NULL, "use this student's public numbers"},                        \
    {"roster", CLI_TEXT, "FILE", NULL, "the class: a table, or from Canvas, Moodle or Classroom"}, \
    {"id-column", CLI_TEXT, "NAME", NULL, "the roster's column of IDs; otherwise the likeliest"},  \
    CLI_SKIP_OPTION,                                                                               \
    {"rubric", CLI_TEXT, "FILE", NULL, "your own table of function, points and criterion"},        \
    {"seed", CLI_COUNT, "N", NULL, "the secret behind the hidden numbers; otherwise drawn"}
/* clang-format on */

/* The named assignment, with --rubric or else its own. */
mcsa_status cli_load_rubric(const cli_call *call, const char *name, course_rubric *rubric);

/* Checks --student, and loads --roster. Without that option the roster is empty. */
mcsa_status cli_load_class(const cli_call *call, course_roster *roster);

/* --seed, or else the seed that is kept at `path`, which may be NULL. */
mcsa_status cli_secret_seed(const cli_call *call, const char *path, uint64_t *seed);

#endif
