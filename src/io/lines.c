#include "io/lines.h"

#include <stdarg.h>
#include <string.h>

#include "base/portable.h"
#include "io/file.h"
#include "io/text.h"

enum { CAPACITY = MCSA_LINE_ROOM - 1 };

static const char not_utf8[] = "this is not UTF-8 text; save the file as UTF-8 (in a spreadsheet, "
                               "as \"CSV UTF-8\")";

bool mcsa_lines_check(mcsa_lines *lines, mcsa_status status)
{
    if (status.code == MCSA_BAD_INPUT)
        return mcsa_lines_fail(lines, "%s", status.message);
    if (lines->status.code == MCSA_OK)
        lines->status = status;
    return status.code == MCSA_OK;
}

bool mcsa_lines_fail(mcsa_lines *lines, const char *format, ...)
{
    if (lines->status.code != MCSA_OK)
        return false;
    char cause[sizeof lines->status.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    lines->status = lines->number
                        ? mcsa_bad_input("%s, line %zu: %s", lines->name, lines->number, cause)
                        : mcsa_bad_input("%s: %s", lines->name, cause);
    return false;
}

bool mcsa_lines_check_text(mcsa_lines *lines, const char *text)
{
    return mcsa_is_utf8(text, strlen(text)) || mcsa_lines_fail(lines, not_utf8);
}

/* Moves what is unread to the front of the buffer, and fills the rest. */
static bool refill(mcsa_lines *lines)
{
    size_t size = (size_t)(lines->end - lines->unread);
    memmove(lines->buffer, lines->unread, size);
    size += fread(lines->buffer + size, 1, CAPACITY - size, lines->file);
    lines->buffer[size] = '\0';
    lines->unread = lines->buffer;
    lines->end = lines->buffer + size;
    bool failed = ferror(lines->file);
    if (size < CAPACITY)
        lines->file = NULL;
    return !failed || mcsa_lines_check(lines, mcsa_system_error("cannot read %s", lines->name));
}

static bool starts_with(const mcsa_lines *lines, const char *bytes)
{
    return strncmp(lines->unread, bytes, strlen(bytes)) == 0;
}

mcsa_status mcsa_lines_open(mcsa_arena *arena, const char *path, mcsa_lines *lines)
{
    bool piped = !path || strcmp(path, "-") == 0;
    FILE *file = piped ? stdin : fopen(path, "rb");
    if (!file)
        return mcsa_system_error("cannot read %s", path);
    *lines = (mcsa_lines){.name = piped ? "standard input" : path,
                          .file = piped ? file : mcsa_adopt_file(arena, file),
                          .text = MCSA_NEW(arena, char, MCSA_LINE_ROOM),
                          .buffer = MCSA_NEW(arena, char, MCSA_LINE_ROOM)};
    if (!lines->file || !lines->text || !lines->buffer)
        return mcsa_no_memory();
    lines->unread = lines->end = lines->buffer;
    refill(lines);
    if (starts_with(lines, "\xef\xbb\xbf"))
        lines->unread += 3;
    if (starts_with(lines, "PK\3\4") || starts_with(lines, "\xd0\xcf\x11\xe0"))
        mcsa_lines_fail(lines, "this is a workbook or an archive; save the sheet as \"CSV UTF-8\"");
    if (lines->unread + strlen(lines->unread) < lines->end)
        mcsa_lines_fail(lines, not_utf8);
    if (!lines->file && !lines->unread[strspn(lines->unread, " \t\r\n")])
        mcsa_lines_fail(lines, "the file is empty");
    return lines->status;
}

bool mcsa_lines_next(mcsa_lines *lines)
{
    if (lines->status.code != MCSA_OK)
        return false;
    size_t length = strcspn(lines->unread, "\r\n");
    if (lines->file && lines->unread + length + 1 >= lines->end) {
        if (!refill(lines))
            return false;
        length = strcspn(lines->unread, "\r\n");
    }
    if (lines->unread == lines->end)
        return false;
    const char *stop = lines->unread + length;
    lines->number++;
    if (length > MCSA_LONGEST_LINE)
        return mcsa_lines_fail(lines, "a line may hold at most %d bytes", MCSA_LONGEST_LINE);
    if (!*stop && stop < lines->end)
        return mcsa_lines_fail(lines, not_utf8);
    lines->source = lines->unread;
    memcpy(lines->text, lines->source, length);
    lines->text[lines->length = length] = '\0';
    lines->unread = stop + (stop[0] != '\0') + (stop[0] == '\r' && stop[1] == '\n');
    return true;
}

mcsa_status mcsa_lines_pass(mcsa_lines *lines, size_t count)
{
    while (lines->number < count && mcsa_lines_next(lines))
        continue;
    if (lines->file)
        refill(lines);
    if (lines->unread == lines->end)
        mcsa_lines_fail(lines, "the file ends here, so --skip %zu leaves nothing", count);
    return lines->status;
}

mcsa_lines mcsa_lines_preview(const mcsa_lines *lines)
{
    mcsa_lines preview = *lines;
    preview.file = NULL;
    return preview;
}

bool mcsa_lines_fill(mcsa_lines *lines)
{
    return lines->status.code == MCSA_OK && lines->file && refill(lines) && lines->file;
}

/* Just after the last line feed in this share of what is unread. */
static const char *cut_at(const mcsa_lines *lines, size_t index, size_t count)
{
    const char *feed =
        mcsa_last_byte(lines->unread, '\n', (size_t)(lines->end - lines->unread) * index / count);
    return feed ? feed + 1 : lines->unread;
}

void mcsa_lines_slice(const mcsa_lines *lines, size_t index, size_t count, mcsa_lines *slice)
{
    *slice = (mcsa_lines){.name = lines->name,
                          .text = slice->text,
                          .unread = cut_at(lines, index, count),
                          .end = cut_at(lines, index + 1, count)};
}

int mcsa_lines_byte(mcsa_lines *lines)
{
    if (lines->unread == lines->end &&
        (!lines->file || !refill(lines) || lines->unread == lines->end))
        return EOF;
    lines->number += lines->length == 0;
    lines->length = *lines->unread == '\n' ? 0 : lines->length + 1;
    return (unsigned char)*lines->unread++;
}
