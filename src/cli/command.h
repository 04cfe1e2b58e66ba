/* A command is a table: src/cli/commands/NAME.c exports NAME_command, and make registers it.
 * The table drives the parsing, --help and the manual page. */
#ifndef MCSA_CLI_COMMAND_H
#define MCSA_CLI_COMMAND_H

#include <stdbool.h>

#include "io/json.h"
#include "manuscript/document.h"

/* Only a list may be given more than once. */
typedef enum { CLI_FLAG, CLI_TEXT, CLI_NUMBER, CLI_COUNT, CLI_LIST } cli_kind;

typedef struct {
    const char *name;
    cli_kind kind;
    const char *placeholder; /* "FILE"; NULL for a flag */
    const char *fallback;    /* the default, as it would be typed; or NULL */
    const char *help;
} cli_option;

/* Groups of options that several commands share. Every command takes --json and --help. */
enum { CLI_CSV = 1, CLI_PLOT = 2, CLI_THREADS = 4, CLI_RANDOM = 8 | CLI_THREADS };

/* Entries for the options of a command that reads a table. */
#define CLI_SKIP_OPTION                                                                            \
    {                                                                                              \
        "skip", CLI_COUNT, "N", NULL, "pass over the first N lines of the table"                   \
    }

#define CLI_ROWS_OPTION                                                                            \
    {                                                                                              \
        "rows", CLI_COUNT, "N", NULL, "read only the first N rows of numbers"                      \
    }

typedef struct cli_call cli_call;

typedef struct {
    const char *name, *operands, *summary;
    const char *description; /* optional: one paragraph */
    const char *examples;    /* one command on each line */
    int position;            /* in the list of commands */
    size_t fewest_operands, most_operands;
    unsigned shares;
    const cli_option *options; /* optional; ends with {0} */
    mcsa_status (*run)(cli_call *call);
    mcsa_status (*more_help)(cli_call *call); /* optional: follows the usual help */
} cli_command;

typedef struct {
    const cli_option *option;
    const char *text;
} cli_given;

struct cli_call {
    const cli_command *command;
    mcsa_arena *arena; /* lasts until the program ends */
    size_t operand_count, given_count;
    const char *const *operands;
    cli_given *given; /* in the order typed, for an option that may be repeated */
    mcsa_source source;
    bool json;
    bool bad_news; /* set by the command, for exit status 1 */
};

extern const cli_command *const command_registry[];

/* The command's i-th option, the shared ones last; NULL past the end. */
const cli_option *cli_option_at(const cli_command *command, size_t i);

/* Reads the words that follow the program's name. Values are checked against their kinds. */
mcsa_status cli_parse(cli_call *call, int count, char **words);

/* An option's last value, else its default, else NULL, NaN or 0. */
bool cli_has(const cli_call *call, const char *name);
const char *cli_text(const cli_call *call, const char *name);
double cli_number(const cli_call *call, const char *name);
uint64_t cli_count(const cli_call *call, const char *name);

/* Prints the object, and releases it. */
mcsa_status cli_print_json(json_t *object);

/* console.c: Progress and colour, where there is a terminal to show them. */

/* Shows nothing until the work has taken half a second. It leaves the cursor at the start of the
 * line; clear it before printing results. */
void cli_progress(double fraction);
void cli_clear_progress(void);

bool cli_colour(void);

/* overwrite.c: A command never saves a result over an input, a read-only file or another of its
 * results. */

/* Refuses a path that is one of the call's inputs, under any name, or is read-only. */
mcsa_status cli_check_output(const cli_call *call, const char *path);

/* The same for every option that names a file to write; and no two may name the same one. */
mcsa_status cli_check_outputs(const cli_call *call);

/* Refuses options that would write over a file that an input includes. */
mcsa_status cli_check_included(const cli_call *call, const mcsa_document *document);

/* help.c: --help and the manual page, from the command tables. */

void cli_list_commands(FILE *out);
void cli_print_help(const cli_command *command);
void cli_print_manual(void);

/* "--seed N", and what it does, with its default. */
const char *cli_option_usage(mcsa_arena *arena, const cli_option *option);
const char *cli_option_help(mcsa_arena *arena, const cli_option *option);

/* The command that follows `previous` in the listing: NULL for the first, and after the last. */
const cli_command *cli_next_command(const cli_command *previous);

#endif
