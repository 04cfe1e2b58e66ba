#include "tests/support/testing.h"

TEST(memory_is_zeroed_and_aligned)
{
    for (size_t size = 1; size < 1 << 24; size *= 7) {
        const char *memory = mcsa_alloc(arena, size, 1);
        assert_int_equal((uintptr_t)memory % 64, 0);
        assert_int_equal(memory[0] | memory[size - 1], 0);
    }
}

TEST(a_size_that_overflows_is_refused_and_remembered)
{
    assert_null(mcsa_alloc(arena, SIZE_MAX / 4, 16));
    assert_non_null(mcsa_alloc(arena, 1, 1));
    assert_refused(mcsa_arena_status(arena), "out of memory");
}

static void count_release(void *count)
{
    ++*(int *)count;
}

TEST(a_scratch_arena_releases_what_it_adopted)
{
    int releases = 0;
    {
        MCSA_SCRATCH(scratch);
        mcsa_adopt(&scratch, &releases, count_release);
        assert_int_equal(releases, 0);
    }
    assert_int_equal(releases, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {UNIT(memory_is_zeroed_and_aligned),
                                       UNIT(a_size_that_overflows_is_refused_and_remembered),
                                       UNIT(a_scratch_arena_releases_what_it_adopted)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
