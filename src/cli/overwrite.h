/* A command never saves its result over a file that it was given to read. */
#ifndef MCSA_CLI_OVERWRITE_H
#define MCSA_CLI_OVERWRITE_H

#include "cli/command.h"

/* Refuses a path that is one of the call's inputs, under any name. */
mcsa_status cli_check_output(const cli_call *call, const char *path);

/* The same for every option that names a file to write. */
mcsa_status cli_check_outputs(const cli_call *call);

#endif
