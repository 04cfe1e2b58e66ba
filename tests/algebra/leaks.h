/* FLINT keeps large integers in a pool, where a sanitizer does not see one that is lost. */
#ifndef TESTS_ALGEBRA_LEAKS_H
#define TESTS_ALGEBRA_LEAKS_H

#include "tests/algebra/examples.h"
#include "tests/support/flint_blocks.h"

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
