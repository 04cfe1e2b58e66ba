/* "Did you mean ...?": the known name closest to a misspelt one. */
#ifndef MCSA_BASE_NEAREST_H
#define MCSA_BASE_NEAREST_H

#include "base/api.h"

MCSA_BEGIN_DECLS

/* Start with {.typed = name}, and offer each known name in turn. */
typedef struct {
    const char *typed;
    const char *best; /* NULL until a name has been offered */
    size_t distance;  /* in single-letter edits, ignoring case */
} mcsa_nearest;

void mcsa_nearest_offer(mcsa_nearest *nearest, const char *known);

MCSA_END_DECLS

#endif
