#include "io/data_path.h"

#include <libgen.h>
#include <stdlib.h>

mcsa_status mcsa_data_path(mcsa_arena *arena, const char *name, const char **path)
{
    char *program = mcsa_adopt(arena, realpath("/proc/self/exe", NULL), free);
    if (!program)
        return mcsa_system_error("cannot find the running program");
    *path = mcsa_format(arena, "%s/share/mcsa/%s", dirname(dirname(program)), name);
    return mcsa_arena_status(arena);
}
