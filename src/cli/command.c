#include "cli/command.h"

#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/nearest.h"
#include "io/number.h"

enum { MOST_OPTIONS = 40, FIRST_OPTION = 256, MOST_THREADS = 1024 };

#define QUOTED(text) #text
#define AS_TEXT(macro) QUOTED(macro)

static const struct {
    unsigned group;
    cli_option option;
} shared[] = {
    {CLI_CSV, {"csv", CLI_TEXT, "FILE", NULL, "save the table as CSV"}},
    {CLI_PLOT, {"plot", CLI_TEXT, "FILE", NULL, "draw the result as .svg, .png or .pdf"}},
    {CLI_RANDOM, {"seed", CLI_COUNT, "N", AS_TEXT(MCSA_DEFAULT_SEED), "any 64-bit whole number"}},
    {CLI_THREADS, {"threads", CLI_COUNT, "N", NULL, "changes no result; otherwise one a core"}},
    {CLI_RANDOM, {"rng", CLI_TEXT, "NAME", NULL, "use a GSL generator, such as mt19937"}},
    {0, {"json", CLI_FLAG, NULL, NULL, "print one JSON object"}},
    {0, {"help", CLI_FLAG, NULL, NULL, "show this help"}},
};

const cli_option *cli_option_at(const cli_command *command, size_t i)
{
    for (const cli_option *own = command->options; own && own->name; own++)
        if (i-- == 0)
            return own;
    for (size_t s = 0; s < MCSA_COUNT(shared); s++)
        if ((shared[s].group & ~command->shares) == 0 && i-- == 0)
            return &shared[s].option;
    return NULL;
}

/* Digits are read exactly; 1e6 is a count too. */
static bool read_count(const char *text, uint64_t *count)
{
    if (*text && !text[strspn(text, "0123456789")]) {
        errno = 0;
        *count = strtoull(text, NULL, 10);
        return errno == 0;
    }
    double value;
    if (!mcsa_read_number(text, &value) || value < 0 || value > 0x1p53 || value != floor(value))
        return false;
    *count = (uint64_t)value;
    return true;
}

static mcsa_status check_value(const cli_option *option, const char *text)
{
    double number;
    uint64_t count;
    if (option->kind == CLI_NUMBER && !mcsa_read_number(text, &number))
        return mcsa_bad_input("--%s needs a number, such as 0.5, not '%s'", option->name, text);
    if (option->kind == CLI_COUNT && !read_count(text, &count))
        return mcsa_bad_input("--%s needs a whole number from 0 to 2^64 - 1, not '%s'",
                              option->name, text);
    return mcsa_ok();
}

static mcsa_status unknown_option(const cli_command *command, const char *word)
{
    mcsa_nearest nearest = {.typed = word + strspn(word, "-")};
    for (size_t i = 0; cli_option_at(command, i); i++)
        mcsa_nearest_offer(&nearest, cli_option_at(command, i)->name);
    if (nearest.distance > (strlen(nearest.typed) + 1) / 2)
        return mcsa_bad_input("%s has no option '%s'; see 'mcsa %s --help'", command->name, word,
                              command->name);
    return mcsa_bad_input("%s has no option '%s'; did you mean '--%s'?", command->name, word,
                          nearest.best);
}

