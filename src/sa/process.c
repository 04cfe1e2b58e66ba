#include "sa/process.h"

/* Draws are made ahead, about this many at a time, so one long path is fast too. More would crowd
 * the nearest cache. */
enum { DRAWS_AHEAD = 2 * MCSA_BLOCK };

typedef struct {
    mcsa_law law;
    mcsa_stream *stream; /* NULL for a constant */
    double *buffer;
    size_t rows, steps; /* rows for one step, and steps in a full buffer */
    size_t stride, left;
    const double *next;
} supply;

struct mcsa_simulation {
    mcsa_process process;
    mcsa_paths paths;
    supply noise, sample;
    double alpha[MCSA_BLOCK];
    size_t alphas_used, alphas_made;
    void *state;
};

static supply open_supply(mcsa_arena *arena, mcsa_law law, size_t rows, mcsa_source source,
                          uint64_t block, size_t paths)
{
    supply draws = {.law = law, .rows = rows, .steps = 1};
    if (law.family != MCSA_CONSTANT) {
        draws.stream = mcsa_stream_open(arena, source, block, paths);
        draws.stride = rows * paths;
        draws.steps = mcsa_max(1, DRAWS_AHEAD / draws.stride);
    }
    draws.next = draws.buffer = mcsa_alloc(arena, draws.steps * rows, paths * sizeof(double));
    for (size_t i = 0; !draws.stream && draws.buffer && i < rows * paths; i++)
        draws.buffer[i] = law.location;
    return draws;
}

/* How many steps the supply can serve, once it has been refilled if it was empty. */
static size_t steps_ready(supply *draws)
{
    if (!draws->stream)
        return SIZE_MAX;
    if (draws->left == 0) {
        mcsa_draw(draws->stream, draws->law, draws->steps * draws->rows, draws->buffer);
        draws->next = draws->buffer;
        draws->left = draws->steps;
    }
    return draws->left;
}

static void use_up(supply *draws, size_t steps)
{
    if (!draws->stream)
        return;
    draws->next += steps * draws->stride;
    draws->left -= steps;
}

mcsa_status mcsa_simulation_open(mcsa_arena *arena, const mcsa_process *process, mcsa_source source,
                                 uint64_t block, size_t paths, mcsa_simulation **simulation)
{
    if (paths < 1 || paths > MCSA_BLOCK)
        return mcsa_bad_input("a block holds 1 to %d paths, not %zu", MCSA_BLOCK, paths);
    MCSA_TRY(mcsa_law_validate(process->noise));
    MCSA_TRY(mcsa_law_validate(process->sample));
    mcsa_simulation *run = *simulation = MCSA_NEW(arena, mcsa_simulation, 1);
    if (!run)
        return mcsa_no_memory();
    size_t dimension = mcsa_max(1, process->dimension), row = paths * sizeof(double);
    run->process = *process;
    if (process->open) {
        run->paths = (mcsa_paths){0, paths, dimension, .w = mcsa_alloc(arena, dimension, row)};
        MCSA_TRY(mcsa_arena_status(arena));
        return process->open(process->recursion, arena, source, block, paths, &run->state);
    }
    run->noise = open_supply(arena, process->noise, dimension, mcsa_source_named(source, "noise"),
                             block, paths);
    run->sample = open_supply(arena, process->sample, mcsa_max(1, process->batch),
                              mcsa_source_named(source, "sample"), block, paths);
    run->paths = (mcsa_paths){
        .k = 1,
        .count = paths,
        .dimension = dimension,
        .w = mcsa_alloc(arena, dimension, row),
        .memory = mcsa_alloc(arena, process->memory_rows, row),
        .work = mcsa_alloc(arena, process->work_rows, row),
    };
    MCSA_TRY(mcsa_arena_status(arena));
    for (size_t j = 0; process->start && j < dimension; j++)
        for (size_t p = 0; p < paths; p++)
            run->paths.w[j * paths + p] = process->start[j];
    return mcsa_ok();
}

void *mcsa_simulation_state(const mcsa_simulation *simulation)
{
    return simulation->state;
}

static size_t alphas_ready(mcsa_simulation *run)
{
    if (run->alphas_used == run->alphas_made) {
        /* The chunks double, so a short path pays for few steps that it does not take. */
        run->alphas_made = mcsa_min(MCSA_BLOCK, run->paths.k - 1 + MCSA_LANES);
        run->alphas_used = 0;
        mcsa_fill_steps(run->process.steps, run->paths.k, run->alphas_made, run->alpha);
    }
    return run->alphas_made - run->alphas_used;
}

/* Takes `count` steps, whose sizes and draws are ready. */
static void take_steps(mcsa_simulation *run, size_t count)
{
    mcsa_paths *paths = &run->paths;
    mcsa_stretch stretch = {.count = count,
                            .alpha = run->alpha + run->alphas_used,
                            .noise = run->noise.next,
                            .sample = run->sample.next,
                            .noise_stride = run->noise.stride,
                            .sample_stride = run->sample.stride};
    if (run->process.along && paths->dimension * paths->count == 1) {
        run->process.along(run->process.recursion, paths, stretch);
    } else {
        for (size_t i = 0; i < count; i++, paths->k++) {
            mcsa_load_step(paths, stretch, i);
            run->process.step(run->process.recursion, paths);
        }
    }
    run->alphas_used += count;
    use_up(&run->noise, count);
    use_up(&run->sample, count);
}

const mcsa_paths *mcsa_advance_to(mcsa_simulation *simulation, uint64_t k)
{
    if (simulation->process.advance && simulation->paths.k < k) {
        simulation->process.advance(simulation->state, &simulation->paths, k);
        simulation->paths.k = k;
    }
    while (simulation->paths.k < k) {
        size_t count = mcsa_min(k - simulation->paths.k, alphas_ready(simulation));
        count = mcsa_min(count, steps_ready(&simulation->noise));
        count = mcsa_min(count, steps_ready(&simulation->sample));
        take_steps(simulation, count);
    }
    return &simulation->paths;
}
