/* What follows from a model's edges alone, whatever their probabilities. */
#include "solver/chain.h"

mcsa_status mcsa_predecessors_find(mcsa_arena *arena, const mcsa_mdp *mdp, mcsa_predecessors *into)
{
    size_t states = mdp->shape.states, transitions = mdp->first_transition[mdp->shape.pairs];
    uint32_t *first = MCSA_NEW(arena, uint32_t, states + 2);
    *into = (mcsa_predecessors){first, MCSA_NEW(arena, mcsa_edge, transitions)};
    MCSA_TRY(mcsa_arena_status(arena));
    for (size_t t = 0; t < transitions; t++)
        first[mdp->next[t] + 2]++;
    for (size_t s = 0; s < states; s++)
        first[s + 2] += first[s + 1];
    for (uint32_t s = 0; s < states; s++)
        for (size_t i = mdp->shape.first_pair[s]; i < mdp->shape.first_pair[s + 1]; i++)
            for (size_t t = mdp->first_transition[i]; t < mdp->first_transition[i + 1]; t++)
                into->edges[first[mdp->next[t] + 1]++] =
                    (mcsa_edge){s, (uint32_t)i, mdp->probability[t]};
    return mcsa_ok();
}

/* Whether the pair can lead to a state with another label than its own state's. */
static bool leaves(const mcsa_mdp *mdp, const uint32_t *label, size_t state, size_t pair)
{
    for (size_t t = mdp->first_transition[pair]; t < mdp->first_transition[pair + 1]; t++)
        if (label[mdp->next[t]] != label[state])
            return true;
    return false;
}

typedef struct {
    double *inside;
    uint32_t *open_pairs; /* by state */
    uint32_t *stranded, stranded_count;
} pruning;

static void rule_out(pruning *work, uint32_t state, size_t pair)
{
    if (work->inside[pair] > 0 && --work->open_pairs[state] == 0)
        work->stranded[work->stranded_count++] = state;
    work->inside[pair] = 0;
}

/* Rules out the pairs that leave their component, and then those that lead to a state left with
 * none. Says whether there were any. */
static bool prune(pruning *work, const mcsa_mdp *mdp, mcsa_predecessors into,
                  const uint32_t *component)
{
    bool changed = false;
    for (uint32_t s = 0; s < mdp->shape.states; s++)
        for (size_t i = mdp->shape.first_pair[s]; i < mdp->shape.first_pair[s + 1]; i++)
            if (work->inside[i] > 0 && leaves(mdp, component, s, i)) {
                rule_out(work, s, i);
                changed = true;
            }
    while (work->stranded_count > 0) {
        uint32_t s = work->stranded[--work->stranded_count];
        for (size_t k = into.first[s]; k < into.first[s + 1]; k++)
            rule_out(work, into.edges[k].state, into.edges[k].pair);
    }
    return changed;
}

mcsa_status mcsa_end_components_find(mcsa_arena *arena, mcsa_chain *chain, mcsa_predecessors into,
                                     bool free_only, mcsa_end_components *loops)
{
    MCSA_SCRATCH(scratch);
    const mcsa_mdp *mdp = chain->mdp;
    const mcsa_shape *shape = &mdp->shape;
    double *inside = MCSA_NEW(arena, double, shape->pairs);
    uint32_t *loop = MCSA_NEW(arena, uint32_t, shape->states);
    pruning work = {inside, MCSA_NEW(&scratch, uint32_t, shape->states),
                    MCSA_NEW(&scratch, uint32_t, shape->states), 0};
    MCSA_TRY(mcsa_arena_status(arena));
    MCSA_TRY(mcsa_arena_status(&scratch));
    *loops = (mcsa_end_components){inside, loop};

    /* Pairs that only stay put join at the end, so as not to hold up the pruning. */
    for (uint32_t s = 0; s < shape->states; s++)
        loop[s] = s;
    for (size_t s = 0; s < shape->states; s++)
        for (size_t i = shape->first_pair[s]; i < shape->first_pair[s + 1]; i++) {
            inside[i] = (!free_only || mdp->mean_reward[i] == 0) && leaves(mdp, loop, s, i);
            work.open_pairs[s] += inside[i] > 0;
        }
    do {
        mcsa_chain_fill(chain, inside);
        MCSA_TRY(mcsa_chain_components(chain, loop, work.stranded));
    } while (prune(&work, mdp, into, loop));
    for (size_t s = 0; s < shape->states; s++)
        for (size_t i = shape->first_pair[s]; i < shape->first_pair[s + 1]; i++)
            inside[i] = (!free_only || mdp->mean_reward[i] == 0) && !leaves(mdp, loop, s, i);
    return mcsa_ok();
}

void mcsa_free_loops_level(mcsa_end_components loops, size_t states, double *v)
{
    for (size_t s = 0; s < states; s++)
        v[loops.loop[s]] = mcsa_larger(v[loops.loop[s]], v[s]);
    for (size_t s = 0; s < states; s++)
        v[s] = v[loops.loop[s]];
}
