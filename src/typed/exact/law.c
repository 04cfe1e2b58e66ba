/* The law oracle. If every draw is discrete, the law of the states is a list of points with their
 * probabilities, and a step sends each point to one point for each outcome. Points that differ only
 * by rounding are merged. It gives up as soon as the list is too long to finish within the budget.
 */
#include "typed/exact/oracles.h"

enum { MOST_CELLS = 1 << 21, ROUNDING_BITS = 12, COST_OF_A_MOVE = 15, COST_OF_A_STEP = 60 };

/* Smaller probabilities are dropped, which matters only to the mean of something unbounded. */
static const double NEGLIGIBLE = 1e-280;

typedef struct {
    size_t width, count, room;
    double *points, *probabilities;
    uint32_t *slots; /* a hash table of point numbers, from 1 */
    size_t slot_count;
    bool failed, dropped;
} point_list;

static uint64_t rounded_bits(double value)
{
    uint64_t bits;
    value += 0.0; /* -0 is 0 */
    memcpy(&bits, &value, sizeof bits);
    return (bits + (1 << (ROUNDING_BITS - 1))) >> ROUNDING_BITS;
}

static bool same_point(size_t width, const double *kept, const double *point, size_t stride)
{
    for (size_t i = 0; i < width; i++)
        if (rounded_bits(kept[i]) != rounded_bits(point[i * stride]))
            return false;
    return true;
}

static void add_point(point_list *list, double probability, const double *point, size_t stride)
{
    if (probability < NEGLIGIBLE) {
        list->dropped |= probability > 0;
        return;
    }
    uint64_t hash = 0;
    for (size_t i = 0; i < list->width; i++) {
        hash = (hash ^ rounded_bits(point[i * stride])) * MCSA_SPLITMIX_STRIDE;
        hash ^= hash >> 32;
        list->failed |= !isfinite(point[i * stride]);
    }
    size_t mask = list->slot_count - 1, slot = mcsa_splitmix(&hash) & mask;
    for (; list->slots[slot]; slot = (slot + 1) & mask) {
        size_t kept = list->slots[slot] - 1;
        if (same_point(list->width, list->points + kept * list->width, point, stride)) {
            list->probabilities[kept] += probability;
            return;
        }
    }
    list->failed |= list->count == list->room || isnan(probability);
    if (list->failed)
        return;
    for (size_t i = 0; i < list->width; i++)
        list->points[list->count * list->width + i] = point[i * stride];
    list->probabilities[list->count++] = probability;
    list->slots[slot] = (uint32_t)list->count;
}

static void clear(point_list *list, size_t most_points)
{
    list->count = 0;
    for (list->slot_count = 2; list->slot_count < 2 * mcsa_min(most_points, list->room);)
        list->slot_count *= 2;
    memset(list->slots, 0, list->slot_count * sizeof *list->slots);
}

static point_list open_list(mcsa_arena *arena, size_t width)
{
    size_t room = MOST_CELLS / (width + 4);
    point_list list = {width, .room = room};
    list.points = MCSA_NEW(arena, double, room *width);
    list.probabilities = MCSA_NEW(arena, double, room);
    list.slots = MCSA_NEW(arena, uint32_t, 4 * room);
    return list;
}

typedef struct {
    mcsa_field transition; /* for each outcome: its probability, the next point, the targets and
                              their magnitudes */
    size_t outcomes, targets;
    double *inputs, *outputs;
} stepper;

