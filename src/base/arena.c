#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/portable.h"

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

/* Small pages cost a large table more faults, and a second miss for each random read. */
static void *in_large_pages(void *block, size_t bytes)
{
    if (block && bytes >= 2 * HUGE_PAGE)
        mcsa_advise_large_pages(block);
    return block;
}

void *mcsa_alloc(mcsa_arena *arena, size_t count, size_t size)
{
    if (too_large(count, size))
        return give_up(arena);
    size_t bytes = count * size + CACHE_LINE;
    char *memory = mcsa_adopt(arena, in_large_pages(calloc(1, bytes), bytes), free);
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
    void *moved = in_large_pages(realloc(items, bytes), bytes);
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
