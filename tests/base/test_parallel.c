#include "base/parallel.h"
#include "tests/support/testing.h"

typedef struct {
    uint64_t next_item, failing_from;
} ledger;

static mcsa_status note_first(const void *context, const mcsa_block *block)
{
    if (block->first >= ((const ledger *)context)->failing_from)
        return mcsa_bad_input("block %d", (int)block->index);
    *(uint64_t *)block->tally += block->first;
    return mcsa_ok();
}

static void expect_in_order(void *context, const mcsa_block *block)
{
    ledger *seen = context;
    assert_int_equal(*(const uint64_t *)block->tally, seen->next_item);
    seen->next_item += block->count;
}

static mcsa_status run(ledger *seen, uint64_t items, size_t block_size, int threads)
{
    mcsa_job job = {items, block_size, sizeof(uint64_t), note_first, expect_in_order, seen};
    return mcsa_run_blocks((mcsa_workers){.threads = threads}, job);
}

TEST(every_item_is_merged_once_and_in_order)
{
    mcsa_stream *cases = test_stream(arena, "jobs");
    for (uint64_t trial = 0; trial < 30; trial++) {
        ledger seen = {0, UINT64_MAX};
        uint64_t items = trial < 2 ? trial : mcsa_next_index(cases, 30000);
        assert_ok(run(&seen, items, mcsa_next_index(cases, 5), (int)mcsa_next_index(cases, 8)));
        assert_int_equal(seen.next_item, items);
    }
}

TEST(the_first_failure_is_the_one_reported)
{
    assert_refused(run(&(ledger){0, 70}, 1000, 10, 7), "block 7");
}

int main(void)
{
    const struct CMUnitTest tests[] = {UNIT(every_item_is_merged_once_and_in_order),
                                       UNIT(the_first_failure_is_the_one_reported)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
