#include "typed/sampled/hazards.h"

#include "formula/shape.h"
#include "typed/sampled/simulator.h"

/* The value at k of every node that depends on nothing else; NaN for the rest, and for those that
 * may oscillate. NULL if memory has run out. */
static double *values_at(const mcsa_trial *trial, double k, bool oscillating_too)
{
    const formula_graph *graph = trial->system->graph;
    double *values = MCSA_NEW(trial->arena, double, graph->count);
    for (node_id id = 0; values && id < graph->count; id++) {
        formula_node node = graph->nodes[id];
        double a = values[node.a], b = values[node.b];
        bool periodic =
            node.op == OP_FUNCTION &&
            (node.which == MCSA_SIN || node.which == MCSA_COS || node.which == MCSA_TAN);
        bool oscillates = periodic || node.op == OP_FLOOR || (node.op == OP_POWER && a < 0);
        if ((node.depends & ON_PATH) || (oscillates && !oscillating_too) || isnan(a) || isnan(b))
            values[id] = NAN;
        else
            values[id] = node.op == OP_CONSTANT ? node.value
                         : node.op == OP_K      ? k
                                                : mcsa_operate(node.op, node.which, a, b);
    }
    return values;
}

double mcsa_value_at(const mcsa_trial *trial, node_id id, double k)
{
    MCSA_SCRATCH(scratch);
    const double *values = values_at(&(mcsa_trial){&scratch, .system = trial->system}, k, true);
    trial->arena->failed |= !values;
    return values ? values[id] : NAN;
}

/* The power of k that takes one value to another a decade later. Faster than STEEP is all alike. */
static double decade_exponent(double before, double after)
{
    static const double STEEP = 8;
    if (after == 0 || isinf(after))
        return after == 0 ? -STEEP : STEEP;
    double exponent = mcsa_apply(MCSA_LOG10, fabs(after / before));
    return fabs(exponent) > STEEP ? copysign(STEEP, exponent) : exponent;
}

/* A state times 1e-9, or times 1 - 1e-9, may take 1e9 steps to show its effect. */
static double longest_time_scale(const formula_graph *graph)
{
    double longest = 0;
    for (const formula_node *node = graph->nodes; node < graph->nodes + graph->count; node++) {
        formula_node constant = graph->nodes[node->op == OP_DIVIDE ? node->b : node->a];
        if ((node->op != OP_MULTIPLY && node->op != OP_DIVIDE) || !(node->depends & ON_UNKNOWNS) ||
            constant.depends)
            continue;
        double factor = fabs(node->op == OP_DIVIDE ? 1 / constant.value : constant.value);
        double rate = fmin(factor, fabs(1 - factor));
        longest = rate > 1e-15 ? fmax(longest, 1 / rate) : longest;
    }
    return longest;
}

/* Whether something like floor(log10(k)) stands still for longer than a window, and yet moves on.
 */
static bool has_long_stairs(const mcsa_trial *trial, double k)
{
    static const double FAR = 1e6, STAIRS_IN_A_DECADE = 2;
    const formula_graph *graph = trial->system->graph;
    const double *before = values_at(trial, k / 10, false), *now = values_at(trial, k, false);
    const double *far = values_at(trial, FAR * k, false);
    for (const formula_node *node = graph->nodes;
         before && now && far && node < graph->nodes + graph->count; node++)
        if (node->op == OP_FLOOR && fabs(now[node->a] - before[node->a]) <= STAIRS_IN_A_DECADE &&
            fabs(floor(far[node->a]) - floor(now[node->a])) >= 1)
            return true;
    return false;
}

