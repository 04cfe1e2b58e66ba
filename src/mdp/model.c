#include "mdp/model.h"

#include <math.h>
#include <stdlib.h>

static mcsa_status validate(const mcsa_mdp_spec *spec)
{
    if (spec->states == 0 || spec->states > INT32_MAX || spec->transition_count > INT32_MAX)
        return mcsa_bad_input(
            "a model needs 1 to 2^31 - 1 states, and fewer transitions than 2^31");
    if (!(spec->gamma >= 0 && spec->gamma <= 1))
        return mcsa_bad_input("the discount must lie between 0 and 1, not %g", spec->gamma);
    MCSA_TRY(mcsa_law_validate(spec->reward_noise));
    if (fabs(mcsa_law_mean(spec->reward_noise)) > 0)
        return mcsa_bad_input("the noise on rewards must be centred on 0");
    for (size_t i = 0; i < spec->transition_count; i++) {
        const mcsa_transition *t = &spec->transitions[i];
        if (t->state >= spec->states || t->next >= spec->states)
            return mcsa_bad_input("transition %zu names a state that the model lacks", i + 1);
        if (!(t->probability >= 0) || !isfinite(t->reward))
            return mcsa_bad_input("transition %zu needs a probability and a finite reward", i + 1);
    }
    return mcsa_ok();
}

static int by_action(const void *left, const void *right)
{
    const mcsa_transition *a = *(const mcsa_transition *const *)left;
    const mcsa_transition *b = *(const mcsa_transition *const *)right;
    if (a->action != b->action)
        return a->action < b->action ? -1 : 1;
    return (a > b) - (a < b);
}

/* Sorts stably: by counting into states, and then within any state that needs it. */
static void sort_by_pair(const mcsa_mdp_spec *spec, uint32_t *end, const mcsa_transition **sorted)
{
    for (size_t i = 0; i < spec->transition_count; i++)
        end[spec->transitions[i].state + 1]++;
    for (size_t s = 0; s < spec->states; s++)
        end[s + 1] += end[s];
    for (size_t i = 0; i < spec->transition_count; i++)
        sorted[end[spec->transitions[i].state]++] = &spec->transitions[i];
    for (size_t s = 0, first = 0; s < spec->states; first = end[s++]) {
        size_t i = first + 1;
        while (i < end[s] && sorted[i - 1]->action <= sorted[i]->action)
            i++;
        if (i < end[s])
            qsort(sorted + first, end[s] - first, sizeof(const mcsa_transition *), by_action);
    }
}

/* Transitions in the order of their pairs. Most models come in that order, and need no index. */
typedef struct {
    const mcsa_transition *given, **sorted;
} ordering;

static inline const mcsa_transition *nth(ordering order, size_t i)
{
    return order.sorted ? order.sorted[i] : &order.given[i];
}

static inline uint64_t pair_of(const mcsa_transition *t)
{
    return (uint64_t)t->state << 32 | t->action;
}

/* False if they turn out not to be in order. */
static bool count_pairs(ordering order, size_t count, size_t *pairs)
{
    size_t found = count > 0;
    for (size_t i = 1; i < count; i++) {
        uint64_t before = pair_of(nth(order, i - 1)), pair = pair_of(nth(order, i));
        if (pair < before)
            return false;
        found += pair > before;
    }
    *pairs = found;
    return true;
}

bool mcsa_sums_to_one(double sum)
{
    /* The margin lets a sum that is exactly at the limit in decimal through. */
    return fabs(sum - 1) <= MCSA_ROW_SUM_SLACK * (1 + 1e-9);
}

static mcsa_status refuse_sum(const mcsa_mdp_spec *spec, const mcsa_mdp *mdp, size_t pair,
                              double sum)
{
    MCSA_SCRATCH(names);
    size_t state = mcsa_state_of_pair(&mdp->shape, pair), i = 0;
    while (spec->transitions[i].state != state || spec->transitions[i].action != mdp->action[pair])
        i++;
    if (spec->culprit)
        *spec->culprit = i;
    return mcsa_bad_input("the probabilities of state %.60s, action %.60s add up to %.10g, not 1",
                          mcsa_state_name(&names, mdp, state), mcsa_action_name(&names, mdp, pair),
                          sum);
}

