/* The files that come with the program: drawing scripts, models and assignments. */
#ifndef MCSA_IO_DATA_PATH_H
#define MCSA_IO_DATA_PATH_H

#include "base/arena.h"

MCSA_BEGIN_DECLS

/* Finds `name`, such as "figures/style.gp", under ../share/mcsa from the running program. */
mcsa_status mcsa_data_path(mcsa_arena *arena, const char *name, const char **path);

MCSA_END_DECLS

#endif
