/* always A <= B: a search for one path that breaks it by more than rounding.
 *
 * Many short paths and a few long ones are tried. So are paths that make the same extreme draws at
 * every step, which are possible however unlikely, and which no sample would ever contain. */
#include <float.h>
#include <inttypes.h>

#include "typed/judgement.h"
#include "typed/sampled/simulator.h"
#include "typed/sampled/trend.h"

enum { BROKEN_AT, LEFT, RIGHT, UNDEFINED_AT, MARGIN, WATCHED };

typedef struct {
    mcsa_system *system;
    formula_copier next_step; /* gives a node as it will be a step later, but for the draws */
    bool keeps_rounding;
    node_id left, right, margin, undefined; /* of the comparison that was met last */
    size_t first;                           /* the first of the WATCHED states */
    mcsa_windows windows;
    struct breach {
        double at[WATCHED];
    } found;
} watch;

static node_id apply(const watch *w, formula_op op, node_id a, node_id b)
{
    return mcsa_node(w->system->graph, op, a, b);
}

static node_id number(const watch *w, double value)
{
    return mcsa_node_constant(w->system->graph, value);
}

/* The largest finite size so far of the terms of either side, and of the updates that make them.
 * Rounding errors that were made at that size remain, unless they shrink along with the states. */
static node_id largest_size(const watch *w, node_id left, node_id right)
{
    formula_graph *graph = w->system->graph;
    size_t state = mcsa_add_state(w->system, ZERO);
    node_id sides[] = {left, right, mcsa_copy(&w->next_step, left),
                       mcsa_copy(&w->next_step, right)};
    node_id largest =
        w->keeps_rounding ? mcsa_state_node(w->system, state) : number(w, sqrt(DBL_MIN));
    for (size_t i = 0; i < MCSA_COUNT(sides); i++) {
        node_id size = mcsa_node_magnitude(graph, sides[i]);
        if (graph->nodes[size].depends)
            size = apply(w, OP_WHEN, apply(w, OP_LESS, size, number(w, INFINITY)), size);
        largest = apply(w, OP_MAX, size, largest);
    }
    return w->system->states[state].next = largest;
}

/* A strict comparison may creep up to equality by rounding, as 1 - 2^-k < 1 does. It is broken only
 * if it jumps there. */
static node_id jumps_to_equality(const watch *w, node_id gap, node_id size)
{
    static const double JUMP = 1e-4;
    size_t before = mcsa_add_state(w->system, number(w, INFINITY));
    w->system->states[before].next = apply(w, OP_ABS, gap, ZERO);
    node_id was_clear = apply(w, OP_LESS, mcsa_node_scaled(w->system->graph, JUMP, size),
                              mcsa_state_node(w->system, before));
    return apply(w, OP_MIN, was_clear, apply(w, OP_EQUAL, gap, ZERO));
}

/* A node that is 1 where the condition is broken. */
static node_id broken(watch *w, node_id condition)
{
    static const double ROUNDING_OF_A_STEP = 0x1p-46, HEAD_START = 64;
    formula_graph *graph = w->system->graph;
    formula_node node = graph->nodes[condition];
    if (node.op == OP_CONSTANT || graph->full)
        return apply(w, OP_EQUAL, condition, ZERO);
    if (node.op == OP_MIN || node.op == OP_MAX) {
        node_id first = broken(w, node.a);
        return apply(w, node.op == OP_MIN ? OP_MAX : OP_MIN, first, broken(w, node.b));
    }
    bool unequal = node.op == OP_ADD; /* 1 - (a == b) */
    node = unequal ? graph->nodes[graph->nodes[node.b].b] : node;
    node_id gap = mcsa_node_difference(graph, node.a, node.b),
            size = largest_size(w, node.a, node.b);
    node_id steps = mcsa_node_from(graph, HEAD_START, 1, mcsa_node_name(graph, OP_K, 0));
    node_id tolerance =
        apply(w, OP_MULTIPLY, mcsa_node_scaled(graph, ROUNDING_OF_A_STEP, steps), size);
    node_id excess = node.op == OP_EQUAL ? apply(w, OP_ABS, gap, ZERO) : gap;
    w->left = node.a;
    w->right = node.b;
    w->margin = unequal ? excess : mcsa_node_difference(graph, tolerance, excess);
    w->undefined =
        apply(w, OP_MAX, w->undefined, apply(w, OP_EQUAL, apply(w, OP_EQUAL, gap, gap), ZERO));
    node_id exceeds = unequal ? ZERO : apply(w, OP_LESS, tolerance, excess);
    return unequal || node.op == OP_LESS
               ? apply(w, OP_MAX, exceeds, jumps_to_equality(w, gap, size))
               : exceeds;
}

