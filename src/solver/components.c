/* Where a chain can circle, and what that does to its values at discount 1. */
#include "solver/chain.h"

typedef struct {
    uint32_t state, transition, preorder;
} frame;

/* A low link is the earliest preorder number that a state can get back to, or one of these. */
static const uint32_t unvisited = 0, assigned = UINT32_MAX;

mcsa_status mcsa_chain_components(const mcsa_chain *chain, uint32_t *component, uint32_t *order)
{
    MCSA_SCRATCH(scratch);
    frame *path = MCSA_NEW(&scratch, frame, chain->states);
    uint32_t *stack = MCSA_NEW(&scratch, uint32_t, chain->states);
    uint32_t *low_link = MCSA_NEW(&scratch, uint32_t, chain->states);
    MCSA_TRY(mcsa_arena_status(&scratch));
    uint32_t visited = 0, depth = 0, stacked = 0;
    for (uint32_t root = 0; root < chain->states; root++)
        for (uint32_t next = root; depth > 0 || low_link[next] == unvisited;) {
            if (low_link[next] == unvisited) {
                low_link[next] = ++visited;
                path[depth++] = (frame){next, chain->first[next], visited};
                stack[stacked++] = next;
            }
            frame *top = path + depth - 1;
            low_link[top->state] = (uint32_t)mcsa_min(low_link[top->state], low_link[next]);
            if (top->transition < chain->first[top->state + 1]) {
                next = chain->next[top->transition++];
                continue;
            }
            next = top->state;
            *order++ = next;
            depth--;
            while (low_link[next] == top->preorder) {
                uint32_t member = stack[--stacked];
                component[member] = next;
                low_link[member] = assigned;
            }
        }
    return mcsa_ok();
}

/* Marks the endless states. Ends them, and those that circle for ever and earn nothing. */
static mcsa_status end_loops(mcsa_chain *chain)
{
    MCSA_SCRATCH(scratch);
    uint32_t *component = MCSA_NEW(&scratch, uint32_t, chain->states);
    uint32_t *order = MCSA_NEW(&scratch, uint32_t, chain->states);
    bool *has_exit = MCSA_NEW(&scratch, bool, chain->states);
    MCSA_TRY(mcsa_arena_status(&scratch));
    MCSA_TRY(mcsa_chain_components(chain, component, order));
    for (size_t s = 0; s < chain->states; s++)
        for (size_t t = chain->first[s]; t < chain->first[s + 1]; t++)
            has_exit[component[s]] |= component[chain->next[t]] != component[s];

    bool *endless = chain->endless;
    memset(endless, 0, chain->states * sizeof *endless);
    for (const uint32_t *s = order; s < order + chain->states; s++) {
        endless[component[*s]] |= !has_exit[component[*s]] && chain->reward[*s] != 0;
        for (size_t t = chain->first[*s]; t < chain->first[*s + 1]; t++)
            endless[component[*s]] |= endless[component[chain->next[t]]];
    }

    uint32_t kept = 0;
    for (size_t s = 0, t = 0; s < chain->states; s++) {
        endless[s] = endless[component[s]];
        chain->reward[s] = endless[s] ? 0 : chain->reward[s];
        for (; t < chain->first[s + 1]; t++) {
            chain->next[kept] = chain->next[t];
            chain->probability[kept] = chain->probability[t];
            kept += has_exit[component[s]] && !endless[s];
        }
        chain->first[s + 1] = kept;
    }
    return mcsa_ok();
}

mcsa_status mcsa_chain_follow(mcsa_chain *chain, const double *pi)
{
    mcsa_chain_fill(chain, pi);
    return chain->mdp->gamma < 1 ? mcsa_ok() : end_loops(chain);
}

mcsa_status mcsa_chain_require_finite(const mcsa_chain *chain)
{
    MCSA_SCRATCH(scratch);
    const bool *endless = memchr(chain->endless, true, chain->states);
    if (!endless)
        return mcsa_ok();
    return mcsa_bad_input(
        "at discount 1 the value of state %s is unbounded, or has no limit: it "
        "leads to a loop whose rewards go on for ever; use a discount below 1, "
        "or a horizon",
        mcsa_state_name(&scratch, chain->mdp, (size_t)(endless - chain->endless)));
}
