/* Requests to the Python half, course/serve.py, which runs an assignment's own code. */
#ifndef MCSA_COURSE_PYTHON_H
#define MCSA_COURSE_PYTHON_H

#include "course/assignment.h"
#include "course/files.h"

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