static mcsa_status open_next_step(mcsa_arena *arena, watch *w)
{
    formula_graph *graph = w->system->graph;
    node_id k = mcsa_node_name(graph, OP_K, 0);
    w->next_step = mcsa_copier_open(arena, graph, graph);
    if (!w->next_step.copies)
        return mcsa_no_memory();
    mcsa_copy_as(&w->next_step, k, mcsa_node_from(graph, 1, 1, k));
    for (size_t i = 0; i < w->system->state_count; i++)
        mcsa_copy_as(&w->next_step, mcsa_state_node(w->system, i), w->system->states[i].next);
    return mcsa_ok();
}

static void add_watch(watch *w, node_id condition)
{
    mcsa_system *system = w->system;
    w->margin = number(w, INFINITY);
    node_id is_broken = broken(w, condition), k = mcsa_node_name(system->graph, OP_K, 0),
            state[WATCHED];
    w->first = mcsa_min(system->state_count, MCSA_SYSTEM_ROOM - WATCHED);
    for (size_t i = 0; i < WATCHED; i++)
        state[i] = mcsa_state_node(
            system, mcsa_add_state(system, i == MARGIN ? number(w, INFINITY) : ZERO));
    mcsa_state *watched = system->states + w->first;
    watched[BROKEN_AT].next = mcsa_node_if(system->graph, state[BROKEN_AT], state[BROKEN_AT],
                                           apply(w, OP_MULTIPLY, k, is_broken));
    watched[LEFT].next = mcsa_node_if(system->graph, state[BROKEN_AT], state[LEFT], w->left);
    watched[RIGHT].next = mcsa_node_if(system->graph, state[BROKEN_AT], state[RIGHT], w->right);
    watched[UNDEFINED_AT].next =
        mcsa_node_if(system->graph, state[UNDEFINED_AT], state[UNDEFINED_AT],
                     apply(w, OP_MULTIPLY, k, w->undefined));
    watched[MARGIN].next = apply(w, OP_MIN, state[MARGIN], w->margin);
}

static bool is_earlier(double k, double than)
{
    return k > 0 && (than == 0 || k < than);
}

static void keep_earliest(struct breach *into, const struct breach *more)
{
    if (is_earlier(more->at[BROKEN_AT], into->at[BROKEN_AT]))
        memcpy(into->at, more->at, UNDEFINED_AT * sizeof *into->at);
    if (is_earlier(more->at[UNDEFINED_AT], into->at[UNDEFINED_AT]))
        into->at[UNDEFINED_AT] = more->at[UNDEFINED_AT];
    into->at[MARGIN] = fmin(into->at[MARGIN], more->at[MARGIN]);
}

static void run_watch(const void *context, const mcsa_block *block, mcsa_runner *runner)
{
    const watch *w = context;
    struct breach *found = block->tally, path;
    found->at[MARGIN] = INFINITY;
    for (size_t j = 0; j < w->windows.count && found->at[BROKEN_AT] == 0; j++) {
        mcsa_run_to(runner, w->windows.ends[j] + 1);
        for (size_t p = 0; p < block->count; p++) {
            for (size_t i = 0; i < WATCHED; i++)
                path.at[i] = mcsa_state_row(runner, w->first + i)[p];
            keep_earliest(found, &path);
        }
    }
}

