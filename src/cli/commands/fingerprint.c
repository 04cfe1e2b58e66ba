#include <string.h>

#include "cli/claims.h"
#include "io/lines.h"

/* Each line has a claim's id, a space and its statement. */
static mcsa_status print_lock(mcsa_arena *arena, const char *path)
{
    mcsa_lines lines;
    mcsa_lock lock = {0};
    MCSA_TRY(mcsa_lines_open(arena, path, &lines));
    while (mcsa_lines_next(&lines) && mcsa_lines_check_text(&lines, lines.text)) {
        MCSA_SCRATCH(scratch);
        int length = (int)strcspn(lines.text, " ");
        mcsa_confirmation entry = {.id = mcsa_format(arena, "%.*s", length, lines.text),
                                   .state = MCSA_REWORDED};
        mcsa_bytes statement = {lines.text + length, strlen(lines.text + length)};
        mcsa_manuscript text;
        MCSA_TRY(mcsa_manuscript_from(&scratch, statement, false, &text));
        MCSA_TRY(
            mcsa_fingerprint_of(arena, &text, (mcsa_span){0, text.symbol_count}, &entry.wording));
        MCSA_TRY(mcsa_lock_set(arena, &lock, entry));
    }
    MCSA_TRY(lines.status);
    return mcsa_lock_write(stdout, &lock);
}

static mcsa_status fingerprint(cli_call *call)
{
    if (cli_has(call, "statements") == cli_has(call, "text"))
        return mcsa_bad_input("give either --text, with the audited text, or --statements");
    if (cli_has(call, "statements"))
        return print_lock(call->arena, call->operands[0]);
    mcsa_manuscript text;
    json_t *passages;
    MCSA_TRY(mcsa_manuscript_read(call->arena, cli_text(call, "text"), &text));
    MCSA_TRY(mcsa_passages_refresh(call->arena, call->operands[0], &text, &passages));
    return cli_print_json(json_incref(passages));
}

static const cli_option options[] = {
    CLI_TEXT_OPTION("the audited text, in which to find the passages"),
    {"statements", CLI_FLAG, NULL, NULL, "the file has lines 'ID STATEMENT'; print their lock"},
    {0},
};

const cli_command fingerprint_command = {
    .name = "fingerprint",
    .operands = "FILE",
    .summary = "tie the claims to the sentences of a text",
    .description = "Reads a file of passages, in which each is a fingerprint or has its first and "
                   "last words, and prints it again with fresh fingerprints and none of the text's "
                   "words. The result serves as --passages for verify, errata and confirm.",
    .examples = "mcsa fingerprint draft.json --text notes.md > passages.json",
    .position = 15,
    .fewest_operands = 1,
    .most_operands = 1,
    .options = options,
    .run = fingerprint,
};
