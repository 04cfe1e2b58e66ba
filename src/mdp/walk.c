/* Advances a block of episodes along a route. */
#include "mdp/simulator_parts.h"

/* Beyond this a route's tables fall out of the nearer caches, and are worth fetching ahead. */
enum { CACHED_COLUMNS = 1 << 14, FETCH_AHEAD = 24 };

struct mcsa_walk {
    uint32_t place[MCSA_BLOCK];
    /* The latest step's columns and draws: enough to tell its outcomes again. */
    uint32_t column[MCSA_BLOCK + FETCH_AHEAD];
    const uint32_t *bits;
    mcsa_route_label first[MCSA_BLOCK]; /* the outcomes of the first step */
    const mcsa_route *route;
    mcsa_stream *moves, *noise;
    uint64_t steps;
    size_t count;
};

static void count_rewards(void *ended)
{
    const mcsa_walk *walk = ended;
    *walk->route->sampler->rewards_drawn += walk->steps * walk->count;
}

mcsa_status mcsa_walk_open(const mcsa_route *route, mcsa_source source, const mcsa_block *block,
                           const size_t *start, mcsa_walk **walk)
{
    mcsa_walk *opened = *walk = MCSA_NEW(block->arena, mcsa_walk, 1);
    if (!opened)
        return mcsa_no_memory();
    opened->route = route;
    opened->count = block->count;
    opened->moves = mcsa_stream_open(block->arena, source, block->index, block->count);
    if (route->sampler->mdp->reward_noise.family != MCSA_CONSTANT)
        opened->noise = mcsa_stream_open(block->arena, mcsa_source_named(source, "noise"),
                                         block->index, block->count);
    for (size_t p = 0; p < block->count; p++)
        opened->first[p].pair = (uint32_t)start[p];
    mcsa_adopt(block->arena, opened, count_rewards);
    return mcsa_arena_status(block->arena);
}

static void take_given_actions(mcsa_walk *walk, double *reward)
{
    const mcsa_sampler *sampler = walk->route->sampler;
    uint64_t words[MCSA_BLOCK];
    mcsa_draw_words(walk->moves, 1, words);
    for (size_t p = 0; p < walk->count; p++) {
        mcsa_move move = mcsa_pick_move(sampler, walk->first[p].pair, words[p]);
        reward[p] = move.reward;
        walk->first[p].next = (uint32_t)move.next;
        walk->place[p] = walk->route->place[walk->first[p].next];
    }
}

__attribute__((cold)) static size_t break_tie(const mcsa_walk *walk, size_t p)
{
    uint64_t side = mcsa_side_sequence(walk->moves, walk->bits + p);
    return mcsa_splitmix(&side) >> 32 >= walk->route->columns[walk->column[p]].finer_threshold;
}

MCSA_INLINE size_t side_taken(const mcsa_walk *walk, size_t p, uint32_t bits, uint32_t threshold)
{
    return bits == threshold ? break_tie(walk, p) : bits > threshold;
}

/* [episode-step] */
MCSA_INLINE void read_columns(mcsa_walk *walk, double *restrict reward, bool fetch_ahead)
{
    const mcsa_route_column *columns = walk->route->columns;
    const uint32_t *bits = walk->bits;
    size_t count = walk->count;
#pragma omp simd
    for (size_t p = 0; p < count; p++)
        walk->column[p] = mcsa_column_at(walk->place[p], bits[p]);
#pragma GCC unroll 4
    for (size_t p = 0; p < count; p++) {
        if (fetch_ahead)
            __builtin_prefetch(&columns[walk->column[p + FETCH_AHEAD]]);
        const mcsa_route_column *column = &columns[walk->column[p]];
        size_t side = side_taken(walk, p, bits[p], column->threshold);
        reward[p] = column->reward[side];
        walk->place[p] = column->next_place[side];
    }
}
/* [/episode-step] */

MCSA_KERNEL static void follow_policy(mcsa_walk *walk, double *restrict reward)
{
    walk->bits = mcsa_take_bits(walk->moves, &(size_t){1});
    if (walk->route->column_count > CACHED_COLUMNS)
        read_columns(walk, reward, true);
    else
        read_columns(walk, reward, false);
}

static mcsa_route_label latest(const mcsa_walk *walk, size_t p)
{
    if (walk->steps <= 1)
        return walk->first[p];
    uint32_t c = walk->column[p];
    return walk->route
        ->labels[c][side_taken(walk, p, walk->bits[p], walk->route->columns[c].threshold)];
}

static bool any_running(const mcsa_walk *walk)
{
    for (size_t p = 0; p < walk->count; p++)
        if (walk->place[p] >= walk->route->terminal_columns)
            return true;
    return false;
}

MCSA_KERNEL static void add_noise(mcsa_walk *walk, double *restrict reward)
{
    _Alignas(64) double noise[MCSA_BLOCK];
    mcsa_draw(walk->noise, walk->route->sampler->mdp->reward_noise, 1, noise);
    uint32_t ended_below = walk->steps > 1 ? walk->route->terminal_columns : 0;
    for (size_t p = 0, count = walk->count; p < count; p++)
        reward[p] += walk->column[p] < ended_below ? 0 : noise[p];
}

bool mcsa_walk_step(mcsa_walk *walk, double *reward)
{
    if (walk->steps == 0)
        take_given_actions(walk, reward);
    else if (any_running(walk))
        follow_policy(walk, reward);
    else
        return false;
    walk->steps++;
    if (walk->noise)
        add_noise(walk, reward);
    return true;
}

size_t mcsa_walk_state(const mcsa_walk *walk, size_t p)
{
    return latest(walk, p).next;
}

size_t mcsa_walk_pair(const mcsa_walk *walk, size_t p)
{
    return latest(walk, p).pair;
}
