#include "mc/control.h"

#include <inttypes.h>
#include <math.h>

#include "mc/greedy_choice.h"
#include "mdp/epsilon_greedy.h"

struct mcsa_actor {
    const mcsa_sampler *sampler;
    mcsa_stream *stream;
    size_t *starts, start_count; /* the states where an episode may begin */
    size_t pairs;
    uint64_t episodes_ranked; /* of those in the returns */
    mcsa_visit *episode;
    mcsa_greedy_choice greedy;
};

static mcsa_status validate(const mcsa_control_plan *plan, const struct mcsa_actor *actor)
{
    if (actor->start_count == 0)
        return mcsa_bad_input("episodes must start in a state that is not terminal");
    if (plan->horizon > MCSA_LONGEST_EPISODE)
        return mcsa_bad_input("the horizon can be at most %d", MCSA_LONGEST_EPISODE);
    if (plan->tail > plan->horizon)
        return mcsa_bad_input("the tail cannot be longer than the horizon");
    return mcsa_ok();
}

mcsa_status mcsa_control_open(mcsa_arena *arena, const mcsa_sampler *sampler,
                              mcsa_control_plan plan, mcsa_source source, mcsa_control *control)
{
    const mcsa_shape *shape = mcsa_sampler_shape(sampler);
    struct mcsa_actor *actor = MCSA_NEW(arena, struct mcsa_actor, 1);
    size_t *starts = MCSA_NEW(arena, size_t, shape->states);
    if (!actor || !starts)
        return mcsa_no_memory();
    *actor = (struct mcsa_actor){sampler, mcsa_stream_open(arena, source, 0, 1), .starts = starts,
                                 .pairs = shape->pairs};
    for (size_t s = 0; s < shape->states; s++)
        if (mcsa_action_count(shape, s) > 0 &&
            (plan.start != MCSA_START_ONE_STATE || s == plan.start_state))
            starts[actor->start_count++] = s;
    MCSA_TRY(validate(&plan, actor));
    actor->episode = MCSA_NEW(arena, mcsa_visit, plan.horizon + 1);
    *control = (mcsa_control){.plan = plan, .actor = actor};
    MCSA_TRY(mcsa_returns_open(arena, shape, plan.gamma, plan.visit, &control->returns));
    actor->greedy = (mcsa_greedy_choice){control->returns, plan.untried, .initial = plan.initial};
    return mcsa_greedy_open(arena, &actor->greedy);
}

/* [choose-action] */
MCSA_INLINE size_t choose(const mcsa_control *control, size_t state)
{
    const mcsa_shape *shape = control->returns.shape;
    size_t action, best = control->actor->greedy.best[state];
    if (mcsa_epsilon_explores(control->epsilon, mcsa_action_count(shape, state),
                              control->actor->stream, &action))
        return shape->first_pair[state] + action;
    return best != MCSA_TIED
               ? best
               : mcsa_greedy_break_tie(&control->actor->greedy, state, control->actor->stream);
}
/* [/choose-action] */

/* [control-episode] */
static size_t first_pair(const mcsa_control *control)
{
    const struct mcsa_actor *actor = control->actor;
    if (control->plan.start == MCSA_START_EVERY_PAIR)
        return control->episodes % actor->pairs;
    return choose(control, actor->starts[mcsa_next_index(actor->stream, actor->start_count)]);
}

/* Acts until a terminal state or the horizon, and returns the number of steps. */
static size_t play_episode(const mcsa_control *control)
{
    const struct mcsa_actor *actor = control->actor;
    size_t pair = first_pair(control);
    for (size_t t = 0;; t++) {
        mcsa_move move = mcsa_sampler_move(actor->sampler, pair, actor->stream);
        actor->episode[t] = (mcsa_visit){pair, move.reward};
        if (t == control->plan.horizon || actor->greedy.best[move.next] == MCSA_NO_PAIR)
            return t + 1;
        pair = choose(control, move.next);
    }
}
/* [/control-episode] */

/* [control-update] */
static void learn_from_episode(mcsa_control *control)
{
    mcsa_returns *returns = &control->returns;
    size_t length = play_episode(control), counted = control->plan.horizon - control->plan.tail + 1;
    mcsa_returns_add(returns, control->actor->episode, length, counted);
    mcsa_greedy_update(&control->actor->greedy, returns->updated_count, returns->updated);
    control->actor->episodes_ranked = returns->episodes;
    control->episodes++;
    control->rewards += length;
}
/* [/control-update] */

mcsa_status mcsa_epsilon_limit(uint64_t k, double *epsilon)
{
    if (!(*epsilon >= 0))
        return mcsa_bad_input("epsilon must lie between 0 and 1, but at k = %" PRIu64 " it is %g",
                              k, *epsilon);
    *epsilon = fmin(*epsilon, 1);
    return mcsa_ok();
}

mcsa_status mcsa_control_run(mcsa_control *control, uint64_t episodes)
{
    /* The caller may have added returns of its own. */
    if (control->episodes == 0 || control->returns.episodes != control->actor->episodes_ranked)
        mcsa_greedy_refresh(&control->actor->greedy);
    double epsilon[MCSA_BLOCK];
    for (uint64_t done = 0; done < episodes; done++) {
        if (done % MCSA_BLOCK == 0)
            mcsa_fill_steps(control->plan.epsilon, control->episodes + 1,
                            mcsa_min(MCSA_BLOCK, episodes - done), epsilon);
        control->epsilon = epsilon[done % MCSA_BLOCK];
        if (!(control->epsilon >= 0 && control->epsilon <= 1))
            MCSA_TRY(mcsa_epsilon_limit(control->episodes + 1, &control->epsilon));
        learn_from_episode(control);
    }
    return mcsa_ok();
}

mcsa_status mcsa_control_greedy(const mcsa_control *control, mcsa_policy *policy)
{
    const mcsa_shape *shape = control->returns.shape;
    MCSA_TRY(mcsa_returns_greedy(&control->returns, policy));
    for (size_t s = 0; s < shape->states; s++) {
        size_t first = shape->first_pair[s];
        if (mcsa_greedy_keeps_initial(&control->actor->greedy, s))
            mcsa_epsilon_greedy(mcsa_action_count(shape, s),
                                control->plan.initial->probability + first, 0,
                                policy->probability + first);
    }
    return mcsa_ok();
}
