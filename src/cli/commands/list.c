#include "cli/claims.h"

static mcsa_status list_claims(cli_call *call)
{
    mcsa_selection selection;
    MCSA_TRY(cli_select_claims(call, &selection));
    const mcsa_entry *end = selection.entries + selection.count;
    if (call->json) {
        json_t *claims = json_array();
        for (const mcsa_entry *each = selection.entries; each < end; each++)
            json_array_append_new(claims, mcsa_claim_json(each->table, each->claim));
        return cli_print_json(json_pack("{so}", "claims", claims));
    }
    printf("%-26s%-16s%-11s%s\n", "id", "place", "recorded", "claim");
    for (const mcsa_entry *each = selection.entries; each < end; each++)
        printf("%-26s%-15s %-11s%s\n", each->claim->id, each->table->item,
               mcsa_verdict_name(each->claim->recorded), each->claim->summary);
    return mcsa_ok();
}

const cli_command list_command = {
    .name = "list",
    .operands = "[ID | GLOB | NUMBER ...]",
    .summary = "list the claims",
    .examples = "mcsa list\nmcsa list 'proof-*'",
    .position = 11,
    .most_operands = SIZE_MAX,
    .run = list_claims,
};
