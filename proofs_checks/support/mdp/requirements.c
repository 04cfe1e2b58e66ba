#include "proofs_checks/support/mdp/models.h"

/* Transitions read by one oracle. */
static const double MOST_WORK = 3e8;

void need_discounting(mcsa_check *check)
{
    const mcsa_mdp *mdp = mcsa_check_model(check);
    if (!mdp)
        return;
    if (mdp->gamma >= 1)
        mcsa_not_applicable(check, "its infinite sums need a discount below 1");
    size_t sweep = transition_count(mdp) + mdp->shape.states;
    if ((double)sweep * (double)endless_horizon(mdp) > MOST_WORK)
        mcsa_not_applicable(check, "the model is too large for the oracle at this discount");
}

void need_a_choice(mcsa_check *check)
{
    const mcsa_mdp *mdp = mcsa_check_model(check);
    if (!mdp)
        return;
    for (size_t s = 0; s < mdp->shape.states; s++)
        if (mcsa_action_count(&mdp->shape, s) > 1)
            return;
    mcsa_not_applicable(check, "no state offers a choice of action");
}

/* The edges that leave a state, as a linked list. */
typedef struct edge {
    uint32_t to;
    const struct edge *sibling;
} edge;

/* Breadth-first search from state 0 along the edges from[i] -> to[i]. Returns the first state that
 * it does not reach, or else `states`. */
static size_t first_unreached(mcsa_check *check, size_t states, size_t count, const uint32_t *from,
                              const uint32_t *to)
{
    edge *edges = MCSA_ARRAY(check, edge, count), *heads = MCSA_ARRAY(check, edge, states);
    for (size_t i = 0; i < count; i++) {
        edges[i] = (edge){to[i], heads[from[i]].sibling};
        heads[from[i]].sibling = &edges[i];
    }
    bool *reached = MCSA_ARRAY(check, bool, states);
    size_t *queue = MCSA_ARRAY(check, size_t, states), queued = 1;
    reached[0] = true;
    for (size_t done = 0; done < queued; done++)
        for (const edge *e = heads[queue[done]].sibling; e; e = e->sibling)
            if (!reached[e->to]) {
                reached[e->to] = true;
                queue[queued++] = e->to;
            }
    size_t s = 0;
    while (s < states && reached[s])
        s++;
    return s;
}

static void report_no_path(mcsa_check *check, const mcsa_mdp *mdp, size_t from, size_t to)
{
    mcsa_arena *arena = mcsa_check_arena(check);
    mcsa_not_applicable(check, mcsa_format(arena, "no path leads from state %s to state %s",
                                           mcsa_state_name(arena, mdp, from),
                                           mcsa_state_name(arena, mdp, to)));
}

void need_irreducible(mcsa_check *check)
{
    const mcsa_mdp *mdp = mcsa_check_model(check);
    if (!mdp)
        return;
    if (has_terminal_state(mdp))
        mcsa_not_applicable(check, "a state is terminal, so no one episode can cover the model");
    size_t states = mdp->shape.states, edges = transition_count(mdp);
    uint32_t *origin = MCSA_ARRAY(check, uint32_t, edges);
    for (size_t s = 0, t = 0; s < states; s++)
        for (; t < mdp->first_transition[mdp->shape.first_pair[s + 1]]; t++)
            origin[t] = (uint32_t)s;
    size_t ahead = first_unreached(check, states, edges, origin, mdp->next);
    if (ahead < states)
        report_no_path(check, mdp, 0, ahead);
    size_t behind = first_unreached(check, states, edges, mdp->next, origin);
    if (behind < states)
        report_no_path(check, mdp, behind, 0);
}
