/* Running a selection of claims within one budget of false alarms. */
#ifndef MCSA_CHECK_RUNNER_H
#define MCSA_CHECK_RUNNER_H

#include "check/check.h"
#include "check/selection.h"

MCSA_BEGIN_DECLS

typedef struct {
    mcsa_settings settings;
    size_t count;
    mcsa_result *results;
    size_t by_verdict[MCSA_NOT_APPLICABLE + 1];
    size_t tests;                  /* statistical tests that could raise a false alarm */
    size_t power_claims;           /* arms that could escape rejection by chance */
    size_t controls;               /* of any kind */
    size_t surprises, errors;      /* results for which the two functions below are true */
    const mcsa_coverage *coverage; /* if the verdicts are on a manuscript */
} mcsa_run;

mcsa_status mcsa_run_claims(mcsa_arena *arena, mcsa_selection selection, mcsa_settings settings,
                            mcsa_run *run);

/* Brings the totals up to date with the results. */
void mcsa_count_results(mcsa_run *run);

/* Whether a claim that applies got some other verdict than the one on record. */
bool mcsa_is_surprise(const mcsa_result *result);

/* Whether the evidence shows an error in the text, as opposed to something to clarify. */
bool mcsa_shows_error(const mcsa_result *result);

/* Whether the evidence bears out the claim's erratum, if it has one. */
bool mcsa_shows_erratum(const mcsa_result *result);

MCSA_END_DECLS

#endif
