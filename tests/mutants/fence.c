/* The arena and the algebra pad their blocks to align them, which hides a short overrun from
 * AddressSanitizer. The linker's --wrap puts these in front of them, to fence each block off. */
#include "algebra/expression.h"

/* malloc aligns to 16 bytes, and the arena adds 64. */
enum { LEAST_PADDING = 16 };

char *bare_alloc(mcsa_arena *arena, size_t count, size_t size) __asm__("__real_mcsa_alloc");
char *fenced_alloc(mcsa_arena *arena, size_t count, size_t size) __asm__("__wrap_mcsa_alloc");
char *bare_take(mcsa_algebra *algebra, size_t count,
                size_t size) __asm__("__real_mcsa_take_memory");
char *fenced_take(mcsa_algebra *algebra, size_t count,
                  size_t size) __asm__("__wrap_mcsa_take_memory");
void poison(const void *start, size_t size) __asm__("__asan_poison_memory_region");

char *fenced_alloc(mcsa_arena *arena, size_t count, size_t size)
{
    char *block = bare_alloc(arena, count, size);
    if (block)
        poison(block + count * size, LEAST_PADDING);
    return block;
}

/* One more item is taken, which the budget does not pay for. */
char *fenced_take(mcsa_algebra *algebra, size_t count, size_t size)
{
    algebra->work_left += (double)size / 64;
    char *block = bare_take(algebra, count + 1, size);
    poison(block + count * size, size);
    return block;
}
