#include "cli/model_options.h"

#include <string.h>

mcsa_status cli_read_model(const cli_call *call, mcsa_lines lines, mcsa_model *model)
{
    double gamma = cli_number(call, "gamma");
    mcsa_model_options options = {.gamma = cli_has(call, "gamma") ? &gamma : NULL,
                                  .threads = call->source.workers.threads};
    for (const cli_given *each = call->given; each < call->given + call->given_count; each++)
        if (strcmp(each->option->name, "terminal") == 0)
            options.terminal = options.terminal
                                   ? mcsa_format(call->arena, "%s,%s", options.terminal, each->text)
                                   : each->text;
    return mcsa_model_read(call->arena, lines, options, model);
}

mcsa_status cli_load_model(const cli_call *call, const char *name, mcsa_model *model)
{
    mcsa_lines lines;
    MCSA_TRY(mcsa_model_open(call->arena, name, cli_count(call, "skip"), &lines));
    return cli_read_model(call, lines, model);
}
