#include "cli/recursion.h"

static mcsa_status sgd(cli_call *call)
{
    return cli_run_recursion(call, true);
}

static const cli_option options[] = {
    {"loss", CLI_TEXT, "FORMULA", NULL, "the loss on one sample, in w or w1, w2, ..."},
    {"step", CLI_TEXT, "FORMULA", NULL,
     "the step size, for the literal recursion in your own units"},
    {"start", CLI_TEXT, "W,...", "0", "the first iterate: one number, or one for each unknown"},
    {"batch", CLI_COUNT, "B", "1", "samples whose gradients are averaged in each step"},
    CLI_RECURSION_OPTIONS,
    {0},
};

const cli_command sgd_command = {
    .name = "sgd",
    .operands = "",
    .summary = "minimise your own loss by stochastic gradient descent",
    .description =
        "Differentiates the loss, descends on many paths, sets them beside the minimiser "
        "of the mean loss, and says which conditions of Theorem 2.1 hold. With no --step it first "
        "changes the unknowns linearly to suit the curvature, and chooses the step, and if need be "
        "a larger batch or more steps, to end near the least loss. Unless you give --start, "
        "it starts elsewhere if 0 leads to no minimum. In the loss, 'linear' "
        "stands for w0 + w1*a + w2*b + ... over all the columns of numbers that it does not name. "
        "With neither --data nor --sample the descent is exact. Exits 1 if the paths miss the "
        "minimum.",
    .examples =
        "mcsa sgd --loss '(w - x)^2 / 2' --sample normal:1,2 --step 1/k\n"
        "mcsa sgd --loss '(w1 + w2*x - sin(x))^2' --sample normal:0,1 --batch 16 --plot fit.svg",
    .position = 42,
    .shares = CLI_RANDOM | CLI_CSV | CLI_PLOT,
    .options = options,
    .run = sgd,
};
