#include "typed/language/ranges.h"

/* An end that still moves after this many steps is sent to 0, and then to infinity. */
enum { PATIENCE = 3 };

mcsa_interval mcsa_draw_support(mcsa_noise draw)
{
    if (draw.is_event)
        return mcsa_between(0, 1);
    switch (draw.law.family) {
    case MCSA_SIGN:
        return (mcsa_interval){-1, 1, .nonzero = true};
    case MCSA_INDEX:
        return mcsa_between(0, draw.law.shape - 1);
    case MCSA_UNIFORM:
        return (mcsa_interval){0, 1, .nonzero = true};
    case MCSA_EXPONENTIAL:
        return (mcsa_interval){0, INFINITY, .nonzero = true};
    default:
        return (mcsa_interval){-INFINITY, INFINITY, .nonzero = mcsa_has_density(draw)};
    }
}

static mcsa_interval range_of(const mcsa_system *system, mcsa_domain domain, node_id id)
{
    formula_node node = system->graph->nodes[id];
    switch (node.op) {
    case OP_K:
        return node.which ? MCSA_ANY_STEP_RANGE : domain.k;
    case OP_UNKNOWN:
        return domain.states[node.which];
    case OP_COLUMN:
        return mcsa_draw_support(system->draws[node.which]);
    case OP_PARAMETER:
        return domain.parameters[node.which];
    default:
        break;
    }
    /* What depends only on parameters is shown to be defined by exact signs, which are sharper. */
    mcsa_interval b = domain.nodes[node.b];
    domain.nodes[node.b].nonzero |=
        node.op == OP_DIVIDE && system->graph->nodes[node.b].depends == ON_PARAMETERS;
    mcsa_interval y = mcsa_node_interval(system->graph, id, domain.nodes);
    domain.nodes[node.b] = b;
    y.undefined &= node.depends != ON_PARAMETERS;
    return y;
}

void mcsa_bound_nodes(const mcsa_system *system, mcsa_domain domain)
{
    for (node_id id = 0; id < system->graph->count; id++)
        domain.nodes[id] = range_of(system, domain, id);
}

void mcsa_bound_states(const mcsa_system *system, mcsa_domain domain)
{
    for (size_t i = 0; i < system->state_count; i++)
        domain.states[i] = mcsa_between(0, 0);
    mcsa_bound_nodes(system, domain);
    for (size_t i = 0; i < system->state_count; i++)
        domain.states[i] = domain.nodes[system->states[i].start];
    bool grew = true;
    for (int steps = 1; grew; steps++) {
        mcsa_bound_nodes(system, domain);
        grew = false;
        for (size_t i = 0; i < system->state_count; i++) {
            mcsa_interval old = domain.states[i],
                          wider = mcsa_hull(old, domain.nodes[system->states[i].next]);
            if (steps > PATIENCE && wider.low < old.low)
                wider.low = wider.low >= 0 ? 0 : -INFINITY;
            if (steps > PATIENCE && wider.high > old.high)
                wider.high = wider.high <= 0 ? 0 : INFINITY;
            wider.undefined = false;
            grew |= wider.low < old.low || wider.high > old.high || wider.nonzero != old.nonzero;
            domain.states[i] = wider;
        }
    }
}
