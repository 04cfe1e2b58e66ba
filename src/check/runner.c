#include "check/runner.h"

bool mcsa_is_surprise(const mcsa_result *result)
{
    return result->verdict != MCSA_NOT_APPLICABLE && result->verdict != result->claim->recorded;
}

bool mcsa_shows_erratum(const mcsa_result *result)
{
    return result->erratum && result->verdict == result->claim->recorded;
}

bool mcsa_shows_error(const mcsa_result *result)
{
    return result->verdict == MCSA_REFUTED;
}

static void add_to_totals(mcsa_run *run, const mcsa_result *result)
{
    run->by_verdict[result->verdict]++;
    run->surprises += mcsa_is_surprise(result);
    run->errors += mcsa_shows_error(result);
    for (const mcsa_arm *arm = result->arms; arm < result->arms + result->arm_count; arm++) {
        run->controls += arm->role == MCSA_CONTROL;
        run->power_claims += !mcsa_must_agree(arm->role) && arm->departs_in != MCSA_EXACT;
        for (size_t i = 0; i < arm->count; i++)
            run->tests += mcsa_must_agree(arm->role) && arm->evidence[i].statistic != MCSA_EXACT;
    }
}

void mcsa_count_results(mcsa_run *run)
{
    *run = (mcsa_run){run->settings, run->count, run->results, .coverage = run->coverage};
    for (size_t i = 0; i < run->count; i++)
        add_to_totals(run, &run->results[i]);
}

typedef struct {
    mcsa_selection selection;
    mcsa_settings settings;
    mcsa_result *results;
    mcsa_arena **arenas; /* one for each claim, since threads cannot share one */
} checking;

static mcsa_status check_claims(const void *context, const mcsa_block *block)
{
    const checking *job = context;
    for (size_t i = block->first; i < block->first + block->count; i++) {
        mcsa_block_progress(block, (double)(i - block->first) / (double)block->count);
        mcsa_entry entry = job->selection.entries[i];
        MCSA_TRY(mcsa_run_check(job->arenas[i], entry.table, entry.claim, job->settings,
                                &job->results[i]));
    }
    return mcsa_ok();
}

static void release_arena(void *arena)
{
    mcsa_arena_free(arena);
}

mcsa_status mcsa_run_claims(mcsa_arena *arena, mcsa_selection selection, mcsa_settings settings,
                            mcsa_run *run)
{
    size_t count = selection.count;
    *run = (mcsa_run){settings, count, .results = MCSA_NEW(arena, mcsa_result, count)};
    checking job = {selection, settings, run->results, MCSA_NEW(arena, mcsa_arena *, count)};
    for (size_t i = 0; job.arenas && i < count; i++)
        job.arenas[i] = mcsa_adopt(arena, MCSA_NEW(arena, mcsa_arena, 1), release_arena);
    MCSA_TRY(mcsa_arena_status(arena));
    job.settings.source.workers.progress = NULL;
    MCSA_TRY(mcsa_run_blocks(settings.source.workers,
                             (mcsa_job){.items = count,
                                        .block_size = selection.thread_safe ? 1 : count,
                                        .run = check_claims,
                                        .context = &job}));
    mcsa_count_results(run);
    if (mcsa_max(run->tests, run->power_claims) > MCSA_MOST_TESTS)
        return mcsa_bad_input("the run made %zu statistical tests and had %zu arms to reject; its "
                              "false-alarm rate allows %d of each",
                              run->tests, run->power_claims, MCSA_MOST_TESTS);
    return mcsa_ok();
}
