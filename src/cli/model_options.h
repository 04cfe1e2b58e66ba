/* The MODEL that solve, estimate, learn and verify take. */
#ifndef MCSA_CLI_MODEL_OPTIONS_H
#define MCSA_CLI_MODEL_OPTIONS_H

#include "cli/command.h"
#include "io/model_file.h"

/* Entries for a command's table of options. */
#define CLI_MODEL_OPTIONS                                                                          \
    {"gamma", CLI_NUMBER, "G", NULL, "the discount, in place of the model's own"},                 \
        CLI_SKIP_OPTION,                                                                           \
        {"columns", CLI_LIST, "ROLE=NAME", NULL,                                                   \
         "a table's own headings: state=stage,ignore=note"},                                       \
    {                                                                                              \
        "terminal", CLI_LIST, "A,B", NULL, "states at which an episode ends"                       \
    }

#define CLI_POLICY_SKIP_OPTION                                                                     \
    {                                                                                              \
        "policy-skip", CLI_COUNT, "N", NULL, "pass over the first N lines of the policy file"      \
    }

/* Those options, as the readers take them. */
mcsa_model_options cli_model_options(const cli_call *call);

/* Loads a file or a built-in model, with those options applied. */
mcsa_status cli_load_model(const cli_call *call, const char *name, mcsa_model *model);

/* The same, from a file that mcsa_model_open has opened. */
mcsa_status cli_read_model(const cli_call *call, mcsa_lines lines, mcsa_model *model);

#endif
