/* A run, written for a person, a program, a CI server or the text's author. */
#ifndef MCSA_CHECK_REPORT_H
#define MCSA_CHECK_REPORT_H

#include <stdio.h>

#include "check/erratum.h"
#include "check/runner.h"
#include "io/json.h"

MCSA_BEGIN_DECLS

typedef struct {
    bool colour;
    bool evidence; /* for every claim; a surprise always shows its own */
    bool remedies; /* the replacement wording for each problem */
} mcsa_report_style;

void mcsa_report_text(FILE *out, const mcsa_run *run, mcsa_report_style style);

/* The escape sequence that colours a verdict at a terminal. */
const char *mcsa_verdict_colour(mcsa_verdict verdict);

/* Each arm of a check, with what it observed. */
void mcsa_report_arms(FILE *out, const mcsa_result *result);

/* One line: what was observed, what was expected, and what the test could detect. */
const char *mcsa_describe_evidence(mcsa_arena *arena, const mcsa_evidence *evidence);

/* The smallest error in a limit that the check would notice; NULL if it asserts no limit. */
const double *mcsa_limit_resolution(const mcsa_result *result);

/* What is known of a claim without running it. */
json_t *mcsa_claim_json(const mcsa_claim_table *table, const mcsa_claim *claim,
                        const mcsa_erratum *erratum);
json_t *mcsa_result_json(const mcsa_result *result, mcsa_source source);
json_t *mcsa_finding_json(const mcsa_finding *finding); /* null for NULL */
json_t *mcsa_report_json(const mcsa_run *run);

/* If strict, an error in the text is a failure too. */
mcsa_status mcsa_report_junit(FILE *out, const mcsa_run *run, bool strict);

/* All of an erratum but its title, as `mcsa errata` and the book both show it. */
const char *mcsa_erratum_markdown(mcsa_arena *arena, const mcsa_result *result, mcsa_source source);

/* The errata that the run bears out, errors first: as Markdown, and as JSON. */
void mcsa_report_errata(FILE *out, const mcsa_run *run);
json_t *mcsa_errata_json(const mcsa_run *run);

/* Each that awaits confirmation beside our reconstruction, and the names of the rest. */
void mcsa_report_equations(FILE *out, const mcsa_coverage *coverage);
json_t *mcsa_equations_json(const mcsa_coverage *coverage);

/* Those equations, and what no claim refers to. */
void mcsa_report_coverage(FILE *out, const mcsa_coverage *coverage);
json_t *mcsa_coverage_json(const mcsa_coverage *coverage);

/* The author's words, as an indented paragraph. */
void mcsa_report_quotation(FILE *out, const char *words);

/* "FILE:LINE", or the file alone if the passage is missing. */
const char *mcsa_describe_location(mcsa_arena *arena, const mcsa_finding *finding);

/* For a column of line numbers. It names the file only if that is an included one. */
void mcsa_report_line(FILE *out, const mcsa_finding *finding);

static inline const char *mcsa_place_of(const mcsa_claim_table *table)
{
    return table->place ? table->place : table->item;
}

MCSA_END_DECLS

#endif
