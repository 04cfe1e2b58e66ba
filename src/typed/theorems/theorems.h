/* Verdicts by theorem, on trials that were read exactly. */
#ifndef MCSA_TYPED_THEOREMS_H
#define MCSA_TYPED_THEOREMS_H

#include "typed/judgement.h"

/* If no theorem decides, the verdict stays inconclusive, and `obstacle` may say why. */
mcsa_status mcsa_judge_by_theorem(mcsa_trial *exact, mcsa_judgement *judgement);

/* The same for a block with a model, whose statement may be about a whole array. */
mcsa_status mcsa_judge_on_model(mcsa_trial *exact, mcsa_judgement *judgement);

/* Some of the values of the ranges, with one verdict. Where low == high it is one value, and
 * otherwise the ends are left out. */
typedef struct {
    double low[MCSA_MOST_PARAMETERS], high[MCSA_MOST_PARAMETERS];
    const char *low_text[MCSA_MOST_PARAMETERS], *high_text[MCSA_MOST_PARAMETERS];
    mcsa_verdict verdict;
    const char *argument, *theorems;
} mcsa_range_part;

typedef struct {
    size_t count;
    mcsa_range_part *regions; /* with one range, from low to high */
} mcsa_partition;

/* The trial's ranges are symbols, and `ends` has the nodes of their ends in `graph`. The regions
 * cover the ranges; there are none if some part was not decided. */
mcsa_status mcsa_decide_ranges(mcsa_arena *arena, const mcsa_trial *exact,
                               const mcsa_instance *instance, mcsa_partition *partition);

#endif
