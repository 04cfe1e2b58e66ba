/* FLINT keeps large integers in a pool, where a sanitizer does not see one that is lost. */
#ifndef TESTS_ALGEBRA_LEAKS_H
#define TESTS_ALGEBRA_LEAKS_H

#include "tests/algebra/examples.h"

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

/* The first run may set up what FLINT keeps for good. */
static inline void assert_no_leak(void (*steps)(void *example))
{
    __flint_set_memory_functions(counted_malloc, counted_calloc, counted_realloc, counted_free);
    for (int run = 0; run < 2; run++) {
        blocks_in_use = 0;
        checks_of(steps, 1, true);
        flint_cleanup();
    }
    assert_int_equal(blocks_in_use, 0);
}

#endif
