/* The chain of the modes that a block with a model can reach. */
#include "typed/theorems/chains.h"

/* A learner may remember a pair and a little more. A state that counts has no end of values. */
static size_t most_modes(const mcsa_typed_model *model)
{
    return 4 * model->mdp.shape.pairs + 256;
}

typedef struct {
    mcsa_model_chain found;
    size_t state_count, room;
    size_t *slots; /* a hash table, twice the room: 1 more than a vertex, or 0 */

    /* If the mode is just the model's state, every end of an episode leads to the same modes. */
    size_t lone_state;
    node_id done;
} mode_list;

static size_t vertex_of(mode_list *list, const mcsa_expr *mode)
{
    mcsa_exact_chain *chain = &list->found.chain;
    uint64_t key = 0;
    for (size_t i = 0; i < list->state_count; i++) {
        MCSA_REQUIRE(chain->algebra, !mode[i] || mcsa_is_rational(mode[i]),
                     "a state is irrational");
        key += mode[i] ? fmpz_fdiv_ui(fmpq_numref(mode[i]->fraction), UINT32_MAX) : 0;
        key = mcsa_splitmix(&key);
    }
    size_t slot = key % (2 * list->room);
    for (; list->slots[slot]; slot = (slot + 1) % (2 * list->room)) {
        const mcsa_expr *known = list->found.modes[list->slots[slot] - 1];
        size_t same = 0;
        while (same < list->state_count && (!mode[same] || mcsa_same(mode[same], known[same])))
            same++;
        if (same == list->state_count)
            return list->slots[slot] - 1;
    }
    MCSA_REQUIRE(chain->algebra, chain->count < list->room, "the states take too many values");
    list->found.modes[chain->count] = mode;
    list->slots[slot] = ++chain->count;
    return chain->count - 1;
}

/* The moves from one mode that end an episode, taken together. */
static void add_fresh_starts(mode_list *list, const mcsa_step_outcome *o, mcsa_exact_edge ending)
{
    const mcsa_typed_model *model = o->system->model;
    if (ending.probability)
        ending.probability = mcsa_scaled(ending.probability, 1, model->start_count);
    for (size_t i = 0; i < model->start_count; i++) {
        mcsa_expr *mode = MCSA_TAKE(o->algebra, mcsa_expr, list->state_count);
        mode[list->lone_state] = mcsa_integer(o->algebra, (slong)model->starts[i]);
        ending.to = vertex_of(list, mode);
        mcsa_add_edge(&list->found.chain, ending);
    }
}

static void add_moves(mode_list *list, mcsa_step_outcome *o, size_t from)
{
    const mcsa_state *states = o->system->states;
    mcsa_exact_edge ending = {from, .probability = o->algebra->zero};
    mcsa_first_outcome(o, from == SIZE_MAX ? NULL : list->found.modes[from]);
    do {
        if (o->mode && !mcsa_is_zero(mcsa_value_in(o, list->done))) {
            bool known = ending.probability && o->probability;
            ending.probability = known ? mcsa_plus(ending.probability, o->probability) : NULL;
            ending.sure |= o->sure;
            continue;
        }
        mcsa_expr *mode = MCSA_TAKE(o->algebra, mcsa_expr, list->state_count);
        for (size_t i = 0; i < list->state_count; i++)
            if (states[i].layout == MCSA_SCALAR)
                mode[i] = mcsa_value_to_keep(o, o->mode ? states[i].next : states[i].start);
        mcsa_add_edge(&list->found.chain, (mcsa_exact_edge){from, vertex_of(list, mode),
                                                            o->probability, .sure = o->sure});
    } while (mcsa_next_outcome(o));
    if (!ending.probability || !mcsa_is_zero(ending.probability))
        add_fresh_starts(list, o, ending);
}

static void find_lone_state(mode_list *list, const mcsa_system *system)
{
    size_t scalars = 0;
    for (size_t i = 0; i < system->state_count; i++)
        if (system->states[i].layout == MCSA_SCALAR) {
            list->lone_state = i;
            list->done = scalars++ ? ZERO : mcsa_done_of(system->graph, system->states[i].next);
        }
}

mcsa_model_chain mcsa_model_chain_of(const mcsa_proof *p)
{
    mcsa_algebra *algebra = p->algebra;
    mcsa_step_outcome o = mcsa_outcomes_open(p->algebra, p->recursion->system);
    size_t room = most_modes(o.system->model);
    mode_list list = {{{algebra, .vertices = MCSA_TAKE(algebra, mcsa_vertex, room)},
                       .modes = MCSA_TAKE(algebra, const mcsa_expr *, room)},
                      o.system->state_count,
                      room,
                      .slots = MCSA_TAKE(algebra, size_t, 2 * room)};
    find_lone_state(&list, o.system);
    add_moves(&list, &o, SIZE_MAX);
    for (size_t v = 0; v < list.found.chain.count; v++)
        add_moves(&list, &o, v);
    mcsa_find_classes(&list.found.chain);
    list.found.fades = o.has_faded;
    return list.found;
}
