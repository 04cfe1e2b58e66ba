#include "cli/claims.h"

#include "cli/console.h"

mcsa_status cli_select_claims(const cli_call *call, mcsa_selection *selection)
{
    return mcsa_select(call->arena, claim_registry, call->operand_count, call->operands, selection);
}

mcsa_status cli_run_claims(cli_call *call, double effort, const mcsa_mdp *model, mcsa_run *run)
{
    mcsa_selection selection;
    MCSA_TRY(cli_select_claims(call, &selection));
    mcsa_settings settings = {call->source, effort, model};
    MCSA_TRY(mcsa_run_claims(call->arena, selection, settings, run));
    cli_clear_progress();
    call->bad_news = run->surprises > 0;
    return mcsa_ok();
}
