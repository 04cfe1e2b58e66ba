#include "typed/entries.h"

#include <inttypes.h>

#include "stats/moments.h"
#include "typed/language/table.h"
#include "typed/sampled/simulator.h"

enum { MOST_JUDGED_ALONE = 16, SUSPECTS = 3, MOST_LOOKS = 32 };

/* In the units of mcsa_step_cost: a second or so, as for one judge. */
static const double BUDGET = 2e9;

static size_t entry_count(const mcsa_trial *trial)
{
    formula_value shape = trial->statement.shape;
    return mcsa_is_table(shape) ? mcsa_table_size(trial->system->model, shape.layout)
                                : mcsa_node_count(shape);
}

mcsa_status mcsa_entry_trial(mcsa_arena *arena, const mcsa_trial *whole, size_t i,
                             mcsa_trial *trial)
{
    *trial = *whole;
    trial->arena = arena;
    trial->statement = mcsa_entry_of(arena, whole->system, &whole->statement, i);
    trial->settings.source = mcsa_source_numbered(whole->settings.source, i);
    if (whole->exact) {
        if (!(trial->exact = MCSA_NEW(arena, mcsa_trial, 1)))
            return mcsa_no_memory();
        MCSA_TRY(mcsa_entry_trial(arena, whole->exact, i, trial->exact));
    }
    return mcsa_isolate(arena, whole->system, &trial->statement, &trial->system);
}

/* The verdicts on some entries, taken together. */
typedef struct {
    mcsa_trial *trial;
    mcsa_scalar_judge judge;
    mcsa_judgement blank, deciding;
    size_t judged;
    mcsa_basis weakest;
    double cost;
} verdicts;

static bool decides(const mcsa_judgement *found, const mcsa_judgement *so_far)
{
    if (found->verdict != MCSA_HOLDS)
        return found->verdict == MCSA_REFUTED || so_far->verdict == MCSA_HOLDS;
    return so_far->verdict == MCSA_HOLDS && found->resolution > so_far->resolution;
}

static bool is_refuted(const verdicts *v)
{
    return v->judged > 0 && v->deciding.verdict == MCSA_REFUTED;
}

/* Entry (j, i) of a covariance often says just what entry (i, j) did. */
static bool is_repeat(const mcsa_statement *statement, size_t i)
{
    for (size_t j = 0; !mcsa_is_table(statement->shape) && j < i; j++) {
        node_id *earlier[] = MCSA_NODES_OF(&statement->entries[j]);
        node_id *nodes[] = MCSA_NODES_OF(&statement->entries[i]);
        size_t same = 0;
        while (same < MCSA_STATEMENT_NODES && *earlier[same] == *nodes[same])
            same++;
        if (same == MCSA_STATEMENT_NODES &&
            statement->entries[j].variance == statement->entries[i].variance)
            return true;
    }
    return false;
}

static mcsa_status judge_entry(verdicts *v, size_t i)
{
    MCSA_SCRATCH(scratch);
    mcsa_trial trial;
    mcsa_judgement found = v->blank;
    MCSA_TRY(mcsa_entry_trial(&scratch, v->trial, i, &trial));
    MCSA_TRY(v->judge(&trial, &found));
    found.entry = i;
    v->cost += found.cost;
    v->weakest = found.basis > v->weakest ? found.basis : v->weakest;
    if (v->judged++ == 0 || decides(&found, &v->deciding))
        v->deciding = found;
    return mcsa_arena_status(&scratch);
}

static const char *name_of(const mcsa_trial *trial, size_t i)
{
    return mcsa_describe_entry(trial->arena, trial->system, trial->statement.shape, i);
}

/* `scope` says which entries were judged. */
static mcsa_status conclude(const verdicts *v, const char *scope, mcsa_judgement *judgement)
{
    bool holds = v->deciding.verdict == MCSA_HOLDS;
    *judgement = v->deciding;
    judgement->cost = v->cost;
    judgement->basis = holds ? v->weakest : judgement->basis;
    return mcsa_conclude(judgement, judgement->verdict, "%s%sentry %s: %s", holds ? scope : "",
                         holds ? "; for " : "", name_of(v->trial, judgement->entry),
                         v->deciding.reason);
}

