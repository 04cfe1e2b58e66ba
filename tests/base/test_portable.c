#include "base/portable.h"
#include "tests/support/testing.h"

static int sign(int x)
{
    return (x > 0) - (x < 0);
}

TEST(names_sort_by_their_numbers_and_padded_times_by_their_digits)
{
    mcsa_stream *cases = test_stream(arena, "order");
    const char *const formats[] = {"%d", "run%d.csv", "1:%d", "12:00:01.%04d"};
    for (size_t i = 0; i < 2000; i++) {
        int a = (int)mcsa_next_index(cases, 1200), b = (int)mcsa_next_index(cases, 120);
        const char *format = formats[i % MCSA_COUNT(formats)];
        const char *first = mcsa_format(arena, format, a), *second = mcsa_format(arena, format, b);
        assert_int_equal(sign(mcsa_natural_order(first, second)), sign(a - b));
        assert_int_equal(sign(mcsa_natural_order(second, first)), sign(b - a));
    }
    assert_true(mcsa_natural_order("a10", "b9") < 0);
}

TEST(a_path_ends_in_its_file_s_name)
{
    const char *path = "a/b/c";
    assert_ptr_equal(mcsa_file_name(path), path + 4);
    assert_string_equal(mcsa_file_name("c"), "c");
    assert_ptr_equal(mcsa_last_byte(path, '/', 5), path + 3);
    assert_ptr_equal(mcsa_last_byte(path, '/', 3), path + 1);
    assert_null(mcsa_last_byte(path, '/', 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(names_sort_by_their_numbers_and_padded_times_by_their_digits),
        UNIT(a_path_ends_in_its_file_s_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
