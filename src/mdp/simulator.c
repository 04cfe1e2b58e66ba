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

static size_t common_count(const mcsa_mdp *mdp)
{
    const size_t *first = mdp->first_transition;
    for (size_t pair = 1; pair < mdp->shape.pairs; pair++)
        if (first[pair + 1] - first[pair] != first[1])
            return 0;
    return mdp->shape.pairs ? first[1] : 0;
}

mcsa_status mcsa_sampler_open_on(mcsa_arena *arena, mcsa_workers workers, const mcsa_mdp *mdp,
                                 const mcsa_sampler **sampler)
{
    mcsa_sampler *opened = MCSA_NEW(arena, mcsa_sampler, 1);
    move_column *columns = MCSA_NEW(arena, move_column, mdp->first_transition[mdp->shape.pairs]);
    _Atomic uint64_t *counter = MCSA_NEW(arena, _Atomic uint64_t, 1);
    MCSA_TRY(mcsa_arena_status(arena));
    *opened =
        (mcsa_sampler){mdp, columns, common_count(mdp), counter, {.threads = workers.threads}};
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

/* The whole part of uniform * count chooses a column, and the fraction chooses its side. */
MCSA_INLINE int32_t column_among(int32_t count, double uniform, uint64_t *fraction)
{
    double scaled = uniform * (1 - 0x1p-53) * count;
    int32_t whole = (int32_t)scaled;
    *fraction = (uint64_t)(int64_t)((scaled - whole) * 0x1p63) << 1;
    return whole;
}

/* Arithmetic is kept apart from the look-ups, so that it can be done in vectors. */
MCSA_KERNEL static void pick_moves(const mcsa_sampler *sampler, size_t count, const uint32_t *pairs,
                                   const double *uniforms, double *rewards, double *next)
{
    const size_t *first = sampler->mdp->first_transition;
    const move_column *all = sampler->columns, *columns[MCSA_BLOCK];
    uint64_t fractions[MCSA_BLOCK];
    uint32_t states[MCSA_BLOCK], common = (uint32_t)sampler->common_count;
    if (common) {
        for (size_t p = 0; p < count; p++)
            columns[p] = all + (size_t)pairs[p] * common +
                         column_among((int32_t)common, uniforms[p], &fractions[p]);
    } else {
        int32_t counts[MCSA_BLOCK];
        for (size_t p = 0; p < count; p++) {
            const size_t *own = first + pairs[p];
            columns[p] = all + own[0];
            counts[p] = (int32_t)(own[1] - own[0]);
        }
        for (size_t p = 0; p < count; p++)
            columns[p] += column_among(counts[p], uniforms[p], &fractions[p]);
    }
    MCSA_UNROLLED
    for (size_t p = 0; p < count; p++) {
        size_t side = side_of(columns[p], fractions[p]);
        rewards[p] = columns[p]->reward[side];
        states[p] = columns[p]->next[side];
    }
    for (size_t p = 0; p < count; p++)
        next[p] = (int32_t)states[p];
}

void mcsa_sampler_moves(const mcsa_sampler *sampler, size_t count, const uint32_t *pairs,
                        const double *uniforms, double *rewards, double *next)
{
    pick_moves(sampler, count, pairs, uniforms, rewards, next);
}
