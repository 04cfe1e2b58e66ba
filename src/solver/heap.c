/* A priority queue of the numbers below some limit, largest key first. */
#include "solver/chain.h"

typedef struct mcsa_heap_entry {
    double key;
    uint32_t item;
} entry;

mcsa_heap mcsa_heap_open(mcsa_arena *arena, size_t limit)
{
    return (mcsa_heap){0, MCSA_NEW(arena, entry, limit + 1), MCSA_NEW(arena, uint32_t, limit)};
}

static void put(mcsa_heap *heap, size_t place, entry moved)
{
    heap->entries[place] = moved;
    heap->place[moved.item] = (uint32_t)place;
}

void mcsa_heap_raise(mcsa_heap *heap, size_t item, double key)
{
    size_t place = heap->place[item];
    if (place == 0)
        place = ++heap->count;
    else if (!(key > heap->entries[place].key))
        return;
    for (; place > 1 && heap->entries[place / 2].key < key; place /= 2)
        put(heap, place, heap->entries[place / 2]);
    put(heap, place, (entry){key, (uint32_t)item});
}

size_t mcsa_heap_pop(mcsa_heap *heap)
{
    const entry *entries = heap->entries;
    entry top = entries[1], last = entries[heap->count--];
    size_t place = 1;
    for (size_t child; (child = 2 * place) <= heap->count; place = child) {
        child += entries[child + 1].key > entries[child].key;
        if (!(entries[child].key > last.key))
            break;
        put(heap, place, entries[child]);
    }
    put(heap, place, last);
    heap->place[top.item] = 0;
    return top.item;
}
