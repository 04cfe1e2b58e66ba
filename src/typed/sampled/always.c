/* always CONDITION: a search for one path that breaks it by more than rounding.
 *
 * Many short paths and a few long ones are tried. So are paths that make the same extreme draws at
 * every step, which are possible however unlikely, and which no sample would ever contain. */
#include <float.h>
#include <inttypes.h>

#include "typed/sampled/sampled.h"

enum { BROKEN_AT, LEFT, RIGHT, UNCLEAR_AT, MARGIN, SLACK, ERROR, CHANNELS };

typedef struct {
    double broken_at, left, right, unclear_at; /* a step is 0 if there is none */
    double margin;                             /* the least */
    bool shrinking;
} search;

/* How far a condition is from failing. */
static node_id margin_of(formula_graph *graph, node_id condition)
{
    formula_node node = graph->nodes[condition];
    if (node.op == OP_CONSTANT || graph->full)
        return condition;
    if (node.op == OP_MIN || node.op == OP_MAX) {
        node_id first = margin_of(graph, node.a);
        return mcsa_node(graph, node.op, first, margin_of(graph, node.b));
    }
    if (node.op == OP_ADD) /* 1 - (a == b) */
        return mcsa_node_scaled(graph, -1, margin_of(graph, graph->nodes[node.b].b));
    node_id gap = mcsa_node_difference(graph, node.b, node.a);
    return node.op == OP_EQUAL ? mcsa_node_scaled(graph, -1, mcsa_node(graph, OP_ABS, gap, ZERO))
                               : gap;
}

/* Each draw is made once, pushed towards the ends of its range, and then repeated. */
static mcsa_status repeat_extreme_draws(mcsa_arena *arena, mcsa_system *system, node_id *condition)
{
    static const double STRETCH = 8, SHARPNESS = 60;
    formula_graph *graph = system->graph;
    formula_copier copier = mcsa_copier_open(arena, graph, graph);
    size_t states = system->state_count;
    if (!copier.copies)
        return mcsa_no_memory();
    for (size_t j = 0; j < system->draw_count; j++) {
        mcsa_noise *draw = &system->draws[j];
        node_id column = mcsa_node_name(graph, OP_COLUMN, j), value = column;
        if (draw->law.family == MCSA_UNIFORM)
            value = mcsa_node(graph, OP_SIGMOID,
                              mcsa_node_from(graph, -SHARPNESS / 2, SHARPNESS, column), ZERO);
        else if (!mcsa_draw_values(*draw))
            value = mcsa_node_scaled(graph, STRETCH, column);
        value = draw->at_start ? value : mcsa_state_node(system, mcsa_add_state(system, value));
        mcsa_copy_as(&copier, column,
                     draw->is_event
                         ? mcsa_node(graph, OP_LESS, value, mcsa_copy(&copier, draw->chance))
                         : value);
        *draw = (mcsa_noise){draw->law, .at_start = true};
    }
    for (size_t i = 0; i < states; i++) {
        system->states[i].start = mcsa_copy(&copier, system->states[i].start);
        system->states[i].next = mcsa_copy(&copier, system->states[i].next);
    }
    *condition = mcsa_copy(&copier, *condition);
    return mcsa_ok();
}

/* A node for the first step so far, this one included, at which something happened; else 0. */
static node_id first_step_of(mcsa_system *system, node_id happens)
{
    size_t state = mcsa_add_state(system, ZERO);
    formula_graph *graph = system->graph;
    node_id before = mcsa_state_node(system, state);
    node_id now = mcsa_node(graph, OP_WHEN, happens, mcsa_node_name(graph, OP_K, 0));
    return system->states[state].next = mcsa_node_if(graph, before, before, now);
}

static node_id value_at_step(mcsa_system *system, node_id value, node_id step)
{
    size_t state = mcsa_add_state(system, ZERO);
    formula_graph *graph = system->graph;
    node_id now = mcsa_node(graph, OP_EQUAL, step, mcsa_node_name(graph, OP_K, 0));
    return system->states[state].next =
               mcsa_node_if(graph, now, value, mcsa_state_node(system, state));
}

/* Both sides have fallen below an old rounding error, and differ the wrong way in a leading digit.
 */
static node_id fails_unseen(const mcsa_error_tracked *rounded)
{
    formula_graph *graph = rounded->system->graph;
    node_id least = mcsa_node_from(graph, -sqrt(DBL_MIN), -1e-3,
                                   mcsa_node(graph, OP_ABS, rounded->nodes[2], ZERO));
    return mcsa_node(graph, OP_WHEN, rounded->ambiguity,
                     mcsa_node(graph, OP_LESS, rounded->nodes[0], least));
}

