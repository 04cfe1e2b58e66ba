#include "typed/sampled/survey.h"

#include <gsl/gsl_statistics_double.h>
#include <inttypes.h>

#include "stats/moments.h"
#include "typed/sampled/hazards.h"
#include "typed/sampled/simulator.h"

enum { MOST_PATHS = 1 << 16, FIRST_WINDOW_JUDGED = 2 };

typedef struct {
    mcsa_sample *sample;
    size_t low, high, sum, record; /* states */
    size_t last_value, last_step;  /* two more, which remember when the subject was last finite */
    struct loss {
        uint64_t by_k; /* 0 if no path was lost */
        double size, after_k;
    } loss;
} sampling;

static void fill_row(const mcsa_runner *runner, size_t state, size_t count, double value)
{
    for (size_t p = 0; p < count; p++)
        mcsa_state_row(runner, state)[p] = value;
}

static void run_windows(const void *context, const mcsa_block *block, mcsa_runner *runner)
{
    const sampling *s = context;
    const mcsa_sample *sample = s->sample;
    struct loss *loss = block->tally;
    size_t bytes = block->count * sizeof(double);
    for (size_t j = 0; j < sample->windows.count && !loss->by_k; j++) {
        uint64_t end = sample->windows.ends[j], steps = end - (j ? sample->windows.ends[j - 1] : 0);
        size_t at = j * sample->paths + block->first;
        fill_row(runner, s->sum, block->count, 0);
        if (sample->low) {
            fill_row(runner, s->low, block->count, INFINITY);
            fill_row(runner, s->high, block->count, -INFINITY);
        }
        for (size_t phase = MCSA_PHASES; phase-- > 0;) {
            mcsa_run_to(runner, end + 1 - mcsa_min(phase, steps - 1));
            memcpy(sample->phases[phase] + at, mcsa_state_row(runner, s->record), bytes);
        }
        for (size_t p = 0; p < block->count; p++) {
            sample->average[at + p] = mcsa_state_row(runner, s->sum)[p] / (double)steps;
            if (j >= FIRST_WINDOW_JUDGED && !isfinite(sample->average[at + p]))
                loss->by_k = end;
        }
        if (sample->low) {
            memcpy(sample->low + at, mcsa_state_row(runner, s->low), bytes);
            memcpy(sample->high + at, mcsa_state_row(runner, s->high), bytes);
        }
        mcsa_block_progress(block,
                            (double)end / (double)sample->windows.ends[sample->windows.count - 1]);
    }
}

/* The same paths again, to see how one was lost. */
static void run_to_loss(const void *context, const mcsa_block *block, mcsa_runner *runner)
{
    const sampling *s = context;
    struct loss *loss = block->tally;
    mcsa_run_to(runner, s->loss.by_k + 1);
    for (size_t p = 0; p < block->count; p++) {
        double size = fabs(mcsa_state_row(runner, s->last_value)[p]);
        if (!isfinite(mcsa_state_row(runner, s->record)[p]) && size >= loss->size)
            *loss = (struct loss){s->loss.by_k, size, mcsa_state_row(runner, s->last_step)[p]};
    }
}

static void merge_loss(void *context, const mcsa_block *block)
{
    struct loss *loss = &((sampling *)context)->loss, *more = block->tally;
    if (more->by_k && (!loss->by_k || more->by_k < loss->by_k))
        loss->by_k = more->by_k;
    if (more->size > loss->size) {
        loss->size = more->size;
        loss->after_k = more->after_k;
    }
}

/* Adds a state that becomes op(itself, value) at each step. */
static size_t add_running(mcsa_system *system, formula_op op, node_id value)
{
    size_t state = mcsa_add_state(system, ZERO);
    system->states[state].next =
        mcsa_node(system->graph, op, mcsa_state_node(system, state), value);
    return state;
}

static size_t add_latch(mcsa_system *system, node_id condition, node_id value)
{
    size_t state = mcsa_add_state(system, ZERO);
    system->states[state].next =
        mcsa_node_if(system->graph, condition, value, mcsa_state_node(system, state));
    return state;
}

