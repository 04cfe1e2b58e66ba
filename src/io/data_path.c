#include "io/data_path.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>

mcsa_status mcsa_data_path(mcsa_arena *arena, const char *name, const char **path)
{
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        return mcsa_system_error("cannot find the running program");
    *path = mcsa_format(arena, "%s/share/mcsa/%s", dirname(dirname(program)), name);
    return mcsa_arena_status(arena);
}
