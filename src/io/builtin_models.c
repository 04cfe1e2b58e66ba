#include "io/builtin_models.h"

#include <glob.h>
#include <string.h>

#include "base/nearest.h"
#include "io/data_path.h"

static void free_paths(void *paths)
{
    globfree(paths);
}

/* So that a folder such as "book [draft]" matches itself. */
static const char *escaped(mcsa_arena *arena, const char *path)
{
    char *pattern = MCSA_NEW(arena, char, 2 * strlen(path) + 1);
    for (char *end = pattern; pattern && *path; *end++ = *path++)
        if (strchr("*?[\\", *path))
            *end++ = '\\';
    return pattern ? pattern : "";
}

mcsa_status mcsa_builtin_models(mcsa_arena *arena, mcsa_builtin_model **models, size_t *count)
{
    const char *chapters;
    MCSA_TRY(mcsa_data_path(arena, "chapters", &chapters));
    glob_t *found = mcsa_adopt(arena, MCSA_NEW(arena, glob_t, 1), free_paths);
    const char *pattern = mcsa_format(arena, "%s/*/models/*.*", escaped(arena, chapters));
    if (!found || arena->failed)
        return mcsa_no_memory();
    if (glob(pattern, 0, NULL, found) != 0)
        return mcsa_failure("cannot find the built-in models in %s", chapters);
    if (!(*models = MCSA_NEW(arena, mcsa_builtin_model, *count = found->gl_pathc)))
        return mcsa_no_memory();
    for (size_t i = 0; i < *count; i++) {
        const char *path = found->gl_pathv[i], *file = basename(path), *dot = strrchr(file, '.');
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
