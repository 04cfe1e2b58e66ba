#include "cli/model_options.h"

#include <string.h>

/* All that a repeated option was given, or NULL. */
static const char *joined(const cli_call *call, const char *name)
{
    const char *list = NULL;
    for (const cli_given *each = call->given; each < call->given + call->given_count; each++)
        if (strcmp(each->option->name, name) == 0)
            list = list ? mcsa_format(call->arena, "%s,%s", list, each->text) : each->text;
    return list;
}

mcsa_model_options cli_model_options(const cli_call *call)
{
    double *gamma = cli_has(call, "gamma") ? MCSA_NEW(call->arena, double, 1) : NULL;
    if (gamma)
        *gamma = cli_number(call, "gamma");
    return (mcsa_model_options){gamma, joined(call, "terminal"), call->source.workers.threads,
                                .columns = joined(call, "columns")};
}

mcsa_status cli_read_model(const cli_call *call, mcsa_lines lines, mcsa_model *model)
{
    mcsa_model_options options = cli_model_options(call);
    MCSA_TRY(mcsa_arena_status(call->arena));
    return mcsa_model_read(call->arena, lines, options, model);
}

mcsa_status cli_load_model(const cli_call *call, const char *name, mcsa_model *model)
{
    mcsa_lines lines;
    MCSA_TRY(mcsa_model_open(call->arena, name, cli_count(call, "skip"), &lines));
    return cli_read_model(call, lines, model);
}
