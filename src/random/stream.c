#include "random/stream.h"

/* Path p takes the next four words of one SplitMix64 sequence, so no two share a state. */
MCSA_KERNEL static void seed_paths(mcsa_stream *stream, uint64_t key)
{
    size_t paths = stream->paths;
    for (uint64_t part = 0; part < 4; part++)
        for (size_t p = 0; p < paths; p++) {
            uint64_t counter = key + (4 * p + part) * MCSA_SPLITMIX_STRIDE;
            stream->state[part][p] = mcsa_splitmix(&counter);
        }
}

/* GSL keeps 32 bits of a seed. Consecutive seeds cannot collide within an experiment, as hashed
 * ones would. */
static gsl_rng *open_gsl(mcsa_arena *arena, mcsa_source source, uint64_t block)
{
    gsl_rng *generator = MCSA_NEW(arena, gsl_rng, 1);
    void *state = mcsa_alloc(arena, 1, source.rng->size);
    if (!generator || !state)
        return NULL;
    *generator = (gsl_rng){source.rng, state};
    gsl_rng_set(generator, 1 + ((source.key >> 1) + block) % UINT32_MAX);
    return generator;
}

mcsa_stream *mcsa_stream_open(mcsa_arena *arena, mcsa_source source, uint64_t block, size_t paths)
{
    mcsa_stream *stream = MCSA_NEW(arena, mcsa_stream, 1);
    if (!stream)
        return NULL;
    stream->paths = paths;
    if (source.rng)
        return (stream->gsl = open_gsl(arena, source, block)) ? stream : NULL;
    seed_paths(stream, mcsa_source_numbered(source, block).key);
    return stream;
}

/* Generators differ in how many bits a call gives; every one gives at least 15. */
uint64_t mcsa_gsl_word(const gsl_rng *generator)
{
    unsigned long range = generator->type->max - generator->type->min;
    if (range == UINT32_MAX) {
        uint64_t high = gsl_rng_get(generator);
        return high << 32 | gsl_rng_get(generator);
    }
    uint64_t word = 0;
    for (int bits = 0; bits < 64; bits += 13)
        word = word << 13 | gsl_rng_uniform_int(generator, 1 << 13);
    return word;
}

MCSA_KERNEL static void draw_across(mcsa_stream *restrict stream, size_t rows,
                                    uint64_t *restrict words)
{
    size_t paths = stream->paths;
    for (size_t row = 0; row < rows; row++)
        for (size_t p = 0; p < paths; p++)
            words[row * paths + p] = mcsa_path_word(stream, p);
}

static void draw_along(mcsa_stream *restrict stream, size_t rows, uint64_t *restrict words)
{
    for (size_t row = 0; row < rows; row++)
        words[row] = mcsa_path_word(stream, 0);
}

void mcsa_draw_words(mcsa_stream *stream, size_t rows, uint64_t *words)
{
    if (stream->gsl)
        for (size_t i = 0; i < rows * stream->paths; i++)
            words[i] = mcsa_gsl_word(stream->gsl);
    else if (stream->paths == 1)
        draw_along(stream, rows, words);
    else
        draw_across(stream, rows, words);
}
