/* What the form of a recursion says that a finite run of it may not show. Each test gives a reason
 * to withhold a verdict, or NULL. */
#ifndef MCSA_TYPED_HAZARDS_H
#define MCSA_TYPED_HAZARDS_H

#include "typed/judgement.h"

/* The value of a node that depends on k alone. */
double mcsa_value_at(const mcsa_trial *trial, node_id id, double k);

/* Some function of k behaves otherwise after `last_k` than just before it, as 1/k + 1e-9 does; or a
 * constant is too small to have acted yet. */
const char *mcsa_late_change(const mcsa_trial *trial, uint64_t last_k);

/* A steady fall may end after the last step: the steps are summable, but so slowly that the paths
 * still move as if they were not; or a coefficient such as 0.001 + k^-0.3 is still far from its
 * limit. */
const char *mcsa_hidden_floor(const mcsa_trial *trial);

/* An event is too rare to be seen in `chances` tries near `last_k`. With `recurring`, only one that
 * happens infinitely often counts. */
const char *mcsa_unseen_event(const mcsa_trial *trial, uint64_t last_k, double chances,
                              bool recurring);

/* A draw with no variance reaches the states or the subject without a bound. */
const char *mcsa_heavy_tail(const mcsa_trial *trial);

/* Bounds on a node up to `last_k`, by interval arithmetic. */
typedef struct {
    double low, high;
} mcsa_range;

mcsa_range mcsa_range_of(const mcsa_trial *trial, node_id id, uint64_t last_k);

/* Within such bounds, paths too rare to be seen add little to a mean. */
static inline bool mcsa_is_modest(mcsa_range range)
{
    return range.high - range.low <= 1000;
}

/* Whether a subject that reached this size, and then overflowed, has blown up for good. Steps that
 * shrink can overflow a recursion that would have come back; that is ruled out by trying it from
 * far away at the last step. */
mcsa_status mcsa_has_blown_up(const mcsa_trial *trial, node_id subject, double size,
                              bool *blown_up);

#endif
