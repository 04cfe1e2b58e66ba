#include "base/portable.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *mcsa_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *mcsa_last_byte(const char *text, char byte, size_t length)
{
    while (length-- > 0)
        if (text[length] == byte)
            return text + length;
    return NULL;
}

int mcsa_natural_order(const char *a, const char *b)
{
    size_t number = 0; /* where the digits that lead up to the first difference start */
    for (size_t i = 0; a[i] && a[i] == b[i]; i++)
        if (!isdigit((unsigned char)a[i]))
            number = i + 1;
    a += number;
    b += number;
    size_t digits_a = strspn(a, "0123456789"), digits_b = strspn(b, "0123456789");
    bool whole_numbers = digits_a > 0 && digits_b > 0 && *a != '0' && *b != '0';
    if (whole_numbers && digits_a != digits_b)
        return digits_a < digits_b ? -1 : 1;
    return strcmp(a, b);
}

#ifdef __APPLE__

#include <mach-o/dyld.h>

char *mcsa_program_path(void)
{
    char path[PATH_MAX];
    uint32_t size = sizeof path;
    return _NSGetExecutablePath(path, &size) == 0 ? realpath(path, NULL) : NULL;
}

int mcsa_core_count(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 0 ? (int)cores : 1;
}

void mcsa_advise_large_pages(void *block)
{
    (void)block;
}

#else

#include <malloc.h>
#include <sched.h>
#include <sys/mman.h>

char *mcsa_program_path(void)
{
    return realpath("/proc/self/exe", NULL);
}

int mcsa_core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

/* The advice covers the whole of malloc's mapping, since a split one could not grow in place. */
void mcsa_advise_large_pages(void *block)
{
    size_t offset = (uintptr_t)block % (size_t)getpagesize();
    madvise((char *)block - offset, offset + malloc_usable_size(block), MADV_HUGEPAGE);
}

#endif
