/* Judges one statement at one value of each parameter, by the strongest means that applies. */
#include "typed/entries.h"
#include "typed/exact/exact.h"
#include "typed/search.h"

mcsa_status mcsa_open_trial(mcsa_arena *arena, const mcsa_typed_claim *claim, const double *values,
                            mcsa_typed_settings settings, mcsa_trial *trial)
{
    mcsa_instance *instance;
    mcsa_status read = mcsa_instance_read(arena, claim->listing, values, &instance);
    const char *at = mcsa_describe_values(arena, claim->parameter_count, claim->parameters, values);
    if (read.code == MCSA_BAD_INPUT)
        return mcsa_bad_input("%s (with %s)", read.message, at);
    MCSA_TRY(read);
    *trial = (mcsa_trial){arena, .statement = instance->statements[claim->statement_number],
                          .settings = settings};
    trial->settings.source =
        mcsa_source_named(mcsa_source_named(settings.source, claim->statement.text), at);
    return mcsa_isolate(arena, instance->system, &trial->statement, &trial->system);
}

/* NULL for a block that cannot be read with a range as a symbol. */
static mcsa_status open_exactly(mcsa_arena *arena, const mcsa_typed_claim *claim,
                                const double *values, mcsa_typed_settings settings,
                                mcsa_instance **instance, mcsa_trial **trial)
{
    *trial = NULL;
    mcsa_status read = mcsa_instance_read_exactly(arena, claim->listing, values, instance);
    if (read.code != MCSA_OK)
        return read.code == MCSA_BAD_INPUT ? mcsa_ok() : read;
    if (!(*trial = MCSA_NEW(arena, mcsa_trial, 1)))
        return mcsa_no_memory();
    **trial = (mcsa_trial){arena, .statement = (*instance)->statements[claim->statement_number],
                           .settings = settings, .is_general = (*instance)->any_count > 0};
    return mcsa_isolate(arena, (*instance)->system, &(*trial)->statement, &(*trial)->system);
}

static bool is_for_theorems(const mcsa_statement *statement, mcsa_typed_settings settings)
{
    return settings.theorems && statement->kind != MCSA_AT_STEPS &&
           statement->kind != MCSA_AT_COUNT;
}

/* A counterexample at an early step says more than one at some late step. */
static mcsa_status judge_without_sampling(mcsa_trial *trial, mcsa_judgement *judgement)
{
    mcsa_statement_kind kind = trial->statement.kind;
    if (trial->exact->system->graph->full)
        return mcsa_ok();
    if (is_for_theorems(&trial->statement, trial->settings))
        MCSA_TRY(mcsa_judge_by_theorem(trial->exact, judgement));
    if (trial->exact->is_general)
        return mcsa_ok();
    if (kind == MCSA_AT_STEPS || (kind == MCSA_FOR_ALL_K && judgement->verdict != MCSA_HOLDS))
        MCSA_TRY(mcsa_judge_exactly(trial, judgement));
    return mcsa_ok();
}

static mcsa_status judge(mcsa_trial *trial, const mcsa_instance *block, mcsa_judgement *judgement)
{
    mcsa_judgement sure = *judgement;
    bool misread = false;
    if (trial->exact)
        MCSA_TRY(mcsa_find_misreading(block->system->graph, false, &misread));
    if (misread)
        return mcsa_cannot_tell(judgement,
                                "rounding may change a constant that gives an index, a step, an "
                                "argmax or a model's number; write its value in its place");
    if (trial->exact && trial->system->model &&
        (block->system->graph->has_folded_near_tie ||
         mcsa_has_constants_that_nearly_tie(trial->exact->system->graph)))
        return mcsa_cannot_tell(judgement,
                                "two constants differ by no more than the model's rounding; "
                                "write the result of comparing them in its place");
    if (trial->exact && !trial->system->model)
        MCSA_TRY(mcsa_judge_entries(trial, judge_without_sampling, &sure));
    else if (trial->exact && !trial->exact->system->graph->full && !trial->exact->is_general &&
             is_for_theorems(&trial->statement, trial->settings))
        MCSA_TRY(mcsa_judge_on_model(trial->exact, &sure));
    if (sure.verdict != MCSA_INCONCLUSIVE || sure.fault || trial->settings.without_sampling) {
        *judgement = sure;
        return mcsa_ok();
    }
    if (trial->exact)
        MCSA_TRY(mcsa_find_misreading(trial->exact->system->graph, true, &misread));
    if (misread)
        return mcsa_cannot_tell(judgement,
                                "rounding may change a constant, or a comparison of constants, so "
                                "it cannot be simulated; write the result in its place");
    trial->exact = NULL;
    MCSA_TRY(mcsa_sample_entries(trial, mcsa_judge_by_sampling, judgement));
    judgement->cost += sure.cost;
    if (sure.too_large)
        mcsa_add_to_method(judgement, "the theorems ran past their budget");
    return mcsa_ok();
}

mcsa_status mcsa_judge_as_written(const mcsa_typed_claim *claim, const double *values,
                                  mcsa_typed_settings settings, mcsa_judgement *judgement)
{
    MCSA_SCRATCH(scratch);
    mcsa_trial trial;
    mcsa_instance *instance;
    settings.source = mcsa_source_named(settings.source, "search");
    *judgement =
        (mcsa_judgement){MCSA_INCONCLUSIVE, MCSA_BASIS_TREND, .resolution = NAN, .exponent = NAN};
    MCSA_TRY(mcsa_open_trial(&scratch, claim, values, settings, &trial));
    MCSA_TRY(open_exactly(&scratch, claim, values, trial.settings, &instance, &trial.exact));
    mcsa_status status = judge(&trial, instance, judgement);
    if (status.code == MCSA_BAD_INPUT)
        return mcsa_bad_text(claim->listing->file, claim->statement.line, 1, "%s", status.message);
    return status.code == MCSA_OK ? mcsa_arena_status(&scratch) : status;
}

mcsa_status mcsa_judge_ranges(mcsa_arena *arena, const mcsa_typed_claim *claim,
                              const double *values, mcsa_typed_settings settings,
                              mcsa_partition *partition)
{
    MCSA_SCRATCH(scratch);
    mcsa_instance *instance;
    mcsa_trial *exact = NULL;
    double symbols[MCSA_MOST_PARAMETERS];
    for (size_t i = 0; i < claim->parameter_count; i++)
        symbols[i] = claim->parameters[i].is_range ? NAN : values[i];
    *partition = (mcsa_partition){0};
    if (is_for_theorems(&claim->statement, settings))
        MCSA_TRY(open_exactly(&scratch, claim, symbols, settings, &instance, &exact));
    if (!exact || exact->statement.entries || exact->system->model || exact->system->graph->full)
        return mcsa_ok();
    bool misread;
    MCSA_TRY(mcsa_find_misreading(instance->system->graph, false, &misread));
    if (misread)
        return mcsa_ok();
    MCSA_TRY(mcsa_decide_ranges(arena, exact, instance, partition));
    /* A general statement is refuted only by a case that can be shown. */
    for (size_t i = 0; claim->is_general && i < partition->count; i++)
        partition->count = partition->regions[i].verdict == MCSA_HOLDS ? partition->count : 0;
    return mcsa_ok();
}
