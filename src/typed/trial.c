/* Judges one statement at one value of each parameter, by the strongest means that applies. */
#include "typed/entries.h"
#include "typed/exact/exact.h"
#include "typed/search.h"
#include "typed/theorems/chains.h"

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

/* Whether a constant is what the reader took it for. A whole number may have picked an entry or a
 * case, and must be exact. Any other may have a few roundings, which x = 1/(1 - gamma) magnifies by
 * x^2, but must keep its leading digits, however small it is. */
static bool is_as_read(const mcsa_real *exact, double x)
{
    if (x == floor(x) && fabs(x) <= MCSA_MOST_STEPS)
        return exact->is_rational && fmpq_equal_si((fmpq *)exact->fraction, (slong)x);
    double error = fabs(mcsa_real_midpoint(exact) - x) + mcsa_real_radius(exact);
    return error <= fmin(MCSA_NEAR_TIE * fabs(x), MCSA_MODEL_ROUNDING * fmax(1, x * x));
}

/* Floating point makes 0.1*3 <= 0.3 false, so a simulation would follow another recursion. */
static bool can_be_simulated(formula_node node, const mcsa_real *values, node_id id, double x)
{
    const mcsa_real *exact = &values[id];
    if (node.op == OP_DIVIDE && mcsa_real_is_zero(&values[node.b]))
        return !isfinite(x);
    bool jumps =
        (node.op >= OP_LESS && node.op <= OP_EQUAL) || node.op == OP_FLOOR || node.op == OP_SIGN;
    double error = fabs(mcsa_real_midpoint(exact) - x);
    if (!isfinite(error) || (jumps && node.a == node.b))
        return true;
    return jumps ? error == 0 && mcsa_real_radius(exact) == 0
                 : error <= mcsa_real_radius(exact) + MCSA_NEAR_TIE * fmax(1, fabs(x));
}

/* Checks the constants that the reader relied on, or else all, for a simulation. A simulation has a
 * graph of its own, which may round a power otherwise. */
static mcsa_status find_misreading(const formula_graph *exact, bool to_simulate, bool *found)
{
    MCSA_SCRATCH(scratch);
    const mcsa_real *values = NULL;
    formula_copier copier = {0};
    *found = false;
    for (node_id id = 0; id < exact->count && !*found; id++) {
        formula_node node = exact->nodes[id];
        if (node.depends || node.op == OP_CONSTANT || !(to_simulate || node.is_relied_on))
            continue;
        if (!values) {
            values = mcsa_constant_values(&scratch, exact);
            copier = mcsa_copier_open(&scratch, exact, mcsa_graph_open(&scratch));
        }
        if (!values || !copier.to || !copier.copies)
            return mcsa_no_memory();
        double x = copier.to->nodes[mcsa_copy(&copier, id)].value;
        *found = to_simulate ? !can_be_simulated(node, values, id, x)
                             : !is_as_read(&values[id], x) || !is_as_read(&values[id], node.value);
    }
    return mcsa_ok();
}

/* A constant such as v_star("a") comes from the solver, whose 10 may be 10.000000000000002. */
static bool has_constants_that_nearly_tie(const formula_graph *exact)
{
    const formula_node *nodes = exact->nodes;
    for (node_id id = 0; id < exact->count; id++) {
        formula_node node = nodes[id];
        double a = nodes[node.a].value, b = nodes[node.b].value;
        if (!node.depends && (mcsa_rests_on_rounding(exact, node.op, a, b) ||
                              (node.op == OP_ADD && mcsa_nearly_tie(a, -b))))
            return true;
    }
    return false;
}

static mcsa_status judge(mcsa_trial *trial, const mcsa_instance *block, mcsa_judgement *judgement)
{
    mcsa_judgement sure = *judgement;
    bool misread = false;
    if (trial->exact)
        MCSA_TRY(find_misreading(block->system->graph, false, &misread));
    if (misread)
        return mcsa_cannot_tell(judgement,
                                "rounding may change a constant that gives an index, a step, an "
                                "argmax or a model's number; write its value in its place");
    if (trial->exact && trial->system->model &&
        (block->system->graph->has_folded_near_tie ||
         has_constants_that_nearly_tie(trial->exact->system->graph)))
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
        MCSA_TRY(find_misreading(trial->exact->system->graph, true, &misread));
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
    MCSA_TRY(find_misreading(instance->system->graph, false, &misread));
    if (misread)
        return mcsa_ok();
    MCSA_TRY(mcsa_decide_ranges(arena, exact, instance, partition));
    /* A general statement is refuted only by a case that can be shown. */
    for (size_t i = 0; claim->is_general && i < partition->count; i++)
        partition->count = partition->regions[i].verdict == MCSA_HOLDS ? partition->count : 0;
    return mcsa_ok();
}
