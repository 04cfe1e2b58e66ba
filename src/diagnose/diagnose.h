/* The whole of `root` or `sgd`, short of a remedy: the answer without noise, the paths, their
 * status, and the conditions of Theorem 2.1. */
#ifndef MCSA_DIAGNOSE_DIAGNOSE_H
#define MCSA_DIAGNOSE_DIAGNOSE_H

#include "diagnose/run.h"

/* Follows the problem's settings, or else tunes a descent, for which it may change the start. The
 * results are in the problem's arena. */
mcsa_status mcsa_diagnose(mcsa_problem *problem, mcsa_study *study, mcsa_outcome *outcome);

/* remedy.c: what to change when the paths miss the root. Likely changes are run, with the user's
 * own seed, until one brings the paths there. If none does within a budget, there is no remedy. */

typedef struct {
    bool found;
    mcsa_run_settings settings; /* that worked */
    const char *formula;        /* NULL if it is as it was */
    const char *start;          /* likewise; a list of numbers */
} mcsa_remedy;

mcsa_status mcsa_remedy_find(const mcsa_study *study, const mcsa_outcome *missed,
                             mcsa_remedy *remedy);

#endif
