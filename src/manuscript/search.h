/* Finding any number of passages in one pass over a manuscript. */
#ifndef MCSA_MANUSCRIPT_SEARCH_H
#define MCSA_MANUSCRIPT_SEARCH_H

#include "manuscript/fingerprint.h"

typedef enum { MCSA_ABSENT, MCSA_SIMILAR, MCSA_IDENTICAL } mcsa_likeness;

typedef struct {
    mcsa_likeness likeness;
    mcsa_span span;
    ptrdiff_t score; /* of two matches that are equally alike, the higher is the likelier */
} mcsa_match;

/* Gives the best match of each fingerprint. One of length 0 is absent. */
mcsa_status mcsa_locate(const mcsa_manuscript *text, size_t count, const mcsa_fingerprint *prints,
                        mcsa_match *matches);

#endif