static mcsa_status judge_the_rest(verdicts *v, mcsa_judgement *judgement)
{
    for (size_t i = v->judged; i < entry_count(v->trial) && !is_refuted(v); i++)
        if (!is_repeat(&v->trial->statement, i))
            MCSA_TRY(judge_entry(v, i));
    return conclude(v, "every entry holds", judgement);
}

mcsa_status mcsa_judge_entries(mcsa_trial *trial, mcsa_scalar_judge judge,
                               mcsa_judgement *judgement)
{
    if (!trial->statement.entries)
        return judge(trial, judgement);
    verdicts v = {trial, judge, .blank = *judgement};
    for (size_t i = 0; i < entry_count(trial) && (i == 0 || v.deciding.verdict == MCSA_HOLDS); i++)
        if (!is_repeat(&trial->statement, i))
            MCSA_TRY(judge_entry(&v, i));
    return conclude(&v, "every entry holds", judgement);
}

/* One simulation of every entry's gap, which is its value less the claimed one. */
typedef struct {
    mcsa_system *system;
    size_t count, first_record, counter;
    bool is_table;
    size_t looks;
    uint64_t k[MOST_LOOKS];
    double until;       /* the paths stop once the counter has reached this, on average */
    mcsa_moments *gaps; /* [look * count + entry] */
} pilot;

static mcsa_status record_gaps(const mcsa_trial *trial, pilot *run)
{
    enum { SUBJECT, PARTNER, CLAIMED, COUNTER, SIDES };
    const mcsa_statement *entries = trial->statement.entries;
    size_t count = mcsa_node_count(trial->statement.shape);
    node_id *nodes = MCSA_NEW(trial->arena, node_id, 2 * count * SIDES),
            *copies = nodes + count * SIDES;
    if (!nodes)
        return mcsa_no_memory();
    for (size_t i = 0; i < count; i++) {
        mcsa_statement entry = entries[i];
        node_id sides[SIDES] = {entry.subject, entry.covariance ? entry.partner : entry.subject,
                                entry.claimed, entry.counter};
        memcpy(nodes + i * SIDES, sides, sizeof sides);
        memcpy(copies + i * SIDES, sides, sizeof sides);
    }
    MCSA_TRY(mcsa_system_extract(trial->arena, trial->system, count * SIDES, nodes, &run->system));
    if (entries->variance || entries->claims_variance)
        MCSA_TRY(mcsa_system_append(run->system, trial->system, count * SIDES, copies));
    formula_graph *graph = run->system->graph;
    run->counter = mcsa_add_record(run->system, nodes[COUNTER]);
    run->first_record = run->system->state_count;
    for (const node_id *x = nodes, *y = copies; x < copies; x += SIDES, y += SIDES) {
        node_id left = x[SUBJECT], right = mcsa_is_order(entries) ? ZERO : x[CLAIMED];
        if (entries->variance)
            left = mcsa_node_covariance(graph, left, y[SUBJECT], x[PARTNER], y[PARTNER]);
        if (entries->claims_variance)
            right = mcsa_node_covariance(graph, right, y[CLAIMED], right, y[CLAIMED]);
        mcsa_add_any_record(
            run->system,
            (formula_value){run->is_table ? trial->statement.shape.layout : MCSA_SCALAR,
                            .node = mcsa_node_difference(graph, left, right)});
    }
    return mcsa_ok();
}

static void run_pilot(const void *context, const mcsa_block *block, mcsa_runner *runner)
{
    const pilot *run = context;
    mcsa_moments *gaps = block->tally;
    for (size_t look = 0; look < run->looks; look++, gaps += run->count) {
        mcsa_run_to(runner, run->k[look] + 1);
        for (uint64_t k = run->k[look];
             k < run->k[MOST_LOOKS - 1] &&
             mcsa_sum(block->count, mcsa_state_row(runner, run->counter)) <
                 run->until * (double)block->count;)
            mcsa_run_to(runner, (k += 1 + k / 16) + 1);
        for (size_t i = 0; i < run->count; i++) {
            double row[MCSA_BLOCK];
            if (run->is_table)
                mcsa_read_entry(runner, run->first_record, i, row);
            gaps[i] = mcsa_moments_of(
                block->count, run->is_table ? row : mcsa_state_row(runner, run->first_record + i));
        }
    }
}

