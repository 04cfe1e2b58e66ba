/* A claim: one sentence of the text, the check that tests it, and the verdict on record. */
#ifndef MCSA_CHECK_CLAIM_H
#define MCSA_CHECK_CLAIM_H

#include "base/api.h"

MCSA_BEGIN_DECLS

typedef enum {
    MCSA_HOLDS,
    MCSA_QUALIFIED,    /* true under a condition that the text leaves out */
    MCSA_REFUTED,      /* false as printed */
    MCSA_INCONCLUSIVE, /* too few samples to tell */
    MCSA_FAILED,       /* the evidence contradicts the oracle, or a control got through */
    MCSA_NOT_APPLICABLE
} mcsa_verdict;

typedef enum { MCSA_CLARIFY, MCSA_ERROR } mcsa_severity;

/* What the author should change. The three passages are Markdown, with TeX between dollars. */
typedef struct {
    mcsa_severity severity;
    const char *title;
    const char *problem, *counterexample, *replacement;
} mcsa_erratum;

typedef struct mcsa_check mcsa_check;

typedef struct {
    const char *id;
    const char *summary;    /* the claim in one line */
    const char *experiment; /* what is run */
    const char *oracle;     /* what it is compared with */
    const char *modules;    /* the source files under test, separated by spaces */
    mcsa_verdict recorded;  /* compared with the computed verdict, never copied to it */
    void (*check)(mcsa_check *check);
    const mcsa_erratum *erratum; /* optional */
    const char *reconstructed;   /* optional: the reconstructed equations that it rests on */
    const char *figure;          /* optional: the figure that shows it */
    bool takes_model;            /* whether it can be rerun on the user's own model */
} mcsa_claim;

/* The claims about one definition, algorithm, theorem or figure. */
typedef struct {
    const char *section; /* "2.3" */
    const char *item;    /* "Theorem 2.1" */
    int position;        /* tables are reported in this order, which is the text's */
    const char *source;
    size_t count;
    const mcsa_claim *claims;
} mcsa_claim_table;

#define MCSA_CLAIM_TABLE(section, item, position, claims)                                          \
    {                                                                                              \
        section, item, position, __FILE__, MCSA_COUNT(claims), claims                              \
    }

const char *mcsa_verdict_name(mcsa_verdict verdict);
const char *mcsa_severity_name(mcsa_severity severity);

MCSA_END_DECLS

#endif
