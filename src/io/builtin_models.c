#include "io/builtin_models.h"

#include <string.h>

#include "base/nearest.h"
#include "base/portable.h"
#include "io/data_path.h"

mcsa_status mcsa_builtin_models(mcsa_arena *arena, mcsa_builtin_model **models, size_t *count)
{
    mcsa_path_list found;
    MCSA_TRY(mcsa_find_in_chapters(arena, "models", "*.*", &found));
    if (found.count == 0)
        return mcsa_failure("the built-in models are missing from this installation");
    if (!(*models = MCSA_NEW(arena, mcsa_builtin_model, *count = found.count)))
        return mcsa_no_memory();
    for (size_t i = 0; i < *count; i++) {
        const char *path = found.at[i], *file = mcsa_file_name(path), *dot = strrchr(file, '.');
        (*models)[i] = (mcsa_builtin_model){mcsa_format(arena, "%.*s", (int)(dot - file), file),
                                            dot + 1, path};
    }
    return mcsa_arena_status(arena);
}

mcsa_status mcsa_builtin_model_find(mcsa_arena *arena, const char *name, mcsa_builtin_model *model)
{
    mcsa_builtin_model *models;
    size_t count;
    MCSA_TRY(mcsa_builtin_models(arena, &models, &count));
    mcsa_nearest nearest = {.typed = name};
    for (size_t i = 0; i < count; i++) {
        *model = models[i];
        if (strcmp(name, model->name) == 0)
            return mcsa_ok();
        mcsa_nearest_offer(&nearest, model->name);
    }
    return mcsa_bad_input("there is no file or built-in model '%s'; did you mean '%s'?", name,
                          nearest.best);
}
