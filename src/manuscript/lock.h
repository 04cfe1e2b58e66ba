/* The wordings that an author has vouched for. A line of the file has a claim's id, the number of
 * one of its passages, what was confirmed and a fingerprint. */
#ifndef MCSA_MANUSCRIPT_LOCK_H
#define MCSA_MANUSCRIPT_LOCK_H

#include "check/finding.h"
#include "manuscript/fingerprint.h"

typedef struct {
    const char *id;
    size_t passage;           /* from 0 */
    mcsa_passage_state state; /* missing: it was cut, and there is no wording */
    mcsa_fingerprint wording;
} mcsa_confirmation;

typedef struct {
    const char *path;
    size_t count;
    mcsa_confirmation *entries;
} mcsa_lock;

/* The lock beside a manuscript, which is empty if there is no such file yet. */
mcsa_status mcsa_lock_read(mcsa_arena *arena, const char *manuscript, mcsa_lock *lock);

/* Waits until nobody else is updating the lock, and keeps them out until the arena is freed. */
mcsa_status mcsa_lock_reserve(mcsa_arena *arena, const char *manuscript);

/* NULL if there is none. */
mcsa_confirmation *mcsa_lock_find(const mcsa_lock *lock, const char *id, size_t passage);

/* Replaces any earlier entry for that passage. */
mcsa_status mcsa_lock_set(mcsa_arena *arena, mcsa_lock *lock, mcsa_confirmation entry);

/* Sorts the entries, so that two people's confirmations merge well. */
mcsa_status mcsa_lock_write(FILE *out, mcsa_lock *lock);

#endif
