#include "mc/greedy_choice.h"

#include <float.h>
#include <math.h>

enum { FEW_ACTIONS = 16, FEW_TIES = 64 };

mcsa_status mcsa_greedy_open(mcsa_arena *arena, mcsa_greedy_choice *choice)
{
    const mcsa_shape *shape = choice->returns.shape;
    choice->state_of = MCSA_NEW(arena, uint32_t, shape->pairs);
    choice->nodes = MCSA_NEW(arena, mcsa_winners, 2 * shape->pairs);
    choice->best = MCSA_NEW(arena, size_t, shape->states);
    choice->threshold = MCSA_NEW(arena, double, shape->states);
    choice->first_untried = MCSA_NEW(arena, size_t, shape->states);
    MCSA_TRY(mcsa_arena_status(arena));
    for (size_t s = 0; s < shape->states; s++) {
        choice->best[s] = MCSA_NO_PAIR;
        choice->first_untried[s] = shape->first_pair[s];
        for (size_t pair = shape->first_pair[s]; pair < shape->first_pair[s + 1]; pair++)
            choice->state_of[pair] = (uint32_t)s;
    }
    return mcsa_ok();
}

static mcsa_tournament tournament_of(const mcsa_greedy_choice *choice, size_t state)
{
    const mcsa_shape *shape = choice->returns.shape;
    return (mcsa_tournament){choice->nodes + 2 * shape->first_pair[state],
                             mcsa_action_count(shape, state)};
}

bool mcsa_greedy_keeps_initial(const mcsa_greedy_choice *choice, size_t state)
{
    return choice->initial &&
           choice->first_untried[state] < choice->returns.shape->first_pair[state + 1];
}

/* What the greedy choice compares. */
static double preference(const mcsa_greedy_choice *choice, size_t state, size_t pair)
{
    if (mcsa_greedy_keeps_initial(choice, state))
        return choice->initial->probability[pair];
    return choice->returns.visits[pair] ? choice->returns.q[pair] : choice->untried;
}

static void rank_pair(const mcsa_greedy_choice *choice, size_t state, size_t pair)
{
    size_t first = choice->returns.shape->first_pair[state];
    mcsa_winners winners = mcsa_tournament_set(tournament_of(choice, state), pair - first,
                                               preference(choice, state, pair));
    choice->best[state] = winners.tied == 1 ? first + winners.action : MCSA_TIED;
}

/* Ranks all of a state's actions. With few of them, it then keeps a threshold below the best one.
 */
static void rank_state(const mcsa_greedy_choice *choice, size_t state)
{
    const size_t *first = choice->returns.shape->first_pair + state;
    for (size_t pair = first[0]; pair < first[1]; pair++)
        rank_pair(choice, state, pair);
    size_t best = choice->best[state];
    choice->threshold[state] = NAN;
    if (best == MCSA_TIED || first[1] - first[0] > FEW_ACTIONS ||
        mcsa_greedy_keeps_initial(choice, state))
        return;
    double second = -DBL_MAX;
    for (size_t pair = first[0]; pair < first[1]; pair++)
        if (pair != best)
            second = fmax(second, preference(choice, state, pair));
    choice->threshold[state] = second / 2 + preference(choice, state, best) / 2;
}

/* Moves past the actions that have a return, and says whether the state has just had the last. */
static bool leaves_initial(const mcsa_greedy_choice *choice, size_t state)
{
    if (!mcsa_greedy_keeps_initial(choice, state))
        return false;
    size_t *untried = &choice->first_untried[state];
    while (mcsa_greedy_keeps_initial(choice, state) && choice->returns.visits[*untried] > 0)
        ++*untried;
    return !mcsa_greedy_keeps_initial(choice, state);
}

/* Makes the greedy choice follow a pair's new estimate. Most stay on their side of the threshold,
 * and change nothing. */
MCSA_INLINE void improve(const mcsa_greedy_choice *choice, size_t pair)
{
    size_t state = choice->state_of[pair];
    double side = 2 * (pair == choice->best[state]) - 1;
    if (side * (choice->returns.q[pair] - choice->threshold[state]) > 0)
        return;
    if (leaves_initial(choice, state) ||
        mcsa_action_count(choice->returns.shape, state) <= FEW_ACTIONS)
        rank_state(choice, state);
    else
        rank_pair(choice, state, pair);
}

void mcsa_greedy_update(const mcsa_greedy_choice *choice, size_t count, const size_t *pairs)
{
    for (size_t i = 0; i < count; i++)
        improve(choice, pairs[i]);
}

void mcsa_greedy_refresh(const mcsa_greedy_choice *choice)
{
    for (size_t s = 0; s < choice->returns.shape->states; s++)
        if (mcsa_action_count(choice->returns.shape, s) > 0) {
            leaves_initial(choice, s);
            rank_state(choice, s);
        }
}

/* Ties are broken afresh at every step, so that none of the tied actions is locked in. A few are
 * sampled as a reservoir, with a draw for each, and a seed's numbers depend on that. */
size_t mcsa_greedy_break_tie(const mcsa_greedy_choice *choice, size_t state, mcsa_stream *stream)
{
    mcsa_tournament tree = tournament_of(choice, state);
    size_t tied = mcsa_tournament_winners(tree).tied, rank = 0;
    if (tied > FEW_TIES)
        rank = mcsa_next_index(stream, tied);
    else
        for (size_t seen = 0; seen < tied; seen++)
            rank = mcsa_next_index(stream, seen + 1) == 0 ? seen : rank;
    return choice->returns.shape->first_pair[state] + mcsa_tournament_winner(tree, rank);
}
