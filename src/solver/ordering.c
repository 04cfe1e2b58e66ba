/* The order in which to eliminate a chain's states.
 *
 * In depth-first order, elimination is cheap and exact for lines, rings, trees and deterministic
 * policies, however their states are numbered. On a grid the model's own numbering is better. */
#include "solver/chain.h"

#include <math.h>

/* Whether most moves are to a state with a nearby number, as on a grid. */
static bool is_numbered_locally(const mcsa_chain *chain)
{
    size_t near = 0;
    for (size_t s = 0; s < chain->states; s++)
        for (size_t t = chain->first[s]; t < chain->first[s + 1]; t++)
            near += mcsa_max(s, chain->next[t]) - mcsa_min(s, chain->next[t]) < chain->states / 32;
    return near > chain->first[chain->states] / 2;
}

/* Keeps the components in order, but lists each one's states by number. */
static mcsa_status sort_within_components(size_t states, const uint32_t *component, uint32_t *order)
{
    MCSA_SCRATCH(scratch);
    uint32_t *end = MCSA_NEW(&scratch, uint32_t, states), total = 0;
    MCSA_TRY(mcsa_arena_status(&scratch));
    for (size_t s = 0; s < states; s++)
        end[component[s]]++;
    for (size_t i = 0; i < states; i++)
        if (component[order[i]] == order[i])
            total = end[order[i]] += total;
    for (size_t s = states; s-- > 0;)
        order[--end[component[s]]] = (uint32_t)s;
    return mcsa_ok();
}

/* A state that very many lead to goes last, or each of their rows would retrace its own. */
mcsa_status mcsa_elimination_order(const mcsa_chain *chain, uint32_t *order, uint32_t *position)
{
    MCSA_SCRATCH(scratch);
    uint32_t *finished = MCSA_NEW(&scratch, uint32_t, chain->states);
    uint32_t *arrivals = MCSA_NEW(&scratch, uint32_t, chain->states);
    MCSA_TRY(mcsa_arena_status(&scratch));
    MCSA_TRY(mcsa_chain_components(chain, position, finished));
    bool branches = chain->first[chain->states] > chain->states;
    if (branches && is_numbered_locally(chain))
        MCSA_TRY(sort_within_components(chain->states, position, finished));
    size_t transitions = chain->first[chain->states], front = 0, back = chain->states;
    for (size_t t = 0; t < transitions; t++)
        arrivals[chain->next[t]]++;
    double very_many = 8 * (double)transitions / (double)back + sqrt((double)back);
    for (size_t i = 0; i < chain->states; i++) {
        uint32_t s = finished[i];
        position[s] = (uint32_t)(arrivals[s] > very_many ? --back : front++);
        order[position[s]] = s;
    }
    return mcsa_ok();
}