const char *mcsa_late_change(const mcsa_trial *trial, uint64_t last_k)
{
    static const double FARTHEST = 1e13, SAME_POWER = 0.2;
    double k = (double)last_k, time_scale = longest_time_scale(trial->system->graph);
    if (has_long_stairs(trial, k))
        return "a coefficient changes so seldom that the last decades do not show its trend";
    if (time_scale > k / 2)
        return mcsa_format(trial->arena,
                           "a constant acts only over about %.0g steps; --steps reads further",
                           time_scale);
    const double *before = values_at(trial, k / 10, false), *now = values_at(trial, k, false),
                 *later = now;
    for (int decade = 1; before && now && mcsa_pow(10, decade) * k <= FARTHEST; decade++) {
        const double *earlier = later;
        later = values_at(trial, mcsa_pow(10, decade) * k, false);
        if (!later)
            return NULL;
        for (node_id id = 0; id < trial->system->graph->count; id++) {
            double power = decade_exponent(before[id], now[id]),
                   later_power = decade_exponent(earlier[id], later[id]);
            /* A power of log k looks like a power of k that fades as 1 / log k. */
            double allowed =
                SAME_POWER * fmax(1, 13.8 / mcsa_log(k)) * fmax(1, fabs(later_power) / 2);
            bool exponential = fabs(later_power) == 8 && power * later_power > 8;
            if ((fabs(later_power - power) > allowed && !exponential) || now[id] * later[id] < 0)
                return mcsa_format(
                    trial->arena,
                    "a coefficient does not take its final form until about k = %.0g; "
                    "--steps reads further",
                    fmax(10 * k, mcsa_pow(10, decade) * k));
        }
    }
    return NULL;
}

/* Which nodes the states' updates are made of. NULL if memory has run out. */
static bool *nodes_of_updates(const mcsa_trial *trial)
{
    const mcsa_system *system = trial->system;
    bool *used = MCSA_NEW(trial->arena, bool, system->graph->count);
    for (size_t i = 0; used && i < system->state_count; i++)
        used[system->states[i].next] = true;
    for (size_t id = system->graph->count; used && id-- > 0;)
        if (used[id])
            used[system->graph->nodes[id].a] = used[system->graph->nodes[id].b] = true;
    return used;
}

static const double REMOTE = 1e50;

/* `far` and `farther` are the nodes' values at k = REMOTE and at its square. */
static bool is_barely_summable_step(const formula_graph *graph, formula_node node,
                                    const double *far, const double *farther)
{
    static const double QUICKLY_SUMMABLE = 1.35;
    bool divides = node.op == OP_DIVIDE;
    node_id factor = divides || (graph->nodes[node.a].depends & ON_PATH) ? node.b : node.a;
    if (!(node.depends & ON_UNKNOWNS) || (!divides && node.op != OP_MULTIPLY))
        return false;
    /* For 1 / (k log k), whose sum only just diverges, this is 1/2. */
    double shrinkage =
        REMOTE * fabs(divides ? far[factor] / farther[factor] : farther[factor] / far[factor]);
    return shrinkage < 0.45 && shrinkage > mcsa_pow(REMOTE, 1 - QUICKLY_SUMMABLE);
}

const char *mcsa_hidden_floor(const mcsa_trial *trial)
{
    static const double SETTLED = 0.01, FAR_FROM_LIMIT = 0.5;
    const formula_graph *graph = trial->system->graph;
    const double *now = values_at(trial, (double)trial->settings.steps, false);
    const double *far = values_at(trial, REMOTE, false);
    const double *farther = values_at(trial, REMOTE * REMOTE, false);
    const bool *in_update = nodes_of_updates(trial);
    for (node_id id = 0; now && far && farther && in_update && id < graph->count; id++) {
        if (in_update[id] && is_barely_summable_step(graph, graph->nodes[id], far, farther))
            return "a coefficient has a finite sum, so the paths may come to rest long after the "
                   "last step";
        if (fabs(far[id] / farther[id] - 1) < SETTLED && now[id] / farther[id] > 1 + FAR_FROM_LIMIT)
            return mcsa_format(trial->arena,
                               "a coefficient is still %.3g on its way to %.3g, which may leave a "
                               "floor; --steps reads further",
                               now[id], farther[id]);
    }
    return NULL;
}

