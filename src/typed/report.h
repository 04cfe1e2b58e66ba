/* Verdicts on typed claims, written or drawn for a person, a program or a CI server. */
#ifndef MCSA_TYPED_REPORT_H
#define MCSA_TYPED_REPORT_H

#include "io/json.h"
#include "plot/chart.h"
#include "typed/search.h"

static inline bool mcsa_is_as_recorded(const mcsa_typed_claim *claim)
{
    return claim->judgement.verdict == claim->statement.recorded;
}

/* "file:line: verdict: statement", with the evidence beneath. */
void mcsa_typed_claim_print(FILE *out, const mcsa_typed_claim *claim, bool colour);
void mcsa_typed_claims_print_total(FILE *out, size_t count, const mcsa_typed_claim *claims);

json_t *mcsa_typed_claims_json(size_t count, const mcsa_typed_claim *claims,
                               mcsa_typed_settings settings);
mcsa_status mcsa_typed_claims_save_junit(size_t count, const mcsa_typed_claim *claims,
                                         uint64_t seed, const char *path);

/* Paths and bands for a limit, log-log with the fitted exponent for a rate, and above either, the
 * values that were tried in a search. The width is in inches. */
mcsa_status mcsa_typed_claim_draw(const mcsa_typed_claim *claim, mcsa_typed_settings settings,
                                  double width, const char *path);

#endif
