/* The values of a chain of any size, by van der Vorst's BiCGSTAB.
 *
 * A chain that mixes quickly needs nothing more. When progress stalls, elimination (factors.h)
 * preconditions the iteration, with more effort each time it stalls again. */
#ifndef MCSA_SOLVER_LINEAR_H
#define MCSA_SOLVER_LINEAR_H

#include "solver/components.h"

enum { MCSA_LINEAR_VECTORS = 7 };

typedef struct {
    mcsa_chain chain;
    size_t effort;   /* of the elimination, 0 for none; kept from one policy to the next */
    double noise;    /* the residual that the latest solution left, its own rounding aside */
    double rounding; /* of its largest value, outliers aside */
    bool one_scale;  /* no value is an outlier; set once large ones are seen to cancel into small */
    double median_reward; /* in size, over the whole model */
    double *vectors[MCSA_LINEAR_VECTORS];
    float *rounded;
} mcsa_linear_solver;

mcsa_status mcsa_linear_open(mcsa_arena *arena, const mcsa_mdp *mdp, mcsa_workers workers,
                             mcsa_linear_solver *linear);

/* Turns the guess v into the chain's values, to a residual within `target` or down to rounding. */
mcsa_status mcsa_linear_solve(mcsa_linear_solver *linear, double target, double *v);

#endif
