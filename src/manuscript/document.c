#include "manuscript/document.h"

#include <sys/stat.h>
#include <unistd.h>

#include "io/text.h"

enum { MOST_FILES = 10000, DEEPEST_INCLUDE = 64 };

/* A file that is being read, and those that led to it. */
typedef struct inclusion {
    const struct inclusion *parent;
    const char *folder; /* against which its includes are resolved first */
    struct stat identity;
    size_t depth;
} inclusion;

typedef struct {
    mcsa_arena *arena;
    mcsa_document *document;
    size_t bytes_read;
} reader;

static bool is_latex(const char *path, const char *text)
{
    static const char *const extensions[] = {".tex", ".ltx", ".latex", ".Rnw"};
    for (size_t i = 0; i < MCSA_COUNT(extensions); i++)
        if (mcsa_has_extension(path, extensions[i]))
            return true;
    return mcsa_begins(text, "\\documentclass");
}

static mcsa_status too_large(const char *path)
{
    return mcsa_bad_input("%s is too large: a document may have %d MB, with all that it includes",
                          path, MCSA_MOST_DOCUMENT_BYTES >> 20);
}

/* The file may be a pipe, whose size is not known until it ends. */
static mcsa_status read_text(mcsa_arena *arena, const char *path, mcsa_bytes *text)
{
    MCSA_SCRATCH(scratch);
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    struct stat about;
    if (!file || (file != stdin && !mcsa_adopt_file(&scratch, file)) ||
        fstat(fileno(file), &about) != 0)
        return mcsa_system_error("cannot read %s", path);
    if (S_ISDIR(about.st_mode))
        return mcsa_bad_input("%s is a folder, and not a file", path);
    char *bytes = NULL;
    size_t length = 0;
    for (size_t room = (size_t)about.st_size + 1; !feof(file); room *= 2) {
        if (mcsa_max(length, (size_t)about.st_size) > MCSA_MOST_DOCUMENT_BYTES)
            return too_large(path);
        if (!(bytes = mcsa_resize(arena, bytes, room + 1, 1)))
            return mcsa_no_memory();
        length += fread(bytes + length, 1, room - length, file);
        bytes[length] = '\0';
        if (ferror(file))
            return mcsa_system_error("cannot read %s", path);
    }
    *text = (mcsa_bytes){bytes ? bytes : "", length};
    return mcsa_ok();
}

/* With its last slash; empty for the working folder. */
static const char *folder_of(mcsa_arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return mcsa_format(arena, "%.*s", slash ? (int)(slash + 1 - path) : 0, path);
}

/* To Quarto, a path that begins with a slash starts from the folder that has _quarto.yml. */
static const char *project_folder(mcsa_arena *arena, const char *folder)
{
    const char *above = folder;
    for (size_t level = 0; level < DEEPEST_INCLUDE; level++) {
        if (access(mcsa_format(arena, "%s_quarto.yml", above), F_OK) == 0 ||
            access(mcsa_format(arena, "%s_quarto.yaml", above), F_OK) == 0)
            return above;
        size_t length = strlen(above);
        bool can_shorten = length > 1 && above[length - 2] != '.' && above[length - 2] != '/';
        above = can_shorten ? folder_of(arena, mcsa_format(arena, "%.*s", (int)length - 1, above))
                            : mcsa_format(arena, "%s../", above);
    }
    return folder;
}

/* Quarto and LaTeX both start from the main file's folder. The working folder stands in for that
 * when a chapter is named on its own. NULL if there is no such file. */
static const char *resolve(const reader *r, const inclusion *from, const mcsa_region *include,
                           const char *wanted, struct stat *identity)
{
    MCSA_SCRATCH(scratch);
    bool is_tex = *include->opener == '\\';
    const char *main_folder = folder_of(&scratch, r->document->files[0]->path);
    const char *folders[] = {from->folder, main_folder, folder_of(&scratch, include->file->path),
                             ""};
    size_t folder_count = *wanted == '/' ? 1 : MCSA_COUNT(folders);
    if (*wanted == '/')
        folders[0] = is_tex ? "/" : project_folder(&scratch, main_folder);
    while (*wanted == '/' || mcsa_begins(wanted, "./"))
        wanted++;
    for (size_t i = 0; i < folder_count; i++)
        for (int adds_extension = is_tex; adds_extension >= 0; adds_extension--) {
            const char *path =
                mcsa_format(&scratch, "%s%s%s", folders[i], wanted, adds_extension ? ".tex" : "");
            if (stat(path, identity) == 0 && S_ISREG(identity->st_mode))
                return mcsa_format(r->arena, "%s%s", strcmp(path, "-") == 0 ? "./" : "", path);
        }
    return NULL;
}

static bool is_open(const inclusion *place, const struct stat *file)
{
    for (; place; place = place->parent)
        if (place->identity.st_dev == file->st_dev && place->identity.st_ino == file->st_ino)
            return true;
    return false;
}

static mcsa_status add_file(reader *r, const inclusion *place, const char *path, mcsa_bytes text,
                            bool as_latex);