static mcsa_status explain_loss(mcsa_survey *survey, mcsa_system *system, node_id subject,
                                mcsa_source source, sampling *s, mcsa_judgement *judgement)
{
    formula_graph *graph = system->graph;
    node_id finite = mcsa_node(graph, OP_LESS, mcsa_node(graph, OP_ABS, subject, ZERO),
                               mcsa_node_constant(graph, INFINITY));
    s->last_value = add_latch(system, finite, subject);
    s->last_step = add_latch(system, finite, mcsa_node_name(graph, OP_K, 0));
    s->loss.after_k = (double)s->loss.by_k;
    sampling replay = *s;
    MCSA_TRY(mcsa_run_paths(
        system, source,
        (mcsa_path_job){s->sample->paths, sizeof s->loss, run_to_loss, merge_loss, &replay}));
    survey->failed = true;
    MCSA_TRY(mcsa_has_blown_up(survey->trial, survey->watch.subject, replay.loss.size,
                               &survey->blown_up));
    if (survey->blown_up)
        return mcsa_conclude(judgement, MCSA_REFUTED,
                             "a path blows up: it is %.3g in size at k = %.0f, and then overflows",
                             replay.loss.size, replay.loss.after_k);
    return mcsa_conclude(
        judgement, MCSA_INCONCLUSIVE,
        "on some path the value is undefined, or too large to compute, by k = %.0f",
        fmin(replay.loss.after_k + 1, (double)s->loss.by_k));
}

void mcsa_describe_samples(const mcsa_survey *survey, const double *paths,
                           mcsa_judgement *judgement)
{
    const char *text = "";
    for (size_t i = 0; i < MCSA_SAMPLES; i++) {
        const mcsa_sample *sample = &survey->samples[i];
        if (sample->windows.count)
            text =
                mcsa_format(survey->trial->arena, "%s%s%.0f%s to k = %" PRIu64, text,
                            *text ? ", " : "", paths ? paths[i] : (double)sample->paths,
                            *text ? "" : " paths", sample->windows.ends[sample->windows.count - 1]);
    }
    mcsa_set_method(judgement, MCSA_BASIS_TREND, "%s", text);
}

mcsa_status mcsa_take_sample(mcsa_survey *survey, size_t which, mcsa_judgement *judgement)
{
    static const double usual_paths[MCSA_SAMPLES] = {256, 2048, 8192};
    const mcsa_trial *trial = survey->trial;
    mcsa_sample *sample = &survey->samples[which];
    mcsa_windows windows = mcsa_windows_to(trial->settings.steps);
    if (survey->failed || windows.count < MCSA_FEWEST_WINDOWS + 2 * which)
        return mcsa_ok();
    windows.count -= 2 * which;
    *sample = (mcsa_sample){
        windows,
        .paths = mcsa_min(mcsa_paths_for(trial, survey->watch.breadth * usual_paths[which]),
                          MOST_PATHS)};
    size_t cells = windows.count * sample->paths;
    double *tables = MCSA_NEW(trial->arena, double, (MCSA_PHASES + 3) * cells);
    if (!tables)
        return mcsa_no_memory();
    for (size_t phase = 0; phase < MCSA_PHASES; phase++)
        sample->phases[phase] = tables + phase * cells;
    sample->average = tables + MCSA_PHASES * cells;

    mcsa_system *system;
    node_id nodes[] = {survey->watch.subject, survey->watch.averaged};
    MCSA_TRY(mcsa_system_extract(trial->arena, trial->system, 2, nodes, &system));
    sampling s = {sample, .sum = add_running(system, OP_ADD, nodes[1])};
    s.record = mcsa_add_record(system, nodes[0]);
    if (survey->watch.extremes) {
        sample->low = sample->average + cells;
        sample->high = sample->low + cells;
        s.low = add_running(system, OP_MIN, nodes[0]);
        s.high = add_running(system, OP_MAX, nodes[0]);
    }
    mcsa_source source = mcsa_source_numbered(trial->settings.source, which);
    MCSA_TRY(
        mcsa_run_paths(system, source,
                       (mcsa_path_job){sample->paths, sizeof s.loss, run_windows, merge_loss, &s}));
    judgement->cost += mcsa_step_cost(system) * (double)sample->paths *
                       (double)(s.loss.by_k ? s.loss.by_k : windows.ends[windows.count - 1]);
    mcsa_describe_samples(survey, NULL, judgement);
    return s.loss.by_k ? explain_loss(survey, system, nodes[0], source, &s, judgement) : mcsa_ok();
}

mcsa_status mcsa_sample_again(const mcsa_survey *survey, size_t which, size_t batch,
                              mcsa_trend *means, double *cost)
{
    MCSA_SCRATCH(scratch);
    mcsa_trial trial = *survey->trial;
    trial.arena = &scratch;
    trial.settings.source =
        mcsa_source_numbered(mcsa_source_named(trial.settings.source, "again"), batch);
    mcsa_survey again = {&trial, .watch = survey->watch};
    mcsa_judgement account = {0};
    MCSA_TRY(mcsa_take_sample(&again, which, &account));
    const mcsa_sample *sample = &again.samples[which];
    *cost += account.cost;
    *means =
        again.failed ? (mcsa_trend){0} : mcsa_sample_trend(&scratch, sample, sample->average, 0, 0);
    return mcsa_arena_status(&scratch);
}

