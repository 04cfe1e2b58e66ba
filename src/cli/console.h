/* Progress and colour, where there is a terminal to show them. */
#ifndef MCSA_CLI_CONSOLE_H
#define MCSA_CLI_CONSOLE_H

#include <stdbool.h>

/* Shows nothing until the work has taken half a second. It leaves the cursor at the start of the
 * line; clear it before printing results. */
void cli_progress(double fraction);
void cli_clear_progress(void);

bool cli_colour(void);

#endif
