/* The paragraphs and numbered items of a manuscript, and which of them the claims reach. */
#ifndef MCSA_MANUSCRIPT_COVERAGE_H
#define MCSA_MANUSCRIPT_COVERAGE_H

#include "check/finding.h"
#include "manuscript/manuscript.h"

mcsa_status mcsa_find_coverage(mcsa_arena *arena, const mcsa_manuscript *text, size_t count,
                               const mcsa_span *passages, mcsa_coverage *coverage);

#endif
