/* Sizes and tolerances that follow from a model's rewards and its discount. */
#ifndef MCSA_SUPPORT_MDP_BOUNDS_H
#define MCSA_SUPPORT_MDP_BOUNDS_H

#include "mdp/model.h"

size_t transition_count(const mcsa_mdp *mdp);
bool has_terminal_state(const mcsa_mdp *mdp);

/* The largest |reward| before noise, or 1 if all are 0. */
double reward_scale(const mcsa_mdp *mdp);

/* A horizon T with gamma^(T+1) below the rounding error of 1. */
uint64_t endless_horizon(const mcsa_mdp *mdp);

/* 1 + ratio + ... + ratio^T */
double geometric_sum(double ratio, uint64_t horizon);

/* How far a return up to this horizon can lie from its mean. The noise must be bounded. */
double return_reach(const mcsa_mdp *mdp, uint64_t horizon);

/* Bounds on rounding: in an expected return up to a horizon, and in a value that is solved for. */
double return_tolerance(const mcsa_mdp *mdp, uint64_t horizon);
double value_tolerance(const mcsa_mdp *mdp);

#endif
