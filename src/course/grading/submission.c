#include "course/grading/grading.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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
    size_t depth;
    likelihood likelihood;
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

static bool is_later_upload(const course_file *later, const course_file *file)
{
    return later->upload && file->upload && strcmp(later->name, file->name) == 0 &&
           (later->upload > file->upload || (later->upload == file->upload && later > file));
}

static bool came_together(const course_file *a, const course_file *b)
{
    if (!a->path || !b->path)
        return a->archive == b->archive;
    size_t folder = (size_t)(mcsa_file_name(a->path) - a->path);
    return mcsa_file_name(b->path) == b->path + folder && strncmp(a->path, b->path, folder) == 0;
}

/* Two downloads from Canvas may both have a file, or two versions of it. Within one download,
 * hw-1.py and hw-2.py are both the student's present work. */
static bool is_superseded(const course_file *file, course_files files, bool within_download)
{
    for (const course_file *other = files.at; other < files.at + files.count; other++)
        if (is_later_upload(other, file) && (within_download || !came_together(file, other)))
            return true;
    return false;
}

/* Negative if the first is the likelier. */
static int compare(const candidate *a, const candidate *b)
{
    if (a->likelihood != b->likelihood)
        return a->likelihood < b->likelihood ? -1 : 1;
    if (a->depth != b->depth)
        return a->depth < b->depth ? -1 : 1;
    return a->is_notebook - b->is_notebook;
}

static int by_likelihood(const void *first, const void *second)
{
    const candidate *a = first, *b = second;
    return compare(a, b) ? compare(a, b) : (a->file < b->file) - (a->file > b->file);
}

static mcsa_status rank_files(const course_rubric *rubric, course_candidates *found)
{
    candidate ranked[MOST_FILES];
    course_files files = found->files;
    size_t count = 0;
    uint64_t code = 0;
    for (const course_file *file = files.at; file < files.at + files.count; file++) {
        if (!course_language_of(file->name) || is_superseded(file, files, false))
            continue;
        code += file->size <= (uint64_t)MOST_MEGABYTES << 20 ? file->size : 0;
        if (code > (uint64_t)MOST_MEGABYTES_OF_CODE << 20)
            return mcsa_bad_input("There is more than %d MB of code.", MOST_MEGABYTES_OF_CODE);
        MCSA_TRY(weigh(rubric, file, &ranked[count++]));
    }
    if (!count)
        return mcsa_bad_input("There is no Python file, notebook, C file or script called run. "
                              "Links are not followed, and the only archives opened are zips.");
    qsort(ranked, count, sizeof *ranked, by_likelihood);
    for (size_t i = 0; i < count; i++) {
        bool is_equal = compare(ranked, &ranked[i]) == 0;
        found->equals += is_equal;
        if (found->count < COURSE_MOST_CANDIDATES &&
            (is_equal || ranked[i].likelihood != OTHER_CODE))
            found->at[found->count++] = ranked[i].file;
    }
    if (found->equals > found->count)
        return mcsa_bad_input("Any of %zu files could be the solution. Hand in just one.",
                              found->equals);
    return mcsa_ok();
}

static int by_size(const void *first, const void *second)
{
    const course_file *a = first, *b = second;
    return a->size != b->size ? (a->size < b->size ? -1 : 1) : strcmp(a->name, b->name);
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
        if (is_rival || strcmp(file->name, solution.name) == 0 || is_superseded(file, files, true))
            continue;
        course_content *content = &submission->files[submission->count++];
        content->name = name;
        MCSA_TRY(course_read_file(arena, file, &content->bytes));
        room -= file->size;
    }
    return mcsa_ok();
}

mcsa_status course_find_candidates(mcsa_arena *arena, const course_rubric *rubric,
                                   course_files handed_in, course_candidates *found)
{
    *found = (course_candidates){0};
    MCSA_TRY(open_zips(arena, handed_in, &found->files));
    if (found->files.at)
        qsort(found->files.at, found->files.count, sizeof *found->files.at, by_size);
    return rank_files(rubric, found);
}

mcsa_status course_submission_read(mcsa_arena *arena, const course_file *solution,
                                   course_files files, course_submission *submission)
{
    if (solution->size > (uint64_t)MOST_MEGABYTES << 20)
        return mcsa_bad_input("%s is larger than %d MB.", solution->name, MOST_MEGABYTES);
    *submission = (course_submission){course_language_of(solution->name), 1,
                                      MCSA_NEW(arena, course_content, files.count)};
    if (!submission->files)
        return mcsa_no_memory();
    submission->files->name = submission->language->file;
    MCSA_TRY(course_read_file(arena, solution, &submission->files->bytes));
    return read_neighbours(arena, *solution, files, submission);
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
