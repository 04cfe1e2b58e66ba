/* Each state's greedy action, kept up to date as the estimates change. */
#ifndef MCSA_MC_GREEDY_CHOICE_H
#define MCSA_MC_GREEDY_CHOICE_H

#include "mc/returns.h"
#include "mc/tournament.h"
#include "random/stream.h"

/* In place of a state's best pair. */
#define MCSA_TIED SIZE_MAX
#define MCSA_NO_PAIR (SIZE_MAX - 1)

typedef struct {
    mcsa_returns returns;       /* a view of the learner's tables */
    double untried;             /* what an action with no return is taken to be worth */
    const mcsa_policy *initial; /* optional: followed in a state until all its actions have one */
    uint32_t *state_of;         /* by pair */
    mcsa_winners *nodes;        /* the states' tournaments, one after another */
    /* By state. */
    size_t *best;          /* its one best pair */
    double *threshold;     /* between that pair's value and all the others'; NaN if none is kept */
    size_t *first_untried; /* with an initial policy: a pair, or the end of its pairs */
} mcsa_greedy_choice;

/* The first three fields must be set. */
mcsa_status mcsa_greedy_open(mcsa_arena *arena, mcsa_greedy_choice *choice);

/* Takes in every estimate. */
void mcsa_greedy_refresh(const mcsa_greedy_choice *choice);

/* Takes in the new estimates of these pairs. */
void mcsa_greedy_update(const mcsa_greedy_choice *choice, size_t count, const size_t *pairs);

/* One of the state's tied best pairs, at random. */
size_t mcsa_greedy_break_tie(const mcsa_greedy_choice *choice, size_t state, mcsa_stream *stream);

bool mcsa_greedy_keeps_initial(const mcsa_greedy_choice *choice, size_t state);

#endif
