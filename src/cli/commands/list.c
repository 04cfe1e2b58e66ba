#include <string.h>

#include "cli/claims.h"
#include "io/builtin_models.h"
#include "io/lines.h"
#include "io/model_file.h"
#include "io/sheet.h"

static const mcsa_finding *finding_of(const mcsa_audit *audit, const mcsa_claim *claim)
{
    const mcsa_audited_claim *found = mcsa_audit_find(audit, claim->id);
    return found ? &found->finding : NULL;
}

static void print_passages(const mcsa_audit *audit, mcsa_selection selection)
{
    printf("%6s  %-26s%-21s%s\n", "line", "id", "passage", "place");
    for (size_t i = 0; i < selection.count; i++) {
        mcsa_entry each = selection.entries[i];
        const mcsa_finding *finding = finding_of(audit, each.claim);
        if (!finding)
            continue;
        mcsa_report_line(stdout, finding);
        printf("  %-26s%-10s%-11s%s\n", each.claim->id, mcsa_passage_state_name(finding->state),
               finding->confirmed ? "confirmed" : "", mcsa_place_of(each.table));
    }
    mcsa_report_equations(stdout, &audit->coverage);
}

static mcsa_status list_claims(cli_call *call)
{
    mcsa_selection selection;
    mcsa_audit *audit;
    MCSA_TRY(cli_select_claims(call, &selection));
    MCSA_TRY(cli_read_manuscript(call, &audit));
    const mcsa_entry *end = selection.entries + selection.count;
    if (call->json) {
        json_auto_t *claims = json_array();
        for (const mcsa_entry *each = selection.entries; each < end; each++) {
            const mcsa_erratum *erratum;
            MCSA_TRY(cli_read_erratum(call->arena, each->claim, NULL, &erratum));
            json_t *claim = mcsa_claim_json(each->table, each->claim, erratum);
            if (audit)
                json_object_set_new(claim, "passage",
                                    mcsa_finding_json(finding_of(audit, each->claim)));
            json_array_append_new(claims, claim);
        }
        return cli_print_json(json_pack("{sO so*}", "claims", claims, "equations",
                                        audit ? mcsa_equations_json(&audit->coverage) : NULL));
    }
    if (audit) {
        print_passages(audit, selection);
        return mcsa_ok();
    }
    printf("%-26s%-16s%-11s%s\n", "id", "place", "recorded", "claim");
    for (const mcsa_entry *each = selection.entries; each < end; each++)
        printf("%-26s%-15s %-11s%s\n", each->claim->id, each->table->item,
               mcsa_verdict_name(each->claim->recorded), each->claim->summary);
    return mcsa_ok();
}

/* A built-in model's file opens with a comment that sums it up. */
static mcsa_status read_summary(mcsa_arena *arena, const char *path, const char **summary)
{
    mcsa_lines lines;
    MCSA_TRY(mcsa_lines_open(arena, path, &lines));
    mcsa_lines_next(&lines);
    *summary = lines.text + strspn(lines.text, "# ");
    return lines.status;
}

static mcsa_status list_models(cli_call *call)
{
    mcsa_builtin_model *models;
    size_t count;
    MCSA_TRY(mcsa_builtin_models(call->arena, &models, &count));
    const char **names = MCSA_NEW(call->arena, const char *, 3 * count);
    double *states = MCSA_NEW(call->arena, double, 2 * count);
    if (!names || !states)
        return mcsa_no_memory();
    const char **formats = names + count, **summaries = formats + count;
    double *discounts = states + count;
    for (size_t i = 0; i < count; i++) {
        mcsa_model model;
        MCSA_TRY(mcsa_model_load(call->arena, models[i].path, (mcsa_model_options){0}, &model));
        MCSA_TRY(read_summary(call->arena, models[i].path, &summaries[i]));
        names[i] = models[i].name;
        formats[i] = models[i].format;
        states[i] = (double)model.visible_states;
        discounts[i] = model.mdp->gamma;
    }
    const mcsa_column columns[] = {{"name", .texts = names},
                                   {"format", .texts = formats},
                                   {"states", .numbers = states},
                                   {"discount", .numbers = discounts},
                                   {"summary", .texts = summaries}};
    mcsa_sheet sheet = {count, MCSA_COUNT(columns), columns};
    if (call->json)
        return cli_print_json(json_pack("{so}", "models", mcsa_sheet_json(sheet)));
    mcsa_sheet_print(stdout, sheet, count);
    printf("\nTo start from one: mcsa list --template %s > mine.%s\n", names[0], formats[0]);
    return mcsa_ok();
}

static mcsa_status print_template(cli_call *call)
{
    mcsa_builtin_model model;
    mcsa_lines lines;
    const char *text = "";
    MCSA_TRY(mcsa_builtin_model_find(call->arena, cli_text(call, "template"), &model));
    MCSA_TRY(mcsa_lines_open(call->arena, model.path, &lines));
    while (mcsa_lines_next(&lines))
        text = mcsa_format(call->arena, "%s%s\n", text, lines.text);
    MCSA_TRY(lines.status);
    if (call->json)
        return cli_print_json(
            json_pack("{ss ss ss}", "name", model.name, "format", model.format, "text", text));
    fputs(text, stdout);
    return mcsa_ok();
}

static mcsa_status list(cli_call *call)
{
    if (!cli_has(call, "template") && !cli_has(call, "models"))
        return list_claims(call);
    if (call->operand_count > 0)
        return mcsa_bad_input("'%s' would select claims; to see one model, use --template NAME",
                              call->operands[0]);
    return cli_has(call, "template") ? print_template(call) : list_models(call);
}

static const cli_option options[] = {
    CLI_TEXT_OPTION("show the line and state of each claim's passage, and run no check"),
    CLI_PASSAGES_OPTION,
    {"models", CLI_FLAG, NULL, NULL, "list the built-in models instead"},
    {"template", CLI_TEXT, "NAME", NULL, "print a built-in model's file, to start your own from"},
    {0},
};

const cli_command list_command = {
    .name = "list",
    .operands = "[ID | GLOB | NUMBER ...]",
    .summary = "list the claims, or the built-in models",
    .examples = "mcsa list\nmcsa list 'proof-*'\nmcsa list --text chapter.qmd\nmcsa list "
                "--models\nmcsa list --template "
                "job-search > mine.csv",
    .position = 11,
    .most_operands = SIZE_MAX,
    .options = options,
    .run = list,
};
