#include "typed/exact/exact.h"

#include "typed/sampled/simulator.h"

enum { CHECK_PATHS = 4096, GUARDED_STEPS = 2000, LEAST_EFFECTIVE_PATHS = 100 };

/* In standard errors. The sample must also be well behaved, so that they mean something. */
static const double DISAGREEMENT = 8, ROUNDING = 1e-9;

typedef struct {
    mcsa_exact_means *means;
    size_t records[2 * MCSA_MOST_TARGETS]; /* the targets, then their magnitudes */
    size_t invalid_chances;                /* a state that counts them */
    uint64_t last_k;
    /* Sums over paths of the first, second and fourth powers of the difference from the exact mean.
     */
    struct check_sums {
        double powers[MCSA_CROSS_CHECKED_STEPS][MCSA_MOST_TARGETS][3], invalid_chances;
    } sums;
} watch;

static void add_records(mcsa_system *system, watch *w)
{
    size_t targets = w->means->target_count;
    for (size_t t = 0; t < targets; t++) {
        w->records[t] = mcsa_add_record(system, w->means->targets[t]);
        w->records[targets + t] =
            mcsa_add_record(system, mcsa_node_magnitude(system->graph, w->means->targets[t]));
    }
}

static void run_only_path(const void *context, const mcsa_block *block, mcsa_runner *runner)
{
    const watch *w = context;
    size_t targets = w->means->target_count;
    (void)block;
    for (uint64_t k = 1; k <= w->last_k; k++) {
        double values[2 * MCSA_MOST_TARGETS] = {0};
        mcsa_run_to(runner, k + 1);
        for (size_t t = 0; t < 2 * targets; t++)
            values[t] = *mcsa_state_row(runner, w->records[t]);
        mcsa_record_means(w->means, k, values, values + targets);
    }
}

static mcsa_status follow_only_path(mcsa_system *system, mcsa_source source,
                                    mcsa_exact_means *means)
{
    watch w = {means, .last_k = mcsa_last_step(means)};
    add_records(system, &w);
    means->method = "the one path of a recursion with no draws";
    means->cost += MCSA_PATH_MULTIPLE * mcsa_step_cost(system) * (double)w.last_k;
    return mcsa_run_paths(system, source, (mcsa_path_job){1, .run = run_only_path, .context = &w});
}

static void run_check(const void *context, const mcsa_block *block, mcsa_runner *runner)
{
    const watch *w = context;
    struct check_sums *sums = block->tally;
    for (size_t k = 1; k <= mcsa_min(w->last_k, MCSA_CROSS_CHECKED_STEPS); k++) {
        mcsa_run_to(runner, k + 1);
        for (size_t t = 0; t < w->means->target_count; t++)
            for (size_t p = 0; p < block->count; p++) {
                double difference =
                    mcsa_state_row(runner, w->records[t])[p] - w->means->early[k - 1][t];
                double square = difference * difference, *powers = sums->powers[k - 1][t];
                powers[0] += difference;
                powers[1] += square;
                powers[2] += square * square;
            }
    }
    mcsa_run_to(runner, w->last_k + 1);
    for (size_t p = 0; p < block->count; p++)
        sums->invalid_chances += mcsa_state_row(runner, w->invalid_chances)[p];
}

static void merge_check(void *context, const mcsa_block *block)
{
    struct check_sums *sums = &((watch *)context)->sums;
    const struct check_sums *more = block->tally;
    sums->invalid_chances += more->invalid_chances;
    for (size_t k = 0; k < MCSA_CROSS_CHECKED_STEPS; k++)
        for (size_t t = 0; t < MCSA_MOST_TARGETS; t++)
            for (size_t n = 0; n < 3; n++)
                sums->powers[k][t][n] += more->powers[k][t][n];
}

/* The moments take a chance that varies from path to path as it is, so it must stay in [0, 1]. */
static bool count_invalid_chances(mcsa_system *system, size_t counter)
{
    formula_graph *graph = system->graph;
    node_id count = mcsa_state_node(system, counter);
    for (size_t j = 0; j < system->draw_count; j++)
        if (graph->nodes[system->draws[j].chance].depends & ON_PATH) {
            node_id off_centre = mcsa_node(
                graph, OP_ABS, mcsa_node_from(graph, -0.5, 1, system->draws[j].chance), ZERO);
            count = mcsa_node(
                graph, OP_ADD, count,
                mcsa_node(graph, OP_LESS, mcsa_node_constant(graph, 0.5 + ROUNDING), off_centre));
        }
    system->states[counter].next = count;
    return count != mcsa_state_node(system, counter);
}

