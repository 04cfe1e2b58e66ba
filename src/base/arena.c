#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

static const size_t CACHE_LINE = 64, HUGE_PAGE = 1 << 21;

struct mcsa_holding {
    struct mcsa_holding *older;
    void *object;
    void (*release)(void *);
};

static void *give_up(mcsa_arena *arena)
{
    arena->failed = true;
    return NULL;
}

static bool too_large(size_t count, size_t size)
{
    return size != 0 && count > SIZE_MAX / 2 / size;
}

void *mcsa_adopt(mcsa_arena *arena, void *object, void (*release)(void *))
{
    if (!object)
        return give_up(arena);
    struct mcsa_holding *holding = malloc(sizeof *holding);
    if (!holding) {
        release(object);
        return give_up(arena);
    }
    *holding = (struct mcsa_holding){arena->newest, object, release};
    arena->newest = holding;
    return object;
}

void *mcsa_alloc(mcsa_arena *arena, size_t count, size_t size)
{
    if (too_large(count, size))
        return give_up(arena);
    char *memory = mcsa_adopt(arena, calloc(1, count * size + CACHE_LINE), free);
    /* Large tables are read at random, where small pages cost a second miss each time. */
    if (memory && count * size >= 2 * HUGE_PAGE)
        madvise(memory + -(uintptr_t)memory % HUGE_PAGE, (count * size - HUGE_PAGE) & -HUGE_PAGE,
                MADV_HUGEPAGE);
    return memory ? memory + -(uintptr_t)memory % CACHE_LINE : NULL;
}

void *mcsa_resize(mcsa_arena *arena, void *items, size_t count, size_t size)
{
    if (too_large(count, size))
        return give_up(arena);
    size_t bytes = mcsa_max(count * size, 1);
    if (!items)
        return mcsa_adopt(arena, malloc(bytes), free);
    struct mcsa_holding *holding = arena->newest;
    while (holding->object != items)
        holding = holding->older;
    void *moved = realloc(items, bytes);
    return moved ? (holding->object = moved) : give_up(arena);
}

const char *mcsa_format(mcsa_arena *arena, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    const char *kept = mcsa_adopt(arena, length < 0 ? NULL : text, free);
    return kept ? kept : "";
}

void mcsa_arena_free(mcsa_arena *arena)
{
    while (arena->newest) {
        struct mcsa_holding *holding = arena->newest;
        arena->newest = holding->older;
        holding->release(holding->object);
        free(holding);
    }
    arena->failed = false;
}
