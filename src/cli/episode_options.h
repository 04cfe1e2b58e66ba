/* The options of solve, estimate and learn that say which episodes are meant. */
#ifndef MCSA_CLI_EPISODE_OPTIONS_H
#define MCSA_CLI_EPISODE_OPTIONS_H

#include "cli/model_options.h"

/* The value of --epsilon, where it is a number. */
mcsa_status cli_epsilon(const cli_call *call, double *epsilon);

/* The policy that --policy names, before any softening. */
mcsa_status cli_named_policy(const cli_call *call, const mcsa_model *model, mcsa_policy *policy);

/* The first horizon that cuts off at most a millionth of the largest possible value. */
uint64_t cli_ample_horizon(const mcsa_mdp *mdp);

/* The value of --horizon, or else the ample one. */
mcsa_status cli_horizon(const cli_call *call, const mcsa_mdp *mdp, uint64_t *horizon);

/* Some hours of sampling, for episodes run in blocks and for those run one by one. */
#define CLI_MOST_BLOCK_REWARDS 1e13
#define CLI_MOST_SERIAL_REWARDS 1e12

/* Refuses no episodes at all, and episodes that could draw too many rewards. */
mcsa_status cli_check_samples(double episodes, uint64_t horizon, double most_rewards);

/* One line on the horizon: where it came from, and the most that it cuts off. */
void cli_print_horizon(const cli_call *call, const mcsa_mdp *mdp, uint64_t horizon);

#endif
