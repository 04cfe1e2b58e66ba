#include "cli/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static bool showing;

void cli_progress(double fraction)
{
    static double next_at;
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    double now = (double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec;
    if (next_at == 0)
        next_at = now + 0.5;
    if (now < next_at)
        return;
    next_at = now + 0.1;
    showing = isatty(STDERR_FILENO);
    if (showing)
        fprintf(stderr, "%3.0f%%\r", 100 * fraction);
}

void cli_clear_progress(void)
{
    if (showing)
        fputs("    \r", stderr);
    showing = false;
}

bool cli_colour(void)
{
    const char *refusal = getenv("NO_COLOR");
    return isatty(STDOUT_FILENO) && !(refusal && *refusal);
}
