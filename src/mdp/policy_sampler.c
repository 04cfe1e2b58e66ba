/* Builds the alias tables that give a policy's action and its outcome in one draw. */
#include "mdp/sampler_tables.h"
#include "random/alias.h"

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
        size_t outcome[2] = {c, alias.keep < 1 ? alias.alias : c};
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