static mcsa_status normalise(const mcsa_mdp_spec *spec, mcsa_mdp *mdp)
{
    for (size_t pair = 0; pair < mdp->shape.pairs; pair++) {
        size_t first = mdp->first_transition[pair], end = mdp->first_transition[pair + 1];
        double sum = 0;
        for (size_t t = first; t < end; t++)
            sum += mdp->probability[t];
        if (!mcsa_sums_to_one(sum))
            return refuse_sum(spec, mdp, pair, sum);
        for (size_t t = first; t < end; t++) {
            mdp->probability[t] /= sum;
            mdp->mean_reward[pair] += mdp->probability[t] * mdp->reward[t];
        }
    }
    return mcsa_ok();
}

static void lay_out(mcsa_mdp *mdp, size_t *first_pair, ordering order, size_t count)
{
    size_t pair = 0, kept = 0;
    for (size_t i = 0; i < count; i++) {
        const mcsa_transition *t = nth(order, i);
        if (i == 0 || pair_of(t) != pair_of(nth(order, i - 1))) {
            first_pair[t->state + 1]++;
            mdp->action[pair] = t->action;
            mdp->first_transition[pair++] = kept;
        }
        mdp->next[kept] = t->next;
        mdp->reward[kept] = t->reward;
        mdp->probability[kept] = t->probability;
        kept += t->probability > 0;
    }
    mdp->first_transition[pair] = kept;
    for (size_t s = 0; s < mdp->shape.states; s++)
        first_pair[s + 1] += first_pair[s];
}

mcsa_status mcsa_mdp_build(mcsa_arena *arena, mcsa_mdp_spec spec, mcsa_mdp **mdp)
{
    MCSA_TRY(validate(&spec));
    MCSA_SCRATCH(scratch);
    size_t count = spec.transition_count, pairs = 0;
    ordering order = {spec.transitions, NULL};
    while (!count_pairs(order, count, &pairs)) {
        uint32_t *state_end = MCSA_NEW(&scratch, uint32_t, spec.states + 1);
        order.sorted = MCSA_NEW(&scratch, const mcsa_transition *, count);
        if (!order.sorted || !state_end)
            return mcsa_no_memory();
        sort_by_pair(&spec, state_end, order.sorted);
    }
    size_t *first_pair = MCSA_NEW(arena, size_t, spec.states + 1);
    mcsa_mdp *model = *mdp = MCSA_NEW(arena, mcsa_mdp, 1);
    if (!first_pair || !model)
        return mcsa_no_memory();
    *model = (mcsa_mdp){
        .shape = {spec.states, pairs, first_pair},
        .gamma = spec.gamma,
        .reward_noise = spec.reward_noise,
        .first_transition = MCSA_NEW(arena, size_t, pairs + 1),
        .action = MCSA_NEW(arena, uint32_t, pairs),
        .mean_reward = MCSA_NEW(arena, double, pairs),
        .next = MCSA_NEW(arena, uint32_t, count),
        .probability = MCSA_NEW(arena, double, count),
        .reward = MCSA_NEW(arena, double, count),
        .state_names = spec.state_names,
        .action_names = spec.action_names,
    };
    MCSA_TRY(mcsa_arena_status(arena));
    lay_out(model, first_pair, order, count);
    return normalise(&spec, model);
}

const char *mcsa_state_name(mcsa_arena *arena, const mcsa_mdp *mdp, size_t state)
{
    return mdp->state_names ? mdp->state_names[state] : mcsa_format(arena, "%zu", state);
}

const char *mcsa_action_name(mcsa_arena *arena, const mcsa_mdp *mdp, size_t pair)
{
    uint32_t action = mdp->action[pair];
    return mdp->action_names ? mdp->action_names[action] : mcsa_format(arena, "%u", action);
}
