/* An allocator for FLINT that counts its blocks. */
#ifndef TESTS_FLINT_BLOCKS_H
#define TESTS_FLINT_BLOCKS_H

#include <stdlib.h>

#include "algebra/flint.h"
#include "tests/support/testing.h"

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

/* The job must give back all that FLINT took for it. */
static inline void assert_leaks_no_numbers(void (*job)(mcsa_arena *arena))
{
    mcsa_arena arena = {0};
    flint_cleanup();
    void *(*take)(size_t), *(*take_zeros)(size_t, size_t), *(*resize)(void *, size_t);
    void (*give_back)(void *);
    __flint_get_memory_functions(&take, &take_zeros, &resize, &give_back);
    blocks_in_use = 0;
    __flint_set_memory_functions(counted_malloc, counted_calloc, counted_realloc, counted_free);
    job(&arena);
    mcsa_arena_free(&arena);
    flint_cleanup();
    __flint_set_memory_functions(take, take_zeros, resize, give_back);
    assert_int_equal(blocks_in_use, 0);
}

#endif
