#include "cli/claims.h"

#include <string.h>

#include "cli/command.h"
#include "io/data_path.h"

static mcsa_status read_passages(const cli_call *call, mcsa_passages *passages)
{
    *passages = (mcsa_passages){0};
    if (cli_has(call, "passages"))
        return mcsa_passages_read(call->arena, cli_text(call, "passages"), passages);
    mcsa_path_list paths;
    MCSA_TRY(mcsa_find_in_chapters(call->arena, "", "passages.json", &paths));
    if (paths.count == 0)
        return mcsa_failure("share/mcsa/chapters is missing from this installation");
    for (size_t i = 0; i < paths.count; i++)
        MCSA_TRY(mcsa_passages_read(call->arena, paths.at[i], passages));
    return mcsa_ok();
}

static size_t position_of(const mcsa_passages *passages, const char *id)
{
    size_t position = 0;
    while (position < passages->count && strcmp(passages->claims[position].id, id) != 0)
        position++;
    return position;
}

/* Each claim gets a table of its own, with the place and position of its passage. */
mcsa_status cli_select_claims(const cli_call *call, mcsa_selection *selection)
{
    mcsa_passages passages;
    mcsa_selection all;
    MCSA_TRY(read_passages(call, &passages));
    MCSA_TRY(mcsa_select(call->arena, claim_registry, 0, NULL, &all));
    mcsa_claim_table *tables = MCSA_NEW(call->arena, mcsa_claim_table, all.count);
    const mcsa_claim_table **registry =
        MCSA_NEW(call->arena, const mcsa_claim_table *, all.count + 1);
    if (!tables || !registry)
        return mcsa_no_memory();
    for (size_t i = 0, kept = 0; i < all.count; i++) {
        size_t position = position_of(&passages, all.entries[i].claim->id);
        bool has_passage = position < passages.count;
        tables[i] = *all.entries[i].table;
        tables[i].count = 1;
        tables[i].claims = all.entries[i].claim;
        tables[i].position = (int)(has_passage ? position : passages.count + i);
        tables[i].place = has_passage ? passages.claims[position].place : NULL;
        if (has_passage || !cli_has(call, "passages"))
            registry[kept++] = &tables[i];
    }
    return mcsa_select(call->arena, registry, call->operand_count, call->operands, selection);
}

mcsa_status cli_read_manuscript(const cli_call *call, mcsa_audit **audit)
{
    *audit = NULL;
    if (!cli_has(call, "text"))
        return mcsa_ok();
    mcsa_passages passages;
    MCSA_TRY(read_passages(call, &passages));
    *audit = MCSA_NEW(call->arena, mcsa_audit, 1);
    if (!*audit)
        return mcsa_no_memory();
    MCSA_TRY(mcsa_audit_read(call->arena, cli_text(call, "text"), &passages, *audit));
    return cli_check_included(call, &(*audit)->text.document);
}

mcsa_status cli_read_erratum(mcsa_arena *arena, const mcsa_claim *claim, const mcsa_result *result,
                             const mcsa_erratum **erratum)
{
    MCSA_SCRATCH(scratch);
    const char *name = mcsa_format(&scratch, "%s.md", claim->id);
    mcsa_path_list paths;
    MCSA_TRY(mcsa_find_in_chapters(&scratch, "errata", name, &paths));
    *erratum = NULL;
    if (paths.count == 0)
        return claim->recorded == MCSA_HOLDS
                   ? mcsa_ok()
                   : mcsa_failure("no chapter has the file errata/%s", name);
    mcsa_erratum *read = MCSA_NEW(arena, mcsa_erratum, 1);
    *erratum = read;
    return read ? mcsa_erratum_read(arena, paths.at[0], claim, result, read) : mcsa_no_memory();
}

mcsa_status cli_run_claims(cli_call *call, mcsa_selection selection, mcsa_settings settings,
                           const mcsa_audit *audit, mcsa_run *run)
{
    /* A user's model may be large, and then its loops keep the threads busy in less memory. */
    selection.thread_safe = !settings.model;
    MCSA_TRY(mcsa_run_claims(call->arena, selection, settings, run));
    cli_clear_progress();
    for (mcsa_result *result = run->results; result < run->results + run->count; result++) {
        bool has_numbers = !settings.model && result->verdict == result->claim->recorded;
        MCSA_TRY(cli_read_erratum(call->arena, result->claim, has_numbers ? result : NULL,
                                  &result->erratum));
    }
    if (audit)
        MCSA_TRY(mcsa_audit_judge(call->arena, audit, run));
    call->bad_news = run->surprises > 0;
    return mcsa_ok();
}
