#include "typed/sampled/tables.h"

#include "mc/action_values.h"
#include "mdp/epsilon_greedy.h"

/* The longest row with loops of its own: that of a grid, with four moves and staying put. */
enum { SHORT_ROW = 5 };

mcsa_status mcsa_tables_open(mcsa_arena *arena, const mcsa_table_plan *plan, mcsa_source source,
                             size_t paths, mcsa_tables *tables)
{
    source.workers = (mcsa_workers){.threads = 1};
    size_t columns = mcsa_max(plan->most_operands, SHORT_ROW);
    *tables = (mcsa_tables){plan,
                            source,
                            MCSA_NEW(arena, double *, plan->store_count),
                            MCSA_NEW(arena, double, plan->slot_count *MCSA_BLOCK),
                            .arena = arena,
                            .columns = MCSA_NEW(arena, double, columns *MCSA_BLOCK)};
    for (size_t i = 0; tables->cells && i < plan->store_count; i++) {
        table_store store = plan->stores[i];
        tables->cells[i] =
            store.fixed ? (double *)store.fixed : MCSA_NEW(arena, double, store.stride *paths);
    }
    return mcsa_arena_status(arena);
}

/* One call's operands. `out` may be one of the others. */
typedef struct {
    mcsa_tables *tables;
    const table_call *call;
    const mcsa_typed_model *model;
    const size_t *first_pair;
    size_t count;
    const double *a, *b;
    double *out;
    const uint32_t *places; /* a, with 0 for NaN */
} arguments;

typedef struct {
    double *cells;
    size_t stride, size, summary;
    bool row_only;
} view;

MCSA_INLINE view view_of(const arguments *at, size_t store)
{
    table_store kept = at->tables->plan->stores[store];
    return (view){at->tables->cells[store], kept.stride, mcsa_table_size(at->model, kept.layout),
                  kept.summary, kept.row_only};
}

/* Where path p keeps the entries from `first` on, which start a row or the table. */
MCSA_INLINE double *cells_from(view store, size_t p, size_t first)
{
    return store.cells + p * store.stride + (store.row_only ? 0 : first);
}

MCSA_INLINE size_t as_index(double place)
{
    return (size_t)(int64_t)place;
}

MCSA_INLINE double as_place(size_t index)
{
    return index == SIZE_MAX ? NAN : (double)(int64_t)index;
}

#define FOR_EACH_PATH(value)                                                                       \
    _Pragma("omp simd") for (size_t p = 0; p < at->count; p++) at->out[p] = (value)

/* Gives `value` for each path p, whose place is i. */
#define FOR_EACH_PLACE(value)                                                                      \
    MCSA_UNROLLED for (size_t p = 0, i; p < at->count; p++) at->out[p] =                           \
        (i = at->places[p], (value))

typedef struct {
    size_t first, count;
} span;

MCSA_INLINE span row_at(const arguments *at, size_t state)
{
    const size_t *first = at->first_pair + state;
    return (span){first[0], first[1] - first[0]};
}

MCSA_INLINE span row_of(const arguments *at, double state)
{
    return isnan(state) ? (span){0, 0} : row_at(at, as_index(state));
}

/* How many actions each state has; 0 if they differ. */
MCSA_INLINE size_t common_width(const mcsa_typed_model *model)
{
    const mcsa_shape *shape = &model->mdp.shape;
    return shape->pairs == shape->states * model->most_actions ? model->most_actions : 0;
}

MCSA_INLINE double place_below(double place, double count)
{
    bool exists = (place >= 0) & (place < count) & (place == floor(place));
    return exists ? place : NAN;
}

MCSA_INLINE void state_places(const arguments *at)
{
    const mcsa_numbering *states = &at->model->states;
    double least = *states->numbers, count = (double)states->labels.count;
    if (!states->consecutive) {
        for (size_t p = 0; p < at->count; p++)
            at->out[p] = as_place(mcsa_place_numbered(states, at->a[p]));
        return;
    }
    FOR_EACH_PATH(place_below(at->a[p] - least, count));
}

