/* Exact answers for a model, twice over: the oracles', and the library's. */
#ifndef PROOFS_CHECKS_SUPPORT_MDP_ANSWERS_H
#define PROOFS_CHECKS_SUPPORT_MDP_ANSWERS_H

#include "proofs_checks/support/mdp/models.h"

/* oracles.c: Answers for a finite MDP by the slowest and plainest means: series summed term by
 * term, and policies tried one by one. They read the list of transitions and call nothing in
 * src/mdp. */

/* sum_a pi(a|s) x(s,a) and max_a x(s,a), by state; 0 where terminal. */
values oracle_average(mcsa_check *check, mcsa_policy policy, values by_pair);
values oracle_max(mcsa_check *check, const mcsa_shape *shape, values by_pair);

/* r(s,a), and r(s,a) + gamma sum_s' p(s'|s,a) v(s'), by pair. */
values oracle_reward(mcsa_check *check, const mcsa_mdp *mdp);
values oracle_look_ahead(mcsa_check *check, const mcsa_mdp *mdp, values v);

/* The mean and the variance of sum_{t=0..T} gamma^t r[t], by first pair. */
values oracle_return(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy, uint64_t horizon);
values oracle_return_variance(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy,
                              uint64_t horizon);

/* The mean without a horizon: q_pi and v_pi. */
values oracle_q(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy);
values oracle_v(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy);

/* For a model with one action and one outcome in each state, and an episode from state 0: by state,
 * the average of the returns that follow its first visit, or all of its visits. */
values oracle_visit_averages(mcsa_check *check, const mcsa_mdp *mdp, uint64_t horizon,
                             bool every_visit);

/* The best value in each state over all epsilon-greedy policies: by trying each if they are few,
 * and otherwise by iterating v = (1 - epsilon) max q + epsilon mean q. */
values oracle_best(mcsa_check *check, const mcsa_mdp *mdp, double epsilon);

/* Choosing one action in each state can be done in this many ways. Policy `number` among them
 * takes its action with probability 1 - epsilon, and otherwise any. Number 0 has the first action
 * of every state. */
double policy_count(const mcsa_shape *shape);
mcsa_policy numbered_policy(mcsa_check *check, const mcsa_shape *shape, size_t number,
                            double epsilon);

/* The probabilities of the states after taking `pair`. */
values oracle_next_state(mcsa_check *check, const mcsa_mdp *mdp, size_t pair);

/* Moves such a law on by some steps of the policy. Terminal states keep their mass. That of a step
 * which takes a pair marked in `taboo`, which may be NULL, is lost. */
void oracle_advance(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy, const bool *taboo,
                    uint64_t steps, values law);

/* computed.c: What the library computes when it may read the model. Each function returns something
 * new, so they can be nested as formulas are. */

/* v_pi and q_pi. */
values evaluated_v(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy);
values evaluated_q(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy);

/* The mean and the variance of a return that is cut off at the horizon, by pair. */
typedef struct {
    values mean, variance;
} return_moments;

return_moments truncated(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy,
                         uint64_t horizon);

/* The averages of Definition 2.1: of a number for each pair, and of one state's transitions. */
values averaged(mcsa_check *check, mcsa_policy policy, values by_pair);
values averaged_transitions(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy,
                            size_t state);

/* Greedy for q. It keeps the policy's own action unless another is better by more than `tie`. */
mcsa_policy improved(mcsa_check *check, mcsa_policy policy, values q, double tie);
mcsa_policy softened(mcsa_check *check, mcsa_policy policy, double epsilon);
mcsa_policy epsilon_greedy_for(mcsa_check *check, const mcsa_shape *shape, values q,
                               double epsilon);

mcsa_policy copy_of_policy(mcsa_check *check, mcsa_policy policy);

static inline values probabilities(mcsa_policy policy)
{
    return (values){policy.shape->pairs, policy.probability};
}

static inline bool same_policy(mcsa_policy first, mcsa_policy second)
{
    return same_values(probabilities(first), probabilities(second));
}

/* One round of Howard's iteration: the values of the policy that came in, and the next policy. */
typedef struct {
    values v;
    mcsa_policy next;
    bool changed;
} howard_round;

howard_round howard_step(mcsa_check *check, const mcsa_mdp *mdp, mcsa_policy policy);

/* The best epsilon-greedy policy's greedy part, and its values. By Howard's iteration, which gives
 * NaN if it does not end; or by the solver behind `mcsa solve`. */
typedef struct {
    mcsa_policy greedy;
    values v;
} mdp_solution;

mdp_solution solved(mcsa_check *check, const mcsa_mdp *mdp, double epsilon);
mdp_solution solved_quickly(mcsa_check *check, const mcsa_mdp *mdp, double epsilon);

#endif
