/* Builds an alias table for each pair of a model, and draws one move at a time. */
#include "mdp/sampler_tables.h"
#include "random/alias.h"

static mcsa_status fill_move_columns(const void *context, const mcsa_block *block)
{
    const mcsa_sampler *sampler = context;
    const mcsa_mdp *mdp = sampler->mdp;
    const size_t *first = mdp->first_transition, end = block->first + block->count;
    mcsa_alias_column *table =
        MCSA_NEW(block->arena, mcsa_alias_column, first[end] - first[block->first]);
    if (!table)
        return mcsa_no_memory();
    for (size_t pair = block->first; pair < end; pair++) {
        mcsa_alias_build(first[pair + 1] - first[pair], mdp->probability + first[pair], table);
        for (size_t t = first[pair]; t < first[pair + 1]; t++) {
            mcsa_alias_column column = table[t - first[pair]];
            size_t other = column.keep < 1 ? first[pair] + column.alias : t;
            sampler->columns[t] = (move_column){
                column.keep > 0 && column.keep < 1 ? (uint64_t)(column.keep * 0x1p64) : 0,
                {mdp->next[t], mdp->next[other]},
                {mdp->reward[t], mdp->reward[other]}};
        }
    }
    return mcsa_ok();
}

mcsa_status mcsa_sampler_open_on(mcsa_arena *arena, mcsa_workers workers, const mcsa_mdp *mdp,
                                 const mcsa_sampler **sampler)
{
    mcsa_sampler *opened = MCSA_NEW(arena, mcsa_sampler, 1);
    move_column *columns = MCSA_NEW(arena, move_column, mdp->first_transition[mdp->shape.pairs]);
    _Atomic uint64_t *counter = MCSA_NEW(arena, _Atomic uint64_t, 1);
    MCSA_TRY(mcsa_arena_status(arena));
    *opened = (mcsa_sampler){mdp, columns, counter, {.threads = workers.threads}};
    *sampler = opened;
    mcsa_job job = table_job(mdp, mdp->shape.pairs);
    job.run = fill_move_columns;
    job.context = opened;
    return mcsa_run_blocks(opened->workers, job);
}

mcsa_status mcsa_sampler_open(mcsa_arena *arena, const mcsa_mdp *mdp, const mcsa_sampler **sampler)
{
    return mcsa_sampler_open_on(arena, (mcsa_workers){0}, mdp, sampler);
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
    mcsa_move move = pick_move(sampler, pair, mcsa_next_word(stream));
    if (mdp->reward_noise.family != MCSA_CONSTANT)
        move.reward += mcsa_next(stream, mdp->reward_noise);
    return move;
}

MCSA_KERNEL static void pick_moves(const mcsa_sampler *shared, size_t count, const uint32_t *pairs,
                                   const double *uniforms, double *rewards, double *next)
{
    uint64_t words[MCSA_BLOCK];
    uint32_t states[MCSA_BLOCK];
    for (size_t p = 0; p < count; p++)
        words[p] = (uint64_t)(int64_t)(uniforms[p] * (0x1p63 - 0x1p10)) << 1;
    mcsa_sampler sampler = *shared;
    for (size_t p = 0; p < count; p++) {
        mcsa_move move = pick_move(&sampler, pairs[p], words[p]);
        rewards[p] = move.reward;
        states[p] = (uint32_t)move.next;
    }
    for (size_t p = 0; p < count; p++)
        next[p] = (int32_t)states[p];
}

void mcsa_sampler_moves(const mcsa_sampler *sampler, size_t count, const uint32_t *pairs,
                        const double *uniforms, double *rewards, double *next)
{
    pick_moves(sampler, count, pairs, uniforms, rewards, next);
}
