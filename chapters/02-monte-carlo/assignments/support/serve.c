/* The grader's main: answers the calls on standard input. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>

#include "runner.h"

static const volatile int *last_error;

/* A crash just after malloc has failed is a lack of memory. */
static void crash(int number)
{
    if (*last_error == ENOMEM)
        _Exit(RUNNER_OUT_OF_MEMORY);
    signal(number, SIG_DFL);
}

int main(void)
{
    last_error = &errno;
    signal(SIGSEGV, crash);
    for (RunnerReply reply; runner_call(stdin, &reply); fflush(stdout)) {
        if (reply.error) {
            printf("@error %d %s\n", reply.number, reply.error);
            continue;
        }
        printf("@answer %d", reply.number);
        for (int i = 0; i < reply.answer.length; i++)
            printf(" %.17g", reply.answer.at[i]);
        putchar('\n');
    }
    return 0;
}
