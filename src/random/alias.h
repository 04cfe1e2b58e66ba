/* Walker's alias method: draw from any finite law with one word and one comparison.
 *
 * Each of n equally likely columns holds its own outcome and, above a threshold, one other. */
#ifndef MCSA_RANDOM_ALIAS_H
#define MCSA_RANDOM_ALIAS_H

#include "base/kernel.h"

MCSA_BEGIN_DECLS

typedef struct {
    double keep; /* the chance that the column gives its own outcome */
    size_t alias;
} mcsa_alias_column;

/* The weights must be finite and non-negative, with a positive sum. */
void mcsa_alias_build(size_t count, const double *weights, mcsa_alias_column *columns);

/* The whole part of count * word / 2^64 picks the column, and the fraction picks within it. */
static inline size_t mcsa_alias_pick(const mcsa_alias_column *columns, size_t count, uint64_t word)
{
    __uint128_t scaled = (__uint128_t)word * count;
    size_t column = (size_t)(scaled >> 64);
    double fraction = (double)((uint64_t)scaled >> 11) * 0x1p-53;
    return fraction < columns[column].keep ? column : columns[column].alias;
}

MCSA_END_DECLS

#endif
