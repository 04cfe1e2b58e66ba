/* What to change when the paths miss the root. Likely changes are run, with the user's own seed,
 * until one brings the paths there. If none does within a budget, there is no remedy. */
#ifndef MCSA_DIAGNOSE_REMEDY_H
#define MCSA_DIAGNOSE_REMEDY_H

#include "diagnose/diagnose.h"

MCSA_BEGIN_DECLS

typedef struct {
    bool found;
    mcsa_run_settings settings; /* that worked */
    const char *formula;        /* NULL if it is as it was */
    const char *start;          /* likewise; a list of numbers */
} mcsa_remedy;

mcsa_status mcsa_remedy_find(const mcsa_study *study, const mcsa_outcome *missed,
                             mcsa_remedy *remedy);

MCSA_END_DECLS

#endif
