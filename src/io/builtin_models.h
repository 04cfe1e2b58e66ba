/* The models that come with the program: the files in each chapter's models folder. */
#ifndef MCSA_IO_BUILTIN_MODELS_H
#define MCSA_IO_BUILTIN_MODELS_H

#include "base/arena.h"

MCSA_BEGIN_DECLS

typedef struct {
    const char *name;   /* the file's, without its extension */
    const char *format; /* that extension */
    const char *path;
} mcsa_builtin_model;

/* In order of chapter and name. */
mcsa_status mcsa_builtin_models(mcsa_arena *arena, mcsa_builtin_model **models, size_t *count);

/* The model of this name, or a message that names the nearest. */
mcsa_status mcsa_builtin_model_find(mcsa_arena *arena, const char *name, mcsa_builtin_model *model);

MCSA_END_DECLS

#endif
