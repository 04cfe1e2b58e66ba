#include "proofs_checks/support/sa/experiments.h"

#include <math.h>

enum { PARTIAL_BLOCK = 37, PATHS = (MANY_BLOCKS - 1) * MCSA_BLOCK + PARTIAL_BLOCK };

static void judge_starts(mcsa_check *check, mcsa_ensemble ensemble, double *w)
{
    mcsa_must(check, mcsa_values_at(ensemble, 1, (uint64_t[]){1}, w));
    size_t elsewhere = 0;
    for (size_t p = 0; p < PATHS; p++)
        elsewhere += w[p] != *ensemble.process.start;
    mcsa_expect(check, "paths that do not begin at the start", (double)elsewhere, MCSA_EQUAL, 0, 0);
}

static void judge_fresh_blocks(mcsa_check *check, const double *w)
{
    fingerprint *prints = MCSA_ARRAY(check, fingerprint, MANY_BLOCKS);
    for (size_t block = 0; block < MANY_BLOCKS; block++)
        memcpy(&prints[block], w + block * MCSA_BLOCK, sizeof *prints);
    expect_no_repeats(check, "blocks of paths that repeat another", MANY_BLOCKS, prints);
}

static void judge_measurements(mcsa_check *check, mcsa_ensemble ensemble, const double *w)
{
    const mcsa_tube tube = {2, 2, &ROOT, 0.5};
    double sum = 0, squares = 0, outside = 0, impossible = 0;
    for (size_t p = 0; p < PATHS; p++) {
        double error = w[p] - ROOT;
        sum += error;
        squares += error * error;
        outside += fabs(error) >= tube.radius;
        impossible += !(fabs(error) <= 1);
    }
    mcsa_expect(check, "paths that end where no sample lies", impossible, MCSA_EQUAL, 0, 0);

    mcsa_moments moments;
    uint64_t leavers;
    mcsa_must(check, mcsa_moments_at(ensemble, 1, &tube.last_k, &moments));
    mcsa_must(check, mcsa_count_leaving(ensemble, tube, &leavers));
    double measured[] = {(double)moments.count, moments.mean - ROOT,
                         mcsa_mean_square_about(moments, ROOT), (double)leavers};
    double plain[] = {PATHS, sum / PATHS, squares / PATHS, outside};
    mcsa_expect_all(check, "a count or a moment, against a plain sum", MCSA_COUNT(plain), measured,
                    MCSA_EQUAL, plain, mcsa_rounding(PATHS, 1));
}

/* A step of 1 takes each path to its sample. */
void judge_every_path(mcsa_check *check)
{
    mcsa_process one_step = mean_estimation(check, mcsa_law_of(MCSA_UNIFORM, 0, 1),
                                            mcsa_harmonic_steps(), LONG_RUN_DISTANCE);
    mcsa_ensemble ensemble = {one_step, mcsa_arm_source(check), PATHS};
    double *w = MCSA_ARRAY(check, double, PATHS);
    judge_starts(check, ensemble, w);
    mcsa_must(check, mcsa_values_at(ensemble, 1, (uint64_t[]){2}, w));
    judge_fresh_blocks(check, w);
    judge_measurements(check, ensemble, w);
}

enum { NARROW = 3, DIMENSION = 2, BATCH = 3 };

/* A second stream at the same address, which is read a whole number of steps at a time. */
enum { STEPS_AT_ONCE = 100 };
typedef struct {
    mcsa_stream *stream;
    mcsa_law law;
    size_t rows;
    double draws[STEPS_AT_ONCE * BATCH * NARROW];
} replay;

typedef struct {
    mcsa_steps steps;
    replay noise, sample;
    uint64_t taken, wrong;
} audit;

static replay replay_of(mcsa_check *check, const char *purpose, mcsa_law law, size_t rows)
{
    mcsa_source source = mcsa_source_named(mcsa_arm_source(check), purpose);
    return (replay){mcsa_stream_open(mcsa_check_arena(check), source, 0, NARROW), law,
                    .rows = rows};
}

static bool are_next(replay *from, uint64_t taken, const double *shown)
{
    size_t step = taken % STEPS_AT_ONCE, count = from->rows * NARROW;
    if (step == 0)
        mcsa_draw(from->stream, from->law, STEPS_AT_ONCE * from->rows, from->draws);
    bool same = true;
    for (size_t i = 0; i < count; i++)
        same &= shown[i] == from->draws[step * count + i];
    return same;
}

static void audit_step(const void *recursion, const mcsa_paths *paths)
{
    audit *seen = *(audit *const *)recursion;
    bool right_noise = are_next(&seen->noise, seen->taken, paths->noise);
    bool right_samples = are_next(&seen->sample, seen->taken, paths->sample);
    uint64_t k = ++seen->taken;
    double alpha = exact_step(seen->steps, k);
    bool right_size = fabs(paths->alpha - alpha) <= mcsa_rounding(4, alpha);
    seen->wrong += !(paths->k == k && right_size && right_noise && right_samples);
}

void judge_every_draw(mcsa_check *check)
{
    audit *seen = MCSA_ARRAY(check, audit, 1);
    *seen = (audit){mcsa_harmonic_steps(), replay_of(check, "noise", mcsa_normal(0, 1), DIMENSION),
                    .sample = replay_of(check, "sample", mcsa_law_of(MCSA_UNIFORM, 0, 1), BATCH)};
    mcsa_process process = {.dimension = DIMENSION,
                            .steps = seen->steps,
                            .noise = seen->noise.law,
                            .sample = seen->sample.law,
                            .batch = BATCH,
                            .step = audit_step,
                            .recursion = &seen};
    mcsa_simulation *simulation;
    mcsa_must(check, mcsa_simulation_open(mcsa_check_arena(check), &process, mcsa_arm_source(check),
                                          0, NARROW, &simulation));
    mcsa_advance_to(simulation, DEEPEST + 1);
    mcsa_expect(check, "steps taken", (double)seen->taken, MCSA_EQUAL, DEEPEST, 0);
    mcsa_expect(check, "steps shown a wrong k, size or draw", (double)seen->wrong, MCSA_EQUAL, 0,
                0);
}
