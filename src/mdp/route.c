/* Builds the tables from which one draw gives both the policy's action and its outcome. */
#include "mdp/simulator_parts.h"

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
static mcsa_status lay_out(mcsa_route *route, const mcsa_policy *policy, size_t *widest)
{
    const mcsa_mdp *mdp = route->sampler->mdp;
    size_t tables[SIZE_CLASSES + 1] = {0}, start[SIZE_CLASSES + 1] = {0}, end = 0;
    for (size_t s = 0; s < mdp->shape.states; s++)
        tables[route->place[s] = (uint32_t)mcsa_min(size_class(mdp, policy, s), SIZE_CLASSES)]++;
    for (uint32_t m = 0; m <= SIZE_CLASSES; m++)
        if (tables[m] > 0) {
            *widest = table_size(m);
            start[m] = (end + *widest - 1) & -*widest;
            end = start[m] + tables[m] * *widest;
        }
    if (end > UINT32_MAX)
        return mcsa_bad_input("the model has too many transitions to sample from");
    for (size_t s = 0; s < mdp->shape.states; s++) {
        uint32_t m = route->place[s];
        route->place[s] = (uint32_t)(start[m] + table_size(m) / 2);
        start[m] += table_size(m);
    }
    route->column_count = end;
    route->terminal_columns = (uint32_t)(2 * tables[0]);
    return mcsa_ok();
}

/* Room for one state's outcomes. */
typedef struct {
    double *weight, *reward;
    mcsa_route_label *label;
    mcsa_alias_column *alias;
} outcomes;

static void fill_table(mcsa_route *route, const mcsa_policy *policy, size_t state, outcomes list)
{
    const mcsa_mdp *mdp = route->sampler->mdp;
    uint32_t place = route->place[state], first = mcsa_column_at(place, 0), count = 0;
    uint32_t size = 2 * (place - first);
    for (size_t i = mdp->shape.first_pair[state]; i < mdp->shape.first_pair[state + 1]; i++)
        for (size_t t = mdp->first_transition[i];
             policy->probability[i] > 0 && t < mdp->first_transition[i + 1]; t++) {
            list.weight[count] = policy->probability[i] * mdp->probability[t];
            list.reward[count] = mdp->reward[t];
            list.label[count++] = (mcsa_route_label){mdp->next[t], (uint32_t)i};
        }
    if (count == 0) {
        list.weight[count] = 1;
        list.reward[count] = 0;
        list.label[count++] = (mcsa_route_label){(uint32_t)state, (uint32_t)mdp->shape.pairs};
    }
    memset(list.weight + count, 0, (size - count) * sizeof *list.weight);
    mcsa_alias_build(size, list.weight, list.alias);
    for (uint32_t c = 0; c < size; c++) {
        mcsa_alias_column alias = list.alias[c];
        size_t outcome[2] = {alias.keep > 0 ? c : alias.alias, alias.keep < 1 ? alias.alias : c};
        uint64_t keep = alias.keep > 0 && alias.keep < 1 ? (uint64_t)(alias.keep * 0x1p64) : 0;
        mcsa_route_column *column = &route->columns[first + c];
        column->threshold = ((uint32_t)(keep >> 32) & -size) | c;
        column->finer_threshold = (uint32_t)(keep / size);
        for (size_t side = 0; side < 2; side++) {
            column->reward[side] = list.reward[outcome[side]];
            column->next_place[side] = route->place[list.label[outcome[side]].next];
            route->labels[first + c][side] = list.label[outcome[side]];
        }
    }
}

mcsa_status mcsa_route_open(mcsa_arena *arena, const mcsa_sampler *sampler,
                            const mcsa_policy *policy, const mcsa_route **route)
{
    MCSA_SCRATCH(scratch);
    size_t states = sampler->mdp->shape.states, widest = 0;
    mcsa_route *opened = MCSA_NEW(arena, mcsa_route, 1);
    uint32_t *place = MCSA_NEW(arena, uint32_t, states);
    if (!opened || !place)
        return mcsa_no_memory();
    *opened = (mcsa_route){.sampler = sampler, .place = place};
    MCSA_TRY(lay_out(opened, policy, &widest));
    opened->columns = MCSA_NEW(arena, mcsa_route_column, opened->column_count);
    opened->labels = mcsa_alloc(arena, opened->column_count, sizeof *opened->labels);
    outcomes list = {MCSA_NEW(&scratch, double, widest), MCSA_NEW(&scratch, double, widest),
                     MCSA_NEW(&scratch, mcsa_route_label, widest),
                     MCSA_NEW(&scratch, mcsa_alias_column, widest)};
    MCSA_TRY(mcsa_arena_status(arena));
    MCSA_TRY(mcsa_arena_status(&scratch));
    for (size_t s = 0; s < states; s++)
        fill_table(opened, policy, s, list);
    *route = opened;
    return mcsa_ok();
}
