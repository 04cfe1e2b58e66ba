/* A random recursion w[k+1] = F(w[k], alpha[k], fresh draws), run on a block of paths at once.
 *
 * Each algorithm in this folder turns its own description into a process; measure.h runs any
 * process over many blocks. Per-path data is stored in rows: entry j of path p is at
 * [j * count + p]. */
#ifndef MCSA_SA_PROCESS_H
#define MCSA_SA_PROCESS_H

#include "random/law.h"
#include "sa/step_size.h"

MCSA_BEGIN_DECLS

/* What a callback can see as step k is taken. */
typedef struct {
    uint64_t k; /* counts from 1 */
    size_t count, dimension;
    double alpha;         /* alpha[k] */
    double *w;            /* w[k]: a row for each coordinate */
    const double *noise;  /* this step's noise: a row for each coordinate */
    const double *sample; /* this step's samples x: `batch` rows, independent of the noise */
    double *memory;       /* `memory_rows` rows for callbacks to keep history in; zero at first */
    double *work;         /* `work_rows` rows for the recursion itself */
} mcsa_paths;

/* A quantity computed for a whole block: g(w), a gradient, a noise term or a random step.
 * It runs on any thread, so it may write only to `out` and paths->memory. */
typedef struct {
    void (*evaluate)(const void *context, const mcsa_paths *paths, double *out);
    const void *context;
} mcsa_field;

/* Evaluates an optional field into `out`, or else gives `otherwise`. */
static inline const double *mcsa_field_or(mcsa_field field, const mcsa_paths *paths, double *out,
                                          const double *otherwise)
{
    if (!field.evaluate)
        return otherwise;
    field.evaluate(field.context, paths, out);
    return out;
}

/* The sizes and the draws of several steps in a row. */
typedef struct {
    size_t count;
    const double *alpha, *noise, *sample;
    size_t noise_stride, sample_stride;
} mcsa_stretch;

/* Shows the paths the i-th of those steps. */
MCSA_INLINE void mcsa_load_step(mcsa_paths *paths, mcsa_stretch stretch, size_t i)
{
    paths->alpha = stretch.alpha[i];
    paths->noise = stretch.noise + i * stretch.noise_stride;
    paths->sample = stretch.sample + i * stretch.sample_stride;
}

typedef struct {
    size_t dimension;    /* 0 means 1 */
    const double *start; /* w[1]; NULL for the origin */
    mcsa_steps steps;
    mcsa_law noise, sample;
    size_t batch; /* 0 means 1 */
    size_t memory_rows, work_rows;
    void (*step)(const void *recursion, const mcsa_paths *paths);
    const void *recursion; /* must outlive the process */
    /* Optional: takes the place of `step` for a lone path with one coordinate. It takes every
     * step of the stretch, and advances path->k. */
    void (*along)(const void *recursion, mcsa_paths *path, mcsa_stretch stretch);

    /* Optional: a recursion that makes its own draws, as a typed one does, needs just these, the
     * dimension and `recursion`. `open` starts a block, and `advance` puts w[k] in its paths. */
    mcsa_status (*open)(const void *recursion, mcsa_arena *arena, mcsa_source source,
                        uint64_t block, size_t paths, void **state);
    void (*advance)(void *state, const mcsa_paths *paths, uint64_t k);
    size_t block_size; /* such a recursion chooses how many paths run together */
} mcsa_process;

/* The caller owns the loop: open, advance, read the paths, advance again. */
typedef struct mcsa_simulation mcsa_simulation;

mcsa_status mcsa_simulation_open(mcsa_arena *arena, const mcsa_process *process, mcsa_source source,
                                 uint64_t block, size_t paths, mcsa_simulation **simulation);

/* Steps until w holds w[k]. In the result, alpha, noise and sample are those of the step just
 * taken. */
const mcsa_paths *mcsa_advance_to(mcsa_simulation *simulation, uint64_t k);

/* What the process's own `open` made. */
void *mcsa_simulation_state(const mcsa_simulation *simulation);

MCSA_END_DECLS

#endif