MCSA_INLINE void state_numbers(const arguments *at)
{
    const mcsa_typed_model *model = at->model;
    double least = *model->states.numbers;
    if (!model->states.consecutive) {
        for (size_t p = 0; p < at->count; p++)
            at->out[p] = at->a[p] < (double)model->file.visible_states
                             ? model->states.numbers[as_index(at->a[p])]
                             : NAN;
        return;
    }
    FOR_EACH_PATH(at->a[p] + least);
}

MCSA_INLINE void reduce_any_rows(const arguments *at, size_t which)
{
    view store = view_of(at, at->call->store);
    for (size_t p = 0; p < at->count; p++) {
        span row = row_at(at, at->places[p]);
        double value =
            row.count ? mcsa_reduce(which, row.count, cells_from(store, p, row.first)) : NAN;
        at->out[p] = which == TABLE_ROW_ARGMAX ? as_place(row.first) + value : value;
    }
}

/* Puts the paths' rows side by side, so that a vector can span several. A row that is shorter than
 * `width` repeats its last entry, which changes no extreme. */
MCSA_INLINE void line_up_rows(const arguments *at, view store, size_t width, double *rows,
                              double *first_pairs)
{
    if (common_width(at->model) == width) {
        size_t row_stride = store.row_only ? 0 : width;
        MCSA_UNROLLED
        for (size_t p = 0; p < at->count; p++)
            memcpy(rows + p * width, store.cells + p * store.stride + at->places[p] * row_stride,
                   width * sizeof *rows);
        for (size_t p = 0; p < at->count; p++)
            first_pairs[p] = (int32_t)at->places[p] * (double)width;
        return;
    }
    static const double UNDEFINED = NAN;
    for (size_t p = 0; p < at->count; p++) {
        span row = row_at(at, at->places[p]);
        const double *entries = row.count ? cells_from(store, p, row.first) : &UNDEFINED;
        size_t last = row.count - (row.count > 0);
        for (size_t j = 0; j < width; j++)
            rows[p * width + j] = entries[mcsa_min(j, last)];
        first_pairs[p] = as_place(row.first);
    }
}

MCSA_INLINE void reduce_short_rows(const arguments *at, size_t which, size_t width)
{
    double *rows = at->tables->columns, first_pairs[MCSA_BLOCK];
    line_up_rows(at, view_of(at, at->call->store), width, rows, first_pairs);
    if (which == TABLE_ROW_ARGMAX)
        FOR_EACH_PATH(first_pairs[p] + mcsa_reduce(which, width, rows + p * width));
    else
        FOR_EACH_PATH(mcsa_reduce(which, width, rows + p * width));
}

/* Rows of the commonest lengths have loops of their own, which are unrolled. */
MCSA_INLINE void reduce_rows(const arguments *at, size_t which)
{
    bool adds = which == TABLE_ROW_SUM || which == TABLE_ROW_MEAN;
    size_t width = adds ? common_width(at->model) : at->model->most_actions;
    if (width == 2)
        reduce_short_rows(at, which, 2);
    else if (width == 4 || (width == 3 && !adds))
        reduce_short_rows(at, which, 4);
    else if (width == SHORT_ROW)
        reduce_short_rows(at, which, SHORT_ROW);
    else
        reduce_any_rows(at, which);
}

/* If every state has every action, and their numbers are consecutive, it is only arithmetic. */
MCSA_INLINE void find_pairs(const arguments *at)
{
    const mcsa_typed_model *model = at->model;
    size_t actions = model->actions.labels.count;
    if (!model->actions.consecutive || common_width(model) != actions) {
        FOR_EACH_PLACE(as_place(mcsa_pair_of(model, i, at->b[p])));
        return;
    }
    double least = *model->actions.numbers, count = (double)actions;
    FOR_EACH_PATH(at->a[p] * count + place_below(at->b[p] - least, count));
}

MCSA_INLINE double any_of(double count, double u)
{
    double which = floor(u * count);
    return which < count ? which : count - 1;
}

MCSA_INLINE void draw_any_actions(const arguments *at)
{
    double width = as_place(common_width(at->model));
    if (width == 0) {
        for (size_t p = 0; p < at->count; p++) {
            span row = row_at(at, at->places[p]);
            at->out[p] =
                row.count ? as_place(row.first) + any_of(as_place(row.count), at->b[p]) : NAN;
        }
        return;
    }
    FOR_EACH_PATH(at->a[p] * width + any_of(width, at->b[p]));
}

