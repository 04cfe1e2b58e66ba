/* What each kind of limit needs to see of the paths. */
#include "typed/sampled/limits.h"

enum { MOST_THRESHOLDS = 4 };

static void watch(mcsa_posed_limit *q, size_t channel, mcsa_channel what)
{
    q->channels[channel] = what;
    q->channel_count = channel + 1;
}

static void watch_paths(mcsa_posed_limit *q)
{
    mcsa_system *system = q->rounded.system;
    formula_graph *graph = system->graph;
    node_id x = q->rounded.nodes[0], before = mcsa_state_node(system, mcsa_add_record(system, x));
    node_id jump = mcsa_node(graph, OP_ABS, mcsa_node_difference(graph, x, before), ZERO);
    watch(q, CHANNEL_SQUARE, (mcsa_channel){MCSA_WINDOW_MEAN, mcsa_node(graph, OP_MULTIPLY, x, x)});
    watch(q, CHANNEL_ABOVE, (mcsa_channel){MCSA_WINDOW_MAX, x});
    watch(q, CHANNEL_BELOW, (mcsa_channel){MCSA_WINDOW_MAX, mcsa_node_scaled(graph, -1, x)});
    watch(q, CHANNEL_JUMP, (mcsa_channel){MCSA_WINDOW_MEAN, jump});
    watch(q, CHANNEL_SMALL_JUMP,
          (mcsa_channel){MCSA_WINDOW_MEAN,
                         mcsa_node(graph, OP_MIN, jump, mcsa_node_constant(graph, 1))});
}

static void watch_distribution(mcsa_posed_limit *q)
{
    formula_graph *graph = q->rounded.system->graph;
    for (size_t i = 0; i < QUANTILES; i++) {
        node_id point = mcsa_node_constant(
            graph, mcsa_compared_quantile(i) * q->system->graph->nodes[q->statement.spread].value);
        watch(q, CHANNEL_SQUARE + i,
              (mcsa_channel){MCSA_WINDOW_MEAN,
                             mcsa_node(graph, OP_AT_MOST, q->rounded.nodes[0], point)});
    }
}

/* What should tend to 0 or, for an order and an infinite mean, what has the exponent. A path tends
 * to infinity just when 1/(1 + max(f, 0)) tends to 0. */
static node_id followed(const mcsa_posed_limit *q)
{
    const mcsa_statement *s = &q->statement;
    formula_graph *graph = q->system->graph;
    if (mcsa_is_order(s)) {
        node_id size =
            q->system->draw_count ? s->subject : mcsa_node(graph, OP_ABS, s->subject, ZERO);
        return mcsa_node(graph, OP_DIVIDE, size, mcsa_node(graph, OP_ABS, s->claimed, ZERO));
    }
    if (!s->infinity || mcsa_is_of_mean(q))
        return mcsa_node_difference(graph, s->subject, s->claimed);
    node_id height =
        mcsa_node(graph, OP_MAX, mcsa_node_scaled(graph, s->infinity, s->subject), ZERO);
    return mcsa_node(graph, OP_DIVIDE, mcsa_node_constant(graph, 1),
                     mcsa_node_from(graph, 1, 1, height));
}

/* The gaps at which the formulas change their behaviour, from those nearest to the subject. */
static size_t find_thresholds(formula_graph *graph, node_id *gaps)
{
    size_t count = 0;
    for (node_id id = graph->count; id-- > 0 && count < MOST_THRESHOLDS;) {
        formula_node node = graph->nodes[id];
        bool switches =
            (node.op >= OP_MIN && node.op <= OP_EQUAL) || node.op == OP_SIGN || node.op == OP_FLOOR;
        bool joins = graph->nodes[node.a].is_condition && graph->nodes[node.b].is_condition;
        bool random = node.depends & (node.op == OP_EQUAL ? ON_UNKNOWNS : ON_PATH);
        node_id level = node.op == OP_FLOOR ? mcsa_node_from(graph, 1, 1, id) : node.b;
        if (switches && random && !joins && !(node.depends & ON_INDEX))
            gaps[count++] = mcsa_node_difference(graph, node.a, level);
    }
    return count;
}

mcsa_status mcsa_pose_limit(const mcsa_trial *trial, mcsa_posed_limit *q)
{
    *q = (mcsa_posed_limit){trial, .statement = trial->statement};
    mcsa_statement *s = &q->statement;
    const formula_node *given = trial->system->graph->nodes;
    MCSA_TRY(s->variance
                 ? mcsa_system_for_variance(trial->arena, trial->system, &s->subject, &q->system)
                 : mcsa_system_extract(trial->arena, trial->system, 1, &s->subject, &q->system));
    q->extent = mcsa_extent_of_constants(q->system);
    MCSA_TRY(mcsa_find_bounds(q->system, s->subject, 1, &q->bounds));
    q->limit = mcsa_is_order(s) ? 0 : given[s->claimed].value;
    if (s->kind == MCSA_MEAN_LIMIT && q->system->draw_count == 0)
        s->kind = MCSA_ALMOST_SURELY;
    if (s->kind == MCSA_IN_DISTRIBUTION && given[s->spread].value == 0)
        s->kind = MCSA_IN_PROBABILITY;
    node_id rest[] = {s->claimed, s->tolerance, s->spread, s->spread_tolerance};
    MCSA_TRY(mcsa_system_append(q->system, trial->system, MCSA_COUNT(rest), rest));
    s->claimed = rest[0];
    s->tolerance = rest[1];
    s->spread = rest[2];
    s->spread_tolerance = rest[3];
    node_id nodes[2 + MOST_THRESHOLDS] = {[1] = s->subject};
    q->threshold_count = find_thresholds(q->system->graph, nodes + 2);
    nodes[0] = followed(q);
    MCSA_TRY(mcsa_allow_for_rounding(trial->arena, q->system, MCSA_COUNT(nodes), nodes,
                                     q->extent.greatest, &q->rounded));
    /* This is NaN where the subject has overflowed, even if its reciprocal has not. */
    formula_graph *graph = q->rounded.system->graph;
    node_id lost = mcsa_node_scaled(graph, 0, q->rounded.nodes[1]);
    watch(q, CHANNEL_CENTRE,
          (mcsa_channel){MCSA_WINDOW_MEAN, mcsa_node(graph, OP_ADD, q->rounded.nodes[0], lost)});
    watch(q, CHANNEL_ERROR, (mcsa_channel){MCSA_WINDOW_END, q->rounded.error});
    watch(q, CHANNEL_TIE, (mcsa_channel){MCSA_WINDOW_MEAN, q->rounded.ambiguity});
    if (s->kind == MCSA_IN_DISTRIBUTION)
        watch_distribution(q);
    else if (!mcsa_is_of_mean(q) && s->kind >= MCSA_CONVERGES)
        watch_paths(q);
    for (size_t i = 0; i < 2 * q->threshold_count; i++) {
        node_id gap = mcsa_node_scaled(graph, i % 2 ? -1 : 1, q->rounded.nodes[2 + i / 2]);
        watch(q, q->channel_count, (mcsa_channel){MCSA_WINDOW_MAX, gap});
    }
    return mcsa_ok();
}
