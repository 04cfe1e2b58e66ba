/* What the parts of regions.c share. */
#ifndef MCSA_MANUSCRIPT_REGIONS_LEXER_H
#define MCSA_MANUSCRIPT_REGIONS_LEXER_H

#include "manuscript/document.h"

/* No look along a line goes further than LONGEST_INLINE, which keeps the pass linear. */
enum { LONGEST_INLINE = 1000, DEEPEST_LIST = 16 };

typedef struct {
    mcsa_arena *arena;
    const mcsa_source_file *file;
    const char *at, *prose_start, *file_end;
    const char *searched_until;            /* for mentions of files */
    const char *unclosed, *unclosed_until; /* the last opening that had no end, and its reach */
    size_t list_depth, item_indents[DEEPEST_LIST + 1]; /* where each open item's text began */
    bool after_blank, after_tag, in_indented_code;
    size_t count;
    mcsa_region *regions;
} mcsa_lexer;

/* lexer.c */
bool mcsa_ends_line(const char *at);
/* NULL unless it is a little further along this line. */
const char *mcsa_find_inline(const char *at, const char *wanted);
/* Adds the prose before a region, and the region, and moves past them. */
void mcsa_lex_region(mcsa_lexer *lex, mcsa_region region);
/* Whether what opens here lies within the reach of something that was never closed. */
bool mcsa_is_swallowed(const mcsa_lexer *lex);
void mcsa_leave_unclosed(mcsa_lexer *lex, const char *until);
/* The end of a comment or an environment. If a second opens first, the first was never closed. */
const char *mcsa_find_closer(mcsa_lexer *lex, const char *opener, const char *closer);

/* includes.c */
void mcsa_lex_include(mcsa_lexer *lex, const char *end, mcsa_bytes folder, mcsa_bytes path);
bool mcsa_means_include(const char *word, size_t length);
/* The files that are named after a verb go where the lexer stands. False if there is no such name.
 */
bool mcsa_lex_named_files(mcsa_lexer *lex, const char *verb, const char *end,
                          mcsa_region_kind kind);
void mcsa_lex_mentions(mcsa_lexer *lex, const char *at);

/* markdown.c and latex.c: each takes what begins where the lexer stands. */
bool mcsa_lex_markdown_line(mcsa_lexer *lex);
void mcsa_lex_inline_code(mcsa_lexer *lex);
void mcsa_lex_comment(mcsa_lexer *lex);
void mcsa_lex_shortcode(mcsa_lexer *lex);
void mcsa_lex_command(mcsa_lexer *lex);

#endif
