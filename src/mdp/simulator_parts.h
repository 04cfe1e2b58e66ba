/* What simulator.c, route.c and walk.c share. Learners see none of it. */
#ifndef MCSA_MDP_SIMULATOR_PARTS_H
#define MCSA_MDP_SIMULATOR_PARTS_H

#include "mdp/simulator.h"
#include "random/alias.h"

/* A column of a pair's alias table, with both of its outcomes in half a cache line. */
typedef struct {
    uint64_t keep; /* out of 2^64: the chance of side 0 */
    uint32_t next[2];
    double reward[2];
} mcsa_move_column;

struct mcsa_sampler {
    const mcsa_mdp *mdp;
    mcsa_move_column *columns; /* by transition */
    _Atomic uint64_t *rewards_drawn;
};

static inline mcsa_move mcsa_pick_move(const mcsa_sampler *sampler, size_t pair, uint64_t word)
{
    const size_t *first = sampler->mdp->first_transition + pair;
    __uint128_t scaled = (__uint128_t)word * (first[1] - *first);
    const mcsa_move_column *column = sampler->columns + *first + (size_t)(scaled >> 64);
    size_t side = (uint64_t)scaled >= column->keep;
    mcsa_move move = {column->reward[side], column->next[side]};
    return move;
}

/* A route has an alias table for each state, over every (action, transition) that the policy can
 * produce there. The table has 2^m columns and starts at a multiple of 2^m, so one number, its
 * `place` = start + 2^(m-1), gives both where it is and its size. */

/* Half a cache line. A draw's low m bits choose the column; it takes side 1 if it is above the
 * threshold, whose own low bits are the column's number. One that equals it needs 32 more bits. */
typedef struct {
    uint32_t threshold, finer_threshold;
    uint32_t next_place[2];
    double reward[2];
} mcsa_route_column;

typedef struct {
    uint32_t next, pair;
} mcsa_route_label;

struct mcsa_route {
    const mcsa_sampler *sampler;
    uint32_t *place; /* by state */
    size_t column_count;
    mcsa_route_column *columns;
    mcsa_route_label (*labels)[2]; /* by column and side; kept apart, since few callers ask */
    uint32_t terminal_columns; /* these come first: two for each terminal state, which stay put */
};

MCSA_INLINE uint32_t mcsa_column_at(uint32_t place, uint32_t bits)
{
    uint32_t low_bits = place ^ (place - 1);
    return place ^ ((place ^ bits) & low_bits);
}

#endif
