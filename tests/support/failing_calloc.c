/* The linker's --wrap puts this in front of calloc, which the arena allocates with. */
#include <stdatomic.h>

#include "tests/support/testing.h"

#ifdef __linux__

static atomic_long until_failure;

void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *failing_calloc(size_t count, size_t size) __asm__("__wrap_calloc");

void *failing_calloc(size_t count, size_t size)
{
    bool fails = until_failure > 0 && --until_failure == 0;
    return fails ? NULL : real_calloc(count, size);
}

void assert_survives_lack_of_memory(mcsa_status (*job)(mcsa_arena *arena, double *answer))
{
    MCSA_SCRATCH(ample);
    double right = 0;
    assert_ok(job(&ample, &right));
    for (long number = 1, unspent = 0; unspent == 0; number++) {
        MCSA_SCRATCH(scarce);
        double answer = 0;
        until_failure = number;
        mcsa_status status = job(&scarce, &answer);
        unspent = atomic_exchange(&until_failure, 0);
        if (status.code != MCSA_NO_MEMORY) {
            assert_ok(status);
            assert_close(answer, right, 0);
        }
    }
}

#else

void assert_survives_lack_of_memory(mcsa_status (*job)(mcsa_arena *arena, double *answer))
{
    (void)job;
    skip();
}

#endif
