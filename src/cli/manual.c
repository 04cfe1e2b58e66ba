/* The manual page, in roff, from the command tables. */
#include <ctype.h>
#include <string.h>

#include "cli/command.h"

/* No line can be taken for a request, and punctuation stays as it would be typed. */
static void write_text(const char *text)
{
    fputs("\\&", stdout);
    for (; *text; text++)
        if (strchr("-'^\\", *text))
            printf("\\N'%d'", *text);
        else if (putchar(*text) == '\n')
            fputs("\\&", stdout);
    putchar('\n');
}

static void write_command(const cli_command *command)
{
    MCSA_SCRATCH(scratch);
    puts(".SS");
    write_text(mcsa_format(&scratch, "mcsa %s %s", command->name, command->operands));
    write_text(mcsa_format(&scratch, "%c%s. %s", toupper(*command->summary), command->summary + 1,
                           command->description ? command->description : ""));
    const cli_option *option;
    for (size_t i = 0; (option = cli_option_at(command, i)); i++) {
        puts(".TP\n.B");
        write_text(cli_option_usage(&scratch, option));
        write_text(cli_option_help(&scratch, option));
    }
    puts(".PP\n.EX");
    write_text(command->examples);
    puts(".EE");
}

void cli_print_manual(void)
{
    puts(".TH MCSA 1 \"\" \"mcsa " MCSA_VERSION "\"\n"
         ".SH NAME\nmcsa \\- check a chapter on Monte Carlo learning and stochastic approximation\n"
         ".SH SYNOPSIS\n.B mcsa\n.I command\n.RI [ options ]\n.SH COMMANDS");
    for (const cli_command *each = cli_next_command(NULL); each; each = cli_next_command(each))
        write_command(each);
    puts(".SH EXIT STATUS\n.TP\n0\nDone.\n"
         ".TP\n1\nIt ran, and the answer is bad news, such as a verdict that is not as recorded.\n"
         ".TP\n2\nBad input, or a failed read or write.\n"
         ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nTurns colour off.\n"
         ".SH SEE ALSO\nThe full manual is installed in\n.IR share/doc/mcsa .");
}
