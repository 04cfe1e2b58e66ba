#include "course/grading/grading.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "io/file.h"

enum { MOST_FILES = 1000, MOST_ZIPS = 8, MOST_MEGABYTES = 16, MOST_MEGABYTES_OF_CODE = 64 };

/* The grader brings its own. */
static bool is_support(const char *name)
{
    return strcmp(mcsa_file_name(name), "check.py") == 0 || strncmp(name, "support/", 8) == 0 ||
           strstr(name, "/support/");
}

/* A zip's files take its place. It may hold zips of its own. */
static mcsa_status open_zips(mcsa_arena *arena, course_files given, course_files *files)
{
    course_files waiting = {0};
    mcsa_status first_failure = mcsa_ok();
    for (size_t i = 0; i < given.count; i++)
        MCSA_TRY(course_add_file(arena, &waiting, given.at[i]));
    bool has_code = false;
    for (size_t i = 0, zips = 0; i < waiting.count; i++) {
        course_file file = waiting.at[i];
        if (is_support(file.name))
            continue;
        has_code |= course_language_of(file.name) != NULL;
        if (!mcsa_has_extension(file.name, ".zip"))
            MCSA_TRY(course_add_file(arena, files, file));
        else if (zips++ < MOST_ZIPS && first_failure.code == MCSA_OK)
            first_failure = course_list_zip(arena, &file, &waiting);
        if (files->count > MOST_FILES)
            return mcsa_bad_input("The submission has more than %d files.", MOST_FILES);
    }
    return has_code ? mcsa_arena_status(arena) : first_failure;
}

static size_t occurrences(mcsa_bytes text, const char *sought)
{
    size_t count = 0;
    const char *end = text.at + text.length;
    for (const char *at = text.at; (at = memmem(at, (size_t)(end - at), sought, strlen(sought)));
         at++)
        count++;
    return count;
}

/* From the likeliest to be the solution to the least. */
typedef enum { STANDARD_NAME, DEFINES_FUNCTIONS, UNTOUCHED_STARTER, OTHER_CODE } likelihood;

typedef struct {
    const course_file *file;
    likelihood likelihood;
    size_t depth;
    bool is_notebook; /* which gives way to the script that was exported from it */
} candidate;

static mcsa_status weigh(const course_rubric *rubric, const course_file *file, candidate *weighed)
{
    MCSA_SCRATCH(scratch);
    const course_language *language = course_language_of(file->name);
    size_t defined = 0, unwritten = 0;
    if (language->definition && file->size <= (uint64_t)MOST_MEGABYTES << 20) {
        mcsa_bytes text;
        MCSA_TRY(course_read_file(&scratch, file, &text));
        unwritten = occurrences(text, language->unwritten);
        for (size_t i = 0; i < rubric->functions; i++)
            defined += occurrences(
                text, mcsa_format(&scratch, "%s%s(", language->definition, rubric->parts[i].name));
    }
    *weighed = (candidate){file, .is_notebook = mcsa_has_extension(file->name, ".ipynb")};
    if (course_has_standard_name(file->name))
        weighed->likelihood = unwritten && defined <= unwritten ? UNTOUCHED_STARTER : STANDARD_NAME;
    else
        weighed->likelihood = defined > unwritten ? DEFINES_FUNCTIONS : OTHER_CODE;
    for (const char *slash = file->name; (slash = strchr(slash, '/')); slash++)
        weighed->depth++;
    return mcsa_arena_status(&scratch);
}

/* Two downloads from Canvas may both have a file, or two versions of it. */
static bool is_upload_of(const course_file *file, const course_file *other)
{
    return file->upload && other->upload && strcmp(file->name, other->name) == 0;
}

/* Negative if the first is the likelier. */
static int compare(candidate a, candidate b)
{
    if (a.likelihood != b.likelihood)
        return a.likelihood < b.likelihood ? -1 : 1;
    if (a.depth != b.depth)
        return a.depth < b.depth ? -1 : 1;
    if (is_upload_of(a.file, b.file))
        return a.file->upload > b.file->upload ? -1 : 1;
    return a.is_notebook - b.is_notebook;
}

