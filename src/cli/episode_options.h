/* The options of solve, estimate and learn that say which episodes are meant. */
#ifndef MCSA_CLI_EPISODE_OPTIONS_H
#define MCSA_CLI_EPISODE_OPTIONS_H

#include "cli/model_options.h"
#include "mc/learner.h"
#include "mc/returns.h"
#include "solver/termination.h"

/* The value of --epsilon, where it is a number. */
mcsa_status cli_epsilon(const cli_call *call, double *epsilon);

/* The value of --visit. */
mcsa_status cli_visit_rule(const cli_call *call, mcsa_visit_rule *rule);

/* The policy that --policy names, before any softening. */
mcsa_status cli_named_policy(const cli_call *call, const mcsa_model *model, mcsa_policy *policy);

/* The first horizon that cuts off at most a millionth of the largest possible value. */
uint64_t cli_ample_horizon(const mcsa_mdp *mdp);

typedef enum {
    CLI_HORIZON_GIVEN,
    CLI_HORIZON_AMPLE,
    CLI_EPISODES_END,       /* by themselves, so the horizon is never met */
    CLI_SINGLE_MOVES,       /* and no episodes */
    CLI_RANDOM_EPISODES_END /* though some policy's do not */
} cli_horizon_reason;

typedef struct {
    uint64_t last; /* T; MCSA_NO_HORIZON if none could be chosen */
    cli_horizon_reason reason;
} cli_horizon;

/* The horizon to sample with when none is given: under this policy, or, if it is NULL, under those
 * that a learner may try. */
mcsa_status cli_usual_horizon(const cli_call *call, const mcsa_mdp *mdp, const mcsa_policy *policy,
                              cli_horizon *horizon);

/* The value of --horizon, or else the usual one, or else a refusal. */
mcsa_status cli_read_horizon(const cli_call *call, const mcsa_mdp *mdp, const mcsa_policy *policy,
                             cli_horizon *horizon);

/* For JSON: NULL where no horizon cuts a return short. */
static inline const uint64_t *cli_horizon_met(const cli_horizon *horizon)
{
    return horizon->reason == CLI_EPISODES_END || horizon->reason == CLI_SINGLE_MOVES
               ? NULL
               : &horizon->last;
}

/* Some hours of sampling, for episodes run in blocks and for those run one by one. */
#define CLI_MOST_BLOCK_REWARDS 1e13
#define CLI_MOST_SERIAL_REWARDS 1e12

/* Refuses no episodes at all, and episodes that could draw too many rewards. */
mcsa_status cli_check_samples(double episodes, uint64_t horizon, double most_rewards);

/* One line on the horizon: where it came from, and the most that it cuts off. */
void cli_print_horizon(const mcsa_mdp *mdp, cli_horizon horizon);

/* learn_options.c: what `mcsa learn` was asked to run. */

typedef struct {
    const char *method; /* its name */
    mcsa_learning_plan plan;
    cli_horizon horizon;
} cli_learning;

mcsa_status cli_read_learning(const cli_call *call, const mcsa_model *model,
                              cli_learning *learning);

/* The command that runs another method on the same model with the same seed, quoted for a shell. */
const char *cli_learn_command(const cli_call *call, const char *method, bool keep_horizon);

#endif
