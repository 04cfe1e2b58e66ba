#include "course/assignment.h"

#include "base/nearest.h"

mcsa_status course_find_assignment(const char *name, const course_assignment **assignment)
{
    mcsa_nearest nearest = {.typed = name};
    for (const course_assignment *const *each = assignment_registry; *each; each++) {
        *assignment = *each;
        if (strcmp(name, (*each)->name) == 0)
            return mcsa_ok();
        mcsa_nearest_offer(&nearest, (*each)->name);
    }
    return mcsa_bad_input("there is no assignment '%s'; did you mean '%s'? "
                          "'mcsa assignment list' shows them all",
                          name, nearest.best);
}

const course_assignment *course_assignment_numbered(size_t number)
{
    const course_assignment *const *each = assignment_registry;
    while (*each && (*each)->number != number)
        each++;
    return *each;
}

size_t course_task_count(const course_assignment *assignment)
{
    size_t count = 0;
    while (count < COURSE_MOST_TASKS && assignment->tasks[count].function)
        count++;
    return count;
}

int course_mistake_count(const course_task *task)
{
    int count = 0;
    while (count < COURSE_MOST_MISTAKES && task->mistakes[count + 1])
        count++;
    return count;
}

mcsa_source course_public_source(const char *student)
{
    return mcsa_source_named(mcsa_source_seeded(MCSA_DEFAULT_SEED), student);
}

mcsa_status course_pose(mcsa_arena *arena, const course_task *task, mcsa_source source,
                        size_t variant, int mistake, course_question **question)
{
    mcsa_stream *stream =
        mcsa_stream_open(arena, mcsa_source_named(source, task->function), variant, 1);
    course_question *q = *question = MCSA_NEW(arena, course_question, 1);
    if (!stream || !q)
        return mcsa_no_memory();
    q->arena = arena;
    q->stream = stream;
    q->variant = variant;
    q->function = task->function;
    q->returns = task->returns;
    q->seed = (uint32_t)mcsa_next_index(stream, INT32_MAX);
    return task->pose(q, mistake);
}
