#include "cli/claims.h"
#include "cli/command.h"
#include "cli/model_options.h"
#include "io/output.h"

static mcsa_status save_junit(const cli_call *call, const mcsa_run *run)
{
    FILE *draft;
    MCSA_TRY(mcsa_draft_open(call->arena, &draft));
    MCSA_TRY(mcsa_report_junit(draft, run, cli_has(call, "strict")));
    return mcsa_draft_save(draft, cli_text(call, "junit"));
}

static mcsa_status save_json(const cli_call *call, const mcsa_run *run)
{
    json_auto_t *report = mcsa_report_json(run);
    return mcsa_json_save(report, cli_text(call, "report"));
}

/* Selects the definitions, algorithms and figures in which some claim takes a model. */
static mcsa_status select_model_items(cli_call *call)
{
    mcsa_selection all;
    MCSA_TRY(cli_select_claims(call, &all));
    const char **items = MCSA_NEW(call->arena, const char *, all.count);
    if (!items)
        return mcsa_no_memory();
    for (size_t i = 0; i < all.count; i++)
        if (all.entries[i].claim->takes_model)
            items[call->operand_count++] = all.entries[i].table->item;
    call->operands = items;
    return mcsa_ok();
}

static mcsa_status run_claims(cli_call *call, mcsa_run *run)
{
    mcsa_model model = {0};
    if (cli_has(call, "model"))
        MCSA_TRY(cli_load_model(call, cli_text(call, "model"), &model));
    else if (cli_has(call, "gamma") || cli_has(call, "terminal") || cli_has(call, "columns"))
        return mcsa_bad_input(
            "--columns, --gamma and --terminal describe a model; name one with --model");
    if (model.mdp && call->operand_count == 0)
        MCSA_TRY(select_model_items(call));
    mcsa_selection selection;
    mcsa_audit *audit;
    MCSA_TRY(cli_select_claims(call, &selection));
    MCSA_TRY(cli_read_manuscript(call, &audit));
    mcsa_settings settings = {call->source, cli_number(call, "effort"), model.mdp};
    MCSA_TRY(cli_run_claims(call, selection, settings, audit, run));
    if (model.mdp && !call->json)
        printf("Your model has %zu states, %zu state-action pairs and discount %.10g.\n"
               "The verdicts are on the text: counterexamples and controls use models of their "
               "own.\n\n",
               model.visible_states, model.mdp->shape.pairs, model.mdp->gamma);
    return mcsa_ok();
}

static mcsa_status verify(cli_call *call)
{
    mcsa_run run;
    bool strict = cli_has(call, "strict");
    MCSA_TRY(run_claims(call, &run));
    if (cli_has(call, "model") && run.by_verdict[MCSA_NOT_APPLICABLE] == run.count) {
        fputs("mcsa: nothing was tested, as none of these claims applies\n", stderr);
        call->bad_news = true;
    }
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
    {"effort", CLI_NUMBER, "X", "1", "scale the samples; below 1, their checks are inconclusive"},
    {"evidence", CLI_FLAG, NULL, NULL, "show every test, as is done for a single claim"},
    {"strict", CLI_FLAG, NULL, NULL, "exit 1 while the text has an error, and show what to fix"},
    CLI_TEXT_OPTION("judge the claims as this manuscript words them"),
    CLI_PASSAGES_OPTION,
    {"junit", CLI_TEXT, "FILE", NULL, "also save the results as JUnit XML"},
    {"report", CLI_TEXT, "FILE", NULL, "also save the results as JSON"},
    {"model", CLI_TEXT, "MODEL", NULL,
     "rerun the Monte Carlo claims on this file or built-in model"},
    CLI_MODEL_OPTIONS,
    {0},
};

const cli_command verify_command = {
    .name = "verify",
    .operands = "[ID | GLOB | NUMBER ...]",
    .summary = "check the chapter's claims",
    .description = "Runs each claim's experiment, oracle and controls, and exits 1 if a verdict is "
                   "not the one on record. A number such as 2.1 selects that section and every "
                   "item with that number. With --model, each claim about decision processes is "
                   "also tried on your model, or says why it does not apply; its counterexamples "
                   "and controls keep their own small models.",
    .examples = "mcsa verify\n"
                "mcsa verify sampling-rate --seed 7\n"
                "mcsa verify 'eps-*' 'Theorem 2.1' --effort 4\n"
                "mcsa verify --text chapter.qmd --strict\n"
                "mcsa verify --model job-search --gamma 0.95",
    .position = 10,
    .most_operands = SIZE_MAX,
    .shares = CLI_RANDOM,
    .options = options,
    .run = verify,
};
