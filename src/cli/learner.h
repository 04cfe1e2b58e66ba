/* Runs the method that `mcsa learn` was asked for, and keeps score. */
#ifndef MCSA_CLI_LEARNER_H
#define MCSA_CLI_LEARNER_H

#include "cli/episode_options.h"
#include "cli/loss_curve.h"
#include "mc/control.h"

typedef struct {
    const mcsa_model *model;
    const char *method;
    bool is_basic;
    mcsa_control_plan plan; /* MC Basic uses only its discount, horizon and epsilon */
    const char *epsilon_rule;

    uint64_t episodes, rewards, iterations;
    double epsilon; /* the last one used */
    mcsa_returns returns;
    mcsa_policy greedy; /* deterministic */
    const bool *tied;   /* by pair */
    cli_loss_curve curve;
} cli_learner;

mcsa_status cli_learn(const cli_call *call, const mcsa_model *model, cli_learner *learner);

#endif
