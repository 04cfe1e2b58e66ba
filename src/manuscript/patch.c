/* Changes as a unified diff. To `patch`, only a line feed ends a line. */
#include <stdlib.h>

#include "base/portable.h"
#include "manuscript/audit.h"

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

static void write_hunk_body(FILE *out, mcsa_bytes source, size_t start, size_t end, size_t count,
                            const mcsa_replacement *changes)
{
    MCSA_SCRATCH(scratch);
    for (size_t done = 0, run; done < count; done += run) {
        run = count_near(source, count - done, changes + done, 0);
        size_t first = line_start(source, changes[done].start, 0);
        size_t last = line_end(source, changes[done + run - 1].end, 0);
        const char *changed =
            mcsa_changed_source(&scratch, source, first, last, run, changes + done);
        write_lines(out, ' ', source.at + start, first - start);
        write_lines(out, '-', source.at + first, last - first);
        write_lines(out, '+', changed, strlen(changed));
        start = last;
    }
    write_lines(out, ' ', source.at + start, end - start);
}

/* git takes a path only from the working folder down, and with no link, "." or ".." in it. */
static const char *path_for_patch(mcsa_arena *arena, const char *path)
{
    const char *real = mcsa_adopt(arena, realpath(path, NULL), free);
    const char *here = mcsa_adopt(arena, realpath(".", NULL), free);
    if (!real || !here)
        return path;
    size_t length = strlen(here);
    return strncmp(real, here, length) == 0 && real[length] == '/' ? real + length + 1 : real + 1;
}

static mcsa_status write_file_patch(FILE *out, const mcsa_source_file *file, size_t count,
                                    const mcsa_replacement *changes)
{
    MCSA_SCRATCH(scratch);
    mcsa_bytes source = file->text;
    const char *path = path_for_patch(&scratch, file->path);
    fprintf(out, "--- a/%s\t\n+++ b/%s\t\n", path, path); /* a tab ends a name */
    size_t passed = 0, old_line = 1, new_line = 1;
    for (size_t done = 0, run; done < count; done += run) {
        run = count_near(source, count - done, changes + done, 2 * (size_t)CONTEXT_LINES);
        size_t start = line_start(source, changes[done].start, CONTEXT_LINES);
        size_t end = line_end(source, changes[done + run - 1].end, CONTEXT_LINES);
        const char *changed =
            mcsa_changed_source(&scratch, source, start, end, run, changes + done);
        size_t skipped = count_lines(source.at + passed, start - passed);
        size_t old_lines = count_lines(source.at + start, end - start);
        size_t new_lines = count_lines(changed, strlen(changed));
        fprintf(out, "@@ -%zu,%zu +%zu,%zu @@\n", old_line + skipped, old_lines, new_line + skipped,
                new_lines);
        write_hunk_body(out, source, start, end, run, changes + done);
        old_line += skipped + old_lines;
        new_line += skipped + new_lines;
        passed = end;
    }
    return mcsa_arena_status(&scratch);
}

/* An insertion belongs with the words before it. */
static const mcsa_region *home_of(const mcsa_document *document, mcsa_replacement change)
{
    return mcsa_region_at(document, change.start - (change.start == change.end));
}

static mcsa_status check_in_one_file(const mcsa_document *document, mcsa_replacement change)
{
    const mcsa_region *first = home_of(document, change);
    const mcsa_source_file *file = first->file;
    if (strpbrk(file->path, "\t\r\n"))
        return mcsa_bad_input("a patch cannot name %s; rename the file", file->name);
    for (const mcsa_region *last = mcsa_region_at(document, change.end - 1); last > first; last--)
        if (last->file != file || last[-1].end != last->start)
            return mcsa_bad_input("a sentence to be repaired runs from %s into another file; "
                                  "join it up, or repair it by hand",
                                  file->name);
    return mcsa_ok();
}

mcsa_status mcsa_write_patch(FILE *out, const mcsa_manuscript *text, size_t count,
                             mcsa_replacement *changes)
{
    MCSA_SCRATCH(scratch);
    const mcsa_document *document = &text->document;
    mcsa_replacement *in_file = MCSA_NEW(&scratch, mcsa_replacement, count + 1);
    if (!in_file)
        return mcsa_no_memory();
    for (size_t f = 0; f < document->file_count; f++)
        if (mcsa_is_notebook(document->files[f]))
            return mcsa_bad_input("a patch would break the JSON of %s; `quarto convert` makes a "
                                  ".qmd file of it, or make the errata's repairs by hand",
                                  document->files[f]->name);
    if (count)
        qsort(changes, count, sizeof *changes, in_source_order);
    for (size_t i = 0; i < count; i++)
        MCSA_TRY(check_in_one_file(document, changes[i]));
    for (size_t f = 0; f < document->file_count; f++) {
        const mcsa_source_file *file = document->files[f];
        size_t found = 0;
        for (const mcsa_replacement *change = changes; change < changes + count; change++) {
            const mcsa_region *region = home_of(document, *change);
            if (region->file != file)
                continue;
            size_t start = (size_t)(region->start - file->text.at) + change->start - region->offset;
            in_file[found++] =
                (mcsa_replacement){start, start + change->end - change->start, change->text};
        }
        if (found)
            MCSA_TRY(write_file_patch(out, file, found, in_file));
    }
    return mcsa_ok();
}
