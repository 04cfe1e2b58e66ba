#include "tests/support/testing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void check_close(double actual, double expected, double tolerance, const char *file, int line)
{
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%.17g is not within %g of %.17g\n", actual, tolerance, expected);
        _fail(file, line);
    }
}

void check_status(mcsa_status status, const char *phrase, const char *file, int line)
{
    if (phrase ? status.code == MCSA_OK || !strstr(status.message, phrase)
               : status.code != MCSA_OK) {
        print_error("expected %s, got \"%s\"\n", phrase ? phrase : "success", status.message);
        _fail(file, line);
    }
}

int open_test_arena(void **state)
{
    *state = calloc(1, sizeof(mcsa_arena));
    return *state == NULL;
}

int close_test_arena(void **state)
{
    mcsa_arena_free(*state);
    free(*state);
    return 0;
}

mcsa_source test_source(const char *name)
{
    const char *seed = getenv("SEED");
    return mcsa_source_named(mcsa_source_seeded(seed ? strtoull(seed, NULL, 10) : 1), name);
}

mcsa_stream *test_stream(mcsa_arena *arena, const char *name)
{
    mcsa_stream *stream = mcsa_stream_open(arena, test_source(name), 0, 1);
    assert_non_null(stream);
    return stream;
}

const char *outside_data(mcsa_arena *arena, const char *name)
{
    const char *folder = getenv("SHARED");
    if (!folder)
        skip();
    return mcsa_format(arena, "%s/data/%s", folder, name);
}