static mcsa_status read_options(cli_call *call, int count, char **words)
{
    struct option table[MOST_OPTIONS + 1] = {{0}};
    const cli_option *option;
    for (size_t i = 0; i < MOST_OPTIONS && (option = cli_option_at(call->command, i)); i++)
        table[i] =
            (struct option){option->name, option->kind != CLI_FLAG, NULL, FIRST_OPTION + (int)i};
    for (int found; (found = getopt_long(count, words, ":h", table, NULL)) != -1;) {
        if (found == ':')
            return mcsa_bad_input("%s needs a value", words[optind - 1]);
        if (found == '?' && optopt > 0 && optopt < FIRST_OPTION)
            return unknown_option(call->command, mcsa_format(call->arena, "-%c", optopt));
        if (found == '?')
            return unknown_option(call->command, words[optind - 1]);
        option = found == 'h' ? &shared[MCSA_COUNT(shared) - 1].option
                              : cli_option_at(call->command, (size_t)(found - FIRST_OPTION));
        const char *text = optarg ? optarg : "";
        MCSA_TRY(check_value(option, text));
        if (option->kind != CLI_LIST && option->kind != CLI_FLAG && cli_has(call, option->name))
            return mcsa_bad_input("--%s is given twice, as '%s' and '%s'; keep one", option->name,
                                  cli_text(call, option->name), text);
        call->given[call->given_count++] = (cli_given){option, text};
    }
    call->operands = (const char *const *)words + optind;
    call->operand_count = (size_t)(count - optind);
    return mcsa_ok();
}

static mcsa_status choose_source(cli_call *call)
{
    uint64_t threads = cli_count(call, "threads");
    if (cli_has(call, "threads") && (threads < 1 || threads > MOST_THREADS))
        return mcsa_bad_input("--threads must be from 1 to %d", MOST_THREADS);
    call->source =
        mcsa_source_seeded(cli_text(call, "seed") ? cli_count(call, "seed") : MCSA_DEFAULT_SEED);
    call->source.workers = (mcsa_workers){(int)threads, cli_progress};
    return cli_has(call, "rng") ? mcsa_source_use(&call->source, cli_text(call, "rng")) : mcsa_ok();
}

mcsa_status cli_parse(cli_call *call, int count, char **words)
{
    const cli_command *command = call->command;
    size_t letters = 0;
    for (int i = 0; i < count; i++)
        letters += strlen(words[i]);
    call->given = MCSA_NEW(call->arena, cli_given, letters);
    if (!call->given)
        return mcsa_no_memory();
    MCSA_TRY(read_options(call, count, words));
    call->json = cli_has(call, "json");
    if (!cli_has(call, "help") && call->operand_count < command->fewest_operands)
        return mcsa_bad_input("%s needs %s; see 'mcsa %s --help'", command->name, command->operands,
                              command->name);
    if (call->operand_count > command->most_operands)
        return mcsa_bad_input("%s did not expect '%s'; see 'mcsa %s --help'", command->name,
                              call->operands[command->most_operands], command->name);
    return choose_source(call);
}

static const char *typed(const cli_call *call, const char *name)
{
    for (size_t i = call->given_count; i-- > 0;)
        if (strcmp(call->given[i].option->name, name) == 0)
            return call->given[i].text;
    return NULL;
}

bool cli_has(const cli_call *call, const char *name)
{
    return typed(call, name) != NULL;
}

const char *cli_text(const cli_call *call, const char *name)
{
    const char *text = typed(call, name);
    const cli_option *option;
    for (size_t i = 0; !text && (option = cli_option_at(call->command, i)); i++)
        if (strcmp(option->name, name) == 0)
            text = option->fallback;
    return text;
}

double cli_number(const cli_call *call, const char *name)
{
    const char *text = cli_text(call, name);
    double value;
    return text && mcsa_read_number(text, &value) ? value : NAN;
}

uint64_t cli_count(const cli_call *call, const char *name)
{
    const char *text = cli_text(call, name);
    uint64_t count;
    return text && read_count(text, &count) ? count : 0;
}

mcsa_status cli_print_json(json_t *object)
{
    cli_clear_progress();
    if (!object)
        return mcsa_no_memory();
    char *text = json_dumps(object, JSON_INDENT(1));
    json_decref(object);
    if (!text)
        return mcsa_no_memory();
    /* Jansson escapes the control characters below the space, but not U+007F to U+009F. */
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        if (*c == 0x7f || (*c == 0xc2 && c[1] < 0xa0))
            printf("\\u%04x", *c == 0x7f ? *c : *++c);
        else
            putchar_unlocked(*c);
    free(text);
    return putchar('\n') != EOF ? mcsa_ok() : mcsa_system_error("cannot write the output");
}
