/* An allocator for FLINT that counts its blocks. */
#ifndef TESTS_FLINT_BLOCKS_H
#define TESTS_FLINT_BLOCKS_H

#include <stdlib.h>

static long blocks_in_use;

static inline void *counted_malloc(size_t size)
{
    blocks_in_use++;
    return malloc(size);
}

static inline void *counted_calloc(size_t count, size_t size)
{
    blocks_in_use++;
    return calloc(count, size);
}

static inline void *counted_realloc(void *block, size_t size)
{
    blocks_in_use += !block;
    return realloc(block, size);
}

static inline void counted_free(void *block)
{
    blocks_in_use -= block != NULL;
    free(block);
}

#endif
