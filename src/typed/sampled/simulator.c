#include "typed/sampled/simulator.h"

#include <float.h>

#include "typed/sampled/tables.h"

/* A path that decays geometrically would stick among the subnormal numbers, where arithmetic is
 * many times slower. So they are set to 0 this often. */
enum { FLUSH_EVERY = 1024 };

/* In cells of 8 bytes: the tables of a block that would stay in the cache, those of one path, and
 * those of all the blocks that are running. */
enum { CACHED_CELLS = 1 << 16, MOST_PATH_CELLS = 32000000, MOST_CELLS = 2 * MOST_PATH_CELLS };

typedef struct {
    const mcsa_system *system;
    mcsa_watched watched;
    mcsa_formula *start, *update;
    mcsa_table_plan tables;
    size_t path_multiple;
    bool narrow; /* there is one path, or one vector of them */
} compiled_system;

/* Each draw has a stream as wide as a whole block, whatever the number of paths, since that is
 * where the samplers are fastest. A narrower block spreads a row over several steps.
 *
 * A few paths must get the numbers that they would have as the first of MCSA_PATH_MULTIPLE. Those
 * of each come from a few of the stream's lanes in turn, so just these lanes are run. */
enum { LANES_OF_A_PATH = MCSA_BLOCK / MCSA_PATH_MULTIPLE };

struct mcsa_runner {
    const compiled_system *compiled;
    const mcsa_system *system;
    mcsa_iteration iteration;
    mcsa_stream **streams;
    double *draws;
    size_t batch, used; /* steps that are drawn at once, which fill whole rows of a stream */
    mcsa_tables tables;
};

MCSA_INLINE void draw_narrow(mcsa_stream **lanes, mcsa_law law, size_t paths, double *out)
{
    double values[MCSA_PATH_MULTIPLE * MCSA_LANES];
    for (size_t lane = 0; lane < LANES_OF_A_PATH; lane++) {
        mcsa_draw(lanes[lane], law, MCSA_PATH_MULTIPLE, values);
        for (size_t row = 0; row < MCSA_PATH_MULTIPLE; row++)
            memcpy(out + (row * LANES_OF_A_PATH + lane) * paths, values + row * paths,
                   paths * sizeof *out);
    }
}

static void draw_batch(mcsa_runner *runner, bool at_start)
{
    size_t values = runner->batch * runner->iteration.paths;
    for (size_t j = 0; j < runner->system->draw_count; j++) {
        mcsa_noise draw = runner->system->draws[j];
        double *out = runner->draws + j * values;
        if (draw.at_start != at_start)
            continue;
        if (!runner->compiled->narrow)
            mcsa_draw(runner->streams[j], draw.law, values / MCSA_BLOCK, out);
        else if (runner->iteration.paths == 1)
            draw_narrow(runner->streams + j * LANES_OF_A_PATH, draw.law, 1, out);
        else
            draw_narrow(runner->streams + j * LANES_OF_A_PATH, draw.law, MCSA_LANES, out);
    }
}

void mcsa_run_to(mcsa_runner *runner, uint64_t k)
{
    mcsa_iteration *iteration = &runner->iteration;
    while (iteration->k < k) {
        if (runner->used == runner->batch) {
            draw_batch(runner, false);
            runner->used = 0;
        }
        size_t steps = mcsa_min(runner->batch - runner->used, k - iteration->k);
        runner->tables.stopping = iteration->k + 1 == k;
        steps -= runner->tables.plan && steps > 1 && iteration->k + steps == k;
        mcsa_iterate(iteration, steps, runner->draws + runner->used * iteration->paths);
        runner->used += steps;
        if (iteration->k % FLUSH_EVERY == 1)
            for (size_t i = 0; i < runner->system->state_count * iteration->paths; i++)
                iteration->w[i] = fabs(iteration->w[i]) < DBL_MIN ? 0 : iteration->w[i];
    }
}

double *mcsa_state_row(const mcsa_runner *runner, size_t state)
{
    return runner->iteration.w + state * runner->iteration.paths;
}

static void read_entries(const mcsa_runner *runner, size_t state, size_t place, size_t count,
                         double *row)
{
    if (runner->system->states[state].layout == MCSA_SCALAR) {
        memcpy(row, mcsa_state_row(runner, state), count * sizeof *row);
        return;
    }
    size_t store = runner->tables.plan->store_of_state[state];
    size_t stride = runner->tables.plan->stores[store].stride;
    for (size_t p = 0; p < count; p++)
        row[p] = runner->tables.cells[store][p * stride + place];
}

