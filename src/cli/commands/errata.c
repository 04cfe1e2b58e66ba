#include "cli/claims.h"

/* Only the claims with something to report need be checked. */
static mcsa_status select_faulty(const cli_call *call, mcsa_severity least, mcsa_selection *faulty)
{
    mcsa_selection named;
    MCSA_TRY(cli_select_claims(call, &named));
    *faulty = (mcsa_selection){.entries = named.entries};
    for (size_t i = 0; i < named.count; i++) {
        const mcsa_erratum *erratum;
        MCSA_TRY(cli_read_erratum(call->arena, named.entries[i].claim, NULL, &erratum));
        if (erratum && erratum->severity >= least)
            faulty->entries[faulty->count++] = named.entries[i];
    }
    return mcsa_ok();
}

/* The repairs are on record, so no check is run. */
static mcsa_status print_patch(cli_call *call, const mcsa_audit *audit, mcsa_selection faulty)
{
    size_t count = 0;
    mcsa_replacement *changes = NULL;
    for (const mcsa_entry *each = faulty.entries; each < faulty.entries + faulty.count; each++) {
        const mcsa_audited_claim *claim = mcsa_audit_find(audit, each->claim->id);
        if (!claim || each->claim->recorded == MCSA_HOLDS)
            continue;
        mcsa_passage_state state = claim->finding.state;
        if (mcsa_awaits_confirmation(state, claim->finding.confirmed)) {
            fprintf(stderr, "mcsa: the patch leaves out %s: its passage is %s\n", each->claim->id,
                    mcsa_passage_state_name(state));
            call->bad_news = true;
        } else if (claim->change_count == 0 && state != MCSA_CORRECTED && state != MCSA_MISSING) {
            fprintf(stderr, "mcsa: the patch leaves out %s, which must be repaired by hand\n",
                    each->claim->id);
        }
        changes =
            mcsa_resize(call->arena, changes, count + claim->change_count + 1, sizeof *changes);
        if (!changes)
            return mcsa_no_memory();
        for (size_t i = 0; i < claim->change_count; i++)
            changes[count++] = claim->changes[i];
    }
    if (count == 0)
        fputs("mcsa: there is nothing to patch\n", stderr);
    return mcsa_write_patch(stdout, &audit->text, count, changes);
}

static mcsa_status errata(cli_call *call)
{
    bool patch = cli_has(call, "patch");
    if (patch && !cli_has(call, "text"))
        return mcsa_bad_input("--patch needs the manuscript; name it with --text");
    if (patch && call->json)
        return mcsa_bad_input("--patch prints a diff, and so cannot go with --json");
    mcsa_severity least = cli_has(call, "all") ? MCSA_NOTE : MCSA_CLARIFY;
    mcsa_selection selection;
    mcsa_audit *audit;
    mcsa_run run;
    MCSA_TRY(select_faulty(call, least, &selection));
    MCSA_TRY(cli_read_manuscript(call, &audit));
    if (patch && audit)
        return print_patch(call, audit, selection);
    MCSA_TRY(cli_run_claims(call, selection, (mcsa_settings){.source = call->source, .effort = 1},
                            audit, &run));
    if (call->json)
        return cli_print_json(mcsa_errata_json(&run));
    mcsa_report_errata(stdout, &run);
    return mcsa_ok();
}

static const cli_option options[] = {
    {"all", CLI_FLAG, NULL, NULL, "add the notes on claims that hold"},
    CLI_TEXT_OPTION("quote this manuscript, and leave out what it has put right"),
    {"patch", CLI_FLAG, NULL, NULL, "print the repairs as a diff, for `git apply` or `patch -p1`"},
    CLI_PASSAGES_OPTION,
    {0},
};

const cli_command errata_command = {
    .name = "errata",
    .operands = "[ID | GLOB | NUMBER ...]",
    .summary = "list what the author should fix, as Markdown or as a patch",
    .description = "Runs the checks, and gives each problem that they bear out: its severity, its "
                   "place, a counterexample and replacement wording. Errors come first. The "
                   "manuscript is only read.",
    .examples = "mcsa errata > errata.md\n"
                "mcsa errata 'Theorem 2.2' --all\n"
                "mcsa errata --text chapter.qmd --patch > errata.patch",
    .position = 13,
    .most_operands = SIZE_MAX,
    .shares = CLI_RANDOM,
    .options = options,
    .run = errata,
};