static void merge_pilot(void *context, const mcsa_block *block)
{
    const pilot *run = context;
    for (size_t i = 0; i < run->looks * run->count; i++)
        mcsa_moments_merge(&run->gaps[i], ((const mcsa_moments *)block->tally)[i]);
}

/* Stated steps are looked at evenly. A limit is looked at as late as the budget allows. */
static mcsa_status simulate_entries(const mcsa_trial *trial, pilot *run, double *cost)
{
    static const double FEWEST_PATHS = 64, MOST_PATHS = 1 << 20, MOST_CELLS = 1 << 16;
    const mcsa_statement *statement = &trial->statement;
    *run = (pilot){.count = entry_count(trial),
                   .is_table = mcsa_is_table(statement->shape),
                   .looks = 1,
                   .until = -INFINITY};
    MCSA_TRY(record_gaps(trial, run));
    double step = mcsa_step_cost(run->system), budget = BUDGET / 4 * trial->settings.effort;
    uint64_t last =
        (uint64_t)fmax(1, fmin((double)trial->settings.steps, budget / FEWEST_PATHS / step));
    run->k[0] = run->k[MOST_LOOKS - 1] = last;
    if (statement->kind == MCSA_AT_COUNT) {
        run->k[0] = 1;
        run->until = (double)statement->last_k;
    } else if (statement->kind == MCSA_AT_STEPS) {
        uint64_t span = (last = statement->last_k) - statement->first_k;
        run->looks =
            mcsa_min(1 + span, (size_t)fmin(MOST_LOOKS, ceil(MOST_CELLS / (double)run->count)));
        for (size_t look = 0; look < run->looks; look++)
            run->k[run->looks - 1 - look] = last - look * span / mcsa_max(1, run->looks - 1);
    }
    size_t cells = run->looks * run->count;
    double path = step * (double)last + mcsa_start_cost(run->system) + (double)cells;
    uint64_t paths = (uint64_t)fmax(fmin(budget / path, MOST_PATHS), FEWEST_PATHS);
    *cost += path * (double)paths;
    if (!(run->gaps = MCSA_NEW(trial->arena, mcsa_moments, cells)))
        return mcsa_no_memory();
    return mcsa_run_paths(
        run->system, mcsa_source_named(trial->settings.source, "entries"),
        (mcsa_path_job){paths, cells * sizeof *run->gaps, run_pilot, merge_pilot, run});
}

/* How far beyond its tolerance an entry's mean lies, at worst. At stated steps, where a judge tests
 * just that, it is in standard errors. */
static double excess_of(const mcsa_trial *trial, const pilot *run, size_t i)
{
    const mcsa_statement *entry = trial->statement.entries + (run->is_table ? 0 : i);
    bool stated = entry->kind == MCSA_AT_STEPS || entry->kind == MCSA_AT_COUNT;
    double worst = -INFINITY;
    for (size_t look = 0; look < run->looks; look++) {
        mcsa_moments gap = run->gaps[look * run->count + i];
        double excess = fmax(entry->relation == MCSA_AT_LEAST ? -INFINITY : gap.mean,
                             entry->relation == MCSA_AT_MOST ? -INFINITY : -gap.mean);
        if (entry->kind == MCSA_INFINITELY_OFTEN || entry->infinity)
            excess = entry->infinity < 0 ? gap.mean : -gap.mean;
        excess -= trial->system->graph->nodes[entry->tolerance].value;
        excess /= stated ? mcsa_standard_error(gap) + 1e-12 : 1;
        worst = isnan(gap.mean) ? INFINITY : fmax(worst, excess);
    }
    return worst;
}

