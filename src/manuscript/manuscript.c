#include "manuscript/manuscript.h"

#include <ctype.h>

#include "io/text.h"
#include "manuscript/scanner.h"

bool mcsa_is_blank_line(const mcsa_manuscript *text, size_t line)
{
    const char *start = text->source.at + text->line_starts[line - 1];
    return strchr("\r\n", start[strspn(start, " \t")]) != NULL;
}

static void find_lines(mcsa_manuscript *text)
{
    const char *source = text->source.at, *line = source;
    do
        text->line_starts[text->line_count++] = (uint32_t)(line - source);
    while (*(line = mcsa_next_line(line)));
    const size_t longest_paragraph = 50;
    size_t blank = 0;
    for (size_t line = 1; line <= text->line_count; line++)
        blank += mcsa_is_blank_line(text, line);
    text->lines_are_paragraphs = blank * longest_paragraph < text->line_count;
}

mcsa_status mcsa_manuscript_from(mcsa_arena *arena, mcsa_bytes source, bool is_latex,
                                 mcsa_manuscript *text)
{
    size_t room = source.length + 1;
    *text = (mcsa_manuscript){
        .source = source,
        .is_latex = is_latex,
        .symbols = mcsa_resize(arena, NULL, room, sizeof(mcsa_symbol)),
        .marks = mcsa_resize(arena, NULL, room, sizeof(mcsa_markup)),
        .line_starts = mcsa_resize(arena, NULL, room, sizeof(uint32_t)),
    };
    if (!text->symbols || !text->marks || !text->line_starts)
        return mcsa_no_memory();
    find_lines(text);
    mcsa_find_symbols(text);
    return mcsa_ok();
}

mcsa_status mcsa_manuscript_read(mcsa_arena *arena, const char *path, mcsa_manuscript *text)
{
    mcsa_document document;
    MCSA_TRY(mcsa_document_load(arena, path, &document));
    for (size_t i = 0; i < document.file_count; i++)
        if (!mcsa_is_utf8(document.files[i]->text.at, document.files[i]->text.length))
            return mcsa_bad_input("%s is not UTF-8 text; give the manuscript as plain text, "
                                  "Markdown, Quarto or LaTeX, saved as UTF-8",
                                  document.files[i]->name);
    char *whole = MCSA_NEW(arena, char, document.length + 1);
    if (!whole)
        return mcsa_no_memory();
    memset(whole, '\n', document.length);
    for (size_t i = 0; i < document.region_count; i++) {
        const mcsa_region *region = &document.regions[i];
        memcpy(whole + region->offset, region->start, (size_t)(region->end - region->start));
    }
    mcsa_bytes source = {whole, document.length};
    MCSA_TRY(mcsa_manuscript_from(arena, source, document.files[0]->is_latex, text));
    text->name = path;
    text->document = document;
    return text->symbol_count ? mcsa_ok() : mcsa_bad_input("%s is empty", path);
}

size_t mcsa_line_of(const mcsa_manuscript *text, size_t offset)
{
    return mcsa_count_below(text->line_starts, text->line_count, sizeof(uint32_t), offset + 1);
}

const char *mcsa_file_and_lines(const mcsa_manuscript *text, size_t start, size_t end, size_t *line,
                                size_t *last_line)
{
    const mcsa_region *first = mcsa_region_at(&text->document, start);
    const mcsa_region *last = mcsa_region_at(&text->document, end - 1);
    while (last->file != first->file)
        last--;
    end = mcsa_min(end, last->offset + (size_t)(last->end - last->start));
    *line = first->line + mcsa_line_of(text, start) - mcsa_line_of(text, first->offset);
    *last_line = last->line + mcsa_line_of(text, end - 1) - mcsa_line_of(text, last->offset);
    return first->file->path;
}

static size_t symbols_before(const mcsa_manuscript *text, size_t offset)
{
    return mcsa_count_below(&text->symbols->start, text->symbol_count, sizeof(mcsa_symbol), offset);
}

mcsa_span mcsa_span_of_bytes(const mcsa_manuscript *text, size_t start, size_t end)
{
    return (mcsa_span){symbols_before(text, start), symbols_before(text, end)};
}

mcsa_span mcsa_span_of_lines(const mcsa_manuscript *text, size_t first, size_t last)
{
    size_t length = text->source.length;
    return mcsa_span_of_bytes(text,
                              first > text->line_count ? length : text->line_starts[first - 1],
                              last < text->line_count ? text->line_starts[last] : length);
}

bool mcsa_is_stop(const mcsa_manuscript *text, size_t symbol, const char *stops)
{
    mcsa_symbol mark = text->symbols[symbol];
    return mark.code < 0x80 && strchr(stops, (int)mark.code) &&
           !isalnum((unsigned char)text->source.at[mark.end]);
}

bool mcsa_follows_sentence(const mcsa_manuscript *text, size_t symbol)
{
    if (symbol < 2)
        return false;
    uint32_t last = text->symbols[symbol - 1].code;
    return mcsa_is_stop(text, symbol - 1 - (last == ')' || last == ']' || last == '}'), ".?!");
}

static bool follows_display_mark(const mcsa_manuscript *text, size_t symbol)
{
    const char *end = text->source.at + text->symbols[symbol].start;
    for (const char *at = text->source.at + text->symbols[symbol - 1].end; at < end; at++)
        if (mcsa_begins(at, "$$") || mcsa_begins(at, "\\[") || mcsa_begins(at, "\\]"))
            return true;
    return false;
}

/* Whether a blank line, a fence, a list marker or the like comes between a symbol and the last. So
 * does the edge of a display, since the audited text may have lost one there. */
static bool begins_paragraph(const mcsa_manuscript *text, size_t symbol)
{
    if (symbol == 0 || symbol == text->symbol_count || follows_display_mark(text, symbol))
        return true;
    size_t last = mcsa_line_of(text, text->symbols[symbol - 1].end - 1);
    size_t line = mcsa_line_of(text, text->symbols[symbol].start);
    if (line > last && (text->lines_are_paragraphs ||
                        mcsa_begins(text->source.at + text->line_starts[last - 1], "#|")))
        return true;
    for (; last < line; last++) {
        const char *start = text->source.at + text->line_starts[last];
        start += strspn(start, " \t>");
        if (strchr("\r\n-+#:`|(\\0123456789", *start) || mcsa_begins(start, "* "))
            return true;
    }
    return false;
}

static size_t after_heading(const mcsa_manuscript *text, size_t first, size_t limit)
{
    const mcsa_symbol *symbols = text->symbols;
    if (first == limit || !(symbols[first].code & MCSA_REFERENCE))
        return first;
    if (symbols[++first].code == '(')
        while (first < limit && symbols[first++].code != ')')
            continue;
    return first + (first < limit && (symbols[first].code == ':' || symbols[first].code == '.'));
}

mcsa_span mcsa_paragraph_around(const mcsa_manuscript *text, mcsa_span span)
{
    mcsa_span whole = span;
    while (span.first - whole.first < MCSA_PARAGRAPH_REACH && !begins_paragraph(text, whole.first))
        whole.first--;
    while (whole.end - span.end < MCSA_PARAGRAPH_REACH && !begins_paragraph(text, whole.end))
        whole.end++;
    whole.first = after_heading(text, whole.first, span.first);
    return whole;
}