MCSA_INLINE void raise_counts(const arguments *at)
{
    int32_t n[MCSA_BLOCK];
    int64_t others = 0;
    for (size_t p = 0; p < at->count; p++) {
        double base = at->a[p];
        n[p] = (int32_t)(((base >= 1) & (base < MCSA_POWERS_KEPT)) ? base : 1);
        others |= n[p] != base;
    }
    if (others) {
        mcsa_pow_all(at->count, at->a, at->b, at->out);
        return;
    }
    for (size_t p = 0; p < at->count; p++)
        at->out[p] = at->call->powers[n[p]];
}

/* The first action at which the probabilities so far exceed the draw. Their sum may fall a little
 * short of 1, so the draw is scaled by it. NaN unless they are a law. */
MCSA_INLINE double action_drawn(size_t count, const double *probability, double u)
{
    double total = 0, least = 0, so_far = 0;
    for (size_t j = 0; j < count; j++) {
        total += probability[j];
        least = probability[j] < least ? probability[j] : least;
    }
    int32_t action = 0;
    for (size_t j = 0; j + 1 < count; j++) {
        so_far += probability[j];
        action += so_far <= u * total;
    }
    bool is_law = (least >= 0) & (fabs(total - 1) <= MCSA_ROW_SUM_SLACK);
    return is_law ? (double)action : NAN;
}

MCSA_INLINE void draw_from_short_rows(const arguments *at, size_t width)
{
    double *rows = at->tables->columns, first_pairs[MCSA_BLOCK];
    line_up_rows(at, view_of(at, at->call->store), width, rows, first_pairs);
    FOR_EACH_PATH(first_pairs[p] + action_drawn(width, rows + p * width, at->b[p]));
}

MCSA_INLINE void draw_actions(const arguments *at)
{
    size_t width = common_width(at->model);
    if (width == 2) {
        draw_from_short_rows(at, 2);
    } else if (width == 4) {
        draw_from_short_rows(at, 4);
    } else if (width == SHORT_ROW) {
        draw_from_short_rows(at, SHORT_ROW);
    } else {
        view policy = view_of(at, at->call->store);
        for (size_t p = 0; p < at->count; p++) {
            span row = row_at(at, at->places[p]);
            at->out[p] = as_place(row.first) +
                         action_drawn(row.count, cells_from(policy, p, row.first), at->b[p]);
        }
    }
}

/* Summaries. Each level of a tree follows the one below it. */

static void build_tree(view store, size_t p)
{
    double *level = cells_from(store, p, 0);
    for (size_t size = store.size, above; store.summary && size > 1; level += size, size = above) {
        above = (size + MCSA_TREE_WIDTH - 1) / MCSA_TREE_WIDTH;
        for (size_t i = 0, first = 0; i < above; i++, first += MCSA_TREE_WIDTH)
            level[size + i] =
                mcsa_reduce(store.summary, mcsa_min(MCSA_TREE_WIDTH, size - first), level + first);
    }
}

/* An entry that neither was nor becomes the extreme of its group changes nothing above it. */
MCSA_INLINE void write_in_tree(size_t which, double *level, size_t size, size_t i, double value)
{
    for (;;) {
        double old = level[i], *parent = level + size + i / MCSA_TREE_WIDTH;
        size_t first = i - i % MCSA_TREE_WIDTH;
        level[i] = value;
        if (size == 1 || (which == TABLE_MAX && old < *parent && value <= *parent) ||
            (which == TABLE_MIN && old > *parent && value >= *parent))
            return;
        value = mcsa_reduce(which, mcsa_min(MCSA_TREE_WIDTH, size - first), level + first);
        level += size;
        size = (size + MCSA_TREE_WIDTH - 1) / MCSA_TREE_WIDTH;
        i /= MCSA_TREE_WIDTH;
    }
}

static void spoil(double *cells, size_t count)
{
    bool already = isnan(cells[count - 1]) && isnan(cells[count / 2]);
    for (size_t i = 0; i < (already ? 1 : count); i++)
        cells[i] = NAN;
}

