/* What the author should change, read from a Markdown file. docs/adding-a-claim.md has the form. */
#ifndef MCSA_CHECK_ERRATUM_H
#define MCSA_CHECK_ERRATUM_H

#include "base/arena.h"
#include "check/evidence.h"

MCSA_BEGIN_DECLS

typedef enum { MCSA_NOTE, MCSA_CLARIFY, MCSA_ERROR } mcsa_severity;

/* The parts are Markdown, with TeX between dollars. A note may leave the last two empty. */
struct mcsa_erratum {
    mcsa_severity severity;
    const char *title, *problem, *counterexample, *replacement;
};

/* A refuted claim is an error, a qualified one needs clarifying, and any other earns a note. */
mcsa_severity mcsa_severity_of(mcsa_verdict verdict);
const char *mcsa_severity_name(mcsa_severity severity);

/* The first comparison that rejected an arm, or else its first. */
const mcsa_evidence *mcsa_deciding_evidence(const mcsa_arm *arm);

/* To that many significant digits, in Markdown. A power of ten is TeX. */
const char *mcsa_typeset_number(mcsa_arena *arena, double value, int digits, bool in_formula);

/* The file as it is written, with no severity. */
mcsa_status mcsa_erratum_parts(mcsa_arena *arena, const char *path, mcsa_erratum *erratum);

/* Each {{NOTE}}, {{ARM.observed}} or {{ARM.expected}} becomes that number of the result, and it is
 * an error if there is none. With no result, each becomes a question mark. */
mcsa_status mcsa_erratum_read(mcsa_arena *arena, const char *path, const mcsa_claim *claim,
                              const mcsa_result *result, mcsa_erratum *erratum);

MCSA_END_DECLS

#endif
