/* A remedy, as the options that a user would change. */
#include <inttypes.h>

#include "cli/recursion.h"

enum { MOST_CHANGES = 6 };

typedef struct {
    size_t count;
    struct {
        const char *option, *value; /* with no value, the option is left out */
    } items[MOST_CHANGES];
} changes;

static void add(changes *list, const char *option, const char *value)
{
    list->items[list->count].option = option;
    list->items[list->count].value = value;
    list->count++;
}

static changes changes_of(mcsa_arena *arena, const cli_recursion *run)
{
    mcsa_run_settings before = run->problem.spec.settings, after = run->remedy.settings;
    changes list = {0};
    if (run->remedy.formula)
        add(&list, "g", run->remedy.formula);
    if (run->remedy.start)
        add(&list, "start", run->remedy.start);
    if (before.step && (!after.step || strcmp(before.step, after.step) != 0))
        add(&list, "step", after.step);
    if (after.may_change_batch && !before.may_change_batch)
        add(&list, "batch", NULL);
    if (after.may_change_steps && !before.may_change_steps)
        add(&list, "steps", NULL);
    else if (after.steps != before.steps)
        add(&list, "steps", mcsa_format(arena, "%" PRIu64, after.steps));
    if (after.paths != before.paths)
        add(&list, "paths", mcsa_format(arena, "%" PRIu64, after.paths));
    return list;
}

json_t *cli_remedy_options(mcsa_arena *arena, const cli_recursion *run)
{
    if (!run->remedy.found)
        return json_null();
    changes list = changes_of(arena, run);
    json_t *object = json_object();
    for (size_t i = 0; i < list.count; i++)
        json_object_set_new(object, list.items[i].option, mcsa_json_text(list.items[i].value));
    return object;
}

static const char *for_the_shell(mcsa_arena *arena, const char *text)
{
    if (!text[strspn(text, "0123456789.,e+-")])
        return text;
    const char *quoted = "'";
    for (const char *mark; (mark = strchr(text, '\'')); text = mark + 1)
        quoted = mcsa_format(arena, "%s%.*s'\\''", quoted, (int)(mark - text), text);
    return mcsa_format(arena, "%s%s'", quoted, text);
}

const char *cli_remedy_text(mcsa_arena *arena, const cli_recursion *run)
{
    if (!run->remedy.found)
        return NULL;
    changes list = changes_of(arena, run);
    const char *use = "", *leave = "";
    for (size_t i = 0; i < list.count; i++) {
        const char *option = list.items[i].option, *value = list.items[i].value;
        if (value)
            use = mcsa_format(arena, "%s --%s %s", *use ? use : "use", option,
                              for_the_shell(arena, value));
        else
            leave = mcsa_format(arena, "%s%s --%s", leave, *leave ? " and" : "leave out", option);
    }
    return mcsa_format(arena, "%s%s%s", leave, *leave && *use ? ", and " : "", use);
}
