/* The law oracle. If every draw is discrete, the law of the states is a list of points with their
 * probabilities, and a step sends each point to one point for each outcome. Points are fractions
 * where they can be, so ties are true ties. Equal balls merge, as each holds both their points. */
#include "typed/exact/exact.h"

/* A point takes about 100 bytes for each state. */
enum { MOST_CELLS = 1 << 20, WORK_OF_A_MOVE = 3 };

/* Once the last step is out of reach, this share of the budget still goes on early ones. */
static const double EARLY_SHARE = 0.05;

typedef struct {
    mcsa_arena arena;
    size_t count, room;
    mcsa_real *cells; /* for each point: its probability, and then its states */
    uint32_t *slots;  /* a hash table of point numbers, from 1 */
} point_list;

typedef struct {
    const mcsa_system *system;
    mcsa_exact_means *means;
    size_t width, order_count;
    node_id *order;        /* the nodes of a step, each after those that it needs */
    mcsa_real *values;     /* by node */
    const mcsa_real *from; /* the point that is left; NULL at the start */
    uint64_t k;
    point_list *to;
    bool failed;
} stepper;

static uint64_t with_word(uint64_t hash, uint64_t word)
{
    hash ^= word;
    return mcsa_splitmix(&hash);
}

/* Every bit counts, or 1e30 + 1, 1e30 + 2, ... would all share a slot. */
static uint64_t with_number(uint64_t hash, const mcsa_real *x)
{
    if (x->is_rational) {
        hash = with_word(hash, fmpz_fdiv_ui(fmpq_numref(x->fraction), UWORD_MAX_PRIME));
        return with_word(hash, fmpz_fdiv_ui(fmpq_denref(x->fraction), UWORD_MAX_PRIME));
    }
    const ulong *words;
    slong count;
    ARF_GET_MPN_READONLY(words, count, arb_midref(x->ball));
    for (slong i = 0; i < count; i++)
        hash = with_word(hash, words[i]);
    hash = with_word(hash, fmpz_fdiv_ui(ARF_EXPREF(arb_midref(x->ball)), UWORD_MAX_PRIME));
    return with_word(hash, MAG_MAN(arb_radref(x->ball)));
}

static uint64_t hash_of(size_t count, const mcsa_real *const *point)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = with_number(hash, point[i]);
    return hash;
}

static bool is_same(const mcsa_real *a, const mcsa_real *b)
{
    if (a->is_rational != b->is_rational)
        return false;
    return a->is_rational ? fmpq_equal(a->fraction, b->fraction) : arb_equal(a->ball, b->ball);
}

static void add_point(stepper *s, point_list *list, const mcsa_real *probability,
                      const mcsa_real *const *point);

static void grow(stepper *s, point_list *list)
{
    point_list larger = {.room = mcsa_max(2 * list->room, 16)};
    s->failed = larger.room * s->width > MOST_CELLS;
    if (s->failed)
        return;
    larger.cells = mcsa_reals(&larger.arena, larger.room * s->width);
    larger.slots = MCSA_NEW(&larger.arena, uint32_t, 2 * larger.room);
    s->failed = larger.arena.failed;
    for (const mcsa_real *cell = list->cells; cell < list->cells + list->count * s->width;
         cell += s->width) {
        const mcsa_real *point[MCSA_SYSTEM_ROOM];
        for (size_t i = 1; i < s->width; i++)
            point[i - 1] = &cell[i];
        add_point(s, &larger, cell, point);
    }
    mcsa_arena_free(&list->arena);
    *list = larger;
}

static void add_point(stepper *s, point_list *list, const mcsa_real *probability,
                      const mcsa_real *const *point)
{
    size_t states = s->width - 1;
    if (list->count == list->room)
        grow(s, list);
    if (s->failed)
        return;
    size_t mask = 2 * list->room - 1, slot = hash_of(states, point) & mask;
    for (; list->slots[slot]; slot = (slot + 1) & mask) {
        mcsa_real *kept = list->cells + (list->slots[slot] - 1) * s->width;
        size_t i = 0;
        while (i < states && is_same(&kept[1 + i], point[i]))
            i++;
        if (i == states) {
            mcsa_real_operate(kept, OP_ADD, 0, kept, probability, s->means->precision);
            return;
        }
    }
    mcsa_real *cell = list->cells + list->count * s->width;
    mcsa_real_set(cell, probability);
    for (size_t i = 0; i < states; i++)
        mcsa_real_set(&cell[1 + i], point[i]);
    list->slots[slot] = (uint32_t)++list->count;
}

