#include "cli/recursion.h"

static mcsa_status root(cli_call *call)
{
    return cli_run_recursion(call, false);
}

static const cli_option options[] = {
    {"g", CLI_TEXT, "FORMULA", NULL, "the function of w whose root is wanted"},
    {"step", CLI_TEXT, "FORMULA", "1/k", "the step size, in k = 1, 2, ..."},
    {"start", CLI_TEXT, "W", "0", "the first iterate, w_1"},
    {"noise", CLI_TEXT, "LAW", NULL, "normal:SD, uniform:HALFWIDTH, sign:SIZE, t:DF or none"},
    CLI_RECURSION_OPTIONS,
    {0},
};

const cli_command root_command = {
    .name = "root",
    .operands = "",
    .summary = "find a root of your own function by Robbins-Monro",
    .description = "Runs w <- w - step * (g(w) + noise) on many paths, sets them beside the root "
                   "found without noise, and says which conditions of Theorem 2.1 hold. The noise "
                   "is normal:1 by default. With --data or --sample it is none, since g is then "
                   "itself the noisy observation. Exits 1 if the paths miss the root.",
    .examples = "mcsa root --g 'w + 0.5*sin(w) - 1'\n"
                "mcsa root --g 'w^3 - 5' --step '1/(k+8)' --plot paths.svg\n"
                "mcsa root --g '(x <= w) - 0.9' --sample normal:0,1 --step '10/(k+3)'",
    .position = 41,
    .shares = CLI_RANDOM | CLI_CSV | CLI_PLOT,
    .options = options,
    .run = root,
};