static void take_step(const stepper *s, const point_list *from, point_list *to, uint64_t k,
                      mcsa_exact_means *means)
{
    size_t width = from->width, rows = 1 + width + 2 * s->targets;
    double sums[2 * MCSA_MOST_TARGETS] = {0}, total = 0;
    clear(to, from->count * s->outcomes);
    for (size_t first = 0; first < from->count; first += MCSA_BLOCK) {
        size_t count = mcsa_min(MCSA_BLOCK, from->count - first);
        for (size_t p = 0; p < count; p++)
            for (size_t i = 0; i < width; i++)
                s->inputs[i * count + p] = from->points[(first + p) * width + i];
        s->transition.evaluate(s->transition.context,
                               &(mcsa_paths){.k = k, .count = count, .w = s->inputs}, s->outputs);
        for (size_t o = 0; o < s->outcomes; o++)
            for (size_t p = 0; p < count; p++) {
                const double *result = s->outputs + o * rows * count + p;
                double probability = from->probabilities[first + p] * result[0];
                add_point(to, probability, result + count, count);
                total += probability;
                for (size_t t = 0; probability > 0 && t < 2 * s->targets; t++)
                    sums[t] += probability * result[(1 + width + t) * count];
            }
    }
    for (size_t t = 0; t < 2 * s->targets; t++)
        sums[t] /= total;
    mcsa_record_means(means, k, sums, sums + s->targets);
}

static mcsa_status follow(mcsa_arena *arena, const mcsa_system *system, mcsa_outcomes starts,
                          const stepper *s, mcsa_exact_means *means)
{
    size_t width = system->state_count;
    point_list lists[2] = {open_list(arena, width), open_list(arena, width)};
    MCSA_TRY(mcsa_arena_status(arena));
    clear(&lists[1], starts.count);
    for (size_t o = 0; o < starts.count; o++) {
        for (size_t i = 0; i <= width; i++)
            s->inputs[i] = system->graph->nodes[starts.nodes[o * (1 + width) + i]].value;
        add_point(&lists[1], s->inputs[0], s->inputs + 1, 1);
    }
    bool bounded = true;
    for (size_t t = 0; t < means->target_count; t++)
        bounded &= system->graph->nodes[means->targets[t]].is_condition;
    double left = means->budget,
           cost_of_a_point =
               (double)s->outcomes * (COST_OF_A_MOVE + (double)system->graph->count / 64);
    for (uint64_t k = 1, last = mcsa_last_step(means); k <= last; k++) {
        const point_list *from = &lists[k % 2];
        double cost = COST_OF_A_STEP + cost_of_a_point * (double)from->count;
        if (from->failed || (from->dropped && !bounded) || cost * (double)(last + 1 - k) > left)
            return mcsa_ok();
        take_step(s, from, &lists[1 - k % 2], k, means);
        left -= cost;
        means->cost += cost;
    }
    means->method = "the law of the states, followed step by step";
    return mcsa_ok();
}

mcsa_status mcsa_follow_law(const mcsa_system *system, mcsa_exact_means *means)
{
    MCSA_SCRATCH(scratch);
    size_t targets = means->target_count;
    node_id extra[2 * MCSA_MOST_TARGETS];
    if (!mcsa_system_is_discrete(system))
        return mcsa_ok();
    for (size_t t = 0; t < targets; t++) {
        extra[t] = means->targets[t];
        extra[targets + t] = mcsa_node_magnitude(system->graph, means->targets[t]);
    }
    mcsa_outcomes starts, steps;
    MCSA_TRY(mcsa_list_transitions(&scratch, system, false, 2 * targets, extra, &starts, &steps));
    if (!starts.count || !steps.count)
        return mcsa_ok();
    size_t outputs = steps.count * (1 + system->state_count + 2 * targets);
    mcsa_formula *transition;
    mcsa_status compiled = mcsa_compile(&scratch, system->graph, outputs, steps.nodes, &transition);
    if (compiled.code != MCSA_OK)
        return compiled.code == MCSA_BAD_INPUT ? mcsa_ok() : compiled;
    stepper s = {mcsa_formula_field(transition), steps.count, targets,
                 MCSA_NEW(&scratch, double, (system->state_count + 1) * MCSA_BLOCK),
                 MCSA_NEW(&scratch, double, outputs *MCSA_BLOCK)};
    return s.inputs && s.outputs ? follow(&scratch, system, starts, &s, means) : mcsa_no_memory();
}
