/* Memory with one owner. Whatever the library makes lives in the caller's arena, and is freed
 * with it. An arena starts as {0}, and belongs to one thread at a time. */
#ifndef MCSA_BASE_ARENA_H
#define MCSA_BASE_ARENA_H

#include "base/status.h"

MCSA_BEGIN_DECLS

typedef struct {
    struct mcsa_holding *newest;
    bool failed; /* stays set once any allocation has failed */
} mcsa_arena;

/* Declares an arena that is freed when its scope ends, by whichever return. */
#define MCSA_SCRATCH(name) __attribute__((cleanup(mcsa_arena_free))) mcsa_arena name = {NULL, false}

/* Zeroed memory on a cache-line boundary, or NULL. */
void *mcsa_alloc(mcsa_arena *arena, size_t count, size_t size);
#define MCSA_NEW(arena, type, count) ((type *)mcsa_alloc(arena, count, sizeof(type)))

/* Resizes an array that came from this function (or NULL), or returns NULL. New items are not
 * zeroed. */
void *mcsa_resize(mcsa_arena *arena, void *items, size_t count, size_t size);

/* printf into the arena. Gives "" on failure, so the result is always safe to use. */
const char *mcsa_format(mcsa_arena *arena, const char *format, ...) MCSA_PRINTF(2);

/* Hands over another library's object. Returns it, or NULL if it is NULL or had to be released. */
void *mcsa_adopt(mcsa_arena *arena, void *object, void (*release)(void *));

/* One test for a run of allocations. */
static inline mcsa_status mcsa_arena_status(const mcsa_arena *arena)
{
    return arena->failed ? mcsa_no_memory() : mcsa_ok();
}

/* Releases everything, newest first, and leaves the arena ready for use. */
void mcsa_arena_free(mcsa_arena *arena);

MCSA_END_DECLS

#endif
