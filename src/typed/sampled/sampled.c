/* Sends each kind of statement to its judge. */
#include "typed/sampled/hazards.h"
#include "typed/sampled/trend.h"

mcsa_status mcsa_judge_by_sampling(mcsa_trial *trial, mcsa_judgement *judgement)
{
    mcsa_statement_kind kind = trial->statement.kind;
    if (kind == MCSA_AT_STEPS)
        return mcsa_judge_at_steps(trial, judgement);
    if (kind != MCSA_ALWAYS && mcsa_windows_to(trial->settings.steps).count < MCSA_FEWEST_WINDOWS)
        return mcsa_conclude(judgement, MCSA_INCONCLUSIVE,
                             "a limit is judged over decades, so it needs at least 1000 steps");
    const char *late = mcsa_late_change(trial, trial->settings.steps);
    if (kind == MCSA_ALWAYS)
        MCSA_TRY(mcsa_judge_always(trial, judgement));
    else
        MCSA_TRY((mcsa_is_convergence(&trial->statement) ? mcsa_judge_convergence
                                                         : mcsa_judge_mean)(trial, judgement));
    if (!late && kind != MCSA_ALWAYS && judgement->verdict == MCSA_HOLDS)
        late = mcsa_hidden_floor(trial);
    bool broken = kind == MCSA_ALWAYS && judgement->verdict == MCSA_REFUTED;
    return late && !broken ? mcsa_withhold(judgement, late) : mcsa_ok();
}
