/* What every public header needs in order to compile as C++ too. */
#ifndef MCSA_BASE_API_H
#define MCSA_BASE_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define MCSA_BEGIN_DECLS extern "C" {
#define MCSA_END_DECLS }
#else
#define MCSA_BEGIN_DECLS
#define MCSA_END_DECLS
#endif

#define MCSA_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define MCSA_COUNT(array) (sizeof(array) / sizeof((array)[0]))

static inline size_t mcsa_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t mcsa_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

#endif