/* The entries that are furthest from the claim, from the furthest down. */
static void find_suspects(const mcsa_trial *trial, const pilot *run, size_t *suspects)
{
    double excesses[SUSPECTS];
    for (size_t i = 0; i < run->count; i++) {
        double excess = excess_of(trial, run, i);
        size_t at = mcsa_min(i, SUSPECTS);
        for (; at > 0 && excess > excesses[at - 1]; at--)
            if (at < SUSPECTS) {
                excesses[at] = excesses[at - 1];
                suspects[at] = suspects[at - 1];
            }
        if (at < SUSPECTS) {
            excesses[at] = excess;
            suspects[at] = i;
        }
    }
}

/* The largest distance passes from entry to entry, which can blur what one entry shows plainly. */
static mcsa_status try_to_refute(verdicts *v, size_t suspect, mcsa_judgement *judgement)
{
    v->cost = judgement->cost;
    MCSA_TRY(judge_entry(v, suspect));
    judgement->cost = v->cost;
    return is_refuted(v) ? conclude(v, "", judgement) : mcsa_ok();
}

static mcsa_status judge_whole(verdicts *v, mcsa_judgement *judgement)
{
    mcsa_trial *trial = v->trial, whole = *trial;
    whole.statement.entries = NULL;
    whole.statement.shape = mcsa_scalar(ZERO);
    MCSA_TRY(mcsa_isolate(trial->arena, trial->system, &whole.statement, &whole.system));
    MCSA_TRY(v->judge(&whole, judgement));
    judgement->cost += v->cost;
    if (judgement->verdict == MCSA_HOLDS || !mcsa_is_convergence(&trial->statement))
        return mcsa_ok();
    pilot run;
    size_t suspects[SUSPECTS] = {0};
    MCSA_TRY(simulate_entries(trial, &run, &judgement->cost));
    find_suspects(trial, &run, suspects);
    if (judgement->verdict == MCSA_INCONCLUSIVE)
        return try_to_refute(v, *suspects, judgement);
    judgement->entry = *suspects;
    return mcsa_conclude(judgement, MCSA_REFUTED,
                         "%s; entry %s is furthest off, by about %.3g on average at k = %" PRIu64,
                         mcsa_format(trial->arena, "%s", judgement->reason),
                         name_of(trial, *suspects), run.gaps[*suspects].mean, run.k[0]);
}

/* One entry that fails refutes the whole. That these few hold is no guarantee for the rest. */
static mcsa_status judge_suspects(verdicts *v, mcsa_judgement *judgement)
{
    pilot run;
    size_t suspects[SUSPECTS] = {0};
    MCSA_TRY(simulate_entries(v->trial, &run, &v->cost));
    find_suspects(v->trial, &run, suspects);
    for (size_t i = 0; i < SUSPECTS && !is_refuted(v); i++)
        MCSA_TRY(judge_entry(v, suspects[i]));
    v->weakest = MCSA_BASIS_TREND;
    return conclude(
        v,
        mcsa_format(v->trial->arena,
                    "the %d entries of %zu that a simulation of all found furthest off hold",
                    SUSPECTS, run.count),
        judgement);
}

mcsa_status mcsa_sample_entries(mcsa_trial *trial, mcsa_scalar_judge judge,
                                mcsa_judgement *judgement)
{
    const mcsa_statement *statement = &trial->statement;
    if (!statement->entries)
        return judge(trial, judgement);
    verdicts v = {trial, judge, .blank = *judgement};
    size_t count = entry_count(trial);
    bool is_table = mcsa_is_table(statement->shape);
    if (!is_table || (count <= MOST_JUDGED_ALONE && !statement->has_whole)) {
        MCSA_TRY(judge_entry(&v, 0));
        bool few = count <= (statement->has_whole ? 1 + SUSPECTS : MOST_JUDGED_ALONE);
        if (few || is_refuted(&v) || v.cost * (double)count <= BUDGET * trial->settings.effort)
            return judge_the_rest(&v, judgement);
    }
    if (statement->has_whole)
        return judge_whole(&v, judgement);
    bool can_rank = statement->kind >= MCSA_AT_STEPS && statement->kind != MCSA_FOR_ALL_K &&
                    statement->kind <= MCSA_MEAN_LIMIT;
    MCSA_TRY(judge_suspects(&v, judgement));
    if (can_rank || judgement->verdict != MCSA_HOLDS)
        return mcsa_ok();
    return mcsa_cannot_tell(
        judgement, mcsa_format(trial->arena,
                               "it holds for the entries that were tried, but %zu are too many "
                               "to judge one by one; state it of one entry, or of a norm",
                               count));
}