void mcsa_read_entry(const mcsa_runner *runner, size_t state, size_t place, double *row)
{
    read_entries(runner, state, place, runner->iteration.paths, row);
}

static void advance(void *state, const mcsa_paths *paths, uint64_t k)
{
    mcsa_runner *runner = state;
    mcsa_watched watched = runner->compiled->watched;
    mcsa_run_to(runner, k + watched.are_records);
    for (size_t j = 0; j < watched.count; j++) {
        mcsa_coordinate at = watched.coordinates[j];
        double *row = paths->w + j * paths->count;
        if (at.reduction)
            mcsa_reduce_store(&runner->tables, runner->tables.plan->store_of_state[at.state],
                              at.reduction, paths->count, row);
        else
            read_entries(runner, at.state, at.place, paths->count, row);
    }
}

static mcsa_status open_runner(const void *recursion, mcsa_arena *arena, mcsa_source source,
                               uint64_t block, size_t count, void **state)
{
    const compiled_system *compiled = recursion;
    const mcsa_system *system = compiled->system;
    size_t multiple = compiled->path_multiple,
           batch = compiled->narrow ? MCSA_BLOCK : MCSA_BLOCK / multiple;
    size_t paths = (count + multiple - 1) / multiple * multiple;
    mcsa_runner *runner = *state = MCSA_NEW(arena, mcsa_runner, 1);
    if (!runner)
        return mcsa_no_memory();
    *runner = (mcsa_runner){compiled, system, .batch = batch, .used = batch};
    runner->draws = MCSA_NEW(arena, double, (system->draw_count + 1) * batch * paths);
    size_t lanes = compiled->narrow ? LANES_OF_A_PATH : 1;
    runner->streams = MCSA_NEW(arena, mcsa_stream *, system->draw_count * lanes);
    for (size_t i = 0; runner->streams && i < system->draw_count * lanes; i++) {
        mcsa_source own = mcsa_source_numbered(source, i / lanes);
        own.first_path = i % lanes * MCSA_PATH_MULTIPLE;
        runner->streams[i] =
            mcsa_stream_open(arena, own, block, compiled->narrow ? paths : MCSA_BLOCK);
    }
    mcsa_iteration start;
    MCSA_TRY(mcsa_iteration_open(arena, compiled->start, paths, batch, &start));
    MCSA_TRY(mcsa_iteration_open(arena, compiled->update, paths, batch, &runner->iteration));
    if (system->model)
        MCSA_TRY(mcsa_tables_open(arena, &compiled->tables, source, paths, &runner->tables));
    MCSA_TRY(mcsa_arena_status(arena));
    if (system->model)
        start.caller = runner->iteration.caller =
            (formula_caller){mcsa_call_tables, &runner->tables};
    draw_batch(runner, true);
    mcsa_iterate(&start, 1, runner->draws);
    memcpy(runner->iteration.w, start.w, system->state_count * paths * sizeof *start.w);
    return mcsa_ok();
}

/* An event is simulated as a uniform draw that falls below its chance. */
static mcsa_status starts_and_updates(mcsa_arena *arena, const mcsa_system *system, node_id **nodes)
{
    formula_graph *graph = system->graph;
    formula_copier copier = mcsa_copier_open(arena, graph, graph);
    size_t count = system->state_count;
    node_id *outputs = *nodes = MCSA_NEW(arena, node_id, 2 * count);
    if (!copier.copies || !outputs)
        return mcsa_no_memory();
    for (size_t j = 0; j < system->draw_count; j++)
        if (system->draws[j].is_event) {
            node_id uniform = mcsa_node_name(graph, OP_COLUMN, j);
            node_id chance = mcsa_copy(&copier, system->draws[j].chance);
            mcsa_copy_as(&copier, uniform, mcsa_node(graph, OP_LESS, uniform, chance));
        }
    for (size_t i = 0; i < count; i++) {
        outputs[i] = mcsa_copy(&copier, system->states[i].start);
        outputs[count + i] = mcsa_copy(&copier, system->states[i].next);
    }
    return mcsa_ok();
}

static mcsa_status compile(mcsa_arena *arena, compiled_system *compiled)
{
    const mcsa_system *system = compiled->system;
    size_t count = system->state_count;
    node_id *nodes;
    MCSA_TRY(starts_and_updates(arena, system, &nodes));
    if (system->model)
        return mcsa_lower_tables(arena, system, nodes, &compiled->tables, &compiled->start,
                                 &compiled->update);
    MCSA_TRY(mcsa_compile_update(arena, system->graph, count, nodes, &compiled->start));
    return mcsa_compile_update(arena, system->graph, count, nodes + count, &compiled->update);
}

