/* A finite Markov decision process, stored as a list of transitions sorted by state and action.
 * Memory is proportional to the number of transitions. */
#ifndef MCSA_MDP_MODEL_H
#define MCSA_MDP_MODEL_H

#include "mdp/policy.h"
#include "random/law.h"

MCSA_BEGIN_DECLS

/* Taking `action` in `state` leads to `next` and pays `reward`, with this probability. */
typedef struct {
    uint32_t state, action, next;
    double probability, reward;
} mcsa_transition;

/* What a model is built from. Transitions come in any order, and may share state, action and
 * next. A state with none is terminal. */
typedef struct {
    size_t states, transition_count;
    const mcsa_transition *transitions;
    double gamma;
    mcsa_law reward_noise;           /* added to every reward; must be centred on 0 */
    const char *const *state_names;  /* optional */
    const char *const *action_names; /* optional; indexed by a transition's `action` */
    size_t *culprit; /* optional: after a bad sum, gets the index of that pair's first transition */
} mcsa_mdp_spec;

typedef struct {
    mcsa_shape shape;
    double gamma;
    mcsa_law reward_noise;
    /* By pair. Its transitions run from first_transition[pair] up to the next pair's first. */
    size_t *first_transition;
    uint32_t *action;
    double *mean_reward; /* r(s,a) */
    /* By transition; those of probability 0 are left out. */
    uint32_t *next;
    double *probability, *reward;
    const char *const *state_names, *const *action_names; /* NULL where they are just numbers */
} mcsa_mdp;

/* Probabilities that miss a sum of 1 by no more than this are rescaled. */
#define MCSA_ROW_SUM_SLACK 1e-5

bool mcsa_sums_to_one(double sum);

mcsa_status mcsa_mdp_build(mcsa_arena *arena, mcsa_mdp_spec spec, mcsa_mdp **mdp);

const char *mcsa_state_name(mcsa_arena *arena, const mcsa_mdp *mdp, size_t state);
const char *mcsa_action_name(mcsa_arena *arena, const mcsa_mdp *mdp, size_t pair);

MCSA_END_DECLS

#endif