/* Sides that have crept together, as 1 - 2^-k and 1 do, break nothing. Any other failure counts if
 * its sides are finite, and no comparison on the way was ambiguous. */
static mcsa_status add_watch(mcsa_arena *arena, const mcsa_system *from, node_id condition,
                             mcsa_system **watched, mcsa_channel *channels)
{
    formula_node top = from->graph->nodes[condition];
    node_id nodes[] = {margin_of(from->graph, condition), condition, top.a, top.b};
    mcsa_error_tracked rounded;
    MCSA_TRY(mcsa_allow_for_rounding(arena, from, MCSA_COUNT(nodes), nodes, 0, &rounded));
    mcsa_system *system = *watched = rounded.system;
    formula_graph *graph = system->graph;
    node_id margin = rounded.nodes[0], size = mcsa_node(graph, OP_ABS, margin, ZERO);
    node_id crept = mcsa_node(graph, OP_MIN, rounded.ambiguity,
                              mcsa_node(graph, OP_AT_MOST, size, rounded.error));
    node_id finite = mcsa_node(graph, OP_LESS, mcsa_node(graph, OP_ADD, size, rounded.error),
                               mcsa_node_constant(graph, INFINITY));
    node_id fails =
        mcsa_node(graph, OP_EQUAL, mcsa_node(graph, OP_MAX, rounded.nodes[1], crept), ZERO);
    node_id clear = mcsa_node(graph, OP_UNLESS, first_step_of(system, rounded.ambiguity), finite);
    node_id broken_at = first_step_of(system, mcsa_node(graph, OP_WHEN, clear, fails));
    channels[BROKEN_AT] = (mcsa_channel){MCSA_WINDOW_END, broken_at};
    channels[LEFT] =
        (mcsa_channel){MCSA_WINDOW_END, value_at_step(system, rounded.nodes[2], broken_at)};
    channels[RIGHT] =
        (mcsa_channel){MCSA_WINDOW_END, value_at_step(system, rounded.nodes[3], broken_at)};
    node_id unclear = mcsa_node(graph, OP_MAX, fails, fails_unseen(&rounded));
    channels[UNCLEAR_AT] = (mcsa_channel){MCSA_WINDOW_END, first_step_of(system, unclear)};
    channels[MARGIN] = (mcsa_channel){MCSA_WINDOW_MEAN, margin};
    channels[SLACK] = (mcsa_channel){MCSA_WINDOW_MAX, mcsa_node_scaled(graph, -1, margin)};
    channels[ERROR] = (mcsa_channel){MCSA_WINDOW_MEAN, rounded.error};
    return mcsa_ok();
}

/* Extreme paths go both ways, as a walk's do, so the worst of them is read in place of their mean.
 * A margin may run out unless its losses at least halve from one window to the next. */
static bool worst_keeps_falling(mcsa_windowed slack, size_t paths)
{
    static const double ROUNDING = 1e-9;
    double worst[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t j = 0; j < MCSA_COUNT(worst) && j < slack.windows; j++)
        for (size_t p = 0; p < paths; p++)
            worst[j] = fmax(worst[j], mcsa_window_row(slack, slack.windows - 1 - j)[p]);
    double last = worst[0] - worst[1], before = worst[1] - worst[2];
    return before > ROUNDING * fabs(worst[0]) && last >= before / 2;
}

static mcsa_status search_paths(const mcsa_trial *trial, uint64_t paths, uint64_t last_k,
                                bool extreme, search *found, double *cost)
{
    node_id condition = trial->statement.subject;
    mcsa_system *system;
    mcsa_channel channels[CHANNELS];
    mcsa_sample sample;
    MCSA_TRY(mcsa_system_extract(trial->arena, trial->system, 1, &condition, &system));
    if (extreme)
        MCSA_TRY(repeat_extreme_draws(trial->arena, system, &condition));
    MCSA_TRY(add_watch(trial->arena, system, condition, &system, channels));
    MCSA_TRY(mcsa_take_sample(trial, system, CHANNELS, channels, paths, last_k, &sample, cost));
    size_t windows = sample.channels[0].windows;
    for (size_t p = 0; p < paths; p++) {
        double end[CHANNELS];
        for (size_t c = 0; c < CHANNELS; c++)
            end[c] = mcsa_window_row(sample.channels[c], windows - 1)[p];
        if (end[BROKEN_AT] > 0 && (found->broken_at == 0 || end[BROKEN_AT] < found->broken_at))
            *found = (search){end[BROKEN_AT], end[LEFT], .right = end[RIGHT]};
        if (found->unclear_at == 0 && !extreme) /* those may well overflow */
            found->unclear_at = end[UNCLEAR_AT];
        for (size_t j = 0; j < windows; j++)
            found->margin = fmin(found->margin, -mcsa_window_row(sample.channels[SLACK], j)[p]);
    }
    if (!extreme)
        found->shrinking =
            mcsa_is_closing(sample.channels[MARGIN], mcsa_last_mean(sample.channels[ERROR]).value);
    else
        found->shrinking |= worst_keeps_falling(sample.channels[SLACK], paths);
    return mcsa_ok();
}