static mcsa_status choose_solution(const course_rubric *rubric, course_files files,
                                   const course_file **solution)
{
    candidate best = {0}, next;
    const course_file *rival = NULL;
    uint64_t code = 0;
    for (const course_file *file = files.at; file < files.at + files.count; file++) {
        if (!course_language_of(file->name))
            continue;
        code += file->size <= (uint64_t)MOST_MEGABYTES << 20 ? file->size : 0;
        if (code > (uint64_t)MOST_MEGABYTES_OF_CODE << 20)
            return mcsa_bad_input("There is more than %d MB of code.", MOST_MEGABYTES_OF_CODE);
        MCSA_TRY(weigh(rubric, file, &next));
        int order = best.file ? compare(next, best) : -1;
        if (order <= 0)
            rival = order == 0 ? file : NULL;
        if (order < 0)
            best = next;
    }
    if (!best.file)
        return mcsa_bad_input("There is no Python file, notebook, C file or script called run. "
                              "Links are not followed, and the only archives opened are zips.");
    if (rival && strcmp(rival->name, best.file->name) == 0)
        return mcsa_bad_input("There are two versions of %s. Grade just one.", rival->name);
    if (rival)
        return mcsa_bad_input("Either %s or %s could be the solution. Hand in just one.",
                              best.file->name, rival->name);
    if (best.file->size > (uint64_t)MOST_MEGABYTES << 20)
        return mcsa_bad_input("%s is larger than %d MB.", best.file->name, MOST_MEGABYTES);
    *solution = best.file;
    return mcsa_ok();
}

static int by_size(const void *first, const void *second)
{
    const course_file *a = first, *b = second;
    return a->size != b->size ? (a->size < b->size ? -1 : 1) : strcmp(a->name, b->name);
}

static bool is_superseded(const course_file *file, course_files files)
{
    for (const course_file *other = files.at; other < files.at + files.count; other++)
        if (is_upload_of(file, other) && other->upload > file->upload)
            return true;
    return false;
}

/* What lies beside and below the solution, smallest first, for as long as there is room. So a large
 * report is left behind. Another file with a solution's name would be imported in its place. */
static mcsa_status read_neighbours(mcsa_arena *arena, course_file solution, course_files files,
                                   course_submission *submission)
{
    size_t folder_length = (size_t)(mcsa_file_name(solution.name) - solution.name);
    uint64_t room = ((uint64_t)MOST_MEGABYTES << 20) - solution.size;
    for (const course_file *file = files.at; file < files.at + files.count && file->size <= room;
         file++) {
        if (strncmp(file->name, solution.name, folder_length) != 0)
            continue;
        const char *name = file->name + folder_length;
        bool is_rival = name == mcsa_file_name(name) && course_has_standard_name(name) &&
                        course_language_of(name)->extension && submission->language->extension;
        if (is_rival || strcmp(file->name, solution.name) == 0 || is_superseded(file, files))
            continue;
        course_content *content = &submission->files[submission->count++];
        content->name = name;
        MCSA_TRY(course_read_file(arena, file, &content->bytes));
        room -= file->size;
    }
    return mcsa_ok();
}

static mcsa_status read_files(mcsa_arena *arena, const course_rubric *rubric,
                              course_files handed_in, course_submission *submission)
{
    course_files files = {0};
    const course_file *solution = NULL;
    MCSA_TRY(open_zips(arena, handed_in, &files));
    if (files.at)
        qsort(files.at, files.count, sizeof *files.at, by_size);
    MCSA_TRY(choose_solution(rubric, files, &solution));
    *submission = (course_submission){course_language_of(solution->name), 1,
                                      MCSA_NEW(arena, course_content, files.count)};
    if (!submission->files)
        return mcsa_no_memory();
    submission->files->name = submission->language->file;
    MCSA_TRY(course_read_file(arena, solution, &submission->files->bytes));
    return read_neighbours(arena, *solution, files, submission);
}

mcsa_status course_submission_read(mcsa_arena *arena, const course_rubric *rubric,
                                   course_files handed_in, course_submission *submission)
{
    mcsa_status status = read_files(arena, rubric, handed_in, submission);
    return status.code == MCSA_SYSTEM_ERROR ? mcsa_with_code(MCSA_BAD_INPUT, status) : status;
}

/* Archives and upload forms lose the mark that a file can be run. */
static mcsa_status stage_file(const course_content *file, const char *folder)
{
    MCSA_SCRATCH(scratch);
    MCSA_TRY(course_save(file->bytes, folder, file->name));
    if (chmod(mcsa_format(&scratch, "%s/%s", folder, file->name), S_IRWXU) != 0)
        return mcsa_system_error("cannot write in %s", folder);
    return mcsa_ok();
}

/* A zip can give one name to a file and a folder, so a neighbour that cannot be saved is skipped.
 */
mcsa_status course_submission_stage(const course_submission *submission, const char *folder)
{
    MCSA_TRY(stage_file(submission->files, folder));
    for (size_t i = 1; i < submission->count; i++)
        if (strcmp(submission->files[i].name, "support") != 0)
            (void)stage_file(&submission->files[i], folder);
    return mcsa_ok();
}
