#include "course/assignment.h"

#include <string.h>
#include <unistd.h>

#include "base/nearest.h"
#include "io/data_path.h"

static const char *const parts[] = {"handout.md", "reference.py", "cases.py", "wrong.txt",
                                    "rubric.csv"};

/* The title is the handout's first heading that is not in a comment. */
static const char *first_heading(const char *text)
{
    const char *heading = strstr(text, "# "), *comment = strstr(text, "<!--");
    while (heading && comment && comment < heading && (text = strstr(comment, "-->"))) {
        heading = strstr(text, "# ");
        comment = strstr(text, "<!--");
    }
    return heading ? heading + strspn(heading, "# ") : NULL;
}

static mcsa_status open_folder(mcsa_arena *arena, const char *path, course_assignment *assignment)
{
    mcsa_bytes handout;
    MCSA_TRY(course_read(arena, mcsa_format(arena, "%s/handout.md", path), &handout));
    MCSA_TRY(course_full_path(arena, path, &assignment->folder));
    const char *name = mcsa_file_name(assignment->folder), *heading = first_heading(handout.at);
    assignment->name = mcsa_plain(arena, name, strlen(name));
    assignment->title =
        heading ? mcsa_plain(arena, heading, strcspn(heading, "\r\n")) : assignment->name;
    return mcsa_arena_status(arena);
}

mcsa_status course_builtin_assignments(mcsa_arena *arena, size_t *count,
                                       course_assignment **assignments)
{
    MCSA_SCRATCH(scratch);
    mcsa_path_list found;
    MCSA_TRY(mcsa_find_in_chapters(&scratch, "assignments", "[0-9]*-*", &found));
    if (found.count == 0)
        return mcsa_failure("the built-in assignments are missing from this installation");
    if (!(*assignments = MCSA_NEW(arena, course_assignment, *count = found.count)))
        return mcsa_no_memory();
    for (size_t i = 0; i < *count; i++) {
        course_assignment *each = &(*assignments)[i];
        MCSA_TRY(open_folder(arena, found.at[i], each));
        each->name += strspn(each->name, "0123456789") + strlen("-");
    }
    return mcsa_ok();
}

mcsa_status course_find_assignment(mcsa_arena *arena, const char *name,
                                   course_assignment *assignment)
{
    size_t count;
    course_assignment *builtin;
    mcsa_nearest nearest = {.typed = name};
    bool is_folder = access(mcsa_format(arena, "%s/handout.md", name), F_OK) == 0;
    MCSA_TRY(course_builtin_assignments(arena, &count, &builtin));
    for (size_t i = 0; i < count; i++) {
        *assignment = builtin[i];
        if (strcmp(name, assignment->name) == 0)
            return is_folder ? mcsa_bad_input("'%s' is both a built-in assignment and a folder "
                                              "here; write ./%s for the folder",
                                              name, name)
                             : mcsa_ok();
        mcsa_nearest_offer(&nearest, assignment->name);
    }
    if (is_folder || access(name, F_OK) == 0)
        return open_folder(arena, name, assignment);
    return mcsa_bad_input("there is no assignment '%s'; did you mean '%s'? "
                          "'mcsa assignment list' shows them all",
                          name, nearest.best);
}

mcsa_status course_start_assignment(const char *folder)
{
    MCSA_SCRATCH(scratch);
    for (size_t i = 0; i < MCSA_COUNT(parts); i++)
        if (access(mcsa_format(&scratch, "%s/%s", folder, parts[i]), F_OK) == 0)
            return mcsa_bad_input("%s already has a %s; choose a new folder", folder, parts[i]);
    for (size_t i = 0; i < MCSA_COUNT(parts); i++) {
        mcsa_bytes bytes;
        MCSA_TRY(course_read_material(
            &scratch, mcsa_format(&scratch, "handout/template/%s", parts[i]), &bytes));
        MCSA_TRY(course_save(bytes, folder, parts[i]));
    }
    return mcsa_ok();
}
