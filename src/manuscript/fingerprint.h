/* What is kept of a passage: enough to find it again and to notice any change, but not its words.
 *
 * The digest tells whether the wording is the same. The anchors are short hashes of successive
 * runs of symbols, in the passage and on both sides of it; those that survive an edit locate it. */
#ifndef MCSA_MANUSCRIPT_FINGERPRINT_H
#define MCSA_MANUSCRIPT_FINGERPRINT_H

#include "manuscript/manuscript.h"

enum { MCSA_ANCHOR_LENGTH = 12, MCSA_CONTEXT_ANCHORS = 3 };

typedef struct {
    size_t length; /* in symbols; 0 for no fingerprint */
    uint64_t digest;
    size_t anchor_count, reference_count;
    uint32_t *anchors;
    uint32_t *references; /* a hash of each one's number, or 0 where it was given by label */
    bool opens_paragraph, closes_paragraph;
} mcsa_fingerprint;

mcsa_status mcsa_fingerprint_of(mcsa_arena *arena, const mcsa_manuscript *text, mcsa_span span,
                                mcsa_fingerprint *print);

/* As one word: the length, the digest, the anchors and the references, with hyphens between, and
 * then "-o" if it opens a paragraph and "-c" if it closes one. */
const char *mcsa_fingerprint_text(mcsa_arena *arena, const mcsa_fingerprint *print);
bool mcsa_fingerprint_parse(mcsa_arena *arena, const char *word, mcsa_fingerprint *print);

/* Whether the text has exactly that wording from symbol `first` on. */
bool mcsa_fingerprint_fits(const mcsa_fingerprint *print, const mcsa_manuscript *text,
                           size_t first);

/* Where an anchor begins, counted from the passage's first symbol. */
ptrdiff_t mcsa_anchor_offset(const mcsa_fingerprint *print, size_t anchor);

/* The anchor that begins at a symbol; 0 if it would run outside the text. */
uint32_t mcsa_anchor_at(const mcsa_manuscript *text, ptrdiff_t first);

/* All references hash alike, as any of them may be written with a label. */
static inline uint32_t mcsa_plain_code(mcsa_symbol symbol)
{
    return symbol.code & MCSA_REFERENCE ? MCSA_REFERENCE : symbol.code;
}

#endif
