#include "mdp/simulator_parts.h"

mcsa_status mcsa_sampler_open(mcsa_arena *arena, const mcsa_mdp *mdp, const mcsa_sampler **sampler)
{
    MCSA_SCRATCH(scratch);
    const size_t *first = mdp->first_transition;
    mcsa_sampler *opened = MCSA_NEW(arena, mcsa_sampler, 1);
    mcsa_move_column *columns = MCSA_NEW(arena, mcsa_move_column, first[mdp->shape.pairs]);
    mcsa_alias_column *table = MCSA_NEW(&scratch, mcsa_alias_column, first[mdp->shape.pairs]);
    _Atomic uint64_t *counter = MCSA_NEW(arena, _Atomic uint64_t, 1);
    MCSA_TRY(mcsa_arena_status(arena));
    MCSA_TRY(mcsa_arena_status(&scratch));
    for (size_t pair = 0; pair < mdp->shape.pairs; pair++) {
        mcsa_alias_build(first[pair + 1] - first[pair], mdp->probability + first[pair], table);
        for (size_t t = first[pair]; t < first[pair + 1]; t++) {
            mcsa_alias_column column = table[t - first[pair]];
            size_t other = column.keep < 1 ? first[pair] + column.alias : t;
            columns[t] = (mcsa_move_column){
                column.keep > 0 && column.keep < 1 ? (uint64_t)(column.keep * 0x1p64) : 0,
                {mdp->next[t], mdp->next[other]},
                {mdp->reward[t], mdp->reward[other]}};
        }
    }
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

mcsa_move mcsa_sampler_move(const mcsa_sampler *sampler, size_t pair, mcsa_stream *stream)
{
    const mcsa_mdp *mdp = sampler->mdp;
    mcsa_move move = mcsa_pick_move(sampler, pair, mcsa_next_word(stream));
    if (mdp->reward_noise.family != MCSA_CONSTANT)
        move.reward += mcsa_next(stream, mdp->reward_noise);
    return move;
}
