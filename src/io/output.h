/* Files that appear whole or not at all. */
#ifndef MCSA_IO_OUTPUT_H
#define MCSA_IO_OUTPUT_H

#include <stdio.h>

#include "base/arena.h"

MCSA_BEGIN_DECLS

/* A nameless file to write into. It vanishes with the arena, or if the program is stopped. */
mcsa_status mcsa_draft_open(mcsa_arena *arena, FILE **draft);

/* Writes the whole draft to `out`. */
bool mcsa_draft_copy(FILE *draft, FILE *out);

/* Puts the draft's contents at `path`. On failure, whatever was there is untouched. */
mcsa_status mcsa_draft_save(FILE *draft, const char *path);

/* Makes a folder and any missing parents. */
mcsa_status mcsa_make_folder(const char *path);

MCSA_END_DECLS

#endif