static void end_outcome(stepper *s, const mcsa_real *probability)
{
    const mcsa_exact_means *means = s->means;
    const mcsa_real *point[MCSA_SYSTEM_ROOM];
    for (size_t t = 0; s->k >= means->first_k && t < means->target_count; t++)
        mcsa_real_add_product(&mcsa_means_at(means, s->k)[t], probability,
                              &s->values[means->targets[t]], means->precision);
    for (size_t i = 0; i + 1 < s->width; i++)
        point[i] = &s->values[s->from ? s->system->states[i].next : s->system->states[i].start];
    if (s->k < means->last_k)
        add_point(s, s->to, probability, point);
    s->means->spent += WORK_OF_A_MOVE * (double)s->width;
    s->failed |= means->spent > means->budget;
}

static void walk(stepper *s, size_t place, const mcsa_real *probability);

/* A chance is held to [0, 1]. */
static void branch(stepper *s, size_t place, const mcsa_real *probability)
{
    node_id id = s->order[place];
    mcsa_noise draw = s->system->draws[s->system->graph->nodes[id].which];
    size_t count = mcsa_draw_values(draw);
    slong precision = s->means->precision;
    MCSA_REAL(chance);
    MCSA_REAL(bound);
    for (size_t i = 0; i < count && !s->failed; i++) {
        mcsa_real_set_ratio(&chance, 1, count);
        if (draw.is_event) {
            mcsa_real_set_ratio(&bound, 0, 1);
            mcsa_real_operate(&chance, OP_MAX, 0, &s->values[draw.chance], &bound, precision);
            mcsa_real_set_ratio(&bound, 1, 1);
            mcsa_real_operate(&chance, OP_MIN, 0, &chance, &bound, precision);
        }
        if (draw.is_event && i == 0) {
            mcsa_real_set_ratio(&s->values[id], -1, 1);
            mcsa_real_add_product(&bound, &s->values[id], &chance, precision);
            mcsa_real_set(&chance, &bound);
        }
        mcsa_real_set_ratio(&s->values[id],
                            draw.law.family == MCSA_SIGN ? 2 * (slong)i - 1 : (slong)i, 1);
        mcsa_real_operate(&chance, OP_MULTIPLY, 0, &chance, probability, precision);
        if (!mcsa_real_is_zero(&chance))
            walk(s, place + 1, &chance);
    }
}

static void evaluate(stepper *s, node_id id)
{
    formula_node node = s->system->graph->nodes[id];
    if (node.op == OP_CONSTANT)
        mcsa_real_set_literal(&s->values[id], node.value, s->means->precision);
    else if (node.op == OP_K)
        mcsa_real_set_ratio(&s->values[id], (slong)s->k, 1);
    else if (node.op == OP_UNKNOWN)
        mcsa_real_set(&s->values[id], &s->from[1 + node.which]);
    else
        mcsa_real_operate(&s->values[id], node.op, node.which, &s->values[node.a],
                          &s->values[node.b], s->means->precision);
    /* A function of a ball takes about as long as twenty operations on small fractions. */
    s->means->spent +=
        (node.op == OP_POWER || node.op >= OP_SQRT) && !s->values[id].is_rational ? 10 : 0.5;
}

static void walk(stepper *s, size_t place, const mcsa_real *probability)
{
    for (; place < s->order_count; place++) {
        formula_node node = s->system->graph->nodes[s->order[place]];
        if (node.op == OP_COLUMN) {
            branch(s, place, probability);
            return;
        }
        if (node.depends & ON_PATH)
            evaluate(s, s->order[place]);
    }
    end_outcome(s, probability);
}

