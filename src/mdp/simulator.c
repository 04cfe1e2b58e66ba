/* Draws from a model by alias tables: one move at a time, or a block of episodes under a policy. */
#include "mdp/simulator.h"
#include "random/alias.h"

/* A column of a pair's alias table, with both of its outcomes in half a cache line. */
typedef struct {
    uint64_t keep; /* out of 2^64: the chance of side 0 */
    uint32_t next[2];
    double reward[2];
} move_column;

struct mcsa_sampler {
    const mcsa_mdp *mdp;
    move_column *columns; /* by transition */
    _Atomic uint64_t *rewards_drawn;
    mcsa_workers workers; /* for building tables */
};

static inline mcsa_move pick_move(const mcsa_sampler *sampler, size_t pair, uint64_t word)
{
    const size_t *first = sampler->mdp->first_transition + pair;
    __uint128_t scaled = (__uint128_t)word * (first[1] - *first);
    const move_column *column = sampler->columns + *first + (size_t)(scaled >> 64);
    size_t side = (uint64_t)scaled >= column->keep;
    /* Reading both before the side is known saves a wait for memory. */
    uint64_t both = (uint64_t)column->next[1] << 32 | column->next[0];
    mcsa_move move = {column->reward[side], (uint32_t)(both >> 32 * side)};
    return move;
}

/* A policy sampler has an alias table for each state, over every (action, transition) that the
 * policy can produce there. The table has 2^m columns and starts at a multiple of 2^m, so one
 * number, its `place` = start + 2^(m-1), gives both where it is and its size. */

/* Half a cache line. A draw's low m bits choose the column; it takes side 1 if it is above the
 * threshold, whose own low bits are the column's number. One that equals it needs 32 more bits. */
typedef struct {
    uint32_t threshold, finer_threshold;
    uint32_t next_place[2];
    double reward[2];
} policy_column;

typedef struct {
    uint32_t next, pair;
} outcome_label;

struct mcsa_policy_sampler {
    const mcsa_sampler *sampler;
    uint32_t *place; /* by state */
    size_t column_count;
    policy_column *columns;
    outcome_label (*labels)[2]; /* by column and side; kept apart, since few callers ask */
    uint32_t terminal_columns;  /* these come first: two for each terminal state, which stay put */
};

MCSA_INLINE uint32_t column_at(uint32_t place, uint32_t bits)
{
    uint32_t low_bits = place ^ (place - 1);
    return place ^ ((place ^ bits) & low_bits);
}

/* A job over the states or the pairs, in blocks that are worth a thread. */
static mcsa_job table_job(const mcsa_mdp *mdp, size_t items)
{
    enum { TRANSITIONS_IN_A_BLOCK = 1 << 16 };
    size_t blocks = mdp->first_transition[mdp->shape.pairs] / TRANSITIONS_IN_A_BLOCK + 1;
    return (mcsa_job){.items = items, .block_size = items / blocks + 1};
}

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

enum { SIZE_CLASSES = 32 };

/* The m for which 2^m columns hold the state's outcomes; 0 if it is terminal. */
static uint32_t size_class(const mcsa_mdp *mdp, const mcsa_policy *policy, size_t state)
{
    size_t outcomes = 0;
    for (size_t i = mdp->shape.first_pair[state]; i < mdp->shape.first_pair[state + 1]; i++)
        if (policy->probability[i] > 0)
            outcomes += mdp->first_transition[i + 1] - mdp->first_transition[i];
    uint32_t m = outcomes > 0;
    while ((size_t)1 << m < outcomes)
        m++;
    return m;
}

static size_t table_size(uint32_t m)
{
    return mcsa_max(2, (size_t)1 << m);
}

/* Tables of one size lie together, so that aligning them wastes little. */
static mcsa_status lay_out(mcsa_policy_sampler *follower, const mcsa_policy *policy)
{
    const mcsa_mdp *mdp = follower->sampler->mdp;
    size_t tables[SIZE_CLASSES + 1] = {0}, start[SIZE_CLASSES + 1] = {0}, end = 0;
    for (size_t s = 0; s < mdp->shape.states; s++) {
        follower->place[s] = (uint32_t)mcsa_min(size_class(mdp, policy, s), SIZE_CLASSES);
        tables[follower->place[s]]++;
    }
    for (uint32_t m = 0; m <= SIZE_CLASSES; m++)
        if (tables[m] > 0) {
            size_t size = table_size(m);
            start[m] = (end + size - 1) & -size;
            end = start[m] + tables[m] * size;
        }
    if (end > UINT32_MAX)
        return mcsa_bad_input("the model has too many transitions to sample from");
    for (size_t s = 0; s < mdp->shape.states; s++) {
        uint32_t m = follower->place[s];
        follower->place[s] = (uint32_t)(start[m] + table_size(m) / 2);
        start[m] += table_size(m);
    }
    follower->column_count = end;
    follower->terminal_columns = (uint32_t)(2 * tables[0]);
    return mcsa_ok();
}

/* Room for one state's outcomes. */
typedef struct {
    double *weight, *reward;
    outcome_label *label;
    mcsa_alias_column *alias;
} outcomes;

