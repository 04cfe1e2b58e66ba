#include "course/gradebook/gradebook.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "course/grading/grading.h"
#include "io/file.h"
#include "io/json.h"

/* NAME_[LATE_]USER_FILE_solution.py, or NAME_USER_text.html for a typed answer. */
#define CANVAS "^[^_/]*(_[^_/0-9][^_/]*)*_([0-9]+)_([0-9]{3,}_([^/]+)|text\\.html|link\\.html)$"
enum { CANVAS_USER = 2, CANVAS_UPLOAD, CANVAS_FILE };
/* Canvas numbers a file that has been uploaded before: solution-1.py. */
#define NUMBERED "^(.+)-[0-9]+(\\.py|\\.c|\\.h|\\.ipynb)?$"
enum { NUMBERED_STEM = 1, NUMBERED_EXTENSION };
/* NAME_PARTICIPANT_assignsubmission_file_/solution.py, with or without the folder. */
#define MOODLE "^([^/]*)_([0-9]+)_assignsubmission_[a-z]+_?/?(.+)$"
enum { MOODLE_NAME = 1, MOODLE_PARTICIPANT, MOODLE_FILE };
enum { MOST_GROUPS = 5 };

typedef struct {
    mcsa_arena *arena;
    const course_roster *roster;
    regex_t canvas, numbered, moodle;
    course_works *works;
    size_t paths_seen;
    json_t *places; /* of the works that more files may join, by their keys */
} collector;

/* Whose a file is, by its name. */
typedef struct {
    course_work work; /* with no files */
    const char *key;  /* files with the same key belong together */
    const char *file; /* its name within the work */
    bool by_system;   /* Canvas or Moodle named it */
    uint64_t upload;
    const char *numbered;
} label;

/* A repository is ASSIGNMENT-USERNAME, and either part may have hyphens. */
static const course_student *repository_owner(const course_roster *roster, const char *name)
{
    const course_student *student = NULL;
    for (const char *hyphen = name; !student && (hyphen = strchr(hyphen, '-'));)
        student = course_roster_find(roster, COURSE_BY_GITHUB_NAME, ++hyphen);
    return student;
}

static const course_student *student_called(const course_roster *roster, const char *name)
{
    const course_student *student = course_roster_find(roster, COURSE_BY_ID, name);
    student = student ? student : course_roster_find(roster, COURSE_BY_OTHER_ID, name);
    student = student ? student : repository_owner(roster, name);
    /* Classroom adds -1, -2 and so on to a repository's name if it is taken. */
    MCSA_SCRATCH(scratch);
    const char *last = strrchr(name, '-');
    if (student || !last || last[1 + strspn(last + 1, "0123456789")])
        return student;
    return repository_owner(roster, mcsa_format(&scratch, "%.*s", (int)(last - name), name));
}

static label canvas_label(const collector *c, const char *name, const regmatch_t *groups)
{
    regmatch_t parts[MOST_GROUPS];
    const char *user = course_group(c->arena, name, groups[CANVAS_USER]);
    const char *file = course_group(c->arena, name, groups[CANVAS_FILE]);
    const char *before = mcsa_format(c->arena, "%.*s", (int)groups[CANVAS_USER].rm_so, name);
    if (regexec(&c->numbered, file, MOST_GROUPS, parts, 0) == 0)
        file = mcsa_format(c->arena, "%s%s", course_group(c->arena, file, parts[NUMBERED_STEM]),
                           course_group(c->arena, file, parts[NUMBERED_EXTENSION]));
    const course_student *student = course_roster_find(c->roster, COURSE_BY_CANVAS_ID, user);
    course_work work = {user, student ? student : course_roster_find(c->roster, COURSE_BY_ID, user),
                        .late = strcasestr(before, "_LATE_") != NULL};
    return (label){work,
                   mcsa_format(c->arena, "canvas/%s", user),
                   *file && *file != '.' ? file : name,
                   true,
                   strtoull(name + groups[CANVAS_UPLOAD].rm_so, NULL, 10),
                   course_group(c->arena, name, groups[CANVAS_FILE])};
}

