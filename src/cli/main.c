/* Exit 0: done. Exit 1: it ran, and the answer is bad news. Exit 2: it could not run. */
#include <flint/flint.h>
#include <gmp.h>
#include <gsl/gsl_errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/nearest.h"
#include "cli/command.h"
#include "io/terminal.h"

static mcsa_status find_command(const char *name, const cli_command **command)
{
    mcsa_nearest nearest = {.typed = name};
    for (const cli_command *const *each = command_registry; *each; each++) {
        *command = *each;
        if (strcmp(name, (*each)->name) == 0)
            return mcsa_ok();
        mcsa_nearest_offer(&nearest, (*each)->name);
    }
    return mcsa_bad_input("there is no command '%s'; did you mean '%s'?", name, nearest.best);
}

static mcsa_status run(cli_call *call, int count, char **words)
{
    if (count == 2 && strcmp(*words, "help") == 0) {
        words[0] = words[1];
        words[1] = "--help";
    }
    if (count == 0 || !strcmp(*words, "--help") || !strcmp(*words, "-h") ||
        !strcmp(*words, "help")) {
        cli_list_commands(stdout);
        return mcsa_ok();
    }
    if (strcmp(*words, "--version") == 0) {
        puts("mcsa " MCSA_VERSION);
        return mcsa_ok();
    }
    if (strcmp(*words, "--manual") == 0) {
        cli_print_manual();
        return mcsa_ok();
    }
    MCSA_TRY(find_command(*words, &call->command));
    MCSA_TRY(cli_parse(call, count, words));
    if (!cli_has(call, "help")) {
        MCSA_TRY(cli_check_outputs(call));
        return call->command->run(call);
    }
    cli_print_help(call->command);
    return call->command->more_help ? call->command->more_help(call) : mcsa_ok();
}

/* Jansson would leave out whatever it had no room for, and carry on. FLINT and GMP would abort. */
static void *or_stop(void *memory)
{
    if (!memory) {
        fputs("mcsa: out of memory\n", stderr);
        exit(2);
    }
    return memory;
}

static void *allocate(size_t size)
{
    return or_stop(malloc(size));
}

static void *allocate_zeroed(size_t count, size_t size)
{
    return or_stop(calloc(count, size));
}

static void *reallocate(void *memory, size_t size)
{
    return or_stop(realloc(memory, size));
}

static void *reallocate_limbs(void *memory, size_t old_size, size_t size)
{
    (void)old_size;
    return reallocate(memory, size);
}

int main(int count, char **words)
{
    MCSA_SCRATCH(arena);
    gsl_set_error_handler_off();
    signal(SIGXFSZ, SIG_IGN); /* so that a file past its quota is a failed write like any other */
    json_set_alloc_funcs(allocate, free);
    __flint_set_memory_functions(allocate, allocate_zeroed, reallocate, free);
    mp_set_memory_functions(allocate, reallocate_limbs, NULL);
    cli_call call = {.arena = &arena};
    mcsa_status status = run(&call, count - 1, words + 1);
    cli_clear_progress();
    if (arena.failed)
        status = mcsa_no_memory();
    if (status.code == MCSA_OK && (fflush(stdout) != 0 || ferror(stdout)))
        status = mcsa_system_error("cannot write the output");
    if (status.code == MCSA_OK)
        return call.bad_news;
    fputs("mcsa: ", stderr);
    mcsa_print_plain(stderr, status.message);
    fputc('\n', stderr);
    return 2;
}