/* An event that the sample may well have missed can make up any part of a mean. */
static bool has_rare_event(const mcsa_system *system)
{
    for (size_t j = 0; j < system->draw_count; j++) {
        formula_node chance = system->graph->nodes[system->draws[j].chance];
        if (system->draws[j].is_event && !chance.depends &&
            fmin(chance.value, 1 - chance.value) * CHECK_PATHS < LEAST_EFFECTIVE_PATHS)
            return true;
    }
    return false;
}

static mcsa_status cross_check(mcsa_system *system, mcsa_source source, bool polynomial,
                               mcsa_exact_means *means)
{
    watch w = {means, .invalid_chances = mcsa_add_state(system, ZERO)};
    bool guarded = polynomial && count_invalid_chances(system, w.invalid_chances);
    w.last_k = mcsa_min(mcsa_last_step(means), guarded ? GUARDED_STEPS : MCSA_CROSS_CHECKED_STEPS);
    add_records(system, &w);
    MCSA_TRY(
        mcsa_run_paths(system, mcsa_source_named(source, "cross-check"),
                       (mcsa_path_job){CHECK_PATHS, sizeof w.sums, run_check, merge_check, &w}));
    bool agrees = w.sums.invalid_chances == 0,
         comparable = !means->lacks_moment && !has_rare_event(system);
    for (size_t k = 0; comparable && k < MCSA_CROSS_CHECKED_STEPS; k++)
        for (size_t t = 0; t < means->target_count; t++) {
            const double *powers = w.sums.powers[k][t];
            double spread = powers[1] - powers[0] * powers[0] / CHECK_PATHS;
            bool well_behaved = powers[1] * powers[1] >= LEAST_EFFECTIVE_PATHS * powers[2] &&
                                spread > powers[1] / 2 &&
                                powers[1] > CHECK_PATHS * ROUNDING * ROUNDING *
                                                (1 + means->early[k][t] * means->early[k][t]);
            agrees &= !(well_behaved && fabs(powers[0]) > DISAGREEMENT * sqrt(spread));
        }
    means->method = agrees ? means->method : NULL;
    return mcsa_ok();
}

typedef enum { ONLY_PATH, MOMENTS, LAW } oracle;

/* Each attempt works on a copy of the system, which it may spoil. */
static mcsa_status attempt(const mcsa_system *whole, mcsa_source source, oracle which,
                           mcsa_exact_means *means)
{
    MCSA_SCRATCH(scratch);
    if (whole->model && which != ONLY_PATH)
        return mcsa_ok();
    mcsa_exact_means trial = *means;
    mcsa_system *system;
    MCSA_TRY(mcsa_system_extract(&scratch, whole, trial.target_count, trial.targets, &system));
    if (trial.variance)
        trial.targets[trial.target_count++] =
            mcsa_node(system->graph, OP_MULTIPLY, trial.targets[0], trial.targets[0]);
    if (which == ONLY_PATH && system->draw_count == 0)
        MCSA_TRY(follow_only_path(system, source, &trial));
    else if (which != ONLY_PATH)
        MCSA_TRY((which == MOMENTS ? mcsa_close_moments : mcsa_follow_law)(system, &trial));
    if (which != ONLY_PATH && trial.method)
        MCSA_TRY(cross_check(system, source, which == MOMENTS, &trial));
    means->cost = trial.cost;
    means->method = trial.method;
    means->lacks_moment = trial.method && trial.lacks_moment;
    for (size_t t = 0; trial.method && t < means->target_count; t++)
        means->peak[t] = trial.peak[t];
    return mcsa_ok();
}

mcsa_status mcsa_find_exact_means(mcsa_arena *arena, const mcsa_system *system, mcsa_source source,
                                  mcsa_exact_means *means)
{
    for (size_t t = 0; t < means->target_count + means->variance; t++)
        means->spans[t] = MCSA_NEW(arena, mcsa_window_mean, means->window_count);
    MCSA_TRY(mcsa_arena_status(arena));
    for (oracle which = ONLY_PATH; which <= LAW && !means->method; which++)
        MCSA_TRY(attempt(system, source, which, means));
    return mcsa_ok();
}
