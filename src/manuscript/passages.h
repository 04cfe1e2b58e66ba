/* Where each claim stands in the audited text, and the edits that repair it.
 * docs/adding-a-claim.md describes the file. */
#ifndef MCSA_MANUSCRIPT_PASSAGES_H
#define MCSA_MANUSCRIPT_PASSAGES_H

#include <jansson.h>

#include "manuscript/edit.h"
#include "manuscript/fingerprint.h"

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

/* The file's JSON, which lives in the arena, and its list of claims. */
mcsa_status mcsa_passages_json(mcsa_arena *arena, const char *path, json_t **file, json_t **claims);

/* The same file with every fingerprint made afresh from the audited text, and the claims in its
 * order. Passages and edits may be given in words, and come back as numbers. */
mcsa_status mcsa_passages_refresh(mcsa_arena *arena, const char *path, const mcsa_manuscript *text,
                                  json_t **file);

#endif
