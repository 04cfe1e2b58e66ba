/* Writes the default generator's bits for dieharder, interleaved as the kernels use them: a row of
 * 256 paths at a time, from the noise and the samples of neighbouring blocks in turn. */
#include <stdio.h>

#include "random/stream.h"

enum { STREAMS = 8 };

int main(void)
{
    MCSA_SCRATCH(arena);
    mcsa_source source = mcsa_source_seeded(MCSA_DEFAULT_SEED);
    mcsa_stream *streams[STREAMS];
    for (size_t s = 0; s < STREAMS; s++)
        streams[s] = mcsa_stream_open(&arena, mcsa_source_named(source, s % 2 ? "noise" : "sample"),
                                      s / 2, MCSA_BLOCK);
    for (size_t s = 0; !arena.failed; s = (s + 1) % STREAMS)
        if (!fwrite(mcsa_take_bits(streams[s], &(size_t){1}), MCSA_BLOCK * sizeof(uint32_t), 1,
                    stdout))
            return 0;
    return 1;
}
