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
    mcsa_fingerprint *passages; /* the first states the claim, and the edits are to it */
    size_t edit_count;
    mcsa_edit *edits;
    mcsa_fingerprint corrected;
} mcsa_claim_passages;

typedef struct {
    size_t count;
    mcsa_claim_passages *claims; /* in the order of the text */
} mcsa_passages;

/* Appends a file's claims to those already there. */
mcsa_status mcsa_passages_read(mcsa_arena *arena, const char *path, mcsa_passages *all);

/* The file's JSON, which lives in the arena, and its list of claims. */
mcsa_status mcsa_passages_json(mcsa_arena *arena, const char *path, json_t **file, json_t **claims);

/* The same file with every fingerprint made afresh from the audited text, and the claims in its
 * order. Passages and edits may be given in words, and come back as numbers. */
mcsa_status mcsa_passages_refresh(mcsa_arena *arena, const char *path, const mcsa_manuscript *text,
                                  json_t **file);

#endif
