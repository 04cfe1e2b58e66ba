#include "mdp/simulator.h"

#include <stdatomic.h>

#include "random/alias.h"

struct mcsa_sampler {
    const mcsa_mdp *mdp;
    mcsa_alias_column *columns; /* by transition: an alias table for each pair */
    _Atomic uint64_t *rewards_drawn;
};

typedef struct {
    double reward;
    uint32_t next, pair;
} outcome;

struct mcsa_route {
    const mcsa_sampler *sampler;
    size_t *first; /* by state */
    mcsa_alias_column *columns;
    outcome *outcomes;
};

struct mcsa_walk {
    const mcsa_route *route;
    mcsa_stream *moves, *noise;
    uint64_t steps;
    size_t count;
    outcome at[MCSA_BLOCK];
};

mcsa_status mcsa_sampler_open(mcsa_arena *arena, const mcsa_mdp *mdp, const mcsa_sampler **sampler)
{
    const size_t *first = mdp->first_transition;
    mcsa_sampler *opened = MCSA_NEW(arena, mcsa_sampler, 1);
    mcsa_alias_column *columns = MCSA_NEW(arena, mcsa_alias_column, first[mdp->shape.pairs]);
    _Atomic uint64_t *counter = MCSA_NEW(arena, _Atomic uint64_t, 1);
    MCSA_TRY(mcsa_arena_status(arena));
    for (size_t pair = 0; pair < mdp->shape.pairs; pair++)
        mcsa_alias_build(first[pair + 1] - first[pair], mdp->probability + first[pair],
                         columns + first[pair]);
    *opened = (mcsa_sampler){mdp, columns, counter};
    *sampler = opened;
    return mcsa_ok();
}

const mcsa_shape *mcsa_sampler_shape(const mcsa_sampler *sampler)
{
    return &sampler->mdp->shape;
}

uint64_t mcsa_rewards_drawn(const mcsa_sampler *sampler)
{
    return *sampler->rewards_drawn;
}

static outcome outcome_of(const mcsa_sampler *sampler, size_t pair, uint64_t word)
{
    const mcsa_mdp *mdp = sampler->mdp;
    size_t first = mdp->first_transition[pair], count = mdp->first_transition[pair + 1] - first;
    size_t t = first + mcsa_alias_pick(sampler->columns + first, count, word);
    return (outcome){mdp->reward[t], mdp->next[t], (uint32_t)pair};
}

mcsa_move mcsa_sampler_move(const mcsa_sampler *sampler, size_t pair, mcsa_stream *stream)
{
    outcome move = outcome_of(sampler, pair, mcsa_next_word(stream));
    if (sampler->mdp->reward_noise.family != MCSA_CONSTANT)
        move.reward += mcsa_next(stream, sampler->mdp->reward_noise);
    return (mcsa_move){move.reward, move.next};
}

mcsa_status mcsa_route_open(mcsa_arena *arena, const mcsa_sampler *sampler,
                            const mcsa_policy *policy, const mcsa_route **route)
{
    MCSA_SCRATCH(scratch);
    const mcsa_mdp *mdp = sampler->mdp;
    size_t most = mdp->first_transition[mdp->shape.pairs] + mdp->shape.states, n = 0;
    mcsa_route *opened = MCSA_NEW(arena, mcsa_route, 1);
    double *weights = MCSA_NEW(&scratch, double, most);
    if (!opened || !weights)
        return mcsa_no_memory();
    *opened =
        (mcsa_route){sampler, MCSA_NEW(arena, size_t, mdp->shape.states + 1),
                     MCSA_NEW(arena, mcsa_alias_column, most), MCSA_NEW(arena, outcome, most)};
    MCSA_TRY(mcsa_arena_status(arena));
    for (size_t s = 0; s < mdp->shape.states; s++) {
        size_t first = n;
        for (size_t i = mdp->shape.first_pair[s]; i < mdp->shape.first_pair[s + 1]; i++)
            for (size_t t = mdp->first_transition[i]; t < mdp->first_transition[i + 1]; t++) {
                weights[n] = policy->probability[i] * mdp->probability[t];
                opened->outcomes[n] = (outcome){mdp->reward[t], mdp->next[t], (uint32_t)i};
                n += weights[n] > 0;
            }
        if (n == first) {
            weights[n] = 1;
            opened->outcomes[n++] = (outcome){0, (uint32_t)s, (uint32_t)mdp->shape.pairs};
        }
        mcsa_alias_build(n - first, weights + first, opened->columns + first);
        opened->first[s + 1] = n;
    }
    *route = opened;
    return mcsa_ok();
}

static void count_rewards(void *ended)
{
    const mcsa_walk *walk = ended;
    *walk->route->sampler->rewards_drawn += walk->steps * walk->count;
}

mcsa_status mcsa_walk_open(const mcsa_route *route, mcsa_source source, const mcsa_block *block,
                           const size_t *start, mcsa_walk **walk)
{
    mcsa_walk *opened = *walk = MCSA_NEW(block->arena, mcsa_walk, 1);
    if (!opened)
        return mcsa_no_memory();
    opened->route = route;
    opened->count = block->count;
    opened->moves = mcsa_stream_open(block->arena, source, block->index, block->count);
    if (route->sampler->mdp->reward_noise.family != MCSA_CONSTANT)
        opened->noise = mcsa_stream_open(block->arena, mcsa_source_named(source, "noise"),
                                         block->index, block->count);
    for (size_t p = 0; p < block->count; p++)
        opened->at[p].pair = (uint32_t)start[p];
    mcsa_adopt(block->arena, opened, count_rewards);
    return mcsa_arena_status(block->arena);
}

bool mcsa_walk_step(mcsa_walk *walk, double *reward)
{
    const mcsa_route *route = walk->route;
    const mcsa_mdp *mdp = route->sampler->mdp;
    uint64_t words[MCSA_BLOCK];
    double noise[MCSA_BLOCK];
    mcsa_draw_words(walk->moves, 1, words);
    for (size_t p = 0; p < walk->count; p++) {
        const size_t *first = route->first + walk->at[p].next;
        walk->at[p] = walk->steps == 0
                          ? outcome_of(route->sampler, walk->at[p].pair, words[p])
                          : route->outcomes[*first + mcsa_alias_pick(route->columns + *first,
                                                                     first[1] - *first, words[p])];
        reward[p] = walk->at[p].reward;
    }
    if (walk->noise) {
        mcsa_draw(walk->noise, mdp->reward_noise, 1, noise);
        for (size_t p = 0; p < walk->count; p++)
            reward[p] += walk->at[p].pair < mdp->shape.pairs ? noise[p] : 0;
    }
    walk->steps++;
    return true;
}

size_t mcsa_walk_state(const mcsa_walk *walk, size_t p)
{
    return walk->at[p].next;
}

size_t mcsa_walk_pair(const mcsa_walk *walk, size_t p)
{
    return walk->at[p].pair;
}
