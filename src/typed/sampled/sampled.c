/* Sends a statement to its judge, and puts what may be bad luck to fresh randomness. */
#include "typed/sampled/sampled.h"

static bool is_of_steps(mcsa_statement_kind kind)
{
    return kind == MCSA_AT_STEPS || kind == MCSA_AT_COUNT || kind == MCSA_FOR_ALL_K;
}

static mcsa_status judge_once(const mcsa_trial *given, uint64_t run, mcsa_judgement *judgement)
{
    MCSA_SCRATCH(scratch);
    mcsa_trial trial = *given;
    trial.arena = &scratch;
    trial.settings.source = mcsa_source_numbered(trial.settings.source, run);
    judgement->points = 0;
    judgement->withheld = false;
    if (trial.statement.kind == MCSA_ALWAYS)
        MCSA_TRY(mcsa_judge_always(&trial, judgement));
    else if (is_of_steps(trial.statement.kind))
        MCSA_TRY(mcsa_judge_at_steps(&trial, judgement));
    else
        MCSA_TRY(mcsa_judge_limit(&trial, judgement));
    return mcsa_arena_status(&scratch);
}

/* A path that breaks `always` is no matter of luck. Any other refutation needs two runs of three,
 * with none to the contrary; and so does a mean at stated steps that is unclear at first. */
mcsa_status mcsa_judge_by_sampling(mcsa_trial *trial, mcsa_judgement *judgement)
{
    MCSA_TRY(judge_once(trial, 0, judgement));
    mcsa_statement_kind kind = trial->statement.kind;
    mcsa_verdict first = judgement->verdict;
    bool unclear = first == MCSA_INCONCLUSIVE && is_of_steps(kind) && !judgement->withheld;
    if (kind == MCSA_ALWAYS || trial->system->draw_count == 0 ||
        !(first == MCSA_REFUTED || unclear))
        return mcsa_ok();
    MCSA_TRY(judge_once(trial, 1, judgement));
    mcsa_verdict second = judgement->verdict, candidate = unclear ? second : first;
    bool agreed = second == first;
    if (!agreed && (unclear || second == MCSA_INCONCLUSIVE)) {
        MCSA_TRY(judge_once(trial, 2, judgement));
        agreed = judgement->verdict == candidate;
    }
    judgement->confirmed = agreed && candidate == MCSA_REFUTED;
    if (agreed || judgement->verdict == MCSA_INCONCLUSIVE)
        return mcsa_ok();
    return mcsa_conclude(judgement, MCSA_INCONCLUSIVE,
                         "runs on fresh randomness disagree; more --effort may settle it");
}