static void merge_watch(void *context, const mcsa_block *block)
{
    keep_earliest(&((watch *)context)->found, block->tally);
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

static mcsa_status search_paths(const mcsa_trial *trial, uint64_t paths, uint64_t steps,
                                bool extreme, struct breach *found, mcsa_judgement *judgement)
{
    watch w = {.windows = mcsa_windows_to(steps), .found = *found};
    node_id condition = trial->statement.subject;
    MCSA_TRY(mcsa_system_extract(trial->arena, trial->system, 1, &condition, &w.system));
    w.keeps_rounding = mcsa_has_offset(w.system->graph);
    if (extreme)
        MCSA_TRY(repeat_extreme_draws(trial->arena, w.system, &condition));
    MCSA_TRY(open_next_step(trial->arena, &w));
    add_watch(&w, condition);
    MCSA_TRY(mcsa_run_paths(w.system,
                            mcsa_source_numbered(trial->settings.source, 2 * steps + extreme),
                            (mcsa_path_job){paths, sizeof w.found, run_watch, merge_watch, &w}));
    judgement->cost += mcsa_step_cost(w.system) * (double)paths * (double)steps;
    w.found.at[UNDEFINED_AT] =
        extreme ? found->at[UNDEFINED_AT] : w.found.at[UNDEFINED_AT]; /* those may overflow */
    *found = w.found;
    return mcsa_ok();
}

mcsa_status mcsa_judge_always(mcsa_trial *trial, mcsa_judgement *judgement)
{
    enum {
        SHORT = 300,
        SHORT_PATHS = 65536,
        LONG_PATHS = 64,
        EXTREME_PATHS = 256,
        EXTREME_STEPS = 100000
    };
    bool random = trial->system->draw_count > 0, extreme = false;
    uint64_t steps = trial->settings.steps, many = mcsa_paths_for(trial, SHORT_PATHS),
             few = random ? mcsa_paths_for(trial, LONG_PATHS) : 1;
    struct breach found = {.at[MARGIN] = INFINITY};
    if (random)
        MCSA_TRY(search_paths(trial, many, mcsa_min(SHORT, steps), false, &found, judgement));
    if (found.at[BROKEN_AT] == 0)
        MCSA_TRY(search_paths(trial, few, steps, false, &found, judgement));
    if (found.at[BROKEN_AT] == 0 && (extreme = random))
        MCSA_TRY(search_paths(trial, EXTREME_PATHS,
                              mcsa_max(steps / 10, mcsa_min(steps, EXTREME_STEPS)), true, &found,
                              judgement));
    if (random)
        mcsa_set_method(judgement, MCSA_BASIS_BOUNDED,
                        "a search of %" PRIu64 " paths to k = %d, %" PRIu64 " to k = %" PRIu64
                        ", and %d with extreme draws",
                        many, SHORT, few, steps, EXTREME_PATHS);
    else
        mcsa_set_method(judgement, MCSA_BASIS_EXACT,
                        "the one path of a recursion with no draws, to k = %" PRIu64, steps);
    formula_op op = trial->system->graph->nodes[trial->statement.subject].op;
    const char *sides = op == OP_MIN || op == OP_MAX || op == OP_CONSTANT
                            ? ""
                            : mcsa_format(trial->arena, ", where its two sides are %.10g and %.10g",
                                          found.at[LEFT], found.at[RIGHT]);
    if (found.at[BROKEN_AT] > 0)
        return mcsa_conclude(judgement, MCSA_REFUTED, "a path%s breaks it at k = %.0f%s",
                             extreme ? " that makes the same draws at every step" : "",
                             found.at[BROKEN_AT], sides);
    if (found.at[UNDEFINED_AT] > 0)
        return mcsa_conclude(judgement, MCSA_INCONCLUSIVE,
                             "no path breaks it, but a side is undefined at k = %.0f",
                             found.at[UNDEFINED_AT]);
    judgement->resolution = fmax(fabs(found.at[MARGIN]), DBL_EPSILON);
    return mcsa_conclude(judgement, MCSA_HOLDS, "no path breaks it");
}
