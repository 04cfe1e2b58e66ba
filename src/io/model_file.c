#include "io/model_file.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "io/builtin_models.h"
#include "io/file.h"
#include "io/readers.h"

/* Whether the first line that is not blank or a comment starts with this. */
static bool opens_with(const mcsa_lines *lines, const char *word)
{
    for (mcsa_lines top = mcsa_lines_preview(lines); mcsa_lines_next(&top);) {
        const char *text = top.text + strspn(top.text, " \t");
        if (*text && !mcsa_is_comment(text))
            return strncasecmp(text, word, strlen(word)) == 0;
    }
    return false;
}

/* A spreadsheet saves tab-separated tables as .txt too, and a pipe has no extension. */
static void read_any_format(mcsa_arena *arena, mcsa_model_builder *builder)
{
    const mcsa_lines *lines = builder->lines;
    if (mcsa_has_extension(lines->name, ".grid"))
        mcsa_read_grid_map(arena, builder);
    else if (mcsa_has_extension(lines->name, ".json") || opens_with(lines, "{"))
        mcsa_read_gymnasium(builder);
    else if (opens_with(lines, "numStates") || opens_with(lines, "numActions"))
        mcsa_read_cs747(builder);
    else
        mcsa_read_transition_table(arena, builder);
}

static bool names_a_file(const char *name)
{
    struct stat file;
    return strpbrk(name, "./") || strcmp(name, "-") == 0 ||
           (stat(name, &file) == 0 && !S_ISDIR(file.st_mode));
}

mcsa_status mcsa_model_open(mcsa_arena *arena, const char *name, size_t skip, mcsa_lines *lines)
{
    mcsa_builtin_model file = {.path = name};
    if (!names_a_file(name))
        MCSA_TRY(mcsa_builtin_model_find(arena, name, &file));
    mcsa_status opened = mcsa_lines_open(arena, file.path, lines);
    if (opened.code == MCSA_BAD_INPUT)
        return mcsa_bad_input("%s. " MCSA_MODEL_FORMATS, opened.message);
    MCSA_TRY(opened);
    return mcsa_lines_pass(lines, skip);
}

mcsa_status mcsa_model_read(mcsa_arena *arena, mcsa_lines lines, mcsa_model_options options,
                            mcsa_model *model)
{
    MCSA_SCRATCH(scratch);
    if (options.gamma && !(*options.gamma >= 0 && *options.gamma <= 1))
        return mcsa_bad_input("the discount must lie between 0 and 1, not %g", *options.gamma);
    mcsa_model_builder builder = {.scratch = &scratch,
                                  .lines = &builder.table.row.lines,
                                  .states = {.arena = &scratch},
                                  .actions = {.arena = &scratch},
                                  .model = {.start = MCSA_NO_STATE},
                                  .gamma = NAN,
                                  .threads = options.threads,
                                  .columns = options.columns,
                                  .end_mark = MCSA_NO_COLUMN};
    *builder.lines = lines;
    read_any_format(arena, &builder);
    if (options.columns && !builder.model.ignored)
        mcsa_lines_check(builder.lines, mcsa_bad_input("--columns applies only to a table"));
    if (builder.lines->status.code == MCSA_OK && !mcsa_builder_finish(arena, &builder, options))
        mcsa_blame_ignored(builder.lines, builder.model.ignored);
    if (builder.end_mark != MCSA_NO_COLUMN)
        mcsa_refuse_column(&builder.table, builder.end_mark, "mark where episodes end",
                           "terminated");
    *model = builder.model;
    return builder.lines->status;
}

mcsa_status mcsa_model_load(mcsa_arena *arena, const char *name, mcsa_model_options options,
                            mcsa_model *model)
{
    MCSA_SCRATCH(scratch);
    mcsa_lines lines;
    MCSA_TRY(mcsa_model_open(&scratch, name, options.skip, &lines));
    return mcsa_model_read(arena, lines, options, model);
}

mcsa_status mcsa_model_state(const mcsa_model *model, const char *label, size_t *state)
{
    MCSA_SCRATCH(scratch);
    mcsa_labels states;
    uint32_t number;
    MCSA_TRY(mcsa_labels_from(&scratch, model->visible_states, model->mdp->state_names, &states));
    MCSA_TRY(mcsa_labels_require(&states, "state", label, &number));
    *state = number;
    return mcsa_ok();
}
