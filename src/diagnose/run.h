/* Runs the paths of a problem (run.c), and judges them against the answer that was found without
 * noise (status.c). */
#ifndef MCSA_DIAGNOSE_RUN_H
#define MCSA_DIAGNOSE_RUN_H

#include "diagnose/conditions.h"
#include "diagnose/coordinates.h"
#include "diagnose/schedule.h"
#include "sa/bands.h"

MCSA_BEGIN_DECLS

typedef struct {
    mcsa_run_settings settings;   /* with a step */
    mcsa_coordinates coordinates; /* with no stages, for the literal recursion */
    mcsa_point pilot_sd;          /* with them: the final spread of trial paths */
} mcsa_plan;

typedef enum { MCSA_NEAR_ROOT, MCSA_NOT_YET, MCSA_DIVERGED } mcsa_run_status;

typedef struct {
    mcsa_plan plan;
    mcsa_bands bands;
    mcsa_point root; /* NaN if none was found */
    size_t roots_seen;
    struct {
        double start, final, minimum; /* the final loss is the median over paths */
    } loss;
    double free_spread; /* how far the noise would scatter the paths, if g were zero */
    double radius;      /* how far the start and the noise alone could leave a path from the root */
    mcsa_run_status status;
    const char *reason;
    mcsa_condition conditions[MCSA_CONDITIONS];
} mcsa_outcome;

mcsa_descent mcsa_descent_of(const mcsa_study *study, mcsa_steps steps, size_t batch);

/* One run of the given plan, without the conditions. */
mcsa_status mcsa_run_plan(const mcsa_study *study, const mcsa_plan *plan, bool history,
                          mcsa_outcome *outcome);

/* Fills in the status, its reason and the final loss. It may move the study to another root. */
mcsa_status mcsa_judge(mcsa_study *study, const mcsa_schedule *schedule, mcsa_outcome *outcome);

MCSA_END_DECLS

#endif
