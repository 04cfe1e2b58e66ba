/* A statement about any_steps() or any_noise() is made for every such sequence, so only a theorem
 * can show it. To refute it, awkward members of each family are written into the block, and judged
 * as usual. */
#include "typed/search.h"

enum { MOST_ADDED_LINES = 3 };

/* $ stands for the name, @ for the bound on the variance, and # for the start of a new name. */
static const char *const steps[] = {"$ = 1/k", "$ = k^-0.51", "$ = 0.1/k", "$ = 10/k",
                                    "$ = 1/((k + 1)*log(k + 1))"};
static const char *const noises[] = {
    "$ ~ normal(0, sqrt(@))",
    "#jump ~ bernoulli(1/k)\n#side ~ sign()\n$ = sqrt(@*k)*#jump*#side",
    "#side ~ sign()\n$ = sqrt(@)*#side",
    "#tail ~ t(3)\n$ = sqrt(@/3)*#tail",
    "#rare ~ bernoulli(0.1)\n$ = sqrt(@)*(#rare - 0.1)/0.3",
    "$ = 0"};

/* The start of names that neither the block nor the lines added so far have. */
static const char *unused_stem(mcsa_arena *arena, const char *name, char *const *lines,
                               size_t count, const char *added)
{
    const char *stem = mcsa_format(arena, "%s_", name);
    bool is_used = strstr(added, stem);
    for (size_t i = 0; i < count; i++)
        is_used |= strstr(lines[i], stem) != NULL;
    return is_used && !arena->failed ? unused_stem(arena, stem, lines, count, added) : stem;
}

static char *filled_in(mcsa_arena *arena, const char *pattern, mcsa_any any, const char *stem)
{
    const char *text = "";
    for (; *pattern; pattern++)
        if (*pattern == '#')
            text = mcsa_format(arena, "%s%s", text, stem);
        else if (*pattern == '$' || *pattern == '@')
            text = mcsa_format(arena, "%s%s", text, *pattern == '$' ? any.name : any.bound);
        else
            text = mcsa_format(arena, "%s%c", text, *pattern);
    return (char *)text;
}

/* Gives the new lines, to show. */
static const char *write_member(mcsa_arena *arena, const mcsa_instance *instance, size_t member,
                                mcsa_listing *listing)
{
    char **old = listing->lines;
    const char *shown = "";
    size_t count = 0;
    listing->lines =
        MCSA_NEW(arena, char *, listing->line_count + instance->any_count * MOST_ADDED_LINES);
    for (size_t i = 0, a = 0; listing->lines && i < listing->line_count; i++) {
        if (a == instance->any_count || instance->any[a].line != listing->first_line + i) {
            listing->lines[count++] = old[i];
            continue;
        }
        mcsa_any any = instance->any[a++];
        const char *stem = unused_stem(arena, any.name, old, listing->line_count, shown);
        char *rest, *text = filled_in(arena,
                                      any.bound ? noises[member / MCSA_COUNT(steps)]
                                                : steps[member % MCSA_COUNT(steps)],
                                      any, stem);
        for (char *line = arena->failed ? NULL : strtok_r(text, "\n", &rest); line;
             line = strtok_r(NULL, "\n", &rest)) {
            listing->lines[count++] = line;
            shown = mcsa_format(arena, "%s\n%s", shown, line);
        }
    }
    listing->line_count = count;
    return shown;
}

static bool is_distinct(const mcsa_instance *instance, size_t member)
{
    bool has_steps = false, has_noise = false;
    for (size_t a = 0; a < instance->any_count; a++)
        *(instance->any[a].bound ? &has_noise : &has_steps) = true;
    return (has_steps || member % MCSA_COUNT(steps) == 0) &&
           (has_noise || member < MCSA_COUNT(steps));
}

/* Theorems try every member first. Simulation then tries the first few. */
static mcsa_status look_for_failure(const mcsa_typed_claim *claim, const double *values,
                                    mcsa_typed_settings settings, mcsa_judgement *judgement)
{
    MCSA_SCRATCH(block);
    mcsa_instance *instance;
    MCSA_TRY(mcsa_instance_read(&block, claim->listing, values, &instance));
    enum { MEMBERS = MCSA_COUNT(steps) * MCSA_COUNT(noises), MOST_SIMULATED = 6 };
    size_t tried = 0, simulated = 0, rounds = settings.without_sampling ? 1 : 2;
    for (size_t n = 0; n < rounds * MEMBERS && simulated < MOST_SIMULATED; n++) {
        MCSA_SCRATCH(scratch);
        if (!is_distinct(instance, n % MEMBERS))
            continue;
        mcsa_listing listing = *claim->listing;
        mcsa_typed_claim member = *claim;
        member.listing = &listing;

        const char *lines = write_member(&scratch, instance, n % MEMBERS, &listing);
        MCSA_TRY(mcsa_arena_status(&scratch));
        settings.without_sampling = n < MEMBERS;
        *(n < MEMBERS ? &tried : &simulated) += 1;
        mcsa_judgement found;
        MCSA_TRY(mcsa_judge_as_written(&member, values, settings, &found));
        found.cost = judgement->cost += found.cost;
        if (found.verdict == MCSA_REFUTED || found.fault) {
            *judgement = found;
            return mcsa_conclude(judgement, found.verdict, "%s It fails with:%s", found.reason,
                                 lines);
        }
    }
    mcsa_set_method(judgement, MCSA_BASIS_TREND, "%zu awkward cases", tried);
    return mcsa_conclude(judgement, MCSA_INCONCLUSIVE,
                         "no theorem covers every case, and none that was tried fails");
}

mcsa_status mcsa_judge_at(const mcsa_typed_claim *claim, const double *values,
                          mcsa_typed_settings settings, mcsa_judgement *judgement)
{
    mcsa_typed_settings as_written = settings;
    as_written.without_sampling |= claim->is_general;
    MCSA_TRY(mcsa_judge_as_written(claim, values, as_written, judgement));
    if (!claim->is_general || judgement->verdict == MCSA_HOLDS)
        return mcsa_ok();
    return look_for_failure(claim, values, settings, judgement);
}
