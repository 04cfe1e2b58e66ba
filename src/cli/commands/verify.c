#include "cli/claims.h"
#include "cli/console.h"
#include "io/output.h"

static mcsa_status save_junit(const cli_call *call, const mcsa_run *run)
{
    FILE *draft;
    MCSA_TRY(mcsa_draft_open(call->arena, &draft));
    mcsa_report_junit(draft, run, cli_has(call, "strict"));
    return mcsa_draft_save(draft, cli_text(call, "junit"));
}

static mcsa_status save_json(const cli_call *call, const mcsa_run *run)
{
    FILE *draft;
    MCSA_TRY(mcsa_draft_open(call->arena, &draft));
    json_auto_t *report = mcsa_report_json(run);
    if (json_dumpf(report, draft, JSON_INDENT(1)) != 0)
        return mcsa_system_error("cannot write %s", cli_text(call, "report"));
    return mcsa_draft_save(draft, cli_text(call, "report"));
}

static mcsa_status verify(cli_call *call)
{
    mcsa_run run;
    bool strict = cli_has(call, "strict");
    MCSA_TRY(cli_run_claims(call, cli_number(call, "effort"), NULL, &run));
    call->bad_news |= strict && run.errors > 0;
    if (cli_has(call, "junit"))
        MCSA_TRY(save_junit(call, &run));
    if (cli_has(call, "report"))
        MCSA_TRY(save_json(call, &run));
    if (call->json)
        return cli_print_json(mcsa_report_json(&run));
    mcsa_report_text(stdout, &run,
                     (mcsa_report_style){.colour = cli_colour(),
                                         .evidence = run.count == 1 || cli_has(call, "evidence"),
                                         .remedies = strict});
    return mcsa_ok();
}

static const cli_option options[] = {
    {"effort", CLI_NUMBER, "X", "1", "scale the samples; below 1, checks are inconclusive"},
    {"evidence", CLI_FLAG, NULL, NULL, "show every test, as is done for a single claim"},
    {"strict", CLI_FLAG, NULL, NULL, "exit 1 while the text has an error, and show what to fix"},
    {"junit", CLI_TEXT, "FILE", NULL, "also save the results as JUnit XML"},
    {"report", CLI_TEXT, "FILE", NULL, "also save the results as JSON"},
    {0},
};

const cli_command verify_command = {
    .name = "verify",
    .operands = "[ID | GLOB | NUMBER ...]",
    .summary = "check the chapter's claims",
    .description = "Runs each claim's experiment, oracle and controls, and exits 1 if a verdict is "
                   "not the one on record. A number such as 2.1 selects that section and every "
                   "item with that number.",
    .examples = "mcsa verify\n"
                "mcsa verify sampling-rate --seed 7\n"
                "mcsa verify 'eps-*' 'Theorem 2.1' --effort 4",
    .position = 10,
    .most_operands = SIZE_MAX,
    .shares = CLI_RANDOM,
    .options = options,
    .run = verify,
};