static void put_in_order(stepper *s, node_id id, bool *placed)
{
    formula_node node = s->system->graph->nodes[id];
    if (placed[id])
        return;
    placed[id] = true;
    put_in_order(s, node.op == OP_COLUMN ? s->system->draws[node.which].chance : node.a, placed);
    put_in_order(s, node.b, placed);
    s->order[s->order_count++] = id;
    if (!node.depends)
        evaluate(s, id);
}

static void plan(stepper *s, bool start, bool *placed)
{
    memset(placed, 0, s->system->graph->count);
    s->order_count = 0;
    for (size_t i = 0; i < s->system->state_count; i++)
        put_in_order(s, start ? s->system->states[i].start : s->system->states[i].next, placed);
    for (size_t t = 0; !start && t < s->means->target_count; t++)
        put_in_order(s, s->means->targets[t], placed);
}

static void take_step(stepper *s, const point_list *from, point_list *to)
{
    s->to = to;
    to->count = 0;
    if (to->slots)
        memset(to->slots, 0, 2 * to->room * sizeof *to->slots);
    for (size_t i = 0; i < s->order_count; i++)
        if (s->system->graph->nodes[s->order[i]].depends == ON_K)
            evaluate(s, s->order[i]);
    for (size_t p = 0; p < from->count && !s->failed; p++) {
        s->from = from->cells + p * s->width;
        walk(s, 0, s->from);
    }
}

mcsa_status mcsa_follow_law(const mcsa_system *system, mcsa_exact_means *means)
{
    MCSA_SCRATCH(scratch);
    MCSA_REAL(one);
    if (!mcsa_system_is_discrete(system))
        return mcsa_ok();
    point_list lists[2] = {0};
    size_t nodes = system->graph->count;
    stepper s = {system,
                 means,
                 system->state_count + 1,
                 .order = MCSA_NEW(&scratch, node_id, nodes),
                 .values = mcsa_reals(&scratch, nodes),
                 .to = &lists[1]};
    bool *placed = MCSA_NEW(&scratch, bool, nodes);
    if (!s.order || !s.values || !placed)
        return mcsa_no_memory();
    means->method = system->draw_count ? "the law of the states, followed step by step"
                                       : "the one path of a recursion with no draws";
    mcsa_real_set_ratio(&one, 1, 1);
    plan(&s, true, placed);
    walk(&s, 0, &one);
    plan(&s, false, placed);
    for (s.k = 1; s.k <= means->last_k && !s.failed; s.k++) {
        double before = means->spent;
        take_step(&s, &lists[s.k % 2], &lists[1 - s.k % 2]);
        means->reached = s.failed ? means->reached : s.k;
        uint64_t goal = means->spent > EARLY_SHARE * means->budget ? means->last_k : means->first_k;
        s.failed |=
            (means->spent - before) * ((double)goal - (double)s.k) > means->budget - means->spent;
    }
    bool out_of_memory = lists[0].arena.failed || lists[1].arena.failed;
    mcsa_arena_free(&lists[0].arena);
    mcsa_arena_free(&lists[1].arena);
    return out_of_memory ? mcsa_no_memory() : mcsa_ok();
}

mcsa_status mcsa_find_exact_means(mcsa_arena *arena, const mcsa_system *system,
                                  mcsa_exact_means *means)
{
    size_t count = (means->last_k - means->first_k + 1) * means->target_count;
    mcsa_exact_means by_law = *means;
    if (!(means->values = mcsa_reals(arena, count)))
        return mcsa_no_memory();
    MCSA_TRY(mcsa_run_moments(system, means));
    bool complete = means->reached == means->last_k;
    for (size_t i = 0; complete && i < count; i++)
        complete = mcsa_real_is_finite(&means->values[i]);
    if (complete)
        return mcsa_ok();
    if (!(by_law.values = mcsa_reals(arena, count)))
        return mcsa_no_memory();
    MCSA_TRY(mcsa_follow_law(system, &by_law));
    if (by_law.reached >= means->reached)
        *means = by_law;
    return mcsa_ok();
}
