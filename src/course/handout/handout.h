/* The folder that a student is given: a handout, starter code, and a self-check with its cases. */
#ifndef MCSA_COURSE_HANDOUT_HANDOUT_H
#define MCSA_COURSE_HANDOUT_HANDOUT_H

#include "course/assignment.h"
#include "course/gradebook/roster.h"

/* With a roster, one folder in `out` for each student. Otherwise `out` itself, for the student, who
 * may be "" for nobody in particular. Refuses to replace a solution that has been worked on. */
mcsa_status course_hand_out(const course_rubric *rubric, const char *language,
                            const course_roster *roster, const char *student, const char *out);

#endif
