#include "io/labels.h"
#include "tests/support/testing.h"

TEST(a_whole_number_is_one_label_however_it_is_written)
{
    const char *const spellings[] = {"100000.0", "100000", "1e+05", "1.000000000000000000e+05"};
    mcsa_labels labels = {.arena = arena};
    for (size_t i = 0; i < MCSA_COUNT(spellings); i++)
        assert_int_equal(mcsa_labels_add(&labels, spellings[i]), 0);
    assert_string_equal(labels.texts[0], "100000");
}

TEST(other_labels_stay_apart_and_as_written)
{
    /* The last two have the same hash. */
    const char *const texts[] = {"7",   "07", "007", "7e0",        "7.1",        "7.10",
                                 "7,0", "a",  "A",   "4294967303", "costarring", "liquid"};
    mcsa_labels labels;
    assert_ok(mcsa_labels_from(arena, MCSA_COUNT(texts), texts, &labels));
    for (size_t i = 0; i < MCSA_COUNT(texts); i++) {
        assert_int_equal(mcsa_labels_find(&labels, texts[i]), i);
        assert_string_equal(labels.texts[i], texts[i]);
    }
}

TEST(many_labels_keep_their_numbers)
{
    enum { COUNT = 30000 };
    mcsa_labels labels = {.arena = arena};
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < COUNT; i++)
            assert_int_equal(
                mcsa_labels_add(&labels, mcsa_format(arena, i % 2 ? "%d" : "s%d", 1024 * i)), i);
    assert_int_equal(labels.count, COUNT);
    assert_int_equal(mcsa_labels_find(&labels, "1"), MCSA_NO_LABEL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_whole_number_is_one_label_however_it_is_written),
        UNIT(other_labels_stay_apart_and_as_written),
        UNIT(many_labels_keep_their_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