/* A few long paths are still cut in two, for two cores. Large tables make for smaller blocks. */
static size_t block_size_for(uint64_t paths, size_t path_cells)
{
    size_t size = MCSA_BLOCK;
    while (size > MCSA_PATH_MULTIPLE && (size >= paths || size * path_cells > CACHED_CELLS))
        size /= 2;
    while (size > 1 && size * path_cells > MOST_PATH_CELLS / 2)
        size /= 2;
    return size;
}

mcsa_status mcsa_typed_ensemble(mcsa_arena *arena, const mcsa_system *system, mcsa_watched watched,
                                mcsa_source source, uint64_t paths, mcsa_ensemble *ensemble)
{
    compiled_system *compiled = MCSA_NEW(arena, compiled_system, 1);
    if (!compiled)
        return mcsa_no_memory();
    *compiled = (compiled_system){system, .watched = watched};
    MCSA_TRY(compile(arena, compiled));
    size_t cells = compiled->tables.path_cells, block_size = block_size_for(paths, cells);
    if (cells > MOST_PATH_CELLS)
        return mcsa_bad_input("a path needs tables of %zu entries in all, and may have %d", cells,
                              MOST_PATH_CELLS);
    compiled->narrow = paths <= MCSA_LANES && block_size == MCSA_PATH_MULTIPLE && !source.rng;
    size_t narrow_width = paths == 1 ? 1 : MCSA_LANES;
    compiled->path_multiple =
        compiled->narrow ? narrow_width : mcsa_min(block_size, MCSA_PATH_MULTIPLE);
    source.workers.threads = (int)mcsa_min((size_t)mcsa_thread_count(source.workers),
                                           MOST_CELLS / mcsa_max(1, block_size * cells));
    mcsa_process process = {watched.count, .recursion = compiled, .open = open_runner,
                            .advance = advance, .block_size = block_size};
    *ensemble = (mcsa_ensemble){process, source, paths};
    return mcsa_ok();
}

static void run_job(const void *context, mcsa_simulation *simulation, const mcsa_block *block)
{
    const mcsa_path_job *job = context;
    job->run(job->context, block, mcsa_simulation_state(simulation));
}

static void merge_job(void *context, const mcsa_block *block)
{
    const mcsa_path_job *job = context;
    job->merge(job->context, block);
}

mcsa_status mcsa_run_paths(const mcsa_system *system, mcsa_source source, mcsa_path_job job)
{
    MCSA_SCRATCH(scratch);
    mcsa_ensemble ensemble;
    MCSA_TRY(
        mcsa_typed_ensemble(&scratch, system, (mcsa_watched){0}, source, job.paths, &ensemble));
    return mcsa_observe(
        ensemble, (mcsa_observer){job.tally_size, run_job, job.merge ? merge_job : NULL, &job});
}

/* Only its counts are of use. They are 0 if there are no tables, or no memory to plan them. */
static mcsa_table_plan plan_of(const mcsa_system *system)
{
    MCSA_SCRATCH(scratch);
    mcsa_table_plan plan = {0};
    node_id nodes[2 * MCSA_SYSTEM_ROOM];
    for (size_t i = 0; system->model && i < system->state_count; i++) {
        nodes[i] = system->states[i].start;
        nodes[system->state_count + i] = system->states[i].next;
    }
    if (system->model)
        mcsa_lower_tables(&scratch, system, nodes, &plan, NULL, NULL);
    return plan;
}

double mcsa_step_cost(const mcsa_system *system)
{
    static const double ARITHMETIC = 0.06;
    static const double costs[] = {[OP_COLUMN] = 0.5,  [OP_POWER] = 6,      [OP_GAMMA] = 80,
                                   [OP_SIGMOID] = 1.5, [OP_SOFTPLUS] = 1.5, [OP_FUNCTION] = 1.5};
    double cost = ARITHMETIC + plan_of(system).step_cost;
    for (node_id id = 0; id < system->graph->count; id++) {
        formula_node node = system->graph->nodes[id];
        if (node.depends & ON_PATH)
            cost += fmax(ARITHMETIC, costs[node.op]);
    }
    return cost;
}

double mcsa_start_cost(const mcsa_system *system)
{
    static const double CELL = 3;
    return CELL * (double)plan_of(system).path_cells;
}
