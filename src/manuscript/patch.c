/* Changes as a unified diff. To `patch`, only a line feed ends a line. */
#include <stdlib.h>
#include <string.h>

#include "base/portable.h"
#include "manuscript/edit.h"

enum { CONTEXT_LINES = 3 };

static int in_source_order(const void *left, const void *right)
{
    const mcsa_replacement *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

/* The start of the line that holds a byte, or of one that many lines before it. */
static size_t line_start(mcsa_bytes source, size_t offset, size_t lines_before)
{
    for (;; offset--) {
        const char *feed = mcsa_last_byte(source.at, '\n', offset);
        offset = feed ? (size_t)(feed - source.at) + 1 : 0;
        if (lines_before-- == 0 || offset == 0)
            return offset;
    }
}

static size_t line_end(mcsa_bytes source, size_t offset, size_t lines_after)
{
    for (size_t i = 0; i <= lines_after && offset < source.length; i++)
        offset = mcsa_min(offset + strcspn(source.at + offset, "\n") + 1, source.length);
    return offset;
}

static size_t count_lines(const char *text, size_t length)
{
    size_t lines = length && text[length - 1] != '\n';
    for (size_t i = 0; i < length; i++)
        lines += text[i] == '\n';
    return lines;
}

static void write_lines(FILE *out, char sign, const char *text, size_t length)
{
    for (const char *end = text + length; text < end;) {
        int width = (int)strcspn(text, "\n");
        fprintf(out, "%c%.*s\n", sign, width, text);
        if (text[width] != '\n')
            fputs("\\ No newline at end of file\n", out);
        text += width + (text[width] == '\n');
    }
}

/* How many changes follow one another with at most `gap` whole lines between. */
static size_t count_near(mcsa_bytes source, size_t count, const mcsa_replacement *changes,
                         size_t gap)
{
    size_t near = 1;
    while (near < count && changes[near].start < line_end(source, changes[near - 1].end, gap + 1))
        near++;
    return near;
}

static void write_hunk_body(FILE *out, const mcsa_manuscript *text, size_t start, size_t end,
                            size_t count, const mcsa_replacement *changes)
{
    MCSA_SCRATCH(scratch);
    mcsa_bytes source = text->source;
    for (size_t done = 0, run; done < count; done += run) {
        run = count_near(source, count - done, changes + done, 0);
        size_t first = line_start(source, changes[done].start, 0);
        size_t last = line_end(source, changes[done + run - 1].end, 0);
        const char *changed = mcsa_changed_source(&scratch, text, first, last, run, changes + done);
        write_lines(out, ' ', source.at + start, first - start);
        write_lines(out, '-', source.at + first, last - first);
        write_lines(out, '+', changed, strlen(changed));
        start = last;
    }
    write_lines(out, ' ', source.at + start, end - start);
}

mcsa_status mcsa_write_patch(FILE *out, const mcsa_manuscript *text, size_t count,
                             mcsa_replacement *changes)
{
    MCSA_SCRATCH(scratch);
    mcsa_bytes source = text->source;
    if (count == 0)
        return mcsa_ok();
    qsort(changes, count, sizeof *changes, in_source_order);
    fprintf(out, "--- %s\t\n+++ %s\t\n", text->name, text->name); /* a tab ends a name */
    size_t passed = 0, old_line = 1, new_line = 1;
    for (size_t done = 0, run; done < count; done += run) {
        run = count_near(source, count - done, changes + done, 2 * (size_t)CONTEXT_LINES);
        size_t start = line_start(source, changes[done].start, CONTEXT_LINES);
        size_t end = line_end(source, changes[done + run - 1].end, CONTEXT_LINES);
        const char *changed = mcsa_changed_source(&scratch, text, start, end, run, changes + done);
        size_t skipped = count_lines(source.at + passed, start - passed);
        size_t old_lines = count_lines(source.at + start, end - start);
        size_t new_lines = count_lines(changed, strlen(changed));
        fprintf(out, "@@ -%zu,%zu +%zu,%zu @@\n", old_line + skipped, old_lines, new_line + skipped,
                new_lines);
        write_hunk_body(out, text, start, end, run, changes + done);
        old_line += skipped + old_lines;
        new_line += skipped + new_lines;
        passed = end;
    }
    return mcsa_arena_status(&scratch);
}
