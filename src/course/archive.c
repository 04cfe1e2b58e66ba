#include "course/files.h"

#include <fts.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zip.h>

enum { MOST_FILES = 500000, LONGEST_NAME = 255, DEEPEST = 16, LARGEST_INNER_ZIP_MEGABYTES = 256 };

static const char *const clutter[] = {"venv", "node_modules", "__pycache__", "__MACOSX"};

/* A class's zip is shared by the threads that grade it, and libzip does not allow for that. */
static pthread_mutex_t reading = PTHREAD_MUTEX_INITIALIZER;

static bool is_left_out(const char *part, size_t length, size_t depth)
{
    bool found = length == 0 || *part == '.' || length > LONGEST_NAME || depth > DEEPEST;
    for (size_t i = 0; i < MCSA_COUNT(clutter); i++)
        found |= strlen(clutter[i]) == length && strncmp(part, clutter[i], length) == 0;
    return found;
}

static bool is_safe_name(const char *name)
{
    for (size_t depth = 1;; depth++) {
        size_t length = strcspn(name, "/");
        if (is_left_out(name, length, depth))
            return false;
        if (!name[length])
            return true;
        name += length + 1;
    }
}

mcsa_status course_add_file(mcsa_arena *arena, course_files *files, course_file file)
{
    if (files->count == MOST_FILES)
        return mcsa_bad_input("There are more than %d files.", MOST_FILES);
    if (files->count == files->room) {
        files->room = 2 * files->room + 1;
        files->at = mcsa_resize(arena, files->at, files->room, sizeof file);
    }
    if (!files->at)
        return mcsa_no_memory();
    files->at[files->count++] = file;
    return mcsa_arena_status(arena);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const course_file *)a)->name, ((const course_file *)b)->name);
}

static void sort_from(course_files *files, size_t first)
{
    if (files->count > first)
        qsort(files->at + first, files->count - first, sizeof *files->at, by_name);
}

static void close_tree(void *tree)
{
    fts_close(tree);
}

mcsa_status course_list_folder(mcsa_arena *arena, const char *path, course_files *files)
{
    MCSA_SCRATCH(scratch);
    size_t first = files->count;
    char *roots[] = {(char *)mcsa_format(&scratch, "%s/.", path), NULL};
    FTS *tree = mcsa_adopt(&scratch, fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, NULL), close_tree);
    if (!tree)
        return mcsa_system_error("cannot read %s", path);
    for (FTSENT *entry; (entry = fts_read(tree));) {
        size_t depth = (size_t)entry->fts_level;
        if (depth > 0 && is_left_out(entry->fts_name, entry->fts_namelen, depth)) {
            fts_set(tree, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_F) {
            const char *name = mcsa_format(arena, "%s", entry->fts_path + strlen(*roots) + 1);
            course_file file = {name, (uint64_t)entry->fts_statp->st_size,
                                .path = mcsa_format(arena, "%s/%s", path, name)};
            MCSA_TRY(course_add_file(arena, files, file));
        }
    }
    sort_from(files, first);
    return mcsa_ok();
}

static void close_zip(void *archive)
{
    zip_discard(archive);
}

static mcsa_status open_zip(mcsa_arena *arena, const course_file *file, zip_t **archive)
{
    mcsa_bytes bytes = {0};
    if (!file->path && file->size > (uint64_t)LARGEST_INNER_ZIP_MEGABYTES << 20)
        return mcsa_bad_input("%s is larger than %d MB.", file->name, LARGEST_INNER_ZIP_MEGABYTES);
    if (!file->path)
        MCSA_TRY(course_read_file(arena, file, &bytes));
    zip_source_t *source = file->path ? zip_source_file_create(file->path, 0, -1, NULL)
                                      : zip_source_buffer_create(bytes.at, bytes.length, 0, NULL);
    *archive = source ? zip_open_from_source(source, ZIP_RDONLY, NULL) : NULL;
    if (!*archive) {
        zip_source_free(source);
        return mcsa_bad_input("%s is not a zip that can be read.", file->name);
    }
    return mcsa_adopt(arena, *archive, close_zip) ? mcsa_ok() : mcsa_no_memory();
}

static bool is_link(zip_t *archive, zip_uint64_t index)
{
    zip_uint8_t system;
    zip_uint32_t attributes;
    return zip_file_get_external_attributes(archive, index, 0, &system, &attributes) == 0 &&
           system == ZIP_OPSYS_UNIX && S_ISLNK(attributes >> 16);
}

/* Some tools on Windows write backslashes, and some on Unix begin with "./". */
static const char *member_name(mcsa_arena *arena, const char *written)
{
    char *name = (char *)mcsa_format(arena, "%s", written);
    for (char *slash = name; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return strncmp(name, "./", 2) == 0 ? name + 2 : name;
}

mcsa_status course_list_zip(mcsa_arena *arena, const course_file *zip, course_files *files)
{
    zip_t *archive;
    zip_stat_t about;
    size_t first = files->count;
    MCSA_TRY(open_zip(arena, zip, &archive));
    for (zip_uint64_t index = 0; zip_stat_index(archive, index, 0, &about) == 0; index++) {
        course_file file = {member_name(arena, about.name), about.size, .archive = archive,
                            .index = index};
        if (is_safe_name(file.name) && !is_link(archive, index))
            MCSA_TRY(course_add_file(arena, files, file));
    }
    sort_from(files, first);
    return mcsa_ok();
}

mcsa_status course_read_file(mcsa_arena *arena, const course_file *file, mcsa_bytes *bytes)
{
    if (file->path)
        return course_read(arena, file->path, bytes);
    char *at = MCSA_NEW(arena, char, file->size + 1);
    if (!at)
        return mcsa_no_memory();
    pthread_mutex_lock(&reading);
    zip_file_t *member = zip_fopen_index(file->archive, file->index, 0);
    /* Asking for a byte more finds a false size, and has the checksum tested. */
    zip_int64_t length = member ? zip_fread(member, at, file->size + 1) : -1;
    bool whole = member && zip_fclose(member) == 0 && length == (zip_int64_t)file->size;
    pthread_mutex_unlock(&reading);
    *bytes = (mcsa_bytes){at, file->size};
    return whole ? mcsa_ok()
                 : mcsa_bad_input("%s is damaged or has a password in its zip.", file->name);
}
