#include "proofs_checks/support/sa/experiments.h"

static const uint64_t DEEPEST_STEP = 4000000000;
static const double OPERATIONS = 64, LARGEST_TERM = 8;

static double *uniform_rows(mcsa_check *check, mcsa_stream *stream, size_t rows)
{
    double *values = MCSA_ARRAY(check, double, rows *MCSA_BLOCK);
    mcsa_draw(stream, mcsa_law_of(MCSA_UNIFORM, 0, 1), rows, values);
    return values;
}

/* As a simulation would take it. */
static void take_step(const mcsa_process *process, mcsa_paths paths)
{
    if (process->along && paths.count * paths.dimension == 1)
        process->along(process->recursion, &paths,
                       (mcsa_stretch){1, &paths.alpha, paths.noise, .sample = paths.sample});
    else
        process->step(process->recursion, &paths);
}

void judge_any_step(mcsa_check *check, mcsa_process process,
                    double (*plain)(const mcsa_paths *before, size_t j, size_t p))
{
    static const size_t counts[] = {MCSA_BLOCK, 37, 1};
    mcsa_arena *arena = mcsa_check_arena(check);
    mcsa_stream *stream = mcsa_stream_open(arena, mcsa_arm_source(check), 0, MCSA_BLOCK);
    mcsa_must(check, mcsa_arena_status(arena));
    size_t dimension = mcsa_max(1, process.dimension);
    mcsa_paths before = {.dimension = dimension,
                         .w = uniform_rows(check, stream, dimension),
                         .noise = uniform_rows(check, stream, dimension),
                         .sample = uniform_rows(check, stream, mcsa_max(1, process.batch)),
                         .memory = MCSA_ARRAY(check, double, process.memory_rows *MCSA_BLOCK),
                         .work = MCSA_ARRAY(check, double, process.work_rows *MCSA_BLOCK)};
    double *w = MCSA_ARRAY(check, double, dimension *MCSA_BLOCK);

    mcsa_worst worst = {.relation = MCSA_EQUAL};
    for (before.k = 1; before.k < DEEPEST_STEP; before.k *= 3)
        for (size_t i = 0; i < MCSA_COUNT(counts); i++) {
            before.count = counts[i];
            before.alpha = exact_step(process.steps, before.k);
            mcsa_paths after = before;
            after.w = memcpy(w, before.w, dimension * before.count * sizeof *w);
            take_step(&process, after);
            for (size_t j = 0; j < dimension; j++)
                for (size_t p = 0; p < before.count; p++)
                    mcsa_worst_offer(&worst, w[j * before.count + p], plain(&before, j, p),
                                     mcsa_rounding(OPERATIONS, LARGEST_TERM));
        }
    mcsa_expect_worst(check, "one step on any lane, at k up to 1e9, against a plain one", worst);
}
