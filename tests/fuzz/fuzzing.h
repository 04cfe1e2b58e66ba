/* What the fuzz targets share. */
#ifndef TESTS_FUZZING_H
#define TESTS_FUZZING_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: %s is false\n", __FILE__, __LINE__, #condition);               \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* Whether a file was read. If not, the input must get the blame, in a message that names it. */
static inline bool accepted(mcsa_status status, const char *path)
{
    REQUIRE(status.code == MCSA_OK || status.code == MCSA_BAD_INPUT);
    REQUIRE(status.code == MCSA_OK || strncmp(status.message, path, strlen(path)) == 0);
    return status.code == MCSA_OK;
}

/* Each target runs in a folder of its own. */
static inline const char *as_file(const char *path, const void *bytes, size_t size)
{
    remove(path);
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    return path;
}

/* With no room to spare, so that reading past the end is caught. */
static inline const char *as_text(mcsa_arena *arena, const uint8_t *bytes, size_t size)
{
    const char *text = mcsa_adopt(arena, strndup((const char *)bytes, size), free);
    REQUIRE(text);
    return text;
}

static inline bool same_number(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

#endif