MCSA_INLINE void write_entries(const arguments *at, size_t summary)
{
    view store = view_of(at, at->call->store);
    if (summary) {
        for (size_t p = 0; p < at->count; p++)
            write_in_tree(summary, cells_from(store, p, 0), store.size, at->places[p], at->b[p]);
        return;
    }
    MCSA_UNROLLED
    for (size_t p = 0; p < at->count; p++)
        store.cells[p * store.stride + at->places[p]] = at->b[p];
}

/* Formulas run over MCSA_BLOCK entries at a time, which may belong to several paths. */

typedef struct {
    size_t path, start, offset,
        count; /* from entry start + offset, where `start` begins the span */
} piece;

static void fill_pieces(const arguments *at, size_t piece_count, const piece *pieces, size_t lanes)
{
    const table_call *call = at->call;
    _Alignas(64) double values[MCSA_BLOCK];
    double *lane = at->tables->columns;
    for (size_t c = 0; c < call->operand_count; c++) {
        table_operand operand = call->operands[c];
        view source = view_of(at, operand.kind == A_STORE ? operand.which : call->store);
        for (const piece *part = pieces; part < pieces + piece_count; lane += part++->count)
            if (operand.kind == A_STORE)
                memcpy(lane, cells_from(source, part->path, part->start) + part->offset,
                       part->count * sizeof *lane);
            else
                for (size_t i = 0; i < part->count; i++)
                    lane[i] = operand.kind == A_SLOT
                                  ? at->tables->slots[operand.which * MCSA_BLOCK + part->path]
                                  : as_place(part->start + part->offset + i);
    }
    mcsa_field field = mcsa_formula_field(call->formula);
    field.evaluate(field.context, &(mcsa_paths){.count = lanes, .sample = at->tables->columns},
                   values);
    view store = view_of(at, call->store);
    lane = values;
    for (const piece *part = pieces; part < pieces + piece_count; lane += part++->count)
        memcpy(cells_from(store, part->path, part->start) + part->offset, lane,
               part->count * sizeof *lane);
}

static void fill(const arguments *at)
{
    view store = view_of(at, at->call->store);
    piece pieces[MCSA_BLOCK];
    size_t piece_count = 0, lanes = 0;
    for (size_t p = 0; p < at->count; p++) {
        span wanted = store.row_only ? row_of(at, at->a[p]) : (span){0, store.size};
        for (size_t done = 0; done < wanted.count;) {
            size_t count = mcsa_min(wanted.count - done, MCSA_BLOCK - lanes);
            pieces[piece_count++] = (piece){p, wanted.first, done, count};
            done += count;
            lanes += count;
            if (lanes == MCSA_BLOCK) {
                fill_pieces(at, piece_count, pieces, lanes);
                piece_count = lanes = 0;
            }
        }
    }
    if (lanes > 0)
        fill_pieces(at, piece_count, pieces, lanes);
    for (size_t p = 0; p < at->count; p++)
        build_tree(store, p);
}

MCSA_INLINE double within_unit(double epsilon)
{
    return mcsa_operate(OP_MIN, 0, mcsa_operate(OP_MAX, 0, epsilon, 0), 1);
}

MCSA_INLINE void make_short_rows_greedy(const arguments *at, size_t width)
{
    double *q = at->tables->columns, first_pairs[MCSA_BLOCK];
    line_up_rows(at, view_of(at, at->call->source), width, q, first_pairs);
    double *pi = view_of(at, at->call->store).cells;
#pragma omp simd
    for (size_t p = 0; p < at->count; p++)
        mcsa_epsilon_greedy(width, q + p * width, within_unit(at->b[p]), pi + p * width);
}

MCSA_INLINE void make_rows_greedy(const arguments *at)
{
    size_t width = common_width(at->model);
    if (width == 2) {
        make_short_rows_greedy(at, 2);
    } else if (width == 4) {
        make_short_rows_greedy(at, 4);
    } else if (width == SHORT_ROW) {
        make_short_rows_greedy(at, SHORT_ROW);
    } else {
        view policy = view_of(at, at->call->store), q = view_of(at, at->call->source);
        for (size_t p = 0; p < at->count; p++) {
            span row = row_at(at, at->places[p]);
            if (row.count > 0)
                mcsa_epsilon_greedy(row.count, cells_from(q, p, row.first), within_unit(at->b[p]),
                                    cells_from(policy, p, row.first));
        }
    }
}

