#include "cli/claims.h"

static json_t *errata_json(const mcsa_run *run)
{
    json_t *report = mcsa_json_run(run->settings.source), *errata = json_array();
    for (int errors = 1; errors >= 0; errors--)
        for (const mcsa_result *each = run->results; each < run->results + run->count; each++) {
            if (!mcsa_shows_erratum(each) || mcsa_shows_error(each) != errors)
                continue;
            json_t *entry = mcsa_result_json(each);
            json_object_update(entry, json_object_get(entry, "erratum"));
            json_object_del(entry, "erratum");
            json_array_append_new(errata, entry);
        }
    json_object_set_new(report, "errata", errata);
    return report;
}

static mcsa_status errata(cli_call *call)
{
    mcsa_run run;
    MCSA_TRY(cli_run_claims(call, 1, NULL, &run));
    if (call->json)
        return cli_print_json(errata_json(&run));
    mcsa_report_errata(stdout, &run);
    return mcsa_ok();
}

const cli_command errata_command = {
    .name = "errata",
    .operands = "[ID | GLOB | NUMBER ...]",
    .summary = "list what the author should fix, as Markdown",
    .description = "Runs the checks, and gives each problem that they bear out: its severity, its "
                   "place, a counterexample and replacement wording. Errors come first.",
    .examples = "mcsa errata > errata.md\nmcsa errata 'Theorem 2.2'",
    .position = 13,
    .most_operands = SIZE_MAX,
    .shares = CLI_RANDOM,
    .run = errata,
};
