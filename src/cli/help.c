#include "cli/command.h"

#include <string.h>

#include "io/terminal.h"

const cli_command *cli_next_command(const cli_command *previous)
{
    const cli_command *next = NULL;
    for (const cli_command *const *each = command_registry; *each; each++)
        if ((!previous || (*each)->position > previous->position) &&
            (!next || (*each)->position < next->position))
            next = *each;
    return next;
}

void cli_list_commands(FILE *out)
{
    fputs("mcsa checks a chapter on Monte Carlo learning and stochastic approximation, and runs\n"
          "its methods on your own problems.\n\nUsage: mcsa COMMAND [options]\n\n",
          out);
    for (const cli_command *each = cli_next_command(NULL); each; each = cli_next_command(each))
        fprintf(out, "  %-12s%s\n", each->name, each->summary);
    fputs("\nExamples:\n  mcsa verify\n  mcsa explain dvoretzky\n  mcsa figure fig-2-2\n\n"
          "'mcsa COMMAND --help' lists a command's options; 'mcsa --version' gives the version.\n",
          out);
}

const char *cli_option_usage(mcsa_arena *arena, const cli_option *option)
{
    return mcsa_format(arena, "--%s %s", option->name,
                       option->placeholder ? option->placeholder : "");
}

const char *cli_option_help(mcsa_arena *arena, const cli_option *option)
{
    return option->fallback ? mcsa_format(arena, "%s (default %s)", option->help, option->fallback)
                            : option->help;
}

void cli_print_help(const cli_command *command)
{
    MCSA_SCRATCH(scratch);
    printf("mcsa %s: %s\n\nUsage: mcsa %s %s%s[options]\n\n", command->name, command->summary,
           command->name, command->operands, *command->operands ? " " : "");
    if (command->description) {
        mcsa_print_wrapped(stdout, 0, "", command->description);
        putchar('\n');
    }
    const cli_option *option;
    for (size_t i = 0; (option = cli_option_at(command, i)); i++)
        mcsa_print_wrapped(stdout, 24,
                           mcsa_format(&scratch, "  %s", cli_option_usage(&scratch, option)),
                           cli_option_help(&scratch, option));
    puts("\nExamples:");
    for (const char *line = command->examples; *line; line += *line == '\n') {
        int length = (int)strcspn(line, "\n");
        printf("  %.*s\n", length, line);
        line += length;
    }
}
