/* A manuscript beside the passages that were audited: finding them, repairing them, and what that
 * does to the verdicts. Each part opens with the file that defines it. */
#ifndef MCSA_MANUSCRIPT_AUDIT_H
#define MCSA_MANUSCRIPT_AUDIT_H

#include <jansson.h>

#include "check/runner.h"
#include "manuscript/manuscript.h"

/* fingerprint.c. What is kept of a passage: enough to find it again and to notice any change, but
 * not its words.
 *
 * The digest tells whether the wording is the same. The anchors are short hashes of successive
 * runs of symbols, in the passage and on both sides of it; those that survive an edit locate it. */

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

/* search.c. Finding any number of passages in one pass over a manuscript. */

typedef enum { MCSA_ABSENT, MCSA_SIMILAR, MCSA_IDENTICAL } mcsa_likeness;

typedef struct {
    mcsa_likeness likeness;
    mcsa_span span;
    ptrdiff_t score; /* of two matches that are equally alike, the higher is the likelier */
} mcsa_match;

/* Gives the best match of each fingerprint. One of length 0 is absent. */
mcsa_status mcsa_locate(const mcsa_manuscript *text, size_t count, const mcsa_fingerprint *prints,
                        mcsa_match *matches);

/* edit.c. Repairs to a passage, made in the author's own source and notation. */

/* Counted in symbols from the start of a passage. What is removed may hold whole formulas, but no
 * part of one. */
typedef struct {
    size_t at, remove;
    const char *insert; /* our words, with TeX between dollars */
    size_t passage;     /* which of the claim's, from 0 */
} mcsa_edit;

/* Bytes of the source, from `start` up to `end`, and what takes their place. */
typedef struct {
    size_t start, end;
    const char *text;
} mcsa_replacement;

/* The bytes of a span, with the markup that opens just before it and closes just after. */
mcsa_replacement mcsa_source_of(const mcsa_manuscript *text, mcsa_span span);

mcsa_replacement mcsa_change_for(mcsa_arena *arena, const mcsa_manuscript *text, mcsa_span passage,
                                 mcsa_edit edit);

/* The source from `start` up to `end`, after changes that lie in order within it. */
const char *mcsa_changed_source(mcsa_arena *arena, mcsa_bytes source, size_t start, size_t end,
                                size_t count, const mcsa_replacement *changes);

/* A unified diff of each file, for `git apply` or `patch -p1` in the working folder. It
 * sorts the changes, and writes nothing if there are none. */
mcsa_status mcsa_write_patch(FILE *out, const mcsa_manuscript *text, size_t count,
                             mcsa_replacement *changes);

/* passages.c. Where each claim stands in the audited text, and the edits that repair it.
 * docs/adding-a-claim.md describes the file. */

typedef struct {
    const char *id;
    const char *place; /* in the chapter's own headings */
    size_t count;
    mcsa_fingerprint *passages;  /* the first states the claim */
    mcsa_fingerprint *corrected; /* each as the patch leaves it, or of length 0 */
    size_t edit_count;
    mcsa_edit *edits;
    const char *reconstruction; /* of a lost equation, which lay between its two passages */
} mcsa_claim_passages;

typedef struct {
    size_t count, equation_count;
    mcsa_claim_passages *claims, *equations; /* in the order of the text */
} mcsa_passages;

/* Our words in the text's own macros. {{Repair N}} stands for paragraph N of the replacement in the
 * claim's erratum, less its full stop; {{repair N}} also begins it in lower case. */
mcsa_status mcsa_expand_words(mcsa_arena *arena, json_t *file, const char *id, const char **words);

/* As a file has it, and unchecked. */
mcsa_edit mcsa_edit_of(const json_t *given);
/* Whether it comes after the one before, if any, and spares the last symbol of its passage. */
bool mcsa_edit_fits(const mcsa_edit *edit, const mcsa_edit *before, size_t length);

/* Appends a file's claims to those already there. */
mcsa_status mcsa_passages_read(mcsa_arena *arena, const char *path, mcsa_passages *all);

/* The file's JSON, which lives in the arena. */
mcsa_status mcsa_passages_json(mcsa_arena *arena, const char *path, json_t **file);

/* The same file with every fingerprint made afresh from the audited text, and the claims in its
 * order. Passages and edits may be given in words, and come back as numbers. */
