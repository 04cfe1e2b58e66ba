/* Runs the paths of a system, a block at a time. */
#ifndef MCSA_TYPED_SIMULATOR_H
#define MCSA_TYPED_SIMULATOR_H

#include "formula/iteration.h"
#include "sa/measure.h"
#include "typed/language/system.h"

/* A number that a simulation shows: a scalar state, an entry of a table, or its TABLE_MAX,
 * TABLE_MIN or TABLE_ROW_MEAN over every entry. */
typedef struct {
    size_t state, place, reduction;
} mcsa_coordinate;

typedef struct {
    size_t count;
    const mcsa_coordinate *coordinates;
    bool are_records; /* so that what they show of step k is known only after it */
} mcsa_watched;

/* The system as a process with those coordinates. Both must outlive it. */
mcsa_status mcsa_typed_ensemble(mcsa_arena *arena, const mcsa_system *system, mcsa_watched watched,
                                mcsa_source source, uint64_t paths, mcsa_ensemble *ensemble);

/* A judge drives that process itself, and may change its states on the way. */

/* The paths of one block. They start at k = 1. */
typedef struct mcsa_runner mcsa_runner;

void mcsa_run_to(mcsa_runner *runner, uint64_t k);

/* A state's present value on each path. The caller may change it. */
double *mcsa_state_row(const mcsa_runner *runner, size_t state);

/* The same for one entry of a table, which is copied. */
void mcsa_read_entry(const mcsa_runner *runner, size_t state, size_t place, double *row);

/* As mcsa_job, with a path for an item. */
typedef struct {
    uint64_t paths;
    size_t tally_size;
    void (*run)(const void *context, const mcsa_block *block, mcsa_runner *runner);
    void (*merge)(void *context, const mcsa_block *block); /* optional */
    void *context;
} mcsa_path_job;

mcsa_status mcsa_run_paths(const mcsa_system *system, mcsa_source source, mcsa_path_job job);

/* About how many nanoseconds a step of one path takes. Budgets are kept in these units and not by
 * the clock, so that they change no result. */
double mcsa_step_cost(const mcsa_system *system);

/* The same for starting a path, which counts only if it has tables to fill. */
double mcsa_start_cost(const mcsa_system *system);

#endif
