/* An author's text, as the symbols that a reader would see.
 *
 * The same words give the same symbols in plain text, Markdown, Quarto and LaTeX. Spaces, line
 * ends, emphasis, list markers, comments and the delimiters of mathematics give none. Stored
 * fingerprints are made of these symbols, so what counts as one is part of their format. */
#ifndef MCSA_MANUSCRIPT_MANUSCRIPT_H
#define MCSA_MANUSCRIPT_MANUSCRIPT_H

#include "manuscript/document.h"

enum { MCSA_PARAGRAPH_REACH = 1000 };

/* A symbol's code is a Unicode character, or one of these flags with a hash of its name. */
enum {
    MCSA_TEX_COMMAND = 1 << 28,
    MCSA_REFERENCE = 1 << 29, /* "Theorem 2.1" */
    MCSA_BY_LABEL = 1 << 30   /* with MCSA_REFERENCE: "@thm-rm", whose number we cannot know */
};

/* `start` and `end` are byte offsets in the source. */
typedef struct {
    uint32_t code, start, end;
} mcsa_symbol;

/* One side of a pair of markup, such as "$" or "\emph{". An edit must keep these balanced. */
typedef struct {
    uint32_t start, end;
    bool opens;
} mcsa_markup;

typedef struct {
    const char *name;
    mcsa_document document; /* empty unless it was read from files */
    mcsa_bytes source;
    bool is_latex;
    bool lines_are_paragraphs; /* as in text copied from a page, which has no blank lines */
    size_t symbol_count, mark_count, line_count;
    mcsa_symbol *symbols;
    mcsa_markup *marks;
    uint32_t *line_starts;
} mcsa_manuscript;

/* Symbols, from `first` up to but not including `end`. */
typedef struct {
    size_t first, end;
} mcsa_span;

mcsa_status mcsa_manuscript_read(mcsa_arena *arena, const char *path, mcsa_manuscript *text);

/* Words that are in no file. They must be UTF-8. */
mcsa_status mcsa_manuscript_from(mcsa_arena *arena, mcsa_bytes source, bool is_latex,
                                 mcsa_manuscript *text);

/* The file in which these bytes of the source begin, and their first and last lines there. */
const char *mcsa_file_and_lines(const mcsa_manuscript *text, size_t start, size_t end, size_t *line,
                                size_t *last_line);

/* The line, from 1, that holds a byte. */
size_t mcsa_line_of(const mcsa_manuscript *text, size_t offset);

/* The symbols that begin in these bytes, or on the lines from `first` to `last`. */
mcsa_span mcsa_span_of_bytes(const mcsa_manuscript *text, size_t start, size_t end);
mcsa_span mcsa_span_of_lines(const mcsa_manuscript *text, size_t first, size_t last);

bool mcsa_is_blank_line(const mcsa_manuscript *text, size_t line);

/* Whether a symbol is one of these marks of punctuation, and not inside a number or a name. */
bool mcsa_is_stop(const mcsa_manuscript *text, size_t symbol, const char *stops);

/* Whether a sentence ends just before a symbol. */
bool mcsa_follows_sentence(const mcsa_manuscript *text, size_t symbol);

/* From the start of the paragraph, caption or list item in which a span begins, less a heading such
 * as "Theorem 2.1 (Name)", to the end of that in which it ends. Neither side grows by more than
 * MCSA_PARAGRAPH_REACH symbols. */
mcsa_span mcsa_paragraph_around(const mcsa_manuscript *text, mcsa_span span);

#endif
