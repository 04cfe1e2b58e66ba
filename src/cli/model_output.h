/* Results about a model, in the user's terms: labels, costs where the file has costs, and no state
 * that the file does not name. */
#ifndef MCSA_CLI_MODEL_OUTPUT_H
#define MCSA_CLI_MODEL_OUTPUT_H

#include "cli/model_options.h"
#include "io/lines.h"
#include "io/sheet.h"

enum { CLI_ROWS_SHOWN = 200, CLI_POINTS_DRAWN = 1000, CLI_MOST_VALUE_COLUMNS = 3 };

/* Turns rewards back into the file's costs, if it has costs. Returns the array. */
double *cli_as_in_file(const mcsa_model *model, size_t count, double *values);

/* The columns that were not read: as a line, if there are any, and as a list. */
void cli_print_ignored(const char *const *ignored);
json_t *cli_ignored_json(const char *const *ignored);

/* A line giving the model's size and discount. */
void cli_print_model(const mcsa_model *model);

/* Adds the same to a JSON object, with the horizon unless it is NULL. */
void cli_describe_model(json_t *object, const mcsa_model *model, const uint64_t *horizon);

/* The columns `state` and `action`, with a row for each pair. */
mcsa_status cli_pair_columns(mcsa_arena *arena, const mcsa_mdp *mdp, mcsa_column columns[2]);

/* A policy beside some values. */
typedef struct {
    const mcsa_model *model;
    const mcsa_policy *policy;
    const bool *tied; /* by pair: as good, or as probable, as the policy's own action */
    size_t value_count;
    const mcsa_column *values; /* by state; the first is the policy's own */
} cli_policy_report;

/* Marks each state's most probable pairs. NULL if memory has run out. */
const bool *cli_most_probable(mcsa_arena *arena, const mcsa_policy *policy);

/* Adds `states`, `policy`, `ties` and a list for each column of values. */
void cli_describe_policy(json_t *object, cli_policy_report report);

/* Of one report, a table that can be read back as a policy file. Several are the stages of a finite
 * horizon, and their rows begin with the time t. */
mcsa_status cli_policy_sheet(mcsa_arena *arena, size_t count, const cli_policy_report *reports,
                             mcsa_sheet *sheet);

/* Writes the sheet to the file that --csv names, if any. */
mcsa_status cli_save_csv(const cli_call *call, mcsa_sheet sheet);

/* Arrows and values on a grid; a map where the states' labels give two coordinates; and for any
 * other model, values by state. */
mcsa_status cli_plot_policy(cli_policy_report report, const char *title, const char *path);

/* estimate_log.c: `mcsa estimate` on logged episodes. */

/* The file is open and unread. */
mcsa_status cli_estimate_log(const cli_call *call, mcsa_lines lines);

#endif