const char *mcsa_unseen_event(const mcsa_trial *trial, uint64_t last_k, double chances,
                              bool recurring)
{
    static const double FAR = 1e12, ENOUGH_SEEN = 20;
    double k = (double)last_k;
    const double *now = values_at(trial, k, true), *far = values_at(trial, FAR, true);
    for (size_t j = 0; now && far && j < trial->system->draw_count; j++) {
        mcsa_noise draw = trial->system->draws[j];
        double chance = fmin(now[draw.chance], 1 - now[draw.chance]);
        double tries = draw.at_start ? chances / k : chances;
        bool recurs =
            draw.at_start || FAR * fmin(far[draw.chance], 1 - far[draw.chance]) > 0.3 * k * chance;
        if (draw.is_event && chance > 0 && chance * tries < ENOUGH_SEEN && (recurs || !recurring))
            return mcsa_format(trial->arena,
                               "an event of probability %.2g is too rare for these paths to show",
                               chance);
    }
    return NULL;
}

static mcsa_range support_of(mcsa_noise draw)
{
    if (draw.law.family == MCSA_UNIFORM || draw.law.family == MCSA_EXPONENTIAL)
        return (mcsa_range){0, draw.law.family == MCSA_UNIFORM ? 1 : INFINITY};
    if (draw.law.family == MCSA_INDEX)
        return (mcsa_range){0, draw.law.shape - 1};
    return draw.law.family == MCSA_SIGN ? (mcsa_range){-1, 1} : (mcsa_range){-INFINITY, INFINITY};
}

typedef struct {
    mcsa_range k, states[MCSA_SYSTEM_ROOM], draws[MCSA_SYSTEM_ROOM];
} leaf_ranges;

static void bound_nodes(const formula_graph *graph, const leaf_ranges *leaves, mcsa_traits *shapes)
{
    for (node_id id = 0; id < graph->count; id++) {
        formula_node node = graph->nodes[id];
        if (node.op == OP_CONSTANT || node.op >= OP_ADD) {
            shapes[id] = mcsa_node_shape(node, shapes);
            continue;
        }
        mcsa_range range =
            node.op == OP_K ? leaves->k
                            : (node.op == OP_UNKNOWN ? leaves->states : leaves->draws)[node.which];
        shapes[id] = (mcsa_traits){range.low, .high = range.high};
    }
}

const char *mcsa_heavy_tail(const mcsa_trial *trial)
{
    const mcsa_system *system = trial->system;
    mcsa_traits *shapes = MCSA_NEW(trial->arena, mcsa_traits, system->graph->count);
    leaf_ranges leaves = {.k = {2, 2}};
    bool any = false, unbounded = false;
    for (size_t j = 0; j < system->draw_count; j++) {
        mcsa_law law = system->draws[j].law;
        bool heavy = (law.family == MCSA_CAUCHY || law.family == MCSA_STUDENT) && law.shape <= 2;
        leaves.draws[j] = heavy ? support_of(system->draws[j]) : (mcsa_range){1, 1};
        any |= heavy;
    }
    if (!shapes || !any)
        return NULL;
    bound_nodes(system->graph, &leaves, shapes);
    for (size_t i = 0; i <= system->state_count; i++) {
        mcsa_traits shape =
            shapes[i < system->state_count ? system->states[i].next : trial->statement.subject];
        unbounded |= !isfinite(shape.high - shape.low);
    }
    return unbounded ? "a draw has no variance, so the mean may not exist" : NULL;
}

