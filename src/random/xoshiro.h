/* The default generator: xoshiro256++, seeded by SplitMix64 as its authors advise.
 *
 * Blackman and Vigna, "Scrambled linear pseudorandom number generators" (2021). It needs only
 * shifts, exclusive-ors and additions, so a row of generators vectorises. */
#ifndef MCSA_RANDOM_XOSHIRO_H
#define MCSA_RANDOM_XOSHIRO_H

#include "base/kernel.h"

#define MCSA_SPLITMIX_STRIDE UINT64_C(0x9e3779b97f4a7c15)

/* The next word of the SplitMix64 sequence at *counter. */
MCSA_INLINE uint64_t mcsa_splitmix(uint64_t *counter)
{
    uint64_t z = *counter += MCSA_SPLITMIX_STRIDE;
    z = (z ^ (z >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94d049bb133111eb);
    return z ^ (z >> 31);
}

MCSA_INLINE uint64_t mcsa_rotate(uint64_t word, int bits)
{
    return word << bits | word >> (64 - bits);
}

/* The next word of the generator whose state is (*a, *b, *c, *d). */
MCSA_INLINE uint64_t mcsa_xoshiro(uint64_t *a, uint64_t *b, uint64_t *c, uint64_t *d)
{
    uint64_t s0 = *a, s1 = *b, s2 = *c ^ s0, s3 = *d ^ s1;
    uint64_t word = mcsa_rotate(s0 + *d, 23) + s0;
    *a = s0 ^ s3;
    *b = s1 ^ s2;
    *c = s2 ^ (s1 << 17);
    *d = mcsa_rotate(s3, 45);
    return word;
}

#endif