static mcsa_status conclude(const mcsa_trial *trial, search found, bool extreme,
                            mcsa_judgement *judgement)
{
    static const double SETTLED_WITHIN = 10;
    formula_op op = trial->system->graph->nodes[trial->statement.subject].op;
    const char *sides = mcsa_format(trial->arena, ", where its two sides are %.10g and %.10g",
                                    found.left, found.right);
    if (found.broken_at > 0)
        return mcsa_conclude(judgement, MCSA_REFUTED, "a path%s breaks it at k = %.0f%s",
                             extreme ? " that makes the same draws at every step" : "",
                             found.broken_at, op >= OP_LESS && op <= OP_EQUAL ? sides : "");
    if (found.unclear_at > 0)
        return mcsa_conclude(judgement, MCSA_INCONCLUSIVE,
                             "at k = %.0f a side overflows, is undefined or is lost to rounding",
                             found.unclear_at);
    mcsa_formula_bounds truth;
    MCSA_TRY(mcsa_find_bounds(trial->system, trial->statement.subject, 1, &truth));
    if (truth.low < 1 && found.shrinking)
        return mcsa_conclude(judgement, MCSA_INCONCLUSIVE,
                             "no path breaks it, but its margin is still shrinking; more --steps "
                             "may settle it");
    if (truth.low < 1 && !mcsa_coefficients_have_settled(
                             trial->system, (double)trial->settings.steps, SETTLED_WITHIN, true))
        return mcsa_conclude(judgement, MCSA_INCONCLUSIVE,
                             "no path breaks it, but a coefficient changes its form after the last "
                             "step; more --steps may settle it");
    judgement->resolution = fmax(fabs(found.margin), DBL_EPSILON);
    return mcsa_conclude(judgement, MCSA_HOLDS, "no path breaks it");
}

mcsa_status mcsa_judge_always(const mcsa_trial *trial, mcsa_judgement *judgement)
{
    enum { SHORT = 300, SHORT_PATHS = 32768, EXTREME_PATHS = 256, EXTREME_STEPS = 30000 };
    bool random = trial->system->draw_count > 0;
    uint64_t steps = trial->settings.steps,
             many = mcsa_affordable_paths(trial, mcsa_step_cost(trial->system) * SHORT,
                                          EXTREME_PATHS, SHORT_PATHS);
    uint64_t few = mcsa_affordable_paths(trial, INFINITY, MCSA_PATH_MULTIPLE, MCSA_PATH_MULTIPLE);
    search found = {.margin = INFINITY};
    double *cost = &judgement->cost;
    if (random)
        MCSA_TRY(search_paths(trial, many, mcsa_min(SHORT, steps), false, &found, cost));
    if (found.broken_at == 0)
        MCSA_TRY(search_paths(trial, few, steps, false, &found, cost));
    bool extreme = random && found.broken_at == 0;
    if (extreme)
        MCSA_TRY(
            search_paths(trial, EXTREME_PATHS, mcsa_min(steps, EXTREME_STEPS), true, &found, cost));
    if (random)
        mcsa_set_method(judgement, MCSA_BASIS_BOUNDED,
                        "a search of %" PRIu64 " paths to k = %d, %" PRIu64 " to k = %" PRIu64
                        ", and %d with extreme draws",
                        many, (int)mcsa_min(SHORT, steps), few, steps, EXTREME_PATHS);
    else
        mcsa_set_method(judgement, found.broken_at > 0 ? MCSA_BASIS_BOUNDED : MCSA_BASIS_TREND,
                        "the one path of a recursion with no draws, to k = %" PRIu64, steps);
    return conclude(trial, found, extreme, judgement);
}