static label moodle_label(const collector *c, const char *name, const regmatch_t *groups)
{
    const char *number = course_group(c->arena, name, groups[MOODLE_PARTICIPANT]);
    const char *file = course_group(c->arena, name, groups[MOODLE_FILE]);
    course_work work = {.name = mcsa_format(c->arena, "Participant %s", number)};
    work.student = json_object_size(c->roster->places[COURSE_BY_PARTICIPANT])
                       ? course_roster_find(c->roster, COURSE_BY_PARTICIPANT, number)
                       : course_roster_find(c->roster, COURSE_BY_FULL_NAME,
                                            course_group(c->arena, name, groups[MOODLE_NAME]));
    return (label){work, mcsa_format(c->arena, "moodle/%s", number), *file != '.' ? file : name,
                   .by_system = true};
}

/* By the first part of the name, less any extension if it is a file. */
static label label_of(const collector *c, const char *name)
{
    regmatch_t groups[MOST_GROUPS];
    const char *slash = strchr(name, '/'), *dot = strrchr(name, '.');
    size_t length = slash               ? (size_t)(slash - name)
                    : dot && dot > name ? (size_t)(dot - name)
                                        : strlen(name);
    while (length > 1 && name[length - 1] == ' ')
        length--;
    const char *owner = mcsa_plain(c->arena, name, length);
    const course_student *student = student_called(c->roster, owner);
    if (!student && regexec(&c->moodle, name, MOST_GROUPS, groups, 0) == 0)
        return moodle_label(c, name, groups);
    if (!student && regexec(&c->canvas, name, MOST_GROUPS, groups, 0) == 0)
        return canvas_label(c, name, groups);
    return (label){{.name = owner, .student = student},
                   mcsa_format(c->arena, "%.*s", (int)strcspn(name, "/"), name),
                   .file = slash ? slash + 1 : name};
}

/* Finds the work with the label's key, or starts one. Only the systems' keys reach across paths. */
static mcsa_status work_for(collector *c, label whose, const char *path, course_work **work)
{
    course_works *works = c->works;
    const char *key =
        mcsa_format(c->arena, "%zu/%s", whose.by_system ? 0 : c->paths_seen, whose.key);
    json_t *place = json_object_get(c->places, key);
    if (!place && works->count == works->room) {
        works->room = 2 * works->room + 1;
        works->at = mcsa_resize(c->arena, works->at, works->room, sizeof *works->at);
    }
    if (!works->at)
        return mcsa_no_memory();
    if (!place) {
        json_object_set_new_nocheck(c->places, key, json_integer((json_int_t)works->count));
        whose.work.path = path;
        works->at[works->count++] = whose.work;
    }
    *work = &works->at[place ? (size_t)json_integer_value(place) : works->count - 1];
    (*work)->late |= whose.work.late;
    return mcsa_arena_status(c->arena);
}

static mcsa_status add_file(collector *c, label whose, course_file file, const char *path)
{
    course_work *work;
    MCSA_TRY(work_for(c, whose, path, &work));
    file.name = whose.file;
    file.upload = whose.upload;
    file.numbered = whose.numbered;
    return course_add_file(c->arena, &work->files, file);
}

/* The length of the one folder that all the files are in, with its slash; or 0. */
static size_t common_folder(course_files files, size_t skipped)
{
    const char *first = files.count ? files.at->name + skipped : "", *slash = strchr(first, '/');
    size_t length = slash ? (size_t)(slash - first) + 1 : 0;
    for (size_t i = 0; i < files.count; i++)
        if (strncmp(files.at[i].name + skipped, first, length) != 0)
            return 0;
    return length;
}

/* A class has files that name their students, perhaps inside a folder or two. */
static bool is_class(const collector *c, course_files files, size_t *skipped)
{
    MCSA_SCRATCH(scratch);
    collector trial = *c;
    trial.arena = &scratch;
    for (size_t deeper = 1; deeper > 0; *skipped += deeper) {
        size_t named = 0;
        for (size_t i = 0; i < files.count; i++) {
            label whose = label_of(&trial, files.at[i].name + *skipped);
            if (whose.work.student)
                return true;
            named += whose.by_system;
            mcsa_arena_free(&scratch);
        }
        if (2 * named > files.count)
            return true;
        deeper = common_folder(files, *skipped);
    }
    return false;
}

/* The name that a path gives its student: for "." and for "s001/solution.py", that of the folder.
 */
