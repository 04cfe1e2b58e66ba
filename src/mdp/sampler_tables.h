/* The alias tables behind sampler.h. Only the simulator's own files see them. */
#ifndef MCSA_MDP_SAMPLER_TABLES_H
#define MCSA_MDP_SAMPLER_TABLES_H

#include "mdp/simulator.h"

/* A column of a pair's alias table, with both of its outcomes in half a cache line. */
typedef struct {
    uint64_t keep; /* out of 2^64: the chance of side 0 */
    uint32_t next[2];
    double reward[2];
} move_column;

struct mcsa_sampler {
    const mcsa_mdp *mdp;
    move_column *columns; /* by transition */
    size_t common_count;  /* of each pair's transitions; 0 if they differ */
    _Atomic uint64_t *rewards_drawn;
    mcsa_workers workers; /* for building tables */
};

MCSA_INLINE size_t side_of(const move_column *column, uint64_t word)
{
    return word >= column->keep;
}

static inline mcsa_move pick_move(const mcsa_sampler *sampler, size_t pair, uint64_t word)
{
    const size_t *first = sampler->mdp->first_transition + pair;
    __uint128_t scaled = (__uint128_t)word * (first[1] - *first);
    const move_column *column = sampler->columns + *first + (size_t)(scaled >> 64);
    size_t side = side_of(column, (uint64_t)scaled);
    /* Reading both before the side is known saves a wait for memory. */
    uint64_t both = (uint64_t)column->next[1] << 32 | column->next[0];
    mcsa_move move = {column->reward[side], (uint32_t)(both >> 32 * side)};
    return move;
}

/* A policy sampler has an alias table for each state, over every (action, transition) that the
 * policy can produce there. The table has 2^m columns and starts at a multiple of 2^m, so one
 * number, its `place` = start + 2^(m-1), gives both where it is and its size. */

/* Half a cache line. A draw's low m bits choose the column; it takes side 1 if it is above the
 * threshold, whose own low bits are the column's number. One that equals it needs 32 more bits. */
typedef struct {
    uint32_t threshold, finer_threshold;
    uint32_t next_place[2];
    double reward[2];
} policy_column;

typedef struct {
    uint32_t next, pair;
} outcome_label;

struct mcsa_policy_sampler {
    const mcsa_sampler *sampler;
    uint32_t *place; /* by state */
    size_t column_count;
    policy_column *columns;
    outcome_label (*labels)[2]; /* by column and side; kept apart, since few callers ask */
    uint32_t terminal_columns;  /* these come first: two for each terminal state, which stay put */
};

MCSA_INLINE uint32_t column_at(uint32_t place, uint32_t bits)
{
    uint32_t low_bits = place ^ (place - 1);
    return place ^ ((place ^ bits) & low_bits);
}

/* A job over the states or the pairs, in blocks that are worth a thread. */
static inline mcsa_job table_job(const mcsa_mdp *mdp, size_t items)
{
    enum { TRANSITIONS_IN_A_BLOCK = 1 << 16 };
    size_t blocks = mdp->first_transition[mdp->shape.pairs] / TRANSITIONS_IN_A_BLOCK + 1;
    return (mcsa_job){.items = items, .block_size = items / blocks + 1};
}

#endif
