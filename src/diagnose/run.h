/* Runs the paths of a problem (run.c), and judges them against the answer that was found without
 * noise (status.c). */
#ifndef MCSA_DIAGNOSE_RUN_H
#define MCSA_DIAGNOSE_RUN_H

#include "base/status.h"
#include "diagnose/study.h"
#include "sa/bands.h"
#include "sa/descent.h"
#include "sa/step_size.h"

/* schedule.c: a sequence of steps in brief: as stretches over each of which they hardly change. */

/* 1e15 steps make 1,027 stretches. */
enum { MCSA_MOST_STRETCHES = 1100 };

typedef struct {
    size_t count;
    double alpha[MCSA_MOST_STRETCHES], length[MCSA_MOST_STRETCHES];
    double sum, sum_of_squares;
} mcsa_schedule;

/* Fails if it meets a step that is negative or not finite. */
mcsa_status mcsa_schedule_of(mcsa_steps steps, uint64_t last_k, mcsa_schedule *schedule);

/* The final variance that noise of variance 1 leaves where g has this slope. */
double mcsa_schedule_variance(const mcsa_schedule *schedule, double slope);

/* coordinates.c: linear changes of the unknowns, w = start + T u, in which a loss is about as
 * curved in every direction. If T T' is the inverse of the Hessian, then steps of 1/k in u are as
 * good as any.
 *
 * Away from its minimum a loss may be curved quite otherwise, so there are several to choose from.
 * One is renewed in stages, along the path that a descent without noise would take. */

/* In order of preference. */
enum {
    MCSA_BY_HESSIAN,
    MCSA_BY_STAGES,
    MCSA_BY_GRADIENTS,
    MCSA_BY_UNKNOWNS,
    MCSA_KINDS_OF_COORDINATES
};

typedef struct {
    size_t stages;          /* 0 if this kind does not suit the problem */
    const double *matrices; /* as in mcsa_change */
    const char *curvature;  /* what it was taken from, in words */
} mcsa_coordinates;

/* The study must have a minimiser. */
mcsa_status mcsa_coordinates_make(const mcsa_study *study, size_t kind, mcsa_coordinates *made);

/* Each stage but the last lasts until the steps have added up to this much more. */
#define MCSA_STAGE_LENGTH 0.25
enum { MCSA_MOST_STAGES = 400 };

/* The change, for these steps. It points to `first_k`, which needs room for every stage. */
mcsa_change mcsa_coordinates_change(mcsa_coordinates coordinates, mcsa_steps steps, uint64_t last_k,
                                    uint64_t *first_k);

typedef struct {
    mcsa_run_settings settings;   /* with a step */
    mcsa_coordinates coordinates; /* with no stages, for the literal recursion */
    mcsa_point pilot_sd;          /* with them: the final spread of trial paths */
} mcsa_plan;

/* conditions.c: the hypotheses of Theorem 2.1: on the slope of g, on the steps and on the noise. A
 * numerical probe can show that one is violated, but only the form of the problem can show that it
 * is met. */

enum { MCSA_CONDITIONS = 3 };

typedef struct {
    enum { MCSA_UNKNOWN, MCSA_MET, MCSA_VIOLATED } status;
    const char *reason;
} mcsa_condition;

mcsa_status mcsa_step_condition(mcsa_arena *arena, const char *step, mcsa_condition *found);

/* All three, for steps given as a formula in k. */
mcsa_status mcsa_check_conditions(const mcsa_study *study, const char *step, mcsa_condition *found);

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

/* tuning.c: the default descent: Equation 2.13 from the user's start, with steps c/(k+k0), after a
 * linear change of the unknowns. It aims to leave 1% of the excess loss, or of the loss's own unit
 * if that is less.
 *
 * Short trial runs, on random numbers of their own, choose the coordinates, c and k0. If no choice
 * is good enough, the batch grows, and then the number of steps. The minimiser shapes the
 * coordinates and scores the trials, but no path is ever moved towards it. */
mcsa_status mcsa_run_default_descent(const mcsa_study *study, mcsa_outcome *outcome);

#endif