/* The first steps are followed one by one. After those, a bound that still moves is given up. */
mcsa_range mcsa_range_of(const mcsa_trial *trial, node_id id, uint64_t last_k)
{
    enum { FOLLOWED = 1000 };
    const mcsa_system *system = trial->system;
    mcsa_traits *shapes = MCSA_NEW(trial->arena, mcsa_traits, system->graph->count);
    if (!shapes)
        return (mcsa_range){-INFINITY, INFINITY};
    leaf_ranges leaves = {.k = {1, 1}};
    for (size_t j = 0; j < system->draw_count; j++)
        leaves.draws[j] = support_of(system->draws[j]);
    bound_nodes(system->graph, &leaves, shapes);
    for (size_t i = 0; i < system->state_count; i++)
        leaves.states[i] =
            (mcsa_range){shapes[system->states[i].start].low, shapes[system->states[i].start].high};
    mcsa_range range = {INFINITY, -INFINITY};
    bool moved = true;
    for (uint64_t k = 1; k <= FOLLOWED ? k <= last_k : moved && last_k > FOLLOWED; k++) {
        leaves.k = k <= FOLLOWED ? (mcsa_range){(double)k, (double)k}
                                 : (mcsa_range){FOLLOWED, (double)last_k};
        bound_nodes(system->graph, &leaves, shapes);
        range = (mcsa_range){fmin(range.low, shapes[id].low), fmax(range.high, shapes[id].high)};
        moved = k <= FOLLOWED;
        for (size_t i = 0; i < system->state_count; i++) {
            mcsa_range old = leaves.states[i], next = {shapes[system->states[i].next].low,
                                                       shapes[system->states[i].next].high};
            if (k > FOLLOWED)
                next = (mcsa_range){next.low < old.low ? -INFINITY : old.low,
                                    next.high > old.high ? INFINITY : old.high};
            moved |= next.low < old.low || next.high > old.high;
            leaves.states[i] = next;
        }
    }
    return range;
}

typedef struct {
    size_t states, record;
    uint64_t k;
    bool *grows;
} probe;

static void run_probe(const void *context, const mcsa_block *block, mcsa_runner *runner)
{
    static const double FAR_AWAY = 1e60;
    enum { STEPS = 1000 };
    const probe *far = context;
    double first[MCSA_PATH_MULTIPLE];
    for (size_t i = 0; i < far->states; i++)
        for (size_t p = 0; p < block->count; p++)
            mcsa_state_row(runner, i)[p] = p % 2 ? FAR_AWAY : -FAR_AWAY;
    mcsa_skip_to(runner, far->k);
    mcsa_run_to(runner, far->k + 1);
    memcpy(first, mcsa_state_row(runner, far->record), sizeof first);
    mcsa_run_to(runner, far->k + STEPS);
    for (size_t p = 0; p < block->count; p++)
        *far->grows |= !(fabs(mcsa_state_row(runner, far->record)[p]) <= fabs(first[p]));
}

mcsa_status mcsa_has_blown_up(const mcsa_trial *trial, node_id subject, double size, bool *blown_up)
{
    static const double HUGE_SIZE = 1e30, HUGE_EXPONENT = 100;
    mcsa_system *system;
    MCSA_TRY(mcsa_system_extract(trial->arena, trial->system, 1, &subject, &system));
    bool exponential = false, uses_k = false;
    for (node_id id = 0; id < system->graph->count; id++) {
        formula_node node = system->graph->nodes[id];
        exponential |=
            (node.depends & ON_PATH) && node.op == OP_FUNCTION &&
            (node.which == MCSA_EXP || node.which == MCSA_SINH || node.which == MCSA_COSH);
        uses_k |= node.op == OP_K;
    }
    *blown_up = size > (exponential ? HUGE_EXPONENT : HUGE_SIZE);
    if (!*blown_up || !uses_k)
        return mcsa_ok();
    *blown_up = false;
    probe far = {system->state_count, .k = trial->settings.steps, .grows = blown_up};
    far.record = mcsa_add_record(system, subject);
    return mcsa_run_paths(system, mcsa_source_named(trial->settings.source, "probe"),
                          (mcsa_path_job){MCSA_PATH_MULTIPLE, .run = run_probe, .context = &far});
}