double mcsa_sample_quantile(mcsa_arena *arena, const mcsa_sample *sample, const double *table,
                            size_t window, double share)
{
    MCSA_SCRATCH(scratch);
    double *copy = MCSA_NEW(&scratch, double, sample->paths);
    arena->failed |= !copy;
    if (!copy || window < FIRST_WINDOW_JUDGED)
        return NAN;
    memcpy(copy, table + window * sample->paths, sample->paths * sizeof *copy);
    return gsl_stats_select(copy, 1, sample->paths,
                            (size_t)(share * (double)(sample->paths - 1) + 0.5));
}

/* A trimmed mean varies as the mean of the values held to the same limits does, divided by the
 * share that is kept. */
mcsa_trend mcsa_sample_trend(mcsa_arena *arena, const mcsa_sample *sample, const double *table,
                             double low_share, double high_share)
{
    MCSA_SCRATCH(scratch);
    size_t paths = sample->paths;
    mcsa_trend trend = {.count = sample->windows.count};
    double *deviations = MCSA_NEW(&scratch, double, (trend.count + 1) * paths),
           kept = 1 - low_share - high_share;
    arena->failed |= !deviations;
    for (size_t j = 0; deviations && j < trend.count; j++) {
        double low =
            low_share > 0 ? mcsa_sample_quantile(arena, sample, table, j, low_share) : -INFINITY;
        double high = high_share > 0 ? mcsa_sample_quantile(arena, sample, table, j, 1 - high_share)
                                     : INFINITY;
        double *row = deviations + j * paths, *products = deviations + trend.count * paths;
        for (size_t p = 0; p < paths; p++) {
            double value = table[j * paths + p];
            row[p] = value < low ? low : value > high ? high : value;
        }
        double mean = mcsa_sum(paths, row) / (double)paths;
        trend.k[j] = (double)sample->windows.ends[j];
        trend.value[j] = (mean - (low_share > 0 ? low_share * low : 0) -
                          (high_share > 0 ? high_share * high : 0)) /
                         kept;
        for (size_t p = 0; p < paths; p++)
            row[p] = (row[p] - mean) / kept;
        for (size_t i = 0; i <= j; i++) {
            for (size_t p = 0; p < paths; p++)
                products[p] = row[p] * deviations[i * paths + p];
            trend.covariance[i][j] = trend.covariance[j][i] =
                mcsa_sum(paths, products) / (double)paths / (double)(paths - 1);
        }
    }
    return trend;
}

/* (sum |x|)^2 / sum x^2: on how many paths a mean rests. Infinite if all are 0. */
static double effective_paths(size_t paths, const double *x)
{
    double largest = 0, sum = 0, squares = 0;
    for (size_t p = 0; p < paths; p++)
        largest = fmax(largest, fabs(x[p]));
    for (size_t p = 0; p < paths; p++) {
        sum += fabs(x[p]) / largest;
        squares += x[p] / largest * (x[p] / largest);
    }
    return largest > 0 ? sum * sum / squares : INFINITY;
}

/* Once the rare paths are too rare to be drawn, a sample looks innocent again. So every window
 * counts, however early. Each is read from the widest sample that reaches it. */
const char *mcsa_doubt_of_mean(const mcsa_survey *survey)
{
    static const double FEWEST[MCSA_SAMPLES] = {5, 10, 20};
    const mcsa_trial *trial = survey->trial;
    uint64_t steps = trial->settings.steps;
    if (mcsa_is_modest(mcsa_range_of(trial, survey->watch.averaged, steps)))
        return NULL;
    size_t j = 0;
    for (size_t which = MCSA_SAMPLES; which-- > 0;)
        for (const mcsa_sample *sample = &survey->samples[which]; j < sample->windows.count; j++)
            if (effective_paths(sample->paths, sample->average + j * sample->paths) < FEWEST[which])
                return mcsa_format(trial->arena,
                                   "near k = %" PRIu64 " the mean rests on a few paths, so it may "
                                   "later rest on paths too rare to be seen",
                                   sample->windows.ends[j]);
    const char *unseen = mcsa_unseen_event(
        trial, steps, (double)steps * (double)survey->samples[MCSA_DEEP].paths, false);
    return unseen ? unseen : mcsa_heavy_tail(trial);
}
