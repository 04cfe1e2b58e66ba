#include "mdp/solver/chain.h"

mcsa_chain mcsa_chain_open(mcsa_arena *arena, const mcsa_mdp *mdp, mcsa_workers workers)
{
    size_t states = mdp->shape.states, transitions = mdp->first_transition[mdp->shape.pairs];
    return (mcsa_chain){
        .mdp = mdp,
        .workers = workers,
        .states = states,
        .first = MCSA_NEW(arena, uint32_t, states + 1),
        .reward = MCSA_NEW(arena, double, states),
        .endless = MCSA_NEW(arena, bool, states),
        .next = MCSA_NEW(arena, uint32_t, transitions),
        .probability = MCSA_NEW(arena, double, transitions),
    };
}

typedef struct {
    const mcsa_chain *chain;
    const double *in;
    double *out;
} operands;

static double count_rows(const void *context, size_t first, size_t end)
{
    const operands *job = context;
    const mcsa_mdp *mdp = job->chain->mdp;
    for (size_t s = first; s < end; s++) {
        size_t count = 0;
        for (size_t i = mdp->shape.first_pair[s]; i < mdp->shape.first_pair[s + 1]; i++)
            count += (job->in[i] > 0) * (mdp->first_transition[i + 1] - mdp->first_transition[i]);
        job->chain->first[s + 1] = (uint32_t)count;
    }
    return 0;
}

static double fill_rows(const void *context, size_t first, size_t end)
{
    const operands *job = context;
    const mcsa_chain *chain = job->chain;
    const mcsa_mdp *mdp = chain->mdp;
    for (size_t s = first, n = chain->first[first]; s < end; s++) {
        chain->reward[s] = 0;
        for (size_t i = mdp->shape.first_pair[s]; i < mdp->shape.first_pair[s + 1]; i++) {
            double pi = job->in[i];
            if (!(pi > 0))
                continue;
            chain->reward[s] += pi * mdp->mean_reward[i];
            for (size_t t = mdp->first_transition[i]; t < mdp->first_transition[i + 1]; t++) {
                chain->next[n] = mdp->next[t];
                chain->probability[n++] = pi * mdp->probability[t];
            }
        }
    }
    return 0;
}

void mcsa_chain_follow(mcsa_chain *chain, const double *pi)
{
    operands job = {chain, pi, NULL};
    mcsa_sweep(chain->workers, chain->states, chain->mdp->shape.pairs, count_rows, &job);
    for (size_t s = 0; s < chain->states; s++)
        chain->first[s + 1] += chain->first[s];
    mcsa_sweep(chain->workers, chain->states, chain->first[chain->states], fill_rows, &job);
}

/* Written with differences, which stay small when a discount near 1 makes the values large. */
static double apply_rows(const void *context, size_t first, size_t end)
{
    const operands *job = context;
    const mcsa_chain *chain = job->chain;
    const double *x = job->in;
    for (size_t s = first; s < end; s++) {
        double fall = 0;
        for (size_t t = chain->first[s]; t < chain->first[s + 1]; t++)
            fall += chain->probability[t] * (x[s] - x[chain->next[t]]);
        job->out[s] = mcsa_chain_leak(chain, s) * x[s] + chain->mdp->gamma * fall;
    }
    return 0;
}

void mcsa_chain_apply(const mcsa_chain *chain, const double *x, double *out)
{
    mcsa_sweep(chain->workers, chain->states, chain->first[chain->states], apply_rows,
               &(operands){chain, x, out});
}

typedef struct {
    uint32_t state, transition, arrival;
} frame;

mcsa_status mcsa_chain_components(const mcsa_chain *chain, uint32_t *component, uint32_t *order)
{
    MCSA_SCRATCH(scratch);
    frame *path = MCSA_NEW(&scratch, frame, chain->states);
    uint32_t *waiting = MCSA_NEW(&scratch, uint32_t, chain->states);
    /* The earliest arrival that a state can get back to: 0 before its own, and UINT32_MAX once its
     * component is known. */
    uint32_t *low = MCSA_NEW(&scratch, uint32_t, chain->states);
    MCSA_TRY(mcsa_arena_status(&scratch));
    uint32_t clock = 0, depth = 0, waiting_count = 0;
    for (uint32_t root = 0; root < chain->states; root++)
        for (uint32_t next = root; depth > 0 || low[next] == 0;) {
            if (low[next] == 0) {
                path[depth++] = (frame){next, chain->first[next], low[next] = ++clock};
                waiting[waiting_count++] = next;
            }
            frame *top = path + depth - 1;
            low[top->state] = (uint32_t)mcsa_min(low[top->state], low[next]);
            if (top->transition < chain->first[top->state + 1]) {
                next = chain->next[top->transition++];
                continue;
            }
            *order++ = next = top->state;
            depth--;
            while (low[next] == top->arrival) {
                component[waiting[--waiting_count]] = next;
                low[waiting[waiting_count]] = UINT32_MAX;
            }
        }
    return mcsa_ok();
}

mcsa_status mcsa_chain_end_loops(mcsa_chain *chain)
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
