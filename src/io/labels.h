/* A set of labels, numbered from 0 in the order added. A whole number is one label however it is
 * written: pandas turns 7 into 7.0, and R turns 100000 into 1e+05. */
#ifndef MCSA_IO_LABELS_H
#define MCSA_IO_LABELS_H

#include "base/arena.h"

MCSA_BEGIN_DECLS

#define MCSA_NO_LABEL UINT32_MAX

/* Start with {.arena = arena}. */
typedef struct {
    mcsa_arena *arena;
    size_t count;
    const char **texts; /* by number */
    /* Private. */
    struct mcsa_label_slot *slots;
    size_t slot_count, room;
    char *letters;
} mcsa_labels;

/* The label's number, or MCSA_NO_LABEL if memory ran out. */
uint32_t mcsa_labels_add(mcsa_labels *labels, const char *text);

/* Adds distinct labels, so that each is numbered by its place in the list. */
mcsa_status mcsa_labels_from(mcsa_arena *arena, size_t count, const char *const *texts,
                             mcsa_labels *labels);

/* The label's number, or MCSA_NO_LABEL. */
uint32_t mcsa_labels_find(const mcsa_labels *labels, const char *text);

/* The same, or a message such as "there is no `kind` 'x'; did you mean 'y'?". */
mcsa_status mcsa_labels_require(const mcsa_labels *labels, const char *kind, const char *text,
                                uint32_t *number);

MCSA_END_DECLS

#endif
