/* --help and the manual page, from the command tables. */
#ifndef MCSA_CLI_HELP_H
#define MCSA_CLI_HELP_H

#include "cli/command.h"

void cli_list_commands(FILE *out);
void cli_print_help(const cli_command *command);
void cli_print_manual(void);

/* "--seed N", and what it does, with its default. */
const char *cli_option_usage(mcsa_arena *arena, const cli_option *option);
const char *cli_option_help(mcsa_arena *arena, const cli_option *option);

/* The command that follows `previous` in the listing: NULL for the first, and after the last. */
const cli_command *cli_next_command(const cli_command *previous);

#endif
