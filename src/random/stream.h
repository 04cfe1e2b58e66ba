/* The random words of one block of paths.
 *
 * Each path has a generator of its own, so its numbers do not depend on how many paths share its
 * block, nor on how many are asked for at once. A GSL generator serves a whole block instead. */
#ifndef MCSA_RANDOM_STREAM_H
#define MCSA_RANDOM_STREAM_H

#include <string.h>

#include "random/source.h"
#include "random/xoshiro.h"

MCSA_BEGIN_DECLS

typedef struct {
    uint64_t state[4][MCSA_BLOCK];
    size_t paths;
    gsl_rng *gsl; /* NULL with the default generator */
} mcsa_stream;

/* For 1 to MCSA_BLOCK paths. NULL if memory has run out. */
mcsa_stream *mcsa_stream_open(mcsa_arena *arena, mcsa_source source, uint64_t block, size_t paths);

/* Fills words[row * paths + p] with path p's next `rows` words. */
void mcsa_draw_words(mcsa_stream *stream, size_t rows, uint64_t *words);

uint64_t mcsa_gsl_word(const gsl_rng *generator);

/* Path p's next word under the default generator, for a kernel to inline. */
MCSA_INLINE uint64_t mcsa_path_word(mcsa_stream *stream, size_t p)
{
    return mcsa_xoshiro(&stream->state[0][p], &stream->state[1][p], &stream->state[2][p],
                        &stream->state[3][p]);
}

/* The top 52 bits of a word as a number in (-1, 1), on a grid symmetric about 0. Setting the
 * exponent bits gives a double in [2, 4) without a conversion, which AVX2 lacks. */
MCSA_INLINE double mcsa_word_to_signed(uint64_t word)
{
    uint64_t bits = word >> 12 | UINT64_C(0x4000000000000000);
    double two_to_four;
    memcpy(&two_to_four, &bits, sizeof bits);
    return (two_to_four - 3) + 0x1p-52;
}

/* A number in (0, 1). */
MCSA_INLINE double mcsa_word_to_uniform(uint64_t word)
{
    return 0.5 * mcsa_word_to_signed(word) + 0.5;
}

/* A whole number below `count`. */
MCSA_INLINE size_t mcsa_word_to_index(uint64_t word, size_t count)
{
    return (size_t)((__uint128_t)word * count >> 64);
}

/* One value at a time, from a stream of one path. */
MCSA_INLINE uint64_t mcsa_next_word(mcsa_stream *stream)
{
    return stream->gsl ? mcsa_gsl_word(stream->gsl) : mcsa_path_word(stream, 0);
}

static inline double mcsa_next_uniform(mcsa_stream *stream)
{
    return mcsa_word_to_uniform(mcsa_next_word(stream));
}

static inline size_t mcsa_next_index(mcsa_stream *stream, size_t count)
{
    return mcsa_word_to_index(mcsa_next_word(stream), count);
}

MCSA_END_DECLS

#endif
