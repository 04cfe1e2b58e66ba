/* Repairs to a passage, made in the author's own source and notation. */
#ifndef MCSA_MANUSCRIPT_EDIT_H
#define MCSA_MANUSCRIPT_EDIT_H

#include "manuscript/manuscript.h"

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

#endif
