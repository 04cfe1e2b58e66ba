#include "cli/listings.h"

#include <string.h>
#include <sys/stat.h>

#include "base/nearest.h"
#include "io/text.h"
#include "typed/language/language.h"

static bool is_only(const cli_given *given)
{
    return strcmp(given->option->name, "only") == 0;
}

static bool is_wanted(const cli_call *call, const char *id)
{
    bool named = !cli_has(call, "only");
    for (size_t i = 0; i < call->given_count; i++)
        named |= is_only(&call->given[i]) && strcmp(call->given[i].text, id) == 0;
    return named;
}

static mcsa_status check_id(const mcsa_listings *all, const char *id)
{
    mcsa_nearest nearest = {.typed = id};
    for (size_t i = 0; i < all->count; i++) {
        if (strcmp(all->listings[i].id, id) == 0)
            return mcsa_ok();
        mcsa_nearest_offer(&nearest, all->listings[i].id);
    }
    return mcsa_bad_input("no block is called '%s'; did you mean '%s'?", id, nearest.best);
}

/* A file may be included twice, or be both included and named. */
static bool is_repeat(const mcsa_listings *all, const mcsa_listing *block)
{
    struct stat mine, theirs;
    for (const mcsa_listing *other = all->listings; other < all->listings + all->count; other++)
        if (other->first_line == block->first_line && strcmp(other->id, block->id) == 0 &&
            stat(block->path, &mine) == 0 && stat(other->path, &theirs) == 0 &&
            mine.st_dev == theirs.st_dev && mine.st_ino == theirs.st_ino)
            return true;
    return false;
}

static mcsa_status add_listings(const cli_call *call, const char *path, mcsa_listings *all)
{
    mcsa_listings one;
    MCSA_TRY(mcsa_listings_load(call->arena, path, &one));
    MCSA_TRY(cli_check_included(call, &one.document));
    all->listings =
        mcsa_resize(call->arena, all->listings, all->count + one.count + 1, sizeof *all->listings);
    if (!all->listings)
        return mcsa_no_memory();
    for (size_t i = 0; i < one.count; i++)
        if (!is_repeat(all, &one.listings[i]))
            all->listings[all->count++] = one.listings[i];
    return mcsa_ok();
}

mcsa_status cli_read_listings(const cli_call *call, mcsa_listings *chosen)
{
    mcsa_listings all = {0};
    for (size_t i = 0; i < call->operand_count; i++)
        MCSA_TRY(add_listings(call, call->operands[i], &all));
    if (all.count == 0 && (!cli_has(call, "allow-empty") || cli_has(call, "only")))
        return mcsa_bad_input("there is no claim in %s%s: a block starts with ```{.mcsa #id} or "
                              "\\begin{mcsa}[id], unless the file's name ends in .mcsa",
                              call->operands[0], call->operand_count > 1 ? " or the others" : "");
    for (size_t i = 0; i < call->given_count; i++)
        if (is_only(&call->given[i]))
            MCSA_TRY(check_id(&all, call->given[i].text));
    *chosen = (mcsa_listings){.listings = all.listings};
    for (size_t i = 0; i < all.count; i++)
        if (is_wanted(call, all.listings[i].id))
            chosen->listings[chosen->count++] = all.listings[i];
    for (size_t i = 0; i < chosen->count; i++)
        MCSA_TRY(mcsa_keep_model(call->arena, &chosen->listings[i]));
    return mcsa_ok();
}

json_t *cli_listings_json(const mcsa_listings *chosen)
{
    json_t *blocks = json_array();
    for (size_t i = 0; i < chosen->count; i++) {
        const mcsa_listing *block = &chosen->listings[i];
        MCSA_SCRATCH(scratch);
        const char *text = mcsa_plain(&scratch, block->text, strlen(block->text));
        json_array_append_new(blocks, json_pack("{so so sI so}", "id", mcsa_json_text(block->id),
                                                "file", mcsa_json_text(block->file), "line",
                                                (json_int_t)block->first_line, "text",
                                                mcsa_json_text(text)));
    }
    return blocks;
}
