/* What root and sgd share: their options (recursion.c), what they print (recursion_report.c,
 * recursion_remedy.c) and the files that they save (recursion_files.c). */
#ifndef MCSA_CLI_RECURSION_H
#define MCSA_CLI_RECURSION_H

#include "cli/command.h"
#include "cli/table_options.h"
#include "diagnose/diagnose.h"

/* Entries for a command's table of options. */
// clang-format off
#define CLI_RECURSION_OPTIONS \
    {"data", CLI_TEXT, "FILE", NULL, "draw rows of this table, and use its columns by name"}, \
    CLI_SKIP_OPTION, CLI_ROWS_OPTION, CLI_MISSING_OPTION, \
    {"sample", CLI_TEXT, "LAW", NULL, "draw x from normal:MEAN,SD"}, \
    {"steps", CLI_COUNT, "K", "1000", "steps on each path, ending at w_(K+1)"}, \
    {"paths", CLI_COUNT, "R", "1000", "independent paths"}
// clang-format on

/* Runs sgd or root, as the call's options describe it. */
mcsa_status cli_run_recursion(cli_call *call, bool is_loss);

typedef struct {
    const char *noise; /* as typed, or NULL where the command has no such option */
    mcsa_problem problem;
    mcsa_study study;
    mcsa_outcome outcome;
    mcsa_remedy remedy;
} cli_recursion;

void cli_print_recursion(const cli_call *call, const cli_recursion *run);
json_t *cli_recursion_json(const cli_call *call, const cli_recursion *run);

/* The remedy as an object that maps each option to its new value, or to null to leave it out. */
json_t *cli_remedy_options(mcsa_arena *arena, const cli_recursion *run);
/* The same, as something to type. NULL if there is no remedy. */
const char *cli_remedy_text(mcsa_arena *arena, const cli_recursion *run);

/* One line that echoes a parameter; nothing if it is NULL. */
void cli_print_setting(const char *name, const char *text);

/* Conditions are numbered from 1. */
void cli_print_condition(int number, mcsa_condition condition);
json_t *cli_condition_json(int number, mcsa_condition condition);

mcsa_status cli_save_bands(const cli_recursion *run, const char *path);
mcsa_status cli_plot_bands(const cli_recursion *run, const char *path);

#endif
