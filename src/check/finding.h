/* What was found in the author's own manuscript. */
#ifndef MCSA_CHECK_FINDING_H
#define MCSA_CHECK_FINDING_H

#include "base/api.h"

MCSA_BEGIN_DECLS

typedef enum {
    MCSA_UNCHANGED, /* the wording that was audited */
    MCSA_CORRECTED, /* the erratum's wording, or a repair that the author has confirmed */
    MCSA_REWORDED,  /* recognisable, but a word, a number or a symbol differs */
    MCSA_MISSING
} mcsa_passage_state;

/* Of one claim's passage. */
typedef struct {
    const char *file;
    bool is_included;       /* whether that is another file than the one named */
    size_t line, last_line; /* 0 if it is missing */
    mcsa_passage_state state;
    bool confirmed;
    const char *quoted;   /* the author's source; NULL if it is missing */
    const char *repaired; /* the same after the erratum's edits; NULL if they do not apply */
} mcsa_finding;

/* A paragraph or a numbered item. */
typedef struct {
    const char *name; /* NULL for a paragraph */
    const char *file;
    size_t line, last_line;
    bool covered; /* whether some claim's passage is in it, or cites it */
} mcsa_part;

/* An equation that the audited text had lost. It is unchanged if it is our reconstruction. */
typedef struct {
    const char *id, *name, *reconstruction;
    mcsa_finding finding;
    bool awaits_confirmation;
} mcsa_lost_equation;

typedef struct {
    const char *file;
    size_t paragraph_count, item_count, equation_count;
    mcsa_part *paragraphs, *items;
    mcsa_lost_equation *equations;
} mcsa_coverage;

static inline const char *mcsa_passage_state_name(mcsa_passage_state state)
{
    static const char *const names[] = {"unchanged", "corrected", "reworded", "missing"};
    return names[state];
}

/* Whether the checks may be about something other than what the text now says. */
static inline bool mcsa_awaits_confirmation(mcsa_passage_state state, bool confirmed)
{
    return (state == MCSA_REWORDED || state == MCSA_MISSING) && !confirmed;
}

MCSA_END_DECLS

#endif
