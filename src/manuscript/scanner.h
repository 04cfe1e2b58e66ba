/* The scanner that turns a manuscript's source into symbols. scanner.c has what the formats share,
 * markdown.c and tex.c their own markup, and references.c cross-references. symbols.c records them.
 */
#ifndef MCSA_MANUSCRIPT_SCANNER_H
#define MCSA_MANUSCRIPT_SCANNER_H

#include "manuscript/manuscript.h"

enum { DEEPEST_GROUP = 64 };

typedef struct {
    mcsa_manuscript *text;
    const char *at;
    const char *argument_at; /* a brace here opens the argument of a command, ^ or _ */
    bool in_formula, in_display, in_double_quotes;
    bool in_inner_display; /* an environment such as align, itself between dollars */
    /* Each open brace: for an argument, the index of its symbol; for mere grouping, SIZE_MAX. */
    size_t depth, groups[DEEPEST_GROUP];
    /* Markdown's blocks. */
    bool after_break, in_list, in_block_quote, in_cell_option, comments_ended;
} mcsa_scanner;

/* Fills in the symbols and marks, for which there must be room. */
void mcsa_find_symbols(mcsa_manuscript *text);

/* These take the next `length` bytes as a symbol, or as a mark. */
void mcsa_scan_symbol(mcsa_scanner *scan, uint32_t code, size_t length);
void mcsa_scan_mark(mcsa_scanner *scan, bool opens, size_t length);
/* A mark that ends in a brace whose partner is no symbol either. */
void mcsa_scan_group(mcsa_scanner *scan, size_t length);
void mcsa_scan_open_brace(mcsa_scanner *scan);
void mcsa_scan_close_brace(mcsa_scanner *scan);

/* A hash of 24 bits. */
uint32_t mcsa_name_hash(const char *name, size_t length);

void mcsa_scan_line_start(mcsa_scanner *scan);
bool mcsa_scan_markdown(mcsa_scanner *scan);
void mcsa_scan_backslash(mcsa_scanner *scan);

/* Whether the last word was "Theorem", "condition" or the like. */
bool mcsa_follows_kind(const mcsa_manuscript *text);
/* If the last symbol is a reference, it takes in any such words before it, so that "equation
 * Equation 1.4", "equation @eq-bellman" and "equation \eqref{bellman}" agree. */
void mcsa_absorb_kinds(mcsa_manuscript *text);
/* Takes a number as a reference, if it follows a word such as "Theorem". */
bool mcsa_scan_numbered(mcsa_scanner *scan);
/* Takes the next `length` bytes as a reference to a label. */
void mcsa_scan_labelled(mcsa_scanner *scan, size_t length, const char *label, size_t label_length);

/* The length of the label that begins here, such as "eq-mean"; 0 if none does. */
size_t mcsa_label_length(const char *at);
/* The length of a number such as "2.11". */
size_t mcsa_number_length(const char *at);
/* Whether a word is "theorem", "figure" or the like, and names something that has a number. */
bool mcsa_is_item_kind(const char *word, size_t length);
uint32_t mcsa_numbered_code(const char *kind, const char *number, size_t number_length);
uint32_t mcsa_labelled_code(const char *label, size_t length);

#endif
