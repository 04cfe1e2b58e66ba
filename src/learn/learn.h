/* What `learn` adds to the chapter. */
#ifndef MCSA_LEARN_LEARN_H
#define MCSA_LEARN_LEARN_H

#include "mc/learner.h"
#include "mdp/model.h"

/* loss_curve.c: how much a greedy policy loses against the optimal one, exactly, as it learns. */

enum { MCSA_MOST_LOSSES = 256 };

/* Values and losses are NaN where they are not finite, as can happen at discount 1. */
typedef struct {
    const mcsa_mdp *mdp;
    mcsa_workers workers;
    double *optimal, *v; /* v is of the policy last recorded */
    double *recorded;    /* that policy */
    double error_bound;  /* of the optimal values */
    double least_reward; /* in size, among those that are not 0 */
    size_t count;
    double episodes[MCSA_MOST_LOSSES], rewards[MCSA_MOST_LOSSES];
    double mean[MCSA_MOST_LOSSES], worst[MCSA_MOST_LOSSES]; /* over the states that have actions */
} mcsa_loss_curve;

mcsa_status mcsa_loss_curve_open(mcsa_arena *arena, const mcsa_mdp *mdp, mcsa_workers workers,
                                 mcsa_loss_curve *curve);

/* Runs the learner to its end, and records its losses on the way. */
mcsa_status mcsa_learn_and_score(mcsa_learner *learner, mcsa_loss_curve *curve);

/* There is no optimum where the best values are not finite. */
typedef enum { MCSA_OPTIMAL, MCSA_NOT_OPTIMAL, MCSA_NO_OPTIMUM } mcsa_optimality;

/* Of the policy last recorded. */
mcsa_optimality mcsa_loss_verdict(const mcsa_loss_curve *curve);

/* Runs a plan that samples from every pair on the curve's model. Gives the rewards that it drew if
 * it ended at the optimum; 0 if it did not, or would take long. */
mcsa_status mcsa_try_plan(const mcsa_loss_curve *curve, mcsa_learning_plan plan, mcsa_source source,
                          uint64_t *rewards);

/* certainty_equivalence.c: sample N single moves from each pair,
 * take their frequencies and mean rewards for the model, and solve that model exactly.
 *
 * This is not Monte Carlo control, since it builds a model. A return carries the noise of a whole
 * episode, and a move only its own, so it tells apart actions that returns cannot. */

/* The plan's `episodes` is N. Earlier iterations use N/4, N/16, ..., to show the progress. */
mcsa_learning_plan mcsa_certainty_plan(double gamma, size_t pairs);

#endif
