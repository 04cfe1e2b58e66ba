/* Statements about vectors, matrices and tables. Judges see only scalar statements, and the verdict
 * names the entry that decides. */
#ifndef MCSA_TYPED_ENTRIES_H
#define MCSA_TYPED_ENTRIES_H

#include "typed/judgement.h"

/* Each entry starts as a copy of the judgement that is passed in. */
typedef mcsa_status (*mcsa_scalar_judge)(mcsa_trial *trial, mcsa_judgement *judgement);

/* The trial of entry i alone. It has randomness of its own. */
mcsa_status mcsa_entry_trial(mcsa_arena *arena, const mcsa_trial *whole, size_t i,
                             mcsa_trial *trial);

/* Judges every entry in turn, until one does not hold. This is for a judge that is quick, such as a
 * theorem. Both functions pass a scalar statement straight on. */
mcsa_status mcsa_judge_entries(mcsa_trial *trial, mcsa_scalar_judge judge,
                               mcsa_judgement *judgement);

/* The same where that is cheap. Otherwise it judges the statement about the whole, if there is one,
 * or else the entries that one simulation of them all finds furthest from the claim. */
mcsa_status mcsa_sample_entries(mcsa_trial *trial, mcsa_scalar_judge judge,
                                mcsa_judgement *judgement);

/* Runs a few paths, and fails at the first index that is out of range. One that is met only later
 * makes a value undefined. With `steps` 0, the statements and the plot say how far to run. */
mcsa_status mcsa_check_indices(const mcsa_listing *listing, const mcsa_instance *instance,
                               mcsa_source source, uint64_t steps);

#endif
