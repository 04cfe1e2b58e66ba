/* Advances a block of episodes under a policy. */
#include "mdp/sampler_tables.h"

/* Beyond this a policy's tables fall out of the nearer caches, and are worth fetching ahead. */
enum { CACHED_COLUMNS = 1 << 14 };

struct mcsa_rollouts {
    uint32_t place[MCSA_BLOCK];
    /* The latest step's columns and draws: enough to tell its outcomes again. */
    const policy_column *column[MCSA_BLOCK];
    const uint32_t *bits;
    outcome_label first[MCSA_BLOCK]; /* the outcomes of the first step */
    const mcsa_policy_sampler *follower;
    mcsa_stream *moves, *noise;
    uint64_t steps;
    size_t count;
};

static void count_rewards(void *ended)
{
    const mcsa_rollouts *rollouts = ended;
    *rollouts->follower->sampler->rewards_drawn += rollouts->steps * rollouts->count;
}

mcsa_status mcsa_rollouts_open(const mcsa_policy_sampler *follower, mcsa_source source,
                               const mcsa_block *block, const size_t *start,
                               mcsa_rollouts **rollouts)
{
    mcsa_rollouts *opened = *rollouts = MCSA_NEW(block->arena, mcsa_rollouts, 1);
    if (!opened)
        return mcsa_no_memory();
    opened->follower = follower;
    opened->count = block->count;
    opened->moves = mcsa_stream_open(block->arena, source, block->index, block->count);
    if (follower->sampler->mdp->reward_noise.family != MCSA_CONSTANT)
        opened->noise = mcsa_stream_open(block->arena, mcsa_source_named(source, "noise"),
                                         block->index, block->count);
    for (size_t p = 0; p < block->count; p++)
        opened->first[p].pair = (uint32_t)start[p];
    mcsa_adopt(block->arena, opened, count_rewards);
    return mcsa_arena_status(block->arena);
}

static void take_given_actions(mcsa_rollouts *rollouts, double *reward)
{
    const mcsa_sampler *sampler = rollouts->follower->sampler;
    uint64_t words[MCSA_BLOCK];
    mcsa_draw_words(rollouts->moves, 1, words);
    for (size_t p = 0; p < rollouts->count; p++) {
        mcsa_move move = pick_move(sampler, rollouts->first[p].pair, words[p]);
        reward[p] = move.reward;
        rollouts->first[p].next = (uint32_t)move.next;
        rollouts->place[p] = rollouts->follower->place[rollouts->first[p].next];
    }
}

__attribute__((cold)) static size_t break_tie(const mcsa_rollouts *rollouts, size_t p)
{
    uint64_t side = mcsa_side_sequence(rollouts->moves, rollouts->bits + p);
    return mcsa_splitmix(&side) >> 32 >= rollouts->column[p]->finer_threshold;
}

MCSA_INLINE size_t side_taken(const mcsa_rollouts *rollouts, size_t p, uint32_t bits,
                              uint32_t threshold)
{
    return bits == threshold ? break_tie(rollouts, p) : bits > threshold;
}

/* GCC will not unroll the loop over episodes itself, even when asked, which costs a tenth. */
enum { AT_ONCE = 4 };

MCSA_INLINE void read_column(mcsa_rollouts *rollouts, size_t p, uint32_t bits, double *reward)
{
    const policy_column *column = rollouts->column[p];
    size_t side = side_taken(rollouts, p, bits, column->threshold);
    reward[p] = column->reward[side];
    rollouts->place[p] = column->next_place[side];
}

MCSA_KERNEL static void follow_policy(mcsa_rollouts *rollouts, double *restrict reward)
{
    const policy_column *columns = rollouts->follower->columns;
    const uint32_t *bits = rollouts->bits = mcsa_take_bits(rollouts->moves, &(size_t){1});
    size_t count = rollouts->count;
#pragma omp simd
    for (size_t p = 0; p < count; p++)
        rollouts->column[p] = columns + column_at(rollouts->place[p], bits[p]);
    if (rollouts->follower->column_count > CACHED_COLUMNS)
        for (size_t p = 0; p < count; p++)
            __builtin_prefetch(rollouts->column[p]);
    size_t p = 0;
    for (; p + AT_ONCE <= count; p += AT_ONCE)
        for (size_t k = 0; k < AT_ONCE; k++)
            read_column(rollouts, p + k, bits[p + k], reward);
    for (; p < count; p++)
        read_column(rollouts, p, bits[p], reward);
}

static outcome_label latest(const mcsa_rollouts *rollouts, size_t p)
{
    if (rollouts->steps <= 1)
        return rollouts->first[p];
    const policy_column *column = rollouts->column[p];
    const outcome_label *sides = rollouts->follower->labels[column - rollouts->follower->columns];
    return sides[side_taken(rollouts, p, rollouts->bits[p], column->threshold)];
}

static bool any_running(const mcsa_rollouts *rollouts)
{
    for (size_t p = 0; p < rollouts->count; p++)
        if (rollouts->place[p] >= rollouts->follower->terminal_columns)
            return true;
    return false;
}

MCSA_KERNEL static void add_noise(mcsa_rollouts *rollouts, double *restrict reward)
{
    _Alignas(64) double noise[MCSA_BLOCK];
    mcsa_draw(rollouts->noise, rollouts->follower->sampler->mdp->reward_noise, 1, noise);
    const policy_column *ended_below =
        rollouts->follower->columns + rollouts->follower->terminal_columns;
    bool is_first = rollouts->steps == 1;
    for (size_t p = 0, count = rollouts->count; p < count; p++)
        reward[p] += is_first || rollouts->column[p] >= ended_below ? noise[p] : 0;
}

bool mcsa_rollouts_step(mcsa_rollouts *rollouts, double *reward)
{
    if (rollouts->steps == 0)
        take_given_actions(rollouts, reward);
    else if (any_running(rollouts))
        follow_policy(rollouts, reward);
    else
        return false;
    rollouts->steps++;
    if (rollouts->noise)
        add_noise(rollouts, reward);
    return true;
}

size_t mcsa_rollouts_state(const mcsa_rollouts *rollouts, size_t p)
{
    return latest(rollouts, p).next;
}

size_t mcsa_rollouts_pair(const mcsa_rollouts *rollouts, size_t p)
{
    return latest(rollouts, p).pair;
}