/* Indices */

enum { RESULT, INDEX, STATE, WATCHED };

typedef struct {
    size_t guard_count, first_record;
    uint64_t steps;
    struct fault {
        uint64_t k; /* 0 if there is none */
        size_t guard;
        double index, state;
    } first;
} index_watch;

static void watch_indices(const void *context, const mcsa_block *block, mcsa_runner *runner)
{
    const index_watch *watch = context;
    for (uint64_t k = 1; k <= watch->steps; k++) {
        mcsa_run_to(runner, k + 1);
        for (size_t g = 0, at = watch->first_record; g < watch->guard_count; g++, at += WATCHED)
            for (size_t p = 0; p < block->count; p++)
                if (isnan(mcsa_state_row(runner, at + RESULT)[p])) {
                    *(struct fault *)block->tally =
                        (struct fault){k, g, mcsa_state_row(runner, at + INDEX)[p],
                                       mcsa_state_row(runner, at + STATE)[p]};
                    return;
                }
    }
}

static void keep_first_fault(void *context, const mcsa_block *block)
{
    struct fault *first = &((index_watch *)context)->first, *found = block->tally;
    if (found->k && (!first->k || found->k < first->k))
        *first = *found;
}

static uint64_t steps_needed(const mcsa_instance *instance)
{
    uint64_t steps = instance->plot.counter ? UINT64_MAX : instance->plot.last;
    for (size_t i = 0; i < instance->statement_count; i++) {
        const mcsa_statement *statement = &instance->statements[i];
        steps = mcsa_max(steps, statement->kind == MCSA_AT_STEPS ? statement->last_k : UINT64_MAX);
    }
    return steps;
}

mcsa_status mcsa_check_indices(const mcsa_listing *listing, const mcsa_instance *instance,
                               mcsa_source source, uint64_t steps)
{
    enum { PATHS = 32 };
    static const double MOST_STEPS = 2000, PATH_BUDGET = 2e5;
    MCSA_SCRATCH(scratch);
    node_id nodes[MCSA_MOST_GUARDS * WATCHED];
    size_t count = instance->guard_count * WATCHED;
    if (count == 0)
        return mcsa_ok();
    for (size_t g = 0; g < instance->guard_count; g++) {
        mcsa_guard guard = instance->guards[g];
        memcpy(nodes + g * WATCHED, (node_id[]){guard.result, guard.index, guard.state},
               WATCHED * sizeof *nodes);
    }
    mcsa_system *system;
    MCSA_TRY(mcsa_system_extract(&scratch, instance->system, count, nodes, &system));
    index_watch watch = {instance->guard_count, .first_record = system->state_count};
    for (size_t i = 0; i < count; i++)
        mcsa_add_record(system, nodes[i]);
    watch.steps = mcsa_min(steps ? steps : steps_needed(instance),
                           (uint64_t)fmin(MOST_STEPS, ceil(PATH_BUDGET / mcsa_step_cost(system))));
    MCSA_TRY(mcsa_run_paths(
        system, mcsa_source_named(source, "indices"),
        (mcsa_path_job){PATHS, sizeof watch.first, watch_indices, keep_first_fault, &watch}));
    mcsa_guard guard = instance->guards[watch.first.guard];
    const char *cause = watch.first.k ? mcsa_describe_fault(&scratch, system, guard,
                                                            watch.first.index, watch.first.state)
                                      : NULL;
    if (!cause)
        return mcsa_ok();
    return mcsa_bad_line(listing, guard.line, guard.column,
                         mcsa_format(&scratch, "at k = %" PRIu64 ", %s", watch.first.k, cause));
}
