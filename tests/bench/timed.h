/* What the benchmark's two C programs share. Each is called as
 *
 *     PROGRAM KIND COUNT STEPS [MODEL]
 *
 * and prints the seconds that the work took, and its answer. Reading the model is not timed. */
#ifndef TESTS_BENCH_TIMED_H
#define TESTS_BENCH_TIMED_H

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "io/model_file.h"

static const double GAMMA = 0.95, EPSILON = 0.1;

typedef struct {
    mcsa_arena *arena;
    uint64_t count, steps; /* paths or episodes, and the steps in each */
    const mcsa_mdp *mdp;
} bench_job;

typedef struct {
    const char *kind;
    double (*run)(bench_job job);
} bench_work;

static inline void must(mcsa_status status)
{
    if (status.code != MCSA_OK) {
        fprintf(stderr, "%s\n", status.message);
        exit(2);
    }
}

static inline double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Prints nothing for a kind of work that the program does not do. */
static inline int time_work(int count, char **words, const bench_work *work)
{
    MCSA_SCRATCH(arena);
    while (count >= 4 && work->kind && strcmp(work->kind, words[1]) != 0)
        work++;
    if (count < 4 || !work->kind)
        return count < 4;
    mcsa_mdp none = {0};
    mcsa_model model = {.mdp = &none};
    if (count > 4)
        must(mcsa_model_load(&arena, words[4], (mcsa_model_options){.gamma = &GAMMA}, &model));
    bench_job job = {&arena, strtoull(words[2], NULL, 10), strtoull(words[3], NULL, 10), model.mdp};
    double began = seconds(), answer = work->run(job);
    printf("%.9f %.17g\n", seconds() - began, answer);
    return 0;
}

#endif