MCSA_INLINE void make_greedy(const arguments *at)
{
    view policy = view_of(at, at->call->store), q = view_of(at, at->call->source);
    for (size_t p = 0; p < at->count; p++)
        mcsa_policy_epsilon_greedy(&(mcsa_policy){&at->model->mdp.shape, cells_from(policy, p, 0)},
                                   cells_from(q, p, 0), within_unit(at->b[p]));
}

/* The bits of a path's draw address the randomness of all its episodes. */
static mcsa_status average_returns(const arguments *at)
{
    MCSA_SCRATCH(scratch);
    const mcsa_mdp *mdp = &at->model->mdp;
    view q = view_of(at, at->call->store), policies = view_of(at, at->call->source);
    mcsa_episode_plan plan = {mdp->gamma, at->call->horizon, at->call->episodes};
    mcsa_moments *returns = MCSA_NEW(&scratch, mcsa_moments, q.size);
    if (!returns)
        return mcsa_no_memory();
    for (size_t p = 0; p < at->count; p++) {
        mcsa_policy policy = {&mdp->shape, cells_from(policies, p, 0)};
        uint64_t bits;
        memcpy(&bits, &at->a[p], sizeof bits);
        bool valid = true;
        for (size_t s = 0; s < mdp->shape.states; s++) {
            span row = row_of(at, as_place(s));
            valid &= row.count == 0 || mcsa_is_law(row.count, policy.probability + row.first);
        }
        if (valid)
            MCSA_TRY(mcsa_estimate_q(at->model->sampler, &policy, plan,
                                     mcsa_source_numbered(at->tables->source, bits), returns));
        for (size_t pair = 0; pair < q.size; pair++)
            cells_from(q, p, 0)[pair] = valid ? returns[pair].mean : NAN;
    }
    return mcsa_ok();
}

/* Naming the reduction lets each loop be compiled on its own. */
#define CASE(which, function)                                                                      \
    case which:                                                                                    \
        function(at, which);                                                                       \
        break

MCSA_INLINE void read_entries(const arguments *at)
{
    view store = view_of(at, at->call->store);
    if (store.row_only)
        FOR_EACH_PLACE(isnan(at->a[p]) ? NAN
                                       : cells_from(store, p, 0)[i - row_of(at, at->b[p]).first]);
    else
        FOR_EACH_PLACE(store.cells[p * store.stride + i]);
}

MCSA_INLINE void call_at_places(const arguments *at, double *slot)
{
    const mcsa_typed_model *model = at->model;
    table_call_kind kind = at->call->kind;
    if (kind == CALL_READ) {
        read_entries(at);
    } else if (kind == CALL_WRITE) {
        switch (view_of(at, at->call->store).summary) {
            CASE(TABLE_MAX, write_entries);
            CASE(TABLE_MIN, write_entries);
            CASE(TABLE_SUM, write_entries);
        default:
            write_entries(at, 0);
        }
    } else if (kind == CALL_REDUCE_ROW) {
        switch (at->call->reduction) {
            CASE(TABLE_ROW_MAX, reduce_rows);
            CASE(TABLE_ROW_MIN, reduce_rows);
            CASE(TABLE_ROW_SUM, reduce_rows);
            CASE(TABLE_ROW_MEAN, reduce_rows);
        default:
            reduce_rows(at, TABLE_ROW_ARGMAX);
        }
    } else if (kind == CALL_MOVE) {
        mcsa_sampler_moves(model->sampler, at->count, at->places, at->b, slot, at->out);
    } else if (kind == CALL_GREEDY_ROW) {
        make_rows_greedy(at);
    } else if (kind == CALL_ANY_ACTION) {
        draw_any_actions(at);
    } else if (kind == CALL_ACTION) {
        draw_actions(at);
    } else if (kind == CALL_PAIR_PLACE) {
        find_pairs(at);
    } else if (kind == CALL_ACTION_NUMBER) {
        FOR_EACH_PLACE(model->actions.numbers[model->mdp.action[i]]);
    } else if (kind == CALL_STATE_OF_PAIR) {
        FOR_EACH_PLACE(as_place(mcsa_state_of_pair(&model->mdp.shape, i)));
    } else {
        FOR_EACH_PLACE(row_at(at, i).count == 0);
    }
}

