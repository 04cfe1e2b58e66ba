/* What the commands about claims share. */
#ifndef MCSA_CLI_CLAIMS_H
#define MCSA_CLI_CLAIMS_H

#include "check/report.h"
#include "cli/command.h"
#include "manuscript/audit.h"

/* Every table in proofs_checks/. */
extern const mcsa_claim_table *const claim_registry[];

#define CLI_TEXT_OPTION(help)                                                                      \
    {                                                                                              \
        "text", CLI_TEXT, "FILE", NULL, help                                                       \
    }
#define CLI_PASSAGES_OPTION                                                                        \
    {                                                                                              \
        "passages", CLI_TEXT, "FILE", NULL,                                                        \
            "use these passages and their claims, not the chapter's"                               \
    }

/* The claims that the operands name, or all of them, in the order of the text. */
mcsa_status cli_select_claims(const cli_call *call, mcsa_selection *selection);

/* The manuscript that --text names; NULL without that option. */
mcsa_status cli_read_manuscript(const cli_call *call, mcsa_audit **audit);

/* The claim's erratum, with the result's numbers if there is a result; NULL if it has none. */
mcsa_status cli_read_erratum(mcsa_arena *arena, const mcsa_claim *claim, const mcsa_result *result,
                             const mcsa_erratum **erratum);

/* Checks the claims, as the manuscript has them if there is one. A verdict that is not as recorded
 * is bad news. */
mcsa_status cli_run_claims(cli_call *call, mcsa_selection selection, mcsa_settings settings,
                           const mcsa_audit *audit, mcsa_run *run);

#endif
