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

/* Floating point makes 0.1*3 <= 0.3 false, so a simulation would follow another recursion. */
static bool misreads_a_constant(const formula_graph *exact, const mcsa_real *values)
{
    for (node_id id = 0; id < exact->count; id++) {
        formula_node node = exact->nodes[id];
        if (node.depends || !((node.op >= OP_LESS && node.op <= OP_EQUAL) || node.op == OP_FLOOR ||
                              node.op == OP_SIGN))
            continue;
        if (values[id].is_rational && mcsa_real_midpoint(&values[id]) != node.value)
            return true;
    }
    return false;
}

/* A constant such as v_star("a") comes from the solver, whose 10 may be 10.000000000000002. */
static bool has_constants_that_nearly_tie(const formula_graph *exact)
{
    for (node_id id = 0; id < exact->count; id++) {
        formula_node node = exact->nodes[id];
        bool compares = node.op >= OP_LESS && node.op <= OP_EQUAL;
        if (node.depends || !(compares || node.op == OP_ADD || node.op == OP_FLOOR))
            continue;
        double a = exact->nodes[node.a].value, b = exact->nodes[node.b].value;
        double other = node.op == OP_FLOOR ? round(a) : -b;
        if (mcsa_nearly_tie(a, compares ? b : other))
            return true;
    }
    return false;
}

static mcsa_status judge(mcsa_trial *trial, mcsa_judgement *judgement)
{
    mcsa_judgement sure = *judgement;
    if (trial->exact && trial->system->model &&
        has_constants_that_nearly_tie(trial->exact->system->graph))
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
    if (trial->exact) {
        MCSA_SCRATCH(scratch);
        const mcsa_real *values = mcsa_constant_values(&scratch, trial->exact->system->graph);
        if (!values)
            return mcsa_no_memory();
        if (misreads_a_constant(trial->exact->system->graph, values))
            return mcsa_cannot_tell(judgement,
                                    "rounding changes a comparison of constants, so it "
                                    "cannot be simulated; write the result in its place");
    }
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
    mcsa_status status = judge(&trial, judgement);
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
    MCSA_TRY(mcsa_decide_ranges(arena, exact, instance, partition));
    /* A general statement is refuted only by a case that can be shown. */
    for (size_t i = 0; claim->is_general && i < partition->count; i++)
        partition->count = partition->regions[i].verdict == MCSA_HOLDS ? partition->count : 0;
    return mcsa_ok();
}
