#include "typed/sampled/simulator.h"

#include <float.h>

/* A path that decays geometrically would stick among the subnormal numbers, where arithmetic is
 * many times slower. So they are set to 0 this often. */
enum { FLUSH_EVERY = 1024 };

/* Steps that are drawn at once. Their draws fill whole rows of a stream, in a block of any size. */
enum { BATCH = MCSA_BLOCK / MCSA_PATH_MULTIPLE };

typedef struct {
    const mcsa_system *system;
    mcsa_source source;
    mcsa_path_job job;
    mcsa_formula *start, *update;
} compiled_job;

/* Each draw has a stream as wide as a whole block, whatever the number of paths, since that is
 * where the samplers are fastest. A narrower block spreads a row over several steps. */
struct mcsa_runner {
    const mcsa_system *system;
    mcsa_iteration iteration;
    mcsa_stream *streams[MCSA_SYSTEM_ROOM];
    double *draws;
    size_t used; /* steps of the batch */
};

static void draw_batch(mcsa_runner *runner, bool at_start)
{
    size_t values = BATCH * runner->iteration.paths;
    for (size_t j = 0; j < runner->system->draw_count; j++)
        if (runner->system->draws[j].at_start == at_start)
            mcsa_draw(runner->streams[j], runner->system->draws[j].law, values / MCSA_BLOCK,
                      runner->draws + j * values);
}

void mcsa_run_to(mcsa_runner *runner, uint64_t k)
{
    mcsa_iteration *iteration = &runner->iteration;
    while (iteration->k < k) {
        if (runner->used == BATCH) {
            draw_batch(runner, false);
            runner->used = 0;
        }
        size_t steps = mcsa_min(BATCH - runner->used, k - iteration->k);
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

void mcsa_skip_to(mcsa_runner *runner, uint64_t k)
{
    runner->iteration.k = k;
}

static mcsa_status run_block(const void *context, const mcsa_block *block)
{
    const compiled_job *compiled = context;
    const mcsa_system *system = compiled->system;
    size_t paths =
        (block->count + MCSA_PATH_MULTIPLE - 1) / MCSA_PATH_MULTIPLE * MCSA_PATH_MULTIPLE;
    mcsa_runner runner = {system, .used = BATCH};
    runner.draws = MCSA_NEW(block->arena, double, (system->draw_count + 1) * BATCH * paths);
    for (size_t j = 0; j < system->draw_count; j++)
        runner.streams[j] = mcsa_stream_open(
            block->arena, mcsa_source_numbered(compiled->source, j), block->index, MCSA_BLOCK);
    mcsa_iteration start;
    MCSA_TRY(mcsa_iteration_open(block->arena, compiled->start, paths, BATCH, &start));
    MCSA_TRY(mcsa_iteration_open(block->arena, compiled->update, paths, BATCH, &runner.iteration));
    MCSA_TRY(mcsa_arena_status(block->arena));
    draw_batch(&runner, true);
    mcsa_iterate(&start, 1, runner.draws);
    memcpy(runner.iteration.w, start.w, system->state_count * paths * sizeof *start.w);
    compiled->job.run(compiled->job.context, block, &runner);
    return mcsa_ok();
}

static void merge_block(void *context, const mcsa_block *block)
{
    const compiled_job *compiled = context;
    if (compiled->job.merge)
        compiled->job.merge(compiled->job.context, block);
}

/* An event is simulated as a uniform draw that falls below its chance. */
static mcsa_status compile_job(mcsa_arena *arena, compiled_job *compiled)
{
    const mcsa_system *system = compiled->system;
    formula_graph *graph = system->graph;
    formula_copier copier = mcsa_copier_open(arena, graph, graph);
    size_t count = system->state_count;
    node_id *outputs = MCSA_NEW(arena, node_id, 2 * count);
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
    MCSA_TRY(mcsa_compile_update(arena, graph, count, outputs, &compiled->start));
    return mcsa_compile_update(arena, graph, count, outputs + count, &compiled->update);
}

mcsa_status mcsa_run_paths(const mcsa_system *system, mcsa_source source, mcsa_path_job job)
{
    MCSA_SCRATCH(scratch);
    compiled_job compiled = {system, source, .job = job};
    MCSA_TRY(compile_job(&scratch, &compiled));
    /* A few long paths are still cut in two, for two cores. */
    size_t block_size = MCSA_BLOCK;
    while (block_size > MCSA_PATH_MULTIPLE && block_size >= job.paths)
        block_size /= 2;
    return mcsa_run_blocks(source.workers, (mcsa_job){.items = job.paths,
                                                      .block_size = block_size,
                                                      .tally_size = job.tally_size,
                                                      .run = run_block,
                                                      .merge = merge_block,
                                                      .context = &compiled});
}

double mcsa_step_cost(const mcsa_system *system)
{
    static const double ARITHMETIC = 0.06, FUNCTION = 1.5, POWER = 6, DRAW = 0.5;
    double cost = ARITHMETIC;
    for (node_id id = 0; id < system->graph->count; id++) {
        formula_node node = system->graph->nodes[id];
        if (node.depends & ON_PATH)
            cost += node.op == OP_COLUMN    ? DRAW
                    : node.op == OP_POWER   ? POWER
                    : node.op >= OP_SIGMOID ? FUNCTION
                                            : ARITHMETIC;
    }
    return cost;
}
