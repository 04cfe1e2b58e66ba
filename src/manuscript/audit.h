/* A manuscript beside the passages that were audited, and what that does to the verdicts. */
#ifndef MCSA_MANUSCRIPT_AUDIT_H
#define MCSA_MANUSCRIPT_AUDIT_H

#include "check/runner.h"
#include "manuscript/context.h"
#include "manuscript/lock.h"
#include "manuscript/passages.h"

typedef struct {
    const mcsa_claim_passages *audited;
    mcsa_sighting *sightings; /* one for each of its passages */
    mcsa_finding finding;     /* of the first that awaits confirmation, or else the first of all */
    size_t change_count;
    mcsa_replacement *changes; /* those that would repair it */
} mcsa_audited_claim;

typedef struct {
    mcsa_manuscript text;
    mcsa_lock lock;
    size_t count;
    mcsa_audited_claim *claims;
    mcsa_coverage coverage;
    mcsa_sighting *equations; /* one for each in the coverage */
} mcsa_audit;

/* It is an error if the manuscript has none of the passages. */
mcsa_status mcsa_audit_read(mcsa_arena *arena, const char *path, const mcsa_passages *passages,
                            mcsa_audit *audit);

/* NULL for a claim with no passage. */
const mcsa_audited_claim *mcsa_audit_find(const mcsa_audit *audit, const char *id);

/* Turns verdicts on the audited text into verdicts on this one. */
mcsa_status mcsa_audit_judge(mcsa_arena *arena, const mcsa_audit *audit, mcsa_run *run);

/* The author's source for a span, without punctuation left over from the clause before. */
mcsa_replacement mcsa_quotation(const mcsa_manuscript *text, mcsa_span span);

mcsa_finding mcsa_finding_of(mcsa_arena *arena, const mcsa_manuscript *text, mcsa_sighting seen);

/* Adds the lost equations to an audit. No display within the claims' own spans is one of them. */
mcsa_status mcsa_find_equations(mcsa_arena *arena, const mcsa_passages *passages, size_t count,
                                const mcsa_span *spans, mcsa_audit *audit);

#endif