/* A place that is NaN is rare. It is taken for 0, so that no loop need test for it, and what came
 * of that is undone afterwards. */
MCSA_INLINE void call_with_places(arguments *at, double *slot)
{
    uint32_t places[MCSA_BLOCK];
    bool lost[MCSA_BLOCK];
    int64_t any_lost = 0;
    for (size_t p = 0; p < at->count; p++) {
        double place = at->a[p];
        places[p] = (uint32_t)(int32_t)(place == place ? place : 0);
        any_lost |= place != place;
    }
    for (size_t p = 0; any_lost && p < at->count; p++)
        lost[p] = isnan(at->a[p]);
    at->places = places;
    call_at_places(at, slot);
    at->places = NULL;
    for (size_t p = 0; any_lost && p < at->count; p++) {
        if (!lost[p])
            continue;
        view store = view_of(at, at->call->store);
        at->out[p] = NAN;
        if (at->call->kind == CALL_MOVE)
            slot[p] = NAN;
        if (at->call->kind == CALL_WRITE)
            spoil(cells_from(store, p, 0), store.stride);
    }
}

MCSA_INLINE void reduce_tables(const arguments *at, size_t which)
{
    view store = view_of(at, at->call->store);
    for (size_t p = 0; p < at->count; p++) {
        const double *cells = cells_from(store, p, 0);
        at->out[p] =
            store.summary ? cells[store.stride - 1] : mcsa_reduce(which, store.size, cells);
    }
}

MCSA_INLINE void call_on_whole_tables(const arguments *at)
{
    view store = view_of(at, at->call->store), source = view_of(at, at->call->source);
    if (at->call->kind == CALL_REDUCE) {
        switch (at->call->reduction) {
            CASE(TABLE_MAX, reduce_tables);
            CASE(TABLE_MIN, reduce_tables);
            CASE(TABLE_SUM, reduce_tables);
        default:
            reduce_tables(at, TABLE_ROW_MEAN);
        }
    } else if (at->call->kind == CALL_GREEDY) {
        make_greedy(at);
    } else if (at->call->kind == CALL_FILL) {
        fill(at);
    } else if (at->call->kind == CALL_COPY) {
        for (size_t p = 0; p < at->count; p++)
            memcpy(cells_from(store, p, 0), cells_from(source, p, 0), store.size * sizeof(double));
    } else {
        at->tables->arena->failed |= average_returns(at).code != MCSA_OK;
    }
}

MCSA_KERNEL static void run_call(mcsa_tables *tables, const table_call *call, size_t count,
                                 const double *a, const double *b, double *out)
{
    const mcsa_typed_model *model = tables->plan->model;
    arguments at = {tables, call, model, model->mdp.shape.first_pair, count, a, b, .out = out};
    double *slot = tables->slots + call->slot * MCSA_BLOCK;
    if (call->kind >= CALL_PAIR_PLACE && call->kind <= CALL_GREEDY_ROW)
        call_with_places(&at, slot);
    else if (call->kind == CALL_STATE_PLACE)
        state_places(&at);
    else if (call->kind == CALL_STATE_NUMBER)
        state_numbers(&at);
    else if (call->kind == CALL_POWER)
        raise_counts(&at);
    else if (call->kind == CALL_RECALL)
        memcpy(out, slot, count * sizeof *slot);
    else if (call->kind == CALL_KEEP)
        memcpy(slot, a, count * sizeof *slot);
    else if (call->kind == CALL_START)
        for (size_t p = 0; p < count; p++)
            out[p] = model->starts[as_index(any_of(as_place(model->start_count), a[p]))];
    else
        call_on_whole_tables(&at);
}

void mcsa_call_tables(void *context, size_t which, size_t count, const double *a, const double *b,
                      double *out)
{
    mcsa_tables *tables = context;
    const table_call *call = &tables->plan->calls[which];
    if (tables->stopping || !call->for_record)
        run_call(tables, call, count, a, b, out);
}

void mcsa_reduce_store(mcsa_tables *tables, size_t store, size_t reduction, size_t count,
                       double *out)
{
    table_call call = {CALL_REDUCE, store, .reduction = reduction};
    run_call(tables, &call, count, NULL, NULL, out);
}
