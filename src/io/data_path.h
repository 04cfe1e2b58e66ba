/* The files that come with the program: drawing scripts, models and assignments. */
#ifndef MCSA_IO_DATA_PATH_H
#define MCSA_IO_DATA_PATH_H

#include "base/arena.h"

MCSA_BEGIN_DECLS

/* Finds `name`, such as "figures/style.gp", under ../share/mcsa from the running program. */
mcsa_status mcsa_data_path(mcsa_arena *arena, const char *name, const char **path);

typedef struct {
    size_t count;
    const char **at;
} mcsa_path_list;

/* What matches a pattern such as "*.csv" in one `folder` of every chapter, in order.
 * An empty `folder` is the chapter's own. */
mcsa_status mcsa_find_in_chapters(mcsa_arena *arena, const char *folder, const char *pattern,
                                  mcsa_path_list *found);

MCSA_END_DECLS

#endif