static mcsa_status follow(reader *r, const inclusion *from, const mcsa_region *include)
{
    mcsa_bytes folder = include->body, label = include->label, text = {"", 0};
    bool needs_slash = folder.length && folder.at[folder.length - 1] != '/';
    const char *wanted =
        mcsa_format(r->arena, "%.*s%s%.*s", (int)folder.length, folder.at ? folder.at : "",
                    needs_slash ? "/" : "", (int)label.length, label.at);
    inclusion place = {from, from->folder, .depth = from->depth + 1};
    const char *path = resolve(r, from, include, wanted, &place.identity);
    const char *file = include->file->name, *shown = mcsa_plain(r->arena, wanted, strlen(wanted));
    if (include->kind == MCSA_MENTION && (!path || is_open(from, &place.identity)))
        return mcsa_ok();
    if (!path)
        return mcsa_bad_text(file, include->line, 1,
                             "cannot find '%.200s', which is included here; if it has nothing to "
                             "check, end this line with the comment 'mcsa: skip'",
                             shown);
    if (is_open(from, &place.identity))
        return mcsa_bad_text(file, include->line, 1,
                             "including '%.200s' here is circular, as it leads to this line",
                             shown);
    if (place.depth > DEEPEST_INCLUDE || r->document->file_count == MOST_FILES)
        return mcsa_bad_text(file, include->line, 1, "a document may include %d files, %d deep",
                             MOST_FILES, DEEPEST_INCLUDE);
    if (folder.at || mcsa_begins(include->opener, "\\subfile"))
        place.folder = folder_of(r->arena, path);
    MCSA_TRY(read_text(r->arena, path, &text));
    return add_file(r, &place, path, text, *include->opener == '\\');
}

static size_t count_line_ends(const char *at, const char *end)
{
    size_t count = 0;
    for (const char *c = at; (c = memchr(c, '\n', (size_t)(end - c))); c++)
        count++;
    for (const char *c = at; (c = memchr(c, '\r', (size_t)(end - c))); c++)
        count += c[1] != '\n';
    return count;
}

size_t mcsa_line_in_file(const mcsa_region *region, const char *at)
{
    return at < region->start ? region->line - count_line_ends(at, region->start)
                              : region->line + count_line_ends(region->start, at);
}

static mcsa_status add_region(reader *r, mcsa_region region)
{
    mcsa_document *document = r->document;
    document->regions =
        mcsa_grow(r->arena, document->regions, document->region_count, sizeof region);
    if (!document->regions)
        return mcsa_no_memory();
    region.offset = (uint32_t)document->length;
    document->regions[document->region_count++] = region;
    document->length += (size_t)(region.end - region.start);
    return mcsa_ok();
}

static mcsa_status add_file(reader *r, const inclusion *place, const char *path, mcsa_bytes text,
                            bool as_latex)
{
    MCSA_SCRATCH(scratch);
    mcsa_document *document = r->document;
    mcsa_source_file *file = MCSA_NEW(r->arena, mcsa_source_file, 1);
    document->files =
        mcsa_grow(r->arena, document->files, document->file_count, sizeof(mcsa_source_file *));
    if (!file || !document->files)
        return mcsa_no_memory();
    const char *name = strcmp(path, "-") == 0 ? "stdin" : mcsa_plain(r->arena, path, strlen(path));
    *file = (mcsa_source_file){path, name, text, as_latex || is_latex(path, text.at)};
    document->files[document->file_count++] = file;
    if ((r->bytes_read += text.length) > MCSA_MOST_DOCUMENT_BYTES)
        return too_large(document->files[0]->name);
    if (strlen(text.at) < text.length)
        return mcsa_bad_text(name, 1, 1, "%s", "this is not a text file; save it as UTF-8");
    size_t count, line = 1;
    mcsa_region *regions;
    MCSA_TRY(mcsa_find_regions(&scratch, file, &count, &regions));
    for (mcsa_region *region = regions; region < regions + count; region++) {
        region->line = line;
        line = mcsa_line_in_file(region, region->end);
        MCSA_TRY(region->kind >= MCSA_INCLUDE ? follow(r, place, region) : add_region(r, *region));
    }
    /* An included file ends its last line, or a comment there would run on. */
    document->length += place->parent && count && strcspn(text.at + text.length - 1, "\r\n") > 0;
    return mcsa_ok();
}

mcsa_status mcsa_document_from(mcsa_arena *arena, const char *path, mcsa_bytes text,
                               mcsa_document *document)
{
    *document = (mcsa_document){0};
    reader r = {arena, document, 0};
    inclusion top = {.folder = folder_of(arena, path)};
    if (stat(path, &top.identity) != 0)
        top.identity.st_ino = 0;
    MCSA_TRY(add_file(&r, &top, path, text, false));
    return mcsa_arena_status(arena);
}

mcsa_status mcsa_document_load(mcsa_arena *arena, const char *path, mcsa_document *document)
{
    mcsa_bytes text = {"", 0};
    MCSA_TRY(read_text(arena, path, &text));
    return mcsa_document_from(arena, path, text, document);
}

const mcsa_region *mcsa_region_at(const mcsa_document *document, size_t offset)
{
    const mcsa_region *all = document->regions;
    return all + mcsa_count_below(&all->offset, document->region_count, sizeof *all, offset + 1) -
           1;
}
