#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/number.h"
#include "tests/support/testing.h"

enum { TRIALS = 100000, ROOM = 64 };

static void assert_read_as_strtod_does(const char text[ROOM])
{
    double expected = strtod(text, NULL), plain = NAN;
    if (!mcsa_read_number(text, &plain) || plain != expected ||
        !signbit(plain) != !signbit(expected))
        fail_msg("%s was read as %a, not %a", text, plain, expected);
}

TEST(any_digits_give_the_bits_of_strtod)
{
    mcsa_stream *stream = test_stream(arena, "digits");
    for (int trial = 0; trial < TRIALS; trial++) {
        char text[ROOM] = "-", *end = text + mcsa_next_index(stream, 2);
        size_t length = 1 + mcsa_next_index(stream, 24), point = mcsa_next_index(stream, 26);
        size_t zeros = mcsa_next_index(stream, 6);
        for (size_t i = 0; i < length; i++) {
            if (i == point)
                *end++ = '.';
            *end++ = (char)('0' + (i < zeros ? 0 : mcsa_next_index(stream, 10)));
        }
        if (trial % 2)
            sprintf(end, "e%+d", (int)mcsa_next_index(stream, 70) - 35);
        assert_read_as_strtod_does(text);
    }
}

/* Rounding twice goes wrong only here, so random digits would seldom show it. */
TEST(so_do_numbers_almost_midway_between_two_doubles)
{
    mcsa_stream *stream = test_stream(arena, "midway");
    for (int trial = 0; trial < TRIALS; trial++) {
        char text[ROOM] = "";
        double below = ldexp(mcsa_next_uniform(stream) + 1, (int)mcsa_next_index(stream, 90) - 20);
        snprintf(text, ROOM, "%.18Le", ((long double)below + nextafter(below, INFINITY)) / 2);
        assert_read_as_strtod_does(text);
    }
}

TEST(what_is_written_in_full_reads_back)
{
    mcsa_stream *stream = test_stream(arena, "in full");
    for (int trial = 0; trial < TRIALS / 10; trial++) {
        double back, value = ldexp(mcsa_next_uniform(stream) - 0.5, trial % 2000 - 1000);
        assert_true(mcsa_read_number(mcsa_in_full(value).text, &back));
        assert_close(back, value, 0);
    }
}

static void assert_written_as_printf_does(double value)
{
    char expected[ROOM];
    snprintf(expected, ROOM, "%.15g", value);
    if (strtod(expected, NULL) != value)
        snprintf(expected, ROOM, "%.17g", value);
    assert_string_equal(mcsa_in_full(value).text, expected);
}

/* Few bits make ties, few digits end in zeros, and powers of ten carry. */
TEST(and_has_the_bytes_of_printf)
{
    mcsa_stream *stream = test_stream(arena, "bytes");
    for (int trial = 0; trial < TRIALS; trial++) {
        double power = pow(10, trial % 37 - 18), unit = mcsa_next_uniform(stream) - 0.5;
        double whole = 1 + floor(ldexp(fabs(unit), trial % 53));
        assert_written_as_printf_does(unit * power);
        assert_written_as_printf_does(ldexp(whole, -(int)mcsa_next_index(stream, 70)));
        assert_written_as_printf_does(whole / pow(10, (double)mcsa_next_index(stream, 22)));
        assert_written_as_printf_does(power * (1 + ldexp(round(40 * unit), -53)));
    }
}

TEST(spreadsheet_forms_are_quantities_but_not_plain_numbers)
{
    const char *const quarters[] = {"0,25", "1/4", "1 / 4", "25%", "25,0 %", "0.5/2", "\u22121/-4"};
    for (size_t i = 0; i < MCSA_COUNT(quarters); i++) {
        double value;
        assert_false(mcsa_read_number(quarters[i], &value));
        assert_true(mcsa_read_quantity(quarters[i], &value));
        assert_close(value, 0.25, 0);
    }
}

TEST(anything_else_is_refused)
{
    const char *const texts[] = {"",      "-",   ".",     "1e",    "1e+",  "1.2.3",
                                 "1,2.3", "nan", "inf",   "1e999", "1/0",  "1/2/3",
                                 "%",     "5%5", "1 1/2", "1 2",   "1/2%", "--1"};
    for (size_t i = 0; i < MCSA_COUNT(texts); i++) {
        double value;
        if (mcsa_read_number(texts[i], &value) || mcsa_read_quantity(texts[i], &value))
            fail_msg("'%s' was read as %g", texts[i], value);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(any_digits_give_the_bits_of_strtod),
        UNIT(so_do_numbers_almost_midway_between_two_doubles),
        UNIT(what_is_written_in_full_reads_back),
        UNIT(and_has_the_bytes_of_printf),
        UNIT(spreadsheet_forms_are_quantities_but_not_plain_numbers),
        UNIT(anything_else_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