static const char *telling_name(mcsa_arena *arena, const char *path, bool is_folder)
{
    const char *name = mcsa_file_name(path), *folder = path;
    bool standard = !is_folder && course_has_standard_name(name);
    if (standard)
        folder = mcsa_format(arena, "%.*s.", (int)(name - path), path);
    if ((standard || strcmp(name, ".") == 0 || strcmp(name, "..") == 0) &&
        course_full_path(arena, folder, &folder).code == MCSA_OK)
        return mcsa_format(arena, "%s/%s", mcsa_file_name(folder), standard ? name : "");
    return is_folder ? mcsa_format(arena, "%s/", name) : name;
}

/* A student's zip is not kept open: there may be thousands. */
static bool is_class_zip(const collector *c, const course_file *zip)
{
    MCSA_SCRATCH(scratch);
    course_files files = {0};
    size_t skipped = 0;
    return mcsa_has_extension(zip->name, ".zip") &&
           course_list_zip(&scratch, zip, &files).code == MCSA_OK && is_class(c, files, &skipped);
}

static mcsa_status add_path(collector *c, const char *given, bool one_each)
{
    struct stat about;
    size_t length = strlen(given), skipped = 0;
    c->paths_seen++;
    while (length > 1 && given[length - 1] == '/')
        length--;
    const char *path = mcsa_format(c->arena, "%.*s", (int)length, given);
    if (lstat(path, &about) != 0)
        return mcsa_system_error("cannot read %s", given);
    bool is_folder = S_ISDIR(about.st_mode);
    const char *name = telling_name(c->arena, path, is_folder);
    course_file file = {mcsa_file_name(path), (uint64_t)about.st_size, .path = path};
    label whose = label_of(c, is_folder ? mcsa_format(c->arena, "%sx", name) : name);
    bool may_be_class = !one_each && !whose.work.student && !whose.by_system;

    course_files files = {0};
    if (is_folder)
        MCSA_TRY(course_list_folder(c->arena, path, &files));
    else if (S_ISREG(about.st_mode) && may_be_class && is_class_zip(c, &file))
        MCSA_TRY(course_list_zip(c->arena, &file, &files));
    if (may_be_class && is_class(c, files, &skipped)) {
        for (size_t i = 0; i < files.count; i++)
            MCSA_TRY(add_file(c, label_of(c, files.at[i].name + skipped), files.at[i], given));
        return mcsa_ok();
    }
    if (S_ISREG(about.st_mode))
        return add_file(c, whose, file, given);
    course_work *work;
    MCSA_TRY(work_for(c, whose, given, &work));
    for (size_t i = 0; i < files.count; i++)
        MCSA_TRY(course_add_file(c->arena, &work->files, files.at[i]));
    return mcsa_ok();
}

static bool may_hold_code(const course_work *work)
{
    bool found = false;
    for (const course_file *file = work->files.at; file < work->files.at + work->files.count;
         file++)
        found |= course_language_of(file->name) || mcsa_has_extension(file->name, ".zip");
    return found;
}

static const char *owner_of(const course_work *work)
{
    return work->student ? work->student->id : work->name;
}

/* s001.pdf beside s001.py is a report, and not a second submission. */
static void drop_reports(course_works *works)
{
    json_auto_t *with_code = json_object();
    for (size_t i = 0; i < works->count; i++)
        if (may_hold_code(&works->at[i]))
            json_object_set_new(with_code, owner_of(&works->at[i]), json_true());
    size_t kept = 0;
    for (size_t i = 0; i < works->count; i++)
        if (may_hold_code(&works->at[i]) || !json_object_get(with_code, owner_of(&works->at[i])))
            works->at[kept++] = works->at[i];
    works->count = kept;
}

mcsa_status course_collect(mcsa_arena *arena, size_t count, const char *const *paths,
                           const course_roster *roster, bool one_each, course_works *works)
{
    collector c = {arena, roster, .works = works};
    MCSA_SCRATCH(scratch);
    *works = (course_works){0};
    c.places = mcsa_adopt_json(&scratch, json_object());
    if (!c.places || !course_pattern(&scratch, &c.canvas, CANVAS) ||
        !course_pattern(&scratch, &c.numbered, NUMBERED) ||
        !course_pattern(&scratch, &c.moodle, MOODLE))
        return mcsa_no_memory();
    for (size_t i = 0; i < count; i++)
        MCSA_TRY(add_path(&c, paths[i], one_each));
    drop_reports(works);
    return mcsa_ok();
}