mcsa_status mcsa_passages_refresh(mcsa_arena *arena, const char *path, const mcsa_manuscript *text,
                                  json_t **file);

/* lock.c. The wordings that an author has vouched for. A line of the file has a claim's id, the
 * number of one of its passages, what was confirmed and a fingerprint. */

typedef struct {
    const char *id;
    size_t passage;           /* from 0 */
    mcsa_passage_state state; /* missing: it was cut, and there is no wording */
    mcsa_fingerprint wording;
} mcsa_confirmation;

typedef struct {
    const char *path;
    size_t count;
    mcsa_confirmation *entries;
} mcsa_lock;

/* The lock beside a manuscript, which is empty if there is no such file yet. */
mcsa_status mcsa_lock_read(mcsa_arena *arena, const char *manuscript, mcsa_lock *lock);

/* Waits until nobody else is updating the lock, and keeps them out until the arena is freed. */
mcsa_status mcsa_lock_reserve(mcsa_arena *arena, const char *manuscript);

/* NULL if there is none. */
mcsa_confirmation *mcsa_lock_find(const mcsa_lock *lock, const char *id, size_t passage);

/* Replaces any earlier entry for that passage. */
mcsa_status mcsa_lock_set(mcsa_arena *arena, mcsa_lock *lock, mcsa_confirmation entry);

/* Sorts the entries, so that two people's confirmations merge well. */
mcsa_status mcsa_lock_write(FILE *out, mcsa_lock *lock);

/* coverage.c. The paragraphs and numbered items of a manuscript, and which of them the claims
 * reach. */

mcsa_status mcsa_find_coverage(mcsa_arena *arena, const mcsa_manuscript *text, size_t count,
                               const mcsa_span *passages, mcsa_coverage *coverage);

/* context.c. A passage can keep its words and yet change its meaning: a sentence is added beside
 * it, or one of its labels comes to name another theorem. */

typedef struct {
    mcsa_passage_state state;
    bool confirmed;
    mcsa_span span;                  /* empty if it is missing */
    const mcsa_fingerprint *wording; /* that the span has exactly; otherwise NULL */
} mcsa_occurrence;

/* Marks such passages as reworded. An added sentence becomes part of the span. */
mcsa_status mcsa_check_context(const mcsa_manuscript *text, const mcsa_coverage *outline,
                               size_t count, mcsa_occurrence *occurrences);

/* The span with any sentences added after it, even in a paragraph of their own. */
mcsa_span mcsa_with_added_sentences(const mcsa_manuscript *text, mcsa_occurrence seen);

/* The author's source for a span, without punctuation left over from the clause before. */
mcsa_replacement mcsa_quotation(const mcsa_manuscript *text, mcsa_span span);

mcsa_finding mcsa_finding_of(mcsa_arena *arena, const mcsa_manuscript *text, mcsa_occurrence seen);

/* audit.c, and equations.c. */

typedef struct {
    const mcsa_claim_passages *audited;
    mcsa_occurrence *occurrences; /* one for each of its passages */
    mcsa_finding finding; /* of the first that awaits confirmation, or else the first of all */
    size_t change_count;
    mcsa_replacement *changes; /* those that would repair it */
} mcsa_audited_claim;

typedef struct {
    mcsa_manuscript text;
    mcsa_lock lock;
    size_t count;
    mcsa_audited_claim *claims;
    mcsa_coverage coverage;
    mcsa_occurrence *equations; /* one for each in the coverage */
} mcsa_audit;

/* It is an error if the manuscript has none of the passages. */
mcsa_status mcsa_audit_read(mcsa_arena *arena, const char *path, const mcsa_passages *passages,
                            mcsa_audit *audit);

/* NULL for a claim with no passage. */
const mcsa_audited_claim *mcsa_audit_find(const mcsa_audit *audit, const char *id);

/* Turns verdicts on the audited text into verdicts on this one. */
mcsa_status mcsa_audit_judge(mcsa_arena *arena, const mcsa_audit *audit, mcsa_run *run);

/* Adds the lost equations to an audit. No display within the claims' own spans is one of them. */
mcsa_status mcsa_find_equations(mcsa_arena *arena, const mcsa_passages *passages, size_t count,
                                const mcsa_span *spans, mcsa_audit *audit);

#endif
