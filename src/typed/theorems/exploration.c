/* Singh, Jaakkola, Littman and Szepesvari (2000, Appendix B).
 *
 * Let an epsilon-greedy policy explore with a chance that depends on the number of visits to the
 * state. If those chances have an infinite sum, then in each state that is visited infinitely often
 * each action is taken infinitely often. For a chain of modes, the state must be the whole mode. */
#include "typed/theorems/chains.h"

/* Gives a node of the formula its expression and its range, where k counts the visits to the state.
 */
static void read_in_visits(const mcsa_step_outcome *o, const mcsa_expr *first_counts,
                           mcsa_translation symbols, mcsa_interval *ranges, node_id id,
                           node_id place)
{
    const formula_node *nodes = o->system->graph->nodes;
    formula_node node = nodes[id], table = nodes[node.a];
    if (symbols.nodes[id])
        return;
    if (node.op == OP_TABLE) {
        MCSA_REQUIRE(o->algebra,
                     node.which == TABLE_ENTRY && node.b == place && table.op == OP_UNKNOWN &&
                         first_counts[table.which],
                     "epsilon is not a formula in the state's visits");
        mcsa_expr first = first_counts[table.which];
        symbols.nodes[id] = mcsa_plus(first, o->algebra->k);
        ranges[id] = mcsa_between(mcsa_enclose(first, MCSA_EVERYWHERE).low, INFINITY);
        return;
    }
    MCSA_REQUIRE(o->algebra, node.op == OP_CONSTANT || node.op >= OP_ADD,
                 "epsilon is not a formula in the state's visits");
    if (node.op != OP_CONSTANT) {
        read_in_visits(o, first_counts, symbols, ranges, node.a, place);
        read_in_visits(o, first_counts, symbols, ranges, node.b, place);
    }
    ranges[id] = mcsa_node_interval(o->system->graph, id, ranges);
    mcsa_translated(symbols, id);
}

void mcsa_require_exploration(const mcsa_step_outcome *o, node_id epsilon, node_id place,
                              const mcsa_expr *first_counts)
{
    const formula_graph *graph = o->system->graph;
    size_t scalars = 0;
    for (size_t i = 0; i < o->system->state_count; i++)
        scalars += o->system->states[i].layout == MCSA_SCALAR;
    MCSA_REQUIRE(o->algebra, scalars == 1 && graph->nodes[graph->nodes[place].a].op == OP_UNKNOWN,
                 "exploration fades, and the state is not the whole mode");
    mcsa_translation symbols = mcsa_translation_open(o->algebra, graph);
    mcsa_interval *ranges = MCSA_TAKE(o->algebra, mcsa_interval, graph->count);
    read_in_visits(o, first_counts, symbols, ranges, epsilon, place);
    mcsa_asymptotic series = mcsa_settled(mcsa_expansion(symbols.nodes[epsilon]));
    MCSA_REQUIRE(o->algebra,
                 !ranges[epsilon].undefined && mcsa_final_sign(series) == 1 &&
                     !mcsa_is_summable(series.terms->order),
                 "exploration may stop");
}