static uint32_t size_at(uint32_t place)
{
    return 2 * (place - column_at(place, 0));
}

static void fill_table(const mcsa_policy_sampler *follower, const mcsa_policy *policy, size_t state,
                       outcomes list)
{
    const mcsa_mdp *mdp = follower->sampler->mdp;
    uint32_t place = follower->place[state], first = column_at(place, 0), count = 0;
    uint32_t size = size_at(place);
    for (size_t i = mdp->shape.first_pair[state]; i < mdp->shape.first_pair[state + 1]; i++)
        for (size_t t = mdp->first_transition[i];
             policy->probability[i] > 0 && t < mdp->first_transition[i + 1]; t++) {
            list.weight[count] = policy->probability[i] * mdp->probability[t];
            list.reward[count] = mdp->reward[t];
            list.label[count++] = (outcome_label){mdp->next[t], (uint32_t)i};
        }
    if (count == 0) {
        list.weight[count] = 1;
        list.reward[count] = 0;
        list.label[count++] = (outcome_label){(uint32_t)state, (uint32_t)mdp->shape.pairs};
    }
    memset(list.weight + count, 0, (size - count) * sizeof *list.weight);
    mcsa_alias_build(size, list.weight, list.alias);
    for (uint32_t c = 0; c < size; c++) {
        mcsa_alias_column alias = list.alias[c];
        size_t outcome[2] = {alias.keep > 0 ? c : alias.alias, alias.keep < 1 ? alias.alias : c};
        uint64_t keep = alias.keep > 0 && alias.keep < 1 ? (uint64_t)(alias.keep * 0x1p64) : 0;
        policy_column *column = &follower->columns[first + c];
        column->threshold = ((uint32_t)(keep >> 32) & -size) | c;
        column->finer_threshold = (uint32_t)(keep / size);
        for (size_t side = 0; side < 2; side++) {
            column->reward[side] = list.reward[outcome[side]];
            column->next_place[side] = follower->place[list.label[outcome[side]].next];
            if (follower->labels)
                follower->labels[first + c][side] = list.label[outcome[side]];
        }
    }
}

typedef struct {
    const mcsa_policy_sampler *follower;
    const mcsa_policy *policy;
} fixing;

static mcsa_status fill_tables(const void *context, const mcsa_block *block)
{
    const fixing *job = context;
    size_t end = block->first + block->count, widest = 0;
    for (size_t s = block->first; s < end; s++)
        widest = mcsa_max(widest, size_at(job->follower->place[s]));
    outcomes list = {MCSA_NEW(block->arena, double, widest), MCSA_NEW(block->arena, double, widest),
                     MCSA_NEW(block->arena, outcome_label, widest),
                     MCSA_NEW(block->arena, mcsa_alias_column, widest)};
    MCSA_TRY(mcsa_arena_status(block->arena));
    for (size_t s = block->first; s < end; s++)
        fill_table(job->follower, job->policy, s, list);
    return mcsa_ok();
}

static mcsa_status fix_policy(mcsa_arena *arena, const mcsa_sampler *sampler,
                              const mcsa_policy *policy, bool labelled,
                              const mcsa_policy_sampler **follower)
{
    size_t states = sampler->mdp->shape.states;
    mcsa_policy_sampler *opened = MCSA_NEW(arena, mcsa_policy_sampler, 1);
    uint32_t *place = MCSA_NEW(arena, uint32_t, states);
    if (!opened || !place)
        return mcsa_no_memory();
    *opened = (mcsa_policy_sampler){.sampler = sampler, .place = place};
    MCSA_TRY(lay_out(opened, policy));
    opened->columns = MCSA_NEW(arena, policy_column, opened->column_count);
    if (labelled)
        opened->labels = mcsa_alloc(arena, opened->column_count, sizeof *opened->labels);
    MCSA_TRY(mcsa_arena_status(arena));
    *follower = opened;
    mcsa_job job = table_job(sampler->mdp, states);
    job.run = fill_tables;
    job.context = &(fixing){opened, policy};
    return mcsa_run_blocks(sampler->workers, job);
}

mcsa_status mcsa_policy_sampler_open(mcsa_arena *arena, const mcsa_sampler *sampler,
                                     const mcsa_policy *policy,
                                     const mcsa_policy_sampler **follower)
{
    return fix_policy(arena, sampler, policy, true, follower);
}

mcsa_status mcsa_reward_sampler_open(mcsa_arena *arena, const mcsa_sampler *sampler,
                                     const mcsa_policy *policy,
                                     const mcsa_policy_sampler **follower)
{
    return fix_policy(arena, sampler, policy, false, follower);
}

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

/* [episode-step] */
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
/* [/episode-step] */

static outcome_label latest(const mcsa_rollouts *rollouts, size_t p)
{
    if (rollouts->steps <= 1)
        return rollouts->first[p];
    const policy_column *column = rollouts->column[p];
    size_t side = side_taken(rollouts, p, rollouts->bits[p], column->threshold);
    return rollouts->follower->labels[column - rollouts->follower->columns][side];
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
