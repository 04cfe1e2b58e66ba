/* The arena pads its blocks to align them, which hides a short overrun from AddressSanitizer. The
 * linker's --wrap puts this in front of mcsa_alloc, to fence the padding off. */
#include <stddef.h>

/* malloc aligns to 16 bytes, and the arena adds 64. */
enum { LEAST_PADDING = 16 };

void poison(const void *start, size_t size) __asm__("__asan_poison_memory_region");
char *unfenced(void *arena, size_t count, size_t size) __asm__("__real_mcsa_alloc");
char *fenced(void *arena, size_t count, size_t size) __asm__("__wrap_mcsa_alloc");

char *fenced(void *arena, size_t count, size_t size)
{
    char *block = unfenced(arena, count, size);
    if (block)
        poison(block + count * size, LEAST_PADDING);
    return block;
}
