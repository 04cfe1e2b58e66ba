/* A passage can keep its words and yet change its meaning: a sentence is added beside it, or one of
 * its labels comes to name another theorem. */
#ifndef MCSA_MANUSCRIPT_CONTEXT_H
#define MCSA_MANUSCRIPT_CONTEXT_H

#include "check/finding.h"
#include "manuscript/fingerprint.h"

typedef struct {
    mcsa_passage_state state;
    bool confirmed;
    mcsa_span span;                  /* empty if it is missing */
    const mcsa_fingerprint *wording; /* that the span has exactly; otherwise NULL */
} mcsa_sighting;

/* Marks such passages as reworded. An added sentence becomes part of the span. */
mcsa_status mcsa_check_context(const mcsa_manuscript *text, const mcsa_coverage *outline,
                               size_t count, mcsa_sighting *sightings);

/* The span with any sentences added after it, even in a paragraph of their own. */
mcsa_span mcsa_with_added_sentences(const mcsa_manuscript *text, mcsa_sighting seen);

#endif
