/* cmocka, with the assertions that it lacks. */
#ifndef TESTS_TESTING_H
#define TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/arena.h"
#include "random/stream.h"

/* Fails on NaN, and works in double precision, unlike assert_float_equal. */
#define assert_close(actual, expected, tolerance)                                                  \
    check_close(actual, expected, tolerance, __FILE__, __LINE__)
#define assert_ok(status) check_status(status, NULL, __FILE__, __LINE__)
#define assert_refused(status, phrase) check_status(status, phrase, __FILE__, __LINE__)

/* A test with a fresh `arena`, listed with UNIT(name). */
#define TEST(name)                                                                                 \
    static void name##_body(mcsa_arena *arena);                                                    \
    static void name(void **state)                                                                 \
    {                                                                                              \
        name##_body(*state);                                                                       \
    }                                                                                              \
    static void name##_body(mcsa_arena *arena __attribute__((unused)))
#define UNIT(name) cmocka_unit_test_setup_teardown(name, open_test_arena, close_test_arena)

void check_close(double actual, double expected, double tolerance, const char *file, int line);
void check_status(mcsa_status status, const char *phrase, const char *file, int line);
int open_test_arena(void **state);
int close_test_arena(void **state);

/* Randomness for a property-based test. Set SEED to try other cases. */
mcsa_source test_source(const char *name);
mcsa_stream *test_stream(mcsa_arena *arena, const char *name);

/* Fails each of the job's allocations in turn. It must say so, or else give its usual answer. */
void assert_survives_lack_of_memory(mcsa_status (*job)(mcsa_arena *arena, double *answer));

/* The path of a file of outside data. Skips the test if SHARED is not set. */
const char *outside_data(mcsa_arena *arena, const char *name);

#endif
