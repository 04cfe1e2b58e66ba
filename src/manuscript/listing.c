#include "manuscript/listing.h"

#include <string.h>
#include <strings.h>

#include "base/portable.h"
#include "io/file.h"
#include "io/text.h"

#define SPACE " \t"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { LONGEST_ID = 80, SHORTEST_FENCE = 3 };

typedef struct {
    mcsa_arena *arena;
    const char *file;
    size_t line_count;
    char **lines;
    mcsa_listings *manuscript;
} reader;

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static mcsa_status split_lines(reader *r, mcsa_bytes text)
{
    if (memchr(text.at, 0, text.length))
        return mcsa_bad_text(r->file, 1, 1, "%s", "this is not a text file; save it as UTF-8");
    char *at = (char *)mcsa_format(r->arena, "%s", text.at);
    at += starts_with(at, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    size_t most = 1;
    for (const char *end = at; (end = strpbrk(end, "\r\n")); end++)
        most++;
    r->lines = MCSA_NEW(r->arena, char *, most);
    if (!r->lines)
        return mcsa_no_memory();
    while (*at) {
        r->lines[r->line_count++] = at;
        char *end = at + strcspn(at, "\r\n");
        at = end + (*end != 0) + starts_with(end, "\r\n");
        *end = 0;
    }
    return mcsa_ok();
}

/* Past any indentation, and the marks of a quotation. */
static char *past_margin(char *line)
{
    return line + strspn(line, SPACE ">");
}

/* Lines first to end - 1 are a block. An empty id is made from its line number. */
static mcsa_status add_listing(const reader *r, size_t first, size_t end, const char *id,
                               size_t id_length)
{
    mcsa_listings *manuscript = r->manuscript;
    size_t opening = mcsa_max(first, 1), bytes = 0;
    id = id_length ? mcsa_plain(r->arena, id, id_length)
                   : mcsa_format(r->arena, "line-%zu", opening);
    if (manuscript->count == MCSA_MOST_LISTINGS)
        return mcsa_bad_text(r->file, opening, 1, "a file may have at most %d blocks",
                             MCSA_MOST_LISTINGS);
    if (first > 0 && id_length > LONGEST_ID)
        return mcsa_bad_text(r->file, opening, 1, "an id may have at most %d bytes", LONGEST_ID);
    for (size_t i = 0; i < manuscript->count; i++)
        if (strcmp(manuscript->listings[i].id, id) == 0)
            return mcsa_bad_text(r->file, opening, 1, "the block on line %zu is also called '%s'",
                                 manuscript->listings[i].first_line - 1, id);
    bool latex = first > 0 && *past_margin(r->lines[first - 1]) == '\\';
    for (size_t i = first; i < end; i++) {
        char *line = r->lines[i];
        if (first > 0 && r->lines[first - 1][strspn(r->lines[first - 1], SPACE)] == '>')
            memset(line, ' ', (size_t)(past_margin(line) - line));
        line[strcspn(line, latex ? "#%" : "#")] = 0;
        bytes += strlen(line) + 1;
        if (bytes > MCSA_MOST_LISTING_BYTES)
            return mcsa_bad_text(r->file, i + 1, 1,
                                 "a block may have at most %d bytes, not counting comments",
                                 MCSA_MOST_LISTING_BYTES);
        if (!mcsa_is_utf8(line, strlen(line)))
            return mcsa_bad_text(r->file, i + 1, 1, "%s", "this line is not in UTF-8");
    }
    manuscript->listings[manuscript->count++] =
        (mcsa_listing){r->file, id, first + 1, end - first, r->lines + first};
    return mcsa_ok();
}

/* What follows a fence: mcsa, {.mcsa #id}, {#id .mcsa}, or knitr's {mcsa id}. */
static bool opens_listing(const char *info, const char **id, size_t *id_length)
{
    static const char separators[] = SPACE "{},";
    bool ours = false;
    for (size_t word = 0, length; (length = strcspn(info += strspn(info, separators), separators));
         word++, info += length) {
        bool bare_label = ours && word == 1 && *info != '.' && !memchr(info, '=', length);
        if (*info == '#' || bare_label) {
            *id = info + (*info == '#');
            *id_length = length - (*info == '#');
        }
        ours |= length == strlen(".mcsa") && starts_with(info, ".mcsa");
        ours |= word == 0 && length == strlen("mcsa") && starts_with(info, "mcsa");
    }
    return ours;
}

static size_t fence_length(const char *text, char mark)
{
    return strspn(text, mark == '~' ? "~" : "`");
}

static bool closes_fence(char *line, const char *fence)
{
    const char *text = past_margin(line);
    size_t length = fence_length(text, *fence);
    return length >= fence_length(fence, *fence) && !text[length + strspn(text + length, SPACE)];
}

/* Reads whatever starts on line *at, and moves to its last line. Other code, and a comment, may
 * show a block without meaning it. */
static mcsa_status read_region(const reader *r, size_t *at, bool markdown)
{
    static const char *const skipped[][2] = {{"<!--", "-->"},
                                             {"\\begin{verbatim}", "\\end{verbatim}"},
                                             {"\\begin{comment}", "\\end{comment}"}};
    const char *text = past_margin(r->lines[*at]), *id = "";
    size_t first = *at + 1, end = first, id_length = 0, fence = fence_length(text, *text);
    bool ours = starts_with(text, "\\begin{mcsa}");
    if (ours) {
        id = text + strlen("\\begin{mcsa}");
        id += strspn(id, SPACE);
        id_length = *id == '[' ? strcspn(++id, "]") : 0;
        while (end < r->line_count && !starts_with(past_margin(r->lines[end]), "\\end{mcsa}"))
            end++;
    } else if (markdown && fence >= SHORTEST_FENCE &&
               (*text == '~' || !strchr(text + fence, '`'))) {
        ours = opens_listing(text + fence, &id, &id_length);
        while (end < r->line_count && !closes_fence(r->lines[end], text))
            end++;
    } else {
        for (size_t i = 0; i < MCSA_COUNT(skipped); i++)
            while (starts_with(text, skipped[i][0]) && *at < r->line_count &&
                   !strstr(r->lines[*at], skipped[i][1]))
                ++*at;
        return mcsa_ok();
    }
    *at = end;
    if (ours && end == r->line_count)
        return mcsa_bad_text(r->file, first, 1, "%s", "this block is never closed");
    return ours ? add_listing(r, first, end, id, id_length) : mcsa_ok();
}

mcsa_status mcsa_listings_read(mcsa_arena *arena, const char *path, mcsa_bytes text,
                               mcsa_listings *manuscript)
{
    bool piped = strcmp(path, "-") == 0, one_block = mcsa_has_extension(path, ".mcsa");
    reader r = {arena, piped ? "stdin" : mcsa_plain(arena, path, strlen(path)),
                .manuscript = manuscript};
    *manuscript = (mcsa_listings){0, MCSA_NEW(arena, mcsa_listing, MCSA_MOST_LISTINGS)};
    if (!manuscript->listings)
        return mcsa_no_memory();
    MCSA_TRY(split_lines(&r, text));
    for (size_t at = 0; !one_block && at < r.line_count; at++)
        MCSA_TRY(read_region(&r, &at, !mcsa_has_extension(path, ".tex")));
    if (manuscript->count > 0)
        return mcsa_ok();
    if (!piped && !one_block)
        return mcsa_bad_text(r.file, 1, 1, "%s",
                             "there is no claim here: a block starts with ```{.mcsa #id} or "
                             "\\begin{mcsa}[id], unless the file's name ends in .mcsa");
    const char *name = mcsa_file_name(r.file);
    return add_listing(&r, 0, r.line_count, name, strlen(name) - (one_block ? strlen(".mcsa") : 0));
}

mcsa_status mcsa_listings_load(mcsa_arena *arena, const char *path, mcsa_listings *manuscript)
{
    MCSA_SCRATCH(scratch);
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!file)
        return mcsa_system_error("cannot open %s", path);
    char *text = MCSA_NEW(&scratch, char, MCSA_MOST_FILE_BYTES + 2);
    if ((file != stdin && !mcsa_adopt_file(&scratch, file)) || !text)
        return mcsa_no_memory();
    size_t length = fread(text, 1, MCSA_MOST_FILE_BYTES + 1, file);
    if (ferror(file))
        return mcsa_system_error("cannot read %s", path);
    if (length > MCSA_MOST_FILE_BYTES)
        return mcsa_bad_input("%s is larger than %d MiB", path, MCSA_MOST_FILE_BYTES >> 20);
    return mcsa_listings_read(arena, path, (mcsa_bytes){text, length}, manuscript);
}
